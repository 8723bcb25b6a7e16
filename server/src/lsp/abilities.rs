//! What the client can do, and what the server offers.

use std::path::PathBuf;

use glassc_syntax::Encoding;
use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::views::COMMANDS;
use super::workspace::Key;

pub(super) struct Abilities {
    pub(super) encoding: Encoding,
    pub(super) roots: Vec<PathBuf>,
    pub(super) watches_files: bool,
    pub(super) refreshes_hints: bool,
    pub(super) shows_documents: bool,
    pub(super) takes_snippets: bool,
    /// The client defines the commands that show views, and `glassc.run`.
    pub(super) has_commands: bool,
    pub(super) library_uris: bool,
}

impl Abilities {
    pub(super) fn of(params: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let can = |pointer| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let option = |name| {
            params
                .initialization_options
                .as_ref()
                .is_some_and(|options| options[name] == true)
        };
        let offered = capabilities
            .pointer("/general/positionEncodings")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let prefers_utf8 = offered
            .filter_map(Value::as_str)
            .find(|name| matches!(*name, "utf-8" | "utf-16"))
            == Some("utf-8");
        let folders = params
            .workspace_folders
            .iter()
            .flatten()
            .map(|folder| &folder.uri)
            .chain(&params.root_uri);
        let mut roots: Vec<_> = folders
            .filter_map(|uri| Key::of(uri).path().map(PathBuf::from))
            .collect();
        roots.dedup();
        Self {
            encoding: if prefers_utf8 {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            roots,
            watches_files: can("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_hints: can("/workspace/inlayHint/refreshSupport"),
            shows_documents: can("/window/showDocument/support"),
            takes_snippets: can("/textDocument/completion/completionItem/snippetSupport"),
            has_commands: option("clientCommands"),
            library_uris: option("libraryUris"),
        }
    }

    pub(super) fn offer(&self) -> ServerCapabilities {
        let commands = COMMANDS.map(|(name, ..)| name.to_owned()).into();
        let characters = |all: &str| Some(all.chars().map(String::from).collect());
        let tokens = SemanticTokensOptions {
            legend: super::navigation::token_legend(),
            range: Some(true),
            full: Some(SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        ServerCapabilities {
            position_encoding: Some(if self.encoding == Encoding::Utf8 {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(TextDocumentSyncCapability::Options(
                TextDocumentSyncOptions {
                    open_close: Some(true),
                    change: Some(TextDocumentSyncKind::INCREMENTAL),
                    save: Some(TextDocumentSyncSaveOptions::Supported(true)),
                    ..TextDocumentSyncOptions::default()
                },
            )),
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
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            code_action_provider: Some(true.into()),
            execute_command_provider: (!self.has_commands).then(|| ExecuteCommandOptions {
                commands,
                ..Default::default()
            }),
            ..ServerCapabilities::default()
        }
    }
}
