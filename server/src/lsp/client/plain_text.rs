//! Turns the Markdown that glassc writes into plain text, for a client that shows nothing else.
//!
//! ```text
//! Value: `3`, from a\_b     →     Value: 3, from a_b
//! ```

pub(crate) fn from_markdown(markdown: &str) -> String {
    let mut lines = Vec::new();
    let mut open_fence = None;

    for line in markdown.lines() {
        match open_fence {
            Some(fence) if line == fence => open_fence = None,
            Some(_) => lines.push(line.to_owned()),
            None if line.starts_with("```") => {
                open_fence = Some(line.trim_end_matches(|letter| letter != '`'));
            }
            None if is_table_rule(line) => {}
            None => lines.push(without_marks(line.trim_end())),
        }
    }
    lines.join("\n")
}

fn is_table_rule(line: &str) -> bool {
    line.starts_with('|') && line.chars().all(|letter| "|-: ".contains(letter))
}

fn without_marks(line: &str) -> String {
    let mut plain = String::new();
    let mut in_code = false;
    let mut letters = line.chars().peekable();

    while let Some(letter) = letters.next() {
        match letter {
            '`' => in_code = !in_code,
            '*' if !in_code => {}
            '\\' if !in_code => {
                plain.push(letters.next_if(char::is_ascii_punctuation).unwrap_or('\\'));
            }
            _ => plain.push(letter),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::from_markdown;

    #[test]
    fn marks_go_and_the_users_text_stays() {
        let markdown = "````c\nint *a_b; /* ``` */\n````\n\n2 \\* n\\_1  \n**is** `*p\\n`\n| a |\n| ---: |\n| *gap* |";
        let plain = "int *a_b; /* ``` */\n\n2 * n_1\nis *p\\n\n| a |\n| gap |";
        assert_eq!(from_markdown(markdown), plain);
    }
}
