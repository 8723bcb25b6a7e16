// The URI of a text view. Its path is the tab's title, and its query says which view of which program it is.

import * as path from 'node:path';
import * as vscode from 'vscode';

export const SCHEME = 'glassc-view';

export interface Address {
    /** The URI of the program. */
    source: string;
    view: string;
    /** Counts from 1, for several views of one kind. */
    copy: number;
}

function viewUri(source: vscode.Uri, view: string, copy: number): vscode.Uri {
    const address: Address = { source: source.toString(), view, copy };
    const name = copy > 1 ? `${view} ${copy}` : view;

    // The space at the end keeps the source's extension from choosing the language.
    const title = `${name} · ${path.posix.basename(source.path)} `;
    return vscode.Uri.from({ scheme: SCHEME, path: `/${title}`, query: JSON.stringify(address) });
}

export function addressOf(uri: vscode.Uri): Address {
    return JSON.parse(uri.query) as Address;
}

/** The first URI for a view of this name that will do. */
export function firstCopy(source: vscode.Uri, view: string, willDo: (uri: vscode.Uri) => boolean): vscode.Uri {
    let copy = 1;
    while (!willDo(viewUri(source, view, copy))) {
        copy++;
    }
    return viewUri(source, view, copy);
}
