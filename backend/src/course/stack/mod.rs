//! Writes code for the stack machine.
//!
//! A temporary that is written once and read once needs no variable: its value can wait on the
//! stack. The code for such a temporary is held back, and placed where the value is read, if that
//! keeps the order of evaluation. This gives back the postfix form of each expression.
//!
//! ```before
//! int f(int a, int b) { return (a + 1) * (b - 2); }
//! ```
//! ```after
//! .function f
//!   .param a
//!   .param b
//!   load a
//!   push 1
//!   add
//!   load b
//!   push 2
//!   sub
//!   times
//!   return
//! .end
//! ```

mod names;

use std::collections::LinkedList;
use std::fmt::Display;

use rustc_hash::FxHashSet;

use self::names::{Names, declaration};
use super::listing::Listing;
use super::program::{
    Function, Located, Mentions, Operator, Program, Statement, Value, Variable, Word,
};
use super::{Line, Source};

/// Pieces are joined many times over, and a list does that in constant time.
type Code = LinkedList<Line>;

pub(super) fn write(program: &Program, listing: &mut Listing) {
    if program.is_whole {
        write_globals(program, listing);
    }

    let global_names: FxHashSet<_> = program
        .globals
        .iter()
        .map(|global| global.name.as_str())
        .collect();
    for function in &program.functions {
        let mut writer = Writer {
            function,
            names: Names::new(program, function, &global_names),
            held: Vec::new(),
            first_label: listing.new_labels(function.label_count),
        };

        // Only the finished body tells which locals need a declaration.
        let body = writer.body();

        listing.start_function();
        listing.push(format!(".function {}", function.name), function.source);
        for text in writer.names.declarations {
            listing.push(format!("  {text}"), function.source);
        }
        listing.lines.extend(body);
        listing.push(".end".into(), function.source);
    }
}

fn write_globals(program: &Program, listing: &mut Listing) {
    for global in &program.globals {
        let name = &global.name;
        listing.push(declaration(name, global.array_bytes), global.source);

        for Word { offset, value } in &global.words {
            listing.push(format!(".set {name} {offset} {value}"), global.source);
        }
    }
}

/// Writes the body of one function.
struct Writer<'a> {
    function: &'a Function,
    names: Names<'a>,
    /// In the order of evaluation.
    held: Vec<Held>,
    first_label: usize,
}

/// A temporary whose code is held back.
struct Held {
    temporary: Variable,
    /// It leaves the value on the stack.
    code: Code,
    source: Source,
}

