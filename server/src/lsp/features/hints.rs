//! Inlay hints: those of the compiler, and the counts of the last run.

use glassc_syntax::FileRange;
use tower_lsp::lsp_types::{InlayHint, InlayHintKind, InlayHintTooltip, Range};

use crate::config::HintKind;
use crate::ide::hints::{Hint, Padding};
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn hints(&self, range: Range) -> Vec<InlayHint> {
        let file = self.file();
        let range = self.file_range(range);
        let mut hints = self.language().hints(file, range);

        if let Some(profile) = &self.document.profile
            && file.settings.shows(HintKind::Counts)
        {
            for (end, label) in profile.hints(range) {
                hints.push(Hint::after(HintKind::Counts, end, label));
            }
        }
        hints
            .into_iter()
            .map(|hint| self.inlay_hint(hint))
            .collect()
    }

    fn inlay_hint(&self, hint: Hint) -> InlayHint {
        let kind = match hint.kind {
            HintKind::Parameters => Some(InlayHintKind::PARAMETER),
            HintKind::Conversions | HintKind::Locations => Some(InlayHintKind::TYPE),
            _ => None,
        };

        InlayHint {
            position: self.range(FileRange::empty(hint.offset)).start,
            label: hint.label.into(),
            kind,
            text_edits: None,
            tooltip: hint.tooltip.map(InlayHintTooltip::String),
            padding_left: (hint.padding == Padding::Before).then_some(true),
            padding_right: (hint.padding == Padding::After).then_some(true),
            data: None,
        }
    }
}
