//! The protocol's standard messages. Each handler only translates; `ide` computes.

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::Server;
use super::abilities::Abilities;
use super::convert::markdown;
use super::navigation::symbol_information;
use super::reader::{Snapshot, apart};
use super::workspace::{Document, Key};
use crate::config::Settings;
use crate::ide::{self, navigation};

impl Server {
    /// A document that is not open has nothing to say.
    async fn ask<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        work: impl Fn(&Snapshot) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let key = Key::of(&document.uri);
        if self.0.workspace.documents.contains_key(&key) {
            self.0.read(&key, work).await
        } else {
            Ok(None)
        }
    }

    async fn ask_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        work: impl Fn(&Snapshot, u32) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        self.ask(&at.text_document, move |snapshot| {
            work(snapshot, snapshot.offset(at.position))
        })
        .await
    }

    /// The call hierarchy leads into files that are not open.
    async fn ask_about<T: Send + 'static>(
        &self,
        item: CallHierarchyItem,
        work: fn(&Snapshot, u32) -> Option<T>,
    ) -> Result<Option<T>> {
        let (key, shared) = (Key::of(&item.uri), self.0.clone());
        let work =
            move |snapshot: &Snapshot| work(snapshot, snapshot.offset(item.selection_range.start));
        if shared.workspace.documents.contains_key(&key) {
            return shared.read(&key, work).await;
        }
        apart(move || {
            Document::from_disk(item.uri, &shared.other_files()).and_then(|(db, document)| {
                work(&Snapshot {
                    db,
                    document,
                    shared,
                })
            })
        })
        .await
    }

    fn take_settings(&self, value: &Value) {
        let (settings, faults) = Settings::from_json(value.get("glassc").unwrap_or(value));
        let root = self
            .0
            .abilities()
            .roots
            .first()
            .cloned()
            .unwrap_or_default();
        self.0
            .workspace
            .set_editor_settings(settings.relative_to(&root));
        for fault in faults {
            let client = self.0.client.clone();
            tokio::spawn(async move {
                client
                    .show_message(MessageType::WARNING, format!("glassc: {fault}"))
                    .await
            });
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = self
            .0
            .abilities
            .get_or_init(|| Abilities::of(&params))
            .offer();
        self.take_settings(&params.initialization_options.unwrap_or_default());
        let server_info = ServerInfo {
            name: "glassc".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        };
        Ok(InitializeResult {
            capabilities,
            server_info: Some(server_info),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        tokio::spawn(self.0.clone().watch_files());
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.is_object() {
            self.take_settings(&params.settings);
            self.0.reload();
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.0.reload();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let key = Key::of(&params.text_document.uri);
        let is_included = self.0.workspace.open(params.text_document);
        self.0.configure(&key);
        self.0.publish_change(key, is_included);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let (key, version) = (
            Key::of(&params.text_document.uri),
            params.text_document.version,
        );
        let is_included = self.0.workspace.change(
            &key,
            version,
            params.content_changes,
            self.0.abilities().encoding,
        );
        self.0.publish_change(key, is_included);
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.format(None, &params.options))
        })
        .await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.format(Some(params.range), &params.options))
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.hints(params.range))
        })
        .await
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.0.reload();
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let key = Key::of(&params.text_document.uri);
        let is_included = self.0.workspace.close(&key);
        self.0.jobs.remove(&key);
        crate::parallel::return_memory();
        self.0.publish_change(key, is_included);
        super::publish::send(params.text_document.uri, Vec::new(), None);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let hover = |snapshot: &Snapshot, offset| {
            let ide::hover::Hover { range, parts } = ide::hover::hover(snapshot.file(), offset)?;
            Some(Hover {
                contents: HoverContents::Markup(markdown(parts.join("\n\n"))),
                range: Some(snapshot.range(range)),
            })
        };
        self.ask_at(params.text_document_position_params, hover)
            .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let find = |it: &Snapshot, offset| {
            it.targets(navigation::definition(
                it.file(),
                &it.shared.other_files(),
                offset,
            ))
        };
        self.ask_at(params.text_document_position_params, find)
            .await
    }

    async fn goto_declaration(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.ask_at(params.text_document_position_params, |it, offset| {
            it.targets(navigation::declaration(it.file(), offset))
        })
        .await
    }

    async fn goto_type_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.ask_at(params.text_document_position_params, |it, offset| {
            it.targets(navigation::type_definition(it.file(), offset))
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.ask_at(params.text_document_position, move |it, offset| {
            it.references(offset, params.context.include_declaration)
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.ask_at(params.text_document_position_params, Snapshot::highlights)
            .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(&params.text_document, |it| Some(it.document_symbols()))
            .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let shared = self.0.clone();
        apart(move || {
            let found = shared.outlines.search(&shared.other_files(), &params.query);
            Some(
                found
                    .iter()
                    .filter_map(|(entry, at)| {
                        symbol_information(entry, shared.location(at.header.as_ref()?, at.range)?)
                    })
                    .collect(),
            )
        })
        .await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        let find = |it: &Snapshot, offset| {
            Some(vec![it.call_item(navigation::function_at(
                it.file(),
                &it.shared.other_files(),
                offset,
            )?)?])
        };
        self.ask_at(params.text_document_position_params, find)
            .await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.ask_about(params.item, |it, offset| {
            let found = navigation::callers(it.file(), &it.shared.other_files(), offset)?;
            Some(
                it.calls(found)
                    .map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges })
                    .collect(),
            )
        })
        .await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.ask_about(params.item, |it, offset| {
            let found = navigation::callees(it.file(), &it.shared.other_files(), offset)?;
            Some(
                it.calls(found)
                    .map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges })
                    .collect(),
            )
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask(&params.text_document, |it| Some(it.folds())).await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.ask(&params.text_document, move |it| {
            params
                .positions
                .iter()
                .map(|&at| it.selection(at))
                .collect()
        })
        .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.ask(&params.text_document, |it| {
            Some(it.semantic_tokens(None).into())
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.ask(&params.text_document, move |it| {
            Some(it.semantic_tokens(Some(params.range)).into())
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.ask(&params.text_document, |it| Some(it.lenses()))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let trigger = params.context.and_then(|context| context.trigger_character);
        self.ask_at(params.text_document_position, move |it, offset| {
            it.completions(offset, trigger.as_deref())
        })
        .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.ask_at(
            params.text_document_position_params,
            Snapshot::signature_help,
        )
        .await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.ask_at(params, |it, offset| Some(it.prepare_rename(offset)))
            .await?
            .transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.ask_at(params.text_document_position, move |it, offset| {
            Some(it.rename(offset, &params.new_name))
        })
        .await?
        .transpose()
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.ask(&params.text_document.clone(), move |it| {
            Some(it.code_actions(&params))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.show(params).await
    }
}
