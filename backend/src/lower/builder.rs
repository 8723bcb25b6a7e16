//! Appends instructions and blocks to a function, in the order of the source.
//!
//! Each operation writes a new temporary. When that is assigned to a variable at once, the
//! operation writes the variable instead, so that no copy is needed:
//!
//! ```before
//! int f(int a, int b) { int x = a * b + 1; return x; }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   %3 = mul a, b
//!   x = add %3, 1
//!   return x
//! }
//! ```

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use glassc_hir::{NodeId, Target, Ty};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::abi::STACK_ALIGN;
use crate::ir::{
    Access, Address, Base, BasicBlock, BinaryOp, Block, Exit, Function, Global, GlobalInfo, Inst,
    Op, Operand, Origin, Reg, SlotInfo, Test, Type, UnaryOp,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub(super) fn of(ty: &Ty) -> Self {
        if ty.is_signed() {
            Self::Signed
        } else {
            Self::Unsigned
        }
    }
}

/// Whether a load or a store must happen just as it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Volatile {
    No,
    Yes,
}

/// A test and its operands. It may become a value or a branch.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    test: Test,
    left: Operand,
    right: Operand,
}

impl Comparison {
    pub(super) fn new(test: Test, left: Operand, right: Operand) -> Self {
        Self { test, left, right }
    }
}

pub(super) struct Builder {
    pub(super) function: Function,
    /// The type of a pointer.
    pub(super) word: Type,
    /// The origin of whatever is appended next.
    origin: Origin,
    /// `None` after an exit, where code would be unreachable.
    current: Option<Block>,
    /// The blocks that have been started. The function gets them in this order.
    order: Vec<Block>,
    /// Whether some exit leads to the block.
    is_target: SecondaryMap<Block, bool>,
    named: FxHashMap<SmolStr, Global>,
    constants: FxHashMap<Arc<[u8]>, Global>,
    /// The temporary that the last instruction computed.
    fresh: Option<Reg>,
    /// A temporary that turned out not to be needed.
    spare: Option<Reg>,
}

impl Builder {
    pub(super) fn new(name: SmolStr, target: Target, node: NodeId) -> Self {
        let origin = Origin { node, inlined: 0 };
        let mut builder = Self {
            function: Function::empty(name, target, origin),
            word: Type::word(target),
            origin,
            current: None,
            order: Vec::new(),
            is_target: SecondaryMap::new(),
            named: FxHashMap::default(),
            constants: FxHashMap::default(),
            fresh: None,
            spare: None,
        };
        builder.open();
        builder
    }

    pub(super) fn finish(mut self) -> Function {
        self.function.keep_blocks(self.order);
        self.function
    }

    /// Makes `node` the origin of the code that follows.
    pub(super) fn at(&mut self, node: NodeId) {
        self.origin.node = node;
    }

    pub(super) fn new_block(&mut self) -> Block {
        self.function
            .blocks
            .push(BasicBlock::empty(Exit::Unreachable, self.origin))
    }

    pub(super) fn is_open(&self) -> bool {
        self.current.is_some()
    }

    /// The current block. If there is none, it is a new one that nothing leads to.
    pub(super) fn open(&mut self) -> Block {
        self.current.unwrap_or_else(|| {
            let block = self.new_block();
            self.start(block);
            block
        })
    }

    /// Goes on in `block`, into which the current block falls.
    pub(super) fn start(&mut self, block: Block) {
        self.jump(block);
        self.order.push(block);
        self.current = Some(block);
    }

    /// The same for a block to which no later code jumps. It is left out if nothing has led to it.
    pub(super) fn resume(&mut self, block: Block) {
        if self.is_open() || self.is_target[block] {
            self.start(block);
        }
    }

    /// Gives the current block its exit, if there is a current block.
    pub(super) fn end(&mut self, exit: Exit) {
        let Some(block) = self.current.take() else {
            return;
        };
        for target in exit.successors() {
            self.is_target[target] = true;
        }

        self.function.blocks[block].exit = exit;
        self.function.blocks[block].exit_origin = self.origin;
        self.fresh = None;
    }

