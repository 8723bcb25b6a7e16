//! Changes a unit's text, options or headers, and keeps the invariant of the [module](super).

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Item, Parse, Text};
use salsa::{Durability, Setter};

use super::parses::{parse, parsed_units, was_parsed};
use crate::code_options::CodeOptions;
use crate::db::{Database, Db, Settled, Unit};
use crate::disk::{Stamp, real_path};
use crate::headers;
use crate::options::Options;
use crate::surface::{self, Extent};

impl Unit {
    /// Changes the text of a unit whose results will be asked for again. It parses the changed part
    /// at once.
    pub fn edit(self, db: &mut Database, text: Arc<Text>) {
        if !was_parsed(db, self) {
            self.set_stored_text(db).to(text);
            self.settle(db, None, Durability::MEDIUM);
            return;
        }

        let old = try_parse(db, self);
        self.set_stored_text(db).to(text);
        let new = try_parse(db, self);

        let change = match (&old, &new) {
            (Some(old), Some(new)) => compare(old, new),
            _ => Change::Other,
        };
        match change {
            Change::BetweenItems => {}
            Change::InBody { position, .. } if self.settled(db).edited == Some(position) => {}
            Change::InBody { position, old, new } => {
                // Becoming the edited function makes its queries less durable, and salsa counts
                // that as a change. A blank line must not compile the function again.
                let is_code_changed = !say_the_same(old, new, Extent::Whole);
                self.settle(db, is_code_changed.then_some(position), Durability::MEDIUM);
            }
            Change::Other => self.settle(db, None, Durability::MEDIUM),
        }
    }

    /// Changes the text of a unit that is seldom asked about. It parses nothing, and salsa need not
    /// check the settled results of other units.
    pub fn replace(self, db: &mut Database, text: Arc<Text>) {
        self.set_stored_text(db).to(text);
        self.settle(db, None, Durability::LOW);
    }

    /// Changes the unit's options.
    pub fn configure(self, db: &mut Database, options: Options) {
        if *self.options(db) != options {
            self.set_stored_options(db).to(options);
            self.settle(db, None, Durability::MEDIUM);
        }
    }

    /// Changes the unit's options, and its machine and flags. That machine decides the target.
    pub fn configure_for(self, db: &mut Database, mut options: Options, code: CodeOptions) {
        options.target = code.machine.target();
        self.configure(db, options);

        if *self.code_options(db) != code {
            self.set_stored_code_options(db).to(Some(code));
            self.settle(db, None, Durability::MEDIUM);
        }
    }

    /// Has a header analysed as `includer` sees it: that file is read first, up to its `#include`
    /// of the header. It needs no text after that place.
    pub fn set_includer(self, db: &mut Database, includer: Option<Arc<Header>>) {
        if *self.stored_includer(db) != includer {
            self.set_stored_includer(db).to(includer);
            self.settle(db, None, Durability::MEDIUM);
        }
    }

    /// Gives the unit an empty text and the default options.
    pub(crate) fn reset(self, db: &mut Database) {
        let empty = Arc::new(Text::new(String::new()));
        self.set_stored_text(db).to(empty);
        self.set_stored_options(db).to(Options::default());
        self.set_stored_includer(db).to(None);
        self.set_stored_code_options(db).to(None);
        self.settle(db, None, Durability::MEDIUM);
    }

    /// Copies the present text into the settled one.
    fn settle(self, db: &mut Database, edited: Option<usize>, durability: Durability) {
        let text = self.text(db).clone();
        self.set_settled(db)
            .with_durability(durability)
            .to(Settled { text, edited });
    }

    /// Whether there is one text and no edited function, so that the invariant holds with any
    /// headers.
    fn is_fully_settled(self, db: &dyn Db) -> bool {
        let settled = self.settled(db);
        settled.edited.is_none() && Arc::ptr_eq(&settled.text, self.text(db))
    }
}

impl Database {
    /// Gives the header at `path` an editor's text, or with `None` reads it from disk again.
    /// Returns whether that changed a header that an `#include` has asked for.
    pub fn update_header(&mut self, path: &Path, text: Option<Arc<Text>>) -> bool {
        let real = real_path(path);
        self.files().open.set(&real, text);
        self.reread(|spelling, stamp| spelling == path || stamp.real_path() == real)
    }

    /// Compares every path that was tried with the disk and the open texts, and returns whether a
    /// header has changed. If none has, the queries on other threads are not cancelled.
    pub fn reread_headers(&mut self) -> bool {
        self.reread(|_, _| true)
    }

    fn reread(&mut self, is_wanted: impl Fn(&Path, &Stamp) -> bool) -> bool {
        if !headers::reread(self, is_wanted) {
            return false;
        }

        // With other macros or typedef names, the two texts may be cut into different items. And a
        // header with more or fewer items moves the edited function to another position.
        for unit in parsed_units(self) {
            if !unit.is_fully_settled(self) {
                unit.settle(self, None, Durability::MEDIUM);
            }
        }
        true
    }
}

/// What an edit did to the items of a file.
enum Change<'a> {
    /// Every item is as it was.
    BetweenItems,
    /// One function differs, and its header says the same as before.
    InBody {
        position: usize,
        old: &'a Item,
        new: &'a Item,
    },
    Other,
}

fn compare<'a>(old: &'a Parse, new: &'a Parse) -> Change<'a> {
    match new.changed_items(old).as_deref() {
        Some([]) => Change::BetweenItems,
        Some(&[(position, old, new)]) if have_same_header(old, new) => {
            Change::InBody { position, old, new }
        }
        _ => Change::Other,
    }
}

fn have_same_header(old: &Item, new: &Item) -> bool {
    old.is_function()
        && new.is_function()
        && old.name == new.name
        && old.in_header == new.in_header
        && say_the_same(old, new, Extent::Header)
}

/// Whether two items are equal apart from white space and comments.
fn say_the_same(old: &Item, new: &Item, extent: Extent) -> bool {
    surface::lower(old, extent).item == surface::lower(new, extent).item
}

/// The present tree, or `None` if the parser panics. Such a bug must not lose the edit. It shows
/// again in the request that needs the tree, and only that request fails.
fn try_parse(db: &Database, unit: Unit) -> Option<Arc<Parse>> {
    catch_unwind(AssertUnwindSafe(|| parse(db, unit).clone())).ok()
}
