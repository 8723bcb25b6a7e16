//! Executes any one instruction, with all the checks. The inner loop is a short cut for this.

use super::calls::HOST;
use super::fault::{Check, Checked, Fault};
use super::float::{FloatOp, Precision};
use super::instruction::{AtomicOp, CsrOp, Instruction, Load, Op, Width};
use super::integer::{Condition, IntegerOp};
use super::registers::Register;
use super::unset::{self, Origin, Word};
use super::{Machine, Stop, position};
use crate::image::Xlen;
use crate::isa;

// The control registers that a program outside the kernel has.
pub(super) const FFLAGS: u16 = 0x001;
const FRM: u16 = 0x002;
pub(super) const FCSR: u16 = 0x003;
const CYCLE: u16 = 0xc00;
const TIME: u16 = 0xc01;
const INSTRET: u16 = 0xc02;
/// On RV32, this bit chooses the upper half of a counter.
const UPPER_HALF: u16 = 0x080;

impl Machine {
    /// The result is `None` unless the host is needed.
    pub(super) fn step(&mut self) -> Checked<Option<Stop>> {
        let Some(&instruction) = self.code.get(position(self.pc)) else {
            return self.leave_code().map(Some);
        };
        self.check_stale(instruction.reads);

        let [a, b] = [instruction.rs1, instruction.rs2].map(|register| self.operand(register));
        let offset = instruction.immediate as u64;
        let mut next = self.pc + 4;

        match instruction.op {
            Op::Compute(op) | Op::MoveStack(op) => self.compute(op, &instruction, a, b)?,
            Op::Float(op, precision) => self.compute_float(op, precision, &instruction)?,
            Op::Load(load) => self.load_register(load, &instruction, a)?,
            Op::Store(width) => {
                let address = self.require(a, "this address")?.wrapping_add(offset);
                self.store(address, width.bytes(), b)?;
            }
            Op::Atomic(op, width) => self.atomic(op, width, instruction.rd, a, b)?,
            Op::Csr(op, number) => self.control_register(op, number, &instruction, a)?,

            Op::Branch(condition) => {
                if self.holds(condition, a, b)? {
                    next = self.jump(&instruction, self.pc.wrapping_add(offset))?;
                }
            }
            Op::Jump => next = self.jump(&instruction, self.pc.wrapping_add(offset))?,
            Op::JumpRegister | Op::Return => {
                let target = self.require(a, "this jump")?.wrapping_add(offset) & !1;
                next = self.jump(&instruction, target)?;
            }

            Op::EnvironmentCall => return Ok(Some(Stop::EnvironmentCall)),
            // In RARS and Venus it is only a breakpoint.
            Op::Ebreak if self.is_standalone => {}
            Op::Ebreak => return Err(self.fault(Check::Ebreak, "the program reached an `ebreak`")),
            Op::Illegal => return Err(self.describe_illegal(instruction.immediate as u32)),
            Op::End if self.is_standalone => return Ok(Some(Stop::Finished)),
            Op::End => {
                let message =
                    "control runs past the last instruction; a `ret` or a jump is missing";
                return Err(self.fault(Check::BadJump, message));
            }
        }

        self.retire(next);
        Ok(None)
    }

    /// Counts the present instruction, and goes on to the next.
    pub(super) fn retire(&mut self, next: u64) {
        self.counts[position(self.pc)] += 1;
        self.executed += 1;
        self.pc = next;
    }

    /// Reads a register for the present instruction.
    pub(super) fn operand(&self, register: Register) -> Word {
        let mut word = self.registers.word(register);
        if !word.is_set() && word.origin.read_at == 0 {
            word.origin.read_at = self.last_place() as u32;
        }
        word
    }

    pub(super) fn set_register(&mut self, register: Register, word: Word) {
        self.registers.write(register, self.pc, word);
    }

    // Arithmetic

