//! Lowers statements and expressions from the tree, and numbers their nodes.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxElement, SyntaxKind, SyntaxNode, TreeRange};

use super::*;

/// Lowers an item. A function's header takes the same numbers with and without its block.
pub(crate) fn lower(root: &SyntaxNode, with_block: bool) -> (Item, Box<[TreeRange]>) {
    let mut lowerer = Lowerer {
        ranges: vec![root.text_range()],
    };
    let item = match ast::FunctionDef::cast(root.clone())
        .and_then(|function| Some((function.head()?, function)))
    {
        Some((head, function)) => Item::Function(Box::new(Function {
            specifiers: lowerer.specifiers(function.specifiers()),
            head: lowerer.init_declarator(&head),
            parameter_declarations: function
                .parameter_declarations()
                .map(|it| lowerer.declaration(&it))
                .collect(),
            block: function
                .body()
                .filter(|_| with_block)
                .map(|block| lowerer.block(&block)),
        })),
        None => Item::Other(lowerer.statement_or_empty(ast::Stmt::cast(root.clone()))),
    };
    (item, lowerer.ranges.into())
}

pub(super) struct Lowerer {
    ranges: Vec<TreeRange>,
}

fn operator(node: &impl AstNode<Language = glassc_syntax::Language>) -> SyntaxKind {
    ast::token_kinds(node.syntax())
        .next()
        .unwrap_or(SyntaxKind::Unknown)
}

impl Lowerer {
    fn number(&mut self, range: TreeRange) -> NodeId {
        self.ranges.push(range);
        NodeId(self.ranges.len() as u32 - 1)
    }

    pub(super) fn node(&mut self, node: &SyntaxNode) -> NodeId {
        self.number(node.text_range())
    }

    /// The node that stands in for something missing: the one before it.
    pub(super) fn last_node(&self) -> NodeId {
        NodeId(self.ranges.len() as u32 - 1)
    }

    pub(super) fn ident(&mut self, node: &SyntaxNode) -> Ident {
        Ident {
            name: ast::leaf_text(node).into(),
            node: self.node(node),
        }
    }

    pub(super) fn name(&mut self, name: Option<ast::Name>) -> Option<Ident> {
        name.map(|name| self.ident(name.syntax()))
    }

    fn block(&mut self, block: &ast::Block) -> Block {
        let node = self.node(block.syntax());
        let statements = block
            .statements()
            .map(|statement| self.statement(&statement))
            .collect();
        let end = block
            .syntax()
            .last_child_or_token()
            .map_or(node, |last| self.number(last.text_range()));
        Block {
            node,
            end,
            statements,
        }
    }

    fn statement_or_empty(&mut self, statement: Option<ast::Stmt>) -> Stmt {
        statement.map_or(
            Stmt {
                node: self.last_node(),
                kind: StmtKind::Empty,
            },
            |statement| self.statement(&statement),
        )
    }

    fn condition(&mut self, condition: Option<ast::Condition>) -> Expr {
        self.expr_or_missing(condition.and_then(|condition| condition.expr()))
    }

