//! GNU C's `asm` statements. [`crate::asm`] shows what they become.
//!
//! - [`constraint`] reads a string such as `"=&r"`.
//! - [`operands`] chooses the form of each operand: a constant, a register, or memory.
//! - [`registers`] checks the clobbers and the register variables.
//! - [`template`] fills the holes of the text, such as `%0`.

mod constraint;
mod operands;
mod registers;
mod template;

use glassc_syntax::Name;
use rustc_hash::FxHashSet;

use self::operands::Operands;
pub(super) use self::registers::NamedRegisters;
use self::template::Holes;
use crate::asm::{Piece, Statement, Template};
use crate::check::Checker;
use crate::file_scope::Effect;
use crate::typed::{ExprKind, LabelId, StmtKind};
use crate::{Code, NodeId, Role, surface};

impl Checker<'_> {
    /// An `asm` outside the functions. Its text goes into the assembly as it stands.
    pub(super) fn file_scope_asm(&mut self, written: &surface::Asm, node: NodeId) {
        if !written.is_basic {
            let message = "an `asm` outside a function takes no operands";
            self.report(Code::BadAsm, node, message);
            return;
        }

        let text = self.asm_string(&written.template);
        if let (Some(file), Some(text)) = (&mut self.file, text) {
            file.apply(Effect::AddAssembly(text.into()));
        }
    }

    pub(super) fn asm_statement(&mut self, written: &surface::Asm, node: NodeId) -> StmtKind {
        match self.checked_asm(written, node) {
            Some(statement) => StmtKind::Asm(Box::new(statement)),
            None => StmtKind::Expr(self.broken(node)),
        }
    }

    /// `None` after an error.
    fn checked_asm(&mut self, written: &surface::Asm, node: NodeId) -> Option<Statement> {
        // Every part is checked before any is given up, so that the editor knows all the names.
        let text = self.asm_string(&written.template);
        let operands = self.asm_operands(written);
        let clobbers = self.asm_clobbers(&written.clobbers);
        let labels = self.asm_labels(written, node);
        let (text, operands, clobbers, labels) = (text?, operands?, clobbers?, labels?);

        // As in gcc, a basic `asm` may read and write any memory.
        let is_opaque = written.is_basic && !text.is_empty();
        let template = Template {
            pieces: self.asm_pieces(text, written, &operands)?,
            operands: operands.registers,
            clobbers: clobbers.registers,
            is_volatile: written.is_volatile || written.is_goto || written.outputs.is_empty(),
            touches_memory: clobbers.has_memory || operands.has_memory || is_opaque,
        };

        let statement = Statement {
            template,
            bindings: operands.bindings,
            labels,
        };
        self.check_asm_registers(&statement, node)?;
        Some(statement)
    }

    fn asm_pieces(
        &mut self,
        text: String,
        written: &surface::Asm,
        operands: &Operands,
    ) -> Option<Vec<Piece>> {
        // In a basic `asm`, a `%` is a character like any other.
        if written.is_basic {
            return Some(vec![Piece::Text(text)]);
        }

        let all = written.outputs.iter().chain(&written.inputs);
        let operand_names = all.map(|operand| operand.name.as_ref());
        let label_names = written.labels.iter().map(|label| Some(&label.name));
        let names: Vec<_> = operand_names.chain(label_names).collect();
        if let Some(name) = repeated(&names) {
            let message = format!("this `asm` has two operands called `{name}`");
            return self.bad_asm(written.template.node, message);
        }

        let holes = Holes {
            forms: &operands.forms,
            names: &names,
            hidden_inputs: operands.updated,
        };
        match holes.fill(&text) {
            Ok(pieces) => Some(pieces),
            Err(message) => self.bad_asm(written.template.node, message),
        }
    }

    fn asm_labels(&mut self, written: &surface::Asm, node: NodeId) -> Option<Vec<LabelId>> {
        let mut labels = Vec::new();
        for name in &written.labels {
            let label = self.named_label(name, Role::Read);
            let from = self.flow.nesting.current;
            self.flow.nesting.add_jump(from, label, node);
            labels.push(label);
        }

        match (written.is_goto, labels.is_empty()) {
            (true, true) => self.bad_asm(node, "an `asm goto` needs labels after its fourth `:`"),
            (false, false) => self.bad_asm(node, "only an `asm goto` takes labels"),
            _ => Some(labels),
        }
    }

    /// The text of a template, a constraint or a register's name.
    fn asm_string(&mut self, written: &surface::Expr) -> Option<String> {
        let string = self.expr(written);
        let ExprKind::String(bytes) = &self.body[string].kind else {
            return None;
        };

        // The units of a wide string have zero bytes in them.
        match str::from_utf8(&bytes[..bytes.len() - 1]) {
            Ok(text) if !text.contains('\0') => Some(text.into()),
            _ => self.bad_asm(written.node, "`asm` needs a plain string of UTF-8 text"),
        }
    }

    /// Reports an error, and gives `None`.
    fn bad_asm<T>(&mut self, node: NodeId, message: impl Into<String>) -> Option<T> {
        self.report(Code::BadAsm, node, message);
        None
    }

    /// The same for something that gcc takes.
    fn unsupported_asm<T>(&mut self, node: NodeId, what: &str) -> Option<T> {
        self.report(Code::Unsupported, node, format!("{what} is not supported"));
        None
    }
}

fn repeated<'n>(names: &[Option<&'n Name>]) -> Option<&'n Name> {
    let mut seen = FxHashSet::default();
    names
        .iter()
        .flatten()
        .copied()
        .find(|&name| !seen.insert(name))
}
