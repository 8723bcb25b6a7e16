//! Dataflow problems on sets, where each instruction generates some facts and kills others.
//!
//! ```text
//! transfer(x) = gen ∪ (x − kill)
//! ```
//!
//! A problem is described with a [`GenKillBuilder`]; `live.rs` is the shortest example. It then
//! holds its own table of what each instruction does. So a pass may rewrite the function while it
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
    /// The facts in each group, by [`Group::index`].
    groups: Vec<BitSet>,
    boundary: BitSet,
    /// The facts that the edge from one block to another generates.
    on_edges: FxHashMap<(Block, Block), Vec<u32>>,

    /// What all the instructions do, in their order.
    effects: Vec<Effect>,
    /// For each instruction, where its part of `effects` starts.
    first_effects: Vec<u32>,
    /// For each block, where its part of `first_effects` starts.
    first_points: Vec<u32>,
}

/// Takes down what the instructions do. One instruction's effects happen in the order given.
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
        for (block, code) in &function.blocks {
            for index in 0..=code.insts.len() {
                let op = code.insts.get(index).map(|inst| &inst.op);
                describe(&mut self, Point { block, index }, op);

                let effects_so_far = self.problem.effects.len() as u32;
                self.problem.first_effects.push(effects_so_far);
            }

            let points_so_far = self.problem.first_effects.len() as u32 - 1;
            self.problem.first_points.push(points_so_far);
        }
        self.finish()
    }

    /// Makes the sets, now that the number of facts is known.
    fn finish(self) -> GenKill<F> {
        let mut problem = self.problem;

        problem.boundary = problem.empty_set();
        for number in self.boundary {
            problem.boundary.insert(number as usize);
        }

        let group_count = self
            .members
            .iter()
            .map(|(group, _)| group.index() + 1)
            .max();
        problem.groups = vec![problem.empty_set(); group_count.unwrap_or(0)];
        for (group, number) in self.members {
            problem.groups[group.index()].insert(number as usize);
        }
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
        let Some(members) = self.groups.get(group.index()) else {
            return self.empty_set();
        };

        let mut selected = members.clone();
        selected.intersect_with(set);
        selected
    }

    fn empty_set(&self) -> BitSet {
        BitSet::new(self.facts.len())
    }

    /// The block's points, in the problem's direction.
    fn points(&self, block: Block) -> impl Iterator<Item = Point> + use<F> {
        let count = self.point_count(block);
        let forward = self.direction == Direction::Forward;

        (0..count).map(move |step| Point {
            block,
            index: if forward { step } else { count - 1 - step },
        })
    }

    /// Its instructions and its exit.
    fn point_count(&self, block: Block) -> usize {
        (self.first_points[block.index() + 1] - self.first_points[block.index()]) as usize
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
                Effect::KillGroup(group) => {
                    if let Some(members) = self.groups.get(group as usize) {
                        set.difference_with(members);
                    }
                }
            }
        }
    }

    /// Visits the block's points in the problem's direction, each with the facts that flow into it.
    /// Those hold before the instruction in a forward problem, and after it in a backward one.
    pub fn replay(
        &self,
        solution: &Solution<BitSet>,
        block: Block,
        mut visit: impl FnMut(Point, &BitSet),
    ) {
        let mut set = match self.direction {
            Direction::Forward => solution.at_entry(block).clone(),
            Direction::Backward => solution.at_exit(block).clone(),
        };

        for point in self.points(block) {
            visit(point, &set);
            self.step(point, &mut set);
        }
    }

    /// The block's `gen` and `kill` sets, which have no fact in common.
    pub fn gen_and_kill(&self, block: Block) -> (BitSet, BitSet) {
        let mut generated = self.empty_set();
        self.transfer(block, &mut generated);

        let mut killed = self.empty_set();
        for &effect in self.points(block).flat_map(|point| self.effects_at(point)) {
            match effect {
                Effect::Generate(_) => {}
                Effect::Kill(number) => killed.insert(number as usize),
                Effect::KillGroup(group) => {
                    if let Some(members) = self.groups.get(group as usize) {
                        killed.union_with(members);
                    }
                }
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
        match self.meet {
            Meet::Union => self.empty_set(),
            Meet::Intersection => BitSet::full(self.facts.len()),
        }
    }

    fn boundary(&self) -> BitSet {
        self.boundary.clone()
    }

    fn meet(&self, set: &mut BitSet, other: &BitSet) {
        match self.meet {
            Meet::Union => set.union_with(other),
            Meet::Intersection => set.intersect_with(other),
        }
    }

    fn transfer(&self, block: Block, set: &mut BitSet) {
        for point in self.points(block) {
            self.step(point, set);
        }
    }

    fn transfer_edge(&self, from: Block, to: Block, set: &mut BitSet) {
        if let Some(generated) = self.on_edges.get(&(from, to)) {
            for &number in generated {
                set.insert(number as usize);
            }
        }
    }

    fn cost(&self, block: Block) -> usize {
        self.point_count(block)
    }
}
