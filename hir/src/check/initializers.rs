//! Initialisers: matches values to the parts of an object, through flat, nested and designated lists (C17 6.7.9).
//!
//! Only the parts that are given are stored, so `int a[50000000] = {1}` has one.

use std::collections::BTreeMap;

use super::Checker;
use super::conversions::Use;
use crate::surface::{self, Designator, InitEntry};
use crate::typed::{ExprId, ExprKind, InitPart, Initializer};
use crate::{Bits, Code, Length, NodeId, Ty, TyKind, Value};

/// The most elements that one `[first ... last]` may set.
const MAX_RANGE: u64 = 1 << 20;

/// A part of the object being initialised.
#[derive(Clone)]
struct Part {
    ty: Ty,
    offset: u64,
    bits: Option<Bits>,
}

impl Part {
    fn bit_range(&self) -> std::ops::Range<u128> {
        let start = u128::from(self.offset) * 8 + self.bits.map_or(0, |bits| bits.shift.into());
        start
            ..start
                + self
                    .bits
                    .map_or(u128::from(self.ty.size().unwrap_or(0)) * 8, |bits| {
                        bits.width.into()
                    })
    }
}

/// An aggregate, and which of its elements or members is next.
struct Cursor {
    whole: Part,
    index: u64,
}

impl Cursor {
    fn current(&mut self) -> Option<Part> {
        let Part { ty, offset, .. } = &self.whole;
        match ty.kind() {
            TyKind::Array(_, Length::Known(length)) if self.index >= *length => None,
            TyKind::Array(element, _) => Some(Part {
                ty: element.clone(),
                offset: offset.checked_add(self.index.checked_mul(element.size()?)?)?,
                bits: None,
            }),
            _ => loop {
                match ty.definition()?.fields.get(self.index as usize)? {
                    padding if padding.name.is_none() && padding.bits.is_some() => self.index += 1,
                    field => {
                        return Some(Part {
                            ty: field.ty.clone(),
                            offset: offset + field.offset,
                            bits: field.bits,
                        });
                    }
                }
            },
        }
    }

    fn advance(&mut self) {
        let is_union = self
            .whole
            .ty
            .definition()
            .is_some_and(|record| record.is_union);
        self.index = if is_union {
            u32::MAX.into()
        } else {
            self.index.saturating_add(1)
        };
    }
}

/// The values so far, by their first bit, each with the bit at which it ends.
#[derive(Default)]
struct Values(BTreeMap<u128, (u128, InitPart)>);

impl Values {
    /// A later value for the same bits replaces an earlier one.
    fn clear(&mut self, bits: std::ops::Range<u128>) {
        if self
            .0
            .last_key_value()
            .is_some_and(|(_, (end, _))| *end > bits.start)
        {
            self.0.extract_if(bits, |_, _| true).for_each(drop);
        }
    }

    fn put(&mut self, part: &Part, value: ExprId) {
        let bits = part.bit_range();
        self.clear(bits.clone());
        self.0.insert(
            bits.start,
            (
                bits.end,
                InitPart {
                    offset: part.offset,
                    bits: part.bits,
                    value,
                },
            ),
        );
    }
}

