mod checks;
mod environment;
mod qemu;

use std::fmt::Write;
use std::sync::Arc;

use super::{Checked, Console, Entry, Fault, Machine, Stop};
use crate::image::{Image, Xlen};
use crate::isa::Register;
use crate::linker::build;

/// A run whose whole library is `putint`.
struct Run {
    machine: Machine,
    input: &'static [u8],
    output: Vec<u8>,
    /// Whether to go round the inner loop.
    is_careful: bool,
}

impl Run {
    fn new(text: &str, xlen: Xlen) -> Self {
        let image = build(&[("a.s", text)], xlen).unwrap();
        let (mut machine, entry) = Machine::new(Arc::new(image)).unwrap();
        if let Entry::Main(main) = entry {
            machine.call(main, &machine.arguments_of_main());
        }

        Self {
            machine,
            input: b"",
            output: Vec::new(),
            is_careful: false,
        }
    }

    /// The exit status.
    fn finish(&mut self) -> Checked<i32> {
        loop {
            let stop = if self.is_careful {
                self.machine.step()?.unwrap_or(Stop::Paused)
            } else {
                self.machine.run(u64::MAX)?
            };

            match stop {
                Stop::Paused => {}
                Stop::Finished => return Ok(0),
                Stop::Returned => return self.a0("the exit status"),
                Stop::Import(_) => {
                    let text = self.a0("an argument")?.to_string();
                    self.output.extend(text.bytes());
                    self.machine.return_to_program([])?;
                }
                Stop::EnvironmentCall => {
                    let mut console = Console {
                        input: &mut self.input,
                        output: &mut self.output,
                        errors: &mut std::io::sink(),
                    };
                    if let Some(status) = self.machine.environment_call(&mut console)?.unwrap() {
                        return Ok(status);
                    }
                }
            }
        }
    }

    fn a0(&mut self, what: &str) -> Checked<i32> {
        let word = self.machine.register(Register::Int(10)).lowest(4);
        Ok(self.machine.require(word, what)? as i32)
    }

    /// The output, the warnings, and the error or the exit status.
    fn transcript(&mut self) -> String {
        let end = self.finish();
        let mut text = String::from_utf8_lossy(&self.output).into_owned();
        if !text.is_empty() {
            text.push('\n');
        }

        for warning in self.machine.take_warnings() {
            text += &describe("warning", &warning, &self.machine.image);
        }
        match end {
            Ok(status) => text + &format!("exit {status}\n"),
            Err(fault) => text + &describe("error", &fault, &self.machine.image),
        }
    }
}

fn describe(level: &str, fault: &Fault, image: &Image) -> String {
    // A test's text starts with a newline, so this counts from 1.
    let line = |address| image.place_of(address).map_or(0, |place| place.line);
    let stack: Vec<_> = fault.stack.iter().map(|call| line(call.address)).collect();

    let (name, message) = (fault.check.name(), &fault.message);
    let mut text = format!(
        "{level}[{name}] at {}, stack {stack:?}\n  {message}\n",
        line(fault.address)
    );
    for note in &fault.notes {
        writeln!(text, "  {}: {}", line(note.address), note.text).unwrap();
    }
    text
}

#[test]
fn a_run_pauses_after_exactly_its_budget_and_a_clone_goes_on_alike() {
    let text = "main: li a0, 0; li t0, 100; 1: add a0, a0, t0; addi t0, t0, -1; bnez t0, 1b; ret";
    let mut run = Run::new(text, Xlen::Rv32);

    assert_eq!(run.machine.run(6), Ok(Stop::Paused));
    assert_eq!((run.machine.executed(), run.a0("")), (6, Ok(199)));

    let checkpoint = run.machine.clone();
    assert_eq!(run.finish(), Ok(5050));
    run.machine = checkpoint;
    assert_eq!((run.finish(), run.machine.executed()), (Ok(5050), 303));
}

#[test]
fn cycles_are_counted_by_function() {
    let text = "
        main:   addi sp, sp, -16; sw ra, 0(sp)
                li a0, 6; jal square; jal putint
                li a0, 0; lw ra, 0(sp); addi sp, sp, 16; ret
        square: mul a0, a0, a0; div a0, a0, a0; ret";
    let mut run = Run::new(text, Xlen::Rv32);
    run.finish().unwrap();

    let costs = run.machine.function_costs();
    let rows: Vec<_> = costs
        .iter()
        .map(|it| (&*it.name, it.cost.instructions, it.cost.cycles))
        .collect();
    assert_eq!(
        rows,
        [("square", 3, 24), ("main", 9, 10), ("putint", 0, 10)]
    );
    assert_eq!(run.machine.total_cost().cycles, 44);
}