impl Writer<'_> {
    fn body(&mut self) -> Code {
        let mentions = self.function.count_mentions();
        let mut body = Code::new();

        for &Located {
            ref statement,
            source,
        } in &self.function.body
        {
            let mut code = self.push_operands(statement, source);
            self.act(statement, source, &mut code);

            if let Some(temporary) = statement.target()
                && self.can_wait_on_stack(temporary, &mentions)
            {
                self.held.push(Held {
                    temporary,
                    code,
                    source,
                });
                continue;
            }

            // What is still held was evaluated before this statement, so it can wait no longer.
            self.store_held(&mut body);
            body.append(&mut code);
            if let Some(target) = statement.target() {
                self.store(target, source, &mut body);
            }
        }
        body
    }

    fn can_wait_on_stack(&self, variable: Variable, mentions: &[Mentions]) -> bool {
        let Variable::Local(local) = variable else {
            return false;
        };

        let is_parameter = local < self.function.parameter_count;
        let is_temporary = !is_parameter && self.function.locals[local].name.is_none();
        is_temporary && mentions[local].defs == 1 && mentions[local].uses == 1
    }

    fn store_held(&mut self, body: &mut Code) {
        for mut held in std::mem::take(&mut self.held) {
            body.append(&mut held.code);
            self.store(held.temporary, held.source, body);
        }
    }

    fn store(&mut self, variable: Variable, source: Source, code: &mut Code) {
        let name = self.names.of(variable);
        emit(code, format_args!("store {name}"), source);
    }

    /// The code that leaves the statement's operands on the stack.
    fn push_operands(&mut self, statement: &Statement, source: Source) -> Code {
        let operands = statement.operands();
        let held_code = self.take_held(&operands);
        let has_element = matches!(statement, Statement::Load(..) | Statement::Store(..));

        let mut code = Code::new();
        for (position, (operand, held)) in operands.into_iter().zip(held_code).enumerate() {
            // An element's base and offset are the first two operands. Their sum is its address.
            let is_offset = has_element && position == 1;
            if is_offset && operand == Value::ZERO {
                continue;
            }

            match held {
                Some(mut held) => code.append(&mut held),
                None => self.push(operand, source, &mut code),
            }
            if is_offset {
                emit(&mut code, "add", source);
            }
        }
        code
    }

    /// For each operand, its held code if that can be used. Only the newest can be taken, since the
    /// others must run before it. So the search goes from the last operand to the first.
    fn take_held(&mut self, operands: &[Value]) -> Vec<Option<Code>> {
        let mut taken = Vec::new();
        for &operand in operands.iter().rev() {
            let held = self.held.pop_if(|held| operand == held.temporary.into());
            taken.push(held.map(|held| held.code));
        }
        taken.reverse();
        taken
    }

    fn push(&mut self, value: Value, source: Source, code: &mut Code) {
        match value {
            Value::Number(number) => emit(code, format_args!("push {number}"), source),
            Value::Variable(variable) => {
                let name = self.names.of(variable);
                emit(code, format_args!("load {name}"), source);
            }
        }
    }

    /// Adds what the statement does with its operands. Its result stays on the stack.
    fn act(&self, statement: &Statement, source: Source, code: &mut Code) {
        let label = |number: usize| format!("L{}", self.first_label + number);

        match *statement {
            Statement::Copy(..) => {}
            Statement::Negate(..) => emit(code, "neg", source),
            Statement::Compute(_, operation) => emit(code, mnemonic(operation.operator), source),
            Statement::Load(..) => emit(code, "fetch", source),
            Statement::Store(..) => emit(code, "assign", source),
            Statement::Call {
                result, ref name, ..
            } => {
                emit(code, format_args!("call {name}"), source);
                if result.is_none() {
                    emit(code, "pop", source);
                }
            }
            Statement::Label(number) => code.push_back(Line {
                text: label(number) + ":",
                source: Some(source),
            }),
            Statement::Goto(number) => emit(code, format_args!("jump {}", label(number)), source),
            Statement::If(test, number) => {
                emit(code, mnemonic(test.operator), source);
                emit(code, format_args!("jumpif {}", label(number)), source);
            }
            Statement::Return(result) => {
                if result.is_none() {
                    emit(code, "push 0", source);
                }
                emit(code, "return", source);
            }
        }
    }
}

fn emit(code: &mut Code, instruction: impl Display, source: Source) {
    code.push_back(Line {
        text: format!("  {instruction}"),
        source: Some(source),
    });
}

fn mnemonic(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "add",
        Operator::Sub => "sub",
        Operator::Mul => "times",
        Operator::Div => "div",
        Operator::Rem => "mod",
        Operator::Eq => "eq",
        Operator::Ne => "ne",
        Operator::Lt => "lt",
        Operator::Le => "le",
        Operator::Gt => "gt",
        Operator::Ge => "ge",
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::course::Format;
    use crate::course::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(Format::Stack, file!());
    }

    #[test]
    fn a_value_that_is_needed_out_of_order_is_stored() {
        check(
            Format::Stack,
            "int a[9]; void f(int n) { a[n] = n * n; }",
            expect![[r#"
                .array a 36

                .function f
                  .param n
                  .int %1
                  load n
                  load n
                  times
                  store %1
                  load a
                  load n
                  push 4
                  times
                  add
                  load %1
                  assign
                  push 0
                  return
                .end
            "#]],
        );
    }

    #[test]
    fn a_name_that_is_taken_gets_a_number() {
        check(
            Format::Stack,
            "int x = 3; void f(int x) { { int x = 1; } }",
            expect![[r#"
                .int x
                .set x 0 3

                .function f
                  .param x%1
                  .int x%2
                  push 1
                  store x%2
                  push 0
                  return
                .end
            "#]],
        );
    }
}
