//! Frees the memory of a unit that is not needed any more.
//!
//! salsa cannot delete an input. But when a query runs again and does not make an item that it made
//! before, salsa deletes that item and all the results for it. So the unit gets an empty text, and
//! the queries on the whole file run once more.

use salsa::{Database as _, Durability};

use crate::db::{Database, Db, Unit};
use crate::{file_scope, incremental, report};

impl Unit {
    /// Frees what has been computed. The unit is then as if it had been created with no text.
    pub fn clear(self, db: &mut Database) {
        self.reset(db);
        if !incremental::was_parsed(db, self) {
            return;
        }

        incremental::parse(db, self);
        file_scope::file_scope(db, self);
        incremental::positions(db, self);
        db.files().forget(self);
        report::kept_reports(db, self);

        // salsa keeps the results that a revision has replaced until the next revision starts.
        db.synthetic_write(Durability::LOW);
    }
}
