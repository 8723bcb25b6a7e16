//! Small changes to a function that many passes make.

use std::slice;
use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap};
use glassc_hir::Target;
use smol_str::{SmolStr, format_smolstr};

use super::{
    Address, Base, BasicBlock, Block, Call, Callee, Exit, Function, Inst, Op, Operand, Origin,
};
use super::{Global, GlobalInfo, Reg, RegInfo, Type};

impl Address {
    pub fn new(base: Base) -> Self {
        Self { base, offset: 0 }
    }
}

impl Call {
    fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        if let Callee::Indirect(callee) = &mut self.callee {
            visit(callee);
        }
        for argument in &mut self.arguments {
            visit(argument);
        }
    }
}

impl Op {
    pub fn defs_mut(&mut self) -> &mut [Reg] {
        match self {
            Self::Call(call) => &mut call.results,
            Self::Asm(asm) => &mut asm.outputs,
            Self::Copy { dst, .. }
            | Self::Unary { dst, .. }
            | Self::Binary { dst, .. }
            | Self::Compare { dst, .. }
            | Self::AddressOf { dst, .. }
            | Self::Load { dst, .. }
            | Self::Phi { dst, .. }
            | Self::Line { dst }
            | Self::VariadicArea { dst }
            | Self::Alloca { dst, .. }
            | Self::Forget(Base::Reg(dst)) => slice::from_mut(dst),
            _ => &mut [],
        }
    }

    /// Visits what may be a register or a constant, which the base of an address may not.
    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        match self {
            Self::Copy { src: operand, .. }
            | Self::Unary { src: operand, .. }
            | Self::Store { value: operand, .. }
            | Self::Alloca { size: operand, .. }
            | Self::CheckIndex { index: operand, .. } => visit(operand),
            Self::Binary { left, right, .. } | Self::Compare { left, right, .. } => {
                visit(left);
                visit(right);
            }
            Self::Call(call) => call.for_each_operand_mut(visit),
            Self::Asm(asm) => {
                for input in &mut asm.inputs {
                    visit(input);
                }
            }
            Self::Phi { sources, .. } => {
                for (_, source) in sources {
                    visit(source);
                }
            }
            _ => {}
        }
    }

    pub fn for_each_address_mut(&mut self, mut visit: impl FnMut(&mut Address)) {
        match self {
            Self::AddressOf { address, .. } | Self::Clear { address, .. } => visit(address),
            Self::Load { address, .. } | Self::Store { address, .. } => visit(address),
            Self::CopyMemory { to, from, .. } => {
                visit(to);
                visit(from);
            }
            _ => {}
        }
    }

    /// Reads `value(reg)` in place of each register. Where only a register may stand, a constant is
    /// not put.
    pub fn substitute(&mut self, value: impl Fn(Reg) -> Operand) {
        self.for_each_operand_mut(|operand| *operand = operand.as_reg().map_or(*operand, &value));

        let rename = |reg: &mut Reg| *reg = value(*reg).as_reg().unwrap_or(*reg);
        self.for_each_address_mut(|address| {
            if let Base::Reg(reg) = &mut address.base {
                rename(reg);
            }
        });
        if let Self::Alloca {
            below: Some(reg), ..
        } = self
        {
            rename(reg);
        }
    }

    /// Whether the instruction matters even if nothing reads its result.
    pub fn has_effect(&self) -> bool {
        match self {
            Self::Load { volatile, .. } => *volatile,
            Self::Call(_) | Self::Alloca { .. } => true,
            Self::Asm(asm) => asm.template.is_volatile || asm.template.touches_memory,
            _ => self.defs().is_empty(),
        }
    }

    pub fn is_phi(&self) -> bool {
        matches!(self, Self::Phi { .. })
    }
}

impl Exit {
    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        match self {
            Self::Branch { left, right, .. } => {
                visit(left);
                visit(right);
            }
            Self::Table { index, .. } => visit(index),
            Self::Return(values) => {
                for value in values {
                    visit(value);
                }
            }
            Self::TailCall(call) => call.for_each_operand_mut(visit),
            Self::Jump(_) | Self::Unreachable | Self::Trap => {}
        }
    }

    pub fn substitute(&mut self, value: impl Fn(Reg) -> Operand) {
        self.for_each_operand_mut(|operand| *operand = operand.as_reg().map_or(*operand, &value));
    }

    pub fn for_each_successor_mut(&mut self, mut visit: impl FnMut(&mut Block)) {
        match self {
            Self::Jump(target) => visit(target),
            Self::Branch {
                then, otherwise, ..
            } => {
                visit(then);
                visit(otherwise);
            }
            Self::Table { targets, .. } => {
                for target in targets {
                    visit(target);
                }
            }
            Self::Return(_) | Self::TailCall(_) | Self::Unreachable | Self::Trap => {}
        }
    }

    /// Makes every edge to `from` lead to `to`.
    pub fn redirect(&mut self, from: Block, to: Block) {
        self.for_each_successor_mut(|target| {
            if *target == from {
                *target = to;
            }
        });
    }
}

