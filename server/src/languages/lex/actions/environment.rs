//! What the C code of a lex file defines: macros, functions, constants and variables.
//!
//! ```text
//! #define KEYWORD(k)  count(); return k        `KEYWORD(IF);` is expanded, and returns IF
//! void skip_comment(void) { … input() … }      a call of it moves the scanner in its own way
//! ```
//!
//! Headers are not read.

use glassc_syntax::SyntaxKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::c_tokens::{self, CToken, bracketed_length, split_at_commas, texts};
use crate::languages::lex::tree::{Kind, Tree};

/// An action that grows by more tokens than this is not followed.
const MAX_EXPANDED_TOKENS: usize = 5000;

const CHANGING_CONDITION: [&str; 3] = ["BEGIN", "yy_push_state", "yy_pop_state"];
/// With these and those above, C code decides what the scanner matches next.
const CHANGING_INPUT: &str = "REJECT yymore yyless unput yyunput input yyinput yylex yyrestart \
    yy_set_bol yy_switch_to_buffer yypush_buffer_state yypop_buffer_state yy_scan_string \
    yy_scan_bytes yy_scan_buffer yy_flush_buffer YY_FLUSH_BUFFER YY_NEW_FILE";
pub(super) const STOPPING: [&str; 4] = ["yyterminate", "exit", "abort", "YY_FATAL_ERROR"];

struct Macro<'t> {
    name: CToken<'t>,
    parameters: Option<Vec<&'t str>>,
    body: Vec<CToken<'t>>,
    /// An `#if` chooses among several definitions, or it uses `##`, `...` or its own name.
    is_unclear: bool,
}

#[derive(Default)]
pub(super) struct Environment<'t> {
    macros: FxHashMap<&'t str, Macro<'t>>,
    functions: Vec<&'t str>,
    constants: FxHashSet<&'t str>,
    variables: FxHashSet<&'t str>,
    /// For each name, the macros and functions that use it.
    users: FxHashMap<&'t str, Vec<&'t str>>,
    /// The names in the actions.
    in_actions: FxHashSet<&'t str>,
    /// The macros with a `return` in them.
    returning: FxHashSet<&'t str>,
    moving: FxHashSet<&'t str>,
    stopping: FxHashSet<&'t str>,
}

impl<'t> Environment<'t> {
    pub(super) fn new(text: &'t str, tree: &Tree) -> Self {
        let mut environment = Self::default();
        let mut outside_actions = Vec::new();
        for code in tree.tokens().filter(|token| token.kind.is_c_code()) {
            for run in c_tokens::runs(text, code.range) {
                if run.is_directive {
                    environment.add_macro(&run.tokens);
                } else if code.kind == Kind::Code {
                    outside_actions.extend(run.tokens);
                } else {
                    environment.add_names(&run.tokens);
                    environment.in_actions.extend(texts(&run.tokens));
                }
            }
        }
        environment.add_names(&outside_actions);
        environment.add_functions(&outside_actions);

        let moving = CHANGING_INPUT.split(' ').chain(CHANGING_CONDITION);
        environment.moving = environment.with_users(moving);
        environment.stopping = environment.with_users(STOPPING);
        environment
    }

