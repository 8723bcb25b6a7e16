// Which documents glassc serves. Other C and C++ projects have tools of their own, so it serves:
//
// - all SysY;
// - all grammars and lexers, whatever their language in VS Code, unless a setting says no;
// - the C and assembly files of an area: a project with a glassc.toml or a RISC-V build, or a folder where the user ran a command;
// - every C file, if a setting asks for that;
// - the `.h` files where C is served, whatever their language in VS Code, unless C++ is written there too;
// - any file that a served program includes.

import { existsSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { TextDocumentFilter } from 'vscode-languageclient/node';
import { riscvProjectFolder } from './database';

/** A folder whose C is served. */
interface Area {
    folder: string;
    withSubfolders: boolean;
}

const SCHEMES = ['file', 'untitled'];
const CPP_SOURCES = '*.{cpp,cc,cxx}';
const ASSEMBLY_NAMES = '*.{s,S,asm}';
const ASSEMBLY_FILES: TextDocumentFilter[] = [
    { scheme: 'file', pattern: `**/${ASSEMBLY_NAMES}` },
    { scheme: 'untitled', language: 'riscv' },
];
const GRAMMAR_LANGUAGES = ['yacc', 'lex', 'grammar'];
const GRAMMAR_FILES: TextDocumentFilter[] = [
    { scheme: 'file', pattern: '**/*.{y,yy,l,lex,grammar}' },
    ...GRAMMAR_LANGUAGES.map((language) => ({ language, scheme: 'untitled' })),
];

/** Whether a document can have views. */
export function isSource(document: vscode.TextDocument): boolean {
    return isProgram(document) || selects(GRAMMAR_FILES, document);
}

/** Whether glassc can compile or assemble a document. VS Code takes a `.h` file for C++, so that is known by its name. */
function isProgram(document: vscode.TextDocument): boolean {
    const { languageId, uri } = document;
    const isSysyOrC = ['sysy', 'c'].includes(languageId) || uri.path.endsWith('.h');
    return (isSysyOrC && SCHEMES.includes(uri.scheme)) || selects(ASSEMBLY_FILES, document);
}

/** Assembly for all machines has the same endings, so a file gets the colours of RISC-V only once it is served. */
export async function colourAssembly(selector: TextDocumentFilter[]): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
        if (document.languageId === 'plaintext' && selects(ASSEMBLY_FILES, document) && selects(selector, document)) {
            await vscode.languages.setTextDocumentLanguage(document, 'riscv');
        }
    }
}

/** Whoever sets the dialect to SysY keeps SysY in `.c` files. */
function servesAllC(): boolean {
    const settings = vscode.workspace.getConfiguration('glassc');
    return settings.get('serveAllC') === true || settings.get('dialect') === 'sysy';
}

/** The outermost folder with a glassc.toml, at or above `folder`. */
function projectFolder(folder: string): string | undefined {
    const parent = path.dirname(folder);
    const outer = parent === folder ? undefined : projectFolder(parent);
    return outer ?? (existsSync(path.join(folder, 'glassc.toml')) ? folder : undefined);
}

function everywhere(language: string): TextDocumentFilter[] {
    return SCHEMES.map((scheme) => ({ language, scheme }));
}

function filesOf({ folder, withSubfolders }: Area, names: string) {
    return { baseUri: vscode.Uri.file(folder).toString(), pattern: withSubfolders ? `**/${names}` : names };
}

function oneFile(file: vscode.Uri): TextDocumentFilter {
    const name = path.basename(file.fsPath).replaceAll(/[*?[\]{}]/g, '[$&]');
    return { scheme: 'file', pattern: filesOf({ folder: path.dirname(file.fsPath), withSubfolders: false }, name) };
}

async function hasCppSources(area: Area): Promise<boolean> {
    const sources = new vscode.RelativePattern(vscode.Uri.file(area.folder), filesOf(area, CPP_SOURCES).pattern);
    const found = await vscode.workspace.findFiles(sources, undefined, 1);
    return found.length > 0;
}

export function selects(selector: TextDocumentFilter[], document: vscode.TextDocument): boolean {
    const filters = selector.map(({ language, scheme, pattern }) => ({
        language,
        scheme,
        pattern:
            typeof pattern === 'object'
                ? new vscode.RelativePattern(vscode.Uri.parse(pattern.baseUri as string), pattern.pattern)
                : pattern,
    }));
    return vscode.languages.match(filters, document) > 0;
}

