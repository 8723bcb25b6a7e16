// The settings that the server is told.

import * as vscode from 'vscode';
import type { Build } from '../protocol';

const COMPILER = ['dialect', 'target', 'opt', 'registers', 'includePaths', 'defines', 'sysroot', 'warnings'];
const FORMAT = ['indent', 'tabs', 'width'];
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

/** `switched` is what the user picked from the status item, which overrules the settings. */
export function serverSettings(switched: Partial<Build>): object {
    return {
        ...chosen('glassc', COMPILER),
        format: chosen('glassc.format', FORMAT),
        hints: chosen('glassc.hints', HINTS),
        ...switched,
    };
}

/** A setting that the user has just changed wins over what they picked before. */
export function withoutOverruled(switched: Partial<Build>, change: vscode.ConfigurationChangeEvent): Partial<Build> {
    const kept = Object.entries(switched).filter(([key]) => !change.affectsConfiguration(`glassc.${key}`));
    return Object.fromEntries(kept);
}
