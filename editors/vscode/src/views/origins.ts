// From a line of the source to the lines of a view.

import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient/node';
import type { Origins } from '../protocol';

export function toRange({ start, end }: Range): vscode.Range {
    return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** The lines that come from one line of the source, or that were inlined for a call on it. */
export function linesFrom(origins: Origins | undefined, sourceLine: number): number[] {
    if (!origins) {
        return [];
    }
    const { sources, calls } = origins;
    return [...sources.keys()].filter((line) => sources[line]?.start.line === sourceLine || calls?.[line]?.start.line === sourceLine);
}
