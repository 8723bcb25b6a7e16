//! The language server. Only this module sees the protocol's types.

mod abilities;
mod convert;
mod direct;
mod editing;
mod format;
mod frames;
mod handlers;
mod hints;
mod library;
mod navigation;
mod publish;
mod reader;
mod run;
mod views;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, OnceLock};

use abilities::Abilities;
use dashmap::DashMap;
use glassc_syntax::STACK_BYTES;
use rustc_hash::FxHashMap;
use tower_lsp::{Client, LspService};

use crate::config::Mistake;
use crate::run::Job;

/// `$/cancelRequest` needs a free slot beside the requests that it cancels.
const CONCURRENT_MESSAGES: usize = 64;

struct Server(Arc<Shared>);

struct Shared {
    client: Client,
    workspace: workspace::Workspace,
    abilities: OnceLock<Abilities>,
    /// What the client was last told about each `glassc.toml`.
    reported_mistakes: Mutex<FxHashMap<PathBuf, Vec<Mistake>>>,
    /// The last run that each document has asked for.
    jobs: DashMap<workspace::Key, Job>,
    outlines: crate::ide::outline::Outlines,
}

impl Shared {
    fn new(client: Client) -> Self {
        Self {
            client,
            workspace: Default::default(),
            abilities: OnceLock::new(),
            reported_mistakes: Mutex::default(),
            jobs: DashMap::new(),
            outlines: Default::default(),
        }
    }

    fn other_files(&self) -> crate::ide::workspace::Workspace {
        let documents = self.workspace.documents.iter();
        let open = documents
            .filter_map(|it| Some((it.key().path()?.into(), it.text.clone())))
            .collect();
        let editor = self.workspace.editor_settings();
        crate::ide::workspace::Workspace {
            roots: self.abilities().roots.clone(),
            open,
            editor,
        }
    }

    fn abilities(&self) -> &Abilities {
        self.abilities
            .get_or_init(|| Abilities::of(&Default::default()))
    }
}

pub(crate) fn serve() -> ExitCode {
    let (service, socket) = LspService::build(|client| Server(Arc::new(Shared::new(client))))
        .custom_method(direct::METHOD, Server::view)
        .custom_method("glassc/views", Server::views)
        .custom_method("glassc/explain", Server::explain)
        .custom_method("glassc/options", Server::options)
        .custom_method("glassc/libraryText", Server::library_text)
        .custom_method("glassc/run", Server::run)
        .custom_method("glassc/runFinished", Server::run_finished)
        .finish();
    let shared = service.inner().0.clone();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build();
    let runtime = runtime.expect("the system provides a timer");
    let server = tower_lsp::Server::new(frames::Input::start(), frames::Output, socket);
    runtime.block_on(
        server
            .concurrency_level(CONCURRENT_MESSAGES)
            .serve(direct::Direct(service)),
    );
    library::remove_temporary_files();
    shared.jobs.clear();
    // Nothing is gained by waiting for workers or by freeing the database.
    std::process::exit(frames::exit_status().into())
}
