//! Goes through the statements of one action, and notes what they do to the scanner.
//!
//! A statement under `if`, `switch` or a loop may or may not run. It is passed over if it does
//! nothing to the scanner. If it returns, the token is undecided. If it moves the scanner, the
//! rest of the scan is unknown.

use glassc_syntax::{SyntaxKind, literal};

use super::c_tokens::{CToken, bracketed_length, depth_change, split_at_commas, texts};
use super::environment::{Environment, STOPPING, called_names};
use super::{Effects, Ending, Returned, Step, TokenKind};
use crate::languages::lex::specification::Specification;

/// A parser takes each of these for the end of the input.
const END_OF_INPUT: [&str; 5] = ["0", "EOF", "YYEOF", "YY_NULL", "NULL"];
const CONTROL_WORDS: [&str; 6] = ["if", "else", "switch", "for", "while", "do"];

type Tokens<'a> = &'a [CToken<'a>];

pub(super) fn effects<'t>(
    environment: &Environment<'t>,
    specification: &Specification,
    tokens: &[CToken<'t>],
) -> Effects {
    let mut walker = Walker {
        environment,
        specification,
        effects: Effects::default(),
        possible: Vec::new(),
        hidden_return: None,
    };

    let Some(tokens) = environment.expand(tokens) else {
        walker.effects.ending = Ending::Lost("its macros expand to too much code".into());
        return walker.effects;
    };
    walker.note_names(&tokens);
    let last = walker.walk(&tokens);

    walker.effects.ending = walker.with_possible_endings(last);
    walker.effects
}

struct Walker<'a> {
    environment: &'a Environment<'a>,
    specification: &'a Specification,
    effects: Effects,
    /// How the statements that may not run would end the action.
    possible: Vec<Ending>,
    /// A macro that could not be expanded.
    hidden_return: Option<String>,
}

