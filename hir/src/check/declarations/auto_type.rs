//! GNU C's `__auto_type`: a variable takes the type of its initialiser.
//!
//! ```c
//! __auto_type first = names;      // with `char *names[4]`, this is a `char **`
//! ```
//!
//! The initialiser is checked first, so the new name is not in scope there. Macros rely on that.

use glassc_syntax::SyntaxKind::{self, StaticKw, TypedefKw};

use crate::check::Checker;
use crate::surface::{self, Declaration, Initializer, TypeSpecifier};
use crate::typed::ExprId;
use crate::{Code, NodeId, Ty};

impl Checker<'_> {
    /// If the declaration has `__auto_type` and the right form, checks its initialiser, and notes the
    /// type for its specifiers.
    pub(super) fn infer_type(&mut self, declaration: &Declaration) -> Option<ExprId> {
        let written = initializer_of_auto(declaration)?;

        let is_static = self.at_file_scope() || declaration.specifiers.keywords.contains(&StaticKw);
        let value = if is_static {
            self.as_static_initializer(|this| this.value(written))
        } else {
            self.value(written)
        };

        let ty = self.types.of_own_width(&self.body[value].ty);
        self.inferred_type = Some(ty.unqualified());
        Some(value)
    }

    /// What the `__auto_type` at `node` stands for.
    pub(crate) fn auto_type(&mut self, node: NodeId) -> Ty {
        self.inferred_type.take().unwrap_or_else(|| {
            let message =
                "`__auto_type` needs one plain name with a value, as in `__auto_type n = 1;`";
            self.bad_type(Code::BadDeclaration, node, message)
        })
    }
}

fn initializer_of_auto(declaration: &Declaration) -> Option<&surface::Expr> {
    let Declaration {
        specifiers,
        declarators,
    } = declaration;
    let ([TypeSpecifier::Auto(_)], [only]) = (&specifiers.types[..], &declarators[..]) else {
        return None;
    };

    let is_allowed = |keyword: &_| *keyword != TypedefKw && !SyntaxKind::is_type_keyword(*keyword);
    let is_plain = only.declarator.steps.is_empty() && specifiers.keywords.iter().all(is_allowed);
    match &only.initializer {
        Some(Initializer::Expr(value)) if is_plain => Some(value),
        _ => None,
    }
}
