//! The rule for `make` that says which headers an object depends on. With `-MD -MP`:
//!
//! ```text
//! main.o: main.c \
//!  my\ lib/list.h
//! my\ lib/list.h:
//! ```

use std::path::{Path, PathBuf};

use glassc_hir::BUILT_IN_FOLDER;
use glassc_syntax::OpenedHeader;
use rustc_hash::FxHashSet;

use super::inputs::Input;
use super::request::{Request, Stage};

#[derive(Default)]
pub(super) struct DependencyFlags {
    is_wanted: bool,
    /// `-M` and `-MM`: the rule is the command's only result.
    pub(super) replace_output: bool,
    /// `-MM` and `-MMD`.
    lacks_system_headers: bool,
    /// `-MP`: each header gets an empty rule, so that `make` goes on after it has been deleted.
    has_header_rules: bool,
    /// `-MF`.
    pub(super) file: Option<PathBuf>,
    /// Those of `-MT` and `-MQ`, as `make` is to read them.
    targets: Vec<String>,
}

impl DependencyFlags {
    /// Takes `flag` if it is one of these, and tells whether it was.
    pub(super) fn take(&mut self, flag: &str) -> bool {
        match flag {
            "-MP" => self.has_header_rules = true,
            "-M" | "-MM" | "-MD" | "-MMD" => {
                self.is_wanted = true;
                self.replace_output |= !flag.ends_with('D');
                self.lacks_system_headers = flag.starts_with("-MM");
            }
            _ => return false,
        }
        true
    }

    pub(super) fn take_value(&mut self, flag: &str, value: String) -> Result<(), String> {
        match flag {
            "-MF" => self.file = Some(value.into()),
            "-MT" => self.targets.push(value),
            _ => self.targets.push(as_target(&value)?),
        }
        Ok(())
    }
}

/// The file that gets the rule, if one is wanted.
pub(super) fn file(request: &Request, input: &Input) -> Option<PathBuf> {
    let flags = &request.dependencies;
    if !flags.is_wanted {
        return None;
    }

    Some(match (&flags.file, &request.output) {
        (Some(file), _) => file.clone(),
        (None, Some(output)) => output.with_extension("d"),
        (None, None) => input.name_with_ending("d").into(),
    })
}

/// The error is a message for the user.
pub(super) fn rule(
    request: &Request,
    input: &Input,
    headers: &[OpenedHeader],
    is_system: impl Fn(&Path) -> bool,
) -> Result<String, String> {
    let flags = &request.dependencies;
    let names = header_names(headers, |path| {
        flags.lacks_system_headers && is_system(path)
    });

    let mut prerequisites = Vec::new();
    if input.path != Path::new("-") {
        prerequisites.push(quoted(&input.path.to_string_lossy())?);
    }
    for name in &names {
        prerequisites.push(quoted(name)?);
    }

    let targets = targets(request, input)?;
    let mut text = format!("{targets}: {}\n", prerequisites.join(" \\\n "));
    if flags.has_header_rules {
        for name in &names {
            text += &format!("{}:\n", as_target(name)?);
        }
    }
    Ok(text)
}

fn targets(request: &Request, input: &Input) -> Result<String, String> {
    let named = &request.dependencies.targets;
    match &request.output {
        _ if !named.is_empty() => Ok(named.join(" ")),
        Some(output) if request.stage > Stage::Preprocess => as_target(&output.to_string_lossy()),
        _ => as_target(&input.name_with_ending("o")),
    }
}

/// The name of each header that is a real file, once. A header that `is_left_out` takes along all
/// that it includes.
fn header_names(headers: &[OpenedHeader], is_left_out: impl Fn(&Path) -> bool) -> Vec<&str> {
    let mut names = Vec::new();
    let mut seen = FxHashSet::default();
    let mut depth_left_out = None;

    for header in headers {
        if depth_left_out.is_some_and(|depth| header.depth > depth) {
            continue;
        }
        depth_left_out = is_left_out(&header.path).then_some(header.depth);

        let is_real = !header.path.starts_with(BUILT_IN_FOLDER);
        if depth_left_out.is_none() && is_real && seen.insert(&header.name) {
            names.push(header.name.as_str());
        }
    }
    names
}

/// In a target, a `%` would make the rule a pattern.
fn as_target(path: &str) -> Result<String, String> {
    Ok(quoted(path)?.replace('%', "\\%"))
}

/// A path as `make` reads it.
fn quoted(path: &str) -> Result<String, String> {
    if path.contains(['\n', '\r']) {
        return Err(format!("`make` cannot name the file {path:?}"));
    }

    let mut text = String::new();
    for letter in path.trim_start_matches("./").chars() {
        match letter {
            '$' => text.push('$'),
            ' ' | '\t' | '#' | ':' => {
                // The backslashes before such a letter would otherwise escape each other.
                let backslashes = text.len() - text.trim_end_matches('\\').len();
                text += &"\\".repeat(backslashes + 1);
            }
            _ => {}
        }
        text.push(letter);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_path_means_nothing_else_to_make() {
        assert_eq!(quoted("./a b/$c#1:.h").unwrap(), r"a\ b/$$c\#1\:.h");
        assert_eq!(quoted(r"a\ b\c").unwrap(), r"a\\\ b\c");
        assert!(quoted("a\nb").is_err());
    }
}
