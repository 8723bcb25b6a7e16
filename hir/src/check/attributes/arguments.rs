//! The arguments of attributes, such as the `16` of `aligned(16)`. Each function here reports a bad
//! one, and then gives `None`.

use glassc_syntax::Name;

use crate::check::Checker;
use crate::surface::{self, Attribute, Operand};
use crate::symbol::{Family, Format};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, LinkAttributes, Privilege, Visibility};

/// The largest alignment that may be asked for.
const MAX_ALIGN: i128 = 1 << 20;
/// What `aligned` without a number means: the largest alignment that any type has.
const NATURAL_ALIGN: u64 = 16;

impl Checker<'_> {
    pub(super) fn alignment(&mut self, argument: Option<&Operand>) -> Option<u64> {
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
    pub(super) fn mode(&mut self, attribute: &Attribute) -> Option<u64> {
        match word_in(attribute).unwrap_or_default() {
            "QI" | "byte" => Some(1),
            "HI" => Some(2),
            "SI" => Some(4),
            "DI" => Some(8),
            "TI" if self.has_int128() => Some(16),
            "word" | "pointer" | "unwind_word" => Some(self.types.target.word_bytes()),
            other => {
                self.refuse(attribute.name.node, &format!("the mode `{other}`"));
                None
            }
        }
    }

    pub(super) fn visibility(&mut self, attribute: &Attribute) -> Option<Visibility> {
        match word_in(attribute) {
            Some("default") => Some(Visibility::Default),
            Some("protected") => Some(Visibility::Protected),
            Some("hidden") => Some(Visibility::Hidden),
            Some("internal") => Some(Visibility::Internal),
            _ => {
                let message = r#"a visibility is "default", "protected", "hidden" or "internal""#;
                self.report(Code::BadDeclaration, attribute.name.node, message);
                None
            }
        }
    }

    pub(super) fn privilege(&mut self, attribute: &Attribute) -> Option<Privilege> {
        match word_in(attribute) {
            None if attribute.argument.is_none() => Some(Privilege::Machine),
            Some("machine") => Some(Privilege::Machine),
            Some("supervisor") => Some(Privilege::Supervisor),
            Some("user") => Some(Privilege::User),
            _ => {
                let message = r#"an interrupt is for "machine", "supervisor" or "user""#;
                self.report(Code::Unsupported, attribute.name.node, message);
                None
            }
        }
    }

    /// Of a constructor or a destructor.
    pub(super) fn priority(&mut self, attribute: &Attribute) -> Option<u16> {
        let Some(Operand::Expr(expr)) = &attribute.argument else {
            return Some(LinkAttributes::DEFAULT_PRIORITY);
        };

        let priority = u16::try_from(self.constant_integer(expr, "a priority")?).ok();
        if priority.is_none() {
            let message = format!("a priority must be from 0 to {}", u16::MAX);
            self.report(Code::BadDeclaration, expr.node, message);
        }
        priority
    }

    /// A string that names a section or a symbol. [`Self::name_in`] gives its text.
    pub(super) fn quoted_name(&mut self, attribute: &Attribute) -> Option<ExprId> {
        let surface::Ident { name, node } = &attribute.name;
        let string = match &attribute.argument {
            Some(Operand::Expr(written)) => Some(self.expr(written)),
            _ => None,
        };
        if string.is_some_and(|string| self.is_broken(string)) {
            return None;
        }

        let string = string.filter(|&string| !self.name_in(string).is_empty());
        if string.is_none() {
            let message = format!("`{name}` needs a name in a plain string");
            self.report(Code::BadDeclaration, *node, message);
        }
        string
    }

    /// The text of a string. It is empty for any other expression, or if it has a control character.
    pub(crate) fn name_in(&self, string: ExprId) -> Name {
        let ExprKind::String(bytes) = &self.body[string].kind else {
            return Name::default();
        };

        match str::from_utf8(&bytes[..bytes.len() - 1]) {
            Ok(text) if !text.contains(char::is_control) => text.into(),
            _ => Name::default(),
        }
    }

    /// Of two sections in one declaration, the first stays.
    pub(super) fn section(
        &mut self,
        attribute: &Attribute,
        earlier: Option<ExprId>,
    ) -> Option<ExprId> {
        let string = self.quoted_name(attribute)?;

        // gcc copies the name into the assembly, and some programs hide flags in it.
        if self.name_in(string).contains(',') {
            self.refuse(self.node(string), "a comma in the name of a section");
            return None;
        }

        if let Some(earlier) = earlier {
            self.check_same_section(string, &self.name_in(earlier));
        }
        earlier.or(Some(string))
    }

    pub(crate) fn check_same_section(&mut self, string: ExprId, earlier: &Name) {
        if self.name_in(string) != *earlier {
            let message =
                format!("this is ignored, since the section `{earlier}` was chosen first");
            self.warn_in_c(Code::ConflictingDeclaration, self.node(string), message);
        }
    }

    /// The address of the function that `cleanup` names.
    pub(super) fn cleanup_function(&mut self, attribute: &Attribute) -> Option<ExprId> {
        if let Some(Operand::Expr(written)) = &attribute.argument
            && let surface::ExprKind::Name(_) = written.kind
        {
            let function = self.value(written);
            if self.is_broken(function) {
                return None;
            }
            if self.named_callee(function).is_some() {
                return Some(function);
            }
        }

        let message = "`cleanup` needs the name of a function";
        self.report(Code::BadDeclaration, attribute.name.node, message);
        None
    }
}

/// Reads `format(printf, 1, 2)`, which counts from 1. Other kinds of format are not checked.
pub(super) fn format_in(attribute: &Attribute) -> Option<Format> {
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
pub(super) fn word_in(attribute: &Attribute) -> Option<&str> {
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
