//! Makes a [`Parse`]: reads a file from its start, or from where an edit has changed it.

use std::sync::{Arc, OnceLock};

use rowan::GreenToken;

use super::Parse;
use super::chunk::{Chunk, EndState};
use super::chunker::Chunker;
use super::parallel;
use super::reparse::Earlier;
use crate::history::History;
use crate::parser::{Parser, VisibleNames};
use crate::preprocess::{MAX_FILE_WORK, Preprocessor};
use crate::{ErrorKind, Includes, MAX_FILE_BYTES, Span, SyntaxError, SyntaxKind, Text, TreeOffset};

/// An offset that is past the end of any file.
const END_OF_FILE: u32 = u32::MAX;

impl Parse {
    /// Parses `text`. The result is the same with and without `earlier`, which only saves work.
    pub fn new(text: Arc<Text>, includes: &dyn Includes, earlier: Option<&Self>) -> Self {
        let mut parse = Self {
            text,
            predefined: includes.predefined(),
            includer: includes.includer(),
            file_name: includes.file_name(),
            chunks: Vec::new(),
            macros: Arc::default(),
            typedefs: Arc::default(),
            last_to_read_names: None,
            reusable: true,
            bytes_read: 0,
            root: OnceLock::new(),
        };

        if parse.text.len() > MAX_FILE_BYTES {
            parse.refuse_as_too_large();
        } else if let Some(earlier) = earlier.filter(|earlier| earlier.is_reusable_with(includes)) {
            parse.read_changed_part(includes, earlier);
        } else {
            parse.read_all(includes);
        }
        parse
    }

    fn read_all(&mut self, includes: &dyn Includes) {
        if let Some(start) = parallel::earliest_start(&self.text) {
            self.read(includes, None, start);
            self.read_in_parallel();
        }

        // The threads may have stopped short of the end.
        self.read(includes, None, END_OF_FILE);
    }

    fn read_changed_part(&mut self, includes: &dyn Includes, earlier: &Self) {
        self.macros = earlier.macros.clone();
        self.typedefs = earlier.typedefs.clone();

        let earlier = Earlier::new(earlier, &self.text);
        for placed in earlier.chunks_before_change() {
            self.push(placed.chunk.clone());
        }
        self.read(includes, Some(&earlier), END_OF_FILE);
    }

    /// Adds chunks until one ends past `until`, or the rest of `earlier` can follow.
    fn read(&mut self, includes: &dyn Includes, earlier: Option<&Earlier>, until: u32) {
        if self.is_complete() {
            return;
        }

        let text = self.text.clone();
        let mut chunker = self.chunker(&text, includes, self.file_end());
        loop {
            includes.checkpoint();
            self.push_new(chunker.next_chunk());

            // If no other parser can resume this one's work, this one must go on to the end.
            let is_repeatable = !chunker.parser.stream.unrepeatable;
            if self.is_complete() || (self.file_end() > until && is_repeatable) {
                self.reusable = is_repeatable;
                break;
            }

            if let Some(earlier) = earlier
                && let Some(rest) = earlier.chunks_that_can_follow(self, &chunker.parser)
            {
                // The earlier logs of macros and typedef names hold for this parse too.
                for placed in rest {
                    self.push(placed.chunk.clone());
                }
                return;
            }
        }

        self.macros = chunker.parser.stream.macros.finish();
        self.typedefs = chunker.parser.typedefs.finish();
    }

    fn read_in_parallel(&mut self) {
        if self.is_complete() {
            return;
        }

        for chunk in parallel::next_chunks(self) {
            // Each thread has counted only its own work towards the limit.
            if self.work() + chunk.work > MAX_FILE_WORK {
                break;
            }
            self.push_new(chunk);
        }
    }

    /// Makes the whole file one skipped token, with one error.
    fn refuse_as_too_large(&mut self) {
        let message = format!(
            "this file is larger than {} MiB, which is glassc's limit",
            MAX_FILE_BYTES >> 20
        );
        let error = SyntaxError::new(ErrorKind::TooLarge, Span::default(), message);
        let token = GreenToken::new(SyntaxKind::Skipped.into(), &self.text);

        self.reusable = false;
        self.push(Arc::new(Chunk {
            elements: vec![token.into()],
            file_width: self.text.len() as u32,
            tree_width: TreeOffset::new(self.text.len() as u32),
            errors: vec![error],
            ..Chunk::default()
        }));
    }

    fn is_complete(&self) -> bool {
        self.chunks.last().is_some_and(|last| last.chunk.is_last)
    }

    /// Adds a chunk that this parse has read itself.
    fn push_new(&mut self, chunk: Chunk) {
        self.bytes_read += chunk.file_width as usize;
        self.push(Arc::new(chunk));
    }

    /// The state after the chunks so far.
    pub(super) fn end_state(&self) -> EndState {
        match self.chunks.last() {
            Some(last) => last.chunk.end_state.clone(),
            None => EndState::default(),
        }
    }

    /// A parser at `offset`, in the state after the chunks so far.
    pub(super) fn chunker<'a>(
        &self,
        text: &'a Arc<Text>,
        includes: &'a dyn Includes,
        offset: u32,
    ) -> Chunker<'a> {
        let state = self.end_state();
        let mut stream = Preprocessor::resume(
            text.clone(),
            includes,
            offset,
            &state.preprocessor,
            self.macros.clone(),
            self.work(),
        );
        if self.chunks.is_empty() {
            stream.read_prelude();
        }

        let typedefs = History::resume(self.typedefs.clone(), state.typedef_epoch);
        let names = self.chunks.iter().map(|placed| placed.chunk.names.clone());
        let visible = VisibleNames::after(names.collect());
        Chunker::new(Parser::new(text, stream, typedefs, visible), offset)
    }
}
