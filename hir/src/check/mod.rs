//! The type checker. One checker reads one item: a declaration or a header for the file scope, or a body.
//!
//! Whatever has been reported gets the error type, and nothing more is said of an expression that has it. That is
//! how one mistake gives one error.

mod addresses;
mod attributes;
mod builtins;
mod calls;
mod compound_literals;
mod constant_objects;
mod conversions;
mod declarations;
mod expressions;
mod formats;
mod functions;
mod given;
mod initializers;
mod literals;
mod operators;
mod records;
mod scopes;
mod statement_expressions;
mod statements;
mod static_data;
mod types;
mod variable_lengths;

use std::num::NonZeroU32;
use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use crate::file_scope::FileScope;
use crate::ty::Types;
use crate::typed::{Body, Datum, Expr, ExprId, ExprKind, Local, LocalId};
use crate::{
    Code, Db, Dialect, Facts, Finding, Item, NodeId, Place, RecordId, Severity, SymbolId, Ty, Value,
};
use crate::{item, jumps, surface, unused};

/// The typed body of a function. For any other item it is empty.
#[salsa::tracked]
pub fn typeck<'db>(db: &'db dyn Db, item: Item<'db>) -> Body {
    if !item.is_function(db) {
        return Body::default();
    }
    let mut checker = Checker::new(db, item, None);
    if let surface::Item::Function(function) = &**item::body(db, item) {
        checker.function_body(function);
    }
    let mut body = checker.body;
    // A variable length is kept in a local without a name.
    if body.locals.iter().any(|local| local.name.is_empty()) {
        jumps::report(item.id(), &mut body);
    }
    let mut findings = body
        .facts
        .findings
        .iter()
        .chain(&crate::declared(db, item).findings);
    body.is_flawed |=
        findings.any(|finding| finding.severity == Severity::Error) || item.has_syntax_errors(db);
    if !body.is_flawed {
        unused::report_locals(&mut body);
    }
    body.exprs.shrink_to_fit();
    body.values.shrink_to_fit();
    body.facts.mentions.shrink_to_fit();
    body
}

/// Checks what an item adds to the file scope, and adds it.
pub(crate) fn check_header(
    db: &dyn Db,
    item: Item<'_>,
    header: &surface::Item,
    file: &mut FileScope,
) -> Facts {
    let mut checker = Checker::new(db, item, Some(file));
    match header {
        surface::Item::Function(function) => checker.function_header(function),
        surface::Item::Other(statement) => checker.statement(statement, &mut Vec::new()),
    }
    let body = checker.body;
    let is_operation = |kind: &ExprKind| match *kind {
        ExprKind::Constant | ExprKind::Convert { implicit: true, .. } => false,
        // Tables are full of negative numbers.
        ExprKind::Unary(crate::typed::UnaryOp::Negate, operand) => {
            body[operand].kind != ExprKind::Constant
        }
        _ => true,
    };
    let operations = body.exprs().filter(|(_, expr)| is_operation(&expr.kind));
    let constants = operations
        .filter_map(|(id, expr)| Some((expr.node, body.constant(id)?, expr.ty.clone())))
        .collect();
    Facts {
        constants,
        ..body.facts
    }
}

/// Completes the type of the variable at this position among the file's objects, which `item` defines.
pub(crate) fn complete_tentative(
    db: &dyn Db,
    item: Item<'_>,
    object: usize,
    file: &mut FileScope,
) -> Vec<Finding> {
    let mut completed = file.objects[object].clone();
    let mut checker = Checker::new(db, item, Some(file));
    checker.complete_object(&mut completed);

    let findings = checker.body.facts.findings;
    file.objects[object] = completed;
    findings
}

struct Checker<'a> {
    db: &'a dyn Db,
    item: Item<'a>,
    dialect: Dialect,
    types: Types,
    /// Present while the file scope is being built. A body reads that scope through queries.
    file: Option<&'a mut FileScope>,
    body: Body,
    scopes: scopes::Scopes,
    /// The records whose members are being read.
    open_records: Vec<RecordId>,
    fields: FxHashMap<Place, SymbolId>,
    /// Assignments to the hidden lengths of arrays, which must run before the declaration or cast that has them.
    pending: Vec<ExprId>,
    /// Whether a `const` variable with a constant initialiser counts as a constant here.
    folds_const: bool,
    /// The contents of the `const` locals that have constant initialisers.
    local_tables: FxHashMap<LocalId, Arc<[Datum]>>,
    in_static_initializer: bool,
    /// The lists of the compound literals in such an initialiser.
    static_literals: FxHashMap<ExprId, given::Given>,
    in_prototype: bool,
    /// Numbers the item's local records and its objects without linkage.
    counter: u32,
    flow: statements::Flow,
}

