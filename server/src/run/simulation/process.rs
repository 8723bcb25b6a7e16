//! The outer loop of a simulated run. It does what the machine stops for: it starts `main`, runs
//! the library's functions, and serves `ecall`.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use glassc_backend::interpret::{
    self, ArgumentRegister, NativeLibrary, NativeSymbol, Progress, Streams,
};
use glassc_simulator::machine::{Console, Entry, Fault, Machine, Stop};

use super::Simulation;
use super::processor::{Cpu, register};

/// About how long the program runs before its output is flushed and its caller is asked.
const SLICE: Duration = Duration::from_millis(20);
/// The most instructions in one turn of the loop.
const TURN: u64 = 1 << 16;
/// Reading the clock takes longer than most calls of the library.
const TURNS_BETWEEN_READINGS: usize = 32;

pub(super) enum End {
    Exit(i32),
    /// One of the machine's checks has failed.
    Fault(Box<Fault>),
    LibraryFault(interpret::Fault),
    OutputClosed,
    /// A wait for input was cut short.
    Interrupted,
}

impl From<Box<Fault>> for End {
    fn from(fault: Box<Fault>) -> Self {
        Self::Fault(fault)
    }
}

pub(super) struct Process<'s> {
    library: NativeLibrary,
    streams: Streams<'s>,
    /// `main` and the constructors that have not been entered yet, the next last.
    entries: Vec<u64>,
}

impl<'s> Process<'s> {
    pub(super) fn start(simulation: &mut Simulation, streams: Streams<'s>) -> Self {
        let Simulation {
            image,
            imports,
            machine,
            ..
        } = simulation;
        for (import, symbol) in image.imports.iter().zip(imports) {
            if let NativeSymbol::Variable(bits) = *symbol {
                machine.define_variable(import, bits);
            }
        }

        let mut process = Self {
            library: NativeLibrary::new(&simulation.target),
            streams,
            entries: Vec::new(),
        };
        if let Entry::Main(main) = simulation.entry {
            process.entries.push(main);
            process.entries.extend(image.constructors.iter().rev());
            for &destructor in image.destructors.iter().rev() {
                process.library.call_at_exit(destructor);
            }
            process.enter_next(machine);
        }
        process
    }

    /// Runs for a moment, and then flushes the output.
    pub(super) fn run_slice(&mut self, simulation: &mut Simulation) -> Option<End> {
        let start = Instant::now();
        let mut result = Ok(());
        while result.is_ok() && start.elapsed() < SLICE {
            result = (0..TURNS_BETWEEN_READINGS).try_for_each(|_| self.turn(simulation));
        }

        let flushed = self.streams.output.flush().map_err(|_| End::OutputClosed);
        result.and(flushed).err()
    }

    fn turn(&mut self, simulation: &mut Simulation) -> Result<(), End> {
        let machine = &mut simulation.machine;
        let progress = match machine.run(TURN)? {
            Stop::Paused => return Ok(()),
            Stop::Finished => return Err(End::Exit(0)),
            Stop::EnvironmentCall => return self.environment_call(machine),

            Stop::Import(index) => match simulation.imports[index] {
                NativeSymbol::Function(function) => {
                    self.library
                        .call(function, &mut Cpu(machine), &mut self.streams)?
                }
                NativeSymbol::Variable(_) => Progress::Fault(interpret::Fault::NotAFunction),
            },
            Stop::Returned if self.library.is_waiting() => {
                self.library.resume(&mut Cpu(machine), &mut self.streams)?
            }
            Stop::Returned if self.enter_next(machine) => return Ok(()),
            Stop::Returned => {
                let result = machine.register(register(ArgumentRegister::Int(0)));
                let status = machine.require(result.lowest(1), "the exit status")?;
                self.library
                    .exit(status as i32, &mut Cpu(machine), &mut self.streams)?
            }
        };
        self.come_back_from_library(machine, progress)
    }

    /// Whether there was a function left to enter.
    fn enter_next(&mut self, machine: &mut Machine) -> bool {
        let Some(function) = self.entries.pop() else {
            return false;
        };
        machine.call(function, &machine.arguments_of_main());
        true
    }

    fn come_back_from_library(
        &mut self,
        machine: &mut Machine,
        progress: Progress,
    ) -> Result<(), End> {
        match progress {
            Progress::Returned(results) => {
                let results = results
                    .into_iter()
                    .map(|(place, bits)| (register(place), bits));
                Ok(machine.return_to_program(results)?)
            }
            Progress::Waiting => Ok(()),
            Progress::Exit(status) => Err(End::Exit(status)),
            Progress::Fault(_) if self.library.was_interrupted() => Err(End::Interrupted),
            Progress::Fault(interpret::Fault::OutputClosed) => Err(End::OutputClosed),
            Progress::Fault(fault) => Err(End::LibraryFault(fault)),
        }
    }

    fn environment_call(&mut self, machine: &mut Machine) -> Result<(), End> {
        let mut console = Console {
            input: self.streams.input,
            output: self.streams.output,
            errors: self.streams.errors,
        };

        match machine.environment_call(&mut console)? {
            Ok(None) => Ok(()),
            Ok(Some(status)) => Err(End::Exit(status)),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(End::Interrupted),
            Err(_) => Err(End::OutputClosed),
        }
    }
}
