//! From the tree of a textbook grammar to its [`Reading`].
//!
//! A symbol with a rule is a nonterminal, and every other one is a terminal. The head of the first
//! rule is the start symbol.

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::{FxHashMap, FxHashSet};

use super::doubts;
use super::names::plain_text;
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{
    Alternative, Class, Element, Mention, Origin, Reading, Role, Rule, Stated, SymbolId,
};
use crate::languages::grammar::tree::{Kind, Node, Token, Tree, own_tokens, range_of};

struct Reader<'t> {
    text: &'t str,
    reading: Reading,
    heads: FxHashSet<String>,
    by_name: FxHashMap<String, SymbolId>,
}

pub(in crate::languages) fn read(text: &str, tree: &Tree) -> Reading {
    let nodes = tree.root().children();
    let rules: Vec<Node> = nodes.filter(|node| node.kind() == Kind::Rule).collect();
    let heads = rules
        .iter()
        .map(|rule| plain_text(&text[own_tokens(rule)[0].range]));

    let mut reader = Reader {
        text,
        reading: Reading::default(),
        heads: heads.collect(),
        by_name: FxHashMap::default(),
    };
    for rule in &rules {
        reader.rule(rule);
    }

    let mut reading = reader.reading;
    reading.start = reading.rules.first().map(|rule| rule.head.symbol);
    for error in &tree.errors {
        reading.refuse(error.clone());
    }
    if rules.is_empty() && !reading.is_broken {
        let message = "the grammar has no rules; write one such as `S → a S b | ε`";
        reading.refuse(Diagnostic::new(Code::Syntax, FileRange::empty(0), message));
    }

    if !reading.is_broken {
        reading.diagnostics = doubts::warnings(text, &reading);
    }
    reading
}

impl Reader<'_> {
    fn rule(&mut self, node: &Node) {
        let tokens = own_tokens(node);
        let head = self.element(tokens[0], Role::Definition);
        let mut alternatives = Vec::new();

        for (child, sign) in node.children().zip(&tokens[1..]) {
            let range = Some(range_of(&child)).filter(|range| range.start < range.end);
            let mut alternative = Alternative::new(head.symbol, range.unwrap_or(sign.range));
            for token in own_tokens(&child) {
                if !self.is_empty_string(token) {
                    alternative.body.push(self.element(token, Role::Use));
                }
            }

            alternatives.push(self.reading.alternatives.len());
            self.reading.alternatives.push(alternative);
        }

        self.reading.rules.push(Rule {
            head,
            arrow: tokens[1].range,
            range: range_of(node),
            alternatives,
        });
    }

    /// `ε`, or `''`.
    fn is_empty_string(&self, token: Token) -> bool {
        let is_empty_quotation = || self.text[token.range].chars().count() == 2;
        token.kind == Kind::Epsilon || token.kind == Kind::String && is_empty_quotation()
    }

    fn element(&mut self, token: Token, role: Role) -> Element {
        let range = token.range;
        let symbol = self.symbol(token);

        let declared = &mut self.reading[symbol];
        if role == Role::Definition && declared.class != Class::Nonterminal {
            declared.class = Class::Nonterminal;
            declared.range = range;
        }

        self.reading.mentions.push(Mention {
            symbol,
            range,
            role,
        });
        Element {
            symbol,
            range,
            label: None,
        }
    }

    fn symbol(&mut self, token: Token) -> SymbolId {
        let spelling = plain_text(&self.text[token.range]);
        let (name, origin) = match token.kind {
            Kind::Name => (spelling, Origin::Name),
            Kind::String => (self.quoted_name(&spelling), Origin::Literal),
            _ if spelling == "$" => (spelling, Origin::Predefined),
            _ => (spelling, Origin::Literal),
        };
        if let Some(&symbol) = self.by_name.get(&name) {
            return symbol;
        }

        let range = token.range;
        let symbol = self.reading.add_symbol(&name, origin, range);
        self.reading[symbol].class = Class::Token;
        if origin == Origin::Predefined {
            self.reading[symbol].number = Some(Stated { value: 0, range });
        }
        self.by_name.insert(name, symbol);
        symbol
    }

    /// `'+'` is the terminal `+`. The quotes stay where the name alone would mean something else.
    fn quoted_name(&self, quotation: &str) -> String {
        let name = &quotation[1..quotation.len() - 1];
        if self.heads.contains(name) || matches!(name, "|" | "$" | "ε" | "→") {
            format!("'{name}'")
        } else {
            name.to_owned()
        }
    }
}
