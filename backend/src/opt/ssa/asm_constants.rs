//! Finds the constants that an `asm` waits for, and writes them into its text.
//!
//! An operand such as `"i"(number)` may become a constant only when its function is inlined:
//!
//! ```text
//! %1 = 768                                    %2 = asm "csrr %0, 768" (0: out)
//! %2 = asm "csrr %0, %1" (0: out, 1: in %1)
//! ```
//!
//! A program needs this at every level. So a function with such an operand gets constant
//! propagation even at `-O0`, which also drops an `asm` in a branch that is never taken.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use glassc_hir::asm::text::with_offset;
use glassc_hir::asm::{AwaitedConstant, Piece};

use super::{DEAD_CODE, ENTER_SSA, LEAVE_SSA, SPARSE_CONSTANTS, VALUE_NUMBERING};
use crate::analysis::Cfg;
use crate::ir::{Asm, Base, BinaryOp, Function, Global, Op, Operand, Reg};
use crate::opt::Context;

/// The address of a symbol, plus a number of bytes.
#[derive(Clone, Copy)]
struct SymbolAddress {
    global: Global,
    offset: i64,
}

/// `function` is three-address code, before and after.
pub(crate) fn find_asm_constants(function: &mut Function, context: &mut Context<'_>) {
    for pass in [ENTER_SSA, SPARSE_CONSTANTS, VALUE_NUMBERING] {
        (pass.run)(function, context);
    }

    let addresses = symbol_addresses(function);
    let globals = &function.globals;
    let text_of = |input: Operand, awaited: AwaitedConstant| match input {
        Operand::Const(number) => awaited
            .takes_number(number.bits)
            .then(|| number.bits.to_string()),
        Operand::Reg(reg) => {
            let SymbolAddress { global, offset } =
                addresses[reg].filter(|_| awaited.takes_symbol)?;
            Some(with_offset(&globals[global].name, offset))
        }
    };

    for inst in function
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.insts)
    {
        if let Op::Asm(asm) = &mut inst.op {
            fill_in(asm, text_of);
        }
    }

    for pass in [DEAD_CODE, LEAVE_SSA] {
        (pass.run)(function, context);
    }
}

/// The registers that hold the address of a function or a variable.
fn symbol_addresses(function: &Function) -> SecondaryMap<Reg, Option<SymbolAddress>> {
    let mut addresses = SecondaryMap::<Reg, Option<SymbolAddress>>::new();

    // In this order, a definition comes before its uses.
    let cfg = Cfg::new(function);
    let blocks = cfg.reverse_postorder().iter();
    for inst in blocks.flat_map(|&block| &function.blocks[block].insts) {
        let (dst, base, step) = match inst.op {
            Op::AddressOf { dst, address } => (dst, address.base, address.offset.into()),
            Op::Binary {
                dst,
                op: BinaryOp::Offset | BinaryOp::Add,
                left: Operand::Reg(base),
                right: Operand::Const(step),
            } => (dst, Base::Reg(base), step.bits),
            _ => continue,
        };

        let start = match base {
            Base::Reg(reg) => addresses[reg],
            Base::Global(global) if function.globals[global].bytes.is_none() => {
                Some(SymbolAddress { global, offset: 0 })
            }
            _ => None,
        };
        addresses[dst] = start.map(|start| SymbolAddress {
            offset: start.offset.wrapping_add(step),
            ..start
        });
    }
    addresses
}

/// Replaces each awaited operand for which `text_of` has a text.
fn fill_in(asm: &mut Asm, text_of: impl Fn(Operand, AwaitedConstant) -> Option<String>) {
    // Backwards, so that removing an operand does not move those that are still to come.
    for position in (0..asm.template.operands.len()).rev() {
        let operands = &asm.template.operands;
        let Some(awaited) = operands[position].awaited else {
            continue;
        };

        let earlier = operands[..position].iter();
        let input = earlier.filter(|operand| operand.is_read).count();
        if let Some(text) = text_of(asm.inputs[input], awaited) {
            asm.inputs.remove(input);
            replace_operand(asm, position, &text);
        }
    }
}

fn replace_operand(asm: &mut Asm, position: usize, text: &str) {
    let template = Arc::make_mut(&mut asm.template);
    template.operands.remove(position);

    for piece in &mut template.pieces {
        match *piece {
            Piece::Operand(other) if other == position => *piece = Piece::Text(text.into()),
            Piece::Operand(later) if later > position => *piece = Piece::Operand(later - 1),
            _ => {}
        }
    }
}
