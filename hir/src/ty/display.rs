//! Writes a type as C declares it.
//!
//! A declarator grows from the name outwards. Each step takes one layer off the type:
//!
//! | type that is left | declarator |
//! | --- | --- |
//! | pointer to array of 3 `int` | `p` |
//! | array of 3 `int` | `*p` |
//! | `int` | `(*p)[3]` |

use std::fmt;

use super::{Length, Parameter, Qualifiers, RecordId, Signature, Spelling, Ty, TyKind};

impl Ty {
    /// The type as C declares `name` with it, such as `int (*name)[3]`.
    pub fn declaration(&self, name: &str) -> String {
        let mut ty = self;
        let mut declarator = name.to_owned();

        let specifiers = loop {
            let qualifiers = ty.0.qualifiers.prefix();
            if let Spelling::Alias(alias) = &ty.0.spelling {
                break format!("{qualifiers}{alias}");
            }

            match ty.kind() {
                TyKind::Error => break "?".to_owned(),
                TyKind::Void => break format!("{qualifiers}void"),
                TyKind::Int(kind) => break format!("{qualifiers}{}", kind.name()),
                TyKind::Float(kind) => break format!("{qualifiers}{}", kind.name()),
                TyKind::Record(id, _) => break format!("{qualifiers}{}", id.specifier()),
                TyKind::Pointer(element) if ty.is_array_parameter() => {
                    declarator = with_suffix(&declarator, "[]");
                    ty = element;
                }
                TyKind::Pointer(pointee) => {
                    declarator = format!("*{qualifiers}{declarator}").trim_end().into();
                    ty = pointee;
                }
                TyKind::Array(element, length) => {
                    declarator = with_suffix(&declarator, &length.suffix());
                    ty = element;
                }
                TyKind::Function(signature) => {
                    let parameters = signature.parameter_texts().join(", ");
                    declarator = with_suffix(&declarator, &format!("({parameters})"));
                    ty = &signature.result;
                }
            }
        };

        let needs_space = !declarator.is_empty() && !declarator.starts_with('[');
        let space = if needs_space { " " } else { "" };
        format!("{specifiers}{space}{declarator}")
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.declaration(""))
    }
}

/// A suffix binds more tightly than `*`, so a pointer needs parentheses before it gets one.
fn with_suffix(declarator: &str, suffix: &str) -> String {
    if declarator.starts_with('*') {
        format!("({declarator}){suffix}")
    } else {
        format!("{declarator}{suffix}")
    }
}

impl Qualifiers {
    fn prefix(self) -> String {
        let keywords = [
            (self.is_const, "const "),
            (self.is_volatile, "volatile "),
            (self.is_atomic, "_Atomic "),
        ];
        let present = keywords.into_iter().filter(|&(is_present, _)| is_present);
        present.map(|(_, keyword)| keyword).collect()
    }
}

impl Length {
    fn suffix(self) -> String {
        match self {
            Self::Known(length) => format!("[{length}]"),
            Self::Unknown => "[]".into(),
            Self::Variable(_) => "[*]".into(),
        }
    }
}

impl RecordId {
    fn specifier(&self) -> String {
        let keyword = if self.is_union { "union" } else { "struct" };
        let tag = if self.has_tag { &self.name } else { "{...}" };
        format!("{keyword} {tag}")
    }
}

impl Signature {
    /// Each parameter as it would be declared, and `...` if more may follow.
    pub fn parameter_texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        for parameter in &self.parameters {
            let name = parameter.readable_name().unwrap_or_default();
            texts.push(parameter.ty.declaration(name));
        }

        if self.variadic {
            texts.push("...".into());
        }
        texts
    }
}

impl Parameter {
    /// The name without the underscores that keep a library's names clear of its users' macros.
    pub fn readable_name(&self) -> Option<&str> {
        let name = self.name.as_deref()?;
        Some(name.strip_prefix("__").unwrap_or(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Target;
    use crate::ty::Types;

    #[test]
    fn a_pointer_is_put_in_parentheses_only_before_a_suffix() {
        let types = Types::new(Target::Rv64);
        let three = |element| Ty::array(element, Length::Known(3)).unwrap();

        let pointer_to_array = types.pointer(&three(types.int()));
        assert_eq!(pointer_to_array.declaration("p"), "int (*p)[3]");

        let array_of_pointers = three(types.pointer(&types.int()));
        assert_eq!(array_of_pointers.declaration("p"), "int *p[3]");
        assert_eq!(three(types.int()).to_string(), "int[3]");
    }
}
