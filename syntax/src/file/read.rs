//! Makes a [`Parse`]: reads a file from its start, or only the chunks that a change affects.

use std::sync::{Arc, OnceLock};

use rowan::GreenToken;

use super::Parse;
use super::chunk::{Chunk, PlacedChunk};
use super::chunker::Chunker;
use super::parallel;
use super::reparse::Earlier;
use crate::history::History;
use crate::parser::{Parser, VisibleNames};
use crate::preprocess::{Definition, MAX_FILE_WORK, Preprocessor};
use crate::{ErrorKind, Includes, MAX_FILE_BYTES, Span, SyntaxError, SyntaxKind, Text, TreeOffset};

/// An offset that is past the end of any file.
const END_OF_FILE: u32 = u32::MAX;

/// What the chunks so far say of names. Each parser hands it on to the next.
pub(super) struct Tables {
    macros: History<Definition>,
    typedefs: History<()>,
    visible: VisibleNames,
}

impl Tables {
    /// The tables after the chunks that `parse` has so far.
    pub(super) fn after(parse: &Parse) -> Self {
        let epochs = parse.epochs();
        Self {
            macros: History::resume(parse.macros.clone(), epochs.macros),
            typedefs: History::resume(parse.typedefs.clone(), epochs.typedefs),
            visible: VisibleNames::default(),
        }
    }

    /// The tables of a parser that has made the last chunk of `parse`. It has looked ahead, so it
    /// may have met some later `#define`s.
    fn of(parser: Parser, parse: &Parse) -> Self {
        let mut macros = parser.stream.macros;
        macros.go_back_to(parse.epochs().macros);
        Self {
            macros,
            typedefs: parser.typedefs,
            visible: parser.visible,
        }
    }

    /// Defines what a chunk of the earlier parse defined there.
    fn repeat(&mut self, old: &PlacedChunk) {
        let (start, end) = (old.epochs_at_start, old.epochs_at_end());
        self.macros.repeat(start.macros..end.macros);
        self.typedefs.repeat(start.typedefs..end.typedefs);
    }
}

impl Parse {
    /// Parses `text`. The result is the same with and without `earlier`, which only saves work.
    pub fn new(text: Arc<Text>, includes: &dyn Includes, earlier: Option<&Self>) -> Self {
        let mut parse = Self {
            text,
            predefined: includes.predefined(),
            includer: includes.includer(),
            file_name: includes.file_name(),
            chunks: Vec::new(),
            with_errors: Vec::new(),
            with_outside_notes: Vec::new(),
            macros: Arc::default(),
            typedefs: Arc::default(),
            reusable: true,
            bytes_read: 0,
            root: OnceLock::new(),
        };

        if parse.text.len() > MAX_FILE_BYTES {
            parse.refuse_as_too_large();
        } else if let Some(earlier) = earlier.filter(|earlier| earlier.starts_alike_with(includes))
        {
            parse.read_changed_parts(includes, earlier);
        } else {
            parse.read_all(includes);
        }
        parse
    }

    fn read_all(&mut self, includes: &dyn Includes) {
        if let Some(start) = parallel::earliest_start(&self.text) {
            self.read_past(start, includes);
            self.read_in_parallel();
        }

        // The threads may have stopped short of the end.
        self.read_past(END_OF_FILE, includes);
    }

    /// Adds chunks until one ends past `offset`.
    fn read_past(&mut self, offset: u32, includes: &dyn Includes) {
        if self.is_complete() {
            return;
        }

        let text = self.text.clone();
        let mut chunker = self.chunker(&text, includes, self.file_end(), Tables::after(self));
        loop {
            includes.checkpoint();
            self.push_new(chunker.next_chunk());
            self.reusable = !chunker.parser.stream.unrepeatable;

            // If no other parser can resume this one's work, this one must go on to the end.
            if self.is_complete() || (self.reusable && self.file_end() > offset) {
                break;
            }
        }
        self.keep_logs(Tables::of(chunker.parser, self));
    }

    /// Takes each chunk from `old` if it still holds, and reads the others.
    fn read_changed_parts(&mut self, includes: &dyn Includes, old: &Self) {
        self.macros = old.macros.clone();
        self.typedefs = old.typedefs.clone();
        self.chunks.reserve(old.chunks.len() + 1);

        let mut earlier = Earlier::new(old, self, includes);
        let mut tables = Tables::after(self);
        while !self.is_complete() {
            match earlier.next_chunk(self, &tables.macros, &tables.typedefs) {
                Some(placed) => {
                    tables.repeat(placed);
                    self.push(placed.chunk.clone());
                    earlier.move_past_taken_chunk(self);
                }
                None => tables = self.read_changed_part(includes, &mut earlier, tables),
            }
        }
        self.keep_logs(tables);
    }

    /// Adds chunks until one of `earlier` can follow.
    fn read_changed_part(
        &mut self,
        includes: &dyn Includes,
        earlier: &mut Earlier,
        tables: Tables,
    ) -> Tables {
        let text = self.text.clone();
        let mut chunker = self.chunker(&text, includes, self.file_end(), tables);
        loop {
            includes.checkpoint();
            let mut chunk = chunker.next_chunk();
            earlier.share_trees(&mut chunk, self.file_end());
            self.push_new(chunk);

            let Parser {
                stream, typedefs, ..
            } = &chunker.parser;
            self.reusable = !stream.unrepeatable;
            if self.is_complete()
                || (self.reusable && earlier.next_chunk(self, &stream.macros, typedefs).is_some())
            {
                return Tables::of(chunker.parser, self);
            }
        }
    }

    fn keep_logs(&mut self, tables: Tables) {
        self.macros = tables.macros.finish();
        self.typedefs = tables.typedefs.finish();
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

    /// A parser at `offset`, in the state after the chunks so far.
    pub(super) fn chunker<'a>(
        &self,
        text: &'a Arc<Text>,
        includes: &'a dyn Includes,
        offset: u32,
        mut tables: Tables,
    ) -> Chunker<'a> {
        let mut stream = Preprocessor::resume(
            text.clone(),
            includes,
            offset,
            &self.end_state(),
            tables.macros,
            self.work(),
        );
        if self.chunks.is_empty() {
            stream.read_prelude();
        }

        for taken_over in &self.chunks[tables.visible.chunk_count()..] {
            tables.visible.add_chunk(taken_over.chunk.names.clone());
        }
        let parser = Parser::new(text, stream, tables.typedefs, tables.visible);
        Chunker::new(parser, offset, self.epochs())
    }
}
