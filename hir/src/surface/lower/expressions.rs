//! Lowers expressions. Parentheses and `__extension__` leave no trace.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{Language, SyntaxElement, SyntaxKind, SyntaxNode, TreeRange};

use super::Lowerer;
use crate::surface::{Bounds, Expr, ExprKind, Operand, Step};

impl Lowerer {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Expr {
        let node = self.node(expr.syntax());
        let text = || ast::leaf_text(expr.syntax()).into();

        let kind = match expr {
            ast::Expr::ParenExpr(parentheses) => return self.expr_or_missing(parentheses.inner()),
            ast::Expr::PrefixExpr(prefix) if first_token(prefix) == SyntaxKind::ExtensionKw => {
                return self.expr_or_missing(prefix.operand());
            }
            ast::Expr::Literal(literal) => match first_token(literal) {
                SyntaxKind::Number => ExprKind::Number(text()),
                _ => ExprKind::Character(text()),
            },
            ast::Expr::StringLiteral(literal) => string(literal),
            ast::Expr::NameRef(_) => ExprKind::Name(text()),
            ast::Expr::StmtExpr(inner) => self.statement_expression(inner),
            ast::Expr::ChainExpr(chain) => self.chain(chain.syntax()),
            ast::Expr::CommaExpr(comma) => self.comma(comma),
            ast::Expr::AssignExpr(assign) => {
                ExprKind::Assign(first_token(assign), self.pair(assign.operands()))
            }
            ast::Expr::ConditionalExpr(conditional) => self.conditional(conditional),
            ast::Expr::PrefixExpr(prefix) => {
                ExprKind::Prefix(first_token(prefix), self.boxed(prefix.operand()))
            }
            ast::Expr::PostfixExpr(postfix) => {
                ExprKind::Postfix(first_token(postfix), self.boxed(postfix.operand()))
            }
            ast::Expr::LabelAddress(address) => self.label_address(address),
            ast::Expr::CastExpr(cast) => self.cast(cast),
            ast::Expr::SizeofExpr(sizeof) => self.measure(sizeof),
            ast::Expr::CallExpr(call) => self.call(call),
            ast::Expr::IndexExpr(index) => ExprKind::Index(self.pair(index.operands())),
            ast::Expr::MemberExpr(member) => self.member(member),
            ast::Expr::CompoundLiteral(literal) => self.compound_literal(literal),
            ast::Expr::GenericExpr(generic) => self.generic(generic),
            ast::Expr::BuiltinExpr(builtin) => self.builtin(builtin),
        };
        Expr { node, kind }
    }

    /// An expression that the grammar needs.
    pub(super) fn expr_or_missing(&mut self, expr: Option<ast::Expr>) -> Expr {
        match expr {
            Some(expr) => self.expr(&expr),
            None => Expr {
                node: self.last_node(),
                kind: ExprKind::Missing,
            },
        }
    }

    /// An expression that may be left out.
    pub(super) fn optional_expr(&mut self, expr: Option<ast::Expr>) -> Option<Expr> {
        expr.map(|expr| self.expr(&expr))
    }

    fn boxed(&mut self, expr: Option<ast::Expr>) -> Box<Expr> {
        Box::new(self.expr_or_missing(expr))
    }

    fn pair(&mut self, mut operands: impl Iterator<Item = ast::Expr>) -> Box<[Expr; 2]> {
        let left = self.expr_or_missing(operands.next());
        let right = self.expr_or_missing(operands.next());
        Box::new([left, right])
    }

    pub(super) fn bounds(&mut self, mut operands: impl Iterator<Item = ast::Expr>) -> Bounds {
        Bounds {
            first: self.expr_or_missing(operands.next()),
            last: self.optional_expr(operands.next()),
        }
    }

    pub(super) fn operand(
        &mut self,
        ty: Option<ast::TypeName>,
        expr: Option<ast::Expr>,
    ) -> Operand {
        if ty.is_some() {
            Operand::Type(self.type_name(ty))
        } else {
            Operand::Expr(self.expr_or_missing(expr))
        }
    }

    /// `a - b + c`. An operator that is followed by another one, or by nothing, gets a missing
    /// operand.
    fn chain(&mut self, chain: &SyntaxNode) -> ExprKind {
        let range = chain.text_range();
        let mut steps = Vec::with_capacity(2);
        // The operator that waits for its operand. The first operand has a placeholder.
        let mut waiting = Some(SyntaxKind::Unknown);

        for child in chain.children_with_tokens() {
            match child {
                SyntaxElement::Node(operand) => {
                    if let Some(operator) = waiting.take() {
                        self.push_step(&mut steps, range, operator, ast::Expr::cast(operand));
                    }
                }
                SyntaxElement::Token(token) if token.kind().precedence().is_some() => {
                    if let Some(operator) = waiting.replace(token.kind()) {
                        self.push_step(&mut steps, range, operator, None);
                    }
                }
                SyntaxElement::Token(_) => {}
            }
        }

        if let Some(operator) = waiting {
            self.push_step(&mut steps, range, operator, None);
        }
        ExprKind::Chain(steps.into())
    }

