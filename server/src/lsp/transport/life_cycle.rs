//! Sees to it that every request gets an answer, and the one that the server's stage calls for.
//!
//! tower-lsp keeps the stages only for the methods that it knows, and drops a request for an
//! unknown one that starts with `$/`.

use std::future::ready;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use tower_lsp::jsonrpc::{Error, ErrorCode, Request, Response};
use tower_service::Service;

use crate::lsp::client::abilities;
use crate::lsp::convert::error;

const SERVER_NOT_INITIALIZED: ErrorCode = ErrorCode::ServerError(-32002);

static HAS_SHUT_DOWN: AtomicBool = AtomicBool::new(false);

pub(crate) fn has_shut_down() -> bool {
    HAS_SHUT_DOWN.load(Ordering::Relaxed)
}

pub(crate) struct LifeCycle<S> {
    service: S,
    is_initialized: Arc<AtomicBool>,
}

impl<S> LifeCycle<S> {
    pub(crate) fn new(service: S) -> Self {
        Self {
            service,
            is_initialized: Arc::default(),
        }
    }

    /// Why the server takes no such message at this stage.
    fn refusal(&self, method: &str) -> Option<Error> {
        if has_shut_down() {
            Some(error(ErrorCode::InvalidRequest, "the server has shut down"))
        } else if method != "initialize" && !self.is_initialized.load(Ordering::Relaxed) {
            Some(error(SERVER_NOT_INITIALIZED, "`initialize` comes first"))
        } else {
            None
        }
    }
}

impl<S> Service<Request> for LifeCycle<S>
where
    S: Service<Request, Response = Option<Response>, Future: Send + 'static, Error: Send + 'static>,
{
    type Response = Option<Response>;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, mut request: Request) -> Self::Future {
        let id = request.id().cloned();
        if let Some(refusal) = self.refusal(request.method()) {
            return Box::pin(ready(Ok(id.map(|id| Response::from_error(id, refusal)))));
        }

        match request.method() {
            "initialize" => request = abilities::shield(request),
            "shutdown" => HAS_SHUT_DOWN.store(true, Ordering::Relaxed),
            _ => {}
        }

        let is_initialized = self.is_initialized.clone();
        let response = self.service.call(request);
        Box::pin(async move {
            let response = response.await?;

            // Nothing but `initialize` can be the first to succeed.
            if response.as_ref().is_some_and(Response::is_ok) {
                is_initialized.store(true, Ordering::Relaxed);
            }
            let unknown = || Some(Response::from_error(id?, Error::method_not_found()));
            Ok(response.or_else(unknown))
        })
    }
}
