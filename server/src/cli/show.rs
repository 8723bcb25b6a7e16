//! `glassc show`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use glassc_syntax::Encoding;

use super::{Failure, Flags, Program};
use crate::config::RegisterLimit;
use crate::views::{self, Refusal, Request};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_parser = PossibleValuesParser::new(views::all().map(|view| PossibleValue::new(view.name).help(view.title))))]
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
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(i64).try_map(RegisterLimit::try_from))]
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
    let (view, program) = (
        views::find(&args.view)?,
        Program::load_for_good(&args.file, &args.flags)?,
    );
    let verdict = program.verify(false);
    let request = Request {
        function: args
            .function
            .as_ref()
            .map(|name| views::function_called(&program.db, program.unit, name))
            .transpose()?,
        pass: args.pass.as_deref(),
        source: args.source,
        registers: args.registers.or(program.settings.registers),
        rounds: args.rounds,
        overlay: args.overlay.as_deref(),
        ..Request::new(&program.db, program.unit, program.settings.level())
    };
    let format = match args.format {
        Format::Text | Format::Json => views::Format::Text,
        Format::Dot => views::Format::Dot,
        Format::Svg => views::Format::Svg,
    };
    let rendered = match view.render(&request, format) {
        Err(Refusal::Program(_)) if verdict.is_err() => return verdict,
        outcome => outcome?,
    };
    if args.format == Format::Json {
        let heading = views::Heading::new(view, &request, Encoding::Utf16);
        let answer = views::Answer::new(
            heading,
            program.file().text(),
            Ok(rendered),
            Encoding::Utf16,
        );
        super::print((serde_json::to_string(&answer).unwrap_or_default() + "\n").as_bytes())?;
    } else {
        rendered
            .notice
            .iter()
            .for_each(|notice| _ = writeln!(std::io::stderr(), "note: {notice}"));
        super::print(rendered.text().as_bytes())?;
    }
    verdict
}
