//! The `asm` view. For a whole file it is also what `glassc compile` writes.

use glassc_backend::emit;
use glassc_backend::machine::{Code, Imm, Inst, Origin, Reg};
use glassc_backend::queries::linking::{self, Emission, FunctionSymbol};
use glassc_hir::typed::{AddressBase, DatumKind, Object};
use glassc_hir::{Db, Item, Unit};
use glassc_syntax::{FileRange, Name, Text};
use rustc_hash::FxHashMap;

use super::with_code;
use crate::parallel;
use crate::views::diff::Place;
use crate::views::{Diff, Line, Origins, Output, Refusal, Request};

/// Where the names of the variables start.
const COMMENT_COLUMN: usize = 36;
const LONGEST_QUOTE: usize = 160;

pub(super) fn show(request: &Request<'_>) -> Result<Output, Refusal> {
    let parts = match request.function {
        Some(item) => vec![function(request, item)?],
        None => file(request)?,
    };
    let mut lines = Vec::with_capacity(parts.iter().map(|part| part.lines.len() + 1).sum());
    for mut part in parts {
        lines.extend((!lines.is_empty()).then(blank));
        lines.append(&mut part.lines);
    }
    Ok(Output { lines, graph: None })
}

/// Markdown on the register at this place in the view, or else on the line's instruction.
pub(crate) fn explain(request: &Request<'_>, mut line: usize, character: usize) -> Option<String> {
    let mut item = request.function;
    if item.is_none() {
        let holds_line = |part: &Part| {
            line.checked_sub(part.lines.len() + 1)
                .inspect(|rest| line = *rest)
                .is_none()
        };
        let name = file(request).ok()?.into_iter().find(holds_line)?.function?;
        item = glassc_hir::item_by_id(request.db, request.unit, name);
    }
    let explained = with_code(request, item?, |code| {
        let listing = Listing::new(request, item?, code);
        let (Line { text, .. }, inst) = listing.lines().into_iter().nth(line)?;
        let (inst, line_numbers) = (inst?, |origin| listing.line_number(origin));
        let text = text.split('#').next()?.trim_end();
        Some(
            match register_at(text, character).filter(|reg| inst.names(*reg)) {
                Some(reg) => emit::describe_register(code, inst, reg),
                None => titled(text, &emit::describe_instruction(code, inst, &line_numbers)),
            },
        )
    });
    explained.ok()?
}

/// The same for a place in the diff from `old_lines` to the view. `old` made those lines, unless they are a saved text.
pub(crate) fn explain_diff(
    request: &Request<'_>,
    old: Option<&Request<'_>>,
    old_lines: &[Line],
    row: usize,
    character: usize,
) -> Option<String> {
    let diff = Diff::new(old_lines, &show(request).ok()?.lines, "asm");
    let (place, shown) = diff.rows.get(row)?;
    // The row starts with its mark.
    let character = character.saturating_sub(1);

    match (*place, old) {
        (Place::Added { new } | Place::Kept { new }, _) => explain(request, new, character),
        (Place::Removed { old: line }, Some(old)) if old_lines[line] == *shown => {
            explain(old, line, character)
        }
        (Place::Removed { .. }, _) => {
            let instruction = shown.text.split('#').next()?;
            Some(titled(instruction, &emit::describe_text(instruction)?))
        }
    }
}

fn titled(instruction: &str, description: &str) -> String {
    let words: Vec<_> = instruction.split_whitespace().collect();
    format!("`{}`\n\n{description}", words.join(" "))
}

/// Only ASCII stands before a register, so every encoding counts the same characters.
fn register_at(text: &str, character: usize) -> Option<Reg> {
    let is_separator = |it: char| " ,()".contains(it);
    let (before, after) = text.split_at_checked(character)?;
    Reg::named(
        &[
            before.rsplit(is_separator).next()?,
            after.split(is_separator).next()?,
        ]
        .concat(),
    )
}

/// A function with its `static` variables, or a variable.
#[derive(Default)]
struct Part {
    lines: Vec<Line>,
    function: Option<glassc_hir::ItemId>,
    /// The functions and variables that it uses.
    mentions: Vec<Name>,
}

fn blank() -> Line {
    Line::new(String::new(), None)
}

/// The functions, and then the variables. Some functions are left out unless they are used.
fn file(request: &Request<'_>) -> Result<Vec<Part>, Refusal> {
    let &Request {
        db,
        unit,
        level,
        source,
        registers,
        ..
    } = request;
    let variables: Vec<_> = glassc_hir::objects(db, unit)
        .iter()
        .map(|object| variable(db, unit, object))
        .collect();
    let (mut wanted, mut optional) = (Vec::new(), FxHashMap::default());
    for item in glassc_hir::functions(db, unit) {
        let symbol = linking::function_symbol(db, item);
        match symbol.emission {
            Emission::Always => wanted.push(item),
            Emission::IfUsed => _ = optional.insert(symbol.link, item),
            Emission::Never => {}
        }
    }
    wanted.extend(
        variables
            .iter()
            .flat_map(|part| &part.mentions)
            .filter_map(|name| optional.remove(name)),
    );

    if level == glassc_backend::Level::O2 {
        parallel::for_each(db, &wanted, |db, item| {
            glassc_backend::queries::middle::prepare(db, item)
        });
    }
    let (mut parts, mut functions) = (Vec::new(), Vec::new());
    while !wanted.is_empty() {
        let items = std::mem::take(&mut wanted);
        let results = parallel::for_each(db, &items, |db, item| {
            function(
                &Request {
                    source,
                    registers,
                    ..Request::new(db, unit, level)
                },
                item,
            )
        });
        let has_any = !parts.is_empty() || results.iter().any(Result::is_ok);
        for (item, result) in items.iter().zip(results) {
            let part = match result {
                Err(Refusal::Program(reason)) if has_any => {
                    let line = Line::new(format!("# {reason}"), Some(item.span(db).range));
                    Part {
                        lines: vec![line],
                        ..Part::default()
                    }
                }
                result => result?,
            };
            wanted.extend(
                part.mentions
                    .iter()
                    .filter_map(|name| optional.remove(name)),
            );
            parts.push(part);
            functions.push(*item);
        }
    }
    parts.extend(variables);

    let mentioned: Vec<_> = parts
        .iter()
        .flat_map(|part| part.mentions.clone())
        .collect();
    let closing = linking::closing_directives(db, unit, &functions, &mentioned);
    parts.splice(..0, directives(linking::opening_directives(db, unit)));
    parts.extend(directives(closing));
    Ok(parts)
}

