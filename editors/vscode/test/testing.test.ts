// The Testing view, with a compiler whose every program returns 3.

import assert from 'node:assert/strict';
import { suite } from './suite';
import type { Workbench } from './workbench';

const files = {
    '.vscode/settings.json': JSON.stringify({ 'glassc.test.compiler': 'sh compiler.sh {in} {out}' }),
    'compiler.sh': 'echo "$1" >> started\necho "main: li a0, 3; ret" > "$2"\n',
    started: '',
    'cases/right.sy': 'int main() { return 3; }\n',
    'cases/right.out': '3\n',
    'cases/wrong.sy': 'int main() {\n    int four = 4;\n    return four;\n}\n',
    'cases/wrong.out': '4\n',
};

function test(code: Workbench, label: RegExp) {
    return code.page.locator('.test-explorer').getByRole('treeitem', { name: label });
}

suite(
    'Testing',
    (story) => {
        story('starts the compiler only once the folder is trusted', undefined, async (code, editor) => {
            await code.page.locator('.activitybar').getByRole('tab', { name: 'Testing' }).click();
            await test(code, /^cases/).click();
            await code.command('Test: Run All Tests');
            const trust = code.page.getByRole('button', { name: 'Trust Folder & Continue' });
            await trust.waitFor();
            assert.equal(editor.read('started'), '');

            await trust.click();
            await test(code, /^right.sy.*Passed/).waitFor();
            await test(code, /^wrong.sy.*Failed/).waitFor();
        });

        story('shrinks a program that fails', undefined, async (code) => {
            await test(code, /^wrong.sy/).click();
            await code.command('glassc: Shrink the Failing Program');
            await code.shows(code.page.locator('.monaco-editor[data-uri^="untitled:"]'), /main\(\) \{.*\n +return 0;/);
            await code.command('View: Revert and Close Editor');
        });
    },
    { files, isUntrusted: true, settings: { 'security.workspace.trust.startupPrompt': 'never' } },
);
