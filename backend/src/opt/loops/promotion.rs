//! Register promotion: keeps a global, or any other fixed place, in a register while a loop runs.
//!
//! The place is loaded before the loop and stored at each way out. Nothing in the loop may touch it under another name.

use std::collections::BTreeMap;

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Access, Base, Block, Function, Inst, Op, RegInfo, Type, Variable};
use crate::opt::alias::{Aliases, Place};
use crate::opt::{Context, edges, ssa};

/// In each loop: how many places are tried, and how many are promoted.
const MOST_CANDIDATES: usize = 24;
const MOST_PROMOTED: usize = 8;
const MOST_EXITS: usize = 8;

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let aliases = Aliases::new(function, context.program);
    let mut write_backs = BTreeMap::<(Block, Block), Vec<Inst>>::new();
    for id in nest
        .outside_in()
        .filter(|&id| (1..=MOST_EXITS).contains(&nest.exits(id).count()))
    {
        for (place, ty) in promotable(function, &nest, id, &aliases) {
            let (address, access, mut origin) = (place.address, Access::Whole(ty), function.origin);
            let name = if let Base::Global(global) = address.base {
                Some(&function.globals[global].name)
            } else {
                None
            };
            let reg = function.regs.push(RegInfo {
                ty,
                variable: name.map(|name| Variable {
                    name: name.clone(),
                    local: None,
                }),
            });
            for &block in nest.loops.blocks(id) {
                for inst in function.blocks[block]
                    .insts
                    .iter_mut()
                    .filter(|inst| is_access(&inst.op, place, ty))
                {
                    if let Op::Store { value, .. } = inst.op {
                        (inst.op, origin) = (
                            Op::Copy {
                                dst: reg,
                                src: value,
                            },
                            inst.origin,
                        );
                    } else {
                        inst.op = Op::Copy {
                            dst: inst.op.defs()[0],
                            src: reg.into(),
                        };
                    }
                }
            }
            context.remark(origin, "kept in a register during the loop");
            let load = Op::Load {
                dst: reg,
                access,
                address,
                volatile: false,
            };
            function.blocks[nest.preheader(id)]
                .insts
                .push(Inst { op: load, origin });
            let store = Inst {
                op: Op::Store {
                    value: reg.into(),
                    access,
                    address,
                    volatile: false,
                },
                origin,
            };
            nest.exits(id)
                .for_each(|edge| write_backs.entry(edge).or_default().push(store.clone()));
        }
    }
    if write_backs.is_empty() {
        return;
    }
    for ((from, to), stores) in write_backs {
        let block = edges::funnel(function, &[from], to);
        function.blocks[block].insts.extend(stores);
    }
    ssa::construct(function);
}

fn is_access(op: &Op, place: Place, ty: Type) -> bool {
    matches!(*op, Op::Load { address, access, volatile: false, .. } | Op::Store { address, access, volatile: false, .. }
        if (address, access) == (place.address, Access::Whole(ty)))
}

fn promotable(
    function: &Function,
    nest: &Nest,
    id: LoopId,
    aliases: &Aliases<'_>,
) -> Vec<(Place, Type)> {
    let (mut candidates, last_sure) = (Vec::new(), nest.last_sure_block(id));
    for (block, op) in nest.ops(function, id) {
        let Op::Store {
            address,
            access: Access::Whole(ty),
            ..
        } = *op
        else {
            continue;
        };
        let place = Place {
            address,
            size: ty.bytes(),
        };
        let is_fixed = if let Base::Reg(reg) = address.base {
            nest.is_invariant(id, reg.into())
        } else {
            true
        };
        let is_writable =
            nest.dominators.dominates(block, last_sure) || aliases.surely_exists(function, place);
        if is_fixed
            && is_writable
            && candidates.len() < MOST_CANDIDATES
            && !candidates.contains(&(place, ty))
        {
            candidates.push((place, ty));
        }
    }
    candidates.retain(|&(place, ty)| {
        let interferes = |op| {
            !is_access(op, place, ty)
                && (aliases.may_read(op, place) || aliases.may_write(op, place))
        };
        !aliases.is_read_only(place) && !nest.ops(function, id).any(|(_, op)| interferes(op))
    });
    candidates.truncate(MOST_PROMOTED);
    candidates
}
