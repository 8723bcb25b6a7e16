//! Runs the examples on a page of the manual. `UPDATE_EXPECT=1` writes their output into the page.
//!
//! - A block whose first line is a comment with a file's name, such as `// gcd.sy`, is that file.
//! - In a `console` block, each `$ glassc` line is run, and its output stands below it.
//! - Such a line may end with `| head -3`, `| tail -3`, or `> FILE` for a picture below `docs`.

use expect_test::expect_file;

use super::{Folder, repository};

pub(crate) fn check_page(name: &str) {
    let folder = Folder::with(&[]);
    rewrite_page(name, |language, text| run_block(language, text, &folder));
}

/// `rewrite` is given the language and the text of each block. With `None`, the block stays.
pub(crate) fn rewrite_page(name: &str, mut rewrite: impl FnMut(&str, &str) -> Option<String>) {
    let path = repository("docs").join(name);
    let page = std::fs::read_to_string(&path).unwrap();

    let mut parts: Vec<_> = page.split("```").map(String::from).collect();
    for block in parts.iter_mut().skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if let Some(text) = rewrite(language, text) {
            *block = format!("{language}\n{text}");
        }
    }
    expect_file![path].assert_eq(&parts.join("```"));
}

/// Saves a block that is a file. For a `console` block, returns what it should say.
pub(crate) fn run_block(language: &str, text: &str, folder: &Folder) -> Option<String> {
    if language != "console" {
        if let Some(name) = file_name(text) {
            folder.write(name, text);
        }
        return None;
    }

    let mut session = String::new();
    for command in text.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let arguments = command.strip_prefix("glassc ");
        let arguments = arguments.unwrap_or_else(|| panic!("the test cannot run `{command}`"));
        session += &format!("$ {command}\n{}", output_of(arguments, folder));
    }
    Some(session)
}

fn file_name(text: &str) -> Option<&str> {
    let words: Vec<_> = text.lines().next()?.split(' ').collect();
    match words[..] {
        ["//" | "#", name] | ["/*", name, "*/"] if name.contains('.') => Some(name),
        _ => None,
    }
}

/// What a line such as `show ir a.sy | head -3` prints.
fn output_of(command: &str, folder: &Folder) -> String {
    let (arguments, rest) = command.split_at(command.find(['|', '>']).unwrap_or(command.len()));
    let output = folder.glassc(&arguments.replace('\'', "")).success();

    let lines: Vec<_> = output.split_inclusive('\n').collect();
    let count = |option: &str| option[1..].parse::<usize>().unwrap();
    match rest.split(' ').collect::<Vec<_>>()[..] {
        [""] => output,
        ["|", "head", option] => lines[..count(option)].concat(),
        ["|", "tail", option] => lines[lines.len() - count(option)..].concat(),
        [">", picture] => {
            expect_file![repository("docs").join(picture)].assert_eq(&output);
            String::new()
        }
        _ => panic!("the test cannot run `{command}`"),
    }
}
