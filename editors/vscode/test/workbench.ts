// What a user does and sees in VS Code's window.

import assert from 'node:assert/strict';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FrameLocator, Locator, Page } from 'playwright-core';

/** Generous, for a busy machine: a wait ends as soon as it is met. */
const PATIENCE_MS = 120_000;
/** For one step of something that is tried again. */
const STEP_MS = 10_000;

/** Repeats an assertion until it holds. */
export async function eventually(assertion: () => Promise<void> | void): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
        try {
            await assertion();
            return;
        } catch (error) {
            if (Date.now() > deadline) {
                throw error;
            }
            await sleep(150);
        }
    }
}

export class Workbench {
    constructor(readonly page: Page) {
        page.setDefaultTimeout(PATIENCE_MS);
    }

    get source(): Locator {
        return this.page.locator('.editor-instance .monaco-editor[data-uri^="vscode-remote:"]');
    }

    get view(): Locator {
        return this.page.locator('.editor-instance .monaco-editor[data-uri^="glassc-view:"]');
    }

    get graph(): FrameLocator {
        return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    }

    get terminal(): Locator {
        return this.page.locator('.terminal-wrapper.active .xterm-rows');
    }

    status(text: string | RegExp): Locator {
        return this.page.locator('.statusbar-item', { hasText: text });
    }

    /** The red squiggles in the source. */
    get errors(): Locator {
        return this.source.locator('.squiggly-error');
    }

    lens(editor: Locator, title: string | RegExp): Locator {
        return editor.locator('.codelens-decoration a:visible', { hasText: title }).first();
    }

    word(editor: Locator, text: RegExp): Locator {
        return editor.locator('.view-line span > span', { hasText: text }).first();
    }

    /** Waits until the text in sight matches. */
    shows(editor: Locator, pattern: RegExp): Promise<void> {
        return eventually(async () => assert.match(await this.text(editor), pattern));
    }

    /** Waits until the text in sight does not match. */
    lacks(editor: Locator, pattern: RegExp): Promise<void> {
        return eventually(async () => assert.doesNotMatch(await this.text(editor), pattern));
    }

    /** The lines of an editor that are in sight, inlay hints included. */
    async text(editor: Locator): Promise<string> {
        const lines = await editor
            .locator('.view-lines > .view-line')
            .evaluateAll((found) => found.map((line) => ({ top: (line as HTMLElement).offsetTop, text: line.textContent })));
        return lines
            .sort((a, b) => a.top - b.top)
            .map(({ text }) => text.replaceAll('\u00a0', ' '))
            .join('\n');
    }

    /** The text of the lines that are marked as the cursor's counterpart. */
    linkedLines(editor: Locator): Promise<string[]> {
        return editor.evaluate((root) => {
            const top = (element: Element) => Math.round(element.getBoundingClientRect().top);
            const marks = [...root.querySelectorAll('.view-overlays .cdr')]
                .filter((mark) => getComputedStyle(mark).borderLeftWidth === '2px')
                .map(top);
            return [...root.querySelectorAll('.view-line')]
                .filter((line) => marks.includes(top(line)))
                .map((line) => line.textContent.replaceAll('\u00a0', ' ').trim());
        });
    }

    /** Chooses from the quick pick that is open. */
    async pick(label: string, timeout = PATIENCE_MS): Promise<void> {
        const hasText = new RegExp(`^\\s*${label.replaceAll(/[^\w ]/g, '\\$&')}$`);
        await this.page.locator('.quick-input-list .label-name:visible', { hasText }).first().click({ timeout });
    }

    /** A command appears only once its conditions hold, so the palette is opened until it does. */
    async command(title: string): Promise<void> {
        await eventually(async () => {
            await this.page.keyboard.press('F1');
            await this.page.locator('.quick-input-box input').fill(`>${title}`, { timeout: STEP_MS });
            await this.pick(title, STEP_MS);
        });
    }

    async showView(name: string, form: 'picture' | 'text'): Promise<void> {
        await this.command('glassc: Show View…');
        await this.pickView(name, form);
    }

