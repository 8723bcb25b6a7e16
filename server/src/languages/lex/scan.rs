//! Runs a lexer on a sample, as the scanner that flex writes would.
//!
//! ```text
//! rules      [0-9]+   [0-9]+"."[0-9]+   ".."
//! sample     1..2
//! matches    "1"      the DFA read "1.", and rolled back one byte
//!            ".."
//!            "2"
//! ```
//!
//! Where C code decides how the scan goes on, the scan stops and says so.

use std::fmt;
use std::ops::Range;

use glassc_automata::regular::{Entry, Lexer, Match, RuleId, escape};
use glassc_hir::Db;

use super::actions::{Actions, Effects, Ending, Step, TokenKind};
use super::diagnostics::usable_automaton;
use super::queries::{self, Part};
use super::specification::{Rule, Specification};
use crate::languages::Source;

const MAX_MATCHES: usize = 200_000;
/// A rollback makes the DFA read bytes again, so this can be far more than the sample has.
const MAX_BYTES_READ: usize = 20_000_000;
/// So many matches in a row that consume nothing are taken for an endless loop.
const MAX_STALLS: usize = 100;

#[derive(Default)]
pub(crate) struct Scan {
    pub(crate) events: Vec<Event>,
    /// Why the scan ends before the scanner would.
    pub(crate) failure: Option<ScanError>,
    /// A function outside the actions that can change the start condition.
    pub(crate) outside_influence: Option<String>,
}

/// One match, with what its action did. All ranges are in the sample.
pub(crate) struct Event {
    /// `None` if no rule matches.
    pub(crate) rule: Option<Rule>,
    pub(crate) condition: usize,
    /// `yytext`, as the action leaves it.
    pub(crate) lexeme: Range<usize>,
    /// What the rule matched, with its trailing context.
    pub(crate) matched: Range<usize>,
    /// Where the trailing context starts.
    pub(crate) context_start: usize,
    /// Where the DFA had no move.
    pub(crate) read_end: usize,
    /// The later rules that match the same text.
    pub(crate) also_matched: Vec<RuleId>,
    pub(crate) outcome: Outcome,
    pub(crate) next_condition: usize,
    pub(crate) may_stop: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Token(TokenKind),
    Skipped,
    /// `yymore()`: the text becomes the start of the next lexeme.
    Kept,
    /// flex's default rule copies the byte to the output.
    Unmatched,
    Rejected,
    /// C code decides. The text says what the token may be.
    Undecided(String),
    Stopped,
    /// The scan cannot be followed. [`Scan::failure`] says why.
    Unknown,
}

#[derive(Debug)]
pub(crate) struct SampleToken {
    pub(crate) kind: TokenKind,
    pub(crate) range: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct ScanError {
    pub(crate) message: String,
    /// In the sample.
    pub(crate) range: Range<usize>,
}

impl fmt::Display for ScanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.message)
    }
}

/// The tokens that a parser gets for `sample`, without the end marker.
pub(crate) fn tokens(
    db: &dyn Db,
    lexer: Source<'_>,
    sample: &str,
) -> Result<Vec<SampleToken>, ScanError> {
    let error = |message, range| ScanError { message, range };
    let scan = scan(db, lexer, sample).map_err(|message| error(message, 0..0))?;

    let mut tokens = Vec::new();
    for event in scan.events {
        let range = event.lexeme;
        let whole = sample.floor_char_boundary(range.start)..sample.ceil_char_boundary(range.end);
        let text = || escape(sample[whole.clone()].as_bytes());
        match event.outcome {
            Outcome::Token(kind) => tokens.push(SampleToken { kind, range: whole }),
            Outcome::Unmatched => {
                return Err(error(
                    format!("no rule of the lexer matches `{}`", text()),
                    whole,
                ));
            }
            Outcome::Undecided(choices) => {
                let message = format!("C code decides which token `{}` is: {choices}", text());
                return Err(error(message, whole));
            }
            _ => {}
        }
    }
    scan.failure.map_or(Ok(tokens), Err)
}

