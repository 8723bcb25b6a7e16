// Keeps a rename out of unsaved text that the server has not seen.
//
// The server reads a file that it does not serve from the disk, so its edits would land at the wrong places.

import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';

export function guardRename(serves: (document: vscode.TextDocument) => boolean): Middleware['provideRenameEdits'] {
    return async (document, position, newName, token, next) => {
        const edit = await next(document, position, newName, token);

        const unseen = vscode.workspace.textDocuments.find((other) => other.isDirty && edit?.has(other.uri) && !serves(other));
        if (unseen) {
            throw new Error(`The rename would change ${vscode.workspace.asRelativePath(unseen.uri)}. Save that file first.`);
        }
        return edit;
    };
}
