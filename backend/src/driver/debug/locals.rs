//! Tells where a debugger finds a function's parameters and local variables.
//!
//! Blocks are not described. So the variables that share a name are listed as one, which at each
//! instruction stands for the one that the name means there.

use glassc_hir::typed::{Body, ExprKind, LocalId, Procedure};
use glassc_hir::{Db, Item, NodeId, SourceMap, SymbolKind, Target, source_map};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Level;
use crate::codegen::{self, Code};
use crate::debug::{InFrame, InRegister, Local, Resident, residents};
use crate::frame_record::FrameRecord;
use crate::machine::{Inst, SlotRole};
use crate::queries::code::context;
use crate::queries::middle;

pub(super) struct Locals {
    /// The parameters come first.
    pub(super) listed: Vec<Local>,
    /// Those that are in registers before each instruction.
    pub(super) in_registers: Vec<Vec<InRegister>>,
}

/// Only at `-O0` does a variable have a location. An optimiser keeps even one with a slot in
/// registers for a while.
pub(super) fn locals<'db>(db: &'db dyn Db, item: Item<'db>, code: &Code, level: Level) -> Locals {
    let procedure = super::checked_procedure(db, item);
    let names = Names::new(procedure, source_map(db, item));
    let mut locals = Locals {
        listed: names
            .namesakes
            .iter()
            .map(|ids| names.listed(ids[0]))
            .collect(),
        in_registers: Vec::new(),
    };
    if level > Level::O0 {
        return locals;
    }

    for (id, place) in places_in_frames(procedure, code, item.unit(db).options(db).target) {
        if let Some(&position) = names.positions.get(&id)
            && names.namesakes[position].len() == 1
        {
            locals.listed[position].in_frame = Some(place);
        }
    }

    let source = middle::optimised(db, item, level).expect("the function has code");
    let context = context(db, item.unit(db), level, &|| {});
    let selected = codegen::prepare_for(source, context);
    for (inst, found) in code.insts().zip(residents(code, &selected)) {
        let visible = found
            .iter()
            .filter_map(|resident| names.visible(resident, inst));
        locals.in_registers.push(visible.collect());
    }
    locals
}

/// The variables that lie in the function's frame, or in one that its static link leads to.
fn places_in_frames(
    procedure: Procedure<'_>,
    code: &Code,
    target: Target,
) -> Vec<(LocalId, InFrame)> {
    let record = FrameRecord::of(procedure, target);

    let mut places = Vec::new();
    for slot in code.function.slots.values() {
        let (SlotRole::Local, [variable], Some(offset)) =
            (slot.role, &slot.variables[..], slot.offset)
        else {
            continue;
        };

        if record.fills(slot) {
            let own = record.variables();
            places.extend(own.map(|(id, inside)| (id, InFrame::Own(offset + inside as i64))));
            places.extend(places_outside(procedure, offset, target));
        }
        places.extend(variable.local.map(|id| (id, InFrame::Own(offset))));
    }
    places
}

/// `link` is where the function keeps its static link.
fn places_outside(procedure: Procedure<'_>, link: i64, target: Target) -> Vec<(LocalId, InFrame)> {
    let linked = procedure
        .outwards()
        .take_while(|inner| inner.has_static_link());

    let mut places = Vec::new();
    for (levels, outer) in (1..).zip(linked.filter_map(Procedure::parent)) {
        for (id, offset) in FrameRecord::of(outer, target).variables() {
            places.push((
                id,
                InFrame::Outer {
                    link,
                    levels,
                    offset,
                },
            ));
        }
    }
    places
}

/// The function's own variables, and then those around it that it names and does not hide.
fn named_locals(procedure: Procedure<'_>) -> Vec<LocalId> {
    let body = procedure.body();
    let mut locals: Vec<_> = procedure.locals().collect();
    let mut names: FxHashSet<_> = locals.iter().map(|&id| &body[id].name).collect();

    for (_, expr) in procedure.exprs() {
        if let ExprKind::Local(id) = expr.kind
            && names.insert(&body[id].name)
        {
            locals.push(id);
        }
    }
    locals.retain(|&id| !body[id].name.is_empty());
    locals
}

/// The variables of a function, by their names.
struct Names<'db> {
    body: &'db Body,
    procedure: Procedure<'db>,
    map: SourceMap<'db>,
    /// For each name, its variables in the order of their declarations.
    namesakes: Vec<Vec<LocalId>>,
    /// The position of each variable's name in that list.
    positions: FxHashMap<LocalId, usize>,
    /// The block in which each variable is declared. A parameter has none.
    scopes: FxHashMap<LocalId, NodeId>,
}

impl<'db> Names<'db> {
    fn new(procedure: Procedure<'db>, map: SourceMap<'db>) -> Self {
        let body = procedure.body();
        let mut namesakes = Vec::new();
        let mut positions = FxHashMap::default();
        let mut by_name = FxHashMap::default();
        for id in named_locals(procedure) {
            let position = *by_name.entry(&body[id].name).or_insert_with(|| {
                namesakes.push(Vec::new());
                namesakes.len() - 1
            });
            namesakes[position].push(id);
            positions.insert(id, position);
        }

        let mut scopes = FxHashMap::default();
        for symbol in &body.facts.symbols {
            if let SymbolKind::Local {
                id,
                is_parameter: false,
                ..
            } = symbol.kind
            {
                scopes.extend(symbol.scope.map(|scope| (id, scope)));
            }
        }

        Self {
            body,
            procedure,
            map,
            namesakes,
            positions,
            scopes,
        }
    }

    fn listed(&self, id: LocalId) -> Local {
        let mut parameters = self.procedure.function().parameters.iter();
        Local {
            name: self.body[id].name.clone(),
            ty: self.body[id].ty.clone(),
            is_parameter: parameters.any(|&(parameter, _)| parameter == id),
            in_frame: None,
        }
    }

    /// `None` if the variable's name means another at `inst`, or is listed with another type.
    fn visible(&self, resident: &Resident, inst: &Inst) -> Option<InRegister> {
        let &position = self.positions.get(&resident.local)?;
        let namesakes = &self.namesakes[position];
        let first = namesakes[0];
        let ty = &self.body[resident.local].ty;

        let is_meant =
            namesakes.len() == 1 || self.meaning(namesakes, inst) == Some(resident.local);
        let is_as_listed = ty.is_scalar() && *ty == self.body[first].ty;

        // A backtrace would show the value as that of the argument.
        let hides_parameter = resident.local != first && !self.scopes.contains_key(&first);
        (is_meant && is_as_listed && !hides_parameter).then_some(InRegister {
            local: position,
            reg: resident.reg,
        })
    }

    /// The last of `namesakes` that is declared before the instruction's source, in a block around it.
    fn meaning(&self, namesakes: &[LocalId], inst: &Inst) -> Option<LocalId> {
        if inst.origin.inlined > 0 {
            return None;
        }

        let place = self.map.tree_range(inst.origin.node);
        let is_visible = |id: &LocalId| match self.scopes.get(id) {
            Some(&scope) => {
                self.map.tree_range(scope).contains_range(place)
                    && self.map.tree_range(self.body[*id].node).start() < place.end()
            }
            None => true,
        };
        namesakes.iter().copied().rfind(is_visible)
    }
}
