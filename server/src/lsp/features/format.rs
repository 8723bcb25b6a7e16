//! Formatting, for a document and for a range.

use tower_lsp::lsp_types::{FormattingOptions, Range, TextEdit};

use crate::config::FormatSettings;
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn format(
        &self,
        range: Option<Range>,
        options: &FormattingOptions,
    ) -> Vec<TextEdit> {
        let indent = u8::try_from(options.tab_size)
            .ok()
            .filter(|&columns| columns > 0);
        let editor = FormatSettings {
            indent,
            tabs: Some(!options.insert_spaces),
            width: None,
        };

        let range = range.map(|range| self.file_range(range));
        let edits = self.language().format(self.file(), range, editor);
        edits.into_iter().map(|edit| self.edit(edit)).collect()
    }
}
