//! Directives that speak to the linker, and belong to no function or variable.

use glassc_hir::{Alias, LinkAttributes, Visibility};

use super::directives::{Binding, directive};

/// Tells a Linux linker that the stack need not be executable.
pub fn stack_note() -> String {
    directive(".section", ".note.GNU-stack,\"\",@progbits")
}

/// Makes the assembler reach every `la` through the global offset table, whatever its own flags.
pub(crate) fn position_independence() -> String {
    directive(".option", "pic")
}

/// Makes the linker refuse to put this file in a shared object.
///
/// Without `-fPIC` the code reaches its own variables and functions directly. In a shared object
/// the loader may replace those, and GNU ld for RISC-V does not notice. It does refuse a shared
/// object with a `.preinit_array` section, and an empty one costs an executable nothing.
pub(crate) fn executable_only() -> String {
    directive(
        ".section",
        ".preinit_array,\"aw\"  # not for a shared object; that needs -fPIC",
    )
}

/// Lets the program link though nothing defines `name`. Its address is then 0.
pub(crate) fn weak_reference(name: &str) -> String {
    directive(".weak", name)
}

/// Defines a second name for a symbol. It gets the type and the size of the first.
pub(crate) fn alias(alias: &Alias, binding: Binding) -> Vec<String> {
    let Alias { link, target, .. } = alias;
    if alias.is_weak_reference {
        return vec![directive(".weakref", format_args!("{link}, {target}"))];
    }

    let mut lines = Vec::from_iter(binding.directive(link));
    lines.push(directive(".set", format_args!("{link}, {target}")));
    lines
}

/// The directive that narrows who can see `name`, if its attributes do.
pub(crate) fn visibility(name: &str, attributes: &LinkAttributes) -> Option<String> {
    let word = match attributes.visibility {
        Visibility::Default => return None,
        Visibility::Protected => ".protected",
        Visibility::Hidden => ".hidden",
        Visibility::Internal => ".internal",
    };
    Some(directive(word, name))
}
