mod diagnostics;
mod gnu;
mod spellings;

use crate::image::{Image, Xlen};
use crate::linker::build;

fn image(text: &str, xlen: Xlen) -> Image {
    build(&[("a.s", text)], xlen).unwrap_or_else(|errors| {
        let line = text.lines().nth(errors[0].diagnostic.line as usize);
        panic!("{line:?}: {:?}", errors[0])
    })
}
