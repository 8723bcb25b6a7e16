// Real VS Code for the tests: code-server with the packaged extension installed, driven through Chromium.

import { execFileSync, spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { chromium } from 'playwright-core';
import type { Browser } from 'playwright-core';
import { Workbench } from './workbench';

/** Editing is as a new user has it. These only keep VS Code off the network, and its window readable by a test. */
const SETTINGS = {
    'workbench.startupEditor': 'none',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'chat.disableAIFeatures': true,
    'extensions.autoCheckUpdates': false,
    'extensions.ignoreRecommendations': true,
    'remote.autoForwardPorts': false,
    'telemetry.telemetryLevel': 'off',
    'terminal.integrated.gpuAcceleration': 'off',
    'update.mode': 'none',
    // The default on the desktop. In a browser, VS Code saves by itself.
    'files.autoSave': 'off',
};

export interface Setup {
    /** The user's own settings. */
    settings?: object;
    /** The text of more files for the open folder, by their paths in it. */
    files?: Record<string, string>;
    /** Whether the folder starts in Restricted Mode. */
    isUntrusted?: boolean;
}

const SERVE = ['--bind-addr', '127.0.0.1:0', '--auth', 'none'];
const DISABLED = ['telemetry', 'update-check', 'getting-started-override', 'proxy'];

function onPath(program: string): string | undefined {
    return process.env.PATH?.split(path.delimiter)
        .map((folder) => path.join(folder, program))
        .find(existsSync);
}

/** A conda environment's code-server must be run by the Node beside it. */
function codeServer(): [string, ...string[]] | undefined {
    const found = onPath('code-server');
    const root = process.env.GLASSC_CODE_SERVER ?? (found && path.join(found, '../..'));
    const entry = root && path.join(root, 'share/code-server/out/node/entry.js');
    if (root && entry && existsSync(entry)) {
        return [path.join(root, 'bin/node'), entry];
    }
    return found ? [found] : undefined;
}

export function missingTool(): string | undefined {
    if (!codeServer()) {
        return 'code-server is missing';
    }
    return onPath('chromium') ? undefined : 'chromium is missing';
}

async function address(output: Readable): Promise<string> {
    for await (const line of createInterface(output)) {
        const url = /listening on (http:\S+)/.exec(line)?.[1];
        if (url) {
            output.resume();
            return url;
        }
    }
    throw new Error('code-server ended before it listened');
}

export class Editor {
    private readonly scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'glassc-vscode-')));
    /** A copy of editors/programs, which the editor has open. */
    readonly folder = path.join(this.scratch, 'programs');
    private server: ChildProcess | undefined;
    private browser: Browser | undefined;

    constructor(private readonly setup: Setup = {}) {}

    /** The saved text of a file in the open folder. */
    read(file: string): string {
        return readFileSync(path.join(this.folder, file), 'utf8');
    }

    /** Writes a file in the open folder, as another program would. */
    write(file: string, text: string): void {
        const target = path.join(this.folder, file);
        mkdirSync(path.dirname(target), { recursive: true });
        writeFileSync(target, text);
    }

    /** Writes settings, which VS Code reloads. Those that name paths count only in the machine's file. */
    configure(scope: 'User' | 'Machine', settings: object): void {
        const folder = path.join(this.scratch, 'data', scope);
        mkdirSync(folder, { recursive: true });
        writeFileSync(path.join(folder, 'settings.json'), JSON.stringify(settings));
    }

    async start(viewport = { width: 1600, height: 1000 }, deviceScaleFactor = 1): Promise<Workbench> {
        const [program, ...entry] = codeServer() ?? ['code-server'];
        const inScratch = (name: string) => path.join(this.scratch, name);
        const common = [...entry, '--user-data-dir', inScratch('data'), '--extensions-dir', inScratch('extensions')];
        const env = { ...process.env, XDG_CONFIG_HOME: inScratch('config'), XDG_DATA_HOME: inScratch('share'), EXTENSIONS_GALLERY: '{}' };
        cpSync('../programs', this.folder, { recursive: true });
        for (const [file, text] of Object.entries(this.setup.files ?? {})) {
            this.write(file, text);
        }
        this.configure('User', { ...SETTINGS, ...this.setup.settings });
        this.configure('Machine', {});
        execFileSync(program, [...common, '--install-extension', path.resolve('glassc.vsix'), '--force'], { env });

        // The extension host outlives the browser, so the server gets a process group that can be ended as one.
        const disabled = this.setup.isUntrusted ? DISABLED : [...DISABLED, 'workspace-trust'];
        const flags = [...SERVE, ...disabled.map((feature) => `--disable-${feature}`)];
        const server = (this.server = spawn(program, [...common, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] }));
        const url = await address(server.stdout);
        this.browser = await chromium.launch({
            executablePath: onPath('chromium'),
            // Chromium has no sandbox for root.
            chromiumSandbox: process.getuid?.() !== 0,
            args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
        });
        const workbench = new Workbench(await this.browser.newPage({ viewport, deviceScaleFactor }));
        await workbench.page.goto(`${url}?folder=${encodeURIComponent(this.folder)}`);
        await workbench.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
        return workbench;
    }

    async stop(): Promise<void> {
        await this.browser?.close();
        if (this.server?.pid !== undefined && this.server.exitCode === null) {
            process.kill(-this.server.pid, 'SIGKILL');
            await once(this.server, 'exit');
        }
        rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
    }
}
