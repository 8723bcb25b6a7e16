// Grammars and lexers: their views, and the box for a sample.

import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';

/** As if another extension had claimed the ending. */
const settings = { 'files.associations': { '*.lex': 'plaintext' } };
const files = { 'claimed.lex': '%%\n[a-z]+  return 1;\nif  return 2;\n' };

suite(
    'Grammars and lexers',
    (story) => {
        story('serves a lexer that has another language id', 'claimed.lex', async (code) => {
            await code.source.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
        });

        story("draws the automaton of the cursor's rule", 'abb.l', async (code) => {
            const states = code.graph.locator('[data-node]');
            await code.goTo(2, 1);
            await code.status('Views').click();
            await code.pickView('minimal', 'picture');
            await eventually(async () => assert.equal(await states.count(), 4));

            await code.goTo(3, 1);
            await eventually(async () => assert.equal(await states.count(), 2));
        });

        story('opens a view from the lens, linked to the rules', 'expression.grammar', async (code) => {
            await code.lens(code.source, /SLR/).click();
            await code.lens(code.view, 'compare…').waitFor();

            await code.goTo(4, 1);
            await eventually(async () => assert.match((await code.linkedLines(code.view)).join('\n'), /F/));
        });

        story('parses a sample as it is typed, as text and as a tree', 'calculator/parser.y', async (code) => {
            await code.showView('translate', 'text');
            await code.page.locator('.quick-input-title', { hasText: 'Input for parser.y' }).waitFor();
            await code.page.keyboard.type('20*37');
            await code.shows(code.view, /740/);
            await code.page.keyboard.press('Enter');

            await code.lens(code.view, 'method…').click();
            await code.pick('lr1');
            await code.lens(code.view, 'lr1').waitFor();

            await code.showView('parse', 'picture');
            const box = code.graph.locator('#input');
            await eventually(async () => assert.equal(await box.inputValue(), '20*37'));
            await box.click();
            await code.page.keyboard.press('End');
            await code.page.keyboard.type('+(100)');
            await code.graph.locator('[data-node]', { hasText: '(' }).first().waitFor();
            assert.equal(await box.inputValue(), '20*37+(100)');

            await code.graph.locator('[data-node]', { hasText: 'atom' }).first().click();
            await code.page.keyboard.press('Escape');
            await code.status(/Ln 1[01],/).waitFor();
        });
    },
    { settings, files },
);
