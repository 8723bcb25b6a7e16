//! Expressions: names, elements, members, and the forms that hold types.

use glassc_syntax::Name;

use super::Checker;
use crate::file_scope::last_meaning;
use crate::surface::{self, Designator, Ident, TypeName};
use crate::symbol::Namespace;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Field, IntKind, NodeId, Role, SymbolKind, Ty, TyKind, Value};

impl Checker<'_> {
    /// An expression as it is written: it may be a place, an array or `void`.
    pub(super) fn expr(&mut self, expr: &surface::Expr) -> ExprId {
        use surface::ExprKind as Written;
        let node = expr.node;
        match &expr.kind {
            Written::Missing => self.broken(node),
            Written::Number(text) => self.number(text, node),
            Written::Character(text) => self.character(text, node),
            Written::String(tokens) => self.string(tokens, node),
            Written::Name(name) => self.name(name, node, Role::Read),
            Written::Block(block) => self.block_expression(block, node),
            Written::Chain(steps) => self.chain(steps, node),
            Written::Comma(operands) => {
                let operands = operands
                    .iter()
                    .map(|operand| self.effect(operand))
                    .collect();
                self.sequence(operands, node)
            }
            Written::Assign(operator, parts) => {
                self.assignment(*operator, &parts[0], &parts[1], node)
            }
            Written::Conditional(parts) => {
                self.conditional(&parts.0, parts.1.as_ref(), &parts.2, node)
            }
            Written::Prefix(operator, operand) => self.prefix(*operator, operand, node),
            Written::LabelAddress(label) => self.label_address(label, node),
            Written::Postfix(operator, operand) => self.step(*operator, operand, true, node),
            Written::Cast(parts) => self.after_lengths(node, |this| {
                let (ty, operand) = (this.type_name(&parts.0), this.expr(&parts.1));
                this.cast(operand, &ty, node)
            }),
            Written::Measure(keyword, operand) => {
                self.after_lengths(node, |this| this.measure(*keyword, operand, node))
            }
            Written::Call(parts) => self.call(&parts[0], &parts[1..], node),
            Written::Index(parts) => self.index(&parts[0], &parts[1], node),
            Written::Member { arrow, parts } => {
                self.member_access(&parts.0, parts.1.as_ref(), *arrow, node)
            }
            Written::CompoundLiteral(parts) => {
                self.after_lengths(node, |this| this.compound_literal(&parts.0, &parts.1, node))
            }
            Written::Generic(parts) => {
                self.without_lengths(|this| this.generic_selection(&parts.0, &parts.1, node))
            }
            Written::VaArg(parts) => {
                self.after_lengths(node, |this| this.next_argument(&parts.0, &parts.1, node))
            }
            Written::Offsetof(parts) => {
                self.after_lengths(node, |this| this.offset_of(&parts.0, &parts.1, node))
            }
            Written::TypesCompatible(types) => {
                let [a, b] =
                    self.without_lengths(|this| types.each_ref().map(|ty| this.type_name(ty)));
                self.integer(a.matches_unqualified(&b), self.types.int(), node)
            }
        }
    }

    pub(super) fn sequence(&mut self, operands: Vec<ExprId>, node: NodeId) -> ExprId {
        let ty = operands.last().map_or(self.types.error.clone(), |&last| {
            self.ty(last).unqualified()
        });
        self.add(ExprKind::Comma(operands.into()), ty, node)
    }

    pub(super) fn name(&mut self, name: &Name, node: NodeId, role: Role) -> ExprId {
        let Some(id) = self.resolve(Namespace::Ordinary, name) else {
            return self.unknown_name(name, node);
        };
        self.mention(node, id, role);
        let symbol = self.symbol(id).clone();
        if let Some(part) = symbol
            .in_header
            .then(|| unsupported_part(&symbol.ty))
            .flatten()
        {
            return self.reject(
                Code::Unsupported,
                node,
                format!("`{name}` uses `{part}`, which is not supported"),
            );
        }
        let (ty, value) = (
            self.completed(&symbol.ty),
            symbol.value.filter(|_| self.folds_const),
        );
        match symbol.kind {
            _ if ty.is_error() => self.broken(node),
            SymbolKind::Local { id, .. } => self.add_folded(ExprKind::Local(id), ty, node, value),
            SymbolKind::Object(_) | SymbolKind::Function(_) => {
                self.add_folded(ExprKind::Global(id), ty, node, value)
            }
            SymbolKind::Enumerator => self.add_folded(ExprKind::Constant, ty, node, symbol.value),
            // It is never evaluated.
            SymbolKind::PrototypeParameter => self.add(ExprKind::Operand, ty, node),
            _ => self.reject(
                Code::BadOperand,
                node,
                format!("`{name}` is a type, not a value"),
            ),
        }
    }

    fn unknown_name(&mut self, name: &Name, node: NodeId) -> ExprId {
        if matches!(
            name.as_str(),
            "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__"
        ) {
            let units = self.item.name(self.db).bytes().map(u32::from).collect();
            return self.string_of(units, self.types.integer(IntKind::Char), node);
        }
        let later = self
            .file
            .is_none()
            .then(|| {
                last_meaning(self.db, self.item.unit(self.db), name.clone())
                    .as_ref()?
                    .place
            })
            .flatten();
        let message = if later.is_some() {
            format!("`{name}` is used before its declaration")
        } else {
            format!("`{name}` is not declared")
        };
        self.report_undeclared(name, node, message);
        self.body
            .facts
            .findings
            .last_mut()
            .map(|finding| finding.see(later, "it is declared here; move this above its use"));
        self.broken(node)
    }

    fn index(&mut self, base: &surface::Expr, index: &surface::Expr, node: NodeId) -> ExprId {
        let (mut pointer, mut index) = (self.value(base), self.value(index));
        if self.body[index].ty.pointee().is_some()
            && self.body[pointer].ty.is_integer()
            && !self.is_sysy()
        {
            (pointer, index) = (index, pointer);
        }
        let (base_type, index_type) = (self.ty(pointer), self.written_type(index));
        let Some(element) = base_type.pointee() else {
            let message = match self.body[pointer].kind {
                _ if base_type.is_error() => return self.broken(node),
                ExprKind::Index { .. } => {
                    format!(
                        "this is one index too many: the element before it is `{}`",
                        base_type.unqualified()
                    )
                }
                _ => format!(
                    "only an array can be indexed, and this is `{}`",
                    base_type.unqualified()
                ),
            };
            return self.reject(Code::ArrayRank, node, message);
        };
        let element = self.completed(element);
        match () {
            () if element.signature().is_some() => {
                return self.reject(
                    Code::ArrayRank,
                    node,
                    "only an array can be indexed, and this is a function",
                );
            }
            () if index_type.is_error() => return self.broken(node),
            () if !index_type.is_integer() => {
                return self.reject(
                    Code::BadOperand,
                    self.node(index),
                    format!("an index must be an integer, not `{index_type}`"),
                );
            }
            () => {}
        }
        let Some((index, scale)) = self.scaled(index, &element, node) else {
            return self.broken(node);
        };
        let kind = ExprKind::Index {
            pointer,
            index,
            scale,
        };
        self.add_place(kind, element, node)
    }

    /// An index as a `ptrdiff_t`, and the number of bytes that one step of it covers.
    pub(super) fn scaled(
        &mut self,
        index: ExprId,
        element: &Ty,
        node: NodeId,
    ) -> Option<(ExprId, i64)> {
        let difference = self.types.difference();
        let index = self.convert(index, &difference);
        if let Some(size) = element
            .size()
            .or((element.is_void() || element.signature().is_some()).then_some(1))
        {
            return Some((index, size as i64));
        }
        if !element.is_complete() {
            self.report(
                Code::IncompleteType,
                node,
                format!("this needs the size of `{element}`, which is not known"),
            );
            return None;
        }
        let size = self.size_of(element, node);
        let size = self.convert(size, &difference);
        Some((
            self.arithmetic(crate::typed::BinaryOp::Multiply, index, size, node),
            1,
        ))
    }

    pub(super) fn dereference(&mut self, pointer: ExprId, node: NodeId) -> ExprId {
        match self.ty(pointer).kind() {
            TyKind::Pointer(pointee) => {
                self.add_place(ExprKind::Deref(pointer), self.completed(pointee), node)
            }
            TyKind::Error => self.broken(node),
            _ => self.reject(
                Code::BadOperand,
                node,
                format!("`*` needs a pointer, not `{}`", self.written_type(pointer)),
            ),
        }
    }

    /// The field that `expr` selects, if it selects one.
    pub(super) fn field(&self, expr: ExprId) -> Option<&Field> {
        let ExprKind::Member { base, field } = self.body[expr].kind else {
            return None;
        };
        self.body[base].ty.definition()?.fields.get(field as usize)
    }

    pub(super) fn is_bit_field(&self, expr: ExprId) -> bool {
        self.field(expr).is_some_and(|field| field.bits.is_some())
    }

    fn member_access(
        &mut self,
        base: &surface::Expr,
        name: Option<&Ident>,
        arrow: bool,
        node: NodeId,
    ) -> ExprId {
        let mut base = if arrow {
            self.value(base)
        } else {
            self.expr(base)
        };
        let ty = self.ty(base);
        let is_record = |ty: &Ty| matches!(ty.kind(), TyKind::Record(..));
        match (arrow, is_record(&ty), ty.pointee().is_some_and(is_record)) {
            _ if ty.is_error() => return self.broken(node),
            (true, _, true) => base = self.dereference(base, self.node(base)),
            (false, true, _) => {}
            (true, true, _) => {
                return self.reject(
                    Code::BadOperand,
                    node,
                    format!("`{ty}` is not a pointer; use `.`"),
                );
            }
            (false, _, true) => {
                return self.reject(
                    Code::BadOperand,
                    node,
                    format!("`{ty}` is a pointer; use `->`"),
                );
            }
            _ => return self.reject(Code::BadOperand, node, format!("`{ty}` has no members")),
        }
        let Some(path) = name.and_then(|name| self.field_path(&self.ty(base), name)) else {
            return self.broken(node);
        };
        for (position, field) in path {
            let ty = field.ty.qualified(self.body[base].ty.qualifiers());
            let ty = field
                .bits
                .map_or(ty.clone(), |bits| ty.narrowed(bits.width));
            base = self.add_place(
                ExprKind::Member {
                    base,
                    field: position as u32,
                },
                ty,
                node,
            );
        }
        base
    }

    /// The fields that lead from `ty` to its member `name`, each with its position.
    pub(super) fn field_path(&mut self, ty: &Ty, name: &Ident) -> Option<Vec<(usize, Field)>> {
        let position_in = |owner: &Ty| owner.members()?.positions.get(&name.name).copied();
        if position_in(ty).is_none() {
            match ty.kind() {
                TyKind::Error => {}
                TyKind::Record(_, None) => {
                    _ = self.report(
                        Code::IncompleteType,
                        name.node,
                        format!("`{ty}` is not defined yet"),
                    )
                }
                _ => {
                    _ = self.report(
                        Code::NoSuchMember,
                        name.node,
                        format!("`{}` has no member `{}`", ty.unqualified(), name.name),
                    )
                }
            }
            return None;
        }

        let mut path: Vec<(usize, Field)> = Vec::new();
        while path.last().is_none_or(|(_, field)| field.name.is_none()) {
            let owner = path.last().map_or(ty, |(_, field)| &field.ty);
            let position = position_in(owner)?;
            path.push((position, owner.definition()?.fields[position].clone()));
        }
        self.mention_field(&path.last()?.1, name.node, Role::Read);
        Some(path)
    }

    fn offset_of(&mut self, ty: &TypeName, designators: &[Designator], node: NodeId) -> ExprId {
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
                    for (position, field) in path {
                        place = self.add(
                            ExprKind::Member {
                                base: place,
                                field: position as u32,
                            },
                            field.ty,
                            node,
                        );
                    }
                }
                (Designator::Index(bounds), TyKind::Array(element, _)) => {
                    let (pointer, index) = (self.decayed(place), self.value(&bounds.first));
                    let index = self.coerce(
                        index,
                        &self.types.difference(),
                        super::conversions::Use::Assignment,
                    );
                    let scale = element.size().unwrap_or(0) as i64;
                    place = self.add(
                        ExprKind::Index {
                            pointer,
                            index,
                            scale,
                        },
                        element.clone(),
                        node,
                    );
                }
                _ => {
                    return self.reject(
                        Code::ArrayRank,
                        node,
                        format!("only an array can be indexed, and this is `{ty}`"),
                    );
                }
            }
        }
        let address = self.address_of(place, node);
        self.cast(address, &self.types.size(), node)
    }

    fn generic_selection(
        &mut self,
        selector: &surface::Expr,
        arms: &[(Option<TypeName>, surface::Expr)],
        node: NodeId,
    ) -> ExprId {
        let selector = self.effect(selector);
        let wanted = self
            .types
            .of_own_width(&self.body[selector].ty)
            .unqualified();
        let (mut chosen, mut default) = (None, None);
        let mut listed: Vec<Ty> = Vec::new();
        for (name, value) in arms {
            let ty = name.as_ref().map(|name| self.type_name(name));
            let value = self.expr(value);
            let Some(ty) = ty else {
                if default.replace(value).is_some() {
                    return self.reject(
                        Code::BadOperand,
                        node,
                        "this `_Generic` has two `default` arms",
                    );
                }
                continue;
            };

            if ty.is_error() {
                return self.broken(node);
            }
            if !ty.is_complete() || ty.is_variably_modified() {
                let message =
                    format!("an arm of `_Generic` needs a type of fixed size, not `{ty}`");
                return self.reject(Code::IncompleteType, node, message);
            }

            let is_second_fit = ty.matches(&wanted) && chosen.replace(value).is_some();
            if (is_second_fit && !wanted.is_error())
                || listed.iter().any(|earlier| earlier.matches(&ty))
            {
                return self.reject(
                    Code::BadOperand,
                    node,
                    format!("two arms of this `_Generic` fit `{ty}`"),
                );
            }
            listed.push(ty);
        }

        match chosen.or(default) {
            _ if wanted.is_error() => self.broken(node),
            Some(value) => value,
            None => self.reject(
                Code::BadOperand,
                node,
                format!("no arm of this `_Generic` fits `{wanted}`"),
            ),
        }
    }

    /// Runs `check` with `const` variables counting as constants, if `enable`.
    pub(super) fn folding_const<T>(
        &mut self,
        enable: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.folds_const;
        self.folds_const |= enable;
        let result = check(self);
        self.folds_const = outer;
        result
    }

    pub(super) fn constant_integer(&mut self, expr: &surface::Expr, what: &str) -> Option<i128> {
        let value = self.value(expr);
        match (self.ty(value), self.body.constant(value)) {
            (ty, _) if ty.is_error() => {}
            (ty, _) if !ty.is_integer() => {
                _ = self.report(
                    Code::NotConstant,
                    expr.node,
                    format!("{what} must be an integer, not `{ty}`"),
                )
            }
            (ty, Some(Value::Int(value)))
                if value.unsigned_abs() >> 64 != 0 || (value < 0 && !ty.is_signed()) =>
            {
                _ = self.report(
                    Code::TooLarge,
                    expr.node,
                    format!("{what} must fit in 64 bits"),
                )
            }
            (_, Some(Value::Int(value))) => return Some(value),
            _ => self.report_not_constant(value, what),
        }
        None
    }
}

fn unsupported_part(ty: &Ty) -> Option<&Name> {
    match ty.signature() {
        Some(it) => it
            .result
            .unsupported_part()
            .or_else(|| it.parameters.iter().find_map(|it| it.ty.unsupported_part())),
        None => ty.unsupported_part(),
    }
}
