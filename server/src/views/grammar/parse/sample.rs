//! The tokens of a sample. With a lexer beside the grammar, the sample is source text.

use std::ops::Range;

use glassc_automata::context_free::Terminal;

use super::lexer::Lexer;
use super::words;
use crate::languages::grammar::Notation;
use crate::languages::grammar::reading::Origin;
use crate::views::grammar::context::Context;

/// A longer lexeme is cut.
const MAX_SHOWN_CHARACTERS: usize = 24;

pub(crate) struct Sample {
    text: String,
    pub(crate) tokens: Vec<Token>,
    /// The name of the file that scanned it.
    pub(super) lexer: Option<String>,
}

pub(crate) struct Token {
    pub(super) terminal: Terminal,
    /// In bytes of the sample.
    pub(super) range: Range<usize>,
}

impl Sample {
    /// An `Err` says why the text has no tokens.
    pub(super) fn read(context: Context, text: String) -> Result<Self, String> {
        let lexer = Lexer::beside(context);
        let scanned = lexer.as_ref().map(|lexer| lexer.scan(context, &text));

        let (mut tokens, lexer) = match scanned {
            None => (words::split(context, &text)?, None),
            Some(Ok(tokens)) => (tokens, lexer.map(|lexer| lexer.name)),
            // A textbook grammar may share its folder with the lexer of another exercise.
            Some(Err(why)) if context.file.notation() == Notation::Textbook => {
                (words::split(context, &text).map_err(|_| why)?, None)
            }
            Some(Err(why)) => return Err(why),
        };

        let end = tokens
            .iter()
            .position(|token| token.terminal == Terminal::END);
        tokens.truncate(end.unwrap_or(tokens.len()));
        tokens.splice(..0, start_switch(context));
        Ok(Self {
            text,
            tokens,
            lexer,
        })
    }

    pub(super) fn terminals(&self) -> Vec<Terminal> {
        self.tokens.iter().map(|token| token.terminal).collect()
    }

    pub(crate) fn lexeme(&self, position: usize) -> Option<&str> {
        Some(&self.text[self.tokens.get(position)?.range.clone()])
    }

    /// The token as it was typed, on one line. After the last one comes the end marker.
    pub(super) fn shown(&self, context: Context, position: usize) -> String {
        let terminal = self
            .tokens
            .get(position)
            .map_or(Terminal::END, |token| token.terminal);
        match self.lexeme(position) {
            Some(lexeme) if !lexeme.trim_matches(' ').is_empty() => printable(lexeme),
            _ => context.grammar.name(terminal).to_owned(),
        }
    }

    pub(super) fn place(&self, position: usize) -> String {
        match self.tokens.get(position) {
            Some(token) => place(&self.text, token.range.start),
            None => "at the end".to_owned(),
        }
    }
}

/// `at line 2, column 5`. A sample of one line has only the column.
pub(super) fn place(text: &str, offset: usize) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = 1 + before.matches('\n').count();
    let column = 1 + before
        .chars()
        .rev()
        .take_while(|&character| character != '\n')
        .count();

    if text.trim_end().contains('\n') {
        format!("at line {line}, column {column}")
    } else {
        format!("at column {column}")
    }
}

pub(super) fn printable(lexeme: &str) -> String {
    let mut shown = String::new();
    for (index, character) in lexeme.chars().enumerate() {
        if index == MAX_SHOWN_CHARACTERS {
            return shown + "…";
        }
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// With several start symbols, a first token that no lexer gives says which to parse.
fn start_switch(context: Context) -> Option<Token> {
    let grammar = context.grammar;
    context
        .declared(grammar.start())
        .filter(|start| start.origin == Origin::Added)?;

    let first = grammar.production(*grammar.alternatives(grammar.start()).first()?);
    Some(Token {
        terminal: first.body.first()?.terminal()?,
        range: 0..0,
    })
}
