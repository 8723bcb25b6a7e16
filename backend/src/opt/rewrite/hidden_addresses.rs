//! Hides the address of a symbol from the optimiser.
//!
//! The passes take two names for two objects. That is wrong for an alias. So its address goes
//! through an empty `asm`, which costs no instruction, and may give any pointer:
//!
//! ```text
//! store [@second + 4], 1          %1 = address [@second]
//!                                 %2 = asm "" (0: inout %1)
//!                                 store [%2 + 4], 1
//! ```

use std::sync::Arc;

use glassc_hir::asm::{self, Template};

use crate::ir::{Address, Asm, Base, Function, Global, Inst, Op, Origin, Reg, Type};

pub(crate) fn hide_addresses(function: &mut Function, globals: &[Global]) {
    for block in function.blocks.keys() {
        let mut insts = Vec::new();

        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            inst.op.for_each_address_mut(|address| {
                if let Base::Global(global) = address.base
                    && globals.contains(&global)
                {
                    let pointer = hidden_address(function, global, inst.origin, &mut insts);
                    address.base = Base::Reg(pointer);
                }
            });
            insts.push(inst);
        }
        function.blocks[block].insts = insts;
    }
}

/// Appends the instructions that put the address in the register that is returned.
fn hidden_address(
    function: &mut Function,
    global: Global,
    origin: Origin,
    insts: &mut Vec<Inst>,
) -> Reg {
    let word = Type::word(function.target);
    let known = function.temporary(word);
    let hidden = function.temporary(word);

    let mut operand = asm::Operand::EARLY_OUTPUT;
    operand.is_read = true;
    let mut template = Template::default();
    template.operands.push(operand);

    let take = Op::AddressOf {
        dst: known,
        address: Address::new(Base::Global(global)),
    };
    let hide = Op::Asm(Box::new(Asm {
        template: Arc::new(template),
        inputs: vec![known.into()],
        outputs: vec![hidden],
    }));
    insts.extend([take, hide].map(|op| Inst { op, origin }));
    hidden
}
