//! Recolouring for size: exchanges registers, after the graph is coloured, so that more
//! instructions get their 2-byte forms. `machine/size.rs` says what those forms ask for.
//!
//! Here *select* has given out `t0` and `t1`. In `a5` and `a4` each instruction is half as long:
//!
//! ```before
//! B0:
//!     mv      %p, a0
//!     lw      %x, 0(%p)
//!     lw      %y, 4(%p)
//!     xor     %z, %x, %y
//!     sw      %z, 8(%p)
//!     ret
//! ```
//! ```after
//! B0:
//!     lw      a5, 0(a0)
//!     lw      a4, 4(a0)
//!     xor     a4, a5, a4
//!     sw      a4, 8(a0)
//!     ret
//! ```
//!
//! The method is a local search, whose one step is Kempe's interchange. To move a node from one
//! colour to another, take all the nodes of those two colours that it is connected to, and swap
//! their colours. No two neighbours can come to share a colour, so every step keeps the allocation
//! right. A step is kept if it lowers the cost.
//!
//! The search spills nothing, brings back no move, and adds no register to those that are saved.

use cranelift_entity::SecondaryMap;

use super::graph::{Interference, is_copy};
use crate::Checkpoint;
use crate::analysis::Cfg;
use crate::machine::size::{ShortForm, Tie};
use crate::machine::{Block, Function, Inst, Reg, RegSet};

const MOST_ROUNDS: usize = 3;

/// The cost of an instruction that could be short and is not.
const LONG_COST: u64 = 10;
/// This is added for each condition that it fails, so that meeting one of two counts as progress.
const UNMET_COST: u64 = 2;
/// A move costs a cycle as well as its bytes.
const MOVE_COST: u64 = 20;

/// Changes `colours`, which must be a complete colouring of `graph` with `registers`.
pub(super) fn recolour(
    function: &Function,
    cfg: &Cfg,
    graph: &Interference,
    registers: RegSet,
    colours: &mut [Option<Reg>],
    checkpoint: Checkpoint<'_>,
) {
    let mut search = Search::new(function, cfg, graph, registers, colours);

    for _ in 0..MOST_ROUNDS {
        checkpoint();
        if !search.round() {
            break;
        }
    }

    for node in graph.nodes() {
        colours[node.index()] = Some(search.colours[node.index()]);
    }
}

/// An instruction whose cost depends on the colours.
struct Wish {
    operands: [Reg; 3],
    kind: WishKind,
}

#[derive(Clone, Copy)]
enum WishKind {
    Short(ShortForm),
    /// A move that costs so much unless both ends have one colour.
    Vanish(u64),
}

impl Wish {
    fn of(function: &Function, block: Block, inst: &Inst) -> Option<Self> {
        let kind = if is_copy(inst) {
            WishKind::Vanish(MOVE_COST * function.blocks[block].frequency())
        } else {
            let form = ShortForm::of(inst, function.target);
            WishKind::Short(form.filter(|&form| form != ShortForm::ANY_REGISTERS)?)
        };

        let operands = inst.operands();
        Some(Self { operands, kind })
    }

    fn cost(&self, colours: &[Reg]) -> u64 {
        let regs = self.operands.map(|reg| colours[reg.index()]);
        match self.kind {
            WishKind::Vanish(_) if regs[0] == regs[1] => 0,
            WishKind::Vanish(cost) => cost,
            WishKind::Short(form) => match form.unmet(regs) {
                0 => 0,
                unmet => LONG_COST + UNMET_COST * u64::from(unmet),
            },
        }
    }

    /// The operands that the result would like to share its register with.
    fn partners(&self) -> &[Reg] {
        match self.kind {
            WishKind::Vanish(_) => &self.operands[1..2],
            WishKind::Short(form) => match form.tie {
                Tie::None => &[],
                Tie::First => &self.operands[1..2],
                Tie::Either => &self.operands[1..],
            },
        }
    }
}

/// Which nodes go along with one that changes its colour, besides the neighbours that must.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Company {
    /// Those that share its colour through a move or a tie.
    MovesAndTies,
    /// Only those that share it through a move.
    Moves,
}

