//! Store merging: two neighbouring stores of constants become one that is twice as wide, if the
//! object's alignment allows it. That repeats, up to the width of a register.
//!
//! ```before
//! function f() {
//!   slot flags, 4 align 4
//! B0:
//!   store.u8 [flags], 1
//!   store.u8 [flags + 1], 0
//!   store.u16 [flags + 2], 0
//!   p: i64 = address [flags]
//!   call @show(p)
//!   return
//! }
//! ```
//! ```after
//! function f() {
//!   slot flags, 4 align 4
//! B0:
//!   store [flags], 1
//!   p: i64 = address [flags]
//!   call @show(p)
//!   return
//! }
//! ```

use crate::ir::{Access, Address, Base, Function, Inst, Op, Operand, Type};
use crate::opt::facts::program::Program;
use crate::opt::{Context, Pass};

pub(crate) const STORE_MERGING: Pass = Pass::new("store-merging", run);

/// How many stores back a neighbour is looked for.
const FARTHEST: usize = 16;

fn run(function: &mut Function, context: &mut Context<'_>) {
    for block in function.blocks.keys() {
        let mut insts = Vec::new();

        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            while let Some(store) = ConstantStore::of(&inst.op)
                && let Some((position, both)) = store.with_neighbour(&insts)
                && both.is_worthwhile(function)
                && both.align(function, context.program)
            {
                context.remark(inst.origin, "merged with a neighbouring store");
                insts.remove(position);
                inst.op = both.into_op();
            }
            insts.push(inst);
        }
        function.blocks[block].insts = insts;
    }
}

/// A plain store of an integer constant into a slot or a global.
#[derive(Clone, Copy)]
struct ConstantStore {
    address: Address,
    bytes: i64,
    /// Sign-extended from `bytes`.
    bits: i64,
}

impl ConstantStore {
    fn of(op: &Op) -> Option<Self> {
        match *op {
            Op::Store {
                value,
                access,
                address,
                volatile: false,
            } if !matches!(address.base, Base::Reg(_)) => {
                let bytes = access.bytes() as i64;
                let unused = 64 - 8 * bytes;
                let bits = value.as_int()? << unused >> unused;
                Some(Self {
                    address,
                    bytes,
                    bits,
                })
            }
            _ => None,
        }
    }

    fn start(self) -> i64 {
        self.address.offset.into()
    }

    fn overlaps(self, other: Self) -> bool {
        self.address.base == other.address.base
            && self.start() < other.start() + other.bytes
            && other.start() < self.start() + self.bytes
    }

    /// Finds the other half of an aligned pair among the stores just before, and joins the two.
    fn with_neighbour(self, before: &[Inst]) -> Option<(usize, Self)> {
        let mut wanted = self;
        wanted.address.offset ^= self.bytes as i32;
        if self.bytes == 8 || self.start() % self.bytes != 0 {
            return None;
        }

        // The neighbour moves down past the stores between, so none of those may overlap it.
        let recent = before.iter().enumerate().rev().take(FARTHEST);
        let mut stores = recent.map_while(|(position, inst)| Some((position, Self::of(&inst.op)?)));
        let (position, found) = stores.find(|(_, store)| store.overlaps(wanted))?;
        if found.address != wanted.address || found.bytes != self.bytes {
            return None;
        }

        let (low, high) = if found.start() < self.start() {
            (found, self)
        } else {
            (self, found)
        };
        let width = 8 * self.bytes;
        let both = Self {
            address: low.address,
            bytes: 2 * self.bytes,
            bits: (high.bits << width) | (low.bits & ((1 << width) - 1)),
        };
        Some((position, both))
    }

    /// A constant of more than 32 bits takes longer to build than the second store.
    fn is_worthwhile(self, function: &Function) -> bool {
        self.bytes as u64 <= function.target.word_bytes() && i32::try_from(self.bits).is_ok()
    }

    /// Tells whether the object is aligned for this store. A slot is made to be.
    fn align(self, function: &mut Function, program: &dyn Program) -> bool {
        let wanted = self.bytes as u64;

        match self.address.base {
            Base::Slot(slot) => {
                let slot = &mut function.slots[slot];
                slot.align = slot.align.max(wanted);
                true
            }
            Base::Global(global) if function.globals[global].is_defined => {
                let object = program.object(&function.globals[global].name);
                object.is_some_and(|object| object.align >= wanted)
            }
            _ => false,
        }
    }

    fn into_op(self) -> Op {
        let access = match self.bytes {
            2 => Access::U16,
            4 => Access::Whole(Type::I32),
            _ => Access::Whole(Type::I64),
        };
        Op::Store {
            value: Operand::int(access.ty(), self.bits),
            access,
            address: self.address,
            volatile: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::STORE_MERGING;
    use crate::opt::testing::check_prevented;

    const HALVES: &str = "
        function f() {
        B0:
          store.u16 [@g + 2], -1
          store.u8 [@g + 8], 5
          store.u16 [@g], 3
          return
        }";

    #[test]
    fn nothing_between_the_stores_may_touch_the_first() {
        check_prevented(STORE_MERGING, HALVES, "[@g + 8]", "[@g + 3]");
        check_prevented(STORE_MERGING, HALVES, "store.u8 [@g + 8], 5", "call @h()");
    }

    #[test]
    fn the_wider_store_must_be_aligned() {
        check_prevented(STORE_MERGING, HALVES, "[@g],", "[@g + 4],");
    }
}
