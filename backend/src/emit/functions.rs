//! Writes a function: its code, and then the jump tables and constants that the code uses.
//!
//! ```before
//! function greet() {
//!   data @.L.greet.0 "hello\x00"
//! B0:
//!   text: i64 = address [@.L.greet.0]
//!   tail call @puts(text)
//! }
//! ```
//! ```after
//!     .text
//!     .globl  greet
//!     .type   greet, @function
//! greet:
//!     lla     a0, .L.data.greet.0
//!     tail    puts
//!     .size   greet, .-greet
//!     .section .rodata
//!     .balign 4
//! .L.data.greet.0:
//!     .string "hello"
//! ```

use cranelift_entity::{EntityRef, EntitySet};

use super::directives::{Binding, INDENT, directive, private_name, symbol_header};
use super::spelling::{LineNumbers, Speller};
use super::values;
use crate::codegen::{Code, Entry};
use crate::machine::{Block, Format, Function, Imm, Inst, Opcode};

/// The most lines that stand around a function's code, if it has no tables or constants.
const DIRECTIVES_PER_FUNCTION: usize = 6;

pub struct Line<'a> {
    pub text: String,
    /// `None` for a label or a directive.
    pub inst: Option<&'a Inst>,
}

impl Line<'_> {
    fn plain(text: String) -> Self {
        Self { text, inst: None }
    }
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
    let name = &code.function.name;
    let speller = Speller::new(&code.function, line_numbers);
    let mut lines = Vec::with_capacity(code.entries.len() + DIRECTIVES_PER_FUNCTION);

    lines.push(Line::plain(format!("{INDENT}.text")));
    if let Some(align) = align {
        lines.push(Line::plain(directive(".balign", align)));
    }
    let header = symbol_header(name, binding, "function");
    lines.extend(header.into_iter().map(Line::plain));

    for entry in &code.entries {
        lines.push(match entry {
            Entry::Label(label) => Line::plain(speller.label(*label) + ":"),
            Entry::Inst(inst) => Line {
                text: speller.instruction(inst),
                inst: Some(inst),
            },
        });
    }
    let size = directive(".size", format_args!("{name}, .-{name}"));
    lines.push(Line::plain(size));

    let mut read_only = Vec::new();
    jump_tables(&code.function, &speller, &mut read_only);
    constants(code, &mut read_only);
    if !read_only.is_empty() {
        lines.push(Line::plain(directive(".section", ".rodata")));
        lines.extend(read_only.into_iter().map(Line::plain));
    }
    lines
}

/// Each entry is the distance from the table to a label.
fn jump_tables(function: &Function, speller: &Speller<'_>, lines: &mut Vec<String>) {
    for (table, targets) in (0..).zip(&function.tables) {
        if targets.is_empty() {
            continue;
        }

        let name = speller.table(table);
        lines.push(directive(".balign", 4));
        lines.push(format!("{name}:"));
        for &target in targets {
            let label = speller.label(target);
            lines.push(directive(".word", format_args!("{label}-{name}")));
        }
    }
}

/// The strings and other constants that an instruction still names.
fn constants(code: &Code, lines: &mut Vec<String>) {
    let mut used = EntitySet::new();
    for inst in code.insts() {
        if let Imm::Global(global, _) = inst.imm {
            used.insert(global);
        }
    }

    for global in used.iter() {
        if let Some(bytes) = &code.function.globals[global].bytes {
            let name = private_name(&code.function.name, global.index());
            values::constant(&name, bytes, lines);
        }
    }
}

/// A block's instructions before allocation, with one of `names` for each register.
pub fn unallocated(
    function: &Function,
    block: Block,
    names: &[String],
    line_numbers: LineNumbers<'_>,
) -> Vec<String> {
    let speller = Speller::new(function, line_numbers).with_register_names(names);
    let block = &function.blocks[block];

    // Until the blocks are laid out, only a block's successors tell where its exit leads.
    let spell_with_target = |inst: &Inst, target| {
        let imm = Imm::Label(target);
        speller.instruction(&Inst { imm, ..*inst })
    };
    let spell = |inst: &Inst| match block.successors[..] {
        [target] if inst.op == Opcode::J => spell_with_target(inst, target),
        [then, otherwise] if inst.op.format() == Format::Branch => {
            format!("{} else {otherwise}", spell_with_target(inst, then))
        }
        _ => speller.instruction(inst),
    };
    block.insts.iter().map(spell).collect()
}

/// One instruction of a function whose blocks have become a list. A label is written as its block.
pub fn listed(
    function: &Function,
    inst: &Inst,
    names: &[String],
    line_numbers: LineNumbers<'_>,
) -> String {
    let speller = Speller::new(function, line_numbers).with_register_names(names);
    speller.instruction(inst)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::Binding;
    use crate::machine::RegSet;
    use crate::{Level, codegen, doc_examples, ir};

    fn assembly(text: &str, binding: Binding) -> String {
        let source = ir::parse(text).unwrap();
        let code = codegen::compile(&source, Level::O1, RegSet::ALLOCATABLE, &|| {});

        let lines = super::function(&code, binding, &|_| 1);
        lines.into_iter().map(|line| line.text + "\n").collect()
    }

    #[test]
    fn example() {
        doc_examples::check(file!(), |text| assembly(text, Binding::Global));
    }

    #[test]
    fn a_jump_table_follows_the_code_and_an_unused_string_does_not() {
        let text = r#"function f(index: i64) -> i32 {
              data @.L.f.0 "unused\x00"
            B0:
              table index goto B1, B2, B1
            B1:
              return 10
            B2:
              return 20
            }"#;
        expect![[r#"
                .text
                .weak   f
                .type   f, @function
            f:
                lla     t1, .L.table.f.0
                slli    t0, a0, 2
                add     t0, t1, t0
                lw      t0, 0(t0)
                add     t0, t1, t0
                jr      t0
            .Lf.B1:
                li      a0, 10
                ret
            .Lf.B2:
                li      a0, 20
                ret
                .size   f, .-f
                .section .rodata
                .balign 4
            .L.table.f.0:
                .word   .Lf.B1-.L.table.f.0
                .word   .Lf.B2-.L.table.f.0
                .word   .Lf.B1-.L.table.f.0
        "#]]
        .assert_eq(&assembly(text, Binding::Weak));
    }
}
