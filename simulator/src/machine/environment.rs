//! `ecall`: the environment calls of Linux, RARS and Venus, as far as they need only the three
//! standard streams.
//!
//! ```text
//! Linux, RARS and Ripes         Venus
//!     li a0, 42                     li a1, 42
//!     li a7, 1                      li a0, 1
//!     ecall                         ecall
//! ```

use std::io::{self, BufRead, Write};

use super::Machine;
use super::fault::{Check, Checked, Fault};
use super::float::BOX;
use super::instruction::{Instruction, Op};
use super::registers::Register;

/// How far before an `ecall` its number is looked for.
const LOOK_BACK: usize = 16;

// Linux's error numbers.
const BAD_DESCRIPTOR: i64 = 9;

/// All that an environment call can touch of the host.
pub struct Console<'a> {
    pub input: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
    pub errors: &'a mut dyn Write,
}

#[derive(Clone, Copy)]
enum Service {
    Print(Format),
    PrintString,
    Read(Format),
    ReadString,
    ReadBytes,
    WriteBytes,
    /// Closing a standard stream does nothing.
    Close,
    Sbrk,
    Brk,
    /// A run has no clock, so it can be repeated.
    Time,
    Exit,
    ExitWithStatus,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Int,
    Unsigned,
    Hexadecimal,
    Binary,
    Char,
    Float,
    Double,
}

/// RARS has taken over Linux's numbers for the calls that they share.
fn service_of_rars(number: u64) -> Option<Service> {
    Some(match number {
        2 => Service::Print(Format::Float),
        3 => Service::Print(Format::Double),
        5 => Service::Read(Format::Int),
        6 => Service::Read(Format::Float),
        7 => Service::Read(Format::Double),
        8 => Service::ReadString,
        12 => Service::Read(Format::Char),
        30 => Service::Time,
        35 => Service::Print(Format::Binary),
        36 => Service::Print(Format::Unsigned),
        57 => Service::Close,
        63 => Service::ReadBytes,
        64 => Service::WriteBytes,
        93 | 94 => Service::ExitWithStatus,
        214 => Service::Brk,
        1 | 4 | 9 | 10 | 11 | 34 => return service_of_venus(number),
        _ => return None,
    })
}

fn service_of_venus(number: u64) -> Option<Service> {
    Some(match number {
        1 => Service::Print(Format::Int),
        4 => Service::PrintString,
        9 => Service::Sbrk,
        10 => Service::Exit,
        11 => Service::Print(Format::Char),
        17 => Service::ExitWithStatus,
        34 => Service::Print(Format::Hexadecimal),
        _ => return None,
    })
}

/// Whether `a7` is written shortly before some `ecall`, with no call between them.
pub(super) fn has_number_in_a7(code: &[Instruction]) -> bool {
    let mut ecalls = (0..code.len()).filter(|&index| code[index].op == Op::EnvironmentCall);
    ecalls.any(|index| {
        let before = code[..index].iter().rev().take(LOOK_BACK);
        let mut since_call = before.take_while(|it| it.rd != Register::RA && it.op != Op::Return);
        since_call.any(|instruction| instruction.rd == Register::A7)
    })
}

/// Why an environment call does not return.
enum Halt {
    Exit(i32),
    Fault(Box<Fault>),
    Io(io::Error),
}

