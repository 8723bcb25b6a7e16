//! Legalisation: rewrites the IR so that it uses only what the machine has.
//!
//! It comes after the optimiser, which so folds and moves a multiplication or a float on every
//! machine. What is left becomes a call of libgcc, or a few simpler instructions.
//!
//! - `floats`: for a machine without the F or the D extension.
//! - `products`: for one without the M extension.

mod floats;
mod products;

use std::borrow::Cow;

use glassc_hir::{Extension, Machine};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::ir::{Call, Callee, Function, Global, GlobalInfo, Op, Operand, Type};
use crate::opt::Emitter;

pub(super) fn run<'a>(source: &'a Function, machine: &Machine) -> Cow<'a, Function> {
    let mut function = Cow::Borrowed(source);
    let mut libgcc = Libgcc::default();

    if !machine.has(Extension::D) {
        floats::soften(function.to_mut(), machine, &mut libgcc);
    }
    if !machine.has(Extension::M) {
        products::expand(function.to_mut(), machine, &mut libgcc);
    }
    function
}

/// The routines of libgcc that one function calls.
#[derive(Default)]
struct Libgcc {
    routines: FxHashMap<String, Global>,
}

impl Libgcc {
    /// Emits a call of the routine `name`, and gives its result.
    fn call(
        &mut self,
        code: &mut Emitter<'_>,
        name: String,
        arguments: &[Operand],
        result_type: Type,
    ) -> Operand {
        let routine = *self.routines.entry(name).or_insert_with_key(|name| {
            code.function.globals.push(GlobalInfo {
                name: name.into(),
                is_defined: false,
                is_read_only: true,
                bytes: None,
            })
        });

        let result = code.function.temporary(result_type);
        code.push(Op::Call(Box::new(Call {
            callee: Callee::Direct(routine),
            arguments: arguments.to_vec(),
            fixed: None,
            results: smallvec![result],
        })));
        result.into()
    }
}

/// The letters by which libgcc names a type: `__fixdfsi` makes an `si` of a `df`.
fn mode(ty: Type) -> &'static str {
    match ty {
        Type::I32 => "si",
        Type::I64 => "di",
        Type::F32 => "sf",
        Type::F64 => "df",
    }
}

/// Legalises IR that is written as text. Its first line names the machine, as in `; rv32i`.
#[cfg(test)]
fn legalised(text: &str) -> String {
    use crate::ir::{self, Form};

    let first_line = text.lines().next().unwrap();
    let machine = Machine::parse(first_line.trim_start_matches("; "), None).unwrap();
    let source = &ir::parse_all(text, machine.target()).unwrap()[0];

    let function = run(source, &machine);
    assert_eq!(ir::verify(&function, Form::ThreeAddress), Ok(()));
    function.to_string()
}
