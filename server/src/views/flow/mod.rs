//! Views of the IR and its analyses.

use super::View;

pub(super) const VIEWS: &[View] = &[];
