//! Measures how much the indentation of some code disagrees with its braces.
//!
//! ```text
//! int f(int n) {
//!     while (n > 0) {
//!         n--;
//!     return n;           costs 1: it is not in line with `n--`, the first statement of its block
//! }                       costs 2: it is not in line with the `while`, whose block it closes
//! ```

use super::Token;
use crate::SyntaxKind::{self, *};

const MISPLACED_STATEMENT: u32 = 1;
const MISPLACED_CLOSING_BRACE: u32 = 2;
const UNMATCHED_CLOSING_BRACE: u32 = 3;

pub(super) struct Disagreement {
    pub(super) cost: u32,
    /// The index of the first token that costs anything, or else the number of tokens.
    pub(super) first_token: usize,
}

/// The last of `tokens` is the first of the next item.
pub(super) fn disagreement(tokens: &[Token]) -> Disagreement {
    let mut layout = Layout::new(tokens[0].indent);
    let mut total = Disagreement {
        cost: 0,
        first_token: tokens.len(),
    };

    // After a half-typed statement, the next item's indentation is judged only if a `}` is added
    // right before it. That would count against the best place, so the next item is left out.
    let scored = if ends_half_typed(tokens) {
        &tokens[..tokens.len() - 1]
    } else {
        tokens
    };

    for (index, &token) in scored.iter().enumerate() {
        let cost = layout.cost_of(token, tokens.get(index + 1));
        if cost > 0 {
            total.cost += cost;
            total.first_token = total.first_token.min(index);
        }
        layout.move_past(token);
    }
    total
}

/// Whether the last real token before the next item leaves its statement unfinished.
fn ends_half_typed(tokens: &[Token]) -> bool {
    let item = &tokens[..tokens.len() - 1];
    let last = item.iter().rfind(|token| !token.assumed);
    last.is_some_and(|last| !matches!(last.kind, Semi | LBrace | RBrace))
}

/// A block that is open.
struct OpenBlock {
    /// The indentation of the line that opens it.
    head: Option<u16>,
    /// The indentation of its first statement, once that has come.
    body: Option<u16>,
}

/// What the tokens so far say about the next.
struct Layout {
    innermost: OpenBlock,
    /// The blocks around `innermost`. The file itself counts as a block.
    outer: Vec<OpenBlock>,
    previous: SyntaxKind,
    /// The indentation of the last line that started outside parentheses.
    line_indent: u16,
    open_parentheses: u32,
}

impl Layout {
    fn new(indent: u16) -> Self {
        Self {
            innermost: OpenBlock {
                head: None,
                body: Some(indent),
            },
            outer: Vec::new(),
            previous: Semi,
            line_indent: indent,
            open_parentheses: 0,
        }
    }

    fn at_statement(&self) -> bool {
        self.open_parentheses == 0 && matches!(self.previous, Semi | LBrace | RBrace)
    }

    fn cost_of(&mut self, token: Token, next: Option<&Token>) -> u32 {
        match token.kind {
            RBrace if self.outer.is_empty() => UNMATCHED_CLOSING_BRACE,
            _ if !token.first_on_line => 0,
            RBrace => match self.innermost.head {
                Some(head) if head != token.indent => MISPLACED_CLOSING_BRACE,
                _ => 0,
            },

            // People indent labels in many ways.
            CaseKw | DefaultKw | Eof => 0,
            Ident if next.is_some_and(|next| next.kind == Colon) => 0,

            _ if self.at_statement() => self.cost_of_statement(token.indent),
            _ => 0,
        }
    }

    /// A block's first statement should be right of its head, and the others in line with it.
    fn cost_of_statement(&mut self, indent: u16) -> u32 {
        let block = &mut self.innermost;
        let fits = match block.body {
            Some(body) => indent == body,
            None => {
                block.body = Some(indent);
                block.head.is_none_or(|head| indent > head)
            }
        };

        if fits { 0 } else { MISPLACED_STATEMENT }
    }

    fn move_past(&mut self, token: Token) {
        if token.first_on_line && self.open_parentheses == 0 {
            self.line_indent = token.indent;
        }

        match token.kind {
            LParen => self.open_parentheses += 1,
            RParen => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            LBrace => self.open_block(token),
            RBrace => {
                if let Some(outer) = self.outer.pop() {
                    self.innermost = outer;
                    self.open_parentheses = 0;
                }
            }
            _ => {}
        }
        self.previous = token.kind;
    }

    fn open_block(&mut self, brace: Token) {
        // A bare `{` that a repair added would stand in line with the statements around it.
        let head = if brace.assumed && self.at_statement() {
            self.innermost.body
        } else {
            Some(self.line_indent)
        };

        let outer = std::mem::replace(&mut self.innermost, OpenBlock { head, body: None });
        self.outer.push(outer);
        self.open_parentheses = 0;
    }
}
