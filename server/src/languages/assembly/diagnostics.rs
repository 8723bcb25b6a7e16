//! The assembler's diagnostics, without those that valid assembly could have caused.

use glassc_hir::{Code as General, Severity};
use glassc_simulator::assembler::{self, Code as Fault, Target};
use glassc_syntax::FileRange;
use rustc_hash::FxHashSet;

use super::names::Role;
use super::{AssemblyFile, file_range, preprocessor};
use crate::codes::{Code, assembly as codes};
use crate::languages::Diagnostic;
use crate::suggestion;

/// Each suggestion searches all names, so only the first diagnostics get one.
const MAX_SUGGESTIONS: usize = 50;

pub(super) fn diagnostics(file: AssemblyFile) -> Vec<Diagnostic> {
    let found = file.object().diagnostics();
    if let Some(need) = preprocessor::need(file) {
        let message = "this file needs the C preprocessor, which glassc does not run on assembly; \
                       its instructions are not checked";
        let warning = || Diagnostic::new(codes::UNCHECKED, need.range, message);
        let is_unclear = found.iter().any(is_beyond_names);
        return is_unclear.then(warning).into_iter().collect();
    }

    let mut diagnostics = Vec::new();
    for fault in found {
        diagnostics.push(convert(file, fault, diagnostics.len() < MAX_SUGGESTIONS));

        // What that line would have defined is missing from here on.
        let is_directive = file.text()[fault.range.clone()].starts_with('.');
        if fault.code == Fault::MissingFile || (fault.code == Fault::Unsupported && is_directive) {
            return diagnostics;
        }
    }

    diagnostics.extend(stray_jumps(file));
    diagnostics
}

/// Whether it is an error for another reason than a name without a definition.
fn is_beyond_names(fault: &assembler::Diagnostic) -> bool {
    fault.is_error() && fault.code != Fault::Undefined
}

impl AssemblyFile<'_> {
    /// The ranges at which the instructions may not be the ones that the author means, in order.
    pub(crate) fn doubtful_ranges(self) -> Vec<FileRange> {
        let need = preprocessor::need(self);
        if need.as_ref().is_some_and(|need| need.has_conditions) {
            return vec![self.file.whole_range()];
        }

        let is_doubtful = |fault: &&assembler::Diagnostic| match need {
            Some(_) => is_beyond_names(fault),
            None => fault.is_error(),
        };
        let found = self.object().diagnostics().iter().filter(is_doubtful);
        found.map(|fault| file_range(&fault.range)).collect()
    }
}

fn convert(file: AssemblyFile, fault: &assembler::Diagnostic, suggests: bool) -> Diagnostic {
    let range = file_range(&fault.range);
    let written = &file.text()[range.bytes()];

    let mut message = fault.message.clone();
    let meant = match fault.code {
        Fault::UnknownInstruction if suggests => suggestion::closest(
            written,
            assembler::mnemonics().map(|known| -> &str { known }),
        ),
        Fault::Undefined if suggests => closest_definition(file, written),
        _ => None,
    };
    if let Some(meant) = meant {
        message += &format!("; did you mean `{meant}`?");
    }

    let severity = match fault.severity {
        // GNU as may well take it.
        _ if fault.code == Fault::Unsupported => Severity::Warning,
        assembler::Severity::Error => Severity::Error,
        assembler::Severity::Warning => Severity::Warning,
        assembler::Severity::Hint => Severity::Hint,
    };
    Diagnostic {
        severity,
        ..Diagnostic::new(code(fault.code), range, message)
    }
}

fn code(fault: Fault) -> Code {
    let named = Code::all().find(|code| code.name == fault.name());
    named.unwrap_or(General::Syntax.into())
}

fn closest_definition<'db>(file: AssemblyFile<'db>, name: &str) -> Option<&'db str> {
    let definitions = file.mentions().iter().filter(|it| it.role.defines());
    let names = definitions.map(|definition| &file.text()[definition.range.bytes()]);
    suggestion::closest(name, names.filter(|name| name.parse::<u64>().is_err()))
}

/// A call of an undefined name is left to the linker. But a branch or a `j` seldom leaves its
/// file, so a name that is nearly one of the file's labels is probably a slip.
fn stray_jumps(file: AssemblyFile) -> Vec<Diagnostic> {
    let text = file.text();
    let known = file.mentions().iter().filter(|it| it.role != Role::Use);
    let known: FxHashSet<_> = known.map(|it| &text[it.range.bytes()]).collect();

    let mut strays = Vec::new();
    for instruction in file.functions().iter().flat_map(|it| &it.instructions) {
        let statement = &text[instruction.range.clone()];
        if let Some(Target::Symbol(name)) = &instruction.target
            && (statement.starts_with('b') || statement.split_whitespace().next() == Some("j"))
            && statement.ends_with(name)
            && !name.starts_with(".L")
            && !known.contains(name.as_str())
        {
            let end = instruction.range.end;
            strays.push((name, file_range(&(end - name.len()..end))));
        }
    }

    let warning = |(name, range): (&String, _)| {
        let meant = closest_definition(file, name)?;
        let message = format!("there is no label `{name}` in this file; did you mean `{meant}`?");
        Some(Diagnostic::warning(General::Undeclared, range, message))
    };
    let first = strays.into_iter().take(MAX_SUGGESTIONS);
    first.filter_map(warning).collect()
}
