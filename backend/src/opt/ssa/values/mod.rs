//! The walk that value numbering, load elimination and address modes share.
//!
//! It goes down the dominator tree once. For each instruction that only computes a value, it:
//! 1. replaces each operand with its *leader*, the first register or the constant with that value;
//! 2. simplifies the instruction;
//! 3. looks it up in a table, by its operator and its operands. If a dominating instruction is
//!    found, that one becomes the leader and this one is dropped.
//!
//! | module | its part in the walk |
//! | --- | --- |
//! | `arithmetic` | simplifies `(x + 1) + 2` and the like |
//! | `comparisons` | simplifies the conditions of branches and comparisons |
//! | `addresses` | moves constants between pointers and the offsets of accesses |
//! | `memory` | remembers what loads would give |
//! | `constant_data` | reads the variables that never change |

mod addresses;
mod arithmetic;
mod comparisons;
mod constant_data;
mod memory;

use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::memory::{Memory, Verdict};
use super::condition::{Branch, Condition};
use super::names::NameRank;
use crate::analysis::{Cfg, Dominators, Expression};
use crate::ir::{Base, BinaryOp, Block, Function, Inst, Op, Operand, Origin, Reg, Type, UnaryOp};
use crate::opt::facts::program::Program;
use crate::opt::rewrite::algebra;

/// The form into which the walk brings the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// What later passes find easiest to read: a multiplication for a left shift, and every
    /// constant offset in its access.
    NormalForm,
    /// Offsets that fit an instruction, from bases that neighbouring accesses share.
    Machine,
}

/// Numbers the values of a function. Given a `program` to ask about calls and globals, it numbers
/// the loads too.
pub(super) fn number(function: &mut Function, shape: Shape, program: Option<&dyn Program>) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let mut values = Values {
        dominators: &dominators,
        shape,
        memory: program.map(|program| Memory::new(function, &cfg, &dominators, program)),
        leaders: SecondaryMap::with_capacity(function.regs.len()),
        definitions: SecondaryMap::with_capacity(function.regs.len()),
        table: FxHashMap::with_capacity_and_hasher(function.size(), Default::default()),
        divisions: arithmetic::divisions_by_registers(function),
        block: Function::ENTRY,
        origin: function.origin,
        insts: Vec::new(),
        function,
    };

    for &block in dominators.preorder() {
        values.visit_block(block);
    }
    values.update_phi_sources();
}

struct Values<'a> {
    function: &'a mut Function,
    dominators: &'a Dominators,
    shape: Shape,
    memory: Option<Memory<'a>>,

    /// What stands for each register whose value has turned out to be known.
    leaders: SecondaryMap<Reg, Option<Operand>>,
    /// The expression that each leader holds.
    definitions: SecondaryMap<Reg, Option<Expression>>,
    /// Where each expression was last computed. In a preorder, a block that does not dominate the
    /// current one will dominate no later one either. So one entry for each is enough.
    table: FxHashMap<Expression, Computed>,
    /// The divisions by a register that the function makes anywhere.
    divisions: FxHashSet<Expression>,

    /// The block that is being visited.
    block: Block,
    /// The instructions that it has so far.
    insts: Vec<Inst>,
    /// The piece of the source to which the next instruction belongs.
    origin: Origin,
}

#[derive(Clone, Copy)]
struct Computed {
    reg: Reg,
    block: Block,
}

