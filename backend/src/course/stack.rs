//! Writes code for the stack machine.
//!
//! A temporary that is written once and read once needs no variable: its value can wait on the stack. The code for
//! such a temporary is held back, and placed where the value is read if that keeps the order of evaluation. This
//! gives back the postfix form of each expression.

use std::collections::LinkedList;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Element, Function, Line, Listing, Operation, Program, Source, Statement, Value, Variable,
};

/// Pieces are joined many times over, and a list does that in constant time.
type Code = LinkedList<Line>;

pub(super) fn write(program: &Program, listing: &mut Listing) {
    for global in program.globals.iter().filter(|_| program.is_whole) {
        listing.push(declaration(&global.name, global.array_bytes), global.source);
        for (offset, word) in &global.words {
            listing.push(
                format!(".set {} {offset} {word}", global.name),
                global.source,
            );
        }
    }
    let globals = program
        .globals
        .iter()
        .map(|global| global.name.as_str())
        .collect();
    for function in &program.functions {
        listing.start_function();
        let mut writer = Writer {
            program,
            function,
            globals: &globals,
            names: vec![None; function.locals.len()],
            namesakes: FxHashMap::default(),
            declarations: Vec::new(),
            held: Vec::new(),
            first_label: listing.labels,
        };
        (0..function.parameters)
            .for_each(|parameter| drop(writer.name(Variable::Local(parameter))));
        let body = writer.body();
        listing.push(format!(".function {}", function.name), function.source);
        writer
            .declarations
            .into_iter()
            .for_each(|text| listing.push(format!("  {text}"), function.source));
        listing.lines.extend(body);
        listing.push(".end".into(), function.source);
        listing.labels += function.labels;
    }
}

fn declaration(name: &str, array_bytes: Option<u64>) -> String {
    array_bytes.map_or_else(
        || format!(".int {name}"),
        |bytes| format!(".array {name} {bytes}"),
    )
}

struct Writer<'a> {
    program: &'a Program,
    function: &'a Function,
    globals: &'a FxHashSet<&'a str>,
    names: Vec<Option<String>>,
    /// How many variables have had each name so far.
    namesakes: FxHashMap<&'a str, usize>,
    declarations: Vec<String>,
    /// The temporaries whose code is held back, in the order of evaluation.
    held: Vec<(Variable, Code, Source)>,
    first_label: usize,
}

fn emit(code: &mut Code, instruction: impl std::fmt::Display, source: Source) {
    code.push_back(Line {
        text: format!("  {instruction}"),
        source: Some(source),
    });
}

impl Writer<'_> {
    /// A local is declared when it is first named.
    fn name(&mut self, variable: Variable) -> String {
        let position = match variable {
            Variable::Global(global) => return self.program.globals[global].name.to_string(),
            Variable::Local(position) => position,
        };
        if let Some(name) = &self.names[position] {
            return name.clone();
        }
        let local = &self.function.locals[position];
        let stem = local.name.as_deref().unwrap_or_default();
        let count = self
            .namesakes
            .entry(stem)
            .or_insert((stem.is_empty() || self.globals.contains(stem)).into());
        let name = if *count == 0 {
            stem.into()
        } else {
            format!("{stem}%{count}")
        };
        *count += 1;
        let is_parameter = position < self.function.parameters;
        self.declarations.push(if is_parameter {
            format!(".param {name}")
        } else {
            declaration(&name, local.array_bytes)
        });
        self.names[position].insert(name).clone()
    }

    fn body(&mut self) -> Code {
        let (mut body, mentions) = (Code::new(), self.function.count_mentions());
        for &(ref statement, source) in &self.function.statements {
            let mut code = self.statement(statement, source);
            if let Some(target @ Variable::Local(local)) = statement.target()
                && local >= self.function.parameters
                && self.function.locals[local].name.is_none()
                && mentions[local] == (1, 1)
            {
                self.held.push((target, code, source));
                continue;
            }
            self.release(&mut body);
            if let Some(target) = statement.target() {
                emit(
                    &mut code,
                    format_args!("store {}", self.name(target)),
                    source,
                );
            }
            body.append(&mut code);
        }
        body
    }

    /// Gives up on the temporaries that are held, and stores them in variables.
    fn release(&mut self, into: &mut Code) {
        for (temporary, mut code, source) in std::mem::take(&mut self.held) {
            into.append(&mut code);
            emit(into, format_args!("store {}", self.name(temporary)), source);
        }
    }

    /// The code that pushes each operand.
    fn operands(&mut self, operands: &[Value], source: Source) -> Vec<Code> {
        let mut pushes: Vec<_> = (operands.iter().rev())
            .map(|&operand| {
                self.held
                    .pop_if(|held| Value::Variable(held.0) == operand)
                    .map(|held| held.1)
            })
            .collect();
        pushes.reverse();
        let push = |(held, &operand): (Option<Code>, &Value)| {
            held.unwrap_or_else(|| {
                let mut code = Code::new();
                match operand {
                    Value::Number(number) => emit(&mut code, format_args!("push {number}"), source),
                    Value::Variable(variable) => emit(
                        &mut code,
                        format_args!("load {}", self.name(variable)),
                        source,
                    ),
                }
                code
            })
        };
        pushes.into_iter().zip(operands).map(push).collect()
    }

    /// The statement's code, without the store of its result.
    fn statement(&mut self, statement: &Statement, source: Source) -> Code {
        let mut code = Code::new();
        for (position, mut push) in self
            .operands(&statement.operands(), source)
            .into_iter()
            .enumerate()
        {
            match *statement {
                Statement::Load(_, Element(_, offset))
                | Statement::Store(Element(_, offset), _)
                    if position == 1 =>
                {
                    if offset != Value::Number(0) {
                        code.append(&mut push);
                        emit(&mut code, "add", source);
                    }
                }
                _ => code.append(&mut push),
            }
        }
        let operator = |Operation(_, operator, _)| {
            [
                "add", "sub", "times", "div", "mod", "eq", "ne", "lt", "le", "gt", "ge",
            ][operator as usize]
        };
        let label = |label: usize| format!("L{}", self.first_label + label);
        let mut add = |instruction: &str| emit(&mut code, instruction, source);
        match *statement {
            Statement::Copy(..) => {}
            Statement::Negate(..) => add("neg"),
            Statement::Compute(_, operation) => add(operator(operation)),
            Statement::Load(..) => add("fetch"),
            Statement::Store(..) => add("assign"),
            Statement::Call {
                result, ref name, ..
            } => {
                add(&format!("call {name}"));
                if result.is_none() {
                    add("pop");
                }
            }
            Statement::Label(number) => code.push_back(Line {
                text: format!("{}:", label(number)),
                source: Some(source),
            }),
            Statement::Goto(number) => add(&format!("jump {}", label(number))),
            Statement::If(test, number) => {
                add(operator(test));
                add(&format!("jumpif {}", label(number)));
            }
            Statement::Return(result) => {
                if result.is_none() {
                    add("push 0");
                }
                add("return");
            }
        }
        code
    }
}
