//! The sections that a program names itself, and those of constructors and destructors.
//!
//! ```text
//! .section .boot,"ax",@progbits       code
//! .section commands,"a"               constants
//! .section .bss.stacks,"aw",@nobits   variables that take no room in the file
//! ```

use glassc_hir::typed::Object;
use glassc_hir::{LinkAttributes, Target, holds_only_zeros};

use super::directives::directive;
use super::values;

/// What the loader must allow for a section, besides reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Permissions {
    pub(crate) write: bool,
    pub(crate) execute: bool,
}

pub(crate) fn named_section(name: &str, permissions: Permissions) -> String {
    let is_empty = holds_only_zeros(name) && !permissions.execute;
    let write = if permissions.write || is_empty {
        "w"
    } else {
        ""
    };
    let execute = if permissions.execute { "x" } else { "" };

    // With no type, the assembler chooses by the name, as it must for `.init_array` or `.note`.
    let kind = match (is_empty, permissions.execute) {
        (true, _) => ",@nobits",
        (_, true) => ",@progbits",
        _ => "",
    };
    let name = spelled(name);
    directive(
        ".section",
        format_args!("{name},\"a{write}{execute}\"{kind}"),
    )
}

/// The section from which each new thread gets its copy of a variable. `name` is the program's own
/// choice.
pub(crate) fn thread_local_section(object: &Object, name: Option<&str>) -> String {
    let usual = if object.data.is_empty() {
        ".tbss"
    } else {
        ".tdata"
    };
    let name = name.unwrap_or(usual);

    let kind = if holds_only_zeros(name) {
        "@nobits"
    } else {
        "@progbits"
    };
    directive(".section", format_args!("{},\"awT\",{kind}", spelled(name)))
}

/// A name with unusual characters is a string.
fn spelled(name: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_.$".contains(character);
    if name.chars().all(is_plain) {
        return name.into();
    }

    let escaped = name.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{escaped}\"")
}

/// Lists the function `name` for the C library to call before or after `main`, if its attributes
/// ask for that. The linker sorts the entries by the number in their section's name.
pub(crate) fn startup_entries(
    name: &str,
    attributes: &LinkAttributes,
    target: Target,
) -> Vec<String> {
    let arrays = [
        (".init_array", attributes.constructor),
        (".fini_array", attributes.destructor),
    ];

    let mut lines = Vec::new();
    for (array, priority) in arrays {
        let section = match priority {
            None => continue,
            Some(LinkAttributes::DEFAULT_PRIORITY) => array.into(),
            Some(priority) => format!("{array}.{priority:05}"),
        };

        lines.push(directive(".section", format_args!("{section},\"aw\"")));
        lines.push(directive(".balign", target.word_bytes()));
        lines.push(values::address(name, 0, target));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::{Permissions, named_section};

    fn operands(name: &str, write: bool, execute: bool) -> String {
        let line = named_section(name, Permissions { write, execute });
        line.trim_start().replace(".section ", "")
    }

    #[test]
    fn the_flags_follow_the_contents_and_the_type_follows_the_name() {
        assert_eq!(operands(".boot", false, true), r#".boot,"ax",@progbits"#);
        assert_eq!(operands("table", false, false), r#"table,"a""#);
        assert_eq!(operands(".bssx", true, false), r#".bssx,"aw""#);
        assert_eq!(operands(".bss.x", false, false), r#".bss.x,"aw",@nobits"#);
    }

    #[test]
    fn a_name_cannot_end_the_directive() {
        assert_eq!(
            operands(r#"a."b;c"\"#, true, false),
            r#""a.\"b;c\"\\","aw""#
        );
    }
}
