//! The names in one file, as one compilation understood them.
//!
//! ```text
//! struct run { struct run *next; };      run:    declared at 1:8     defined at 1:8, read at 1:21
//! void kfree(void *page);                next:   declared at 1:26    defined at 1:26
//! #define PGSIZE 4096                    kfree:  linked              declared at 2:6
//!                                        PGSIZE: a macro             defined at 3:9
//! ```
//!
//! Local names such as `page` are left out, since no other file can mean them.

use std::path::Path;
use std::sync::{Arc, Weak};

use dashmap::DashMap;
use glassc_hir::{Item, Linkage, Location, Place, Role, Symbol};
use glassc_syntax::{FileRange, Header, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ide::File;
use crate::ide::location::{Key, key};
use crate::ide::references::{Function, Functions, Use, in_sysy_library, macro_spellings};

/// What tells apart the things that one compilation knows by one name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Macro,
    /// A function or an object that the linker sees.
    External,
    /// A `static` one at file scope.
    Internal,
    /// Anything else, by the place of its first declaration.
    DeclaredAt(Key),
}

#[derive(PartialEq)]
pub(super) struct Shard {
    file: Arc<Header>,
    mentions: FxHashMap<Name, Vec<Mention>>,
}

#[derive(PartialEq)]
struct Mention {
    meaning: Meaning,
    role: Role,
    range: FileRange,
    /// The function that it is in.
    function: Option<Arc<Function>>,
}

impl Shard {
    /// A shard for `own`, which is the text of `file`, and for each header that holds a name.
    pub(super) fn all_of(file: File, own: &Arc<Header>) -> Vec<Self> {
        let mut builder = Builder {
            file,
            own,
            shards: FxHashMap::default(),
            meanings: FxHashMap::default(),
        };

        for &item in file.items() {
            builder.add_symbols(item);
        }
        builder.add_macros();
        builder.shards.into_values().collect()
    }

    pub(super) fn path(&self) -> &Path {
        &self.file.path
    }

    pub(super) fn uses_of(&self, name: &str) -> impl Iterator<Item = (&Meaning, Use)> {
        let mentions = self.mentions.get(name).into_iter().flatten();
        mentions.map(|mention| {
            let used = Use {
                location: Location {
                    header: Some(self.file.clone()),
                    range: mention.range,
                },
                role: mention.role,
                spelled_by: None,
                function: mention.function.clone(),
            };
            (&mention.meaning, used)
        })
    }
}

/// The shards that some record holds, by their files. A header has several if `#if`s make it mean
/// different things.
#[derive(Default)]
pub(super) struct Shards(DashMap<Arc<Path>, Vec<Weak<Shard>>>);

impl Shards {
    /// The shard that equals `new`, which is added if there is none.
    pub(super) fn share(&self, new: Shard) -> Arc<Shard> {
        let mut variants = self.0.entry(new.file.path.clone()).or_default();
        variants.retain(|variant| variant.strong_count() > 0);

        let mut known = variants.iter().filter_map(Weak::upgrade);
        if let Some(equal) = known.find(|variant| **variant == new) {
            return equal;
        }

        let new = Arc::new(new);
        variants.push(Arc::downgrade(&new));
        new
    }
}

struct Builder<'a> {
    file: File<'a>,
    own: &'a Arc<Header>,
    shards: FxHashMap<Arc<Path>, Shard>,
    /// Finding a declaration's location is slow, and many names lead to the same one.
    meanings: FxHashMap<Place, Option<Meaning>>,
}

impl<'a> Builder<'a> {
    fn add_symbols(&mut self, item: Item<'a>) {
        let file = self.file;
        let functions = Functions::defined_by(file, item);

        for occurrence in file.occurrences_in(item) {
            let symbol = occurrence.symbol;
            let Some(meaning) = self.meaning_of(symbol) else {
                continue;
            };

            if let Some(declaration) = in_sysy_library(file, symbol) {
                self.add_once(&symbol.name, declaration, &meaning, Role::Declaration);
            }

            let location = Location::from(occurrence.span());
            self.mentions_of(&symbol.name, &location).push(Mention {
                meaning,
                role: occurrence.role,
                range: location.range,
                function: functions.around(occurrence.node),
            });
        }
    }

    /// `None` for a local symbol.
    fn meaning_of(&mut self, symbol: &Symbol) -> Option<Meaning> {
        match symbol.linked().map(|linked| linked.linkage) {
            Some(Linkage::External) => return Some(Meaning::External),
            Some(Linkage::Internal) => return Some(Meaning::Internal),
            _ if symbol.scope.is_some() => return None,
            _ => {}
        }

        let file = self.file;
        let meaning = self
            .meanings
            .entry(symbol.place?)
            .or_insert_with_key(|place| {
                let declaration = file.absolute(place.span(file.db, file.unit)?.into());
                Some(Meaning::DeclaredAt(key(&declaration)))
            });
        meaning.clone()
    }

    fn add_macros(&mut self) {
        let file = self.file;
        let parse = file.parse();
        let spelled_at = |range: FileRange| Name::from(&file.text()[range]);
        let in_file = |range| Location {
            header: None,
            range,
        };

        let mut definitions = Vec::new();
        for (definition, site) in parse.macros_of_headers() {
            definitions.push((definition.name.clone(), Location::from(site)));
        }
        for (range, _, is_definition) in parse.macro_mentions() {
            if is_definition {
                definitions.push((spelled_at(range), in_file(range)));
            }
        }

        let mut names = FxHashSet::default();
        for (name, site) in definitions {
            self.add_plain(&name, &site, Meaning::Macro, Role::Definition);
            names.insert(name);
        }
        for range in macro_spellings(file, |word| names.contains(word)) {
            self.add_plain(
                &spelled_at(range),
                &in_file(range),
                Meaning::Macro,
                Role::Read,
            );
        }
    }

    fn add_once(&mut self, name: &Name, location: Location, meaning: &Meaning, role: Role) {
        if self.mentions_of(name, &location).is_empty() {
            self.add_plain(name, &location, meaning.clone(), role);
        }
    }

    fn add_plain(&mut self, name: &Name, location: &Location, meaning: Meaning, role: Role) {
        self.mentions_of(name, location).push(Mention {
            meaning,
            role,
            range: location.range,
            function: None,
        });
    }

    /// The mentions so far of `name`, in the file in which `location` lies.
    fn mentions_of(&mut self, name: &Name, location: &Location) -> &mut Vec<Mention> {
        let file = location.header.as_ref().unwrap_or(self.own);
        let shard = self
            .shards
            .entry(file.path.clone())
            .or_insert_with(|| Shard {
                file: file.clone(),
                mentions: FxHashMap::default(),
            });
        shard.mentions.entry(name.clone()).or_default()
    }
}
