// The quick picks that change what a view shows.

import * as vscode from 'vscode';
import { buildLabel, buildsNear, registerLimitChoice } from '../build';
import { choose } from '../choose';
import * as protocol from '../protocol';
import type { LiveView } from './live';
import type { Subject } from './store';

/** The subject that keeps a view where it is now. */
function pinned(view: LiveView): Subject {
    const name = view.functionName;
    return name === undefined ? { kind: 'file' } : { kind: 'pinned', name };
}

export async function chooseSubject(view: LiveView): Promise<void> {
    const pin = pinned(view);
    await choose('What this view shows', [
        { label: 'Follow the cursor', run: () => view.setSubject({ kind: 'cursor' }) },
        ...(pin.kind === 'pinned' ? [{ label: `Pin ${pin.name}`, run: () => view.setSubject(pin) }] : []),
        { label: 'Whole file', run: () => view.setSubject({ kind: 'file' }) },
    ]);
}

export async function choosePass(view: LiveView): Promise<void> {
    await choose('Show the IR after this pass', [
        { label: 'Default', run: () => view.setOptions({ pass: undefined }) },
        ...(view.result?.passes ?? []).map((pass) => ({ label: pass, run: () => view.setOptions({ pass }) })),
    ]);
}

export async function chooseMethod(view: LiveView): Promise<void> {
    const methods = view.result?.methods;
    if (!methods) {
        throw new Error(`The view "${view.name}" has no methods to choose from.`);
    }

    await choose('The method of this view', [
        { label: 'Default', run: () => view.setOptions({ method: undefined }) },
        ...methods.map((method) => ({ label: method, run: () => view.setOptions({ method }) })),
    ]);
}

export async function chooseNode(view: LiveView): Promise<void> {
    const names = view.result?.nodeNames;
    if (!names) {
        throw new Error('Open the view "interference" on one function to pick out a node.');
    }

    await choose('Show this node with its neighbours', [
        { label: 'All nodes', run: () => view.setOptions({ node: undefined }) },
        ...names.map((node) => ({ label: node, run: () => view.setOptions({ node }) })),
    ]);
}

const NO_DIFF = { compare: undefined, against: undefined };

async function compareWithNow(view: LiveView): Promise<void> {
    const { text } = await view.fetch(NO_DIFF);

    // A diff from another function would mean nothing.
    await view.setSubject(pinned(view), { ...NO_DIFF, against: text });
}

export async function compare(view: LiveView): Promise<void> {
    const builds = view.result?.opt === undefined ? [] : buildsNear(view.result);
    const others = builds.filter((build) => (build.opt === view.result?.opt) !== (build.target === view.result?.target));
    const comparing = view.options.compare !== undefined || view.options.against !== undefined;
    await choose('Show a diff from', [
        ...(comparing ? [{ label: 'Stop comparing', run: () => view.setOptions(NO_DIFF) }] : []),
        ...others.map((build) => ({ label: buildLabel(build), run: () => view.setOptions({ ...NO_DIFF, compare: build }) })),
        { label: 'This version', description: 'save it, then see what your edits change', run: () => compareWithNow(view) },
    ]);
}

export async function viewOptions(view: LiveView): Promise<void> {
    if (view.result && view.result.opt === undefined) {
        throw new Error(`The view "${view.name}" has no options.`);
    }

    const toggle = (key: 'source' | 'rounds', what: string) => ({
        label: `${view.options[key] ? 'Hide' : 'Show'} ${what}`,
        run: () => view.setOptions({ [key]: !view.options[key] }),
    });
    await choose('Options of this view', [
        protocol.DATAFLOW_VIEWS.includes(view.name)
            ? toggle('rounds', "the solver's rounds")
            : toggle('source', 'source lines and variable names'),
        registerLimitChoice(view.server, view.source),
    ]);
}

export async function chooseView(views: protocol.ViewInfo[]): Promise<{ name: string; graph: boolean } | undefined> {
    const choices = views.flatMap(({ name, title, graph }) => [
        ...(graph ? [{ label: `$(type-hierarchy-sub) ${name}`, description: `${title}, as a graph`, name, graph }] : []),
        { label: `$(list-flat) ${name}`, description: graph ? `${title}, as text` : title, name, graph: false },
    ]);
    return vscode.window.showQuickPick(choices, { placeHolder: 'Open a view beside the source', matchOnDescription: true });
}
