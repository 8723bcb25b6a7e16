// The terminal of a run. VS Code's own terminals close when their process ends, and its tasks call a quick exit with
// any status but 0 a failure to launch, so this one does the echo and the line editing itself.

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';

const INTERRUPT = '\x03';
const END_OF_INPUT = '\x04';
const BACKSPACE = '\x7f';
/** Output waits a millisecond for this many characters, so that a loop that prints for ever cannot flood the window. */
const CHARACTERS_PER_MS = 1000;

export class Console implements vscode.Pseudoterminal {
    private readonly written = new vscode.EventEmitter<string>();
    readonly onDidWrite = this.written.event;
    /** What is written before the terminal opens would be lost. */
    readonly opened: Promise<void>;
    open = (): void => undefined;

    private child: ChildProcessWithoutNullStreams | undefined;
    private typed: string[] = [];
    private atLineStart = true;

    constructor(readonly close: () => void) {
        this.opened = new Promise((resolve) => (this.open = resolve));
    }

    /** Clears the screen, and connects it to a process. */
    attach(child: ChildProcessWithoutNullStreams): void {
        this.written.fire('\x1bc');
        [this.child, this.typed, this.atLineStart] = [child, [], true];
        // The program may end before it has read all that was typed.
        child.stdin.on('error', () => undefined);
        this.relay(child.stdout);
        this.relay(child.stderr);
    }

    /** A faint line that is not the program's own. */
    note(text: string): void {
        this.write(`${this.atLineStart ? '' : '\n'}\x1b[2m${text}\x1b[0m\n`);
    }

    handleInput(keys: string): void {
        for (const key of stripVTControlCharacters(keys)) {
            if (key === INTERRUPT) {
                this.child?.kill();
            } else if (this.child?.stdin.writable) {
                this.edit(key, this.child.stdin);
            }
        }
    }

    private edit(key: string, input: NodeJS.WritableStream): void {
        if (key === '\r') {
            this.write('\n');
            input.write(`${this.typed.splice(0).join('')}\n`);
        } else if (key === END_OF_INPUT) {
            input.end(this.typed.splice(0).join(''));
        } else if (key === BACKSPACE) {
            this.write(this.typed.pop() ? '\b \b' : '');
        } else if (key >= ' ' || key === '\t') {
            this.typed.push(key);
            this.write(key);
        }
    }

    private relay(output: Readable): void {
        output.setEncoding('utf8').on('data', (text: string) => {
            this.write(text);
            if (text.length > CHARACTERS_PER_MS) {
                output.pause();
                setTimeout(() => output.resume(), text.length / CHARACTERS_PER_MS);
            }
        });
    }

    private write(text: string): void {
        this.atLineStart = text ? text.endsWith('\n') : this.atLineStart;
        this.written.fire(text.replaceAll('\n', '\r\n'));
    }
}
