//! What a project says to clang-format: the common keys of `.clang-format`, and the comments that
//! turn the formatter off.
//!
//! ```yaml
//! BasedOnStyle: Google
//! IndentWidth: 4          # outranks the style's 2
//! ```
//!
//! The file is YAML, but the keys that matter all have the form `Key: value` at the margin.

use glassc_syntax::SyntaxKind;
use rustc_hash::FxHashMap;

use super::layout::{Braces, Layout};
use super::plan::Atom;
use crate::config::FormatSettings;
use crate::ide::File;

const FILE_NAMES: [&str; 2] = [".clang-format", "_clang-format"];

/// The default says nothing, and stands for a project without such a file.
#[derive(Default)]
pub(super) struct ClangFormat {
    pub(super) settings: FormatSettings,
    pub(super) layout: Layout,
    pub(super) tab_width: Option<u8>,
    pub(super) is_disabled: bool,
}

impl ClangFormat {
    /// The nearest one, in the file's folder or above.
    pub(super) fn of(file: File) -> Self {
        let folders = file.path().into_iter().flat_map(|path| path.ancestors());
        let text = folders
            .skip(1)
            .flat_map(|folder| FILE_NAMES.map(|name| folder.join(name)))
            .find_map(|path| file.files.read(&path));
        text.map(|text| Self::parse(&text)).unwrap_or_default()
    }

    fn parse(text: &str) -> Self {
        let entries = entries_for_c(text);
        let style = entries.get("BasedOnStyle").unwrap_or(&"LLVM");

        let mut result = Self::default();
        for &(key, value) in LLVM_STYLE.iter().chain(differences_from_llvm(style)) {
            result.set(key, value);
        }
        for (key, value) in entries {
            result.set(key, value);
        }
        result
    }

    /// A key or a value that is not known changes nothing.
    fn set(&mut self, key: &str, value: &str) {
        let settings = &mut self.settings;
        match key {
            "IndentWidth" => settings.indent = value.parse().ok().or(settings.indent),
            "ColumnLimit" => settings.width = value.parse().ok().or(settings.width),
            "TabWidth" => self.tab_width = value.parse().ok().or(self.tab_width),
            "UseTab" => settings.tabs = Some(!matches!(value, "Never" | "false")),
            "IndentCaseLabels" => self.layout.indents_cases = value == "true",
            "BreakBeforeBraces" => self.layout.braces = braces(value).unwrap_or(self.layout.braces),
            "DisableFormat" => self.is_disabled = value == "true",
            _ => {}
        }
    }
}

const LLVM_STYLE: [(&str, &str); 4] = [
    ("IndentWidth", "2"),
    ("ColumnLimit", "80"),
    ("TabWidth", "8"),
    ("UseTab", "Never"),
];

fn differences_from_llvm(style: &str) -> &'static [(&'static str, &'static str)] {
    match style.to_ascii_lowercase().as_str() {
        "google" | "chromium" => &[("IndentCaseLabels", "true")],
        "mozilla" => &[
            ("IndentCaseLabels", "true"),
            ("BreakBeforeBraces", "Mozilla"),
        ],
        "gnu" => &[("ColumnLimit", "79"), ("BreakBeforeBraces", "GNU")],
        "webkit" => &[
            ("IndentWidth", "4"),
            ("ColumnLimit", "0"),
            ("BreakBeforeBraces", "WebKit"),
        ],
        "microsoft" => &[
            ("IndentWidth", "4"),
            ("TabWidth", "4"),
            ("ColumnLimit", "120"),
            ("BreakBeforeBraces", "Allman"),
        ],
        "none" => &[("DisableFormat", "true")],
        _ => &[],
    }
}

/// The nearest of the four ways in which glassc can place braces.
fn braces(name: &str) -> Option<Braces> {
    match name {
        "Attach" => Some(Braces::Attach),
        "Linux" | "WebKit" | "Mozilla" => Some(Braces::Linux),
        "Stroustrup" => Some(Braces::Stroustrup),
        "Allman" | "GNU" | "Whitesmiths" => Some(Braces::Allman),
        _ => None,
    }
}

