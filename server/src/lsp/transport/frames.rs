//! Reads and writes frames. A frame is a header, an empty line, and one message in JSON:
//!
//! ```text
//! Content-Length: 33
//!
//! {"jsonrpc":"2.0","method":"exit"}
//! ```
//!
//! tower-lsp stops at the first frame that it cannot decode. So every message goes through
//! `repair` on its way in.

use std::io::{BufRead, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use serde::Serialize;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::notification::Notification;

use super::life_cycle;
use super::repair::{Repaired, repair};

/// A larger frame is skipped. It leaves room for a file beyond the parser's limit, which gets a
/// diagnostic.
const MAX_FRAME_BYTES: u64 = 1 << 30;
const MAX_HEADER_BYTES: u64 = 1 << 16;
/// How long answers that are under way may take after `exit`.
const GRACE: std::time::Duration = std::time::Duration::from_secs(1);

/// Ends the process. The protocol wants the status 0 only after `shutdown`.
pub(crate) fn exit() -> ! {
    crate::run::cleanup::exit(i32::from(!life_cycle::has_shut_down()))
}

/// Standard input with only sound frames in it. It ends at `exit`, though the client may keep it
/// open.
pub(crate) struct Input {
    frames: UnboundedReceiver<Vec<u8>>,
    current: std::io::Cursor<Vec<u8>>,
}

impl Input {
    pub(crate) fn start() -> Self {
        let (sender, frames) = unbounded_channel();
        std::thread::spawn(move || {
            forward_frames(sender);
            std::thread::sleep(GRACE);
            exit()
        });

        Self {
            frames,
            current: Default::default(),
        }
    }
}

/// Passes on the frames of standard input, until it ends or the client sends `exit`.
fn forward_frames(sender: UnboundedSender<Vec<u8>>) {
    let mut stdin = std::io::stdin().lock();
    while let Some(body) = next_body(&mut stdin) {
        match repair(&body) {
            Repaired::Message(message) if message["method"] == "exit" => break,
            Repaired::Message(message) => {
                // This fails only when the server is ending.
                sender.send(framed(&message)).ok();
            }
            Repaired::InvalidRequest { id } => {
                let error = jsonrpc::Error::invalid_request();
                let response = json!({ "jsonrpc": "2.0", "id": id, "error": error });
                send(&framed(&response));
            }
            Repaired::Dropped => {}
        }
    }
}

/// Reads one frame. Anything before a `Content-Length` is skipped, so the stream recovers from a
/// frame with the wrong length.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length: Option<u64> = None;
    loop {
        let header = next_header(input)?;

        if let Some((_, number)) = header.rsplit_once("content-length:") {
            length = number
                .trim()
                .parse()
                .ok()
                .filter(|&length| length <= MAX_FRAME_BYTES);
        } else if let Some(length) = length
            && header.trim().is_empty()
        {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

/// One line, in lower case.
fn next_header(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    let mut limited = input.take(MAX_HEADER_BYTES);
    limited.read_until(b'\n', &mut line).ok()?;

    if line.is_empty() {
        return None;
    }
    Some(String::from_utf8_lossy(&line).to_ascii_lowercase())
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        let is_used_up = self.current.position() == self.current.get_ref().len() as u64;
        if is_used_up {
            // After the last frame comes an empty one, which the reader takes for the end.
            let next = ready!(self.frames.poll_recv(context)).unwrap_or_default();
            self.current = std::io::Cursor::new(next);
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}

fn framed(message: &impl Serialize) -> Vec<u8> {
    let body = serde_json::to_vec(message).unwrap_or_default();
    let header = format!("Content-Length: {}\r\n\r\n", body.len());
    [header.as_bytes(), &body].concat()
}

/// A failure means that the client has gone, so there is nobody to tell.
fn send(frame: &[u8]) {
    write_out(frame).ok();
}

fn write_out(frames: &[u8]) -> std::io::Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(frames).and_then(|()| stdout.flush())
}

/// Sends a notification at once. tower-lsp would first copy it into a tree of maps, which takes
/// longer than the rest of a keystroke in a file with many diagnostics.
pub(crate) fn notify<N: Notification>(params: N::Params) {
    #[derive(Serialize)]
    struct Message<P> {
        jsonrpc: &'static str,
        method: &'static str,
        params: P,
    }

    send(&framed(&Message {
        jsonrpc: "2.0",
        method: N::METHOD,
        params,
    }));
}

/// Answers a request with a result that is JSON already.
pub(crate) fn answer(id: &jsonrpc::Id, result: &str) {
    let head = format!(r#"{{"jsonrpc":"2.0","id":{},"result":"#, json!(id));
    let tail = "}";
    let length = head.len() + result.len() + tail.len();
    send(format!("Content-Length: {length}\r\n\r\n{head}{result}{tail}").as_bytes());
}

/// Standard output, written at once: tokio's own hands each write to another thread, which a
/// keystroke would feel.
pub(crate) struct Output;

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
