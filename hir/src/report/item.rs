//! What one item adds to the file's diagnostics.
//!
//! Ranges count from the item's start, so a report stays the same when other items change.

use std::sync::Arc;

use glassc_syntax::{Name, NameHash, NameSet, TreeRange};

use super::macros::CompiledOut;
use crate::check::typeck;
use crate::db::Db;
use crate::diagnostic::{Code, Finding, Severity};
use crate::file_scope::declared;
use crate::ids::NodeId;
use crate::incremental::{Item, node_ranges};
use crate::linking::link_attributes;
use crate::lints::{self, Lint};
use crate::options::Dialect;
use crate::portability;
use crate::symbol::{Facts, Linkage, Role, Symbol, SymbolKind};
use crate::typed::Body;

/// What is wrong inside one item, and what the checks of the whole file need to know of it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(super) findings: Vec<RangedFinding>,
    pub(super) lints: Vec<Lint>,
    /// The other functions that the item uses, sorted by name.
    pub(super) used_functions: Vec<Name>,
    /// The declarations inside a function that have external linkage, such as `extern int n;`.
    pub(super) externals: Vec<Arc<Symbol>>,
    /// The function that the item defines, if it deserves a hint when nothing uses it.
    pub(super) needs_use: Option<DefinedFunction>,
    /// The names about which a function's body has asked the file scope. See `kept`.
    pub(super) asked: NameSet,
    /// Whether more than those names bears on the report.
    pub(super) looks_further: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct RangedFinding {
    pub(super) range: TreeRange,
    pub(super) finding: Finding,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct DefinedFunction {
    pub(super) name: Name,
    pub(super) name_range: TreeRange,
    pub(super) linkage: Linkage,
}

impl Report {
    /// Marks a report whose findings may change with the bodies of other functions.
    pub fn looking_further(self) -> Self {
        Self {
            looks_further: true,
            ..self
        }
    }

    pub(super) fn has_findings(&self) -> bool {
        !self.findings.is_empty() || !self.lints.is_empty()
    }
}

/// The item's own findings together with `more`, which the back end supplies.
pub fn item_report(db: &dyn Db, item: Item<'_>, more: &[Finding]) -> Report {
    let body = item.is_function(db).then(|| typeck(db, item));
    let mut facts = vec![declared(db, item)];
    facts.extend(body.map(|body| &body.facts));

    let own = facts.iter().flat_map(|facts| &facts.findings);
    let mut findings = with_ranges(db, item, own.chain(more));
    drop_stores_read_in_other_configurations(db, item, &mut findings);
    if item.unit(db).options(db).dialect == Dialect::SysY && !item.in_header(db) {
        findings.extend(c_in_sysy(db, item));
    }

    let lints = lints::check(db, item);
    Report {
        findings,
        // A lint may quote another item, or look for a name to use in its fix.
        looks_further: !lints.is_empty(),
        lints,
        asked: body.map(asked_names).unwrap_or_default(),
        used_functions: used_functions(&facts, item.name(db)),
        externals: externals(&facts, item),
        needs_use: body.and_then(|body| function_that_needs_use(db, item, body)),
    }
}

/// What the checker has asked about, and the names in the assembly of what it found. The warnings
/// ask how those are linked.
fn asked_names(body: &Body) -> NameSet {
    let own = body.function.iter().map(|function| &function.symbol);
    let linked = own
        .chain(&body.facts.symbols)
        .filter_map(|symbol| Some((symbol, symbol.linked()?)));
    let names = linked.flat_map(|(symbol, linked)| [&symbol.name, &linked.link]);
    names
        .map(|name| NameHash::of(name))
        .chain(body.asked.iter())
        .collect()
}

fn with_ranges<'a>(
    db: &dyn Db,
    item: Item<'_>,
    findings: impl Iterator<Item = &'a Finding>,
) -> Vec<RangedFinding> {
    let with_range = |finding: &Finding| {
        // Most declarations have no finding, and so are never lowered whole and kept.
        let ranges = node_ranges(db, item);
        let last = finding.last.unwrap_or(finding.node);
        RangedFinding {
            range: ranges[finding.node].cover(ranges[last]),
            finding: finding.clone(),
        }
    };

    // A header's warnings are left out, since the user cannot mend them in this file.
    findings
        .filter(|finding| finding.severity == Severity::Error || !item.in_header(db))
        .map(with_range)
        .collect()
}

/// A store is not dead if a skipped `#if` or a disabled `assert` mentions its variable.
fn drop_stores_read_in_other_configurations(
    db: &dyn Db,
    item: Item<'_>,
    findings: &mut Vec<RangedFinding>,
) {
    let is_dead_store = |found: &RangedFinding| found.finding.code == Code::DeadStore;
    if !findings.iter().any(is_dead_store) {
        return;
    }

    let compiled_out = CompiledOut::new(item.syntax(db).syntax());
    findings.retain(|found| !(is_dead_store(found) && compiled_out.has_name_at(found.range)));
}

fn c_in_sysy(db: &dyn Db, item: Item<'_>) -> impl Iterator<Item = RangedFinding> + use<> {
    let constructs = portability::beyond_sysy(item.syntax(db).syntax().green());
    constructs.into_iter().map(|construct| RangedFinding {
        range: construct.range,
        finding: Finding::new(Code::NotSysy, NodeId::default(), construct.message),
    })
}

/// A function's uses of itself do not count.
fn used_functions(all_facts: &[&Facts], own_name: &Name) -> Vec<Name> {
    let mut names = Vec::new();
    for &facts in all_facts {
        for mention in &facts.mentions {
            let symbol = &facts[mention.symbol];
            let is_use = !matches!(mention.role, Role::Declaration | Role::Definition);
            let is_function = matches!(
                &symbol.kind,
                SymbolKind::Function(linked) if linked.linkage != Linkage::None
            );
            if is_use && is_function && symbol.name != *own_name {
                names.push(symbol.name.clone());
            }
        }
    }

    names.sort_unstable();
    names.dedup();
    names
}

fn externals(all_facts: &[&Facts], item: Item<'_>) -> Vec<Arc<Symbol>> {
    let is_declared_inside = |symbol: &Symbol| {
        symbol.scope.is_some() && symbol.place.is_some_and(|place| place.item == item.id())
    };
    let is_external = |symbol: &Symbol| {
        symbol
            .linked()
            .is_some_and(|linked| linked.linkage == Linkage::External)
    };

    all_facts
        .iter()
        .flat_map(|facts| &facts.symbols)
        .filter(|symbol| is_declared_inside(symbol) && is_external(symbol))
        .cloned()
        .collect()
}

fn function_that_needs_use(db: &dyn Db, item: Item<'_>, body: &Body) -> Option<DefinedFunction> {
    let function = body.function.as_ref()?;
    let symbol = &function.symbol;
    let linked = symbol.linked()?;

    if symbol.name == "main" || item.in_header(db) || linked.is_inline || symbol.may_be_unused {
        return None;
    }
    if link_attributes(db, item.unit(db), &linked.link).is_kept {
        return None;
    }
    Some(DefinedFunction {
        name: item.name(db).clone(),
        name_range: node_ranges(db, item)[function.name],
        linkage: linked.linkage,
    })
}
