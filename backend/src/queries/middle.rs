//! From the typed body to optimised IR.

use glassc_hir::{
    Db, Dialect, Item, NodeId, Unit, function_named, functions, link_attributes, may_be_replaced,
    objects, typeck,
};
use smol_str::SmolStr;

use super::linking;
use crate::Level;
use crate::ir::Function;
use crate::lower::{Mode, lower};
use crate::opt::{
    self, Context, FileFacts, FunctionFacts, Isolated, ObjectFacts, Pass, Program, Remark, Summary,
};

fn lowered(db: &dyn Db, item: Item<'_>, mode: Mode) -> Option<Function> {
    if !item.is_function(db) || item.has_syntax_errors(db) {
        return None;
    }

    let unit = item.unit(db);
    let checkpoint = || db.unwind_if_revision_cancelled();
    let mut function = lower(typeck(db, item), unit.options(db).target, mode, &checkpoint)?;

    if mode == Mode::Plain {
        for global in function.globals.values_mut() {
            let is_named = global.is_defined && global.bytes.is_none();
            if is_named && !linking::is_final(db, unit, &global.name) {
                global.is_defined = false;
            }
        }
    }
    Some(function)
}

/// The function in three-address form. One with errors has no IR.
#[salsa::tracked]
pub fn ir<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Function> {
    lowered(db, item, Mode::Plain)
}

/// The function with `CheckIndex`, `Forget` and its unreachable blocks, for the warnings and the interpreter.
#[salsa::tracked]
pub fn checked_ir<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Function> {
    lower_checked(db, item)
}

/// The same as [`checked_ir`], for a query that keeps only what it learns from it.
pub fn lower_checked(db: &dyn Db, item: Item<'_>) -> Option<Function> {
    lowered(db, item, Mode::Checked)
}

/// What the code generator gets: three-address form, after all the passes of a level.
pub fn optimised<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> Option<&'db Function> {
    match level {
        Level::O0 => ir(db, item).as_ref(),
        Level::O1 => after_textbook_passes(db, item)
            .as_ref()
            .map(|stage| &stage.function),
        Level::O2 => after_late_passes(db, item)
            .as_ref()
            .map(|stage| &stage.function),
    }
}

/// What the passes of a level have to say about the function's own code, in the order of the source.
pub fn remarks<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db [Remark] {
    let stage = match level {
        Level::O0 => &None,
        Level::O1 => after_textbook_passes(db, item),
        Level::O2 => after_late_passes(db, item),
    };
    stage.as_ref().map_or(&[], |stage| &stage.remarks)
}

/// For each entry of [`Function::inlined`] at `-O2`, the call in the function's own code that brought it in.
pub fn inlined_calls<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db [NodeId] {
    after_late_passes(db, item)
        .as_ref()
        .map_or(&[], |stage| &stage.inlined_calls)
}

/// The function after each stage that [`opt::pass_names`] lists.
pub fn stages(db: &dyn Db, item: Item<'_>, level: Level) -> Option<Vec<(&'static str, Function)>> {
    let (mut stage, file) = (Stage::first(db, item)?, File::of(db, item));
    let groups: &[(&[Pass], &dyn Program)] = match level {
        Level::O0 => &[],
        Level::O1 => &[(opt::TEXTBOOK, &Isolated)],
        Level::O2 => &[
            (opt::ALONE, &Isolated),
            (opt::INLINING, &file),
            (opt::LATE, &file),
        ],
    };
    let mut stages = vec![stage.function.clone()];
    for &(passes, program) in groups {
        stage = stage.watched(db, passes, program, &mut |function| {
            stages.push(function.clone())
        });
    }
    Some(opt::pass_names(level).into_iter().zip(stages).collect())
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
        Some(Self {
            function: lowered(db, item, Mode::Plain)?,
            remarks: Vec::new(),
            inlined_calls: Vec::new(),
        })
    }

    fn then(self, db: &dyn Db, passes: &[Pass], program: &dyn Program) -> Self {
        self.watched(db, passes, program, &mut |_| {})
    }

    fn watched(
        mut self,
        db: &dyn Db,
        passes: &[Pass],
        program: &dyn Program,
        watch: &mut dyn FnMut(&Function),
    ) -> Self {
        let checkpoint = || db.unwind_if_revision_cancelled();
        let mut context = Context::new(program, &checkpoint, self.remarks);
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
    Some(Stage::first(db, item)?.then(db, opt::TEXTBOOK, &Isolated))
}

#[salsa::tracked]
fn after_early_passes<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    Some(Stage::first(db, item)?.then(db, opt::ALONE, &Isolated))
}

#[salsa::tracked]
fn after_inlining<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    Some(
        after_early_passes(db, item)
            .clone()?
            .then(db, opt::INLINING, &File::of(db, item)),
    )
}

#[salsa::tracked]
fn after_late_passes<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Stage> {
    Some(
        after_inlining(db, item)
            .clone()?
            .then(db, opt::LATE, &File::of(db, item)),
    )
}

/// Does the work of `-O2` that every other function has to wait for. A caller with threads asks for it first.
pub fn prepare(db: &dyn Db, item: Item<'_>) {
    summary(db, item);
}

#[salsa::tracked]
fn summary<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Summary> {
    let unit = item.unit(db);
    let function = &after_early_passes(db, item).as_ref()?.function;
    let mut summary = Summary::new(function, &typeck(db, item).statics);

    let attributes = link_attributes(db, unit, &function.name);
    if attributes.is_never_inlined {
        summary.forbid_inlining();
    }
    if attributes.is_opaque || may_be_replaced(db, unit, &function.name) {
        summary.make_opaque();
    }
    Some(summary)
}

/// The one query that reads every function. Passes see it only through the two below, name by name.
#[salsa::tracked]
fn file_facts(db: &dyn Db, unit: Unit) -> FileFacts {
    let summaries: Vec<_> = functions(db, unit)
        .filter_map(|item| summary(db, item).as_ref())
        .collect();
    FileFacts::new(
        &summaries,
        objects(db, unit),
        unit.options(db).dialect == Dialect::SysY,
    )
}

#[salsa::tracked]
fn function_facts(db: &dyn Db, unit: Unit, name: SmolStr) -> Option<FunctionFacts> {
    file_facts(db, unit).functions.get(&name).cloned()
}

#[salsa::tracked]
fn object_facts(db: &dyn Db, unit: Unit, name: SmolStr) -> Option<ObjectFacts> {
    file_facts(db, unit).objects.get(&name).cloned()
}

/// A firewall: it stays `None` through any edit of a large function, and it follows no cycle of the call graph.
#[salsa::tracked]
fn inline_body(db: &dyn Db, unit: Unit, name: SmolStr) -> Option<Function> {
    function_facts(db, unit, name.clone())
        .as_ref()
        .filter(|facts| facts.may_be_inlined)?;
    let item = function_named(db, unit, &name)?;
    let suits = |stage: &&Stage| {
        let function = &stage.function;
        function.name == name
            && function.size() <= opt::LARGEST_CALLEE
            && function.has_fixed_frame()
            && !function.calls_setjmp()
    };
    after_early_passes(db, item).as_ref().filter(suits)?;
    Some(
        after_inlining(db, item)
            .as_ref()
            .filter(suits)?
            .function
            .clone(),
    )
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
