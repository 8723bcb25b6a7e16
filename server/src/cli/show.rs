//! `glassc show`: prints one of the views that an editor can show.

use std::collections::BTreeSet;
use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use glassc_hir::Severity;
use glassc_syntax::{Encoding, MAX_FILE_BYTES, Text};

use super::{Failure, Flags, Program, program};
use crate::config::RegisterLimit;
use crate::languages;
use crate::views::{self, Focus, Refusal, Request, Sample};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_parser = view_names())]
    view: String,
    /// A program, a grammar or a lexer; `-` is a program on standard input
    file: PathBuf,
    /// Show this function or this rule alone
    #[arg(long, visible_alias = "rule", value_name = "NAME")]
    function: Option<String>,
    /// Show the function or the rule on this line alone
    #[arg(long, value_name = "NUMBER", conflicts_with = "function")]
    line: Option<NonZeroU32>,
    /// The sample that a view scans or parses
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// Read the sample from this file; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    input_file: Option<PathBuf>,
    /// How to parse the sample; for a lexer, whether to show one rule or all
    #[arg(long, value_parser = method_names())]
    method: Option<String>,
    /// Look at the IR after this pass
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// Pick out this node of the interference graph, with its neighbours
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
    /// Show the allocator's graph after this step
    #[arg(long, value_name = "NUMBER")]
    step: Option<usize>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Interleave the source lines, and name the blocks and the values in registers
    #[arg(long)]
    source: bool,
    /// Let the allocator use only this many registers of each class: 2 or more
    #[arg(long, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(i64).try_map(RegisterLimit::try_from))]
    registers: Option<RegisterLimit>,
    /// Show the dataflow solver's rounds up to the fixed point
    #[arg(long)]
    rounds: bool,
    /// Draw the facts of this dataflow view on the CFG
    #[arg(long, value_name = "VIEW")]
    overlay: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Dot,
    Svg,
}

/// With errors in the file, what can be shown is shown, and the status is 1.
pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let program = Program::load_any(&args.file, &args.flags)?;
    let view = languages::find_view(program.language, &args.view)?;
    let sample = sample(args)?;
    let verdict = program.verify(Severity::Error);

    let request = request(args, &program, sample.as_ref())?;
    let format = match args.format {
        Format::Text | Format::Json => views::Format::Text,
        Format::Dot => views::Format::Dot,
        Format::Svg => views::Format::Svg,
    };
    let rendered = match view.render(&request, format) {
        // The errors that stand in the way have been printed already.
        Err(Refusal::Program(_)) if verdict.is_err() => return verdict,
        outcome => outcome?,
    };

    if args.format == Format::Json {
        let heading = views::Heading::new(
            view,
            &request,
            program.language.is_compiled(),
            Encoding::Utf16,
        );
        let text = program.file().text();
        let answer = views::Answer::new(heading, text, Ok(rendered), Encoding::Utf16);
        let json = serde_json::to_string(&answer).unwrap_or_default() + "\n";
        super::print(json.as_bytes())?;
    } else {
        if let Some(notice) = &rendered.notice {
            _ = writeln!(std::io::stderr(), "note: {notice}");
        }
        super::print(rendered.text().as_bytes())?;
    }
    verdict
}

fn sample(args: &Args) -> Result<Option<Sample>, Failure> {
    let Some(path) = &args.input_file else {
        return Ok(args.input.clone().map(Sample::from));
    };

    let text = glassc_hir::decode(&program::read(path)?);
    if text.len() > MAX_FILE_BYTES {
        let message = format!(
            "{} is larger than {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        );
        return Err(Failure::Usage(message));
    }
    Ok(Some(text.to_string().into()))
}

fn request<'a>(
    args: &'a Args,
    program: &'a Program,
    sample: Option<&'a Sample>,
) -> Result<Request<'a>, Refusal> {
    let whole_file = Request {
        sample: sample.map(Sample::text),
        method: args.method.as_deref(),
        pass: args.pass.as_deref(),
        node: args.node.as_deref(),
        step: args.step,
        source: args.source,
        registers: args.registers.or(program.settings.registers),
        rounds: args.rounds,
        overlay: args.overlay.as_deref(),
        ..Request::new(program.file())
    };

    if let Some(name) = &args.function {
        return program.language.focus(whole_file, Focus::Name(name));
    }
    let Some(line) = args.line else {
        return Ok(whole_file);
    };

    let cursor = end_of_line(program.file().text(), line)?;
    let request = program.language.focus(whole_file, Focus::Cursor(cursor))?;
    if request.subject.is_none() {
        return Err(Refusal::BadRequest(format!(
            "there is no function or rule on line {line}"
        )));
    }
    Ok(request)
}

fn end_of_line(text: &Text, line: NonZeroU32) -> Result<u32, Refusal> {
    if line.get() > text.line_count() {
        return Err(Refusal::BadRequest(format!("the file has no line {line}")));
    }
    Ok(text.line(line.get() - 1).end)
}

fn method_names() -> PossibleValuesParser {
    let views = languages::all_views();
    let names: BTreeSet<_> = views.iter().flat_map(|view| view.methods).collect();
    PossibleValuesParser::new(names)
}

fn view_names() -> PossibleValuesParser {
    let names = languages::all_views()
        .into_iter()
        .map(|view| PossibleValue::new(view.name).help(view.title));
    PossibleValuesParser::new(names)
}
