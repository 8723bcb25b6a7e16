// The open text views. Each is a read-only document, so search and copy work.

import * as vscode from 'vscode';
import * as protocol from '../protocol';
import type { Server } from '../server/connection';
import { SCHEME, addressOf, firstCopy } from './address';
import { ViewFiles } from './files';
import { besideSource, columnOf, hasNoTab, renameTab } from './groups';
import { LiveView } from './live';
import { afterRenames, onDidRename } from './renames';
import type { Rename } from './renames';
import { sourceEditors } from './source';
import { newState } from './store';
import type { ViewState, ViewStore } from './store';

const LANGUAGES: Record<string, string | undefined> = { asm: 'glassc-asm', ir: 'glassc-ir', c: 'c', diff: 'diff' };

/** Two lines, since the header has two rows and each stands above a line. */
const NO_CONTENT = '\n';

function viewIn({ input }: vscode.Tab): vscode.Uri | undefined {
    return input instanceof vscode.TabInputText && input.uri.scheme === SCHEME ? input.uri : undefined;
}

export class TextViews implements vscode.HoverProvider, vscode.Disposable {
    /** By their URIs, which are also their keys in the store. */
    private readonly views = new Map<string, LiveView>();
    private readonly files = new ViewFiles({ textOf: (uri) => this.textOf(uri), rename: (from, to) => this.move(from, to) });
    private readonly changed = new vscode.EventEmitter<vscode.Uri>();
    readonly onDidChange = this.changed.event;
    private readonly subscriptions = [
        vscode.workspace.registerFileSystemProvider(SCHEME, this.files, { isCaseSensitive: true }),
        vscode.languages.registerHoverProvider({ scheme: SCHEME }, this),
        onDidRename((renames) => this.followRenames(renames)),
        vscode.window.tabGroups.onDidChangeTabs(({ closed }) => this.release(closed)),
        vscode.window.onDidChangeVisibleTextEditors((editors) => this.wake(editors)),
    ];

    constructor(
        private readonly server: Server,
        private readonly store: ViewStore,
    ) {}

    get(uri: vscode.Uri): LiveView | undefined {
        return this.views.get(uri.toString());
    }

    /** The line of a view's source that the cursor is on, there or through a text view. */
    cursorLine(view: LiveView): number | undefined {
        // No editor is active while a graph has the focus.
        const editor = vscode.window.activeTextEditor ?? sourceEditors(view)[0];
        if (!editor) {
            return undefined;
        }

        const { line } = editor.selection.active;
        const leader = this.get(editor.document.uri);
        if (leader) {
            return leader.belongsTo(view.source) ? leader.current?.sources[line]?.start.line : undefined;
        }
        return view.belongsTo(editor.document.uri) ? line : undefined;
    }

    /** Reuses a view that follows the cursor. A pinned one is left as it is, and a second tab opens. */
    async open(source: vscode.Uri, name: string, cursor: vscode.Position): Promise<LiveView> {
        const uri = firstCopy(source, name, (copy) => hasNoTab(copy) || this.viewAt(copy).subject.kind === 'cursor');

        const view = hasNoTab(uri) ? this.create(uri, newState(source, name, cursor)) : this.viewAt(uri);
        view.follow(cursor);
        await view.refresh();

        const viewColumn = columnOf(uri) ?? besideSource(source);
        await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
        this.update(uri);
        return view;
    }

    async provideHover(document: vscode.TextDocument, { line, character }: vscode.Position, token: vscode.CancellationToken) {
        const view = this.get(document.uri);
        if (view?.name !== 'asm' || !view.current) {
            return undefined;
        }

        const client = await this.server.ready();
        const answer = await client.sendRequest(protocol.explain, { ...view.params(), line, character }, token);
        return answer && new vscode.Hover(new vscode.MarkdownString(answer.markdown));
    }

    private create(uri: vscode.Uri, state: ViewState): LiveView {
        const view = new LiveView(this.server, this.store, uri.toString(), 'text', state);
        view.onDidChange(() => this.update(vscode.Uri.parse(view.key)));

        this.get(uri)?.dispose();
        this.views.set(view.key, view);
        return view;
    }

    /** The view of a tab, even of one that VS Code brought back after a reload or with Reopen Closed Editor. */
    private viewAt(uri: vscode.Uri): LiveView {
        const { source, view } = addressOf(uri);
        const stateOfTab = () => this.store.get(uri.toString()) ?? newState(vscode.Uri.parse(source), view, new vscode.Position(0, 0));
        return this.get(uri) ?? this.create(uri, stateOfTab());
    }

    private async textOf(uri: vscode.Uri): Promise<string | undefined> {
        // VS Code also looks at files that it closed long ago, and at the new name before a rename.
        const view = hasNoTab(uri) ? this.get(uri) : this.viewAt(uri);
        if (!view) {
            return undefined;
        }

        if (view.isEmpty) {
            await view.refresh();
        }
        return view.result?.text || NO_CONTENT;
    }

    private wake(editors: readonly vscode.TextEditor[]): void {
        for (const { document } of editors) {
            if (document.uri.scheme === SCHEME) {
                this.update(document.uri);
            }
        }
    }

    private update(uri: vscode.Uri): void {
        this.files.touch(uri);
        this.changed.fire(uri);

        const language = LANGUAGES[this.get(uri)?.result?.language ?? 'text'] ?? 'glassc-text';
        const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
        if (document && document.languageId !== language) {
            void vscode.languages.setTextDocumentLanguage(document, language);
        }
    }

    /** A view's URI names its source, so the view's file is renamed too. */
    private async followRenames(renames: readonly Rename[]): Promise<void> {
        const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
        const views = new Set(tabs.flatMap((tab) => viewIn(tab) ?? []).map((uri) => this.viewAt(uri)));

        for (const view of views) {
            const source = afterRenames(view.source, renames);
            if (source) {
                const target = firstCopy(source, view.name, hasNoTab);
                await renameTab(vscode.Uri.parse(view.key), target);
            }
        }
    }

    private move(from: vscode.Uri, to: vscode.Uri): void {
        const view = this.viewAt(from);
        this.views.delete(view.key);
        this.views.set(to.toString(), view);
        void view.moveTo(vscode.Uri.parse(addressOf(to).source), to.toString());
    }

    /** Forgets the views whose last tab has closed. */
    private release(closed: readonly vscode.Tab[]): void {
        for (const uri of closed.flatMap((tab) => viewIn(tab) ?? [])) {
            if (hasNoTab(uri)) {
                this.get(uri)?.dispose();
                this.views.delete(uri.toString());
                this.store.delete(uri.toString());
            }
        }
    }

    dispose(): void {
        vscode.Disposable.from(this.changed, ...this.subscriptions, ...this.views.values()).dispose();
    }
}
