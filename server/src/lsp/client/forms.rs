//! Fits an answer to the client. Each is first made in its richest form, and here loses what the
//! client has not announced.

use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::abilities::Announced;
use super::plain_text;

/// The command behind a code action, for a client that takes only commands.
pub(crate) const APPLY_EDIT: &str = "glassc.applyEdit";

/// The forms of answer that the client understands.
pub(crate) struct Forms {
    hover_markdown: bool,
    completion_markdown: bool,
    signature_markdown: bool,
    label_offsets: bool,
    active_parameter: bool,
    nested_symbols: bool,
    related_information: bool,
    /// An empty list of kinds stands for those of the protocol's first version.
    completion_kinds: Vec<CompletionItemKind>,
    document_symbol_kinds: Vec<SymbolKind>,
    workspace_symbol_kinds: Vec<SymbolKind>,
    diagnostic_tags: Vec<DiagnosticTag>,
    most_folds: Option<usize>,
    disabled_actions: bool,
    pub(crate) action_literals: bool,
    pub(crate) applies_edits: bool,
}

impl Forms {
    pub(crate) fn of(client: &Announced) -> Self {
        let text = client.part("/textDocument");
        let signature = text.part("/signatureHelp/signatureInformation");
        let applies_edits = client.can("/workspace/applyEdit");

        // A client that lists its abilities but leaves this request out, and sends it all the same,
        // has no other way to take an edit than in a literal.
        let passes_over_actions = text.has("") && !text.has("/codeAction") && !applies_edits;

        Self {
            hover_markdown: text.prefers_markdown("/hover/contentFormat"),
            completion_markdown: text
                .prefers_markdown("/completion/completionItem/documentationFormat"),
            signature_markdown: signature.prefers_markdown("/documentationFormat"),
            label_offsets: signature.can("/parameterInformation/labelOffsetSupport"),
            active_parameter: signature.can("/activeParameterSupport"),
            nested_symbols: text.can("/documentSymbol/hierarchicalDocumentSymbolSupport"),
            related_information: text.can("/publishDiagnostics/relatedInformation"),
            completion_kinds: text.value("/completion/completionItemKind/valueSet"),
            document_symbol_kinds: text.value("/documentSymbol/symbolKind/valueSet"),
            workspace_symbol_kinds: client.value("/workspace/symbol/symbolKind/valueSet"),
            diagnostic_tags: text.value("/publishDiagnostics/tagSupport/valueSet"),
            most_folds: text.value("/foldingRange/rangeLimit"),
            disabled_actions: text.can("/codeAction/disabledSupport"),
            action_literals: text.has("/codeAction/codeActionLiteralSupport")
                || passes_over_actions,
            applies_edits,
        }
    }

    pub(crate) fn fit_diagnostic(&self, diagnostic: &mut Diagnostic) {
        if !self.related_information {
            diagnostic.related_information = None;
        }
        diagnostic
            .tags
            .take_if(|tags| tags.iter().any(|tag| !self.diagnostic_tags.contains(tag)));
    }

    pub(crate) fn hover(&self, markdown: String) -> HoverContents {
        HoverContents::Markup(if self.hover_markdown {
            crate::lsp::convert::markdown(markdown)
        } else {
            MarkupContent {
                kind: MarkupKind::PlainText,
                value: plain_text::from_markdown(&markdown),
            }
        })
    }

    pub(crate) fn completions(&self, mut response: CompletionResponse) -> CompletionResponse {
        let (CompletionResponse::Array(items)
        | CompletionResponse::List(CompletionList { items, .. })) = &mut response;

        for item in items {
            fit_documentation(&mut item.documentation, self.completion_markdown);
            item.kind = item
                .kind
                .map(|kind| completion_kind(kind, &self.completion_kinds));
        }
        response
    }

    pub(crate) fn signature_help(&self, mut help: SignatureHelp) -> SignatureHelp {
        for signature in &mut help.signatures {
            fit_documentation(&mut signature.documentation, self.signature_markdown);
            if !self.active_parameter {
                signature.active_parameter = None;
            }
            if !self.label_offsets {
                spell_out_parameters(signature);
            }
        }
        help
    }

