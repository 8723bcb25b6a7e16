//! The conversions of `scanf`.
//!
//! A format is a list of directives, which are followed until one fails:
//!
//! ```text
//! format     "%d, %s"
//! input      "12,  ab"
//! %d         reads 12 and stores it
//! ,          must be the next byte
//! a space    skips any spaces
//! %s         reads "ab" and stores it
//! ```

use super::call::{Libc, Reply, VariadicList, reply_number};
use super::conversion::{Modifier, eat, take_count, take_position};
use super::ctype::is_space;
use super::errno::Errno;
use super::numeral::{self, Cursor, Range, Source};
use super::stdlib::allocate;
use super::streams::EOF;
use crate::interpret::fault::{Step, misuse};
use crate::interpret::value::{Contents, Value};

/// What is read.
pub(super) enum Input {
    Standard,
    String(Value),
}

/// `"%" [number "$"] ["*"] [width] ["m"] [modifier] letter`
struct Conversion {
    position: Option<usize>,
    is_stored: bool,
    width: usize,
    /// Whether the text goes into a new block, whose address is stored.
    allocates: bool,
    kind: Kind,
    /// The size of the number, or of each character.
    bytes: usize,
}

enum Kind {
    Percent,
    Integer { radix: u32, range: Range },
    Pointer,
    Real,
    Count,
    Characters,
    Word,
    Set(Box<[bool; 256]>),
}

impl Kind {
    /// The kind that a letter stands for. After `[`, this takes the set from the format.
    fn of(letter: u8, format: &mut &[u8], integer_bytes: usize) -> Step<Self> {
        let signed = |radix| Kind::Integer {
            radix,
            range: Range::signed(integer_bytes),
        };
        let unsigned = |radix| Kind::Integer {
            radix,
            range: Range::unsigned(integer_bytes),
        };

        Ok(match letter {
            b'%' => Kind::Percent,
            b'd' => signed(10),
            b'i' => signed(0),
            b'u' => unsigned(10),
            b'o' => unsigned(8),
            b'x' | b'X' => unsigned(16),
            b'p' => Kind::Pointer,
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => Kind::Real,
            b'n' => Kind::Count,
            b'c' => Kind::Characters,
            b's' => Kind::Word,
            b'[' => Kind::Set(Box::new(take_set(format)?)),
            _ => return misuse(format!("`%{}` is not a conversion", letter.escape_ascii())),
        })
    }
}

/// What a conversion has read, as it is to be stored.
struct Field {
    bytes: Vec<u8>,
    is_out_of_range: bool,
}

/// Why the reading stops before the end of the format.
enum Failure {
    EndOfInput,
    Mismatch,
}

struct Scanner<'a, 'p> {
    libc: &'a mut Libc<'p>,
    /// What is left of the string, or `None` for standard input.
    text: Option<&'a [u8]>,
    /// How many bytes have been read, which `%n` stores.
    taken: usize,
    /// How many conversions have been stored.
    assigned: i32,
    /// For a conversion with a position, such as `%2$d`.
    all_arguments: VariadicList,
    /// For the other conversions.
    unused_arguments: VariadicList,
}

/// Returns how many conversions were stored, or `EOF` if the input ended before the first.
pub(super) fn scan(libc: &mut Libc<'_>, input: Input, format: Value, list: VariadicList) -> Reply {
    let format = libc.string(format)?;
    let text = match input {
        Input::Standard => None,
        Input::String(start) => Some(libc.string(start)?),
    };

    let mut scanner = Scanner {
        libc,
        text: text.as_deref(),
        taken: 0,
        assigned: 0,
        all_arguments: list,
        unused_arguments: list,
    };

    let mut format = format.as_slice();
    while !format.is_empty() {
        match scanner.directive(&mut format)? {
            None => {}
            Some(Failure::EndOfInput) if scanner.assigned == 0 => return reply_number(EOF),
            Some(_) => break,
        }
    }
    reply_number(scanner.assigned)
}

