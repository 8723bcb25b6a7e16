//! Random functions of copies and additions. Their jumps go anywhere, so many have irreducible
//! loops, endless loops and unreachable blocks.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use fastrand::Rng;
use glassc_hir::Target;

use crate::analysis::Cfg;
use crate::ir::{
    BasicBlock, BinaryOp, Block, Exit, Function, Inst, Op, Operand, Origin, Reg, Test, Type,
};

pub(super) const REGS: usize = 4;

pub(super) fn for_random_functions(check: impl Fn(&Function, &Cfg)) {
    for seed in 0..400 {
        let function = random_function(&mut Rng::with_seed(seed));
        check(&function, &Cfg::new(&function));
    }
}

fn random_function(rng: &mut Rng) -> Function {
    let origin = Origin::default();
    let mut function = Function::empty("f".into(), Target::Rv64, origin);
    for _ in 0..REGS {
        function.temporary(Type::I32);
    }
    function.parameters.push(Reg::new(0));
    function.results.push(Type::I32);

    let block_count = rng.usize(2..10);
    for _ in 0..block_count {
        let insts = (0..rng.usize(..4)).map(|_| Inst {
            op: op(rng),
            origin,
        });
        function.blocks.push(BasicBlock {
            insts: insts.collect(),
            exit: exit(rng, block_count),
            exit_origin: origin,
        });
    }
    function
}

fn op(rng: &mut Rng) -> Op {
    if rng.bool() {
        return Op::Copy {
            dst: reg(rng),
            src: operand(rng),
        };
    }
    Op::Binary {
        dst: reg(rng),
        op: BinaryOp::Add,
        left: operand(rng),
        right: operand(rng),
    }
}

fn exit(rng: &mut Rng, block_count: usize) -> Exit {
    let target = |rng: &mut Rng| Block::new(rng.usize(1..block_count));

    match rng.usize(..8) {
        0 => Exit::Return([operand(rng)].into_iter().collect()),
        1..3 => Exit::Jump(target(rng)),
        _ => Exit::Branch {
            test: Test::Lt,
            left: operand(rng),
            right: operand(rng),
            then: target(rng),
            otherwise: target(rng),
        },
    }
}

fn operand(rng: &mut Rng) -> Operand {
    if rng.bool() {
        Operand::Reg(reg(rng))
    } else {
        Operand::int(Type::I32, rng.i64(0..2))
    }
}

fn reg(rng: &mut Rng) -> Reg {
    Reg::new(rng.usize(..REGS))
}

/// Everything that can be reached from `starts`, themselves included.
pub(super) fn closure<T: Ord + Copy>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> BTreeSet<T> {
    let mut seen = BTreeSet::new();
    let mut stack = Vec::from_iter(starts);

    while let Some(item) = stack.pop() {
        if seen.insert(item) {
            stack.extend(next(item));
        }
    }
    seen
}
