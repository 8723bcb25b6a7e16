//! Parses the rest of a large file on several threads.
//!
//! Only a directive or a typedef changes how later text is read. After the last of those, a thread
//! can start behind any function, in the state that holds there:
//!
//! ```text
//! #include <stdio.h>
//! int f() {               the calling thread goes on here
//! }
//! int g() {               another thread starts here, behind a `}` that starts a line
//! }
//! ```
//!
//! That `}` is only a guess at the end of a function: it may be in a comment. So a thread's chunks
//! count only if those before them end at just that place, and in the same state.

use std::sync::Arc;
use std::thread;

use super::Parse;
use super::chunk::{Chunk, Epochs};
use super::read::Tables;
use crate::preprocess::Note;
use crate::stack::{STACK_BYTES, stack_bytes};
use crate::{Header, Include, Includes};

/// Less text than this does not pay for a thread. Tests use threads for small files too.
const SMALLEST_SHARE: usize = if cfg!(test) { 40 } else { 32 << 10 };
/// How the end of a function usually looks.
const FUNCTION_END: &[u8] = b"\n}";

/// Where the threads can take over, if enough of the text is left there.
pub(super) fn earliest_start(text: &str) -> Option<u32> {
    let bytes = text.as_bytes();
    if bytes.len() < 2 * SMALLEST_SHARE {
        return None;
    }

    let last_directive = memchr::memrchr(b'#', bytes).unwrap_or(0);
    let last_typedef = memchr::memmem::rfind(bytes, b"typedef").unwrap_or(0);
    let start = last_directive.max(last_typedef);
    (bytes.len() - start >= 2 * SMALLEST_SHARE).then_some(start as u32)
}

/// The chunks that follow those of `parse`. They may stop short of the end of the file.
pub(super) fn next_chunks(parse: &Parse) -> Vec<Chunk> {
    let starts = &share_starts(&parse.text, parse.file_end());
    let read = |number: usize| {
        let until = starts.get(number + 1).copied().unwrap_or(u32::MAX);
        read_share(parse, starts[number], until)
    };

    thread::scope(|scope| {
        let mut threads = Vec::new();
        for number in 1..starts.len() {
            let builder = thread::Builder::new().stack_size(stack_bytes());
            match builder.spawn_scoped(scope, move || read(number)) {
                Ok(thread) => threads.push(thread),
                Err(_) => break,
            }
        }

        let mut all = read(0);
        for thread in threads {
            match thread.join() {
                Ok(share) => all.append_if_adjacent(share),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        all.chunks
    })
}

/// Divides the text after `start` into shares of about one size, and returns where they start.
fn share_starts(text: &str, start: u32) -> Vec<u32> {
    let rest = text.len() - start as usize;
    let shares = thread_count().min(rest / SMALLEST_SHARE);

    let mut starts = vec![start];
    for number in 1..shares {
        let from = start as usize + rest / shares * number;
        if let Some(found) = memchr::memmem::find(&text.as_bytes()[from..], FUNCTION_END) {
            starts.push((from + found + FUNCTION_END.len()) as u32);
        }
    }
    starts.dedup();
    starts
}

fn thread_count() -> usize {
    if cfg!(test) {
        4
    } else if stack_bytes() < STACK_BYTES {
        // A process that is short of address space has none to spare for more stacks.
        1
    } else {
        thread::available_parallelism().map_or(1, usize::from)
    }
}

/// The chunks that one thread has read, and their place in the file.
struct Share {
    chunks: Vec<Chunk>,
    start: u32,
    end: u32,
}

impl Share {
    fn append_if_adjacent(&mut self, mut next: Self) {
        let ends_file = self.chunks.last().is_some_and(|chunk| chunk.is_last);
        if next.start == self.end && !ends_file {
            self.chunks.append(&mut next.chunks);
            self.end = next.end;
        }
    }
}

/// Reads chunks from `start` to `until`, in the state after `parse`. Stops early at a chunk that
/// changes the state or depends on the chunks before it.
fn read_share(parse: &Parse, start: u32, until: u32) -> Share {
    let state = parse.end_state();
    let includes = WithoutHeaders(parse);
    let mut chunker = parse.chunker(&parse.text, &includes, start, Tables::after(parse));
    let mut share = Share {
        chunks: Vec::new(),
        start,
        end: start,
    };

    loop {
        let chunk = chunker.next_chunk();
        let is_independent = !chunker.parser.stream.unrepeatable
            && chunk.end_state == state
            && chunk.events == Epochs::default()
            && !chunk.reads_names
            && !chunk.has_note(&Note::Directive);
        if !is_independent {
            return share;
        }

        let ends_file = chunk.is_last;
        share.end += chunk.file_width;
        share.chunks.push(chunk);
        if ends_file || share.end >= until {
            return share;
        }
    }
}

/// The real [`Includes`] cannot be shared between threads. This one finds no header, which does no
/// harm, because a chunk with a directive is not kept anyway.
struct WithoutHeaders<'a>(&'a Parse);

impl Includes for WithoutHeaders<'_> {
    fn predefined(&self) -> Arc<Header> {
        self.0.predefined.clone()
    }

    fn file_name(&self) -> String {
        self.0.file_name.clone()
    }

    fn find(&self, _: &Include) -> Option<Arc<Header>> {
        None
    }
}