impl Scanner<'_, '_> {
    fn read<T>(&mut self, read: impl FnOnce(&mut Cursor<'_>) -> T) -> T {
        let source: &mut dyn Source = match &mut self.text {
            Some(text) => text,
            None => &mut *self.libc,
        };
        let mut cursor = Cursor::new(source);
        cursor.taken = self.taken;

        let result = read(&mut cursor);
        self.taken = cursor.taken;
        result
    }

    /// Follows the first directive of the format: a space, another byte, or a conversion.
    fn directive(&mut self, format: &mut &[u8]) -> Step<Option<Failure>> {
        match format.split_off_first() {
            Some(b'%') => {}
            Some(&byte) if !is_space(byte) => {
                return Ok(self.read(|cursor| expect(cursor, byte)).err());
            }
            _ => {
                self.read(|cursor| cursor.skip_spaces());
                return Ok(None);
            }
        }

        let conversion = Conversion::take(format, self.libc.word)?;
        match self.read(|cursor| conversion.read(cursor)) {
            Ok(field) => {
                self.store(&conversion, &field)?;
                Ok(None)
            }
            Err(failure) => Ok(Some(failure)),
        }
    }

    fn store(&mut self, conversion: &Conversion, field: &Field) -> Step {
        if field.is_out_of_range {
            self.libc.set_errno(Errno::Range)?;
        }
        if !conversion.is_stored {
            return Ok(());
        }

        let word = self.libc.word;
        let mut target = match conversion.position {
            Some(position) => {
                let offset = position.saturating_mul(word) as i64;
                let address = self.all_arguments.0.plus(offset);
                self.libc.machine.load(address, word)?
            }
            None => self.unused_arguments.next_pointer(self.libc)?,
        };
        if conversion.allocates {
            let block = allocate(self.libc, field.bytes.len() as u64, 1, Contents::Unset)?;
            self.libc.machine.store(target, word, block)?;
            target = block;
        }

        if !matches!(conversion.kind, Kind::Count) {
            self.assigned += 1;
        }
        self.libc.machine.store_bytes(target, &field.bytes)
    }
}

fn expect(cursor: &mut Cursor<'_>, wanted: u8) -> Result<(), Failure> {
    if cursor.peek(0).is_none() {
        return Err(Failure::EndOfInput);
    }

    match cursor.take_if(|byte| byte == wanted) {
        Some(_) => Ok(()),
        None => Err(Failure::Mismatch),
    }
}

impl Conversion {
    /// Takes what follows a `%`.
    fn take(format: &mut &[u8], word: usize) -> Step<Self> {
        let position = take_position(format);
        let is_stored = !eat(format, b'*');
        let width = take_count(format).filter(|&width| width > 0);
        let allocates = eat(format, b'm');
        let modifier = Modifier::take(format);
        let Some(&letter) = format.split_off_first() else {
            return misuse("the format ends inside a conversion");
        };

        let integer_bytes = modifier.integer_bytes(word);
        // An integer is read as a `long` or a `long long`, and then cut to its size.
        let kind = Kind::of(letter, format, integer_bytes.max(word))?;
        let bytes = match (&kind, modifier) {
            (Kind::Integer { .. } | Kind::Count, _) => integer_bytes,
            (Kind::Pointer, _) => word,
            (Kind::Real, Modifier::Long) => 8,
            (Kind::Real, Modifier::LongLong | Modifier::LongDouble) => 16,
            (Kind::Real, _) | (_, Modifier::Long) => 4,
            _ => 1,
        };

        Ok(Self {
            position,
            is_stored: is_stored && letter != b'%',
            width: width.unwrap_or(if letter == b'c' { 1 } else { usize::MAX }),
            allocates,
            kind,
            bytes,
        })
    }

    fn read(&self, cursor: &mut Cursor<'_>) -> Result<Field, Failure> {
        if !matches!(self.kind, Kind::Count | Kind::Characters | Kind::Set(_)) {
            cursor.skip_spaces();
        }
        if !matches!(self.kind, Kind::Count) && cursor.peek(0).is_none() {
            return Err(Failure::EndOfInput);
        }

        cursor.width = self.width;
        let field = match &self.kind {
            Kind::Percent => cursor.take_word("%").then(|| self.number(0, false)),
            Kind::Count => Some(self.number(cursor.taken as u128, false)),
            Kind::Integer { radix, range } => self.integer(cursor, *radix, *range),
            Kind::Pointer if cursor.take_word("(nil)") => Some(self.number(0, false)),
            Kind::Pointer => self.integer(cursor, 16, Range::unsigned(self.bytes)),
            Kind::Real => numeral::scanned_real(cursor, self.bytes)
                .map(|real| self.number(real.bits, real.is_out_of_range)),
            Kind::Characters => self.text(cursor.take_while(|_| true)),
            Kind::Word => self.text(cursor.take_while(|byte| !is_space(byte))),
            Kind::Set(set) => self.text(cursor.take_while(|byte| set[usize::from(byte)])),
        };
        field.ok_or(Failure::Mismatch)
    }

    fn integer(&self, cursor: &mut Cursor<'_>, radix: u32, range: Range) -> Option<Field> {
        let value = numeral::scanned_integer(cursor, radix)?;
        let fitted = range.fit(value);
        Some(self.number(fitted as u128, fitted != value))
    }

    fn number(&self, bits: u128, is_out_of_range: bool) -> Field {
        let bytes = bits.to_le_bytes()[..self.bytes].to_vec();
        Field {
            bytes,
            is_out_of_range,
        }
    }

    /// In the "C" locale, only ASCII can become wide characters.
    fn text(&self, mut text: Vec<u8>) -> Option<Field> {
        if text.is_empty() || self.bytes > 1 && !text.is_ascii() {
            return None;
        }
        if !matches!(self.kind, Kind::Characters) {
            text.push(0);
        }

        let widened = |byte| u32::from(byte).to_le_bytes().into_iter().take(self.bytes);
        let bytes = text.into_iter().flat_map(widened).collect();
        Some(Field {
            bytes,
            is_out_of_range: false,
        })
    }
}

/// The set that follows `%[`. A `]` at its start is a member.
fn take_set(format: &mut &[u8]) -> Step<[bool; 256]> {
    let is_inverted = eat(format, b'^');
    let Some(end) = format.iter().skip(1).position(|&byte| byte == b']') else {
        return misuse("`%[` has no `]`");
    };
    let mut members = &format[..=end];
    *format = &format[end + 2..];

    let mut set = [is_inverted; 256];
    loop {
        let (low, high, length) = match *members {
            [low, b'-', high, ..] if low <= high => (low, high, 3),
            [member, ..] => (member, member, 1),
            [] => return Ok(set),
        };
        set[low.into()..=high.into()].fill(!is_inverted);
        members = &members[length..];
    }
}
