//! Views of the machine code.

use super::View;

pub(super) const VIEWS: &[View] = &[];
