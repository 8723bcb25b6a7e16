//! Moving bytes: loads and stores of any size, copies of objects, and initialisers.

use std::sync::Arc;

use glassc_hir::typed::{ExprKind, InitPart, Initializer, LocalId};
use rustc_hash::FxHashMap;

use super::abi::{self, Shape};
use super::place::{Location, Place};
use super::{Lowerer, Mode, STACK_ALIGN};
use crate::ir::{Access, Address, BinaryOp, Op, Operand, Type};

/// Objects of up to this many scalars are copied and cleared one by one, where the optimiser can follow them.
const FEW_SCALARS: usize = 8;
/// An initialiser of this many constants is copied from read-only data.
const MANY_CONSTANTS: usize = 32;

/// Cuts `size` bytes into the widest accesses that `align` allows.
fn chunks(size: u64, align: u64) -> impl Iterator<Item = (u64, Access)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let access = match (size - offset).min(align) {
            0 => return None,
            1 => Access::U8,
            2 | 3 => Access::U16,
            4..8 => Access::Whole(Type::I32),
            _ => Access::Whole(Type::I64),
        };
        offset += access.bytes();
        Some((offset - access.bytes(), access))
    })
}

/// The alignment of what lies `offset` bytes into an object.
fn align_at(align: u64, offset: u64) -> u8 {
    1 << (align | offset | STACK_ALIGN).trailing_zeros()
}

