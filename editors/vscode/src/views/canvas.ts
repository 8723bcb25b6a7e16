// Gathers the decorations of all visible editors, since VS Code takes each kind for an editor in one call.

import * as vscode from 'vscode';

type Decoration = vscode.TextEditorDecorationType;

/** At most one range for each line: a line that was tinted twice would be darker. */
type Ranges = Map<number, vscode.Range>;

export class Canvas {
    private readonly painted = new Map<vscode.TextEditor, Map<Decoration, Ranges>>();

    paint(editor: vscode.TextEditor, decoration: Decoration, range: vscode.Range): void {
        const decorations = this.painted.get(editor) ?? new Map<Decoration, Ranges>();
        this.painted.set(editor, decorations);

        const ranges = decorations.get(decoration) ?? new Map<number, vscode.Range>();
        decorations.set(decoration, ranges);

        ranges.set(range.start.line, range);
    }

    /** Replaces what the editors show of these decorations. */
    show(decorations: Decoration[]): void {
        for (const editor of vscode.window.visibleTextEditors) {
            for (const decoration of decorations) {
                const ranges = this.painted.get(editor)?.get(decoration)?.values() ?? [];
                editor.setDecorations(decoration, [...ranges]);
            }
        }
    }
}