/** It remembers what was served after the files close, because each change of the selector restarts the server. */
export class Scope {
    /** The folders of the C files, headers and assembly files that have been open. */
    private readonly seenFolders = new Set<string>();
    private readonly adoptedFolders = new Set<string>();
    private adoptedUntitled = false;
    private adoptedGrammars = false;
    /** The URIs of the files that served programs include. */
    private readonly included = new Set<string>();
    /** The documents that are served one by one, by their URIs. */
    private readonly singles = new Map<string, vscode.Uri>();
    private readonly cppSearches = new Map<string, Promise<boolean>>();

    /** Serves a file and the C and assembly beside it, or else the grammars and lexers, until the window closes. */
    adopt(document: vscode.TextDocument): void {
        const { uri } = document;
        if (selects(GRAMMAR_FILES, document)) {
            this.adoptedGrammars = true;
        } else if (uri.scheme === 'file') {
            this.adoptedFolders.add(path.dirname(uri.fsPath));
            this.include(uri);
        } else {
            this.adoptedUntitled = true;
        }
    }

    /** Serves a file whenever it is open, whatever its name and language. */
    include(file: vscode.Uri): void {
        this.included.add(file.toString());
    }

    /** What to serve, given the documents that are open. */
    async selector(): Promise<TextDocumentFilter[]> {
        const files = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');
        for (const document of files) {
            if (isProgram(document) && document.languageId !== 'sysy') {
                this.seenFolders.add(path.dirname(document.uri.fsPath));
            }
        }

        const areas = this.areas();
        const selector = [
            ...everywhere('sysy'),
            ...this.grammars(),
            ...this.cFiles(areas),
            ...this.assembly(areas),
            ...(await this.headers(areas)),
        ];

        for (const document of files) {
            const key = document.uri.toString();
            if (this.included.has(key) && !selects(selector, document)) {
                this.singles.set(key, document.uri);
            }
        }
        return [...selector, ...[...this.singles.values()].map(oneFile)];
    }

    private grammars(): TextDocumentFilter[] {
        const isWanted = vscode.workspace.getConfiguration('glassc').get('serveGrammars') !== false;
        return isWanted || this.adoptedGrammars ? GRAMMAR_FILES : [];
    }

    private areas(): Area[] {
        const trees = new Set<string>();
        const folders = new Set(this.adoptedFolders);

        for (const folder of this.seenFolders) {
            const workspace = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder))?.uri.fsPath;
            const tree = projectFolder(folder) ?? riscvProjectFolder(folder) ?? (servesAllC() ? workspace : undefined);
            if (tree !== undefined) {
                trees.add(tree);
            } else if (servesAllC()) {
                folders.add(folder);
            }
        }

        return [
            ...[...trees].map((folder) => ({ folder, withSubfolders: true })),
            ...[...folders].map((folder) => ({ folder, withSubfolders: false })),
        ];
    }

    private cFiles(areas: Area[]): TextDocumentFilter[] {
        if (servesAllC()) {
            return everywhere('c');
        }
        const inAreas = areas.map((area) => ({ language: 'c', scheme: 'file', pattern: filesOf(area, '*') }));
        return this.adoptedUntitled ? [...inAreas, { language: 'c', scheme: 'untitled' }] : inAreas;
    }

    private assembly(areas: Area[]): TextDocumentFilter[] {
        const inAreas = areas.map((area) => ({ scheme: 'file', pattern: filesOf(area, ASSEMBLY_NAMES) }));
        return this.adoptedUntitled ? [...inAreas, { language: 'riscv', scheme: 'untitled' }] : inAreas;
    }

    private async headers(areas: Area[]): Promise<TextDocumentFilter[]> {
        const filters = [];
        for (const area of areas) {
            if (!(await this.hasCpp(area))) {
                filters.push({ scheme: 'file', pattern: filesOf(area, '*.h') });
            }
        }
        return filters;
    }

    /** Searches each area once. */
    private hasCpp(area: Area): Promise<boolean> {
        const key = JSON.stringify(area);
        const search = this.cppSearches.get(key) ?? hasCppSources(area);
        this.cppSearches.set(key, search);
        return search;
    }
}
