//! Places, which the standard calls lvalues: `a[i]`, `*p`, `s.x` and `p->x` (C17 6.5.2, 6.5.3.2).
//!
//! A place says where a value is stored. `&` takes its address, and `=` writes to it. The typed HIR
//! has one step for each thing that the machine does, so one operator may become several:
//!
//! ```text
//! struct s { int n; struct { int x; }; } *p;
//!
//! p->x        Member(Member(Deref(p), field 1), field 0)
//! ```

use super::Use;
use crate::check::Checker;
use crate::surface::{self, Bounds, Designator, Ident, TypeName};
use crate::ty::Qualifiers;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Field, NodeId, Role, SymbolKind, Ty, TyKind};

/// One step on the way from a record to its member.
pub(crate) struct FieldStep {
    /// Among the fields of the record that has it.
    pub(crate) position: u32,
    field: Field,
}

impl Checker<'_> {
    /// `base[index]`
    pub(super) fn index(
        &mut self,
        base: &surface::Expr,
        index: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let mut pointer = self.value(base);
        let mut index = self.value(index);

        // In C, `2[a]` is `a[2]`.
        let is_reversed =
            self.body[pointer].ty.is_integer() && self.body[index].ty.pointee().is_some();
        if is_reversed && !self.is_sysy() {
            std::mem::swap(&mut pointer, &mut index);
        }

        let Some(element) = self.body[pointer].ty.pointee() else {
            return self.reject_indexing(pointer, node);
        };
        let element = self.completed(element);
        if element.signature().is_some() {
            let message = "only an array can be indexed, and this is a function";
            return self.reject(Code::ArrayRank, node, message);
        }

        let index_type = self.written_type(index);
        if index_type.is_error() {
            return self.broken(node);
        }
        if !index_type.is_integer() {
            let message = format!("an index must be an integer, not `{index_type}`");
            return self.reject(Code::BadOperand, self.node(index), message);
        }

        let Some(scaled) = self.scaled(index, &element, node) else {
            return self.broken(node);
        };
        let kind = ExprKind::Index {
            pointer,
            index: scaled.index,
            scale: scaled.scale,
        };
        self.add_place(kind, element, node)
    }

    /// Reports an index on `base`, which is neither an array nor a pointer.
    fn reject_indexing(&mut self, base: ExprId, node: NodeId) -> ExprId {
        if self.is_broken(base) {
            return self.broken(node);
        }

        let ty = self.ty(base).unqualified();
        let message = match self.body[base].kind {
            ExprKind::Index { .. } => {
                format!("this is one index too many: the element before it is `{ty}`")
            }
            _ => format!("only an array can be indexed, and this is `{ty}`"),
        };
        self.reject(Code::ArrayRank, node, message)
    }

    /// `*pointer`
    pub(crate) fn dereference(&mut self, pointer: ExprId, node: NodeId) -> ExprId {
        match self.ty(pointer).kind() {
            TyKind::Pointer(pointee) => {
                self.add_place(ExprKind::Deref(pointer), self.completed(pointee), node)
            }
            TyKind::Error => self.broken(node),
            _ => {
                let message = format!("`*` needs a pointer, not `{}`", self.written_type(pointer));
                self.reject(Code::BadOperand, node, message)
            }
        }
    }

    /// `base.name`, or `base->name` if `arrow`. The name is missing while the user is typing it.
    pub(super) fn member_access(
        &mut self,
        base: &surface::Expr,
        name: Option<&Ident>,
        arrow: bool,
        node: NodeId,
    ) -> ExprId {
        let mut place = if arrow {
            self.value(base)
        } else {
            self.expr(base)
        };
        if self.is_broken(place) {
            return self.broken(node);
        }
        if let Some(message) = member_access_problem(&self.body[place].ty, arrow) {
            return self.reject(Code::BadOperand, node, message);
        }
        if arrow {
            place = self.dereference(place, self.node(place));
        }

        let record = self.ty(place);
        if record.is_atomic() {
            let message = "an access to a member of an atomic struct is not atomic; copy it first";
            self.warn_in_c(Code::BadOperand, node, message);
        }
        let Some(path) = name.and_then(|name| self.field_path(&record, name)) else {
            return self.broken(node);
        };
        for FieldStep { position, field } in path {
            // A member of a `const` struct is `const`. One of an atomic struct is not atomic.
            let inherited = Qualifiers {
                is_atomic: false,
                ..self.body[place].ty.qualifiers()
            };
            let mut ty = field.ty.qualified(inherited);
            if let Some(bits) = field.bits {
                ty = ty.narrowed(bits.width);
            }

            let kind = ExprKind::Member {
                base: place,
                field: position,
            };
            place = self.add_place(kind, ty, node);
        }
        place
    }

    /// The way from `record` to its member `name`, through any anonymous members. `None` after an
    /// error.
    pub(crate) fn field_path(&mut self, record: &Ty, name: &Ident) -> Option<Vec<FieldStep>> {
        let position_in = |owner: &Ty| owner.members()?.positions.get(&name.name).copied();
        if position_in(record).is_none() {
            self.report_no_member(record, name);
            return None;
        }

        let mut path = Vec::new();
        let mut owner = record;
        loop {
            let position = position_in(owner)?;
            let field = &owner.definition()?.fields[position];
            path.push(FieldStep {
                position: position as u32,
                field: field.clone(),
            });

            if field.name.is_some() {
                self.mention_field(field, name.node, Role::Read);
                return Some(path);
            }
            owner = &field.ty;
        }
    }

    fn report_no_member(&mut self, ty: &Ty, name: &Ident) {
        match ty.kind() {
            TyKind::Error => {}
            TyKind::Record(_, None) => {
                let message = format!("`{ty}` is not defined yet");
                self.report(Code::IncompleteType, name.node, message);
            }
            _ => {
                let message = format!("`{}` has no member `{}`", ty.unqualified(), name.name);
                self.report(Code::NoSuchMember, name.node, message);
            }
        }
    }

    /// `&place`
    pub(crate) fn address_of(&mut self, place: ExprId, node: NodeId) -> ExprId {
        if !self.is_place(place) {
            let message = "`&` needs something that is stored, not a computed value";
            return self.reject(Code::BadOperand, node, message);
        }
        if self.is_bit_field(place) {
            return self.reject(Code::BadOperand, node, "a bit-field has no address");
        }
        if self.is_in_register(place) {
            return self.reject(
                Code::BadOperand,
                node,
                "a `register` variable has no address",
            );
        }

        let ty = self.types.pointer(&self.body[place].ty);
        self.add(
            ExprKind::AddressOf {
                place,
                implicit: false,
            },
            ty,
            node,
        )
    }

    /// `offsetof(T, a.b[2])`, which is checked as `(size_t)&((T *)0)->a.b[2]`.
    pub(super) fn offset_of(
        &mut self,
        ty: &TypeName,
        designators: &[Designator],
        node: NodeId,
    ) -> ExprId {
        let ty = self.type_name(ty);
        let null = self.integer(0, self.types.pointer(&ty), node);
        let mut place = self.dereference(null, node);

        for designator in designators {
            let ty = self.ty(place);
            match (designator, ty.kind()) {
                (_, TyKind::Error) => return self.broken(node),
                (Designator::Field(name), _) => {
                    let Some(path) = self.field_path(&ty, name) else {
                        return self.broken(node);
                    };
                    for FieldStep { position, field } in path {
                        let kind = ExprKind::Member {
                            base: place,
                            field: position,
                        };
                        place = self.add(kind, field.ty, node);
                    }
                }
                (Designator::Index(bounds), TyKind::Array(element, _)) => {
                    place = self.designated_element(place, element, bounds, node);
                }
                (Designator::Index(_), _) => {
                    let message = format!("only an array can be indexed, and this is `{ty}`");
                    return self.reject(Code::ArrayRank, node, message);
                }
            }
        }

        let address = self.address_of(place, node);
        self.cast(address, &self.types.size(), node)
    }

    fn designated_element(
        &mut self,
        array: ExprId,
        element: &Ty,
        bounds: &Bounds,
        node: NodeId,
    ) -> ExprId {
        let pointer = self.decayed(array);
        let index = self.value(&bounds.first);
        let index = self.coerce(index, &self.types.difference(), Use::Assignment);

        let scale = element.size().unwrap_or(0) as i64;
        self.add(
            ExprKind::Index {
                pointer,
                index,
                scale,
            },
            element.clone(),
            node,
        )
    }

    pub(crate) fn is_place(&self, expr: ExprId) -> bool {
        match self.body[expr].kind {
            // `f().x` is not a place, since `f()` is not.
            ExprKind::Member { base, .. } => self.is_place(base),
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::String(_)
            | ExprKind::Deref(_)
            | ExprKind::Index { .. }
            | ExprKind::CompoundLiteral(..) => true,
            _ => false,
        }
    }

    /// The field that `expr` selects, if it selects one.
    pub(crate) fn field(&self, expr: ExprId) -> Option<&Field> {
        let ExprKind::Member { base, field } = self.body[expr].kind else {
            return None;
        };
        self.body[base].ty.definition()?.fields.get(field as usize)
    }

    pub(crate) fn is_bit_field(&self, expr: ExprId) -> bool {
        self.field(expr).is_some_and(|field| field.bits.is_some())
    }

    /// Whether the place that has just been checked is a `register` variable or a member of one.
    fn is_in_register(&self, mut place: ExprId) -> bool {
        while let ExprKind::Member { base, .. } = self.body[place].kind {
            place = base;
        }
        let local = match self.body[place].kind {
            ExprKind::Local(local) => local,
            ExprKind::Global(symbol) => return self.symbol(symbol).register.is_some(),
            _ => return false,
        };

        // Only the symbol knows of `register`. It is the last one mentioned that is not a field.
        let mentions = self.body.facts.mentions.iter().rev();
        let variable = mentions
            .map(|mention| &self.symbol(mention.symbol).kind)
            .find(|kind| !matches!(kind, SymbolKind::Field { .. }));
        matches!(variable, Some(&SymbolKind::Local { id, is_register: true, .. }) if id == local)
    }
}

/// What is wrong with `.`, or with `->` if `arrow`, after an expression of type `ty`.
fn member_access_problem(ty: &Ty, arrow: bool) -> Option<String> {
    let is_record = |ty: &Ty| matches!(ty.kind(), TyKind::Record(..));

    if is_record(ty) {
        arrow.then(|| format!("`{ty}` is not a pointer; use `.`"))
    } else if ty.pointee().is_some_and(is_record) {
        (!arrow).then(|| format!("`{ty}` is a pointer; use `->`"))
    } else {
        Some(format!("`{ty}` has no members"))
    }
}
