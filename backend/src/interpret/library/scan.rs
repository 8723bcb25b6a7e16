//! The conversions of `scanf`.

use super::numeral::{self, Cursor, Source};
use super::{
    Modifier, Process, Reply, Step, Value, VariadicList, eat, is_space, misuse, number, take_count,
};

/// What a conversion has read, as it is to be stored.
struct Field {
    bytes: Vec<u8>,
    is_counted: bool,
}

/// Reads from the string at `text`, or without one from standard input.
pub(super) fn scan(
    process: &mut Process<'_>,
    text: Option<Value>,
    format: Value,
    mut list: VariadicList,
) -> Reply {
    let (format, text) = (
        process.string(format)?,
        text.map(|text| process.string(text)).transpose()?,
    );
    let (mut format, mut text) = (format.as_slice(), text.as_deref());
    let (mut assigned, mut taken) = (0, 0);
    while let Some(&byte) = format.split_off_first() {
        let is_conversion = byte == b'%' && !eat(&mut format, b'%');
        let is_stored = is_conversion && !eat(&mut format, b'*');
        let width = is_conversion.then(|| take_count(&mut format)).flatten();
        let modifier = if is_conversion {
            Modifier::take(&mut format)
        } else {
            Modifier::None
        };
        let sizes = (modifier.integer_bytes(process), process.memory.word);
        let source: &mut dyn Source = match &mut text {
            Some(text) => text,
            None => &mut process.library.streams,
        };
        let mut cursor = Cursor::new(source);
        cursor.taken = taken;
        if is_space(byte)
            || byte == b'%' && !(is_conversion && matches!(format, [b'c' | b'[' | b'n', ..]))
        {
            cursor.skip_spaces();
        }
        let field = if is_conversion {
            cursor.width = width.unwrap_or(if format.starts_with(b"c") {
                1
            } else {
                usize::MAX
            });
            convert(&mut cursor, &mut format, modifier, sizes)?
        } else {
            let matches = is_space(byte) || cursor.take_if(|next| next == byte).is_some();
            matches.then_some(Field {
                bytes: Vec::new(),
                is_counted: false,
            })
        };
        taken = cursor.taken;
        let Some(field) = field else {
            return number(if assigned == 0 && source.peek(0).is_none() {
                -1
            } else {
                assigned
            });
        };
        if is_stored {
            let pointer = list.pointer(process)?;
            process.memory.store_bytes(pointer, &field.bytes)?;
            assigned += i32::from(field.is_counted);
        }
    }
    number(assigned)
}

fn convert(
    cursor: &mut Cursor<'_>,
    format: &mut &[u8],
    modifier: Modifier,
    (integer_bytes, word): (usize, usize),
) -> Step<Option<Field>> {
    let Some(&letter) = format.split_off_first() else {
        return misuse("the format ends inside a conversion");
    };
    let bytes_of = |bits: u128, size: usize| bits.to_le_bytes()[..size].to_vec();
    let mut integer =
        |radix, size| numeral::integer(cursor, radix).map(|value| bytes_of(value as u128, size));
    let terminated = |mut bytes: Vec<u8>| {
        bytes.push(0);
        Some(bytes).filter(|bytes| bytes.len() > 1)
    };
    let bytes = match letter {
        b'd' | b'u' => integer(10, integer_bytes),
        b'i' => integer(0, integer_bytes),
        b'o' => integer(8, integer_bytes),
        b'x' | b'X' => integer(16, integer_bytes),
        b'p' => integer(16, word),
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            let size = match modifier {
                Modifier::Long => 8,
                Modifier::LongDouble => 16,
                _ => 4,
            };
            numeral::real(cursor, size).map(|bits| bytes_of(bits, size))
        }
        b'n' => Some(bytes_of(cursor.taken as u128, integer_bytes)),
        b'c' | b's' | b'[' if modifier != Modifier::None => {
            return misuse("wide characters cannot be read here");
        }
        b'c' => Some(cursor.take_while(|_| true)).filter(|bytes| !bytes.is_empty()),
        b's' => terminated(cursor.take_while(|byte| !is_space(byte))),
        b'[' => {
            let set = take_set(format)?;
            terminated(cursor.take_while(|byte| set[usize::from(byte)]))
        }
        _ => return misuse(format!("`%{}` is not a conversion", letter.escape_ascii())),
    };
    Ok(bytes.map(|bytes| Field {
        bytes,
        is_counted: letter != b'n',
    }))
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
