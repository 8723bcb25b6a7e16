//! Enums (C17 6.7.2.2). An enum is the integer type that gcc gives it, under another name.
//!
//! | enum | stored as |
//! | --- | --- |
//! | `enum { A, B }` | `unsigned int` |
//! | `enum { A = -1, B }` | `int` |
//! | `enum { A = 1LL << 40 }` | an unsigned integer of 8 bytes |
//! | `enum __attribute__((packed)) { A, B }` | `unsigned char` |

use std::sync::Arc;

use glassc_syntax::Name;

use super::specifiers::TagUse;
use crate::check::Checker;
use crate::check::attributes::Attributes;
use crate::surface::{Expr, Ident, Tagged};
use crate::symbol::Namespace;
use crate::ty::{EnumDefinition, Enumeration, NamedValue};
use crate::{Code, IntKind, Role, Symbol, SymbolId, SymbolKind, Ty, Value};

const INT_BYTES: u64 = 4;

/// A name in an enum's list, and the value that is written after it.
type Enumerator = (Ident, Option<Expr>);

/// What an enum's type depends on.
#[derive(Default)]
struct EnumValues {
    all: Vec<NamedValue>,
    /// The least value, or 0 if none is negative.
    least: i128,
    /// The greatest value, or 0 if none is positive.
    most: i128,
    /// The enumerators that do not fit in an `int`.
    beyond_int: Vec<SymbolId>,
}

impl Checker<'_> {
    /// `enum tag`, `enum tag { ... }` or `enum { ... }`.
    pub(super) fn enum_type(&mut self, tagged: &Tagged<Vec<Enumerator>>) -> Ty {
        let Ok(existing) = self.existing_tag(tagged, TagUse::Refers) else {
            return self.types.error.clone();
        };

        match (&tagged.body, &tagged.tag, existing) {
            (Some(enumerators), ..) => self.define_enum(tagged, enumerators, existing),
            (None, Some(tag), Some(id)) => {
                self.mention(tag.node, id, Role::Read);
                self.symbol(id).ty.clone()
            }
            // GNU C lets a tag be used before its list.
            (None, Some(tag), None) => {
                let awaited = Enumeration::Awaited(tag.name.clone());
                let ty = self.types.integer(IntKind::Unsigned);
                ty.as_enum(awaited).aliased(spelling(Some(tag)))
            }
            (None, None, _) => self.types.error.clone(),
        }
    }

    fn define_enum(
        &mut self,
        tagged: &Tagged<Vec<Enumerator>>,
        enumerators: &[Enumerator],
        existing: Option<SymbolId>,
    ) -> Ty {
        let values = self.declare_enumerators(enumerators);

        // gcc ignores `aligned` on an enum.
        let attributes = self.attributes(&tagged.attributes, Attributes::default());
        let is_packed = attributes.packed || self.code_options.has_short_enums;
        let usual_bytes = if is_packed { 1 } else { INT_BYTES };
        let least_bytes = attributes.mode.unwrap_or(usual_bytes);
        let definition = EnumDefinition {
            place: self.place(tagged.node),
            enumerators: values.all,
        };
        let ty = self
            .integer_holding(values.least, values.most, least_bytes)
            .as_enum(Enumeration::Defined(Arc::new(definition)))
            .aliased(spelling(tagged.tag.as_ref()));

        // After the list, an enumerator that is no `int` has the enum's type.
        for id in values.beyond_int {
            let symbol = self.symbol_mut(id);
            symbol.value = symbol
                .value
                .and_then(|value| value.converted(&symbol.ty, &ty));
            symbol.ty = ty.clone();
            self.bind(Namespace::Ordinary, id);
        }

        if let Some(tag) = &tagged.tag {
            if let Some(earlier) = existing {
                let earlier = self.symbol(earlier).place;
                let message = format!("`{ty}` is already defined");
                self.report(Code::Redefined, tag.node, message)
                    .see(earlier, "the earlier one is here");
            }
            let id = self.declare_tag(tag, &ty);
            self.mention(tag.node, id, Role::Definition);
        }
        ty
    }

    fn declare_enumerators(&mut self, enumerators: &[Enumerator]) -> EnumValues {
        let mut values = EnumValues::default();
        let mut next = 0;

        for (name, written) in enumerators {
            let value = self.enumerator_value(name, written.as_ref(), next);
            let is_int = i32::try_from(value).is_ok();
            let ty = if is_int {
                self.types.int()
            } else {
                self.integer_holding(value.min(0), value, INT_BYTES)
            };

            let symbol = Symbol {
                value: Some(Value::wrapped(value, &ty)),
                ..self.new_symbol(name, SymbolKind::Enumerator, ty)
            };
            let id = self.define(name, symbol);
            if !is_int {
                values.beyond_int.push(id);
            }

            let name = name.name.clone();
            values.all.push(NamedValue { name, value });
            values.least = values.least.min(value);
            values.most = values.most.max(value);
            next = value + 1;
        }
        values
    }

    /// The value that is written, or else `next`.
    fn enumerator_value(&mut self, name: &Ident, written: Option<&Expr>, next: i128) -> i128 {
        if let Some(written) = written {
            let value = self.constant_integer(written, "an enumerator's value");
            return value.unwrap_or(next);
        }

        if next == i128::from(i32::MAX) + 1 {
            let message = format!("the value of `{}` overflows `int`", name.name);
            self.report(Code::TooLarge, name.node, message);
        }
        next
    }

    /// The smallest integer type of at least `least_bytes` that holds both `least` and `most`.
    fn integer_holding(&self, least: i128, most: i128, least_bytes: u64) -> Ty {
        let signed = least < 0;
        // A negative number needs as many bits as its complement, besides the sign.
        let magnitude = most.max(!least);

        let fits = |&bytes: &u64| {
            let value_bits = 8 * bytes - u64::from(signed);
            bytes >= least_bytes && magnitude < 1 << value_bits
        };
        let bytes = [1, 2, 4].into_iter().find(fits).unwrap_or(8);
        self.integer_of_size(bytes, signed)
    }
}

/// How messages show the enum's type.
fn spelling(tag: Option<&Ident>) -> Name {
    match tag {
        Some(tag) => format!("enum {}", tag.name).into(),
        None => "enum {...}".into(),
    }
}
