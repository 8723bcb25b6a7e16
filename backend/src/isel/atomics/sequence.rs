//! A run of instructions that must stay together, with physical registers for its operands.
//!
//! ```text
//! mv      t0, p           the inputs
//! mv      t1, n
//! asm.in  t0, t1
//! amoadd.w t2, t1, (t0)   the run
//! asm.out t2
//! mv      old, t2         an output
//! ```

use crate::isel::{Selector, ZERO};
use crate::machine::{Imm, Opcode, Reg, RegSet};

/// The numbers of `t0` to `t6` and `a7`, which seldom hold an argument. No run needs more.
const REGISTERS: [usize; 8] = [5, 6, 7, 28, 29, 30, 31, 17];

/// The operands start in this column, as in the other lines of a function.
const MNEMONIC_WIDTH: usize = 7;

#[derive(Default)]
pub(super) struct Sequence {
    text: String,
    inputs: Vec<Input>,
    scratches: Vec<Reg>,
}

struct Input {
    value: Reg,
    physical: Reg,
}

impl Sequence {
    /// The register in which the run finds `value`. The run must not change it.
    pub(super) fn input(&mut self, value: Reg) -> Reg {
        if value == ZERO {
            return ZERO;
        }

        let physical = self.next_register();
        self.inputs.push(Input { value, physical });
        physical
    }

    /// A register that the run may write.
    pub(super) fn scratch(&mut self) -> Reg {
        let physical = self.next_register();
        self.scratches.push(physical);
        physical
    }

    fn next_register(&self) -> Reg {
        Reg::new(REGISTERS[self.inputs.len() + self.scratches.len()])
    }

    /// Appends an instruction or a label.
    pub(super) fn push(&mut self, line: &str) {
        let (mnemonic, operands) = line.split_once(' ').unwrap_or((line, ""));
        self.text += &format!("{mnemonic:MNEMONIC_WIDTH$} {operands}\n");
    }
}

impl Selector<'_> {
    pub(super) fn emit_sequence(&mut self, sequence: Sequence) {
        for input in &sequence.inputs {
            self.move_reg(self.word, input.physical, input.value);
        }

        let read: RegSet = sequence.inputs.iter().map(|input| input.physical).collect();
        let changed: RegSet = sequence.scratches.into_iter().collect();
        self.emit(Opcode::AsmIn, [ZERO; 3], Imm::Passes(None, read));
        self.emit_text(&sequence.text);
        self.emit(Opcode::AsmOut, [ZERO; 3], Imm::Passes(None, changed));
    }

    /// A virtual register with what the run has left in a scratch register.
    pub(super) fn take_output(&mut self, scratch: Reg) -> Reg {
        let value = self.temporary(self.word);
        self.move_reg(self.word, value, scratch);
        value
    }
}
