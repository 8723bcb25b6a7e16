// The text views as read-only files.
//
// A content provider would be shorter, but VS Code brings back only files when the window reloads,
// and only a file's tab can be renamed in its place.

import * as vscode from 'vscode';

/** It makes VS Code read UTF-8, whatever the user's `files.encoding` is. */
const BYTE_ORDER_MARK = '\uFEFF';

function refuse(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
}

export interface Contents {
    /** Answers `undefined` for a URI that is no open view. */
    textOf(uri: vscode.Uri): Promise<string | undefined>;
    rename(from: vscode.Uri, to: vscode.Uri): void;
}

export class ViewFiles implements vscode.FileSystemProvider {
    private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
    readonly onDidChangeFile = this.changed.event;
    /** VS Code reads a file again only if its time of change has grown. */
    private changedAt = Date.now();

    constructor(private readonly contents: Contents) {}

    /** Has VS Code read a view again. It applies the new text as an edit, which keeps the scroll position. */
    touch(uri: vscode.Uri): void {
        this.changedAt = Math.max(Date.now(), this.changedAt + 1);
        this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    }

    async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
        if (uri.path === '/') {
            return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
        }
        const { length } = await this.readFile(uri);
        return { type: vscode.FileType.File, ctime: 0, mtime: this.changedAt, size: length, permissions: vscode.FilePermission.Readonly };
    }

    async readFile(uri: vscode.Uri): Promise<Uint8Array> {
        const text = await this.contents.textOf(uri);
        if (text === undefined) {
            throw vscode.FileSystemError.FileNotFound(uri);
        }
        return Buffer.from(BYTE_ORDER_MARK + text);
    }

    rename(from: vscode.Uri, to: vscode.Uri): void {
        this.contents.rename(from, to);
    }

    watch(): vscode.Disposable {
        return vscode.Disposable.from();
    }

    readDirectory(): [] {
        return [];
    }

    readonly createDirectory = refuse;
    readonly writeFile = refuse;
    readonly delete = refuse;
}
