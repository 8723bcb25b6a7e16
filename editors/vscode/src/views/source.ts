// The source side of a view's links.

import * as vscode from 'vscode';
import { columnOf, otherColumn } from './groups';
import type { LiveView } from './live';

export function sourceEditors(view: LiveView): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter((editor) => view.belongsTo(editor.document.uri));
}

interface ShowOptions {
    /** Where to put the cursor. */
    position?: vscode.Position;
    preserveFocus?: boolean;
}

/** Brings the source forward, or opens it again if its tab was closed. */
export async function showSource(view: LiveView, { position, preserveFocus }: ShowOptions = {}): Promise<void> {
    await vscode.window.showTextDocument(view.source, {
        viewColumn: sourceEditors(view)[0]?.viewColumn ?? columnOf(view.source) ?? otherColumn(),
        selection: position && new vscode.Range(position, position),
        preserveFocus,
    });
}
