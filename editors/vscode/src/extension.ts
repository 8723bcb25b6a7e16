// The entry point: builds the parts, and binds the commands of package.json to them.

import * as vscode from 'vscode';
import { limitRegisters, switchBuild } from './build';
import { reportingErrors } from './choose';
import { Focus } from './focus';
import type { Argument, Place } from './focus';
import * as protocol from './protocol';
import { Runner } from './run/runner';
import { Server } from './server/connection';
import { registerStatus } from './status';
import { Tests } from './testing/view';
import { GraphViews } from './views/graph';
import { registerHeader } from './views/header';
import { Links } from './views/links';
import * as menus from './views/menus';
import { Samples } from './views/samples';
import { stepView } from './views/stepping';
import { ViewStore } from './views/store';
import { TextViews } from './views/text';

let running: Server | undefined;

/** Shows the SysY library and the built-in headers, which are inside the server. */
function registerLibrary(server: Server): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider('glassc', {
        async provideTextDocumentContent(uri) {
            const client = await server.ready();
            const { text } = await client.sendRequest(protocol.libraryText, { uri: uri.toString() });
            return text;
        },
    });
}

/** Opens the header of a source file, or the source file of a header. */
async function openCounterpart(server: Server, document: vscode.TextDocument): Promise<void> {
    const client = await server.ready();
    const found = await client.sendRequest(protocol.counterpart, { uri: document.uri.toString() });
    if (found === null) {
        throw new Error('No header or source file belongs with this one.');
    }
    await vscode.window.showTextDocument(vscode.Uri.parse(found));
}

export function activate(context: vscode.ExtensionContext): void {
    const server = new Server(context);
    running = server;

    const samples = new Samples(context.workspaceState);
    const store = new ViewStore(context.workspaceState, samples);
    const texts = new TextViews(server, store);
    const graphs = new GraphViews(server, store, texts, vscode.Uri.joinPath(context.extensionUri, 'dist'));
    const links = new Links(texts);
    const runner = new Runner(server);
    const focus = new Focus(texts, graphs);

    function served(argument: Argument): Place {
        const place = focus.place(argument);
        server.adopt(place.document);
        return place;
    }

    /** After a click on a code lens the cursor moves there too, or the view would leave for the cursor's function. */
    function open({ document, cursor }: Place, name: string, graph: boolean) {
        const editor = vscode.window.visibleTextEditors.find((visible) => visible.document === document);
        if (editor && !editor.selection.active.isEqual(cursor)) {
            editor.selection = new vscode.Selection(cursor, cursor);
        }
        return (graph ? graphs : texts).open(document.uri, name, cursor);
    }

    /** A text view that takes an input asks for it, if the source has none yet. A graph has a box of its own. */
    async function showView(place: Place, name: string, graph: boolean): Promise<void> {
        const view = await open(place, name, graph);
        if (view?.takesInput && !samples.get(view.source)) {
            samples.edit(view.source);
        }
    }

    /** The assembly, or else the first view that the file has. */
    async function usualView({ document }: Place): Promise<string> {
        const names = (await server.views(document.uri)).map(({ name }) => name);
        return names.includes('asm') ? 'asm' : (names[0] ?? 'asm');
    }

    const switchTo = (build: Partial<protocol.Build>) => (argument: Argument) => {
        served(argument);
        return server.switchBuild(build);
    };

    const commands: Record<string, (argument: Argument) => unknown> = {
        showAssembly: (argument) => open(served(argument), 'asm', false),
        showCfg: (argument) => open(served(argument), 'cfg', true),
        async showView(argument) {
            const place = served(argument);
            const named = argument && 'view' in argument ? argument.view : undefined;
            const choice = named ? { name: named, graph: false } : await menus.chooseView(await server.views(place.document.uri));
            return choice && showView(place, choice.name, choice.graph);
        },
        async jump(argument) {
            const editor = vscode.window.activeTextEditor;
            if (editor && !(await links.jump(editor))) {
                const place = served(argument);
                await open(place, await usualView(place), false);
            }
        },
        async compare(argument) {
            const place = served(argument);
            await menus.compare(focus.textView(argument) ?? (await texts.open(place.document.uri, await usualView(place), place.cursor)));
        },
        switchSourceHeader: (argument) => openCounterpart(server, served(argument).document),
        chooseSubject: (argument) => menus.chooseSubject(focus.view(argument)),
        choosePass: (argument) => menus.choosePass(focus.view(argument)),
        chooseMethod: (argument) => menus.chooseMethod(focus.view(argument)),
        chooseNode: (argument) => menus.chooseNode(focus.view(argument)),
        stepForward: (argument) => stepView(focus.view(argument), 1),
        stepBack: (argument) => stepView(focus.view(argument), -1),
        editInput: (argument) => samples.edit(served(argument).document.uri),
        viewOptions: (argument) => menus.viewOptions(focus.view(argument)),
        switchBuild: (argument) => switchBuild(server, served(argument).document.uri),
        limitRegisters: (argument) => limitRegisters(server, served(argument).document.uri),
        ...Object.fromEntries(protocol.LEVELS.map((opt) => [`useO${opt}`, switchTo({ opt })])),
        run: (argument) => runner.run(served(argument).document.uri),
        runWithTerminalInput: (argument) => runner.run(served(argument).document.uri, 'terminal'),
        stop: () => runner.stop(),
        restart: () => server.restart(),
        showLog: () => server.log.show(),
    };

    context.subscriptions.push(
        samples,
        texts,
        graphs,
        links,
        runner,
        new Tests(context.extensionUri),
        registerHeader(texts),
        registerStatus(server, () => focus.source()),
        registerLibrary(server),
        ...Object.entries(commands).map(([name, command]) =>
            vscode.commands.registerCommand(`glassc.${name}`, (argument: Argument) => reportingErrors(() => command(argument))),
        ),
    );
}

export function deactivate(): Promise<void> | undefined {
    return running?.stop();
}
