//! The model of cycles: a simple core that runs one instruction at a time, in order.
//!
//! It has no cache and no branch predictor, so a run always costs the same. The library runs on the
//! host, and is charged a little for each call, and for the words that it copies or fills. Without
//! that, turning a loop into `memset` would make it free.

use std::iter::Sum;
use std::ops::AddAssign;

use rustc_hash::FxHashMap;

use super::float::FloatOp;
use super::instruction::Op;
use super::{Machine, position};
use crate::image::Image;

const SIMPLE: u64 = 1;
const LOAD: u64 = 2;
/// Also for adding floats.
const MULTIPLY: u64 = 3;
/// Also for a remainder or a square root.
const DIVIDE: u64 = 20;
const LIBRARY_CALL: u64 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    pub instructions: u64,
    pub cycles: u64,
}

/// What a function has cost, without the functions that it called.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionCost {
    /// It is empty for code that is in no function.
    pub name: String,
    pub is_import: bool,
    pub cost: Cost,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.cycles += other.cycles;
    }
}

impl Sum for Cost {
    fn sum<Costs: Iterator<Item = Self>>(costs: Costs) -> Self {
        let mut total = Self::default();
        for cost in costs {
            total += cost;
        }
        total
    }
}

fn cycles(op: Op) -> u64 {
    match op {
        Op::Load(_) => LOAD,
        Op::Compute(op) | Op::MoveStack(op) if op.is_product() => MULTIPLY,
        Op::Compute(op) | Op::MoveStack(op) if op.is_division() => DIVIDE,
        Op::Float(FloatOp::Div | FloatOp::Sqrt, _) => DIVIDE,
        Op::Float(op, _) if op.is_arithmetic() => MULTIPLY,
        _ => SIMPLE,
    }
}

impl Machine {
    pub fn total_cost(&self) -> Cost {
        let own = self.instruction_costs().map(|(_, cost)| cost);
        own.chain(self.import_costs.iter().copied()).sum()
    }

    /// The functions that have run, the dearest first.
    pub fn function_costs(&self) -> Vec<FunctionCost> {
        let mut costs = FxHashMap::<_, Cost>::default();
        for (address, cost) in self.instruction_costs() {
            let function = self.image.symbol_at(address);
            let key = function.map_or(("", 0), |symbol| (&symbol.name, symbol.address));
            *costs.entry(key).or_default() += cost;
        }

        let own = costs
            .into_iter()
            .map(|((name, _), cost)| (name, false, cost));
        let imports = self.image.imports.iter().zip(&self.import_costs);
        let imports = imports.map(|(import, &cost)| (&*import.name, true, cost));

        let mut functions: Vec<_> = own
            .chain(imports)
            .filter(|(.., cost)| cost.cycles > 0)
            .collect();
        functions.sort_by_key(|&(name, _, cost)| (std::cmp::Reverse(cost.cycles), name));
        functions
            .into_iter()
            .map(|(name, is_import, cost)| FunctionCost {
                name: name.into(),
                is_import,
                cost,
            })
            .collect()
    }

    /// How often the instruction at an address has run.
    pub fn count_at(&self, address: u64) -> u64 {
        self.counts.get(position(address)).copied().unwrap_or(0)
    }

    /// The address and the cost of each instruction that has run.
    fn instruction_costs(&self) -> impl Iterator<Item = (u64, Cost)> {
        let addresses = (Image::TEXT_START..).step_by(4);
        let costs = self
            .code
            .iter()
            .zip(&self.counts)
            .map(|(instruction, &count)| Cost {
                instructions: count,
                cycles: count * cycles(instruction.op),
            });
        addresses
            .zip(costs)
            .filter(|(_, cost)| cost.instructions > 0)
    }

    pub(super) fn charge_for_call(&mut self) {
        self.charge(LIBRARY_CALL);
    }

    pub(super) fn charge_for_copy(&mut self, size: u64) {
        self.charge(size.div_ceil(self.image.xlen.bytes().into()) * (LOAD + SIMPLE));
    }

    pub(super) fn charge_for_fill(&mut self, size: u64) {
        self.charge(size.div_ceil(self.image.xlen.bytes().into()) * SIMPLE);
    }

    fn charge(&mut self, cycles: u64) {
        if let Some(call) = self.library_calls.last() {
            self.import_costs[call.import].cycles += cycles;
        }
    }
}
