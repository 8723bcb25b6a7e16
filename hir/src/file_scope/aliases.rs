//! Finds what each alias stands for. That waits for the end of the file, since the target may come
//! later.
//!
//! ```c
//! void on_reset(void) __attribute__((alias("on_tick")));    // stands for `idle`
//! void on_tick(void) __attribute__((alias("idle")));        // stands for `idle`
//! static void idle(void) {}                                 // is kept, though nothing calls it
//! ```

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use super::{END_OF_FILE, FileScope};
use crate::db::{Db, Unit};
use crate::diagnostic::{Code, Finding};
use crate::incremental::positions;
use crate::symbol::{Alias, Namespace, SymbolKind};

/// An alias may stand for an alias, up to this many times. A cycle goes past any such limit.
const LONGEST_CHAIN: usize = 64;

/// Replaces the target of each alias with the end of its chain. One that leads nowhere is reported
/// and dropped.
pub(super) fn resolve(db: &dyn Db, unit: Unit, scope: &mut FileScope) {
    if scope.aliases.is_empty() {
        return;
    }
    let targets = Targets::new(scope);

    for mut alias in std::mem::take(&mut scope.aliases) {
        match targets.end_of_chain(&alias) {
            Ok(target) => {
                if let Some(declared) = scope.links.get_mut(&target) {
                    declared.attributes.is_kept = true;
                }
                alias.target = target;
                scope.aliases.push(alias);
            }
            Err(message) => {
                let finding = Finding::new(Code::BadDeclaration, alias.place.node, message);
                let position = positions(db, unit)[&alias.place.item];
                scope.add_late_finding(position, finding);
            }
        }
    }
}

/// All is by the name in the assembly.
struct Targets {
    /// The target of each alias, as it is written.
    next: FxHashMap<Name, Name>,
    /// Whether each definition is a function.
    is_function: FxHashMap<Name, bool>,
}

impl Targets {
    fn new(scope: &FileScope) -> Self {
        let mut is_function = FxHashMap::default();
        for name in scope.definitions.keys() {
            if let Some(symbol) = scope.visible(Namespace::Ordinary, name, END_OF_FILE)
                && let Some(linked) = symbol.linked()
            {
                let kind = &symbol.kind;
                is_function.insert(linked.link.clone(), matches!(kind, SymbolKind::Function(_)));
            }
        }

        let link_and_target = |alias: &Alias| (alias.link.clone(), alias.target.clone());
        Self {
            next: scope.aliases.iter().map(link_and_target).collect(),
            is_function,
        }
    }

    /// The error is a message.
    fn end_of_chain(&self, alias: &Alias) -> Result<Name, String> {
        let link = &alias.link;
        let mut chain = std::iter::successors(Some(&alias.target), |&name| self.next.get(name))
            .take(LONGEST_CHAIN);
        let Some(target) = chain.find(|&name| !self.next.contains_key(name)) else {
            return Err(format!(
                "the aliases from `{link}` form a cycle, or a chain of more than {LONGEST_CHAIN}"
            ));
        };

        match (alias.is_function, self.is_function.get(target)) {
            (_, None) if !alias.is_weak_reference => Err(format!(
                "`{link}` is an alias of `{target}`, which this file does not define"
            )),
            (Some(true), Some(false)) => Err(format!(
                "`{link}` is a function, so it cannot be an alias of the variable `{target}`"
            )),
            (Some(false), Some(true)) => Err(format!(
                "`{link}` is a variable, so it cannot be an alias of the function `{target}`"
            )),
            _ => Ok(target.clone()),
        }
    }
}
