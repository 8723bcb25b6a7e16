//! Tells from a file's text whether it is for RV32 or for RV64.

use super::lexer::{Statement, statements};
use crate::image::Xlen;
use crate::isa;

/// What `.attribute arch` says, or else the first instruction that only one width has.
pub fn guess_xlen(text: &str) -> Option<Xlen> {
    statements(text).find_map(|statement| stated(&statement).or_else(|| implied(&statement)))
}

fn stated(statement: &Statement) -> Option<Xlen> {
    let [directive, .., architecture] = statement.tokens[..] else {
        return None;
    };

    match (directive.text, architecture.text.get(..5)?) {
        (".attribute", "\"rv32") => Some(Xlen::Rv32),
        (".attribute", "\"rv64") => Some(Xlen::Rv64),
        _ => None,
    }
}

fn implied(statement: &Statement) -> Option<Xlen> {
    match isa::forms_of(statement.tokens.first()?.text) {
        ([first, others @ ..], _) if others.iter().all(|other| other.only == first.only) => {
            first.only
        }
        _ => None,
    }
}
