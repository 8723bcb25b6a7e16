//! Sends the answers to `glassc/view` past tower-lsp.
//!
//! It would copy an answer into a tree of maps and then write that out, all on the protocol's
//! thread, where a long view would hold up the next keystroke. So the handler's worker makes the
//! JSON, and the handler returns it as a string.

use std::pin::Pin;
use std::task::{Context, Poll};

use serde_json::Value;
use tower_lsp::jsonrpc::{Request, Response};
use tower_service::Service;

pub(crate) const METHOD: &str = "glassc/view";

pub(crate) struct Direct<S>(pub(crate) S);

impl<S: Service<Request, Response = Option<Response>, Future: Send + 'static>> Service<Request>
    for Direct<S>
{
    type Response = Option<Response>;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let is_direct = request.method() == METHOD;
        let response = self.0.call(request);

        Box::pin(async move {
            let response = response.await?;
            if is_direct
                && let Some(response) = &response
                && let Some(Value::String(json)) = response.result()
            {
                super::frames::answer(response.id(), json);
                return Ok(None);
            }
            Ok(response)
        })
    }
}
