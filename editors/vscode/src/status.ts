// The status item: the level, target and register limit of the active program, a grammar's views, or that the server is down.

import * as vscode from 'vscode';
import { buildLabel } from './build';
import type { Server } from './server/connection';

/** `activeSource` names the program that the user is looking at, in the source or through a view. */
export function registerStatus(server: Server, activeSource: () => vscode.TextDocument | undefined): vscode.Disposable {
    const item = vscode.window.createStatusBarItem('build', vscode.StatusBarAlignment.Right, 100);
    item.name = 'glassc';

    function show(text: string, tooltip: string, command: string): void {
        Object.assign(item, { text, tooltip, command });
        item.backgroundColor = server.failed ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
        item.show();
    }

    async function update(): Promise<void> {
        const source = activeSource();
        const served = source !== undefined && server.serves(source);
        void vscode.commands.executeCommand('setContext', 'glassc.served', served);
        if (!served) {
            void vscode.commands.executeCommand('setContext', 'glassc.notCompiled', false);
            item.hide();
        } else if (server.failed) {
            show('$(error) glassc', 'The server is not running. Click to restart it.', 'glassc.restart');
        } else {
            const build = await server.build(source.uri);
            if (source !== activeSource()) {
                return;
            }

            void vscode.commands.executeCommand('setContext', 'glassc.notCompiled', build.opt === undefined);
            if (build.opt === undefined) {
                show('$(open-preview) Views', 'glassc: show a view of this file', 'glassc.showView');
            } else {
                show(
                    `$(chip) ${buildLabel(build)}`,
                    'glassc: switch the optimisation level, target or register limit',
                    'glassc.switchBuild',
                );
            }
        }
    }

    // An edit or a restart can overtake the request; either brings another update.
    const refresh = () => void update().catch((error: unknown) => server.log.debug(String(error)));
    refresh();
    return vscode.Disposable.from(
        item,
        server.onDidAnalyse(refresh),
        server.onDidChangeState(refresh),
        vscode.window.onDidChangeActiveTextEditor(refresh),
        vscode.window.tabGroups.onDidChangeTabs(refresh),
    );
}
