//! Lets a run that a signal ends save its counts first.
//!
//! While the interpreter computes, it looks at a flag many times a second. But it may also be
//! waiting for a line from the terminal. So a thread of its own reads standard input, and the
//! signal can end the wait.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::time::Duration;

use super::cleanup;

/// How long a signal waits for a run that is stuck, as in a write that nothing reads.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Stop {
    is_wanted: Arc<AtomicBool>,
    /// Dropping this lets the signal end the process.
    is_busy: Sender<()>,
}

impl Stop {
    /// Starts to watch for signals. The run must take its standard input from the second result.
    pub(crate) fn watch() -> (Self, TypedInput) {
        let (is_busy, is_done) = channel();
        let (sender, chunks) = sync_channel(1);
        let stop = Self {
            is_wanted: Arc::default(),
            is_busy,
        };
        let input = TypedInput {
            sender: sender.clone(),
            chunks,
            unread: VecDeque::new(),
            is_stopped: stop.is_wanted.clone(),
        };

        let is_wanted = stop.is_wanted.clone();
        cleanup::before_signal(move || {
            is_wanted.store(true, Ordering::SeqCst);
            // An empty chunk wakes a reader. If the channel is full, none is waiting.
            sender.try_send(Vec::new()).ok();
            // This returns when `is_busy` is dropped.
            is_done.recv_timeout(PATIENCE).ok();
        });
        (stop, input)
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.is_wanted.load(Ordering::SeqCst)
    }

    /// Call this once the counts are saved. If a signal is waiting, it never returns.
    pub(crate) fn obey(self) {
        let is_wanted = self.is_wanted();
        drop(self.is_busy);
        if is_wanted {
            loop {
                std::thread::park();
            }
        }
    }
}

/// An empty chunk is an end of the input. A terminal can go on after one.
fn forward_standard_input(chunks: &SyncSender<Vec<u8>>) {
    let mut buffer = [0; 1 << 12];
    loop {
        let count = io::stdin().read(&mut buffer).unwrap_or(0);
        if chunks.send(buffer[..count].to_vec()).is_err() {
            return;
        }
    }
}

/// Standard input, which fails as interrupted once a stop is wanted.
pub(crate) struct TypedInput {
    sender: SyncSender<Vec<u8>>,
    chunks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    is_stopped: Arc<AtomicBool>,
}

impl TypedInput {
    pub(crate) fn start(self) -> impl BufRead {
        let sender = self.sender.clone();
        std::thread::spawn(move || forward_standard_input(&sender));
        self
    }
}

impl BufRead for TypedInput {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let is_stopped = || self.is_stopped.load(Ordering::SeqCst);
        if self.unread.is_empty() && !is_stopped() {
            self.unread = self.chunks.recv().unwrap_or_default().into();
        }

        if is_stopped() {
            return Err(ErrorKind::Interrupted.into());
        }
        self.unread.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.unread.consume(count);
    }
}

impl Read for TypedInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.unread.read(buffer)
    }
}
