//! Reads the printer's text back, so that a pass can be tested on IR that is written as text.
//!
//! Each line is read by itself, and `;` starts a comment. A rule gives `None` if the line does not
//! fit it. A register exists from its first mention, and is an `i32` unless that says otherwise.

mod instructions;
mod operands;
mod tokens;

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use self::operands::variable;
use self::tokens::number_after;
use super::{Base, Function, Inst, Origin, SlotInfo, Type};

/// Reads one function for `rv64`. An error quotes its line.
pub fn parse(text: &str) -> Result<Function, String> {
    match <[Function; 1]>::try_from(parse_all(text, Target::Rv64)?) {
        Ok([function]) => Ok(function),
        Err(_) => Err("expected exactly one function".into()),
    }
}

pub fn parse_all(text: &str, target: Target) -> Result<Vec<Function>, String> {
    let mut lines: Vec<&str> = text.lines().map(str::trim).collect();
    lines.retain(|line| !line.is_empty() && !line.starts_with(';'));

    let functions = lines.split_inclusive(|line| *line == "}");
    functions.map(|lines| function(lines, target)).collect()
}

fn function(lines: &[&str], target: Target) -> Result<Function, String> {
    let mut parser = Parser {
        function: Function::empty("".into(), target, Origin::default()),
        names: FxHashMap::default(),
        tokens: Vec::new(),
        open_block: None,
    };

    // A temporary keeps its number, so that the text prints as it was read.
    for _ in 0..temporary_count(lines) {
        parser.function.temporary(Type::I32);
    }

    for line in lines {
        parser.tokens = tokens::split(line);
        parser.tokens.reverse();
        if parser.line(line).is_none() || !parser.tokens.is_empty() {
            return Err(format!("cannot read `{line}`"));
        }
    }

    if lines.last() != Some(&"}") {
        return Err("expected `}`".into());
    }
    Ok(parser.function)
}

fn temporary_count(lines: &[&str]) -> usize {
    let tokens = lines.iter().flat_map(|line| tokens::split(line));
    let numbers = tokens.filter_map(tokens::temporary);
    numbers.max().map_or(0, |last| last + 1)
}

struct Parser<'a> {
    function: Function,
    names: FxHashMap<&'a str, Base>,
    /// What is left of the line, backwards.
    tokens: Vec<&'a str>,
    /// The instructions of the block that has a label but no exit yet.
    open_block: Option<Vec<Inst>>,
}

impl<'a> Parser<'a> {
    /// line = header | slot | data | label | statement | `}`
    fn line(&mut self, text: &str) -> Option<()> {
        if self.open_block.is_some() {
            return self.statement();
        }

        match self.next()? {
            "function" => self.header(),
            "slot" => self.slot(),
            "data" => self.data(text),
            "}" => Some(()),
            label => self.label(label),
        }
    }

    /// header = `function` name `(` registers `)` [`->` types] `{`
    fn header(&mut self) -> Option<()> {
        self.function.name = self.next()?.into();

        let parameters = self.arguments(Self::typed_reg)?;
        self.function.variadic = parameters.fixed.is_some();
        self.function.parameters = parameters.items;

        self.eat("->");
        self.function.results = self.list("{", Self::ty)?.into();
        Some(())
    }

    /// slot = `slot` name `,` size `align` number
    fn slot(&mut self) -> Option<()> {
        let name = self.next()?;
        let (size, align) = self.size_and_align()?;

        let is_variable = number_after("slot", name).is_none();
        let slot = self.function.slots.push(SlotInfo {
            size,
            align: align.into(),
            variable: is_variable.then(|| variable(name)),
        });
        self.names.insert(name, Base::Slot(slot));
        Some(())
    }

    /// data = `data` global string
    fn data(&mut self, line: &str) -> Option<()> {
        let global = self.global()?;

        let info = &mut self.function.globals[global];
        info.is_read_only = true;
        info.bytes = Some(tokens::string(line)?.into());
        Some(())
    }

    /// label = block `:`, with the blocks in the order of their numbers
    fn label(&mut self, label: &str) -> Option<()> {
        if number_after("B", label)? != self.function.blocks.len() {
            return None;
        }

        self.open_block = Some(Vec::new());
        self.expect(":")
    }

    fn next(&mut self) -> Option<&'a str> {
        self.tokens.pop()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// What `rule` reads after `token`.
    fn after<T>(&mut self, token: &str, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.expect(token)?;
        rule(self)
    }
}
