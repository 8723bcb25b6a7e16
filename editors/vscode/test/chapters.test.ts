// The views of the textbook's middle chapters: abstract syntax, symbol tables, trees and tiles.

import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';

const files = { 'hide.sy': 'int n;\nint twice(int n) {\n    {\n        float n = 1;\n        putfloat(n);\n    }\n    return n + n;\n}\n' };

suite(
    'Chapters',
    (story) => {
        story('follows the cursor from scope to scope', 'hide.sy', async (code) => {
            await code.goTo(5, 9);
            await code.showView('scopes', 'text');
            await code.shows(code.view, /depth 2: block.*\n.*float +automatic +n of line 2/);

            await code.goTo(7, 5);
            await code.lacks(code.view, /depth 2/);
            await code.shows(code.view, /depth 1: function twice/);
        });

        story('leads from a node of a picture to its source', 'hide.sy', async (code) => {
            for (const [view, node, place] of [
                ['ast', 'return', /Ln 7,/],
                ['scopes', 'block', /Ln [34],/],
                ['tree', 'putfloat', /Ln 5,/],
                ['tiles', 'addw', /Ln 7,/],
            ] as const) {
                await code.goTo(2, 5);
                await code.showView(view, 'picture');
                await code.graph.locator('[data-node]', { hasText: node }).first().click();
                await code.tab(new RegExp(view)).locator('.codicon-close').click();
                await code.status(place).waitFor();
            }
        });

        story('links canonical trees and traces to the source', 'hide.sy', async (code) => {
            for (const view of ['canonical', 'traces']) {
                await code.goTo(7, 15);
                await code.showView(view, 'text');
                await eventually(async () => assert.match((await code.linkedLines(code.view)).join('\n'), /PLUS/));
                await code.tab(new RegExp(view)).locator('.codicon-close').click();
            }
        });
    },
    { files },
);
