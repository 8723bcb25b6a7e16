//! Rename in a textbook grammar.
//!
//! The names of the nonterminals decide how runs are split. So the edited text is read again, and
//! must give the same rules. Where it needs them, the new name gets spaces around it.

use glassc_syntax::{Edit, FileRange};

use super::names::plain_text;
use crate::ide::format::apply;
use crate::languages::Replacement;
use crate::languages::grammar::reading::{Mention, Origin, Reading, SymbolId};
use crate::languages::grammar::{GrammarFile, Notation};

pub(super) fn prepare(file: GrammarFile, offset: u32) -> Result<Mention, String> {
    let reading = file.reading();
    let mention = reading
        .mention_at(offset)
        .ok_or("there is no symbol here to rename")?;

    if reading.is_broken {
        Err("mend the grammar's syntax errors first; they may hide uses of the name".into())
    } else if reading[mention.symbol].origin == Origin::Predefined {
        Err("`$` is the end marker".into())
    } else {
        Ok(mention)
    }
}

pub(super) fn rename(
    file: GrammarFile,
    offset: u32,
    new: &str,
) -> Result<Vec<Replacement>, String> {
    let reading = file.reading();
    let symbol = prepare(file, offset)?.symbol;
    let name = plain_text(new);
    if reading
        .symbol_ids()
        .any(|other| other != symbol && reading[other].name == name)
    {
        return Err(format!("the grammar already has a symbol `{new}`"));
    }

    let edits = [false, true]
        .into_iter()
        .map(|is_spaced| edits(file, symbol, new, is_spaced))
        .find(|edits| {
            has_same_rules(
                reading,
                &Notation::Textbook.read(&apply(file.text(), edits)),
                symbol,
            )
        })
        .ok_or_else(|| format!("with the name `{new}`, the rules would be read in another way"))?;

    let replacement = |edit: Edit| Replacement {
        location: file.source().locate(file.db, edit.range),
        text: edit.text,
    };
    Ok(edits.into_iter().map(replacement).collect())
}

fn edits(file: GrammarFile, symbol: SymbolId, new: &str, is_spaced: bool) -> Vec<Edit> {
    let text = file.text();
    let space_at = |neighbour: Option<char>| match neighbour {
        Some(character) if is_spaced && !character.is_whitespace() => " ",
        _ => "",
    };

    let edit = |range: FileRange| {
        let before = space_at(text[..range.start as usize].chars().next_back());
        let after = space_at(text[range.end as usize..].chars().next());
        let text = format!("{before}{new}{after}");
        Edit { range, text }
    };
    file.reading()
        .mentions_of(symbol)
        .map(|mention| edit(mention.range))
        .collect()
}

/// Symbols are numbered as they first appear, so the same rules have the same numbers.
fn has_same_rules(before: &Reading, after: &Reading, renamed: SymbolId) -> bool {
    let shape = |reading: &Reading| -> Vec<(SymbolId, Vec<SymbolId>)> {
        let alternatives = reading.alternatives.iter();
        alternatives
            .map(|own| {
                (
                    own.head,
                    own.body.iter().map(|element| element.symbol).collect(),
                )
            })
            .collect()
    };
    let keeps_name = |symbol| symbol == renamed || before[symbol].name == after[symbol].name;

    !after.is_broken
        && shape(before) == shape(after)
        && before.symbol_ids().all(keeps_name)
        && after[renamed].origin != Origin::Predefined
}
