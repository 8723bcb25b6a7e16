use std::sync::Arc;

use glassc_hir::{Database, Dialect, Options, Target, Unit};

use super::checker::check;
use super::{Home, allocate};
use crate::Level;
use crate::machine::{Format, Function, Imm, Opcode, Reg, RegSet, prepare};
use crate::queries::middle::optimised;

/// The function `f`, as the allocator gets it.
fn prepared(source: &str, target: Target, level: Level) -> Function {
    let (db, options) = (
        &Database::default(),
        Options {
            dialect: Dialect::C,
            target,
            ..Options::default()
        },
    );
    let unit = Unit::create(db, Arc::new(glassc_hir::decode(source.as_bytes())), options);
    let item = glassc_hir::function_named(db, unit, &"f".into()).unwrap();
    prepare(
        optimised(db, item, level)
            .as_ref()
            .unwrap_or_else(|| panic!("{source}")),
        level,
        &|| (),
    )
}

fn allocated(old: &Function, registers: RegSet) -> (Function, Vec<Home>) {
    let mut new = old.clone();
    let homes = allocate(&mut new, registers, None, &|| ());
    (new, homes)
}

/// A function that copies, computes, calls and jumps about at random, so its loops may have several entries.
fn random_function(random: &mut fastrand::Rng, variables: usize, statements: usize) -> String {
    let parameters = random.usize(1..=variables.min(20));
    let types = [
        "int",
        "int",
        "long",
        "long long",
        "unsigned",
        "float",
        "double",
    ];
    let declarations: Vec<_> = (0..variables)
        .map(|it| format!("{} v{it}", random.choice(types).unwrap()))
        .collect();
    let mut text = format!(
        "int g(); double h(double, ...); long a[9];\nlong f({}) {{\n",
        declarations[..parameters].join(", ")
    );
    for declaration in &declarations[parameters..] {
        text += &format!(
            "{declaration}{};\n",
            random
                .choice(["", " = 70000", " = a[1]", " = a[2]"])
                .unwrap()
        );
    }
    for label in 0..statements {
        let ([x, y, z], target) = (
            [(); 3].map(|()| format!("v{}", random.usize(..variables))),
            random.usize(..statements),
        );
        let statement = match random.usize(..12) {
            0..3 => format!("{x} = {y};"),
            3..6 => format!(
                "{x} = {y} {} {z};",
                random.choice(["+", "-", "*", "/", "<"]).unwrap()
            ),
            6 => format!("{x} = g({y}, {z}, {x}, 1, {y}, {z}, {x}, {y}, {z});"),
            7 => format!("{x} = h({y}, {z});"),
            8 => format!("a[(int){x}] = {y} + 123456;"),
            9 => format!("if ({x} == 7) return {y};"),
            _ => format!("if ({x} < {y}) goto l{target};"),
        };
        text += &format!("l{label}: {statement}\n");
    }
    text + &format!(
        "return 0{};\n}}",
        (0..variables)
            .map(|it| format!(" + v{it}"))
            .collect::<String>()
    )
}

#[test]
fn random_functions_are_allocated_rightly_with_any_number_of_registers() {
    let mut spills = 0;
    for seed in 0..36 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let variables = random.usize(2..30);
        let source = random_function(random, variables, 20);
        let level = [Level::O0, Level::O1, Level::O2][seed as usize % 3];
        let old = prepared(
            &source,
            [Target::Rv64, Target::Rv32][seed as usize % 2],
            level,
        );
        for registers in [
            RegSet::limited(2),
            RegSet::limited(random.u8(3..9)),
            RegSet::ALLOCATABLE,
        ] {
            let (new, homes) = allocated(&old, registers);
            assert_eq!(check(&old, &new), Ok(()), "seed {seed}:\n{source}");
            spills += homes
                .iter()
                .filter(|home| matches!(home, Home::Spilled(_)))
                .count();
            // Only what carries a spilled value into a call may need a register beyond the limit.
            let mut lasting = homes[..old.virtuals.len()].iter();
            assert!(
                lasting.all(|home| !matches!(home, Home::Reg(reg) if !registers.contains(*reg))),
                "seed {seed}"
            );
        }
    }
    assert!(spills > 500, "{spills}");
}

#[test]
fn relieving_pressure_keeps_the_allocation_right() {
    let old = prepared(
        &random_function(&mut fastrand::Rng::with_seed(1), 150, 12),
        Target::Rv64,
        Level::O0,
    );
    let (mut new, mut trace) = (old.clone(), super::Trace::default());
    allocate(&mut new, RegSet::ALLOCATABLE, Some(&mut trace), &|| ());
    assert!(!trace.relieved.is_empty());
    assert_eq!(check(&old, &new), Ok(()));
}

const LOOP: &str = "int g(int); int f(int n, int k) { int sum = 0; while (n) { sum += g(n) * k; n--; } return sum; }";

#[test]
fn the_checker_sees_each_wrong_operand_and_each_lost_spill() {
    let old = prepared(LOOP, Target::Rv64, Level::O0);
    let (new, _) = allocated(&old, RegSet::limited(3));
    assert_eq!(check(&old, &new), Ok(()));
    let mut mutants = 0;
    for (block, index) in new
        .blocks
        .iter()
        .flat_map(|(id, block)| (0..block.insts.len()).map(move |it| (id, it)))
    {
        let mut wrong = new.clone();
        let insts = &mut wrong.blocks[block].insts;
        match (insts[index].op.format(), insts[index].imm) {
            (Format::Store, Imm::Slot(..)) => _ = insts.remove(index),
            (Format::Binary | Format::Immediate | Format::Branch, _) => insts[index].rs1 = Reg::T1,
            _ => continue,
        }
        assert!(
            check(&old, &wrong).is_err(),
            "{:?}",
            new.blocks[block].insts[index]
        );
        mutants += 1;
    }
    assert!(mutants >= 6, "{mutants}");
}

#[test]
fn what_lives_across_a_call_is_callee_saved() {
    let (new, homes) = allocated(
        &prepared(LOOP, Target::Rv64, Level::O0),
        RegSet::ALLOCATABLE,
    );
    let named: Vec<_> = new
        .virtuals
        .iter()
        .zip(homes)
        .filter(|(it, _)| it.variable.is_some())
        .collect();
    assert_eq!(named.len(), 3);
    assert!(
        named
            .iter()
            .all(|(_, home)| matches!(home, Home::Reg(reg) if RegSet::CALLEE_SAVED.contains(*reg)))
    );
}

#[test]
fn a_leaf_function_needs_no_move() {
    let old = prepared(
        "int f(int a, int b) { int c = a; int d = c + b; int e = d; return e; }",
        Target::Rv64,
        Level::O0,
    );
    let ops: Vec<_> = allocated(&old, RegSet::ALLOCATABLE)
        .0
        .insts()
        .map(|inst| inst.op)
        .collect();
    assert_eq!(ops, [Opcode::Addw, Opcode::Ret]);
}

#[test]
fn a_constant_is_built_again_rather_than_spilled() {
    let source = "void g(void); int f(int a) { int k = 1000; g(); return a * k; }";
    let (new, homes) = allocated(
        &prepared(source, Target::Rv64, Level::O0),
        RegSet::limited(3),
    );
    assert!(homes.contains(&Home::Rematerialised));
    assert_eq!(new.slots.len(), 0);
}
