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
import type { Build } from '../protocol';
import { serverPath, serverVersion } from './binary';
import { Scope, isProgram } from './scope';
import { serverSettings } from './settings';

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
    private switched: Partial<Build> = {};
    private client: LanguageClient | undefined;
    /** The binary and selector of the latest start. */
    private startedWith = '';
    /** Starts and stops wait for one another here. */
    private transition = Promise.resolve();

    constructor(private readonly context: vscode.ExtensionContext) {
        const projects = vscode.workspace.createFileSystemWatcher('**/glassc.toml', false, true, false);
        context.subscriptions.push(
            this.log,
            projects,
            projects.onDidCreate(() => this.reconcile()),
            projects.onDidDelete(() => this.reconcile()),
            vscode.workspace.onDidOpenTextDocument((document) => {
                if (isProgram(document)) {
                    this.reconcile();
                }
            }),
            vscode.workspace.onDidChangeConfiguration((change) => {
                if (change.affectsConfiguration('glassc')) {
                    this.reconcile();
                    const overruled = ['glassc.opt', 'glassc.target'].some((key) => change.affectsConfiguration(key));
                    void this.switchBuild(overruled ? undefined : {});
                }
            }),
        );
        this.reconcile();
    }

    serves(document: vscode.TextDocument): boolean {
        return this.scope.serves(document);
    }

    /** Makes sure that a document is served, because the user ran a command on it. */
    adopt(document: vscode.TextDocument): void {
        if (!this.serves(document)) {
            this.scope.adopt(document);
        }
        this.reconcile();
    }

    /** The client, once any start in progress is over. */
    async ready(): Promise<LanguageClient> {
        await this.transition;
        if (!this.client?.isRunning()) {
            throw new Error('The glassc server is not running. Run "glassc: Restart Server".');
        }
        return this.client;
    }

    /** Changes the level or target for this window; `undefined` goes back to the settings. */
    async switchBuild(build: Partial<Build> | undefined): Promise<void> {
        this.switched = build ? { ...this.switched, ...build } : {};
        await this.transition;
        if (this.client?.isRunning()) {
            const settings = { glassc: serverSettings(this.switched) };
            await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
        }
    }

    restart(): void {
        this.startedWith = '';
        this.reconcile();
    }

    async stop(): Promise<void> {
        const client = this.client;
        this.client = undefined;
        await client?.dispose().catch((error: unknown) => this.log.warn(`The server did not stop cleanly: ${String(error)}`));
    }

    /** A client's selector is fixed, so serving other documents takes a new client. */
    private reconcile(): void {
        const binary = serverPath(this.context.extensionUri);
        const selector = this.scope.selector();
        const wanted = JSON.stringify([binary, selector]);
        const needed = this.client !== undefined || vscode.workspace.textDocuments.some((document) => this.serves(document));
        if (needed && wanted !== this.startedWith) {
            this.startedWith = wanted;
            this.transition = this.transition.then(() => this.start(binary, selector));
        }
    }

    private async start(binary: string, selector: TextDocumentFilter[]): Promise<void> {
        await this.stop();
        this.failed = false;
        try {
            this.log.info(`Starting ${binary}: ${await serverVersion(binary)}`);
            this.client = new LanguageClient('glassc', { command: binary, args: ['lsp'] }, this.clientOptions(selector));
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

    private clientOptions(documentSelector: TextDocumentFilter[]): LanguageClientOptions {
        return {
            documentSelector,
            outputChannel: this.log,
            revealOutputChannelOn: RevealOutputChannelOn.Never,
            initializationOptions: () => ({ ...serverSettings(this.switched), clientCommands: true, libraryUris: true }),
            middleware: {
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
