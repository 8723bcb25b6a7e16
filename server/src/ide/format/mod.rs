//! The formatter. It changes only white space, in the style of clang-format's defaults.
//!
//! ```text
//! int f(int*p){return*p+1;}      →      int f(int *p) {
//!                                           return *p + 1;
//!                                       }
//! ```
//!
//! It works in five steps:
//!
//! 1. `structure` walks the tree, and makes a `plan`: a row of *atoms* (mostly tokens), with what
//!    may stand in the gap before each. `layout`, `stream`, `macro_call` and `builder` serve it.
//! 2. `damage`, `protect` and `clang_format` mark the white space that must stay as it is.
//! 3. `wrap` chooses the line breaks, and so gives each atom its line and column.
//! 4. `comments` lines up the comments.
//! 5. `output` makes one edit of each gap that differs from the file's. To format a range, it
//!    leaves out the edits that `selection` has not chosen.

mod builder;
mod clang_format;
mod comments;
mod damage;
mod layout;
mod macro_call;
mod options;
mod output;
mod plan;
mod protect;
mod ruler;
mod selection;
mod stream;
mod structure;
#[cfg(test)]
mod tests;
mod wrap;

use glassc_syntax::{Edit, FileRange};

use self::clang_format::ClangFormat;
pub(crate) use self::damage::faults;
use self::options::Options;
use self::protect::Protection;
use super::File;
use crate::config::FormatSettings;

/// The edits, in order, that format the file, or the statements on the lines that `range` touches.
/// The file's settings outrank its `.clang-format`, and that outranks the `editor`'s.
pub(crate) fn edits(file: File, range: Option<FileRange>, editor: FormatSettings) -> Vec<Edit> {
    let project = ClangFormat::of(file);
    if project.is_disabled {
        return Vec::new();
    }

    let own = file.settings.format;
    let tab_width = project.tab_width.filter(|_| own.tabs.is_none());
    let options = Options::new(own.or(project.settings).or(editor), tab_width);
    let text = file.text();

    let mut plan = structure::plan(file.parse(), project.layout);
    damage::freeze(&mut plan.atoms, file.parse());
    clang_format::freeze_where_off(&mut plan.atoms, text);
    let protection = Protection::of(file);
    protection.constrain(&mut plan.atoms, text);

    let mut places = wrap::places(&plan, text, options);
    protection.restore(&plan.atoms, &mut places, text);
    comments::align(&plan.atoms, &mut places, text, options);

    let chosen = match range {
        Some(range) => selection::atoms_at(range, &plan.atoms, text),
        None => 0..plan.atoms.len(),
    };
    output::edits(&plan.atoms, &places, chosen, text, options)
}

/// The text after the edits, which must be in order.
pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;

    for edit in edits {
        result += &text[done..edit.range.start as usize];
        result += &edit.text;
        done = edit.range.end as usize;
    }
    result + &text[done..]
}
