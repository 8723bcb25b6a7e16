//! Colours the interference graph, with the worklists of Appel's section 11.4. The comment at the
//! top of `regalloc` works through an example.
//!
//! A node's K is the number of registers that it may get. The node is *significant* while it has at
//! least K neighbours. Any other node is sure to find a colour, whatever its neighbours take.
//!
//! Four steps take the graph apart. Each runs only when those above it have nothing to do:
//!
//! 1. `simplify` moves to the stack a node that is not significant and has no moves to coalesce.
//! 2. `coalesce` merges the two ends of a move, if that is safe.
//! 3. `freeze` gives up the moves of a node that is not significant, so that it can be simplified.
//! 4. `select_spill` moves a significant node to the stack. It may still be lucky and find a
//!    colour: this is Briggs's optimistic colouring.
//!
//! Then `assign_colours` pops the stack and gives each node a register.
//!
//! The book removes a node from one worklist when it puts it on another. Here the old entry stays,
//! and is skipped when it comes up: the node's [`State`] tells which list it is really on.

mod assign;
mod coalesce;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};

use super::graph::Interference;
use super::spill::Spilled;
use super::trace::Step;
use crate::Checkpoint;
use crate::machine::{Function, Reg, RegSet};

const STEPS_PER_CHECKPOINT: usize = 1024;
/// A spill priority is a quotient of integers. This factor keeps its fraction.
const PRIORITY_SCALE: u64 = 1024;

pub(super) struct Colouring {
    /// The physical register of each register, or `None` if it is spilled or unused.
    pub(super) colours: Vec<Option<Reg>>,
    pub(super) spilled: Vec<Spilled>,
}

/// Colours `graph` with `registers`. If `steps` is given, each decision is added to it.
pub(super) fn colour(
    function: &Function,
    graph: Interference,
    registers: RegSet,
    costs: &[u64],
    steps: Option<&mut Vec<Step>>,
    checkpoint: Checkpoint<'_>,
) -> Colouring {
    let mut colourer = Colourer::new(function, graph, registers, costs, steps);
    colourer.make_worklists();

    for step in 0.. {
        if step % STEPS_PER_CHECKPOINT == 0 {
            checkpoint();
        }

        if let Some(node) = colourer.simplify_worklist.pop() {
            colourer.simplify(node);
        } else if let Some(id) = colourer.worklist_moves.pop_front() {
            colourer.coalesce(id);
        } else if let Some(Reverse(candidate)) = colourer.freeze_worklist.pop() {
            colourer.freeze(candidate.node);
        } else if let Some(Reverse(candidate)) = colourer.spill_worklist.pop() {
            colourer.select_spill(candidate);
        } else {
            break;
        }
    }

    colourer.assign_colours()
}

struct Colourer<'a> {
    graph: Interference,
    /// The registers that may be handed out.
    registers: RegSet,
    nodes: Nodes,
    moves: PrimaryMap<MoveId, MoveProgress>,

    simplify_worklist: Vec<Reg>,
    /// The moves that are ready to be tried.
    worklist_moves: VecDeque<MoveId>,
    /// By spill cost, so that the coldest node gives up its moves first.
    freeze_worklist: BinaryHeap<Reverse<Candidate>>,
    /// By [`Colourer::spill_priority`].
    spill_worklist: BinaryHeap<Reverse<Candidate>>,
    select_stack: Vec<Reg>,

    steps: Option<&'a mut Vec<Step>>,
}

/// A node in a priority queue. The one with the lowest priority is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    priority: u64,
    node: Reg,
}

struct Node {
    state: State,
    /// The node into which it was coalesced, or itself.
    alias: Reg,
    /// How many of its neighbours are still in the graph.
    degree: usize,
    /// What spilling every register in it would cost.
    cost: u64,
    /// Whether every register in it is a spill temporary.
    is_fleeting: bool,
    /// Appel's `moveList`.
    moves: Vec<MoveId>,
    /// Those of its moves that failed the tests and wait for a degree to fall.
    active_moves: Vec<MoveId>,
    /// How many of `moves` may still be coalesced. The node is move-related unless this is 0.
    open_moves: u32,
}

/// Which of the book's sets a node is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// On no worklist yet. A register that is not a node stays so.
    Initial,
    Simplify,
    Freeze,
    Spill,
    OnStack,
    Coalesced,
}

/// A position in [`Interference::moves`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct MoveId(u32);
entity_impl!(MoveId);

struct MoveProgress {
    state: MoveState,
    failures: u8,
}

/// Which of the book's sets a move is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveState {
    Worklist,
    /// It failed the tests, which it may pass once a degree has fallen.
    Active,
    /// Coalesced, constrained or frozen.
    Closed,
}

impl<'a> Colourer<'a> {
    fn new(
        function: &Function,
        graph: Interference,
        registers: RegSet,
        costs: &[u64],
        steps: Option<&'a mut Vec<Step>>,
    ) -> Self {
        let new_node = |reg: Reg| Node {
            state: State::Initial,
            alias: reg,
            degree: graph.neighbours[reg.index()].len(),
            cost: costs[reg.index()],
            is_fleeting: reg.is_virtual() && function[reg].is_fleeting,
            moves: Vec::new(),
            active_moves: Vec::new(),
            open_moves: 0,
        };

        Self {
            nodes: Nodes(function.regs().map(new_node).collect()),
            moves: PrimaryMap::with_capacity(graph.moves.len()),
            graph,
            registers,
            simplify_worklist: Vec::new(),
            worklist_moves: VecDeque::new(),
            freeze_worklist: BinaryHeap::new(),
            spill_worklist: BinaryHeap::new(),
            select_stack: Vec::new(),
            steps,
        }
    }

