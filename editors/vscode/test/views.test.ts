// Views keep their state and tell the truth, whatever the user does around them.

import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';
import type { Workbench } from './workbench';

const PAIR = `int triple(int x) {
    return x * 3 + 11;
}

int main() {
    int n = getint();
    putint(triple(n));
    return 0;
}
`;

/** Its graph is much taller than the window at -O0, and is one block at -O2. */
const LADDER = `int main() {
    int n = 0;
${'    if (n < 100) { n = n + 1; }\n'.repeat(20)}    return n;
}
`;

/** It needs a frame only if the registers are few. */
const CROWDED = `int mix(int a, int b, int c, int d) {
    int e = a * b;
    int f = c * d;
    return (e + f) * (a + c) * (b + d) * (e - f);
}

int main() {
    return 0;
}
`;

const files = {
    'pair.sy': PAIR,
    'ladder.sy': LADDER,
    'crowded.sy': CROWDED,
    'week1/old.sy': PAIR,
    'week1/notes.txt': '',
};

async function pin(code: Workbench, name: string): Promise<void> {
    await code.lens(code.view, name).click();
    await code.pick(`Pin ${name}`);
    await code.lens(code.view, `${name}, pinned`).waitFor();
}

async function showView(code: Workbench, name: string): Promise<void> {
    await code.command('glassc: Show View…');
    await code.page.getByPlaceholder('Open a view').fill(name);
    await code.pick(name);
}

async function useDefaultBuild(code: Workbench): Promise<void> {
    await code.status(/-O\d rv/).click();
    await code.pick('Default');
    await code.status(/-O1 rv64\s*$/).waitFor();
}

function nodesInSight(code: Workbench): Promise<number> {
    return code.graph.locator('#viewport').evaluate((viewport) => {
        const frame = viewport.getBoundingClientRect();
        const boxes = [...viewport.querySelectorAll('.node')].map((node) => node.getBoundingClientRect());
        return boxes.filter((box) => box.right > frame.left && box.left < frame.right && box.bottom > frame.top && box.top < frame.bottom)
            .length;
    });
}

function camera(code: Workbench): Promise<string> {
    return code.graph.locator('#picture').evaluate((picture) => picture.style.transform);
}

