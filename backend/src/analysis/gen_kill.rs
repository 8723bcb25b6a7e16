//! Dataflow problems on sets, where each instruction generates some facts and kills others.
//!
//! ```text
//! transfer(x) = gen ∪ (x − kill)
//! ```
//!
//! A problem holds its own table of what each instruction does. A pass may therefore rewrite the function while it
//! replays the solution.

use std::hash::Hash;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::{Analysis, BitSet, Direction, Point, Solution};
use crate::ir::{Block, Function, Op, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meet {
    /// A fact holds if it does on some path.
    Union,
    /// A fact holds if it does on every path.
    Intersection,
}

/// Facts that die together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Those about an assignment to the register.
    Writes(Reg),
    /// Those about a value that was computed from the register.
    Reads(Reg),
    ReadsMemory,
}

impl Group {
    fn index(self) -> usize {
        match self {
            Self::ReadsMemory => 0,
            Self::Writes(reg) => 2 * reg.index() + 1,
            Self::Reads(reg) => 2 * reg.index() + 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Effect {
    Generate(u32),
    Kill(u32),
    KillGroup(u32),
}

/// A problem whose facts are `F`s. A [`BitSet`] holds their positions in [`Self::facts`].
pub struct GenKill<F> {
    direction: Direction,
    meet: Meet,
    facts: Vec<F>,
    numbers: FxHashMap<F, u32>,
    groups: Vec<BitSet>,
    boundary: BitSet,
    on_edges: FxHashMap<(Block, Block), Vec<u32>>,
    effects: Vec<Effect>,
    /// Where each instruction's effects start, and each block's instructions.
    first_effects: Vec<u32>,
    first_points: Vec<u32>,
}

/// Takes down what the instructions do. One instruction's effects happen in the order in which they are given.
pub struct GenKillBuilder<F> {
    problem: GenKill<F>,
    members: Vec<(Group, u32)>,
    boundary: Vec<u32>,
}

impl<F: Copy + Eq + Hash> GenKillBuilder<F> {
    pub fn new(direction: Direction, meet: Meet) -> Self {
        let problem = GenKill {
            direction,
            meet,
            facts: Vec::new(),
            numbers: FxHashMap::default(),
            groups: Vec::new(),
            boundary: BitSet::new(0),
            on_edges: FxHashMap::default(),
            effects: Vec::new(),
            first_effects: vec![0],
            first_points: vec![0],
        };
        Self {
            problem,
            members: Vec::new(),
            boundary: Vec::new(),
        }
    }

    /// Facts are numbered as they are first mentioned.
    pub fn number(&mut self, fact: F) -> u32 {
        let GenKill { facts, numbers, .. } = &mut self.problem;
        *numbers.entry(fact).or_insert_with(|| {
            facts.push(fact);
            facts.len() as u32 - 1
        })
    }

    pub fn add_to(&mut self, group: Group, fact: F) {
        let number = self.number(fact);
        self.members.push((group, number));
    }

    pub fn holds_at_boundary(&mut self, fact: F) {
        let number = self.number(fact);
        self.boundary.push(number);
    }

    pub fn generate_on_edge(&mut self, from: Block, to: Block, fact: F) {
        let number = self.number(fact);
        self.problem
            .on_edges
            .entry((from, to))
            .or_default()
            .push(number);
    }

    pub fn generate(&mut self, fact: F) {
        let number = self.number(fact);
        self.problem.effects.push(Effect::Generate(number));
    }

    pub fn kill(&mut self, fact: F) {
        let number = self.number(fact);
        self.problem.effects.push(Effect::Kill(number));
    }

    pub fn kill_group(&mut self, group: Group) {
        self.problem
            .effects
            .push(Effect::KillGroup(group.index() as u32));
    }

    /// Asks `describe` for the effects at each point. At a block's exit it gets no operation.
    pub fn build(
        mut self,
        function: &Function,
        mut describe: impl FnMut(&mut Self, Point, Option<&Op>),
    ) -> GenKill<F> {
        for (block, data) in &function.blocks {
            for index in 0..=data.insts.len() {
                describe(
                    &mut self,
                    Point { block, index },
                    data.insts.get(index).map(|inst| &inst.op),
                );
                self.problem
                    .first_effects
                    .push(self.problem.effects.len() as u32);
            }
            self.problem
                .first_points
                .push(self.problem.first_effects.len() as u32 - 1);
        }
        let Self {
            mut problem,
            members,
            boundary,
        } = self;
        problem.boundary = problem.empty_set();
        boundary
            .into_iter()
            .for_each(|number| problem.boundary.insert(number as usize));
        problem.groups =
            vec![problem.empty_set(); members.iter().map(|it| it.0.index() + 1).max().unwrap_or(0)];
        members
            .into_iter()
            .for_each(|(group, number)| problem.groups[group.index()].insert(number as usize));
        problem
    }
}

impl<F: Copy + Eq + Hash> GenKill<F> {
    pub fn facts(&self) -> &[F] {
        &self.facts
    }

    pub fn number(&self, fact: F) -> Option<usize> {
        self.numbers.get(&fact).map(|&number| number as usize)
    }

    pub fn holds(&self, fact: F, set: &BitSet) -> bool {
        self.number(fact).is_some_and(|number| set.contains(number))
    }

    pub fn members(&self, set: &BitSet) -> impl Iterator<Item = F> {
        set.ones().map(|number| self.facts[number])
    }

    /// The facts of `set` that are in the group.
    pub fn select(&self, group: Group, set: &BitSet) -> BitSet {
        let mut selected = self
            .groups
            .get(group.index())
            .cloned()
            .unwrap_or_else(|| self.empty_set());
        selected.intersect_with(set);
        selected
    }

    fn empty_set(&self) -> BitSet {
        BitSet::new(self.facts.len())
    }

    /// The block's points, in the problem's direction.
    fn points(&self, block: Block) -> impl Iterator<Item = Point> + use<F> {
        let (count, forward) = (self.cost(block), self.direction == Direction::Forward);
        (0..count).map(move |step| Point {
            block,
            index: if forward { step } else { count - 1 - step },
        })
    }

    fn effects_at(&self, point: Point) -> &[Effect] {
        let at = self.first_points[point.block.index()] as usize + point.index;
        &self.effects[self.first_effects[at] as usize..self.first_effects[at + 1] as usize]
    }

    /// Carries `set` through one instruction, in the problem's direction.
    pub fn step(&self, point: Point, set: &mut BitSet) {
        for &effect in self.effects_at(point) {
            match effect {
                Effect::Generate(number) => set.insert(number as usize),
                Effect::Kill(number) => set.remove(number as usize),
                Effect::KillGroup(group) => self
                    .groups
                    .get(group as usize)
                    .into_iter()
                    .for_each(|it| set.difference_with(it)),
            }
        }
    }

    /// Visits the block's points in the problem's direction, each with the facts that flow into it: those that hold
    /// before the instruction in a forward problem, and after it in a backward one.
    pub fn replay(
        &self,
        solution: &Solution<BitSet>,
        block: Block,
        mut visit: impl FnMut(Point, &BitSet),
    ) {
        let forward = self.direction == Direction::Forward;
        let mut set = if forward {
            solution.at_entry(block)
        } else {
            solution.at_exit(block)
        }
        .clone();
        for point in self.points(block) {
            visit(point, &set);
            self.step(point, &mut set);
        }
    }

    /// The block's `gen` and `kill` sets, which have no fact in common.
    pub fn gen_and_kill(&self, block: Block) -> (BitSet, BitSet) {
        let (mut generated, mut killed) = (self.empty_set(), self.empty_set());
        self.transfer(block, &mut generated);
        for &effect in self.points(block).flat_map(|point| self.effects_at(point)) {
            match effect {
                Effect::Generate(_) => {}
                Effect::Kill(number) => killed.insert(number as usize),
                Effect::KillGroup(group) => self
                    .groups
                    .get(group as usize)
                    .into_iter()
                    .for_each(|it| killed.union_with(it)),
            }
        }
        killed.difference_with(&generated);
        (generated, killed)
    }
}

impl<F: Copy + Eq + Hash> Analysis for GenKill<F> {
    type Fact = BitSet;

    fn direction(&self) -> Direction {
        self.direction
    }

    fn top(&self) -> BitSet {
        if self.meet == Meet::Union {
            self.empty_set()
        } else {
            BitSet::full(self.facts.len())
        }
    }

    fn boundary(&self) -> BitSet {
        self.boundary.clone()
    }

    fn meet(&self, set: &mut BitSet, other: &BitSet) {
        if self.meet == Meet::Union {
            set.union_with(other)
        } else {
            set.intersect_with(other)
        }
    }

    fn transfer(&self, block: Block, set: &mut BitSet) {
        self.points(block).for_each(|point| self.step(point, set));
    }

    fn transfer_edge(&self, from: Block, to: Block, set: &mut BitSet) {
        self.on_edges
            .get(&(from, to))
            .into_iter()
            .flatten()
            .for_each(|&number| set.insert(number as usize));
    }

    fn cost(&self, block: Block) -> usize {
        (self.first_points[block.index() + 1] - self.first_points[block.index()]) as usize
    }
}