    fn compute(
        &mut self,
        op: IntegerOp,
        instruction: &Instruction,
        a: Word,
        mut b: Word,
    ) -> Checked {
        b.bits = b.bits.wrapping_add(instruction.immediate as u64);
        let mut result = unset::compute(op, a, b);

        // `xor t0, t0, t0` is a way to write zero.
        let cancels = matches!(op, IntegerOp::Xor | IntegerOp::Sub | IntegerOp::Subw);
        if cancels && instruction.rs1 == instruction.rs2 {
            result = result.bits.into();
        }
        if instruction.rd == Register::SP {
            result = self.require(result, "`sp`")?.into();
        }

        let old_sp = self.sp();
        self.set_register(instruction.rd, result);
        self.release_stack(old_sp);
        Ok(())
    }

    fn compute_float(
        &mut self,
        op: FloatOp,
        precision: Precision,
        instruction: &Instruction,
    ) -> Checked {
        let sources = [instruction.rs1, instruction.rs2, instruction.rs3];
        let operands = sources.map(|register| self.operand(register));
        let rounding = instruction.immediate as u8;
        let Some(bits) = self
            .floats
            .execute(op, precision, rounding, operands.map(|it| it.bits))
        else {
            return Err(self.fault(
                Check::IllegalInstruction,
                "the rounding mode is none of the five",
            ));
        };

        let operands = operands.map(|operand| operand.lowest(op.operand_bytes(precision)));
        let unset = match op {
            _ if operands.iter().all(|operand| operand.is_set()) => 0,
            FloatOp::MoveToInt | FloatOp::MoveFromInt => operands[0].unset,
            FloatOp::Eq | FloatOp::Lt | FloatOp::Le => 1,
            _ => u64::MAX,
        };

        let origin = Origin::among(&operands);
        self.set_register(
            instruction.rd,
            Word {
                bits,
                unset,
                origin,
            },
        );
        Ok(())
    }

    // Memory

    fn load_register(&mut self, load: Load, instruction: &Instruction, base: Word) -> Checked {
        let base = self.require(base, "this address")?;
        let address = base.wrapping_add(instruction.immediate as u64);
        let mut word = self.load(address, load.width().bytes())?;
        self.memory.touch(address);

        word.bits = load.extend(word.bits);
        if load != Load::Float {
            word.unset = load.extend(word.unset);
        }

        // A register that was only saved and restored has not been read yet.
        if word.origin.register() == Some(instruction.rd)
            && let Some(reader) = self.code.get(position(word.origin.read_at.into()))
            && matches!(reader.op, Op::Store(_))
        {
            word.origin.read_at = 0;
        }
        self.set_register(instruction.rd, word);
        Ok(())
    }

    fn atomic(&mut self, op: AtomicOp, width: Width, rd: Register, a: Word, b: Word) -> Checked {
        let bytes = width.bytes();
        let address = self.require(a, "this address")?;
        if !address.is_multiple_of(bytes as u64) {
            let message = format!(
                "an atomic access needs a multiple of {bytes}, but the address is {address:#x}"
            );
            return Err(self.fault(Check::BadAddress, message));
        }

        let extended = |word: Word| match width {
            Width::Word => unset::compute(IntegerOp::Addw, word, 0.into()),
            _ => word,
        };
        let mut result = extended(self.load(address, bytes)?);

        match op {
            AtomicOp::LoadReserved => self.reservation = Some(address),
            AtomicOp::StoreConditional => {
                let is_reserved = self.reservation.take() == Some(address);
                if is_reserved {
                    self.store(address, bytes, b)?;
                }
                result = u64::from(!is_reserved).into();
            }
            AtomicOp::Swap => self.store(address, bytes, b)?,
            AtomicOp::Update(op) => {
                self.store(address, bytes, unset::compute(op, result, extended(b)))?;
            }
        }
        self.set_register(rd, result);
        Ok(())
    }

    // Control registers

