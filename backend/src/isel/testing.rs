//! Selects instructions for IR that is written as text.
//!
//! The target is RV64, unless the text starts with a comment such as `; rv32` or `; rv64i_zbb`.

use expect_test::Expect;
use glassc_hir::{CodeOptions, Machine, Target};

use crate::ir::{self, Form};
use crate::machine::{Function, Reg};
use crate::{doc_examples, emit};

/// Checks the instructions that `text` becomes. `UPDATE_EXPECT=1 cargo test` fills in `expected`.
#[track_caller]
pub(super) fn check(text: &str, expected: Expect) {
    expected.assert_eq(&selected(text));
}

/// Checks the example at the top of a file.
#[track_caller]
pub(super) fn check_example(file: &str) {
    doc_examples::check(file, selected);
}

fn selected(text: &str) -> String {
    let machine = match text.lines().next().and_then(|line| line.strip_prefix("; ")) {
        None => Machine::of(Target::Rv64),
        Some("rv32") => Machine::of(Target::Rv32),
        Some(march) => Machine::parse(march, None).unwrap(),
    };
    let source = &ir::parse_all(text, machine.target()).unwrap()[0];
    assert_eq!(ir::verify(source, Form::ThreeAddress), Ok(()));

    let function = super::select(source, &CodeOptions::new(machine), &|| {});
    let names = register_names(&function);

    let mut listing = String::new();
    for block in function.blocks.keys() {
        listing += &format!("{block}:\n");
        for line in emit::unallocated(&function, block, &names, &|_| 1) {
            listing += &format!("  {}\n", line.trim());
        }
    }
    listing
}

/// A virtual register is named for its variable: `x`, or `x.low` and `x.high` for a pair.
fn register_names(function: &Function) -> Vec<String> {
    let physical = (0..Reg::PHYSICAL).map(Reg::new);
    let mut names: Vec<_> = physical.map(|reg| reg.to_string()).collect();
    let mut temporaries = (0..).map(|number| format!("v{number}"));

    for reg in function.virtual_regs() {
        let Some(variable) = function.variable(reg) else {
            names.extend(temporaries.next());
            continue;
        };

        let previous = reg.index() - 1;
        if function.variable(Reg::new(previous)) == Some(variable) {
            names[previous] += ".low";
            names.push(format!("{}.high", variable.name));
        } else {
            names.push(variable.name.to_string());
        }
    }
    names
}
