// Graph views: webview panels that show the server's SVG.

import { randomUUID } from 'node:crypto';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { DATAFLOW_VIEWS } from '../protocol';
import type { Server } from '../server/connection';
import { LiveView, toRange } from './live';
import * as menus from './menus';
import type { FromWebview, GraphState, ToWebview } from './messages';
import { besideSource, showSource, sourceEditors } from './source';
import type { TextViews } from './text';

function page(webview: vscode.Webview, assets: vscode.Uri): string {
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
    const nonce = randomUUID();
    return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
  <link rel="stylesheet" href="${asset('graph.css')}">
</head>
<body>
  <header>
    <button id="subject" title="Follow the cursor, pin this function or show the whole file"></button>
    <button id="build" title="Switch the optimisation level or target"></button>
    <button id="registers" title="Limit the registers" hidden></button>
    <select id="overlay" title="Draw a dataflow analysis on the blocks" hidden></select>
    <span id="passes" hidden>
      <button id="previous" title="Previous pass ([)">‹</button>
      <select id="pass" title="Show the graph after this pass"></select>
      <button id="next" title="Next pass (])">›</button>
    </span>
    <span id="tools">
      <button id="zoom-out" title="Zoom out (-)">−</button>
      <button id="zoom-in" title="Zoom in (+)">+</button>
      <button id="fit" title="Fit the whole graph (0)">Fit</button>
      <button id="export-svg" title="Export as SVG">SVG</button>
      <button id="export-dot" title="Export as DOT">DOT</button>
    </span>
  </header>
  <p id="remark" role="status" hidden></p>
  <main id="viewport" tabindex="0"><div id="picture"></div></main>
  <pre id="text" hidden></pre>
  <script nonce="${nonce}" src="${asset('graph.js')}"></script>
</body>
</html>`;
}

function graphState(view: LiveView): GraphState {
    const { result, options } = view;
    return {
        [result?.language === 'svg' ? 'svg' : 'text']: result?.text,
        identity: `${result?.function?.name ?? ''} ${options.overlay ?? ''}`,
        subject: view.subjectLabel,
        build: menus.buildLabel(result ?? {}),
        remark: view.remark,
        stale: view.problem !== undefined,
        overlays: view.name === 'cfg' ? DATAFLOW_VIEWS : [],
        overlay: options.overlay,
        passes: result?.passes ?? [],
        pass: options.pass,
        registers: view.name === 'interference' ? `${options.registers ?? 'all'} registers` : undefined,
    };
}

class GraphPanel {
    readonly panel: vscode.WebviewPanel;

    constructor(
        readonly view: LiveView,
        private readonly texts: TextViews,
        assets: vscode.Uri,
    ) {
        const title = `${view.name} · ${path.posix.basename(view.source.path)}`;
        const placement = { viewColumn: besideSource(view.source), preserveFocus: true };
        this.panel = vscode.window.createWebviewPanel('glassc.graph', title, placement, {
            enableScripts: true,
            localResourceRoots: [assets],
            retainContextWhenHidden: true,
        });
        this.panel.webview.html = page(this.panel.webview, assets);
        const subscriptions = vscode.Disposable.from(
            view,
            view.onDidChange(() => this.show()),
            this.panel.webview.onDidReceiveMessage((message: FromWebview) =>
                this.receive(message).catch((error: unknown) =>
                    vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error)),
                ),
            ),
            vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document } }) => {
                if (view.belongsTo(texts.get(document.uri)?.source ?? document.uri)) {
                    this.highlight(true);
                }
            }),
            vscode.window.onDidChangeActiveTextEditor(() => this.highlight(false)),
        );
        this.panel.onDidDispose(() => void subscriptions.dispose());
    }

    private post(message: ToWebview): void {
        void this.panel.webview.postMessage(message);
    }

    private show(): void {
        this.post({ kind: 'show', state: graphState(this.view) });
        this.highlight(false);
    }

    private highlight(reveal: boolean): void {
        const line = this.texts.cursorLine(this.view.source) ?? sourceEditors(this.view)[0]?.selection.active.line ?? -1;
        const highlights = (this.view.current?.nodes ?? []).flatMap(({ id, source, sources }) => {
            const rows = sources.flatMap((range, row) => (range?.start.line === line ? [row] : []));
            return rows.length > 0 || source?.start.line === line ? [{ node: id, rows }] : [];
        });
        this.post({ kind: 'highlight', highlights, reveal });
    }

    private async receive(message: FromWebview): Promise<void> {
        switch (message.kind) {
            case 'ready':
                this.show();
                return;
            case 'subject':
                return menus.chooseSubject(this.view);
            case 'build':
                return menus.switchBuild(this.view.server);
            case 'registers':
                return menus.limitRegisters(this.view);
            case 'overlay':
            case 'pass':
                return this.view.setOptions({ [message.kind]: message.value || undefined });
            case 'export-svg':
                return this.save('svg');
            case 'export-dot':
                return this.save('dot');
            case 'reveal': {
                const node = this.view.current?.nodes?.find(({ id }) => id === message.node);
                const range = node?.sources[message.row ?? -1] ?? node?.source;
                return showSource(this.view, range ? toRange(range).start : undefined);
            }
        }
    }

    private async save(format: 'svg' | 'dot'): Promise<void> {
        const { source, name } = this.view;
        const result = await this.view.fetch({ format });
        if (result.language !== format) {
            throw new Error(result.notice ?? `This view has no ${format.toUpperCase()} form.`);
        }
        const file = `${result.function?.name ?? path.posix.parse(source.path).name}.${name}.${format}`;
        const defaultUri = source.scheme === 'file' ? vscode.Uri.joinPath(source, '..', file) : undefined;
        const target = await vscode.window.showSaveDialog({ defaultUri, filters: { [format.toUpperCase()]: [format] } });
        if (target) {
            await vscode.workspace.fs.writeFile(target, Buffer.from(result.text));
        }
    }
}

export class GraphViews implements vscode.Disposable {
    private readonly graphs = new Set<GraphPanel>();

    constructor(
        private readonly server: Server,
        private readonly texts: TextViews,
        private readonly assets: vscode.Uri,
    ) {}

    /** The view whose panel has the focus. */
    get active(): LiveView | undefined {
        return [...this.graphs].find(({ panel }) => panel.active)?.view;
    }

    /** The view in sight that belongs to a source. */
    beside(source: vscode.Uri): LiveView | undefined {
        return [...this.graphs].find(({ panel, view }) => panel.visible && view.belongsTo(source))?.view;
    }

    async open(source: vscode.Uri, name: string, cursor: vscode.Position): Promise<void> {
        const open = [...this.graphs].find(({ view }) => view.belongsTo(source) && view.name === name && view.subject.kind === 'cursor');
        if (open) {
            open.panel.reveal(undefined, true);
            open.view.follow(cursor);
            return;
        }
        const graph = new GraphPanel(new LiveView(this.server, source, name, 'svg', cursor), this.texts, this.assets);
        this.graphs.add(graph);
        graph.panel.onDidDispose(() => this.graphs.delete(graph));
        await graph.view.refresh();
    }

    dispose(): void {
        this.graphs.forEach(({ panel }) => void panel.dispose());
    }
}
