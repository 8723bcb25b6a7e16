// One open view, whichever way it is drawn: what it asks the server for, and the last good answers.

import * as path from 'node:path';
import * as vscode from 'vscode';
import { ErrorCodes, LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import * as protocol from '../protocol';
import type { Server } from '../server/connection';
import { isSource } from '../server/scope';
import { toRange } from './origins';
import type { Samples } from './samples';
import type { Subject, ViewState, ViewStore } from './store';

/** The server knows only open documents, so a view keeps its source open, with or without a tab. */
async function openSource(source: vscode.Uri): Promise<vscode.TextDocument> {
    const name = path.posix.basename(source.path);
    let document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === source.toString());

    if (!document && source.scheme === 'file') {
        document = await vscode.workspace.openTextDocument(source).then(undefined, () => undefined);
    }
    if (!document) {
        throw new Error(`${name} is gone`);
    }
    if (!isSource(document)) {
        throw new Error(`${name} is not a SysY or C file, a grammar or a lexer`);
    }
    return document;
}

export class LiveView implements vscode.Disposable {
    /** The function or rule that the latest answer was about, or `undefined` for the whole file. */
    functionName: string | undefined;
    /** Why there is no current answer. If there is a `result` too, it is stale. */
    problem: string | undefined;
    /** Whether it scans or parses a sample. The server's answers tell. */
    takesInput = false;

    /** The last good answer for each function. */
    private readonly results = new Map<string | undefined, protocol.ViewResult>();
    private readonly changed = new vscode.EventEmitter<void>();
    readonly onDidChange = this.changed.event;
    private request: vscode.CancellationTokenSource | undefined;
    private readonly subscriptions: vscode.Disposable[];

