//! Writes Eeyore, the three-address form of the MiniC course.

use super::{Element, Function, Listing, Operation, Program, Statement, Value, Variable};

pub(super) fn write(program: &Program, listing: &mut Listing) {
    for (number, global) in program
        .globals
        .iter()
        .enumerate()
        .filter(|_| program.is_whole)
    {
        let name = format!("T{number}");
        listing.push(
            declaration(&name, global.array_bytes, Some(&global.name)),
            global.source,
        );
        for (offset, word) in &global.words {
            let index = global
                .array_bytes
                .map(|_| format!("[{offset}]"))
                .unwrap_or_default();
            listing.push(format!("{name}{index} = {word}"), global.source);
        }
    }
    for function in &program.functions {
        listing.start_function();
        write_function(function, program.globals.len(), listing);
    }
}

fn declaration(name: &str, array_bytes: Option<u64>, source_name: Option<&str>) -> String {
    let size = array_bytes
        .map(|bytes| format!("{bytes} "))
        .unwrap_or_default();
    format!(
        "var {size}{name}{}",
        source_name
            .map(|name| format!(" // {name}"))
            .unwrap_or_default()
    )
}

fn write_function(function: &Function, globals: usize, listing: &mut Listing) {
    let (mut variables, mut temporaries) = (globals.., 0usize..);
    let name_local = |(position, local): (usize, &super::Local)| match local.name {
        _ if position < function.parameters => format!("p{position}"),
        Some(_) => format!("T{}", variables.next().unwrap_or_default()),
        None => format!("t{}", temporaries.next().unwrap_or_default()),
    };
    let locals: Vec<_> = function.locals.iter().enumerate().map(name_local).collect();
    listing.push(
        format!("f_{} [{}]", function.name, function.parameters),
        function.source,
    );
    for (name, local) in locals
        .iter()
        .zip(&function.locals)
        .skip(function.parameters)
    {
        listing.push(
            format!(
                "  {}",
                declaration(name, local.array_bytes, local.name.as_deref())
            ),
            function.source,
        );
    }

    let name = |variable| match variable {
        Variable::Local(local) => locals[local].clone(),
        Variable::Global(global) => format!("T{global}"),
    };
    let value = |value| match value {
        Value::Variable(variable) => name(variable),
        Value::Number(number) => number.to_string(),
    };
    let operation = |Operation(left, operator, right)| {
        format!("{} {} {}", value(left), operator.symbol(), value(right))
    };
    let element = |Element(base, offset)| format!("{}[{}]", name(base), value(offset));
    let first_label = listing.labels;
    for (statement, source) in &function.statements {
        let text = match *statement {
            Statement::Copy(_, from) => value(from),
            Statement::Negate(_, from) => format!("- {}", value(from)),
            Statement::Compute(_, it) => operation(it),
            Statement::Load(_, from) => element(from),
            Statement::Store(to, from) => format!("{} = {}", element(to), value(from)),
            Statement::Call {
                ref name,
                ref arguments,
                ..
            } => {
                arguments.iter().for_each(|&argument| {
                    listing.push(format!("  param {}", value(argument)), *source)
                });
                format!("call f_{name}")
            }
            Statement::Label(label) => {
                listing.push(format!("l{}:", first_label + label), *source);
                continue;
            }
            Statement::Goto(label) => format!("goto l{}", first_label + label),
            Statement::If(test, label) => {
                format!("if {} goto l{}", operation(test), first_label + label)
            }
            Statement::Return(Some(result)) => format!("return {}", value(result)),
            Statement::Return(None) => "return".into(),
        };
        let target = statement
            .target()
            .map(|to| format!("{} = ", name(to)))
            .unwrap_or_default();
        listing.push(format!("  {target}{text}"), *source);
    }
    listing.labels += function.labels;
    listing.push(format!("end f_{}", function.name), function.source);
}
