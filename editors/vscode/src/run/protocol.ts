// The requests behind Run; docs/protocol.md describes each field.

import { RequestType } from 'vscode-languageclient/node';
import type { TextDocumentIdentifier } from 'vscode-languageclient/node';

export interface RunParams {
    textDocument: TextDocumentIdentifier;
    input?: 'terminal';
    unsaved?: { uri: string; text: string }[];
    mergeOutput?: boolean;
}

/** The process that runs a program. */
export interface Launch {
    command: [string, ...string[]];
    cwd: string | null;
    inputFile: string | null;
    files: string[];
}

export const run = new RequestType<RunParams, Launch, void>('glassc/run');
export const runFinished = new RequestType<RunParams, unknown, void>('glassc/runFinished');
