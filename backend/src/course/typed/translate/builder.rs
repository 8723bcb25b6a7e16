//! The blocks of one function, while they are filled.
//!
//! A block is named before it is started, so that a jump can lead to it. Code right after a jump is
//! dropped at once, and a block that nothing reaches is dropped at the end.

use smol_str::{SmolStr, format_smolstr};

use crate::course::Source;
use crate::course::typed::program::{
    Block, Exit, Function, Header, Inst, Op, Type, Value, ValueKind, Variable,
};

const ENTRY: usize = 0;

pub(super) struct Builder {
    variables: Vec<Variable>,
    blocks: Vec<Block>,
    /// The blocks in the order in which they were started.
    order: Vec<usize>,
    /// `None` after a jump.
    current: Option<usize>,
    temporary_count: usize,
    construct_count: u32,
}

impl Builder {
    pub(super) fn new(source: Source) -> Self {
        let mut builder = Self {
            variables: Vec::new(),
            blocks: Vec::new(),
            order: vec![ENTRY],
            current: Some(ENTRY),
            temporary_count: 0,
            construct_count: 0,
        };
        builder.new_block("entry".into(), source);
        builder
    }

    /// The blocks of one `if` or one loop. Their labels have the same number, as in `then_2`.
    pub(super) fn new_blocks<const N: usize>(
        &mut self,
        names: [&str; N],
        source: Source,
    ) -> [usize; N] {
        self.construct_count += 1;
        let number = self.construct_count;
        names.map(|name| self.new_block(format_smolstr!("{name}_{number}"), source))
    }

    fn new_block(&mut self, label: SmolStr, source: Source) -> usize {
        self.blocks.push(Block {
            label,
            source,
            insts: Vec::new(),
            exit: Exit::Return(None),
            exit_source: source,
        });
        self.blocks.len() - 1
    }

    /// If the block before it has not ended, that one jumps here.
    pub(super) fn start(&mut self, block: usize) {
        self.end(Exit::Jump(block), self.blocks[block].source);
        self.order.push(block);
        self.current = Some(block);
    }

    pub(super) fn end(&mut self, exit: Exit, source: Source) {
        if let Some(block) = self.current.take() {
            self.blocks[block].exit = exit;
            self.blocks[block].exit_source = source;
        }
    }

    pub(super) fn branch(&mut self, test: Value, then: usize, otherwise: usize, source: Source) {
        self.end(
            Exit::Branch {
                test,
                then,
                otherwise,
            },
            source,
        );
    }

    /// Makes a cell, and gives its address.
    pub(super) fn new_variable(&mut self, name: &str, ty: Type, source: Source) -> Value {
        let address = Value {
            kind: ValueKind::Variable(self.variables.len()),
            ty: ty.clone().pointer(),
        };
        let name = name.into();
        self.variables.push(Variable { name, ty, source });
        address
    }

    /// Adds an instruction, and gives its result.
    pub(super) fn compute(&mut self, op: Op, ty: Type, source: Source) -> Value {
        let temporary = self.temporary_count;
        self.temporary_count += 1;

        let result = (ty != Type::Void).then(|| (temporary, ty.clone()));
        if let Some(block) = self.current {
            self.blocks[block].insts.push(Inst { result, op, source });
        }
        Value {
            kind: ValueKind::Temporary(temporary),
            ty,
        }
    }

    pub(super) fn load(&mut self, address: Value, source: Source) -> Value {
        let ty = address.ty.inner().clone();
        self.compute(Op::Load(address), ty, source)
    }

    pub(super) fn store(&mut self, value: Value, address: Value, source: Source) {
        self.compute(Op::Store { value, address }, Type::Void, source);
    }

    pub(super) fn store_on_entry(&mut self, value: Value, address: Value, source: Source) {
        let current = self.current.replace(ENTRY);
        self.store(value, address, source);
        self.blocks[ENTRY].insts.rotate_right(1);
        self.current = current;
    }

    pub(super) fn element(&mut self, array: Value, index: Value, source: Source) -> Value {
        let ty = array.ty.inner().inner().clone().pointer();
        self.compute(Op::Element { array, index }, ty, source)
    }

    pub(super) fn offset(&mut self, pointer: Value, index: Value, source: Source) -> Value {
        let ty = pointer.ty.clone();
        self.compute(Op::Offset { pointer, index }, ty, source)
    }

    /// Keeps the blocks that the entry reaches, in the order in which they were started.
    pub(super) fn finish(mut self, header: Header) -> Function {
        let is_reached = self.reached_blocks();
        self.order.retain(|&block| is_reached[block]);

        let mut positions = vec![None; self.blocks.len()];
        for (position, &block) in self.order.iter().enumerate() {
            positions[block] = Some(position);
        }

        let numbered = positions.iter().copied().zip(self.blocks);
        let mut kept: Vec<_> = numbered
            .filter(|(position, _)| position.is_some())
            .collect();
        kept.sort_by_key(|&(position, _)| position);

        let mut blocks: Vec<_> = kept.into_iter().map(|(_, block)| block).collect();
        for target in blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
            *target = positions[*target].expect("a block that is reached has been started");
        }

        Function {
            header,
            variables: self.variables,
            blocks,
            temporary_count: self.temporary_count,
        }
    }

    fn reached_blocks(&mut self) -> Vec<bool> {
        let mut is_reached = vec![false; self.blocks.len()];
        let mut pending = vec![ENTRY];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_reached[block], true) {
                let targets = self.blocks[block].exit.targets_mut();
                pending.extend(targets.into_iter().map(|target| *target));
            }
        }
        is_reached
    }
}
