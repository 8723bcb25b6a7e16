//! Appel's `AssignColors`, also called *select*: pops the nodes and gives each a register that none
//! of its neighbours has.
//!
//! The book takes any free register. Here they are tried in order of their cost:
//!
//! 1. A caller-saved register, which costs nothing.
//! 2. A callee-saved register that another node has, so that the prologue saves it anyway.
//! 3. Another callee-saved register, unless a spill is cheaper than saving it.
//!
//! In the first two cases, the register at the other end of a move is best: the move disappears.

use super::coalesce::Ends;
use super::{Colourer, Colouring};
use crate::machine::{Reg, RegSet};
use crate::regalloc::spill::Spilled;
use crate::regalloc::trace::{Choice, Step};

/// The cycles for saving and restoring a callee-saved register.
const SAVE_COST: u64 = 3;

impl Colourer<'_> {
    pub(super) fn assign_colours(mut self) -> Colouring {
        let own_colour = |reg: Reg| if reg.is_virtual() { None } else { Some(reg) };
        let mut colours: Vec<_> = self.nodes.regs().map(own_colour).collect();
        let partners = self.move_partners();
        let mut in_use = RegSet::EMPTY;

        while let Some(node) = self.select_stack.pop() {
            let mut free = self.graph.colours[node.index()];
            for &neighbour in &self.graph.neighbours[node.index()] {
                if let Some(colour) = colours[self.nodes.get_alias(neighbour).index()] {
                    free -= RegSet::of(colour);
                }
            }

            let partners = partners[node.index()].iter();
            let preferred = partners.filter_map(|partner| colours[partner.index()]);
            let choice = self.choose(node, free, in_use, preferred);
            self.record(Step::Select { node, choice });

            if let Some(colour) = choice.register() {
                colours[node.index()] = Some(colour);
                in_use |= RegSet::of(colour);
            }
        }

        // A coalesced register shares the fate of its alias.
        let mut spilled = Vec::new();
        for reg in self.graph.nodes() {
            let alias = self.nodes.get_alias(reg);
            colours[reg.index()] = colours[alias.index()];
            if colours[reg.index()].is_none() {
                spilled.push(Spilled { reg, group: alias });
            }
        }
        Colouring { colours, spilled }
    }

    /// For each node, the other ends of its moves that were not coalesced, the most frequent first.
    fn move_partners(&mut self) -> Vec<Vec<Reg>> {
        let mut partners = vec![Vec::new(); self.graph.neighbours.len()];
        for id in self.moves.keys() {
            let Ends { kept, merged } = self.ends(id);
            if kept != merged {
                partners[kept.index()].push(merged);
                partners[merged.index()].push(kept);
            }
        }
        partners
    }

    /// Takes the cheapest of the `free` registers. Other nodes have been given those `in_use`.
    fn choose(
        &self,
        node: Reg,
        free: RegSet,
        in_use: RegSet,
        mut preferred: impl Iterator<Item = Reg>,
    ) -> Choice {
        let allowed = free & self.registers;
        let mut costless = allowed & RegSet::CALLER_SAVED;
        if costless.is_empty() {
            costless = allowed & in_use;
        }

        if let Some(colour) = preferred.find(|&colour| costless.contains(colour)) {
            return Choice::Partner(colour);
        }

        // Temporaries go first, which leaves the argument registers for nodes that prefer them.
        let temporaries = costless & RegSet::TEMPORARIES;
        if let Some(colour) = temporaries.first().or(costless.first()) {
            return Choice::Free(colour);
        }

        // Spilling a spill temporary would never end. If the arguments of a call have filled a
        // tiny set of registers, it takes one from outside the set.
        if self.nodes[node].is_fleeting {
            let colour = allowed.first().or(free.first());
            return Choice::Free(colour.expect("few spill temporaries are live at once"));
        }

        match allowed.first() {
            Some(colour) if self.nodes[node].cost >= SAVE_COST => Choice::NewlySaved(colour),
            Some(_) => Choice::NotWorthSaving,
            None => Choice::NoneLeft,
        }
    }
}
