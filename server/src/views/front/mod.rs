//! Views of the text and its tree.

use super::View;

pub(super) const VIEWS: &[View] = &[];
