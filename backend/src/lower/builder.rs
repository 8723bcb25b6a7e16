//! Appends instructions and blocks to a function, in the order of the source.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use glassc_hir::{NodeId, Target};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::ir::{
    Address, Base, BasicBlock, BinaryOp, Block, Exit, Function, Global, GlobalInfo, Inst, Op,
    Operand,
};
use crate::ir::{Origin, Reg, SlotInfo, Test, Type, UnaryOp};

pub(super) struct Builder {
    pub(super) function: Function,
    pub(super) word: Type,
    /// The origin of whatever is appended next.
    origin: Origin,
    /// `None` after an exit, where code would be unreachable.
    current: Option<Block>,
    order: Vec<Block>,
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

    pub(super) fn end(&mut self, exit: Exit) {
        let Some(block) = self.current.take() else {
            return;
        };
        exit.successors()
            .into_iter()
            .for_each(|target| self.is_target[target] = true);
        let block = &mut self.function.blocks[block];
        (block.exit, block.exit_origin, self.fresh) = (exit, self.origin, None);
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

    /// `dst = src`. If the last instruction computed `src`, it writes `dst` instead and takes the assignment's origin.
    /// One that can fail keeps its own origin, and with `keep_both_origins` a copy follows it.
    pub(super) fn assign(&mut self, dst: Reg, src: Operand, keep_both_origins: bool) {
        let last = self
            .current
            .and_then(|block| self.function.blocks[block].insts.last_mut());
        if let Some(last) = last.filter(|_| self.fresh.is_some_and(|fresh| src == fresh.into())) {
            let can_fail = match last.op {
                Op::Binary { op, .. } => op.is_division(),
                _ => matches!(last.op, Op::Load { .. } | Op::Call(_)),
            };
            if !(can_fail && keep_both_origins) {
                last.op.defs_mut()[0] = dst;
                last.origin = if can_fail { last.origin } else { self.origin };
                self.spare = self.fresh.take();
                return;
            }
        }
        self.push(Op::Copy { dst, src });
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

    /// An operation that lowering itself needs, on an integer and a number. One that would do nothing is left out.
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

    pub(super) fn compare(&mut self, test: Test, left: Operand, right: Operand) -> Operand {
        self.compute(Type::I32, |dst| Op::Compare {
            dst,
            test,
            left,
            right,
        })
        .into()
    }

    /// An integer as one of another width.
    pub(super) fn resize(&mut self, value: Operand, to: Type, is_signed: bool) -> Operand {
        let op = match (self.function.type_of(value), is_signed) {
            (from, _) if from == to => return value,
            (Type::I64, _) => UnaryOp::Truncate,
            (_, true) => UnaryOp::SignExtend,
            (_, false) => UnaryOp::ZeroExtend,
        };
        value.as_const().map_or_else(
            || self.unary(op, value, to),
            |constant| op.evaluate(constant, to).into(),
        )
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

    pub(super) fn displaced(&mut self, address: Address, bytes: i64) -> Address {
        match i64::from(address.offset)
            .checked_add(bytes)
            .and_then(|sum| sum.try_into().ok())
        {
            Some(offset) => Address { offset, ..address },
            None => {
                let start = self.pointer(address);
                let moved = self.immediate(BinaryOp::Offset, start, bytes);
                self.pointee(moved)
            }
        }
    }

    /// A new piece of the frame for a value that has no name.
    pub(super) fn scratch(&mut self, size: u64, align: u64) -> Address {
        let info = SlotInfo {
            size,
            align: align.min(super::STACK_ALIGN),
            variable: None,
        };
        Address::new(Base::Slot(self.function.slots.push(info)))
    }

    pub(super) fn global(
        &mut self,
        name: &SmolStr,
        is_defined: bool,
        is_read_only: bool,
    ) -> Global {
        let info = || GlobalInfo {
            name: name.clone(),
            is_defined,
            is_read_only,
            bytes: None,
        };
        *self
            .named
            .entry(name.clone())
            .or_insert_with(|| self.function.globals.push(info()))
    }

    pub(super) fn constant_bytes(&mut self, bytes: &Arc<[u8]>) -> Address {
        let global = self
            .constants
            .entry(bytes.clone())
            .or_insert_with(|| self.function.private_constant(bytes.clone()));
        Address::new(Base::Global(*global))
    }
}
