//! Chooses a register of the frame for each register of the IR.
//!
//! Most registers of the IR live within one block. Those of different blocks can share the frame's
//! temporaries, which keeps frames small:
//!
//! ```text
//! B0:  a = add n, 1     a: temporary 0
//!      b = mul a, a     b: a register of its own, since B1 reads it
//! B1:  c = sub b, 2     c: temporary 0 again
//! ```

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Function, Op, Reg};

#[derive(Clone, Copy)]
pub(super) enum Home {
    /// Counted from the start of the frame.
    Own(usize),
    /// Counted from the first temporary.
    Temporary(usize),
}

pub(super) struct Homes {
    pub(super) of: SecondaryMap<Reg, Home>,
    /// How many registers have a home of their own, besides the parameters. They follow those.
    pub(super) own: usize,
    /// The most temporaries that a block needs.
    pub(super) temporaries: usize,
}

/// Where a register is mentioned.
#[derive(Clone, Copy, Default, PartialEq)]
enum Scope {
    #[default]
    Unseen,
    /// Only in this block, which defines it before it uses it.
    Within(Block),
    Function,
}

pub(super) fn assign_homes(function: &Function) -> Homes {
    let mut homes = Homes {
        of: SecondaryMap::with_default(Home::Temporary(0)),
        own: 0,
        temporaries: 0,
    };

    let mut scopes = find_scopes(function);
    for (position, &parameter) in function.parameters.iter().enumerate() {
        homes.of[parameter] = Home::Own(position);
        scopes[parameter] = Scope::Unseen;
    }

    let mut temporaries_in = SecondaryMap::<Block, usize>::new();
    for (reg, &scope) in scopes.iter() {
        match scope {
            Scope::Unseen => {}
            Scope::Within(block) => {
                homes.of[reg] = Home::Temporary(temporaries_in[block]);
                temporaries_in[block] += 1;
                homes.temporaries = homes.temporaries.max(temporaries_in[block]);
            }
            Scope::Function => {
                homes.of[reg] = Home::Own(function.parameters.len() + homes.own);
                homes.own += 1;
            }
        }
    }
    homes
}

fn find_scopes(function: &Function) -> SecondaryMap<Reg, Scope> {
    let mut scopes = SecondaryMap::<Reg, Scope>::new();
    for (block, data) in &function.blocks {
        for inst in &data.insts {
            // A phi reads and writes on the edges, outside its block. So it counts as a use too.
            if let Op::Phi { dst, .. } = inst.op {
                scopes[dst].note_use(block);
            }
            inst.op.for_each_use(|&reg| scopes[reg].note_use(block));
            for &reg in inst.op.defs() {
                scopes[reg].note_definition(block);
            }
        }

        data.exit.for_each_use(|&reg| scopes[reg].note_use(block));
    }
    scopes
}

impl Scope {
    fn note_use(&mut self, block: Block) {
        if *self != Self::Within(block) {
            *self = Self::Function;
        }
    }

    fn note_definition(&mut self, block: Block) {
        if *self == Self::Unseen {
            *self = Self::Within(block);
        } else {
            self.note_use(block);
        }
    }
}
