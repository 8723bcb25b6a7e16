//! Objects without a name: compound literals, such as `(struct point){1, 2}` (C17 6.5.2.5).
//!
//! Inside a function such an object is a local. At file scope it is a static object. GNU C's cast
//! to a union is short for one: `(union number)1.5` is `(union number){.real = 1.5}`.

use super::cursor::Cursor;
use super::{Given, Initialized};
use crate::check::Checker;
use crate::file_scope::Effect;
use crate::surface::{self, TypeName};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Symbol, SymbolKind, Ty};

impl Checker<'_> {
    pub(crate) fn compound_literal(
        &mut self,
        ty: &TypeName,
        list: &surface::Initializer,
        node: NodeId,
    ) -> ExprId {
        let mut ty = self.type_name(ty);
        if ty.has_variable_size() || !(ty.is_complete() || ty.is_array()) {
            let message = format!("a compound literal needs a fixed size, and `{ty}` has none");
            ty = self.bad_type(Code::IncompleteType, node, message);
        }

        let given = self.given(&ty, list);
        self.unnamed_object(&ty, given, node)
    }

    /// `None` unless `to` is a union with a member of the operand's type.
    pub(crate) fn cast_to_union(
        &mut self,
        operand: ExprId,
        to: &Ty,
        node: NodeId,
    ) -> Option<ExprId> {
        let union = to.definition().filter(|record| record.is_union)?;
        let position = union.fields.iter().position(|field| {
            field.bits.is_none() && field.ty.matches_unqualified(&self.body[operand].ty)
        })?;

        let mut member = Cursor::new(to.clone());
        member.select_one(position as u64);
        let value = self.given_by_value(&union.fields[position].ty, operand);
        let mut given = Given::nothing();
        given.set(&[member], &value);

        Some(self.unnamed_object(&to.unqualified(), given, node))
    }

    fn unnamed_object(&mut self, ty: &Ty, given: Given, node: NodeId) -> ExprId {
        let mut object = self.laid_out(ty, &given, node);
        object.ty = self.within_size_limit(&object.ty, node);

        let literal = if self.in_body() {
            let local = self.new_local("".into(), object.ty.clone(), node);
            let kind = ExprKind::CompoundLiteral(local, Box::new(object.initializer));
            self.add(kind, object.ty, node)
        } else {
            self.static_literal(object, node)
        };

        // In the initialiser of a static object, the literal may stand for its value or its list.
        if self.in_static_initializer && !self.is_broken(literal) {
            if let Given::Value(value) = given {
                self.fold(literal, self.body.constant(value));
            }
            self.static_literals.insert(literal, given);
        }
        literal
    }

    fn static_literal(&mut self, object: Initialized, node: NodeId) -> ExprId {
        let needed_as = Some("a compound literal outside a function");
        let Some(data) = self.static_data(&object.initializer, needed_as) else {
            return self.broken(node);
        };

        let kind = SymbolKind::Object(self.private_link("literal"));
        let id = self.add_symbol(Symbol {
            table: Some(data.clone()),
            ..Symbol::new("".into(), kind, object.ty.clone())
        });

        let mut stored = self.object(id, data, None, node);
        stored.size += object.tail;
        if let Some(file) = &mut self.file {
            file.apply(Effect::AddLiteral(Box::new(stored)));
        }
        self.add(ExprKind::Global(id), object.ty, node)
    }
}
