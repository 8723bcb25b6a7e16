// One open view, whichever way it is drawn: what it asks the server for, and the last good answer.

import * as vscode from 'vscode';
import { LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import type { Range } from 'vscode-languageclient/node';
import * as protocol from '../protocol';
import type { Server } from '../server/connection';

export type Subject = { kind: 'cursor' } | { kind: 'pinned'; name: string } | { kind: 'file' };

export function toRange({ start, end }: Range): vscode.Range {
    return new vscode.Range(start.line, start.character, end.line, end.character);
}

export class LiveView implements vscode.Disposable {
    subject: Subject = { kind: 'cursor' };
    options: protocol.ViewOptions = {};
    /** The last good answer. */
    result: protocol.ViewResult | undefined;
    /** Why there is no current answer. If there is a `result` too, it is stale. */
    problem: string | undefined;

    private readonly changed = new vscode.EventEmitter<void>();
    readonly onDidChange = this.changed.event;
    private request: vscode.CancellationTokenSource | undefined;
    private readonly subscriptions: vscode.Disposable[];

    constructor(
        readonly server: Server,
        readonly source: vscode.Uri,
        readonly name: string,
        private readonly format: protocol.Format,
        private cursor: vscode.Position,
    ) {
        this.subscriptions = [
            server.onDidChangeState(() => void this.refresh()),
            server.onDidAnalyse((uri) => {
                if (this.belongsTo(uri)) {
                    void this.refresh();
                }
            }),
            vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
                if (this.belongsTo(textEditor.document.uri)) {
                    this.follow(textEditor.selection.active);
                }
            }),
        ];
    }

    belongsTo(uri: vscode.Uri): boolean {
        return uri.toString() === this.source.toString();
    }

    /** The answer, unless it is stale: a stale one's ranges point at text that has moved. */
    get current(): protocol.ViewResult | undefined {
        return this.problem === undefined ? this.result : undefined;
    }

    /** Such as `main, pinned`. */
    get subjectLabel(): string {
        const name = this.result?.function?.name ?? (this.result ? 'whole file' : 'at the cursor');
        return { cursor: name, pinned: `${name}, pinned`, file: 'whole file' }[this.subject.kind];
    }

    /** What to say beside the content, if anything. */
    get remark(): string | undefined {
        if (this.problem === undefined) {
            return this.result?.notice ?? undefined;
        }
        return this.result ? `Stale: ${this.problem}` : this.problem;
    }

    follow(cursor: vscode.Position): void {
        this.cursor = cursor;
        const shown = this.current?.function;
        if (this.subject.kind === 'cursor' && (this.request || !shown || !toRange(shown.range).contains(cursor))) {
            void this.refresh();
        }
    }

    async setSubject(subject: Subject): Promise<void> {
        this.subject = subject;
        // The saved text is of the old subject.
        await this.setOptions({ against: undefined });
    }

    async setOptions(options: protocol.ViewOptions): Promise<void> {
        this.options = { ...this.options, ...options };
        await this.refresh();
    }

    params(): protocol.ViewParams {
        const { line, character } = this.cursor;
        return {
            textDocument: { uri: this.source.toString() },
            view: this.name,
            format: this.format,
            position: this.subject.kind === 'cursor' ? { line, character } : undefined,
            function: this.subject.kind === 'pinned' ? this.subject.name : undefined,
            ...this.options,
        };
    }

    /** Asks once for a variant of this view, leaving what is shown alone. */
    async fetch(changes: Partial<protocol.ViewParams>): Promise<protocol.ViewResult> {
        const client = await this.server.ready();
        const result = await client.sendRequest(protocol.view, { ...this.params(), ...changes });
        if (result.problem) {
            throw new Error(result.problem);
        }
        return result;
    }

    async refresh(): Promise<void> {
        this.request?.cancel();
        const { token } = (this.request = new vscode.CancellationTokenSource());
        let answer: protocol.ViewResult | Error;
        try {
            answer = await (await this.server.ready()).sendRequest(protocol.view, this.params(), token);
        } catch (error) {
            answer = error instanceof Error ? error : new Error(String(error));
        }
        if (token.isCancellationRequested) {
            return;
        }
        this.request = undefined;
        if (answer instanceof ResponseError && answer.code === LSPErrorCodes.ContentModified) {
            return this.refresh();
        }
        this.accept(answer);
        this.changed.fire();
    }

    private accept(answer: protocol.ViewResult | Error): void {
        if (answer instanceof Error) {
            this.problem = answer.message;
            // A pass of one level may not exist at the next.
            if (this.options.pass !== undefined && answer instanceof ResponseError) {
                void this.setOptions({ pass: undefined });
            }
        } else if (answer.problem) {
            this.problem = answer.problem;
            if (answer.function && answer.function.name !== this.result?.function?.name) {
                this.result = undefined;
            }
        } else {
            this.problem = undefined;
            this.result = answer;
        }
    }

    dispose(): void {
        this.request?.cancel();
        vscode.Disposable.from(this.changed, ...this.subscriptions).dispose();
    }
}
