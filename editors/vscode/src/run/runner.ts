// Run: starts the process that the server names, and tells the server when it is over, for the counts and the faults.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Server } from '../server/connection';
import { Console } from './console';
import * as protocol from './protocol';

const RESTARTED = 'The glassc server stopped during this run, so there are no counts. Run the program again to get them.';

/** The edited documents that a run may need. The server is not told about those that it does not serve. */
function unsavedDocuments(): protocol.RunParams['unsaved'] {
    return vscode.workspace.textDocuments
        .filter((document) => document.isDirty && /\.(in|c|h|s|S|asm)$/.test(document.uri.path))
        .map((document) => ({ uri: document.uri.toString(), text: document.getText() }));
}

export class Runner implements vscode.Disposable {
    private window: { terminal: vscode.Terminal; console: Console } | undefined;
    private stopper: AbortController | undefined;
    /** Each run waits here for the end of the one before it. */
    private latest: Promise<unknown> = Promise.resolve();

    constructor(private readonly server: Server) {}

    /** Without a choice of input, the server takes the `.in` file if there is one. */
    run(source: vscode.Uri, input?: 'terminal'): Promise<void> {
        this.stop();
        const { signal } = (this.stopper = new AbortController());
        const run = this.latest.then(() => this.execute(source, input, signal));
        this.latest = run.catch(() => undefined);
        return run;
    }

    stop(): void {
        this.stopper?.abort();
    }

    private async execute(source: vscode.Uri, input: 'terminal' | undefined, stopped: AbortSignal): Promise<void> {
        const client = await this.server.ready();
        const textDocument = { uri: source.toString() };
        const params = { textDocument, input, unsaved: unsavedDocuments(), mergeOutput: true };
        const { command, cwd, inputFile, files } = await client.sendRequest(protocol.run, params);

        const { terminal, console } = (this.window ??= this.createWindow());
        terminal.show(inputFile !== null);
        await console.opened;
        if (stopped.aborted) {
            return;
        }

        const [program, ...args] = command;
        const child = spawn(program, args, { cwd: cwd ?? undefined, env: { ...process.env, CLICOLOR_FORCE: '1' } });
        stopped.addEventListener('abort', () => child.kill());
        console.attach(child);
        const from = inputFile === null ? 'the terminal; Ctrl+D ends it' : path.basename(inputFile);
        console.note(`Running ${files.join(', ')} with input from ${from}`);

        void vscode.commands.executeCommand('setContext', 'glassc.running', true);
        try {
            const [status] = (await once(child, 'close')) as [number | null];
            if (status === null) {
                console.note('Stopped');
            }
            // This fails only if the server has gone, and the run's record with it.
            await client.sendRequest(protocol.runFinished, { textDocument }).catch(() => console.note(RESTARTED));
        } finally {
            void vscode.commands.executeCommand('setContext', 'glassc.running', false);
        }
    }

    private createWindow(): { terminal: vscode.Terminal; console: Console } {
        const console = new Console(() => {
            this.window = undefined;
            this.stop();
        });
        const iconPath = new vscode.ThemeIcon('play');
        return { console, terminal: vscode.window.createTerminal({ name: 'glassc', pty: console, iconPath, isTransient: true }) };
    }

    dispose(): void {
        this.stop();
        this.window?.terminal.dispose();
    }
}
