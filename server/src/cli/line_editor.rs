//! Typed input for a run in an editor's terminal. The system's own line editing knows no arrow
//! keys.
//!
//! The terminal passes on each key at once, and does not echo it. While the program waits for
//! input, the keys edit a line that follows the output. That line may wrap, so each change erases
//! it and draws it again.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read, Write};

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use unicode_width::UnicodeWidthChar;

use super::screen::Screen;

const ESCAPE: u8 = 0x1b;
const TAB_STOP: usize = 8;
/// For a terminal that does not tell.
const USUAL_COLUMNS: usize = 80;

enum Key {
    Character(char),
    Enter,
    EndOfInput,
    Left,
    Right,
    Home,
    End,
    Up,
    Down,
    Backspace,
    Delete,
    EraseToStart,
    Other,
}

#[derive(Default)]
struct Line {
    characters: Vec<char>,
    /// How many characters are before the cursor.
    cursor: usize,
    history: Vec<String>,
    /// The position there that Up and Down have reached.
    recalled: usize,
}

impl Line {
    fn press(&mut self, key: Key) {
        match key {
            Key::Character(character) => {
                self.characters.insert(self.cursor, character);
                self.cursor += 1;
            }
            Key::Left => self.cursor = self.cursor.saturating_sub(1),
            Key::Right => self.cursor = self.characters.len().min(self.cursor + 1),
            Key::Home => self.cursor = 0,
            Key::End => self.cursor = self.characters.len(),
            Key::Up if self.recalled > 0 => self.recall(self.recalled - 1),
            Key::Down if self.recalled < self.history.len() => self.recall(self.recalled + 1),
            Key::Backspace => self.erase_from(self.cursor.saturating_sub(1)),
            Key::EraseToStart => self.erase_from(0),
            Key::Delete if self.cursor < self.characters.len() => {
                self.characters.remove(self.cursor);
            }
            _ => {}
        }
    }

    fn erase_from(&mut self, start: usize) {
        self.characters.drain(start..self.cursor);
        self.cursor = start;
    }

    fn recall(&mut self, position: usize) {
        self.recalled = position;
        self.characters = self
            .history
            .get(position)
            .iter()
            .flat_map(|line| line.chars())
            .collect();
        self.cursor = self.characters.len();
    }

    /// Gives the text, and starts a new line.
    fn take(&mut self) -> String {
        let text = String::from_iter(&self.characters);
        if !text.is_empty() {
            self.history.push(text.clone());
        }
        self.recall(self.history.len());
        text
    }
}

/// A place on the screen. A full row ends in the column after its last.
#[derive(Clone, Copy, Default)]
struct Cell {
    row: usize,
    column: usize,
}

impl Cell {
    /// Where text that starts here ends.
    fn after(mut self, text: impl IntoIterator<Item = char>, columns: usize) -> Self {
        for character in text {
            let width = character.width().unwrap_or(0);
            if character == '\t' {
                let next_stop = (self.column + 1).next_multiple_of(TAB_STOP);
                self.column = self.column.max(next_stop.min(columns - 1));
            } else if self.column + width > columns {
                self = Self {
                    row: self.row + 1,
                    column: width,
                };
            } else {
                self.column += width;
            }
        }
        self
    }

    /// What takes the cursor here from a row that is not above.
    fn reached_from(self, row: usize) -> String {
        format!(
            "{}\x1b[{}G",
            "\x1b[A".repeat(row - self.row),
            self.column + 1
        )
    }
}

pub(super) struct LineEditor<'a> {
    keys: Box<dyn BufRead>,
    screen: &'a Screen,
    /// The terminal's settings, which are put back at the end.
    original: Termios,
    line: Line,
    /// What takes the drawn line off the screen.
    eraser: String,
    unread: VecDeque<u8>,
}

