//! Starts the threads, with stacks as large as the host's limit on memory allows.

use std::panic::resume_unwind;

use glassc_syntax::stack_bytes;

/// With a limit on memory, no more than this many threads share out the functions of a file.
const MOST_WORKERS_UNDER_LIMIT: usize = 2;
/// With a limit on memory, the server works on no more than this many requests at once.
const MOST_REQUESTS_UNDER_LIMIT: usize = 5;
const MOST_REQUESTS: usize = 512;
/// Stacks get one part in this many of the limit. The rest is for the heap.
const STACKS_SHARE: usize = 3;

/// Runs `main` on a large stack, with a pool of workers that have large stacks too.
pub(crate) fn with_large_stacks<T: Send + 'static>(main: fn() -> T) -> T {
    let mut workers = rayon::ThreadPoolBuilder::new();

    if let Some(limit) = address_space_limit() {
        let threads = 1 + MOST_WORKERS_UNDER_LIMIT + MOST_REQUESTS_UNDER_LIMIT;
        let megabytes = (limit / STACKS_SHARE / threads) >> 20;
        glassc_syntax::limit_stacks(megabytes.max(2) << 20);

        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        workers = workers.num_threads(cores.min(MOST_WORKERS_UNDER_LIMIT));
    }
    _ = workers.stack_size(stack_bytes()).build_global();

    let thread = std::thread::Builder::new()
        .name("main".into())
        .stack_size(stack_bytes())
        .spawn(main)
        .expect("the system starts a thread");
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// How many threads the server may start for requests.
pub(crate) fn most_request_threads() -> usize {
    match address_space_limit() {
        Some(_) => MOST_REQUESTS_UNDER_LIMIT,
        None => MOST_REQUESTS,
    }
}

/// Gives freed memory back to the system. The allocator would wait until the threads that once used
/// it work again.
pub(crate) fn return_memory() {
    return_own_memory();
    rayon::spawn_broadcast(|_| return_own_memory());
}

/// The same for what this thread has allocated, whichever thread has freed it.
pub(crate) fn return_own_memory() {
    mimalloc::collect(true);
}

/// The lower of `ulimit -v` and `ulimit -d`. A thread's whole stack counts against both.
#[cfg(unix)]
fn address_space_limit() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};

    let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    limits.into_iter().flatten().min()?.try_into().ok()
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<usize> {
    None
}
