//! From the text of a declaration to a type.
//!
//! A declaration has specifiers, which give a base type, and declarators, which derive further
//! types from it:
//!
//! ```text
//! static const int   *table[3];       const int → pointer to that → array of 3 of those
//! └─ specifiers ─┘   └declarator┘
//! ```
//!
//! - [`specifiers`] and [`declarators`] read those two parts.
//! - [`records`] and [`enums`] read the types that have a list in braces. [`tags`] names them.
//! - [`variable_lengths`] decides when the expressions inside a type are evaluated.

mod declarators;
mod enums;
mod records;
mod specifiers;
mod tags;
mod variable_lengths;

pub(super) use declarators::ParameterType;
pub(super) use specifiers::Specified;

use super::Checker;
use super::attributes::Attributes;
use crate::surface::{Attribute, Declarator, TypeName};
use crate::{Code, IntKind, Ty};

impl Checker<'_> {
    /// The type of the name that `declarator` declares, and all its attributes: those of the
    /// specifiers, its `own`, and those inside the declarator.
    pub(super) fn declared_type(
        &mut self,
        specified: &Specified,
        declarator: &Declarator,
        own: &[Attribute],
    ) -> (Ty, Attributes) {
        let attributes = self.attributes(own, specified.attributes);
        let attributes = self.inner_attributes(declarator, attributes);

        let ty = self.derive(specified.ty.clone(), &declarator.steps, declarator.node);
        (self.with_mode(ty, &attributes, declarator.node), attributes)
    }

    /// A type without a declared name, as in a cast (C17 6.7.7).
    pub(super) fn type_name(&mut self, name: &TypeName) -> Ty {
        let specified = self.specifiers(&name.specifiers, name.node);
        if specified.storage.is_some() {
            let message = "a type's name takes no storage class";
            return self.bad_type(Code::BadDeclaration, specified.node, message);
        }

        let attributes = self.inner_attributes(&name.declarator, specified.attributes);
        let ty = self.derive(specified.ty, &name.declarator.steps, name.node);
        let ty = self.with_mode(ty, &attributes, name.node);
        match attributes.align {
            Some(align) => ty.aligned(align),
            None => ty,
        }
    }

    /// The integer type of lowest rank that has this size.
    pub(super) fn integer_of_size(&self, bytes: u64, signed: bool) -> Ty {
        let kinds = [
            IntKind::SignedChar,
            IntKind::Short,
            IntKind::Int,
            IntKind::Long,
            IntKind::Int128,
        ];
        let kind = kinds
            .into_iter()
            .find(|&kind| self.types.integer(kind).size() == Some(bytes))
            .unwrap_or(IntKind::LongLong);

        self.types
            .integer(if signed { kind } else { kind.unsigned() })
    }
}