    fn add_macro(&mut self, directive: &[CToken<'t>]) {
        let [CToken { text: "define", .. }, name, rest @ ..] = directive else {
            return;
        };
        let opens = |token: &CToken<'_>| token.text == "(" && token.range.start == name.range.end;
        let has_parameters = rest.first().is_some_and(opens);
        let (head, body) = rest.split_at(if has_parameters {
            bracketed_length(rest)
        } else {
            0
        });
        self.add_user(name.text, body);
        if body
            .iter()
            .any(|token| token.text == "return" || self.returning.contains(token.text))
        {
            self.returning.insert(name.text);
        }

        // `#define NUM 258` keeps its name.
        if !has_parameters && body.iter().any(is_number) && !body.iter().any(is_word) {
            self.constants.insert(name.text);
            return;
        }

        let differs =
            |earlier: &Macro<'_>| earlier.is_unclear || texts(&earlier.body) != texts(body);
        let is_unclear = self.macros.get(name.text).is_some_and(differs)
            || rest
                .iter()
                .any(|token| ["##", "...", name.text].contains(&token.text));
        let parameters = head.iter().filter(|token| token.is_name());
        let definition = Macro {
            name: *name,
            parameters: has_parameters.then(|| parameters.map(|token| token.text).collect()),
            body: body.to_vec(),
            is_unclear,
        };
        self.macros.insert(name.text, definition);
    }

    /// A name in an `enum` is a constant. One that is declared or assigned is a variable.
    fn add_names(&mut self, tokens: &[CToken<'t>]) {
        let mut is_in_enum = false;
        for pair in tokens.windows(2) {
            let [first, second] = [pair[0], pair[1]];
            is_in_enum =
                first.text == "enum" || (is_in_enum && !matches!(first.text, "}" | ";" | ")"));

            if is_in_enum && second.is_name() && matches!(first.text, "{" | ",") {
                self.constants.insert(second.text);
            } else if second.is_name() && matches!(first.text, "int" | "char" | "unsigned") {
                self.variables.insert(second.text);
            } else if first.is_name() && second.text == "=" {
                self.variables.insert(first.text);
            }
        }
    }

    /// A function is a name, parentheses and braces.
    fn add_functions(&mut self, mut tokens: &[CToken<'t>]) {
        while let [name, rest @ ..] = tokens {
            tokens = rest;
            if !name.is_name() || rest.first().is_none_or(|next| next.text != "(") {
                continue;
            }

            tokens = &rest[bracketed_length(rest)..];
            if tokens.first().is_some_and(|next| next.text == "{") {
                let (body, after) = tokens.split_at(bracketed_length(tokens));
                self.functions.push(name.text);
                self.add_user(name.text, body);
                tokens = after;
            }
        }
    }

    fn add_user(&mut self, user: &'t str, body: &[CToken<'t>]) {
        for name in called_names(body) {
            self.users.entry(name.text).or_default().push(user);
        }
    }

    /// `names`, and the macros and functions that use one of them, directly or not.
    fn with_users(&self, names: impl IntoIterator<Item = &'t str>) -> FxHashSet<&'t str> {
        let mut found = FxHashSet::default();
        let mut stack = Vec::from_iter(names);
        while let Some(name) = stack.pop() {
            if found.insert(name) {
                stack.extend(self.users.get(name).into_iter().flatten());
            }
        }
        found
    }

    pub(super) fn moves_scanner(&self, name: &str) -> bool {
        self.moving.contains(name)
    }

    pub(super) fn may_stop(&self, name: &str) -> bool {
        self.stopping.contains(name)
    }

    pub(super) fn is_constant(&self, name: &str) -> bool {
        self.constants.contains(name)
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.variables.contains(name) && !self.is_constant(name)
    }

    /// For a name that is left after the expansion: whether a `return` may be hidden in it.
    pub(super) fn may_hide_return(&self, name: &str) -> bool {
        let is_in_capitals = !name.contains(|letter: char| letter.is_ascii_lowercase());
        if self.macros.contains_key(name) {
            self.returning.contains(name)
        } else {
            is_in_capitals && name != "ECHO" && !self.functions.contains(&name)
        }
    }

    /// A use of the macro `name`, if the file defines it.
    pub(super) fn call_of(&self, name: &str) -> Option<CToken<'t>> {
        Some(self.macros.get(name)?.name)
    }

    pub(super) fn outside_influence(&self) -> Option<String> {
        let changing = self.with_users(CHANGING_CONDITION);
        let is_outside = |name: &&&str| {
            changing.contains(*name)
                && !self.in_actions.contains(*name)
                && !self.users.contains_key(*name)
        };
        let function = self.functions.iter().find(is_outside)?;
        Some(function.to_string())
    }

    /// Replaces the macros of the file by their bodies. `None` if that takes too many tokens.
    pub(super) fn expand(&self, tokens: &[CToken<'t>]) -> Option<Vec<CToken<'t>>> {
        let mut unread: Vec<_> = tokens.iter().rev().copied().collect();
        let mut expanded = Vec::new();
        let mut budget = MAX_EXPANDED_TOKENS;

        while let Some(token) = unread.pop() {
            let definition = self
                .macros
                .get(token.text)
                .filter(|found| !found.is_unclear);
            match definition.and_then(|definition| definition.substituted(&mut unread)) {
                Some(body) => {
                    budget = budget.checked_sub(body.len() + 1)?;
                    unread.extend(body.into_iter().rev());
                }
                None => expanded.push(token),
            }
        }
        Some(expanded)
    }
}

impl<'t> Macro<'t> {
    /// The body, with the arguments that it takes from `unread`, which is in reverse order.
    fn substituted(&self, unread: &mut Vec<CToken<'t>>) -> Option<Vec<CToken<'t>>> {
        let Some(parameters) = &self.parameters else {
            return Some(self.body.clone());
        };
        unread.last().filter(|next| next.text == "(")?;

        let mut call = Vec::new();
        let mut depth = 0;
        while let Some(token) = unread.pop() {
            depth += c_tokens::depth_change(&token);
            if depth == 0 {
                break;
            }
            call.push(token);
        }
        let arguments = split_at_commas(&call[1..]);

        let mut body = Vec::new();
        for token in &self.body {
            let position = parameters.iter().position(|name| *name == token.text);
            match position.and_then(|position| arguments.get(position)) {
                Some(argument) => body.extend_from_slice(argument),
                None => body.push(*token),
            }
            if body.len() > MAX_EXPANDED_TOKENS {
                break;
            }
        }
        Some(body)
    }
}

/// The names that may be functions or macros: those before a `(`, and those with a capital first.
/// So a variable `input` is not taken for flex's function.
pub(super) fn called_names<'a, 't>(
    tokens: &'a [CToken<'t>],
) -> impl Iterator<Item = &'a CToken<'t>> {
    let is_called = |&index: &usize| {
        let token = &tokens[index];
        let is_before_arguments = tokens.get(index + 1).is_some_and(|next| next.text == "(");
        token.is_name() && (is_before_arguments || token.text.starts_with(char::is_uppercase))
    };
    (0..tokens.len())
        .filter(is_called)
        .map(|index| &tokens[index])
}

fn is_number(token: &CToken<'_>) -> bool {
    token.kind == SyntaxKind::Number
}

fn is_word(token: &CToken<'_>) -> bool {
    token.is_name() || token.kind.is_keyword()
}
