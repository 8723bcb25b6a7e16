// One graph view: a webview panel that shows the server's SVG.

import * as path from 'node:path';
import * as vscode from 'vscode';
import { buildLabel, limitRegisters, switchBuild } from '../build';
import { reportingErrors } from '../choose';
import { DATAFLOW_VIEWS } from '../protocol';
import type { LiveView } from './live';
import { chooseSubject } from './menus';
import type { FromWebview, GraphState, ToWebview } from './messages';
import { linesFrom, toRange } from './origins';
import { page } from './page';
import { showSource, sourceEditors } from './source';
import { stepView } from './stepping';
import type { TextViews } from './text';

export function graphTitle(name: string, source: vscode.Uri): string {
    return `${name} · ${path.posix.basename(source.path)}`;
}

function inputState({ takesInput, samples, source }: LiveView): GraphState['input'] {
    if (!takesInput) {
        return undefined;
    }
    const sample = samples.get(source);
    return sample && 'file' in sample ? { text: '', fileLabel: samples.label(source) } : { text: sample?.text ?? '' };
}

function graphState(view: LiveView): GraphState {
    const { result, options } = view;
    const build = buildLabel(result ?? {});
    return {
        key: view.key,
        [result?.language === 'svg' ? 'svg' : 'text']: result?.text,
        identity: [view.functionName, build, options.overlay, options.node].join(),
        subject: view.subjectLabel,
        build,
        remark: view.remark,
        stale: view.problem !== undefined,
        overlays: view.name === 'cfg' ? DATAFLOW_VIEWS : [],
        overlay: options.overlay,
        passes: result?.passes ?? [],
        pass: options.pass,
        nodeNames: result?.nodeNames ?? [],
        node: options.node,
        step: result?.steps === undefined ? undefined : `step ${options.step ?? 1} of ${result.steps}`,
        offersRegisterLimit: ['interference', 'regalloc'].includes(view.name),
        input: inputState(view),
        methods: result?.methods ?? [],
        method: options.method,
    };
}

export class GraphPanel implements vscode.Disposable {
    private readonly subscriptions: vscode.Disposable;

    constructor(
        readonly panel: vscode.WebviewPanel,
        readonly view: LiveView,
        private readonly texts: TextViews,
        assets: vscode.Uri,
    ) {
        panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
        panel.webview.html = page(panel.webview, assets);

        this.subscriptions = vscode.Disposable.from(
            view,
            view.onDidChange(() => this.show()),
            panel.webview.onDidReceiveMessage((message: FromWebview) => reportingErrors(() => this.receive(message))),
            vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document } }) => {
                if (view.belongsTo(texts.get(document.uri)?.source ?? document.uri)) {
                    this.highlight(true);
                }
            }),
            vscode.window.onDidChangeActiveTextEditor(() => this.highlight(false)),
        );
    }

    private post(message: ToWebview): void {
        void this.panel.webview.postMessage(message);
    }

    private show(): void {
        this.panel.title = graphTitle(this.view.name, this.view.source);
        this.post({ kind: 'show', state: graphState(this.view) });
        this.highlight(false);
    }

    private highlight(reveal: boolean): void {
        const line = this.texts.cursorLine(this.view) ?? sourceEditors(this.view)[0]?.selection.active.line ?? -1;
        const highlights = (this.view.current?.nodes ?? []).flatMap((node) => {
            const rows = linesFrom(node, line);
            return rows.length > 0 || node.source?.start.line === line ? [{ node: node.id, rows }] : [];
        });
        this.post({ kind: 'highlight', highlights, reveal });
    }

    private async receive(message: FromWebview): Promise<void> {
        switch (message.kind) {
            case 'ready':
                this.show();
                return;
            case 'subject':
                return chooseSubject(this.view);
            case 'build':
                return switchBuild(this.view.server, this.view.source);
            case 'registers':
                return limitRegisters(this.view.server, this.view.source);
            case 'overlay':
            case 'pass':
            case 'method':
            case 'node':
                return this.view.setOptions({ [message.kind]: message.value || undefined });
            case 'step':
                return stepView(this.view, message.by);
            case 'pick':
                return this.pick(message.node);
            case 'input':
                this.view.samples.set(this.view.source, { text: message.value });
                return;
            case 'input-file':
                return this.view.samples.chooseFile(this.view.source);
            case 'export-svg':
                return this.save('svg');
            case 'export-dot':
                return this.save('dot');
            case 'jump':
                return showSource(this.view);
            case 'reveal':
                return this.reveal(message.node, message.row);
        }
    }

    /** Moves the source's cursor to what was clicked. The focus stays in the graph, whose keys must not be typed into the program. */
    private async reveal(id: string, row: number | undefined): Promise<void> {
        const node = this.view.current?.nodes?.find((candidate) => candidate.id === id);
        if (!node) {
            return;
        }

        // For inlined code it is the call: in the callee, the cursor would take the graph along.
        const call = row === undefined ? node.calls?.find(Boolean) : node.calls?.[row];
        const origin = call ?? node.sources[row ?? -1] ?? node.source;
        if (origin) {
            await showSource(this.view, { position: toRange(origin).start, preserveFocus: true });
        }
    }

    /** Picking the same node again shows all the nodes. */
    private async pick(id: string): Promise<void> {
        const { nodes, nodeNames } = this.view.current ?? {};
        const name = nodes?.find((node) => node.id === id)?.name;
        if (nodeNames && name !== undefined) {
            await this.view.setOptions({ node: name === this.view.options.node ? undefined : name });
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

    dispose(): void {
        this.subscriptions.dispose();
    }
}
