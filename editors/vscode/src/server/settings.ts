// The settings that the server is told.

import * as vscode from 'vscode';
import type { Build } from '../protocol';

const HINTS = ['locations', 'functions', 'parameters', 'constants', 'remarks', 'counts', 'conversions', 'live'];

/** Only what the user has set: a default sent from here would overrule glassc.toml. */
function chosen(section: string, keys: string[]): Record<string, unknown> {
    const configuration = vscode.workspace.getConfiguration(section);
    const entries = keys.map((key) => {
        const values = configuration.inspect(key);
        const isSet = (values?.workspaceValue ?? values?.globalValue ?? null) !== null;
        return [key, isSet ? configuration.get(key) : undefined] as const;
    });
    return Object.fromEntries(entries);
}

/** `switched` is the level and target picked in this window, which overrule the settings. */
export function serverSettings(switched: Partial<Build>): object {
    return {
        ...chosen('glassc', ['dialect', 'target', 'opt', 'includePaths', 'defines', 'sysroot', 'warnings']),
        format: chosen('glassc.format', ['indent', 'tabs', 'width']),
        hints: chosen('glassc.hints', HINTS),
        ...switched,
    };
}
