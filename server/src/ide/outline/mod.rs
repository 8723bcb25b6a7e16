//! A file's outline: what it declares at file scope, with the members below their types and the
//! nested functions below their functions.
//!
//! ```text
//! struct point { int x, y; };        point
//! int area(struct point p);      →       x
//!                                        y
//!                                    area
//! ```
//!
//! `search` looks for a name in the outlines of the whole workspace.

mod search;

use std::cmp::Reverse;

use glassc_hir::{Item, Role, Symbol, SymbolKind, TyKind};
use glassc_syntax::{FileRange, Name, SyntaxKind, SyntaxNode, TreeRange};

pub(crate) use self::search::{definitions_in_c, search};
use super::File;
use super::symbols::is_parameter;

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Name,
    pub(crate) kind: Kind,
    /// Its type, as text.
    pub(crate) detail: String,
    /// The range of its name.
    pub(crate) range: FileRange,
    /// The range of its declaration.
    pub(crate) whole: FileRange,
    pub(crate) children: Vec<Entry>,
}

/// What an editor draws an icon or picks a colour for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Function,
    Variable,
    Parameter,
    Constant,
    Record,
    Enum,
    Enumerator,
    Field,
    Type,
    Label,
    Macro,
    Keyword,
    Header,
    /// A template that completion offers.
    Snippet,
}

impl Kind {
    pub(crate) fn of(symbol: &Symbol) -> Self {
        use SymbolKind::*;

        match symbol.kind {
            Function(_) => Self::Function,
            PrototypeParameter => Self::Parameter,
            Local { .. } if is_parameter(symbol) => Self::Parameter,
            Local { .. } | Object(_) if symbol.ty.is_const() => Self::Constant,
            Local { .. } | Object(_) | Undeclared => Self::Variable,
            Tag if matches!(symbol.ty.kind(), TyKind::Record(..)) => Self::Record,
            Tag => Self::Enum,
            Enumerator => Self::Enumerator,
            Field { .. } => Self::Field,
            Typedef => Self::Type,
            Label(_) => Self::Label,
        }
    }
}

pub(crate) fn outline(file: File) -> Vec<Entry> {
    let mut entries = Vec::new();
    for &item in file.items() {
        if !item.in_header(file.db) {
            add_symbols(file, item, &mut entries);
        }
    }

    for (name, _, is_definition) in file.parse().macro_mentions() {
        if is_definition {
            entries.push(macro_entry(file, name));
        }
    }
    nested(entries)
}

fn add_symbols<'db>(file: File<'db>, item: Item<'db>, entries: &mut Vec<Entry>) {
    let facts = glassc_hir::declared(file.db, item);
    let map = glassc_hir::source_map(file.db, item);

    for mention in &facts.mentions {
        let symbol = &facts[mention.symbol];
        // A tag is listed only where it gets its members.
        let is_listed = mention.role == Role::Definition
            || (mention.role == Role::Declaration && symbol.kind != SymbolKind::Tag);

        if is_listed && symbol.scope.is_none() {
            let mut entry = symbol_entry(file, symbol, map.tree_range(mention.node));
            if entry.kind == Kind::Function {
                entry.children = functions_inside(file, item);
            }
            entries.push(entry);
        }
    }
}

/// The functions that a function defines, each with those that it defines in turn.
fn functions_inside<'db>(file: File<'db>, item: Item<'db>) -> Vec<Entry> {
    let map = glassc_hir::source_map(file.db, item);
    let nested = glassc_hir::nested_functions(file.db, item).iter();
    let procedures = nested.filter_map(|&nested| glassc_hir::procedure(file.db, nested));

    let mut entries = Vec::<Entry>::new();
    for procedure in procedures {
        // They come in the order of the text, so its parent is the last entry at that depth.
        let mut siblings = &mut entries;
        for _ in procedure.outwards().skip(2) {
            siblings = &mut siblings.last_mut().expect("its parent came first").children;
        }

        let function = procedure.function();
        siblings.push(symbol_entry(
            file,
            &function.symbol,
            map.tree_range(function.name),
        ));
    }
    entries
}

fn symbol_entry(file: File, symbol: &Symbol, name: TreeRange) -> Entry {
    let range = file.range_of(name);
    let whole = match declaring_node(file, name) {
        Some(node) => file.range_of(node.text_range()).cover(range),
        None => range,
    };
    let detail = match symbol.kind {
        SymbolKind::Tag => String::new(),
        _ => symbol.ty.to_string(),
    };

    Entry {
        name: symbol.name.clone(),
        kind: Kind::of(symbol),
        detail,
        range,
        whole,
        children: Vec::new(),
    }
}

/// The text that belongs to a name: `b = 2` in `int a, b = 2;`, but all of `int b = 2;`.
fn declaring_node(file: File, name: TreeRange) -> Option<SyntaxNode> {
    use SyntaxKind::{EnumType, Enumerator, FunctionDef, InitDeclarator, RecordType};

    let mut around = file.parse().syntax().covering_element(name).ancestors();
    let node = around.find(|node| {
        matches!(
            node.kind(),
            InitDeclarator | Enumerator | RecordType | EnumType
        )
    })?;

    // A declaration's children are its specifiers, and then a declarator for each name.
    let declares_one_name =
        |parent: &SyntaxNode| parent.kind() == FunctionDef || parent.children().count() == 2;
    match node.parent() {
        Some(parent) if node.kind() == InitDeclarator && declares_one_name(&parent) => Some(parent),
        _ => Some(node),
    }
}

fn macro_entry(file: File, name: FileRange) -> Entry {
    let directive = file.parse().token_at(name.start);
    Entry {
        name: file.text()[name].into(),
        kind: Kind::Macro,
        detail: String::new(),
        range: name,
        whole: directive.map_or(name, |directive| file.range_of(directive.text_range())),
        children: Vec::new(),
    }
}

/// Puts each entry below the outermost one whose text holds it. So it makes only two levels.
fn nested(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_key(|entry| (entry.whole.start, Reverse(entry.whole.end)));

    let mut outermost = Vec::<Entry>::new();
    for entry in entries {
        match outermost.last_mut() {
            Some(owner) if owner.whole.contains(entry.whole) && owner.whole != entry.whole => {
                owner.children.push(entry);
            }
            _ => outermost.push(entry),
        }
    }
    outermost
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::{Entry, outline};
    use crate::ide::fixture::Fixture;

    #[test]
    fn members_are_listed_below_their_types() {
        let fixture = Fixture::new(
            "
            #include <stdio.h>
            #define SIZE 8
            struct point { int x, y; };
            enum colour { RED = 1 };
            const int low = 0, high = SIZE;
            int area(struct point p) { int local = p.x; return local; }
            ",
        );
        let text = fixture.file().text();
        let line =
            |entry: &Entry| format!("{:?} {}: {}\n", entry.kind, entry.name, &text[entry.whole]);

        let mut shown = String::new();
        for entry in outline(fixture.file()) {
            shown += &line(&entry);
            for child in &entry.children {
                shown += &format!("    {}", line(child));
            }
        }
        expect![[r#"
            Macro SIZE: #define SIZE 8
            Record point: struct point { int x, y; }
                Field x: x
                Field y: y
            Enum colour: enum colour { RED = 1 }
                Enumerator RED: RED = 1
            Constant low: low = 0
            Constant high: high = SIZE
            Function area: int area(struct point p) { int local = p.x; return local; }
        "#]]
        .assert_eq(&shown);
    }
}
