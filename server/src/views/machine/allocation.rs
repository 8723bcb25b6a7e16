//! The register allocator's record of one function, with a name and a source for each register.

use glassc_backend::emit;
use glassc_backend::machine::{Block, Class, Function, Reg, RegSet};
use glassc_backend::queries::code;
use glassc_backend::regalloc::{Home, Round, Trace};
use glassc_hir::Item;
use glassc_hir::typed::Body;
use glassc_syntax::{FileRange, Text};

use crate::config::RegisterLimit;
use crate::graph::Tint;
use crate::views::{Origins, Output, Refusal, Request};

/// A longer list of registers is cut short, or a view would grow with the square of its function.
const MAX_LISTED: usize = 24;
/// Each register has the colour with the number of its place here, in every picture. Those that the
/// allocator uses most come first, since the first colours are the easiest to tell apart.
const COLOUR_ORDER: [&str; 32] = [
    "a0", "a1", "s0", "a2", "t0", "t1", "t2", "a3", "s1", "t3", "t4", "t5", "t6", "s2", "a4", "a5",
    "a6", "a7", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t7", "t8", "t9", "t10",
    "t11",
];

pub(super) struct Allocation<'db> {
    pub(super) trace: Trace,
    pub(super) origins: Origins<'db>,
    text: &'db Text,
    /// For each register.
    names: Vec<String>,
    /// For each register: a variable's declaration, or the expression that a temporary first holds.
    sources: Vec<Option<FileRange>>,
    /// For each register: the first instruction that writes it, if any does.
    definitions: Vec<String>,
    /// The physical registers that the request and the file's flags allow.
    allowed: RegSet,
}

impl<'db> Allocation<'db> {
    pub(super) fn new(request: &Request<'db>, item: Item<'db>) -> Result<Self, Refusal> {
        let db = request.db;
        let allowed = RegisterLimit::allowed(request.registers);
        let has_errors = || Refusal::has_errors(db, item);
        let trace = code::allocation(db, item, request.level, allowed).ok_or_else(has_errors)?;
        let values = code::value_names(db, item, request.level).ok_or_else(has_errors)?;

        let origins = Origins::new(db, item, &last_version(&trace).inlined);
        let mut allocation = Self {
            definitions: Vec::new(),
            names: values.of(last_version(&trace)),
            sources: register_sources(&trace, &origins, glassc_hir::typeck(db, item)),
            trace,
            origins,
            text: request.unit.text(db),
            allowed: code::usable_registers(db, item, allowed),
        };
        allocation.definitions = allocation.first_definitions();
        Ok(allocation)
    }

    fn first_definitions(&self) -> Vec<String> {
        let mut definitions = vec![String::new(); self.names.len()];
        for Round { function, .. } in &self.trace.rounds {
            for block in function.blocks_in_order() {
                let texts = self.instructions(function, block);
                for (inst, text) in function.blocks[block].insts.iter().zip(texts) {
                    if inst.rd.is_virtual() && definitions[inst.rd.index()].is_empty() {
                        let words: Vec<_> = text.split_whitespace().collect();
                        definitions[inst.rd.index()] = words.join(" ");
                    }
                }
            }
        }
        definitions
    }

    /// The text of each instruction of a block.
    pub(super) fn instructions(&self, function: &Function, block: Block) -> Vec<String> {
        let line_numbers = |origin| self.origins.line_number(self.text, origin);
        emit::unallocated(function, block, &self.names, &line_numbers)
    }

    /// The code before the first round.
    fn function(&self) -> &Function {
        &self.trace.rounds[0].function
    }

    pub(super) fn name(&self, reg: Reg) -> &str {
        &self.names[reg.index()]
    }

    /// A physical register has none.
    pub(super) fn source(&self, reg: Reg) -> Option<FileRange> {
        self.sources[reg.index()].filter(|_| reg.is_virtual())
    }

    /// An expression of the source would not tell values apart: `a[i]` makes an offset, an address
    /// and an element. So a value is described by the instruction that first writes it.
    pub(super) fn definition(&self, reg: Reg) -> &str {
        &self.definitions[reg.index()]
    }

    /// Where a virtual register ends up.
    pub(super) fn home(&self, reg: Reg) -> Home {
        self.trace.homes[reg.index() - Reg::PHYSICAL]
    }

    pub(super) fn home_text(&self, reg: Reg) -> String {
        match self.home(reg) {
            Home::Reg(reg) => reg.to_string(),
            Home::Spilled(_) => "spilled".into(),
            Home::Rematerialised => "rematerialised".into(),
            Home::Unused => "unused".into(),
        }
    }

    /// The names of the registers, in order and each once.
    pub(super) fn list(&self, regs: impl IntoIterator<Item = Reg>) -> String {
        let mut regs: Vec<_> = regs.into_iter().collect();
        regs.sort_unstable();
        regs.dedup();

        listed(regs.into_iter().map(|reg| self.name(reg)))
    }