    pub(super) fn branch(&mut self, comparison: Comparison, then: Block, otherwise: Block) {
        let Comparison { test, left, right } = comparison;
        self.end(Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        });
    }

    pub(super) fn jump(&mut self, target: Block) {
        self.end(Exit::Jump(target));
    }

    pub(super) fn push(&mut self, op: Op) {
        let block = self.open();
        self.function.blocks[block].insts.push(Inst {
            op,
            origin: self.origin,
        });
        self.fresh = None;
    }

    /// Appends an instruction that writes a new temporary.
    pub(super) fn compute(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self
            .spare
            .take()
            .unwrap_or_else(|| self.function.temporary(ty));
        self.function.regs[dst].ty = ty;
        self.push(op(dst));
        self.fresh = Some(dst);
        dst
    }

    /// `dst = src`. If the last instruction computed `src`, it writes `dst` instead. It then takes
    /// the assignment's origin, unless it can fail and needs its own for the message.
    pub(super) fn assign(&mut self, dst: Reg, src: Operand) {
        let origin = self.origin;
        let Some(last) = self.just_computed(src) else {
            self.push(Op::Copy { dst, src });
            return;
        };

        last.op.defs_mut()[0] = dst;
        if !can_fail(&last.op) {
            last.origin = origin;
        }
        self.spare = self.fresh.take();
    }

    /// Like `assign`, but some instruction always has the assignment's origin.
    pub(super) fn assign_keeping_origin(&mut self, dst: Reg, src: Operand) {
        match self.just_computed(src) {
            Some(last) if can_fail(&last.op) => self.push(Op::Copy { dst, src }),
            _ => self.assign(dst, src),
        }
    }

    /// The last instruction, if it computed `value` into a new temporary.
    fn just_computed(&mut self, value: Operand) -> Option<&mut Inst> {
        if value != Operand::Reg(self.fresh?) {
            return None;
        }
        self.function.blocks[self.current?].insts.last_mut()
    }

    pub(super) fn word_constant(&self, value: i64) -> Operand {
        Operand::int(self.word, value)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, src: Operand, ty: Type) -> Operand {
        self.compute(ty, |dst| Op::Unary { dst, op, src }).into()
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.compute(self.function.type_of(left), |dst| Op::Binary {
            dst,
            op,
            left,
            right,
        })
        .into()
    }

    /// An operation on an integer and a number, which lowering itself needs. One that would do
    /// nothing is left out.
    pub(super) fn immediate(&mut self, op: BinaryOp, left: Operand, right: i64) -> Operand {
        let neutral = match op {
            BinaryOp::Mul => 1,
            BinaryOp::And => -1,
            _ => 0,
        };
        if right == neutral {
            left
        } else {
            self.binary(op, left, Operand::int(self.function.type_of(left), right))
        }
    }

    /// 1 if the comparison holds, and 0 if not.
    pub(super) fn compare(&mut self, comparison: Comparison) -> Operand {
        let Comparison { test, left, right } = comparison;
        let op = |dst| Op::Compare {
            dst,
            test,
            left,
            right,
        };
        self.compute(Type::I32, op).into()
    }

    /// An integer as one of another width. `sign` says how to extend it.
    pub(super) fn resize(&mut self, value: Operand, to: Type, sign: Sign) -> Operand {
        let op = match (self.function.type_of(value), sign) {
            (from, _) if from == to => return value,
            (Type::I64, _) => UnaryOp::Truncate,
            (_, Sign::Signed) => UnaryOp::SignExtend,
            (_, Sign::Unsigned) => UnaryOp::ZeroExtend,
        };

        match value.as_const() {
            Some(constant) => op.evaluate(constant, to).into(),
            None => self.unary(op, value, to),
        }
    }

    pub(super) fn load(&mut self, address: Address, access: Access, volatile: Volatile) -> Operand {
        let volatile = volatile == Volatile::Yes;
        let op = |dst| Op::Load {
            dst,
            access,
            address,
            volatile,
        };
        self.compute(access.ty(), op).into()
    }

    pub(super) fn store(
        &mut self,
        address: Address,
        access: Access,
        value: Operand,
        volatile: Volatile,
    ) {
        self.push(Op::Store {
            value,
            access,
            address,
            volatile: volatile == Volatile::Yes,
        });
    }

    /// Takes `size` bytes more of the stack, and gives their address.
    pub(super) fn alloca(&mut self, size: Operand) -> Reg {
        self.compute(self.word, |dst| Op::Alloca {
            dst,
            size,
            below: None,
        })
    }

    /// An address as a value.
    pub(super) fn pointer(&mut self, address: Address) -> Operand {
        match address.base {
            Base::Reg(reg) => self.immediate(BinaryOp::Offset, reg.into(), address.offset.into()),
            _ => self
                .compute(self.word, |dst| Op::AddressOf { dst, address })
                .into(),
        }
    }

    /// A value as an address.
    pub(super) fn pointee(&mut self, pointer: Operand) -> Address {
        let reg = pointer
            .as_reg()
            .unwrap_or_else(|| self.compute(self.word, |dst| Op::Copy { dst, src: pointer }));
        Address::new(Base::Reg(reg))
    }

    /// `address + bytes`. It takes instructions only if the sum is too large for an offset.
    pub(super) fn displaced(&mut self, address: Address, bytes: i64) -> Address {
        if let Some(sum) = i64::from(address.offset).checked_add(bytes)
            && let Ok(offset) = sum.try_into()
        {
            return Address { offset, ..address };
        }

        let start = self.pointer(address);
        let moved = self.immediate(BinaryOp::Offset, start, bytes);
        self.pointee(moved)
    }

    /// Rounds a pointer up to a multiple of `align`.
    pub(super) fn align_up(&mut self, pointer: Operand, align: u64) -> Operand {
        let negated = self.binary(BinaryOp::Sub, self.word_constant(0), pointer);
        let padding = self.immediate(BinaryOp::And, negated, align as i64 - 1);
        self.binary(BinaryOp::Offset, pointer, padding)
    }

    /// A new piece of the frame for a value that has no name. It is aligned at most as the stack.
    pub(super) fn scratch(&mut self, size: u64, align: u64) -> Address {
        self.aligned_scratch(size, align.min(STACK_ALIGN))
    }

    /// The same with all of its alignment, for a value whose address a callee sees.
    pub(super) fn aligned_scratch(&mut self, size: u64, align: u64) -> Address {
        self.aligned_slot(SlotInfo {
            size,
            align,
            variable: None,
        })
    }

    /// A new piece of the frame. If it needs more alignment than the stack has, it is found at run
    /// time inside a larger slot.
    pub(super) fn aligned_slot(&mut self, mut slot: SlotInfo) -> Address {
        let align = slot.align;
        if align <= STACK_ALIGN {
            return Address::new(Base::Slot(self.function.slots.push(slot)));
        }

        slot.size += align;
        slot.align = STACK_ALIGN;
        let larger = self.function.slots.push(slot);
        let start = self.pointer(Address::new(Base::Slot(larger)));
        let aligned = self.align_up(start, align);
        self.pointee(aligned)
    }

    /// The global with this name. It is added at its first use.
    pub(super) fn global(&mut self, info: GlobalInfo) -> Global {
        let entry = self.named.entry(info.name.clone());
        *entry.or_insert_with(|| self.function.globals.push(info))
    }

    /// The address of read-only data with these bytes.
    pub(super) fn constant_bytes(&mut self, bytes: &Arc<[u8]>) -> Address {
        let global = self
            .constants
            .entry(bytes.clone())
            .or_insert_with(|| self.function.private_constant(bytes.clone()));
        Address::new(Base::Global(*global))
    }
}

fn can_fail(op: &Op) -> bool {
    match op {
        Op::Binary { op, .. } => op.is_division(),
        Op::Load { .. } | Op::Call(_) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
