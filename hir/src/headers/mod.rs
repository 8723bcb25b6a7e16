//! Gives the preprocessor the headers that a file includes.
//!
//! - `search`: which folders an `#include` looks in, and in what order.
//! - `inputs`: reads a path into an input of the database, and notices when the file changes.
//! - `built_in`: the standard headers that are compiled into glassc.
//! - `predefined`: the macros that are defined before a file starts.
//! - `file_names`: the value of `__FILE__`.

mod built_in;
mod file_names;
mod inputs;
mod predefined;
mod search;

use std::sync::Arc;

pub use built_in::{built_in_headers, built_in_text};
use glassc_syntax::{Feature, Header, Include, Includes, Refusal};
pub use inputs::file_at;
pub(crate) use inputs::reread;
pub(crate) use search::Search;

use crate::check::{is_attribute, is_builtin};
use crate::disk::NoText;

impl Includes for Search<'_> {
    fn predefined(&self) -> Arc<Header> {
        predefined::macros(self.db, self.unit).clone()
    }

    fn file_name(&self) -> String {
        file_names::of_file(self)
    }

    fn find(&self, include: &Include) -> Option<Arc<Header>> {
        self.first_match(include).ok()
    }

    fn refusal(&self, include: &Include) -> Option<Refusal> {
        match self.first_match(include).err()? {
            NoText::Missing => None,
            NoText::Refused(refusal) => Some(refusal),
        }
    }

    fn header_name(&self, include: &Include, header: &Header, includer: &str) -> String {
        file_names::of_header(self, include, header, includer)
    }

    fn includer(&self) -> Option<Arc<Header>> {
        self.unit.stored_includer(self.db).clone()
    }

    fn is_own_file(&self, include: &Include) -> bool {
        self.finds_own_file(include)
    }

    fn supports(&self, feature: Feature<'_>) -> Option<bool> {
        match feature {
            Feature::Attribute(name) => Some(is_attribute(name)),
            Feature::Builtin(name) => Some(is_builtin(name)),
            _ => None,
        }
    }

    fn checkpoint(&self) {
        self.db.unwind_if_revision_cancelled();
    }
}
