//! Names and declares the locals of one function for the stack machine.
//!
//! A variable keeps its name in the source. If that is taken, it gets a number, as in `x%1`. A
//! temporary has only the number: `%1`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::course::program::{Function, Program, Variable};

pub(super) struct Names<'a> {
    program: &'a Program,
    function: &'a Function,
    global_names: &'a FxHashSet<&'a str>,
    /// The name of each local, once it has been used.
    locals: Vec<Option<String>>,
    /// For a name in the source, the number that its next variable gets. 0 is not written.
    next_numbers: FxHashMap<&'a str, usize>,
    /// The parameters, and then the other locals in the order of their first use.
    pub(super) declarations: Vec<String>,
}

impl<'a> Names<'a> {
    pub(super) fn new(
        program: &'a Program,
        function: &'a Function,
        global_names: &'a FxHashSet<&'a str>,
    ) -> Self {
        let mut names = Self {
            program,
            function,
            global_names,
            locals: vec![None; function.locals.len()],
            next_numbers: FxHashMap::default(),
            declarations: Vec::new(),
        };

        for parameter in 0..function.parameter_count {
            names.declare(parameter);
        }
        names
    }

    /// A local is declared when it is first named.
    pub(super) fn of(&mut self, variable: Variable) -> String {
        match variable {
            Variable::Global(global) => self.program.globals[global].name.to_string(),
            Variable::Local(local) => match &self.locals[local] {
                Some(name) => name.clone(),
                None => self.declare(local),
            },
        }
    }

    fn declare(&mut self, position: usize) -> String {
        let local = &self.function.locals[position];
        let name = self.unused_name(local.name.as_deref().unwrap_or_default());

        if position < self.function.parameter_count {
            self.declarations.push(format!(".param {name}"));
        } else {
            self.declarations
                .push(declaration(&name, local.array_bytes));
        }

        self.locals[position] = Some(name.clone());
        name
    }

    fn unused_name(&mut self, stem: &'a str) -> String {
        let needs_number = stem.is_empty() || self.global_names.contains(stem);
        let first_number = if needs_number { 1 } else { 0 };
        let number = self.next_numbers.entry(stem).or_insert(first_number);

        let name = match *number {
            0 => stem.to_owned(),
            number => format!("{stem}%{number}"),
        };
        *number += 1;
        name
    }
}

pub(super) fn declaration(name: &str, array_bytes: Option<u64>) -> String {
    match array_bytes {
        Some(bytes) => format!(".array {name} {bytes}"),
        None => format!(".int {name}"),
    }
}