impl Checker<'_> {
    /// Gives the object's type too, since the initialiser may settle an array's length.
    pub(super) fn initializer(
        &mut self,
        ty: &Ty,
        written: &surface::Initializer,
    ) -> (Ty, Initializer) {
        let mut values = Values::default();
        if let surface::Initializer::List(node, entries) = written
            && ty.is_scalar()
            && entries.len() == 1
        {
            self.not_sysy(*node, "braces around the value of a scalar");
        }
        let length = self.fill(
            &Part {
                ty: ty.clone(),
                offset: 0,
                bits: None,
            },
            written,
            &mut values,
        );
        let ty = match ty.kind() {
            TyKind::Array(element, Length::Unknown) => self.array_of(
                element.clone(),
                Some(Length::Known(length)),
                written.node(),
                written.node(),
            ),
            _ => ty.clone(),
        };
        (
            ty,
            Initializer {
                parts: values.0.into_values().map(|(_, part)| part).collect(),
            },
        )
    }

    /// Returns how many elements of an array were reached.
    fn fill(&mut self, part: &Part, written: &surface::Initializer, values: &mut Values) -> u64 {
        let (node, entries) = match written {
            surface::Initializer::List(node, entries) => (*node, &entries[..]),
            surface::Initializer::Expr(expr) => {
                let value = self.expr(expr);
                return self.put_value(part, value, values);
            }
        };
        values.clear(part.bit_range());
        let is_string = |value: &surface::Initializer| {
            matches!(
                value,
                surface::Initializer::Expr(surface::Expr {
                    kind: surface::ExprKind::String(_),
                    ..
                })
            ) && matches!(part.ty.kind(), TyKind::Array(element, _) if element.is_integer())
        };
        match entries {
            _ if part.ty.is_error() => self.discard(entries),
            [] if part.ty.is_scalar() => {
                _ = self.report(
                    Code::BadInitializer,
                    node,
                    format!(
                        "`{}` needs a value between these braces",
                        part.ty.unqualified()
                    ),
                )
            }
            [first, rest @ ..]
                if first.designators.is_empty()
                    && (part.ty.is_scalar() || is_string(&first.value)) =>
            {
                let length = self.fill(part, &first.value, values);
                rest.first()
                    .inspect(|surplus| self.report_surplus(&part.ty, surplus));
                self.discard(rest);
                return length;
            }
            _ => return self.fill_aggregate(part, entries, values),
        }
        0
    }

    /// Checks entries that initialise nothing, for their own errors and names.
    fn discard(&mut self, entries: &[InitEntry]) {
        let nowhere = Part {
            ty: self.types.error.clone(),
            offset: 0,
            bits: None,
        };
        let is_flawed = self.body.is_flawed;
        entries
            .iter()
            .for_each(|entry| _ = self.fill(&nowhere, &entry.value, &mut Values::default()));
        self.body.is_flawed = is_flawed;
    }

    fn report_surplus(&mut self, ty: &Ty, first: &InitEntry) {
        self.strict(
            Code::BadInitializer,
            first.value.node(),
            format!("there are too many values for `{}`", ty.unqualified()),
        );
    }

    fn fill_aggregate(&mut self, whole: &Part, entries: &[InitEntry], values: &mut Values) -> u64 {
        // The list's own aggregate, then those inside it whose braces are left out.
        let mut path = vec![Cursor {
            whole: whole.clone(),
            index: 0,
        }];
        let mut length = 0;
        for (position, entry) in entries.iter().enumerate() {
            let Some(copies) = self.designate(&mut path, &entry.designators) else {
                self.discard(&entries[position..]);
                break;
            };
            let (depth, value) = (
                path.len(),
                if let surface::Initializer::Expr(expr) = &entry.value {
                    Some(self.expr(expr))
                } else {
                    None
                },
            );
            let Some(part) = self.next_part(&mut path, value) else {
                self.report_surplus(&whole.ty, entry);
                self.discard(&entries[position + usize::from(value.is_some())..]);
                break;
            };
            match value {
                Some(value) => self.put_value(&part, value, values),
                None => self.fill(&part, &entry.value, values),
            };
            if copies > 0 {
                self.repeat(&mut path[depth - 1], copies, entry.value.node(), values);
            }
            length = length.max(path[0].index.saturating_add(1));
            path.last_mut().map(Cursor::advance);
        }
        length
    }

    /// Finds the part that takes the next list, or the next `value`, which descends until it fits.
    fn next_part(&self, path: &mut Vec<Cursor>, value: Option<ExprId>) -> Option<Part> {
        loop {
            let Some(part) = path.last_mut()?.current() else {
                let finished = path.pop()?;
                // No element of an array of empty aggregates can take a value.
                path.last_mut()
                    .filter(|outer| {
                        finished.whole.ty.size() != Some(0) || !outer.whole.ty.is_array()
                    })?
                    .advance();
                continue;
            };
            let fits = |value: ExprId| match part.ty.kind() {
                TyKind::Array(..) => self.string_for(&part.ty, value).is_some(),
                TyKind::Record(..) => self.body[value].ty.matches_unqualified(&part.ty),
                _ => true,
            };
            if value.is_none_or(fits) {
                return Some(part);
            }
            path.push(Cursor {
                whole: part,
                index: 0,
            });
        }
    }

    /// Moves `path` to the designated part. Returns how many further elements a range names.
    fn designate(&mut self, path: &mut Vec<Cursor>, designators: &[Designator]) -> Option<u64> {
        let mut copies = 0;
        for (position, designator) in designators.iter().enumerate() {
            let descend = |path: &mut Vec<Cursor>| {
                path.last_mut()?
                    .current()
                    .map(|whole| path.push(Cursor { whole, index: 0 }))
            };
            if position == 0 {
                path.truncate(1)
            } else {
                descend(path)?
            }
            let ty = path.last()?.whole.ty.clone();
            match (designator, ty.kind()) {
                (_, TyKind::Error) => return None,
                (Designator::Field(name), _) => {
                    for (step, (index, _)) in self.field_path(&ty, name)?.into_iter().enumerate() {
                        (step > 0).then(|| descend(path));
                        path.last_mut()?.index = index as u64;
                    }
                }
                (Designator::Index(bounds), kind) => {
                    let (first, last) = self.bounds(bounds, "a designator's index")?;
                    let limit = match kind {
                        TyKind::Array(_, Length::Known(length)) => i128::from(*length),
                        TyKind::Array(..) => i32::MAX.into(),
                        _ => 0,
                    };
                    let (code, message) = match () {
                        () if first < 0 || last < first || last >= limit => (
                            Code::BadInitializer,
                            format!("`{ty}` has no element with this index"),
                        ),
                        () if last - first >= MAX_RANGE.into() => (
                            Code::TooLarge,
                            format!("a range may set at most {MAX_RANGE} elements"),
                        ),
                        () if last > first && position + 1 < designators.len() => (
                            Code::Unsupported,
                            "a designator after a range is not supported".into(),
                        ),
                        () => {
                            (path.last_mut()?.index, copies) =
                                (first as u64, (last - first) as u64);
                            continue;
                        }
                    };
                    self.report(code, bounds.first.node, message);
                    return None;
                }
            }
        }
        Some(copies)
    }

    /// Gives the next `copies` elements the values of the current one.
    fn repeat(&mut self, array: &mut Cursor, copies: u64, node: NodeId, values: &mut Values) {
        let Some(element) = array.current() else {
            return;
        };
        let given = values
            .0
            .range(element.bit_range())
            .map(|(_, (_, part))| (part.offset - element.offset, part.bits, part.value));
        let given: Vec<_> = given.collect();
        if copies * given.len() as u64 > MAX_RANGE {
            self.report(
                Code::TooLarge,
                node,
                format!("a range may set at most {MAX_RANGE} values"),
            );
        } else {
            for _ in 0..copies {
                array.advance();
                let Some(copy) = array.current() else { return };
                values.clear(copy.bit_range());
                given.iter().for_each(|&(at, bits, value)| {
                    values.put(
                        &Part {
                            ty: self.ty(value),
                            offset: copy.offset + at,
                            bits,
                        },
                        value,
                    )
                });
            }
        }
    }

    /// The string's bytes and the size of its characters, if `value` is a string that can fill `array`.
    fn string_for(&self, array: &Ty, value: ExprId) -> Option<(std::sync::Arc<[u8]>, usize)> {
        let (TyKind::Array(element, _), ExprKind::String(bytes)) =
            (array.kind(), &self.body[value].kind)
        else {
            return None;
        };
        let width = self.body[value].ty.innermost().size()?;
        (element.is_integer() && !element.is_bool() && element.size() == Some(width))
            .then(|| (bytes.clone(), width as usize))
    }

    fn put_value(&mut self, part: &Part, value: ExprId, values: &mut Values) -> u64 {
        let node = self.node(value);
        let TyKind::Array(element, length) = part.ty.kind() else {
            let value = self.as_value(value);
            values.put(part, self.coerce(value, &part.ty, Use::Initializer));
            return 0;
        };
        let Some((bytes, width)) = self.string_for(&part.ty, value) else {
            if !self.is_broken(value) {
                self.report(
                    Code::BadInitializer,
                    node,
                    format!(
                        "`{}` takes its values as a list in braces",
                        part.ty.unqualified()
                    ),
                );
            }
            values.put(part, self.broken(node));
            return 1;
        };
        let (units, room) = (
            (bytes.len() / width) as u64,
            if let Length::Known(room) = *length {
                room
            } else {
                u64::MAX
            },
        );
        // The terminator alone may be left out.
        if units - 1 > room {
            self.strict(
                Code::BadInitializer,
                node,
                format!("this string is too long for `{}`", part.ty.unqualified()),
            );
        }
        values.clear(part.bit_range());
        for (index, unit) in (0..room).zip(bytes.chunks(width)) {
            let value = Value::wrapped(
                unit.iter()
                    .rev()
                    .fold(0, |value, &byte| value << 8 | i128::from(byte)),
                element,
            );
            let value = self.add_folded(ExprKind::Constant, element.clone(), node, Some(value));
            values.put(
                &Part {
                    ty: element.clone(),
                    offset: part.offset + index * width as u64,
                    bits: None,
                },
                value,
            );
        }
        units
    }
}
