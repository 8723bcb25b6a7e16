// The source side of a view's links.

import * as vscode from 'vscode';
import type { LiveView } from './live';

export function sourceEditors(view: LiveView): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter((editor) => view.belongsTo(editor.document.uri));
}

/** The group that has a tab of this document, even a hidden one. */
export function columnOf(uri: vscode.Uri): vscode.ViewColumn | undefined {
    const shows = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
    return vscode.window.tabGroups.all.find((group) => group.tabs.some(shows))?.viewColumn;
}

/** The group to the right of the source, whichever editor has the focus. */
export function besideSource(source: vscode.Uri): vscode.ViewColumn {
    const { One, Two, Three, Four, Five, Six, Seven, Eight, Nine, Beside } = vscode.ViewColumn;
    return [One, Two, Three, Four, Five, Six, Seven, Eight, Nine][columnOf(source) ?? -1] ?? Beside;
}

/** A group in which a source does not cover the view that has the focus. */
function otherColumn(): vscode.ViewColumn {
    return vscode.window.tabGroups.all.find((group) => !group.isActive)?.viewColumn ?? vscode.ViewColumn.Beside;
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
