//! Instruction selection by maximal munch (Appel, *Modern Compiler Implementation*, chapter 9).
//!
//! Each IR instruction becomes the fewest RISC-V instructions that cover it and its constant
//! operands. A small constant becomes an immediate, an offset goes into the load or store, and a
//! comparison goes into the branch.
//!
//! ```before
//! function f(p: i64, limit) -> i32 {
//! B0:
//!   x = load [p + 8]
//!   if x > limit goto B1 else B2
//! B1:
//!   x = sub x, 1
//!   goto B2
//! B2:
//!   return x
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   mv      limit, a1
//!   lw      x, 8(p)
//!   blt     limit, x, B1 else B2
//! B1:
//!   addiw   x, x, -1
//!   j       B2
//! B2:
//!   mv      a0, x
//!   ret
//! ```
//!
//! Blocks keep their numbers. Every IR register becomes one virtual register, or two for an `I64`
//! on RV32. In the examples, a virtual register without a variable is written like `v3`.
//!
//! | file | selects |
//! | --- | --- |
//! | `operands` | registers and constants |
//! | `arithmetic` | operators and conversions |
//! | `conditions` | comparisons and branches |
//! | `jump_tables` | the jump of a `switch` |
//! | `memory` | addresses, loads and stores |
//! | `fill` | the clearing and copying of arrays and structs |
//! | `alloca` | arrays of variable length |
//! | `calls`, `parameters` | passing and receiving values, in the places that `convention` gives |
//! | `bit_counts` | Zbb's instructions in place of some calls |
//! | `intrinsics`, `atomics` | the calls that builtins and atomic operations have become |
//! | `asm` | inline assembly |
//! | `pairs`, `pair_shifts`, `doubles` | 64-bit values on RV32 |
//!
//! They all append instructions through `builder`.

mod alloca;
mod arithmetic;
mod asm;
mod atomics;
mod bit_counts;
mod builder;
mod calls;
mod conditions;
mod convention;
mod doubles;
mod fill;
mod intrinsics;
mod jump_tables;
mod memory;
mod operands;
mod pair_shifts;
mod pairs;
mod parameters;
#[cfg(test)]
mod testing;

use glassc_hir::CodeOptions;
use rustc_hash::FxHashMap;

pub(crate) use self::bit_counts::instruction_for;
use self::operands::ExtraSymbol;
use crate::Checkpoint;
use crate::ir::{self, Exit, Op};
use crate::machine::{
    BasicBlock, Block, Function, Global, Imm, Opcode, Origin, Reg, Slot, SlotInfo, SlotRole, Type,
};

/// The register `zero`. It also stands in the fields that an instruction does not use.
const ZERO: Reg = Reg::ZERO;

pub(crate) fn select(
    source: &ir::Function,
    options: &CodeOptions,
    checkpoint: Checkpoint<'_>,
) -> Function {
    select_with_map(source, options, checkpoint).0
}

/// Also gives the virtual register of each IR register, or `zero` if the code does not name it.
pub(crate) fn select_with_map(
    source: &ir::Function,
    options: &CodeOptions,
    checkpoint: Checkpoint<'_>,
) -> (Function, Vec<Reg>) {
    let mut selector = Selector::new(source, options);
    selector.reserve_outgoing();
    selector.receive_parameters();

    for (id, block) in &source.blocks {
        checkpoint();
        selector.block = id;

        for inst in &block.insts {
            selector.origin = inst.origin;
            selector.instruction(&inst.op);
        }

        selector.origin = block.exit_origin;
        selector.exit(&block.exit);
    }
    (selector.function, selector.regs)
}

struct Selector<'a> {
    source: &'a ir::Function,
    /// The machine, and the flags of the build.
    options: &'a CodeOptions,
    /// The result so far.
    function: Function,
    /// The type of an integer register.
    word: Type,
    /// The virtual register of each IR register, or `ZERO` until it is met. The upper half of a
    /// pair is the next virtual register.
    regs: Vec<Reg>,
    /// Where new instructions go.
    block: Block,
    /// The source that new instructions belong to.
    origin: Origin,
    /// Where the first variadic argument is.
    variadic_area: Option<Imm>,
    /// Where a `double` crosses between a float register and two integer ones, on RV32.
    transfer_slot: Option<Slot>,
    extra_symbols: FxHashMap<ExtraSymbol, Global>,
    /// How many `asm` statements have been selected.
    asm_count: u64,
}

