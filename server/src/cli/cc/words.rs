//! From the words of a command line to its arguments.
//!
//! ```text
//! @flags -I inc -DX=1 main.c          and the file `flags` holds   -o 'my prog'
//!
//! -o "my prog"    -I "inc"    -D "X=1"    main.c
//! ```

/// How deeply one `@file` may name another. A file that names itself reaches this.
const MAX_FILE_DEPTH: usize = 32;
/// How many `@file`s one command may read.
const MAX_FILES: usize = 2000;

/// The flags whose value is the rest of the word, or else the next word. A name stands before any
/// shorter name that it starts with.
const FLAGS_WITH_VALUES: &str = "-o -x -I -D -U -L -l -B -Ttext -Tdata -Tbss -T -MF -MT -MQ \
    -isystem -iquote -idirafter -include -imacros -isysroot -u -e -z \
    -Xlinker -Xassembler -Xpreprocessor --param --sysroot --specs -specs --gcc";

/// These only look like one of the above with its value.
const WHOLE_FLAGS: [&str; 3] = ["-undef", "-export-dynamic", "-emit-llvm"];

/// A file, a flag, or a flag with its value.
#[derive(Debug)]
pub(super) struct Argument {
    /// The whole word, unless it has a value.
    pub(super) name: String,
    pub(super) value: Option<String>,
    /// As the user wrote it, in one word or two.
    pub(super) words: Vec<String>,
}

/// The error is a message for the user.
pub(super) fn arguments(words: &[String]) -> Result<Vec<Argument>, String> {
    let mut expansion = Expansion::default();
    expansion.add(words, 0)?;
    pair(open_preprocessor_flags(expansion.words))
}

fn pair(words: Vec<String>) -> Result<Vec<Argument>, String> {
    let mut arguments = Vec::new();
    let mut words = words.into_iter();

    while let Some(word) = words.next() {
        let Some(name) = flag_with_value(&word) else {
            arguments.push(Argument {
                name: word.clone(),
                value: None,
                words: vec![word],
            });
            continue;
        };

        let mut written = vec![word.clone()];
        let value = match &word[name.len()..] {
            "" => {
                let next = words.next().ok_or(format!("`{name}` needs a value"))?;
                written.push(next.clone());
                next
            }
            // Only a long flag is joined to its value by `=`.
            joined if name.starts_with("--") => joined.trim_start_matches('=').into(),
            joined => joined.into(),
        };
        arguments.push(Argument {
            name: name.into(),
            value: Some(value),
            words: written,
        });
    }
    Ok(arguments)
}

fn flag_with_value(word: &str) -> Option<&'static str> {
    if WHOLE_FLAGS.contains(&word) {
        return None;
    }

    let takes = |name: &&str| match word.strip_prefix(*name) {
        Some(rest) if name.starts_with("--") => rest.is_empty() || rest.starts_with('='),
        rest => rest.is_some(),
    };
    FLAGS_WITH_VALUES.split(' ').find(takes)
}

/// glassc is its own preprocessor, so `-Wp,-DX` is `-DX`. There, `-MD` takes the name of its file.
fn open_preprocessor_flags(words: Vec<String>) -> Vec<String> {
    let mut opened = Vec::new();
    for word in words {
        let Some(list) = word.strip_prefix("-Wp,") else {
            opened.push(word);
            continue;
        };

        for part in list.split(',') {
            opened.push(part.into());
            if matches!(part, "-MD" | "-MMD") {
                opened.push("-MF".into());
            }
        }
    }
    opened
}

/// The words so far, with each `@file` replaced by those in the file.
#[derive(Default)]
struct Expansion {
    words: Vec<String>,
    files_read: usize,
}

impl Expansion {
    fn add(&mut self, words: &[String], depth: usize) -> Result<(), String> {
        for word in words {
            let Some(path) = word.strip_prefix('@') else {
                self.words.push(word.clone());
                continue;
            };

            self.files_read += 1;
            if depth == MAX_FILE_DEPTH || self.files_read > MAX_FILES {
                return Err(format!("`{word}` leads to too many other files of flags"));
            }

            let bytes =
                std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
            self.add(&split(&glassc_hir::decode(&bytes)), depth + 1)?;
        }
        Ok(())
    }
}

/// Cuts the text of an `@file` into words. Unlike in a shell, `\` escapes any character, even
/// between quotes, and `#` starts no comment.
fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;

    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        if letter.is_ascii_whitespace() && open_quote.is_none() {
            words.extend(word.take());
            continue;
        }

        let word = word.get_or_insert_default();
        match letter {
            '\\' => word.extend(letters.next()),
            _ if open_quote == Some(letter) => open_quote = None,
            '"' | '\'' if open_quote.is_none() => open_quote = Some(letter),
            _ => word.push(letter),
        }
    }

    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::{arguments, split};

    #[test]
    fn a_file_of_flags_has_quotes_and_escapes() {
        let words = split("-o 'my prog'\r\n-DX=\\\"a\\ b\\\" \"it's\" #1 ''");
        assert_eq!(words, ["-o", "my prog", "-DX=\"a b\"", "it's", "#1", ""]);
    }

    #[test]
    fn a_value_is_never_taken_for_a_flag() {
        let words = split("-Xlinker -O1 -Ttext 0 -undef --sysroot=/a -Wp,-MD,a.d");
        let found: Vec<_> = arguments(&words).unwrap();
        let pairs = found
            .iter()
            .map(|argument| (argument.name.as_str(), argument.value.as_deref()));

        assert!(pairs.eq([
            ("-Xlinker", Some("-O1")),
            ("-Ttext", Some("0")),
            ("-undef", None),
            ("--sysroot", Some("/a")),
            ("-MD", None),
            ("-MF", Some("a.d")),
        ]));
    }
}
