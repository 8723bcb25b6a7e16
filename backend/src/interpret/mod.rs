//! An interpreter for the IR. `glassc run` uses it, and so do the tests of the optimiser.
//!
//! [`Program::link`] turns the functions that `main` can reach into flat code, and a [`Process`]
//! runs that code. Its stacks are plain vectors, so a deep recursion in the program is none in the
//! host. Each value carries a shadow: the object that it points into, and which of its bytes were
//! never written. That is how the interpreter catches faults that hardware lets pass.
//!
//! The files, each of which uses only those on earlier lines or on its own:
//!
//! | files | what they hold |
//! | --- | --- |
//! | `value`, `fault` | values with their shadows, and what can go wrong |
//! | `library` | the C library, which sees a program only through a trait |
//! | `memory`, `arithmetic`, `strict` | the checked operations |
//! | `code`, `decode` | the flat code, and its translation from the IR |
//! | `data`, `program`, `module` | a variable, a linked program, and the files that it is made of |
//! | `interpreter` | the state of a run |
//! | `execute`, `call`, `counts`, `peek` | the inner loop, frames, the profile, a forgiven fault |
//! | `machine` | the library's trait, implemented by the interpreter |
//! | `link`, `process` | linking a program, and running it |
//! | `native` | the library for a program of machine code, on a simulator |

mod arithmetic;
mod call;
mod code;
mod counts;
mod data;
mod decode;
mod execute;
mod fault;
mod interpreter;
mod library;
mod link;
mod machine;
mod memory;
mod module;
mod native;
mod peek;
mod process;
mod program;
mod strict;
#[cfg(test)]
mod tests;
mod value;

use glassc_hir::typed::Object;

pub(crate) use data::Data;
pub use fault::{Fault, Report, Site};
pub use interpreter::Streams;
pub use link::Missing;
pub use module::Module;
pub use native::{
    ArgumentRegister, NativeFunction, NativeLibrary, NativeSymbol, Processor, Progress,
};
pub use process::{End, Process};
pub use program::Program;

use crate::ir::Function;

/// What can be seen of a whole run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    pub output: Vec<u8>,
    /// `None` if the steps ran out first.
    pub end: Option<End>,
    pub warnings: Vec<Report>,
}

/// Whether the interpreter's library has a function or a variable of this name.
pub fn is_in_library(name: &str) -> bool {
    library::find(name).is_some()
}

/// Runs `main` on `input` for at most `steps` basic blocks.
pub fn run(
    functions: &[&Function],
    objects: &[&Object],
    mut input: &[u8],
    steps: u64,
) -> Result<Transcript, Vec<Missing>> {
    let program = Program::link(functions, objects)?;

    let mut output = Vec::new();
    let streams = Streams {
        input: &mut input,
        output: &mut output,
        errors: &mut std::io::sink(),
    };
    let mut process = Process::new(&program, streams);

    let end = process.run_for(steps);
    let warnings = process.take_warnings();
    Ok(Transcript {
        output,
        end,
        warnings,
    })
}
