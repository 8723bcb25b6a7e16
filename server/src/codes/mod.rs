//! The codes of the diagnostics of all languages.
//!
//! C's table is [`glassc_hir::Code`]. The other languages use those codes where the meaning fits,
//! such as `syntax`, and have a table here for the rest. `[warnings]` in `glassc.toml` takes them all.

pub(crate) mod assembly;
pub(crate) mod grammars;
pub(crate) mod lexers;

use glassc_hir::Severity;

/// A kind of diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Code {
    /// The stable name that users and tools see.
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) meaning: &'static str,
    /// Whether editors should fade the text that it marks.
    pub(crate) marks_needless_code: bool,
}

impl Code {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let of_c = glassc_hir::Code::ALL.iter().map(|&code| code.into());
        let others = [grammars::ALL, lexers::ALL, assembly::ALL];
        of_c.chain(others.into_iter().flatten().copied())
    }

    const fn error(name: &'static str, meaning: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Error,
            meaning,
            marks_needless_code: false,
        }
    }

    const fn warning(name: &'static str, meaning: &'static str) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(name, meaning)
        }
    }

    const fn fading(self) -> Self {
        Self {
            marks_needless_code: true,
            ..self
        }
    }
}

impl From<glassc_hir::Code> for Code {
    fn from(code: glassc_hir::Code) -> Self {
        Self {
            name: code.name(),
            severity: code.severity(),
            meaning: code.meaning(),
            marks_needless_code: code.marks_needless_code(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Code, assembly, grammars, lexers};

    const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/diagnostics.md");
    const HEADER: &str = "| code | level | meaning |\n| --- | --- | --- |\n";

    fn table(codes: impl Iterator<Item = Code>) -> String {
        let row = |code: Code| {
            let level = format!("{:?}", code.severity).to_lowercase();
            let fades = if code.marks_needless_code {
                ", fades"
            } else {
                ""
            };
            format!("| `{}` | {level}{fades} | {} |\n", code.name, code.meaning)
        };
        HEADER.to_owned() + &codes.map(row).collect::<String>()
    }

    #[test]
    fn the_tables_in_the_manual_are_the_code() {
        let page = std::fs::read_to_string(PAGE).unwrap();
        let (introduction, _) = page.split_once(HEADER).unwrap();

        let general = table(glassc_hir::Code::ALL.iter().map(|&code| code.into()));
        let grammars = table(grammars::ALL.iter().copied());
        let lexers = table(lexers::ALL.iter().copied());
        let assembly = table(assembly::ALL.iter().copied());
        let expected = format!(
            "{introduction}{general}\n\
             Grammars, lexers and assembly use the codes above where the meaning fits, such as `syntax` and \
             `undeclared`. Only grammars have these:\n\n{grammars}\n\
             Only lexers have these:\n\n{lexers}\n\
             Only [assembly](assembly.md) has these:\n\n{assembly}"
        );
        expect_test::expect_file![PAGE].assert_eq(&expected);
    }

    #[test]
    fn no_two_codes_have_one_name() {
        let names: BTreeSet<_> = Code::all().map(|code| code.name).collect();
        assert_eq!(names.len(), Code::all().count());
    }
}
