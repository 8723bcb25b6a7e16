//! Code actions: quick fixes, refactorings, and the commands that show a view.

use tower_lsp::lsp_types::*;

use super::commands::VIEW_COMMANDS;
use super::edits::Versions;
use crate::ide::actions::{self, Action, Kind};
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn code_actions(&self, params: &CodeActionParams) -> CodeActionResponse {
        let selection = self.file_range(params.range);
        let mut offered: Vec<_> = actions::actions(self.file(), selection)
            .into_iter()
            .map(|action| self.code_action(action))
            .collect();

        if self.offers_views(&params.context, selection.start) {
            offered.extend(VIEW_COMMANDS.map(|command| CodeAction {
                title: command.title.into(),
                command: Some(self.command(command.title, command.name, params.range.start)),
                ..CodeAction::default()
            }));
        }

        if let Some(wanted) = &params.context.only {
            offered.retain(|action| wanted.iter().any(|kind| is_of_kind(action, kind)));
        }
        offered
            .into_iter()
            .filter_map(|action| self.forms().code_action(action))
            .collect()
    }

    fn code_action(&self, action: Action) -> CodeAction {
        let uri = &self.document.uri;
        let edits = action.edits.into_iter().map(|edit| self.edit(edit));
        let edit = WorkspaceEdit::new([(uri.clone(), edits.collect())].into());
        let versions = Versions::from([(uri.clone(), self.document.version)]);

        let (kind, diagnostics) = match action.kind {
            Kind::Fix(diagnostic) => (
                CodeActionKind::QUICKFIX,
                Some(vec![self.diagnostic(&diagnostic)]),
            ),
            Kind::Extract => (CodeActionKind::REFACTOR_EXTRACT, None),
            Kind::Inline => (CodeActionKind::REFACTOR_INLINE, None),
        };
        CodeAction {
            title: action.title,
            kind: Some(kind),
            diagnostics,
            edit: Some(self.shared.with_versions(edit, &versions)),
            ..CodeAction::default()
        }
    }

    /// A client with its own commands gets these only when the user asks. Otherwise its light bulb
    /// would show on every line.
    fn offers_views(&self, context: &CodeActionContext, offset: u32) -> bool {
        let is_automatic = context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        if is_automatic && self.shared.abilities().has_commands {
            return false;
        }

        let file = self.file();
        crate::views::function_at(file.db, file.unit, offset).is_some()
    }
}

/// Kinds form a tree: an action of the kind `refactor.extract` is also of the kind `refactor`.
fn is_of_kind(action: &CodeAction, kind: &CodeActionKind) -> bool {
    let own_kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
    own_kind.starts_with(kind.as_str())
}
