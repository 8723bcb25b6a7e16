//! How each function and variable of a file appears to the linker.

use glassc_hir::typed::{Object, Procedure};
use glassc_hir::{
    Db, Dialect, Item, Linkage, Unit, aliases, function_named, is_common, link_attributes,
    linkage_of, section_of, typeck,
};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{own_sections, sections};
use crate::codegen::Code;
use crate::emit::{self, Binding, LineNumbers};

/// The alignment that suits any instruction. The low two bits of a trap vector choose its mode, so
/// an interrupt handler needs it too.
const CODE_ALIGN: u64 = 4;

/// When a function is written to the assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emission {
    Always,
    /// An inline function, or a header's `static` one. What an unused one calls need not exist.
    IfUsed,
    /// The body is only a copy for inlining.
    Never,
}

/// A function as the linker sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionSymbol {
    pub link: SmolStr,
    pub binding: Binding,
    pub align: Option<u64>,
    pub emission: Emission,
}

pub fn function_symbol(db: &dyn Db, item: Item<'_>) -> FunctionSymbol {
    if item.is_nested(db) {
        return nested_function_symbol(db, item);
    }

    let unit = item.unit(db);
    let linked = linkage_of(db, unit, item.name(db));
    let link = linked.map_or(item.name(db), |linked| &linked.link).clone();
    let linkage = linked.map_or(Linkage::External, |linked| linked.linkage);
    let is_inline = linked.is_some_and(|linked| linked.is_inline);
    let attributes = link_attributes(db, unit, &link);

    let binding = match binding(db, unit, &link, linkage) {
        // There may be no other definition of such a function, so a call needs a private copy.
        _ if attributes.is_defined_elsewhere => Binding::Local,
        // C lets another file hold the real definition of an `inline` function.
        Binding::Global if is_inline => Binding::Weak,
        binding => binding,
    };

    let is_private_to_header = item.in_header(db) && linkage != Linkage::External;
    let is_inlined_away = attributes.is_always_inlined && linkage != Linkage::External;
    let is_optional = (is_inline || is_private_to_header || is_inlined_away) && link != "main";
    let emission = if attributes.is_defined_elsewhere && !attributes.is_always_inlined {
        Emission::Never
    } else if is_optional && !attributes.is_kept {
        Emission::IfUsed
    } else {
        Emission::Always
    };

    // Only `.text` is aligned by itself.
    let needs_alignment = attributes.has_special_frame()
        || section_of(db, unit, &link).is_some()
        || unit.code_options(db).has_function_sections;
    FunctionSymbol {
        link,
        binding,
        align: attributes.align.max(needs_alignment.then_some(CODE_ALIGN)),
        emission,
    }
}

/// Only the functions of its nest can name it, so it is not needed without them.
fn nested_function_symbol(db: &dyn Db, item: Item<'_>) -> FunctionSymbol {
    let attributes = glassc_hir::procedure(db, item).and_then(Procedure::nested_attributes);
    let align = attributes.and_then(|attributes| attributes.align);
    let has_own_section = item.unit(db).code_options(db).has_function_sections;

    FunctionSymbol {
        link: item.name(db).clone(),
        binding: Binding::Local,
        align: align.max(has_own_section.then_some(CODE_ALIGN)),
        emission: match function_symbol(db, item.outermost(db)).emission {
            Emission::Always => Emission::Always,
            _ => Emission::IfUsed,
        },
    }
}

/// The assembly of a function.
pub(super) fn function_text<'a>(
    db: &dyn Db,
    item: Item<'_>,
    code: &'a Code,
    line_numbers: LineNumbers<'_>,
) -> Vec<emit::Line<'a>> {
    let unit = item.unit(db);
    let symbol = function_symbol(db, item);
    let mut lines = emit::aligned_function(code, symbol.binding, symbol.align, line_numbers);
    own_sections::place_function(&mut lines, &symbol.link, unit.code_options(db));

    // The first line enters the usual section.
    if let Some(section) = section_of(db, unit, &symbol.link) {
        lines[0].text = sections::directive(db, unit, section);
    }

    let attributes = link_attributes(db, unit, &symbol.link);
    let entries = emit::startup_entries(&symbol.link, &attributes, unit.options(db).target);
    lines.extend(
        entries
            .into_iter()
            .map(|text| emit::Line { text, inst: None }),
    );
    lines
}

