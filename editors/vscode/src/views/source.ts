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

/** Brings the source forward, with the cursor at `position` if one is given. */
export async function showSource(view: LiveView, position?: vscode.Position): Promise<void> {
    await vscode.window.showTextDocument(view.source, {
        viewColumn: sourceEditors(view)[0]?.viewColumn ?? columnOf(view.source) ?? vscode.ViewColumn.One,
        selection: position && new vscode.Range(position, position),
    });
}
