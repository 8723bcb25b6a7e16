//! Scalar replacement of aggregates: turns a struct or an array into one register for each piece that is used.
//!
//! A slot qualifies if nothing takes its address, and its loads and stores agree on where the pieces lie.

use cranelift_entity::SecondaryMap;
use smol_str::format_smolstr;

use crate::ir::{
    Access, Address, Base, BinaryOp, Function, Op, Operand, Reg, RegInfo, Slot, Type, UnaryOp,
    Variable,
};
use crate::opt::facts::alias::Place;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass, ssa};

pub(crate) const SCALAR_REPLACEMENT: Pass = Pass::new("scalar-replacement", run);

const MOST_PIECES: usize = 32;

#[derive(Clone, Copy)]
struct Piece {
    place: Place,
    access: Access,
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    let mut registers = SecondaryMap::<Slot, Option<Vec<(Piece, Reg)>>>::new();
    for (slot, pieces) in pieces(function)
        .iter()
        .filter_map(|(slot, it)| Some((slot, it.as_ref().filter(|it| !it.is_empty())?)))
    {
        let (size, whole) = (
            function.slots[slot].size,
            function.slots[slot].variable.clone(),
        );
        let mut register = |Piece { place, access }| {
            let part = |it: Variable| Variable {
                name: format_smolstr!("{}${}", it.name, place.address.offset),
                local: it.local,
            };
            let variable = whole
                .clone()
                .map(|it| if place.size == size { it } else { part(it) });
            function.regs.push(RegInfo {
                ty: access.ty(),
                variable,
            })
        };
        registers[slot] = Some(
            pieces
                .iter()
                .map(|&piece| (piece, register(piece)))
                .collect(),
        );
    }
    if registers.values().all(Option::is_none) {
        return;
    }
    let within = |place: Option<Place>| {
        let Place {
            address:
                Address {
                    base: Base::Slot(slot),
                    ..
                },
            ..
        } = place?
        else {
            return None;
        };
        Some(
            registers[slot]
                .as_ref()?
                .iter()
                .filter(move |(piece, _)| place.is_some_and(|it| it.covers(piece.place))),
        )
    };
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts).into_iter();
        let mut code = Emitter::new(function, Default::default());
        for inst in &mut insts {
            code.origin = inst.origin;
            let Some(pieces) =
                within(Place::written_by(&inst.op)).or_else(|| within(Place::read_by(&inst.op)))
            else {
                code.push(inst.op);
                continue;
            };
            pieces.for_each(|&(piece, reg)| replace(&mut code, &inst.op, piece, reg));
        }
        code.append_to(block);
    }
    ssa::construct(function);
}

/// Does to the piece's register what `op` did to the piece.
fn replace(code: &mut Emitter<'_>, op: &Op, Piece { place, access }: Piece, reg: Reg) {
    let cast = |code: &mut Emitter<'_>, value, ty: Type| {
        if code.function.type_of(value) == ty {
            value
        } else {
            code.unary(UnaryOp::Reinterpret, value, ty)
        }
    };
    let op = match *op {
        Op::Load { dst, access, .. } => {
            let src = match access {
                Access::I8 => code.unary(UnaryOp::SignExtend8, reg.into(), Type::I32),
                Access::I16 => code.unary(UnaryOp::SignExtend16, reg.into(), Type::I32),
                Access::U8 | Access::U16 => {
                    code.immediate(BinaryOp::And, reg.into(), (1 << (8 * access.bytes())) - 1)
                }
                Access::Whole(ty) => cast(code, reg.into(), ty),
            };
            Op::Copy { dst, src }
        }
        Op::Store { value, .. } => Op::Copy {
            dst: reg,
            src: cast(code, value, access.ty()),
        },
        Op::CopyMemory { to, from, .. } => {
            let address = Address {
                offset: from.offset + (place.address.offset - to.offset),
                ..from
            };
            Op::Load {
                dst: reg,
                access,
                address,
                volatile: false,
            }
        }
        _ => Op::Copy {
            dst: reg,
            src: Operand::int(access.ty(), 0),
        },
    };
    code.push(op);
}

/// `None` for a slot that has to stay.
fn pieces(function: &Function) -> SecondaryMap<Slot, Option<Vec<Piece>>> {
    let (mut pieces, mut fills) = (
        SecondaryMap::with_default(Some(Vec::<Piece>::new())),
        Vec::new(),
    );
    let splits =
        |a: Place, b: Place| a.span().0 < b.span().1 && b.span().0 < a.span().1 && !a.covers(b);
    for op in function
        .insts()
        .map(|inst| &inst.op)
        .filter(|_| !function.slots.is_empty())
    {
        match *op {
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
                let (Base::Slot(slot), place) = (
                    address.base,
                    Place {
                        address,
                        size: access.bytes(),
                    },
                ) else {
                    continue;
                };
                let Some(known) = &mut pieces[slot] else {
                    continue;
                };
                if !known.iter().any(|it| it.place == place) {
                    known.push(Piece { place, access });
                }
                if volatile
                    || known.len() > MOST_PIECES
                    || known
                        .iter()
                        .any(|it| splits(it.place, place) || splits(place, it.place))
                {
                    pieces[slot] = None;
                }
            }
            Op::Clear { address, size, .. } => fills.push((Place { address, size }, u64::MAX)),
            Op::CopyMemory {
                to, size, align, ..
            } => fills.push((Place { address: to, size }, align.into())),
            _ => {}
        }
        if let Op::AddressOf { address, .. } | Op::CopyMemory { from: address, .. } = *op
            && let Base::Slot(slot) = address.base
        {
            pieces[slot] = None;
        }
    }
    for (fill, align) in fills {
        if let Base::Slot(slot) = fill.address.base {
            pieces[slot].take_if(|known| {
                known
                    .iter()
                    .any(|it| splits(fill, it.place) || it.place.size > align)
            });
        }
    }
    pieces
}
