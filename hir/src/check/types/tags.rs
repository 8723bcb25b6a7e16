//! Tags: the names of structs, unions and enums (C17 6.7.2.3).
//!
//! A tag may be used before its definition, and the type is incomplete until then:
//!
//! ```c
//! struct node *head;              // `struct node` is incomplete
//! struct node { int key; };
//! int f(void) { return head->key; }
//! ```
//!
//! The type of `head` does not change. `Checker::completed` finds the definition when it is needed.

use glassc_syntax::SyntaxKind;

use super::specifiers::TagUse;
use crate::check::Checker;
use crate::file_scope::record_definition;
use crate::surface::{Ident, Tagged};
use crate::symbol::Namespace;
use crate::{Code, SymbolId, SymbolKind, Ty, TyKind};

/// The tag belongs to another kind of type, as in `struct s; union s u;`. It has been reported.
pub(super) struct WrongKind;

impl Checker<'_> {
    /// The symbol that the tag of `tagged` already has, if any.
    pub(super) fn existing_tag<T>(
        &mut self,
        tagged: &Tagged<T>,
        tag_use: TagUse,
    ) -> Result<Option<SymbolId>, WrongKind> {
        let Some(tag) = &tagged.tag else {
            return Ok(None);
        };

        let found = if tagged.body.is_some() || tag_use == TagUse::Declares {
            self.in_this_scope(Namespace::Tag, &tag.name)
        } else {
            self.resolve(Namespace::Tag, &tag.name)
        };
        let Some(id) = found else {
            return Ok(None);
        };

        let symbol = self.symbol(id).clone();
        if keyword_of(&symbol.ty) != tagged.keyword {
            let message = format!("`{}` is already the tag of `{}`", tag.name, symbol.ty);
            self.report(Code::ConflictingDeclaration, tag.node, message)
                .see(symbol.place, "the tag is declared here");
            return Err(WrongKind);
        }
        Ok(Some(id))
    }

    pub(super) fn declare_tag(&mut self, tag: &Ident, ty: &Ty) -> SymbolId {
        let id = self.add_symbol(self.new_symbol(tag, SymbolKind::Tag, ty.clone()));
        self.bind(Namespace::Tag, id);
        id
    }

    /// A struct, a union or an enum with its definition, if one is known at this point.
    pub(crate) fn completed(&self, ty: &Ty) -> Ty {
        match self.definition_of(ty) {
            Some(defined) => ty.completed_by(defined),
            None => ty.clone(),
        }
    }

    fn definition_of(&self, incomplete: &Ty) -> Option<&Ty> {
        let TyKind::Record(id, None) = incomplete.kind() else {
            let tag = incomplete.awaited_enum()?;
            return self.outermost_tag(tag).filter(|ty| ty.is_enum());
        };

        match &self.file {
            _ if id.is_local => self.body.records.get(id),
            Some(file) => file.record(id),
            None => {
                self.note_asked(&id.name);
                record_definition(self.db, self.item, id.clone()).as_ref()
            }
        }
    }
}

fn keyword_of(ty: &Ty) -> SyntaxKind {
    match ty.kind() {
        TyKind::Record(id, _) if id.is_union => SyntaxKind::UnionKw,
        TyKind::Record(..) => SyntaxKind::StructKw,
        _ => SyntaxKind::EnumKw,
    }
}
