//! For each register, an interval that holds every value that it ever has.
//!
//! A register is read as a signed number of the machine's width. The analysis starts from what the
//! types say, and each round narrows the intervals. So it may stop after any round.

use super::Links;
use crate::machine::Opcode::*;
use crate::machine::{Block, Function, Inst, Reg};

/// The second round sees what the first has learnt of the registers with several definitions.
const ROUNDS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) min: i128,
    pub(super) max: i128,
}

impl Range {
    pub(super) fn signed(bits: i64) -> Self {
        Self::new(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
    }

    pub(super) fn unsigned(bits: i64) -> Self {
        Self::new(0, (1 << bits) - 1)
    }

    fn new(min: i128, max: i128) -> Self {
        Self { min, max }
    }

    fn exactly(value: i64) -> Self {
        Self::new(value.into(), value.into())
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// What a register with the values `all` holds, after a computation that may wrap.
    fn or_wrapped(self, all: Self) -> Self {
        if self.is_within(all) { self } else { all }
    }

    /// The numbers that need no more bits than one of these does.
    fn same_width(self) -> Self {
        let largest = self.max.max(!self.min) as u128;
        let limit = (largest + 1).next_power_of_two() as i128;
        Self::new(if self.min < 0 { -limit } else { 0 }, limit - 1)
    }

    fn times(self, other: Self) -> Self {
        let scaled = |factor: i128| {
            let [a, b] = [self.min * factor, self.max * factor];
            Self::new(a.min(b), a.max(b))
        };
        scaled(other.min).hull(scaled(other.max))
    }
}

/// The interval of each register, by its index.
pub(super) fn analyse(function: &Function, links: &Links, order: &[Block]) -> Vec<Range> {
    let word_bits = i64::from(function.word().bits());
    let by_type = |reg: Reg| match reg {
        Reg::ZERO => Range::exactly(0),
        _ if reg.is_virtual() && !function[reg].ty.is_float() => {
            Range::signed(function[reg].ty.bits().into())
        }
        _ => Range::signed(word_bits),
    };
    let mut ranges: Vec<_> = function.regs().map(by_type).collect();

    for _ in 0..ROUNDS {
        let mut hulls: Vec<Option<Range>> = vec![None; ranges.len()];

        let insts = order.iter().flat_map(|&it| &function.blocks[it].insts);
        for inst in insts.filter(|inst| inst.rd.is_virtual()) {
            let rd = inst.rd.index();
            let range = result(inst, &ranges, word_bits).or_wrapped(ranges[rd]);

            if links.definition(inst.rd).is_some() {
                ranges[rd] = range;
            } else {
                hulls[rd] = Some(hulls[rd].map_or(range, |hull| hull.hull(range)));
            }
        }

        for (range, hull) in ranges.iter_mut().zip(hulls) {
            *range = hull.unwrap_or(*range);
        }
    }
    ranges
}

/// The values that `inst` may give.
fn result(inst: &Inst, ranges: &[Range], word_bits: i64) -> Range {
    let bits = if inst.op.is_word_sized() {
        32
    } else {
        word_bits
    };
    let all = Range::signed(bits);

    let left = ranges[inst.rs1.index()].or_wrapped(all);
    let right = match inst.number() {
        Some(value) => Range::exactly(value),
        None => ranges[inst.rs2.index()].or_wrapped(all),
    };
    let count = inst.number().unwrap_or(0) & (bits - 1);

    let range = match inst.op {
        Li if inst.number().is_some() => right,
        Mv | SextW => left,
        Lb => Range::signed(8),
        Lh => Range::signed(16),
        Lw => Range::signed(32),
        Lbu => Range::unsigned(8),
        Lhu => Range::unsigned(16),
        Slt | Slti | Sltu | Sltiu | Seqz | Snez => Range::unsigned(1),

        Addi if inst.number().is_none() => all,
        Add | Addw | Addi | Addiw => Range::new(left.min + right.min, left.max + right.max),
        Sub | Subw => Range::new(left.min - right.max, left.max - right.min),
        Neg | Negw => Range::new(-left.max, -left.min),
        Mul | Mulw => left.times(right),
        Remu | Remuw if right.min > 0 => Range::new(0, right.max - 1),

        And | Andi if left.min >= 0 && right.min >= 0 => Range::new(0, left.max.min(right.max)),
        And | Andi if left.min >= 0 => Range::new(0, left.max),
        And | Andi if right.min >= 0 => Range::new(0, right.max),
        And | Andi | Or | Ori | Xor | Xori => left.hull(right).same_width(),

        Slli | Slliw => Range::new(left.min << count, left.max << count),
        Srli | Srliw if left.min < 0 => Range::unsigned(bits - count),
        Srli | Srliw | Srai | Sraiw => Range::new(left.min >> count, left.max >> count),
        Srl | Srlw if left.min < 0 => all,
        Srl | Srlw | Sra | Sraw => left.hull(Range::exactly(0)),
        _ => all,
    };
    range.or_wrapped(all)
}
