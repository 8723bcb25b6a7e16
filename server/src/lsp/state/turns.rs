//! Lets the work for many documents take turns.
//!
//! Opening 300 files at once would start as many threads, and each thread keeps memory of its own.
//! So only a few such jobs start at a time. An edit or a request never waits for a turn.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::lsp::Shared;

const MOST_AT_ONCE: usize = 4;
/// After this a job goes on without its turn, so that slow files do not hold up the others.
const LONGEST_TURN: Duration = Duration::from_millis(250);

pub(crate) struct Turns(Semaphore);

impl Default for Turns {
    fn default() -> Self {
        Self(Semaphore::new(MOST_AT_ONCE))
    }
}

impl Shared {
    pub(super) fn spawn_in_turn(self: &Arc<Self>, job: impl Future<Output: Send> + Send + 'static) {
        let shared = self.clone();
        tokio::spawn(async move {
            let turn = shared.turns.0.acquire().await;
            let mut job = pin!(job);

            if timeout(LONGEST_TURN, &mut job).await.is_err() {
                drop(turn);
                job.await;
            }
        });
    }
}
