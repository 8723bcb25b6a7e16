//! A whole file's functions and variables, as the interpreter and the course formats take them.

use glassc_backend::ir::{Function, Origin};
use glassc_hir::typed::{Object, Procedure};
use glassc_hir::{Db, Item, SourceMap, Unit, all_functions, objects, procedure, source_map};
use glassc_syntax::Span;

pub(crate) struct Parts<'db> {
    /// The functions that have no errors. `functions` and `maps` are in the same order.
    pub(crate) items: Vec<Item<'db>>,
    pub(crate) functions: Vec<&'db Function>,
    pub(crate) objects: Vec<&'db Object>,
    db: &'db dyn Db,
    maps: Vec<SourceMap<'db>>,
}

impl<'db> Parts<'db> {
    /// `lowered` is a query for IR in which nothing is inlined.
    pub(crate) fn gather(
        db: &'db dyn Db,
        unit: Unit,
        lowered: impl Fn(&'db dyn Db, Item<'db>) -> &'db Option<Function>,
    ) -> Self {
        let mut items = Vec::new();
        let mut bodies = Vec::new();
        for item in all_functions(db, unit) {
            if let Some(function) = lowered(db, item) {
                items.push(item);
                bodies.push(function);
            }
        }

        let procedures = items.iter().filter_map(|&item| procedure(db, item));
        let statics = procedures.flat_map(Procedure::statics);
        let objects = objects(db, unit).iter().chain(statics).collect();
        let maps = items.iter().map(|&item| source_map(db, item)).collect();
        Self {
            items,
            functions: bodies,
            objects,
            db,
            maps,
        }
    }

    pub(crate) fn name(&self, function: usize) -> &str {
        self.items[function].name(self.db)
    }

    pub(crate) fn is_in_header(&self, function: usize) -> bool {
        self.items[function].in_header(self.db)
    }

    pub(crate) fn span(&self, function: usize, origin: Origin) -> Span {
        self.maps[function].span(origin.node)
    }
}
