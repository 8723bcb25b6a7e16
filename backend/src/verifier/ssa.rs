//! Checks the rules of SSA form: one definition for each register, which dominates all its uses.

use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Dominators, Point};
use crate::ir::{Block, Function, Names, Op, Reg};

/// For each register, the first point at which it has its value.
type Definitions = SecondaryMap<Reg, Option<Point>>;

struct Use {
    reg: Reg,
    point: Point,
}

pub(super) fn verify(function: &Function) -> Result<(), String> {
    let definitions = definitions(function)?;
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);

    for &block in cfg.reverse_postorder() {
        verify_phis(function, &cfg, block)?;

        for Use { reg, point } in uses_in(function, block) {
            let dominates_use = |definition: Point| {
                if definition.block == point.block {
                    definition.index <= point.index
                } else {
                    dominators.dominates(definition.block, point.block)
                }
            };

            if !definitions[reg].is_some_and(dominates_use) {
                let name = name(function, reg);
                return Err(format!(
                    "{block}: no definition of `{name}` dominates its use"
                ));
            }
        }
    }
    Ok(())
}

fn definitions(function: &Function) -> Result<Definitions, String> {
    let mut definitions = Definitions::new();
    for &reg in &function.parameters {
        definitions[reg] = Some(Point {
            block: Function::ENTRY,
            index: 0,
        });
    }

    for (block, code) in &function.blocks {
        for (index, inst) in code.insts.iter().enumerate() {
            for &reg in inst.op.defs() {
                if definitions[reg].is_some() {
                    return Err(format!(
                        "{block}: `{}` is defined twice",
                        name(function, reg)
                    ));
                }
                definitions[reg] = Some(Point {
                    block,
                    index: index + 1,
                });
            }
        }
    }
    Ok(definitions)
}

fn verify_phis(function: &Function, cfg: &Cfg, block: Block) -> Result<(), String> {
    for inst in &function.blocks[block].insts {
        let Op::Phi { dst, sources } = &inst.op else {
            break;
        };

        let mut edges: Vec<_> = sources.iter().map(|&(from, _)| from).collect();
        edges.sort_unstable();
        if edges != cfg.predecessors(block) {
            let name = name(function, *dst);
            return Err(format!(
                "{block}: the phi of `{name}` does not match the predecessors"
            ));
        }
    }
    Ok(())
}

/// A phi uses each source at the end of that source's block.
fn uses_in(function: &Function, block: Block) -> Vec<Use> {
    let end_of = |block| Point {
        block,
        index: usize::MAX,
    };
    let code = &function.blocks[block];
    let mut uses = Vec::new();

    for (index, inst) in code.insts.iter().enumerate() {
        if let Op::Phi { sources, .. } = &inst.op {
            for &(from, source) in sources {
                if let Some(reg) = source.as_reg() {
                    uses.push(Use {
                        reg,
                        point: end_of(from),
                    });
                }
            }
        } else {
            let point = Point { block, index };
            uses.extend(inst.op.uses().into_iter().map(|reg| Use { reg, point }));
        }
    }

    let point = end_of(block);
    uses.extend(code.exit.uses().into_iter().map(|reg| Use { reg, point }));
    uses
}

fn name(function: &Function, reg: Reg) -> String {
    Names::new(function).reg(reg).to_owned()
}
