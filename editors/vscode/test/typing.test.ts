// Whole programs, typed key by key with VS Code's own suggestions, brackets and indentation.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Editor } from './editor';
import { suite } from './suite';
import { eventually } from './workbench';
import type { Workbench } from './workbench';

/** A list that is going to open has done so by then. */
const PAUSE_MS = 700;

/**
 * Types each line, and presses Enter between them.
 *
 * - `⇥name⇥` waits until `name` is the chosen suggestion, and presses Tab.
 * - `∅` checks that nothing is suggested.
 * - `↓` goes to the end of the next line, past a brace that VS Code has closed.
 */
async function type(code: Workbench, lines: string[]): Promise<void> {
    const { keyboard } = code.page;
    const list = code.page.locator('.suggest-widget.visible');

    for (const part of lines.join('\n').split(/(⇥.*?⇥|[∅↓\n])/)) {
        if (part.startsWith('⇥')) {
            const hasText = new RegExp(`^${part.slice(1, -1)}$`);
            await list.locator('.monaco-list-row.focused .label-name', { hasText }).waitFor();
            await keyboard.press('Tab');
            await list.waitFor({ state: 'hidden' });
        } else if (part === '∅') {
            await sleep(PAUSE_MS);
            assert.deepEqual(await list.locator('.label-name').allTextContents(), []);
        } else if (part === '↓') {
            await keyboard.press('ArrowDown');
            await keyboard.press('End');
        } else if (part === '\n') {
            await sleep(PAUSE_MS);
            await keyboard.press('Enter');
        } else {
            await keyboard.type(part, { delay: 40 });
        }
    }
}

async function expectFile(code: Workbench, editor: Editor, file: string, lines: string[]): Promise<void> {
    await code.page.keyboard.press('Control+s');
    await code.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    await eventually(() => assert.equal(editor.read(file), lines.join('\n')));
}

const files = { 'new.sy': '', 'typed/glassc.toml': '', 'typed/new.c': '', 'typed/new.h': '' };

suite(
    'Typing',
    (story) => {
        story('writes a SysY program', 'new.sy', async (code, editor) => {
            await code.status('-O1 rv64').waitFor();
            await type(code, [
                'con⇥const⇥ int count = 3; // cou∅',
                'int cnt∅',
                '= 1;',
                'void show(int co∅) {',
                'if (co > cou⇥count⇥) ret⇥return⇥;',
                'puti⇥putint⇥co);↓',
                'int ma⇥main⇥int x = geti⇥getint⇥;',
                'whi⇥while⇥x > cnt) {',
                'if (x == 5) bre⇥break⇥;',
                'else',
                'sho⇥show⇥x);',
                'if (x) ret⇥return⇥1;',
            ]);
            await expectFile(code, editor, 'new.sy', [
                'const int count = 3; // cou',
                'int cnt',
                '= 1;',
                'void show(int co) {',
                '    if (co > count) return;',
                '    putint(co);',
                '}',
                'int main() {',
                '    int x = getint();',
                '    while (x > cnt) {',
                '        if (x == 5) break;',
                '        else',
                '            show(x);',
                '        if (x) return 1;',
                '    }',
                '    return 0;',
                '}',
            ]);
        });

        story('writes a header', 'typed/new.h', async (code, editor) => {
            await code.status('-O1 rv64').waitFor();
            await type(code, [
                '#ifn⇥ifndef⇥ NEW_H',
                '#define NEW_H',
                '#define SQUARE(s) s * s',
                'enum colour { RED, RE∅ };',
                'struct node { int count, cnt∅; };',
                '#endif',
                '',
            ]);
            await expectFile(code, editor, 'typed/new.h', [
                '#ifndef NEW_H',
                '#define NEW_H',
                '#define SQUARE(s) s * s',
                'enum colour { RED, RE };',
                'struct node { int count, cnt; };',
                '#endif',
                '',
            ]);
        });

        story('writes a C program', 'typed/new.c', async (code, editor) => {
            await code.status('-O1 rv64').waitFor();
            await type(code, [
                '#inc⇥include⇥ <stdi⇥stdint.h⇥>',
                '#include <stdio⇥stdio.h⇥>',
                'struct pair { int first, fi∅; };',
                'int sum(struct pa⇥pair⇥ *pai∅) {',
                'int total = 1.e∅3, tot∅;',
                'tot = total',
                '+ pai->fir⇥first⇥;',
                'printf("tot∅ %d", sum(pa⇥pai⇥));',
                'puts("a"); putcha⇥putchar⇥getcha⇥getchar⇥);',
                'ret⇥return⇥tot;',
            ]);
            await expectFile(code, editor, 'typed/new.c', [
                '#include <stdint.h>',
                '#include <stdio.h>',
                'struct pair { int first, fi; };',
                'int sum(struct pair *pai) {',
                '    int total = 1.e3, tot;',
                '    tot = total',
                '    + pai->first;',
                '    printf("tot %d", sum(pai));',
                '    puts("a"); putchar(getchar());',
                '    return tot;',
                '}',
            ]);
        });
    },
    { files },
);