impl<'a> Selector<'a> {
    fn new(source: &'a ir::Function, options: &'a CodeOptions) -> Self {
        let function = empty_copy(source);
        Self {
            source,
            options,
            word: function.word(),
            function,
            regs: vec![ZERO; source.regs.len()],
            block: Function::ENTRY,
            origin: source.origin,
            variadic_area: None,
            transfer_slot: None,
            extra_symbols: FxHashMap::default(),
            asm_count: 0,
        }
    }

    fn instruction(&mut self, op: &Op) {
        match *op {
            Op::Copy { dst, src } => self.copy(dst, src),
            Op::Unary { dst, op, src } => self.unary(dst, op, src),
            Op::Binary {
                dst,
                op,
                left,
                right,
            } => self.binary(dst, op, left, right),
            Op::Compare {
                dst,
                test,
                left,
                right,
            } => self.compare(dst, test, left, right),
            Op::AddressOf { dst, address } => {
                let rd = self.reg(dst);
                self.address_of(rd, address);
            }
            Op::Load {
                dst,
                access,
                address,
                ..
            } => self.load(dst, access, address),
            Op::Store {
                value,
                access,
                address,
                volatile,
            } => self.store(value, access, address, volatile),
            Op::Clear {
                address,
                size,
                align,
            } => self.fill(address, None, size, align),
            Op::CopyMemory {
                to,
                from,
                size,
                align,
            } => self.fill(to, Some(from), size, align),
            Op::Call(ref call) => match self.inline_intrinsic(call) {
                Some(intrinsic) => self.intrinsic(intrinsic, call),
                None => self.call(call),
            },
            Op::Asm(ref asm) => self.asm(asm),
            Op::Line { dst } => {
                let rd = self.reg(dst);
                self.emit(Opcode::Li, [rd, ZERO, ZERO], Imm::Line);
            }
            Op::VariadicArea { dst } => self.address_of_variadic_area(dst),
            Op::Alloca { dst, size, below } => self.alloca(dst, size, below),
            Op::CheckIndex { .. } | Op::Forget(_) => {}
            Op::Phi { .. } => unreachable!("selection follows the destruction of SSA"),
        }
    }

    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(_) => self.emit_bare(Opcode::J),
            Exit::Branch {
                test, left, right, ..
            } => self.branch(test, left, right),
            Exit::Table { index, ref targets } => self.jump_table(index, targets),
            Exit::Return(ref values) => self.return_values(values),
            Exit::TailCall(ref call) => self.tail_call(call),
            Exit::Unreachable => self.emit_bare(Opcode::Unreachable),
            Exit::Trap => self.emit_bare(Opcode::Ebreak),
        }

        // Many entries of a table may lead to one block, which is still one successor.
        let mut successors = exit.successors();
        if let Exit::Table { .. } = exit {
            successors.sort_unstable();
            successors.dedup();
        }
        self.function.blocks[self.block].successors = successors;
    }
}

/// A function with the blocks, slots and globals of `source`, but no instructions.
fn empty_copy(source: &ir::Function) -> Function {
    let mut function = Function::new(source.name.clone(), source.target, source.origin);
    function.globals = source.globals.clone();
    function.inlined = source.inlined.clone();
    function.blocks = source
        .blocks
        .keys()
        .map(|_| BasicBlock::default())
        .collect();

    for slot in source.slots.values() {
        function.slots.push(SlotInfo {
            size: slot.size,
            align: slot.align,
            role: SlotRole::Local,
            variables: slot.variable.iter().cloned().collect(),
            offset: None,
        });
    }
    function
}

#[cfg(test)]
mod tests {
    use crate::isel::testing::check_example;

    #[test]
    fn example() {
        check_example(file!());
    }
}
