// The main paths through the extension, with the server inside it.

import assert from 'node:assert/strict';
import * as path from 'node:path';
import { suite } from './suite';
import { eventually } from './workbench';

suite('Basics', (story) => {
    story('leaves a C file alone until a command asks for it', 'sum.sy', async (code) => {
        await code.status('-O1 rv64').waitFor();
        await code.open('foreign.c');
        await code.status('-O1 rv64').waitFor({ state: 'hidden' });
        await code.goTo(6, 5);
        assert.equal(await code.errors.count(), 0);
        await code.command('glassc: Show Assembly');
        await code.shows(code.view, /twice:/);
        await code.errors.waitFor({ state: 'attached' });
    });

    story('shows errors while typing, hovers, and opens the library', 'sum.sy', async (code) => {
        await code.goTo(9, 17);
        await code.page.keyboard.type('x');
        await code.errors.waitFor({ state: 'attached' });
        await code.page.keyboard.press('Backspace');
        await code.errors.waitFor({ state: 'detached' });
        await code.hover(code.word(code.source, /^\s*limit\s*$/), /int limit/);
        await code.goTo(13, 15);
        await code.page.keyboard.press('F12');
        await code.shows(code.page.locator('.monaco-editor[data-uri^="glassc:"]'), /int getint\(/);
    });

    story('keeps the assembly live, linked and explained', 'sum.sy', async (code) => {
        await code.lens(code.source, /assembly/i).click();
        await code.shows(code.view, /sum_to:/);
        await code.goTo(7, 18);
        await code.page.keyboard.type('23');
        await code.shows(code.view, /addiw.*-123/);
        await eventually(async () => assert.match((await code.linkedLines(code.view)).join(), /-123/));
        await code.hover(code.word(code.view, /addiw/), /123/);

        await code.page.keyboard.type(' +');
        await code.lens(code.view, 'Stale').waitFor();
        await code.shows(code.view, /-123/);
        await code.page.keyboard.type('0');
        await code.lens(code.view, 'Stale').waitFor({ state: 'hidden' });

        await code.goTo(16, 5);
        await code.shows(code.view, /main:/);
        await code.word(code.view, /getint/).click();
        await eventually(async () => assert.match((await code.linkedLines(code.source)).join(), /getint\(\)/));
        await code.page.keyboard.press('Control+Alt+j');
        await code.status('Ln 13, Col 13').waitFor();
    });

    story('switches the target, pins and compares', 'sum.sy', async (code) => {
        await code.goTo(7, 18);
        await code.command('glassc: Show Assembly');
        await code.shows(code.view, /addiw/);
        await code.status('-O1 rv64').click();
        await code.pick('-O1 rv32');
        await code.lacks(code.view, /addiw/);
        await code.command('glassc: Compare…');
        await code.pick('-O1 rv64');
        await code.shows(code.view, /^-.*addiw/m);
        await code.status('-O1 rv32').click();
        await code.pick('-O1 rv32imac');
        await code.status('-O1 rv32imac').click();
        await code.pick('Default');

        await code.command('glassc: Compare…');
        await code.pick('This version');
        await code.lens(code.view, 'sum_to, pinned').waitFor();
        await code.goTo(7, 18);
        await code.page.keyboard.type('5');
        await code.shows(code.view, /^\+.*-15$/m);
    });

    story('draws the CFG, clicks through to the source and exports', 'sum.sy', async (code, editor) => {
        await code.goTo(6, 9);
        await code.command('glassc: Show Control-Flow Graph');
        await code.graph.locator('.node.cursor', { hasText: 'add total' }).waitFor();
        await code.graph.locator('.node text', { hasText: 'return' }).click();
        await code.graph.locator('.node.cursor', { hasText: 'return' }).waitFor();
        await code.graph.locator('#overlay').selectOption('live');
        await code.graph.locator('.fact', { hasText: 'total' }).first().waitFor();
        await code.graph.locator('#next').click();
        await eventually(async () => assert.equal(await code.graph.locator('#pass').inputValue(), 'lower'));

        await code.graph.locator('#export-dot').click();
        await eventually(async () => assert.match(await code.page.locator('.quick-input-box input').inputValue(), /sum_to\.cfg\.dot$/));
        await code.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
        await eventually(() => assert.match(editor.read('sum_to.cfg.dot'), /digraph/));
    });

    story('runs on the .in file, and shows the counts until the next edit', 'sum.sy', async (code) => {
        await code.goTo(6, 9);
        await code.command('glassc: Show Control-Flow Graph');
        await code.lens(code.source, 'Run').click();
        await code.terminal.getByText('28014').waitFor();
        await code.shows(code.source, /total \+ n;\s*7×/);
        await code.graph.locator('.node:has(.tint)', { hasText: /\D7×/ }).waitFor();
        await code.goTo(2, 1);
        await code.page.keyboard.type(' ');
        await code.lacks(code.source, /×/);
    });

    story('runs on typed input, and places a run-time error', 'sum.sy', async (code) => {
        await code.command('glassc: Run with Input from the Terminal');
        await code.terminal.getByText('input from the terminal').waitFor();
        await code.page.keyboard.type('5');
        await code.page.keyboard.press('Backspace');
        await code.page.keyboard.type('0\n');
        await code.terminal.getByText('sum.sy:14:17').waitFor();
        await code.errors.waitFor({ state: 'attached' });
        await code.hover(code.word(code.source, /^\s*\/\s*$/), /zero/);
    });

    story('answers during an endless run, and stops it', 'endless.sy', async (code) => {
        await code.command('glassc: Run');
        await code.terminal.getByText('spinning').waitFor();
        await code.hover(code.word(code.source, /spins/), /int spins/);
        await code.command('glassc: Stop');
        await code.terminal.getByText('Stopped').waitFor();
        await code.shows(code.source, /spins \+ 1;\s*[\d,]+×/);
    });

    story('serves a C project and watches its header and glassc.toml', 'project/shape.c', async (code, editor) => {
        await code.errors.waitFor({ state: 'attached' });
        await code.status('-O0 rv32').waitFor();
        editor.write('project/shape.h', '#define WIDTH 4\nextern int absent;\n');
        await code.errors.waitFor({ state: 'detached' });
        editor.write('project/glassc.toml', 'opt = 2\n');
        await code.status('-O2 rv64').waitFor();
    });

    story('says what to do when the server is missing', 'sum.sy', async (code, editor) => {
        editor.configure('Machine', { 'glassc.server.path': path.join(editor.folder, 'no-such-server') });
        await code.page.locator('.notification-list-item-message', { hasText: 'cargo install' }).waitFor();
        editor.configure('Machine', {});
        await code.status('-O1 rv64').waitFor();
    });
});