impl<'a> LineEditor<'a> {
    /// `keys` is standard input. It is given back as it is unless that and the output are a
    /// terminal.
    pub(super) fn around(keys: Box<dyn BufRead>, screen: &'a Screen) -> Box<dyn BufRead + 'a> {
        match take_over_terminal() {
            Some(original) => Box::new(Self {
                keys,
                screen,
                original,
                line: Line::default(),
                eraser: String::new(),
                unread: VecDeque::new(),
            }),
            None => keys,
        }
    }

    /// It is empty at the end of the input.
    fn read_typed_line(&mut self) -> io::Result<String> {
        let ending = loop {
            match self.key()? {
                Key::Enter => break "\n",
                Key::EndOfInput => break "",
                key => self.line.press(key),
            }
            self.draw();
        };

        let text = self.line.take() + ending;
        _ = write!(io::stdout(), "{}", std::mem::take(&mut self.eraser));
        let mut output = self.screen.output();
        _ = output
            .write_all(text.as_bytes())
            .and_then(|()| output.flush());
        Ok(text)
    }

    fn draw(&mut self) {
        let size = termios::tcgetwinsize(io::stdout()).ok();
        let columns = size
            .map(|size| size.ws_col.into())
            .filter(|&columns| columns > 0);
        let columns = columns.unwrap_or(USUAL_COLUMNS);
        let wrapped = |cell: Cell| {
            if cell.column < columns {
                cell
            } else {
                Cell {
                    row: cell.row + 1,
                    column: 0,
                }
            }
        };

        let Line {
            characters, cursor, ..
        } = &self.line;
        let prompt_end = Cell::default().after(self.screen.last_line().chars(), columns);
        let cursor = wrapped(prompt_end.after(characters[..*cursor].iter().copied(), columns));
        // A space follows the text, so that there is always a cell for the cursor.
        let shown = String::from_iter(characters) + " ";
        let end = prompt_end.after(shown.chars(), columns);

        let mut output = io::stdout();
        _ = write!(
            output,
            "{}{shown}{}",
            self.eraser,
            cursor.reached_from(end.row)
        );
        _ = output.flush();
        self.eraser = wrapped(prompt_end).reached_from(cursor.row) + "\x1b[J";
    }

    fn byte(&mut self) -> io::Result<u8> {
        // Ctrl-D is a key like any other here, so the keys end only when the terminal has been
        // closed.
        let byte = *self
            .keys
            .fill_buf()?
            .first()
            .ok_or(ErrorKind::Interrupted)?;
        self.keys.consume(1);
        Ok(byte)
    }

    fn key(&mut self) -> io::Result<Key> {
        Ok(match self.byte()? {
            b'\n' | b'\r' => Key::Enter,
            0x01 => Key::Home,
            0x04 => Key::EndOfInput,
            0x05 => Key::End,
            0x08 | 0x7f => Key::Backspace,
            0x15 => Key::EraseToStart,
            ESCAPE => self.escape_sequence()?,
            first @ (b'\t' | b' '..) => {
                let mut bytes = vec![first];
                for _ in 1..first.leading_ones() {
                    bytes.push(self.byte()?);
                }
                String::from_utf8_lossy(&bytes)
                    .chars()
                    .next()
                    .map_or(Key::Other, Key::Character)
            }
            _ => Key::Other,
        })
    }

    fn escape_sequence(&mut self) -> io::Result<Key> {
        if !matches!(self.keys.fill_buf()?, [b'[' | b'O', ..]) {
            return Ok(Key::Other);
        }
        self.keys.consume(1);

        let mut sequence = vec![self.byte()?];
        while sequence[sequence.len() - 1] < b'@' {
            sequence.push(self.byte()?);
        }
        Ok(match sequence.as_slice() {
            b"A" => Key::Up,
            b"B" => Key::Down,
            b"C" => Key::Right,
            b"D" => Key::Left,
            b"H" | b"1~" => Key::Home,
            b"F" | b"4~" => Key::End,
            b"3~" => Key::Delete,
            _ => Key::Other,
        })
    }
}

/// Turns off the terminal's own editing and echo, and gives the settings that it had.
fn take_over_terminal() -> Option<Termios> {
    let original = termios::tcgetattr(io::stdin())
        .ok()
        .filter(|_| io::stdout().is_terminal())?;

    let mut settings = original.clone();
    settings.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    settings.special_codes[SpecialCodeIndex::VMIN] = 1;
    settings.special_codes[SpecialCodeIndex::VTIME] = 0;
    termios::tcsetattr(io::stdin(), OptionalActions::Now, &settings).ok()?;
    Some(original)
}

impl Drop for LineEditor<'_> {
    fn drop(&mut self) {
        _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &self.original);
    }
}

impl BufRead for LineEditor<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.unread = self.read_typed_line()?.into_bytes().into();
        }
        self.unread.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.unread.consume(count);
    }
}

impl Read for LineEditor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.unread.read(buffer)
    }
}