/// The walk.
impl Values<'_> {
    fn visit_block(&mut self, block: Block) {
        let code = &mut self.function.blocks[block];
        let phi_count = code.phi_count();
        let mut old_insts = mem::take(&mut code.insts).into_iter();
        self.block = block;
        self.insts = Vec::with_capacity(old_insts.len());

        // What replaces a phi must come after all the phis that stay.
        let mut former_phis = Vec::new();
        for mut phi in old_insts.by_ref().take(phi_count) {
            phi.op.substitute(|reg| self.leader(reg));
            match self.replacement_for_phi(&phi.op) {
                Some(op) => former_phis.push(Inst { op, ..phi }),
                None => self.insts.push(phi),
            }
        }
        self.add_phis_for_memory();

        for inst in former_phis.into_iter().chain(old_insts) {
            self.origin = inst.origin;
            self.visit_instruction(inst.op);
        }
        self.visit_exit();

        self.function.blocks[block].insts = mem::take(&mut self.insts);
        if let Some(memory) = &mut self.memory {
            memory.leave(block);
        }
    }

    /// A phi is needless if all its edges bring one value.
    fn replacement_for_phi(&self, phi: &Op) -> Option<Op> {
        let Op::Phi { dst, ref sources } = *phi else {
            return None;
        };
        let mut sources = sources.iter().map(|&(_, source)| source);

        // A loop that passes the phi back unchanged brings no new value.
        let mut others = sources.clone().filter(|&source| source != dst.into());
        let first = others.next()?;
        if others.all(|source| source == first) {
            return Some(Op::Copy { dst, src: first });
        }

        // Each edge may take the same step, as when `i++` comes before a `continue` too.
        let step = self.definition(first)?;
        if let Expression::Binary(op, left, right @ Operand::Const(_)) = step
            && matches!(op, BinaryOp::Add | BinaryOp::Offset)
            && sources.all(|source| self.definition(source) == Some(step))
        {
            return Some(Op::Binary {
                dst,
                op,
                left,
                right,
            });
        }
        None
    }

    fn add_phis_for_memory(&mut self) {
        let Some(memory) = &mut self.memory else {
            return;
        };
        let phis = memory.enter(self.block, self.function);

        self.origin = match self.insts.first() {
            Some(first_phi) => first_phi.origin,
            None => self.function.blocks[self.block].exit_origin,
        };
        for phi in phis {
            self.push(phi);
        }
    }

    fn visit_instruction(&mut self, mut op: Op) {
        op.substitute(|reg| self.leader(reg));

        match op {
            Op::Copy { dst, .. }
            | Op::Unary { dst, .. }
            | Op::Binary { dst, .. }
            | Op::Compare { dst, .. }
            | Op::AddressOf { dst, .. } => {
                let value = self.value_of(op, self.function.regs[dst].ty, Some(dst));
                self.set_leader(dst, value);
            }

            // A register without a value may be given any.
            Op::Forget(Base::Reg(reg)) => {
                self.set_leader(reg, Operand::int(self.function.regs[reg].ty, 0));
            }

            _ => {
                self.fold_addresses(&mut op);
                self.drop_extension_before_store(&mut op);
                let verdict = match &mut self.memory {
                    Some(memory) => memory.visit(&op, self.function),
                    None => Verdict::Needed,
                };

                match verdict {
                    Verdict::Needed => self.push(op),
                    Verdict::KnownResult(value) => self.set_leader(op.defs()[0], value),
                    Verdict::KnownLowBits(value, access) => {
                        self.visit_instruction(algebra::reloaded(op.defs()[0], value, access));
                    }
                    Verdict::ChangesNothing => {}
                }
            }
        }
    }

    fn visit_exit(&mut self) {
        let code = &mut self.function.blocks[self.block];
        self.origin = code.exit_origin;
        code.exit
            .substitute(|reg| self.leaders[reg].unwrap_or(reg.into()));

        if let Some(branch) = Branch::of(&code.exit) {
            self.function.blocks[self.block].exit = self.simplify_branch(branch).into_exit();
        }
    }

    /// The walk comes to some of a phi's sources after the phi, as on a back edge.
    fn update_phi_sources(&mut self) {
        for block in self.function.blocks.values_mut() {
            for phi in block.insts.iter_mut().take_while(|inst| inst.op.is_phi()) {
                phi.op
                    .substitute(|reg| self.leaders[reg].unwrap_or(reg.into()));
            }
        }
    }
}