/// An error says why the lexer cannot run at all.
pub(crate) fn scan(db: &dyn Db, source: Source<'_>, sample: &str) -> Result<Scan, String> {
    let actions = queries::actions(db, source);
    let mut scanner = Scanner {
        db,
        lexer: usable_automaton(db, source, Part::Whole)?,
        specification: queries::specification(db, source),
        actions,
        sample: sample.as_bytes(),
        state: State {
            at_line_start: true,
            ..State::default()
        },
        events: Vec::new(),
        bytes_read: 0,
    };

    let failure = match scanner.run() {
        Ok(()) | Err(Halt::Stopped) => None,
        Err(Halt::Failed(message)) => {
            let at = sample.floor_char_boundary(scanner.state.position);
            Some(ScanError {
                message,
                range: at..at,
            })
        }
    };
    Ok(Scan {
        events: scanner.events,
        failure,
        outside_influence: actions.outside_influence.clone(),
    })
}

/// All that decides what the scanner does next.
#[derive(Clone, Default, PartialEq, Eq)]
struct State {
    position: usize,
    condition: usize,
    stack: Vec<usize>,
    at_line_start: bool,
    /// After `yymore()`, where the next lexeme starts.
    kept_from: Option<usize>,
}

enum Halt {
    Stopped,
    Failed(String),
}

struct Scanner<'a> {
    db: &'a dyn Db,
    lexer: &'a Lexer,
    specification: &'a Specification,
    actions: &'a Actions,
    sample: &'a [u8],
    state: State,
    events: Vec<Event>,
    bytes_read: usize,
}

