//! One entry of the symbol table, in words.

use std::fmt;

use glassc_hir::{Linkage, Linked, Symbol, SymbolKind};
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, Name, TreeOffset};

use crate::ide::File;
use crate::ide::symbols::{Occurrence, is_parameter};

/// C's four kinds of name space (C17 6.2.3). A name hides only the names of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum NameSpace {
    Ordinary,
    Tags,
    /// Each struct and union has its own. The offset tells two with one name apart.
    Members(TreeOffset, String),
    Labels,
}

pub(super) struct Entry<'db> {
    pub(super) symbol: &'db Symbol,
    pub(super) space: NameSpace,
    /// The name in its first declaration in this scope.
    pub(super) source: FileRange,
    /// Where it enters the table.
    pub(super) start: TreeOffset,
    /// Whether a nested function uses it. The Tiger book says that it *escapes*.
    is_captured: bool,
}

impl<'db> Entry<'db> {
    pub(super) fn new(file: File<'db>, declaration: &Occurrence<'db>) -> Self {
        let space = match declaration.symbol.kind {
            SymbolKind::Field { .. } => members_around(file, declaration),
            _ => NameSpace::of(declaration.symbol),
        };

        Self {
            symbol: declaration.symbol,
            space,
            source: declaration.span().range,
            start: declaration.tree_range().end(),
            is_captured: file.is_captured(declaration.symbol),
        }
    }

    pub(super) fn key(&self) -> (NameSpace, Name) {
        (self.space.clone(), self.symbol.name.clone())
    }

    /// A label is known in all of its function, since a `goto` may jump forward.
    pub(super) fn is_known_at(&self, position: TreeOffset) -> bool {
        self.start <= position || self.space == NameSpace::Labels
    }

    pub(super) fn ty(&self) -> String {
        match self.symbol.kind {
            SymbolKind::Label(_) => String::new(),
            _ => self.symbol.ty.to_string(),
        }
    }

    /// Where its value is kept (C17 6.2.4), or else what kind of name it is.
    pub(super) fn storage(&self) -> String {
        let symbol = self.symbol;
        let storage = match &symbol.kind {
            _ if is_parameter(symbol) => "parameter".into(),
            SymbolKind::Local {
                is_register: true, ..
            } => "register".into(),
            SymbolKind::Local { .. } => "automatic".into(),
            SymbolKind::Object(linked) if symbol.is_thread_local() => {
                with_linkage("thread", linked)
            }
            SymbolKind::Object(linked) => with_linkage("static", linked),
            SymbolKind::Function(linked) if linked.linkage == Linkage::None => {
                "function, nested".into()
            }
            SymbolKind::Function(linked) => with_linkage("function", linked),
            SymbolKind::Typedef => "typedef".into(),
            SymbolKind::Enumerator => "constant".into(),
            SymbolKind::Field { offset, bits: None } => format!("offset {offset}"),
            SymbolKind::Field {
                offset,
                bits: Some(bits),
            } => {
                let first = offset * 8 + u64::from(bits.shift);
                format!("bit {first}, width {}", bits.width)
            }
            _ => String::new(),
        };

        match symbol.value {
            Some(value) => format!("{storage} = {}", value.display(&symbol.ty)),
            None if self.is_captured => format!("{storage}, used by a nested function"),
            None => storage,
        }
    }
}

fn with_linkage(storage: &str, linked: &Linked) -> String {
    match linked.linkage {
        Linkage::External => format!("{storage}, external"),
        Linkage::Internal => format!("{storage}, internal"),
        Linkage::None => storage.into(),
    }
}

/// The name space of the struct or union whose braces hold a declaration.
fn members_around<'db>(file: File<'db>, declaration: &Occurrence<'db>) -> NameSpace {
    let name = file.node_of(declaration);
    let record = name.and_then(|name| name.ancestors().find_map(ast::RecordType::cast));
    let Some(record) = record else {
        return NameSpace::Members(declaration.tree_range().start(), "struct".into());
    };

    let keyword = ast::tokens(record.syntax()).next();
    let keyword = keyword.as_ref().map_or("struct", |token| token.text());
    let owner = match record.tag() {
        Some(tag) => format!("{keyword} {}", ast::leaf_text(tag.syntax())),
        None => format!("unnamed {keyword}"),
    };
    NameSpace::Members(record.syntax().text_range().start(), owner)
}

impl NameSpace {
    /// For any symbol but a member.
    pub(super) fn of(symbol: &Symbol) -> Self {
        match symbol.kind {
            SymbolKind::Tag => Self::Tags,
            SymbolKind::Label(_) => Self::Labels,
            _ => Self::Ordinary,
        }
    }
}

impl fmt::Display for NameSpace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ordinary => write!(out, "ordinary"),
            Self::Tags => write!(out, "tag"),
            Self::Members(_, owner) => write!(out, "member of {owner}"),
            Self::Labels => write!(out, "label"),
        }
    }
}
