//! The things that one compilation knows by the old name, each with the places that spell it.

use std::sync::Arc;

use glassc_hir::{Dialect, Linkage, Place, Role, Symbol};
use glassc_syntax::{ErrorKind, SyntaxKind};
use rustc_hash::FxHashMap;

use super::bindings::{Binding, bindings, usage_of};
use super::project::{Project, Scanned};
use super::source::{Source, Spot};
use crate::ide::cursor::parent_kind;
use crate::ide::scan::{Position, Usage};
use crate::ide::{File, symbols};

/// A symbol, or all the macros of one name, as the branches of an `#if` mean them to be one.
#[derive(Default)]
pub(super) struct Meaning {
    /// How the symbol is named. `None` for a macro.
    pub(super) usage: Option<Usage>,
    pub(super) is_local: bool,
    /// Whether the assembly knows it by this name.
    pub(super) has_link_name: bool,
    /// Whether other files can link with it by this name.
    pub(super) is_external: bool,
    pub(super) is_declared: bool,
    pub(super) is_defined: bool,
    pub(super) is_used: bool,
    pub(super) is_from_library: bool,
    pub(super) spellings: Vec<Spelling>,
    /// A call of a macro that pastes the name together.
    pub(super) pasted_at: Option<Spot>,
}

pub(super) struct Spelling {
    pub(super) spot: Spot,
    /// A use in a macro's body means whatever the name means where the macro is called.
    pub(super) is_borrowed: bool,
}

#[derive(Default)]
pub(super) struct Meanings {
    pub(super) all: Vec<Meaning>,
    /// The spellings that the parser saw, and that mean nothing.
    pub(super) undeclared: Vec<Spot>,
    /// A place where the new name is already that of an external symbol.
    pub(super) new_external: Option<Spot>,
    pub(super) new_is_macro: bool,
    /// Where the parser saw the new name.
    pub(super) new_spots: Vec<Spot>,
}

/// What tells one symbol of a name from another.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Linked,
    Declared(Option<Place>),
}

/// Gathers the meanings of one compilation.
struct Collector<'a> {
    project: &'a Project,
    source: &'a Source,
    file: File<'a>,
    lacks_a_header: bool,
    /// For each symbol, the position of its meaning in `found.all`.
    positions: FxHashMap<Identity, usize>,
    found: Meanings,
}

pub(super) fn meanings(
    project: &Project,
    source: &Source,
    file: File,
    files: &[Arc<Scanned>],
) -> Meanings {
    let mut errors = file.parse().errors();
    let mut collector = Collector {
        project,
        source,
        file,
        lacks_a_header: errors.any(|error| error.kind == ErrorKind::MissingHeader),
        positions: FxHashMap::default(),
        found: Meanings::default(),
    };

    collector.found.new_is_macro = file.parse().macro_definitions(&project.new).count() > 0;
    collector.add_macro(files);
    if !source.is_assembly() {
        for binding in bindings(file, &[&project.old, &project.new]) {
            collector.add(&binding);
        }
    }
    collector.found
}

impl Meaning {
    pub(super) fn is_macro(&self) -> bool {
        self.usage.is_none()
    }
}

