//! The language server. Only this module sees the protocol's types.
//!
//! Each part uses only those below it in this table.
//!
//! | part | its job |
//! | --- | --- |
//! | `handlers` | one method for each standard message |
//! | `features` | asks the file's language, and puts the answer in the protocol's types |
//! | `state` | the open documents; runs a request on a snapshot of one |
//! | `transport` | reads and writes messages, and starts and ends the process |
//! | `client` | what the client can do; takes out of an answer what it cannot show |
//! | `library` | text that has no file, such as a built-in header |
//! | `convert` | between offsets and the protocol's positions |
//!
//! All parts work on one [`Shared`], and each adds its own methods to it.

mod client;
mod convert;
mod features;
mod handlers;
mod library;
mod state;
mod transport;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dashmap::DashMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::sync::Notify;
use tower_lsp::{Client, LspService};

use self::client::abilities::Abilities;
use self::state::{attention, publish, recent, turns, workspace};
pub(crate) use self::transport::parent::end_with_process;
use self::transport::{direct, frames, life_cycle};
use crate::config::Mistake;
use crate::run::Job;

/// No limit: requests that wait for a slow file must leave room for other files, and for
/// `$/cancelRequest`.
const CONCURRENT_MESSAGES: usize = usize::MAX;

/// What tower-lsp calls with each message.
struct Server {
    shared: Arc<Shared>,
}

/// All that the server knows. Handlers, tasks and worker threads share it.
pub(crate) struct Shared {
    client: Client,
    workspace: workspace::Workspace,
    abilities: OnceLock<Abilities>,
    /// What the client was last told about each `glassc.toml`.
    reported_mistakes: Mutex<FxHashMap<PathBuf, Vec<Mistake>>>,
    /// The warnings that were given about files such as `compile_commands.json`.
    reported_builds: Mutex<FxHashSet<String>>,
    /// The last run that each document has asked for.
    jobs: DashMap<workspace::Key, Job>,
    /// Wakes the task that fills the index.
    index_is_doubtful: Notify,
    /// What each document's last diagnostics depended on.
    surroundings: DashMap<workspace::Key, publish::Surroundings>,
    /// Where the user last looked in each document.
    attention: DashMap<workspace::Key, attention::Attention>,
    recent: Mutex<recent::Recent>,
    turns: turns::Turns,
    /// The folders outside the workspace that the client has been asked to watch.
    watched_folders: Mutex<FxHashSet<PathBuf>>,
    /// The workspace's revision when the client was last told to refresh.
    refreshed_at: AtomicU64,
}

/// A panic costs only its request, so a poisoned lock is still used.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn new(client: Client) -> Self {
        Self {
            client,
            workspace: Default::default(),
            abilities: OnceLock::new(),
            reported_mistakes: Mutex::default(),
            reported_builds: Mutex::default(),
            jobs: DashMap::new(),
            index_is_doubtful: Notify::new(),
            surroundings: DashMap::new(),
            attention: DashMap::new(),
            recent: Mutex::default(),
            turns: turns::Turns::default(),
            watched_folders: Mutex::default(),
            refreshed_at: AtomicU64::default(),
        }
    }

    fn other_files(&self) -> crate::ide::workspace::Workspace {
        self.workspace.other_files()
    }

    fn abilities(&self) -> &Abilities {
        self.abilities
            .get_or_init(|| Abilities::of(&Default::default()))
    }
}

/// Serves one client on standard input and output.
pub(crate) fn serve() -> ExitCode {
    let new_server = |client| Server {
        shared: Arc::new(Shared::new(client)),
    };
    let (service, socket) = LspService::build(new_server)
        .custom_method(direct::METHOD, Server::view)
        .custom_method("glassc/views", Server::views)
        .custom_method("glassc/explain", Server::explain)
        .custom_method("glassc/options", Server::options)
        .custom_method("glassc/libraryText", Server::library_text)
        .custom_method("textDocument/switchSourceHeader", Server::counterpart)
        .custom_method("glassc/run", Server::run)
        .custom_method("glassc/runFinished", Server::run_finished)
        .finish();
    let service = direct::Direct(life_cycle::LifeCycle::new(service));

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(glassc_syntax::stack_bytes())
        .on_thread_stop(crate::threads::return_own_memory)
        .max_blocking_threads(crate::threads::most_request_threads())
        .build();
    let runtime = runtime.expect("the system provides a timer");

    let server = tower_lsp::Server::new(frames::Input::start(), frames::Output, socket)
        .concurrency_level(CONCURRENT_MESSAGES);
    runtime.block_on(server.serve(service));

    // Nothing is gained by waiting for workers or by freeing the database.
    frames::exit()
}
