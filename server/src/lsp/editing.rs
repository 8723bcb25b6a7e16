//! Translates the answers that help to write: completion, signature help, rename and code actions.

use std::collections::HashMap;

use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::convert::markdown;
use super::reader::{Snapshot, error};
use super::views::COMMANDS;
use crate::ide::outline::Kind;
use crate::ide::{actions, completion, rename, signature};

/// The protocol's `RequestFailed`, whose message editors show.
fn refusal(reason: String) -> Error {
    error(ErrorCode::ServerError(-32803), reason)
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

impl Snapshot {
    /// `trigger` is the character that made the editor ask, if one did.
    pub(super) fn completions(
        &self,
        offset: u32,
        trigger: Option<&str>,
    ) -> Option<CompletionResponse> {
        let mut found = completion::complete(self.file(), offset)?;
        if !self.shared.abilities().takes_snippets {
            found.items.retain(|item| item.kind != Kind::Snippet);
        }

        // `a >` and `a /` are no reason for a list.
        let is_narrow = |it: &completion::Item| matches!(it.kind, Kind::Field | Kind::Header);
        if trigger.is_some_and(|it| it != "#") && !found.items.iter().all(is_narrow) {
            return None;
        }
        let (range, also) = (
            self.range(found.range),
            found.also.map(|edit| vec![self.edit(edit)]),
        );
        let translate = |(rank, it): (usize, completion::Item)| {
            let snippet = it
                .snippet
                .filter(|_| self.shared.abilities().takes_snippets);
            CompletionItem {
                label: it.label.to_string(),
                kind: Some(item_kind(it.kind)),
                detail: it.detail,
                documentation: it
                    .documentation
                    .map(|text| Documentation::MarkupContent(markdown(text))),
                sort_text: Some(format!("{rank:03}")),
                insert_text_format: (it.kind == Kind::Snippet).then_some(InsertTextFormat::SNIPPET),
                text_edit: Some(TextEdit::new(range, snippet.unwrap_or(it.label.into())).into()),
                additional_text_edits: also.clone(),
                ..CompletionItem::default()
            }
        };
        Some(
            CompletionList {
                is_incomplete: found.is_incomplete,
                items: found.items.into_iter().enumerate().map(translate).collect(),
            }
            .into(),
        )
    }

    pub(super) fn signature_help(&self, offset: u32) -> Option<SignatureHelp> {
        let help = signature::help(self.file(), offset)?;
        let units = |at: usize| help.label[..at].encode_utf16().count() as u32;
        let parameter = |range: &std::ops::Range<usize>| ParameterInformation {
            label: ParameterLabel::LabelOffsets([range.start, range.end].map(units)),
            documentation: None,
        };
        let active_parameter = Some(help.active as u32);
        let signature = SignatureInformation {
            parameters: Some(help.parameters.iter().map(parameter).collect()),
            label: help.label,
            documentation: help
                .documentation
                .map(|text| Documentation::MarkupContent(markdown(text))),
            active_parameter,
        };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter,
        })
    }

    pub(super) fn prepare_rename(&self, offset: u32) -> Result<PrepareRenameResponse> {
        let (range, subject) = rename::prepare(self.file(), offset).map_err(refusal)?;
        Ok(PrepareRenameResponse::RangeWithPlaceholder {
            range: self.range(range),
            placeholder: subject.name.into(),
        })
    }

    pub(super) fn rename(&self, offset: u32, new: &str) -> Result<WorkspaceEdit> {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for place in self.locations(
            rename::rename(self.file(), &self.shared.other_files(), offset, new)
                .map_err(refusal)?,
        ) {
            changes
                .entry(place.uri)
                .or_default()
                .push(TextEdit::new(place.range, new.into()));
        }
        Ok(WorkspaceEdit::new(changes))
    }

    pub(super) fn code_actions(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let (file, selection) = (self.file(), self.file_range(params.range));
        let translate = |action: actions::Action| {
            let edits = action
                .edits
                .into_iter()
                .map(|edit| self.edit(edit))
                .collect();
            let (kind, diagnostics) = match action.kind {
                actions::Kind::Fix(diagnostic) => (
                    CodeActionKind::QUICKFIX,
                    Some(vec![self.diagnostic(&diagnostic)]),
                ),
                actions::Kind::Extract => (CodeActionKind::REFACTOR_EXTRACT, None),
                actions::Kind::Inline => (CodeActionKind::REFACTOR_INLINE, None),
            };
            let edit = Some(WorkspaceEdit::new(
                [(self.document.uri.clone(), edits)].into(),
            ));
            CodeAction {
                title: action.title,
                kind: Some(kind),
                diagnostics,
                edit,
                ..CodeAction::default()
            }
        };
        let mut all: Vec<_> = actions::actions(file, selection)
            .into_iter()
            .map(translate)
            .collect();
        // In a client with its own commands they would light the bulb on every line.
        let is_asked = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
            || !self.shared.abilities().has_commands;
        if is_asked && crate::views::function_at(file.db, file.unit, selection.start).is_some() {
            all.extend(COMMANDS.map(|(name, title, _)| CodeAction {
                title: title.into(),
                command: Some(self.command(title, name, params.range.start)),
                ..CodeAction::default()
            }));
        }
        let is_of = |action: &CodeAction, kind: &CodeActionKind| {
            action
                .kind
                .as_ref()
                .map_or("", |it| it.as_str())
                .starts_with(kind.as_str())
        };
        all.retain(|action| {
            params
                .context
                .only
                .as_ref()
                .is_none_or(|kinds| kinds.iter().any(|kind| is_of(action, kind)))
        });
        all
    }
}
