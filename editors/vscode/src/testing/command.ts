// Runs `glassc test` and `glassc shrink` on one program, with the compiler that the settings name.

import { execFile } from 'node:child_process';
import * as path from 'node:path';
import * as vscode from 'vscode';

/** One test in the output of `glassc test --format json`. */
export interface Result {
    verdict: 'passed' | 'failed' | 'written' | 'skipped';
    seconds: number;
    step?: string;
    message?: string;
    notes?: string;
    expected?: string;
    actual?: string;
}

interface Printed {
    stdout: string;
    stderr: string;
}

const MOST_PRINTED_BYTES = 64 << 20;

/** The user's compiler for a program, or the empty string. */
export function compilerFor(program: vscode.Uri): string {
    return vscode.workspace.getConfiguration('glassc', program).get('test.compiler', '').trim();
}

/** Each option is one word, so that no setting can add another. */
function options(program: vscode.Uri): string[] {
    const settings = vscode.workspace.getConfiguration('glassc', program);
    const compiler = compilerFor(program);
    const values = {
        compiler,
        emits: compiler && settings.get<string>('test.emits'),
        target: settings.get<string | null>('target'),
        dialect: settings.get<string | null>('dialect'),
        timeout: settings.get<number | null>('test.timeout'),
    };

    const words = Object.entries(values).flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []));
    return settings.get<boolean>('test.strict') ? [...words, '--strict'] : words;
}

/** Rejects if glassc prints no result. Cancelling sends it SIGTERM, on which it ends the compiler too. */
function glassc(binary: string, words: string[], program: vscode.Uri, token: vscode.CancellationToken): Promise<Printed> {
    // Even the user's own setting, such as `build/compiler`, would start a file of the workspace.
    if (!vscode.workspace.isTrusted) {
        return Promise.reject(new Error('Tests run only in a trusted workspace.'));
    }

    const cwd = vscode.workspace.getWorkspaceFolder(program)?.uri.fsPath ?? path.dirname(program.fsPath);
    const allWords = [...words, ...options(program), '--', path.relative(cwd, program.fsPath)];

    return new Promise((resolve, reject) => {
        const child = execFile(binary, allWords, { cwd, maxBuffer: MOST_PRINTED_BYTES }, (error, stdout, stderr) => {
            listener.dispose();
            if (stdout === '') {
                reject(new Error(stderr.trim() || error?.message));
            } else {
                resolve({ stdout, stderr });
            }
        });
        const listener = token.onCancellationRequested(() => child.kill());
    });
}

export async function test(binary: string, program: vscode.Uri, token: vscode.CancellationToken): Promise<Result | undefined> {
    const { stdout } = await glassc(binary, ['test', '--format=json'], program, token);
    return (JSON.parse(stdout) as { tests: Result[] }).tests[0];
}

/** The smallest program that fails as this one does. */
export async function shrink(binary: string, program: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    if (!compilerFor(program)) {
        throw new Error('Name your compiler in the setting glassc.test.compiler first.');
    }
    return (await glassc(binary, ['shrink'], program, token)).stdout;
}
