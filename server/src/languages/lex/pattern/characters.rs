//! The bytes that a string, an escape or a class stands for.
//!
//! flex knows only bytes. So `"é"` is two bytes in a row, and `[é]` matches either one of them.

use glassc_automata::regular::{ByteSet, escape};

use super::tokens::{character_length, named_class_length};

type IsMember = fn(&u8) -> bool;

/// The classes of POSIX, in the "C" locale.
const NAMED_CLASSES: [(&str, IsMember); 12] = [
    ("alnum", u8::is_ascii_alphanumeric),
    ("alpha", u8::is_ascii_alphabetic),
    ("blank", |byte| b" \t".contains(byte)),
    ("cntrl", u8::is_ascii_control),
    ("digit", u8::is_ascii_digit),
    ("graph", u8::is_ascii_graphic),
    ("lower", u8::is_ascii_lowercase),
    ("print", |byte| (b' '..=b'~').contains(byte)),
    ("punct", u8::is_ascii_punctuation),
    ("space", |byte| b" \t\n\x0b\x0c\r".contains(byte)),
    ("upper", u8::is_ascii_uppercase),
    ("xdigit", u8::is_ascii_hexdigit),
];

/// A class as it is written.
pub(super) struct Class {
    pub(super) members: ByteSet,
    pub(super) is_negated: bool,
}

/// What stands inside a class.
#[derive(Clone, Copy)]
enum Element {
    Byte(u8),
    /// A `-` that is neither the first nor the last.
    Dash,
    Named(ByteSet),
}

/// The bytes of a text in which `\` starts an escape.
pub(super) fn unescape(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    while !text.is_empty() {
        let (character, rest) = text.split_at(character_length(text));
        // flex keeps the low byte of `\777`.
        let number = |start, radix| u16::from_str_radix(&character[start..], radix).unwrap_or(0);

        match character.as_bytes() {
            [b'\\', b'0'..=b'7', ..] => bytes.push(number(1, 8) as u8),
            [b'\\', b'x', ..] => bytes.push(number(2, 16) as u8),
            [b'\\', letter] => bytes.push(control_character(*letter)),
            [b'\\', wide @ ..] if !wide.is_empty() => bytes.extend(wide),
            plain => bytes.extend(plain),
        }
        text = rest;
    }
    bytes
}

fn control_character(letter: u8) -> u8 {
    match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        _ => letter,
    }
}

/// The byte, and its other case if case is ignored.
pub(super) fn cases_of(byte: u8, ignores_case: bool) -> ByteSet {
    if ignores_case {
        ByteSet::from_iter([byte.to_ascii_lowercase(), byte.to_ascii_uppercase()])
    } else {
        ByteSet::of(byte)
    }
}

/// `text` is a whole class, with its brackets.
pub(super) fn class(text: &str, ignores_case: bool) -> Result<Class, String> {
    let inside = &text[1..text.len() - 1];
    let is_negated = inside.starts_with('^');
    let elements = elements(&inside[usize::from(is_negated)..], ignores_case)?;

    let mut members = ByteSet::EMPTY;
    let mut rest = &elements[..];
    while !rest.is_empty() {
        let (set, length) = match *rest {
            [Element::Byte(low), Element::Dash, Element::Byte(high), ..] => {
                (range(low, high, ignores_case)?, 3)
            }
            [Element::Byte(byte), ..] => (cases_of(byte, ignores_case), 1),
            [Element::Named(set), ..] => (set, 1),
            _ => {
                return Err(
                    "a `-` in this class is part of no range; to match it, write `\\-`".into(),
                );
            }
        };
        members = members | set;
        rest = &rest[length..];
    }
    Ok(Class {
        members,
        is_negated,
    })
}

fn elements(mut text: &str, ignores_case: bool) -> Result<Vec<Element>, String> {
    let mut elements = Vec::new();
    while !text.is_empty() {
        let named = named_class_length(text);
        let (element, rest) = text.split_at(named.unwrap_or_else(|| character_length(text)));

        if named.is_some() {
            elements.push(Element::Named(named_class(element, ignores_case)?));
        } else if element == "-" && !elements.is_empty() && !rest.is_empty() {
            elements.push(Element::Dash);
        } else {
            elements.extend(unescape(element).into_iter().map(Element::Byte));
        }
        text = rest;
    }
    Ok(elements)
}

/// Where case is ignored, flex adds the range between the other cases of the two ends.
fn range(low: u8, high: u8, ignores_case: bool) -> Result<ByteSet, String> {
    if low > high {
        let written = escape(&[low, b'-', high]);
        return Err(format!(
            "the range `{written}` runs backward; to match a `-`, write `\\-`"
        ));
    }

    let mut set = ByteSet::from_iter(low..=high);
    if ignores_case && low.is_ascii_alphabetic() && high.is_ascii_alphabetic() {
        let other_case = |letter: u8| letter ^ (b'a' - b'A');
        set = set | ByteSet::from_iter(other_case(low)..=other_case(high));
    }
    Ok(set)
}

/// `[:alpha:]` or `[:^alpha:]`
fn named_class(text: &str, ignores_case: bool) -> Result<ByteSet, String> {
    let is_negated = text.starts_with("[:^");
    let name = text.trim_matches(['[', ':', '^', ']']).to_ascii_lowercase();
    let is_one_case = ignores_case && (name == "lower" || name == "upper");
    if is_one_case && is_negated {
        return Ok(ByteSet::EMPTY);
    }

    let name = if is_one_case { "alpha" } else { &name };
    let Some((_, is_member)) = NAMED_CLASSES.iter().find(|(known, _)| *known == name) else {
        return Err(format!("there is no class `{text}`"));
    };
    let members = (0..=u8::MAX).filter(|byte| is_member(byte) != is_negated);
    Ok(members.collect())
}
