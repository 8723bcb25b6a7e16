//! The simulator: a RISC-V processor that checks the program as it runs.
//!
//! A [`Machine`] does no I/O and has no library. It stops when the program needs either, and
//! whoever runs it does the work:
//!
//! ```text
//! host ---- run(budget) ------------------------> machine
//! host <--- Stop::Import(putint) ---------------- machine
//! host ---- argument(a0), return_to_program ----> machine
//! ```
//!
//! A run is repeatable, and pauses after exactly as many instructions as it was given. So `run(1)`
//! is a single step, and a clone of the machine is a checkpoint.
//!
//! | files | what they hold |
//! | --- | --- |
//! | `instruction`, `decode` | the code, decoded once |
//! | `integer`, `float` | arithmetic |
//! | `unset` | which bits were never given a value, and how that spreads |
//! | `registers`, `register_file`, `memory`, `heap` | the state |
//! | `start` | the state at the beginning |
//! | `inner_loop` | runs instructions while nothing is unusual |
//! | `step` | runs any one instruction, with all the checks |
//! | `access`, `calls`, `fault` | the checks on memory and on calls, and their reports |
//! | `host`, `environment` | what a library needs, and `ecall` |
//! | `costs` | the model of cycles |

mod access;
mod calls;
mod costs;
mod decode;
mod environment;
mod fault;
mod float;
mod heap;
mod host;
mod inner_loop;
mod instruction;
mod integer;
mod memory;
mod register_file;
mod registers;
mod start;
mod step;
#[cfg(test)]
mod tests;
mod unset;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::calls::Frame;
pub use self::costs::{Cost, FunctionCost};
pub use self::environment::Console;
pub use self::fault::{Call, Check, Checked, Fault, Note};
use self::float::FloatUnit;
use self::heap::Heap;
use self::host::LibraryCall;
use self::instruction::Instruction;
use self::memory::Memory;
use self::register_file::RegisterFile;
pub use self::start::Entry;
pub use self::unset::Word;
use crate::image::Image;

#[derive(Clone)]
pub struct Machine {
    image: Arc<Image>,
    /// One instruction for each four bytes from [`Image::TEXT_START`].
    code: Arc<[Instruction]>,
    /// Whether the program uses no library, and is written for RARS, Venus or a bare Linux.
    is_standalone: bool,
    /// Whether `a7` chooses the environment call. In Venus, `a0` does.
    has_number_in_a7: bool,
    /// Whether a broken rule is only a warning, if hardware would go on.
    keeps_going: bool,

    pc: u64,
    /// The latest jump or branch that was taken. It is blamed if `pc` is wild.
    last_jump: u64,
    /// The latest call that has returned.
    last_call: u64,
    registers: RegisterFile,
    floats: FloatUnit,
    /// The address that `lr` has reserved.
    reservation: Option<u64>,

    memory: Memory,
    heap: Heap,
    stack: Range<u64>,
    /// The calls that have not returned, the innermost last.
    frames: Vec<Frame>,
    /// Those of them that the host is serving.
    library_calls: Vec<LibraryCall>,

    executed: u64,
    /// How often each instruction has run.
    counts: Vec<u64>,
    /// What the host has charged for each import.
    import_costs: Vec<Cost>,

    /// The warnings that have not been handed out yet.
    warnings: Vec<Fault>,
    warned: FxHashSet<(Check, u64)>,
}

/// Why [`Machine::run`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The budget is used up.
    Paused,
    /// The program has called the import with this index, and waits for
    /// [`Machine::return_to_program`].
    Import(usize),
    /// The function that [`Machine::call`] entered has returned.
    Returned,
    /// The next instruction is an `ecall`, which [`Machine::environment_call`] executes.
    EnvironmentCall,
    /// The program has run past its last instruction, which is how one may end in RARS.
    Finished,
}

impl Machine {
    /// Executes at most `budget` instructions. After a fault, the machine is at the instruction
    /// that caused it.
    pub fn run(&mut self, budget: u64) -> Checked<Stop> {
        let code = self.code.clone();
        let end = self.executed.saturating_add(budget);
        loop {
            self.run_ordinary(&code, end - self.executed);
            if self.executed == end {
                return Ok(Stop::Paused);
            }
            if let Some(stop) = self.step()? {
                return Ok(stop);
            }
        }
    }

    /// Makes a warning of each fault that hardware would let pass.
    pub fn keep_going(&mut self) {
        self.keeps_going = true;
    }

    /// How many instructions have run.
    pub fn executed(&self) -> u64 {
        self.executed
    }

    /// The warnings since the last call. Each check gives at most one for each instruction.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.warnings)
    }
}

/// The position in the code of the instruction at an address. An address that is below the code, or
/// no multiple of four, gives a position far beyond the end.
#[inline(always)]
fn position(address: u64) -> usize {
    let rotated = address.wrapping_sub(Image::TEXT_START).rotate_right(2);
    usize::try_from(rotated).unwrap_or(usize::MAX)
}
