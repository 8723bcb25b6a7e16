//! Parses the rest of a large file on several threads.
//!
//! Only a directive or a typedef changes how later text is read. After the last of those, a thread can start behind
//! any function, in the state that holds there. Where a function ends is a guess, from a `}` that starts a line, and
//! a thread's chunks count only if those before them end at just that place and in that state.

use std::sync::Arc;

use crate::chunk::Chunk;
use crate::preprocess::Note;
use crate::stack::{STACK_BYTES, stack_bytes};
use crate::{Header, Include, Includes};

/// Less text than this does not pay for a thread.
const SMALLEST_SHARE: usize = if cfg!(test) { 40 } else { 32 << 10 };

/// Where the threads can take over, if enough of the text is left there.
pub(crate) fn start(text: &str) -> Option<u32> {
    let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() >= 2 * SMALLEST_SHARE)?;
    let last = memchr::memrchr(b'#', bytes)
        .max(memchr::memmem::rfind(bytes, b"typedef"))
        .unwrap_or(0);
    (bytes.len() - last >= 2 * SMALLEST_SHARE).then_some(last as u32)
}

/// The chunks that follow `last`, which ends at `start`. They may stop short of the end of the file.
/// `chunks_from` parses from an offset, in the state after `last`.
pub(crate) fn chunks(
    text: &str,
    (last, start): (&Chunk, u32),
    includes: &dyn Includes,
    chunks_from: impl Fn(u32, &dyn Includes, &mut dyn FnMut(Chunk) -> bool) + Sync,
) -> Vec<Chunk> {
    let rest = text.len() - start as usize;
    // A process that is short of address space has none to spare for more stacks.
    let threads = match stack_bytes() {
        STACK_BYTES => std::thread::available_parallelism().map_or(1, usize::from),
        _ => 1,
    };
    let shares = (rest / SMALLEST_SHARE).min(if cfg!(test) { 4 } else { threads });
    let guess = |share| {
        let from = start as usize + rest / shares * share;
        Some((from + memchr::memmem::find(&text.as_bytes()[from..], b"\n}")? + 2) as u32)
    };
    let mut starts: Vec<_> = [start]
        .into_iter()
        .chain((1..shares).filter_map(guess))
        .collect();
    starts.dedup();

    let alone = &WithoutHeaders {
        predefined: includes.predefined(),
        file_name: includes.file_name(),
    };
    let keeps_state = |chunk: &Chunk| {
        (&chunk.state_after, chunk.typedefs_after) == (&last.state_after, last.typedefs_after)
            && !chunk.reads_names
            && chunk.notes.iter().all(|(_, note)| *note != Note::Directive)
    };
    let share = &|number: usize| {
        let (mut chunks, mut end, until) = (
            Vec::new(),
            starts[number],
            *starts.get(number + 1).unwrap_or(&u32::MAX),
        );
        chunks_from(end, alone, &mut |chunk| {
            keeps_state(&chunk) && {
                end += chunk.file_width;
                chunks.push(chunk);
                end < until
            }
        });
        (chunks, end)
    };
    std::thread::scope(|scope| {
        let spawn = |number| {
            std::thread::Builder::new()
                .stack_size(stack_bytes())
                .spawn_scoped(scope, move || share(number))
        };
        let others: Vec<_> = (1..starts.len())
            .map_while(|number| spawn(number).ok())
            .collect();
        let (mut all, mut end) = share(0);
        for (thread, &start) in others.into_iter().zip(&starts[1..]) {
            let (mut chunks, next) = thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if start == end && all.last().is_none_or(|chunk| !chunk.is_last) {
                all.append(&mut chunks);
                end = next;
            }
        }
        all
    })
}

/// The real [`Includes`] cannot be shared between threads, and a chunk with a directive is not kept anyway.
struct WithoutHeaders {
    predefined: Arc<Header>,
    file_name: String,
}

impl Includes for WithoutHeaders {
    fn predefined(&self) -> Arc<Header> {
        self.predefined.clone()
    }

    fn file_name(&self) -> String {
        self.file_name.clone()
    }

    fn find(&self, _: &Include) -> Option<Arc<Header>> {
        None
    }
}
