//! From the typed body to optimised IR.
//!
//! ```text
//! -O0   ir
//! -O1   after_textbook_passes
//! -O2   after_early_passes → after_inlining → after_late_passes
//!               ↓               ↑    ↓              ↑
//!            summary → file_facts    inline_body    file_facts
//! ```
//!
//! Each level starts with the calls that `forced_inlining` has inlined.
//!
//! `-O2` is cut in three, because a function's later passes need the earlier results of the other
//! functions. They get those through `File`, one name at a time. So an edit compiles again only the
//! functions for which an answer has changed.

pub(crate) mod forced_inlining;
mod lowering;

use glassc_hir::{
    Db, Item, Linkage, NodeId, Unit, all_functions, asm, function_named, link_attributes,
    linkage_of, may_be_replaced, objects, procedure, section_of, typeck,
};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use self::forced_inlining::{Expanded, expanded};
use self::lowering::lower_plain;
pub use self::lowering::{checked_ir, ir, ir_with_dead_blocks, lower_checked};
use crate::Level;
use crate::ir::Function;
use crate::opt::{
    self, Context, FileFacts, FunctionFacts, Isolated, ObjectFacts, Pass, Program, Remark, Summary,
};

/// What the code generator gets: three-address form, after all the passes of a level.
pub fn optimised<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> Option<&'db Function> {
    match level {
        Level::O0 => match expanded(db, item) {
            Some(expanded) => Some(&expanded.function),
            None => ir(db, item).as_ref(),
        },
        _ => Some(&last_stage(db, item, level)?.function),
    }
}

/// What the passes of a level have to say about the function's own code, in the source's order.
pub fn remarks<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db [Remark] {
    last_stage(db, item, level).map_or(&[], |stage| &stage.remarks)
}

/// For each entry of [`Function::inlined`] at `-O2`, the function's own call that brought it in.
pub fn inlined_calls<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db [NodeId] {
    inlined_calls_at(db, item, Level::O2)
}

/// The same at any level. `always_inline` is obeyed at all of them.
pub fn inlined_calls_at<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db [NodeId] {
    match (level, expanded(db, item)) {
        (Level::O0, Some(expanded)) => &expanded.inlined_calls,
        _ => last_stage(db, item, level).map_or(&[], |stage| &stage.inlined_calls),
    }
}

fn last_stage<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> Option<&'db Stage> {
    match level {
        Level::O0 => None,
        Level::O1 => after_textbook_passes(db, item).as_ref(),
        Level::O2 => after_late_passes(db, item).as_ref(),
    }
}

/// The function after each stage that [`opt::pass_names`] lists.
pub fn stages(db: &dyn Db, item: Item<'_>, level: Level) -> Option<Vec<(&'static str, Function)>> {
    let file = File::of(db, item);
    let groups: &[(&[Pass], &dyn Program)] = match level {
        Level::O0 => &[],
        Level::O1 => &[(opt::TEXTBOOK, &Isolated)],
        Level::O2 => &[
            (opt::ALONE, &Isolated),
            (opt::INLINING, &file),
            (opt::LATE, &file),
        ],
    };

    let mut stage = Stage::first(db, item)?;
    let mut snapshots = vec![stage.function.clone()];
    for &(passes, program) in groups {
        let mut take_snapshot = |function: &Function| snapshots.push(function.clone());
        stage = stage.watched(&file, passes, program, &mut take_snapshot);
    }
    Some(opt::pass_names(level).into_iter().zip(snapshots).collect())
}

/// A function on its way through the passes.
#[derive(Clone, PartialEq)]
struct Stage {
    function: Function,
    remarks: Vec<Remark>,
    inlined_calls: Vec<NodeId>,
}

impl Stage {
    fn first(db: &dyn Db, item: Item<'_>) -> Option<Self> {
        let Expanded {
            function,
            inlined_calls,
        } = match expanded(db, item) {
            Some(expanded) => expanded.clone(),
            None => Expanded {
                function: lower_plain(db, item)?,
                inlined_calls: Vec::new(),
            },
        };

        Some(Self {
            function,
            remarks: Vec::new(),
            inlined_calls,
        })
    }

    fn then(self, file: &File<'_>, passes: &[Pass], program: &dyn Program) -> Self {
        self.watched(file, passes, program, &mut |_| {})
    }

    /// Shows `watch` the function after each pass.
    fn watched(
        mut self,
        file: &File<'_>,
        passes: &[Pass],
        program: &dyn Program,
        watch: &mut dyn FnMut(&Function),
    ) -> Self {
        let db = file.db;
        let checkpoint = || db.unwind_if_revision_cancelled();
        let mut context = Context::new(program, &checkpoint, self.remarks);
        context.options = file.unit.code_options(db);
        context.inlined_calls = self.inlined_calls;

        opt::run(passes, &mut self.function, &mut context, watch);

        Self {
            function: self.function,
            inlined_calls: std::mem::take(&mut context.inlined_calls),
            remarks: context.into_remarks(),
        }
    }
}

#[salsa::tracked]
fn after_textbook_passes<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    Some(Stage::first(db, item)?.then(&File::of(db, item), opt::TEXTBOOK, &Isolated))
}

#[salsa::tracked]
fn after_early_passes<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    Some(Stage::first(db, item)?.then(&File::of(db, item), opt::ALONE, &Isolated))
}

#[salsa::tracked]
fn after_inlining<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    let stage = after_early_passes(db, item).clone()?;
    let file = File::of(db, item);
    Some(stage.then(&file, opt::INLINING, &file))
}

