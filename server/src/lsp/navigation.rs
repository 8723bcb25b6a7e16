//! Translates the answers that show a file's structure and lead to other places.

use glassc_hir::Role;
use glassc_syntax::FileRange;
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::convert;
use super::reader::Snapshot;
use super::views::COMMANDS;
use crate::ide::outline::{Entry, Kind};
use crate::ide::references::Function;
use crate::ide::structure::FoldKind;
use crate::ide::{colours, navigation, outline, structure};

const TOKEN_TYPES: [(Option<Kind>, &str); 12] = [
    (Some(Kind::Function), "function"),
    (Some(Kind::Variable), "variable"),
    (Some(Kind::Parameter), "parameter"),
    (Some(Kind::Record), "struct"),
    (Some(Kind::Enum), "enum"),
    (Some(Kind::Enumerator), "enumMember"),
    (Some(Kind::Field), "property"),
    (Some(Kind::Type), "type"),
    (Some(Kind::Label), "label"),
    (Some(Kind::Macro), "macro"),
    (Some(Kind::Keyword), "keyword"),
    (None, "comment"),
];
const TOKEN_MODIFIERS: [&str; 5] = [
    "declaration",
    "modification",
    "static",
    "readonly",
    "defaultLibrary",
];

pub(super) fn token_legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TOKEN_TYPES
            .map(|(_, name)| SemanticTokenType::new(name))
            .into(),
        token_modifiers: TOKEN_MODIFIERS.map(SemanticTokenModifier::new).into(),
    }
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Function => SymbolKind::FUNCTION,
        Kind::Constant | Kind::Macro => SymbolKind::CONSTANT,
        Kind::Record => SymbolKind::STRUCT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Enumerator => SymbolKind::ENUM_MEMBER,
        Kind::Field => SymbolKind::FIELD,
        Kind::Type => SymbolKind::CLASS,
        _ => SymbolKind::VARIABLE,
    }
}

/// From JSON, because the protocol's structs would have to name a deprecated field.
pub(super) fn symbol_information(entry: &Entry, location: Location) -> Option<SymbolInformation> {
    serde_json::from_value(
        json!({ "name": *entry.name, "kind": symbol_kind(entry.kind), "location": location }),
    )
    .ok()
}

impl Snapshot {
    pub(super) fn locations(
        &self,
        found: impl IntoIterator<Item = glassc_hir::Location>,
    ) -> Vec<Location> {
        let mut all: Vec<_> = found
            .into_iter()
            .filter_map(|location| self.location(&location))
            .collect();
        all.dedup();
        all
    }

    pub(super) fn targets(
        &self,
        found: Option<Vec<glassc_hir::Location>>,
    ) -> Option<GotoDefinitionResponse> {
        found.map(|found| self.locations(found).into())
    }

    pub(super) fn references(&self, offset: u32, with_declarations: bool) -> Option<Vec<Location>> {
        let uses = navigation::references(self.file(), &self.shared.other_files(), offset)?;
        Some(
            self.locations(
                uses.into_iter()
                    .filter(|it| with_declarations || !it.declares())
                    .map(|it| it.location),
            ),
        )
    }

    pub(super) fn highlights(&self, offset: u32) -> Option<Vec<DocumentHighlight>> {
        let is_variable = self
            .file()
            .occurrence_at(offset)
            .is_some_and(|it| it.symbol.ty.signature().is_none());
        let kind = |role| match role {
            Role::Write | Role::Update => DocumentHighlightKind::WRITE,
            Role::Definition if is_variable => DocumentHighlightKind::WRITE,
            Role::Definition | Role::Declaration => DocumentHighlightKind::TEXT,
            Role::Read | Role::Call => DocumentHighlightKind::READ,
        };
        let found = navigation::highlights(self.file(), offset)?.into_iter();
        Some(
            found
                .map(|(range, role)| DocumentHighlight {
                    range: self.range(range),
                    kind: Some(kind(role)),
                })
                .collect(),
        )
    }

    fn document_symbol(&self, entry: &Entry) -> Option<DocumentSymbol> {
        let (range, whole) = (self.range(entry.range), self.range(entry.whole));
        let fields = json!({ "name": *entry.name, "detail": entry.detail, "kind": symbol_kind(entry.kind), "range": whole, "selectionRange": range });
        let children = Some(
            entry
                .children
                .iter()
                .filter_map(|it| self.document_symbol(it))
                .collect(),
        );
        Some(DocumentSymbol {
            children,
            ..serde_json::from_value(fields).ok()?
        })
    }