impl Walker<'_> {
    /// Notes the tokens and start conditions that the action names, whether they run or not.
    fn note_names(&mut self, tokens: Tokens<'_>) {
        for (index, token) in tokens.iter().enumerate() {
            let operand = || up_to_semicolon(&tokens[index + 1..]);
            match token.text {
                "REJECT" => self.effects.may_reject = true,
                "return" => self.note_returned(without_parentheses(operand())),
                "BEGIN" | "yy_push_state" => self.note_condition(first_argument(operand())),
                _ => {}
            }
        }
    }

    fn note_returned(&mut self, value: Tokens<'_>) {
        if let [written] = value
            && written.kind != SyntaxKind::Number
            && !self.environment.is_constant(written.text)
            && let Ending::Return(token) = self.returned(value)
        {
            let range = written.range;
            self.effects.returned.push(Returned { token, range });
        }
    }

    fn note_condition(&mut self, argument: Tokens<'_>) {
        if let [name] = argument
            && name.is_name()
            && !name.text.starts_with("YY")
            && self.condition(argument).is_none()
            && !self.environment.is_variable(name.text)
            && !self.environment.is_constant(name.text)
        {
            self.effects.unknown_conditions.push(name.range);
        }
    }

    /// How the action ends if none of the statements that may not run ends it.
    fn walk(&mut self, mut tokens: Tokens<'_>) -> Ending {
        // Whether each arm of the present `if … else if …` has returned so far.
        let mut arms_return = false;
        while let [first, rest @ ..] = tokens {
            if matches!(first.text, "{" | "}" | ";") || (first.text == "do" && runs_once(rest)) {
                tokens = rest;
                continue;
            }

            let (statement, after) = tokens.split_at(statement_length(tokens));
            let ending = if CONTROL_WORDS.contains(&first.text) {
                self.conditional(statement)
            } else {
                self.simple(up_to_semicolon(statement))
            };
            if let Some(ending) = ending {
                return ending;
            }

            arms_return = (arms_return || first.text == "if") && is_returning_arm(statement);
            if arms_return && !texts(statement).contains(&"if") {
                return self.possible.last().cloned().unwrap_or(Ending::Stop);
            }
            tokens = after;
        }
        Ending::Skip
    }

    fn simple(&mut self, statement: Tokens<'_>) -> Option<Ending> {
        let (first, rest) = statement.split_first()?;
        if let Some(step) = self.step(first.text, rest) {
            if !self.possible.is_empty() {
                return Some(under_condition(first.text));
            }
            self.effects.steps.push(step);
            return None;
        }

        match first.text {
            "REJECT" if self.possible.is_empty() => return Some(Ending::Reject),
            "REJECT" => return Some(under_condition(first.text)),
            "break" | "YY_BREAK" => return Some(Ending::Skip),
            _ if STOPPING.contains(&first.text) => return Some(Ending::Stop),
            _ => {}
        }

        if let Some(name) = self.mover_in(statement) {
            return Some(Ending::Lost(format!(
                "it uses `{name}` in a way that only C can follow"
            )));
        }
        if first.text == "return" {
            return Some(self.returned(rest));
        }

        self.note_hidden_return(statement);
        self.note_stops(statement);
        None
    }

    fn conditional(&mut self, statement: Tokens<'_>) -> Option<Ending> {
        if let Some(name) = self.mover_in(statement) {
            return Some(under_condition(name));
        }
        self.note_stops(statement);

        let is_breakable = |token: &CToken<'_>| CONTROL_WORDS[2..].contains(&token.text);
        let catches_break = statement.iter().any(is_breakable);
        for (index, token) in statement.iter().enumerate() {
            match token.text {
                "return" => match self.returned(up_to_semicolon(&statement[index + 1..])) {
                    Ending::Stop => self.effects.may_stop = true,
                    ending => self.possible.push(ending),
                },
                "break" if !catches_break => self.possible.push(Ending::Skip),
                ")" | "{" | "}" | ";" | "else" => self.note_hidden_return(&statement[index + 1..]),
                _ => {}
            }
        }
        None
    }

    /// A statement such as `TOKEN(ID);` may be a macro that returns.
    fn note_hidden_return(&mut self, statement: Tokens<'_>) {
        if let [name, rest @ ..] = statement
            && name.is_name()
            && rest
                .first()
                .is_none_or(|next| matches!(next.text, "(" | ";"))
            && self.environment.may_hide_return(name.text)
            && !STOPPING.contains(&name.text)
        {
            self.hidden_return = Some(name.text.into());
        }
    }

    fn mover_in<'t>(&self, statement: Tokens<'t>) -> Option<&'t str> {
        let mut names = called_names(statement).map(|name| name.text);
        let mover = names.find(|name| self.environment.moves_scanner(name));
        mover.or_else(|| texts(statement).into_iter().find(|word| *word == "goto"))
    }

    fn note_stops(&mut self, statement: Tokens<'_>) {
        let stops = |name: &CToken<'_>| self.environment.may_stop(name.text);
        self.effects.may_stop |= called_names(statement).any(stops);
    }

    /// The step of a statement that is one call. A reentrant scanner passes itself last.
    fn step(&self, function: &str, arguments: Tokens<'_>) -> Option<Step> {
        let is_one_call = bracketed_length(arguments) == arguments.len();
        let argument = first_argument(arguments);

        match (function, &texts(argument)[..]) {
            _ if !is_one_call => None,
            ("BEGIN", _) => self.condition(argument).map(Step::Begin),
            ("yy_push_state", _) => self.condition(argument).map(Step::Push),
            ("yy_pop_state", _) => Some(Step::Pop),
            ("yymore", []) => Some(Step::More),
            ("yyless", [count]) => count.parse().ok().map(Step::Keep),
            ("yyless", ["yyleng", "-", count]) => count.parse().ok().map(Step::GiveBack),
            _ => None,
        }
    }

    fn condition(&self, argument: Tokens<'_>) -> Option<usize> {
        match texts(argument)[..] {
            ["0"] => Some(0),
            [name] => self.specification.condition_named(name),
            _ => None,
        }
    }

    fn returned(&self, value: Tokens<'_>) -> Ending {
        let value = without_parentheses(value);
        let named = |name: &str| Ending::Return(TokenKind::Named(name.into()));
        let is_token = |token: &CToken<'_>| {
            let is_constant = token.is_name() && !self.environment.is_variable(token.text);
            is_constant || token.kind == SyntaxKind::Number
        };

        match (value, &texts(value)[..]) {
            (_, [] | ["-", "1"]) => Ending::Stop,
            (_, [name]) if END_OF_INPUT.contains(name) => Ending::Stop,
            (_, ["yytext", "[", "0", "]"] | ["*", "yytext"]) => Ending::ReturnFirstByte,
            ([token], _) if is_token(token) => named(token.text),
            ([token], _) if let Ok((_, code @ 1..=255)) = literal::character(token.text) => {
                Ending::Return(TokenKind::Character(code as u8))
            }
            // C++: `yy::parser::token::NUM`
            ([.., token], [_, ":", ":", ..]) if is_token(token) => named(token.text),
            (_, words) => Ending::Undecided(format!("the value of `{}`", words.concat())),
        }
    }

    fn with_possible_endings(&self, last: Ending) -> Ending {
        if let (Ending::Skip, Some(name)) = (&last, &self.hidden_return) {
            return Ending::Undecided(format!("what the macro `{name}` may return"));
        }
        if matches!(last, Ending::Lost(_)) || self.possible.iter().all(|ending| *ending == last) {
            return last;
        }

        let mut choices = Vec::new();
        for choice in self.possible.iter().chain([&last]).map(describe) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        Ending::Undecided(choices.join(" or "))
    }
}

