// What glassc adds to the Language Server Protocol; docs/protocol.md describes each field.

import { NotificationType, RequestType } from 'vscode-languageclient/node';
import type { Position, Range, TextDocumentIdentifier } from 'vscode-languageclient/node';

export const LEVELS = [0, 1, 2, 3, 's'] as const;
export const TARGETS = ['rv64', 'rv32'] as const;
/** The machines without hardware floats that menus offer. The server takes any ISA string. */
export const SMALL_TARGETS = ['rv32i', 'rv32im', 'rv32imac', 'rv64imac'] as const;
/** An instruction reads two registers. */
export const FEWEST_REGISTERS = 2;
/** The size of each class. */
export const MOST_REGISTERS = 32;

/** What the code is compiled for. */
export interface Build {
    opt: (typeof LEVELS)[number];
    target: string;
    /** How many registers of each class the allocator may use, if there is a limit. */
    registers?: number | null;
}

export interface DocumentParams {
    textDocument: TextDocumentIdentifier;
}

/** The argument of the commands that code lenses and code actions name. */
export interface PlaceParams extends DocumentParams {
    position?: Position;
    /** For `glassc.showView`, the view to open. */
    view?: string;
}

export interface ViewOptions {
    pass?: string;
    source?: boolean;
    rounds?: boolean;
    overlay?: string;
    method?: string;
    node?: string;
    step?: number;
    compare?: Partial<Build>;
    against?: string;
}

export type Format = 'text' | 'dot' | 'svg';

export interface ViewParams extends PlaceParams, ViewOptions {
    view: string;
    function?: string;
    format: Format;
    input?: string;
}

/** Where each line of a view, or each row of a node, comes from. */
export interface Origins {
    sources: (Range | null)[];
    /** For inlined code, the call in the function shown. */
    calls?: (Range | null)[];
}

/** Where a line's code is written, if that is in a header. */
export interface HeaderPlace {
    path: string;
    range: Range;
}

export interface GraphNode extends Origins {
    id: string;
    name?: string;
    source: Range | null;
}

/** A file that is not compiled, such as a grammar, has no build. */
export interface ViewResult extends Partial<Build>, Origins {
    text: string;
    language: 'asm' | 'ir' | 'c' | 'diff' | Format;
    function?: { name: string; range: Range } | null;
    headers?: (HeaderPlace | null)[];
    problem?: string | null;
    notice?: string | null;
    nodes?: GraphNode[] | null;
    passes?: string[] | null;
    changedBy?: string[];
    nodeNames?: string[];
    steps?: number;
    takesInput?: boolean;
    followsCursor?: boolean;
    methods?: string[];
}

export interface ViewInfo {
    name: string;
    title: string;
    graph: boolean;
}

/** A file that is not compiled has only a language. */
export interface Options extends Partial<Build> {
    language?: string;
}

/** The files that a document's parse read. */
export interface Includes {
    uri: string;
    includes: string[];
}

/** The views whose facts can be drawn on the CFG, and whose solver has rounds. */
export const DATAFLOW_VIEWS = ['live', 'reaching', 'available', 'copies', 'constants'];

export const view = new RequestType<ViewParams, ViewResult, void>('glassc/view');
export const views = new RequestType<DocumentParams, ViewInfo[], void>('glassc/views');
export const options = new RequestType<DocumentParams, Options, void>('glassc/options');
export const includes = new NotificationType<Includes>('glassc/includes');
export const explain = new RequestType<ViewParams & Position, { markdown: string } | null, void>('glassc/explain');
export const libraryText = new RequestType<{ uri: string }, { text: string }, void>('glassc/libraryText');
export const counterpart = new RequestType<{ uri: string }, string | null, void>('textDocument/switchSourceHeader');
