//! Global value numbering: finds the instructions that compute a value which a dominating one has computed already.
//!
//! One walk down the dominator tree looks each instruction up by its operator and its operands' leaders. Copies and
//! phis that choose nothing vanish on the way. `combine` first brings the instruction into a normal form, and `memory`
//! extends the walk to loads.

mod combine;
mod memory;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::memory::Memory;
use crate::analysis::{Cfg, Dominators, Expression};
use crate::ir::{BinaryOp, Block, Exit, Function, Inst, Op, Operand, Origin, Reg, Type, UnaryOp};
use crate::opt::rewrite::algebra;
use crate::opt::{Context, Pass};

pub(crate) const VALUE_NUMBERING: Pass = Pass::new("value-numbering", number);

pub(crate) const LOAD_ELIMINATION: Pass = Pass::new("load-elimination", number_with_loads);

pub(crate) const ADDRESS_MODES: Pass = Pass::new("address-modes", fit_addresses);

fn number(function: &mut Function, _: &mut Context<'_>) {
    walk(function, None, Goal::NormalForm);
}

fn number_with_loads(function: &mut Function, context: &mut Context<'_>) {
    walk(function, Some(context), Goal::NormalForm);
}

fn fit_addresses(function: &mut Function, context: &mut Context<'_>) {
    walk(function, Some(context), Goal::Machine);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// What later passes find easiest to read: a multiplication for a shift, and every constant offset in its access.
    NormalForm,
    /// Offsets that fit an instruction, from bases that neighbouring accesses share.
    Machine,
}

struct Values<'a> {
    function: &'a mut Function,
    dominators: &'a Dominators,
    goal: Goal,
    memory: Option<Memory<'a>>,
    /// What stands for each register that has turned out to be another.
    leaders: SecondaryMap<Reg, Option<Operand>>,
    definitions: SecondaryMap<Reg, Option<Expression>>,
    /// In a preorder, a block that does not dominate this one will dominate no later one, so one entry is enough.
    table: FxHashMap<Expression, (Reg, Block)>,
    /// The divisions of one register by another that the function makes anywhere.
    quotients: FxHashSet<(BinaryOp, Operand, Operand)>,
    block: Block,
    origin: Origin,
    /// The block so far.
    insts: Vec<Inst>,
}

fn walk(function: &mut Function, context: Option<&mut Context<'_>>, goal: Goal) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let quotient = |inst: &Inst| match inst.op {
        Op::Binary {
            op: op @ (BinaryOp::Div | BinaryOp::DivUnsigned),
            left,
            right: right @ Operand::Reg(_),
            ..
        } => Some((op, left, right)),
        _ => None,
    };
    let mut values = Values {
        memory: context.map(|context| Memory::new(function, &cfg, &dominators, context.program)),
        dominators: &dominators,
        goal,
        leaders: SecondaryMap::with_capacity(function.regs.len()),
        definitions: SecondaryMap::with_capacity(function.regs.len()),
        table: FxHashMap::with_capacity_and_hasher(function.size(), Default::default()),
        quotients: function.insts().filter_map(quotient).collect(),
        block: Function::ENTRY,
        origin: function.origin,
        insts: Vec::new(),
        function,
    };
    dominators
        .preorder()
        .iter()
        .for_each(|&block| values.visit(block, &cfg));
    // A back edge's source is numbered after its phi.
    let leaders = values.leaders;
    for inst in function
        .blocks
        .values_mut()
        .flat_map(|block| block.insts.iter_mut().take_while(|it| it.op.is_phi()))
    {
        inst.op.substitute(|reg| leaders[reg].unwrap_or(reg.into()));
    }
}

