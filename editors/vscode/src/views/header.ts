// The row of code lenses at the top of a text view: what it shows, and the ways to change that.
// The row scrolls away with the text, so a stale view's tab is marked too.

import * as vscode from 'vscode';
import type { LiveView } from './live';
import { buildLabel } from './menus';
import { SCHEME } from './text';
import type { TextViews } from './text';

function comparison({ options }: LiveView): string {
    if (options.compare) {
        return `diff from ${buildLabel(options.compare)}`;
    }
    return options.against === undefined ? 'compare…' : 'diff from the saved version';
}

function header(view: LiveView, uri: vscode.Uri): vscode.Command[] {
    const item = (title: string, command: string, tooltip: string) => ({ title, command, tooltip, arguments: [uri] });
    const { result, remark, options } = view;
    const items = [];
    if (remark !== undefined) {
        items.push(item(`$(warning) ${remark}`, view.problem === undefined ? '' : 'workbench.actions.view.problems', remark));
    }
    items.push(item(view.subjectLabel, 'glassc.chooseSubject', 'Follow the cursor, pin this function or show the whole file'));
    if (result) {
        items.push(item(buildLabel(result), 'glassc.switchBuild', 'Switch the optimisation level or target'));
    }
    if (result?.passes?.length) {
        items.push(
            item(options.pass === undefined ? 'pass…' : `after ${options.pass}`, 'glassc.choosePass', 'Look at the IR after one pass'),
        );
    }
    items.push(item(comparison(view), 'glassc.compare', 'Show a diff from another level, target or version'));
    items.push(
        item(
            options.registers === undefined ? 'options…' : `${options.registers} registers`,
            'glassc.viewOptions',
            'Source lines, solver rounds, fewer registers',
        ),
    );
    return items;
}

export function registerHeader(texts: TextViews): vscode.Disposable {
    const changed = new vscode.EventEmitter<void>();
    const provider: vscode.CodeLensProvider = {
        onDidChangeCodeLenses: changed.event,
        provideCodeLenses({ uri }) {
            const view = texts.get(uri);
            return view && header(view, uri).map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
        },
    };
    const tabs: vscode.FileDecorationProvider = {
        onDidChangeFileDecorations: texts.onDidChange,
        provideFileDecoration(uri) {
            const view = texts.get(uri);
            return view?.problem === undefined
                ? undefined
                : new vscode.FileDecoration('⚠', view.remark, new vscode.ThemeColor('list.warningForeground'));
        },
    };
    return vscode.Disposable.from(
        changed,
        texts.onDidChange(() => changed.fire()),
        vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, provider),
        vscode.window.registerFileDecorationProvider(tabs),
    );
}
