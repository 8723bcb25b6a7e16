//! The protocol's standard messages. Each handler only translates; `ide` computes.

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::Server;
use super::abilities::Abilities;
use super::edits::APPLY_EDIT;
use super::navigation::symbol_information;
use super::reader::{Snapshot, apart};
use super::uris::Folder;
use super::workspace::{Document, Key};
use crate::ide::{self, navigation};

impl Server {
    fn serves(&self, key: &Key) -> bool {
        let document = self.0.workspace.documents.get(key);
        document.is_some_and(|document| document.is_source())
    }

    /// A document that is not open, or no source file, has nothing to say.
    async fn ask<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        work: impl Fn(&Snapshot) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let key = Key::of(&document.uri);
        if self.serves(&key) {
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
        if self.serves(&key) {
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
}

fn folders(listed: &[WorkspaceFolder]) -> Vec<Folder> {
    let on_disk = |folder: &WorkspaceFolder| Folder::of(&folder.uri);
    listed.iter().filter_map(on_disk).collect()
}

/// `workspaceFolders`, and the two older ways to name a single one.
fn first_folders(params: &InitializeParams) -> Vec<Folder> {
    let mut all = folders(params.workspace_folders.as_deref().unwrap_or_default());
    all.extend(params.root_uri.as_ref().and_then(Folder::of));

    #[expect(deprecated, reason = "old clients send nothing else")]
    if all.is_empty() {
        all.extend(
            params
                .root_path
                .iter()
                .map(|path| Folder::at(path.as_ref())),
        );
    }
    all
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = self
            .0
            .abilities
            .get_or_init(|| Abilities::of(&params))
            .offer();
        if let Some(id) = params.process_id {
            super::end_with_process(id);
        }
        self.0.workspace.change_roots(first_folders(&params), &[]);
        self.0
            .take_settings(&params.initialization_options.unwrap_or_default());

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
        tokio::spawn(self.0.clone().watch_workspace());
        if !self.0.abilities().has_options {
            tokio::spawn(self.0.clone().subscribe_to_settings());
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.is_object() {
            self.0.take_settings(&params.settings);
        } else {
            tokio::spawn(self.0.clone().pull_settings());
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        self.0
            .workspace
            .change_roots(folders(&added), &folders(&removed));
        self.0.reconfigure();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.0.reload();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.0.change(params);
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.0.check_disk(&Key::of(&params.text_document.uri));
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.format(None, &params.options))
        })
        .await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.0.check_disk(&Key::of(&params.text_document.uri));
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
        self.0.close(&Key::of(&params.text_document.uri));
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let hover = |snapshot: &Snapshot, offset| {
            let ide::hover::Hover { range, parts } = ide::hover::hover(snapshot.file(), offset)?;
            Some(Hover {
                contents: snapshot.forms().hover(parts.join("\n\n")),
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
                    .map(|symbol| shared.abilities().forms.workspace_symbol(symbol))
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
        self.ask(&params.text_document, |snapshot| {
            Some(snapshot.forms().folds(snapshot.folds()))
        })
        .await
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
        self.ask_at(params.text_document_position, move |snapshot, offset| {
            let found = snapshot.completions(offset, trigger.as_deref())?;
            Some(snapshot.forms().completions(found))
        })
        .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.ask_at(params.text_document_position_params, |snapshot, offset| {
            Some(
                snapshot
                    .forms()
                    .signature_help(snapshot.signature_help(offset)?),
            )
        })
        .await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.0.check_disk(&Key::of(&params.text_document.uri));
        self.ask_at(params, |it, offset| Some(it.prepare_rename(offset)))
            .await?
            .transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        if !self.serves(&Key::of(&params.text_document_position.text_document.uri)) {
            return Ok(None);
        }
        self.0.rename(params).await.map(Some)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.0.check_disk(&Key::of(&params.text_document.uri));
        self.ask(&params.text_document.clone(), move |snapshot| {
            Some(snapshot.offer(snapshot.code_actions(&params)))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        if params.command == APPLY_EDIT {
            return self.0.apply_edit(&params.arguments).map(|()| None);
        }
        self.show(params).await
    }
}
