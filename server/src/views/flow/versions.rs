//! The passes that a view of the IR can name, and the function after each of them.
//!
//! The first three make the IR, and run at every level. The optimiser's follow.

use glassc_backend::ir::Function;
use glassc_backend::queries::middle;
use glassc_backend::{Level, opt};
use glassc_hir::{Db, Item};

use crate::views::{Refusal, Request};

/// Until these are done, each statement of the source stands once in the code.
pub(super) const FAITHFUL_PASSES: [&str; 2] = ["lower", "dead-blocks"];

pub(crate) fn pass_names(level: Level) -> Vec<&'static str> {
    // The optimiser's first stage is the code that it is given.
    let optimising = &opt::pass_names(level)[1..];
    [&FAITHFUL_PASSES[..], &["always-inline"], optimising].concat()
}

/// One for each of [`pass_names`]. `None` if the function has errors.
pub(super) fn all(db: &dyn Db, item: Item<'_>, level: Level) -> Option<Vec<Function>> {
    let lowered = middle::ir_with_dead_blocks(db, item)?;
    let mut versions = vec![lowered, middle::ir(db, item).clone()?];

    let stages = middle::stages(db, item, level)?;
    versions.extend(stages.into_iter().map(|(_, function)| function));
    Some(versions)
}

/// The pass that the request names must be among `names`. Gives its position.
pub(super) fn requested_pass(
    request: &Request<'_>,
    names: &[&str],
) -> Result<Option<usize>, Refusal> {
    let Some(pass) = request.pass else {
        return Ok(None);
    };

    match names
        .iter()
        .position(|&name| name == opt::present_name(pass))
    {
        Some(position) => Ok(Some(position)),
        None => Err(Refusal::BadRequest(format!(
            "there is no pass `{pass}` at -{:?}; the passes are {}",
            request.level,
            names.join(", ")
        ))),
    }
}