impl<'a> Checker<'a> {
    fn new(db: &'a dyn Db, item: Item<'a>, file: Option<&'a mut FileScope>) -> Self {
        let options = item.unit(db).options(db);
        let types = Types::new(options.target);
        Self {
            db,
            item,
            dialect: options.dialect,
            flow: statements::Flow::new(types.error.clone()),
            types,
            file,
            body: Body::default(),
            scopes: scopes::Scopes::default(),
            open_records: Vec::new(),
            fields: FxHashMap::default(),
            pending: Vec::new(),
            folds_const: options.dialect == Dialect::SysY,
            local_tables: FxHashMap::default(),
            in_static_initializer: false,
            static_literals: FxHashMap::default(),
            in_prototype: false,
            counter: 0,
        }
    }

    fn is_sysy(&self) -> bool {
        self.dialect == Dialect::SysY
    }

    fn place(&self, node: NodeId) -> Place {
        Place {
            item: self.item.id(),
            node,
        }
    }

    fn report(&mut self, code: Code, node: NodeId, message: impl Into<String>) -> &mut Finding {
        self.body
            .facts
            .findings
            .push_mut(Finding::new(code, node, message))
    }

    /// Reports what SysY forbids and gcc only warns about.
    fn strict(&mut self, code: Code, node: NodeId, message: impl Into<String>) -> &mut Finding {
        let severity = if self.is_sysy() {
            Severity::Error
        } else {
            Severity::Warning
        };
        let finding = self.report(code, node, message);
        finding.severity = severity;
        finding
    }

    /// Reports C that only its types tell from SysY. The rest is found in the tree.
    fn not_sysy(&mut self, node: NodeId, what: &str) {
        if self.is_sysy() {
            self.body.facts.findings.push(Finding::new(
                Code::NotSysy,
                node,
                crate::portability::message(what),
            ));
        }
    }

    /// Reports an error, and gives the expression that stands for it.
    fn reject(&mut self, code: Code, node: NodeId, message: impl Into<String>) -> ExprId {
        self.report(code, node, message);
        self.broken(node)
    }

    /// An expression whose fault has been reported.
    fn broken(&mut self, node: NodeId) -> ExprId {
        self.add(ExprKind::Error, self.types.error.clone(), node)
    }

    fn add(&mut self, kind: ExprKind, ty: Ty, node: NodeId) -> ExprId {
        self.add_folded(kind, ty, node, None)
    }

    fn add_folded(&mut self, kind: ExprKind, ty: Ty, node: NodeId, value: Option<Value>) -> ExprId {
        self.body.is_flawed |= ty.is_error();
        self.body.values.extend(value);
        let value = value.and(NonZeroU32::new(self.body.values.len() as u32));
        self.body.exprs.push(Expr {
            kind,
            ty,
            node,
            value,
        });
        ExprId(self.body.exprs.len() as u32 - 1)
    }

    /// Gives `expr` its value, if it has one.
    fn fold(&mut self, expr: ExprId, value: Option<Value>) {
        if let Some(value) = value {
            self.body.values.push(value);
            self.body.exprs[expr.0 as usize].value = NonZeroU32::new(self.body.values.len() as u32);
        }
    }

    fn integer(&mut self, value: impl Into<i128>, ty: Ty, node: NodeId) -> ExprId {
        let value = Value::wrapped(value.into(), &ty);
        self.add_folded(ExprKind::Constant, ty, node, Some(value))
    }

    fn ty(&self, expr: ExprId) -> Ty {
        self.body[expr].ty.clone()
    }

    fn node(&self, expr: ExprId) -> NodeId {
        self.body[expr].node
    }

    fn is_broken(&self, expr: ExprId) -> bool {
        self.body[expr].ty.is_error()
    }

    fn new_local(&mut self, name: Name, ty: Ty, node: NodeId) -> LocalId {
        self.body.is_flawed |= ty.is_error();
        self.body.locals.push(Local {
            name,
            align: ty.align(),
            ty,
            node,
        });
        LocalId(self.body.locals.len() as u32 - 1)
    }

    fn next_number(&mut self) -> u32 {
        self.counter += 1;
        self.counter - 1
    }
}

/// "1 argument", "2 arguments".
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
