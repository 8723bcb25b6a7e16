//! A running program: the interpreter and the library, and the outer loop that joins them.
//!
//! The inner loop, in [`super::execute`], runs within one frame. It pauses for all that is rare or
//! changes the frame: a call, a return, a warning or a fault. The outer loop deals with that.

use super::code::CallSite;
use super::execute::Pause;
use super::fault::{Cause, Fault, Report, Site, Step};
use super::interpreter::{Interpreter, Streams};
use super::library::{Builtin, Library, Outcome};
use super::program::{Program, Symbol};
use super::value::Value;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// What `main` returned, or what was passed to `exit`. A process's status is its lowest byte.
    Exit(i32),
    Fault(Report),
}

/// One run of a [`Program`], which can be paused and continued.
pub struct Process<'p> {
    interpreter: Interpreter<'p>,
    library: Library,
    /// The symbols of `main` and of the constructors that have not been entered yet, the next last.
    entries: Vec<u32>,
}

impl<'p> Process<'p> {
    pub fn new(program: &'p Program, streams: Streams<'p>) -> Self {
        let mut entries = vec![Program::MAIN];
        entries.extend(program.constructors.iter().rev());

        Self {
            entries,
            interpreter: Interpreter::new(program, streams),
            library: Library::new(program.library),
        }
    }

    /// Says that the host may refuse memory before the run reaches its own limits. Allocation is
    /// then slower, but running out is the program's failure and does not end this process.
    pub fn expect_scarce_memory(&mut self) {
        self.interpreter.memory.host.is_scarce = true;
    }

    /// Runs until the program ends, or has entered `steps` more blocks. Then flushes its output.
    pub fn run_for(&mut self, steps: u64) -> Option<End> {
        let executed = self.execute(steps);
        self.interpreter.has_ended = executed.is_err();
        let flushed = self.library.flush(&mut self.interpreter);

        let stop = executed.and(flushed).err()?;
        Some(match *stop.0 {
            Cause::Exit(status) => End::Exit(status),
            Cause::Fault(fault) => End::Fault(self.interpreter.report(fault)),
        })
    }

    /// The warnings since the last call. Each site gives at most one in a run.
    pub fn take_warnings(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.interpreter.warnings)
    }

    /// Whether the run has ended because a wait for input was interrupted.
    pub fn was_interrupted(&self) -> bool {
        self.library.was_interrupted()
    }

    /// For each function that `main` can reach, its position and how often each of its blocks has
    /// been entered.
    pub fn block_counts(&self) -> impl Iterator<Item = (usize, Vec<u64>)> {
        self.interpreter.block_counts()
    }

    /// For each instruction that `main` can reach, its site and how often it has been started.
    /// Several instructions may share a site.
    pub fn instruction_counts(&self) -> impl Iterator<Item = (Site, u64)> {
        self.interpreter.instruction_counts()
    }

    fn execute(&mut self, mut steps: u64) -> Step {
        if self.interpreter.addresses.is_empty() {
            self.start()?;
        }

        while steps > 0 {
            steps -= 1;
            match self.interpreter.execute_in_frame(&mut steps) {
                Ok(Pause::OutOfSteps) => break,
                Ok(Pause::Call(call)) => self.call(call)?,
                Ok(Pause::Return(results)) => self.leave(results)?,
                Ok(Pause::UnsetIndex) => {
                    self.interpreter
                        .add_warning(Fault::Uninitialized("this index"));
                }
                Ok(Pause::UnsetCondition { target }) => {
                    self.interpreter
                        .add_warning(Fault::Uninitialized("this condition"));
                    self.interpreter.pc = target;
                }
                Err(stop) => self.interpreter.forgive_peek(stop)?,
            }
        }
        Ok(())
    }

    fn start(&mut self) -> Step {
        self.interpreter.load_program()?;
        self.library.start(&mut self.interpreter)?;

        for &destructor in &self.interpreter.program.destructors {
            self.library
                .call_at_exit(self.interpreter.addresses[destructor as usize]);
        }
        self.enter_next()
    }

    fn enter_next(&mut self) -> Step {
        let symbol = self.entries.pop().expect("nothing is entered after `main`");
        self.interpreter.enter_from_outside(symbol)
    }

    #[inline]
    fn call(&mut self, call: &CallSite) -> Step {
        let program = self.interpreter.program;
        let symbol = self.interpreter.callee(call)?;
        match &program.symbols[symbol] {
            Symbol::Routine(routine) => self.interpreter.call_routine(symbol, routine, call),
            Symbol::Builtin(builtin) => self.call_library(builtin, call),
            Symbol::Absent => Err(Fault::NullPointer.into()),
            _ => Err(Fault::NotAFunction.into()),
        }
    }

    fn call_library(&mut self, builtin: &Builtin, call: &CallSite) -> Step {
        let arguments = self.interpreter.arguments(call);
        let stack_depth = self.interpreter.memory.stack_depth();

        // After a fault the name stays, for the report.
        self.interpreter.inside = Some(builtin.name);
        let outcome = self
            .library
            .call(&mut self.interpreter, builtin, &arguments)?;
        self.interpreter.inside = None;

        self.come_back_from_library(outcome, stack_depth);
        Ok(())
    }

    /// Returns from the function that is running.
    #[inline]
    fn leave(&mut self, results: [Value; 2]) -> Step {
        if self.interpreter.frames.len() == 1 && !self.library.is_waiting() {
            if !self.entries.is_empty() {
                self.interpreter.pop_frame();
                return self.enter_next();
            }

            // The frame of `main` stays, so that a later fault still has a place in the source.
            self.library.exit(&mut self.interpreter, results[0])?;
            return Ok(());
        }

        if self.interpreter.pop_frame().is_callback {
            let stack_depth = self.interpreter.memory.stack_depth();
            let outcome = self.library.resume(&mut self.interpreter, results[0])?;
            self.come_back_from_library(outcome, stack_depth);
        } else {
            self.interpreter.deliver(results);
        }
        Ok(())
    }

    /// `stack_depth` is the depth at which the library was entered.
    fn come_back_from_library(&mut self, outcome: Outcome, stack_depth: usize) {
        match outcome {
            Outcome::Returned(results) => {
                self.interpreter.memory.pop_to(stack_depth);
                self.interpreter.deliver(results);
            }
            // The callback's frame has been made, and it runs next.
            Outcome::Waiting => {}
        }
    }
}