    fn make_worklists(&mut self) {
        for copy in &self.graph.moves {
            let id = self.moves.push(MoveProgress {
                state: MoveState::Worklist,
                failures: 0,
            });
            if !copy.may_coalesce {
                continue;
            }

            self.worklist_moves.push_back(id);
            for end in [copy.to, copy.from] {
                if end.is_virtual() {
                    self.nodes[end].moves.push(id);
                    self.nodes[end].open_moves += 1;
                }
            }
        }

        for reg in self.nodes.regs().rev() {
            if self.graph.is_node(reg) {
                self.update_worklist(reg);
            }
        }
    }

    fn simplify(&mut self, node: Reg) {
        if self.nodes[node].state != State::Simplify {
            return;
        }

        let degree = self.nodes[node].degree;
        let k = self.colours(node).len();
        self.record(Step::Simplify { node, degree, k });
        self.push_on_stack(node);
    }

    fn freeze(&mut self, node: Reg) {
        if self.nodes[node].state == State::Freeze {
            self.record(Step::Freeze { node });
            self.freeze_moves(node);
        }
    }

    fn select_spill(&mut self, Candidate { priority, node }: Candidate) {
        if self.nodes[node].state != State::Spill {
            return;
        }

        // It may have lost neighbours since it was queued, and be a worse choice than it was.
        if priority < self.spill_priority(node) {
            self.add_spill_candidate(node);
            return;
        }

        let Node { cost, degree, .. } = self.nodes[node];
        self.record(Step::PotentialSpill { node, cost, degree });
        self.freeze_moves(node);
        self.push_on_stack(node);
    }

    /// Chaitin's heuristic: the best node to spill costs little and has many neighbours.
    fn spill_priority(&self, reg: Reg) -> u64 {
        let node = &self.nodes[reg];
        if node.is_fleeting {
            u64::MAX
        } else {
            node.cost.saturating_mul(PRIORITY_SCALE) / (node.degree as u64 + 1)
        }
    }

    fn add_spill_candidate(&mut self, node: Reg) {
        let priority = self.spill_priority(node);
        self.spill_worklist
            .push(Reverse(Candidate { priority, node }));
    }

    /// Takes a node out of the graph.
    fn push_on_stack(&mut self, node: Reg) {
        self.nodes[node].state = State::OnStack;
        self.select_stack.push(node);
        self.for_each_adjacent(node, Self::decrement_degree);
    }

    fn decrement_degree(&mut self, node: Reg) {
        self.nodes[node].degree -= 1;

        // When a node stops being significant, moves around it may pass the tests.
        if self.nodes[node].state == State::Spill && !self.is_significant(node) {
            self.enable_moves(node);
            self.for_each_adjacent(node, Self::enable_moves);
            self.update_worklist(node);
        }
    }

    /// Puts a node of the graph on the worklist where it belongs.
    fn update_worklist(&mut self, node: Reg) {
        let state = if self.is_significant(node) {
            State::Spill
        } else if self.nodes[node].open_moves > 0 {
            State::Freeze
        } else {
            State::Simplify
        };
        if state == self.nodes[node].state {
            return;
        }

        self.nodes[node].state = state;
        match state {
            State::Spill => self.add_spill_candidate(node),
            State::Freeze => {
                let priority = self.nodes[node].cost;
                self.freeze_worklist
                    .push(Reverse(Candidate { priority, node }));
            }
            _ => self.simplify_worklist.push(node),
        }
    }

    /// The registers that a node may get. Their number is its K.
    fn colours(&self, node: Reg) -> RegSet {
        self.graph.colours[node.index()] & self.registers
    }

    fn is_significant(&self, node: Reg) -> bool {
        self.nodes[node].degree >= self.colours(node).len()
    }

    /// Cuts a node's list of neighbours down to Appel's `Adjacent`: those still in the graph.
    ///
    /// The others are never needed again. One that is on the stack gets its colour after this node.
    /// One that was coalesced has passed its edges on to its alias.
    fn prune_neighbours(&mut self, node: Reg) {
        self.graph.neighbours[node.index()]
            .retain(|&other| !matches!(self.nodes[other].state, State::OnStack | State::Coalesced));
    }

    /// Calls `visit` for each neighbour that is still in the graph. It must add no edges.
    fn for_each_adjacent(&mut self, node: Reg, visit: impl Fn(&mut Self, Reg)) {
        self.prune_neighbours(node);

        let adjacent = std::mem::take(&mut self.graph.neighbours[node.index()]);
        for &other in &adjacent {
            visit(self, other);
        }
        self.graph.neighbours[node.index()] = adjacent;
    }

    fn record(&mut self, step: Step) {
        if let Some(steps) = &mut self.steps {
            steps.push(step);
        }
    }
}

/// A [`Node`] for each register. Of a physical register's, only the alias matters.
struct Nodes(Vec<Node>);

impl Nodes {
    fn regs(&self) -> impl DoubleEndedIterator<Item = Reg> + use<> {
        (0..self.0.len()).map(Reg::new)
    }

    /// The node that `reg` has become part of. This is union-find's `find`, with path halving.
    fn get_alias(&mut self, mut reg: Reg) -> Reg {
        while self[reg].alias != reg {
            let parent = self[reg].alias;
            let grandparent = self[parent].alias;
            self[reg].alias = grandparent;
            reg = grandparent;
        }
        reg
    }
}

impl Index<Reg> for Nodes {
    type Output = Node;

    fn index(&self, reg: Reg) -> &Node {
        &self.0[reg.index()]
    }
}

impl IndexMut<Reg> for Nodes {
    fn index_mut(&mut self, reg: Reg) -> &mut Node {
        &mut self.0[reg.index()]
    }
}
