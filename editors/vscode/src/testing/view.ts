// The Testing view: one item for each program, below one for its folder.

import * as path from 'node:path';
import * as vscode from 'vscode';
import { reportingErrors } from '../choose';
import { serverPath } from '../server/binary';
import { compilerFor, shrink, test } from './command';
import type { Result } from './command';
import { TEST_FILES_GLOB, findPrograms } from './programs';

/** Files often come and go by the hundred. */
const SETTLE_MS = 300;

export class Tests implements vscode.Disposable {
    /** It is made for the first test, so that a workspace without tests gets no Testing view. */
    private controller: vscode.TestController | undefined;
    private timer: NodeJS.Timeout | undefined;
    private readonly subscriptions: vscode.Disposable[];

    constructor(private readonly extension: vscode.Uri) {
        const watcher = vscode.workspace.createFileSystemWatcher(TEST_FILES_GLOB, false, true, false);
        this.subscriptions = [
            watcher,
            watcher.onDidCreate(() => this.refreshSoon()),
            watcher.onDidDelete(() => this.refreshSoon()),
            vscode.workspace.onDidChangeWorkspaceFolders(() => this.refreshSoon()),
            vscode.workspace.onDidGrantWorkspaceTrust(() => this.refreshSoon()),
            vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('glassc.test') && this.refreshSoon()),
            vscode.commands.registerCommand('glassc.shrink', (item?: vscode.TestItem) => reportingErrors(() => this.shrink(item))),
        ];
        this.refreshSoon();
    }

    dispose(): void {
        clearTimeout(this.timer);
        vscode.Disposable.from(...this.subscriptions).dispose();
        this.controller?.dispose();
    }

    private refreshSoon(): void {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => void this.refresh(), SETTLE_MS);
    }

    private async refresh(): Promise<void> {
        const programs = await findPrograms();
        if (programs.length === 0 && !this.controller) {
            return;
        }

        const controller = (this.controller ??= this.createController());
        const folders = new Map<string, vscode.TestItem>();
        for (const program of programs) {
            const name = path.posix.dirname(vscode.workspace.asRelativePath(program));
            const folder = folders.get(name) ?? controller.createTestItem(name, name === '.' ? (vscode.workspace.name ?? name) : name);
            folder.children.add(controller.createTestItem(program.toString(), path.basename(program.fsPath), program));
            folders.set(name, folder);
        }
        controller.items.replace([...folders.values()]);
    }

    private createController(): vscode.TestController {
        const controller = vscode.tests.createTestController('glassc', 'glassc');
        controller.refreshHandler = () => this.refresh();
        controller.createRunProfile('Run', vscode.TestRunProfileKind.Run, (request, token) => this.run(controller, request, token), true);
        return controller;
    }

    private async run(controller: vscode.TestController, request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
        const run = controller.createTestRun(request);
        const items = programsBelow(request.include ?? members(controller.items), request.exclude ?? []);
        for (const item of items) {
            run.enqueued(item);
        }

        // One at a time, since many compilers keep a scratch file under a fixed name.
        for (const item of items) {
            if (item.uri && !token.isCancellationRequested) {
                await this.runOne(run, item, item.uri, token);
            }
        }
        run.end();
    }

    private async runOne(run: vscode.TestRun, item: vscode.TestItem, program: vscode.Uri, token: vscode.CancellationToken): Promise<void> {
        run.started(item);
        try {
            const result = await test(serverPath(this.extension), program, token);
            record(run, item, program, result);
        } catch (error) {
            if (!token.isCancellationRequested) {
                run.errored(item, new vscode.TestMessage(error instanceof Error ? error.message : String(error)));
            }
        }
    }

    /** Opens the smallest program that fails as the item's does, or as the active file does. */
    private async shrink(item?: vscode.TestItem): Promise<void> {
        const program = item ? item.uri : vscode.window.activeTextEditor?.document.uri;
        if (program?.scheme !== 'file') {
            throw new Error('Choose a saved program that your compiler gets wrong.');
        }

        const title = `Shrinking ${path.basename(program.fsPath)}`;
        await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title, cancellable: true }, async (_, token) => {
            try {
                const content = await shrink(serverPath(this.extension), program, token);
                await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'sysy', content }));
            } catch (error) {
                if (!token.isCancellationRequested) {
                    throw error;
                }
            }
        });
    }
}

function members(collection: vscode.TestItemCollection): vscode.TestItem[] {
    return [...collection].map(([, item]) => item);
}

function programsBelow(items: readonly vscode.TestItem[], excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
    const included = items.filter((item) => !excluded.includes(item));
    return included.flatMap((item) => (item.uri ? [item] : programsBelow(members(item.children), excluded)));
}

function record(run: vscode.TestRun, item: vscode.TestItem, program: vscode.Uri, result: Result | undefined): void {
    if (!result || result.verdict === 'skipped') {
        run.skipped(item);
        return;
    }

    const reason = result.message && `${result.step ?? ''}: ${result.message}`;
    const tester = compilerFor(program) || "glassc's interpreter (the setting glassc.test.compiler names your compiler)";
    const lines = [`${item.label} ${result.verdict} with ${tester}`, result.notes, reason].filter(Boolean);
    run.appendOutput(`${lines.join('\n')}\n`.replaceAll('\n', '\r\n'), undefined, item);

    if (reason === undefined) {
        run.passed(item, 1000 * result.seconds);
        return;
    }

    const message = new vscode.TestMessage(reason);
    message.location = new vscode.Location(program, new vscode.Position(0, 0));
    if (result.expected !== undefined && result.actual !== undefined) {
        message.expectedOutput = result.expected;
        message.actualOutput = result.actual;
    }
    run.failed(item, message, 1000 * result.seconds);
}