/// The table of values.
impl Values<'_> {
    /// The leader for an operation that only computes a value. If the value is a new one, the
    /// operation is kept, and its result goes into `dst` or else into a new register.
    fn value_of(&mut self, mut op: Op, ty: Type, dst: Option<Reg>) -> Operand {
        while let Some(simpler) = algebra::simplified(&op, ty) {
            op = simpler;
        }

        let expression = match op {
            Op::Copy { src, .. } => return src,
            // Its destination may not exist yet, so `Expression::of` could not find its type.
            Op::Unary { op, src, .. } => Expression::Unary(op, src, ty),
            _ => Expression::of(self.function, &op).expect("the operation is pure"),
        };
        if let Some(value) = self.simplify(expression, ty) {
            return value;
        }

        let key = with_sorted_operands(expression);
        if let Some(earlier) = self.table.get(&key)
            && self.dominators.dominates(earlier.block, self.block)
        {
            return earlier.reg.into();
        }

        let reg = dst.unwrap_or_else(|| self.function.temporary(ty));
        let block = self.block;
        self.table.insert(key, Computed { reg, block });
        self.definitions[reg] = Some(expression);

        op.defs_mut()[0] = reg;
        self.push(op);
        reg.into()
    }

    /// Tries the rules that look through an operand to the instruction that defined it.
    fn simplify(&mut self, expression: Expression, ty: Type) -> Option<Operand> {
        match expression {
            Expression::Binary(..) if ty.is_float() => None,
            Expression::Binary(BinaryOp::Offset, pointer, bytes) => {
                self.simplify_offset(pointer, bytes, ty)
            }
            Expression::Binary(op, left, right) => self.simplify_binary(op, left, right, ty),
            Expression::Unary(op, src, _) => self.simplify_unary(op, src),
            Expression::Compare(test, left, right) => {
                self.simplify_comparison(Condition { test, left, right }, ty)
            }
            Expression::AddressOf(address) => self.simplify_address_of(address),
            Expression::Load(..) => None,
        }
    }

    fn leader(&self, reg: Reg) -> Operand {
        self.leaders[reg].unwrap_or(reg.into())
    }

    /// From here on, `leader` stands for `reg`.
    fn set_leader(&mut self, reg: Reg, leader: Operand) {
        match leader {
            Operand::Reg(leader) if leader == reg => return,
            Operand::Reg(leader) => {
                if NameRank::of(reg, self.function) > NameRank::of(leader, self.function) {
                    self.function.regs[leader].variable = self.function.regs[reg].variable.clone();
                }
            }
            // The base of an address must be a register, so `reg` may still be needed.
            Operand::Const(_) => self.push(Op::Copy {
                dst: reg,
                src: leader,
            }),
        }
        self.leaders[reg] = Some(leader);
    }

    fn definition(&self, operand: Operand) -> Option<Expression> {
        self.definitions[operand.as_reg()?]
    }

    /// Reads `operand` as `op inner, constant`, if that is how it is defined.
    fn defined_as(&self, op: BinaryOp, operand: Operand) -> Option<WithConstant> {
        match self.definition(operand)? {
            Expression::Binary(found, inner, right) if found == op => Some(WithConstant {
                inner,
                constant: right.as_int()?,
            }),
            _ => None,
        }
    }
}

/// The operands of a binary operation whose right one is an integer constant.
#[derive(Clone, Copy)]
struct WithConstant {
    inner: Operand,
    constant: i64,
}

/// New code. It is numbered like the old, so each method emits only what is not known yet.
impl Values<'_> {
    fn unary(&mut self, op: UnaryOp, src: Operand, ty: Type) -> Operand {
        self.compute(ty, |dst| Op::Unary { dst, op, src })
    }

    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let ty = self.function.type_of(left);
        self.compute(ty, |dst| Op::Binary {
            dst,
            op,
            left,
            right,
        })
    }

    /// A binary operation whose right operand is an integer constant of the left one's type.
    fn immediate(&mut self, op: BinaryOp, left: Operand, right: i64) -> Operand {
        self.binary(op, left, Operand::int(self.function.type_of(left), right))
    }

    /// `op_into` builds the operation for a given destination.
    fn compute(&mut self, ty: Type, op_into: impl FnOnce(Reg) -> Op) -> Operand {
        let placeholder = self.function.regs.next_key();
        self.value_of(op_into(placeholder), ty, None)
    }

    /// Adds the operation to the block just as it is.
    fn push(&mut self, op: Op) {
        if let Some(memory) = &mut self.memory {
            memory.note_new_pointer(&op);
        }

        let origin = self.origin;
        self.insts.push(Inst { op, origin });
    }
}

/// Gives `a + b` and `b + a` the same key.
fn with_sorted_operands(expression: Expression) -> Expression {
    match expression {
        Expression::Binary(op, left, right) if op.is_commutative() => {
            Expression::Binary(op, left.min(right), left.max(right))
        }
        _ => expression,
    }
}
