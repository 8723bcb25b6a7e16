// The source side of a view's links.

import * as vscode from 'vscode';
import type { HeaderPlace } from '../protocol';
import { columnOf, otherColumn } from './groups';
import type { LiveView } from './live';
import { toRange } from './origins';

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

export function headerEditors({ path }: HeaderPlace): vscode.TextEditor[] {
    const header = vscode.Uri.file(path).toString();
    return vscode.window.visibleTextEditors.filter((editor) => editor.document.uri.toString() === header);
}

/** Opens the header that a line of the view comes from, in the group of the view's source. */
export async function showHeader(view: LiveView, place: HeaderPlace): Promise<void> {
    const { start } = toRange(place.range);
    const [shown] = [...headerEditors(place), ...sourceEditors(view)];
    await vscode.window.showTextDocument(vscode.Uri.file(place.path), {
        viewColumn: shown?.viewColumn ?? columnOf(view.source) ?? otherColumn(),
        selection: new vscode.Range(start, start),
    });
}
