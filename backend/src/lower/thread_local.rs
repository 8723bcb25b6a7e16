//! The address of a thread-local variable. Each thread has its own copies, which it reaches from
//! the register `tp`. The psABI has three *models*, by how much is known before the program runs:
//!
//! | model | for a variable | its distance from `tp` is |
//! | --- | --- | --- |
//! | local-exec | of the executable | a constant that the linker fills in |
//! | initial-exec | that may be in a shared library | in the global offset table |
//! | general-dynamic | in position-independent code | known only to `__tls_get_addr` |
//!
//! The instructions need relocations that nothing else has, so they are written as inline assembly:
//!
//! ```before
//! extern _Thread_local int depth;
//! int get(void) { return depth; }
//! ```
//! ```after
//! function get() -> i32 {
//! B0:
//!   %0: i64 = asm "la.tls.ie %0, depth\nadd     %0, %0, tp" (0: early out)
//!   %1 = load [%0]
//!   return %1
//! }
//! ```

use std::sync::Arc;

use glassc_hir::Linked;
use glassc_hir::asm::{self, Piece, Template};

use super::Lowerer;
use super::Value;
use super::abi::Shape;
use super::call::Argument;
use crate::ir::{Address, Asm, Op, Operand};

impl Lowerer<'_> {
    pub(super) fn thread_local_address(&mut self, variable: &Linked) -> Address {
        let name = &variable.link;

        let pointer = if self.options.is_position_independent {
            let key = self.computed_by(&format!("la.tls.gd %0, {name}"));
            let word = Shape::Scalar(self.code.word);
            let arguments = [Argument::new(Value::Scalar(key), word)];
            self.call_runtime("__tls_get_addr", &arguments, word)
                .scalar()
        } else if variable.is_defined || self.options.machine.is_bare_metal() {
            self.computed_by(&format!(
                "lui     %0, %tprel_hi({name})\n\
                 add     %0, %0, tp, %tprel_add({name})\n\
                 addi    %0, %0, %tprel_lo({name})"
            ))
        } else {
            self.computed_by(&format!("la.tls.ie %0, {name}\nadd     %0, %0, tp"))
        };
        self.code.pointee(pointer)
    }

    /// The value that `text` leaves in its operand `%0`. It has no other effect.
    fn computed_by(&mut self, text: &str) -> Operand {
        let mut template = Template::default();
        template.operands.push(asm::Operand::EARLY_OUTPUT);
        for (position, part) in text.split("%0").enumerate() {
            if position > 0 {
                template.pieces.push(Piece::Operand(0));
            }
            template.pieces.push(Piece::Text(part.into()));
        }

        let asm = |output| {
            Op::Asm(Box::new(Asm {
                template: Arc::new(template),
                inputs: Vec::new(),
                outputs: vec![output],
            }))
        };
        self.code.compute(self.code.word, asm).into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