impl Scanner<'_> {
    fn run(&mut self) -> Result<(), Halt> {
        self.run_code_outside_rules(&self.actions.at_start)?;
        self.run_code_outside_rules(&self.actions.at_entry)?;

        let mut furthest = 0;
        let mut stalls: Vec<State> = Vec::new();
        while self.state.position < self.sample.len() {
            self.db.unwind_if_revision_cancelled();
            self.check_limits()?;

            if self.state.position > furthest {
                furthest = self.state.position;
                stalls.clear();
            } else if stalls.contains(&self.state) || stalls.len() > MAX_STALLS {
                let message = "the scanner loops for ever here, since its matches consume nothing";
                return Err(Halt::Failed(message.into()));
            } else {
                stalls.push(self.state.clone());
            }
            self.next_match()?;
        }
        self.end_of_input()
    }

    fn check_limits(&self) -> Result<(), Halt> {
        let excess = if self.events.len() >= MAX_MATCHES {
            format!("the sample has more than {MAX_MATCHES} matches")
        } else if self.bytes_read > MAX_BYTES_READ {
            format!("with its rollbacks, the scanner reads more than {MAX_BYTES_READ} bytes")
        } else {
            return Ok(());
        };
        Err(Halt::Failed(excess))
    }

    /// Runs the action of the best match, and after each `REJECT` that of the next best.
    fn next_match(&mut self) -> Result<(), Halt> {
        let start = self.state.position;
        let entry = Entry {
            condition: self.state.condition,
            at_line_start: self.state.at_line_start,
        };
        let attempt = self.lexer.attempt(entry, &self.sample[start..]);
        self.bytes_read += attempt.bytes_read();

        let lexeme_start = self.state.kept_from.take().unwrap_or(start);
        let blank = |scanner: &Self| Event {
            lexeme: lexeme_start..start,
            read_end: start + attempt.bytes_read(),
            ..scanner.event_at(start)
        };

        for found in attempt.matches() {
            let rules = &self.lexer.dfa().states()[attempt.path()[found.length]].accepts;
            let mut event = self.with_match(blank(self), found);
            event.also_matched = rules
                .iter()
                .copied()
                .filter(|&rule| rule > found.rule)
                .collect();

            let effects = &self.actions.of_rules[found.rule.0];
            self.act(event, effects)?;
            if effects.ending != Ending::Reject {
                return Ok(());
            }
            self.check_limits()?;
        }
        self.default_rule(blank(self))
    }

    /// An event that has matched nothing yet.
    fn event_at(&self, position: usize) -> Event {
        Event {
            rule: None,
            condition: self.state.condition,
            lexeme: position..position,
            matched: position..position,
            context_start: position,
            read_end: position,
            also_matched: Vec::new(),
            outcome: Outcome::Unmatched,
            next_condition: self.state.condition,
            may_stop: false,
        }
    }

    fn with_match(&self, mut event: Event, found: Match) -> Event {
        event.rule = Some(*self.specification.rule(found.rule));
        event.matched.end += found.length;
        event.context_start += found.lexeme_length;
        event.lexeme.end = event.context_start;
        event
    }

    fn default_rule(&mut self, mut event: Event) -> Result<(), Halt> {
        event.lexeme.end += 1;
        event.matched.end += 1;
        event.context_start += 1;
        self.consume(&event.lexeme);
        self.events.push(event);

        if self.specification.options.has_no_default_rule {
            return Err(Halt::Failed(
                "the scanner stops, because of `%option nodefault`".into(),
            ));
        }
        Ok(())
    }

    /// As in flex, a later `yyless` does not change whether the scanner is at the start of a line.
    fn consume(&mut self, lexeme: &Range<usize>) {
        self.state.position = lexeme.end;
        if !lexeme.is_empty() {
            self.state.at_line_start = self.sample[lexeme.end - 1] == b'\n';
        }
    }

    fn act(&mut self, mut event: Event, effects: &Effects) -> Result<(), Halt> {
        self.consume(&event.lexeme);
        let followed = self.follow(effects, &mut event.lexeme);
        self.state.position = event.lexeme.end;

        let first_byte = self.sample[event.lexeme.clone()].first();
        event.outcome = match &effects.ending {
            _ if followed.is_err() => Outcome::Unknown,
            Ending::Skip if self.state.kept_from.is_some() => Outcome::Kept,
            Ending::Skip => Outcome::Skipped,
            Ending::Return(token) => Outcome::Token(token.clone()),
            Ending::ReturnFirstByte => match first_byte {
                None | Some(0) => Outcome::Stopped,
                Some(&byte) => Outcome::Token(TokenKind::Character(byte)),
            },
            Ending::Undecided(choices) => Outcome::Undecided(choices.clone()),
            Ending::Reject => Outcome::Rejected,
            Ending::Stop | Ending::Lost(_) => Outcome::Stopped,
        };
        event.next_condition = self.state.condition;
        event.may_stop = effects.may_stop;

        let outcome = event.outcome.clone();
        self.events.push(event);
        followed.map_err(|reason| {
            Halt::Failed(format!("the scan cannot go past this action: {reason}"))
        })?;
        match outcome {
            Outcome::Stopped => Err(Halt::Stopped),
            Outcome::Token(_) | Outcome::Undecided(_) => {
                self.run_code_outside_rules(&self.actions.at_entry)
            }
            _ => Ok(()),
        }
    }

    /// Takes the steps of an action. An error says why that is not all that it does.
    fn follow(&mut self, effects: &Effects, lexeme: &mut Range<usize>) -> Result<(), String> {
        let state = &mut self.state;
        for &step in &effects.steps {
            match step {
                Step::Begin(condition) => state.condition = condition,
                Step::Push(condition) => {
                    state
                        .stack
                        .push(std::mem::replace(&mut state.condition, condition));
                }
                Step::Pop => {
                    let underflow = "`yy_pop_state` finds an empty stack, and ends the program";
                    state.condition = state.stack.pop().ok_or(underflow)?;
                }
                Step::Keep(count) | Step::GiveBack(count) if count > lexeme.len() => {
                    return Err("`yyless` reaches outside the text that was matched".into());
                }
                Step::Keep(count) => lexeme.end = lexeme.start + count,
                Step::GiveBack(count) => lexeme.end -= count,
                Step::More => state.kept_from = Some(lexeme.start),
            }
        }

        match &effects.ending {
            Ending::Lost(reason) => Err(reason.clone()),
            _ => Ok(()),
        }
    }

    fn run_code_outside_rules(&mut self, effects: &Effects) -> Result<(), Halt> {
        let position = self.state.position;
        let mut followed = self.follow(effects, &mut (position..position));
        if effects.ending != Ending::Skip {
            followed = followed.and(Err("it may return a token of its own".into()));
        }

        let explain =
            |reason| format!("the scan cannot go past the code before the rules: {reason}");
        followed.map_err(|reason| Halt::Failed(explain(reason)))
    }

    /// An `<<EOF>>` rule runs again and again, until it stops the scanner or leaves its condition.
    /// Here it runs once.
    fn end_of_input(&mut self) -> Result<(), Halt> {
        let mut seen = Vec::new();
        while let Some(number) = self.specification.conditions[self.state.condition].end_rule
            && !seen.contains(&(self.state.condition, self.state.stack.len()))
            && seen.len() < MAX_STALLS
        {
            seen.push((self.state.condition, self.state.stack.len()));
            let event = Event {
                rule: Some(self.specification.end_rules[number]),
                ..self.event_at(self.sample.len())
            };
            self.act(event, &self.actions.of_end_rules[number])?;
        }
        Ok(())
    }
}
