//! Lowers statements. `while`, `do` and `for` all become one kind of loop.

use glassc_syntax::SyntaxNode;
use glassc_syntax::ast::{self, AstNode};

use super::{Extent, Lowerer};
use crate::surface::{Block, Bounds, Expr, Label, Loop, Stmt, StmtKind};

impl Lowerer {
    pub(super) fn statement(&mut self, statement: &ast::Stmt) -> Stmt {
        let node = self.node(statement.syntax());
        let kind = match statement {
            ast::Stmt::Declaration(declaration) => {
                StmtKind::Declaration(Box::new(self.declaration(declaration)))
            }
            ast::Stmt::StaticAssert(assertion) => self.static_assert(assertion),
            ast::Stmt::Asm(asm) => StmtKind::Asm(Box::new(self.asm(asm))),
            ast::Stmt::Block(block) => StmtKind::Block(self.block(block)),
            ast::Stmt::ExprStmt(inner) => StmtKind::Expr(self.expr_or_missing(inner.expr())),
            ast::Stmt::EmptyStmt(inner) => self.empty_statement(inner),
            ast::Stmt::IfStmt(inner) => self.if_statement(inner),
            ast::Stmt::WhileStmt(inner) => {
                StmtKind::Loop(self.while_loop(inner.condition(), inner.body()))
            }
            ast::Stmt::DoStmt(inner) => self.do_loop(inner),
            ast::Stmt::ForStmt(inner) => self.for_loop(inner),
            ast::Stmt::SwitchStmt(switch) => self.switch(switch),
            ast::Stmt::LabeledStmt(labeled) => self.labeled(labeled),
            ast::Stmt::GotoStmt(goto) => self.goto(goto),
            ast::Stmt::BreakStmt(_) => StmtKind::Break,
            ast::Stmt::ContinueStmt(_) => StmtKind::Continue,
            ast::Stmt::ReturnStmt(inner) => StmtKind::Return(self.optional_expr(inner.value())),
        };
        Stmt { node, kind }
    }

    pub(super) fn statement_or_empty(&mut self, statement: Option<ast::Stmt>) -> Stmt {
        match statement {
            Some(statement) => self.statement(&statement),
            None => Stmt {
                node: self.last_node(),
                kind: StmtKind::Empty,
            },
        }
    }

    pub(super) fn block(&mut self, block: &ast::Block) -> Block {
        let node = self.node(block.syntax());
        let children = block.syntax().children();
        let statements = children
            .filter_map(|child| self.block_item(child))
            .collect();
        let end = match block.syntax().last_child_or_token() {
            Some(closing_brace) => self.number(closing_brace.text_range()),
            None => node,
        };

        Block {
            node,
            end,
            statements,
        }
    }

    /// `None` for a node that is neither a statement nor a nested function.
    fn block_item(&mut self, syntax: SyntaxNode) -> Option<Stmt> {
        if !ast::FunctionDef::can_cast(syntax.kind()) {
            return Some(self.statement(&ast::Stmt::cast(syntax)?));
        }

        let function = ast::FunctionDef::cast(syntax)?;
        let head = function.head()?;
        let node = self.node(function.syntax());
        let kind = StmtKind::Function(Box::new(self.function(&function, &head, Extent::Whole)));
        Some(Stmt { node, kind })
    }

    /// The parser gives `__label__ a;` the same node as `;`.
    fn empty_statement(&mut self, statement: &ast::EmptyStmt) -> StmtKind {
        let names = statement.local_labels();
        let names: Vec<_> = names.map(|name| self.ident(name.syntax())).collect();

        if names.is_empty() {
            StmtKind::Empty
        } else {
            StmtKind::LocalLabels(names)
        }
    }

    fn static_assert(&mut self, assertion: &ast::StaticAssert) -> StmtKind {
        let Bounds {
            first: condition,
            last: message,
        } = self.bounds(assertion.operands());
        StmtKind::StaticAssert(Box::new((condition, message)))
    }

    fn condition(&mut self, condition: Option<ast::Condition>) -> Expr {
        self.expr_or_missing(condition.and_then(|condition| condition.expr()))
    }

    fn if_statement(&mut self, statement: &ast::IfStmt) -> StmtKind {
        let mut arms = Vec::new();
        for arm in statement.arms() {
            let condition = self.condition(arm.condition());
            let body = self.statement_or_empty(arm.body());
            arms.push((condition, body));
        }

        let otherwise = statement.otherwise().map(|body| self.statement(&body));
        StmtKind::If(arms, otherwise.map(Box::new))
    }

    fn while_loop(
        &mut self,
        condition: Option<ast::Condition>,
        body: Option<ast::Stmt>,
    ) -> Box<Loop> {
        Box::new(Loop {
            init: None,
            condition: Some(self.condition(condition)),
            step: None,
            body: self.statement_or_empty(body),
            tests_first: true,
        })
    }

    fn do_loop(&mut self, statement: &ast::DoStmt) -> StmtKind {
        let mut lowered = self.while_loop(statement.condition(), statement.body());
        lowered.tests_first = false;
        StmtKind::Loop(lowered)
    }

    fn for_loop(&mut self, statement: &ast::ForStmt) -> StmtKind {
        let init = statement.init().and_then(|init| init.statement());
        let condition = statement.condition();
        let step = statement.step();

        StmtKind::Loop(Box::new(Loop {
            init: init.map(|init| self.statement(&init)),
            condition: condition.map(|condition| self.expr_or_missing(condition.expr())),
            step: step.map(|step| self.expr_or_missing(step.expr())),
            body: self.statement_or_empty(statement.body()),
            tests_first: true,
        }))
    }

    fn switch(&mut self, switch: &ast::SwitchStmt) -> StmtKind {
        let value = self.condition(switch.condition());
        let body = self.statement_or_empty(switch.body());
        StmtKind::Switch(Box::new((value, body)))
    }

    fn labeled(&mut self, labeled: &ast::LabeledStmt) -> StmtKind {
        let labels = labeled
            .labels()
            .filter_map(|label| self.label(&label))
            .collect();
        let statement = (labeled.syntax().children())
            .find_map(|child| self.block_item(child))
            .unwrap_or_else(|| self.statement_or_empty(None));
        StmtKind::Labeled(labels, Box::new(statement))
    }

    fn label(&mut self, label: &ast::Label) -> Option<Label> {
        match label {
            ast::Label::NamedLabel(named) => self.name(named.name()).map(Label::Named),
            ast::Label::CaseLabel(case) => {
                let node = self.node(case.syntax());
                Some(Label::Case(node, self.bounds(case.bounds())))
            }
            ast::Label::DefaultLabel(default) => Some(Label::Default(self.node(default.syntax()))),
        }
    }

    fn goto(&mut self, goto: &ast::GotoStmt) -> StmtKind {
        if let Some(address) = goto.address() {
            return StmtKind::ComputedGoto(self.expr(&address));
        }

        match self.name(goto.label()) {
            Some(label) => StmtKind::Goto(label),
            None => StmtKind::Empty,
        }
    }
}
