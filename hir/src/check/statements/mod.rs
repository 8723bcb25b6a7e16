//! Statements (C17 6.8).
//!
//! Checking a statement appends typed statements to a list. There may be none or several, since
//! labels and declarations are flattened:
//!
//! ```text
//! again: int a = 1, b;        Label(again)  Let(a, 1)  Let(b)
//! ```
//!
//! - [`switch`] collects the `case` labels.
//! - [`labels`] resolves the named labels, which `goto` may use before they are defined.
//! - [`statement_expressions`] checks GNU C's `({ ... })`.
//! - [`cleanups`] keeps track of the locals with the attribute `cleanup`.
//! - [`asm`] checks inline assembly.

mod asm;
mod cleanups;
mod labels;
mod statement_expressions;
mod switch;

use self::asm::NamedRegisters;
use self::labels::Labels;
use self::statement_expressions::Nesting;
use self::switch::OpenSwitch;
use super::Checker;
use super::declarations::OpenFunction;
use super::expressions::Use;
use crate::surface::{self, Label};
use crate::typed::{LocalId, Stmt, StmtKind};
use crate::{Code, NodeId, Role, SymbolKind, Ty};

/// What jumps need to know of the function and of the statements around them.
pub(super) struct Flow {
    /// The type that the function returns.
    result: Ty,
    /// The function's name in its header.
    pub(super) name: Option<NodeId>,
    pub(super) is_variadic: bool,
    /// The scope of its parameters and labels.
    pub(super) scope: NodeId,
    /// `None` in a function at file scope.
    pub(super) nested: Option<OpenFunction>,
    /// How many loops lie around the statement being checked.
    loops: u32,
    /// The `switch`es around it, the innermost last.
    switches: Vec<OpenSwitch>,
    labels: Labels,
    nesting: Nesting,
    registers: NamedRegisters,
    /// The last local with the attribute `cleanup` that is in scope.
    pub(super) last_cleanup: Option<LocalId>,
}

impl Flow {
    pub(super) fn new(result: Ty) -> Self {
        Self {
            result,
            name: None,
            is_variadic: false,
            scope: NodeId::default(),
            nested: None,
            loops: 0,
            switches: Vec::new(),
            labels: Labels::default(),
            nesting: Nesting::default(),
            registers: NamedRegisters::default(),
            last_cleanup: None,
        }
    }
}

