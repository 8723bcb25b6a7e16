//! Gives each register and slot a name of its own.
//!
//! | name | what it is |
//! | --- | --- |
//! | `x` | the variable `x` |
//! | `x#2` | a second variable that is called `x` |
//! | `x.1`, `x.2` | further registers of one variable, as in SSA form |
//! | `%4`, `slot1` | a register and a slot that stand for no variable |
//! | `%a0`, `%B1` | the variables `a0` and `B1`, which are no machine register and no block |

use glassc_hir::asm::REGISTER_NAMES;
use glassc_hir::typed::LocalId;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

use crate::ir::{Function, Variable};

pub(super) struct Namer<'a> {
    stems: FxHashMap<(&'a SmolStr, Option<LocalId>), Stem>,
    /// How many variables have each name.
    namesakes: FxHashMap<&'a SmolStr, usize>,
    taken: FxHashSet<SmolStr>,
}

/// What the names of one variable's registers start with.
struct Stem {
    text: SmolStr,
    next_version: usize,
}

/// How a listing writes the variable that is number `ordinal`, from 1, of those called `name`.
pub(crate) fn variable_name(name: &str, ordinal: usize) -> SmolStr {
    let mark = if could_mislead(name) { "%" } else { "" };
    match ordinal {
        1 => format_smolstr!("{mark}{name}"),
        later => format_smolstr!("{mark}{name}#{later}"),
    }
}

/// Whether the name would be read as a machine register, a temporary, a block or a slot.
fn could_mislead(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = stem != name && matches!(stem, "t" | "B" | "slot");
    is_numbered || REGISTER_NAMES.contains(&name)
}

impl<'a> Namer<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let of_regs = function.regs.values().map(|reg| &reg.variable);
        let of_slots = function.slots.values().map(|slot| &slot.variable);
        let mut variables: Vec<&Variable> = of_regs.chain(of_slots).flatten().collect();

        // The function's own variables get the plain names, in the order of their declarations.
        variables.sort_by_key(|variable| (variable.local.is_none(), variable.local));

        let mut namer = Self {
            stems: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            taken: FxHashSet::default(),
        };
        for variable in variables {
            namer.add_stem(variable);
        }
        namer
    }

    fn add_stem(&mut self, Variable { name, local }: &'a Variable) {
        if self.stems.contains_key(&(name, *local)) {
            return;
        }

        let count = self.namesakes.entry(name).or_default();
        *count += 1;

        let text = variable_name(name, *count);
        self.stems.insert(
            (name, *local),
            Stem {
                text,
                next_version: 0,
            },
        );
    }

    /// The next name for `variable`. Without one, the name is `prefix` and `number`.
    pub(super) fn name(
        &mut self,
        variable: Option<&'a Variable>,
        prefix: &str,
        number: usize,
    ) -> SmolStr {
        if let Some(variable) = variable {
            return self.next_version(variable);
        }

        format_smolstr!("{prefix}{number}")
    }

    fn next_version(&mut self, variable: &'a Variable) -> SmolStr {
        let stem = self.stems.get_mut(&(&variable.name, variable.local));
        let stem = stem.expect("`new` saw every variable");

        loop {
            let name = match stem.next_version {
                0 => stem.text.clone(),
                version => format_smolstr!("{}.{version}", stem.text),
            };
            stem.next_version += 1;

            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