    pub(super) fn statement(&mut self, statement: &ast::Stmt) -> Stmt {
        let node = self.node(statement.syntax());
        let simple_loop = |this: &mut Self, condition, body, tests_first| {
            let (condition, body) = (
                Some(this.condition(condition)),
                this.statement_or_empty(body),
            );
            StmtKind::Loop(Box::new(Loop {
                init: None,
                condition,
                step: None,
                body,
                tests_first,
            }))
        };
        let kind = match statement {
            ast::Stmt::Declaration(it) => StmtKind::Declaration(Box::new(self.declaration(it))),
            ast::Stmt::StaticAssert(it) => {
                let Bounds { first, last } = self.bounds(it.operands());
                StmtKind::StaticAssert(Box::new((first, last)))
            }
            ast::Stmt::Asm(_) => StmtKind::Asm,
            ast::Stmt::Block(it) => StmtKind::Block(self.block(it)),
            ast::Stmt::ExprStmt(it) => StmtKind::Expr(self.expr_or_missing(it.expr())),
            ast::Stmt::EmptyStmt(_) => StmtKind::Empty,
            ast::Stmt::IfStmt(it) => StmtKind::If(
                it.arms()
                    .map(|arm| {
                        (
                            self.condition(arm.condition()),
                            self.statement_or_empty(arm.body()),
                        )
                    })
                    .collect(),
                it.otherwise()
                    .map(|otherwise| Box::new(self.statement(&otherwise))),
            ),
            ast::Stmt::WhileStmt(it) => simple_loop(self, it.condition(), it.body(), true),
            ast::Stmt::DoStmt(it) => simple_loop(self, it.condition(), it.body(), false),
            ast::Stmt::ForStmt(it) => StmtKind::Loop(Box::new(Loop {
                init: it
                    .init()
                    .and_then(|init| init.statement())
                    .map(|init| self.statement(&init)),
                condition: it
                    .condition()
                    .map(|condition| self.condition(Some(condition))),
                step: it.step().map(|step| self.expr_or_missing(step.expr())),
                body: self.statement_or_empty(it.body()),
                tests_first: true,
            })),
            ast::Stmt::SwitchStmt(it) => StmtKind::Switch(Box::new((
                self.condition(it.condition()),
                self.statement_or_empty(it.body()),
            ))),
            ast::Stmt::LabeledStmt(it) => StmtKind::Labeled(
                it.labels().filter_map(|label| self.label(&label)).collect(),
                Box::new(self.statement_or_empty(it.statement())),
            ),
            ast::Stmt::GotoStmt(it) if let Some(address) = it.address() => {
                StmtKind::ComputedGoto(self.expr(&address))
            }
            ast::Stmt::GotoStmt(it) => self
                .name(it.label())
                .map_or(StmtKind::Empty, StmtKind::Goto),
            ast::Stmt::BreakStmt(_) => StmtKind::Break,
            ast::Stmt::ContinueStmt(_) => StmtKind::Continue,
            ast::Stmt::ReturnStmt(it) => {
                StmtKind::Return(it.value().map(|value| self.expr(&value)))
            }
        };
        Stmt { node, kind }
    }

    fn label(&mut self, label: &ast::Label) -> Option<Label> {
        Some(match label {
            ast::Label::NamedLabel(it) => Label::Named(self.name(it.name())?),
            ast::Label::CaseLabel(it) => {
                Label::Case(self.node(it.syntax()), self.bounds(it.bounds()))
            }
            ast::Label::DefaultLabel(it) => Label::Default(self.node(it.syntax())),
        })
    }

    pub(super) fn bounds(&mut self, mut operands: impl Iterator<Item = ast::Expr>) -> Bounds {
        Bounds {
            first: self.expr_or_missing(operands.next()),
            last: operands.next().map(|last| self.expr(&last)),
        }
    }

    pub(super) fn expr_or_missing(&mut self, expr: Option<ast::Expr>) -> Expr {
        expr.map_or(
            Expr {
                node: self.last_node(),
                kind: ExprKind::Missing,
            },
            |expr| self.expr(&expr),
        )
    }