suite(
    'Views',
    (story) => {
        story('come back after a reload, with their pins and the build', 'pair.sy', async (code) => {
            await code.goTo(2, 5);
            await code.command('glassc: Show Control-Flow Graph');
            await code.graph.locator('#overlay').selectOption('live');
            await code.graph.locator('#subject').click();
            await code.pick('Pin triple');
            await code.graph.locator('#subject', { hasText: 'triple, pinned' }).waitFor();
            await code.goTo(2, 5);
            await code.command('glassc: Show Assembly');
            await pin(code, 'triple');
            await code.goTo(7, 5);
            await code.command('glassc: Show Assembly');
            await code.shows(code.view, /main:/);
            await code.status('-O1 rv64').click();
            await code.pick('-O0 rv32');
            await code.command('glassc: Limit the Registers…');
            await code.page.getByText('How many registers').first().waitFor();
            await code.page.locator('.quick-input-box input').fill('5');
            await code.page.keyboard.press('Enter');
            await code.status('-O0 rv32, 5 registers').waitFor();

            await code.reload();
            await code.shows(code.view, /main:/);
            await code.lens(code.view, '-O0 rv32, 5 registers').waitFor();
            assert.equal(await code.page.locator('.editor-group-container').count(), 2);

            await code.tab('asm · pair.sy').click();
            await code.lens(code.view, 'triple, pinned').waitFor();
            await code.goTo(2, 22);
            await code.page.keyboard.type('7');
            await code.shows(code.view, /117/);

            await code.tab('cfg · pair.sy').click();
            await code.graph.locator('#subject', { hasText: 'triple, pinned' }).waitFor();
            await code.graph.locator('.node', { hasText: '117' }).waitFor();
            assert.equal(await code.graph.locator('#overlay').inputValue(), 'live');
            await useDefaultBuild(code);
        });

        story('outlive the preview tab of their source', undefined, async (code, editor) => {
            await code.preview('pair.sy');
            await code.goTo(2, 5);
            await code.command('glassc: Show Assembly');
            await pin(code, 'triple');
            await code.goTo(2, 5);
            await code.preview('primes.sy');
            await code.page.locator('.tab[data-resource-name="pair.sy"]').waitFor({ state: 'detached' });

            await code.command('glassc: Use -O0');
            await code.lens(code.view, '-O0').waitFor();
            editor.write('pair.sy', PAIR.replace('11', '1234'));
            await code.shows(code.view, /1234/);
            assert.equal(await code.lens(code.view, 'Stale').count(), 0);

            await code.word(code.view, /1234/).click();
            await code.page.keyboard.press('Control+Alt+j');
            await code.shows(code.source, /1234/);
            editor.write('pair.sy', PAIR);
            await useDefaultBuild(code);
        });

        story('follow a rename of their source and of its folder', 'week1/old.sy', async (code) => {
            await code.goTo(2, 5);
            await code.command('glassc: Show Control-Flow Graph');
            await code.graph.locator('.node').first().waitFor();
            await code.command('glassc: Show Assembly');
            await pin(code, 'triple');

            await code.renameFile('week1/old.sy', 'new.sy');
            await code.tab('asm · new.sy').waitFor();
            await code.tab('cfg · new.sy').waitFor();
            await code.renameFile('week1', 'week2');
            await code.page.locator('.monaco-editor[data-uri$="/week2/new.sy"]').waitFor();

            await code.goTo(2, 22);
            await code.page.keyboard.type('7');
            await code.shows(code.view, /117/);
            await code.lens(code.view, 'triple, pinned').waitFor();
            await code.tab('cfg · new.sy').click();
            await code.graph.locator('.node', { hasText: '117' }).waitFor();
            assert.equal(await code.page.locator('.tabs-container .tab').count(), 3);
        });

        story('follow a new file when it is first saved', undefined, async (code) => {
            await code.command('File: New Untitled Text File');
            await code.command('Change Language Mode');
            await code.page.getByPlaceholder('Select Language Mode').fill('SysY');
            await code.pick('SysY');
            await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
            await code.page.keyboard.insertText('int main() { return 41; }');
            await code.command('glassc: Show Assembly');
            await code.shows(code.view, /41/);

            await code.page.keyboard.press('Control+s');
            const box = code.page.locator('.quick-input-box input');
            await eventually(async () => assert.match(await box.inputValue(), /\.sy$/));
            await code.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
            await code.tab(/asm · .*\.sy/).waitFor();
            await code.page.locator('.editor-group-container.active .tab[data-resource-name$=".sy"]').waitFor();

            await code.goTo(1, 23);
            await code.page.keyboard.type('7');
            await code.shows(code.view, /417/);
        });

        story("keep each function's last good content, and say why it is stale", 'pair.sy', async (code) => {
            await code.goTo(2, 22);
            await code.command('glassc: Show Assembly');
            await code.shows(code.view, /triple:/);
            await code.page.keyboard.type(' +');
            await code.lens(code.view, 'Stale').waitFor();
            await code.goTo(7, 5);
            await code.shows(code.view, /main:/);
            await code.goTo(2, 5);
            await code.shows(code.view, /triple:/);

            await eventually(async () => {
                const frame = await code.view.boundingBox();
                for (const title of [/Stale: .*errors$/, 'options…']) {
                    const box = await code.lens(code.view, title).boundingBox();
                    assert(frame && box && box.x + box.width < frame.x + frame.width, `${String(title)} is cut off`);
                }
            });
        });

        story('share one register limit', 'crowded.sy', async (code) => {
            await code.goTo(2, 5);
            await showView(code, 'frame');
            await code.shows(code.view, /no frame/);
            await code.lacks(code.source, /spilled to/);
            await code.showView('regalloc', 'text');
            await code.shows(code.view, /K = /);

            await code.lens(code.view, 'options…').click();
            await code.pick('Limit the registers…');
            const box = code.page.locator('.quick-input-box input');
            await code.page.getByText('How many registers').first().waitFor();
            await box.fill('1');
            await code.page.getByText('Give a whole number from 2').first().waitFor();
            await box.fill('2');
            await box.press('Enter');

            await code.shows(code.view, /K = 2 /);
            await code.shows(code.source, /spilled to/);
            await code.tab('frame · crowded.sy').click();
            await code.shows(code.view, /spill/);
            await useDefaultBuild(code);
        });

        story('light the code of an inlined call, and explain an instruction in a diff', 'pair.sy', async (code) => {
            await code.goTo(7, 14);
            await code.command('glassc: Use -O2');
            await code.command('glassc: Show Assembly');
            await eventually(async () => assert.match((await code.linkedLines(code.view)).join(), /11/));

            await code.command('glassc: Compare…');
            await code.pick('-O1 rv64');
            await code.shows(code.view, /^-.*call\s+triple/m);
            await code.hover(code.word(code.view, /^\+.*addiw.*11/), /11/);
            await useDefaultBuild(code);
        });

        story('keep the focus in the graph after a click', 'sum.sy', async (code) => {
            await code.goTo(6, 9);
            await code.command('glassc: Show Control-Flow Graph');
            await code.graph.locator('.node text', { hasText: 'return' }).click();
            await code.graph.locator('.node.cursor', { hasText: 'return' }).waitFor();

            await code.page.keyboard.type('0]');
            await eventually(async () => assert.equal(await code.graph.locator('#pass').inputValue(), 'lower'));
            assert.equal(await code.page.locator('.tab.dirty').count(), 0);

            await code.page.keyboard.press('Escape');
            await code.status('Ln 9,').waitFor();
        });

        story('keep a graph in sight', 'ladder.sy', async (code) => {
            await code.command('glassc: Use -O0');
            await code.command('glassc: Show Control-Flow Graph');
            await code.graph.locator('.node').nth(30).waitFor({ state: 'attached' });
            await code.graph.locator('#viewport').hover();

            for (const distance of [20_000, -20_000, 20_000]) {
                const before = await camera(code);
                await code.page.mouse.wheel(distance, distance);
                await eventually(async () => assert.notEqual(await camera(code), before));
                assert.notEqual(await nodesInSight(code), 0);
            }

            await code.graph.locator('#build').click();
            await code.pick('-O2 rv64');
            await code.graph.locator('#build', { hasText: '-O2' }).waitFor();
            await eventually(async () => assert.notEqual(await nodesInSight(code), 0));
            await useDefaultBuild(code);
        });
    },
    { files },
);
