//! The type checker: it resolves the names of one item and gives each expression a type.
//!
//! It reads the item as it is written ([`surface`]) and makes the typed HIR ([`crate::typed`]), in
//! which every conversion is explicit and every constant is folded:
//!
//! ```text
//! float x;  ...  x * 2          * : float
//!                                 x : float
//!                                 convert : float = 2.0
//!                                   2 : int
//! ```
//!
//! One [`Checker`] reads one item, in the order of its text. It runs in two ways:
//!
//! - [`check_header`] checks a declaration or a function's header, and adds it to the file scope.
//! - [`typeck`] checks a function's body, and only reads the file scope.
//!
//! What has been reported gets the error type, and nothing more is said about an expression of
//! that type. That is how one mistake gives one error.
//!
//! Each folder adds the checker's methods for one part of the language:
//!
//! | folder | what it checks | C17 |
//! | --- | --- | --- |
//! | [`expressions`] | operators, calls and conversions | 6.3, 6.5 |
//! | [`constants`] | what is known before the program runs | 6.6 |
//! | [`declarations`] | variables, functions and their linkage | 6.7, 6.9 |
//! | [`types`] | specifiers and declarators | 6.7.1 to 6.7.7 |
//! | [`initializers`] | the lists in braces | 6.7.9 |
//! | [`statements`] | statements and labels | 6.8 |
//!
//! They all use [`scopes`] for names, [`findings`] for errors, and [`builder`] for the result.

mod attributes;
mod builder;
mod constants;
mod declarations;
mod expressions;
mod findings;
mod initializers;
mod scopes;
mod statements;
mod types;

use std::cell::RefCell;
use std::sync::Arc;

use glassc_syntax::{Name, NameHash};
use rustc_hash::FxHashMap;

pub(crate) use self::attributes::is_attribute;
pub use self::expressions::is_builtin;
use crate::code_options::CodeOptions;
use crate::file_scope::ScopeBuilder;
use crate::ty::Types;
use crate::typed::{Body, Datum, ExprId, ExprKind, LocalId, Object, UnaryOp};
use crate::{
    Db, Dialect, Facts, Finding, Item, NodeId, Place, RecordId, Severity, SymbolId, Ty, Value,
};
use crate::{incremental, jumps, static_links, surface, unused};

/// The typed body of a function. For any other item it is empty. A nested function shares the body
/// of the outermost function, and [`procedure`](crate::procedure) finds its part.
pub fn typeck<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db Body {
    #[salsa::tracked]
    fn typeck<'db>(db: &'db dyn Db, item: Item<'db>) -> Body {
        check_body(db, item)
    }

    typeck(db, item.outermost(db))
}

fn check_body<'db>(db: &'db dyn Db, item: Item<'db>) -> Body {
    if !item.is_function(db) {
        return Body::default();
    }

    let mut checker = Checker::new(db, item, None);
    if let surface::Item::Function(function) = &**incremental::body(db, item) {
        checker.function_body(function);
    }
    let mut body = checker.body;
    body.asked = checker.asked.into_inner().into_iter().collect();
    static_links::resolve(item.id(), &mut body);

    // A variable length is kept in a local without a name. With none, no jump can skip one.
    if body.locals.iter().any(|local| local.name.is_empty()) {
        jumps::report(item.id(), &mut body);
    }

    body.is_flawed |= has_errors(db, item, &body);
    if !body.is_flawed {
        unused::report_locals(&mut body);
        unused::report_nested_functions(&mut body);
    }

    body.exprs.shrink_to_fit();
    body.values.shrink_to_fit();
    body.facts.mentions.shrink_to_fit();
    body
}

/// Whether there is an error in the function's body, in its header or in its syntax.
fn has_errors(db: &dyn Db, item: Item<'_>, body: &Body) -> bool {
    let header = crate::declared(db, item);
    let mut findings = body.facts.findings.iter().chain(&header.findings);

    findings.any(|finding| finding.severity == Severity::Error) || item.has_syntax_errors(db)
}

/// Checks what an item adds to the file scope, and adds it.
pub(crate) fn check_header(
    db: &dyn Db,
    item: Item<'_>,
    header: &surface::Item,
    file: &mut ScopeBuilder,
) -> Facts {
    let mut checker = Checker::new(db, item, Some(file));
    match header {
        surface::Item::Function(function) => checker.function_header(function),
        surface::Item::Other(statement) => checker.statement(statement, &mut Vec::new()),
    }

    let constants = folded_operations(&checker.body);
    let mut facts = checker.body.facts;
    facts.symbols.shrink_to_fit();
    facts.mentions.shrink_to_fit();
    Facts { constants, ..facts }
}

