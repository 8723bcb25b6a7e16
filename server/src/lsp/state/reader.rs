//! Runs a request on another thread, on a snapshot of its document's database.
//!
//! - An edit makes salsa unwind the thread, and the client is told `ContentModified`.
//! - A change of a header or of the settings also unwinds it, but the request starts again.
//! - A panic ends only that request, with an `InternalError`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glassc_hir::Database;
use glassc_syntax::Encoding;
use salsa::{CancellationToken, Cancelled, Database as _};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::workspace::{Document, Key};
use crate::ide::File;
use crate::ide::workspace::Workspace;
use crate::languages::Language;
use crate::lsp::Shared;
use crate::lsp::client::forms::Forms;
use crate::lsp::convert::error;

/// How often a request starts again because a thread that it waited for was cancelled or panicked.
const MAX_RESTARTS: usize = 3;

/// One document at one moment. Every feature is a method of this.
pub(crate) struct Snapshot {
    pub(crate) db: Database,
    pub(crate) document: Document,
    pub(crate) shared: Arc<Shared>,
}

impl Snapshot {
    pub(crate) fn file(&self) -> File<'_> {
        File {
            db: &self.db,
            unit: self.document.unit(),
            settings: &self.document.settings,
            files: &crate::disk::Disk,
        }
    }

    pub(crate) fn language(&self) -> &'static dyn Language {
        self.document.language()
    }

    pub(crate) fn other_files(&self) -> Workspace {
        self.shared.other_files()
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.shared.abilities().encoding
    }

    pub(crate) fn forms(&self) -> &Forms {
        &self.shared.abilities().forms
    }
}

/// `$/cancelRequest` drops a handler's future, which does not stop its thread. This does.
struct CancelOnDrop(CancellationToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn own_bug() -> Error {
    error(
        ErrorCode::InternalError,
        "glassc met a bug of its own; its log has the details",
    )
}

/// Runs work that needs no snapshot of the open documents.
pub(crate) async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| own_bug())
}

