//! Finds the names in a text, and what each mention does.
//!
//! ```text
//! .equ SIZE, 4        SIZE is defined as a constant
//! f1:  fmv.s f1, f2   the first f1 is a label, and the second a register
//!      call f1        this f1 is a use of the label
//! ```

use glassc_simulator::assembler::{self, Token, TokenKind};
use glassc_simulator::isa::Register;
use glassc_syntax::FileRange;

use super::file_range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mention {
    /// Without the quotes of a name that has them.
    pub(super) range: FileRange,
    pub(super) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Label,
    Constant,
    /// A variable of `.comm`.
    Common,
    Macro,
    /// `.globl` and its kin.
    Shared,
    Use,
}

/// The words after these directives are no symbols.
const WITHOUT_SYMBOLS: [&str; 8] = [
    ".attribute",
    ".file",
    ".import",
    ".insn",
    ".loc",
    ".option",
    ".pushsection",
    ".section",
];

const END_IN_SYMBOL: [&str; 6] = ["call", "tail", "j", "jal", "la", "lla"];

impl Role {
    pub(super) fn defines(self) -> bool {
        !matches!(self, Role::Shared | Role::Use)
    }
}

/// In the order of the text.
pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    for statement in assembler::statements(text) {
        let labels = statement.labels.iter();
        found.extend(labels.map(|label| mention(label, Role::Label)));

        let tokens = &statement.tokens;
        for (index, token) in tokens.iter().enumerate() {
            found.extend(role(tokens, index).map(|role| mention(token, role)));
        }
    }
    found
}

/// For `1b`, the label's name and the letter.
pub(super) fn numeric_use(name: &str) -> Option<(&str, char)> {
    let direction = name.chars().last().filter(|last| "bf".contains(*last))?;
    let digits = &name[..name.len() - 1];
    digits.parse::<u64>().is_ok().then_some((digits, direction))
}

fn mention(token: &Token, role: Role) -> Mention {
    let range = match (token.kind, token.symbol()) {
        (TokenKind::String, Some(_)) => token.start + 1..token.end() - 1,
        _ => token.range(),
    };
    Mention {
        range: file_range(&range),
        role,
    }
}

fn role(tokens: &[Token], index: usize) -> Option<Role> {
    let (head, token) = (tokens[0].text, tokens[index]);
    if token.kind == TokenKind::Number {
        return numeric_use(token.text).map(|_| Role::Use);
    }
    if token.kind != TokenKind::Name || token.text == "." {
        return None;
    }

    match (head, index) {
        (_, 0) if tokens.get(1).is_some_and(|next| next.text == "=") => Some(Role::Constant),
        (_, 0) if head.starts_with('.') || assembler::is_mnemonic(head) => None,
        (_, 0) => Some(Role::Use),
        (".macro", 1) => Some(Role::Macro),
        (".macro", _) => None,
        (".equ" | ".set" | ".equiv" | ".eqv", 1) => Some(Role::Constant),
        (".comm" | ".lcomm", 1) => Some(Role::Common),
        (".globl" | ".global" | ".weak" | ".extern", _) => Some(Role::Shared),
        _ => is_symbol(tokens, index).then_some(Role::Use),
    }
}

/// Whether an operand's name is a symbol, and no register, parameter or modifier.
fn is_symbol(tokens: &[Token], index: usize) -> bool {
    let (head, before, token) = (tokens[0].text, tokens[index - 1], tokens[index]);
    let is_marked = matches!(before.text, "%" | "@" | "\\") && before.end() == token.start;
    if is_marked || WITHOUT_SYMBOLS.contains(&head) || head.starts_with(".cfi_") {
        return false;
    }
    if Register::named(token.text).is_none() {
        return true;
    }

    let is_modified = before.text == "(" && index >= 3 && tokens[index - 3].text == "%";
    let is_last = tokens.get(index + 1).is_none_or(|next| next.text == "@");
    let is_branch = head.starts_with('b') && assembler::is_mnemonic(head);
    is_modified
        || (head.starts_with('.') && head != ".eqv")
        || (is_last && (is_branch || END_IN_SYMBOL.contains(&head)))
}
