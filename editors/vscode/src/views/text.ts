// Text views, as read-only documents.

import * as path from 'node:path';
import * as vscode from 'vscode';
import * as protocol from '../protocol';
import type { Server } from '../server/connection';
import { LiveView } from './live';
import { besideSource, columnOf } from './source';

export const SCHEME = 'glassc-view';

const LANGUAGES: Record<string, string | undefined> = { asm: 'glassc-asm', ir: 'glassc-ir', c: 'c', diff: 'diff' };

/** The query of a view's URI. It is all that VS Code keeps of a tab when the window reloads. */
interface Address {
    source: string;
    view: string;
    copy: number;
}

function viewUri(source: vscode.Uri, view: string, copy: number): vscode.Uri {
    const address: Address = { source: source.toString(), view, copy };
    const title = `${view}${copy > 1 ? ` ${copy}` : ''} · ${path.posix.basename(source.path)} `;
    // The space at the end keeps the source's extension from choosing the language.
    return vscode.Uri.from({ scheme: SCHEME, path: `/${title}`, query: JSON.stringify(address) });
}

export class TextViews implements vscode.TextDocumentContentProvider, vscode.HoverProvider, vscode.Disposable {
    private readonly views = new Map<string, LiveView>();
    private readonly changed = new vscode.EventEmitter<vscode.Uri>();
    readonly onDidChange = this.changed.event;
    private readonly subscriptions = [
        vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
        vscode.languages.registerHoverProvider({ scheme: SCHEME }, this),
        vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.forEach((tab) => this.release(tab))),
        vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(({ document }) => this.revive(document))),
    ];

    constructor(private readonly server: Server) {}

    get(uri: vscode.Uri): LiveView | undefined {
        return this.views.get(uri.toString());
    }

    /** The line of a source that the active editor's cursor is on, there or through a view. */
    cursorLine(source: vscode.Uri): number | undefined {
        const editor = vscode.window.activeTextEditor;
        if (!editor) {
            return undefined;
        }
        const { line } = editor.selection.active;
        const view = this.get(editor.document.uri);
        if (view) {
            return view.belongsTo(source) ? view.current?.sources[line]?.start.line : undefined;
        }
        return editor.document.uri.toString() === source.toString() ? line : undefined;
    }

    /** Reuses a view that follows the cursor. A pinned one is left as it is, and a second tab opens. */
    async open(source: vscode.Uri, name: string, cursor: vscode.Position): Promise<LiveView> {
        let uri = viewUri(source, name, 1);
        for (let copy = 2; (this.get(uri)?.subject.kind ?? 'cursor') !== 'cursor'; copy++) {
            uri = viewUri(source, name, copy);
        }
        const view = this.get(uri) ?? this.create(uri, cursor);
        view.follow(cursor);
        await view.refresh();
        await vscode.window.showTextDocument(uri, {
            viewColumn: columnOf(uri) ?? besideSource(source),
            preserveFocus: true,
            preview: false,
        });
        this.update(uri);
        return view;
    }

    async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
        const view = this.get(uri) ?? (await this.restore(uri));
        return view.result?.text ?? '';
    }

    async provideHover(document: vscode.TextDocument, { line, character }: vscode.Position, token: vscode.CancellationToken) {
        const view = this.get(document.uri);
        if (view?.name !== 'asm' || view.current?.language !== 'asm') {
            return undefined;
        }
        const client = await this.server.ready();
        const answer = await client.sendRequest(protocol.explain, { ...view.params(), line, character }, token);
        return answer && new vscode.Hover(new vscode.MarkdownString(answer.markdown));
    }

    private create(uri: vscode.Uri, cursor: vscode.Position): LiveView {
        const address = JSON.parse(uri.query) as Address;
        const view = new LiveView(this.server, vscode.Uri.parse(address.source), address.view, 'text', cursor);
        view.onDidChange(() => this.update(uri));
        this.views.set(uri.toString(), view);
        return view;
    }

    /** Gives a tab that VS Code brought back its view. */
    private async restore(uri: vscode.Uri): Promise<LiveView> {
        const view = this.create(uri, new vscode.Position(0, 0));
        this.server.adopt(await vscode.workspace.openTextDocument(view.source));
        await view.refresh();
        return view;
    }

    private revive({ uri }: vscode.TextDocument): void {
        if (uri.scheme === SCHEME) {
            this.update(uri);
        }
    }

    /** VS Code applies the new text as an edit, which keeps the scroll position. */
    private update(uri: vscode.Uri): void {
        this.changed.fire(uri);
        const language = LANGUAGES[this.get(uri)?.result?.language ?? 'text'] ?? 'glassc-text';
        const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
        if (document && document.languageId !== language) {
            void vscode.languages.setTextDocumentLanguage(document, language);
        }
    }

    private release({ input }: vscode.Tab): void {
        if (input instanceof vscode.TabInputText && columnOf(input.uri) === undefined) {
            this.get(input.uri)?.dispose();
            this.views.delete(input.uri.toString());
        }
    }

    dispose(): void {
        vscode.Disposable.from(this.changed, ...this.subscriptions, ...this.views.values()).dispose();
    }
}
