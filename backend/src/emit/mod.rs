//! Assembly text for the GNU assembler.
//!
//! Every private name holds the name of its function or object, so each can be printed without regard to the others.

mod data;
mod explain;
mod linking;
mod reading;
mod spelling;

use cranelift_entity::{EntityRef, EntitySet};

pub use self::data::object;
pub use self::explain::{describe_instruction, describe_register};
pub use self::linking::stack_note;
pub(crate) use self::linking::{
    executable_only, position_independence, visibility, weak_reference,
};
pub use self::reading::describe_text;
use self::spelling::Speller;
use crate::machine::{Block, Code, Entry, Format, Function, Imm, Inst, Opcode, Origin};

const INDENT: &str = "    ";

/// Who else may use a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    /// Another file's definition of the name wins.
    Weak,
}

/// The source line on which an instruction's origin stands, counted from 1.
pub type LineNumbers<'a> = &'a dyn Fn(Origin) -> u32;

pub struct Line<'a> {
    pub text: String,
    pub inst: Option<&'a Inst>,
}

/// The function's code, followed by its jump tables and constants.
pub fn function<'a>(
    code: &'a Code,
    binding: Binding,
    line_numbers: LineNumbers<'_>,
) -> Vec<Line<'a>> {
    aligned_function(code, binding, None, line_numbers)
}

/// The same as [`function`], starting at a multiple of `align`.
pub(crate) fn aligned_function<'a>(
    code: &'a Code,
    binding: Binding,
    align: Option<u64>,
    line_numbers: LineNumbers<'_>,
) -> Vec<Line<'a>> {
    let (function, speller) = (
        &code.function,
        Speller {
            function: &code.function,
            line_numbers,
            names: None,
        },
    );
    let plain = |text| Line { text, inst: None };
    let mut lines = Vec::with_capacity(code.entries.len() + 5);
    lines.push(plain(format!("{INDENT}.text")));
    lines.extend(align.map(|align| plain(directive(".balign", align))));
    lines.extend(introduce(&function.name, binding, "function").map(plain));
    let mut used = EntitySet::new();
    for entry in &code.entries {
        lines.push(match entry {
            Entry::Label(label) => plain(speller.label(*label) + ":"),
            Entry::Inst(inst) => {
                if let Imm::Global(global, _) = inst.imm {
                    used.insert(global);
                }
                Line {
                    text: speller.instruction(inst),
                    inst: Some(inst),
                }
            }
        });
    }
    lines.push(plain(directive(
        ".size",
        format_args!("{0}, .-{0}", function.name),
    )));

    let mut constants = Vec::new();
    for (table, targets) in (0..)
        .zip(&function.tables)
        .filter(|(_, targets)| !targets.is_empty())
    {
        let name = speller.table(table);
        constants.extend([directive(".balign", 4), format!("{name}:")]);
        constants.extend(
            targets
                .iter()
                .map(|it| directive(".word", format_args!("{}-{name}", speller.label(*it)))),
        );
    }
    for global in used.iter() {
        if let Some(bytes) = &function.globals[global].bytes {
            data::constant(
                &data::private_name(&function.name, global.index()),
                bytes,
                &mut constants,
            );
        }
    }
    if !constants.is_empty() {
        lines.push(plain(directive(".section", ".rodata")));
        lines.extend(constants.into_iter().map(plain));
    }
    lines
}

/// A block's instructions before allocation, with one of `names` for each register.
pub fn unallocated(
    function: &Function,
    block: Block,
    names: &[String],
    line_numbers: LineNumbers<'_>,
) -> Vec<String> {
    let (speller, block) = (
        Speller {
            function,
            line_numbers,
            names: Some(names),
        },
        &function.blocks[block],
    );
    let spell = |inst: &Inst| match block.successors[..] {
        [target] if inst.op == Opcode::J => speller.instruction(&Inst {
            imm: Imm::Label(target),
            ..*inst
        }),
        [then, otherwise] if inst.op.format() == Format::Branch => {
            format!(
                "{} else {otherwise}",
                speller.instruction(&Inst {
                    imm: Imm::Label(then),
                    ..*inst
                })
            )
        }
        _ => speller.instruction(inst),
    };
    block.insts.iter().map(spell).collect()
}

fn directive(name: &str, operands: impl std::fmt::Display) -> String {
    format!("{INDENT}{name:7} {operands}")
}

fn introduce(name: &str, binding: Binding, kind: &str) -> impl Iterator<Item = String> + use<> {
    let export = match binding {
        Binding::Local => None,
        Binding::Global => Some(directive(".globl", name)),
        Binding::Weak => Some(directive(".weak", name)),
    };
    export.into_iter().chain([
        directive(".type", format_args!("{name}, @{kind}")),
        format!("{name}:"),
    ])
}
