//! An `asm` statement. In the tree its lists lie side by side, and only the colons part them.

use glassc_syntax::SyntaxKind::{Colon, GotoKw, Ident, VolatileKw};
use glassc_syntax::SyntaxNode;
use glassc_syntax::ast::{self, AstNode};

use super::Lowerer;
use crate::surface::{Asm, AsmOperand};

impl Lowerer {
    pub(super) fn asm(&mut self, statement: &ast::Asm) -> Asm {
        let syntax = statement.syntax();
        let has = |wanted| ast::token_kinds(syntax).any(|kind| kind == wanted);

        let template = statement.label().map(ast::Expr::StringLiteral);
        let mut asm = Asm {
            template: self.expr_or_missing(template),
            is_volatile: has(VolatileKw),
            is_goto: has(GotoKw),
            is_basic: !has(Colon),
            outputs: Vec::new(),
            inputs: Vec::new(),
            clobbers: Vec::new(),
            labels: Vec::new(),
        };

        let mut colons = 0;
        for child in syntax.children_with_tokens() {
            colons += usize::from(child.kind() == Colon);
            if let Some(entry) = child.into_node() {
                self.asm_entry(entry, colons, &mut asm);
            }
        }
        asm
    }

    /// Adds `entry` to the list that follows this many colons.
    fn asm_entry(&mut self, entry: SyntaxNode, colons: usize, asm: &mut Asm) {
        match colons {
            1 => asm.outputs.extend(self.asm_operand(entry)),
            2 => asm.inputs.extend(self.asm_operand(entry)),
            3 => asm
                .clobbers
                .extend(self.optional_expr(ast::Expr::cast(entry))),
            4 => asm.labels.extend(self.name(ast::Name::cast(entry))),
            _ => {}
        }
    }

    fn asm_operand(&mut self, entry: SyntaxNode) -> Option<AsmOperand> {
        let operand = ast::AsmOperand::cast(entry)?;
        let name = ast::tokens(operand.syntax()).find(|token| token.kind() == Ident);

        let mut parts = operand.parts();
        Some(AsmOperand {
            name: name.map(|token| token.text().into()),
            constraint: self.expr_or_missing(parts.next()),
            value: self.expr_or_missing(parts.next()),
        })
    }
}