impl From<Box<Fault>> for Halt {
    fn from(fault: Box<Fault>) -> Self {
        Self::Fault(fault)
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// An environment call that is being served.
struct Request<'a, 'c> {
    machine: &'a mut Machine,
    console: &'a mut Console<'c>,
    /// The position of the register that has the first argument.
    first: usize,
}

impl Machine {
    /// Executes the `ecall` at which the machine has stopped. The result is the exit status if it
    /// ends the program, or the error of a stream.
    pub fn environment_call(
        &mut self,
        console: &mut Console<'_>,
    ) -> Checked<io::Result<Option<i32>>> {
        let (service, first) = self.requested_service()?;
        let mut request = Request {
            machine: self,
            console,
            first,
        };

        let status = match request.serve(service) {
            Ok(()) => None,
            Err(Halt::Exit(status)) => Some(status),
            Err(Halt::Fault(fault)) => return Err(fault),
            Err(Halt::Io(error)) => return Ok(Err(error)),
        };
        self.retire(self.pc + 4);
        Ok(Ok(status))
    }

    fn requested_service(&mut self) -> Checked<(Service, usize)> {
        let a0 = self.operand(Register::A0);
        if !self.has_number_in_a7
            && a0.is_set()
            && let Some(service) = service_of_venus(a0.bits)
        {
            return Ok((service, 1));
        }

        let a7 = self.operand(Register::A7);
        if !self.has_number_in_a7 && a0.is_set() && !a7.is_set() {
            let message = format!(
                "`a7` has no value, and the simulator has no call of Venus with the number {} in `a0`",
                self.number(a0.bits)
            );
            return Err(self.fault(Check::EnvironmentCall, message));
        }

        let number = self.require(a7, "the choice of the environment call")?;
        let service = service_of_rars(number).ok_or_else(|| {
            let message = format!(
                "the simulator has no environment call with the number {} in `a7`",
                self.number(number)
            );
            self.fault(Check::EnvironmentCall, message)
        });
        Ok((service?, 0))
    }
}

impl Request<'_, '_> {
    fn serve(&mut self, service: Service) -> Result<(), Halt> {
        match service {
            Service::Print(format) => self.print(format)?,
            Service::PrintString => self.print_string()?,
            Service::Read(format) => self.read(format)?,
            Service::ReadString => self.read_string()?,
            Service::ReadBytes => self.read_bytes()?,
            Service::WriteBytes => self.write_bytes()?,
            Service::Close => self.reply(0),
            Service::Sbrk => self.sbrk()?,
            Service::Brk => {
                let end = self.argument(0)?;
                self.machine.move_break(end);
                self.reply(self.machine.heap.program_break as i64);
            }
            Service::Time => {
                self.reply(0);
                self.machine.set_register(Register::A1, 0.into());
            }
            Service::Exit => return Err(Halt::Exit(0)),
            Service::ExitWithStatus => return Err(Halt::Exit(self.argument(0)? as i32)),
        }
        Ok(())
    }

    fn argument(&mut self, position: usize) -> Checked<u64> {
        self.lowest(Register::argument(self.first + position), 8)
    }

    fn lowest(&mut self, register: Register, bytes: usize) -> Checked<u64> {
        let word = self.machine.operand(register).lowest(bytes);
        self.machine.require(word, "the environment call")
    }

    fn reply(&mut self, number: i64) {
        let bits = self.machine.fitted(number as u64);
        self.machine.set_register(Register::A0, bits.into());
    }

    fn refuse(&self, message: String) -> Halt {
        self.machine.fault(Check::EnvironmentCall, message).into()
    }

    fn sbrk(&mut self) -> Result<(), Halt> {
        let size = self.argument(0)?;
        let start = self.machine.heap.program_break;
        let word = self.machine.image.xlen.bytes().into();

        let end = start
            .checked_add(size)
            .and_then(|end| end.checked_next_multiple_of(word));
        if !end.is_some_and(|end| self.machine.move_break(end)) {
            return Err(self.refuse(format!("the heap cannot grow by {} bytes", size as i64)));
        }
        self.reply(start as i64);
        Ok(())
    }

    // Output

    fn print(&mut self, format: Format) -> Result<(), Halt> {
        let first = Register::argument(self.first);
        let word = self.machine.image.xlen.bytes() as usize;
        let digits = 2 * word;

        let text = match format {
            Format::Char => vec![self.lowest(first, 1)? as u8],
            Format::Int => (self.argument(0)? as i64).to_string().into(),
            Format::Unsigned => self.lowest(first, word)?.to_string().into(),
            Format::Hexadecimal => format!("0x{:0digits$x}", self.lowest(first, word)?).into(),
            Format::Binary => format!("{:01$b}", self.lowest(first, word)?, 8 * word).into(),
            Format::Float => {
                as_in_java(f32::from_bits(self.lowest(Register::FA0, 4)? as u32)).into()
            }
            Format::Double => as_in_java(f64::from_bits(self.lowest(Register::FA0, 8)?)).into(),
        };
        Ok(self.console.output.write_all(&text)?)
    }

    fn byte(&mut self, address: u64) -> Checked<u8> {
        let word = self.machine.load(address, 1)?;
        Ok(self.machine.require(word, "the output")? as u8)
    }

    fn print_string(&mut self) -> Result<(), Halt> {
        let start = self.argument(0)?;
        let mut text = Vec::new();
        while let byte @ 1.. = self.byte(start + text.len() as u64)? {
            text.push(byte);
        }
        Ok(self.console.output.write_all(&text)?)
    }

    fn write_bytes(&mut self) -> Result<(), Halt> {
        let (descriptor, start, count) = (self.argument(0)?, self.argument(1)?, self.argument(2)?);
        let addresses = start..start.saturating_add(count);
        let bytes: Vec<u8> = addresses
            .map(|address| self.byte(address))
            .collect::<Checked<_>>()?;

        match descriptor {
            1 => self.console.output.write_all(&bytes)?,
            2 => {
                // The two streams often go to one terminal, where their order must be kept.
                self.console.output.flush()?;
                self.console.errors.write_all(&bytes)?;
            }
            _ => {
                self.reply(-BAD_DESCRIPTOR);
                return Ok(());
            }
        }
        self.reply(count as i64);
        Ok(())
    }

    // Input

    /// Takes up to `limit` of the bytes that have arrived, and ends after the first `last`.
    fn take(&mut self, limit: usize, last: Option<u8>) -> io::Result<Vec<u8>> {
        // A prompt must be seen before the wait.
        self.console.output.flush()?;

        let arrived = self.console.input.fill_buf()?;
        let end = arrived
            .iter()
            .take(limit)
            .position(|&byte| Some(byte) == last);
        let bytes = arrived[..end.map_or(arrived.len().min(limit), |end| end + 1)].to_vec();
        self.console.input.consume(bytes.len());
        Ok(bytes)
    }

    /// The next word of the input. RARS wants each number on a line of its own, and its line goes with it.
    fn take_word(&mut self) -> io::Result<String> {
        let mut word = Vec::new();
        while let [byte] = self.take(1, None)?[..] {
            match byte {
                b'\r' => {}
                _ if !byte.is_ascii_whitespace() => word.push(byte),
                _ if word.is_empty() => {}
                _ => break,
            }
        }
        Ok(String::from_utf8_lossy(&word).into())
    }

    fn read(&mut self, format: Format) -> Result<(), Halt> {
        if format == Format::Char {
            let byte = self.take(1, None)?.pop();
            self.reply(byte.map_or(-1, i64::from));
            return Ok(());
        }

        let word = self.take_word()?;
        let parsed = match format {
            Format::Float => word
                .parse()
                .ok()
                .map(|it: f32| (Register::FA0, u64::from(it.to_bits()) | BOX)),
            Format::Double => word
                .parse()
                .ok()
                .map(|it: f64| (Register::FA0, it.to_bits())),
            _ => word
                .parse()
                .ok()
                .map(|it: i64| (Register::A0, self.machine.fitted(it as u64))),
        };
        let Some((register, bits)) = parsed else {
            let found = if word.is_empty() {
                "has ended".into()
            } else {
                format!("has {word:?}")
            };
            return Err(self.refuse(format!(
                "the program asks for a number, but the input {found}"
            )));
        };
        self.machine.set_register(register, bits.into());
        Ok(())
    }

    /// Reads a line. What does not fit in the buffer is lost, as in RARS.
    fn read_string(&mut self) -> Result<(), Halt> {
        let (buffer, size) = (self.argument(0)?, self.argument(1)? as i64);

        let mut line = Vec::new();
        while !line.ends_with(b"\n")
            && let bytes @ [_, ..] = &self.take(usize::MAX, Some(b'\n'))?[..]
        {
            line.extend(bytes);
        }

        if size > 0 {
            line.truncate(size as usize - 1);
            line.push(0);
            self.store_bytes(buffer, &line)?;
        }
        Ok(())
    }

    fn read_bytes(&mut self) -> Result<(), Halt> {
        let (descriptor, buffer, size) = (self.argument(0)?, self.argument(1)?, self.argument(2)?);
        if descriptor != 0 {
            self.reply(-BAD_DESCRIPTOR);
            return Ok(());
        }

        let bytes = self.take(size as usize, None)?;
        self.store_bytes(buffer, &bytes)?;
        self.reply(bytes.len() as i64);
        Ok(())
    }

    fn store_bytes(&mut self, start: u64, bytes: &[u8]) -> Checked {
        for (offset, &byte) in (0..).zip(bytes) {
            self.machine
                .store(start.wrapping_add(offset), 1, u64::from(byte).into())?;
        }
        Ok(())
    }
}

/// RARS is written in Java, which prints `2.5`, `100.0` and `1.0E-5`.
fn as_in_java<F: Copy + Into<f64> + std::fmt::Debug + std::fmt::UpperExp>(number: F) -> String {
    let magnitude = number.into().abs();
    if magnitude == 0.0 || !magnitude.is_finite() || (1e-3..1e7).contains(&magnitude) {
        return format!("{number:?}").replace("inf", "Infinity");
    }

    let text = format!("{number:E}");
    if text.contains('.') {
        text
    } else {
        text.replace('E', ".0E")
    }
}
