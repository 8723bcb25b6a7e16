//! Tells where a debugger finds a function's parameters and local variables.
//!
//! Blocks are not described. So the variables that share a name are listed as one, which at each
//! instruction stands for the one that the name means there.

use glassc_hir::typed::{Body, LocalId};
use glassc_hir::{Db, Item, NodeId, SourceMap, SymbolKind, source_map, typeck};
use rustc_hash::FxHashMap;

use crate::Level;
use crate::codegen::{self, Code};
use crate::debug::{InRegister, Local, Resident, residents};
use crate::machine::{Inst, SlotRole};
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
    let names = Names::new(typeck(db, item), source_map(db, item));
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

    for slot in code.function.slots.values() {
        if slot.role == SlotRole::Local
            && let [variable] = &slot.variables[..]
            && let Some(&position) = variable.local.and_then(|id| names.positions.get(&id))
            && names.namesakes[position].len() == 1
        {
            locals.listed[position].offset = slot.offset;
        }
    }

    let source = middle::optimised(db, item, level).expect("the function has code");
    let options = item.unit(db).code_options(db);
    let selected = codegen::prepare_for(source, options, level, &|| {});
    for (inst, found) in code.insts().zip(residents(code, &selected)) {
        let visible = found
            .iter()
            .filter_map(|resident| names.visible(resident, inst));
        locals.in_registers.push(visible.collect());
    }
    locals
}

/// The variables of a function, by their names.
struct Names<'db> {
    body: &'db Body,
    map: SourceMap<'db>,
    /// For each name, its variables in the order of their declarations.
    namesakes: Vec<Vec<LocalId>>,
    /// The position of each variable's name in that list.
    positions: FxHashMap<LocalId, usize>,
    /// The block in which each variable is declared. A parameter has none.
    scopes: FxHashMap<LocalId, NodeId>,
}

impl<'db> Names<'db> {
    fn new(body: &'db Body, map: SourceMap<'db>) -> Self {
        let mut namesakes = Vec::new();
        let mut positions = FxHashMap::default();
        let mut by_name = FxHashMap::default();
        for id in body.local_ids().filter(|&id| !body[id].name.is_empty()) {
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
            map,
            namesakes,
            positions,
            scopes,
        }
    }

    fn listed(&self, id: LocalId) -> Local {
        let mut parameters = self
            .body
            .function
            .iter()
            .flat_map(|function| &function.parameters);
        Local {
            name: self.body[id].name.clone(),
            ty: self.body[id].ty.clone(),
            is_parameter: parameters.any(|&(parameter, _)| parameter == id),
            offset: None,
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
