//! The assembly of a file with debug information. This gathers what `debug` describes.

mod locals;

use glassc_hir::typed::{self, Object};
use glassc_hir::{
    Database, Db, Item, Linkage, NodeId, RecordId, Role, Unit, declared, function_named,
    item_by_id, record_seen_by, source_map, typeck,
};
use rustc_hash::FxHashMap;

use super::{Choices, Piece};
use crate::codegen::Code;
use crate::debug::{
    DebugOptions, Function, InRegister, InlinedCall, Instruction, Line, SourceLine, Variable,
    Writer, frame_directives,
};
use crate::queries::middle;
use crate::{Level, emit};

/// A [`Piece`] with what is known of its source.
enum Described {
    Function(Function),
    Variable(Variable, Vec<String>),
    Plain(Vec<String>),
}

/// The same instructions as [`text`](super::text) gives, with directives for a debugger among them.
pub fn text_with_debug_info(
    db: &Database,
    unit: Unit,
    choices: Choices,
    options: &DebugOptions,
) -> String {
    let pieces = super::file(db, unit, choices, |db, piece| match piece {
        Piece::Function { item, code, lines } => {
            Described::Function(function(db, item, code, lines, choices.level))
        }
        Piece::Variable { object, lines } => match variable(db, unit, object) {
            Some(variable) => Described::Variable(variable, lines),
            None => Described::Plain(lines),
        },
        Piece::Directives(lines) => Described::Plain(lines),
        Piece::BrokenFunction(_) => Described::Plain(vec![super::BROKEN_FUNCTION.into()]),
    });

    let records = |item, id: &RecordId| record_seen_by(db, item_by_id(db, unit, item)?, id);
    let mut writer = Writer::new(options, unit.options(db).target, &records);
    for piece in &pieces {
        match piece {
            Described::Function(function) => writer.function(function),
            Described::Variable(variable, lines) => {
                writer.paragraph(lines);
                writer.variable(variable);
            }
            Described::Plain(lines) => writer.paragraph(lines),
        }
    }
    writer.finish()
}

fn source_line(db: &dyn Db, item: Item<'_>, node: NodeId) -> SourceLine {
    let map = source_map(db, item);
    match map.span(node).header {
        Some((header, range)) => SourceLine {
            header: Some(header.path.clone()),
            number: header.text.line_of(range.start) + 1,
        },
        None => SourceLine {
            header: None,
            number: map.line_number(node),
        },
    }
}

fn checked_function<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db typed::Function {
    checked_procedure(db, item).function()
}

fn checked_procedure<'db>(db: &'db dyn Db, item: Item<'db>) -> typed::Procedure<'db> {
    glassc_hir::procedure(db, item).expect("a function that has code has no errors")
}

fn function<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    code: &Code,
    lines: Vec<emit::Line<'_>>,
    level: Level,
) -> Function {
    let checked = checked_function(db, item);
    let linkage = checked.symbol.linked().map(|linked| linked.linkage);
    let callee_named = |name| function_named(db, item.unit(db), name).unwrap_or(item);
    let callees: Vec<_> = code.function.inlined.iter().map(callee_named).collect();
    let locals = locals::locals(db, item, code, level);

    Function {
        item: item.outermost(db).id(),
        name: checked.symbol.name.clone(),
        is_external: linkage == Some(Linkage::External),
        declared: source_line(db, item, checked.name),
        result: checked.result.clone(),
        locals: locals.listed,
        inlined: inlined_calls(db, item, &callees, level),
        lines: described_lines(db, item, code, lines, &callees, locals.in_registers),
    }
}

/// `callees` has the function of each entry of the code's list of inlined ones.
fn described_lines<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    code: &Code,
    lines: Vec<emit::Line<'_>>,
    callees: &[Item<'db>],
    in_registers: Vec<Vec<InRegister>>,
) -> Vec<Line> {
    let mut in_registers = in_registers.into_iter();
    let mut directives = frame_directives(&code.function, &code.entries).into_iter();

    let mut described = Vec::new();
    for emit::Line { text, inst } in lines {
        let instruction = inst.map(|inst| {
            let inlined = (inst.origin.inlined as usize).checked_sub(1);
            let owner = inlined.map_or(item, |callee| callees[callee]);

            Instruction {
                source: source_line(db, owner, inst.origin.node),
                is_from_header: inst.origin == code.function.origin,
                is_call: inst.op.is_call(),
                inlined,
                in_registers: in_registers.next().unwrap_or_default(),
                frame_directives: directives.next().expect("each instruction has one line"),
            }
        });
        described.push(Line { text, instruction });
    }
    described
}

/// The optimiser records only which of the function's own calls has brought each callee in. The
/// first callee of such a call is the one that it names, and the others are called inside that.
fn inlined_calls<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    callees: &[Item<'db>],
    level: Level,
) -> Vec<InlinedCall> {
    let own_calls = middle::inlined_calls_at(db, item, level);

    let mut brought_by = FxHashMap::<NodeId, Vec<usize>>::default();
    let mut calls = Vec::new();
    for (&callee, &own_call) in callees.iter().zip(own_calls) {
        let earlier = brought_by.entry(own_call).or_default();
        let (parent, call) = match earlier.first() {
            None => (None, Some(source_line(db, item, own_call))),
            Some(&outermost) => match only_call(db, callee, earlier, callees) {
                Some((caller, line)) => (Some(caller), Some(line)),
                None => (Some(outermost), None),
            },
        };

        earlier.push(calls.len());
        calls.push(InlinedCall {
            callee: checked_function(db, callee).symbol.name.clone(),
            declared: source_line(db, callee, checked_function(db, callee).name),
            parent,
            call,
        });
    }
    calls
}

/// The caller and the line, if the `candidates` among `callees` have just one call of `callee`.
fn only_call<'db>(
    db: &'db dyn Db,
    callee: Item<'db>,
    candidates: &[usize],
    callees: &[Item<'db>],
) -> Option<(usize, SourceLine)> {
    let link = checked_procedure(db, callee).link();
    let mut found = Vec::new();
    for &candidate in candidates {
        let caller = checked_procedure(db, callees[candidate]);
        let body = caller.body();
        for mention in &body.facts.mentions {
            let linked = body.facts[mention.symbol].linked();
            if mention.role == Role::Call
                && linked.is_some_and(|linked| linked.link == *link)
                && body.procedure_around(mention.node) == Some(caller)
            {
                found.push((candidate, source_line(db, callees[candidate], mention.node)));
            }
        }
    }

    found.dedup();
    found.pop().filter(|_| found.is_empty())
}

/// `None` for a variable without a name, such as a compound literal.
fn variable(db: &dyn Db, unit: Unit, object: &Object) -> Option<Variable> {
    // Its place could not be given as a plain address.
    if glassc_hir::is_thread_local(db, unit, object) {
        return None;
    }

    let item = item_by_id(db, unit, object.place.item)?;
    let at_file_scope = declared(db, item);
    let mut symbols = (at_file_scope.symbols.iter()).chain(&typeck(db, item).facts.symbols);
    let symbol = symbols.find(|symbol| {
        let linked = symbol.linked();
        linked.is_some_and(|linked| linked.link == object.link)
    })?;

    Some(Variable {
        item: item.id(),
        name: symbol.name.clone(),
        label: object.link.clone(),
        is_external: object.linkage == Linkage::External,
        declared: source_line(db, item, object.place.node),
        ty: object.ty.clone(),
    })
}
