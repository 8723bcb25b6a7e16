//! Inline assembly: the values that go into its registers, and the places that they come out to.
//!
//! The text may leave anything in the upper bits of an output, so it is cut to its type:
//!
//! ```before
//! int twice(int n) { asm("add %0, %0, %0" : "+r"(n)); return n; }
//! ```
//! ```after
//! function twice(n) -> i32 {
//! B0:
//!   %1: i64 = asm "add %0, %0, %0" (0: inout n)
//!   n = trunc %1
//!   return n
//! }
//! ```
//!
//! An `asm goto` becomes a plain `asm` with one more output, which tells where it jumped. Ordinary
//! branches on that output follow, so no later stage has to know of it. With two labels:
//!
//! ```text
//!     li   k, 0
//!     (the text)
//!     addi k, k, 1        k ends as 2 if the text did not jump,
//! first:
//!     addi k, k, 1        as 1 if it jumped to the first label,
//! second:                 and as 0 if it jumped to the second.
//! ```

use std::sync::Arc;

use glassc_hir::asm::{self, Bank, Piece, Register, Statement, Template};
use glassc_hir::typed::LabelId;
use glassc_hir::{NodeId, Ty};

use super::builder::{Comparison, Sign};
use super::leaves::access;
use super::place::{Location, Place};
use super::{Lowerer, Value};
use crate::ir::{Access, Asm, Op, Operand, Reg, Test, Type, UnaryOp};

/// A temporary that the text writes, and where its value belongs.
struct Output<'a> {
    reg: Reg,
    place: Place<'a>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn asm(&mut self, statement: &Statement, node: NodeId) {
        let (inputs, outputs) = self.asm_operands(statement);
        let mut template = statement.template.clone();
        let mut written: Vec<_> = outputs.iter().map(|output| output.reg).collect();

        let is_goto = !statement.labels.is_empty();
        let outcome = is_goto.then(|| self.code.function.temporary(self.code.word));
        if let Some(outcome) = outcome {
            catch_jumps(&mut template, statement.labels.len());
            written.push(outcome);
        }

        self.code.at(node);
        self.code.push(Op::Asm(Box::new(Asm {
            template: Arc::new(template),
            inputs,
            outputs: written,
        })));

        self.store_outputs(outputs);
        if let Some(outcome) = outcome {
            self.follow_jump(outcome, &statement.labels);
        }
    }

    fn asm_operands(&mut self, statement: &Statement) -> (Vec<Operand>, Vec<Output<'a>>) {
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();

        for (operand, binding) in statement.template.operands.iter().zip(&statement.bindings) {
            let place = binding.output.map(|output| self.place(output));

            if let Some(input) = binding.input {
                // The place of `"+r"(*p++)` is worked out only once.
                let value = match place {
                    Some(place) if binding.output == binding.input => self.read(place),
                    _ => self.value(input),
                };
                inputs.push(self.moved_to_bank(value.scalar(), operand.bank));
            }

            if let Some(place) = place {
                let ty = match operand.bank {
                    Bank::Int => self.code.word,
                    Bank::Float => in_bank(scalar_access(place.ty).ty(), Bank::Float),
                };
                let reg = self.code.function.temporary(ty);
                outputs.push(Output { reg, place });
            }
        }
        (inputs, outputs)
    }

    fn store_outputs(&mut self, mut outputs: Vec<Output<'a>>) {
        // Variables come last, since the address of another output may be in one of them.
        outputs.sort_by_key(|output| matches!(output.place.location, Location::Register(_)));

        for Output { reg, place } in outputs {
            let access = scalar_access(place.ty);
            let mut value = Operand::Reg(reg);
            if !self.code.function.type_of(value).is_float() {
                let bits = in_bank(access.ty(), Bank::Int);
                value = self.code.resize(value, bits, Sign::Signed);
            }

            let bank = if place.ty.is_float() {
                Bank::Float
            } else {
                Bank::Int
            };
            let value = self.moved_to_bank(value, bank);
            let value = self.narrow(value, access);
            self.write(place, Value::Scalar(value));
        }
    }

    /// The value of a variable such as `register void *current asm("tp")`.
    pub(super) fn read_machine(&mut self, register: Register) -> Operand {
        let value = self.code.function.temporary(self.code.word);
        let text = |text: &str| Piece::Text(text.into());

        let pieces = vec![
            text("mv "),
            Piece::Operand(0),
            text(&format!(", {register}")),
        ];
        self.push_move(pieces, Vec::new(), vec![value]);
        value.into()
    }

    pub(super) fn write_machine(&mut self, register: Register, value: Operand) {
        let pieces = vec![Piece::Text(format!("mv {register}, ")), Piece::Operand(0)];
        self.push_move(pieces, vec![value], Vec::new());
    }

    /// It has one input or one output.
    fn push_move(&mut self, pieces: Vec<Piece>, inputs: Vec<Operand>, outputs: Vec<Reg>) {
        let mut template = Template::default();
        template.pieces = pieces;
        template.is_volatile = true;
        template.operands = vec![match inputs[..] {
            [] => asm::Operand::EARLY_OUTPUT,
            _ => asm::Operand::INPUT,
        }];

        self.code.push(Op::Asm(Box::new(Asm {
            template: Arc::new(template),
            inputs,
            outputs,
        })));
    }

    /// The same bits, in a register of `bank`.
    fn moved_to_bank(&mut self, value: Operand, bank: Bank) -> Operand {
        let from = self.code.function.type_of(value);
        match in_bank(from, bank) {
            to if to == from => value,
            to => self.code.unary(UnaryOp::Reinterpret, value, to),
        }
    }

    fn follow_jump(&mut self, outcome: Reg, labels: &[LabelId]) {
        for (count, &label) in (0..).zip(labels.iter().rev()) {
            let jumped = Comparison::new(Test::Eq, outcome.into(), self.code.word_constant(count));
            let target = self.label(label);
            let next = self.code.new_block();

            self.code.branch(jumped, target, next);
            self.code.start(next);
        }
    }
}

/// Defines the labels of an `asm goto` right after its text, and adds the output that counts them.
fn catch_jumps(template: &mut Template, labels: usize) {
    let outcome = || Piece::Operand(template.operands.len());
    let text = |text: &str| Piece::Text(text.into());

    let mut pieces = vec![text("li "), outcome(), text(", 0\n")];
    pieces.extend_from_slice(&template.pieces);
    for label in 0..labels {
        pieces.extend([
            text("\naddi "),
            outcome(),
            text(", "),
            outcome(),
            text(", 1\n"),
        ]);
        pieces.extend([Piece::Label(label), text(":")]);
    }

    template.pieces = pieces;
    template.operands.push(asm::Operand::EARLY_OUTPUT);
}

fn scalar_access(ty: &Ty) -> Access {
    access(ty).expect("the checker puts only a scalar in a register")
}

/// The type of the same size in `bank`.
fn in_bank(ty: Type, bank: Bank) -> Type {
    match (bank, ty.bytes()) {
        (Bank::Int, 4) => Type::I32,
        (Bank::Int, _) => Type::I64,
        (Bank::Float, 4) => Type::F32,
        (Bank::Float, _) => Type::F64,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
