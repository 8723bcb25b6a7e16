//! An assembled file, and the faults that show only when all of it has been read.

use super::diagnostic::{Code, Diagnostic, Span};
use super::fixup::{Field, Fixup, Relocation};
use super::sections::{Position, Section};
use super::symbols::{Binding, Definition, Symbol};
use super::value::{Resolved, resolve};
use crate::image::Xlen;

/// What [`assemble`](super::assemble) makes of one file, for [`link`](crate::linker::link).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub(crate) xlen: Xlen,
    pub(crate) sections: Vec<Section>,
    pub(crate) symbols: Vec<Symbol>,
    /// By section, and then by offset.
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) fixups: Vec<Fixup>,
    pub(super) imported_files: Vec<String>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub(crate) at: Position,
    /// A field that has a fixup is zero.
    pub(crate) word: u32,
    /// The statement that it came from.
    pub(crate) span: Span,
}

impl Object {
    pub fn xlen(&self) -> Xlen {
        self.xlen
    }

    /// In the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The files that the `.import` of Venus names. They are to be linked with this one.
    pub fn imported_files(&self) -> &[String] {
        &self.imported_files
    }

    pub(crate) fn offset(&self, position: Position) -> u64 {
        self.sections[position.section].offset(position)
    }

    /// What the file alone tells of each symbol.
    pub(crate) fn resolve_locally(&self) -> Vec<Resolved> {
        resolve(&self.symbols, |symbol| match symbol.definition {
            Definition::Label(at) => Some(Resolved::InSection {
                section: at.section,
                offset: self.offset(at) as i64,
            }),
            _ => None,
        })
    }

    /// The undefined symbols that the code or the data needs, each with its first use.
    pub(crate) fn needed_symbols(&self) -> Vec<(&Symbol, Span)> {
        let mut is_seen = vec![false; self.symbols.len()];
        let mut needed = Vec::new();

        for fixup in &self.fixups {
            let mut stack = Vec::from_iter(fixup.value.symbol);
            while let Some(id) = stack.pop() {
                let symbol = &self.symbols[id.index()];
                if !std::mem::replace(&mut is_seen[id.index()], true) {
                    stack.extend(symbol.definition.operands());
                    needed.extend((!symbol.is_defined()).then_some((symbol, fixup.span)));
                }
            }
        }
        needed
    }

    pub(super) fn late_errors(&self) -> Vec<Diagnostic> {
        let resolved = self.resolve_locally();
        let mut errors: Vec<_> = self
            .fixups
            .iter()
            .filter_map(|fixup| self.check(fixup, &resolved).err())
            .collect();

        let is_misaligned =
            |instruction: &Instruction| !self.offset(instruction.at).is_multiple_of(4);
        let runs = self
            .instructions
            .chunk_by(|before, after| is_misaligned(before) == is_misaligned(after));
        for first in runs.map(|run| &run[0]).filter(|first| is_misaligned(first)) {
            let message = "this instruction is not at a multiple of 4 bytes; put `.align 2` after the data before it";
            errors.push(Diagnostic::error(
                Code::Misaligned,
                first.span,
                message.into(),
            ));
        }
        errors
    }

    fn check(&self, fixup: &Fixup, resolved: &[Resolved]) -> Result<(), Diagnostic> {
        let error = |code, message| Err(Diagnostic::error(code, fixup.span, message));
        let symbol = fixup.value.symbol.map(|id| &self.symbols[id.index()]);
        let name = symbol.map_or("", |symbol| &symbol.name);
        let is_undefined = symbol.is_some_and(|symbol| !symbol.is_defined());
        let is_weak = symbol.is_some_and(|symbol| symbol.binding == Binding::Weak);

        match (fixup.value.resolved(resolved), fixup.relocation) {
            (Resolved::Invalid, _) => error(Code::NotConstant, "this value is defined by itself, or divides by zero".into()),
            _ if is_undefined && name.parse::<u64>().is_ok() => error(Code::Undefined, format!("there is no label `{name}:` below this line")),
            _ if is_undefined && symbol.is_some_and(Symbol::is_temporary) => error(Code::Undefined, format!("there is no label `{name}` in this file")),
            (Resolved::Number(number), Relocation::Constant | Relocation::Absolute) => fixup.bits(number, self.xlen).map(drop),
            (_, Relocation::Constant) if is_undefined => error(Code::Undefined, format!("`{name}` is neither a register nor a constant of this file")),
            (_, Relocation::Constant) => {
                error(Code::NotConstant, "this is an address, which only the linker knows; load it with `la`, or use `%hi` and `%lo`".into())
            }
            (Resolved::InSection { section, offset }, Relocation::PcRelative)
                if section == fixup.at.section && !is_weak && matches!(fixup.field, Field::Whole(_)) =>
            {
                fixup.bits(offset.wrapping_sub(self.offset(fixup.at) as i64), self.xlen).map(drop)
            }
            _ => Ok(()),
        }
    }
}
