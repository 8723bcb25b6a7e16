// What a command applies to: the program, and the view, that the user is looking at.

import * as vscode from 'vscode';
import type { PlaceParams } from './protocol';
import { isSource } from './server/scope';
import type { GraphViews } from './views/graph';
import type { LiveView } from './views/live';
import type { TextViews } from './views/text';

/** Code lenses and code actions give a place, menus give their editor's URI, and the palette gives nothing. */
export type Argument = PlaceParams | vscode.Uri | undefined;

export interface Place {
    document: vscode.TextDocument;
    cursor: vscode.Position;
}

export class Focus {
    constructor(
        private readonly texts: TextViews,
        private readonly graphs: GraphViews,
    ) {}

    /** The program in an editor, or behind the view in it. */
    source(uri = this.graphs.active?.source ?? vscode.window.activeTextEditor?.document.uri): vscode.TextDocument | undefined {
        const source = uri && (this.texts.get(uri)?.source ?? uri).toString();
        return vscode.workspace.textDocuments.find((document) => isSource(document) && document.uri.toString() === source);
    }

    place(argument: Argument): Place {
        const given = argument && 'textDocument' in argument ? argument : undefined;
        const document = this.source(
            given ? vscode.Uri.parse(given.textDocument.uri) : argument instanceof vscode.Uri ? argument : undefined,
        );
        if (!document) {
            throw new Error('Open a SysY, C or assembly file, a grammar or a lexer first.');
        }
        const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find((open) => open?.document === document);
        const { line, character } = given?.position ?? editor?.selection.active ?? { line: 0, character: 0 };
        return { document, cursor: new vscode.Position(line, character) };
    }

    /** The text view that has the focus, or else the one in sight of the source. */
    textView(argument: Argument): LiveView | undefined {
        const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
        const source = this.source(uri)?.uri;
        const visible = vscode.window.visibleTextEditors.map(({ document }) => this.texts.get(document.uri));
        return (uri && this.texts.get(uri)) ?? visible.find((view) => source && view?.belongsTo(source));
    }

    view(argument: Argument): LiveView {
        const focused = argument === undefined ? this.graphs.active : undefined;
        const view = focused ?? this.textView(argument) ?? this.graphs.beside(this.place(argument).document.uri);
        if (!view) {
            throw new Error('Open a view first, with "glassc: Show View…".');
        }
        return view;
    }
}
