// Finds the tests of the workspace: the programs that have a .out file beside them.

import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { compilerFor } from './command';

export const TEST_FILES_GLOB = '**/*.{out,sy,sysy,c}';

/** In a C project `a.out` is an executable, so a `.c` file counts only once a compiler is named. */
function programsFor(expected: vscode.Uri): vscode.Uri[] {
    const endings = compilerFor(expected) ? ['.sy', '.sysy', '.c'] : ['.sy', '.sysy'];
    const candidates = endings.map((ending) => expected.with({ path: expected.path.replace(/\.out$/, ending) }));
    return candidates.filter((program) => existsSync(program.fsPath));
}

/** In the order of their paths. */
export async function findPrograms(): Promise<vscode.Uri[]> {
    const expected = await vscode.workspace.findFiles('**/*.out');
    return expected.flatMap(programsFor).sort((a, b) => a.path.localeCompare(b.path));
}
