//! GNU attributes. None is dropped in silence. Each one is of one of these kinds:
//!
//! | kind | example | what happens |
//! | --- | --- | --- |
//! | honoured | `aligned(16)`, `weak` | it is recorded in [`Attributes`] |
//! | harmless | `nonnull`, `cold` | nothing: a correct program behaves the same without it |
//! | refused | `cleanup`, `section` | an error, since the program would mean something else |
//! | any other | a misspelt name | a warning that it is ignored |

use super::Checker;
use crate::surface::{self, Attribute, Declarator, Derivation, Operand};
use crate::symbol::{Family, Format};
use crate::{Code, LinkAttributes, NodeId, Place, Severity, Ty, Visibility};

/// The largest alignment that may be asked for.
const MAX_ALIGN: i128 = 1 << 20;
/// What `aligned` without a number means: the largest alignment that any type has.
const NATURAL_ALIGN: u64 = 16;

/// Promises and hints to the optimiser, requests for warnings, and switches for what glassc never
/// does, such as instrumenting code or telling objects apart by their types.
const HARMLESS: &str = "
    access alloc_align alloc_size artificial assume_aligned cold const designated_init
    error externally_visible fallthrough flatten format_arg gcc_struct hot leaf malloc
    may_alias no_address_safety_analysis no_icf no_instrument_function
    no_profile_instrument_function no_sanitize no_sanitize_address no_sanitize_coverage
    no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_limit no_stack_protector
    noclone nocommon nonnull nonstring noplt nothrow pure returns_nonnull sentinel simd
    tainted_args tls_model unavailable uninitialized warn_if_not_aligned warn_unused
    warn_unused_result warning";

/// These change a layout, a place in memory, or what runs.
const REFUSED: &str = "
    alias cleanup common constructor copy destructor ifunc interrupt naked noinit
    patchable_function_entry persistent scalar_storage_order section symver vector_size weakref";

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
}

impl Attributes {
    /// What `_Noreturn` says, which is a keyword.
    pub(super) fn of_keywords(never_returns: bool) -> Self {
        Self {
            never_returns,
            ..Self::default()
        }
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

            "noreturn" => all.never_returns = true,
            "returns_twice" => all.returns_twice = true,
            "gnu_inline" => all.is_gnu_inline = true,
            "noinline" => all.link.is_never_inlined = true,
            "noipa" => all.link.is_opaque = true,
            "always_inline" => all.link.is_always_inlined = true,

            "weak" => all.link.is_weak = true,
            "visibility" => all.link.visibility = self.visibility(attribute),
            "unused" => all.may_be_unused = true,
            "used" => {
                all.may_be_unused = true;
                all.link.is_kept = true;
            }

            "deprecated" => all.deprecation = Some(self.place(attribute.name.node)),
            "format" => all.format = format_in(attribute),

            "scalar_storage_order" if word_in(attribute) == Some("little-endian") => {}
            _ => self.report_unless_harmless(attribute),
        }
    }

    fn report_unless_harmless(&mut self, attribute: &Attribute) {
        let surface::Ident { name, node } = &attribute.name;
        let is_in = |list: &str| list.split_ascii_whitespace().any(|word| word == name);

        if is_in(HARMLESS) {
            return;
        }
        if is_in(REFUSED) {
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

    fn alignment(&mut self, argument: Option<&Operand>) -> Option<u64> {
        let expr = match argument {
            None => return Some(NATURAL_ALIGN),
            Some(Operand::Type(name)) => {
                return Some(self.without_lengths(|this| this.type_name(name)).align());
            }
            Some(Operand::Expr(expr)) => expr,
        };

        let value = self.constant_integer(expr, "an alignment")?;
        if value == 0 {
            return None;
        }
        if !(1..=MAX_ALIGN).contains(&value) || value.count_ones() != 1 {
            let message = format!("an alignment must be a power of two up to {MAX_ALIGN}");
            self.report(Code::BadDeclaration, expr.node, message);
            return None;
        }
        Some(value as u64)
    }

    /// The size of the integer that a `mode` names.
    fn mode(&mut self, attribute: &Attribute) -> Option<u64> {
        match word_in(attribute).unwrap_or_default() {
            "QI" | "byte" => Some(1),
            "HI" => Some(2),
            "SI" => Some(4),
            "DI" => Some(8),
            "word" | "pointer" => Some(self.types.target.word_bytes()),
            other => {
                self.refuse(attribute.name.node, &format!("the mode `{other}`"));
                None
            }
        }
    }

    fn visibility(&mut self, attribute: &Attribute) -> Visibility {
        match word_in(attribute) {
            Some("default") => Visibility::Default,
            Some("protected") => Visibility::Protected,
            Some("hidden") => Visibility::Hidden,
            Some("internal") => Visibility::Internal,
            _ => {
                self.report(
                    Code::BadDeclaration,
                    attribute.name.node,
                    r#"a visibility is "default", "protected", "hidden" or "internal""#,
                );
                Visibility::Default
            }
        }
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

/// Reads `format(printf, 1, 2)`, which counts from 1. Other kinds of format are not checked.
fn format_in(attribute: &Attribute) -> Option<Format> {
    let [family, format, first_value] = &attribute.words[..] else {
        return None;
    };
    let family = match family.as_str() {
        "printf" | "gnu_printf" => Family::Printf,
        "scanf" | "gnu_scanf" => Family::Scanf,
        _ => return None,
    };

    Some(Format {
        family,
        position: format.parse::<u8>().ok()?.checked_sub(1)?,
        first_value: first_value.parse::<u8>().ok()?.checked_sub(1),
    })
}

/// The argument of an attribute that takes a name or a string, as `mode(SI)` does.
fn word_in(attribute: &Attribute) -> Option<&str> {
    let Some(Operand::Expr(argument)) = &attribute.argument else {
        return None;
    };

    match &argument.kind {
        surface::ExprKind::Name(name) => Some(name.trim_matches('_')),
        surface::ExprKind::String(pieces) if let [string] = &pieces[..] => {
            Some(string.trim_matches('"'))
        }
        _ => None,
    }
}