impl Collector<'_> {
    fn add_macro(&mut self, files: &[Arc<Scanned>]) {
        let old = &self.project.old;
        let parse = self.file.parse();
        let mut spots = Vec::new();
        let mut is_defined = false;

        for site in parse.macro_definitions(old) {
            if let Some((header, _)) = &site.header {
                self.project.remember(&header.path, &header.text);
            }
            spots.push(self.source.spot(&site));
            is_defined = true;
        }
        for file in files {
            for word in &file.old_words {
                is_defined |= word.position == Position::Defined;
                if matches!(word.position, Position::Defined | Position::Directive) {
                    spots.push(file.spot(word.range));
                }
            }
        }
        for (range, ..) in parse.macro_mentions() {
            if files[0].scan.name_at(range) == old.as_str() {
                spots.push(files[0].spot(range));
            }
        }

        if !spots.is_empty() {
            let spelling = |spot| Spelling {
                spot,
                is_borrowed: false,
            };
            self.found.all.push(Meaning {
                is_declared: true,
                is_defined,
                spellings: spots.into_iter().map(spelling).collect(),
                ..Meaning::default()
            });
        }
    }

    fn add(&mut self, binding: &Binding) {
        let span = self.file.parse().span(binding.token.text_range());
        let here = self.source.spot(&span);
        let is_in_library = self.source.library.holds(&here.path);

        if binding.token.text() == self.project.new {
            self.found.new_spots.push(here.clone());
            if binding
                .symbol
                .is_some_and(|symbol| self.is_external(symbol))
                && !is_in_library
            {
                self.found.new_external.get_or_insert(here);
            }
            return;
        }

        let spots = self.spots_of(binding);
        if binding.symbol.is_none() && !self.may_be_linked(binding) {
            // The checker cannot tell the members of a value that has an error.
            if binding.usage != Usage::Member {
                self.found.undeclared.extend(spots);
            }
            return;
        }

        let declares = matches!(binding.role, Role::Declaration | Role::Definition);
        let meaning = self.meaning_of(binding.symbol.map(Arc::as_ref));
        meaning.is_declared |= binding.symbol.is_some();
        meaning.is_defined |= binding.role == Role::Definition;
        meaning.is_used |= !declares;
        meaning.is_from_library |= declares && is_in_library;
        if spots.is_empty() {
            meaning.pasted_at = Some(here);
        }

        let is_borrowed = span.expansion.is_some() && !declares;
        let spellings = spots.into_iter().map(|spot| Spelling { spot, is_borrowed });
        meaning.spellings.extend(spellings);
    }

    /// Whether an undeclared name may yet reach another file: old C calls functions that it never
    /// declared.
    fn may_be_linked(&self, binding: &Binding) -> bool {
        let mut later = std::iter::successors(binding.token.next_token(), |last| last.next_token());
        let next = later.find(|token| !token.kind().is_trivia());
        let is_called = next.is_some_and(|token| token.kind() == SyntaxKind::LParen);

        self.source.options.dialect == Dialect::C
            && parent_kind(&binding.token) == SyntaxKind::NameRef
            && (is_called || self.lacks_a_header)
    }

    fn is_external(&self, symbol: &Symbol) -> bool {
        let is_exported = symbol.linked().is_some_and(|linked| {
            linked.linkage == Linkage::External && linked.link == symbol.name
        });
        is_exported && self.source.options.dialect == Dialect::C
    }

    /// `None` stands for the undeclared name.
    fn meaning_of(&mut self, symbol: Option<&Symbol>) -> &mut Meaning {
        let has_linkage = symbol.is_none_or(symbols::has_linkage);
        let identity = if has_linkage {
            Identity::Linked
        } else {
            Identity::Declared(symbol.and_then(|symbol| symbol.place))
        };
        let is_external = symbol.is_none_or(|symbol| self.is_external(symbol));

        let all = &mut self.found.all;
        let position = *self.positions.entry(identity).or_insert(all.len());
        if position == all.len() {
            all.push(Meaning {
                usage: Some(symbol.map_or(Usage::Plain, |symbol| usage_of(&symbol.kind))),
                is_local: !has_linkage && symbol.is_some_and(|symbol| symbol.scope.is_some()),
                has_link_name: has_linkage,
                ..Meaning::default()
            });
        }

        // A declaration knows better than a call that came before it.
        let meaning = &mut all[position];
        if symbol.is_some() || !meaning.is_declared {
            meaning.is_external = is_external;
        }
        meaning
    }

    /// Where the text spells the token. Of a macro's body, the parse only tells which macro it is.
    fn spots_of(&self, binding: &Binding) -> Vec<Spot> {
        let parse = self.file.parse();
        let span = parse.span(binding.token.text_range());
        let Some((_, site)) = span.expansion.and_then(|id| parse.macro_definition(id)) else {
            return vec![self.source.spot(&span)];
        };

        let owner = self.source.spot(&site);
        let file = match &site.header {
            Some((header, _)) => self.project.remember(&header.path, &header.text),
            None => self.project.file(&owner.path),
        };
        let spots_with = |usage: Usage| -> Vec<_> {
            let words = file.old_words.iter();
            words
                .filter(|word| word.position == Position::Body(owner.range) && word.usage == usage)
                .map(|word| file.spot(word.range))
                .collect()
        };

        // The `.` before a member may come from another macro.
        let alike = spots_with(binding.usage);
        if alike.is_empty() {
            spots_with(Usage::Plain)
        } else {
            alike
        }
    }
}
