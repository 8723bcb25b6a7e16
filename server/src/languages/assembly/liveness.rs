//! Live registers: those whose value may still be read (Dragon book, section 9.2.5).
//!
//! A call reads and writes what its callee does. So each function has a [`Summary`], and the
//! summaries of a file are found together, as a fixed point over its calls.
//!
//! ```text
//! twice:  add  a0, a0, a0     reads a0, writes a0
//!         ret
//! main:   li   t0, 1          t0 is live from here, because `twice` leaves it alone
//!         call twice
//!         add  a0, a0, t0
//! ```

use std::collections::BTreeSet;

use glassc_backend::Checkpoint;
use glassc_backend::analysis::{self, Analysis, Cfg, Direction, Solution};
use glassc_backend::ir::Block;
use glassc_backend::machine::{Class, Reg, RegSet};
use glassc_hir::{Target, TyKind};

use super::blocks::{Callee, Departure, FlowGraph, Step};

/// What a call does with the caller-saved registers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    reads: RegSet,
    writes: RegSet,
}

/// The dataflow problem for one function.
pub(crate) struct Liveness<'a> {
    graph: &'a FlowGraph,
    own: Summary,
    summaries: &'a [Summary],
}

/// One for each graph. What a function writes is settled first, since what it reads depends on that.
pub(super) fn summaries(graphs: &[FlowGraph], checkpoint: Checkpoint) -> Vec<Summary> {
    let mut summaries = vec![Summary::default(); graphs.len()];

    settle(graphs, &mut summaries, |liveness| Summary {
        writes: liveness.all_writes() & RegSet::CALLER_SAVED,
        ..liveness.own
    });
    settle(graphs, &mut summaries, |liveness| {
        let solution = liveness.solve(&liveness.graph.cfg(), checkpoint);
        Summary {
            reads: *solution.at_entry(Block::from_u32(0)) & RegSet::CALLER_SAVED,
            ..liveness.own
        }
    });
    summaries
}

/// Improves each summary, and again whenever that of a callee has changed.
fn settle(graphs: &[FlowGraph], summaries: &mut [Summary], improve: impl Fn(Liveness) -> Summary) {
    let mut callers = vec![Vec::new(); graphs.len()];
    for (caller, graph) in graphs.iter().enumerate() {
        for callee in callees(graph) {
            if let Callee::Local(callee) = callee {
                callers[*callee].push(caller);
            }
        }
    }

    let mut worklist: BTreeSet<_> = (0..graphs.len()).collect();
    while let Some(function) = worklist.pop_first() {
        let summary = improve(Liveness::new(graphs, summaries, function));
        if std::mem::replace(&mut summaries[function], summary) != summary {
            worklist.extend(&callers[function]);
        }
    }
}

fn callees(graph: &FlowGraph) -> impl Iterator<Item = &Callee> {
    let departures = graph.blocks.iter().flat_map(|block| &block.departures);
    let tail_calls = departures.filter_map(|departure| match departure {
        Departure::TailCall(callee) => Some(callee),
        Departure::Return | Departure::Anywhere => None,
    });
    let calls = graph.steps.iter().filter_map(|step| step.calls.as_ref());
    calls.chain(tail_calls)
}

impl<'a> Liveness<'a> {
    pub(crate) fn new(graphs: &'a [FlowGraph], summaries: &'a [Summary], function: usize) -> Self {
        Self {
            graph: &graphs[function],
            own: summaries[function],
            summaries,
        }
    }

    pub(crate) fn solve(&self, cfg: &Cfg, checkpoint: Checkpoint) -> Solution<RegSet> {
        analysis::solve(cfg, self, checkpoint)
    }

    /// The registers that the function's own instructions name.
    pub(crate) fn named(&self) -> RegSet {
        union(self.graph.steps.iter().map(|step| step.reads | step.writes))
    }

