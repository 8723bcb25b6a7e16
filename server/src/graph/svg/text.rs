//! Draws one line of text.

use crate::graph::geometry::{FONT_SIZE, Vector};
use crate::graph::style::escape;

/// SVG places a text by its baseline, which is about this far below its middle.
const BASELINE: f64 = 0.35 * FONT_SIZE;

/// The middle of the text is at the height of `place`.
pub(super) fn draw(attributes: &str, place: Vector, content: &str) -> String {
    if content.is_empty() {
        return String::new();
    }

    let x = place.x;
    let y = place.y + BASELINE;
    let content = escape(content);
    format!(
        "<text {attributes} x=\"{x:.1}\" y=\"{y:.1}\" xml:space=\"preserve\">{content}</text>\n"
    )
}
