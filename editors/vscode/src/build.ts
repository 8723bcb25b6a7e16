// The level, the target and the register limit: one choice, which every view and hint follows.

import * as vscode from 'vscode';
import { choose } from './choose';
import type { Choice } from './choose';
import { FEWEST_REGISTERS, LEVELS, MOST_REGISTERS, SMALL_TARGETS, TARGETS } from './protocol';
import type { Build } from './protocol';
import type { Server } from './server/connection';

const LEVEL_NAMES: Record<Build['opt'], string> = {
    0: 'no optimisation',
    1: 'the textbook passes',
    2: 'SSA, inlining and loop passes',
    3: 'speed at any size',
    s: 'small code, for firmware',
};

/** Each level of the present target and of the usual two, and the small machines at the present level. */
export function buildsNear(present: Partial<Build>): Build[] {
    const targets = new Set([...TARGETS, present.target ?? TARGETS[0]]);
    const smallTargets = SMALL_TARGETS.filter((target) => !targets.has(target));

    return [
        ...[...targets].flatMap((target) => LEVELS.map((opt) => ({ opt, target }))),
        ...smallTargets.map((target) => ({ opt: present.opt ?? 1, target })),
    ];
}

/** Such as `-O1 rv64`, or `-O1 rv64, 4 registers`. */
export function buildLabel({ opt, target, registers }: Partial<Build>): string {
    const level = opt === undefined ? undefined : `-O${opt}`;
    const label = [level, target].filter(Boolean).join(' ');
    return registers ? `${label}, ${registers} registers` : label;
}

export async function switchBuild(server: Server, source: vscode.Uri): Promise<void> {
    const builds = buildsNear(await server.build(source)).map((build) => ({
        label: buildLabel(build),
        description: LEVEL_NAMES[build.opt],
        run: () => server.switchBuild(build),
    }));

    // The builds come last, since they may be more than the menu shows at once.
    await choose('Optimisation level, target and register limit', [
        { label: 'Default', description: 'as the settings and glassc.toml say', run: () => server.switchBuild(undefined) },
        registerLimitChoice(server, source),
        ...builds,
    ]);
}

export function registerLimitChoice(server: Server, source: vscode.Uri): Choice {
    return { label: 'Limit the registers…', description: 'to see a small function spill', run: () => limitRegisters(server, source) };
}

function mistakeInLimit(text: string): string | undefined {
    const limit = Number(text);
    const isValid = /^\d+$/.test(text) && FEWEST_REGISTERS <= limit && limit <= MOST_REGISTERS;
    return text === '' || isValid ? undefined : `Give a whole number from ${FEWEST_REGISTERS} to ${MOST_REGISTERS}.`;
}

export async function limitRegisters(server: Server, source: vscode.Uri): Promise<void> {
    const { registers } = await server.build(source);
    const answer = await vscode.window.showInputBox({
        prompt: 'How many registers of each class may the allocator use? Leave it empty for all of them.',
        value: registers?.toString(),
        validateInput: (text) => mistakeInLimit(text.trim()),
    });

    if (answer !== undefined) {
        await server.switchBuild({ registers: answer.trim() === '' ? null : Number(answer) });
    }
}