    fn control_register(
        &mut self,
        op: CsrOp,
        number: u16,
        instruction: &Instruction,
        source: Word,
    ) -> Checked {
        let operand = self.require(source, "the control register")? | instruction.immediate as u64;
        let writes = op == CsrOp::Write || instruction.rs1 != Register::ZERO || operand != 0;
        let Some(old) = self
            .read_control(number)
            .filter(|_| !writes || number <= FCSR)
        else {
            let message = format!(
                "a program outside the kernel cannot use the control register {number:#x} in this way"
            );
            return Err(self.fault(Check::IllegalInstruction, message));
        };

        let new = match op {
            CsrOp::Write => operand,
            CsrOp::Set => old | operand,
            CsrOp::Clear => old & !operand,
        } as u8;
        match number {
            FFLAGS => self.floats.flags = new & 0x1f,
            FRM => self.floats.mode = new & 7,
            FCSR => (self.floats.mode, self.floats.flags) = (new >> 5, new & 0x1f),
            _ => {}
        }
        self.set_register(instruction.rd, old.into());
        Ok(())
    }

    fn read_control(&self, number: u16) -> Option<u64> {
        let counter = match number & !UPPER_HALF {
            _ if number == FFLAGS => return Some(self.floats.flags.into()),
            _ if number == FRM => return Some(self.floats.mode.into()),
            _ if number == FCSR => return Some((self.floats.mode << 5 | self.floats.flags).into()),
            CYCLE | TIME => self.total_cost().cycles,
            INSTRET => self.executed,
            _ => return None,
        };

        match (self.image.xlen, number & UPPER_HALF != 0) {
            (Xlen::Rv64, is_upper) => (!is_upper).then_some(counter),
            (Xlen::Rv32, true) => Some(self.fitted(counter >> 32)),
            (Xlen::Rv32, false) => Some(self.fitted(counter)),
        }
    }

    /// A number as an integer register holds it.
    pub(super) fn fitted(&self, bits: u64) -> u64 {
        match self.image.xlen {
            Xlen::Rv32 => bits as i32 as u64,
            Xlen::Rv64 => bits,
        }
    }

    // Control

    fn holds(&mut self, condition: Condition, a: Word, b: Word) -> Checked<bool> {
        if !unset::is_decided(condition, a, b) {
            self.require(if a.is_set() { b } else { a }, "this branch")?;
        }
        Ok(condition.holds(a.bits, b.bits))
    }

    fn jump(&mut self, instruction: &Instruction, target: u64) -> Checked<u64> {
        let link = self.pc + 4;
        if instruction.rd == Register::RA {
            self.check_call()?;
            self.enter(self.pc, link);
        } else if instruction.op == Op::Return
            || instruction.op == Op::JumpRegister && self.is_return_in_disguise(target)
        {
            self.return_to(target)?;
        }

        self.set_register(instruction.rd, link.into());
        self.last_jump = self.pc;
        Ok(target)
    }

    /// Deals with a `pc` at which there is no instruction.
    fn leave_code(&mut self) -> Checked<Stop> {
        let imports = &self.image.imports;
        if let Ok(index) = imports.binary_search_by_key(&self.pc, |import| import.address) {
            return self.enter_library(index);
        }
        if self.pc == HOST && self.has_returned_to_host() {
            return Ok(Stop::Returned);
        }

        let place = match self.image.symbol_at(self.pc) {
            Some(symbol) if self.pc.is_multiple_of(4) => {
                format!("which is in the variable `{}`", symbol.name)
            }
            _ => "where no instruction starts".into(),
        };
        let message = format!("this jumps to {}, {place}", self.number(self.pc));
        Err(self.fault(Check::BadJump, message))
    }

    fn describe_illegal(&self, word: u32) -> Box<Fault> {
        let message = match isa::disassemble(word, self.pc, self.image.xlen) {
            Some(text) if self.image.place_of(self.pc).is_some() => {
                format!(
                    "`{text}` is not among the instructions that a program outside the kernel can run"
                )
            }
            _ => format!("control has reached the word {word:#010x}, which is no instruction"),
        };
        self.fault(Check::IllegalInstruction, message)
    }
}
