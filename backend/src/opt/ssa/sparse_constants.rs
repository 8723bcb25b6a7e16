//! Sparse conditional constant propagation (Wegman and Zadeck, "Constant propagation with
//! conditional branches", 1991).
//!
//! It is optimistic: a block is unreachable, and a register is constant, until that is disproved.
//! So it finds that `x` is always 1 here, though `x` depends on a branch that depends on `x`:
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   x = phi(B0: 1, B3: y)
//!   if x == 1 goto B3 else B2
//! B2:
//!   goto B3
//! B3:
//!   y = phi(B1: x, B2: 2)
//!   if n != 0 goto B1 else B4
//! B4:
//!   return y
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   x = 1
//!   goto B2
//! B2:
//!   y = 1
//!   if n != 0 goto B1 else B3
//! B3:
//!   return 1
//! }
//! ```
//!
//! - It is *conditional*: a phi hears only from the edges that can be taken.
//! - It is *sparse*: when a register's value changes, only its uses are visited again.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::ir::{BasicBlock, Block, Const, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::rewrite::{algebra, exits};
use crate::opt::{Context, Pass};

pub(crate) const SPARSE_CONSTANTS: Pass = Pass::new("sparse-constants", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    let moves = edges::phi_moves(function);
    let values = Solver::new(function, &moves).solve();

    for block in function.blocks.values_mut() {
        substitute_constants(block, &values);
    }
    exits::remove_unreachable(function);
}

fn substitute_constants(block: &mut BasicBlock, values: &Values) {
    let old_phi_count = block.phi_count();

    for inst in &mut block.insts {
        if let [dst] = *inst.op.defs()
            && let Lattice::Only(constant) = values[dst]
        {
            let src = constant.into();
            inst.op = Op::Copy { dst, src };
        } else {
            inst.op.substitute(|reg| operand_for(reg, values));
        }
    }
    block.exit.substitute(|reg| operand_for(reg, values));

    // Some phis have become copies. Those that are left must still come first.
    block.insts[..old_phi_count].sort_by_key(|inst| !inst.op.is_phi());
}

/// What is known of a value. It only ever falls, from the first variant to the last, and so the
/// solver ends.
#[derive(Clone, Copy, Default, PartialEq)]
enum Lattice<T> {
    /// Top: the code that gives the value has not been reached.
    #[default]
    Unseen,
    Only(T),
    /// Bottom: there may be more than one value.
    Varying,
}

impl<T: Copy + PartialEq> Lattice<T> {
    /// Lowers this to its meet with `other`, and tells whether that changed it.
    fn meet_with(&mut self, other: Self) -> bool {
        let old = *self;
        *self = match (old, other) {
            (Self::Unseen, known) | (known, Self::Unseen) => known,
            _ if old == other => old,
            _ => Self::Varying,
        };
        *self != old
    }

    fn only_or_varying(value: Option<T>) -> Self {
        value.map_or(Self::Varying, Self::Only)
    }
}

type Values = SecondaryMap<Reg, Lattice<Const>>;

/// The register's constant if it has one, or else the register itself.
fn operand_for(reg: Reg, values: &Values) -> Operand {
    match values[reg] {
        Lattice::Only(constant) => constant.into(),
        _ => reg.into(),
    }
}

