//! What the server offers to a client, in its answer to `initialize`.

use glassc_syntax::Encoding;
use tower_lsp::lsp_types::*;

use super::commands::view_commands;
use super::semantic_tokens::token_legend;
use crate::lsp::client::abilities::Abilities;
use crate::lsp::client::forms::APPLY_EDIT;

impl Abilities {
    fn offer_rename(&self) -> OneOf<bool, RenameOptions> {
        if !self.prepares_renames {
            return OneOf::Left(true);
        }
        OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })
    }

    fn offer_commands(&self) -> Option<ExecuteCommandOptions> {
        let mut commands = Vec::new();
        if !self.has_commands {
            commands.extend(view_commands().map(String::from));
        }
        if self.forms.applies_edits && !self.forms.action_literals {
            commands.push(APPLY_EDIT.into());
        }

        (!commands.is_empty()).then(|| ExecuteCommandOptions {
            commands,
            ..Default::default()
        })
    }

    pub(crate) fn offer(&self) -> ServerCapabilities {
        let characters = |all: &str| Some(all.chars().map(String::from).collect());
        let tokens = SemanticTokensOptions {
            legend: token_legend(),
            range: Some(true),
            full: Some(SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        let encoding = if self.encoding == Encoding::Utf8 {
            PositionEncodingKind::UTF8
        } else {
            PositionEncodingKind::UTF16
        };
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..TextDocumentSyncOptions::default()
        };

        ServerCapabilities {
            position_encoding: Some(encoding),
            text_document_sync: Some(TextDocumentSyncCapability::Options(sync)),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            document_range_formatting_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            declaration_provider: Some(DeclarationCapability::Simple(true)),
            type_definition_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            call_hierarchy_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            semantic_tokens_provider: Some(tokens.into()),
            code_lens_provider: Some(CodeLensOptions {
                resolve_provider: None,
            }),
            completion_provider: Some(CompletionOptions {
                trigger_characters: characters(".>#<\"/"),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: characters("(,"),
                retrigger_characters: characters(")"),
                ..Default::default()
            }),
            rename_provider: Some(self.offer_rename()),
            code_action_provider: Some(true.into()),
            execute_command_provider: self.offer_commands(),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
            ..ServerCapabilities::default()
        }
    }
}
