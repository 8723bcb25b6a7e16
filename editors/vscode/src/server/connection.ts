// The server's life: it starts with the first document that it serves, and restarts when it must.

import * as vscode from 'vscode';
import {
    CloseAction,
    DidChangeConfigurationNotification,
    ErrorAction,
    LanguageClient,
    RevealOutputChannelOn,
} from 'vscode-languageclient/node';
import type { LanguageClientOptions, TextDocumentFilter } from 'vscode-languageclient/node';
import * as protocol from '../protocol';
import type { Build } from '../protocol';
import { serverPath, serverVersion } from './binary';
import { provideCompletionItem } from './completion';
import { DATABASE_GLOB } from './database';
import { guardRename } from './rename';
import { Scope, colourAssembly, selects } from './scope';
import { serverSettings, withoutOverruled } from './settings';

/** The key under which the workspace remembers the level, target and register limit. */
const SWITCHED = 'switchedBuild';

export class Server {
    readonly log = vscode.window.createOutputChannel('glassc', { log: true });
    private readonly analysed = new vscode.EventEmitter<vscode.Uri>();
    /** The server has looked at a document again, after an edit, a new setting or a changed header. */
    readonly onDidAnalyse = this.analysed.event;
    private readonly stateChanged = new vscode.EventEmitter<void>();
    readonly onDidChangeState = this.stateChanged.event;
    /** Whether the server is missing or has crashed. */
    failed = false;

    private readonly scope = new Scope();
    private selector: TextDocumentFilter[] = [];
    private client: LanguageClient | undefined;
    /** The binary and selector of the latest start. */
    private startedWith = '';
    /** Starts and stops wait for one another here. */
    private transition = Promise.resolve();

    constructor(private readonly context: vscode.ExtensionContext) {
        const projects = vscode.workspace.createFileSystemWatcher('**/glassc.toml', false, true, false);
        const databases = vscode.workspace.createFileSystemWatcher(DATABASE_GLOB);
        context.subscriptions.push(
            this.log,
            projects,
            projects.onDidCreate(() => this.reconcile()),
            projects.onDidDelete(() => this.reconcile()),
            databases,
            databases.onDidCreate(() => this.reconcile()),
            databases.onDidChange(() => this.reconcile()),
            databases.onDidDelete(() => this.reconcile()),
            vscode.workspace.onDidOpenTextDocument(() => this.reconcile()),
            vscode.workspace.onDidChangeConfiguration((change) => {
                if (change.affectsConfiguration('glassc')) {
                    this.reconcile();
                    void this.setSwitched(withoutOverruled(this.switched, change));
                }
            }),
        );
        this.reconcile();
    }

    serves(document: vscode.TextDocument): boolean {
        return selects(this.selector, document);
    }

    /** Makes sure that a document is served by the time of `ready`, because the user ran a command on it. */
    adopt(document: vscode.TextDocument): void {
        this.enqueue(async () => {
            if (!selects(await this.scope.selector(), document)) {
                this.scope.adopt(document);
            }
            await this.startIfNeeded();
        });
    }

    /** The client, once any start in progress is over. */
    async ready(): Promise<LanguageClient> {
        await this.settled();
        if (!this.client?.isRunning()) {
            throw new Error('The glassc server is not running. Run "glassc: Restart Server".');
        }
        return this.client;
    }

    /** Changes the level, target or register limit for this workspace; `undefined` goes back to the settings. */
    switchBuild(build: Partial<Build> | undefined): Promise<void> {
        return this.setSwitched(build ? { ...this.switched, ...build } : {});
    }

    /** What holds for a document, once the settings and glassc.toml are combined. */
    async build(document: vscode.Uri): Promise<protocol.Options> {
        const client = await this.ready();
        return client.sendRequest(protocol.options, { textDocument: { uri: document.toString() } });
    }

    /** The views that fit a document. */
    async views(document: vscode.Uri): Promise<protocol.ViewInfo[]> {
        const client = await this.ready();
        return client.sendRequest(protocol.views, { textDocument: { uri: document.toString() } });
    }