/// A file may have a section for each language, after one for all of them.
fn entries_for_c(text: &str) -> FxHashMap<&str, &str> {
    let mut all = FxHashMap::default();
    for section in text.split("\n---") {
        let entries: FxHashMap<_, _> = section.lines().filter_map(entry).collect();
        if matches!(entries.get("Language"), None | Some(&("C" | "Cpp"))) {
            all.extend(entries);
        }
    }
    all
}

/// An inner key keeps the spaces before it, so it is never taken for a known one.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split('#').next()?.split_once(':')?;
    Some((key.trim_end(), value.trim().trim_matches(['"', '\''])))
}

/// Freezes the white space from each `// clang-format off` to the next `// clang-format on`.
pub(super) fn freeze_where_off(atoms: &mut [Atom], text: &str) {
    let mut is_off = false;
    for atom in atoms {
        let switch = (atom.kind == SyntaxKind::Comment).then(|| words_of(&text[atom.range]));

        is_off &= switch != Some("clang-format on");
        atom.is_frozen |= is_off;
        is_off |= switch == Some("clang-format off");
    }
}

/// `clang-format off` for `/* clang-format off: a table */`.
fn words_of(comment: &str) -> &str {
    let words = comment.trim_matches(['/', '*']);
    words.split(':').next().unwrap_or(words).trim()
}

#[cfg(test)]
mod tests {
    use crate::ide::fixture::Fixture;
    use crate::ide::format::{apply, edits};

    const BRANCH: &str = "int f(int n){if(n){return 1;}else{return 2;}}\n";

    fn formatted(text: &str, other_files: &str) -> String {
        let fixture = Fixture::new(&format!("//- src/main.c\n{text}{other_files}"));
        apply(text, &edits(fixture.file(), None, Default::default()))
    }

    fn with_style(text: &str, style: &str) -> String {
        formatted(text, &format!("//- .clang-format\n{style}\n"))
    }

    #[test]
    fn braces_go_where_the_style_says() {
        let with_braces = |name| with_style(BRANCH, &format!("BreakBeforeBraces: {name}"));

        assert_eq!(
            with_braces("Linux"),
            "int f(int n)\n{\n  if (n) {\n    return 1;\n  } else {\n    return 2;\n  }\n}\n"
        );
        assert_eq!(
            with_braces("Stroustrup"),
            "int f(int n)\n{\n  if (n) {\n    return 1;\n  }\n  else {\n    return 2;\n  }\n}\n"
        );
        assert_eq!(
            with_braces("Allman"),
            "int f(int n)\n{\n  if (n)\n  {\n    return 1;\n  }\n  else\n  {\n    return 2;\n  }\n}\n"
        );
    }

    #[test]
    fn a_key_outranks_the_style_and_other_languages_do_not_count() {
        let style = "---\nIndentWidth: 4 # not 2\nUseTab: Always\nBasedOnStyle: 'Google'\n\
            ---\nLanguage: Java\nIndentWidth: 1";

        assert_eq!(
            with_style("void f(int n){switch(n){case 1:break;}}\n", style),
            "void f(int n) {\n    switch (n) {\n\tcase 1:\n\t    break;\n    }\n}\n"
        );
        assert_eq!(with_style(BRANCH, "DisableFormat: true"), BRANCH);
    }

    #[test]
    fn glassc_toml_outranks_the_file() {
        let files = "//- .clang-format\nIndentWidth: 8\n//- glassc.toml\nformat.indent = 1\n";
        assert_eq!(
            formatted("void f(){f();}\n", files),
            "void f() {\n f();\n}\n"
        );
    }

    #[test]
    fn a_comment_turns_the_formatter_off() {
        let table =
            "/* clang-format off: a table */\nint a[]={1,  0,\n  0,  1};\n// clang-format on\n";
        assert_eq!(
            formatted(&format!("int  x;\n{table}int  y;\n"), ""),
            format!("int x;\n{table}int y;\n")
        );
    }
}