struct Search<'a> {
    graph: &'a Interference,
    /// The colour of each register. That of a physical one is itself.
    colours: Vec<Reg>,
    /// The colours that each register may take. A physical one has none.
    allowed: Vec<RegSet>,
    wishes: Vec<Wish>,
    /// For each node, the positions of the wishes that name it.
    wishes_of: Vec<Vec<u32>>,
    /// For each node and each kind of company, the colours that this round has tried in vain.
    tried: Vec<[RegSet; 2]>,

    /// The nodes of the interchange that is being tried.
    chain: Vec<Reg>,
    /// Counts the interchanges. A mark is the number of the last one that met a node or a wish.
    attempt: u32,
    node_marks: Vec<u32>,
    wish_marks: Vec<u32>,
    /// The positions of the wishes that name a node of the chain.
    affected: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(
        function: &Function,
        cfg: &Cfg,
        graph: &'a Interference,
        registers: RegSet,
        colours: &[Option<Reg>],
    ) -> Self {
        let colour_of = |reg: Reg| colours[reg.index()].unwrap_or(Reg::ZERO);
        let colours: Vec<_> = function.regs().map(colour_of).collect();

        let mut wishes = Vec::new();
        let mut wishes_of = vec![Vec::new(); colours.len()];
        for &block in cfg.reverse_postorder() {
            let insts = function.blocks[block].insts.iter();
            for wish in insts.filter_map(|inst| Wish::of(function, block, inst)) {
                for node in wish.operands.into_iter().filter(|reg| reg.is_virtual()) {
                    wishes_of[node.index()].push(wishes.len() as u32);
                }
                wishes.push(wish);
            }
        }

        Self {
            graph,
            allowed: allowed_colours(function, cfg, graph, registers, &colours),
            wishes_of,
            tried: vec![[RegSet::EMPTY; 2]; colours.len()],
            chain: Vec::new(),
            attempt: 0,
            node_marks: vec![0; colours.len()],
            wish_marks: vec![0; wishes.len()],
            affected: Vec::new(),
            wishes,
            colours,
        }
    }

    /// Tries to grant each wish that is still open. Returns whether anything changed.
    fn round(&mut self) -> bool {
        self.tried.fill([RegSet::EMPTY; 2]);

        let mut has_changed = false;
        for wish in 0..self.wishes.len() {
            if self.wishes[wish].cost(&self.colours) > 0 {
                has_changed |= self.make_popular(wish);
                has_changed |= self.tie(wish);
            }
        }
        has_changed
    }

    /// Moves the operands of an instruction to popular registers, if its short form needs that.
    fn make_popular(&mut self, wish: usize) -> bool {
        let Wish { operands, kind } = self.wishes[wish];
        let WishKind::Short(form) = kind else {
            return false;
        };

        let mut has_changed = false;
        for (node, needs_popular) in operands.into_iter().zip(form.needs_popular) {
            if needs_popular && !RegSet::POPULAR.contains(self.colours[node.index()]) {
                has_changed |= self.move_to_any(node, RegSet::POPULAR);
            }
        }
        has_changed
    }

    /// Gives the result the register of an operand, or the operand that of the result.
    fn tie(&mut self, wish: usize) -> bool {
        let result = self.wishes[wish].operands[0];

        for position in 0..self.wishes[wish].partners().len() {
            let partner = self.wishes[wish].partners()[position];
            let are_both_nodes = result.is_virtual() && partner.is_virtual();
            if result == partner || (are_both_nodes && self.graph.interferes(result, partner)) {
                continue;
            }

            for (node, other) in [(result, partner), (partner, result)] {
                if self.move_to_any(node, RegSet::of(self.colours[other.index()])) {
                    return true;
                }
            }
        }
        false
    }

    /// Gives `node` the first of the `wanted` colours that lowers the cost.
    fn move_to_any(&mut self, node: Reg, wanted: RegSet) -> bool {
        let [with_ties, without_ties] = self.tried[node.index()];
        let own = RegSet::of(self.colours[node.index()]);
        let wanted = (wanted & self.allowed[node.index()]) - own - (with_ties & without_ties);
        if wanted.is_empty() {
            return false;
        }

        // A free colour disturbs no neighbour. `a5` goes first, since arguments need it least.
        let neighbours = self.graph.neighbours[node.index()].iter();
        let taken: RegSet = neighbours.map(|it| self.colours[it.index()]).collect();
        let candidates = (wanted - taken).descending();

        candidates.chain((wanted & taken).descending()).any(|to| {
            self.interchange(node, to, Company::MovesAndTies)
                || self.interchange(node, to, Company::Moves)
        })
    }

    /// Kempe's interchange. Returns whether it was possible, and lowered the cost.
    fn interchange(&mut self, node: Reg, to: Reg, company: Company) -> bool {
        if self.tried[node.index()][company as usize].contains(to) {
            return false;
        }
        let pair = [self.colours[node.index()], to];

        if self.find_chain(node, pair, company) {
            let before = self.cost_of_affected();
            self.swap_chain(pair);
            if self.cost_of_affected() < before {
                return true;
            }
            self.swap_chain(pair);
        }

        // Any other node of the chain would find the same chain. This keeps a round linear.
        for &member in &self.chain {
            let other = other_of(pair, self.colours[member.index()]);
            self.tried[member.index()][company as usize] |= RegSet::of(other);
        }
        false
    }

    /// Collects what must swap the colours of `pair` with `start`. Fails if one of them may not.
    fn find_chain(&mut self, start: Reg, pair: [Reg; 2], company: Company) -> bool {
        self.attempt += 1;
        self.chain.clear();
        self.affected.clear();
        self.add_to_chain(start);

        let graph = self.graph;
        let mut next = 0;
        while let Some(&node) = self.chain.get(next) {
            let other = other_of(pair, self.colours[node.index()]);
            if !self.allowed[node.index()].contains(other) {
                return false;
            }

            for &neighbour in &graph.neighbours[node.index()] {
                if self.colours[neighbour.index()] == other {
                    self.add_to_chain(neighbour);
                }
            }
            for position in 0..self.wishes_of[node.index()].len() {
                self.add_company(node, self.wishes_of[node.index()][position], company);
            }
            next += 1;
        }
        true
    }

    /// Notes a wish that names `node`, and adds the registers that it binds to that node.
    fn add_company(&mut self, node: Reg, position: u32, company: Company) {
        if std::mem::replace(&mut self.wish_marks[position as usize], self.attempt) != self.attempt
        {
            self.affected.push(position);
        }

        let wish = &self.wishes[position as usize];
        let is_move = matches!(wish.kind, WishKind::Vanish(_));
        let result = wish.operands[0];
        let own = self.colours[node.index()];
        if (!is_move && company == Company::Moves) || self.colours[result.index()] != own {
            return;
        }

        let mut partners = wish.partners().iter().copied();
        if let Some(partner) = partners.find(|partner| self.colours[partner.index()] == own) {
            self.add_to_chain(result);
            self.add_to_chain(partner);
        }
    }

    fn add_to_chain(&mut self, reg: Reg) {
        if std::mem::replace(&mut self.node_marks[reg.index()], self.attempt) != self.attempt {
            self.chain.push(reg);
        }
    }

    fn swap_chain(&mut self, pair: [Reg; 2]) {
        for member in &self.chain {
            let colour = &mut self.colours[member.index()];
            *colour = other_of(pair, *colour);
        }
    }

    fn cost_of_affected(&self) -> u64 {
        let cost = |&position: &u32| self.wishes[position as usize].cost(&self.colours);
        self.affected.iter().map(cost).sum()
    }
}

