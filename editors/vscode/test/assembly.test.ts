// Files of assembly: which are served, their features, their views and Run.

import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';

const files = { 'loose/slip.s': 'main:\n    addi a0, a0, 4096\n    ret\n' };

suite(
    'Assembly',
    (story) => {
        story('serves a file outside a project only after a command', 'loose/slip.s', async (code) => {
            await code.status('Plain Text').waitFor();
            assert.equal(await code.errors.count(), 0);

            await code.command('glassc: Show Control-Flow Graph');
            await code.errors.waitFor({ state: 'attached' });
        });

        story('explains a call, goes to a label and follows an edit', 'board/total.s', async (code) => {
            await code.lens(code.source, 'Show live registers').click();
            await code.shows(code.view, /main: +; live registers/);
            await code.goTo(19, 5);
            await code.shows(code.view, /add t0, t0, a0\s+\{ra, t0, a0\}/);
            await code.hover(code.word(code.source, /putint/), /Prints an integer/);

            await code.goTo(21, 15);
            await code.page.keyboard.press('F12');
            await code.status(/Ln 17,/).waitFor();

            await code.goTo(19, 21);
            await code.page.keyboard.press('Delete');
            await code.page.keyboard.type('t');
            await code.page.keyboard.press('Escape');
            await code.shows(code.view, /add t0, t0, t0/);
        });

        story('draws the flow graph, and runs the program', 'board/total.s', async (code) => {
            await code.goTo(19, 5);
            await code.command('glassc: Show Control-Flow Graph');
            await eventually(async () => assert.equal(await code.graph.locator('[data-node]').count(), 4));

            await code.lens(code.source, 'Run').click();
            await eventually(async () => assert.match(await code.terminal.innerText(), /5050/));
        });
    },
    { files },
);
