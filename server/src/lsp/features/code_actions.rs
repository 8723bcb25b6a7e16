//! Code actions: quick fixes, refactorings, and the commands that show a view.

use glassc_syntax::Edit;
use tower_lsp::lsp_types::*;

use super::commands::has_own_command;
use super::edits::Versions;
use crate::languages::{Action, ActionKind};
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn code_actions(&self, params: &CodeActionParams) -> CodeActionResponse {
        let selection = self.file_range(params.range);
        let mut offered: Vec<_> = self
            .language()
            .actions(self.file(), selection)
            .into_iter()
            .map(|action| self.code_action(action))
            .collect();
        offered.extend(self.view_actions(&params.context, params.range.start));

        if let Some(wanted) = &params.context.only {
            offered.retain(|action| wanted.iter().any(|kind| is_of_kind(action, kind)));
        }
        offered
            .into_iter()
            .filter_map(|action| self.forms().code_action(action))
            .collect()
    }

    fn code_action(&self, action: Action) -> CodeAction {
        let (kind, diagnostics) = match action.kind {
            ActionKind::Fix(diagnostic) => (
                CodeActionKind::QUICKFIX,
                Some(vec![self.diagnostic(&diagnostic)]),
            ),
            ActionKind::Extract => (CodeActionKind::REFACTOR_EXTRACT, None),
            ActionKind::Inline => (CodeActionKind::REFACTOR_INLINE, None),
            ActionKind::Rewrite => (CodeActionKind::REFACTOR_REWRITE, None),
        };
        let (edit, disabled) = match action.edits {
            Ok(edits) => (Some(self.workspace_edit(edits)), None),
            Err(reason) => (None, Some(CodeActionDisabled { reason })),
        };

        CodeAction {
            title: action.title,
            kind: Some(kind),
            diagnostics,
            edit,
            disabled,
            ..CodeAction::default()
        }
    }

    fn workspace_edit(&self, edits: Vec<Edit>) -> WorkspaceEdit {
        let uri = &self.document.uri;
        let edits = edits.into_iter().map(|edit| self.edit(edit));
        let edit = WorkspaceEdit::new([(uri.clone(), edits.collect())].into());

        let versions = Versions::from([(uri.clone(), self.document.version)]);
        self.shared.with_versions(edit, &versions)
    }

    /// A client with its own commands has a menu of views. It gets only the main ones here, and only
    /// when the user asks. Otherwise its light bulb would show on every line.
    fn view_actions(&self, context: &CodeActionContext, position: Position) -> Vec<CodeAction> {
        let has_menu = self.shared.abilities().has_commands;
        if has_menu && context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC) {
            return Vec::new();
        }

        let offers = self
            .language()
            .view_offers(self.file(), self.offset(position));
        offers
            .into_iter()
            .filter(|offer| !has_menu || has_own_command(offer.view))
            .map(|offer| CodeAction {
                command: Some(self.view_command(&offer.title, offer.view, position)),
                title: offer.title,
                ..CodeAction::default()
            })
            .collect()
    }
}

/// Kinds form a tree: an action of the kind `refactor.extract` is also of the kind `refactor`.
fn is_of_kind(action: &CodeAction, kind: &CodeActionKind) -> bool {
    let own_kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
    own_kind.starts_with(kind.as_str())
}
