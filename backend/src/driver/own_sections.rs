//! Where a function or a variable goes if the program names no section for it, but a flag has a say.
//!
//! With `-ffunction-sections` and `-fdata-sections`, each gets a section of its own. The linker's
//! `--gc-sections` can then drop what nothing uses:
//!
//! | what | usual section | its own |
//! | --- | --- | --- |
//! | `int area(…)` | `.text` | `.text.area` |
//! | its strings and jump tables | `.rodata` | `.rodata.area` |
//! | `int counts[100];` | `.bss` | `.bss.counts` |

use glassc_hir::CodeOptions;
use glassc_hir::typed::Object;

use crate::emit::{self, Line, Permissions};

/// Changes the sections that the lines of the function `name` enter.
pub(super) fn place_function(lines: &mut [Line<'_>], name: &str, options: &CodeOptions) {
    if !options.has_function_sections {
        return;
    }

    let code = Permissions {
        write: false,
        execute: true,
    };
    lines[0].text = emit::named_section(&format!(".text.{name}"), code);
    place_constants(lines.iter_mut().map(|line| &mut line.text), name);
}

/// Changes the sections that the lines of a variable enter.
pub(super) fn place_variable(lines: &mut [String], object: &Object, options: &CodeOptions) {
    let mut section = emit::usual_section(object);

    // A board has no loader that would write addresses, and its constants belong in flash.
    let machine = &options.machine;
    let has_loader = options.is_position_independent || !machine.is_bare_metal();
    if section == ".data.rel.ro" && !has_loader && !machine.is_plain() {
        section = ".rodata";
        lines[0] = emit::directive(".section", section);
    }

    if options.has_data_sections {
        let data = Permissions {
            write: section != ".rodata",
            execute: false,
        };
        lines[0] = emit::named_section(&format!("{section}.{}", object.link), data);
        place_constants(lines.iter_mut(), &object.link);
    }
}

/// A jump table in the shared `.rodata` would keep its function alive.
fn place_constants<'a>(lines: impl Iterator<Item = &'a mut String>, owner: &str) {
    let shared = emit::directive(".section", ".rodata");
    for line in lines.filter(|line| **line == shared) {
        *line = emit::named_section(&format!(".rodata.{owner}"), Permissions::default());
    }
}
