// The links between source and text views: shared colours, the cursor's counterpart, and the jump across.
//
// Every decoration is worked out afresh from the visible editors, so no state is lost when tabs switch.

import * as vscode from 'vscode';
import { toRange } from './live';
import type { LiveView } from './live';
import { showSource, sourceEditors } from './source';
import { SCHEME } from './text';
import type { TextViews } from './text';

/** Faint enough for light and dark themes alike. */
const BANDS = ['#4e9de6', '#e6a23c', '#57b86b', '#b57edc', '#e06c75', '#3cc5c0'].map((colour) => `${colour}1c`);

type Decoration = vscode.TextEditorDecorationType;
type Paint = (editor: vscode.TextEditor, decoration: Decoration, range: vscode.Range) => void;

function lineRange(line: number): vscode.Range {
    return new vscode.Range(line, 0, line, 0);
}

/** The lines of a view that come from one line of the source. */
function linesFrom(view: LiveView, sourceLine: number): number[] {
    return (view.current?.sources ?? []).flatMap((range, line) => (range?.start.line === sourceLine ? [line] : []));
}

function revealAny(editor: vscode.TextEditor, lines: number[]): void {
    const inSight = (line: number) => editor.visibleRanges.some(({ start, end }) => start.line <= line && line < end.line);
    if (lines[0] !== undefined && !lines.some(inSight)) {
        editor.revealRange(lineRange(lines[0]), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
}

export class Links implements vscode.Disposable {
    private readonly bands = BANDS.map((backgroundColor) =>
        vscode.window.createTextEditorDecorationType({ isWholeLine: true, backgroundColor }),
    );
    private readonly linkedLine = vscode.window.createTextEditorDecorationType({
        isWholeLine: true,
        backgroundColor: new vscode.ThemeColor('glassc.linkedBackground'),
        borderColor: new vscode.ThemeColor('focusBorder'),
        borderStyle: 'solid',
        borderWidth: '0 0 0 2px',
        overviewRulerColor: new vscode.ThemeColor('focusBorder'),
    });
    private readonly linkedRange = vscode.window.createTextEditorDecorationType({
        backgroundColor: new vscode.ThemeColor('glassc.linkedBackground'),
    });
    private readonly stale = vscode.window.createTextEditorDecorationType({ opacity: '0.45' });
    private readonly decorations = [...this.bands, this.linkedLine, this.linkedRange, this.stale];
    private readonly subscriptions: vscode.Disposable[];
    /** Views that have moved to another function, and should scroll to the cursor once their text arrives. */
    private readonly shownFunction = new WeakMap<LiveView, string | undefined>();

    constructor(private readonly texts: TextViews) {
        const isLinked = ({ uri }: vscode.TextDocument) =>
            uri.scheme === SCHEME || this.visibleViews().some(([, view]) => view.belongsTo(uri));
        this.subscriptions = [
            texts.onDidChange(() => this.paint(false)),
            vscode.workspace.onDidChangeTextDocument(({ document }) => {
                if (document.uri.scheme === SCHEME) {
                    this.paint(this.hasMoved(document.uri));
                }
            }),
            vscode.window.onDidChangeVisibleTextEditors(() => this.paint(true)),
            vscode.window.onDidChangeActiveTextEditor(() => this.paint(false)),
            vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
                if (textEditor === vscode.window.activeTextEditor && isLinked(textEditor.document)) {
                    this.paint(true);
                }
            }),
        ];
    }

    /** Moves the cursor to the other side. Answers false if there is no text view to move to. */
    async jump(from: vscode.TextEditor): Promise<boolean> {
        const { line } = from.selection.active;
        const own = this.texts.get(from.document.uri);
        if (own) {
            const range = own.current?.sources[line];
            await showSource(own, range ? toRange(range).start : undefined);
            return true;
        }
        const [editor, view] = this.visibleViews().find(([, other]) => other.belongsTo(from.document.uri)) ?? [];
        if (!editor || !view) {
            return false;
        }
        const [first] = linesFrom(view, line);
        await vscode.window.showTextDocument(editor.document, {
            viewColumn: editor.viewColumn,
            selection: first === undefined ? undefined : lineRange(first),
        });
        return true;
    }

    private hasMoved(uri: vscode.Uri): boolean {
        const view = this.texts.get(uri);
        const name = view?.result?.function?.name;
        const moved = view !== undefined && this.shownFunction.get(view) !== name;
        if (moved) {
            this.shownFunction.set(view, name);
        }
        return moved;
    }

    private visibleViews(): [vscode.TextEditor, LiveView][] {
        return vscode.window.visibleTextEditors.flatMap((editor) => {
            const view = this.texts.get(editor.document.uri);
            return view ? [[editor, view] satisfies [unknown, unknown]] : [];
        });
    }

    private paint(reveal: boolean): void {
        const canvas = new Map(
            vscode.window.visibleTextEditors.map((editor) => [
                editor,
                new Map(this.decorations.map((kind) => [kind, [] as vscode.Range[]])),
            ]),
        );
        const paint: Paint = (editor, decoration, range) => canvas.get(editor)?.get(decoration)?.push(range);
        const banded = new Map<vscode.TextEditor, Set<number>>();
        for (const [editor, view] of this.visibleViews()) {
            if (view.problem !== undefined) {
                paint(editor, this.stale, new vscode.Range(0, 0, editor.document.lineCount, 0));
                continue;
            }
            if (vscode.workspace.getConfiguration('glassc').get<boolean>('colourLinkedLines')) {
                this.paintBands(editor, view, banded, paint);
            }
            this.paintCursor(editor, view, reveal, paint);
        }
        for (const [editor, painted] of canvas) {
            painted.forEach((ranges, decoration) => editor.setDecorations(decoration, ranges));
        }
    }

    /** `banded` keeps a source line from being tinted twice, which would darken it. */
    private paintBands(editor: vscode.TextEditor, view: LiveView, banded: Map<vscode.TextEditor, Set<number>>, paint: Paint): void {
        const sources = sourceEditors(view);
        view.current?.sources.forEach((range, line) => {
            const band = range && view.current?.language !== 'diff' && this.bands[range.start.line % this.bands.length];
            if (!band) {
                return;
            }
            paint(editor, band, lineRange(line));
            for (const source of sources) {
                const done = banded.get(source) ?? new Set();
                if (!done.has(range.start.line)) {
                    banded.set(source, done.add(range.start.line));
                    paint(source, band, lineRange(range.start.line));
                }
            }
        });
    }

    /** The active editor leads: its cursor names a source line, which every other editor shows. */
    private paintCursor(editor: vscode.TextEditor, view: LiveView, reveal: boolean, paint: Paint): void {
        const line = this.texts.cursorLine(view.source);
        if (line === undefined) {
            return;
        }
        const lines = linesFrom(view, line);
        lines.forEach((linked) => paint(editor, this.linkedLine, lineRange(linked)));
        if (editor !== vscode.window.activeTextEditor) {
            if (reveal) {
                revealAny(editor, lines);
            }
            return;
        }
        const origin = view.current?.sources[editor.selection.active.line];
        const firstLine = origin && toRange(origin).intersection(new vscode.Range(line, 0, line, Number.MAX_SAFE_INTEGER));
        for (const source of sourceEditors(view)) {
            paint(source, this.linkedLine, lineRange(line));
            paint(source, this.linkedRange, firstLine ?? lineRange(line));
            if (reveal) {
                revealAny(source, [line]);
            }
        }
    }

    dispose(): void {
        vscode.Disposable.from(...this.decorations, ...this.subscriptions).dispose();
    }
}
