//! Flattens an aggregate into its scalars, which are the leaves of its type.
//!
//! The psABI decides by the leaves how to pass a struct, and a small one is copied leaf by leaf:
//!
//! ```before
//! struct Sample { float position[2]; short id; };
//! void copy(struct Sample *to, struct Sample *from) { *to = *from; }
//! ```
//! ```after
//! function copy(to: i64, from: i64) {
//! B0:
//!   %2: f32 = load [from]
//!   store [to], %2
//!   %3: f32 = load [from + 4]
//!   store [to + 4], %3
//!   %4 = load.i16 [from + 8]
//!   store.i16 [to + 8], %4
//!   return
//! }
//! ```

use glassc_hir::{Length, Ty, TyKind};

use crate::ir::{Access, Type};

/// How a value of this type is loaded, if it fits in a register.
pub(crate) fn access(ty: &Ty) -> Option<Access> {
    if !ty.is_scalar() {
        return None;
    }

    Some(match ty.size()? {
        1 if ty.is_signed() => Access::I8,
        1 => Access::U8,
        2 if ty.is_signed() => Access::I16,
        2 => Access::U16,
        4 if ty.is_float() => Access::Whole(Type::F32),
        4 => Access::Whole(Type::I32),
        8 if ty.is_float() => Access::Whole(Type::F64),
        8 => Access::Whole(Type::I64),
        _ => return None,
    })
}

/// A scalar inside an aggregate.
pub(super) struct Leaf<'a> {
    pub(super) offset: u64,
    pub(super) size: u64,
    pub(super) ty: &'a Ty,
    pub(super) is_bit_field: bool,
}

/// The scalars of a type in order. Gives `None` if it has more than `limit` of them, a union, or an
/// array of no length.
pub(super) fn leaves(ty: &Ty, limit: usize) -> Option<Vec<Leaf<'_>>> {
    let mut leaves = Vec::new();
    collect(ty, 0, limit, &mut leaves)?;
    Some(leaves)
}

fn collect<'a>(ty: &'a Ty, offset: u64, limit: usize, leaves: &mut Vec<Leaf<'a>>) -> Option<()> {
    match ty.kind() {
        TyKind::Array(element, Length::Known(length @ 1..)) => {
            let size = element.size().filter(|&size| size > 0)?;
            for index in 0..*length {
                collect(element, offset + index * size, limit, leaves)?;
            }
        }
        TyKind::Record(_, Some(record)) if !record.is_union => {
            for field in &record.fields {
                collect(&field.ty, offset + field.offset, limit, leaves)?;

                // A bit-field's leaf covers only the bytes that hold its bits.
                if let (Some(bits), Some(leaf)) = (field.bits, leaves.last_mut()) {
                    leaf.offset += u64::from(bits.shift / 8);
                    leaf.size = bits.width.div_ceil(8).into();
                    leaf.is_bit_field = true;
                }
            }
        }
        _ => leaves.push(Leaf {
            offset,
            size: access(ty)?.bytes(),
            ty,
            is_bit_field: false,
        }),
    }

    (leaves.len() <= limit).then_some(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
