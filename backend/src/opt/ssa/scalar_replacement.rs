//! Scalar replacement of aggregates (Muchnick, section 12.2): turns a local struct or array into
//! one register for each piece of it that is used. A register is named for its piece's offset.
//!
//! ```before
//! function f(a) -> i32 {
//!   slot point, 8 align 4
//! B0:
//!   clear [point], 8 align 4
//!   store [point], a
//!   x = load [point]
//!   y = load [point + 4]
//!   sum = add x, y
//!   return sum
//! }
//! ```
//! ```after
//! function f(a) -> i32 {
//!   slot point, 8 align 4
//! B0:
//!   point$0 = 0
//!   point$4 = 0
//!   point$0.1 = a
//!   x = point$0.1
//!   y = point$4
//!   sum = add x, y
//!   return sum
//! }
//! ```
//!
//! A slot qualifies if nothing takes its address or copies from it, and if its loads and stores
//! agree on where the pieces lie.

use std::mem;

use cranelift_entity::SecondaryMap;
use smol_str::format_smolstr;

use super::construct;
use crate::ir::{
    Access, Address, Base, BinaryOp, Block, Function, Op, Operand, Reg, RegInfo, Slot, Type,
    UnaryOp,
};
use crate::opt::facts::alias::Place;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const SCALAR_REPLACEMENT: Pass = Pass::new("scalar-replacement", run);

/// A slot with more pieces stays in memory.
const MOST_PIECES: usize = 32;

/// A part of a slot that is loaded or stored as one value.
#[derive(Clone, Copy)]
struct Piece {
    place: Place,
    access: Access,
}

/// A piece, and the register that takes its place.
#[derive(Clone, Copy)]
struct Scalar {
    piece: Piece,
    reg: Reg,
}

/// A slot that stays in memory has no scalars.
type Scalars = SecondaryMap<Slot, Vec<Scalar>>;

fn run(function: &mut Function, _: &mut Context<'_>) {
    if function.slots.is_empty() {
        return;
    }

    let mut scalars = Scalars::new();
    for (slot, pieces) in Layouts::find(function).0.iter() {
        for &piece in pieces.iter().flatten() {
            let reg = new_register(function, slot, piece);
            scalars[slot].push(Scalar { piece, reg });
        }
    }
    if scalars.is_empty() {
        return;
    }

    for block in function.blocks.keys() {
        replace_accesses(function, block, &scalars);
    }

    // Each store has become an assignment, so a register may have many.
    construct(function);
}

/// The pieces of each slot, or `None` for a slot that has to stay in memory.
struct Layouts(SecondaryMap<Slot, Option<Vec<Piece>>>);

impl Layouts {
    fn find(function: &Function) -> Self {
        let mut layouts = Self(SecondaryMap::with_default(Some(Vec::new())));
        let mut bulk_writes = Vec::new();

        for inst in function.insts() {
            match inst.op {
                Op::Load {
                    address,
                    access,
                    volatile,
                    ..
                }
                | Op::Store {
                    address,
                    access,
                    volatile,
                    ..
                } => {
                    if volatile {
                        layouts.keep_in_memory(address);
                    } else {
                        layouts.add_piece(address, access);
                    }
                }
                Op::AddressOf { address, .. } => layouts.keep_in_memory(address),
                Op::Clear { address, size, .. } => bulk_writes.push(BulkWrite {
                    place: Place::at(address, size),
                    widest_piece: u64::MAX,
                }),
                Op::CopyMemory {
                    to,
                    from,
                    size,
                    align,
                } => {
                    layouts.keep_in_memory(from);
                    bulk_writes.push(BulkWrite {
                        place: Place::at(to, size),
                        widest_piece: align.into(),
                    });
                }
                _ => {}
            }
        }

        for write in bulk_writes {
            layouts.check_bulk_write(write);
        }
        layouts
    }

    fn add_piece(&mut self, address: Address, access: Access) {
        let Some(pieces) = self.pieces_at(address) else {
            return;
        };
        let place = Place::at(address, access.bytes());
        if pieces.iter().any(|piece| piece.place == place) {
            return;
        }

        let overlaps_another = pieces.iter().any(|piece| piece.place.overlaps(place));
        if overlaps_another || pieces.len() == MOST_PIECES {
            self.keep_in_memory(address);
        } else {
            pieces.push(Piece { place, access });
        }
    }

    fn check_bulk_write(&mut self, write: BulkWrite) {
        let Some(pieces) = self.pieces_at(write.place.address) else {
            return;
        };

        if !pieces.iter().all(|piece| write.suits(piece.place)) {
            self.keep_in_memory(write.place.address);
        }
    }

    /// The pieces so far, if the address is in a slot that may still be replaced.
    fn pieces_at(&mut self, address: Address) -> Option<&mut Vec<Piece>> {
        match address.base {
            Base::Slot(slot) => self.0[slot].as_mut(),
            _ => None,
        }
    }

    fn keep_in_memory(&mut self, address: Address) {
        if let Base::Slot(slot) = address.base {
            self.0[slot] = None;
        }
    }
}

