//! The `passes` view: the IR as it is lowered, and then a unified diff for each pass. It goes on in the
//! same way with the machine code, from instruction selection to the last stage.
//!
//! ```text
//! === constant-folding: 6 → 6 instructions
//! @@ -2,5 +2,5 @@
//!    side = w
//! -  n = mul 2, 3
//! +  n = 6
//! === no change: algebraic-simplification, unreachable-code
//! ```

mod machine_code;
mod report;

use std::borrow::Cow;

use glassc_backend::opt;
use glassc_backend::queries::code;
use glassc_hir::Item;
use salsa::Database;

use self::report::{Report, Version};
use super::subject::Subject;
use super::versions::{self, pass_names, requested_pass};
use crate::views::{Output, Refusal, Request};

/// The passes on the IR, and then the stages of the code generator.
pub(crate) fn pass_and_stage_names(request: &Request<'_>) -> Vec<&'static str> {
    let options = request.unit.code_options(request.db);
    let stages = code::stage_names(options, request.level);
    [pass_names(request.level), stages].concat()
}

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let db = request.db;
    let only = requested_pass(request, &pass_and_stage_names(request))?;
    let has_errors = || Refusal::has_errors(db, item);
    let versions = versions::all(db, item, request.level).ok_or_else(has_errors)?;

    let lowered = Subject::of(request, item, Cow::Owned(versions[0].clone()));
    let name = lowered.heading(lowered.function.name.to_string());
    let mut report = Report::new(name, request.pass.map(opt::present_name));

    let passes = pass_names(request.level);
    for (position, function) in versions.into_iter().enumerate() {
        db.unwind_if_revision_cancelled();
        if only.is_some_and(|only| only != position && only != position + 1) {
            continue;
        }

        let subject = Subject::of(request, item, Cow::Owned(function));
        let version = Version {
            lines: subject.listing(),
            size: subject.function.size(),
            is_translation: position == 0,
        };
        report.add(passes[position], version);
    }

    if only.is_none_or(|only| only >= passes.len()) {
        machine_code::add_stages(request, item, &mut report).ok_or_else(has_errors)?;
    }
    Ok(report.finish())
}
