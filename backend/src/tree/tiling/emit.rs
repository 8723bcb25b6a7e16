//! Emits the instructions of a tiling. Each result gets a new temporary, which the tile above reads.

use rustc_hash::FxHashMap;

use super::instruction::{Instruction, Operand};
use super::tile::{Tile, Value};
use crate::tree::frame::Frame;
use crate::tree::nodes::Position;

pub(in crate::tree) struct Tiling {
    /// In the order in which their code runs.
    pub(in crate::tree) tiles: Vec<EmittedTile>,
    pub(in crate::tree) cost: u64,
}

pub(in crate::tree) struct EmittedTile {
    /// The root is the first.
    pub(in crate::tree) covered: Vec<Position>,
    pub(in crate::tree) instructions: Vec<Instruction>,
}

/// Each tile comes after the tiles of its subtrees.
pub(super) fn emit(tiles: &[Tile], frame: &mut Frame) -> Tiling {
    let mut emitter = Emitter {
        frame,
        subtrees: FxHashMap::default(),
    };

    Tiling {
        tiles: tiles.iter().map(|tile| emitter.tile(tile)).collect(),
        cost: tiles.iter().map(Tile::cost).sum(),
    }
}

struct Emitter<'a> {
    frame: &'a mut Frame,
    /// The register that holds the value of each subtree so far.
    subtrees: FxHashMap<Position, Operand>,
}

impl Emitter<'_> {
    fn tile(&mut self, tile: &Tile) -> EmittedTile {
        let mut instructions = Vec::new();

        for (index, step) in tile.steps.iter().enumerate() {
            let is_last = index + 1 == tile.steps.len();
            let destination = match tile.destination {
                Some(temp) if is_last => Some(temp),
                _ => step.result.map(|ty| self.frame.new_temp(ty)),
            };

            let inputs = step.inputs.iter();
            let operands = inputs.map(|input| self.operand(input, &instructions));
            let instruction = Instruction {
                mnemonic: step.mnemonic.clone(),
                format: step.format.clone(),
                destination,
                operands: operands.collect(),
            };
            instructions.push(instruction);
        }

        if let Some(value) = &tile.value {
            let register = self.operand(value, &instructions);
            self.subtrees.insert(tile.covered[0], register);
        }
        EmittedTile {
            covered: tile.covered.clone(),
            instructions,
        }
    }

    fn operand(&self, value: &Value, earlier: &[Instruction]) -> Operand {
        match value {
            Value::Subtree(root) => self.subtrees[root].clone(),
            Value::Step(index) => {
                let result = earlier[*index].destination;
                Operand::Temp(result.expect("a step that is read has a result"))
            }
            Value::Known(operand) => operand.clone(),
        }
    }
}
