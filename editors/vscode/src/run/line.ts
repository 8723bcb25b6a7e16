// The line that the user is typing for a program, and what each key does to it.

const LEFT = ['\x1b[D', '\x1bOD'];
const RIGHT = ['\x1b[C', '\x1bOC'];
const UP = ['\x1b[A', '\x1bOA'];
const DOWN = ['\x1b[B', '\x1bOB'];
const HOME = ['\x1b[H', '\x1bOH', '\x1b[1~', '\x01'];
const END = ['\x1b[F', '\x1bOF', '\x1b[4~', '\x05'];
const BACKSPACE = ['\x7f', '\b'];
const DELETE = '\x1b[3~';
const ERASE_TO_START = '\x15';

/** Splits what a terminal sends into keys: escape sequences, and single characters. */
export function keysOf(input: string): string[] {
    // eslint-disable-next-line no-control-regex -- A terminal's keys are made of control characters.
    return input.match(/\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b.|\r\n|./gsu) ?? [];
}

export class Line {
    characters: string[] = [];
    /** How many characters are before the cursor. */
    cursor = 0;
    /** The lines that have been entered, in this run and those before it. */
    private readonly history: string[] = [];
    /** The position there that Up and Down have reached. */
    private recalled = 0;

    /** A key that means nothing here is ignored. */
    press(key: string): void {
        if (LEFT.includes(key)) {
            this.cursor = Math.max(this.cursor - 1, 0);
        } else if (RIGHT.includes(key)) {
            this.cursor = Math.min(this.cursor + 1, this.characters.length);
        } else if (HOME.includes(key)) {
            this.cursor = 0;
        } else if (END.includes(key)) {
            this.cursor = this.characters.length;
        } else if (UP.includes(key)) {
            this.recall(this.recalled - 1);
        } else if (DOWN.includes(key)) {
            this.recall(this.recalled + 1);
        } else if (BACKSPACE.includes(key)) {
            this.eraseBack(Math.min(this.cursor, 1));
        } else if (key === ERASE_TO_START) {
            this.eraseBack(this.cursor);
        } else if (key === DELETE) {
            this.characters.splice(this.cursor, 1);
        } else if (key >= ' ' || key === '\t') {
            this.characters.splice(this.cursor++, 0, key);
        }
    }

    /** Gives the text, and starts a new line. */
    take(): string {
        const text = this.characters.splice(0).join('');
        if (text !== '') {
            this.history.push(text);
        }
        this.cursor = 0;
        this.recalled = this.history.length;
        return text;
    }

    private eraseBack(count: number): void {
        this.cursor -= count;
        this.characters.splice(this.cursor, count);
    }

    private recall(position: number): void {
        if (position >= 0 && position <= this.history.length) {
            this.recalled = position;
            this.characters = Array.from(this.history[position] ?? '');
            this.cursor = this.characters.length;
        }
    }
}
