//! Turns the body of a frame into a message that tower-lsp accepts, where that is possible.
//!
//! - Text that is not valid Unicode gets stand-in characters of the same width, so that later
//!   positions in the line stay right.
//! - `params` is removed where it is `null`, and where the method takes none. It is added
//!   where the method can do without it.

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::Response;

/// The length of an escape such as `\u00e9`.
const ESCAPE_LENGTH: usize = 6;
const HIGH_SURROGATES: std::ops::Range<u16> = 0xd800..0xdc00;
const LOW_SURROGATES: std::ops::Range<u16> = 0xdc00..0xe000;

#[derive(Debug, PartialEq)]
pub(crate) enum Repaired {
    Message(Value),
    /// A request that cannot be repaired. Its id can be read, so it gets an error.
    InvalidRequest {
        id: Value,
    },
    /// Anything else gets no answer, because one with a null id would throw in Neovim.
    Dropped,
}

pub(crate) fn repair(body: &[u8]) -> Repaired {
    let Some(Value::Object(mut fields)) = parse(body) else {
        return Repaired::Dropped;
    };

    let method = fields.get("method").and_then(Value::as_str);
    let params = fields.get("params").unwrap_or(&Value::Null);
    if method == Some("glassc/views") && !params.is_object() {
        fields.insert("params".into(), Value::Object(Default::default()));
    } else if method == Some("shutdown") || params.is_null() {
        fields.remove("params");
    }

    let message = Value::Object(fields);
    if is_valid(&message) {
        return Repaired::Message(message);
    }

    let id = &message["id"];
    if message.get("method").is_some() && (id.is_number() || id.is_string()) {
        Repaired::InvalidRequest { id: id.clone() }
    } else {
        Repaired::Dropped
    }
}

/// Whether the message is a request, a notification or a response of JSON-RPC 2.0.
fn is_valid(message: &Value) -> bool {
    let id = message.get("id");
    let has_valid_id = id.is_some_and(|id| id.is_i64() || id.is_string());

    match message.get("method") {
        Some(method) => {
            method.is_string() && message["jsonrpc"] == "2.0" && (has_valid_id || id.is_none())
        }
        None => has_valid_id && Response::deserialize(message).is_ok(),
    }
}

fn parse(body: &[u8]) -> Option<Value> {
    if let Ok(message) = serde_json::from_slice(body) {
        return Some(message);
    }

    let text = replace_lone_surrogates(&replace_invalid_bytes(body));
    serde_json::from_str(&text).ok()
}

/// Each byte that is not UTF-8 becomes U+001A. That is one unit in both UTF-8 and UTF-16, as the
/// byte is to Neovim.
fn replace_invalid_bytes(body: &[u8]) -> String {
    let mut text = String::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&"\\u001a".repeat(chunk.invalid().len()));
    }
    text
}

/// Half of a surrogate pair becomes U+FFFD, which is one UTF-16 unit too.
fn replace_lone_surrogates(json: &str) -> String {
    let is_high =
        |text: &str| escaped_unit(text).is_some_and(|unit| HIGH_SURROGATES.contains(&unit));
    let is_low = |text: &str| escaped_unit(text).is_some_and(|unit| LOW_SURROGATES.contains(&unit));

    let mut repaired = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(backslash) = rest.find('\\') {
        repaired.push_str(&rest[..backslash]);
        rest = &rest[backslash..];

        let is_pair = is_high(rest) && is_low(&rest[ESCAPE_LENGTH..]);
        if !is_pair && (is_high(rest) || is_low(rest)) {
            repaired.push_str("\\ufffd");
            rest = &rest[ESCAPE_LENGTH..];
            continue;
        }

        // The character after a backslash goes with it, since it may be a backslash itself.
        let length = if is_pair {
            2 * ESCAPE_LENGTH
        } else {
            rest.ceil_char_boundary(2)
        };
        repaired.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    repaired + rest
}

/// The UTF-16 unit of the `\uXXXX` with which `text` starts.
fn escaped_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn broken_text_keeps_its_width() {
        let parsed = |body: &[u8]| parse(body).unwrap();
        assert_eq!(parsed(b"\"a\xff\xfeb\""), "a\u{1a}\u{1a}b");
        assert_eq!(
            parsed(br#""\ud83d \ud83d\ude00 \\ud83d""#),
            "\u{fffd} \u{1f600} \\ud83d"
        );
    }

    #[test]
    fn a_broken_request_is_answered_only_if_it_has_an_id() {
        let answered = Repaired::InvalidRequest { id: json!(7) };
        assert_eq!(repair(br#"{"id":7,"method":3}"#), answered);
        assert_eq!(repair(br#"{"id":null,"method":3}"#), Repaired::Dropped);
    }
}
