//! Structs and unions, which are together called records (C17 6.7.2.1).
//!
//! For `struct point { int x, y : 4; }`, this declares the tag, checks each member, asks
//! [`Record::lay_out`] for the offsets, and records the definition.

use std::sync::Arc;

use glassc_syntax::{Name, SyntaxKind};

use super::specifiers::{Specified, TagUse};
use crate::check::Checker;
use crate::check::attributes::{Attributes, Subject};
use crate::file_scope::Effect;
use crate::surface::{Declaration, Expr, InitDeclarator, Stmt, StmtKind, Tagged, TypeSpecifier};
use crate::ty::layout::{Member, Members};
use crate::{
    Code, Field, Length, NodeId, Place, Record, RecordId, Role, Symbol, SymbolKind, Ty, TyKind,
};

/// The most bytes that one access to a bit-field can cover.
const MAX_BIT_FIELD_BYTES: u8 = 8;

impl Checker<'_> {
    /// `struct tag`, `struct tag { ... }` or `struct { ... }`, and the same with `union`.
    pub(super) fn record_type(&mut self, tagged: &Tagged<Vec<Stmt>>, tag_use: TagUse) -> Ty {
        let Ok(existing) = self.existing_tag(tagged, tag_use) else {
            return self.types.error.clone();
        };
        let ty = match existing {
            Some(id) => self.completed(&self.symbol(id).ty),
            None => self.new_record(tagged),
        };

        if let Some(tag) = &tagged.tag {
            let role = if tagged.body.is_some() {
                Role::Definition
            } else if tag_use == TagUse::Declares || existing.is_none() {
                Role::Declaration
            } else {
                Role::Read
            };
            let id = existing.unwrap_or_else(|| self.declare_tag(tag, &ty));
            self.mention(tag.node, id, role);
        }

        let (Some(entries), TyKind::Record(id, earlier)) = (&tagged.body, ty.kind()) else {
            return ty;
        };
        if earlier.is_some() || self.open_records.contains(id) {
            let node = tagged.tag.as_ref().map_or(tagged.node, |tag| tag.node);
            let declared = existing.and_then(|id| self.symbol(id).place);
            self.report(Code::Redefined, node, format!("`{ty}` is already defined"))
                .see(declared, "the tag is declared here");
            return ty;
        }

        let attributes = self.attributes(&tagged.attributes, Attributes::default());
        let Some(record) = self.lay_out_record(id, &attributes, entries) else {
            let message = "this type's size does not fit in 63 bits";
            return self.bad_type(Code::TooLarge, tagged.node, message);
        };

        let mut defined = self.with_definition(&ty, record);
        if attributes.is_transparent_union {
            defined = self.transparent_union(defined, tagged.node);
        }
        self.remember_record(id, &defined);
        defined
    }

    /// A new incomplete type. Its number tells it from other records that have the same name.
    fn new_record(&mut self, tagged: &Tagged<Vec<Stmt>>) -> Ty {
        let name = match &tagged.tag {
            Some(tag) => tag.name.clone(),
            None => self.item.name(self.db).clone(),
        };
        let number = match &mut self.file {
            Some(file) => file.next_record_number(&name),
            None => self.next_number(),
        };

        Ty::record(RecordId {
            name,
            number,
            is_local: self.in_body(),
            has_tag: tagged.tag.is_some(),
            is_union: tagged.keyword == SyntaxKind::UnionKw,
        })
    }

    /// Checks the members and gives them their offsets. `None` if the record is too large.
    fn lay_out_record(
        &mut self,
        id: &RecordId,
        attributes: &Attributes,
        entries: &[Stmt],
    ) -> Option<Record> {
        let mut members = Vec::new();
        self.open_records.push(id.clone());
        for entry in entries {
            match &entry.kind {
                StmtKind::Declaration(declaration) => {
                    self.member_declaration(declaration, entry.node, &mut members)
                }
                // Such as a static assertion.
                _ => self.statement(entry, &mut Vec::new()),
            }
        }
        self.open_records.pop();

        for member in &mut members {
            member.packed |= attributes.packed;
        }
        self.check_flexible_arrays(id, &members);

        let align = attributes.align.unwrap_or(1);
        Record::lay_out(id.is_union, members, align, attributes.pack)
    }

    /// The incomplete type `ty`, with `record` as its definition.
    fn with_definition(&mut self, ty: &Ty, record: Record) -> Ty {
        for field in &record.fields {
            if field
                .bits
                .is_some_and(|bits| bits.bytes > MAX_BIT_FIELD_BYTES)
            {
                let message = "a packed bit-field that spans nine bytes is not supported";
                self.report(Code::Unsupported, field.place.node, message);
            }
            self.mention_field(field, field.place.node, Role::Definition);
        }

        let members = self.index_members(&record);
        ty.defined_as(Some(Arc::new(record))).with_members(members)
    }

    fn remember_record(&mut self, id: &RecordId, defined: &Ty) {
        if let Some(file) = &mut self.file {
            file.apply(Effect::DefineRecord(Box::new((
                id.clone(),
                defined.clone(),
            ))));
        } else {
            self.body.records.insert(id.clone(), defined.clone());
        }
    }

    fn member_declaration(
        &mut self,
        declaration: &Declaration,
        node: NodeId,
        members: &mut Vec<Member>,
    ) {
        let specified = self.specifiers(&declaration.specifiers, node);
        if specified.storage.is_some() {
            let message = "a member takes no storage class";
            self.report(Code::BadDeclaration, specified.node, message);
        }

        // `struct { int a; };` is an anonymous member. A typedef's name alone declares nothing.
        let has_no_tag = matches!(specified.ty.kind(), TyKind::Record(id, _) if !id.has_tag);
        let is_written_out = matches!(declaration.specifiers.types[..], [TypeSpecifier::Record(_)]);
        if declaration.declarators.is_empty() && has_no_tag && is_written_out {
            members.push(Member {
                name: None,
                ty: specified.ty.clone(),
                width: None,
                align: specified.attributes.align,
                packed: false,
                place: self.place(node),
            });
        }

        for syntax in &declaration.declarators {
            members.push(self.member(&specified, syntax));
        }
    }

    fn member(&mut self, specified: &Specified, syntax: &InitDeclarator) -> Member {
        let declarator = &syntax.declarator;
        let name = declarator.name.as_ref();
        let node = name.map_or(declarator.node, |name| name.node);

        let (mut ty, attributes) = self.declared_type(specified, declarator, &syntax.attributes);
        self.check_subject(&attributes, Subject::Part, node);

        let has_fixed_size = ty.is_complete() && !ty.has_variable_size();
        if !has_fixed_size && !is_flexible_array(&ty) {
            let message = format!("a member cannot have the type `{ty}`, whose size is not known");
            ty = self.bad_type(Code::IncompleteType, node, message);
        }

        // Only a bit-field without a name may have the width 0.
        let least_width = if name.is_some() { 1 } else { 0 };
        let width = match &syntax.bit_width {
            Some(width) => self.bit_field_width(width, &ty, least_width),
            None => None,
        };

        Member {
            name: name.map(|name| name.name.clone()),
            ty,
            width,
            align: attributes.align,
            packed: attributes.packed,
            place: self.place(node),
        }
    }

    /// `None` after an error.
    fn bit_field_width(&mut self, written: &Expr, ty: &Ty, least: i128) -> Option<u8> {
        let width = self.constant_integer(written, "a bit-field's width")?;
        if ty.is_error() {
            return None;
        }

        if ty.is_wide_integer() {
            let message = format!("a bit-field of type `{ty}` is not supported");
            self.report(Code::Unsupported, written.node, message);
            return None;
        }
        if ty.is_atomic() {
            let message = "a bit-field cannot be `_Atomic`";
            self.report(Code::BadDeclaration, written.node, message);
            return None;
        }
        if !ty.is_integer() {
            let message = format!("a bit-field must have an integer type, not `{ty}`");
            self.report(Code::BadDeclaration, written.node, message);
            return None;
        }

        let most = if ty.is_bool() {
            1
        } else {
            8 * i128::from(ty.size().unwrap_or(0))
        };
        if !(least..=most).contains(&width) {
            let message = format!("this bit-field's width must be from {least} to {most}");
            self.report(Code::BadDeclaration, written.node, message);
            return None;
        }
        Some(width as u8)
    }

    fn check_flexible_arrays(&mut self, id: &RecordId, members: &[Member]) {
        for (index, member) in members.iter().enumerate() {
            let may_be_flexible = !id.is_union && index > 0 && index + 1 == members.len();
            if is_flexible_array(&member.ty) && !may_be_flexible {
                let message =
                    "an array without a size must be the last member of a struct, after some other";
                self.report(Code::BadArraySize, member.place.node, message);
            }
        }
    }

    /// Makes the table from a member's name to its field, and reports the names that come twice.
    /// The members of an anonymous member count as the record's own.
    fn index_members(&mut self, record: &Record) -> Members {
        let mut members = Members::default();

        for (position, field) in record.fields.iter().enumerate() {
            let inner = field.ty.innermost().members();
            members.has_const |= field.ty.is_const() || inner.is_some_and(|inner| inner.has_const);
            members.has_volatile |= field.ty.has_volatile_part();

            let anonymous = inner.filter(|_| field.name.is_none());
            let inner_names = anonymous
                .into_iter()
                .flat_map(|inner| inner.positions.keys());
            for name in inner_names.chain(&field.name) {
                let first = *members.positions.entry(name.clone()).or_insert(position);
                if first != position {
                    let earlier = place_of_member(&record.fields[first], name);
                    let message = format!("there is already a member `{name}`");
                    self.report(Code::Redefined, field.place.node, message)
                        .see(earlier, "the earlier one is here");
                }
            }
        }
        members
    }

    /// Records a mention of a field. The item's first mention of it makes its symbol.
    pub(crate) fn mention_field(&mut self, field: &Field, node: NodeId, role: Role) {
        let Some(name) = &field.name else {
            return;
        };
        if let Some(&id) = self.fields.get(&field.place) {
            self.mention(node, id, role);
            return;
        }

        let kind = SymbolKind::Field {
            offset: field.offset,
            bits: field.bits,
        };
        let id = self.add_symbol(Symbol {
            place: Some(field.place),
            ..Symbol::new(name.clone(), kind, field.ty.clone())
        });
        self.fields.insert(field.place, id);
        self.mention(node, id, role);
    }
}

/// Whether a member of this type is a flexible array member, as `int rest[];` is.
fn is_flexible_array(ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Array(_, Length::Unknown))
}

/// Where `name` is declared: it is that of `field`, or lies inside that anonymous member.
fn place_of_member(mut field: &Field, name: &Name) -> Option<Place> {
    while field.name.is_none() {
        let position = *field.ty.members()?.positions.get(name)?;
        field = &field.ty.definition()?.fields[position];
    }
    Some(field.place)
}
