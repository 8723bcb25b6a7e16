// Which files are served, and what the server knows of the files that a program includes.

import assert from 'node:assert/strict';
import { suite } from './suite';
import { eventually } from './workbench';
import type { Workbench } from './workbench';

const files = {
    'adder/glassc.toml': '',
    'adder/add.h': '#define STEP 1\nint add(int a, int b);\n',
    'adder/add.c': '#include "add.h"\n\nint add(int a, int b) {\n    return a + b;\n}\n',
    'adder/main.c': '#include "add.h"\n\nint main(void) {\n    return add(2, STEP);\n}\n',
    'adder/alone.h': 'int alone(void) {\n    return missing;\n}\n',

    'bell/glassc.toml': 'opt = 2\n',
    'bell/bell.h': 'void emit(int);\n\nstatic inline void ring(void) {\n    emit(7);\n}\n',
    'bell/bell.c': '#include "bell.h"\n\nint main(void) {\n    ring();\n}\n',

    'board/glassc.toml': 'include-paths = ["include"]\n',
    'board/include/pins.h': '#define PIN 21\n',
    'board/blink.c': '#include <pins.h>\n\nint pin(void) {\n    return PIN;\n}\n',
    'board/table.c': '#include "../shared/sizes.def"\n\nint size(void) {\n    return SIZE + extra;\n}\n',
    'shared/sizes.def': '#define SIZE 40\nenum { extra = 2 };\n',

    // A compiler in C++, with its test programs. Its header is wrong as C, but is not plainly C++.
    'compiler/glassc.toml': '',
    'compiler/parser.cpp': '#include "tree.h"\n',
    'compiler/tree.h': 'struct Tree {\n    Tree *left;\n};\n',
    'compiler/case.c': 'int main(void) {\n    return missing;\n}\n',

    'course/lab.c': 'int main() {\n    putint(getint());\n    return missing;\n}\n',
    'course/notes.txt': '',
};

async function renameSymbol(code: Workbench, name: string): Promise<void> {
    await code.page.keyboard.press('F2');
    await code.page.locator('.rename-box input:visible').fill(name);
    await code.page.keyboard.press('Enter');
}

suite(
    'Headers',
    (story) => {
        story('are served before any C file is open', 'adder/alone.h', async (code) => {
            await code.errors.waitFor({ state: 'attached' });
            await code.hover(code.word(code.source, /alone/), /int alone\(/);
        });

        story('change a view while they are unsaved, or mark it stale', 'adder/main.c', async (code) => {
            await code.goTo(4, 5);
            await code.command('glassc: Show Assembly');
            await code.shows(code.view, /main:/);

            await code.open('adder/add.h');
            await code.goTo(1, 15);
            await code.page.keyboard.type('23');
            await code.shows(code.view, /123/);
            await code.page.keyboard.type(' +');
            await code.lens(code.view, 'Stale').waitFor();
        });

        story('are one key away from their source, and from their inlined code', 'bell/bell.h', async (code) => {
            await code.status('-O2 rv64').waitFor();
            await code.page.keyboard.press('Alt+o');
            await code.shows(code.source, /int main/);

            await code.goTo(4, 5);
            await code.command('glassc: Show Assembly');
            await code.word(code.view, /emit/).last().click();
            await code.command('glassc: Jump Between Source and View');
            await code.shows(code.source, /static inline/);
            await code.page.locator('.statusbar-item', { hasText: 'Ln 4, Col 5' }).waitFor();
        });

        story('are renamed in, at the right place of their unsaved text', 'adder/add.h', async (code, editor) => {
            await code.goTo(1, 15);
            await code.page.keyboard.type('\n#define LIMIT 100');
            await code.open('adder/main.c');
            await code.goTo(4, 13);
            await renameSymbol(code, 'plus');

            await code.shows(code.source, /return plus\(/);
            await eventually(() =>
                assert.equal(editor.read('adder/add.h'), '#define STEP 1\n#define LIMIT 100\nint plus(int a, int b);\n'),
            );
            await eventually(() => assert.match(editor.read('adder/add.c'), /int plus\(/));
        });

        story('may have any name, and lie outside the project', 'shared/sizes.def', async (code) => {
            await code.goTo(1, 16);
            await code.page.keyboard.type('0');
            await code.open('board/table.c');
            await code.goTo(4, 5);
            await code.command('glassc: Show Assembly');
            await code.shows(code.view, /402/);

            await code.tab('sizes.def').click();
            await code.shows(code.source, /SIZE 400/);
            await code.goTo(1, 14);
            await code.page.keyboard.type('1');
            await code.shows(code.view, /1402/);
        });

        story('go and come back with their folder', 'board/blink.c', async (code) => {
            await code.hover(code.word(code.source, /PIN/), /21/);
            await code.renameFile('board/include', 'headers');
            await code.errors.first().waitFor({ state: 'attached' });
            await code.renameFile('board/headers', 'include');
            await code.errors.first().waitFor({ state: 'detached' });
        });

        story('of C++ are left to other tools', 'compiler/tree.h', async (code) => {
            await code.open('compiler/case.c');
            await code.errors.waitFor({ state: 'attached' });
            await code.status('-O1 rv64').waitFor();

            await code.open('compiler/tree.h');
            await code.status('-O1 rv64').waitFor({ state: 'hidden' });
            assert.equal(await code.errors.count(), 0);
        });

        story('the SysY dialect serves .c files', 'course/lab.c', async (code, editor) => {
            editor.configure('Machine', { 'glassc.dialect': 'sysy' });
            await code.errors.waitFor({ state: 'attached' });
            await code.hover(code.word(code.source, /putint/), /void putint\(int/);
        });
    },
    { files },
);
