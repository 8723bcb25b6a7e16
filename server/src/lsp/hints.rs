//! Inlay hints.

use tower_lsp::lsp_types::{InlayHint, InlayHintKind, InlayHintTooltip, Range};

use super::reader::Snapshot;
use crate::config::HintKind;
use crate::ide::hints::{self, Hint, Padding};

impl Snapshot {
    pub(super) fn hints(&self, range: Range) -> Vec<InlayHint> {
        let (file, range) = (self.file(), self.file_range(range));
        let profile = self
            .document
            .profile
            .iter()
            .filter(|_| file.settings.shows(HintKind::Counts));
        let counts = profile
            .flat_map(|it| it.hints(range))
            .map(|(end, label)| Hint::after(HintKind::Counts, end, label));
        let convert = |Hint {
                           kind,
                           offset,
                           label,
                           tooltip,
                           padding,
                       }| InlayHint {
            position: self.range(glassc_syntax::FileRange::empty(offset)).start,
            label: label.into(),
            kind: match kind {
                HintKind::Parameters => Some(InlayHintKind::PARAMETER),
                HintKind::Conversions | HintKind::Locations => Some(InlayHintKind::TYPE),
                _ => None,
            },
            text_edits: None,
            tooltip: tooltip.map(InlayHintTooltip::String),
            padding_left: (padding == Padding::Before).then_some(true),
            padding_right: (padding == Padding::After).then_some(true),
            data: None,
        };
        hints::hints(file, range)
            .into_iter()
            .chain(counts)
            .map(convert)
            .collect()
    }
}
