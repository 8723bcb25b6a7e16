//! The forms that compiler courses use.

use super::View;

pub(super) const VIEWS: &[View] = &[];
