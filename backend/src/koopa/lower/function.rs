//! The blocks of a function, and the jumps between them.
//!
//! Blocks are translated in reverse postorder, so a symbol's definition comes before its uses. One
//! that the entry does not reach is passed over, as the course's tools do.

use cranelift_entity::EntityRef;
use glassc_hir::{Code, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Outers;
use super::symbols::{Home, Symbol};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{self, BasicBlock, Block, Inst, Operand, Origin, Reg, Test};
use crate::koopa::syntax::{Exit, Function, Invocation, Type, Value};
use crate::koopa::{Outcome, Program, Span, fail};

pub(super) struct Lowerer<'a, 't> {
    pub(super) source: &'a Function<'t>,
    pub(super) outers: &'a Outers<'t>,
    program: &'a mut Program,
    pub(super) function: ir::Function,
    /// The block that is being filled, and the origin of what is added to it.
    pub(super) block: Block,
    origin: Origin,

    labels: FxHashMap<&'t str, Block>,
    /// For each block, the registers of its parameters.
    block_parameters: Vec<Vec<Reg>>,
    pub(super) dominators: Dominators,
    pub(super) symbols: FxHashMap<&'t str, Symbol>,
    /// The cells whose address may be used for more than a `load` or a `store`.
    pub(super) escaping: FxHashSet<&'t str>,
    pub(super) globals: FxHashMap<&'t str, ir::Global>,
}

pub(super) fn lower<'t>(
    source: &Function<'t>,
    outers: &Outers<'t>,
    program: &mut Program,
) -> Outcome<ir::Function> {
    let labels = labels(source)?;
    let cfg = Cfg::from_successors(source.blocks.len(), |block: Block| {
        let targets = source.blocks[block.index()].exit.targets().iter();
        targets.filter_map(|target| labels.get(target.name.text).copied())
    });

    let origin = Origin {
        node: program.new_node(source.name.span),
        inlined: 0,
    };
    let mut lowerer = Lowerer {
        source,
        outers,
        program,
        function: ir::Function::empty(source.name.without_sigil().into(), Target::Rv32, origin),
        block: ir::Function::ENTRY,
        origin,
        labels,
        block_parameters: Vec::new(),
        dominators: Dominators::new(&cfg),
        symbols: FxHashMap::default(),
        escaping: source
            .blocks
            .iter()
            .flat_map(|block| block.symbols_used_as_values())
            .collect(),
        globals: FxHashMap::default(),
    };

    lowerer.check_definitions(&cfg)?;
    lowerer.begin()?;
    for &block in cfg.reverse_postorder() {
        lowerer.lower_block(block)?;
    }

    lowerer.function.remove_unreachable_blocks();
    Ok(lowerer.function)
}

fn labels<'t>(source: &Function<'t>) -> Outcome<FxHashMap<&'t str, Block>> {
    let mut labels = FxHashMap::default();
    for (position, block) in source.blocks.iter().enumerate() {
        if labels
            .insert(block.label.text, Block::new(position))
            .is_some()
        {
            let message = format!("this function already has a block `{}`", block.label.text);
            return fail(Code::Redefined, block.label.span, message);
        }
    }
    Ok(labels)
}

