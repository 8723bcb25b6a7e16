//! Writes Tigger, the register-level form of the MiniC course.
//!
//! Tigger's registers and calling convention are RISC-V's. So `select` turns each function into
//! RISC-V instructions, the compiler's own allocator gives them registers, and `spelling` writes
//! them as Tigger. Before that, `initialise` adds the code that fills the global arrays.
//!
//! ```before
//! int total = 5;
//! int f(int n) { return n + f(total); }
//! ```
//! ```after
//! v0 = 5 // total
//!
//! f_f [1] [1]
//!   store s0 0
//!   s0 = a0
//!   load v0 a0
//!   call f_f
//!   a0 = s0 + a0
//!   load 0 s0
//!   return
//! end f_f
//! ```

mod initialise;
mod select;
mod spelling;

use super::Inexpressible;
use super::listing::Listing;
use super::program::{Function, Located, Program, Statement};
use crate::machine::{Class, RegSet};
use crate::{Checkpoint, regalloc};

/// Tigger passes nothing on the stack.
const MOST_ARGUMENTS: usize = 8;

pub(super) fn write(
    mut program: Program,
    listing: &mut Listing,
    checkpoint: Checkpoint<'_>,
) -> Result<(), Inexpressible> {
    for function in &program.functions {
        check_argument_counts(function)?;
    }

    if program.is_whole {
        initialise::arrays(&mut program);
        write_globals(&program, listing);
    }

    let registers = RegSet::ALLOCATABLE & RegSet::of_class(Class::Int);
    for function in &program.functions {
        let mut code = select::select(&program, function);
        regalloc::allocate(&mut code, registers, None, checkpoint);

        listing.start_function();
        spelling::write_function(function, &code, listing);
    }
    Ok(())
}

fn check_argument_counts(function: &Function) -> Result<(), Inexpressible> {
    let check = |count, source| {
        if count <= MOST_ARGUMENTS {
            return Ok(());
        }
        let what = format!("more than eight arguments, and here are {count}");
        Err(Inexpressible { what, source })
    };

    check(function.parameter_count, function.source)?;
    for Located { statement, source } in &function.body {
        if let Statement::Call { arguments, .. } = statement {
            check(arguments.len(), *source)?;
        }
    }
    Ok(())
}

fn write_globals(program: &Program, listing: &mut Listing) {
    for (number, global) in program.globals.iter().enumerate() {
        let value = match (global.array_bytes, global.words.first()) {
            (Some(bytes), _) => format!("malloc {bytes}"),
            (None, Some(word)) => word.value.to_string(),
            (None, None) => "0".into(),
        };

        let text = format!("v{number} = {value} // {}", global.name);
        listing.push(text, global.source);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::course::Format;
    use crate::course::testing::{check, check_example, written};

    #[test]
    fn example() {
        check_example(Format::Tigger, file!());
    }

    #[test]
    fn a_local_array_is_words_of_the_frame() {
        check(
            Format::Tigger,
            "int f(int i) { int a[3]; a[2] = i <= 4; return a[i]; }",
            expect![[r#"
                f_f [1] [3]
                  t0 = 4
                  t0 = t0 < a0
                  t0 = !t0
                  store t0 2
                  t0 = a0 * 4
                  loadaddr 0 t1
                  t0 = t1 + t0
                  a0 = t0[0]
                  return
                end f_f
            "#]],
        );
    }

    #[test]
    fn a_ninth_argument_is_refused() {
        let source = "int f(int n) { return 0; } int main(void) { return 0; }";
        assert!(written(Format::Tigger, source).is_ok());

        let nine = "int a, int b, int c, int d, int e, int g, int h, int i, int j";
        let refusal = written(Format::Tigger, &source.replace("int n", nine)).unwrap_err();
        assert_eq!(refusal, "more than eight arguments, and here are 9");
    }
}
