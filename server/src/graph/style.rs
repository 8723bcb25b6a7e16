//! The colours of a picture, and how its text is written. SVG and DOT share them.

use super::{EdgeKind, Tint};

pub(super) const PAPER: &str = "#ffffff";
pub(super) const INK: &str = "#1f2328";
pub(super) const FACT_INK: &str = "#6639ba";
pub(super) const OUTLINE: &str = "#57606a";

/// Colours that are easy to tell apart. When they run out, they come again with another opacity.
const DISTINCT_COLOURS: [&str; 12] = [
    "#1f77e4", "#ff8c00", "#22a83a", "#e5282c", "#9655d8", "#f0d000", "#00bcd0", "#f058c0",
    "#8c5632", "#9ad020", "#203090", "#007868",
];
const DISTINCT_OPACITIES: [f64; 3] = [0.45, 0.2, 0.7];

/// Deeper loops are no darker.
const DARKEST_LOOP: u32 = 5;

/// A tint is partly transparent, so that it suits both a light and a dark background.
pub(super) struct Paint {
    pub(super) colour: &'static str,
    /// From 0 to 1.
    pub(super) opacity: f64,
}

impl Tint {
    pub(super) fn paint(self) -> Paint {
        match self {
            Self::Loop(depth) => Paint {
                colour: "#218bff",
                opacity: 0.03 + 0.07 * f64::from(depth.min(DARKEST_LOOP)),
            },
            Self::Heat(heat) => Paint {
                colour: "#ff5a1f",
                opacity: 0.006 * f64::from(heat.min(100)),
            },
            Self::Colour(number) => {
                let round = number / DISTINCT_COLOURS.len();
                Paint {
                    colour: DISTINCT_COLOURS[number % DISTINCT_COLOURS.len()],
                    opacity: DISTINCT_OPACITIES[round % DISTINCT_OPACITIES.len()],
                }
            }
            Self::Excluded => Paint {
                colour: "#808080",
                opacity: 0.12,
            },
        }
    }
}

impl EdgeKind {
    /// The class by which a style sheet finds the edge.
    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Plain | Self::Listed => "plain",
            Self::True => "true",
            Self::False => "false",
            Self::Back => "back",
            Self::Dashed => "dashed",
            Self::Faint => "faint",
        }
    }

    pub(super) fn colour(self) -> &'static str {
        match self {
            Self::Plain | Self::Dashed | Self::Listed | Self::Faint => OUTLINE,
            Self::True => "#1a7f37",
            Self::False => "#cf222e",
            Self::Back => "#0969da",
        }
    }

    pub(super) fn is_dashed(self) -> bool {
        matches!(self, Self::Back | Self::Dashed)
    }
}

/// Text for SVG and for DOT's HTML labels. XML has no way to write most control characters.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' => escaped += &format!("&#{};", u32::from(character)),
            '\t' => escaped.push(' '),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