impl BasicBlock {
    pub fn empty(exit: Exit, exit_origin: Origin) -> Self {
        Self {
            insts: Vec::new(),
            exit,
            exit_origin,
        }
    }

    pub fn phi_count(&self) -> usize {
        self.insts
            .iter()
            .take_while(|inst| inst.op.is_phi())
            .count()
    }

    /// Gives each block that it mentions its new number. Phis forget the blocks that have none.
    fn renumber(&mut self, new_numbers: &[Option<Block>]) {
        self.exit.for_each_successor_mut(|to| {
            *to = new_numbers[to.index()].expect("the successor is kept");
        });

        for (_, sources) in self.phis_mut() {
            sources.retain_mut(|(from, _)| {
                let new_number = new_numbers[from.index()];
                *from = new_number.unwrap_or(*from);
                new_number.is_some()
            });
        }
    }

    /// Each phi's destination and sources.
    pub fn phis_mut(&mut self) -> impl Iterator<Item = (Reg, &mut Vec<(Block, Operand)>)> {
        self.insts.iter_mut().map_while(|inst| match &mut inst.op {
            Op::Phi { dst, sources } => Some((*dst, sources)),
            _ => None,
        })
    }
}

impl Function {
    /// A function with no blocks yet.
    pub(crate) fn empty(name: SmolStr, target: Target, origin: Origin) -> Self {
        Self {
            name,
            target,
            parameters: Vec::new(),
            variadic: false,
            results: Default::default(),
            regs: PrimaryMap::new(),
            slots: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            origin,
            inlined: Vec::new(),
        }
    }

    /// Read-only bytes that are emitted with the function, under a label that no other function
    /// uses.
    pub(crate) fn private_constant(&mut self, bytes: Arc<[u8]>) -> Global {
        let name = format_smolstr!(".L.data.{}.{}", self.name, self.globals.len());
        self.globals.push(GlobalInfo {
            name,
            is_defined: true,
            is_read_only: true,
            bytes: Some(bytes),
        })
    }

    pub fn temporary(&mut self, ty: Type) -> Reg {
        self.regs.push(RegInfo { ty, variable: None })
    }

    /// A new register for the same variable as `reg`.
    pub fn version_of(&mut self, reg: Reg) -> Reg {
        self.regs.push(self.regs[reg].clone())
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub(crate) fn types_of(&self, operands: &[Operand]) -> Vec<Type> {
        operands.iter().map(|&one| self.type_of(one)).collect()
    }

    /// The number of instructions, exits included.
    pub fn size(&self) -> usize {
        self.blocks
            .values()
            .map(|block| block.insts.len() + 1)
            .sum()
    }

    /// Whether it calls `setjmp` or a relative, whose second return takes an edge that the graph
    /// does not have.
    pub fn calls_setjmp(&self) -> bool {
        self.globals
            .values()
            .any(|global| glassc_hir::returns_twice(&global.name))
    }

    /// Whether it takes neither variadic arguments nor more stack as it runs.
    pub(crate) fn has_fixed_frame(&self) -> bool {
        !self.variadic
            && !self
                .insts()
                .any(|inst| matches!(inst.op, Op::Alloca { .. }))
    }

    /// Whether a call in `caller` has this function's types. One without a prototype may not.
    pub(crate) fn accepts(&self, caller: &Self, call: &Call) -> bool {
        let parameters = self.parameters.iter().map(|&reg| self.regs[reg].ty);
        let arguments = call.arguments.iter().map(|&value| caller.type_of(value));

        let results = call.results.iter().map(|&reg| &caller.regs[reg].ty);
        let ignores_results = call.results.is_empty();
        parameters.eq(arguments) && (ignores_results || results.eq(&self.results))
    }

    /// Keeps the blocks of `order`, numbered in that order. No kept block may lead to a dropped
    /// one.
    pub fn keep_blocks(&mut self, order: impl IntoIterator<Item = Block>) {
        let old_blocks = std::mem::take(&mut self.blocks).into_iter();
        let mut old_blocks: Vec<_> = old_blocks.map(|(_, code)| Some(code)).collect();

        let mut new_numbers = vec![None; old_blocks.len()];
        self.blocks.reserve(old_blocks.len());
        for block in order {
            if let Some(code) = old_blocks[block.index()].take() {
                new_numbers[block.index()] = Some(self.blocks.push(code));
            }
        }

        for code in self.blocks.values_mut() {
            code.renumber(&new_numbers);
        }
    }

    pub fn remove_unreachable_blocks(&mut self) {
        let mut is_reached = vec![false; self.blocks.len()];
        let mut stack = vec![Self::ENTRY];

        while let Some(block) = stack.pop() {
            if !is_reached[block.index()] {
                is_reached[block.index()] = true;
                stack.extend(self.blocks[block].exit.successors());
            }
        }

        if is_reached.contains(&false) {
            self.keep_blocks(self.blocks.keys().filter(|block| is_reached[block.index()]));
        }
    }
}
