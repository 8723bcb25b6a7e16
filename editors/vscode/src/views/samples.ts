// The sample that views scan or parse. Each source has one, so its views all show the same input.

import * as path from 'node:path';
import * as vscode from 'vscode';

/** Typed into a box, or else the text of a file, saved or not. */
export type Sample = { text: string } | { file: string };

const PREFIX = 'sample ';
/** A button shows no more of a sample than this. */
const LONGEST_LABEL = 30;

export class Samples implements vscode.Disposable {
    private readonly changed = new vscode.EventEmitter<vscode.Uri>();
    /** Gives the source whose sample has changed. */
    readonly onDidChange = this.changed.event;
    private readonly subscription = vscode.workspace.onDidChangeTextDocument(({ document }) => this.followFile(document.uri));

    constructor(private readonly memory: vscode.Memento) {}

    get(source: vscode.Uri): Sample | undefined {
        return this.memory.get(PREFIX + source.toString());
    }

    set(source: vscode.Uri, sample: Sample | undefined): void {
        void this.memory.update(PREFIX + source.toString(), sample);
        this.changed.fire(source);
    }

    async text(source: vscode.Uri): Promise<string | undefined> {
        const sample = this.get(source);
        if (sample && 'file' in sample) {
            const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(sample.file));
            return document.getText();
        }
        return sample?.text;
    }

    /** Such as `input: id + id` or `input from sum.sy`. */
    label(source: vscode.Uri): string {
        const sample = this.get(source);
        if (!sample) {
            return 'input…';
        }
        if ('file' in sample) {
            return `input from ${path.posix.basename(vscode.Uri.parse(sample.file).path)}`;
        }

        const line = oneLine(sample.text);
        return `input: ${line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL)}…` : line}`;
    }

    /** Opens a box at the top of the window. The views follow each key. */
    edit(source: vscode.Uri): void {
        const sample = this.get(source);
        const box = vscode.window.createInputBox();
        box.title = `Input for ${path.posix.basename(source.path)}`;
        box.prompt = 'The view follows as you type. For several lines, choose a file with the button.';
        box.value = sample && 'text' in sample ? oneLine(sample.text) : '';
        box.buttons = [{ iconPath: new vscode.ThemeIcon('go-to-file'), tooltip: 'Take the input from a file' }];

        box.onDidChangeValue((text) => this.set(source, { text }));
        box.onDidTriggerButton(() => this.chooseFile(source));
        box.onDidAccept(() => box.hide());
        box.onDidHide(() => box.dispose());
        box.show();
    }

    async chooseFile(source: vscode.Uri): Promise<void> {
        const defaultUri = source.scheme === 'file' ? vscode.Uri.joinPath(source, '..') : undefined;
        const chosen = await vscode.window.showOpenDialog({ defaultUri, title: 'Take the input from this file' });
        if (chosen?.[0]) {
            this.set(source, { file: chosen[0].toString() });
        }
    }

    private followFile(file: vscode.Uri): void {
        for (const key of this.memory.keys().filter((stored) => stored.startsWith(PREFIX))) {
            const sample = this.memory.get<Sample>(key);
            if (sample && 'file' in sample && sample.file === file.toString()) {
                this.changed.fire(vscode.Uri.parse(key.slice(PREFIX.length)));
            }
        }
    }

    dispose(): void {
        vscode.Disposable.from(this.changed, this.subscription).dispose();
    }
}

function oneLine(text: string): string {
    return text.replaceAll(/\r?\n/g, ' ');
}
