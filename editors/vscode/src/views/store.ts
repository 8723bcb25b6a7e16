// What the user chose for each open view. The workspace keeps it, so it outlasts a reload of the window.

import type * as vscode from 'vscode';
import type { Position } from 'vscode-languageclient/node';
import type { ViewOptions } from '../protocol';
import type { Samples } from './samples';

export type Subject = { kind: 'cursor' } | { kind: 'pinned'; name: string } | { kind: 'file' };

export interface ViewState {
    /** The URI of the program. */
    source: string;
    name: string;
    subject: Subject;
    options: ViewOptions;
    cursor: Position;
}

export function newState(source: vscode.Uri, name: string, { line, character }: Position): ViewState {
    return { source: source.toString(), name, subject: { kind: 'cursor' }, options: {}, cursor: { line, character } };
}

const PREFIX = 'view ';

export class ViewStore {
    constructor(
        private readonly memory: vscode.Memento,
        readonly samples: Samples,
    ) {}

    get(key: string): ViewState | undefined {
        return this.memory.get(PREFIX + key);
    }

    set(key: string, state: ViewState): void {
        void this.memory.update(PREFIX + key, state);
    }

    delete(key: string): void {
        void this.memory.update(PREFIX + key, undefined);
    }

    keys(): string[] {
        return this.memory
            .keys()
            .filter((key) => key.startsWith(PREFIX))
            .map((key) => key.slice(PREFIX.length));
    }
}