    /** Picks the first entry with this name, which is the picture if the view has one, or else the last, which is the text. */
    async pickView(name: string, form: 'picture' | 'text'): Promise<void> {
        await this.page.locator('.quick-input-box input[placeholder^="Open a view"]').fill(name);

        const entries = this.page.locator('.quick-input-list .label-name', { hasText: new RegExp(`^\\s*${name}$`) });
        await entries.first().waitFor();
        await (form === 'picture' ? entries.first() : entries.last()).click();
    }

    tab(title: string | RegExp): Locator {
        return this.page.locator('.tabs-container .tab', { hasText: title });
    }

    /** The Explorer's row of a file or folder, after opening the folders above it. */
    async row(file: string): Promise<Locator> {
        const rows = this.page.locator('.explorer-folders-view .monaco-list-row');
        const named = (name: string) => rows.filter({ has: this.page.getByText(name, { exact: true }) });

        for (const folder of file.split('/').slice(0, -1)) {
            // While it refreshes, the Explorer may take a click only as a selection.
            const expanded = named(folder).and(this.page.locator('[aria-expanded="true"]'));
            await eventually(async () => {
                if ((await expanded.count()) === 0) {
                    await named(folder).click({ timeout: STEP_MS });
                }
                await expanded.waitFor({ timeout: STEP_MS });
            });
        }
        return named(path.basename(file));
    }

    /** Opens a file with a double click, so that its tab stays. */
    async open(file: string): Promise<void> {
        await (await this.row(file)).dblclick();
        await this.page.locator(`.monaco-editor.focused[data-uri$="/${file}"] .view-line`).first().waitFor();
    }

    /** Opens a file with a single click, in a tab that the next such file replaces. */
    async preview(file: string): Promise<void> {
        await (await this.row(file)).click();
        await this.page.locator(`.monaco-editor[data-uri$="/${file}"] .view-line`).first().waitFor();
    }

    /** Renames a file or folder in the Explorer. */
    async renameFile(file: string, name: string): Promise<void> {
        const box = this.page.locator('.explorer-folders-view input');
        await eventually(async () => {
            await (await this.row(file)).click({ button: 'right', timeout: STEP_MS });
            await this.page.getByRole('menuitem', { name: 'Rename' }).waitFor({ timeout: STEP_MS });
            await this.page.keyboard.press('Escape');
            await this.page.keyboard.press('F2');
            await box.fill(name, { timeout: STEP_MS });
        });
        await box.press('Enter');
        await (await this.row(path.join(path.dirname(file), name))).waitFor();
    }

    async reload(): Promise<void> {
        const loaded = this.page.waitForEvent('load');
        await this.command('Developer: Reload Window');
        await loaded;
        await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    }

    async goTo(line: number, column: number): Promise<void> {
        await this.source.locator('.native-edit-context, textarea.inputarea').first().focus();
        await this.page.keyboard.press('Control+g');
        await this.page.locator('.quick-input-box input').fill(`:${line}:${column}`);
        await this.page.locator('.quick-input-list', { hasText: `line ${line}` }).waitFor();
        await this.page.keyboard.press('Enter');
        await this.status(`Ln ${line}, Col ${column}`).waitFor();
    }

    async hover(word: Locator, expected: string | RegExp): Promise<void> {
        await eventually(async () => {
            await this.page.mouse.move(0, 0);
            await word.hover({ timeout: STEP_MS });
            await this.page.locator('.monaco-hover:visible', { hasText: expected }).waitFor({ timeout: STEP_MS });
        });
        await this.page.mouse.move(0, 0);
    }

    /** Throws away edits and closes every tab. */
    async reset(): Promise<void> {
        await this.page.keyboard.press('Escape');
        const unsaved = this.page.locator('.tab.dirty');
        await eventually(async () => {
            if ((await unsaved.count()) > 0) {
                await unsaved.first().click({ timeout: STEP_MS });
                await this.command('File: Revert File');
            }
            assert.equal(await unsaved.count(), 0);
        });
        await this.command('View: Close All Editor Groups');
        await this.page.locator('.tabs-container .tab').first().waitFor({ state: 'detached' });
    }
}
