//! Peephole optimisation (Dragon book, section 8.7) after register allocation.
//!
//! It walks backward through each block, so it knows which registers are live. It drops dead
//! instructions, and merges two neighbours if only the second reads the result of the first:
//!
//! - `lla` and a load or a store become one access to the symbol, which the linker can shorten.
//! - An instruction after a move reads the move's source.
//! - An instruction before a move writes the move's destination.
//!
//! ```before
//! B0:
//!     lla     t0, counter
//!     lw      t1, 0(t0)
//!     li      t2, 7
//!     mv      t0, a1
//!     add     t1, t1, t0
//!     mv      a0, t1
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     lw      t1, counter
//!     add     a0, t1, a1
//!     ret     {a0}
//! ```

use crate::machine::liveness::{physical_live_before, physical_live_out};
use crate::machine::{Class, Format, Function, Imm, Inst, Opcode, Reg, RegSet};

pub(super) fn run(function: &mut Function) {
    let live_out = physical_live_out(function);
    for (block, code) in &mut function.blocks {
        improve_block(&mut code.insts, live_out[block]);
    }
}

fn improve_block(insts: &mut Vec<Inst>, live_out: RegSet) {
    let mut live = live_out;
    let mut kept = Vec::with_capacity(insts.len());

    while let Some(mut inst) = insts.pop() {
        let dead = RegSet::ALLOCATABLE - live;
        if inst.op.is_pure() && dead.contains(inst.rd) {
            continue;
        }

        while let Some(&previous) = insts.last()
            && previous.rd != Reg::ZERO
            && (dead.contains(previous.rd) || previous.rd == inst.rd)
            && let Some(merged) = merge(previous, inst)
        {
            inst = merged;
            insts.pop();
        }

        if !inst.is_useless_move() {
            live = physical_live_before(&inst, live);
            kept.push(inst);
        }
    }

    kept.reverse();
    *insts = kept;
}

/// One instruction for two, given that nothing after `second` reads the result of `first`.
fn merge(first: Inst, second: Inst) -> Option<Inst> {
    // An access to a symbol keeps its temporary in an operand, which must not be renamed.
    if first.address_temporary().is_some() || second.address_temporary().is_some() {
        return None;
    }

    // A call or a jump needs its arguments in the very registers where they are.
    let is_call_or_jump = matches!(second.op.format(), Format::Register | Format::Target);

    if first.op == Opcode::Lla && second.op.accesses_memory() {
        access_symbol(first, second)
    } else if first.op.is_move() && !is_call_or_jump {
        read_source_of_move(first, second)
    } else if second.op.is_move() {
        write_destination_of_move(first, second)
    } else {
        None
    }
}

/// `lla t0, x` and `lw a0, 4(t0)` become `lw a0, x+4`.
fn access_symbol(lla: Inst, access: Inst) -> Option<Inst> {
    let (Imm::Global(global, offset), Imm::Int(displacement)) = (lla.imm, access.imm) else {
        return None;
    };
    let address = lla.rd;
    if access.rs1 != address || access.rs2 == address {
        return None;
    }

    let [loaded, _, stored] = access.virtuals;
    let mut merged = Inst {
        rs1: Reg::ZERO,
        imm: Imm::Global(global, offset + displacement as i32),
        virtuals: [loaded, Reg::ZERO, stored],
        ..access
    };

    // The assembler needs an integer register for the address: see `Inst::address_temporary`.
    if access.op.format() == Format::Store {
        merged.rd = address;
    } else if access.rd.class() == Class::Float {
        merged.rs2 = address;
    }
    Some(merged)
}

/// `mv t0, a1` and `add a0, a0, t0` become `add a0, a0, a1`.
fn read_source_of_move(copy: Inst, user: Inst) -> Option<Inst> {
    if user.rs1 != copy.rd && user.rs2 != copy.rd {
        return None;
    }

    let original = |reg| if reg == copy.rd { copy.rs1 } else { reg };
    Some(Inst {
        rs1: original(user.rs1),
        rs2: original(user.rs2),
        ..user
    })
}

/// `add t0, a1, a2` and `mv a0, t0` become `add a0, a1, a2`.
fn write_destination_of_move(def: Inst, copy: Inst) -> Option<Inst> {
    let can_write_elsewhere = def.op.is_pure() || def.op.format() == Format::Load;
    if !can_write_elsewhere || copy.rs1 != def.rd || copy.rd == Reg::SP {
        return None;
    }

    let [destination, _, _] = copy.virtuals;
    let [_, left, right] = def.virtuals;
    Some(Inst {
        rd: copy.rd,
        virtuals: [destination, left, right],
        ..def
    })
}

#[cfg(test)]
mod tests {
    use super::run;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), run);
    }

    #[test]
    fn an_address_that_a_later_block_reads_stays() {
        check_unchanged(
            run,
            "B0:
                lla t0, counter
                lw a0, 0(t0)
                j B1
            B1:
                sw zero, 0(t0)
                ret {a0}",
        );
    }

    #[test]
    fn an_address_that_is_itself_stored_stays() {
        check_unchanged(
            run,
            "B0:
                lla t0, list
                sd t0, 0(t0)
                ret",
        );
    }

    #[test]
    fn a_move_to_an_argument_register_stays() {
        check_unchanged(
            run,
            "B0:
                mv a0, s0
                call g {a0}
                ret",
        );
    }
}
