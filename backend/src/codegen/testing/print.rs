//! Prints machine code for tests, in the form that `parse` reads.

use glassc_hir::Target;

use crate::codegen::Entry;
use crate::emit;
use crate::machine::{BasicBlock, Block, Function, Imm, Origin, Reg};

pub(crate) fn print(function: &Function) -> String {
    let mut text = String::new();
    for (slot, info) in &function.slots {
        text += &format!("{slot}: {:?}, {} bytes\n", info.role, info.size);
    }

    let blocks: Vec<_> = function.blocks.keys().collect();
    text + &print_blocks(function, &blocks)
}

pub(crate) fn print_blocks(function: &Function, blocks: &[Block]) -> String {
    let mut text = String::new();
    for &block in blocks {
        text += &format!("{block}:\n{}", print_insts(function, block));
    }
    text
}

/// The entries must name no symbol and no virtual register.
pub(crate) fn print_entries(entries: &[Entry]) -> String {
    let function = Function::new("f".into(), Target::Rv64, Origin::default());
    print_entries_of(&function, entries)
}

/// The entries may name the symbols of `function`.
pub(crate) fn print_entries_of(function: &Function, entries: &[Entry]) -> String {
    let mut text = String::new();
    for repeated in entries.chunk_by(|a, b| a == b) {
        match repeated[0] {
            Entry::Label(label) => text += &format!("{label}:"),
            Entry::Inst(inst) => {
                let mut function = function.clone();
                let block = function.blocks.push(BasicBlock::default());
                function.blocks[block].insts.push(inst);
                text += print_insts(&function, block).trim_end();
            }
        }

        if repeated.len() > 1 {
            text += &format!(" * {} times", repeated.len());
        }
        text.push('\n');
    }
    text
}

fn print_insts(function: &Function, block: Block) -> String {
    let names: Vec<_> = function.regs().map(|reg| name(function, reg)).collect();
    let lines = emit::unallocated(function, block, &names, &|_| 0);

    let mut text = String::new();
    for (line, inst) in lines.iter().zip(&function.blocks[block].insts) {
        if let Imm::Passes(_, passed) = inst.imm
            && !passed.is_empty()
        {
            text += &format!("{line:11} {{{}}}\n", name_list(function, passed.iter()));
        } else {
            text += &format!("{line}\n");
        }
    }
    text
}

/// The second register for the variable `x` is `%x.2`, and so on.
pub(crate) fn name(function: &Function, reg: Reg) -> String {
    let Some(variable) = function.variable(reg) else {
        return reg.to_string();
    };

    let shares_variable = |&other: &Reg| other <= reg && function.variable(other) == Some(variable);
    match function.virtual_regs().filter(shares_variable).count() {
        1 => format!("%{}", variable.name),
        number => format!("%{}.{number}", variable.name),
    }
}

pub(crate) fn name_list(function: &Function, regs: impl Iterator<Item = Reg>) -> String {
    let names: Vec<_> = regs.map(|reg| name(function, reg)).collect();
    names.join(", ")
}
