//! The prelude: all that is read before the file's first byte.
//!
//! That is the predefined macros, with any `#include` among them. A header may also have an
//! *includer*, which is read up to the place where it includes the header:
//!
//! ```text
//! #include "types.h"      read first, so that lock.h knows its types
//! #define DEBUG           read first
//! #include "lock.h"       the prelude ends here, and the file starts
//! int main(void) { … }    never read
//! ```
//!
//! The prelude's tokens are spliced in at offset 0, as if an `#include` of no length stood there.

use super::{Note, Preprocessor, Source, Token};
use crate::SyntaxKind::{LBrace, LParen, RBrace, RParen, Semi};

/// Where the prelude includes the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inclusion {
    /// How much of the includer's text was read. The rest of it does not matter.
    pub bytes_read: u32,
    /// Whether that place is inside a declaration or a function, as the rows of a table are.
    pub is_inside_item: bool,
}

/// How far the prelude has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prelude {
    Reading,
    ReachedFile { bytes_read: u32 },
    Done,
}

impl Preprocessor<'_> {
    /// Reads the prelude. Nothing of the file may have been read.
    pub(crate) fn read_prelude(&mut self) {
        // The innermost source is read first.
        let includer = self.includes.includer();
        self.sources.extend(includer.map(Source::header));
        self.sources
            .push(Source::header(self.includes.predefined()));

        self.prelude = Prelude::Reading;
        let mut tokens = self.drain_headers();

        if let Prelude::ReachedFile { bytes_read } = self.prelude {
            let whole = length_of_whole_items(&tokens);
            let inclusion = Inclusion {
                bytes_read,
                is_inside_item: whole < tokens.len(),
            };
            self.notes.push((self.anchor, Note::Included(inclusion)));
            tokens.truncate(whole);
        }

        self.prelude = Prelude::Done;
        self.splice(tokens);
    }

    /// Skips the rest of the prelude, which has come to an `#include` of the file.
    pub(super) fn end_prelude(&mut self) {
        let headers = &mut self.sources[1..];
        self.prelude = Prelude::ReachedFile {
            bytes_read: headers[0].at,
        };

        for header in headers {
            header.at = header.text.len() as u32;
            header.conditionals.clear();
        }
    }
}

/// How many tokens there are up to the last `;` or `}` at file scope.
fn length_of_whole_items(tokens: &[Token]) -> usize {
    let mut depth = 0u32;
    let mut length = 0;

    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            LBrace | LParen => depth += 1,
            RBrace | RParen => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token.kind, Semi | RBrace) {
            length = index + 1;
        }
    }
    length
}
