//! Checks that an action is also right when the `#if`s go another way.
//!
//! A *configuration* is one choice of the macros that the build defines. The parse shows only one.
//!
//! ```c
//! int size = count(items); // unused under `NDEBUG`, but it must stay
//! assert(size > 0);
//! ```

use glassc_hir::{Item, Symbol, SymbolKind};
use glassc_syntax::{Edit, FileRange, Name, SyntaxKind, SyntaxNode, tokenize};
use rustc_hash::FxHashSet;

use crate::ide::File;
use crate::ide::scan::{Condition, Library, Macros, Position, Scan, Token};

pub(super) struct Configurations<'db> {
    file: File<'db>,
    scan: Scan,
    macros: Macros,
    library: Library,
}

impl<'db> Configurations<'db> {
    pub(super) fn of(file: File<'db>) -> Self {
        let scan = Scan::new(file.unit.text(file.db).clone());
        let macros = Macros::of(file, &scan);
        Self {
            file,
            scan,
            macros,
            library: Library::of(file),
        }
    }

    fn tokens_in(&self, range: FileRange) -> &[Token] {
        let tokens = self.scan.tokens();
        let first = tokens.partition_point(|token| token.range.start < range.start);
        let end = tokens.partition_point(|token| token.range.start < range.end);
        &tokens[first..end.max(first)]
    }

    fn spells_one_of(&self, range: FileRange, names: &FxHashSet<Name>) -> bool {
        let mut tokens = self.tokens_in(range).iter();
        tokens.any(|&token| names.contains(&*self.scan.spelling(token)))
    }

    /// Whether the text may be other code in another configuration.
    pub(super) fn varies(&self, range: FileRange) -> bool {
        let mut directives = self.file.parse().directives();
        directives.any(|directive| range.contains(directive))
            || self.spells_one_of(range, &self.macros.varying())
    }

    /// Whether the text's value depends on where it stands.
    pub(super) fn depends_on_its_place(&self, range: FileRange) -> bool {
        ["__LINE__", "__COUNTER__"]
            .iter()
            .any(|word| self.spells_one_of(range, &self.macros.spelling(word)))
    }

    /// Whether the function's flow graph is the same in every configuration.
    pub(super) fn has_one_flow(&self, function: Item<'db>) -> bool {
        !self.varies(function.span(self.file.db).range)
    }

    /// Whether the edits remove the same code in every configuration, and keep each `__LINE__`.
    pub(super) fn allows_removal(&self, edits: &[Edit]) -> bool {
        !edits.iter().any(|edit| self.varies(edit.range)) && !self.moves_a_line_number(edits)
    }

    /// Whether the function may use `name` where this parse does not see it.
    pub(super) fn hides_a_use_in(&self, item: Item<'db>, name: &str) -> bool {
        self.hides_a_use(item.span(self.file.db).range, &[item], name)
    }

    /// Whether the file may use `name` where this parse does not see it.
    pub(super) fn hides_a_use_anywhere(&self, name: &str) -> bool {
        self.hides_a_use(self.file.whole_range(), self.file.items(), name)
    }

    /// `items` are those in `range`.
    fn hides_a_use(&self, range: FileRange, items: &[Item<'db>], name: &str) -> bool {
        let occurrences = items
            .iter()
            .flat_map(|&item| self.file.occurrences_in(item));
        let seen: FxHashSet<_> = occurrences
            .filter(|found| found.symbol.name == name)
            .map(|found| found.span().range)
            .collect();

        let mut words = self.scan.words(name).into_iter();
        let has_unseen_word = words.any(|word| {
            word.position == Position::Code
                && range.contains(word.range)
                && !seen.contains(&word.range)
        });

        let mut through_macros = self.macros.spelling(name);
        through_macros.remove(name);
        has_unseen_word || self.spells_one_of(range, &through_macros)
    }

    /// Whether a skipped line in the function may end in the middle of a statement, as `if (ready)`
    /// does.
    pub(super) fn may_split_a_statement(&self, item: Item<'db>) -> bool {
        let whole = item.span(self.file.db).range;
        let code = self.scan.code();
        let is_open = |region: FileRange| {
            let end = code.partition_point(|token| token.range.start < region.end);
            let last = code[..end]
                .last()
                .filter(|token| region.contains(token.range));
            last.is_some_and(|token| {
                !matches!(
                    token.kind,
                    SyntaxKind::Semi | SyntaxKind::LBrace | SyntaxKind::RBrace
                )
            })
        };

        let mut regions = self.file.parse().inactive_regions();
        regions.any(|region| whole.contains(region) && is_open(region))
    }

    /// Whether a name in `node`, or the name of its type, is declared under an `#if` that `node` is
    /// not under.
    pub(super) fn may_have_another_type(&self, item: Item<'db>, node: &SyntaxNode) -> bool {
        let file = self.file;
        let visible = file.visible_after(node.first_token().as_ref());
        let start = file.range_of(node.text_range()).start;
        let here = self.scan.conditions_at(start);

        let is_conditional = |symbol: &Symbol| {
            let conditions = self.conditions_of(symbol);
            conditions.iter().any(|condition| !here.contains(condition))
        };
        let has_conditional_type = |symbol: &Symbol| {
            let ty = symbol.ty.to_string();
            let words: Vec<_> = tokenize(&ty).map(|(_, range)| &ty[range.bytes()]).collect();
            let mut typedefs = visible
                .iter()
                .filter(|other| other.kind == SymbolKind::Typedef);
            typedefs.any(|other| words.contains(&other.name.as_str()) && is_conditional(other))
        };

        let mut seen = FxHashSet::default();
        file.occurrences_in(item)
            .filter(|found| node.text_range().contains_range(found.tree_range()))
            .filter(|found| seen.insert(found.symbol.place))
            .any(|found| is_conditional(found.symbol) || has_conditional_type(found.symbol))
    }

    /// What must hold for the symbol to be declared as it is. The library counts as fixed.
    fn conditions_of(&self, symbol: &Symbol) -> Vec<Condition> {
        let File { db, unit, .. } = self.file;
        let Some(span) = symbol.place.and_then(|place| place.span(db, unit)) else {
            return Vec::new();
        };

        match &span.header {
            None => self.scan.conditions_at(span.range.start),
            Some((header, _)) if self.library.holds(&header.path) => Vec::new(),
            Some((header, range)) => Scan::new(header.text.clone()).conditions_at(range.start),
        }
    }

    /// Whether the edits move a line whose number the program takes.
    pub(super) fn moves_a_line_number(&self, edits: &[Edit]) -> bool {
        let Some(last) = self.macros.last_line_number(&self.scan) else {
            return false;
        };

        let breaks = |text: &str| text.matches('\n').count();
        edits.iter().any(|edit| {
            edit.range.start < last.end
                && breaks(&edit.text) != breaks(&self.file.text()[edit.range])
        })
    }
}
