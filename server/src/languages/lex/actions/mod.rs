//! What each action does to the scanner, as far as that can be told without running C.
//!
//! ```text
//! { count++; BEGIN(INITIAL); return STRING; }     go to INITIAL, and return STRING
//! { if (is_type()) return TYPE; return ID; }      a token, but which one is not known
//! { if (--depth == 0) BEGIN(INITIAL); }           the scan cannot be followed past this
//! ```
//!
//! `c_tokens` splits the code, `environment` knows the macros and functions of the file, and
//! `statements` goes through one action.

mod c_tokens;
mod environment;
mod statements;
#[cfg(test)]
mod tests;

use std::fmt;

use glassc_automata::regular::escape;
use glassc_syntax::FileRange;

use self::environment::Environment;
use super::specification::{Rule, Specification};
use super::tree::{Kind, Tree};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Actions {
    /// For each of the specification's rules.
    pub(super) of_rules: Vec<Effects>,
    pub(super) of_end_rules: Vec<Effects>,
    /// What runs once, before the first token: the macro `YY_USER_INIT`.
    pub(super) at_start: Effects,
    /// What runs at each call of `yylex`: the code before the first rule.
    pub(super) at_entry: Effects,
    /// A function that no action calls, and that changes the start condition.
    pub(super) outside_influence: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Effects {
    pub(super) steps: Vec<Step>,
    pub(super) ending: Ending,
    /// Whether C code may also end the scan here, as after an error.
    pub(super) may_stop: bool,
    /// Whether it has a `REJECT` anywhere.
    pub(super) may_reject: bool,
    /// The tokens after each `return`, but not the constants that the file defines itself.
    pub(super) returned: Vec<Returned>,
    /// The names after `BEGIN` that nothing declares.
    pub(super) unknown_conditions: Vec<FileRange>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Returned {
    pub(super) token: TokenKind,
    pub(super) range: FileRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Begin(usize),
    Push(usize),
    Pop,
    /// `yyless(n)`
    Keep(usize),
    /// `yyless(yyleng - n)`
    GiveBack(usize),
    /// `yymore()`
    More,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Ending {
    /// The scanner goes on, and returns nothing.
    #[default]
    Skip,
    Return(TokenKind),
    /// `return yytext[0];`
    ReturnFirstByte,
    /// The scan goes on, but C code decides what is returned. The text says what that may be.
    Undecided(String),
    Reject,
    /// `yyterminate()`, `return 0` or `exit(1)`.
    Stop,
    /// C code decides how the scan goes on. The text says why.
    Lost(String),
}

/// A token as an action returns it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// `return IDENT;`, or a number, as in `return 1;`.
    Named(String),
    /// `return '+';`
    Character(u8),
}

impl fmt::Display for TokenKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "{name}"),
            Self::Character(b'\'') => write!(f, r"'\''"),
            Self::Character(byte) => write!(f, "'{}'", escape(&[*byte])),
        }
    }
}

impl Actions {
    pub(super) fn new(text: &str, tree: &Tree, specification: &Specification) -> Self {
        let environment = Environment::new(text, tree);
        let effects = |hook: Option<&str>, code: &[FileRange]| {
            let mut tokens = Vec::from_iter(hook.and_then(|hook| environment.call_of(hook)));
            tokens.extend(
                code.iter()
                    .flat_map(|&range| c_tokens::of_action(text, range)),
            );
            statements::effects(&environment, specification, &tokens)
        };
        let of_rule = |rule: &Rule| effects(Some("YY_USER_ACTION"), rule.action.as_slice());
        let of_end_rule = |rule: &Rule| effects(None, rule.action.as_slice());

        let entry_code = tree.tokens().filter(|token| token.kind == Kind::EntryCode);
        let entry_code = entry_code.map(|token| token.range).reduce(FileRange::cover);

        Self {
            of_rules: specification.rules.iter().map(of_rule).collect(),
            of_end_rules: specification.end_rules.iter().map(of_end_rule).collect(),
            at_start: effects(Some("YY_USER_INIT"), &[]),
            at_entry: effects(None, entry_code.as_slice()),
            outside_influence: environment.outside_influence(),
        }
    }

    pub(super) fn of_all_rules(&self) -> impl Iterator<Item = &Effects> {
        self.of_rules.iter().chain(&self.of_end_rules)
    }
}
