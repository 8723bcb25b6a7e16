//! Tests of the whole allocator, on functions that are compiled from C.

mod example;
mod random;

use std::sync::Arc;

use fastrand::Rng;
use glassc_hir::{Database, Dialect, Options, Target, Unit};

use super::checker::check;
use super::{Home, Trace, allocate};
use crate::machine::{Format, Function, Imm, Opcode, Reg, RegSet};
use crate::queries::middle::optimised;
use crate::{Level, codegen};

const LOOP_WITH_CALL: &str = "
    int g(int);
    int f(int n, int k) {
        int sum = 0;
        while (n) { sum += g(n) * k; n--; }
        return sum;
    }";

/// The function `f`, as the allocator gets it.
fn prepared(source: &str, target: Target, level: Level) -> Function {
    let db = &Database::default();
    let options = Options {
        dialect: Dialect::C,
        target,
        ..Options::default()
    };
    let unit = Unit::create(db, Arc::new(glassc_hir::decode(source.as_bytes())), options);
    let item = glassc_hir::function_named(db, unit, &"f".into()).unwrap();

    let Some(function) = optimised(db, item, level) else {
        panic!("this does not compile:\n{source}");
    };
    codegen::prepare(function, level, &|| ())
}

struct Allocated {
    function: Function,
    homes: Vec<Home>,
}

/// Allocates registers for `old`, and has the checker prove the result.
#[track_caller]
fn allocated(old: &Function, registers: RegSet, source: &str) -> Allocated {
    let mut function = old.clone();
    let homes = allocate(&mut function, registers, None, &|| ());
    assert_eq!(check(old, &function), Ok(()), "{source}");
    Allocated { function, homes }
}

#[track_caller]
fn allocated_at_o0(source: &str, registers: RegSet) -> Allocated {
    allocated(
        &prepared(source, Target::Rv64, Level::O0),
        registers,
        source,
    )
}

#[test]
fn random_functions_are_allocated_rightly_with_any_number_of_registers() {
    let mut spills = 0;
    for seed in 0..36 {
        let random = &mut Rng::with_seed(seed as u64);
        let variables = random.usize(2..30);
        let source = random::function(random, variables, 20);
        let level = [Level::O0, Level::O1, Level::O2][seed % 3];
        let target = [Target::Rv64, Target::Rv32][seed % 2];
        let old = prepared(&source, target, level);

        let few = RegSet::limited(random.u8(3..9));
        for registers in [RegSet::limited(2), few, RegSet::ALLOCATABLE] {
            let homes = allocated(&old, registers, &source).homes;
            spills += homes
                .iter()
                .filter(|home| matches!(home, Home::Spilled(_)))
                .count();

            // Only a spill temporary may need a register beyond the limit.
            for home in &homes[..old.virtuals.len()] {
                if let Home::Reg(reg) = *home {
                    assert!(registers.contains(reg), "seed {seed}");
                }
            }
        }
    }
    assert!(spills > 500, "{spills}");
}

#[test]
fn relieving_pressure_keeps_the_allocation_right() {
    let source = random::function(&mut Rng::with_seed(1), 150, 12);
    let old = prepared(&source, Target::Rv64, Level::O0);

    let mut new = old.clone();
    let mut trace = Trace::default();
    allocate(&mut new, RegSet::ALLOCATABLE, Some(&mut trace), &|| ());

    assert!(!trace.relieved.is_empty());
    assert_eq!(check(&old, &new), Ok(()));
}

#[test]
fn the_checker_sees_each_wrong_operand_and_each_lost_spill() {
    let old = prepared(LOOP_WITH_CALL, Target::Rv64, Level::O0);
    let new = allocated(&old, RegSet::limited(3), LOOP_WITH_CALL).function;

    let mut mutants = 0;
    for (block, code) in &new.blocks {
        for (index, inst) in code.insts.iter().enumerate() {
            let mut mutant = new.clone();
            let insts = &mut mutant.blocks[block].insts;
            match (inst.op.format(), inst.imm) {
                (Format::Store, Imm::Slot(..)) => {
                    insts.remove(index);
                }
                (Format::Binary | Format::Immediate | Format::Branch, _) => {
                    insts[index].rs1 = Reg::T1;
                }
                _ => continue,
            }

            assert!(check(&old, &mutant).is_err(), "{inst:?}");
            mutants += 1;
        }
    }
    assert!(mutants >= 6, "{mutants}");
}

#[test]
fn what_lives_across_a_call_is_callee_saved() {
    let Allocated { function, homes } = allocated_at_o0(LOOP_WITH_CALL, RegSet::ALLOCATABLE);

    let mut variables = 0;
    for (info, home) in function.virtuals.iter().zip(homes) {
        if info.variable.is_some() {
            assert!(matches!(home, Home::Reg(reg) if RegSet::CALLEE_SAVED.contains(reg)));
            variables += 1;
        }
    }
    assert_eq!(variables, 3);
}

#[test]
fn a_leaf_function_needs_no_move() {
    let source = "int f(int a, int b) { int c = a; int d = c + b; int e = d; return e; }";
    let function = allocated_at_o0(source, RegSet::ALLOCATABLE).function;

    let ops: Vec<_> = function.insts().map(|inst| inst.op).collect();
    assert_eq!(ops, [Opcode::Addw, Opcode::Ret]);
}

#[test]
fn a_constant_is_built_again_rather_than_spilled() {
    let source = "void g(void); int f(int a) { int k = 1000; g(); return a * k; }";
    let Allocated { function, homes } = allocated_at_o0(source, RegSet::limited(3));

    assert!(homes.contains(&Home::Rematerialised));
    assert_eq!(function.slots.len(), 0);
}

#[test]
fn a_value_stays_out_of_what_an_asm_changes() {
    let source = r#"
        long f(long a, long b) {
            long t;
            asm("mv %0, %1; add %0, %0, %2" : "=&r"(t) : "r"(a), "r"(b) : "t0", "s1");
            return t + a * b;
        }"#;
    let mut old = prepared(source, Target::Rv64, Level::O1);
    allocated(&old, RegSet::limited(2), source);

    // If the text changed more than the allocator was told, the checker would see it.
    let mut new = allocated(&old, RegSet::ALLOCATABLE, source).function;
    for inst in old.insts_mut().chain(new.insts_mut()) {
        if inst.op == Opcode::AsmOut {
            inst.imm = Imm::Passes(None, RegSet::ALLOCATABLE);
        }
    }
    assert!(check(&old, &new).is_err());
}
