//! Changes to a unit, made so that typing in one body costs the same in a file of any size.
//!
//! After a change salsa checks every result that it is asked for, unless all the inputs behind it are more durable
//! than the one that changed. So a unit has a durable, *settled* text beside its present one. The two have the same
//! items, except for the body of the *edited* function, and only that function's queries read the present text.
//!
//! The invariant: *with the present headers and options*, both texts are cut into the same items, and `edited` is the
//! position of a function among them. Only [`Unit::edit`] can vouch for that, and only for the headers and options
//! that it saw. So whatever else changes one of those must settle the text and forget the position, even if the two
//! texts are the same.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glassc_syntax::{Item, Text};
use salsa::{Database as _, Durability, Setter};

use crate::{Database, Db, Options, Unit, parse, surface};

#[derive(Clone, Debug)]
pub struct Settled {
    pub(crate) text: Arc<Text>,
    /// A position among the items.
    pub(crate) edited: Option<usize>,
}

impl Unit {
    /// Changes the text of a unit whose results will be asked for again. It reparses the changed part at once.
    pub fn edit(self, db: &mut Database, text: Arc<Text>) {
        let was_parsed = db.files().last_parse.contains_key(&self);
        // A bug in the parser shows again in the request that needs the tree, where it costs only that request.
        let tree = |db: &Database| {
            was_parsed.then(|| catch_unwind(AssertUnwindSafe(|| parse(db, self).clone())).ok())?
        };
        let old = tree(db);
        self.set_stored_text(db).to(text);
        let new = tree(db);
        let edited = match old
            .as_ref()
            .zip(new.as_ref())
            .and_then(|(old, new)| new.changed_items(old))
            .as_deref()
        {
            Some([]) => return,
            Some(&[(position, old, new)]) if have_one_header(old, new) => {
                if self.settled(db).edited == Some(position) {
                    return;
                }
                // A query that loses durability counts as changed, and a blank line must not recompile its function.
                (lowered(old, true) != lowered(new, true)).then_some(position)
            }
            _ => None,
        };
        self.settle(db, edited, Durability::MEDIUM);
    }

    /// Changes the text of a unit that is seldom asked about. It parses nothing, and costs other units nothing.
    pub fn replace(self, db: &mut Database, text: Arc<Text>) {
        self.set_stored_text(db).to(text);
        self.settle(db, None, Durability::LOW);
    }

    pub fn configure(self, db: &mut Database, options: Options) {
        if *self.options(db) != options {
            self.set_stored_options(db).to(options);
            self.settle(db, None, Durability::MEDIUM);
        }
    }

    /// Frees what has been computed. The unit is then as if it had been created with no text.
    pub fn clear(self, db: &mut Database) {
        self.set_stored_text(db)
            .to(Arc::new(Text::new(String::new())));
        self.set_stored_options(db).to(Options::default());
        self.settle(db, None, Durability::MEDIUM);
        if db.files().last_parse.contains_key(&self) {
            crate::file_scope::refresh(db, self);
            db.files().last_parse.remove(&self);
            // Salsa keeps what a revision has replaced until the next one.
            db.synthetic_write(Durability::LOW);
        }
    }

    /// Other macros or typedef names may cut the two texts into different items, and any header may move the edited
    /// function to another position. So a changed header calls this.
    pub(crate) fn end_edit(self, db: &mut Database) {
        let settled = self.settled(db);
        if settled.edited.is_some() || !Arc::ptr_eq(&settled.text, self.text(db)) {
            self.settle(db, None, Durability::MEDIUM);
        }
    }

    fn settle(self, db: &mut Database, edited: Option<usize>, durability: Durability) {
        let text = self.text(db).clone();
        self.set_settled(db)
            .with_durability(durability)
            .to(Settled { text, edited });
    }
}

fn lowered(item: &Item, with_body: bool) -> surface::Item {
    surface::lower(&item.syntax(), with_body).0
}

fn have_one_header(old: &Item, new: &Item) -> bool {
    old.is_function()
        && new.is_function()
        && (&old.name, old.in_header) == (&new.name, new.in_header)
        && lowered(old, false) == lowered(new, false)
}
