//! Variables that are a register which the compiler never hands out: `sp`, `gp` or `tp`.
//!
//! ```c
//! register struct task *current asm("tp");
//! ```
//!
//! Such a variable has no storage, even if it is local. Each use reads or writes the register.

use glassc_syntax::SyntaxKind::RegisterKw;

use super::Declared;
use crate::asm::Register;
use crate::check::Checker;
use crate::check::attributes::Subject;
use crate::check::expressions::Use;
use crate::surface::{self, Initializer};
use crate::symbol::Namespace;
use crate::typed::{ExprKind, Stmt, StmtKind};
use crate::{Code, Role, Symbol, SymbolId, SymbolKind, Ty};

impl Checker<'_> {
    /// Returns whether the declaration is of such a variable. If not, it does nothing.
    pub(super) fn declare_in_fixed_register(
        &mut self,
        declared: &Declared,
        subject: Subject,
        out: &mut Vec<Stmt>,
    ) -> bool {
        let is_variable = matches!(subject, Subject::Global | Subject::Local);
        let Some(register) = fixed_register(declared).filter(|_| is_variable) else {
            return false;
        };

        let ty = self.register_type(declared, register);
        let id = self.declare_register(declared, register, ty);
        if let Some(initializer) = &declared.syntax.initializer {
            out.extend(self.initialize_register(id, initializer));
        }
        true
    }

    /// The variable's type if it fills the register, or else the error type.
    fn register_type(&mut self, declared: &Declared, register: Register) -> Ty {
        let ty = &declared.ty;
        let is_word = ty.size() == Some(self.types.target.word_bytes());
        if ty.is_error() || (ty.is_scalar() && !ty.is_float() && is_word) {
            return ty.clone();
        }

        let message =
            format!("a variable in `{register}` must be a pointer or a `long`, not `{ty}`");
        self.bad_type(Code::Unsupported, declared.name.node, message)
    }

    /// Several headers may declare the same one.
    fn declare_register(&mut self, declared: &Declared, register: Register, ty: Ty) -> SymbolId {
        let name = declared.name;
        if let Some(earlier) = self.in_this_scope(Namespace::Ordinary, &name.name)
            && self.symbol(earlier).register == Some(register)
            && self.symbol(earlier).ty.matches(&ty)
        {
            self.mention(name.node, earlier, Role::Declaration);
            return earlier;
        }

        let kind = SymbolKind::Object(self.private_link(&name.name));
        let symbol = Symbol {
            register: Some(register),
            may_be_unused: true,
            ..self.declared_symbol(declared, kind, ty)
        };
        self.define(name, symbol)
    }

    fn initialize_register(&mut self, id: SymbolId, initializer: &Initializer) -> Option<Stmt> {
        let node = initializer.node();
        let (Initializer::Expr(written), true) = (initializer, self.in_body()) else {
            let message = "only a local register variable takes a value, and without braces";
            self.report(Code::BadInitializer, node, message);
            return None;
        };

        let ty = self.symbol(id).ty.clone();
        let value = self.value(written);
        let value = self.coerce(value, &ty, Use::Initializer);
        let place = self.add(ExprKind::Global(id), ty.clone(), node);

        let kind = StmtKind::Expr(self.add(ExprKind::Assign { place, value }, ty, node));
        Some(Stmt { kind, node })
    }
}

fn fixed_register(declared: &Declared) -> Option<Register> {
    let label = declared.syntax.asm_label.as_ref()?;
    let surface::ExprKind::String(pieces) = &label.kind else {
        return None;
    };

    let name: String = pieces.iter().map(|piece| piece.trim_matches('"')).collect();
    let register = Register::named(name.trim_start_matches('%'))?;
    (declared.specified.storage == Some(RegisterKw) && register.is_fixed()).then_some(register)
}
