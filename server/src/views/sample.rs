//! The input that a view feeds to a scanner or a parser.

/// It has no byte order mark and no CRLF, so a view is the same however the text was saved.
#[derive(serde::Deserialize)]
#[serde(from = "String")]
pub(crate) struct Sample(String);

impl From<String> for Sample {
    fn from(text: String) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        Self(text.replace("\r\n", "\n"))
    }
}

impl Sample {
    pub(crate) fn text(&self) -> &str {
        &self.0
    }
}