    fn pair(&mut self, mut operands: impl Iterator<Item = ast::Expr>) -> Box<[Expr; 2]> {
        Box::new([(); 2].map(|()| self.expr_or_missing(operands.next())))
    }

    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Expr {
        let node = self.node(expr.syntax());
        let text = || ast::leaf_text(expr.syntax()).into();
        let kind = match expr {
            ast::Expr::Literal(it) if operator(it) == SyntaxKind::Number => {
                ExprKind::Number(text())
            }
            ast::Expr::Literal(_) => ExprKind::Character(text()),
            ast::Expr::StringLiteral(it) => ExprKind::String(
                ast::tokens(it.syntax())
                    .map(|it| it.text().into())
                    .collect(),
            ),
            ast::Expr::NameRef(_) => ExprKind::Name(text()),
            ast::Expr::ParenExpr(it) => return self.expr_or_missing(it.inner()),
            ast::Expr::StmtExpr(it) => it.block().map_or(ExprKind::Missing, |it| {
                ExprKind::Block(Box::new(self.block(&it)))
            }),
            ast::Expr::ChainExpr(it) => self.chain(it.syntax()),
            ast::Expr::CommaExpr(it) => {
                ExprKind::Comma(it.operands().map(|operand| self.expr(&operand)).collect())
            }
            ast::Expr::AssignExpr(it) => ExprKind::Assign(operator(it), self.pair(it.operands())),
            ast::Expr::ConditionalExpr(it) => {
                let mut operands = it.operands();
                let [test, second] = *self.pair(&mut operands);
                ExprKind::Conditional(Box::new(match operands.next() {
                    Some(third) => (test, Some(second), self.expr(&third)),
                    None => (test, None, second),
                }))
            }
            ast::Expr::PrefixExpr(it) if operator(it) == SyntaxKind::ExtensionKw => {
                return self.expr_or_missing(it.operand());
            }
            ast::Expr::PrefixExpr(it) => {
                ExprKind::Prefix(operator(it), Box::new(self.expr_or_missing(it.operand())))
            }
            ast::Expr::LabelAddress(it) => self
                .name(it.label())
                .map_or(ExprKind::Missing, |it| ExprKind::LabelAddress(Box::new(it))),
            ast::Expr::PostfixExpr(it) => {
                ExprKind::Postfix(operator(it), Box::new(self.expr_or_missing(it.operand())))
            }
            ast::Expr::CastExpr(it) => ExprKind::Cast(Box::new((
                self.type_name(it.type_name()),
                self.expr_or_missing(it.operand()),
            ))),
            ast::Expr::SizeofExpr(it) => ExprKind::Measure(
                operator(it),
                Box::new(self.operand(it.type_name(), it.operand())),
            ),
            ast::Expr::CallExpr(it) => {
                let arguments = it.arguments().into_iter().flat_map(|list| list.arguments());
                let callee = self.expr_or_missing(it.callee());
                ExprKind::Call(
                    std::iter::once(callee)
                        .chain(arguments.map(|it| self.expr(&it)))
                        .collect(),
                )
            }
            ast::Expr::IndexExpr(it) => ExprKind::Index(self.pair(it.operands())),
            ast::Expr::MemberExpr(it) => ExprKind::Member {
                arrow: ast::token_kinds(it.syntax()).any(|kind| kind == SyntaxKind::Arrow),
                parts: Box::new((self.expr_or_missing(it.base()), self.name(it.name()))),
            },
            ast::Expr::CompoundLiteral(it) => {
                let ty = self.type_name(it.type_name());
                self.initializer(None, it.list())
                    .map_or(ExprKind::Missing, |list| {
                        ExprKind::CompoundLiteral(Box::new((ty, list)))
                    })
            }
            ast::Expr::GenericExpr(it) => {
                let selector = self.expr_or_missing(it.selector());
                let arms = it.arms().map(|arm| {
                    (
                        arm.type_name().map(|ty| self.type_name(Some(ty))),
                        self.expr_or_missing(arm.value()),
                    )
                });
                ExprKind::Generic(Box::new((selector, arms.collect())))
            }
            ast::Expr::BuiltinExpr(it) => self.builtin(it),
        };
        Expr { node, kind }
    }

    fn chain(&mut self, chain: &SyntaxNode) -> ExprKind {
        let start = chain.text_range().start();
        let (mut steps, mut pending) = (Vec::with_capacity(2), Some(SyntaxKind::Unknown));
        let mut push = |this: &mut Self, operator, operand: Option<ast::Expr>| {
            let end = operand.as_ref().map_or(chain.text_range().end(), |it| {
                it.syntax().text_range().end()
            });
            let operand = this.expr_or_missing(operand);
            let node = if steps.is_empty() {
                operand.node
            } else {
                this.number(TreeRange::new(start, end))
            };
            steps.push(Step {
                operator,
                node,
                operand,
            });
        };
        for child in chain.children_with_tokens() {
            match child {
                SyntaxElement::Node(node) => {
                    if let Some(operator) = pending.take() {
                        push(self, operator, ast::Expr::cast(node));
                    }
                }
                SyntaxElement::Token(token) if token.kind().precedence().is_some() => {
                    if let Some(operator) = pending.replace(token.kind()) {
                        push(self, operator, None);
                    }
                }
                SyntaxElement::Token(_) => {}
            }
        }
        if let Some(operator) = pending {
            push(self, operator, None);
        }
        ExprKind::Chain(steps.into())
    }

    fn builtin(&mut self, builtin: &ast::BuiltinExpr) -> ExprKind {
        let mut types = builtin.type_names();
        match operator(builtin) {
            SyntaxKind::VaArgKw => ExprKind::VaArg(Box::new((
                self.expr_or_missing(builtin.operand()),
                self.type_name(types.next()),
            ))),
            SyntaxKind::OffsetofKw => ExprKind::Offsetof(Box::new((
                self.type_name(types.next()),
                self.designators(builtin.designators()),
            ))),
            _ => {
                ExprKind::TypesCompatible(Box::new([(); 2].map(|()| self.type_name(types.next()))))
            }
        }
    }
}