impl Lowerer<'_> {
    pub(super) fn load(&mut self, address: Address, access: Access, volatile: bool) -> Operand {
        self.code
            .compute(access.ty(), |dst| Op::Load {
                dst,
                access,
                address,
                volatile,
            })
            .into()
    }

    /// Reads up to 8 bytes as the low part of a little-endian integer, and touches no other.
    pub(super) fn load_bytes(
        &mut self,
        start: Address,
        size: u64,
        align: u64,
        ty: Type,
        volatile: bool,
    ) -> Operand {
        let mut whole = None;
        for (offset, access) in chunks(size, align) {
            let address = self.code.displaced(start, offset as i64);
            let chunk = self.load(address, access, volatile);
            let chunk = self.code.resize(chunk, ty, offset + access.bytes() == size);
            let chunk = self.code.immediate(BinaryOp::Shl, chunk, 8 * offset as i64);
            whole = Some(whole.map_or(chunk, |low| self.code.binary(BinaryOp::Or, low, chunk)));
        }
        whole.unwrap_or(Operand::int(ty, 0))
    }

    pub(super) fn store_bytes(
        &mut self,
        start: Address,
        size: u64,
        align: u64,
        whole: Operand,
        volatile: bool,
    ) {
        for (offset, access) in chunks(size, align) {
            let address = self.code.displaced(start, offset as i64);
            let chunk = self
                .code
                .immediate(BinaryOp::ShrUnsigned, whole, 8 * offset as i64);
            let value = self.code.resize(chunk, access.ty(), false);
            self.code.push(Op::Store {
                value,
                access,
                address,
                volatile,
            });
        }
    }

    /// The scalars of a small object. Checked code moves objects whole, since a member may well have no value yet.
    fn few_scalars(&self, shape: Shape<'_>) -> Option<Vec<(u64, Access)>> {
        let (Shape::Memory { size, align, ty }, Mode::Plain) = (shape, self.mode) else {
            return None;
        };
        let Some(ty) = ty else {
            return Some(chunks(size, self.code.word.bytes()).collect());
        };
        let leaves = abi::leaves(ty, (size as usize / 4).clamp(4, FEW_SCALARS))?;
        let is_plain = |leaf: &abi::Leaf<'_>| {
            !leaf.is_bit_field && u64::from(align_at(align, leaf.offset)) >= leaf.size
        };
        leaves
            .iter()
            .map(|leaf| {
                Some((
                    leaf.offset,
                    abi::access(leaf.ty).filter(|_| is_plain(leaf))?,
                ))
            })
            .collect()
    }

    pub(super) fn copy_object(
        &mut self,
        to: Address,
        from: Address,
        shape: Shape<'_>,
        volatile: bool,
    ) {
        let Shape::Memory {
            size: size @ 1..,
            align,
            ..
        } = shape
        else {
            return;
        };
        let Some(scalars) = self.few_scalars(shape) else {
            return self.code.push(Op::CopyMemory {
                to,
                from,
                size,
                align: align_at(align, 0),
            });
        };
        for (offset, access) in scalars {
            let (address, from) = (
                self.code.displaced(to, offset as i64),
                self.code.displaced(from, offset as i64),
            );
            let value = self.load(from, access, volatile);
            self.code.push(Op::Store {
                value,
                access,
                address,
                volatile,
            });
        }
    }

    pub(super) fn initialise(&mut self, local: LocalId, Initializer { parts }: &Initializer) {
        let (body, place) = (self.body, self.local_place(local));
        let (node, size, align) = (
            body[local].node,
            place.ty.size().unwrap_or(0),
            body[local].align,
        );
        self.code.at(node);
        if place.ty.is_scalar() {
            let value = match parts.last() {
                Some(part) => self.value(part.value),
                None => self.constant(0, place.ty),
            };
            self.code.at(node);
            self.write(place, value);
            return;
        }
        let start = place.location.address();
        if let Some(image) = self.image(parts, size) {
            let from = self.code.constant_bytes(&image);
            return self.code.push(Op::CopyMemory {
                to: start,
                from,
                size,
                align: align_at(align, 4),
            });
        }
        self.clear_gaps(start, parts, place, align);
        // `[first ... last] = value` gives one expression to many parts, and evaluates it once.
        let mut values = FxHashMap::default();
        for part in parts {
            let (expr, address) = (
                &body[part.value],
                self.code.displaced(start, part.offset as i64),
            );
            let value = *values
                .entry(part.value)
                .or_insert_with(|| self.value(part.value));
            self.code.at(expr.node);
            if matches!(expr.kind, ExprKind::String(_)) {
                let (from, size) = (
                    value.address(),
                    self.part_size(part).min(size - part.offset),
                );
                self.code.push(Op::CopyMemory {
                    to: address,
                    from,
                    size,
                    align: align_at(expr.ty.align(), part.offset),
                });
            } else {
                let location = part.bits.map_or(Location::Memory(address), |bits| {
                    Location::Bits(address, bits, false)
                });
                self.write(
                    Place {
                        location,
                        ty: &expr.ty,
                        volatile: place.volatile,
                    },
                    value,
                );
            }
        }
    }

    fn part_size(&self, part: &InitPart) -> u64 {
        let expr = &self.body[part.value];
        let size = expr.ty.size().unwrap_or(0);
        if let ExprKind::String(bytes) = &expr.kind {
            size.min(bytes.len() as u64)
        } else {
            size
        }
    }

    /// The bytes of an object that is mostly given, and all in constants.
    fn image(&self, parts: &[InitPart], size: u64) -> Option<Arc<[u8]>> {
        if parts.len() < MANY_CONSTANTS || size > 16 * parts.len() as u64 {
            return None;
        }
        let mut image = vec![0; size as usize];
        for part in parts {
            let bits = self
                .body
                .constant(part.value)
                .filter(|_| part.bits.is_none())?
                .bits(&self.body[part.value].ty);
            let size = self.part_size(part) as usize;
            image[part.offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        Some(image.into())
    }

    /// Zeroes at least what no part will overwrite.
    fn clear_gaps(&mut self, start: Address, parts: &[InitPart], object: Place<'_>, align: u64) {
        let (size, mut covered, mut gaps) = (object.ty.size().unwrap_or(0), 0, Vec::new());
        let given = parts
            .iter()
            .filter(|part| part.bits.is_none())
            .map(|part| (part.offset, self.part_size(part)));
        for (offset, length) in given.chain([(size, 0)]) {
            gaps.extend((offset > covered).then_some(covered..offset));
            covered = covered.max(offset + length);
        }
        if let Some(scalars) = self.few_scalars(Shape::of(object.ty)) {
            for (offset, access) in scalars {
                if gaps
                    .iter()
                    .any(|gap| gap.start < offset + access.bytes() && offset < gap.end)
                {
                    let (address, value) = (
                        self.code.displaced(start, offset as i64),
                        Operand::int(access.ty(), 0),
                    );
                    self.code.push(Op::Store {
                        value,
                        access,
                        address,
                        volatile: object.volatile,
                    });
                }
            }
        } else if let (Some(first), Some(last)) = (gaps.first(), gaps.last()) {
            // One wide clear is cheaper than several narrow ones.
            let from = first.start - first.start % u64::from(align_at(align, 0));
            let (address, size) = (self.code.displaced(start, from as i64), last.end - from);
            self.code.push(Op::Clear {
                address,
                size,
                align: align_at(align, 0),
            });
        }
    }
}
