//! The protocol's standard messages. Each handler only translates; `ide` computes.

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::Server;
use super::abilities::Abilities;
use super::convert::markdown;
use super::reader::Snapshot;
use super::workspace::Key;
use crate::config::Settings;
use crate::ide;

impl Server {
    /// A document that is not open has nothing to say.
    async fn ask<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        work: impl Fn(&Snapshot) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let key = Key::of(&document.uri);
        if self.0.workspace.documents.contains_key(&key) { self.0.read(&key, work).await } else { Ok(None) }
    }

    async fn ask_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        work: impl Fn(&Snapshot, u32) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        self.ask(&at.text_document, move |snapshot| work(snapshot, snapshot.offset(at.position))).await
    }

    fn take_settings(&self, value: &Value) {
        let (settings, faults) = Settings::from_json(value.get("glassc").unwrap_or(value));
        let root = self.0.abilities().roots.first().cloned().unwrap_or_default();
        self.0.workspace.set_editor_settings(settings.relative_to(&root));
        for fault in faults {
            let client = self.0.client.clone();
            tokio::spawn(async move { client.show_message(MessageType::WARNING, format!("glassc: {fault}")).await });
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = self.0.abilities.get_or_init(|| Abilities::of(&params)).offer();
        self.take_settings(&params.initialization_options.unwrap_or_default());
        let server_info = ServerInfo { name: "glassc".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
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
        let (key, version) = (Key::of(&params.text_document.uri), params.text_document.version);
        let is_included = self.0.workspace.change(&key, version, params.content_changes, self.0.abilities().encoding);
        self.0.publish_change(key, is_included);
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.ask(&params.text_document, move |snapshot| Some(snapshot.format(None, &params.options))).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.ask(&params.text_document, move |snapshot| Some(snapshot.format(Some(params.range), &params.options)))
            .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(&params.text_document, move |snapshot| Some(snapshot.hints(params.range))).await
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.0.reload();
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let key = Key::of(&params.text_document.uri);
        let is_included = self.0.workspace.close(&key);
        self.0.jobs.remove(&key);
        self.0.publish_change(key, is_included);
        self.0.client.publish_diagnostics(params.text_document.uri, Vec::new(), None).await;
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let hover = |snapshot: &Snapshot, offset| {
            let ide::hover::Hover { range, parts } = ide::hover::hover(snapshot.file(), offset)?;
            Some(Hover {
                contents: HoverContents::Markup(markdown(parts.join("\n\n"))),
                range: Some(snapshot.range(range)),
            })
        };
        self.ask_at(params.text_document_position_params, hover).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.show(params).await
    }
}
