//! Includes the standard header that declares an unknown name.
//!
//! ```before
//! #include <stdio.h>
//! int size(const char *text) { return $0strlen(text); }
//! ```
//! ```after
//! #include <stdio.h>
//! #include <string.h>
//! int size(const char *text) { return strlen(text); }
//! ```

use glassc_hir::Diagnostic;

use crate::ide::actions::change::{Change, insert};
use crate::ide::actions::layout;
use crate::ide::{File, standard};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    if file.is_sysy() {
        return None;
    }

    let text = file.text();
    let header = standard::header_declaring(&text[diagnostic.range])?;
    let line = format!("#include <{header}>{}", layout::line_ending(text));

    let edit = insert(end_of_includes(file)?, line);
    Some(Change::new(format!("Include <{header}>"), vec![edit]))
}

/// The start of the line after the last `#include` above the code. Without one, the file's start.
fn end_of_includes(file: File) -> Option<u32> {
    let text = file.text();
    let first_item = file.items().iter().find(|item| !item.in_header(file.db))?;
    let start_of_code = first_item.span(file.db).range.start;

    let includes = file.parse().headers().map(|(directive, ..)| directive);
    let last = includes
        .filter(|range| range.start < range.end && range.end <= start_of_code)
        .last();
    Some(match last {
        Some(last) => text.line(text.line_of(last.end - 1) + 1).start,
        None if text.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len() as u32,
        None => 0,
    })
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Include");
    }
}