fn other_of([first, second]: [Reg; 2], colour: Reg) -> Reg {
    if colour == first { second } else { first }
}

/// The colours that each register may take at no cost.
fn allowed_colours(
    function: &Function,
    cfg: &Cfg,
    graph: &Interference,
    registers: RegSet,
    colours: &[Reg],
) -> Vec<RegSet> {
    let in_use: RegSet = graph.nodes().map(|node| colours[node.index()]).collect();
    let costless = registers & (RegSet::CALLER_SAVED | in_use);
    let mut allowed: Vec<_> = graph.colours.iter().map(|&set| set & costless).collect();

    // Shrink-wrapping may keep the prologue off a block, if it names no callee-saved register.
    let needs_frame = |inst: &Inst| {
        let is_saved = |reg: Reg| RegSet::CALLEE_SAVED.contains(colours[reg.index()]);
        inst.op.is_call() || inst.rs1 == Reg::SP || inst.operands().into_iter().any(is_saved)
    };

    let mut is_frameless = SecondaryMap::<Block, bool>::new();
    for &block in cfg.reverse_postorder() {
        let insts = &function.blocks[block].insts;
        let mut predecessors = cfg.predecessors(block).iter();
        let starts_frameless = block == Function::ENTRY || predecessors.any(|&it| is_frameless[it]);

        is_frameless[block] = starts_frameless && !insts.iter().any(needs_frame);
        if is_frameless[block] {
            for reg in insts.iter().flat_map(Inst::operands) {
                allowed[reg.index()] -= RegSet::CALLEE_SAVED;
            }
        }
    }
    allowed
}

#[cfg(test)]
mod tests {
    use crate::codegen::testing::check_example;
    use crate::machine::RegSet;
    use crate::regalloc::{Extras, allocate_with};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), |function| {
            let extras = Extras {
                compresses: true,
                ..Extras::default()
            };
            allocate_with(function, RegSet::ALLOCATABLE, extras, None, &|| ());
        });
    }
}
