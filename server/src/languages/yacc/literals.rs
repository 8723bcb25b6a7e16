//! The values of the characters, strings and numbers in a yacc file.

/// The code of a literal such as `'+'` or `'\n'`, or what is wrong with it.
pub(super) fn character(literal: &str) -> Result<u8, String> {
    match bytes(literal)?[..] {
        [code] => Ok(code),
        [] => Err("a character literal cannot be empty".into()),
        _ => {
            Err("a character literal holds one ASCII character; declare a `%token` for more".into())
        }
    }
}

/// The bytes between the quotes of `literal`, with each escape replaced.
pub(super) fn bytes(literal: &str) -> Result<Vec<u8>, String> {
    let mut rest = unquoted(literal);
    let mut bytes = Vec::new();

    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (code, length) = escape(escaped);
        let Some(code) = code else {
            return Err(format!(
                "bison takes no escape `\\{}`",
                escaped[..length].trim()
            ));
        };
        bytes.extend(plain.bytes().chain([code]));
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// The code and the length of the escape that follows a backslash. No code may be 0.
fn escape(text: &str) -> (Option<u8>, usize) {
    let numeric = |start: usize, radix: u32, fewest: usize, most: usize| {
        let digits = text[start..].chars().take(most);
        let length = digits.take_while(|digit| digit.is_digit(radix)).count();
        let code = u8::from_str_radix(&text[start..start + length], radix).ok();
        (
            code.filter(|&code| code != 0 && length >= fewest),
            start + length,
        )
    };

    let first = text.chars().next().unwrap_or_default();
    let code = match first {
        '0'..='7' => return numeric(0, 8, 1, 3),
        'x' => return numeric(1, 16, 1, usize::MAX),
        'u' => return numeric(1, 16, 4, 4),
        'U' => return numeric(1, 16, 8, 8),
        'a' => 0x07,
        'b' => 0x08,
        'f' => 0x0c,
        'n' => b'\n',
        'r' => b'\r',
        't' => b'\t',
        'v' => 0x0b,
        '\\' | '\'' | '"' | '?' => first as u8,
        _ => return (None, first.len_utf8().min(text.len())),
    };
    (Some(code), 1)
}

/// One spelling for all the ways to write a character: `'\012'` is `'\n'`.
pub(super) fn spell_character(code: u8) -> String {
    match code {
        b'"' => "'\"'".into(),
        _ => format!("'{}'", code.escape_ascii()),
    }
}

/// `12` or `0xC`.
pub(super) fn number(literal: &str) -> Result<u32, String> {
    let hexadecimal = literal.strip_prefix("0x").or(literal.strip_prefix("0X"));
    let radix = if hexadecimal.is_some() { 16 } else { 10 };
    let digits = hexadecimal.unwrap_or(literal);

    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(format!(
            "`{literal}` is no number, and a name cannot start with a digit"
        ));
    }
    match u32::from_str_radix(digits, radix) {
        Ok(value) if value < i32::MAX as u32 => Ok(value),
        _ => Err(format!("`{literal}` is too large")),
    }
}

/// What stands between the first and the last character: quotes, braces or brackets.
pub(super) fn unquoted(literal: &str) -> &str {
    let mut inside = literal.chars();
    inside.next();
    inside.next_back();
    inside.as_str()
}

/// `"number"` for both `"number"` and `_("number")`.
pub(super) fn untranslated(string: &str) -> &str {
    string.strip_prefix('_').map_or(string, unquoted)
}