/// The assembly of a variable. `section` is what its attribute names.
pub(super) fn variable_text(
    db: &dyn Db,
    unit: Unit,
    object: &Object,
    section: Option<&SmolStr>,
) -> Vec<String> {
    // Any of its declarations may ask for an alignment, not just the one that defines it.
    let mut object = object.clone();
    let attributes = link_attributes(db, unit, &object.link);
    object.align = object.align.max(attributes.align.unwrap_or(1));

    if is_common(db, unit, &object.link) {
        return vec![emit::common_object(&object)];
    }

    let binding = binding(db, unit, &object.link, object.linkage);
    let mut lines = emit::object(&object, binding, unit.options(db).target);
    own_sections::place_variable(&mut lines, &object, unit.code_options(db));

    // The first line enters the usual section.
    if let Some(section) = section {
        lines[0] = sections::directive(db, unit, section);
    }
    if glassc_hir::is_thread_local(db, unit, &object) {
        lines[0] = emit::thread_local_section(&object, section.map(SmolStr::as_str));
    }
    lines
}

fn binding(db: &dyn Db, unit: Unit, link: &SmolStr, linkage: Linkage) -> Binding {
    // A whole SysY program exports only `main`, so its names cannot collide with the C library's.
    let is_private = linkage != Linkage::External || (link != "main" && is_whole_program(db, unit));

    if is_private {
        Binding::Local
    } else if link_attributes(db, unit, link).is_weak {
        Binding::Weak
    } else {
        Binding::Global
    }
}

/// Whether no other file can use a name of this one but `main`.
pub fn is_whole_program(db: &dyn Db, unit: Unit) -> bool {
    unit.options(db).dialect == Dialect::SysY && function_named(db, unit, &"main".into()).is_some()
}

/// The directives before the first function, and the `asm` that stands outside the functions.
pub(super) fn opening_directives(db: &dyn Db, unit: Unit) -> Vec<String> {
    let is_needed = unit.is_position_independent(db);
    let mut lines = Vec::from_iter(is_needed.then(emit::position_independence));

    lines.extend(emit::file_scope_asm(glassc_hir::file_assembly(db, unit)));
    lines
}

/// The directives after the last variable, in a file that has `functions` and mentions `mentioned`.
pub(super) fn closing_directives(
    db: &dyn Db,
    unit: Unit,
    functions: &[Item<'_>],
    mentioned: &[SmolStr],
) -> Vec<String> {
    let mut lines = Vec::new();
    for alias in aliases(db, unit) {
        lines.extend(emit::alias(
            alias,
            binding(db, unit, &alias.link, alias.linkage),
        ));
    }
    lines.extend(symbol_directives(db, unit, functions, mentioned));

    // Bare metal has neither shared objects nor a stack that Linux protects.
    let options = unit.code_options(db);
    if !options.machine.is_bare_metal() {
        // A kernel's linker script has no place for the mark.
        let is_marked = !options.is_position_independent && !options.is_freestanding;
        if is_marked && !is_whole_program(db, unit) {
            lines.push(emit::executable_only());
        }
        lines.push(emit::stack_note());
    }
    lines
}

/// Weak references, and visibilities. A name that the file neither defines nor uses needs none.
fn symbol_directives(
    db: &dyn Db,
    unit: Unit,
    functions: &[Item<'_>],
    mentioned: &[SmolStr],
) -> Vec<String> {
    let function_links = functions.iter().map(|&item| function_symbol(db, item).link);
    let objects = glassc_hir::objects(db, unit).iter();
    let defined: FxHashSet<_> = function_links
        .chain(objects.map(|object| object.link.clone()))
        .chain(aliases(db, unit).iter().map(|alias| alias.link.clone()))
        .collect();
    let weak_in_bodies: FxHashSet<_> = functions
        .iter()
        .flat_map(|&item| &typeck(db, item).weak_references)
        .collect();

    let mut names: Vec<_> = defined.iter().chain(mentioned).collect();
    names.sort_unstable();
    names.dedup();

    let mut lines = Vec::new();
    for name in names {
        let attributes = link_attributes(db, unit, name);
        let is_weak = attributes.is_weak || weak_in_bodies.contains(name);

        if is_weak && !defined.contains(name) {
            lines.push(emit::weak_reference(name));
        }
        lines.extend(emit::visibility(name, &attributes));
    }
    lines
}
