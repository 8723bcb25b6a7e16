//! The little that the compiler reads from assembly text. The rest is left to the assembler.

/// Whether the character can be part of a symbol, a mnemonic or a register's name.
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$')
}

/// For `la a0, table+8` these are `la`, `a0`, `table` and `8`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character))
        .filter(|word| !word.is_empty())
}

/// An address such as `table` or `table+8`.
pub fn with_offset(symbol: &str, offset: i64) -> String {
    match offset {
        0 => symbol.into(),
        _ => format!("{symbol}{offset:+}"),
    }
}

/// The instructions and directives, each with its labels.
pub fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', ';'])
        .map(str::trim)
        .filter(|statement| !statement.is_empty())
}

/// Parts the labels at the start of a statement from the rest.
pub fn split_labels(mut statement: &str) -> (Vec<&str>, &str) {
    let mut labels = Vec::new();
    while let Some((label, rest)) = statement.split_once(':')
        && !label.trim().contains(char::is_whitespace)
    {
        labels.push(label.trim());
        statement = rest;
    }
    (labels, statement.trim())
}

/// Whether the text defines a macro, or a label that is neither a number nor has a `%` hole.
pub(super) fn defines_name(text: &str) -> bool {
    let is_fixed_name = |label: &str| label.parse::<u32>().is_err() && !label.contains('%');

    statements(text).any(|statement| {
        let (labels, rest) = split_labels(statement);
        labels.into_iter().any(is_fixed_name) || rest.starts_with(".macro")
    })
}

#[cfg(test)]
mod tests {
    use super::defines_name;

    #[test]
    fn only_a_label_with_a_fixed_name_cannot_be_repeated() {
        assert!(defines_name("again: nop"));
        assert!(defines_name("nop; 1: .Lagain : nop"));
        assert!(!defines_name("1: nop\n.Lagain%=: j 1b"));
        assert!(!defines_name("nop # note: nothing"));
    }
}