    restart(): void {
        this.enqueue(() => {
            this.startedWith = '';
            return this.startIfNeeded();
        });
    }

    async stop(): Promise<void> {
        const client = this.client;
        this.client = undefined;
        await client?.dispose().catch((error: unknown) => this.log.warn(`The server did not stop cleanly: ${String(error)}`));
    }

    private get switched(): Partial<Build> {
        return this.context.workspaceState.get(SWITCHED, {});
    }

    private async setSwitched(switched: Partial<Build>): Promise<void> {
        void this.context.workspaceState.update(SWITCHED, switched);

        await this.settled();
        if (this.client?.isRunning()) {
            const settings = { glassc: serverSettings(this.switched) };
            await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
        }
    }

    private enqueue(step: () => Promise<void>): void {
        this.transition = this.transition.then(step).catch((error: unknown) => this.log.error(String(error)));
    }

    /** Also waits for the steps that join the queue meanwhile. */
    private async settled(): Promise<void> {
        let awaited;
        while (awaited !== this.transition) {
            awaited = this.transition;
            await awaited;
        }
    }

    private reconcile(): void {
        this.enqueue(() => this.startIfNeeded());
    }

    /** A client's selector is fixed, so serving other documents takes a new client. */
    private async startIfNeeded(): Promise<void> {
        this.selector = await this.scope.selector();
        await colourAssembly(this.selector);
        const binary = serverPath(this.context.extensionUri);
        const wanted = JSON.stringify([binary, this.selector]);

        const needed = this.client !== undefined || vscode.workspace.textDocuments.some((document) => this.serves(document));
        if (needed && wanted !== this.startedWith) {
            this.startedWith = wanted;
            await this.start(binary);
        }
    }

    /** The server needs the unsaved text of every file that a program includes. */
    private serveIncludes({ includes }: protocol.Includes): void {
        for (const file of includes) {
            this.scope.include(vscode.Uri.parse(file));
        }
        this.reconcile();
    }

    private async start(binary: string): Promise<void> {
        await this.stop();
        this.failed = false;
        try {
            this.log.info(`Starting ${binary}: ${await serverVersion(binary)}`);
            this.client = new LanguageClient('glassc', { command: binary, args: ['lsp'] }, this.clientOptions());
            this.client.onNotification(protocol.includes, (params) => this.serveIncludes(params));
            await this.client.start();
            this.stateChanged.fire();
        } catch (error) {
            this.log.error(String(error));
            void this.fail(
                `The glassc server (${binary}) could not be started. Install it with "cargo install --locked --path server" ` +
                    'in a checkout of glassc, or set glassc.server.path to the binary.',
            );
        }
    }

    private clientOptions(): LanguageClientOptions {
        return {
            documentSelector: this.selector,
            outputChannel: this.log,
            revealOutputChannelOn: RevealOutputChannelOn.Never,
            initializationOptions: () => ({
                ...serverSettings(this.switched),
                clientCommands: true,
                libraryUris: true,
                includeNotifications: true,
            }),
            middleware: {
                provideCompletionItem,
                provideRenameEdits: guardRename((document) => this.serves(document)),
                handleDiagnostics: (uri, diagnostics, next) => {
                    next(uri, diagnostics);
                    this.analysed.fire(uri);
                },
            },
            errorHandler: {
                error: () => ({ action: ErrorAction.Continue, handled: true }),
                closed: () => {
                    void this.fail('The glassc server stopped unexpectedly. Restart it; the log may say what went wrong.');
                    return { action: CloseAction.DoNotRestart, handled: true };
                },
            },
        };
    }

    private async fail(message: string): Promise<void> {
        if (this.failed) {
            return;
        }
        this.failed = true;
        this.stateChanged.fire();
        const choice = await vscode.window.showErrorMessage(message, 'Restart', 'Show Log', 'Settings');
        if (choice === 'Restart') {
            this.restart();
        } else if (choice === 'Show Log') {
            this.log.show();
        } else if (choice === 'Settings') {
            await vscode.commands.executeCommand('workbench.action.openSettings', 'glassc.server.path');
        }
    }
}
