// The editor groups, which stand side by side, and their tabs.

import * as vscode from 'vscode';

const ORDINALS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

/** The group that has a tab of this document, even a hidden one. */
export function columnOf(uri: vscode.Uri): vscode.ViewColumn | undefined {
    const shows = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
    return vscode.window.tabGroups.all.find((group) => group.tabs.some(shows))?.viewColumn;
}

export function hasNoTab(uri: vscode.Uri): boolean {
    return columnOf(uri) === undefined;
}

/** The group to the right of the source, whichever editor has the focus. */
export function besideSource(source: vscode.Uri): vscode.ViewColumn {
    const { One, Two, Three, Four, Five, Six, Seven, Eight, Nine, Beside } = vscode.ViewColumn;
    return [One, Two, Three, Four, Five, Six, Seven, Eight, Nine][columnOf(source) ?? -1] ?? Beside;
}

/** A group in which a source does not cover the view that has the focus. */
export function otherColumn(): vscode.ViewColumn {
    return vscode.window.tabGroups.all.find((group) => !group.isActive)?.viewColumn ?? vscode.ViewColumn.Beside;
}

function lastTabClosed(uri: vscode.Uri): Promise<void> {
    return new Promise((resolve) => {
        const subscription = vscode.window.tabGroups.onDidChangeTabs(() => {
            if (hasNoTab(uri)) {
                subscription.dispose();
                resolve();
            }
        });
    });
}

/** Renames a file that has a tab. VS Code keeps the tab in its place but makes its group the active one, which this undoes. */
export async function renameTab(from: vscode.Uri, to: vscode.Uri): Promise<void> {
    const { viewColumn } = vscode.window.tabGroups.activeTabGroup;
    await Promise.all([lastTabClosed(from), vscode.workspace.fs.rename(from, to)]);

    const ordinal = ORDINALS[viewColumn - 1];
    if (ordinal !== undefined && columnOf(to) !== viewColumn) {
        await vscode.commands.executeCommand(`workbench.action.focus${ordinal}EditorGroup`);
    }
}
