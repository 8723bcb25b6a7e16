import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';
import type { Workbench } from './workbench';

const files = {
    'echo.sy':
        'int main() {\n    while (1) {\n        putch(62);\n        int n = getint();\n        putint(-n);\n        putch(10);\n    }\n}\n',
    'two/main.c':
        '#include <stdio.h>\n#include "share.h"\n\nint main(void) {\n' +
        '    for (int n; scanf("%d", &n) == 1;)\n        printf("%d", share(n));\n    puts("done");\n}\n',
    'two/main.in': '1\n',
    'two/share.h': 'int share(int parts);\n',
    'two/share.c': '#include "share.h"\n\nint share(int parts) {\n    int each = 6 / parts;\n    return each;\n}\n',
};

function printed(code: Workbench, expected: RegExp): Promise<void> {
    return eventually(async () => {
        const rows = await code.terminal.locator('> div').allTextContents();
        assert.match(rows.map((row) => row.trimEnd()).join('\n'), expected);
    });
}

/** Each key is a character or a name, as in `Home`. */
async function press(code: Workbench, keys: string): Promise<void> {
    for (const key of keys.split(' ')) {
        await code.page.keyboard.press(key);
    }
}

suite(
    'Run',
    (story) => {
        story('edits typed input, and counts exactly after a stop', 'echo.sy', async (code) => {
            await code.command('glassc: Run');
            await printed(code, /^>$/m);
            await press(code, 'x 2 4 ArrowLeft 3 Home Delete 1 ArrowRight End 5 Enter');
            await printed(code, /^>12345\n-12345\n>$/m);
            await press(code, 'ArrowUp Backspace Enter');
            await printed(code, /^>1234\n-1234\n>$/m);

            await press(code, 'Control+c');
            await printed(code, /^Stopped$/m);
            await code.shows(code.source, /getint\(\);\s*3×\n.*;\s*2×/);
        });

        story('says plainly that the server was restarted', 'endless.sy', async (code) => {
            await code.command('glassc: Run');
            await printed(code, /spinning/);
            await code.command('glassc: Restart Server');
            await code.command('glassc: Stop');
            await printed(code, /server stopped during this run/);
            assert.equal(await code.page.locator('.notification-list-item-message', { hasText: /client|connection/i }).count(), 0);
        });

        story('runs unsaved files and input, and places a fault in its file', 'two/main.in', async (code) => {
            await press(code, 'End Space 2 Space 0');
            await code.open('two/share.c');
            await code.goTo(4, 16);
            await press(code, 'Delete 8');
            await code.open('two/main.c');
            await code.command('glassc: Run');

            await printed(code, /Running main.c, share.c with input from main.in\n84\nerror.division-by-zero/);
            await code.shows(code.source, /\)\);\s*3×\n.*"done"\);\s*0×/);
            await code.open('two/share.c');
            await code.shows(code.source, /parts;\s*3×\n.*return each;\s*2×/);
            await code.errors.waitFor({ state: 'attached' });
        });
    },
    { files },
);