impl Values<'_> {
    fn visit(&mut self, block: Block, cfg: &Cfg) {
        let phi_count = self.function.blocks[block].phi_count();
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts).into_iter();
        (self.block, self.insts) = (block, Vec::with_capacity(insts.len()));
        let mut settled = Vec::new();
        for mut phi in insts.by_ref().take(phi_count) {
            phi.op
                .substitute(|reg| self.leaders[reg].unwrap_or(reg.into()));
            match self.without_choice(&phi.op) {
                Some(op) => settled.push(Inst { op, ..phi }),
                None => self.insts.push(phi),
            }
        }
        self.recall_memory(cfg);
        for Inst { mut op, origin } in settled.into_iter().chain(insts) {
            self.origin = origin;
            op.substitute(|reg| self.leaders[reg].unwrap_or(reg.into()));
            match op {
                Op::Copy { dst, .. }
                | Op::Unary { dst, .. }
                | Op::Binary { dst, .. }
                | Op::Compare { dst, .. }
                | Op::AddressOf { dst, .. } => {
                    let value = self.number(op, self.function.regs[dst].ty, Some(dst));
                    self.equate(dst, value);
                }
                _ => {
                    self.fold_addresses(&mut op);
                    self.visit_memory(op);
                }
            }
        }
        let mut exit = std::mem::replace(&mut self.function.blocks[block].exit, Exit::Unreachable);
        self.origin = self.function.blocks[block].exit_origin;
        exit.substitute(|reg| self.leaders[reg].unwrap_or(reg.into()));
        if let Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } = &mut exit
        {
            while let Some((simpler, is_negated)) = self.simpler_condition((*test, *left, *right)) {
                (*test, *left, *right) = simpler;
                if is_negated {
                    std::mem::swap(then, otherwise);
                }
            }
        }
        let code = &mut self.function.blocks[block];
        (code.insts, code.exit) = (std::mem::take(&mut self.insts), exit);
        self.memory
            .iter_mut()
            .for_each(|memory| memory.leave(block));
    }

    /// What a phi comes to if all its edges bring one value, or take the same step, as before a `continue`.
    fn without_choice(&self, phi: &Op) -> Option<Op> {
        let &Op::Phi { dst, ref sources } = phi else {
            return None;
        };
        let mut others = sources
            .iter()
            .map(|source| source.1)
            .filter(|&source| source != dst.into());
        let first = others.next()?;
        if others.all(|source| source == first) {
            return Some(Op::Copy { dst, src: first });
        }
        let step @ Expression::Binary(op, left, right @ Operand::Const(_)) =
            self.definition(first)?
        else {
            return None;
        };
        let is_common = matches!(op, BinaryOp::Add | BinaryOp::Offset)
            && sources.iter().all(|it| self.definition(it.1) == Some(step));
        is_common.then_some(Op::Binary {
            dst,
            op,
            left,
            right,
        })
    }

    /// From here on `value` stands for `reg`.
    fn equate(&mut self, reg: Reg, value: Operand) {
        match value {
            Operand::Reg(leader) if leader == reg => return,
            Operand::Reg(leader) => {
                let rank = |reg: Reg| {
                    self.function.regs[reg]
                        .variable
                        .as_ref()
                        .map(|it| it.local.is_some())
                };
                if rank(reg) > rank(leader) {
                    self.function.regs[leader].variable = self.function.regs[reg].variable.clone();
                }
            }
            // An address needs a register for its base.
            Operand::Const(_) => self.push(Op::Copy {
                dst: reg,
                src: value,
            }),
        }
        self.leaders[reg] = Some(value);
    }

    fn push(&mut self, op: Op) {
        self.memory
            .iter_mut()
            .for_each(|memory| memory.aliases.note(&op));
        self.insts.push(Inst {
            op,
            origin: self.origin,
        });
    }

    /// The value of a pure operation. If it is a new one, it goes into `dst` or a new register.
    fn number(&mut self, mut op: Op, ty: Type, dst: Option<Reg>) -> Operand {
        while let Some(simpler) = algebra::simplified(&op, ty) {
            op = simpler;
        }
        let expression = match op {
            Op::Copy { src, .. } => return src,
            Op::Unary { op, src, .. } => Expression::Unary(op, src, ty),
            ref op => Expression::of(self.function, op).expect("the operation is pure"),
        };
        if let Some(value) = self.combine(expression, ty) {
            return value;
        }
        let key = match expression {
            Expression::Binary(op, left, right) if op.is_commutative() => {
                Expression::Binary(op, left.min(right), left.max(right))
            }
            _ => expression,
        };
        if let Some(&(reg, _)) = self
            .table
            .get(&key)
            .filter(|(_, home)| self.dominators.dominates(*home, self.block))
        {
            return reg.into();
        }
        let dst = dst.unwrap_or_else(|| self.function.temporary(ty));
        op.defs_mut()[0] = dst;
        self.table.insert(key, (dst, self.block));
        self.definitions[dst] = Some(expression);
        self.push(op);
        dst.into()
    }

    fn definition(&self, operand: Operand) -> Option<Expression> {
        self.definitions[operand.as_reg()?]
    }

    fn make(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Operand {
        self.number(op(self.function.regs.next_key()), ty, None)
    }

    fn convert(&mut self, op: UnaryOp, src: Operand, to: Type) -> Operand {
        self.make(to, |dst| Op::Unary { dst, op, src })
    }

    fn apply(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.make(self.function.type_of(left), |dst| Op::Binary {
            dst,
            op,
            left,
            right,
        })
    }

    fn apply_number(&mut self, op: BinaryOp, left: Operand, number: i64) -> Operand {
        self.apply(op, left, Operand::int(self.function.type_of(left), number))
    }
}
