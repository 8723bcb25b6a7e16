//! The `parse` view: a parser's `steps` on a sample, its `derivation` and its `tree`.
//!
//! `sample` turns the text into tokens, with the `lexer` beside the grammar or else as `words`.
//! `run` parses them, and says how that ended. The `translate` view shares all of this.

mod derivation;
mod lexer;
pub(super) mod run;
pub(super) mod sample;
pub(super) mod steps;
pub(super) mod tree;
mod words;

use self::run::Run;
use super::context::Context;
use crate::views::{Output, Refusal, Request};

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let context = Context::new(request)?;
    let run = match Run::new(context)? {
        Ok(run) => run,
        Err(no_tokens) => return Ok(no_tokens),
    };

    let mut output = Output::default();
    run.write_heading(&mut output);
    steps::write(&run, None, &mut output);
    derivation::write(&run, &mut output);
    tree::write(&run, None, &mut output);
    Ok(output)
}
