//! The type checker.
use crate::{Db, Facts, Item, typed::Body};
#[salsa::tracked]
pub fn typeck<'db>(db: &'db dyn Db, item: Item<'db>) -> Body {
    let _ = crate::item::body(db, item);
    Body::default()
}
pub(crate) fn check_header(
    _: &dyn Db,
    _: Item<'_>,
    _: &crate::surface::Item,
    _: &mut crate::file_scope::FileScope,
) -> Facts {
    Facts::default()
}