    pub(crate) fn document_symbols(
        &self,
        uri: &Url,
        mut symbols: Vec<DocumentSymbol>,
    ) -> DocumentSymbolResponse {
        self.fit_symbol_kinds(&mut symbols);
        if self.nested_symbols {
            return symbols.into();
        }

        let mut flat = Vec::new();
        flatten(uri, &symbols, None, &mut flat);
        flat.into()
    }

    fn fit_symbol_kinds(&self, symbols: &mut [DocumentSymbol]) {
        for symbol in symbols {
            symbol.kind = symbol_kind(symbol.kind, &self.document_symbol_kinds);
            self.fit_symbol_kinds(symbol.children.as_deref_mut().unwrap_or_default());
        }
    }

    pub(crate) fn workspace_symbol(&self, mut symbol: SymbolInformation) -> SymbolInformation {
        symbol.kind = symbol_kind(symbol.kind, &self.workspace_symbol_kinds);
        symbol
    }

    /// Beyond the client's limit, the shortest go.
    pub(crate) fn folds(&self, mut folds: Vec<FoldingRange>) -> Vec<FoldingRange> {
        if let Some(limit) = self.most_folds.filter(|&limit| folds.len() > limit) {
            folds.sort_by_key(|fold| std::cmp::Reverse(fold.end_line - fold.start_line));
            folds.truncate(limit);
            folds.sort_by_key(|fold| fold.start_line);
        }
        folds
    }

    /// Without literals, an edit becomes a command that has the server ask the client to apply it.
    pub(crate) fn code_action(&self, mut action: CodeAction) -> Option<CodeActionOrCommand> {
        if action.disabled.is_some() && !self.disabled_actions {
            return None;
        }
        if self.action_literals {
            for diagnostic in action.diagnostics.iter_mut().flatten() {
                self.fit_diagnostic(diagnostic);
            }
            return Some(action.into());
        }

        let command = match action.edit {
            Some(edit) if self.applies_edits => {
                Command::new(action.title, APPLY_EDIT.into(), Some(vec![json!(edit)]))
            }
            Some(_) => return None,
            None => action.command?,
        };
        Some(command.into())
    }
}

fn fit_documentation(documentation: &mut Option<Documentation>, takes_markdown: bool) {
    if !takes_markdown && let Some(Documentation::MarkupContent(markdown)) = documentation {
        let plain = plain_text::from_markdown(&markdown.value);
        *documentation = Some(Documentation::String(plain));
    }
}

fn spell_out_parameters(signature: &mut SignatureInformation) {
    let units: Vec<_> = signature.label.encode_utf16().collect();
    for parameter in signature.parameters.iter_mut().flatten() {
        if let ParameterLabel::LabelOffsets([start, end]) = parameter.label {
            let text = String::from_utf16_lossy(&units[start as usize..end as usize]);
            parameter.label = ParameterLabel::Simple(text);
        }
    }
}

/// The kind itself, or the nearest that the protocol's first version has.
fn completion_kind(kind: CompletionItemKind, known: &[CompletionItemKind]) -> CompletionItemKind {
    match kind {
        _ if known.contains(&kind) => kind,
        CompletionItemKind::STRUCT => CompletionItemKind::CLASS,
        CompletionItemKind::CONSTANT | CompletionItemKind::ENUM_MEMBER => CompletionItemKind::VALUE,
        CompletionItemKind::FOLDER => CompletionItemKind::FILE,
        _ => kind,
    }
}

fn symbol_kind(kind: SymbolKind, known: &[SymbolKind]) -> SymbolKind {
    match kind {
        _ if known.contains(&kind) => kind,
        SymbolKind::STRUCT => SymbolKind::CLASS,
        SymbolKind::ENUM_MEMBER => SymbolKind::CONSTANT,
        _ => kind,
    }
}

fn flatten(
    uri: &Url,
    symbols: &[DocumentSymbol],
    container: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for symbol in symbols {
        // From JSON, because the protocol's struct would have to name a deprecated field.
        let fields: Value = json!({
            "name": symbol.name,
            "kind": symbol.kind,
            "location": Location::new(uri.clone(), symbol.range),
            "containerName": container,
        });
        flat.extend(serde_json::from_value(fields).ok());

        let members = symbol.children.as_deref().unwrap_or_default();
        flatten(uri, members, Some(&symbol.name), flat);
    }
}
