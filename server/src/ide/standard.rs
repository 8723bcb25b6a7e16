//! Finds the built-in header that declares a name: `stdio.h` for `printf`.

use std::sync::Arc;

use glassc_hir::{Database, Dialect, Options, Unit};
use glassc_syntax::{Text, tokenize};

pub(crate) fn header_declaring(name: &str) -> Option<&'static str> {
    let db = Database::default();

    // A name that many headers share, such as `size_t`, is spelled in none of them.
    glassc_hir::built_in_headers()
        .filter(|header| spells(header, name))
        .chain(["stddef.h"])
        .find(|header| declares(&db, header, name))
}

/// A quick test, which spares most headers from being compiled.
fn spells(header: &str, name: &str) -> bool {
    let text = glassc_hir::built_in_text(header).unwrap_or_default();
    tokenize(&text).any(|(_, range)| text[range.bytes()] == *name)
}

/// Whether the name is a symbol or a macro in a file that only includes the header.
fn declares(db: &Database, header: &str, name: &str) -> bool {
    let text = Text::new(format!("#include <{header}>\n"));
    let end = text.len() as u32;
    let options = Options {
        dialect: Dialect::C,
        ..Options::default()
    };
    let unit = Unit::create(db, Arc::new(text), options);

    let last_item = glassc_hir::items(db, unit).last().copied();
    let mut symbols = glassc_hir::globals_visible_at(db, unit, last_item);
    let mut macros = glassc_hir::parse(db, unit).macros_at(end);
    symbols.any(|symbol| symbol.name == name)
        || macros.any(|(_, definition)| definition.name == name)
}

#[cfg(test)]
mod tests {
    use super::header_declaring;

    #[test]
    fn functions_macros_and_shared_types_are_found() {
        assert_eq!(header_declaring("printf"), Some("stdio.h"));
        assert_eq!(header_declaring("INT_MAX"), Some("limits.h"));
        assert_eq!(header_declaring("ptrdiff_t"), Some("stddef.h"));
        assert_eq!(header_declaring("format"), None);
    }
}
