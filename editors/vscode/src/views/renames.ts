// When a view's source gets another name: the file or a folder above it is renamed, or a new file is first saved.

import * as vscode from 'vscode';

export interface Rename {
    oldUri: vscode.Uri;
    newUri: vscode.Uri;
}

/** Where a file is after some renames, if one of them moved it. */
export function afterRenames(file: vscode.Uri, renames: readonly Rename[]): vscode.Uri | undefined {
    for (const { oldUri, newUri } of renames) {
        if (`${file.toString()}/`.startsWith(`${oldUri.toString()}/`)) {
            return newUri.with({ path: newUri.path + file.path.slice(oldUri.path.length) });
        }
    }
    return undefined;
}

/** VS Code does not say which untitled document became a file, but that one is still open, with the same text. */
function firstSaves(saved: vscode.TextDocument): Rename[] {
    return vscode.workspace.textDocuments
        .filter((document) => document.isUntitled && document.getText() === saved.getText())
        .map((untitled) => ({ oldUri: untitled.uri, newUri: saved.uri }));
}

export function onDidRename(listener: (renames: readonly Rename[]) => unknown): vscode.Disposable {
    return vscode.Disposable.from(
        vscode.workspace.onDidRenameFiles(({ files }) => listener(files)),
        vscode.workspace.onDidSaveTextDocument((saved) => listener(firstSaves(saved))),
    );
}
