// A suite is one VS Code window, and each of its stories is something that a user does there.
//
//     suite('Hover', (story) => {
//         story('shows a type', 'sum.sy', async (code) => {
//             await code.hover(code.word(code.source, /limit/), /int limit/);
//         });
//     });

import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { Editor, missingTool } from './editor';
import type { Setup } from './editor';
import type { Workbench } from './workbench';

type Steps = (code: Workbench, editor: Editor) => Promise<void>;

/** A story starts with `file` open, if it names one. Afterwards its unsaved edits are thrown away and its tabs are closed. */
export type Story = (name: string, file: string | undefined, steps: Steps) => void;

export function suite(title: string, defineStories: (story: Story) => void, setup: Setup = {}): void {
    const missing = missingTool();
    assert(!(missing && process.env.GLASSC_REQUIRE_TOOLS), `${missing ?? ''}, and GLASSC_REQUIRE_TOOLS is set`);

    void describe(title, { skip: missing }, () => {
        const editor = new Editor(setup);
        let code: Workbench;

        before(async () => (code = await editor.start()));
        after(() => editor.stop());

        async function play(name: string, file: string | undefined, steps: Steps): Promise<void> {
            try {
                if (file !== undefined) {
                    await code.open(file);
                }
                await steps(code, editor);
            } catch (error) {
                await code.page.screenshot({ path: `out/${name.replaceAll(/\W+/g, '-')}.png` });
                throw error;
            } finally {
                await code.reset();
            }
        }

        const chosen = new RegExp(process.env.GLASSC_STORIES ?? '', 'i');
        defineStories((name, file, steps) => {
            if (chosen.test(name)) {
                void it(name, () => play(name, file, steps));
            }
        });
    });
}