    /// What is needed where the block leaves the function.
    pub(crate) fn needed_outside(&self, block: Block) -> RegSet {
        let results = RegSet::from_iter([Class::Int, Class::Float].map(|it| Reg::argument(it, 0)));
        let by_caller = (results & self.own.writes) | RegSet::CALLEE_SAVED | RegSet::of(Reg::SP);

        let departures = self.graph.block(block).departures.iter();
        union(departures.map(|departure| match departure {
            Departure::Return => by_caller,
            Departure::TailCall(callee) => {
                let Summary { reads, writes } = self.summary(callee);
                (by_caller - writes) | reads | RegSet::of(Reg::RA)
            }
            Departure::Anywhere => RegSet::of_class(Class::Int) | RegSet::of_class(Class::Float),
        }))
    }

    /// Turns what is live after an instruction into what is live before it.
    pub(crate) fn before(&self, step: &Step, mut live: RegSet) -> RegSet {
        if let Some(callee) = &step.calls {
            let Summary { reads, writes } = self.summary(callee);
            live = (live - writes) | reads;
            if *callee != Callee::Environment {
                live |= RegSet::of(Reg::SP);
            }
        }
        (live - step.writes) | step.reads
    }

    pub(crate) fn writes(&self, step: &Step) -> RegSet {
        let by_callee = step.calls.as_ref().map(|it| self.summary(it).writes);
        step.writes | by_callee.unwrap_or_default()
    }

    fn all_writes(&self) -> RegSet {
        let own = self.graph.steps.iter().map(|step| step.writes);
        let by_callees = callees(self.graph).map(|callee| self.summary(callee).writes);
        union(own.chain(by_callees))
    }

    fn summary(&self, callee: &Callee) -> Summary {
        let by_convention = |reads| Summary {
            reads,
            writes: RegSet::CALLER_SAVED,
        };
        match callee {
            Callee::Local(function) => self.summaries[*function],
            Callee::External(name) => by_convention(parameters(name).unwrap_or(RegSet::ARGUMENTS)),
            Callee::Unknown => by_convention(RegSet::ARGUMENTS),
            Callee::Environment => Summary {
                reads: RegSet::ARGUMENTS & RegSet::of_class(Class::Int)
                    | RegSet::of(Reg::argument(Class::Float, 0)),
                writes: RegSet::of(Reg::argument(Class::Int, 0)),
            },
        }
    }
}

impl Analysis for Liveness<'_> {
    type Fact = RegSet;

    fn direction(&self) -> Direction {
        Direction::Backward
    }

    fn top(&self) -> RegSet {
        RegSet::EMPTY
    }

    /// Each way out needs other registers, so `transfer` adds them.
    fn boundary(&self) -> RegSet {
        RegSet::EMPTY
    }

    fn meet(&self, live: &mut RegSet, other: &RegSet) {
        *live |= *other;
    }

    fn transfer(&self, block: Block, live: &mut RegSet) {
        *live |= self.needed_outside(block);
        let steps = &self.graph.steps[self.graph.block(block).steps.clone()];
        for step in steps.iter().rev() {
            *live = self.before(step, *live);
        }
    }
}

/// The registers that may hold the arguments of a function of the SysY library.
fn parameters(name: &str) -> Option<RegSet> {
    let ty = glassc_hir::library::find(name)?.symbol(Target::Rv32).ty;
    let signature = ty.signature().filter(|signature| !signature.variadic)?;

    // Without float registers, a float comes in an integer one.
    let mut registers = RegSet::EMPTY;
    for (position, parameter) in signature.parameters.iter().enumerate() {
        registers |= RegSet::of(Reg::argument(Class::Int, position));
        if matches!(parameter.ty.kind(), TyKind::Float(_)) {
            registers |= RegSet::of(Reg::argument(Class::Float, position));
        }
    }
    Some(registers)
}

fn union(sets: impl Iterator<Item = RegSet>) -> RegSet {
    sets.fold(RegSet::EMPTY, |all, set| all | set)
}
