//! Conversion "as if by assignment" (C17 6.5.16.1), which also serves initialisers, arguments and
//! `return`.
//!
//! | from | to | in C |
//! | --- | --- | --- |
//! | `double` | `int` | allowed |
//! | `void *`, `0` | `int *` | allowed |
//! | `long *`, `5` | `int *` | a warning, as in gcc |
//! | `double`, a struct | `int *` | an error |
//!
//! In SysY the warnings are errors. Its only pointers are arrays, so the messages speak of arrays.

use super::pointers::pointees_agree;
use crate::check::Checker;
use crate::check::findings::count;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Place, Ty, TyKind};

/// Why a value must have some type.
#[derive(Clone, Copy)]
pub(crate) enum Use<'s> {
    Assignment,
    Initializer,
    Return,
    Argument {
        /// Counted from 0.
        position: usize,
        /// How the message names the function.
        callee: &'s str,
        declared: Option<Place>,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Allowed,
    /// A pointer to `const` becomes a pointer that may write.
    DropsConst,
    /// The standard forbids it, but gcc takes it with a warning.
    Tolerated,
    Forbidden,
}

impl Checker<'_> {
    /// Converts `value` to the type `to`, or reports why that is not allowed.
    pub(crate) fn coerce(&mut self, value: ExprId, to: &Ty, reason: Use) -> ExprId {
        let node = self.node(value);
        if self.is_broken(value) || to.is_error() {
            return self.broken(node);
        }

        match self.verdict(value, to) {
            Verdict::Allowed => {}
            Verdict::DropsConst => {
                let message = format!("converting `{}` to `{to}` drops a `const`", self.ty(value));
                self.warn_in_c(Code::TypeMismatch, node, message);
            }
            verdict @ (Verdict::Tolerated | Verdict::Forbidden) => {
                self.report_mismatch(value, to, reason, verdict);
                if self.is_sysy() || verdict == Verdict::Forbidden {
                    return self.broken(node);
                }
            }
        }
        self.convert(value, to)
    }

    /// Whether `value` converts to the type `to` without even a warning.
    pub(super) fn is_assignable(&self, value: ExprId, to: &Ty) -> bool {
        self.verdict(value, to) == Verdict::Allowed
    }

    fn verdict(&self, value: ExprId, to: &Ty) -> Verdict {
        let from = &self.body[value].ty;
        if from.is_arithmetic() && to.is_arithmetic() {
            return Verdict::Allowed;
        }

        // A SysY array is neither a truth value nor ever null.
        let is_sysy = self.is_sysy();
        match (from.pointee(), to.pointee()) {
            (Some(source), Some(target)) => self.verdict_on_pointers(source, target),

            (None, Some(_)) if self.is_null(value) && !(is_sysy && to.is_array_parameter()) => {
                Verdict::Allowed
            }
            (None, Some(_)) if from.is_integer() => Verdict::Tolerated,

            (Some(_), None) if to.is_bool() && !(is_sysy && self.was_array(value)) => {
                Verdict::Allowed
            }
            (Some(_), None) if to.is_integer() => Verdict::Tolerated,

            (None, None) if from.matches_unqualified(to) => Verdict::Allowed,
            _ => Verdict::Forbidden,
        }
    }

    /// From a pointer to `source`, to a pointer to `target`.
    fn verdict_on_pointers(&self, source: &Ty, target: &Ty) -> Verdict {
        if pointees_agree(source, target) {
            let drops_const = source.is_const() && !target.is_const() && !self.is_sysy();
            return if drops_const {
                Verdict::DropsConst
            } else {
                Verdict::Allowed
            };
        }

        // Programs mix `char *` and `unsigned char *` freely.
        let is_byte = |ty: &Ty| ty.is_integer() && ty.size() == Some(1);
        if !self.is_sysy() && is_byte(source) && is_byte(target) {
            Verdict::Allowed
        } else {
            Verdict::Tolerated
        }
    }

    /// Whether a pointer is written as an array, or as an array parameter.
    fn was_array(&self, value: ExprId) -> bool {
        self.written_type(value).is_array() || self.body[value].ty.is_array_parameter()
    }

    fn report_mismatch(&mut self, value: ExprId, to: &Ty, reason: Use, verdict: Verdict) {
        let to = to.unqualified();
        let mut mismatch = Mismatch::new(reason, &self.written_type(value), &to);
        if verdict == Verdict::Tolerated && !self.is_sysy() {
            mismatch.message += tolerated_difference(&self.body[value].ty, &to);
        }
        if self.was_array(value) {
            self.explain_array(&mut mismatch, value, &to);
        }

        let node = self.node(value);
        let finding = match verdict {
            Verdict::Tolerated => self.warn_in_c(mismatch.code, node, mismatch.message),
            _ => self.report(mismatch.code, node, mismatch.message),
        };
        if let Use::Argument { declared, .. } = reason {
            finding.see(declared, "the function is declared here");
        }
    }

    /// Adds what is wrong with an array's shape, which is a common mistake of beginners.
    fn explain_array(&self, mismatch: &mut Mismatch, array: ExprId, to: &Ty) {
        let from = &self.body[array].ty;

        match (from.pointee(), to.pointee()) {
            (Some(source), Some(target))
                if source.innermost().matches_unqualified(target.innermost()) =>
            {
                if rank(from) == rank(to) {
                    mismatch.code = Code::RowLength;
                    mismatch.message += ": the rows differ in length";
                } else {
                    let dimensions = count(rank(from), "dimension");
                    mismatch.code = Code::ArrayRank;
                    mismatch.message += &format!(": it has {dimensions}, not {}", rank(to));
                }
            }
            (Some(_), None) if to.is_arithmetic() && !self.is_string(array) => {
                if mismatch.code != Code::ArgumentType {
                    mismatch.code = Code::ArrayRank;
                }
                let indices = count(rank(from), "index");
                mismatch.message += &format!("; an element needs {indices} more");
            }
            _ => {}
        }
    }

    /// Whether `value` is a string literal that has become a pointer.
    fn is_string(&self, value: ExprId) -> bool {
        let ExprKind::AddressOf { place, .. } = self.body[value].kind else {
            return false;
        };
        matches!(self.body[place].kind, ExprKind::String(_))
    }
}

