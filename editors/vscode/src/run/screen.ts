// Draws a program's output, and after it the line that is being typed. That line may wrap, and output may arrive while
// it is edited, so each change erases it and draws it again.

import { stripVTControlCharacters } from 'node:util';
import type { Line } from './line';

const TAB_STOP = 8;
const COMBINING = /\p{Mark}/u;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]|\p{EPres}/u;

/** A cell, with rows counted from the one on which the output ends. A full row ends in the column after its last. */
interface Cell {
    row: number;
    column: number;
}

export class Screen {
    columns = 80;
    /** Where the output ends. */
    private column = 0;
    /** The row of the cursor, while a typed line is drawn. */
    private cursorRow: number | undefined;

    constructor(private readonly send: (text: string) => void) {}

    get atLineStart(): boolean {
        return this.column === 0;
    }

    clear(): void {
        this.send('\x1bc');
        this.column = 0;
        this.cursorRow = undefined;
    }

    /** Adds to the output, in place of the typed line. */
    write(text: string): void {
        this.eraseLine();
        this.send(text.replaceAll('\n', '\r\n'));

        const lastBreak = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
        const lastLine = stripVTControlCharacters(text.slice(lastBreak + 1));
        this.column = this.after(lastBreak < 0 ? this.column : 0, lastLine).column;
    }

    drawLine({ characters, cursor }: Line): void {
        this.eraseLine();
        if (characters.length === 0) {
            return;
        }
        if (this.column >= this.columns) {
            this.write('\n');
        }

        // A space follows the text, so that there is always a cell for the cursor.
        const shown = [...characters, ' '];
        const end = this.after(this.column, shown);
        const before = this.after(this.column, shown.slice(0, cursor));
        const target = before.column < this.columns ? before : { row: before.row + 1, column: 0 };
        this.send(shown.join('') + move(end.row - target.row, target.column));
        this.cursorRow = target.row;
    }

    private eraseLine(): void {
        if (this.cursorRow !== undefined) {
            this.send(`${move(this.cursorRow, this.column)}\x1b[J`);
            this.cursorRow = undefined;
        }
    }

    /** Where text that starts in a column ends. */
    private after(column: number, text: Iterable<string>): Cell {
        const cell = { row: 0, column };
        for (const character of text) {
            if (character === '\t') {
                const nextStop = cell.column + TAB_STOP - (cell.column % TAB_STOP);
                cell.column = Math.max(cell.column, Math.min(nextStop, this.columns - 1));
            } else if (cell.column + width(character) > this.columns) {
                cell.row += 1;
                cell.column = width(character);
            } else {
                cell.column += width(character);
            }
        }
        return cell;
    }
}

function width(character: string): number {
    if (character < ' ' || COMBINING.test(character)) {
        return 0;
    }
    return WIDE.test(character) ? 2 : 1;
}

function move(rowsUp: number, column: number): string {
    return `${rowsUp > 0 ? `\x1b[${rowsUp}A` : ''}\x1b[${column + 1}G`;
}