fn describe(ending: &Ending) -> String {
    match ending {
        Ending::Return(token) => token.to_string(),
        Ending::ReturnFirstByte => "the first character".into(),
        Ending::Undecided(choices) => choices.clone(),
        Ending::Skip | Ending::Reject | Ending::Stop | Ending::Lost(_) => "nothing".into(),
    }
}

fn under_condition(name: &str) -> Ending {
    Ending::Lost(format!("C code decides whether `{name}` runs"))
}

/// Whether the statement is one arm of an `if`, with a `return` that always runs in it.
fn is_returning_arm(statement: Tokens<'_>) -> bool {
    let words = texts(statement);
    let body = match &words[..] {
        ["else", "if", body @ ..] | ["if" | "else", body @ ..] => body,
        _ => return false,
    };
    body.contains(&"return") && !body.iter().any(|word| CONTROL_WORDS.contains(word))
}

/// Whether `after_do` is `{ … } while (0)`, with no `break` in it.
fn runs_once(after_do: Tokens<'_>) -> bool {
    let (body, after) = after_do.split_at(bracketed_length(after_do));
    let ending = after.iter().take(4).map(|token| token.text);
    ending.eq(["while", "(", "0", ")"]) && !texts(body).contains(&"break")
}

/// A statement with the `if (…)`, `else` and the like before it. An `else` starts a new one.
fn statement_length(tokens: Tokens<'_>) -> usize {
    let mut length = 0;
    while let Some(word) = tokens
        .get(length)
        .filter(|token| CONTROL_WORDS.contains(&token.text))
    {
        length += 1;
        if !matches!(word.text, "else" | "do") {
            length += bracketed_length(&tokens[length..]);
        }
    }

    let rest = &tokens[length..];
    match rest.first() {
        Some(first) if first.text == "{" => length + bracketed_length(rest),
        _ => (length + up_to_semicolon(rest).len() + 1).min(tokens.len()),
    }
}

/// The tokens before the next `;`, or before the end of the block.
fn up_to_semicolon(tokens: Tokens<'_>) -> Tokens<'_> {
    let mut depth = 0;
    let ends = |token: &CToken<'_>| {
        depth += depth_change(token);
        depth < 0 || (depth == 0 && token.text == ";")
    };
    &tokens[..tokens.iter().position(ends).unwrap_or(tokens.len())]
}

/// Also without a cast such as `(int)`.
fn without_parentheses(mut tokens: Tokens<'_>) -> Tokens<'_> {
    while tokens.first().is_some_and(|first| first.text == "(") {
        let (group, after) = tokens.split_at(bracketed_length(tokens));
        let [_, inside @ .., _] = group else {
            break;
        };

        if after.is_empty() {
            tokens = inside;
        } else if inside.iter().all(|token| token.kind.is_keyword()) {
            tokens = after;
        } else {
            break;
        }
    }
    tokens
}

fn first_argument(arguments: Tokens<'_>) -> Tokens<'_> {
    without_parentheses(split_at_commas(without_parentheses(arguments))[0])
}
