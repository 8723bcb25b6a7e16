//! `glassc show`: prints one of the views that an editor can show.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use glassc_hir::Severity;
use glassc_syntax::Encoding;

use super::{Failure, Flags, Program};
use crate::config::RegisterLimit;
use crate::views::{self, Refusal, Request};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_parser = view_names())]
    view: String,
    /// The program; `-` is standard input
    file: PathBuf,
    /// Show this function alone
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Look at the IR after this pass
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Interleave the source lines, and name the variables in registers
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
    let view = views::find(&args.view)?;
    let program = Program::load_for_good(&args.file, &args.flags)?;
    let verdict = program.verify(Severity::Error);

    let request = request(args, &program)?;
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
        let heading = views::Heading::new(view, &request, Encoding::Utf16);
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

fn request<'a>(args: &'a Args, program: &'a Program) -> Result<Request<'a>, Refusal> {
    let function = match &args.function {
        Some(name) => Some(views::function_called(&program.db, program.unit, name)?),
        None => None,
    };

    Ok(Request {
        function,
        pass: args.pass.as_deref(),
        source: args.source,
        registers: args.registers.or(program.settings.registers),
        rounds: args.rounds,
        overlay: args.overlay.as_deref(),
        ..Request::new(program.file())
    })
}

fn view_names() -> PossibleValuesParser {
    let names = views::all().map(|view| PossibleValue::new(view.name).help(view.title));
    PossibleValuesParser::new(names)
}
