//! Strength reduction of induction variables: a value that grows by the same amount in each iteration gets a variable
//! of its own, which is stepped and not computed. That is done for addresses and for products.
//!
//! An `int` wraps, so widening it may break the pattern. It does not if the `int` is a counter that stops in time. A
//! signed index is also trusted if every iteration accesses the address: a wrap would move that by 2³² elements, and
//! only an overflow gets there. An `unsigned` index is not, since C lets it go round a buffer of that size.

use rustc_hash::FxHashMap;

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Base, BinaryOp, Function, Inst, Op, Operand, Origin, Reg, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const INDUCTION_VARIABLES: Pass = Pass::new("induction-variables", run);

/// Each takes a register for the whole loop.
const MOST_NEW_VARIABLES: usize = 12;
const MOST_NEW_OUTER_VARIABLES: usize = 2;

/// `start + step * iteration`, with both computed in the preheader.
#[derive(Clone, Copy)]
struct Affine {
    start: Operand,
    step: Operand,
    /// Whether it takes for granted that an `int` does not wrap.
    is_hopeful: bool,
}

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    for id in nest.outside_in() {
        let affine = find_affine(function, &nest, id);
        let is_tight = nest.is_innermost(id) && !nest.has_calls(function, id);
        let (mut addresses, mut products) = (Vec::new(), Vec::new());
        for (block, op) in nest
            .ops(function, id)
            .filter(|(block, _)| nest.loops.innermost(*block) == Some(id))
        {
            let always = nest.is_in_every_iteration(id, block);
            let pays = |reg| {
                affine
                    .get(&reg)
                    .is_some_and(|it: &Affine| !it.is_hopeful && (always || is_tight))
            };
            match *op {
                Op::Load { address, .. } | Op::Store { address, .. } => {
                    let Base::Reg(reg) = address.base else {
                        continue;
                    };
                    addresses.extend(
                        (pays(reg) || (always && affine.contains_key(&reg))).then_some(reg),
                    );
                }
                Op::Binary {
                    dst,
                    op: BinaryOp::Mul,
                    right,
                    ..
                } if always && right.as_int().is_none_or(|it| it.count_ones() != 1) => {
                    products.extend(pays(dst).then_some(dst));
                }
                _ => {}
            }
        }
        let mut room = if nest.is_innermost(id) {
            MOST_NEW_VARIABLES
        } else {
            MOST_NEW_OUTER_VARIABLES
        };
        for reg in addresses.into_iter().chain(products) {
            let Some(home) = nest.homes[reg].filter(|_| room > 0) else {
                break;
            };
            let Some(&Op::Binary { op, .. }) = nest.definition(function, reg) else {
                continue;
            };
            let variable = function.version_of(reg);
            let inst = function.blocks[home]
                .insts
                .iter_mut()
                .rfind(|inst| inst.op.defs() == [reg])
                .expect("it was just found");
            inst.op = Op::Copy {
                dst: reg,
                src: variable.into(),
            };
            let origin = inst.origin;
            context.remark(origin, "strength-reduced");
            add_variable(function, &nest, id, (variable, op, origin), affine[&reg]);
            room -= 1;
        }
    }
}

fn add_variable(
    function: &mut Function,
    nest: &Nest,
    id: LoopId,
    (dst, op, origin): (Reg, BinaryOp, Origin),
    value: Affine,
) {
    let (next, op) = (
        function.version_of(dst),
        if op == BinaryOp::Offset {
            op
        } else {
            BinaryOp::Add
        },
    );
    let sources = vec![
        (nest.preheader(id), value.start),
        (nest.latch(id), next.into()),
    ];
    function.blocks[nest.loops[id].header].insts.insert(
        0,
        Inst {
            op: Op::Phi { dst, sources },
            origin,
        },
    );
    function.blocks[nest.latch(id)].insts.push(Inst {
        op: Op::Binary {
            dst: next,
            op,
            left: dst.into(),
            right: value.step,
        },
        origin,
    });
}

/// Emits the start and the step of every affine value. Dead-code elimination takes back those that are not used.
fn find_affine(function: &mut Function, nest: &Nest, id: LoopId) -> FxHashMap<Reg, Affine> {
    let basics = nest.basics(function, id);
    let counter = nest
        .counter(function, id, &basics)
        .filter(|it| it.never_wraps(function));
    let mut affine: FxHashMap<_, _> = basics
        .iter()
        .map(|it| {
            (
                it.current,
                Affine {
                    start: it.start,
                    step: it.step,
                    is_hopeful: false,
                },
            )
        })
        .collect();
    let mut code = Emitter::new(function, Origin::default());
    for &block in nest
        .loops
        .blocks(id)
        .iter()
        .filter(|&&block| nest.loops.innermost(block) == Some(id))
    {
        for index in 0..code.function.blocks[block].insts.len() {
            let inst = &code.function.blocks[block].insts[index];
            let (Op::Unary { dst, .. } | Op::Binary { dst, .. }) = inst.op else {
                continue;
            };
            let (op, ty) = (inst.op.clone(), code.function.regs[dst].ty);
            code.origin = inst.origin;
            let zero = Operand::int(ty, 0);
            let of = |operand: Operand| match nest.is_invariant(id, operand) {
                true => Some(Affine {
                    start: operand,
                    step: zero,
                    is_hopeful: false,
                }),
                false => affine.get(&operand.as_reg()?).copied(),
            };
            let value = match op {
                _ if ty.is_float() => None,
                Op::Binary {
                    op, left, right, ..
                } => of(left)
                    .zip(of(right))
                    .and_then(|(a, b)| combine(&mut code, op, a, b)),
                Op::Unary {
                    op: op @ (UnaryOp::SignExtend | UnaryOp::ZeroExtend),
                    src,
                    ..
                } if !nest.is_invariant(id, src) => {
                    let is_unsigned = op == UnaryOp::ZeroExtend;
                    let is_counter = counter.is_some_and(|counter| {
                        src == counter.variable.current.into()
                            && counter.test.is_unsigned() == is_unsigned
                    });

                    let narrow = of(src).filter(|_| is_counter || !is_unsigned);
                    narrow.map(|narrow| Affine {
                        start: code.unary(op, narrow.start, ty),
                        step: code.unary(UnaryOp::SignExtend, narrow.step, ty),
                        is_hopeful: !is_counter,
                    })
                }
                _ => None,
            };
            affine.extend(value.filter(|it| it.step != zero).map(|value| (dst, value)));
        }
    }
    code.append_to(nest.preheader(id));
    basics.iter().for_each(|it| _ = affine.remove(&it.next));
    affine
}

fn combine(code: &mut Emitter<'_>, op: BinaryOp, a: Affine, b: Affine) -> Option<Affine> {
    let step = match op {
        BinaryOp::Add | BinaryOp::Offset => code.binary(BinaryOp::Add, a.step, b.step),
        BinaryOp::Sub => code.binary(op, a.step, b.step),
        BinaryOp::Mul if b.step.as_int() == Some(0) => code.binary(op, a.step, b.start),
        BinaryOp::Mul if a.step.as_int() == Some(0) => code.binary(op, b.step, a.start),
        _ => return None,
    };
    Some(Affine {
        start: code.binary(op, a.start, b.start),
        step,
        is_hopeful: a.is_hopeful || b.is_hopeful,
    })
}
