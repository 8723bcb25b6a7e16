//! Tells from a file's text whether it is for RV32 or for RV64.

use super::lexer::{Statement, TokenKind, statements};
use super::literals;
use crate::image::Xlen;
use crate::isa;

/// What `.attribute arch` says, or else the first instruction that only one width has.
/// Without either, a file that saves `ra` in 32 bits or has an `ecall` is for RV32, as the programs
/// for RARS and Venus are.
pub fn guess_xlen(text: &str) -> Option<Xlen> {
    let certain = statements(text).find_map(|it| stated(&it).or_else(|| implied(&it)));
    certain.or_else(|| {
        statements(text)
            .any(|it| suggests_rv32(&it))
            .then_some(Xlen::Rv32)
    })
}

fn suggests_rv32(statement: &Statement) -> bool {
    match &statement.tokens[..] {
        [only] => only.text == "ecall",
        [access, register, ..] => {
            matches!(access.text, "sw" | "lw") && matches!(register.text, "ra" | "x1")
        }
        [] => false,
    }
}

/// Whether its last number is too large for RV32.
fn needs_64_bits(statement: &Statement) -> bool {
    let [first, .., last] = statement.tokens[..] else {
        return false;
    };
    let most = match first.text {
        "slli" | "srli" | "srai" => 31,
        "li" => u32::MAX.into(),
        _ => return false,
    };
    last.kind == TokenKind::Number && literals::integer(last).is_ok_and(|it| it as u64 > most)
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
    if needs_64_bits(statement) {
        return Some(Xlen::Rv64);
    }

    match isa::forms_of(statement.tokens.first()?.text) {
        ([first, others @ ..], _) if others.iter().all(|other| other.only == first.only) => {
            first.only
        }
        _ => None,
    }
}
