//! Writes an allocated function as Tigger: `add a0, a1, a2` becomes `a0 = a1 + a2`.
//!
//! Tigger's frame is a row of numbered words. The callee-saved registers that the function uses
//! come first, and then its slots.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use crate::course::Source;
use crate::course::listing::Listing;
use crate::course::program::{Function, Operator, WORD_BYTES};
use crate::machine::{self, Block, Imm, Inst, Opcode, Reg, RegSet, Slot};

pub(super) fn write_function(function: &Function, code: &machine::Function, listing: &mut Listing) {
    let writer = Writer {
        code,
        source: function.source,
        frame: Frame::of(code),
        labels: number_labels(code, listing),
    };

    let name = &function.name;
    let header = format!(
        "f_{name} [{}] [{}]",
        function.parameter_count, writer.frame.words
    );
    listing.push(header, function.source);
    for (word, reg) in writer.frame.saved.iter().enumerate() {
        listing.push(format!("  store {reg} {word}"), function.source);
    }

    for block in code.blocks.keys() {
        writer.block(block, listing);
    }
    listing.push(format!("end f_{name}"), function.source);
}

struct Frame {
    /// The callee-saved registers that are used.
    saved: RegSet,
    first_words: SecondaryMap<Slot, u64>,
    words: u64,
}

impl Frame {
    fn of(code: &machine::Function) -> Self {
        let written: RegSet = code.insts().map(|inst| inst.rd).collect();
        let saved = written & RegSet::CALLEE_SAVED;

        let mut first_words = SecondaryMap::new();
        let mut words = saved.len() as u64;
        for (slot, info) in &code.slots {
            first_words[slot] = words;
            words += info.size / WORD_BYTES;
        }
        Self {
            saved,
            first_words,
            words,
        }
    }

    fn word_at(&self, slot: Slot, offset: i32) -> u64 {
        self.first_words[slot] + offset as u64 / WORD_BYTES
    }
}

/// Only a block that is jumped to gets a label.
fn number_labels(
    code: &machine::Function,
    listing: &mut Listing,
) -> SecondaryMap<Block, Option<usize>> {
    let mut targets = EntitySet::new();
    for block in code.blocks.keys() {
        if let Some(target) = jump_target(code, block) {
            targets.insert(target);
        }
    }

    let mut labels = SecondaryMap::new();
    for target in targets.iter() {
        labels[target] = Some(listing.new_labels(1));
    }
    labels
}

/// Where the block's exit jumps, unless it only falls through to the next block.
fn jump_target(code: &machine::Function, block: Block) -> Option<Block> {
    match *code.blocks[block].successors {
        [next] if next.index() == block.index() + 1 => None,
        ref successors => successors.first().copied(),
    }
}

struct Writer<'a> {
    code: &'a machine::Function,
    /// The source of the whole function.
    source: Source,
    frame: Frame,
    labels: SecondaryMap<Block, Option<usize>>,
}

impl Writer<'_> {
    fn block(&self, block: Block, listing: &mut Listing) {
        let insts = &self.code.blocks[block].insts;
        if let (Some(label), Some(first)) = (self.labels[block], insts.first()) {
            listing.push(format!("l{label}:"), self.source_of(first));
        }

        for inst in insts {
            let source = self.source_of(inst);
            if inst.op == Opcode::Ret {
                for (word, reg) in self.frame.saved.iter().enumerate() {
                    listing.push(format!("  load {word} {reg}"), source);
                }
            }

            if let Some(text) = self.instruction(inst, block) {
                listing.push(format!("  {text}"), source);
            }
        }
    }

    fn source_of(&self, inst: &Inst) -> Source {
        match self.source {
            Source::Code(function, _) => Source::Code(function, inst.origin),
            Source::Declaration(_) => self.source,
        }
    }

    /// `None` for a jump that only falls through.
    fn instruction(&self, inst: &Inst, block: Block) -> Option<String> {
        let [rd, rs1, rs2] = [inst.rd, inst.rs1, inst.rs2].map(register);
        let imm = self.immediate(inst.imm);
        let names_variable = matches!(inst.imm, Imm::Slot(..) | Imm::Global(..));

        let right = if inst.imm == Imm::None { &rs2 } else { &imm };
        let binary = |operator: Operator| format!("{rd} = {rs1} {} {right}", operator.symbol());

        Some(match inst.op {
            Opcode::Li => format!("{rd} = {imm}"),
            Opcode::Mv => format!("{rd} = {rs1}"),
            Opcode::Neg => format!("{rd} = -{rs1}"),
            Opcode::Seqz => format!("{rd} = !{rs1}"),
            Opcode::Snez => format!("{rd} = {rs1} != x0"),
            Opcode::Add => binary(Operator::Add),
            Opcode::Sub => binary(Operator::Sub),
            Opcode::Mul => binary(Operator::Mul),
            Opcode::Div => binary(Operator::Div),
            Opcode::Rem => binary(Operator::Rem),
            Opcode::Slt => binary(Operator::Lt),

            Opcode::Lla | Opcode::Addi => format!("loadaddr {imm} {rd}"),
            Opcode::Lw if names_variable => format!("load {imm} {rd}"),
            Opcode::Lw => format!("{rd} = {rs1}[{imm}]"),
            Opcode::Sw if names_variable => format!("store {rs2} {imm}"),
            Opcode::Sw => format!("{rs1}[{imm}] = {rs2}"),

            Opcode::Beq => format!("if {rs1} == {rs2} {}", self.goto(block)?),
            Opcode::Bne => format!("if {rs1} != {rs2} {}", self.goto(block)?),
            Opcode::Blt => format!("if {rs1} < {rs2} {}", self.goto(block)?),
            Opcode::Bge => format!("if {rs1} >= {rs2} {}", self.goto(block)?),
            Opcode::J => self.goto(block)?,
            Opcode::Call => format!("call {imm}"),
            Opcode::Ret => "return".into(),
            op => unreachable!("neither selection nor allocation makes {op:?}"),
        })
    }

    fn immediate(&self, imm: Imm) -> String {
        match imm {
            Imm::Int(number) => number.to_string(),
            Imm::Slot(slot, offset) => self.frame.word_at(slot, offset).to_string(),
            Imm::Global(global, _) | Imm::Passes(Some(global), _) => {
                self.code.globals[global].name.to_string()
            }
            _ => String::new(),
        }
    }

    fn goto(&self, from: Block) -> Option<String> {
        let target = jump_target(self.code, from)?;
        Some(format!("goto l{}", self.labels[target]?))
    }
}

fn register(reg: Reg) -> String {
    if reg == Reg::ZERO {
        "x0".into()
    } else {
        reg.to_string()
    }
}
