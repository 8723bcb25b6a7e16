// Moving a view forward or back: through the passes, or through the steps of the allocator.

import type { LiveView } from './live';

export type Direction = 1 | -1;

/** Goes round the passes that change the code. */
async function stepPass(view: LiveView, by: Direction): Promise<void> {
    const whole = { view: 'passes', format: 'text', pass: undefined, compare: undefined, against: undefined } as const;
    const { changedBy = [] } = await view.fetch(whole);

    const shown = view.options.pass;
    const passes = (view.result?.passes ?? []).filter((pass) => pass === shown || changedBy.includes(pass));
    const from = shown === undefined ? (by > 0 ? -1 : 0) : passes.indexOf(shown);
    await view.setOptions({ pass: passes.at((from + by) % passes.length) });
}

export async function stepView(view: LiveView, by: Direction): Promise<void> {
    const steps = view.result?.steps;
    if (steps !== undefined) {
        // Before the first step, a text view lists them all. A picture starts at the first.
        const from = view.options.step ?? (view.result?.language === 'svg' ? 1 : 0);
        const step = Math.min(from + by, steps);
        return view.setOptions({ step: step > 0 ? step : undefined });
    }

    if (!view.result?.passes?.length) {
        throw new Error(`The view "${view.name}" has no passes or steps.`);
    }
    return stepPass(view, by);
}
