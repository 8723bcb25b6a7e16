// The row of code lenses at the top of a text view: what it shows, and the ways to change that.
// A remark has a row of its own, so that it hides no button. Rows scroll away, so a stale view's tab is marked too.

import * as vscode from 'vscode';
import { buildLabel } from '../build';
import { SCHEME } from './address';
import type { LiveView } from './live';
import type { TextViews } from './text';

function comparison({ options }: LiveView): string {
    if (options.compare) {
        return `diff from ${buildLabel(options.compare)}`;
    }
    return options.against === undefined ? 'compare…' : 'diff from the saved version';
}

function buttons(view: LiveView, uri: vscode.Uri): vscode.Command[] {
    const { result, options } = view;
    const button = (title: string, command: string, tooltip: string) => ({ title, command, tooltip, arguments: [uri] });

    const row = [button(view.subjectLabel, 'glassc.chooseSubject', 'Follow the cursor, pin this function or rule, or show the whole file')];
    const isCompiled = result?.opt !== undefined;
    if (isCompiled) {
        row.push(button(buildLabel(result), 'glassc.switchBuild', 'Switch the optimisation level, target or register limit'));
    }
    if (result?.passes?.length) {
        const title = options.pass === undefined ? 'pass…' : `after ${options.pass}`;
        row.push(button(title, 'glassc.choosePass', 'Look at the IR after one pass'));
    }
    if (result?.nodeNames) {
        row.push(button(options.node ?? 'node…', 'glassc.chooseNode', 'Pick out a node with its neighbours'));
    }
    if (result?.steps !== undefined) {
        if (options.step !== undefined) {
            row.push(button('previous step', 'glassc.stepBack', "Show the allocator's previous step"));
        }
        row.push(button('next step', 'glassc.stepForward', "Show the graph after the allocator's next step"));
    }
    if (view.takesInput) {
        // A code lens would draw `$(name)` as an icon.
        const title = view.samples.label(view.source).replaceAll('$(', '\\$(');
        row.push(button(title, 'glassc.editInput', 'Type the input to scan or parse'));
    }
    if (result?.methods) {
        row.push(button(options.method ?? 'method…', 'glassc.chooseMethod', 'Choose the method, such as how to parse the input'));
    }
    row.push(button(comparison(view), 'glassc.compare', 'Show a diff from another level, target or version'));
    if (isCompiled) {
        row.push(button('options…', 'glassc.viewOptions', 'Source lines, solver rounds, fewer registers'));
    }
    return row;
}

function lenses(view: LiveView, uri: vscode.Uri): vscode.CodeLens[] {
    const above = (line: number, command: vscode.Command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command);
    const found = buttons(view, uri).map((button) => above(0, button));

    const { remark, problem } = view;
    if (remark !== undefined) {
        const command = problem === undefined ? '' : 'workbench.actions.view.problems';
        found.push(above(1, { title: `$(warning)\u00a0${remark}`, command, tooltip: remark }));
    }
    return found;
}

export function registerHeader(texts: TextViews): vscode.Disposable {
    const changed = new vscode.EventEmitter<void>();
    const provider: vscode.CodeLensProvider = {
        onDidChangeCodeLenses: changed.event,
        provideCodeLenses({ uri }) {
            const view = texts.get(uri);
            return view && lenses(view, uri);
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