impl<'t> Lowerer<'_, 't> {
    /// Makes the blocks, and the registers of all parameters.
    fn begin(&mut self) -> Outcome<()> {
        let source = self.source;
        if let Some((name, _)) = source.blocks[0].parameters.first() {
            return fail(
                Code::Syntax,
                name.span,
                "the first block of a function can have no parameters",
            );
        }

        self.function
            .results
            .extend(source.result.as_ref().map(|_| ir::Type::I32));
        for (name, ty) in &source.parameters {
            let reg = self.temporary();
            self.function.parameters.push(reg);
            self.define(*name, ty.clone(), Home::Value(reg));
        }

        for block in &source.blocks {
            self.function
                .blocks
                .push(BasicBlock::empty(ir::Exit::Unreachable, self.origin));
            let regs = block.parameters.iter().map(|_| self.temporary()).collect();
            self.block_parameters.push(regs);
        }
        Ok(())
    }

    fn lower_block(&mut self, block: Block) -> Outcome<()> {
        let source = &self.source.blocks[block.index()];
        self.block = block;

        for (position, (name, ty)) in source.parameters.iter().enumerate() {
            let reg = self.block_parameters[block.index()][position];
            self.define(*name, ty.clone(), Home::Value(reg));
        }
        for statement in &source.statements {
            self.move_to(statement.span);
            self.statement(statement)?;
        }

        self.move_to(source.exit_span);
        let exit = self.exit(&source.exit, source.exit_span)?;
        self.function.blocks[block].exit = exit;
        self.function.blocks[block].exit_origin = self.origin;
        Ok(())
    }

    fn exit(&mut self, exit: &Exit<'t>, span: Span) -> Outcome<ir::Exit> {
        match exit {
            Exit::Jump(target) => Ok(ir::Exit::Jump(self.edge(target)?)),
            Exit::Return(value) => self.return_value(value.as_ref(), span),
            Exit::Branch(condition, targets) => {
                let [then, otherwise] = &**targets;
                if then.name.text == otherwise.name.text && !then.arguments.is_empty() {
                    let message = "a `br` cannot pass arguments to one block from both of its arms";
                    return fail(Code::StrayJump, otherwise.name.span, message);
                }

                Ok(ir::Exit::Branch {
                    test: Test::Ne,
                    left: self.operand(condition, &Type::Int)?,
                    right: Operand::int(ir::Type::I32, 0),
                    then: self.edge(then)?,
                    otherwise: self.edge(otherwise)?,
                })
            }
        }
    }

    fn return_value(&mut self, value: Option<&Value<'t>>, span: Span) -> Outcome<ir::Exit> {
        let name = self.source.name.text;
        match (value, &self.source.result) {
            (None, None) => Ok(ir::Exit::Return(SmallVec::new())),
            (Some(value), Some(ty)) => Ok(ir::Exit::Return(smallvec::smallvec![
                self.operand(value, ty)?
            ])),
            (None, Some(ty)) => fail(
                Code::BadReturn,
                span,
                format!("`{name}` must return a value of the type `{ty}`"),
            ),
            (Some(_), None) => fail(
                Code::BadReturn,
                span,
                format!("`{name}` has no result type, so it can return no value"),
            ),
        }
    }

    /// Where to jump for a target. With arguments, that is a new block that sets the parameters.
    fn edge(&mut self, target: &Invocation<'t>) -> Outcome<Block> {
        let name = target.name;
        let block = match self.labels.get(name.text) {
            None => {
                return fail(
                    Code::Undeclared,
                    name.span,
                    format!("this function has no block `{}`", name.text),
                );
            }
            Some(&ir::Function::ENTRY) => {
                return fail(
                    Code::StrayJump,
                    name.span,
                    "nothing may jump to the first block of a function",
                );
            }
            Some(&block) => block,
        };

        let types = self.source.blocks[block.index()]
            .parameters
            .iter()
            .map(|(_, ty)| ty);
        let arguments = self.arguments(target, types)?;
        if arguments.is_empty() {
            return Ok(block);
        }

        // An argument may be one of the parameters, so all are read before any is written.
        let mut copies = Vec::new();
        let mut writes = Vec::new();
        for (position, src) in arguments.into_iter().enumerate() {
            let kept = self.temporary();
            let dst = self.block_parameters[block.index()][position];
            copies.push(ir::Op::Copy { dst: kept, src });
            writes.push(ir::Op::Copy {
                dst,
                src: kept.into(),
            });
        }

        let origin = self.origin;
        Ok(self.function.blocks.push(BasicBlock {
            insts: copies
                .into_iter()
                .chain(writes)
                .map(|op| Inst { op, origin })
                .collect(),
            ..BasicBlock::empty(ir::Exit::Jump(block), origin)
        }))
    }

    fn move_to(&mut self, span: Span) {
        self.origin.node = self.program.new_node(span);
    }

    pub(super) fn push(&mut self, op: ir::Op) {
        let origin = self.origin;
        self.function.blocks[self.block]
            .insts
            .push(Inst { op, origin });
    }

    /// An `i32` and a pointer both fit in it.
    pub(super) fn temporary(&mut self) -> Reg {
        self.function.temporary(ir::Type::I32)
    }

    /// Adds an instruction that writes a new register.
    pub(super) fn compute(&mut self, op: impl FnOnce(Reg) -> ir::Op) -> Reg {
        let dst = self.temporary();
        self.push(op(dst));
        dst
    }
}
