// Which documents glassc serves: all SysY, but C only on request, since other C projects have tools of their own.

import { existsSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { TextDocumentFilter } from 'vscode-languageclient/node';

export function isProgram(document: vscode.TextDocument): boolean {
    return ['sysy', 'c'].includes(document.languageId) && ['file', 'untitled'].includes(document.uri.scheme);
}

/** The outermost one, so that nested projects are not selected twice. */
function projectFolder(folder: string): string | undefined {
    const parent = path.dirname(folder);
    const outer = parent === folder ? undefined : projectFolder(parent);
    return outer ?? (existsSync(path.join(folder, 'glassc.toml')) ? folder : undefined);
}

function cFiles(folder: string, pattern: string): TextDocumentFilter {
    return { language: 'c', scheme: 'file', pattern: { baseUri: vscode.Uri.file(folder).toString(), pattern } };
}

export class Scope {
    private readonly projects = new Set<string>();
    private readonly adoptedFolders = new Set<string>();
    private adoptedUntitled = false;

    /** Serves a C file and those beside it, such as its headers, until the window closes. */
    adopt({ uri }: vscode.TextDocument): void {
        if (uri.scheme === 'file') {
            this.adoptedFolders.add(path.dirname(uri.fsPath));
        } else {
            this.adoptedUntitled = true;
        }
    }

    /** A project stays selected after its files close, because each change of the selector restarts the server. */
    selector(): TextDocumentFilter[] {
        const everywhere = (language: string) => ['file', 'untitled'].map((scheme) => ({ language, scheme }));
        if (vscode.workspace.getConfiguration('glassc').get<boolean>('serveAllC')) {
            return [...everywhere('sysy'), ...everywhere('c')];
        }
        for (const { languageId, uri } of vscode.workspace.textDocuments) {
            const project = languageId === 'c' && uri.scheme === 'file' && projectFolder(path.dirname(uri.fsPath));
            if (project) {
                this.projects.add(project);
            }
        }
        const projects = [...this.projects].filter((folder) => projectFolder(folder) === folder);
        return [
            ...everywhere('sysy'),
            ...projects.map((folder) => cFiles(folder, '**')),
            ...[...this.adoptedFolders].map((folder) => cFiles(folder, '*')),
            ...(this.adoptedUntitled ? [{ language: 'c', scheme: 'untitled' }] : []),
        ];
    }

    serves(document: vscode.TextDocument): boolean {
        if (!isProgram(document)) {
            return false;
        }
        if (document.languageId === 'sysy' || vscode.workspace.getConfiguration('glassc').get<boolean>('serveAllC')) {
            return true;
        }
        if (document.uri.scheme === 'untitled') {
            return this.adoptedUntitled;
        }
        const folder = path.dirname(document.uri.fsPath);
        return this.adoptedFolders.has(folder) || projectFolder(folder) !== undefined;
    }
}
