//! Inline assembly. Like the arguments of a call, its operands get physical registers here. The
//! allocator keeps other values out of them, and coalesces the moves where it can.
//!
//! For `asm("add %0, %1, %2" : "=r"(sum) : "r"(x), "r"(y) : "t0")`:
//!
//! ```text
//! mv      a0, x
//! mv      a1, y
//! asm.in  a0, a1          the registers that the text reads
//! add a0, a0, a1
//! asm.out t0, a0          those that it changes
//! mv      sum, a0
//! ```
//!
//! The two marks take no room in the finished code.

use std::hash::BuildHasher;

use glassc_hir::asm::{self, Piece, Register, Template, text};
use rustc_hash::FxBuildHasher;

use super::{Selector, ZERO};
use crate::ir::{Asm, GlobalInfo};
use crate::machine::{Class, Imm, Opcode, Reg, RegSet};

/// `li` may become this many instructions, and no other pseudo-instruction becomes more.
const MOST_WORDS_OF_LI: u32 = 8;
/// Such as `call`, or a branch that the assembler has to lengthen.
const MOST_WORDS_OF_OTHERS: u32 = 2;
/// A directive such as `.rept` may make any amount of code, so no branch is trusted to cross it.
const WORDS_OF_DIRECTIVE: u32 = 1024;

/// `%=` stays below this, so that it can also serve as a numeric label.
const UNIQUE_NUMBERS: u64 = 1 << 31;

impl Selector<'_> {
    pub(super) fn asm(&mut self, asm: &Asm) {
        let template = &*asm.template;
        let regs = choose_registers(template);
        let regs_of = |is_wanted: fn(&asm::Operand) -> bool| {
            let pairs = template.operands.iter().zip(&regs);
            pairs.filter_map(move |(operand, &reg)| is_wanted(operand).then_some(reg))
        };
        let read = regs_of(|operand| operand.is_read);
        let written = regs_of(|operand| operand.is_written);

        // A float constant needs an integer register on its way, so the floats go first.
        let mut moves: Vec<_> = read.clone().zip(&asm.inputs).collect();
        moves.sort_by_key(|(reg, _)| reg.class() == Class::Int);
        for (reg, &input) in moves {
            self.copy_to(reg, input);
        }

        let clobbered = template.clobbers.iter().copied().map(physical);
        let changed = written.clone().chain(clobbered).collect();
        self.emit(Opcode::AsmIn, [ZERO; 3], Imm::Passes(None, read.collect()));
        self.emit_text(&self.fill_in(template, &regs));
        self.emit(Opcode::AsmOut, [ZERO; 3], Imm::Passes(None, changed));
        self.asm_count += 1;

        for (reg, &output) in written.zip(&asm.outputs) {
            let to = self.reg(output);
            self.move_reg(self.source.regs[output].ty, to, reg);
        }
    }

    fn fill_in(&self, template: &Template, regs: &[Reg]) -> String {
        // This is the copy of an inline function that a pointer leads to. Calls have been checked.
        if template.awaits_constant() {
            return r#".error "an operand of this `asm` is a constant only after inlining""#.into();
        }

        let function = &self.function.name;
        let copy = self.asm_count;

        let mut text = String::new();
        for piece in &template.pieces {
            match *piece {
                Piece::Text(ref written) => text += written,
                Piece::Operand(position) => text += regs[position].name(),
                Piece::Label(position) => text += &format!(".L.asm.{function}.{copy}.{position}"),
                // Each function is compiled alone, so its name must set its numbers apart.
                Piece::Unique => {
                    let first = FxBuildHasher.hash_one(function) % UNIQUE_NUMBERS;
                    text += &((first + copy) % UNIQUE_NUMBERS).to_string();
                }
            }
        }
        text
    }

    pub(super) fn emit_text(&mut self, text: &str) {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let entry = self.function.globals.push(GlobalInfo {
                name: line.into(),
                is_defined: true,
                is_read_only: true,
                bytes: None,
            });
            let words = text::statements(line).map(most_words).sum();
            self.emit(Opcode::AsmText, [ZERO; 3], Imm::Text(entry, words));
        }
    }
}

/// A register for each operand. An output may share that of an input, unless it is an early
/// clobber.
fn choose_registers(template: &Template) -> Vec<Reg> {
    let chosen: RegSet = template.chosen_registers().map(physical).collect();
    let named = template.words().filter_map(Register::named);
    let named: RegSet = named.map(physical).collect();

    // Argument registers are often where the values are. A register that the text names without
    // declaring it is the last resort.
    let reluctance = |&reg: &Reg| {
        (
            named.contains(reg),
            RegSet::CALLEE_SAVED.contains(reg),
            RegSet::TEMPORARIES.contains(reg),
        )
    };

    let mut busy_at_start = chosen;
    let mut busy_at_end = chosen;
    let mut regs = Vec::new();
    for operand in &template.operands {
        let is_free = |&reg: &Reg| {
            let clashes_at_start = operand.is_busy_at_start() && busy_at_start.contains(reg);
            let clashes_at_end = operand.is_written && busy_at_end.contains(reg);
            !clashes_at_start && !clashes_at_end
        };
        let candidates = Register::for_operands(operand.bank).map(physical);
        let best = candidates.filter(is_free).min_by_key(reluctance);
        let reg = operand.fixed.map(physical).or(best);
        let reg = reg.expect("the checker has counted the registers");

        if operand.is_busy_at_start() {
            busy_at_start |= RegSet::of(reg);
        }
        if operand.is_written {
            busy_at_end |= RegSet::of(reg);
        }
        regs.push(reg);
    }
    regs
}

fn physical(register: Register) -> Reg {
    Reg::new(register.index())
}

/// An upper bound on the instructions that the assembler makes of a statement.
fn most_words(statement: &str) -> u32 {
    let (_, instruction) = text::split_labels(statement);
    match text::words(instruction).next() {
        None | Some(".option") => 0,
        Some("li") => MOST_WORDS_OF_LI,
        Some(word) if word.starts_with('.') && word != ".insn" => WORDS_OF_DIRECTIVE,
        Some(_) => MOST_WORDS_OF_OTHERS,
    }
}
