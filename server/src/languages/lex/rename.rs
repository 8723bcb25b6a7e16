//! Rename of a definition or a start condition. It is refused if the meaning could change.
//!
//! ```text
//! %x $0COMMENT
//! %%
//! "/*"  BEGIN(COMMENT);          both uses change
//! <COMMENT>.  ;
//! ```

use glassc_syntax::{FileRange, SyntaxKind};

use super::names::{self, Mention, NameKind};
use super::queries;
use super::reader::name_length;
use crate::ide::{File, standard};
use crate::languages::yacc::TokensBeside;
use crate::languages::{Replacement, has_errors};

/// The scanner's own names that do not start with `yy`.
const NAMES_OF_FLEX: [&str; 8] = [
    "BEGIN", "ECHO", "EOF", "FILE", "NULL", "REJECT", "input", "unput",
];

/// `None` if neither kind of name is at `offset`.
pub(super) fn prepare(file: File, offset: u32) -> Option<Result<(FileRange, String), String>> {
    let named = names::mention_at(file, offset)?;
    let name = &file.text()[named.range];
    Some(check_old_name(file, named).map(|()| (named.range, name.into())))
}

pub(super) fn rename(
    file: File,
    offset: u32,
    new: &str,
) -> Option<Result<Vec<Replacement>, String>> {
    let named = names::mention_at(file, offset)?;
    let old = &file.text()[named.range];
    let replacement = |mention: Mention| Replacement {
        location: file.source().locate(file.db, mention.range),
        text: new.into(),
    };

    let mut checked = check_old_name(file, named);
    if new != old {
        checked = checked.and_then(|()| check_new_name(file, named.kind, new));
    }
    let mentions = names::mentions_of(file, named.kind, old).into_iter();
    Some(checked.map(|()| mentions.map(replacement).collect()))
}

fn check_old_name(file: File, named: Mention) -> Result<(), String> {
    let name = &file.text()[named.range];
    let mentions = names::mentions_of(file, named.kind, name);
    let is_condition = named.kind == NameKind::Condition;

    if has_errors(&queries::tree(file.db, file.source()).diagnostics) {
        Err("mend the lexer's syntax errors first; they may hide uses of the name".into())
    } else if is_condition && name == "INITIAL" {
        Err("`INITIAL` is a name of flex".into())
    } else if !mentions.iter().any(|mention| mention.declares) {
        Err(format!("`{name}` is not declared"))
    } else if is_condition && is_token(file, name) {
        Err(format!(
            "`{name}` is also a token of the grammar, so its uses in C are unclear"
        ))
    } else {
        Ok(())
    }
}

fn check_new_name(file: File, kind: NameKind, name: &str) -> Result<(), String> {
    let is_condition = kind == NameKind::Condition;
    if name.is_empty() || name_length(name) < name.len() || (is_condition && name.contains('-')) {
        return Err(format!(
            "`{name}` is not a name; use letters, digits and `_`"
        ));
    }
    if name == "INITIAL" && is_condition || !names::mentions_of(file, kind, name).is_empty() {
        return Err(format!("`{name}` is in use already"));
    }
    if is_condition && is_taken_in_c(file, name) {
        return Err(format!(
            "a start condition is a macro, and `{name}` has a meaning in the C code"
        ));
    }
    Ok(())
}

fn is_taken_in_c(file: File, name: &str) -> bool {
    SyntaxKind::keyword(name).is_some()
        || NAMES_OF_FLEX.contains(&name)
        || name.to_ascii_lowercase().starts_with("yy")
        || standard::header_declaring(name).is_some()
        || is_token(file, name)
        || names::c_words(file).any(|word| file.text()[word] == *name)
}

fn is_token(file: File, name: &str) -> bool {
    TokensBeside::of(file).is_some_and(|tokens| tokens.has_name(name))
}