    /// The classes of which the function has any virtual register.
    pub(super) fn used_classes(&self) -> impl Iterator<Item = Class> {
        let virtuals = &self.function().virtuals;
        [Class::Int, Class::Float]
            .into_iter()
            .filter(|&class| virtuals.iter().any(|info| Class::of(info.ty) == class))
    }

    /// The registers of a class that the allocator may give out. Their number is the textbook's K.
    pub(super) fn colours(&self, class: Class) -> RegSet {
        let colours = self.allowed & RegSet::of_class(class);
        if self.function().has_frame_pointer {
            colours - RegSet::of(Reg::FP)
        } else {
            colours
        }
    }

    /// The registers that the allocator may give to a value's class.
    pub(super) fn colours_for(&self, reg: Reg) -> RegSet {
        if reg.is_virtual() {
            self.colours(Class::of(last_version(&self.trace)[reg].ty))
        } else {
            self.colours(reg.class())
        }
    }

    /// The colours that a value interferes with, such as those that a call overwrites while it is live.
    pub(super) fn precoloured_neighbours(&self, round: &Round, reg: Reg) -> RegSet {
        self.colours_for(reg) - round.graph.colours[reg.index()]
    }

    /// As the textbook counts it, with the precoloured neighbours.
    pub(super) fn degree(&self, round: &Round, reg: Reg) -> usize {
        round.graph.neighbours[reg.index()].len() + self.precoloured_neighbours(round, reg).len()
    }

    /// Such as `power: interference graph, K = 3`.
    pub(super) fn caption(&self, what: &str) -> String {
        let k = |class| self.colours(class).len().to_string();
        let ks: Vec<_> = self.used_classes().map(k).collect();
        format!("{}: {what}, K = {}", self.function().name, ks.join(" and "))
    }

    /// The function's name, the registers at hand, and what was spilled before any graph was built.
    pub(super) fn heading(&self, title: &str) -> Output {
        let function = self.function();
        let mut output = Output::default();
        let source = self.origins.range(function.origin);
        output.push(format!("{}: {title}", function.name), source);

        for class in self.used_classes() {
            output.push(describe_colours(class, self.colours(class)), None);
        }

        if !self.trace.relieved.is_empty() {
            let names = self.list(self.trace.relieved.iter().copied());
            let text = format!("spilled at once, since far more than K values are live: {names}");
            output.push(text, None);
        }
        output
    }
}

/// Spilling adds registers, so only the code of the last round has them all.
fn last_version(trace: &Trace) -> &Function {
    let last = trace.rounds.last();
    &last.expect("the allocator tries at least once").function
}

fn register_sources(trace: &Trace, origins: &Origins<'_>, body: &Body) -> Vec<Option<FileRange>> {
    let function = last_version(trace);
    let mut sources = vec![None; function.reg_count()];

    for inst in trace.rounds.iter().flat_map(|round| round.function.insts()) {
        let source = &mut sources[inst.rd.index()];
        if source.is_none() {
            *source = origins.range(inst.origin);
        }
    }

    for reg in function.virtual_regs() {
        if let Some(local) = function.variable(reg).and_then(|variable| variable.local) {
            sources[reg.index()] = origins.node(body[local].node);
        }
    }
    sources
}

/// Such as `a, b, c`. A long list is cut short.
pub(super) fn listed<'a>(mut names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let shown: Vec<_> = names.by_ref().take(MAX_LISTED).collect();
    match names.len() {
        0 => shown.join(", "),
        more => format!("{}, and {more} more", shown.join(", ")),
    }
}

/// A float register looks like its namesake, `fa0` like `a0`. No edge joins the two classes.
pub(super) fn tint(register: Reg) -> Tint {
    let name = register.to_string();
    let stem = name.trim_start_matches('f');
    let place = COLOUR_ORDER.iter().position(|&other| other == stem);
    Tint::Colour(place.unwrap_or(COLOUR_ORDER.len()))
}

/// Such as `K = 3 integer registers; caller-saved a0 a1; callee-saved s0`.
fn describe_colours(class: Class, colours: RegSet) -> String {
    let kind = match class {
        Class::Int => "integer",
        Class::Float => "float",
    };
    let mut text = format!("K = {} {kind} registers", colours.len());

    let groups = [
        ("caller-saved", RegSet::CALLER_SAVED),
        ("callee-saved", RegSet::CALLEE_SAVED),
    ];
    for (title, group) in groups {
        let names: Vec<_> = (colours & group)
            .iter()
            .map(|reg| reg.to_string())
            .collect();
        if !names.is_empty() {
            text += &format!("; {title} {}", names.join(" "));
        }
    }
    text
}
