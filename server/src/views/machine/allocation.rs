//! The allocator's record of one function, with a name and a place in the source for each register.

use glassc_backend::machine::{Class, Function, Reg, RegSet};
use glassc_backend::queries::code;
use glassc_backend::regalloc::{Home, Trace};
use glassc_hir::Item;
use glassc_syntax::{FileRange, Text};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use crate::config::RegisterLimit;
use crate::views::{Origins, Output, Refusal, Request};

/// A list of registers is cut short after this many, or a view would grow with the square of its function.
const LONGEST_LIST: usize = 24;
const LONGEST_EXPRESSION: usize = 28;

pub(super) struct Allocation<'db> {
    pub(super) trace: Trace,
    pub(super) origins: Origins<'db>,
    pub(super) text: &'db Text,
    /// A variable's name, with a number if it has several registers; `%1` and so on for temporaries.
    pub(super) names: Vec<String>,
    /// A variable's declaration, or the expression that a temporary first holds.
    sources: Vec<Option<FileRange>>,
    registers: RegSet,
}

impl<'db> Allocation<'db> {
    pub(super) fn new(request: &Request<'db>, item: Item<'db>) -> Result<Self, Refusal> {
        let (db, registers) = (request.db, RegisterLimit::allowed(request.registers));
        let trace = code::allocation(db, item, request.level, registers)
            .ok_or_else(|| Refusal::has_errors(db, item))?;
        let last = &trace
            .rounds
            .last()
            .expect("the allocator tries at least once")
            .function;
        let (origins, body) = (
            Origins::new(db, item, &last.inlined),
            glassc_hir::typeck(db, item),
        );
        let mut sources = vec![None; last.reg_count()];
        for inst in trace.rounds.iter().flat_map(|round| round.function.insts()) {
            sources[inst.rd.index()] =
                sources[inst.rd.index()].or_else(|| origins.range(inst.origin));
        }
        let mut names: Vec<_> = (0..Reg::PHYSICAL)
            .map(|index| Reg::new(index).to_string())
            .collect();
        let mut namesakes = FxHashMap::<&str, usize>::default();
        for (reg, home) in last.virtual_regs().zip(&trace.homes) {
            let variable = last.variable(reg);
            if let Some(local) = variable.and_then(|variable| variable.local) {
                sources[reg.index()] = origins.node(body[local].node);
            }
            let stem = variable.map_or("", |variable| &variable.name);
            let count = namesakes.entry(stem).or_default();
            names.push(match (stem, *count) {
                ("", count) => format!("%{}", count + 1),
                (_, 0) if Reg::named(stem).is_some() => format!("%{stem}"),
                (_, 0) => stem.into(),
                (_, count) => format!("{stem}.{count}"),
            });
            *count += usize::from(*home != Home::Unused);
        }
        Ok(Self {
            trace,
            origins,
            text: request.unit.text(db),
            names,
            sources,
            registers,
        })
    }

    /// The code before the first round.
    pub(super) fn function(&self) -> &Function {
        &self.trace.rounds[0].function
    }

    pub(super) fn name(&self, reg: Reg) -> &str {
        &self.names[reg.index()]
    }

    pub(super) fn source(&self, reg: Reg) -> Option<FileRange> {
        self.sources[reg.index()].filter(|_| reg.is_virtual())
    }

    /// For a temporary, the source text that it comes from.
    pub(super) fn expression(&self, function: &Function, reg: Reg) -> String {
        let Some(range) = self
            .source(reg)
            .filter(|_| function.variable(reg).is_none())
        else {
            return String::new();
        };
        let words = self.text[range.bytes()]
            .split_whitespace()
            .flat_map(|word| [' '].into_iter().chain(word.chars()));
        let mut characters = words.skip(1).filter(|it| !it.is_control());
        let text: String = characters.by_ref().take(LONGEST_EXPRESSION).collect();
        text + if characters.next().is_some() {
            "…"
        } else {
            ""
        }
    }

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

    pub(super) fn list(&self, regs: impl IntoIterator<Item = Reg>) -> String {
        let mut regs: Vec<_> = regs.into_iter().collect();
        regs.sort_unstable();
        regs.dedup();
        let mut names: Vec<_> = regs
            .iter()
            .take(LONGEST_LIST)
            .map(|reg| self.name(*reg).to_owned())
            .collect();
        names.extend(
            (regs.len() > LONGEST_LIST).then(|| format!("and {} more", regs.len() - LONGEST_LIST)),
        );
        names.join(", ")
    }

    /// The allocator's registers of each class that the function uses.
    pub(super) fn palettes(&self) -> impl Iterator<Item = (Class, RegSet)> {
        let function = self.function();
        let reserved = if function.has_frame_pointer {
            RegSet::of(Reg::FP)
        } else {
            RegSet::EMPTY
        };
        let is_used = move |class: &Class| {
            function
                .virtuals
                .iter()
                .any(|it| Class::of(it.ty) == *class)
        };
        let classes = [Class::Int, Class::Float].into_iter().filter(is_used);
        classes.map(move |class| (class, (self.registers & RegSet::of_class(class)) - reserved))
    }

    /// The function's name, the registers at hand, and what was spilled before any graph was built.
    pub(super) fn heading(&self, title: &str) -> Output {
        let (mut output, function) = (Output::default(), self.function());
        output.push(
            format!("{}: {title}", function.name),
            self.origins.range(function.origin),
        );
        for (class, palette) in self.palettes() {
            let part = |kind: RegSet| {
                (palette & kind)
                    .iter()
                    .map(|reg| format!(" {reg}"))
                    .collect::<String>()
            };
            let mut text = format!(
                "K = {} {} registers",
                palette.len(),
                if class == Class::Int {
                    "integer"
                } else {
                    "float"
                }
            );
            for (kind, regs) in [
                ("caller", part(RegSet::CALLER_SAVED)),
                ("callee", part(RegSet::CALLEE_SAVED)),
            ] {
                text.extend((!regs.is_empty()).then(|| format!("; {kind}-saved{regs}")));
            }
            output.push(text, None);
        }
        if !self.trace.relieved.is_empty() {
            let names = self.list(self.trace.relieved.iter().copied());
            output.push(
                format!("spilled at once, since far more than K values are live: {names}"),
                None,
            );
        }
        output
    }
}

/// Adds rows whose cells line up. A very long cell sticks out of its column.
pub(super) fn table<const N: usize>(
    output: &mut Output,
    rows: Vec<([String; N], Option<FileRange>)>,
) {
    let width = |column: usize| {
        rows.iter()
            .map(|(cells, _)| cells[column].width())
            .filter(|it| *it <= 64)
            .max()
    };
    let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    for (cells, source) in &rows {
        let mut text = String::new();
        for (cell, width) in cells
            .iter()
            .zip(widths)
            .filter(|(cell, width)| *width > 0 || !cell.is_empty())
        {
            text.extend(["  ", cell]);
            text.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width())));
        }
        output.push(text.trim_end(), *source);
    }
}
