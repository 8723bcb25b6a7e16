//! GNU attributes. None is dropped in silence. Each one is of one of these kinds:
//!
//! | kind | example | what happens |
//! | --- | --- | --- |
//! | honoured | `aligned(16)`, `weak` | it is recorded in [`Attributes`] |
//! | harmless | `nonnull`, `cold` | nothing: a correct program behaves the same without it |
//! | refused | `ifunc`, `vector_size` | an error, since the program would mean something else |
//! | any other | a misspelt name | a warning that it is ignored |
//!
//! [`arguments`] reads what stands in an attribute's parentheses, and [`subjects`] knows what each
//! attribute may be given to.

mod arguments;
mod subjects;

use self::arguments::{format_in, word_in};
pub(super) use self::subjects::Subject;
use super::Checker;
use crate::file_scope::Effect;
use crate::surface::{self, Attribute, Declarator, Derivation};
use crate::symbol::Format;
use crate::typed::ExprId;
use crate::{Code, IntKind, LinkAttributes, NodeId, Place, Severity, Ty, Visibility};

/// Promises and hints to the optimiser, requests for warnings, and switches for what glassc never
/// does, such as instrumenting code or telling objects apart by their types.
const HARMLESS: &str = "
    access alloc_align alloc_size artificial assume_aligned cold const designated_init
    error externally_visible fallthrough flatten format_arg gcc_struct hot leaf malloc
    may_alias no_address_safety_analysis no_icf no_instrument_function
    no_profile_instrument_function no_reorder no_sanitize no_sanitize_address no_sanitize_coverage
    no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_limit no_stack_protector
    noclone nocommon nodiscard nonnull nonstring noplt nothrow optimize pure returns_nonnull
    sentinel simd stack_protect tainted_args tls_model unavailable uninitialized warn_if_not_aligned
    warn_unused warn_unused_result warning";

/// These change a layout, a place in memory, or what runs.
const REFUSED: &str = "
    common copy ifunc patchable_function_entry scalar_storage_order symver vector_size";

/// Those that [`Checker::attribute`] records, but for the ones that stand for pragmas.
const HONOURED: &str = "
    alias aligned always_inline cleanup constructor deprecated destructor format gnu_inline
    interrupt maybe_unused mode naked noinit noinline noipa noreturn packed persistent
    returns_twice section transparent_union unused used visibility weak weakref";

/// Whether a program may use the attribute, which is what `__has_attribute` asks.
pub(crate) fn is_attribute(name: &str) -> bool {
    is_listed(name, HONOURED) || is_listed(name, HARMLESS)
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

/// What the attributes of a declaration or a type say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub(super) align: Option<u64>,
    pub(super) packed: bool,
    /// The limit that `#pragma pack` sets on the alignment of members.
    pub(super) pack: Option<u64>,
    pub(super) never_returns: bool,
    pub(super) may_be_unused: bool,
    pub(super) deprecation: Option<Place>,
    pub(super) format: Option<Format>,
    /// The size in bytes that `mode` gives an integer.
    pub(super) mode: Option<u64>,
    pub(super) returns_twice: bool,
    /// `inline` and `extern inline` have their meanings from before C99.
    pub(super) is_gnu_inline: bool,
    pub(super) link: LinkAttributes,
    pub(super) visibility: Option<Visibility>,
    /// The string that names its section.
    pub(super) section: Option<ExprId>,
    /// The string that names the symbol for which it stands.
    pub(super) alias: Option<ExprId>,
    pub(super) is_weak_reference: bool,
    /// The string that names the alias of a `#pragma weak NAME = OTHER`.
    pub(super) weak_name: Option<ExprId>,
    /// The address of the function to call when it goes out of scope.
    pub(super) cleanup: Option<ExprId>,
    pub(super) is_transparent_union: bool,
}

impl Attributes {
    /// What `_Noreturn` says, which is a keyword.
    pub(super) fn of_keywords(never_returns: bool) -> Self {
        Self {
            never_returns,
            ..Self::default()
        }
    }

    /// Whether what has them deserves no warning if no code uses it.
    pub(super) fn excuse_disuse(&self) -> bool {
        self.may_be_unused || self.link.is_kept || self.cleanup.is_some()
    }
}

