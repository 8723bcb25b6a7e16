//! A tile at one place in a tree: the nodes that it covers, and the instructions that it stands for.

use smol_str::SmolStr;

use super::instruction::{Format, Operand, cost};
use crate::ir::Type;
use crate::tree::language::Temp;
use crate::tree::nodes::{Position, Preorder};

#[derive(Clone, PartialEq)]
pub(super) struct Tile {
    /// The root is the first.
    pub(super) covered: Vec<Position>,
    pub(super) steps: Vec<Step>,
    /// For an expression, where its value is.
    pub(super) value: Option<Value>,
    /// If the tile covers `MOVE(TEMP t, ...)`, then `t`. The last step writes it.
    pub(super) destination: Option<Temp>,
}

/// An instruction that has no temporaries of its own yet.
#[derive(Clone, PartialEq)]
pub(super) struct Step {
    pub(super) mnemonic: SmolStr,
    pub(super) format: Format,
    pub(super) result: Option<Type>,
    pub(super) inputs: Vec<Value>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// What the tile of this subtree leaves in a register.
    Subtree(Position),
    /// The result of an earlier step.
    Step(usize),
    Known(Operand),
}

impl Value {
    pub(super) fn immediate(number: i64) -> Self {
        Self::Known(Operand::Immediate(number))
    }
}

impl Tile {
    pub(super) fn covering(covered: &[Position]) -> Self {
        Self {
            covered: covered.to_vec(),
            steps: Vec::new(),
            value: None,
            destination: None,
        }
    }

    /// An expression whose value is in a register already.
    pub(super) fn standing_for(self, value: Value) -> Self {
        Self {
            value: Some(value),
            ..self
        }
    }

    /// Adds an instruction. Its result, if it has one, becomes the tile's value.
    pub(super) fn then(
        mut self,
        mnemonic: impl Into<SmolStr>,
        result: impl Into<Option<Type>>,
        inputs: impl Into<Vec<Value>>,
    ) -> Self {
        let result = result.into();
        self.value = result.map(|_| Value::Step(self.steps.len()));
        self.steps.push(Step {
            mnemonic: mnemonic.into(),
            format: Format::Plain,
            result,
            inputs: inputs.into(),
        });
        self
    }

    /// Sets the format of the last instruction.
    pub(super) fn in_format(mut self, format: Format) -> Self {
        if let Some(last) = self.steps.last_mut() {
            last.format = format;
        }
        self
    }

    /// The roots of the subtrees that hang below the tile, from left to right.
    pub(super) fn subtrees(&self, tree: &Preorder<'_>) -> Vec<Position> {
        let children = self.covered.iter().flat_map(|&node| tree.children(node));
        let uncovered = children.filter(|child| !self.covered.contains(child));

        let mut subtrees: Vec<_> = uncovered.copied().collect();
        subtrees.sort_unstable();
        subtrees
    }

    /// Without that of its subtrees.
    pub(super) fn cost(&self) -> u64 {
        self.steps.iter().map(Step::cost).sum()
    }
}

impl Step {
    fn cost(&self) -> u64 {
        let first_operand = match self.inputs.first() {
            Some(Value::Known(operand)) => Some(operand),
            _ => None,
        };
        cost(&self.mnemonic, &self.format, first_operand)
    }
}
