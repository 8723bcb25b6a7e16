//! Builds a function of three-address code from a list of operations, labels and jumps.

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use crate::ir::{
    Access, Address, Base, BasicBlock, BinaryOp, Block, Call, Callee, Exit, Function, GlobalInfo,
    Inst, Op, Operand, Origin, Reg, SlotInfo, Test, Type, UnaryOp,
};
use crate::tree::frame::Frame;
use crate::tree::language::{Label, Temp};

pub(super) struct Assembler<'a> {
    pub(super) frame: &'a Frame,
    function: Function,
    current: Block,
    blocks: FxHashMap<Label, Block>,
    regs: FxHashMap<Temp, Reg>,
    symbols: FxHashMap<String, Address>,
}

impl<'a> Assembler<'a> {
    /// `held_as` gives the type of the register that holds a temporary of some type.
    pub(super) fn new(frame: &'a Frame, target: Target, held_as: impl Fn(Type) -> Type) -> Self {
        let mut function = Function::empty(frame.name.clone(), target, Origin::default());
        let mut regs = FxHashMap::default();
        for (temp, info) in &frame.temps {
            regs.insert(temp, function.temporary(held_as(info.ty)));
        }

        let mut symbols = FxHashMap::default();
        for string in &frame.strings {
            let global = function.private_constant(string.bytes.clone());
            symbols.insert(string.label.to_string(), Address::new(Base::Global(global)));
        }

        let mut assembler = Self {
            frame,
            function,
            current: Function::ENTRY,
            blocks: FxHashMap::default(),
            regs,
            symbols,
        };
        assembler.new_block();
        assembler.prologue();
        assembler
    }

    /// The whole frame is one slot, and `%FP` points at its end.
    fn prologue(&mut self) {
        let frame = self.frame;
        if let Some(lowest) = frame.locals.last() {
            let size = lowest.depth.next_multiple_of(Frame::ALIGN);
            let slot = self.function.slots.push(SlotInfo {
                size,
                align: Frame::ALIGN,
                variable: None,
            });
            let address = Address {
                base: Base::Slot(slot),
                offset: size as i32,
            };
            let dst = self.regs[&frame.fp];
            self.push(Op::AddressOf { dst, address });
        }

        for &formal in &frame.formals {
            let parameter = self.function.temporary(frame.temps[formal].ty);
            self.function.parameters.push(parameter);
            self.write(formal, parameter.into());
        }
    }

    /// Adds the epilogue, which is at the label `done`.
    pub(super) fn finish(mut self) -> Function {
        if self.blocks.get(&Label::DONE) != Some(&self.current) {
            self.label(Label::DONE);
        }

        let mut results = smallvec::SmallVec::new();
        if let Some(rv) = self.frame.rv {
            let ty = self.frame.temps[rv].ty;
            self.function.results.push(ty);
            let result = self.read(rv);
            results.push(self.resized(result, ty));
        }
        self.function.blocks[self.current].exit = Exit::Return(results);
        self.function
    }

    fn new_block(&mut self) -> Block {
        let block = BasicBlock::empty(Exit::Trap, Origin::default());
        self.function.blocks.push(block)
    }

    fn block(&mut self, label: Label) -> Block {
        if !self.blocks.contains_key(&label) {
            let block = self.new_block();
            self.blocks.insert(label, block);
        }
        self.blocks[&label]
    }

    fn end(&mut self, exit: Exit, next: Block) {
        self.function.blocks[self.current].exit = exit;
        self.current = next;
    }

    pub(super) fn label(&mut self, label: Label) {
        let block = self.block(label);
        self.end(Exit::Jump(block), block);
    }

    pub(super) fn jump(&mut self, label: Label) {
        let target = self.block(label);
        let next = self.new_block();
        self.end(Exit::Jump(target), next);
    }

    /// Falls through if the test fails.
    pub(super) fn branch(&mut self, test: Test, left: Operand, right: Operand, label: Label) {
        let then = self.block(label);
        let otherwise = self.new_block();
        let exit = Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        };
        self.end(exit, otherwise);
    }

    fn push(&mut self, op: Op) {
        let origin = Origin::default();
        let block = &mut self.function.blocks[self.current];
        block.insts.push(Inst { op, origin });
    }

    pub(super) fn compute(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Operand {
        let dst = self.function.temporary(ty);
        self.push(op(dst));
        dst.into()
    }

    /// The register itself, which a later write changes.
    pub(super) fn read(&self, temp: Temp) -> Operand {
        self.regs[&temp].into()
    }

    pub(super) fn write(&mut self, temp: Temp, value: Operand) {
        let dst = self.regs[&temp];
        let src = self.resized(value, self.function.regs[dst].ty);
        self.push(Op::Copy { dst, src });
    }

    pub(super) fn type_of(&self, value: Operand) -> Type {
        self.function.type_of(value)
    }

    /// An integer is cut, or extended by its sign.
    pub(super) fn resized(&mut self, value: Operand, ty: Type) -> Operand {
        match (self.type_of(value), ty) {
            (Type::I32, Type::I64) => self.unary(UnaryOp::SignExtend, value, ty),
            (Type::I64, Type::I32) => self.unary(UnaryOp::Truncate, value, ty),
            _ => value,
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, src: Operand, ty: Type) -> Operand {
        self.compute(ty, |dst| Op::Unary { dst, op, src })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.compute(self.type_of(left), |dst| Op::Binary {
            dst,
            op,
            left,
            right,
        })
    }

    pub(super) fn symbol(&mut self, name: &str) -> Operand {
        let address = self.address_of(name);
        self.compute(self.frame.word, |dst| Op::AddressOf { dst, address })
    }

    fn address_of(&mut self, name: &str) -> Address {
        *self.symbols.entry(name.into()).or_insert_with(|| {
            Address::new(Base::Global(self.function.globals.push(GlobalInfo {
                name: name.into(),
                is_defined: false,
                is_read_only: false,
                bytes: None,
            })))
        })
    }

    pub(super) fn direct_callee(&mut self, name: &str) -> Callee {
        let Base::Global(global) = self.address_of(name).base else {
            unreachable!("a symbol is a global")
        };
        Callee::Direct(global)
    }

    fn pointee(&mut self, src: Operand, offset: i32) -> Address {
        let dst = self.function.temporary(self.frame.word);
        self.push(Op::Copy { dst, src });
        let base = Base::Reg(dst);
        Address { base, offset }
    }

    pub(super) fn load(&mut self, access: Access, base: Operand, offset: i32) -> Operand {
        let address = self.pointee(base, offset);
        self.compute(access.ty(), |dst| Op::Load {
            dst,
            access,
            address,
            volatile: false,
        })
    }

    pub(super) fn store(&mut self, access: Access, value: Operand, base: Operand, offset: i32) {
        let address = self.pointee(base, offset);
        self.push(Op::Store {
            value,
            access,
            address,
            volatile: false,
        });
    }

    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: Vec<Operand>,
        fixed: Option<usize>,
        result: Option<Type>,
    ) -> Option<Operand> {
        let result = result.map(|ty| self.function.temporary(ty));
        self.push(Op::Call(Box::new(Call {
            callee,
            arguments,
            fixed,
            results: result.into_iter().collect(),
        })));
        result.map(Operand::from)
    }
}
