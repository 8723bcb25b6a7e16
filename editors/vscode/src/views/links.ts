// The links between source and text views: shared colours, the cursor's counterpart, and the jump across.
//
// Every decoration is worked out afresh from the visible editors, so no state is lost when tabs switch.

import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient/node';
import { buildLabel } from '../build';
import { SCHEME } from './address';
import { Canvas } from './canvas';
import type { LiveView } from './live';
import { linesFrom, toRange } from './origins';
import { headerEditors, showHeader, showSource, sourceEditors } from './source';
import type { TextViews } from './text';

/** Faint enough for light and dark themes alike. None is red or orange, which would look like an error or a warning. */
const BANDS = ['#4e9de6', '#57b86b', '#b57edc', '#3cc5c0', '#9aa5b1'].map((colour) => `${colour}1c`);

function lineRange(line: number): vscode.Range {
    return new vscode.Range(line, 0, line, 0);
}

/** A text view that is in sight. */
interface Shown {
    editor: vscode.TextEditor;
    view: LiveView;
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
    /** The function and build that each view last showed. With another, it scrolls to the cursor once its text arrives. */
    private readonly lastShown = new WeakMap<LiveView, string>();

    constructor(private readonly texts: TextViews) {
        const isLinked = ({ uri }: vscode.TextDocument) =>
            uri.scheme === SCHEME || this.visibleViews().some(({ view }) => view.belongsTo(uri));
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
                // A click in a graph moves the source's cursor while no editor is active.
                const leader = vscode.window.activeTextEditor ?? textEditor;
                if (textEditor === leader && isLinked(textEditor.document)) {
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
            const header = own.current?.headers?.[line];
            await (header ? showHeader(own, header) : showSource(own, { position: range ? toRange(range).start : undefined }));
            return true;
        }

        const shown = this.visibleViews().find(({ view }) => view.belongsTo(from.document.uri));
        if (!shown) {
            return false;
        }
        const { editor, view } = shown;
        const [first] = linesFrom(view.current, line);
        await vscode.window.showTextDocument(editor.document, {
            viewColumn: editor.viewColumn,
            selection: first === undefined ? undefined : lineRange(first),
        });
        return true;
    }

    private hasMoved(uri: vscode.Uri): boolean {
        const view = this.texts.get(uri);
        if (!view?.result) {
            return false;
        }

        const shown = `${view.functionName ?? ''} ${buildLabel(view.result)}`;
        const moved = this.lastShown.get(view) !== shown;
        this.lastShown.set(view, shown);
        return moved;
    }

    private visibleViews(): Shown[] {
        return vscode.window.visibleTextEditors.flatMap((editor) => {
            const view = this.texts.get(editor.document.uri);
            return view ? [{ editor, view }] : [];
        });
    }

    private paint(reveal: boolean): void {
        const canvas = new Canvas();
        const colourLines = vscode.workspace.getConfiguration('glassc').get<boolean>('colourLinkedLines');

        for (const shown of this.visibleViews()) {
            if (shown.view.problem !== undefined) {
                canvas.paint(shown.editor, this.stale, new vscode.Range(0, 0, shown.editor.document.lineCount, 0));
                continue;
            }
            if (colourLines) {
                this.paintBands(canvas, shown);
            }
            this.paintCursor(canvas, shown, reveal);
        }

        canvas.show(this.decorations);
    }

    private paintBands(canvas: Canvas, { editor, view }: Shown): void {
        if (!view.current || view.current.language === 'diff') {
            return;
        }

        const sources = sourceEditors(view);
        for (const [line, origin] of view.current.sources.entries()) {
            const band = origin && this.bands[origin.start.line % this.bands.length];
            if (band) {
                canvas.paint(editor, band, lineRange(line));
                for (const source of sources) {
                    canvas.paint(source, band, lineRange(origin.start.line));
                }
            }
        }
    }

    /** The active editor leads: its cursor names a source line, which every other editor shows. */
    private paintCursor(canvas: Canvas, { editor, view }: Shown, reveal: boolean): void {
        const sourceLine = this.texts.cursorLine(view);
        if (sourceLine === undefined) {
            return;
        }

        const lines = linesFrom(view.current, sourceLine);
        for (const line of lines) {
            canvas.paint(editor, this.linkedLine, lineRange(line));
        }

        if (editor === vscode.window.activeTextEditor) {
            this.paintOrigin(canvas, { editor, view }, reveal);
        } else if (reveal) {
            revealAny(editor, lines);
        }
    }

    /** Marks the source of the line that the cursor is on in a view, and its place in a header. */
    private paintOrigin(canvas: Canvas, { editor, view }: Shown, reveal: boolean): void {
        const { line } = editor.selection.active;

        const origin = view.current?.sources[line];
        if (origin) {
            this.paintPlace(canvas, sourceEditors(view), origin, reveal);
        }

        const header = view.current?.headers?.[line];
        if (header) {
            this.paintPlace(canvas, headerEditors(header), header.range, reveal);
        }
    }

    private paintPlace(canvas: Canvas, sources: vscode.TextEditor[], origin: Range, reveal: boolean): void {
        const { line } = origin.start;
        const firstLine = toRange(origin).intersection(new vscode.Range(line, 0, line, Number.MAX_SAFE_INTEGER));
        for (const source of sources) {
            canvas.paint(source, this.linkedLine, lineRange(line));
            canvas.paint(source, this.linkedRange, firstLine ?? lineRange(line));
            if (reveal) {
                revealAny(source, [line]);
            }
        }
    }

    dispose(): void {
        vscode.Disposable.from(...this.decorations, ...this.subscriptions).dispose();
    }
}
