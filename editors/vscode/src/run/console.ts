// The terminal of a run. VS Code's own terminals close when their process ends, and its tasks call a quick exit with
// any status but 0 a failure to launch, so this one does the echo and the line editing itself.

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import * as vscode from 'vscode';
import { Line, keysOf } from './line';
import { Screen } from './screen';

const INTERRUPT = '\x03';
const END_OF_INPUT = '\x04';
const ENTER = ['\r', '\n', '\r\n'];
/** Output waits a millisecond for this many characters, so that a loop that prints for ever cannot flood the window. */
const CHARACTERS_PER_MS = 1000;

export class Console implements vscode.Pseudoterminal {
    private readonly written = new vscode.EventEmitter<string>();
    readonly onDidWrite = this.written.event;
    /** What is written before the terminal opens would be lost. */
    readonly opened: Promise<void>;
    private markOpened = (): void => undefined;

    private readonly screen = new Screen((text) => this.written.fire(text));
    private readonly line = new Line();
    private child: ChildProcessWithoutNullStreams | undefined;

    constructor(readonly close: () => void) {
        this.opened = new Promise((resolve) => (this.markOpened = resolve));
    }

    open(dimensions: vscode.TerminalDimensions | undefined): void {
        if (dimensions) {
            this.setDimensions(dimensions);
        }
        this.markOpened();
    }

    setDimensions({ columns }: vscode.TerminalDimensions): void {
        this.screen.columns = columns;
    }

    /** Clears the screen, and connects it to a process. */
    attach(child: ChildProcessWithoutNullStreams): void {
        this.screen.clear();
        this.line.take();
        this.child = child;

        // The program may end before it has read all that was typed.
        child.stdin.on('error', () => undefined);
        this.relay(child.stdout);
        this.relay(child.stderr);
    }

    /** A faint line that is not the program's own. */
    note(text: string): void {
        this.screen.write(`${this.screen.atLineStart ? '' : '\n'}\x1b[2m${text}\x1b[0m\n`);
    }

    handleInput(input: string): void {
        for (const key of keysOf(input)) {
            if (key === INTERRUPT) {
                this.child?.kill();
            } else if (this.child?.stdin.writable) {
                this.press(key, this.child.stdin);
            }
        }
        this.drawLine();
    }

    private press(key: string, input: NodeJS.WritableStream): void {
        if (ENTER.includes(key)) {
            const text = `${this.line.take()}\n`;
            this.screen.write(text);
            input.write(text);
        } else if (key === END_OF_INPUT) {
            const text = this.line.take();
            this.screen.write(text);
            input.end(text);
        } else {
            this.line.press(key);
        }
    }

    private drawLine(): void {
        if (this.child?.stdin.writable) {
            this.screen.drawLine(this.line);
        }
    }

    private relay(output: Readable): void {
        output.setEncoding('utf8').on('data', (text: string) => {
            this.screen.write(text);
            this.drawLine();
            if (text.length > CHARACTERS_PER_MS) {
                output.pause();
                setTimeout(() => output.resume(), text.length / CHARACTERS_PER_MS);
            }
        });
    }
}
