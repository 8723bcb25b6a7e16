//! The transport. tower-lsp stops at the first frame that it cannot decode, so every frame is checked on its way
//! in, and mended or dropped.

use std::io::{BufRead, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::notification::Notification;

use super::life_cycle;

/// A larger frame is skipped. It leaves room for a file beyond the parser's limit, which gets a diagnostic.
const MAX_FRAME_BYTES: u64 = 1 << 30;
const MAX_HEADER_BYTES: u64 = 1 << 16;
/// How long answers that are under way may take after `exit`.
const GRACE: std::time::Duration = std::time::Duration::from_secs(1);

/// Ends the process. The protocol wants the status 0 only after `shutdown`.
pub(super) fn exit() -> ! {
    crate::run::cleanup::exit(i32::from(!life_cycle::has_shut_down()))
}

/// Standard input with only sound frames in it. It ends at `exit`, though the client may keep it open.
pub(super) struct Input {
    frames: UnboundedReceiver<Vec<u8>>,
    current: std::io::Cursor<Vec<u8>>,
}

impl Input {
    pub(super) fn start() -> Self {
        let (sender, frames) = unbounded_channel();
        std::thread::spawn(move || {
            let mut stdin = std::io::stdin().lock();
            while let Some(body) = next_body(&mut stdin) {
                let Some(message) = mend(&body) else { continue };
                if message["method"] == "exit" {
                    break;
                }
                _ = sender.send(framed(&message));
            }
            drop(sender);
            std::thread::sleep(GRACE);
            exit()
        });
        Self {
            frames,
            current: Default::default(),
        }
    }
}

fn framed(message: &impl Serialize) -> Vec<u8> {
    let body = serde_json::to_vec(message).unwrap_or_default();
    [
        format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(),
        &body,
    ]
    .concat()
}

/// Anything before a `Content-Length` is skipped, so the stream recovers from a frame with the wrong length.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut length, mut line) = (None::<u64>, Vec::new());
    loop {
        line.clear();
        input
            .by_ref()
            .take(MAX_HEADER_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = header.rsplit_once("content-length:") {
            length = number
                .trim()
                .parse()
                .ok()
                .filter(|&length| length <= MAX_FRAME_BYTES);
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}

/// Each byte that is not UTF-8 becomes U+001A, which is one unit in both encodings, as that byte is to Neovim.
/// A lone surrogate becomes U+FFFD, which is one UTF-16 unit too.
fn mend_text(body: &[u8]) -> String {
    let text: String = body
        .utf8_chunks()
        .flat_map(|chunk| {
            [
                chunk.valid().to_owned(),
                "\\u001a".repeat(chunk.invalid().len()),
            ]
        })
        .collect();
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_lone) = match unit(rest) {
            Some(0xd800..0xdc00) if matches!(unit(&rest[6..]), Some(0xdc00..0xe000)) => (12, false),
            Some(0xd800..0xe000) => (6, true),
            _ => (rest.ceil_char_boundary(2), false),
        };
        mended.push_str(if is_lone { "\\ufffd" } else { &rest[..length] });
        rest = &rest[length..];
    }
    mended + rest
}

/// The message in a form that tower-lsp accepts. A request that has none is answered here if its id can be read;
/// an answer with a null id would throw in Neovim.
fn mend(body: &[u8]) -> Option<Value> {
    let mut message: Value = serde_json::from_slice(body)
        .or_else(|_| serde_json::from_str(&mend_text(body)))
        .ok()?;
    let fields = message.as_object_mut()?;
    let takes_nothing = matches!(
        fields.get("method").and_then(Value::as_str),
        Some("shutdown" | "glassc/views")
    );
    if takes_nothing || fields.get("params").is_some_and(Value::is_null) {
        fields.remove("params");
    }
    let id = fields.get("id").cloned();
    let has_sound_id = id.as_ref().is_some_and(|id| id.is_i64() || id.is_string());
    match fields.get("method") {
        None => {
            (has_sound_id && jsonrpc::Response::deserialize(&message).is_ok()).then_some(message)
        }
        Some(method)
            if method.is_string()
                && fields
                    .get("jsonrpc")
                    .is_some_and(|version| version == "2.0")
                && (has_sound_id || id.is_none()) =>
        {
            Some(message)
        }
        Some(_) => {
            let id = id.filter(|id| id.is_number() || id.is_string())?;
            let error = jsonrpc::Error::invalid_request();
            _ = write_out(&framed(
                &json!({ "jsonrpc": "2.0", "id": id, "error": error }),
            ));
            None
        }
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current =
                std::io::Cursor::new(ready!(self.frames.poll_recv(context)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}

fn write_out(frames: &[u8]) -> std::io::Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(frames).and_then(|()| stdout.flush())
}

/// Sends a notification at once. tower-lsp would first copy it into a tree of maps, which takes longer than the rest
/// of a keystroke in a file with many diagnostics.
pub(super) fn notify<N: Notification>(params: N::Params) {
    #[derive(Serialize)]
    struct Message<P> {
        jsonrpc: &'static str,
        method: &'static str,
        params: P,
    }
    _ = write_out(&framed(&Message {
        jsonrpc: "2.0",
        method: N::METHOD,
        params,
    }));
}

/// Answers a request with a result that is JSON already.
pub(super) fn answer(id: &jsonrpc::Id, result: &str) {
    let head = format!(r#"{{"jsonrpc":"2.0","id":{},"result":"#, json!(id));
    _ = write_out(
        format!(
            "Content-Length: {}\r\n\r\n{head}{result}}}",
            head.len() + result.len() + 1
        )
        .as_bytes(),
    );
}

/// Standard output, written at once: tokio's own hands each write to another thread, which a keystroke would feel.
pub(super) struct Output;

impl AsyncWrite for Output {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        frames: &[u8],
    ) -> Poll<std::io::Result<usize>> {
        Poll::Ready(write_out(frames).map(|()| frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
