//! The values of integer, character and string literals.

use crate::lexer::UNDECODABLE;
use crate::splice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub value: u64,
    pub decimal: bool,
    pub unsigned: bool,
    /// How many `l`s the suffix has.
    pub longs: u8,
}

pub fn is_hexadecimal(number: &str) -> bool {
    number.starts_with("0x") || number.starts_with("0X")
}

/// Whether a number token is meant as a floating constant.
pub fn is_float(number: &str) -> bool {
    number.contains(if is_hexadecimal(number) {
        ['.', 'p', 'P']
    } else {
        ['.', 'e', 'E']
    })
}

pub fn integer(text: &str) -> Result<Integer, String> {
    let (radix, base, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, "hexadecimal", &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, "binary", &text[2..]),
        [b'0', ..] => (8, "octal", text),
        _ => (10, "decimal", text),
    };
    let (digits, suffix) = body.split_at(
        body.find(|next: char| !next.is_digit(radix.max(10)))
            .unwrap_or(body.len()),
    );
    if digits.is_empty() {
        return Err(format!("this {base} number has no digits"));
    }
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        return Err(format!(
            "`{digit}` is not a digit in {base}, which the start of this number selects"
        ));
    }
    let size = suffix
        .strip_prefix(['u', 'U'])
        .or(suffix.strip_suffix(['u', 'U']));
    let longs = match size.unwrap_or(suffix) {
        "" => 0,
        "l" | "L" => 1,
        "ll" | "LL" => 2,
        _ => return Err(format!("`{suffix}` is not a suffix of an integer")),
    };
    let value =
        u64::from_str_radix(digits, radix).map_err(|_| "this integer does not fit in 64 bits")?;
    Ok(Integer {
        value,
        decimal: radix == 10,
        unsigned: size.is_some(),
        longs,
    })
}

/// The kind of character that a literal's prefix selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Narrow,
    Utf16,
    Utf32,
    Wide,
}

/// The prefix of a string or character token and the text between its quotes, unless the last quote is missing.
pub fn split_quoted(token: &str) -> Option<(Prefix, &str)> {
    let open = token.find(['"', '\''])?;
    let body = token[open + 1..].strip_suffix(&token[open..=open])?;
    let joined = splice::join(body);
    let backslashes = joined.len() - joined.trim_end_matches('\\').len();
    let prefix = match &*splice::join(&token[..open]) {
        "u" => Prefix::Utf16,
        "U" => Prefix::Utf32,
        "L" => Prefix::Wide,
        _ => Prefix::Narrow,
    };
    (backslashes % 2 == 0).then_some((prefix, body))
}

/// Appends the code units that `body`, the text between the quotes, stands for.
pub fn unescape(body: &str, prefix: Prefix, units: &mut Vec<u32>) -> Result<(), String> {
    let push = |character: char, units: &mut Vec<u32>| match prefix {
        Prefix::Narrow => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
        Prefix::Utf16 => units.extend(
            character
                .encode_utf16(&mut [0; 2])
                .iter()
                .map(|&unit| u32::from(unit)),
        ),
        Prefix::Utf32 | Prefix::Wide => units.push(character.into()),
    };
    let mask = match prefix {
        Prefix::Narrow => 0xff,
        Prefix::Utf16 => 0xffff,
        Prefix::Utf32 | Prefix::Wide => u32::MAX,
    };

    let joined = splice::join(body);
    let mut body = &*joined;
    while let Some(character) = body.chars().next() {
        body = &body[character.len_utf8()..];
        match character {
            _ if UNDECODABLE.contains(&character) => {
                return Err("this literal has bytes that are not UTF-8; save the file as UTF-8, or use escapes".into());
            }
            '\\' => match escape(&mut body)? {
                Escape::Unit(unit) => units.push(unit & mask),
                Escape::Character(character) => push(character, units),
            },
            _ => push(character, units),
        }
    }
    Ok(())
}

enum Escape {
    Unit(u32),
    Character(char),
}

/// Reads the escape at the start of `rest`, which follows a backslash.
fn escape(rest: &mut &str) -> Result<Escape, String> {
    let letter = rest.chars().next().unwrap_or('\\');
    if !letter.is_digit(8) {
        *rest = rest.get(letter.len_utf8()..).unwrap_or_default();
    }
    let mut digits = |radix: u32, most: usize| {
        let found = rest
            .chars()
            .take(most)
            .map_while(|digit| digit.to_digit(radix));
        let (value, count) = found.fold((0u32, 0), |(value, count), digit| {
            (value.wrapping_mul(radix).wrapping_add(digit), count + 1)
        });
        *rest = &rest[count..];
        (value, count)
    };
    Ok(match letter {
        '0'..='7' => Escape::Unit(digits(8, 3).0),
        'x' => match digits(16, usize::MAX) {
            (_, 0) => return Err("`\\x` needs hexadecimal digits after it".into()),
            (value, _) => Escape::Unit(value),
        },
        'u' | 'U' => {
            let wanted = if letter == 'u' { 4 } else { 8 };
            let (value, count) = digits(16, wanted);
            let named = char::from_u32(value).filter(|_| count == wanted);
            Escape::Character(named.ok_or(format!(
                "`\\{letter}` needs {wanted} hexadecimal digits of a character"
            ))?)
        }
        'a' => Escape::Unit(7),
        'b' => Escape::Unit(8),
        't' => Escape::Unit(9),
        'n' => Escape::Unit(10),
        'v' => Escape::Unit(11),
        'f' => Escape::Unit(12),
        'r' => Escape::Unit(13),
        'e' | 'E' => Escape::Unit(27),
        other => Escape::Character(other),
    })
}

/// The value of a character constant. Several narrow characters pack into one value, as in gcc.
pub fn character(token: &str) -> Result<(Prefix, u32), String> {
    let (prefix, body) = split_quoted(token).ok_or("this character has no closing quote")?;
    let mut units = Vec::new();
    unescape(body, prefix, &mut units)?;
    match (prefix, units.last()) {
        (_, None) => Err("there is no character between these quotes".into()),
        (Prefix::Narrow, _) => Ok((
            prefix,
            units.iter().fold(0, |value, unit| value << 8 | unit),
        )),
        (_, Some(&last)) => Ok((prefix, last)),
    }
}
