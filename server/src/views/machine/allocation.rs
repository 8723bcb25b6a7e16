//! The register allocator's record of one function, with a name and a source for each register.

use glassc_backend::machine::{Class, Function, Reg, RegSet};
use glassc_backend::queries::code;
use glassc_backend::regalloc::{Home, Trace};
use glassc_hir::Item;
use glassc_hir::typed::Body;
use glassc_syntax::{FileRange, Text};

use crate::config::RegisterLimit;
use crate::views::{Origins, Output, Refusal, Request};

/// A longer list of registers is cut short, or a view would grow with the square of its function.
const MAX_LISTED: usize = 24;
/// In characters.
const MAX_EXPRESSION_LENGTH: usize = 28;

pub(super) struct Allocation<'db> {
    pub(super) trace: Trace,
    pub(super) origins: Origins<'db>,
    pub(super) text: &'db Text,
    /// For each register.
    pub(super) names: Vec<String>,
    /// For each register: a variable's declaration, or the expression that a temporary first holds.
    sources: Vec<Option<FileRange>>,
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
        Ok(Self {
            names: values.of(last_version(&trace)),
            sources: register_sources(&trace, &origins, glassc_hir::typeck(db, item)),
            trace,
            origins,
            text: request.unit.text(db),
            allowed: code::usable_registers(db, item, allowed),
        })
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

    /// For a temporary, the source text that it comes from. For a variable it is empty.
    pub(super) fn expression(&self, function: &Function, reg: Reg) -> String {
        match self.source(reg) {
            Some(range) if function.variable(reg).is_none() => excerpt(&self.text[range.bytes()]),
            _ => String::new(),
        }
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

        let listed = regs.iter().take(MAX_LISTED);
        let names: Vec<_> = listed.map(|&reg| self.name(reg)).collect();
        let mut text = names.join(", ");
        if regs.len() > MAX_LISTED {
            text += &format!(", and {} more", regs.len() - MAX_LISTED);
        }
        text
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

/// The start of a piece of source, on one line and with single spaces.
fn excerpt(source: &str) -> String {
    let words = source.split_whitespace();
    let spaced = words.flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut characters = spaced.skip(1).filter(|character| !character.is_control());

    let mut text: String = characters.by_ref().take(MAX_EXPRESSION_LENGTH).collect();
    if characters.next().is_some() {
        text.push('…');
    }
    text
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
