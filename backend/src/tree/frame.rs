//! What a function owns apart from its code: temporaries, labels, strings and room on the stack
//! (Appel, chapter 6).
//!
//! A variable that escapes, an array and a struct lie below the frame pointer, `%FP`. Any other
//! variable is a temporary. Temporaries are named as in the three-address IR.
//!
//! ```before
//! int f(int t4) { int a[2]; { int t4 = 1; return t4; } }
//! ```
//! ```after
//! function f(%t4)
//! # a is at %FP - 8
//! SEQ(
//!   MOVE(TEMP %t4#2, CONST 1),
//!   SEQ(
//!     MOVE(TEMP %RV, TEMP %t4#2),
//!     JUMP done))
//! ```

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use glassc_hir::NodeId;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::language::{Exp, ExpKind, Label, Temp};
use crate::ir::{Type, variable_name};

pub(super) struct Frame {
    /// The function's name in the assembly.
    pub(super) name: SmolStr,
    /// The function's name in its header.
    pub(super) source: NodeId,
    /// The type of an address.
    pub(super) word: Type,
    /// The frame pointer.
    pub(super) fp: Temp,
    /// Where the function leaves its result, if it has one.
    pub(super) rv: Option<Temp>,
    /// Where the arguments arrive.
    pub(super) formals: Vec<Temp>,
    pub(super) locals: Vec<InFrame>,
    pub(super) strings: Vec<StringFragment>,
    pub(super) temps: PrimaryMap<Temp, TempInfo>,
    /// How many temporaries have each name. Those of the compiler have the empty name.
    name_counts: FxHashMap<SmolStr, usize>,
    label_count: u32,
}

pub(super) struct TempInfo {
    pub(super) name: SmolStr,
    pub(super) ty: Type,
}

/// A variable in memory.
pub(super) struct InFrame {
    pub(super) name: SmolStr,
    /// How many bytes below the frame pointer it starts.
    pub(super) depth: u64,
    pub(super) source: NodeId,
}

pub(super) struct StringFragment {
    pub(super) label: SmolStr,
    pub(super) bytes: Arc<[u8]>,
    pub(super) source: NodeId,
}

impl Frame {
    /// The alignment of the frame pointer.
    pub(super) const ALIGN: u64 = 16;

    pub(super) fn new(name: SmolStr, word: Type, source: NodeId) -> Self {
        let mut temps = PrimaryMap::new();
        let fp = temps.push(TempInfo {
            name: "%FP".into(),
            ty: word,
        });

        Self {
            name,
            source,
            word,
            fp,
            rv: None,
            formals: Vec::new(),
            locals: Vec::new(),
            strings: Vec::new(),
            temps,
            name_counts: FxHashMap::default(),
            label_count: 0,
        }
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count)
    }

    /// `%1`, `%2` and so on.
    pub(super) fn new_temp(&mut self, ty: Type) -> Temp {
        self.named_temp("", ty)
    }

    /// `%RV`.
    pub(super) fn result_temp(&mut self, ty: Type) -> Temp {
        let name = "%RV".into();
        self.temps.push(TempInfo { name, ty })
    }

    /// `x` for the first variable that is called `x`, and `x#2` for the second.
    pub(super) fn named_temp(&mut self, name: &str, ty: Type) -> Temp {
        let count = self.name_counts.entry(name.into()).or_default();
        *count += 1;

        let name = match name {
            "" => format_smolstr!("%{count}"),
            _ => variable_name(name, *count),
        };
        self.temps.push(TempInfo { name, ty })
    }

    /// The expression `TEMP temp`.
    pub(super) fn temp(&self, temp: Temp, source: NodeId) -> Exp {
        Exp::new(ExpKind::Temp(temp), self.temps[temp].ty, source)
    }

    /// The same for a new temporary.
    pub(super) fn fresh(&mut self, ty: Type, source: NodeId) -> Exp {
        let temp = self.new_temp(ty);
        self.temp(temp, source)
    }

    /// Keeps a string, and gives its label.
    pub(super) fn new_string(&mut self, bytes: Arc<[u8]>, source: NodeId) -> SmolStr {
        let label = format_smolstr!(".Lstring{}", self.strings.len() + 1);
        self.strings.push(StringFragment {
            label: label.clone(),
            bytes,
            source,
        });
        label
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