    /// The tree has no node for the `a - b` in `a - b + c`, so each step numbers one.
    fn push_step(
        &mut self,
        steps: &mut Vec<Step>,
        chain: TreeRange,
        operator: SyntaxKind,
        operand: Option<ast::Expr>,
    ) {
        let end = match &operand {
            Some(operand) => operand.syntax().text_range().end(),
            None => chain.end(),
        };

        let operand = self.expr_or_missing(operand);
        let node = if steps.is_empty() {
            operand.node
        } else {
            self.number(TreeRange::new(chain.start(), end))
        };
        steps.push(Step {
            operator,
            node,
            operand,
        });
    }

    fn statement_expression(&mut self, expr: &ast::StmtExpr) -> ExprKind {
        match expr.block() {
            Some(block) => ExprKind::Block(Box::new(self.block(&block))),
            None => ExprKind::Missing,
        }
    }

    fn comma(&mut self, comma: &ast::CommaExpr) -> ExprKind {
        let operands = comma.operands().map(|operand| self.expr(&operand));
        ExprKind::Comma(operands.collect())
    }

    fn conditional(&mut self, conditional: &ast::ConditionalExpr) -> ExprKind {
        let mut operands = conditional.operands();
        let test = self.expr_or_missing(operands.next());
        let second = self.expr_or_missing(operands.next());

        // GNU C's `a ?: b` has only two operands.
        let parts = match self.optional_expr(operands.next()) {
            Some(third) => (test, Some(second), third),
            None => (test, None, second),
        };
        ExprKind::Conditional(Box::new(parts))
    }

    fn label_address(&mut self, address: &ast::LabelAddress) -> ExprKind {
        match self.name(address.label()) {
            Some(label) => ExprKind::LabelAddress(Box::new(label)),
            None => ExprKind::Missing,
        }
    }

    fn cast(&mut self, cast: &ast::CastExpr) -> ExprKind {
        let ty = self.type_name(cast.type_name());
        let operand = self.expr_or_missing(cast.operand());
        ExprKind::Cast(Box::new((ty, operand)))
    }

    /// `sizeof` or `_Alignof`.
    fn measure(&mut self, expr: &ast::SizeofExpr) -> ExprKind {
        let operand = self.operand(expr.type_name(), expr.operand());
        ExprKind::Measure(first_token(expr), Box::new(operand))
    }

    fn call(&mut self, call: &ast::CallExpr) -> ExprKind {
        let callee = self.expr_or_missing(call.callee());
        let arguments = call
            .arguments()
            .into_iter()
            .flat_map(|list| list.arguments());
        let arguments = arguments.map(|argument| self.expr(&argument));
        ExprKind::Call(std::iter::once(callee).chain(arguments).collect())
    }

    fn member(&mut self, member: &ast::MemberExpr) -> ExprKind {
        let base = self.expr_or_missing(member.base());
        let name = self.name(member.name());
        ExprKind::Member {
            arrow: ast::token_kinds(member.syntax()).any(|kind| kind == SyntaxKind::Arrow),
            parts: Box::new((base, name)),
        }
    }

    fn compound_literal(&mut self, literal: &ast::CompoundLiteral) -> ExprKind {
        let ty = self.type_name(literal.type_name());
        match self.initializer(None, literal.list()) {
            Some(list) => ExprKind::CompoundLiteral(Box::new((ty, list))),
            None => ExprKind::Missing,
        }
    }

    fn generic(&mut self, generic: &ast::GenericExpr) -> ExprKind {
        let selector = self.expr_or_missing(generic.selector());

        let mut associations = Vec::new();
        for arm in generic.arms() {
            let ty = arm.type_name().map(|ty| self.type_name(Some(ty)));
            let value = self.expr_or_missing(arm.value());
            associations.push((ty, value));
        }
        ExprKind::Generic(Box::new((selector, associations)))
    }

    /// The built-in functions that take a type as an argument.
    fn builtin(&mut self, builtin: &ast::BuiltinExpr) -> ExprKind {
        let mut types = builtin.type_names();
        match first_token(builtin) {
            SyntaxKind::VaArgKw => {
                let list = self.expr_or_missing(builtin.operand());
                let ty = self.type_name(types.next());
                ExprKind::VaArg(Box::new((list, ty)))
            }
            SyntaxKind::OffsetofKw => {
                let ty = self.type_name(types.next());
                let path = self.designators(builtin.designators());
                ExprKind::Offsetof(Box::new((ty, path)))
            }
            _ => {
                let first = self.type_name(types.next());
                let second = self.type_name(types.next());
                ExprKind::TypesCompatible(Box::new([first, second]))
            }
        }
    }
}

fn string(literal: &ast::StringLiteral) -> ExprKind {
    let pieces = ast::tokens(literal.syntax()).map(|token| token.text().into());
    ExprKind::String(pieces.collect())
}

/// The kind of the node's own first token: its operator, its keyword or its literal.
fn first_token(node: &impl AstNode<Language = Language>) -> SyntaxKind {
    ast::token_kinds(node.syntax())
        .next()
        .unwrap_or(SyntaxKind::Unknown)
}