/// The values of the operations in a declaration. Its expressions are not kept, but hover shows
/// these values.
fn folded_operations(body: &Body) -> Vec<(NodeId, Value, Ty)> {
    let is_operation = |kind: &ExprKind| match *kind {
        ExprKind::Constant | ExprKind::Convert { implicit: true, .. } => false,
        // `-1` counts as a literal, since tables are full of negative numbers.
        ExprKind::Unary(UnaryOp::Negate, operand) => body[operand].kind != ExprKind::Constant,
        _ => true,
    };

    body.exprs()
        .filter(|(_, expr)| is_operation(&expr.kind))
        .filter_map(|(id, expr)| Some((expr.node, body.constant(id)?, expr.ty.clone())))
        .collect()
}

/// At the end of the file, completes the type of a tentative definition in `item`.
pub(crate) fn complete_tentative(
    db: &dyn Db,
    item: Item<'_>,
    object: &mut Object,
    file: &mut ScopeBuilder,
) -> Vec<Finding> {
    let mut checker = Checker::new(db, item, Some(file));
    checker.complete_object(object);
    checker.body.facts.findings
}

/// The state of checking one item.
struct Checker<'a> {
    db: &'a dyn Db,
    item: Item<'a>,
    dialect: Dialect,
    code_options: &'a CodeOptions,
    types: Types,
    /// Present while the file scope is being built. A body reads that scope through queries.
    file: Option<&'a mut ScopeBuilder>,
    /// The names in those queries. Call [`Self::note_asked`] before each of them.
    asked: RefCell<Vec<NameHash>>,
    /// The result so far.
    body: Body,

    scopes: scopes::Scopes,
    /// The function, loops and `switch`es around the statement being checked.
    flow: statements::Flow,
    nest: declarations::NestNames,
    /// The symbol of each field that has been mentioned, by the place of its declaration.
    fields: FxHashMap<Place, SymbolId>,
    /// Numbers the item's local records and its objects without linkage.
    counter: u32,

    /// The records whose members are being read.
    open_records: Vec<RecordId>,
    /// Whether the parameters of a function type are being read. Nothing is evaluated there.
    in_prototype: bool,
    /// Assignments to the hidden lengths of arrays. They must run before the declaration or the
    /// expression that holds the array's type.
    pending_lengths: Vec<ExprId>,
    /// What `__auto_type` stands for in the specifiers that are about to be read.
    inferred_type: Option<Ty>,

    /// Whether a `const` variable with a constant initialiser counts as a constant here.
    folds_const: bool,
    /// The contents of the `const` locals that have constant initialisers.
    local_tables: FxHashMap<LocalId, Arc<[Datum]>>,
    /// Whether the initialiser of a global or `static` variable is being read.
    in_static_initializer: bool,
    /// The lists of the compound literals in such an initialiser.
    static_literals: FxHashMap<ExprId, initializers::Given>,
}

impl<'a> Checker<'a> {
    fn new(db: &'a dyn Db, item: Item<'a>, file: Option<&'a mut ScopeBuilder>) -> Self {
        let options = item.unit(db).options(db);
        let code_options = item.unit(db).code_options(db);
        let types = Types::with_flags(code_options);
        let flow = statements::Flow::new(types.error.clone());

        Self {
            db,
            item,
            dialect: options.dialect,
            code_options,
            types,
            file,
            asked: RefCell::default(),
            body: Body::default(),
            scopes: scopes::Scopes::default(),
            flow,
            nest: declarations::NestNames::default(),
            fields: FxHashMap::default(),
            counter: 0,
            open_records: Vec::new(),
            in_prototype: false,
            pending_lengths: Vec::new(),
            inferred_type: None,
            folds_const: options.dialect == Dialect::SysY,
            local_tables: FxHashMap::default(),
            in_static_initializer: false,
            static_literals: FxHashMap::default(),
        }
    }

    fn is_sysy(&self) -> bool {
        self.dialect == Dialect::SysY
    }

    /// Whether this is a function's body, and not a declaration or a header at file scope.
    fn in_body(&self) -> bool {
        self.file.is_none()
    }

    /// The name of the innermost function.
    fn function_name(&self) -> &Name {
        match &self.flow.nested {
            Some(nested) => &nested.name,
            None => self.item.name(self.db),
        }
    }

    /// Records that the body depends on what the file scope says about `name`. Without that, its
    /// diagnostics would go stale: see `report::kept`.
    fn note_asked(&self, name: &str) {
        self.asked.borrow_mut().push(NameHash::of(name));
    }

    /// GNU C has `__int128` only on 64-bit targets.
    fn has_int128(&self) -> bool {
        self.types.target.word_bytes() >= 8
    }

    fn place(&self, node: NodeId) -> Place {
        Place {
            item: self.item.id(),
            node,
        }
    }

    fn next_number(&mut self) -> u32 {
        self.counter += 1;
        self.counter - 1
    }
}
