// Fits the server's suggestions to VS Code, and keeps VS Code's word suggestions out of the files that glassc serves.
//
// When no provider has an item, VS Code offers the words of the open files, and Enter then turns the new name `cnt`
// into `count`. The setting that stops this holds for a whole language, and so for C files that are not ours too.

import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';

/** An item that counts as an answer, but is never shown: no typed text matches it. */
function unmatchable(position: vscode.Position): vscode.CompletionItem {
    const item = new vscode.CompletionItem('glassc');
    item.filterText = '\0';
    item.range = new vscode.Range(position.translate(0, -1), position);
    return item;
}

/** Typing `(` shows the parameters, and so should a suggestion that ends in one. */
function showParametersAfter(item: vscode.CompletionItem): void {
    const opensCall = typeof item.insertText === 'string' && item.insertText.endsWith('(');
    if (opensCall && item.kind !== vscode.CompletionItemKind.Keyword) {
        item.command = { title: 'Show the parameters', command: 'editor.action.triggerParameterHints' };
    }
}

/** Whether the user has typed past the end of the word that was at `position`. */
function hasLeftWord(document: vscode.TextDocument, position: vscode.Position): boolean {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document !== document || editor.selection.active.isBefore(position)) {
        return false;
    }

    const typedSince = document.getText(new vscode.Range(position, editor.selection.active));
    return /\W/.test(typedSince);
}

/**
 * Whether a list for the word at `position` would reach the window too late.
 *
 * On a slow link or a busy machine, we hear of each key long after the window has taken it. The answer to a command
 * comes after all the keys before it, so we send an empty one until no key has come meanwhile.
 */
async function isTooLate(document: vscode.TextDocument, position: vscode.Position): Promise<boolean> {
    let version;
    while (version !== document.version && !hasLeftWord(document, position)) {
        version = document.version;
        await vscode.commands.executeCommand('noop');
    }
    return hasLeftWord(document, position);
}

export const provideCompletionItem: Middleware['provideCompletionItem'] = async (document, position, context, token, next) => {
    const answer = await next(document, position, context, token);

    // VS Code would keep a late list for the next word, where none of it fits. If it has no list, it asks again.
    if (await isTooLate(document, position)) {
        return undefined;
    }

    const items = Array.isArray(answer) ? answer : (answer?.items ?? []);
    items.forEach(showParametersAfter);

    // VS Code offers no words after a trigger character, and would keep our item for the next word.
    const followsTrigger = context.triggerKind === vscode.CompletionTriggerKind.TriggerCharacter;
    if (items.length > 0 || followsTrigger || position.character === 0) {
        return answer;
    }
    return new vscode.CompletionList([unmatchable(position)], true);
};
