//! Gives the global arrays their first values.
//!
//! Tigger's arrays start as zeros, so `main` first calls a function that stores the other values.
//! A flag keeps a recursive `main` from storing them again.
//!
//! ```before
//! int array[3] = {0, 7};
//! int main(void) { return 0; }
//! ```
//! ```after
//! v0 = malloc 12 // array
//! v1 = 0 // initialise has run
//!
//! f_initialise [0] [0]
//!   load v1 t0
//!   if t0 != x0 goto l0
//!   t1 = 1
//!   loadaddr v1 t0
//!   t0[0] = t1
//!   loadaddr v0 t1
//!   t0 = 7
//!   t1[4] = t0
//! l0:
//!   return
//! end f_initialise
//!
//! f_main [0] [0]
//!   call f_initialise
//!   a0 = 0
//!   return
//! end f_main
//! ```

use smol_str::{SmolStr, format_smolstr};

use crate::course::Source;
use crate::course::program::{
    Element, Function, Global, Local, Located, Operation, Operator, Program, Statement, Value,
    Variable,
};

pub(super) fn arrays(program: &mut Program) {
    let stores = stores(program);
    let Some(&Located { source, .. }) = stores.first() else {
        return;
    };

    let name = unused_name(program);
    let is_main = |function: &&mut Function| function.name == "main";
    let Some(main) = program.functions.iter_mut().find(is_main) else {
        return;
    };

    let call = Statement::Call {
        result: None,
        name: name.clone(),
        arguments: Vec::new(),
    };
    main.body.insert(0, call.at(main.source));

    let flag = Variable::Global(program.globals.len());
    program.globals.push(Global {
        name: format_smolstr!("{name} has run"),
        array_bytes: None,
        words: Vec::new(),
        source,
    });
    program
        .functions
        .insert(0, run_once(name, flag, stores, source));
}

/// A store for each word of an array that does not start as zero.
fn stores(program: &Program) -> Vec<Located> {
    let mut stores = Vec::new();
    for (number, global) in program.globals.iter().enumerate() {
        if global.array_bytes.is_none() {
            continue;
        }

        for word in &global.words {
            let element = Element {
                base: Variable::Global(number),
                offset: Value::Number(word.offset),
            };
            stores.push(Statement::Store(element, Value::Number(word.value)).at(global.source));
        }
    }
    stores
}

fn unused_name(program: &Program) -> SmolStr {
    let is_taken = |name: &str| {
        program
            .functions
            .iter()
            .any(|function| function.name == name)
    };

    let mut name = SmolStr::new_static("initialise");
    while is_taken(&name) {
        name = format_smolstr!("{name}_");
    }
    name
}

/// A function that runs `stores` and sets `flag`, unless `flag` is already set.
fn run_once(name: SmolStr, flag: Variable, stores: Vec<Located>, source: Source) -> Function {
    let has_run = Variable::Local(0);
    let end_label = 0;
    let test = Operation::new(has_run.into(), Operator::Ne, Value::ZERO);

    let mut body = vec![
        Statement::Copy(has_run, flag.into()).at(source),
        Statement::If(test, end_label).at(source),
        Statement::Copy(flag, Value::Number(1)).at(source),
    ];
    body.extend(stores);
    body.push(Statement::Label(end_label).at(source));
    body.push(Statement::Return(None).at(source));

    Function {
        name,
        parameter_count: 0,
        locals: vec![Local::default()],
        body,
        label_count: 1,
        source,
    }
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::check_example;

    #[test]
    fn example() {
        check_example(Format::Tigger, file!());
    }
}
