//! Runs the chosen parser on the sample, and says how that ended.

use glassc_automata::context_free::{
    Action, Ll1Table, LrMethod, LrTable, ProductionId, Rejection, Step, Terminal, Trace,
    parse_predictive, parse_shift_reduce,
};
use glassc_syntax::FileRange;

use super::sample::Sample;
use crate::languages::grammar::reading::LrType;
use crate::views::grammar::context::Context;
use crate::views::grammar::layout::counted;
use crate::views::{Output, Refusal};

const MAX_EXPECTED: usize = 20;

pub(crate) struct Run<'db> {
    pub(crate) context: Context<'db>,
    pub(crate) sample: Sample,
    pub(crate) trace: Trace,
    /// `None` for the predictive parser.
    pub(super) table: Option<&'db LrTable>,
    has_added_line_break: bool,
}

impl<'db> Run<'db> {
    /// The inner `Err` is what to show if there are no tokens to parse.
    pub(crate) fn new(context: Context<'db>) -> Result<Result<Self, Output>, Refusal> {
        let table = lr_method(context)
            .map(|method| context.lr_table(method))
            .transpose()?;
        let Some(text) = context.request.sample else {
            return Ok(Err(notice(
                "Give a sample input to see how it is parsed.".to_owned(),
            )));
        };

        let run = match Sample::read(context, text.to_owned()) {
            Ok(sample) => Self::parse(context, table, sample)?,
            Err(why) => return Ok(Err(notice(format!("rejected: {why}")))),
        };

        // A calculator wants a line break after each sum, and an editor's box for the sample has none.
        if run.lacks_more_input()
            && !text.ends_with('\n')
            && let Ok(sample) = Sample::read(context, format!("{text}\n"))
        {
            let again = Self::parse(context, table, sample)?;
            if again.trace.rejection().is_none() {
                return Ok(Ok(Self {
                    has_added_line_break: true,
                    ..again
                }));
            }
        }
        Ok(Ok(run))
    }

    fn parse(
        context: Context<'db>,
        table: Option<&'db LrTable>,
        sample: Sample,
    ) -> Result<Self, Refusal> {
        let grammar = context.grammar;
        let input = sample.terminals();
        let trace = match table {
            Some(table) => parse_shift_reduce(grammar, table, &input),
            None => parse_predictive(grammar, &Ll1Table::new(grammar, context.sets()?), &input),
        };

        Ok(Self {
            context,
            sample,
            trace,
            table,
            has_added_line_break: false,
        })
    }

    fn last_step(&self) -> &Step {
        &self.trace.steps()[self.trace.steps().len() - 1]
    }

    fn lacks_more_input(&self) -> bool {
        self.trace.rejection().is_some() && self.last_step().position == self.sample.tokens.len()
    }

    pub(super) fn method_name(&self) -> &'static str {
        self.table.map_or("LL(1)", |table| table.method().name())
    }

    pub(crate) fn write_heading(&self, output: &mut Output) {
        let steps = self.trace.steps().len();
        output.summary.insert("steps", steps);
        output
            .summary
            .insert("accepted", usize::from(self.trace.rejection().is_none()));
        output
            .summary
            .extend(self.table.map(|table| ("states", table.state_count())));

        let outcome = match self.trace.rejection() {
            None => format!("accepted in {}", counted(steps, "step")),
            Some(rejection) => self.explain(rejection),
        };
        output.push(
            format!("{}: {outcome}", self.method_name()),
            self.current_rule(self.last_step()),
        );

        if let Some(lexer) = &self.sample.lexer {
            output.push(format!("The tokens come from {lexer}."), None);
        }
        if self.has_added_line_break {
            output.push("A line break was added at the end of the sample.", None);
        }
        if let Some(index) = self
            .trace
            .steps()
            .iter()
            .position(|step| !self.rivals(step).is_empty())
        {
            let note =
                "has a conflict. Like yacc, the parser shifts, or takes the earliest production.";
            output.push(format!("Step {} {note}", index + 1), None);
        }
    }

    fn explain(&self, rejection: &Rejection) -> String {
        let position = self.last_step().position;
        let place = self.sample.place(position);
        let token = self.sample.shown(self.context, position);

        match rejection {
            Rejection::Expected(expected) => {
                let names = self.context.names(expected, MAX_EXPECTED);
                let wish = match expected.len() {
                    0 => "nothing can come here".to_owned(),
                    1 => format!("expected {names}"),
                    _ => format!("expected one of {names}"),
                };
                match self.sample.lexeme(position) {
                    Some(_) => format!("rejected {place}: found `{token}`, but {wish}"),
                    None => format!("rejected: the input ends too soon; {wish}"),
                }
            }
            Rejection::NonAssociative => {
                format!("rejected {place}: %nonassoc forbids `{token}` here")
            }
            Rejection::Conflict(productions) => {
                let spell =
                    |&id: &ProductionId| format!("`{}`", self.context.grammar.spell_production(id));
                let choices: Vec<_> = productions.iter().map(spell).collect();
                format!(
                    "stopped {place}: on `{token}`, the table has a conflict: {}",
                    choices.join(" or ")
                )
            }
            Rejection::Loop => format!(
                "stopped {place}: the parser would reduce for ever, and never read `{token}`"
            ),
            Rejection::TooLong => format!(
                "stopped {place}: the parse passes the limit of {} steps",
                Trace::MAX_STEPS
            ),
        }
    }

    /// The actions that the step could have taken too, because of a conflict.
    pub(super) fn rivals(&self, step: &Step) -> Vec<Action> {
        let state = self.trace.stack(step).next().and_then(|top| top.state);
        let (Some(table), Some(state)) = (self.table, state) else {
            return Vec::new();
        };

        let lookahead = self
            .sample
            .tokens
            .get(step.position)
            .map_or(Terminal::END, |token| token.terminal);
        table
            .actions(state, lookahead)
            .into_iter()
            .skip(1)
            .collect()
    }

    /// The rule that the parser is in, before the step.
    pub(super) fn current_rule(&self, step: &Step) -> Option<FileRange> {
        let top = self.trace.stack(step).next()?;
        match self.table.zip(top.state) {
            Some((table, state)) => self.context.source(table.kernel(state)[0].production),
            None => self
                .context
                .symbol_source(top.symbol)
                .or(self.context.source(ProductionId::AUGMENTED)),
        }
    }
}

/// `None` for LL(1). Unless the user has chosen, it is the method that the file asks bison for.
fn lr_method(context: Context) -> Option<LrMethod> {
    Some(match context.request.method {
        Some("ll1") => return None,
        Some("lr0") => LrMethod::Lr0,
        Some("slr") => LrMethod::Slr,
        Some("lr1") => LrMethod::Lr1,
        // IELR(1) accepts what canonical LR(1) does.
        None if context.reading.options.lr_type != LrType::Lalr => LrMethod::Lr1,
        _ => LrMethod::Lalr,
    })
}

fn notice(text: String) -> Output {
    let mut output = Output::default();
    output.push(text, None);
    output.summary.insert("steps", 0);
    output.summary.insert("accepted", 0);
    output
}
