//! Structs, unions and enums.

use std::sync::Arc;

use glassc_syntax::{Name, SyntaxKind};

use super::Checker;
use super::types::Specified;
use crate::layout::{Member, Members};
use crate::surface::{Expr, Ident, InitDeclarator, Stmt, StmtKind, Tagged, TypeSpecifier};
use crate::symbol::Namespace;
use crate::ty::Enumeration;
use crate::{
    Code, Field, IntKind, Length, NodeId, Place, Record, RecordId, Role, Symbol, SymbolId,
    SymbolKind, Ty, TyKind, Value,
};

fn keyword_of(ty: &Ty) -> SyntaxKind {
    match ty.kind() {
        TyKind::Record(id, _) if id.is_union => SyntaxKind::UnionKw,
        TyKind::Record(..) => SyntaxKind::StructKw,
        _ => SyntaxKind::EnumKw,
    }
}

/// Where `name` is declared: it is that of `field`, or lies inside that anonymous member.
fn place_of_member(mut field: &Field, name: &Name) -> Option<Place> {
    while field.name.is_none() {
        field = &field.ty.definition()?.fields[*field.ty.members()?.positions.get(name)?];
    }
    Some(field.place)
}

impl Checker<'_> {
    /// The symbol that a tag already has. `Err` if it is the tag of another kind of type.
    fn existing_tag<T>(
        &mut self,
        tagged: &Tagged<T>,
        declares: bool,
    ) -> Result<Option<SymbolId>, Ty> {
        let Some(tag) = &tagged.tag else {
            return Ok(None);
        };
        let found = if declares {
            self.in_this_scope(Namespace::Tag, &tag.name)
        } else {
            self.resolve(Namespace::Tag, &tag.name)
        };
        let Some(symbol) = found
            .map(|id| self.symbol(id).clone())
            .filter(|it| keyword_of(&it.ty) != tagged.keyword)
        else {
            return Ok(found);
        };
        let message = format!("`{}` is already the tag of `{}`", tag.name, symbol.ty);
        self.report(Code::ConflictingDeclaration, tag.node, message)
            .see(symbol.place, "the tag is declared here");
        Err(self.types.error.clone())
    }

    fn declare_tag(&mut self, tag: &Ident, ty: &Ty) -> SymbolId {
        let id = self.add_symbol(self.new_symbol(tag, SymbolKind::Tag, ty.clone()));
        self.bind(Namespace::Tag, id);
        id
    }

    fn new_record(&mut self, tagged: &Tagged<Vec<Stmt>>) -> Ty {
        let name = tagged
            .tag
            .as_ref()
            .map_or(self.item.name(self.db), |tag| &tag.name)
            .clone();
        let number = match &mut self.file {
            Some(file) => *file
                .record_counts
                .entry(name.clone())
                .and_modify(|count| *count += 1)
                .or_default(),
            None => self.next_number(),
        };
        let (is_local, has_tag, is_union) = (
            self.file.is_none(),
            tagged.tag.is_some(),
            tagged.keyword == SyntaxKind::UnionKw,
        );
        Ty::record(RecordId {
            name,
            number,
            is_local,
            has_tag,
            is_union,
        })
    }

    pub(super) fn record_type(&mut self, tagged: &Tagged<Vec<Stmt>>, stands_alone: bool) -> Ty {
        let declares = tagged.body.is_some() || stands_alone;
        let existing = match self.existing_tag(tagged, declares) {
            Ok(existing) => existing,
            Err(error) => return error,
        };
        let ty = match existing {
            Some(id) => self.completed(&self.symbol(id).ty),
            None => self.new_record(tagged),
        };
        if let Some(tag) = &tagged.tag {
            let id = existing.unwrap_or_else(|| self.declare_tag(tag, &ty));
            let role = if declares || existing.is_none() {
                Role::Declaration
            } else {
                Role::Read
            };
            self.mention(
                tag.node,
                id,
                if tagged.body.is_some() {
                    Role::Definition
                } else {
                    role
                },
            );
        }
        let (Some(entries), TyKind::Record(id, earlier)) = (&tagged.body, ty.kind()) else {
            return ty;
        };
        if earlier.is_some() || self.open_records.contains(id) {
            let (node, place) = (
                tagged.tag.as_ref().map_or(tagged.node, |tag| tag.node),
                existing.and_then(|id| self.symbol(id).place),
            );
            self.report(Code::Redefined, node, format!("`{ty}` is already defined"))
                .see(place, "the tag is declared here");
            return ty;
        }
        let attributes = self.attributes(&tagged.attributes, Default::default());
        self.open_records.push(id.clone());
        let members = self.members(entries, attributes.packed, id.is_union);
        self.open_records.pop();
        let Some(record) = Record::lay_out(
            id.is_union,
            members,
            attributes.align.unwrap_or(1),
            attributes.pack,
        )
        .map(Arc::new) else {
            return self.bad_type(
                Code::TooLarge,
                tagged.node,
                "this type's size does not fit in 63 bits",
            );
        };
        for field in &record.fields {
            if field.bits.is_some_and(|bits| bits.bytes > 8) {
                self.report(
                    Code::Unsupported,
                    field.place.node,
                    "a packed bit-field that spans nine bytes is not supported",
                );
            }
            self.mention_field(field, field.place.node, Role::Definition);
        }

        let members = self.index_members(&record);
        let defined = ty.defined_as(Some(record)).with_members(members);
        match &mut self.file {
            Some(file) => {
                _ = file
                    .records
                    .insert(id.clone(), (file.position(), defined.clone()))
            }
            None => _ = self.body.records.insert(id.clone(), defined.clone()),
        }
        defined
    }

    /// Reports the names that come twice, too.
    fn index_members(&mut self, record: &Record) -> Members {
        let mut members = Members::default();
        for (position, field) in record.fields.iter().enumerate() {
            let inner = field.ty.innermost().members();
            members.has_const |= field.ty.is_const() || inner.is_some_and(|inner| inner.has_const);

            let anonymous = inner.filter(|_| field.name.is_none());
            let inner_names = anonymous
                .into_iter()
                .flat_map(|inner| inner.positions.keys());
            for name in inner_names.chain(&field.name) {
                let first = *members.positions.entry(name.clone()).or_insert(position);
                if first != position {
                    let message = format!("there is already a member `{name}`");
                    self.report(Code::Redefined, field.place.node, message).see(
                        place_of_member(&record.fields[first], name),
                        "the earlier one is here",
                    );
                }
            }
        }
        members
    }

    pub(super) fn mention_field(&mut self, field: &Field, node: NodeId, role: Role) {
        let Some(name) = field.name.clone() else {
            return;
        };
        let id = self.fields.get(&field.place).copied().unwrap_or_else(|| {
            let kind = SymbolKind::Field {
                offset: field.offset,
                bits: field.bits,
            };
            self.add_symbol(Symbol {
                place: Some(field.place),
                ..Symbol::new(name, kind, field.ty.clone())
            })
        });
        self.fields.insert(field.place, id);
        self.mention(node, id, role);
    }

    fn members(&mut self, entries: &[Stmt], packed: bool, is_union: bool) -> Vec<Member> {
        let mut members = Vec::new();
        for entry in entries {
            let StmtKind::Declaration(declaration) = &entry.kind else {
                self.statement(entry, &mut Vec::new());
                continue;
            };
            let specified = self.specifiers(&declaration.specifiers, entry.node, false);
            if specified.storage.is_some() {
                self.report(
                    Code::BadDeclaration,
                    specified.node,
                    "a member takes no storage class",
                );
            }
            let is_anonymous = matches!(specified.ty.kind(), TyKind::Record(id, _) if !id.has_tag);
            // A typedef's name alone declares nothing.
            let is_written_out =
                matches!(declaration.specifiers.types[..], [TypeSpecifier::Record(_)]);
            if declaration.declarators.is_empty() && is_anonymous && is_written_out {
                let (ty, align, place) = (
                    specified.ty.clone(),
                    specified.attributes.align,
                    self.place(entry.node),
                );
                members.push(Member {
                    name: None,
                    ty,
                    width: None,
                    align,
                    packed,
                    place,
                });
            }
            members.extend(
                declaration
                    .declarators
                    .iter()
                    .map(|it| self.member(&specified, it, packed)),
            );
        }
        for (index, member) in members.iter().enumerate() {
            if matches!(member.ty.kind(), TyKind::Array(_, Length::Unknown))
                && (is_union || index == 0 || index + 1 < members.len())
            {
                let message =
                    "an array without a size must be the last member of a struct, after some other";
                self.report(Code::BadArraySize, member.place.node, message);
            }
        }
        members
    }

    fn member(&mut self, specified: &Specified, it: &InitDeclarator, packed: bool) -> Member {
        let (mut ty, attributes) = self.declared_type(specified, &it.declarator, &it.attributes);
        let name = it.declarator.name.as_ref();
        let node = name.map_or(it.declarator.node, |name| name.node);
        if (!ty.is_complete() || ty.has_variable_size())
            && !matches!(ty.kind(), TyKind::Array(_, Length::Unknown) | TyKind::Error)
        {
            ty = self.bad_type(
                Code::IncompleteType,
                node,
                format!("a member cannot have the type `{ty}`, whose size is not known"),
            );
        }
        let width = it.bit_width.as_ref().and_then(|width| {
            let bits = self
                .constant_integer(width, "a bit-field's width")
                .filter(|_| !ty.is_error())?;
            let (least, most) = (
                i128::from(name.is_some()),
                if ty.is_bool() {
                    1
                } else {
                    8 * i128::from(ty.size().unwrap_or(0))
                },
            );
            if ty.is_wide_integer() {
                self.report(
                    Code::Unsupported,
                    width.node,
                    format!("a bit-field of type `{ty}` is not supported"),
                );
                return None;
            }
            let problem = match () {
                () if !ty.is_integer() => {
                    format!("a bit-field must have an integer type, not `{ty}`")
                }
                () if !(least..=most).contains(&bits) => {
                    format!("this bit-field's width must be from {least} to {most}")
                }
                () => return Some(bits as u8),
            };
            self.report(Code::BadDeclaration, width.node, problem);
            None
        });
        let (name, place) = (name.map(|name| name.name.clone()), self.place(node));
        Member {
            name,
            ty,
            width,
            align: attributes.align,
            packed: packed || attributes.packed,
            place,
        }
    }

    /// An enum is the integer type that gcc gives it, under another name.
    pub(super) fn enum_type(&mut self, tagged: &Tagged<Vec<(Ident, Option<Expr>)>>) -> Ty {
        let existing = match self.existing_tag(tagged, tagged.body.is_some()) {
            Ok(existing) => existing,
            Err(error) => return error,
        };
        let alias = Name::from(format!(
            "enum {}",
            tagged.tag.as_ref().map_or("{...}", |tag| &tag.name)
        ));
        let Some(enumerators) = &tagged.body else {
            let Some(tag) = &tagged.tag else {
                return self.types.error.clone();
            };
            let Some(id) = existing else {
                let awaited = Enumeration::Awaited(tag.name.clone());
                return self
                    .types
                    .integer(IntKind::Unsigned)
                    .as_enum(awaited)
                    .aliased(alias);
            };
            self.mention(tag.node, id, Role::Read);
            return self.symbol(id).ty.clone();
        };
        let (mut next, mut least, mut most) = (0, 0, 0);
        let mut beyond_int = Vec::new();
        for (name, value) in enumerators {
            if value.is_none() && next == i128::from(i32::MAX) + 1 {
                let message = format!("the value of `{}` overflows `int`", name.name);
                self.report(Code::TooLarge, name.node, message);
            }
            let value = value
                .as_ref()
                .and_then(|value| self.constant_integer(value, "an enumerator's value"))
                .unwrap_or(next);
            let ty = if i32::try_from(value).is_ok() {
                self.types.int()
            } else {
                self.integer_holding(value.min(0), value, 4)
            };
            let symbol = Symbol {
                value: Some(Value::wrapped(value, &ty)),
                ..self.new_symbol(name, SymbolKind::Enumerator, ty)
            };
            let id = self.define(name, symbol);
            if i32::try_from(value).is_err() {
                beyond_int.push(id);
            }
            (next, least, most) = (value + 1, value.min(least), value.max(most));
        }
        // gcc ignores `aligned` on an enum.
        let attributes = self.attributes(&tagged.attributes, Default::default());
        let usual_bytes = if attributes.packed { 1 } else { 4 };
        let ty = self
            .integer_holding(least, most, attributes.mode.unwrap_or(usual_bytes))
            .as_enum(Enumeration::Defined(self.place(tagged.node)))
            .aliased(alias);

        // After the list, an enumerator that is no `int` has the enum's type.
        for id in beyond_int {
            let symbol = self.symbol_mut(id);
            symbol.value = symbol
                .value
                .and_then(|value| value.converted(&symbol.ty, &ty));
            symbol.ty = ty.clone();
            self.bind(Namespace::Ordinary, id);
        }

        if let Some(tag) = &tagged.tag {
            if let Some(earlier) = existing.map(|id| self.symbol(id).place) {
                self.report(
                    Code::Redefined,
                    tag.node,
                    format!("`{ty}` is already defined"),
                )
                .see(earlier, "the earlier one is here");
            }
            let id = self.declare_tag(tag, &ty);
            self.mention(tag.node, id, Role::Definition);
        }
        ty
    }

    fn integer_holding(&self, least: i128, most: i128, least_bytes: u64) -> Ty {
        let signed = least < 0;
        let fits = |bytes: &u64| {
            *bytes >= least_bytes && most.max(!least) < 1 << (8 * bytes - u64::from(signed))
        };
        self.integer_of_size([1, 2, 4].into_iter().find(fits).unwrap_or(8), signed)
    }
}
