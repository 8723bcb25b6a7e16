// The open graph views: it opens them, and brings them back after a reload.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Server } from '../server/connection';
import { besideSource } from './groups';
import { LiveView } from './live';
import type { KeptState } from './messages';
import { GraphPanel, graphTitle } from './panel';
import { afterRenames, onDidRename } from './renames';
import type { Rename } from './renames';
import { newState } from './store';
import type { ViewState, ViewStore } from './store';
import type { TextViews } from './text';

const VIEW_TYPE = 'glassc.graph';

export class GraphViews implements vscode.WebviewPanelSerializer<KeptState | undefined>, vscode.Disposable {
    private readonly graphs = new Set<GraphPanel>();
    private readonly subscriptions = [
        vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this),
        onDidRename((renames) => this.followRenames(renames)),
    ];

    constructor(
        private readonly server: Server,
        private readonly store: ViewStore,
        private readonly texts: TextViews,
        private readonly assets: vscode.Uri,
    ) {}

    /** The view whose panel has the focus. */
    get active(): LiveView | undefined {
        return this.find(({ panel }) => panel.active)?.view;
    }

    /** The view in sight that belongs to a source. */
    beside(source: vscode.Uri): LiveView | undefined {
        return this.find(({ panel, view }) => panel.visible && view.belongsTo(source))?.view;
    }

    /** Reuses a view that follows the cursor. A pinned one is left as it is, and a second panel opens. */
    async open(source: vscode.Uri, name: string, cursor: vscode.Position): Promise<undefined> {
        const open = this.find(({ view }) => view.belongsTo(source) && view.name === name && view.subject.kind === 'cursor');
        if (open) {
            open.panel.reveal(undefined, true);
            open.view.follow(cursor);
            return;
        }

        const placement = { viewColumn: besideSource(source), preserveFocus: true };
        const panel = vscode.window.createWebviewPanel(VIEW_TYPE, graphTitle(name, source), placement, { retainContextWhenHidden: true });
        await this.attach(panel, `${VIEW_TYPE}:${randomUUID()}`, newState(source, name, cursor));
    }

    /** After a reload, VS Code calls this when a panel first comes into sight. */
    async deserializeWebviewPanel(panel: vscode.WebviewPanel, kept: KeptState | undefined): Promise<void> {
        const state = kept && this.store.get(kept.key);
        if (state) {
            await this.attach(panel, kept.key, state);
        } else {
            panel.dispose();
        }
    }

    private find(condition: (graph: GraphPanel) => boolean): GraphPanel | undefined {
        return [...this.graphs].find(condition);
    }

    private async attach(panel: vscode.WebviewPanel, key: string, state: ViewState): Promise<void> {
        const view = new LiveView(this.server, this.store, key, 'svg', state);
        const graph = new GraphPanel(panel, view, this.texts, this.assets);
        this.graphs.add(graph);

        panel.onDidDispose(() => {
            graph.dispose();
            this.graphs.delete(graph);
            this.store.delete(key);
        });
        await view.refresh();
    }

    /** Goes through the store, which also has the panels that have been out of sight since a reload. */
    private followRenames(renames: readonly Rename[]): void {
        for (const key of this.store.keys().filter((stored) => stored.startsWith(VIEW_TYPE))) {
            const state = this.store.get(key);
            const source = state && afterRenames(vscode.Uri.parse(state.source), renames);
            if (source) {
                this.store.set(key, { ...state, source: source.toString() });
                void this.find(({ view }) => view.key === key)?.view.moveTo(source);
            }
        }
    }

    /** The panels stay open, so that VS Code brings them back. */
    dispose(): void {
        vscode.Disposable.from(...this.subscriptions, ...this.graphs).dispose();
    }
}