#[salsa::tracked]
fn after_late_passes<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    let stage = after_inlining(db, item).clone()?;
    let file = File::of(db, item);
    Some(stage.then(&file, opt::LATE, &file))
}

/// Does the work of `-O2` that every other function has to wait for.
/// A caller with threads asks for it first.
pub fn prepare(db: &dyn Db, item: Item<'_>) {
    summary(db, item);
}

#[salsa::tracked]
fn summary<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Summary> {
    let unit = item.unit(db);
    let function = &after_early_passes(db, item).as_ref()?.function;
    let procedure = procedure(db, item)?;
    let statics: Vec<_> = procedure.statics().cloned().collect();
    let mut summary = Summary::new(function, &statics);
    for object in statics
        .iter()
        .filter(|object| procedure.body().exposes(object))
    {
        summary.expose(&object.link);
    }

    let linked = linkage_of(db, unit, item.name(db));
    summary.is_declared_inline = linked.is_some_and(|linked| linked.is_inline);
    summary.is_private = is_private(db, item);

    let attributes = (procedure.nested_attributes())
        .unwrap_or_else(|| link_attributes(db, unit, &function.name));
    if attributes.is_never_inlined {
        summary.forbid_inlining();
    }
    if attributes.is_opaque || may_be_replaced(db, unit, &function.name) {
        summary.make_opaque();
    }
    if attributes.has_special_frame() {
        summary.make_opaque();
        summary.forbid_tail_calls();
    }
    Some(summary)
}

/// Whether the function is `static`, and only the code of its file can have a use for it.
pub(crate) fn is_private(db: &dyn Db, item: Item<'_>) -> bool {
    let unit = item.unit(db);
    let Some(linked) = linkage_of(db, unit, item.name(db)) else {
        return false;
    };
    if linked.linkage == Linkage::External || linked.link == "main" {
        return false;
    }

    // A linker script or the hardware may find it, or one of its variables, by the section.
    let attributes = link_attributes(db, unit, &linked.link);
    let body = typeck(db, item);
    !attributes.is_kept
        && !attributes.has_special_frame()
        && section_of(db, unit, &linked.link).is_none()
        && !body.statics.iter().any(|object| body.exposes(object))
}

/// The one query that reads every function. Passes see it only through the two below.
#[salsa::tracked]
fn file_facts(db: &dyn Db, unit: Unit) -> FileFacts {
    let summaries: Vec<_> = all_functions(db, unit)
        .filter_map(|item| summary(db, item).as_ref())
        .collect();

    let assembly = glassc_hir::file_assembly(db, unit);
    let mut exposed = FxHashSet::default();
    for text in assembly {
        exposed.extend(asm::text::words(text));
    }
    for object in objects(db, unit) {
        let link = &object.link;
        let is_kept = link_attributes(db, unit, link).is_kept;
        if !object.ty.is_const() && (is_kept || section_of(db, unit, link).is_some()) {
            exposed.insert(link.as_str());
        }
    }

    let surroundings = opt::Surroundings {
        objects: objects(db, unit),
        exposed,
        dialect: unit.options(db).dialect,
        options: unit.code_options(db),
    };
    FileFacts::new(&summaries, surroundings)
}

#[salsa::tracked]
fn function_facts(db: &dyn Db, unit: Unit, name: SmolStr) -> Option<FunctionFacts> {
    file_facts(db, unit).functions.get(&name).cloned()
}

#[salsa::tracked]
fn object_facts(db: &dyn Db, unit: Unit, name: SmolStr) -> Option<ObjectFacts> {
    file_facts(db, unit).objects.get(&name).cloned()
}

/// A firewall: it stays `None` through any edit of a large function.
#[salsa::tracked]
fn inline_body(db: &dyn Db, unit: Unit, name: SmolStr) -> Option<Function> {
    // A recursive function stops here, so the queries follow no cycle of the call graph.
    let facts = function_facts(db, unit, name.clone()).as_ref()?;
    if !facts.may_be_inlined {
        return None;
    }

    // One that is too large already is not worth running the inliner on.
    let item = function_named(db, unit, &name)?;
    let early = &after_early_passes(db, item).as_ref()?.function;
    if early.name != name || !can_be_inlined(early, facts) {
        return None;
    }

    let function = &after_inlining(db, item).as_ref()?.function;
    can_be_inlined(function, facts).then(|| function.clone())
}

fn can_be_inlined(function: &Function, facts: &FunctionFacts) -> bool {
    function.size() <= opt::largest_callee(facts)
        && function.has_fixed_frame()
        && !function.must_stay_as_written()
        && !function.takes_frame_pointer()
}

/// The rest of the file, as the passes see it.
struct File<'db> {
    db: &'db dyn Db,
    unit: Unit,
}

impl<'db> File<'db> {
    fn of(db: &'db dyn Db, item: Item<'_>) -> Self {
        Self {
            db,
            unit: item.unit(db),
        }
    }
}

impl Program for File<'_> {
    fn function(&self, name: &SmolStr) -> Option<&FunctionFacts> {
        function_facts(self.db, self.unit, name.clone()).as_ref()
    }

    fn object(&self, name: &SmolStr) -> Option<&ObjectFacts> {
        object_facts(self.db, self.unit, name.clone()).as_ref()
    }

    fn inline_body(&self, name: &SmolStr) -> Option<&Function> {
        inline_body(self.db, self.unit, name.clone()).as_ref()
    }
}
