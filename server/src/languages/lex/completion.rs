//! Completion of the names that a lex file uses.
//!
//! ```text
//! %option noyy|        options           {DI|         definitions
//! <COM|                start conditions  BEGIN(COM|   start conditions
//! return IDE|          tokens            %op|         directives
//! ```

use glassc_syntax::FileRange;

use super::names::NameKind;
use super::tree::{Kind, Token};
use super::{options, queries};
use crate::ide::File;
use crate::ide::completion::{Completions, Item};
use crate::ide::outline;
use crate::languages::c_text::{self, Piece};
use crate::languages::grammar::completion::{item, ranked};
use crate::languages::yacc::TokensBeside;

const DIRECTIVES: [(&str, &str); 6] = [
    ("option", "options of flex"),
    ("s", "inclusive start conditions"),
    ("x", "exclusive start conditions"),
    ("top", "C code for the top of the scanner"),
    ("array", "`yytext` is an array"),
    ("pointer", "`yytext` is a pointer"),
];

const NAMES_IN_ACTIONS: [(&str, &str); 12] = [
    ("yytext", "the text that was matched"),
    ("yyleng", "the length of that text"),
    ("yylineno", "the number of the line"),
    ("yylval", "the value for the parser"),
    ("BEGIN", "go to a start condition"),
    ("ECHO", "copy the text to the output"),
    ("REJECT", "go on with the next best match"),
    ("yyless", "keep only the first bytes"),
    ("yymore", "keep the text for the next match"),
    ("yyterminate", "end the scan"),
    (
        "yy_push_state",
        "go to a start condition, and save this one",
    ),
    ("yy_pop_state", "go back to the saved start condition"),
];

pub(super) fn completions(file: File, offset: u32) -> Option<Completions> {
    let text = file.text();
    let line = &text[FileRange::new(text.line(text.line_of(offset)).start, offset)];
    let root = queries::tree(file.db, file.source()).root();
    let token = Token::from(root.token_at_offset(offset.into()).left_biased()?);

    // A name of lex may have a `-` in it.
    let is_c = token.kind.is_c_code();
    let is_in_name =
        |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || (letter == '-' && !is_c);
    let before = line.trim_end_matches(is_in_name);
    let typed = FileRange::new(offset - (line.len() - before.len()) as u32, offset);

    let items = if is_c {
        in_c_code(file, FileRange::new(token.range.start, offset), before)?
    } else if before == "%" {
        keywords(&DIRECTIVES)
    } else if before.starts_with("%option") && token.kind != Kind::Value {
        let option = |name: &String| item(name, outline::Kind::Keyword, "");
        options::all_spellings().iter().map(option).collect()
    } else if is_in_condition_list(before) {
        conditions(file)
    } else if before.ends_with('{')
        && !matches!(token.kind, Kind::String | Kind::Class | Kind::Comment)
    {
        definitions(file)
    } else {
        return None;
    };
    Some(ranked(text, typed, items))
}

/// `code` ends at the cursor, and `before` is the line up to the word there.
fn in_c_code(file: File, code: FileRange, before: &str) -> Option<Vec<Item>> {
    let pieces: Vec<_> = c_text::pieces(file.text(), code)
        .map(|(piece, _)| piece)
        .collect();
    let is_in_comment = matches!(pieces.last(), Some(Piece::Comment | Piece::UnclosedComment));
    if is_in_comment || pieces.contains(&Piece::UnclosedLiteral) {
        return None;
    }

    let previous = before.trim_end_matches([' ', '\t', '(']);
    let is_after = |word: &str| previous.ends_with(word);
    if is_after("BEGIN") || is_after("yy_push_state") {
        return Some(conditions(file));
    }
    if is_after("return") {
        let token = |name: &String| item(name, outline::Kind::Enumerator, "token");
        return Some(TokensBeside::of(file)?.names().iter().map(token).collect());
    }

    // With nothing typed, a list would pop up at each bracket.
    (pieces.last() == Some(&Piece::Word)).then(|| keywords(&NAMES_IN_ACTIONS))
}

fn is_in_condition_list(before: &str) -> bool {
    let list = before.trim_start().strip_prefix('<');
    list.is_some_and(|list| !list.contains(['<', '>', ' ', '\t']))
}

fn keywords(table: &[(&str, &str)]) -> Vec<Item> {
    let keyword = |(name, meaning): &(&str, &str)| item(name, outline::Kind::Keyword, *meaning);
    table.iter().map(keyword).collect()
}

fn conditions(file: File) -> Vec<Item> {
    let conditions = queries::specification(file.db, file.source())
        .conditions
        .iter();
    conditions
        .map(|condition| {
            item(
                &condition.name,
                NameKind::Condition.icon(),
                "start condition",
            )
        })
        .collect()
}

fn definitions(file: File) -> Vec<Item> {
    let text = file.text();
    let definitions = queries::specification(file.db, file.source())
        .definitions
        .iter();
    definitions
        .map(|definition| {
            let pattern = &text[definition.pattern.unwrap_or_default()];
            item(&text[definition.name], NameKind::Definition.icon(), pattern)
        })
        .collect()
}
