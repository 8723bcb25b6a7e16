//! The protocol's standard messages, one method for each.
//!
//! A handler only passes its message on. A notification changes `state`, and a request runs one of
//! the `features` on a snapshot of its document.

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::Server;
use super::client::abilities::Abilities;
use super::client::forms::APPLY_EDIT;
use super::state::reader::{Snapshot, apart};
use super::state::uris::Folder;
use super::state::workspace::{Document, Key};

/// How many keys may overtake one request for completions. Few words are longer.
const MOST_COMPLETION_ATTEMPTS: usize = 32;

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = self
            .shared
            .abilities
            .get_or_init(|| Abilities::of(&params))
            .offer();

        if let Some(id) = params.process_id {
            super::end_with_process(id);
        }
        self.shared
            .workspace
            .change_roots(first_folders(&params), &[]);
        self.shared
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
        tokio::spawn(self.shared.clone().watch_workspace());
        tokio::spawn(self.shared.clone().keep_index_current());
        if !self.shared.abilities().has_options {
            tokio::spawn(self.shared.clone().subscribe_to_settings());
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.is_object() {
            self.shared.take_settings(&params.settings);
        } else {
            tokio::spawn(self.shared.clone().pull_settings());
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        self.shared
            .workspace
            .change_roots(folders(&added), &folders(&removed));
        self.shared.reconfigure();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.shared.reload();
        self.shared.doubt_index();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.shared.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.shared.change(params);
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.shared.reload();
        self.shared.doubt_index();
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.shared.close(&Key::of(&params.text_document.uri));
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.shared.check_disk(&Key::of(&params.text_document.uri));
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.format(None, &params.options))
        })
        .await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.shared.check_disk(&Key::of(&params.text_document.uri));
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.format(Some(params.range), &params.options))
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.shared
            .note_shown(&Key::of(&params.text_document.uri), params.range);
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.hints(params.range))
        })
        .await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let position = params.text_document_position_params;
        self.ask_at(position, Snapshot::hover).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let position = params.text_document_position_params;
        self.ask_at(position, Snapshot::definition).await
    }

    async fn goto_declaration(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let position = params.text_document_position_params;
        self.ask_at(position, Snapshot::declaration).await
    }

    async fn goto_type_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let position = params.text_document_position_params;
        self.ask_at(position, Snapshot::type_definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let find = move |snapshot: &Snapshot, offset| snapshot.references(offset, params.context);
        self.ask_at(params.text_document_position, find).await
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
        self.ask(&params.text_document, |snapshot| {
            Some(snapshot.document_symbols())
        })
        .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let shared = self.shared.clone();
        apart(move || Some(shared.workspace_symbols(&params.query))).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        let position = params.text_document_position_params;
        self.ask_at(position, Snapshot::prepare_call_hierarchy)
            .await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.ask_about(params.item, Snapshot::incoming_calls).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.ask_about(params.item, Snapshot::outgoing_calls).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask(&params.text_document, |snapshot| Some(snapshot.folds()))
            .await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.ask(&params.text_document, move |snapshot| {
            params
                .positions
                .iter()
                .map(|&position| snapshot.selection(position))
                .collect()
        })
        .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.ask(&params.text_document, |snapshot| {
            Some(snapshot.semantic_tokens(None).into())
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.ask(&params.text_document, move |snapshot| {
            Some(snapshot.semantic_tokens(Some(params.range)).into())
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.ask(&params.text_document, |snapshot| Some(snapshot.lenses()))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let trigger = params.context.and_then(|context| context.trigger_character);

        // An editor asks once for a word, and filters the list as the word grows. If the next key
        // cancelled the request, a quick typist would get no list at all. So it starts again.
        for _ in 0..MOST_COMPLETION_ATTEMPTS {
            let trigger = trigger.clone();
            let complete =
                move |snapshot: &Snapshot, offset| snapshot.completions(offset, trigger.as_deref());

            match self
                .ask_at(params.text_document_position.clone(), complete)
                .await
            {
                Err(error) if error.code == ErrorCode::ContentModified => {}
                answer => return answer,
            }
        }
        Err(Error::content_modified())
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let position = params.text_document_position_params;
        self.ask_at(position, Snapshot::signature_help).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.shared.check_disk(&Key::of(&params.text_document.uri));
        let prepare = |snapshot: &Snapshot, offset| Some(snapshot.prepare_rename(offset));
        self.ask_at(params, prepare).await?.transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        if !self.serves(&Key::of(&params.text_document_position.text_document.uri)) {
            return Ok(None);
        }
        self.shared.rename(params).await.map(Some)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.shared.check_disk(&Key::of(&params.text_document.uri));
        self.ask(&params.text_document.clone(), move |snapshot| {
            Some(snapshot.code_actions(&params))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        if params.command == APPLY_EDIT {
            return self.shared.apply_edit(&params.arguments).map(|()| None);
        }
        self.show(params).await
    }
}

impl Server {
    /// The header of a source file, or the source file of a header. The request is clangd's.
    pub(super) async fn counterpart(&self, params: TextDocumentIdentifier) -> Result<Option<Url>> {
        self.ask(&params, Snapshot::counterpart).await
    }

    fn serves(&self, key: &Key) -> bool {
        let document = self.shared.workspace.documents.get(key);
        document.is_some_and(|document| document.is_source())
    }

    /// Runs `work` on a snapshot. The answer is `null` unless the document is an open source file.
    async fn ask<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        work: impl Fn(&Snapshot) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let key = Key::of(&document.uri);
        if self.serves(&key) {
            self.shared.read(&key, work).await
        } else {
            Ok(None)
        }
    }

    /// The same, for a request about one position. `work` gets it as an offset.
    async fn ask_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        work: impl Fn(&Snapshot, u32) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        self.shared
            .note_pointed_at(&Key::of(&at.text_document.uri), at.position);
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
        let key = Key::of(&item.uri);
        let position = item.selection_range.start;
        let work = move |snapshot: &Snapshot| work(snapshot, snapshot.offset(position));
        if self.serves(&key) {
            return self.shared.read(&key, work).await;
        }

        let shared = self.shared.clone();
        apart(move || {
            let (db, document) = Document::from_disk(item.uri, &shared.other_files())?;
            work(&Snapshot {
                db,
                document,
                shared,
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
