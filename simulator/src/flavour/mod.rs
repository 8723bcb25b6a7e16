//! Writes a program as one file for the simulators that courses use.
//!
//! Their assemblers know few directives, no expressions and no relocations. So the program is
//! linked here, and then written out again in the words that they share:
//!
//! ```text
//! lw a0, t+4            la a0, t
//!                   →   lw a0, 4(a0)
//! .word t+8             .word t_8        with a new label inside `t`
//! ```
//!
//! - `program` picks the sections to keep, and names the places that are referred to.
//! - `code` and `data` write them, and `start` writes the code that calls `main`.

mod code;
mod data;
mod program;
mod start;

#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use self::program::Program;
use crate::assembler::{Code, assemble};
use crate::image::Xlen;
use crate::linker::{self, LinkError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flavour {
    /// For RARS, and also for Ripes, which has the same environment calls.
    Rars,
    Venus,
}

/// Why a program cannot be written, as a sentence for the user.
type Written<T = ()> = Result<T, String>;

/// The lines of the file.
#[derive(Default)]
struct Listing {
    lines: Vec<String>,
    /// The line of each branch, and its address in the linked program.
    branches: Vec<(usize, u64)>,
}

impl Flavour {
    fn name(self) -> &'static str {
        match self {
            Flavour::Rars => "RARS",
            Flavour::Venus => "Venus",
        }
    }
}

/// The program is written whole. Of the library, only the sections that it needs are.
/// The library may call `__put_byte`, `__put_int`, `__read` and `__exit`.
pub fn write(flavour: Flavour, xlen: Xlen, program: &str, library: &str) -> Result<String, String> {
    if (flavour, xlen) == (Flavour::Venus, Xlen::Rv64) {
        return Err("Venus runs only code for RV32".into());
    }

    let calls = start::environment_calls(flavour);
    let objects = [program, library, &calls].map(|text| assemble(text, xlen));
    let names = ["the program", "the library", "the environment calls"];
    let files: Vec<_> = names.into_iter().zip(&objects).collect();
    let (image, map) = linker::link_with_map(&files).map_err(first_message)?;
    let program = Program::new(flavour, &image, &map)?;

    // The code has grown, so some branches may no longer reach. The assembler tells which.
    let mut far_branches = FxHashSet::default();
    loop {
        let listing = list(&program, &far_branches)?;
        let text = listing.lines.join("\n") + "\n";

        let known = far_branches.len();
        for diagnostic in assemble(&text, xlen).diagnostics() {
            let line = diagnostic.line as usize;
            match listing.branches.binary_search_by_key(&line, |it| it.0) {
                Ok(index) if diagnostic.code == Code::FarBranch => {
                    far_branches.insert(listing.branches[index].1);
                }
                _ => return Err(diagnostic.message.clone()),
            }
        }
        if far_branches.len() == known {
            return Ok(text);
        }
    }
}

fn first_message(mut errors: Vec<LinkError>) -> String {
    errors.swap_remove(0).diagnostic.message
}

/// All three simulators start at the first instruction.
fn list(program: &Program, far_branches: &FxHashSet<u64>) -> Written<Listing> {
    let mut listing = Listing::default();
    listing.push(".text");
    start::write(program, &mut listing)?;
    code::write(program, far_branches, &mut listing)?;
    data::write(program, &mut listing)?;
    Ok(listing)
}

impl Listing {
    /// Adds an instruction or a directive, with its operands in a column.
    fn push(&mut self, statement: &str) {
        let (head, operands) = statement.split_once(' ').unwrap_or((statement, ""));
        let line = format!("    {head:7} {operands}");
        self.lines.push(line.trim_end().into());
    }

    fn push_label(&mut self, name: &str) {
        self.lines.push(format!("{name}:"));
    }

    fn push_blank(&mut self) {
        self.lines.push(String::new());
    }
}