impl Checker<'_> {
    /// Checks a statement, and appends what it becomes to `out`.
    pub(super) fn statement(&mut self, statement: &surface::Stmt, out: &mut Vec<Stmt>) {
        use surface::StmtKind as Written;
        let node = statement.node;

        let kind = match &statement.kind {
            Written::Empty => return,
            Written::Declaration(declaration) => {
                self.declaration(declaration, node, out);
                return;
            }
            Written::Function(function) => {
                self.nested_function(function, node, out);
                return;
            }
            Written::StaticAssert(parts) => {
                self.static_assertion(&parts.0, parts.1.as_ref());
                return;
            }
            Written::Labeled(labels, statement) => {
                self.labeled(labels, statement, out);
                return;
            }
            Written::LocalLabels(names) => {
                self.declare_local_labels(names);
                return;
            }
            Written::Asm(asm) if self.at_file_scope() => {
                self.file_scope_asm(asm, node);
                return;
            }

            Written::Expr(expr) => StmtKind::Expr(self.value_or_void(expr)),
            Written::Asm(asm) => self.asm_statement(asm, node),

            // Each of these is a scope (C17 6.8.2, 6.8.4, 6.8.5).
            Written::Block(block) => {
                StmtKind::Block(self.scoped(node, |this| this.statements(&block.statements)))
            }
            Written::If(arms, otherwise) => self.scoped(node, |this| {
                this.if_statement(arms, otherwise.as_deref(), node)
            }),
            Written::Loop(written) => self.scoped(node, |this| this.loop_statement(written, node)),
            Written::Switch(parts) => self.scoped(node, |this| this.switch(&parts.0, &parts.1)),

            Written::Goto(name) => self.goto(name, node),
            Written::ComputedGoto(address) => self.computed_goto(address),
            Written::Break => self.break_statement(node),
            Written::Continue => self.continue_statement(node),
            Written::Return(Some(value)) => self.return_value(value, node),
            Written::Return(None) => self.return_nothing(node),
        };
        out.push(Stmt { kind, node });
    }

    fn statements(&mut self, statements: &[surface::Stmt]) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(statements.len());
        for statement in statements {
            self.statement(statement, &mut out);
        }
        out
    }

    /// Reports an error, and returns the statement that stands for it.
    fn bad_statement(&mut self, code: Code, node: NodeId, message: &str) -> StmtKind {
        StmtKind::Expr(self.reject(code, node, message))
    }

    fn labeled(&mut self, labels: &[Label], statement: &surface::Stmt, out: &mut Vec<Stmt>) {
        for label in labels {
            let (node, id) = match label {
                Label::Named(name) => (name.node, Some(self.named_label(name, Role::Definition))),
                Label::Case(node, bounds) => (*node, self.case_label(bounds, *node)),
                Label::Default(node) => (*node, self.default_label(*node)),
            };
            if let Some(id) = id {
                self.note_cleanups_at(id);
                let kind = StmtKind::Label(id);
                out.push(Stmt { kind, node });
            }
        }

        self.statement(statement, out);
    }

    /// The one statement that an `if`, a loop or a `switch` governs. It is a scope even without
    /// braces.
    fn substatement(&mut self, statement: &surface::Stmt) -> Stmt {
        let node = statement.node;
        let mut out = self.scoped(node, |this| {
            this.statements(std::slice::from_ref(statement))
        });

        match out.len() {
            1 => out.remove(0),
            _ => Stmt {
                kind: StmtKind::Block(out),
                node,
            },
        }
    }

    /// An `if` with its chain of `else if`s, each of which is a scope inside the one before it.
    fn if_statement(
        &mut self,
        written: &[(surface::Expr, surface::Stmt)],
        otherwise: Option<&surface::Stmt>,
        node: NodeId,
    ) -> StmtKind {
        let mut arms = Vec::with_capacity(written.len());
        for (condition, body) in written {
            self.open_scope(node);
            let condition = self.condition(condition);
            arms.push((condition, self.substatement(body)));
        }

        let otherwise = otherwise.map(|body| Box::new(self.substatement(body)));
        StmtKind::If(arms, otherwise)
    }

    /// `while`, `do` or `for`. `for (init; ...) body` becomes `{ init; loop }`.
    fn loop_statement(&mut self, written: &surface::Loop, node: NodeId) -> StmtKind {
        let mut statements = match &written.init {
            Some(init) => self.loop_init(init, node),
            None => Vec::new(),
        };

        // The parts are checked in the order of the text, so the body of a `do` comes first.
        let body_of_do = (!written.tests_first).then(|| self.loop_body(&written.body));
        let condition = written
            .condition
            .as_ref()
            .map(|condition| self.condition(condition));
        let step = written.step.as_ref().map(|step| self.value_or_void(step));
        let body = body_of_do.unwrap_or_else(|| self.loop_body(&written.body));

        let kind = StmtKind::Loop {
            condition,
            step,
            body,
            tests_first: written.tests_first,
        };
        if statements.is_empty() {
            return kind;
        }
        statements.push(Stmt { kind, node });
        StmtKind::Block(statements)
    }

    /// The first clause of the `for` at `node`. It may declare only automatic variables (C17
    /// 6.8.5).
    fn loop_init(&mut self, init: &surface::Stmt, node: NodeId) -> Vec<Stmt> {
        let first_symbol = self.body.facts.symbols.len();
        let statements = self.statements(std::slice::from_ref(init));

        let is_declaration = matches!(init.kind, surface::StmtKind::Declaration(_));
        let new_symbols = &self.body.facts.symbols[first_symbol..];
        let misplaced = new_symbols.iter().find(|symbol| {
            symbol.scope == Some(node) && !matches!(symbol.kind, SymbolKind::Local { .. })
        });
        if is_declaration && misplaced.is_some_and(|symbol| symbol.place.is_some()) {
            let message = "a `for` may declare only plain local variables";
            self.report(Code::BadDeclaration, init.node, message);
        }
        statements
    }

    fn loop_body(&mut self, body: &surface::Stmt) -> Box<Stmt> {
        self.flow.loops += 1;
        let body = self.substatement(body);
        self.flow.loops -= 1;
        Box::new(body)
    }

    fn break_statement(&mut self, node: NodeId) -> StmtKind {
        if self.flow.loops > 0 || !self.flow.switches.is_empty() {
            return StmtKind::Break;
        }

        let message = if self.is_sysy() {
            "`break` must be inside a loop"
        } else {
            "`break` must be inside a loop or a `switch`"
        };
        self.bad_statement(Code::StrayJump, node, message)
    }

    fn continue_statement(&mut self, node: NodeId) -> StmtKind {
        if self.flow.loops > 0 {
            return StmtKind::Continue;
        }
        self.bad_statement(Code::StrayJump, node, "`continue` must be inside a loop")
    }

    /// `return value;` (C17 6.8.6.4). In a `void` function it becomes `{ value; return; }`.
    fn return_value(&mut self, written: &surface::Expr, node: NodeId) -> StmtKind {
        let result = self.flow.result.clone();
        if !result.is_void() {
            let value = self.value(written);
            return StmtKind::Return(Some(self.coerce(value, &result, Use::Return)));
        }

        let value = self.value_or_void(written);
        if self.body[value].ty.is_void() {
            self.report_not_sysy(written.node, "returning a `void` call");
        } else if !self.is_broken(value) {
            self.report_bad_return(written.node, "is `void`, so its `return` takes no value");
        }

        let kinds = [StmtKind::Expr(value), StmtKind::Return(None)];
        StmtKind::Block(kinds.map(|kind| Stmt { kind, node }).into())
    }

    /// `return;`
    fn return_nothing(&mut self, node: NodeId) -> StmtKind {
        let result = &self.flow.result;
        if !result.is_void() && !result.is_error() {
            let problem = format!("returns `{result}`, so this `return` needs a value");
            self.report_bad_return(node, &problem);
        }
        StmtKind::Return(None)
    }

    fn report_bad_return(&mut self, node: NodeId, problem: &str) {
        let name = self.function_name().clone();
        let header = self.flow.name.map(|name| self.place(name));

        self.warn_in_c(Code::BadReturn, node, format!("`{name}` {problem}"))
            .see(header, format!("`{name}` is defined here"));
    }
}
