//! The `translate` view: the steps of `parse`, with the stack of values (Dragon book, 5.4.2).
//!
//! ```text
//! symbols          values     action
//! exp '+' exp      1 _ 6      reduce by exp → exp '+' exp: $$ = 7
//! exp              7
//! ```
//!
//! A token that is a number has that number as its value. At a reduction, `action` runs the rule's
//! C code, if it is arithmetic. `number` has C's rules for that, and `types` finds the values' types.

mod action;
mod expression;
mod number;
mod types;

use glassc_automata::context_free::{Move, NodeId, ProductionId, StackEntry, Step};
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use self::action::{Frame, Stop};
use self::number::Number;
use self::types::Types;
use super::context::Context;
use super::parse::run::Run;
use super::parse::{steps, tree};
use crate::languages::grammar::reading::{Alternative, Target};
use crate::views::{Output, Refusal, Request};

pub(crate) struct Translation {
    /// For each node of the parse tree.
    values: Vec<Option<Number>>,
    /// What the action of a step did.
    effects: FxHashMap<usize, String>,
    step_count: usize,
    failure: Option<Failure>,
}

/// Why the action at the last step could not be run.
struct Failure {
    message: String,
    action: FileRange,
}

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let context = Context::new(request)?;
    let run = match Run::new(context)? {
        Ok(run) => run,
        Err(no_tokens) => return Ok(no_tokens),
    };
    let translation = Translation::new(&run);

    let mut output = Output::default();
    run.write_heading(&mut output);
    if let Some(Failure { message, action }) = &translation.failure {
        output.push(
            format!(
                "The translation stops at step {}: {message}.",
                translation.step_count
            ),
            Some(*action),
        );
    }
    let is_whole = translation.failure.is_none() && run.trace.rejection().is_none();
    output.summary.insert("translated", usize::from(is_whole));

    steps::write(&run, Some(&translation), &mut output);
    tree::write(&run, Some(&translation), &mut output);
    Ok(output)
}

impl Translation {
    fn new(run: &Run) -> Self {
        let types = Types::new(run.context);
        let mut translation = Self {
            values: vec![None; run.trace.tree().nodes().len()],
            effects: FxHashMap::default(),
            step_count: 0,
            failure: None,
        };

        // Each shift and each reduction has made one node, in order.
        let mut nodes = run.trace.tree().nodes();
        for step in run.trace.steps() {
            run.context.checkpoint();
            translation.step_count += 1;

            let (value, node) = match (step.action, nodes.next()) {
                (Move::Shift(_), Some(node)) => (token_value(run, &types, node), node),
                (Move::Reduce(id), Some(node)) => (translation.reduce(run, &types, step, id), node),
                _ => break,
            };
            translation.values[node.index()] = value;

            if translation.failure.is_some() {
                break;
            }
        }
        translation
    }

    /// As in bison, `$$` starts as `$1`.
    fn reduce(
        &mut self,
        run: &Run,
        types: &Types,
        step: &Step,
        id: ProductionId,
    ) -> Option<Number> {
        let alternative = run.context.reading.alternative(id)?;
        let value_of = |entry: &StackEntry| self.values[entry.node?.index()];
        let below_top = |depth: usize| run.trace.stack(step).nth(depth).and_then(value_of);

        let first = alternative.body.len().checked_sub(1).and_then(below_top);
        let Some(code) = &alternative.action else {
            return first;
        };

        let top = run.context.reading.visible_from(alternative).len() as i64;
        let argument = |position: i32| below_top(usize::try_from(top - i64::from(position)).ok()?);
        let type_of = |target, tag| type_of(run.context, types, alternative, target, tag);
        let mut frame = Frame::new(first, &argument, &type_of);

        let outcome = action::run(run.context.file.text(), code, &mut frame);
        let Frame {
            result, effects, ..
        } = frame;
        if !effects.is_empty() {
            self.effects.insert(self.step_count - 1, effects.join(", "));
        }

        if let Err(stop) = outcome {
            self.failure = Some(Failure {
                message: explain(run.context, id, stop),
                action: code.range,
            });
            return None;
        }
        result
    }

    pub(super) fn step_count(&self) -> usize {
        self.step_count
    }

    pub(super) fn effect(&self, step: usize) -> Option<&str> {
        self.effects.get(&step).map(String::as_str)
    }

    pub(super) fn value(&self, node: NodeId) -> Option<String> {
        self.values[node.index()].map(|number| number.to_string())
    }

    /// An entry of the value stack.
    pub(super) fn shown(&self, node: NodeId) -> String {
        self.value(node).unwrap_or_else(|| "_".to_owned())
    }
}

fn token_value(run: &Run, types: &Types, id: NodeId) -> Option<Number> {
    let node = run.trace.tree().node(id);
    let declared = run.context.declared(node.symbol)?;

    // A lexer gives no value for `'0'`, but it does for `DIGIT`.
    if declared.character().is_some() {
        return None;
    }
    let number = Number::of_lexeme(run.sample.lexeme(node.token?)?)?;
    number.convert(types.of(declared.type_name()).ok()?).ok()
}

/// The type of `$$` or `$n`, which `tag` overrides as in `$<tag>2`.
fn type_of(
    context: Context,
    types: &Types,
    alternative: &Alternative,
    target: Target,
    tag: Option<FileRange>,
) -> Result<number::Type, String> {
    let element = context.reading.element_for(alternative, target);
    let declared = element.and_then(|element| context.reading[element.symbol].type_name());
    types.of(tag.map(|tag| &context.file.text()[tag]).or(declared))
}

fn explain(context: Context, id: ProductionId, stop: Stop) -> String {
    let production = context.grammar.spell_production(id);
    match stop {
        Stop::Unsupported(what) => {
            format!(
                "the action of `{production}` has {what}, and only arithmetic on `$$` and `$n` is run"
            )
        }
        Stop::Fault(why) => format!("in the action of `{production}`, {why}"),
    }
}
