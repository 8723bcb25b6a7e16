// Where the server's binary is, and whether it runs.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';

/** The setting, or else the binary inside the extension, or else the one on PATH. */
export function serverPath(extension: vscode.Uri): string {
    const setting = vscode.workspace.getConfiguration('glassc').get<string>('server.path');
    if (setting) {
        return setting.replace(/^~(?=[/\\])/, homedir);
    }
    const bundled = path.join(extension.fsPath, 'bin', process.platform === 'win32' ? 'glassc.exe' : 'glassc');
    return existsSync(bundled) ? bundled : 'glassc';
}

/** Rejects if the binary cannot be run. */
export async function serverVersion(binary: string): Promise<string> {
    const { stdout } = await promisify(execFile)(binary, ['--version'], { timeout: 30_000 });
    return stdout.trim();
}
