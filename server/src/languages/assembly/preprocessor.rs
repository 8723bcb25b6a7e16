//! Tells whether a file is meant to go through the C preprocessor first, as a kernel's `.S` is.
//!
//! The assembler reads `#define` as a comment. So in such a file, a name that it does not know is
//! probably a macro, and no mistake.

use glassc_syntax::FileRange;

use super::AssemblyFile;

/// What a file needs the preprocessor for.
pub(super) struct Need {
    /// The first sign of it.
    pub(super) range: FileRange,
    /// Whether it has an `#if`. The assembler reads all its branches.
    pub(super) has_conditions: bool,
}

pub(super) fn need(assembly: AssemblyFile) -> Option<Need> {
    let text = assembly.file.text();
    let lines = || (0..text.line_count()).map(|number| text.line(number));

    // gcc preprocesses a file with this ending. In any other, `#endif` is likelier a comment.
    let ending = assembly.file.path().and_then(|path| path.extension());
    let is_capital = ending.is_some_and(|ending| ending == "S");
    let has_conditions = is_capital && lines().any(|line| text[line].trim().starts_with("#endif"));

    let is_sign = |&line: &FileRange| {
        let line = text[line].trim();
        let included = line.strip_prefix("#include").map(str::trim_start);
        included.is_some_and(|name| name.starts_with(['"', '<']))
            || line.starts_with("#define")
            || (has_conditions && line.starts_with("#if"))
    };
    let range = lines()
        .find(is_sign)
        .or_else(|| defined_by_flag(assembly))?;
    Some(Need {
        range,
        has_conditions,
    })
}

/// The first use of a macro of `-D`.
fn defined_by_flag(assembly: AssemblyFile) -> Option<FileRange> {
    let defines = assembly.file.options().defines.iter();
    let macros: Vec<_> = defines
        .filter_map(|define| define.split(['=', '(']).next())
        .collect();

    let mut ranges = assembly.mentions().iter().map(|mention| mention.range);
    ranges.find(|range| macros.contains(&&assembly.text()[range.bytes()]))
}