    pub(super) fn document_symbols(&self) -> DocumentSymbolResponse {
        let symbols = outline::outline(self.file())
            .iter()
            .filter_map(|entry| self.document_symbol(entry))
            .collect();
        self.forms().document_symbols(&self.document.uri, symbols)
    }

    pub(super) fn call_item(&self, function: Function) -> Option<CallHierarchyItem> {
        let name = self.location(&function.location)?;
        let whole = self.location(&glassc_hir::Location {
            range: function.whole,
            ..function.location
        })?;
        Some(CallHierarchyItem {
            name: function.name.into(),
            kind: SymbolKind::FUNCTION,
            tags: None,
            detail: Some(function.detail),
            uri: name.uri,
            range: whole.range,
            selection_range: name.range,
            data: None,
        })
    }

    pub(super) fn calls(
        &self,
        found: Vec<(Function, Vec<glassc_hir::Location>)>,
    ) -> impl Iterator<Item = (CallHierarchyItem, Vec<Range>)> {
        let ranges = |calls| {
            self.locations(calls)
                .into_iter()
                .map(|it| it.range)
                .collect()
        };
        found
            .into_iter()
            .filter_map(move |(function, calls)| Some((self.call_item(function)?, ranges(calls))))
    }

    pub(super) fn folds(&self) -> Vec<FoldingRange> {
        let kind = |kind| match kind {
            FoldKind::Code => None,
            FoldKind::Comment => Some(FoldingRangeKind::Comment),
            FoldKind::Includes => Some(FoldingRangeKind::Imports),
        };
        let all = structure::folds(self.file()).into_iter();
        all.map(|it| FoldingRange {
            start_line: it.first,
            end_line: it.last,
            kind: kind(it.kind),
            ..Default::default()
        })
        .collect()
    }

    pub(super) fn selection(&self, position: Position) -> Option<SelectionRange> {
        let outermost_first = structure::selections(self.file(), self.offset(position))
            .into_iter()
            .rev();
        outermost_first.fold(None, |parent, range| {
            Some(SelectionRange {
                range: self.range(range),
                parent: parent.map(Box::new),
            })
        })
    }

    pub(super) fn semantic_tokens(&self, within: Option<Range>) -> SemanticTokens {
        let within = within.map_or(
            FileRange::new(0, self.document.text.len() as u32),
            |range| self.file_range(range),
        );
        let mut previous = Position::default();
        let encode = |it: colours::Token| {
            let Range { start, end } =
                convert::range(&self.document.text, it.range, self.encoding());
            let (last, is_constant) = (
                std::mem::replace(&mut previous, start),
                it.kind == Some(Kind::Constant),
            );
            let kind = if is_constant {
                Some(Kind::Variable)
            } else {
                it.kind
            };
            let modifiers = [
                it.declares,
                it.is_written,
                it.is_global,
                is_constant,
                it.is_from_library,
            ];
            SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character
                    - if start.line == last.line {
                        last.character
                    } else {
                        0
                    },
                length: end.character - start.character,
                token_type: TOKEN_TYPES
                    .iter()
                    .position(|(other, _)| *other == kind)
                    .unwrap_or_default() as u32,
                token_modifiers_bitset: modifiers
                    .iter()
                    .rfold(0, |bits, &is_set| bits << 1 | u32::from(is_set)),
            }
        };
        SemanticTokens {
            result_id: None,
            data: colours::tokens(self.file(), within)
                .into_iter()
                .map(encode)
                .collect(),
        }
    }

    pub(super) fn command(&self, title: &str, name: &str, position: Position) -> Command {
        let argument =
            json!({ "textDocument": { "uri": self.document.uri }, "position": position });
        Command::new(title.into(), name.into(), Some(vec![argument]))
    }

    pub(super) fn lenses(&self) -> Vec<CodeLens> {
        let (file, mut all) = (self.file(), Vec::new());
        for function in
            glassc_hir::functions(file.db, file.unit).filter(|it| !it.in_header(file.db))
        {
            let range = self.range(FileRange::empty(function.span(file.db).range.start));
            let run = (function.name(file.db) == "main" && self.shared.abilities().has_commands)
                .then_some(("glassc.run", "Run"));
            let commands = COMMANDS
                .iter()
                .map(|&(name, title, _)| (name, title))
                .chain(run);
            all.extend(commands.map(|(name, title)| CodeLens {
                range,
                command: Some(self.command(title, name, range.start)),
                data: None,
            }));
        }
        all
    }
}