/// Which of its warnings gcc gives for a conversion that it tolerates.
fn tolerated_difference(from: &Ty, to: &Ty) -> &'static str {
    let (Some(source), Some(target)) = (from.pointee(), to.pointee()) else {
        return "; that needs a cast";
    };

    match (source.kind(), target.kind()) {
        (TyKind::Int(first), TyKind::Int(second))
            if first != second && first.unsigned() == second.unsigned() =>
        {
            "; what they point to differs in sign"
        }
        _ => "; they point to different types",
    }
}

/// What to report about a value of the wrong type.
struct Mismatch {
    code: Code,
    message: String,
}

impl Mismatch {
    fn new(reason: Use, from: &Ty, to: &Ty) -> Self {
        let code = match reason {
            Use::Assignment | Use::Initializer => Code::TypeMismatch,
            Use::Return => Code::BadReturn,
            Use::Argument { .. } => Code::ArgumentType,
        };

        let message = match reason {
            Use::Assignment => format!("cannot assign `{from}` to `{to}`"),
            Use::Initializer => format!("cannot initialise `{to}` with `{from}`"),
            Use::Return => format!("this function returns `{to}`, not `{from}`"),
            Use::Argument {
                position, callee, ..
            } => {
                let number = position + 1;
                format!("argument {number} of {callee} must be `{to}`, not `{from}`")
            }
        };
        Self { code, message }
    }
}

/// How many dimensions a pointer's value has when seen as an array: 2 for `int (*)[3]`.
fn rank(pointer: &Ty) -> usize {
    let elements = std::iter::successors(pointer.pointee(), |ty| match ty.kind() {
        TyKind::Array(element, _) => Some(element),
        _ => None,
    });
    elements.count()
}
