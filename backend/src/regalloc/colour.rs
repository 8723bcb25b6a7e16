//! Colours the interference graph by iterated register coalescing (George and Appel), with Briggs's optimism.
//!
//! Each node has its own K: the registers of its class that no physical conflict rules out. A node is significant
//! while its degree is at least its K. Simplify, coalesce, freeze and spill take nodes off the graph, in that order
//! of preference, and select gives them registers in the reverse order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::graph::Interference;
use super::trace::{Choice, Rule, Step};
use crate::Checkpoint;
use crate::machine::{Function, Reg, RegSet};

/// A move that has failed this often is frozen, so that no move is tried a quadratic number of times.
const MOST_ATTEMPTS: u8 = 12;
/// Briggs's test reads both adjacency lists, and is left out when they are longer than this.
const MOST_NEIGHBOURS_FOR_BRIGGS: usize = 1000;
/// The cycles for saving and restoring a callee-saved register.
const SAVE_COST: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Simplify,
    Freeze,
    Spill,
    Stacked,
    Coalesced,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveState {
    Ready,
    /// It failed the tests, which it may pass once a degree has fallen.
    Waiting,
    Done,
}

#[derive(Clone)]
struct Node {
    state: State,
    alias: Reg,
    degree: usize,
    cost: u64,
    /// Whether every register in it is fleeting.
    is_fleeting: bool,
    moves: Vec<u32>,
    waiting: Vec<u32>,
    /// How many of `moves` are not done.
    open_moves: u32,
}

pub(super) struct Colouring {
    /// The physical register of each register, or `None` if it is spilled or unused.
    pub(super) colours: Vec<Option<Reg>>,
    /// Each spilled register, and the node into which it was coalesced.
    pub(super) spilled: Vec<(Reg, Reg)>,
}

struct Colourer<'a> {
    graph: Interference,
    registers: RegSet,
    nodes: Vec<Node>,
    moves: Vec<(MoveState, u8)>,
    ready_moves: VecDeque<u32>,
    // A worklist may hold nodes that have since left it. Their state tells.
    simplify_list: Vec<Reg>,
    freeze_list: BinaryHeap<Reverse<(u64, Reg)>>,
    spill_list: BinaryHeap<Reverse<(u64, Reg)>>,
    stack: Vec<Reg>,
    steps: Option<&'a mut Vec<Step>>,
}

pub(super) fn colour(
    function: &Function,
    graph: Interference,
    registers: RegSet,
    costs: &[u64],
    steps: Option<&mut Vec<Step>>,
    checkpoint: Checkpoint<'_>,
) -> Colouring {
    let node = |reg: Reg| Node {
        state: if graph.is_node[reg.index()] {
            State::Spill
        } else {
            State::Stacked
        },
        alias: reg,
        degree: graph.neighbours[reg.index()].len(),
        cost: costs[reg.index()],
        is_fleeting: reg.is_virtual() && function[reg].is_fleeting,
        moves: Vec::new(),
        waiting: Vec::new(),
        open_moves: 0,
    };
    let mut colourer = Colourer {
        nodes: (0..function.reg_count()).map(Reg::new).map(node).collect(),
        moves: vec![(MoveState::Ready, 0); graph.moves.len()],
        graph,
        registers,
        ready_moves: VecDeque::new(),
        simplify_list: Vec::new(),
        freeze_list: BinaryHeap::new(),
        spill_list: BinaryHeap::new(),
        stack: Vec::new(),
        steps,
    };
    colourer.make_worklists();
    for step in 0usize.. {
        if step % 1024 == 0 {
            checkpoint();
        }
        if !(colourer.simplify()
            || colourer.coalesce()
            || colourer.freeze()
            || colourer.choose_spill())
        {
            break;
        }
    }
    colourer.select()
}