/// A piece of code that reads registers.
#[derive(Clone, Copy)]
enum User<'a> {
    /// Any instruction but a phi.
    Op(&'a Op),
    /// One source of a phi.
    PhiMove(&'a PhiMove),
    Exit(Block),
}

enum Work<'a> {
    /// The code has turned out to be reachable.
    FirstVisit(User<'a>),
    /// One of its operands has fallen.
    Revisit(User<'a>),
}

struct Solver<'a> {
    function: &'a Function,
    moves: &'a SecondaryMap<Block, Vec<PhiMove>>,
    values: Values,
    /// Where each block's exit may lead. `Varying` stands for all its successors.
    targets: SecondaryMap<Block, Lattice<Block>>,
    reached: EntitySet<Block>,
    /// The reachable code that reads each register. These are the paper's "SSA edges".
    users: SecondaryMap<Reg, SmallVec<[User<'a>; 1]>>,
    /// A stack. Its order sees to it that a definition is visited before its uses.
    worklist: Vec<Work<'a>>,
}

impl<'a> Solver<'a> {
    fn new(function: &'a Function, moves: &'a SecondaryMap<Block, Vec<PhiMove>>) -> Self {
        let mut values = Values::with_capacity(function.regs.len());
        for &parameter in &function.parameters {
            values[parameter] = Lattice::Varying;
        }

        Self {
            function,
            moves,
            values,
            targets: SecondaryMap::new(),
            reached: EntitySet::new(),
            users: SecondaryMap::new(),
            worklist: Vec::new(),
        }
    }

    fn solve(mut self) -> Values {
        self.reach(Function::ENTRY);

        while let Some(work) = self.worklist.pop() {
            match work {
                Work::FirstVisit(user) => {
                    self.watch_operands(user);
                    self.visit(user);
                }
                Work::Revisit(user) => self.visit(user),
            }
        }
        self.values
    }

    /// Schedules the code of a block, unless it has been reached before.
    fn reach(&mut self, block: Block) {
        if !self.reached.insert(block) {
            return;
        }

        // Backwards, so that the stack gives the instructions in their order.
        self.worklist.push(Work::FirstVisit(User::Exit(block)));
        for inst in self.function.blocks[block].insts.iter().rev() {
            if !inst.op.is_phi() {
                self.worklist.push(Work::FirstVisit(User::Op(&inst.op)));
            }
        }
    }

    /// Arranges for `user` to be visited again when one of its operands falls.
    fn watch_operands(&mut self, user: User<'a>) {
        let mut watch = |&reg: &Reg| {
            // A register that varies cannot fall any further.
            if self.values[reg] != Lattice::Varying {
                self.users[reg].push(user);
            }
        };

        match user {
            User::Op(op) => op.for_each_use(watch),
            User::Exit(block) => self.function.blocks[block].exit.for_each_use(watch),
            User::PhiMove(phi_move) => {
                if let Operand::Reg(source) = phi_move.source {
                    watch(&source);
                }
            }
        }
    }

    fn visit(&mut self, user: User<'a>) {
        match user {
            User::Op(op) => {
                let value = self.evaluate(op);
                for &dst in op.defs() {
                    self.lower(dst, value);
                }
            }
            User::PhiMove(phi_move) => {
                let value = match phi_move.source {
                    Operand::Const(constant) => Lattice::Only(constant),
                    Operand::Reg(source) => self.values[source],
                };
                self.lower(phi_move.dst, value);
            }
            User::Exit(block) => self.visit_exit(block),
        }
    }

    fn evaluate(&self, op: &Op) -> Lattice<Const> {
        let may_fold = matches!(
            op,
            Op::Copy { .. }
                | Op::Unary { .. }
                | Op::Binary { .. }
                | Op::Compare { .. }
                | Op::Forget(_)
        );
        if !may_fold {
            return Lattice::Varying;
        }

        let ty = self.function.regs[op.defs()[0]].ty;
        let mut op = op.clone();
        op.substitute(|reg| operand_for(reg, &self.values));

        Lattice::only_or_varying(match op {
            Op::Copy { src, .. } => src.as_const(),
            _ => algebra::folded(&op, ty),
        })
    }

    fn lower(&mut self, reg: Reg, value: Lattice<Const>) {
        if self.values[reg].meet_with(value) {
            for &user in &self.users[reg] {
                self.worklist.push(Work::Revisit(user));
            }
        }
    }

    fn visit_exit(&mut self, block: Block) {
        let mut exit = self.function.blocks[block].exit.clone();
        exit.substitute(|reg| operand_for(reg, &self.values));

        let target = Lattice::only_or_varying(exits::known_target(self.function, &exit));
        if !self.targets[block].meet_with(target) {
            return;
        }

        for to in exit.successors() {
            if self.is_executable(block, to) {
                self.reach(to);
            }
        }

        // These go on top of the stack, so each phi has a value before its block reads it.
        for phi_move in &self.moves[block] {
            if self.is_executable(block, phi_move.to) {
                self.worklist
                    .push(Work::FirstVisit(User::PhiMove(phi_move)));
            }
        }
    }

    /// Whether the edge can be taken, by what is known so far.
    fn is_executable(&self, from: Block, to: Block) -> bool {
        match self.targets[from] {
            Lattice::Unseen => false,
            Lattice::Only(target) => target == to,
            Lattice::Varying => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SPARSE_CONSTANTS;
    use crate::opt::testing::check_prevented;

    const LOOP: &str = "
        function f(n) -> i32 {
        B0:
          goto B1
        B1:
          x = phi(B0: 1, B1: next)
          next = mul x, 1
          if next < n goto B1 else B2
        B2:
          return next
        }";

    #[test]
    fn a_value_that_changes_in_the_second_round_is_no_constant() {
        check_prevented(SPARSE_CONSTANTS, LOOP, "mul x, 1", "mul x, 2");
    }

    #[test]
    fn a_parameter_is_no_constant() {
        check_prevented(SPARSE_CONSTANTS, LOOP, "B0: 1", "B0: n");
    }
}
