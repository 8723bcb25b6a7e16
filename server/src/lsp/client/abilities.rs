//! What the client can do.

use glassc_syntax::Encoding;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Request;
use tower_lsp::lsp_types::*;

use super::forms::Forms;

/// Hides the client's capabilities from tower-lsp in their own field `experimental`, which holds
/// any JSON. It would refuse `initialize` over one value of an enumeration that it does not know,
/// and the protocol forbids that.
pub(crate) fn shield(initialize: Request) -> Request {
    let (method, id, mut params) = initialize.into_parts();
    if let Some(Value::Object(fields)) = &mut params {
        let announced = fields.remove("capabilities");
        fields.insert("capabilities".into(), json!({ "experimental": announced }));
        fields.remove("trace");
    }

    let request = Request::build(method).params(params.unwrap_or_default());
    match id {
        Some(id) => request.id(id).finish(),
        None => request.finish(),
    }
}

/// A part of what the client has said of itself. Its methods take JSON pointers.
#[derive(Clone, Copy)]
pub(crate) struct Announced<'a>(&'a Value);

impl Announced<'_> {
    pub(crate) fn part(self, pointer: &str) -> Self {
        Self(self.0.pointer(pointer).unwrap_or(&Value::Null))
    }

    pub(crate) fn has(self, pointer: &str) -> bool {
        !self.part(pointer).0.is_null()
    }

    pub(crate) fn can(self, pointer: &str) -> bool {
        self.value(pointer)
    }

    pub(crate) fn value<T: DeserializeOwned + Default>(self, pointer: &str) -> T {
        T::deserialize(self.part(pointer).0).unwrap_or_default()
    }

    pub(crate) fn prefers_markdown(self, pointer: &str) -> bool {
        let formats: Vec<String> = self.value(pointer);
        let is_known = |format: &&String| matches!(format.as_str(), "markdown" | "plaintext");
        formats
            .iter()
            .find(is_known)
            .is_some_and(|format| format == "markdown")
    }

    fn encoding(self) -> Encoding {
        let offered: Vec<String> = self.value("/general/positionEncodings");
        let known = |name: &String| match name.as_str() {
            "utf-8" => Some(Encoding::Utf8),
            "utf-16" => Some(Encoding::Utf16),
            _ => None,
        };
        offered.iter().find_map(known).unwrap_or(Encoding::Utf16)
    }
}

pub(crate) struct Abilities {
    pub(crate) encoding: Encoding,
    pub(crate) forms: Forms,
    pub(crate) watches_files: bool,
    pub(crate) takes_relative_patterns: bool,
    pub(crate) answers_configuration: bool,
    pub(crate) registers_configuration: bool,
    pub(crate) refreshes_hints: bool,
    pub(crate) refreshes_tokens: bool,
    pub(crate) refreshes_lenses: bool,
    pub(crate) shows_documents: bool,
    pub(crate) shows_progress: bool,
    pub(crate) takes_snippets: bool,
    pub(crate) takes_versioned_edits: bool,
    pub(crate) prepares_renames: bool,
    /// The client has sent `initializationOptions` with something in them.
    pub(crate) has_options: bool,
    /// The client defines the commands that show views, and `glassc.run`.
    pub(crate) has_commands: bool,
    pub(crate) library_uris: bool,
    pub(crate) wants_includes: bool,
}

impl Abilities {
    /// `params` have been through [`shield`].
    pub(crate) fn of(params: &InitializeParams) -> Self {
        let capabilities = params.capabilities.experimental.clone().unwrap_or_default();
        let client = Announced(&capabilities);
        let workspace = client.part("/workspace");
        let text = client.part("/textDocument");
        let options = Announced(
            params
                .initialization_options
                .as_ref()
                .unwrap_or(&Value::Null),
        );

        Self {
            encoding: client.encoding(),
            forms: Forms::of(&client),
            watches_files: workspace.can("/didChangeWatchedFiles/dynamicRegistration"),
            takes_relative_patterns: workspace.can("/didChangeWatchedFiles/relativePatternSupport"),
            answers_configuration: workspace.can("/configuration"),
            registers_configuration: workspace.can("/didChangeConfiguration/dynamicRegistration"),
            refreshes_hints: workspace.can("/inlayHint/refreshSupport"),
            refreshes_tokens: workspace.can("/semanticTokens/refreshSupport"),
            refreshes_lenses: workspace.can("/codeLens/refreshSupport"),
            shows_documents: client.can("/window/showDocument/support"),
            shows_progress: client.can("/window/workDoneProgress"),
            takes_snippets: text.can("/completion/completionItem/snippetSupport"),
            takes_versioned_edits: workspace.can("/workspaceEdit/documentChanges"),
            prepares_renames: text.can("/rename/prepareSupport"),
            has_options: options.0.as_object().is_some_and(|all| !all.is_empty()),
            has_commands: options.can("/clientCommands"),
            library_uris: options.can("/libraryUris"),
            wants_includes: options.can("/includeNotifications"),
        }
    }
}