    /** `key` is where the store keeps `state`. */
    constructor(
        readonly server: Server,
        private readonly store: ViewStore,
        public key: string,
        private readonly format: protocol.Format,
        private state: ViewState,
    ) {
        const refreshIfSource = (uri: vscode.Uri) => {
            if (this.belongsTo(uri)) {
                void this.refresh();
            }
        };
        this.subscriptions = [
            server.onDidChangeState(() => void this.refresh()),
            server.onDidAnalyse(refreshIfSource),
            store.samples.onDidChange((source) => this.takesInput && refreshIfSource(source)),
            vscode.workspace.onDidCloseTextDocument(({ uri }) => refreshIfSource(uri)),
            vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
                if (this.belongsTo(textEditor.document.uri)) {
                    this.follow(textEditor.selection.active);
                }
            }),
        ];
        store.set(key, state);
    }

    get source(): vscode.Uri {
        return vscode.Uri.parse(this.state.source);
    }

    get name(): string {
        return this.state.name;
    }

    get subject(): Subject {
        return this.state.subject;
    }

    get options(): protocol.ViewOptions {
        return this.state.options;
    }

    get samples(): Samples {
        return this.store.samples;
    }

    belongsTo(uri: vscode.Uri): boolean {
        return uri.toString() === this.state.source;
    }

    /** The last good answer for the function shown. */
    get result(): protocol.ViewResult | undefined {
        return this.results.get(this.functionName);
    }

    /** The answer, unless it is stale: a stale one's ranges point at text that has moved. */
    get current(): protocol.ViewResult | undefined {
        return this.problem === undefined ? this.result : undefined;
    }

    /** Whether the server has yet to give its first answer. */
    get isEmpty(): boolean {
        return this.result === undefined && this.problem === undefined;
    }

    /** Such as `main, pinned`. */
    get subjectLabel(): string {
        switch (this.subject.kind) {
            case 'cursor':
                return this.functionName ?? (this.result ? 'whole file' : 'at the cursor');
            case 'pinned':
                return `${this.subject.name}, pinned`;
            case 'file':
                return 'whole file';
        }
    }

    /** What to say beside the content, if anything. */
    get remark(): string | undefined {
        if (this.problem === undefined) {
            return this.result?.notice ?? undefined;
        }
        return this.result ? `Stale: ${this.problem}` : this.problem;
    }

    follow(cursor: vscode.Position): void {
        this.state = { ...this.state, cursor: { line: cursor.line, character: cursor.character } };

        const shown = this.current?.function;
        const staysInFunction = !this.request && shown && toRange(shown.range).contains(cursor);
        if (this.subject.kind === 'cursor' && (!staysInFunction || this.result?.followsCursor)) {
            void this.refresh();
        }
    }

    /** A version that was saved for a diff is of the old subject, so it is dropped. */
    setSubject(subject: Subject, options: protocol.ViewOptions = { against: undefined }): Promise<void> {
        return this.change({ subject, options: { ...this.options, ...options } });
    }

    setOptions(options: protocol.ViewOptions): Promise<void> {
        return this.change({ options: { ...this.options, ...options } });
    }

    /** Follows a source that was renamed. */
    moveTo(source: vscode.Uri, key = this.key): Promise<void> {
        this.samples.set(source, this.samples.get(this.source));
        this.store.delete(this.key);
        this.key = key;
        return this.change({ source: source.toString() });
    }

    private change(changes: Partial<ViewState>): Promise<void> {
        this.state = { ...this.state, ...changes };
        this.store.set(this.key, this.state);
        return this.refresh();
    }

    params(): protocol.ViewParams {
        const { source, name, subject, options, cursor } = this.state;
        return {
            textDocument: { uri: source },
            view: name,
            format: this.format,
            position: subject.kind === 'cursor' ? cursor : undefined,
            function: subject.kind === 'pinned' ? subject.name : undefined,
            ...options,
        };
    }

    private async paramsWithInput(): Promise<protocol.ViewParams> {
        const input = this.takesInput ? await this.samples.text(this.source) : undefined;
        return { ...this.params(), input };
    }

    /** Asks once for a variant of this view, leaving what is shown alone. */
    async fetch(changes: Partial<protocol.ViewParams>): Promise<protocol.ViewResult> {
        const client = await this.server.ready();
        const result = await client.sendRequest(protocol.view, { ...(await this.paramsWithInput()), ...changes });
        if (result.problem) {
            throw new Error(result.problem);
        }
        return result;
    }

    async refresh(): Promise<void> {
        this.request?.cancel();
        this.request = new vscode.CancellationTokenSource();
        const { token } = this.request;

        const answer = await this.ask(token);
        if (token.isCancellationRequested) {
            return;
        }
        this.request = undefined;

        if (answer instanceof ResponseError && answer.code === LSPErrorCodes.ContentModified) {
            return this.refresh();
        }
        // A pass of one level may not exist at the next, nor a node or a step in another function.
        const { pass, node, step } = this.options;
        if (answer instanceof ResponseError && answer.code === ErrorCodes.InvalidParams && (pass ?? node ?? step) !== undefined) {
            return this.setOptions({ pass: undefined, node: undefined, step: undefined });
        }
        if (!(answer instanceof Error) && answer.takesInput && !this.takesInput) {
            this.takesInput = true;
            return this.refresh();
        }

        this.accept(answer);
        this.store.set(this.key, this.state);
        this.changed.fire();
    }

    private async ask(token: vscode.CancellationToken): Promise<protocol.ViewResult | Error> {
        try {
            const document = await openSource(this.source);
            if (!this.server.serves(document)) {
                this.server.adopt(document);
            }
            const client = await this.server.ready();
            return await client.sendRequest(protocol.view, await this.paramsWithInput(), token);
        } catch (error) {
            return error instanceof Error ? error : new Error(String(error));
        }
    }

    private accept(answer: protocol.ViewResult | Error): void {
        if (answer instanceof Error) {
            this.problem = answer.message;
            return;
        }
        this.problem = answer.problem ?? undefined;

        // An error can hide the function at the cursor from the server. The view then stays where it is.
        const isHidden = answer.problem && !answer.function && this.subject.kind === 'cursor';
        if (!isHidden) {
            this.functionName = answer.function?.name;
        }
        if (!answer.problem) {
            this.results.set(this.functionName, answer);
        }
    }

    dispose(): void {
        this.request?.cancel();
        vscode.Disposable.from(this.changed, ...this.subscriptions).dispose();
    }
}
