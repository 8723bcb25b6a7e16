// Asking the user, and telling them what went wrong.

import * as vscode from 'vscode';

export interface Choice extends vscode.QuickPickItem {
    run: () => Promise<unknown>;
}

/** Shows a quick pick, and runs what the user picks. */
export async function choose(placeHolder: string, choices: Choice[]): Promise<void> {
    const choice = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true });
    await choice?.run();
}

/** Does something that the user asked for. If it fails, they see why. */
export async function reportingErrors(action: () => unknown): Promise<void> {
    try {
        await action();
    } catch (error) {
        void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
    }
}
