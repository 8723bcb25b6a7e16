//! Keeps variables in the frame, when a function is too tangled to give them phis.
//!
//! ```text
//! x = add x, 1            x = load volatile [home]
//!                         x = add x, 1
//!                         store volatile [home], x
//! ```
//!
//! No value then stays in the register from one block to the next. The accesses are volatile, so
//! that no later pass brings the phis back.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Access, Address, Base, Block, Function, Op, Operand, Reg, SlotInfo};
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::rewrite::emitter::Emitter;

/// The place in the frame of each variable that is kept there.
#[derive(Default)]
pub(super) struct Homes(SecondaryMap<Reg, Option<Address>>);

impl Homes {
    pub(super) fn add(&mut self, variable: Reg, function: &mut Function) {
        let info = &function.regs[variable];
        let slot = function.slots.push(SlotInfo {
            size: info.ty.bytes(),
            align: info.ty.bytes(),
            variable: info.variable.clone(),
        });
        self.0[variable] = Some(Address::new(Base::Slot(slot)));
    }

    /// Loads each of the variables before each use, and stores it after each definition.
    pub(super) fn insert_loads_and_stores(&self, function: &mut Function) {
        if self.0.is_empty() {
            return;
        }

        let moves = edges::phi_moves(function);
        for block in function.blocks.keys() {
            self.rewrite_block(function, block, &moves[block]);
        }
    }

    fn rewrite_block(&self, function: &mut Function, block: Block, moves: &[PhiMove]) {
        let old = &mut function.blocks[block];
        let exit_origin = old.exit_origin;
        let read_by_exit = old.exit.uses();
        let after_phis = old.insts.split_off(old.phi_count());

        let mut defined_at_top = Vec::new();
        if block == Function::ENTRY {
            defined_at_top.extend_from_slice(&function.parameters);
        }
        for phi in &old.insts {
            defined_at_top.extend_from_slice(phi.op.defs());
        }

        let mut code = Emitter::new(function, exit_origin);
        self.store(&mut code, &defined_at_top);

        for inst in after_phis {
            let defs = SmallVec::<[Reg; 2]>::from_slice(inst.op.defs());
            code.origin = inst.origin;
            self.load(&mut code, &inst.op.uses());
            code.push(inst.op);
            self.store(&mut code, &defs);
        }

        code.origin = exit_origin;
        self.load(&mut code, &read_by_exit);
        for phi_move in moves {
            if let Operand::Reg(source) = phi_move.source {
                self.load(&mut code, &[source]);
            }
        }
        code.append_to(block);
    }

    /// Loads those of `regs` that have a home.
    fn load(&self, code: &mut Emitter<'_>, regs: &[Reg]) {
        for &reg in regs {
            if let Some(address) = self.0[reg] {
                code.push(Op::Load {
                    dst: reg,
                    access: Access::Whole(code.function.regs[reg].ty),
                    address,
                    volatile: true,
                });
            }
        }
    }

    /// Stores those of `regs` that have a home.
    fn store(&self, code: &mut Emitter<'_>, regs: &[Reg]) {
        for &reg in regs {
            if let Some(address) = self.0[reg] {
                code.push(Op::Store {
                    value: reg.into(),
                    access: Access::Whole(code.function.regs[reg].ty),
                    address,
                    volatile: true,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::Homes;
    use crate::ir::parse;

    #[test]
    fn each_use_is_loaded_and_each_definition_is_stored() {
        let text = "function f(x) -> i32 {
            B0:
              x = add x, 1
              goto B1
            B1:
              y = phi(B0: x)
              return y
            }";
        let mut function = parse(text).unwrap();

        let mut homes = Homes::default();
        homes.add(function.parameters[0], &mut function);
        homes.insert_loads_and_stores(&mut function);

        expect![[r#"
            function f(x.1) -> i32 {
              slot x, 4 align 4
            B0:
              store volatile [x], x.1
              x.1 = load volatile [x]
              x.1 = add x.1, 1
              store volatile [x], x.1
              x.1 = load volatile [x]
              goto B1
            B1:
              y = phi(B0: x.1)
              return y
            }
        "#]]
        .assert_eq(&function.to_string());
    }
}