fn directives(texts: Vec<String>) -> Option<Part> {
    let lines: Vec<_> = texts
        .into_iter()
        .map(|text| Line::new(text, None))
        .collect();
    (!lines.is_empty()).then(|| Part {
        lines,
        ..Part::default()
    })
}

fn variable(db: &dyn Db, unit: Unit, object: &Object) -> Part {
    let source = object.place.span(db, unit).map(|span| span.range);
    let texts = linking::variable_text(db, unit, object);
    let mentions = object.data.iter().filter_map(|datum| match &datum.kind {
        DatumKind::Address(address) if let AddressBase::Symbol(name) = &address.0 => {
            Some(name.clone())
        }
        _ => None,
    });
    Part {
        lines: texts
            .into_iter()
            .map(|text| Line::new(text, source))
            .collect(),
        function: None,
        mentions: mentions.collect(),
    }
}

fn function<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Part, Refusal> {
    let mut part = with_code(request, item, |code| {
        let lines = Listing::new(request, item, code)
            .lines()
            .into_iter()
            .map(|(line, _)| line)
            .collect();
        let named = code.insts().filter_map(|inst| match inst.imm {
            Imm::Global(global, _) | Imm::Passes(Some(global), _) => Some(global),
            _ => None,
        });
        // Inlined code may use its function's `static` variables.
        let mentions = named
            .map(|global| &code.function.globals[global].name)
            .chain(&code.function.inlined);
        Part {
            lines,
            function: Some(item.id()),
            mentions: mentions.cloned().collect(),
        }
    })?;
    for object in &glassc_hir::typeck(request.db, item).statics {
        let Part {
            lines, mentions, ..
        } = variable(request.db, request.unit, object);
        part.lines.extend([blank()].into_iter().chain(lines));
        part.mentions.extend(mentions);
    }
    Ok(part)
}

struct Listing<'a> {
    code: &'a Code,
    origins: Origins<'a>,
    text: &'a Text,
    symbol: FunctionSymbol,
    with_source: bool,
}

impl<'a> Listing<'a> {
    fn new(request: &Request<'a>, item: Item<'a>, code: &'a Code) -> Self {
        let &Request {
            db, unit, source, ..
        } = request;
        Self {
            code,
            origins: Origins::new(db, item, &code.function.inlined),
            text: unit.text(db),
            symbol: linking::function_symbol(db, item),
            with_source: source,
        }
    }

    fn line_number(&self, origin: Origin) -> u32 {
        self.origins.line_number(self.text, origin)
    }

    fn lines(&self) -> Vec<(Line, Option<&'a Inst>)> {
        let emitted = emit::aligned_function(
            self.code,
            self.symbol.binding,
            self.symbol.align,
            &|origin| self.line_number(origin),
        );
        let (mut lines, mut quoted) = (Vec::with_capacity(emitted.len()), None);
        let (mut source, mut origin) = (
            self.origins.range(self.code.function.origin),
            self.code.function.origin,
        );
        let mut has_code = false;
        for emit::Line { mut text, inst } in emitted {
            let Some(inst) = inst else {
                lines.push((Line::new(text, source.filter(|_| !has_code)), None));
                continue;
            };
            has_code = true;
            if inst.origin != origin {
                (source, origin) = (self.origins.range(inst.origin), inst.origin);
            }
            if self.with_source {
                let line = source.map(|range| self.text.line_of(range.start));
                lines.extend(
                    line.filter(|_| line != quoted)
                        .map(|line| (self.quote(line), None)),
                );
                quoted = line;
                text = self.with_variables(text, inst);
            }
            let call = self.origins.call(origin);
            lines.push((Line { text, source, call }, Some(inst)));
        }
        lines
    }

    fn quote(&self, line: u32) -> Line {
        let range = self.text.line(line);
        let whole = self.text[range.bytes()].trim_end();
        let words = whole.trim_start();
        let mut characters = words
            .chars()
            .map(|it| if it.is_control() { ' ' } else { it });
        let shown: String = characters.by_ref().take(LONGEST_QUOTE).collect();
        let text = format!(
            "# {}: {shown}{}",
            line + 1,
            if characters.next().is_some() {
                "…"
            } else {
                ""
            }
        );
        let end = range.start + whole.len() as u32;
        Line::new(text, Some(FileRange::new(end - words.len() as u32, end)))
    }

    fn with_variables(&self, text: String, inst: &Inst) -> String {
        let mut notes = Vec::new();
        for (reg, before) in [inst.rd, inst.rs1, inst.rs2].into_iter().zip(inst.virtuals) {
            let note = self
                .code
                .function
                .variable(before)
                .map(|variable| format!("{reg}={}", variable.name));
            notes.extend(note.filter(|note| !notes.contains(note)));
        }
        if notes.is_empty() {
            text
        } else {
            format!("{text:COMMENT_COLUMN$} # {}", notes.join(", "))
        }
    }
}
