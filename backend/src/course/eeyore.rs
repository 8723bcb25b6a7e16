//! Writes Eeyore, the three-address form of the MiniC course. `T` names are the program's
//! variables, `t` names are temporaries, and `p` names are parameters.
//!
//! ```before
//! int primes[2] = {2, 3};
//! int f(int i) { int n = primes[i]; return -n; }
//! ```
//! ```after
//! var 8 T0 // primes
//! T0[0] = 2
//! T0[4] = 3
//!
//! f_f [1]
//!   var t0
//!   var T1 // n
//!   var t1
//!   t0 = p0 * 4
//!   T1 = T0[t0]
//!   t1 = - T1
//!   return t1
//! end f_f
//! ```

use super::listing::Listing;
use super::program::{
    Element, Function, Global, Located, Operation, Program, Statement, Value, Variable, Word,
};

pub(super) fn write(program: &Program, listing: &mut Listing) {
    if program.is_whole {
        for (number, global) in program.globals.iter().enumerate() {
            write_global(number, global, listing);
        }
    }

    for function in &program.functions {
        listing.start_function();
        let writer = Writer {
            names: name_locals(function, program.globals.len()),
            first_label: listing.new_labels(function.label_count),
        };
        writer.function(function, listing);
    }
}

fn write_global(number: usize, global: &Global, listing: &mut Listing) {
    let name = format!("T{number}");
    let text = declaration(&name, global.array_bytes, Some(&global.name));
    listing.push(text, global.source);

    for Word { offset, value } in &global.words {
        let text = match global.array_bytes {
            Some(_) => format!("{name}[{offset}] = {value}"),
            None => format!("{name} = {value}"),
        };
        listing.push(text, global.source);
    }
}

fn declaration(name: &str, array_bytes: Option<u64>, source_name: Option<&str>) -> String {
    let mut text = match array_bytes {
        Some(bytes) => format!("var {bytes} {name}"),
        None => format!("var {name}"),
    };
    if let Some(source_name) = source_name {
        text += &format!(" // {source_name}");
    }
    text
}

/// The `T` names of a function go on from those of the globals.
fn name_locals(function: &Function, global_count: usize) -> Vec<String> {
    let mut names = Vec::new();
    let mut next_variable = global_count;
    let mut next_temporary = 0;

    for (position, local) in function.locals.iter().enumerate() {
        if position < function.parameter_count {
            names.push(format!("p{position}"));
        } else if local.name.is_some() {
            names.push(format!("T{next_variable}"));
            next_variable += 1;
        } else {
            names.push(format!("t{next_temporary}"));
            next_temporary += 1;
        }
    }
    names
}

/// Writes one function.
struct Writer {
    /// The name of each local.
    names: Vec<String>,
    first_label: usize,
}

impl Writer {
    fn function(&self, function: &Function, listing: &mut Listing) {
        let header = format!("f_{} [{}]", function.name, function.parameter_count);
        listing.push(header, function.source);

        let locals = self.names.iter().zip(&function.locals);
        for (name, local) in locals.skip(function.parameter_count) {
            let text = declaration(name, local.array_bytes, local.name.as_deref());
            listing.push(format!("  {text}"), function.source);
        }

        for Located { statement, source } in &function.body {
            if let Statement::Call { arguments, .. } = statement {
                for &argument in arguments {
                    listing.push(format!("  param {}", self.value(argument)), *source);
                }
            }
            listing.push(self.statement(statement), *source);
        }

        listing.push(format!("end f_{}", function.name), function.source);
    }

    fn statement(&self, statement: &Statement) -> String {
        let text = match *statement {
            Statement::Label(label) => return self.label(label) + ":",
            Statement::Copy(_, from) => self.value(from),
            Statement::Negate(_, from) => format!("- {}", self.value(from)),
            Statement::Compute(_, operation) => self.operation(operation),
            Statement::Load(_, from) => self.element(from),
            Statement::Store(to, from) => format!("{} = {}", self.element(to), self.value(from)),
            Statement::Call { ref name, .. } => format!("call f_{name}"),
            Statement::Goto(label) => format!("goto {}", self.label(label)),
            Statement::If(test, label) => {
                format!("if {} goto {}", self.operation(test), self.label(label))
            }
            Statement::Return(Some(result)) => format!("return {}", self.value(result)),
            Statement::Return(None) => "return".into(),
        };

        match statement.target() {
            Some(target) => format!("  {} = {text}", self.variable(target)),
            None => format!("  {text}"),
        }
    }

    fn operation(&self, operation: Operation) -> String {
        let left = self.value(operation.left);
        let right = self.value(operation.right);
        format!("{left} {} {right}", operation.operator.symbol())
    }

    fn element(&self, Element { base, offset }: Element) -> String {
        format!("{}[{}]", self.variable(base), self.value(offset))
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Variable(variable) => self.variable(variable),
            Value::Number(number) => number.to_string(),
        }
    }

    fn variable(&self, variable: Variable) -> String {
        match variable {
            Variable::Local(local) => self.names[local].clone(),
            Variable::Global(global) => format!("T{global}"),
        }
    }

    fn label(&self, label: usize) -> String {
        format!("l{}", self.first_label + label)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::course::Format;
    use crate::course::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }

    #[test]
    fn labels_are_unique_in_the_program() {
        check(
            Format::Eeyore,
            "int f(int n) { if (n) return 1; return 0; }
            int g(int n) { if (n) return f(n); return 0; }",
            expect![[r#"
                f_f [1]
                  if p0 == 0 goto l0
                  return 1
                l0:
                  return 0
                end f_f

                f_g [1]
                  var t0
                  if p0 == 0 goto l1
                  param p0
                  t0 = call f_f
                  return t0
                l1:
                  return 0
                end f_g
            "#]],
        );
    }
}