impl Shared {
    /// The document's text is noted before the first `await`, so the answer is for exactly the
    /// edits sent before the request. A change of a header or of the settings only makes the work
    /// start again.
    pub(crate) async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        key: &Key,
        work: impl Fn(&Snapshot) -> T + Send + Sync + 'static,
    ) -> Result<T> {
        self.read_then(key, work, |answer| answer).await
    }

    /// The same, and `finish` then runs on that thread without the snapshot, where no change has to
    /// wait for it.
    pub(crate) async fn read_then<T: 'static, R: Send + 'static>(
        self: &Arc<Self>,
        key: &Key,
        work: impl Fn(&Snapshot) -> T + Send + Sync + 'static,
        finish: fn(T) -> R,
    ) -> Result<R> {
        let first = self.source_document(key)?;
        let work = Arc::new(work);
        let mut restarts = 0;
        loop {
            let turn = first.analysis.readers.clone().acquire_owned().await;
            let Some((document, db)) = self.snapshot(key, &first.analysis).await else {
                break;
            };
            if !Arc::ptr_eq(&document.text, &first.text) {
                break;
            }

            let _guard = CancelOnDrop(db.cancellation_token());
            let snapshot = Snapshot {
                db,
                document,
                shared: self.clone(),
            };
            let work = work.clone();
            let task = move || {
                let partial_answer = work(&snapshot);
                drop(snapshot);
                drop(turn);
                finish(partial_answer)
            };

            let thread = tokio::task::spawn_blocking(|| catch_unwind(AssertUnwindSafe(task)));
            let panic = match thread.await {
                Ok(Ok(answer)) => {
                    self.note_used(key, &first);
                    return Ok(answer);
                }
                Ok(Err(panic)) => panic,
                Err(_) => break,
            };

            // salsa cancels work by unwinding, so not every panic is a bug.
            match panic.downcast_ref::<Cancelled>() {
                Some(Cancelled::PendingWrite) => {}
                Some(_) if restarts < MAX_RESTARTS => restarts += 1,
                _ => return Err(own_bug()),
            }
        }
        Err(Error::content_modified())
    }

    fn source_document(&self, key: &Key) -> Result<Document> {
        match self.workspace.document(key) {
            Some(document) if document.is_source() => Ok(document),
            Some(_) => Err(Error::invalid_params(
                "the document is not a C or SysY source file, a grammar or a lexer",
            )),
            None => Err(Error::invalid_params("the document is not open")),
        }
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

    use super::*;

    fn run(story: impl AsyncFnOnce(Arc<Shared>, Key)) {
        let mut shared = None;
        tower_lsp::LspService::new(|client| crate::lsp::Server {
            shared: shared.insert(Arc::new(Shared::new(client))).clone(),
        });
        let shared = shared.unwrap();

        let uri = Url::parse("untitled:a").unwrap();
        let item = TextDocumentItem::new(uri.clone(), "sysy".into(), 1, "int a;".into());
        shared.workspace.open(item, None);
        tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap()
            .block_on(story(shared, Key::of(&uri)));
    }

    fn edit(shared: &Arc<Shared>, key: &Key) -> impl Future<Output: Sized> + use<> {
        let change = TextDocumentContentChangeEvent {
            range: None,
            range_length: None,
            text: "int b;".into(),
        };
        shared
            .workspace
            .change(key, 2, vec![change], Encoding::Utf16);
        shared.catch_up(key)
    }

    /// Lets the test know that the work has started, and then waits until the test lets it end.
    fn meet_twice(meeting: &std::sync::Barrier) {
        meeting.wait();
        meeting.wait();
    }

    /// Work that ends only when it is cancelled.
    fn endless(snapshot: &Snapshot) {
        loop {
            snapshot.db.unwind_if_revision_cancelled();
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_panic_costs_one_request() {
        run(async |shared, key| {
            assert_eq!(
                shared
                    .read(&key, |_| panic!("a bug"))
                    .await
                    .map_err(|error| error.code),
                Err::<(), _>(ErrorCode::InternalError)
            );
            assert_eq!(
                shared
                    .read(&key, |snapshot| snapshot.file().text().len())
                    .await,
                Ok(6)
            );
        });
    }

    #[test]
    fn an_edit_cancels_work_on_the_old_text() {
        run(async |shared, key| {
            let request = tokio::spawn({
                let shared = shared.clone();
                let key = key.clone();
                async move { shared.read(&key, endless).await }
            });

            tokio::task::yield_now().await;
            edit(&shared, &key).await;
            assert_eq!(
                request.await.unwrap().unwrap_err().code,
                ErrorCode::ContentModified
            );
        });
    }

    #[test]
    fn an_edit_does_not_wait_for_work_that_has_left_its_snapshot() {
        run(async |shared, key| {
            let meeting = Arc::new(std::sync::Barrier::new(2));
            let request = tokio::spawn({
                let shared = shared.clone();
                let key = key.clone();
                let meeting = meeting.clone();
                async move {
                    shared
                        .read_then(
                            &key,
                            move |_| meeting.clone(),
                            |meeting| meet_twice(&meeting),
                        )
                        .await
                }
            });

            tokio::task::yield_now().await;
            meeting.wait();
            edit(&shared, &key).await;
            meeting.wait();
            assert_eq!(request.await.unwrap(), Ok(()));
        });
    }

    #[test]
    fn work_that_cannot_be_cancelled_holds_up_no_other_document() {
        run(async |shared, slow| {
            let meeting = Arc::new(std::sync::Barrier::new(2));
            tokio::spawn({
                let shared = shared.clone();
                let slow = slow.clone();
                let meeting = meeting.clone();
                let stuck = move |_: &Snapshot| meet_twice(&meeting);
                async move { shared.read(&slow, stuck).await }
            });

            tokio::task::yield_now().await;
            meeting.wait();
            let slow_edit = edit(&shared, &slow);

            let uri = Url::parse("untitled:b").unwrap();
            let other = Key::of(&uri);
            let item = TextDocumentItem::new(uri, "sysy".into(), 1, String::new());
            shared.workspace.open(item, None);
            edit(&shared, &other).await;
            let text = shared.read(&other, |snapshot| snapshot.file().text().to_string());
            assert_eq!(text.await.as_deref(), Ok("int b;"));

            meeting.wait();
            slow_edit.await;
        });
    }

    #[test]
    fn a_dropped_request_stops_its_thread() {
        run(async |shared, key| {
            let (alive, ended) = std::sync::mpsc::channel::<()>();
            let request = tokio::spawn(async move {
                shared
                    .read(&key, move |snapshot| (&alive, endless(snapshot)).1)
                    .await
            });

            tokio::task::yield_now().await;
            request.abort();
            assert!(request.await.unwrap_err().is_cancelled());
            assert!(ended.recv().is_err());
        });
    }
}
