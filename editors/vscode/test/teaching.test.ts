// The views that a teacher steps through: passes, constants, interference and allocation.

import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';

const files = { 'dead.sy': 'int f(int n) {\n    int m = n;\n    return m;\n    putint(7);\n}\n' };

suite(
    'Teaching',
    (story) => {
        story('picks out a node of the interference graph', 'primes.sy', async (code) => {
            const nodes = code.graph.locator('[data-node]');
            await code.goTo(6, 5);
            await code.showView('interference', 'picture');
            await code.graph.locator('.bar').first().waitFor();
            const all = await nodes.count();

            await nodes.filter({ has: code.graph.locator('.title', { hasText: /^j$/ }) }).dblclick();
            await code.graph.getByText('j and its neighbours').waitFor();
            assert((await nodes.count()) < all);
            await code.page.screenshot({ path: 'out/interference.png' });

            await code.goTo(23, 5);
            await code.graph.getByText('main: interference graph').waitFor();
        });

        story('steps through the allocation on the graph', 'primes.sy', async (code) => {
            const first = code.graph.locator('[data-node]').first();
            await code.goTo(6, 5);
            await code.showView('regalloc', 'picture');
            await code.graph.locator('#step', { hasText: 'step 1 of' }).waitFor();

            await code.graph.locator('#next').click();
            await code.graph.locator('#step', { hasText: 'step 2 of' }).waitFor();
            await code.graph.locator('[data-node]', { hasText: 'on stack' }).waitFor();
            const place = await first.locator('.box').getAttribute('cx');

            await code.page.keyboard.press(']');
            await code.graph.locator('#step', { hasText: 'step 3 of' }).waitFor();
            assert.equal(await first.locator('.box').getAttribute('cx'), place);
            await code.page.screenshot({ path: 'out/regalloc.png' });
        });

        story('picks a node and a step in the text forms', 'sum.sy', async (code) => {
            await code.goTo(5, 5);
            await code.showView('interference', 'text');
            await code.lens(code.view, 'node…').click();
            await code.pick('total');
            await code.shows(code.view, /total and its neighbours/);
            await code.page.screenshot({ path: 'out/bars.png' });
            await code
                .tab(/interference/)
                .locator('.codicon-close')
                .click();

            await code.goTo(5, 5);
            await code.showView('regalloc', 'text');
            await code.lens(code.view, 'next step').click();
            await code.shows(code.view, /step 1 of \d+\nbuild/);
        });

        story('shows a dead block go, and skips the passes that change nothing', 'dead.sy', async (code) => {
            const stepTo = async (pass: string) => {
                await code.graph.locator('#next').click();
                await eventually(async () => assert.equal(await code.graph.locator('#pass').inputValue(), pass));
            };
            await code.goTo(2, 5);
            await code.showView('cfg', 'picture');

            await stepTo('lower');
            await code.graph.getByText('(unreachable)').waitFor();
            await stepTo('dead-blocks');
            assert.equal(await code.graph.locator('[data-node]').count(), 1);
            await stepTo('copy-propagation');
        });

        story('draws the meet of constants beside the code', 'sum.sy', async (code) => {
            await code.goTo(5, 5);
            await code.showView('constants', 'picture');
            await code.graph.locator('.fact', { hasText: 'meet total: 0 (B0) ∧ NAC' }).waitFor();
            await code.page.screenshot({ path: 'out/constants.png' });
        });
    },
    { files },
);