/// A `clear` or a `move`, which will become one assignment for each piece that it covers.
struct BulkWrite {
    place: Place,
    /// A `move` becomes loads from its source, and none may be wider than the source is aligned.
    widest_piece: u64,
}

impl BulkWrite {
    fn suits(&self, piece: Place) -> bool {
        let cuts_piece = self.place.overlaps(piece) && !self.place.covers(piece);
        !cuts_piece && piece.size <= self.widest_piece
    }
}

fn new_register(function: &mut Function, slot: Slot, piece: Piece) -> Reg {
    let slot = &function.slots[slot];

    let mut variable = slot.variable.clone();
    if let Some(variable) = &mut variable
        && piece.place.size != slot.size
    {
        variable.name = format_smolstr!("{}${}", variable.name, piece.place.start());
    }

    let ty = piece.access.ty();
    function.regs.push(RegInfo { ty, variable })
}

fn replace_accesses(function: &mut Function, block: Block, scalars: &Scalars) {
    let insts = mem::take(&mut function.blocks[block].insts);
    let mut code = Emitter::new(function, function.origin);

    for inst in insts {
        code.origin = inst.origin;

        // Only a `move` has two places, and its source is never replaced.
        if let Some(place) = Place::written_by(&inst.op).or_else(|| Place::read_by(&inst.op))
            && let Base::Slot(slot) = place.address.base
            && !scalars[slot].is_empty()
        {
            for &scalar in &scalars[slot] {
                if place.covers(scalar.piece.place) {
                    let op = replacement(&mut code, &inst.op, scalar);
                    code.push(op);
                }
            }
        } else {
            code.push(inst.op);
        }
    }
    code.append_to(block);
}

/// The instruction that does to the register what `op` did to its piece.
fn replacement(code: &mut Emitter<'_>, op: &Op, Scalar { piece, reg }: Scalar) -> Op {
    match *op {
        Op::Load { dst, access, .. } => Op::Copy {
            dst,
            src: as_loaded(code, reg.into(), access),
        },
        Op::Store { value, .. } => Op::Copy {
            dst: reg,
            src: reinterpreted(code, value, piece.access.ty()),
        },
        Op::Clear { .. } => Op::Copy {
            dst: reg,
            src: Operand::int(piece.access.ty(), 0),
        },
        Op::CopyMemory { to, from, .. } => {
            let offset = from.offset + (piece.place.address.offset - to.offset);
            Op::Load {
                dst: reg,
                access: piece.access,
                address: Address { offset, ..from },
                volatile: false,
            }
        }
        _ => unreachable!("the instruction accesses memory"),
    }
}

/// A narrow store leaves the upper bits in the register. So a narrow load must extend the low ones.
fn as_loaded(code: &mut Emitter<'_>, value: Operand, access: Access) -> Operand {
    match access {
        Access::I8 => code.unary(UnaryOp::SignExtend8, value, Type::I32),
        Access::I16 => code.unary(UnaryOp::SignExtend16, value, Type::I32),
        Access::U8 => code.immediate(BinaryOp::And, value, u8::MAX.into()),
        Access::U16 => code.immediate(BinaryOp::And, value, u16::MAX.into()),
        Access::Whole(ty) => reinterpreted(code, value, ty),
    }
}

/// A union may be stored as a float and loaded as an integer.
fn reinterpreted(code: &mut Emitter<'_>, value: Operand, ty: Type) -> Operand {
    if code.function.type_of(value) == ty {
        value
    } else {
        code.unary(UnaryOp::Reinterpret, value, ty)
    }
}

#[cfg(test)]
mod tests {
    use super::SCALAR_REPLACEMENT;
    use crate::opt::testing::check_prevented;

    const PAIR: &str = "
        function f(a, source: i64) -> i32 {
          slot pair, 8 align 4
        B0:
          move [pair], [source], 8 align 4
          store [pair], a
          p: i64 = address [@other]
          second = load [pair + 4]
          return second
        }";

    #[test]
    fn a_slot_whose_address_is_taken_stays() {
        check_prevented(SCALAR_REPLACEMENT, PAIR, "[@other]", "[pair]");
    }

    #[test]
    fn a_slot_whose_pieces_overlap_stays() {
        check_prevented(SCALAR_REPLACEMENT, PAIR, "[pair + 4]", "[pair + 2]");
    }

    #[test]
    fn a_slot_with_a_volatile_access_stays() {
        check_prevented(SCALAR_REPLACEMENT, PAIR, "load", "load volatile");
    }

    #[test]
    fn a_slot_stays_if_a_move_fills_half_a_piece() {
        check_prevented(SCALAR_REPLACEMENT, PAIR, "[source], 8", "[source], 6");
    }

    #[test]
    fn a_slot_stays_if_it_is_filled_from_a_misaligned_source() {
        check_prevented(SCALAR_REPLACEMENT, PAIR, "], 8 align 4", "], 8 align 1");
    }
}
