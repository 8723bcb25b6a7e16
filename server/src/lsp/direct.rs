//! Sends the answers to `glassc/view` past tower-lsp.
//!
//! It would copy an answer into a tree of maps and then write that out, all on the protocol's thread, where a long
//! view would hold up the next keystroke. So the handler's worker makes the JSON, and the handler returns it as a string.

use std::pin::Pin;
use std::task::{Context, Poll};

use serde_json::Value;
use tower_lsp::jsonrpc::{Request, Response};
use tower_service::Service;

pub(super) const METHOD: &str = "glassc/view";

pub(super) struct Direct<S>(pub(super) S);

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
        let (is_direct, response) = (request.method() == METHOD, self.0.call(request));
        Box::pin(async move {
            Ok(response.await?.filter(|response| match response.result() {
                Some(Value::String(json)) if is_direct => {
                    super::frames::answer(response.id(), json);
                    false
                }
                _ => true,
            }))
        })
    }
}