impl Colourer<'_> {
    fn make_worklists(&mut self) {
        for (it, id) in self
            .graph
            .moves
            .iter()
            .zip(0..)
            .filter(|(it, _)| it.may_coalesce)
        {
            self.ready_moves.push_back(id);
            for reg in [it.to, it.from].into_iter().filter(|reg| reg.is_virtual()) {
                self.nodes[reg.index()].moves.push(id);
                self.nodes[reg.index()].open_moves += 1;
            }
        }
        for reg in (0..self.nodes.len()).rev().map(Reg::new) {
            if self.graph.is_node[reg.index()] {
                self.nodes[reg.index()].state = State::Coalesced;
                self.enlist(reg);
            }
        }
    }

    fn note(&mut self, step: Step) {
        if let Some(steps) = &mut self.steps {
            steps.push(step);
        }
    }

    fn colours(&self, reg: Reg) -> RegSet {
        self.graph.colours[reg.index()] & self.registers
    }

    fn is_significant(&self, reg: Reg) -> bool {
        self.nodes[reg.index()].degree >= self.colours(reg).len()
    }

    /// Union-find with path halving.
    fn alias(&mut self, mut reg: Reg) -> Reg {
        while self.nodes[reg.index()].alias != reg {
            let parent = self.nodes[reg.index()].alias;
            self.nodes[reg.index()].alias = self.nodes[parent.index()].alias;
            reg = self.nodes[reg.index()].alias;
        }
        reg
    }

    /// Takes out the list of the neighbours that are still in the graph; the caller puts it back. The others can be
    /// forgotten, because they are coloured later than this node or were merged into one that is on the list.
    fn take_adjacent(&mut self, reg: Reg) -> Vec<Reg> {
        let mut list = std::mem::take(&mut self.graph.neighbours[reg.index()]);
        list.retain(|other| {
            !matches!(
                self.nodes[other.index()].state,
                State::Stacked | State::Coalesced
            )
        });
        list
    }

    fn with_adjacent<T>(&mut self, reg: Reg, visit: impl FnOnce(&mut Self, &[Reg]) -> T) -> T {
        let list = self.take_adjacent(reg);
        let result = visit(self, &list);
        self.graph.neighbours[reg.index()] = list;
        result
    }

    /// Puts a node of the graph on the worklist where it now belongs.
    fn enlist(&mut self, reg: Reg) {
        let node = &self.nodes[reg.index()];
        let state = match (self.is_significant(reg), node.open_moves) {
            (true, _) => State::Spill,
            (false, 0) => State::Simplify,
            (false, _) => State::Freeze,
        };
        if state != node.state {
            match state {
                State::Spill => self
                    .spill_list
                    .push(Reverse((self.spill_priority(reg), reg))),
                State::Freeze => self.freeze_list.push(Reverse((node.cost, reg))),
                _ => self.simplify_list.push(reg),
            }
            self.nodes[reg.index()].state = state;
        }
    }

    /// Chaitin's cost over degree.
    fn spill_priority(&self, reg: Reg) -> u64 {
        let node = &self.nodes[reg.index()];
        if node.is_fleeting {
            u64::MAX
        } else {
            node.cost.saturating_mul(1024) / (node.degree as u64 + 1)
        }
    }

    fn simplify(&mut self) -> bool {
        let Some(node) = self.simplify_list.pop() else {
            return false;
        };
        if self.nodes[node.index()].state == State::Simplify {
            self.note(Step::Simplify {
                node,
                degree: self.nodes[node.index()].degree,
                k: self.colours(node).len(),
            });
            self.push(node);
        }
        true
    }

    fn push(&mut self, reg: Reg) {
        self.nodes[reg.index()].state = State::Stacked;
        self.stack.push(reg);
        self.with_adjacent(reg, |this, adjacent| {
            adjacent
                .iter()
                .for_each(|other| this.decrement_degree(*other))
        });
    }

    fn decrement_degree(&mut self, reg: Reg) {
        self.nodes[reg.index()].degree -= 1;
        if self.nodes[reg.index()].state == State::Spill && !self.is_significant(reg) {
            self.enable_moves(reg);
            self.with_adjacent(reg, |this, adjacent| {
                adjacent.iter().for_each(|other| this.enable_moves(*other))
            });
            self.enlist(reg);
        }
    }

    fn enable_moves(&mut self, reg: Reg) {
        while let Some(id) = self.nodes[reg.index()].waiting.pop() {
            if self.moves[id as usize].0 == MoveState::Waiting {
                self.moves[id as usize].0 = MoveState::Ready;
                self.ready_moves.push_back(id);
            }
        }
    }

    /// The nodes at the ends of a move. The second is the one to merge away: virtual, and of the lower degree.
    fn ends(&mut self, id: u32) -> (Reg, Reg) {
        let it = self.graph.moves[id as usize];
        let (a, b) = (self.alias(it.from), self.alias(it.to));
        let weight = |reg: Reg| {
            if reg.is_virtual() {
                self.nodes[reg.index()].degree
            } else {
                usize::MAX
            }
        };
        if weight(a) >= weight(b) {
            (a, b)
        } else {
            (b, a)
        }
    }

    fn close_move(&mut self, id: u32, ends: (Reg, Reg)) {
        self.moves[id as usize].0 = MoveState::Done;
        for end in [ends.0, ends.1].into_iter().filter(|end| end.is_virtual()) {
            self.nodes[end.index()].open_moves -= 1;
            self.enlist(end);
        }
    }

    fn coalesce(&mut self) -> bool {
        let Some(id) = self.ready_moves.pop_front() else {
            return false;
        };
        if self.moves[id as usize].0 != MoveState::Ready {
            return true;
        }
        let (kept, merged) = self.ends(id);
        if kept == merged {
            self.close_move(id, (kept, merged));
        } else if self.conflict(kept, merged) {
            self.note(Step::Constrained {
                ends: [kept, merged],
            });
            self.close_move(id, (kept, merged));
        } else if let Some(rule) = self.conservative(kept, merged) {
            self.note(Step::Coalesce { kept, merged, rule });
            self.close_move(id, (kept, merged));
            self.combine(kept, merged);
        } else if self.moves[id as usize].1 == MOST_ATTEMPTS {
            self.close_move(id, (kept, merged));
        } else {
            self.moves[id as usize] = (MoveState::Waiting, self.moves[id as usize].1 + 1);
            for end in [kept, merged].into_iter().filter(|end| end.is_virtual()) {
                self.nodes[end.index()].waiting.push(id);
            }
        }
        true
    }

    fn conflict(&self, kept: Reg, merged: Reg) -> bool {
        if kept.is_virtual() {
            self.graph.interferes(kept, merged)
        } else {
            !self.colours(merged).contains(kept)
        }
    }

    /// A test by which the merged node cannot make the graph harder to colour.
    fn conservative(&mut self, kept: Reg, merged: Reg) -> Option<Rule> {
        let loses_no_colour =
            !kept.is_virtual() || (self.colours(kept) - self.colours(merged)).is_empty();
        let george = |this: &mut Self, adjacent: &[Reg]| {
            adjacent
                .iter()
                .all(|&other| !this.is_significant(other) || this.conflict(kept, other))
        };
        let listed = self.nodes[kept.index()].degree + self.nodes[merged.index()].degree;
        if kept.is_virtual() && listed <= MOST_NEIGHBOURS_FOR_BRIGGS {
            let k = (self.colours(kept) & self.colours(merged)).len();
            let significant = self.significant_neighbours(kept, merged);
            if significant < k {
                return Some(Rule::Briggs { significant, k });
            }
        }
        (loses_no_colour && self.with_adjacent(merged, george)).then_some(Rule::George)
    }

    fn significant_neighbours(&mut self, a: Reg, b: Reg) -> usize {
        // A neighbour of both loses an edge by the merge, and counts once.
        let of_a = self.with_adjacent(a, |this, adjacent| {
            let stays_significant = |other: Reg| {
                this.nodes[other.index()].degree - usize::from(this.graph.interferes(other, b))
                    >= this.colours(other).len()
            };
            adjacent
                .iter()
                .filter(|other| this.is_significant(**other) && stays_significant(**other))
                .count()
        });
        of_a + self.with_adjacent(b, |this, adjacent| {
            adjacent
                .iter()
                .filter(|other| this.is_significant(**other) && !this.graph.interferes(**other, a))
                .count()
        })
    }

    fn combine(&mut self, kept: Reg, merged: Reg) {
        self.enable_moves(merged);
        let adjacent = self.take_adjacent(merged);
        let node = &mut self.nodes[merged.index()];
        (node.state, node.alias) = (State::Coalesced, kept);
        if !kept.is_virtual() {
            for other in adjacent {
                self.graph.forbid(other, RegSet::of(kept));
                self.decrement_degree(other);
            }
            return;
        }
        let (mut moves, open_moves, cost, is_fleeting) = (
            std::mem::take(&mut node.moves),
            node.open_moves,
            node.cost,
            node.is_fleeting,
        );
        let node = &mut self.nodes[kept.index()];
        if moves.len() > node.moves.len() {
            std::mem::swap(&mut moves, &mut node.moves);
        }
        node.moves.append(&mut moves);
        node.open_moves += open_moves;
        node.cost += cost;
        node.is_fleeting &= is_fleeting;
        self.graph.colours[kept.index()] =
            self.graph.colours[kept.index()] & self.graph.colours[merged.index()];
        for other in adjacent {
            if self.graph.connect(kept, other) {
                self.nodes[kept.index()].degree += 1;
            } else {
                self.decrement_degree(other);
            }
        }
        if self.nodes[kept.index()].state == State::Spill {
            // A fleeting node that has grown into a spillable one has a new priority.
            self.spill_list
                .push(Reverse((self.spill_priority(kept), kept)));
        }
        self.enlist(kept);
    }

    fn freeze(&mut self) -> bool {
        let Some(Reverse((_, node))) = self.freeze_list.pop() else {
            return false;
        };
        if self.nodes[node.index()].state == State::Freeze {
            self.note(Step::Freeze { node });
            self.freeze_moves(node);
        }
        true
    }

    fn freeze_moves(&mut self, reg: Reg) {
        for id in std::mem::take(&mut self.nodes[reg.index()].moves) {
            if self.moves[id as usize].0 != MoveState::Done {
                let ends = self.ends(id);
                self.close_move(id, ends);
            }
        }
    }

    fn choose_spill(&mut self) -> bool {
        let Some(Reverse((priority, node))) = self.spill_list.pop() else {
            return false;
        };
        let Node {
            state,
            cost,
            degree,
            ..
        } = self.nodes[node.index()];
        if state == State::Spill && priority < self.spill_priority(node) {
            self.spill_list
                .push(Reverse((self.spill_priority(node), node)));
        } else if state == State::Spill {
            self.note(Step::PotentialSpill { node, cost, degree });
            self.freeze_moves(node);
            self.push(node);
        }
        true
    }

    fn select(mut self) -> Colouring {
        let count = self.nodes.len();
        let mut colours: Vec<_> = (0..count)
            .map(Reg::new)
            .map(|reg| (!reg.is_virtual()).then_some(reg))
            .collect();
        let mut partners = vec![Vec::new(); count];
        for id in 0..self.moves.len() as u32 {
            let (a, b) = self.ends(id);
            if a != b {
                partners[a.index()].push(b);
                partners[b.index()].push(a);
            }
        }
        let mut in_use = RegSet::EMPTY;
        while let Some(node) = self.stack.pop() {
            let neighbours = std::mem::take(&mut self.graph.neighbours[node.index()]);
            let taken = neighbours
                .into_iter()
                .filter_map(|other| colours[self.alias(other).index()])
                .collect();
            let free = self.graph.colours[node.index()] - taken;
            let hints = partners[node.index()]
                .iter()
                .filter_map(|partner| colours[partner.index()]);
            let choice = self.choose(node, free, in_use, hints);
            self.note(Step::Select { node, choice });
            colours[node.index()] = choice.register();
            in_use |= choice.register().into_iter().collect();
        }
        let mut spilled = Vec::new();
        for reg in self.graph.nodes().collect::<Vec<_>>() {
            let node = self.alias(reg);
            colours[reg.index()] = colours[node.index()];
            if colours[reg.index()].is_none() {
                spilled.push((reg, node));
            }
        }
        Colouring { colours, spilled }
    }

    /// Takes the cheapest of the free registers: a callee-saved one that nothing uses yet must be saved.
    fn choose(
        &self,
        reg: Reg,
        free: RegSet,
        in_use: RegSet,
        mut hints: impl Iterator<Item = Reg>,
    ) -> Choice {
        let (node, allowed) = (&self.nodes[reg.index()], free & self.registers);
        let scratch = allowed & RegSet::CALLER_SAVED;
        let costless = if scratch.is_empty() {
            allowed & in_use
        } else {
            scratch
        };
        if let Some(hint) = hints.find(|hint| costless.contains(*hint)) {
            Choice::Partner(hint)
        } else if let Some(colour) = (costless & RegSet::TEMPORARIES)
            .first()
            .or(costless.first())
        {
            Choice::Free(colour)
        } else if node.is_fleeting {
            // Arguments can fill a tiny register set, and spilling this again would never end.
            Choice::Free(
                allowed
                    .first()
                    .or(free.first())
                    .expect("few fleeting registers are live at once"),
            )
        } else {
            match allowed.first() {
                Some(colour) if node.cost >= SAVE_COST => Choice::NewlySaved(colour),
                Some(_) => Choice::NotWorthSaving,
                None => Choice::NoneLeft,
            }
        }
    }
}
