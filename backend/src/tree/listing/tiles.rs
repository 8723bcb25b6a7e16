//! Writes each statement with its tilings: the instructions, and beside them the tiles' patterns.

use super::spelling::Spelling;
use super::{Figure, Listing};
use crate::tree::frame::Frame;
use crate::tree::language::StmKind;
use crate::tree::nodes::{Node, Position, Preorder};
use crate::tree::tiling::{Format, Instruction, Operand, Tiled, Tiling};

/// The column of instructions is this wide.
const CODE_WIDTH: usize = 24;

/// One of a statement's tilings, and how it was found.
struct Choice<'a> {
    method: &'static str,
    tiling: &'a Tiling,
}

impl Listing {
    pub(in crate::tree) fn of_tiles(frame: &Frame, statements: &[Tiled<'_>]) -> Self {
        let mut listing = Self::headed(frame);
        for statement in statements {
            listing.push_tiled(statement, frame);
        }

        let munch: u64 = statements.iter().map(|tiled| tiled.munch.cost).sum();
        let optimum: u64 = statements.iter().map(|tiled| tiled.optimum().cost).sum();
        let total =
            format!("total cost: {munch} by maximal munch, {optimum} by dynamic programming");
        listing.push(total, frame.source);
        listing
    }

    fn push_tiled(&mut self, statement: &Tiled<'_>, frame: &Frame) {
        let tree = &statement.tree;
        let root = tree[Preorder::ROOT];
        if matches!(root, Node::Stm(stm) if matches!(stm.kind, StmKind::Label(_))) {
            self.push_tree(tree, frame, 0);
            return;
        }

        let lines = self.push_tree(tree, frame, 1);
        for Choice { method, tiling } in choices(statement) {
            let caption = format!("{method}, cost {}", tiling.cost);
            self.push(format!("    {caption}:"), root.source());
            self.push_code(tiling, tree, frame);

            let caption = format!("{}: {caption}", frame.name);
            let mut figure = Figure::new(caption, tree, frame, &lines);
            figure.outline(tiling);
            self.figures.push(figure);
        }
    }

    fn push_code(&mut self, tiling: &Tiling, tree: &Preorder<'_>, frame: &Frame) {
        for tile in &tiling.tiles {
            let root = tile.covered[0];

            for (index, instruction) in tile.instructions.iter().enumerate() {
                let mut code = spell(instruction, frame);
                if index == 0 {
                    let pattern = pattern(tree, root, &tile.covered, frame);
                    code = format!("{code:CODE_WIDTH$}  # {pattern}");
                }
                self.push(format!("      {code}"), tree[root].source());
            }
        }
    }
}

impl Figure {
    fn outline(&mut self, tiling: &Tiling) {
        for tile in &tiling.tiles {
            self.tiles.push(tile.covered.clone());

            let instructions = tile.instructions.iter();
            let mnemonics: Vec<_> = instructions.map(|step| step.mnemonic.as_str()).collect();
            if !mnemonics.is_empty() {
                self.nodes[tile.covered[0]].mnemonics = Some(mnemonics.join(" "));
            }
        }
    }
}

fn choices<'a>(statement: &'a Tiled<'_>) -> Vec<Choice<'a>> {
    let choice = |method, tiling| Choice { method, tiling };

    match &statement.cheaper {
        None => vec![choice("both methods", &statement.munch)],
        Some(cheaper) => vec![
            choice("maximal munch", &statement.munch),
            choice("dynamic programming", cheaper),
        ],
    }
}

/// The covered nodes, with `_` for each subtree below them.
fn pattern(tree: &Preorder<'_>, at: Position, covered: &[Position], frame: &Frame) -> String {
    if !covered.contains(&at) {
        return "_".into();
    }

    let spelling = Spelling::of(tree[at], frame);
    let below = |&child: &Position| pattern(tree, child, covered, frame);
    let children: Vec<_> = tree.children(at).iter().map(below).collect();
    if children.is_empty() {
        return spelling.constructor;
    }
    format!("{}{})", spelling.opening(), children.join(", "))
}

fn spell(instruction: &Instruction, frame: &Frame) -> String {
    let mnemonic = &instruction.mnemonic;
    let destination = instruction.destination.map(Operand::Temp);
    let result = destination.map(|destination| spell_operand(&destination, frame));
    let operands = instruction.operands.iter();
    let mut operands: Vec<_> = operands.map(|input| spell_operand(input, frame)).collect();

    match &instruction.format {
        Format::Plain => {}
        Format::Label => return format!("{}:", operands[0]),
        Format::Memory => {
            let address = operands.split_off(operands.len() - 2);
            operands.push(format!("{}({})", address[1], address[0]));
        }
        Format::Call {
            argument_types,
            fixed,
        } => {
            let typed = argument_types.iter().zip(operands.split_off(1));
            let mut arguments: Vec<_> = typed.map(|(ty, name)| format!("{ty} {name}")).collect();
            if let Some(fixed) = fixed.filter(|&fixed| fixed < arguments.len()) {
                arguments.insert(fixed, "...".into());
            }

            let assignment = result.map_or(String::new(), |result| result + " = ");
            let function = &operands[0];
            return format!(
                "{assignment}{mnemonic} {function}({})",
                arguments.join(", ")
            );
        }
    }

    let all: Vec<_> = result.into_iter().chain(operands).collect();
    format!("{mnemonic} {}", all.join(", "))
}

fn spell_operand(operand: &Operand, frame: &Frame) -> String {
    match operand {
        Operand::Temp(temp) => frame.temps[*temp].name.to_string(),
        Operand::Zero => "zero".into(),
        Operand::Immediate(number) => number.to_string(),
        Operand::Symbol(name) => name.to_string(),
        Operand::Label(label) => label.to_string(),
        Operand::TowardZero => "rtz".into(),
    }
}
