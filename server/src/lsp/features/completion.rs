//! Help while typing: completion, and the signature of the function that is being called.

use tower_lsp::lsp_types::*;

use crate::ide::completion::Item;
use crate::ide::outline::Kind;
use crate::lsp::convert::markdown;
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    /// `trigger` is the character that made the editor ask, if one did.
    pub(crate) fn completions(
        &self,
        offset: u32,
        trigger: Option<&str>,
    ) -> Option<CompletionResponse> {
        let mut found = self.language().completions(self.file(), offset)?;
        if !self.shared.abilities().takes_snippets {
            found.items.retain(|item| item.kind != Kind::Snippet);
        }

        // VS Code goes on naming the character that opened a list while later words are typed.
        let file = self.file();
        let before_cursor = &file.text()[..offset as usize];
        let trigger = trigger.filter(|character| before_cursor.ends_with(character));
        if trigger.is_some_and(|character| !opens_list(character, &found.items)) {
            return None;
        }

        let replaced = self.range(found.range);
        let additional_edits = found.also.map(|edit| vec![self.edit(edit)]);
        let items = found
            .items
            .into_iter()
            .enumerate()
            .map(|(rank, item)| CompletionItem {
                sort_text: Some(format!("{rank:03}")),
                additional_text_edits: additional_edits.clone(),
                ..self.completion_item(item, replaced)
            });

        let list = CompletionList {
            is_incomplete: found.is_incomplete,
            items: items.collect(),
        };
        Some(self.forms().completions(list.into()))
    }

    fn completion_item(&self, item: Item, replaced: Range) -> CompletionItem {
        let label = item.label.to_string();
        let inserted = match item.snippet {
            Some(snippet) if self.shared.abilities().takes_snippets => snippet,
            _ => label.clone(),
        };

        CompletionItem {
            label,
            kind: Some(item_kind(item.kind)),
            detail: item.detail,
            documentation: item.documentation.map(documentation),
            insert_text_format: (item.kind == Kind::Snippet).then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(replaced, inserted).into()),
            ..CompletionItem::default()
        }
    }

    pub(crate) fn signature_help(&self, offset: u32) -> Option<SignatureHelp> {
        let help = self.language().signature_help(self.file(), offset)?;

        // A parameter is given by its place in the label, in UTF-16 units.
        let units_before = |byte: usize| help.label[..byte].encode_utf16().count() as u32;
        let parameters = help.parameters.iter().map(|bytes| ParameterInformation {
            label: ParameterLabel::LabelOffsets([bytes.start, bytes.end].map(units_before)),
            documentation: None,
        });

        let active_parameter = Some(help.active as u32);
        let signature = SignatureInformation {
            parameters: Some(parameters.collect()),
            label: help.label,
            documentation: help.documentation.map(documentation),
            active_parameter,
        };
        Some(self.forms().signature_help(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter,
        }))
    }
}

/// Whether typing `trigger` should open the list. `p->` and `#include <sys/` should, but `a >` and
/// `a /` should not.
fn opens_list(trigger: &str, items: &[Item]) -> bool {
    let is_field_or_header = |item: &Item| matches!(item.kind, Kind::Field | Kind::Header);
    trigger == "#" || items.iter().all(is_field_or_header)
}

fn documentation(text: String) -> Documentation {
    Documentation::MarkupContent(markdown(text))
}

fn item_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Function => CompletionItemKind::FUNCTION,
        Kind::Variable | Kind::Parameter => CompletionItemKind::VARIABLE,
        Kind::Constant | Kind::Macro => CompletionItemKind::CONSTANT,
        Kind::Record => CompletionItemKind::STRUCT,
        Kind::Enum => CompletionItemKind::ENUM,
        Kind::Enumerator => CompletionItemKind::ENUM_MEMBER,
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Type => CompletionItemKind::CLASS,
        Kind::Label => CompletionItemKind::REFERENCE,
        Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::Header => CompletionItemKind::FILE,
        Kind::Snippet => CompletionItemKind::SNIPPET,
    }
}