impl Checker<'_> {
    /// Adds the attributes of `list` to `all`.
    pub(super) fn attributes(&mut self, list: &[Attribute], mut all: Attributes) -> Attributes {
        for attribute in list {
            self.attribute(attribute, &mut all);
        }
        all
    }

    fn attribute(&mut self, attribute: &Attribute, all: &mut Attributes) {
        let argument = attribute.argument.as_ref();

        match attribute.name.name.as_str() {
            "aligned" | "_Alignas" => all.align = all.align.max(self.alignment(argument)),
            "packed" => all.packed = true,
            "pack" => all.pack = self.alignment(argument),
            "mode" => all.mode = self.mode(attribute),
            "transparent_union" => all.is_transparent_union = true,

            "noreturn" => all.never_returns = true,
            "returns_twice" => all.returns_twice = true,
            "gnu_inline" => all.is_gnu_inline = true,
            "noinline" => all.link.is_never_inlined = true,
            "noipa" => all.link.is_opaque = true,
            "always_inline" => all.link.is_always_inlined = true,
            "naked" => all.link.is_naked = true,
            "interrupt" => all.link.interrupt = self.privilege(attribute),

            "constructor" => all.link.constructor = self.priority(attribute),
            "destructor" => all.link.destructor = self.priority(attribute),
            "cleanup" => all.cleanup = self.cleanup_function(attribute),

            "section" => all.section = self.section(attribute, all.section),
            "noinit" | "persistent" => all.section = Some(self.section_named_after(attribute)),
            "weak" => all.link.is_weak = true,
            "weak_name" => all.weak_name = self.quoted_name(attribute),
            "alias" => all.alias = self.quoted_name(attribute),
            "weakref" => {
                all.is_weak_reference = true;
                all.alias = all
                    .alias
                    .or_else(|| argument.and_then(|_| self.quoted_name(attribute)));
            }
            "visibility" => all.visibility = self.visibility(attribute),
            "push_visibility" | "pop_visibility" => self.visibility_pragma(attribute),
            "used" => all.link.is_kept = true,

            "unused" | "maybe_unused" => all.may_be_unused = true,
            "deprecated" => all.deprecation = Some(self.place(attribute.name.node)),
            "format" => all.format = format_in(attribute),

            "scalar_storage_order" if word_in(attribute) == Some("little-endian") => {}
            _ => self.report_unless_harmless(attribute),
        }
    }

    /// `noinit` means `section(".noinit")`.
    fn section_named_after(&mut self, attribute: &Attribute) -> ExprId {
        let surface::Ident { name, node } = &attribute.name;
        let units = format!(".{name}").bytes().map(u32::from).collect();
        self.string_of(units, self.types.integer(IntKind::Char), *node)
    }

    /// Inside a function it has no effect, since nothing there has a visibility of its own.
    fn visibility_pragma(&mut self, attribute: &Attribute) {
        let is_push = attribute.argument.is_some();
        let pushed = is_push.then(|| self.visibility(attribute).unwrap_or_default());
        let Some(file) = &mut self.file else { return };

        if let Some(visibility) = pushed {
            file.apply(Effect::PushVisibility(visibility));
        } else if file.visibility().is_some() {
            file.apply(Effect::PopVisibility);
        } else {
            let message = "this `pop` has no `#pragma GCC visibility push`";
            self.warn_in_c(Code::BadDeclaration, attribute.name.node, message);
        }
    }

    fn report_unless_harmless(&mut self, attribute: &Attribute) {
        let surface::Ident { name, node } = &attribute.name;

        if is_listed(name, HARMLESS) {
            return;
        }
        if is_listed(name, REFUSED) {
            self.refuse(*node, &format!("the attribute `{name}`"));
        } else {
            let message = format!("the attribute `{name}` is not supported, and is ignored");
            self.report(Code::Unsupported, *node, message).severity = Severity::Warning;
        }
    }

    /// Reports that `what` is not supported.
    pub(super) fn refuse(&mut self, node: NodeId, what: &str) {
        self.report(Code::Unsupported, node, format!("{what} is not supported"));
    }

    /// Adds the attributes that stand inside a declarator, as in `int *__attribute__((weak)) f()`.
    ///
    /// They count as the declared name's own. That is wrong for an alignment that belongs to a type
    /// from which a further type is derived, so such an alignment is refused.
    pub(super) fn inner_attributes(
        &mut self,
        declarator: &Declarator,
        mut all: Attributes,
    ) -> Attributes {
        for inner in &declarator.attributes {
            let name = &inner.attribute.name;
            let later_steps = &declarator.steps[inner.steps_before..];
            let is_of_whole_type = matches!(later_steps, [] | [Derivation::Function(_)]);

            if name.name == "aligned" && !is_of_whole_type {
                self.refuse(name.node, "`aligned` in the middle of a declarator");
            } else {
                self.attribute(&inner.attribute, &mut all);
            }
        }
        all
    }

    /// Gives an integer type the size that `mode` asks for.
    pub(super) fn with_mode(&mut self, ty: Ty, attributes: &Attributes, node: NodeId) -> Ty {
        let Some(bytes) = attributes.mode else {
            return ty;
        };
        if ty.is_integer() {
            return self.integer_of_size(bytes, ty.is_signed());
        }

        if !ty.is_error() && ty.size() != Some(bytes) {
            self.refuse(node, &format!("a `mode` for the type `{ty}`"));
        }
        ty
    }
}
