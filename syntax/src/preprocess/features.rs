//! The operators that ask what the compiler can do. Each is replaced by a number, as a macro is:
//!
//! ```text
//! __has_builtin(__builtin_expect)         1
//! __has_attribute(__packed__)             1
//! __has_c_attribute(gnu::packed)          1
//! __has_c_attribute(packed)               0, since `[[packed]]` is not standard
//! __has_c_attribute(nodiscard)            202003, the date of the standard's draft
//! ```

use super::definition::Parameters;
use super::{Preprocessor, Token};
use crate::Name;
use crate::SyntaxKind::Number;

/// Something that a program asks about, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature<'a> {
    /// One of gcc's, without the underscores around it.
    Attribute(&'a str),
    Builtin(&'a str),
}

pub(super) fn is_feature_test(name: &str) -> bool {
    matches!(
        name,
        "__has_attribute" | "__has_c_attribute" | "__has_cpp_attribute" | "__has_builtin"
    )
}

/// For an attribute that C23 has, the number that gcc 12 gives it.
pub fn standard_attribute(name: &str) -> Option<u32> {
    match name {
        "deprecated" | "fallthrough" | "maybe_unused" => Some(201_904),
        "nodiscard" => Some(202_003),
        _ => None,
    }
}

impl Preprocessor<'_> {
    pub(super) fn feature_test(&mut self, operator: Token) -> Token {
        let Some(operand) = self.feature_operand(&operator) else {
            return operator.replaced_by_zero();
        };

        let words: Vec<_> = operand.iter().map(|token| token.text.as_str()).collect();
        let has_name = operand.last().is_some_and(|last| last.kind.is_word());
        let answer = self.answer(&operator.text, &words).filter(|_| has_name);
        if answer.is_none() {
            self.error(
                &operator.span,
                format!("`{}` takes one name", operator.text),
            );
        }

        Token {
            kind: Number,
            text: answer.unwrap_or(0).to_string().into(),
            ..operator
        }
    }

    /// What stands between the parentheses, with its macros expanded. `None` after an error.
    fn feature_operand(&mut self, operator: &Token) -> Option<Vec<Token>> {
        if !self.next_is_parenthesis() {
            let message = format!("`{}` needs a name in parentheses", operator.text);
            self.error(&operator.span, message);
            return None;
        }

        let parameters = Parameters {
            names: vec![Name::default()],
            variadic: false,
        };
        let mut arguments = self.arguments(operator, &parameters)?;
        Some(self.expand_all(arguments.values.remove(0)))
    }

    /// `None` if the operand has the wrong form.
    fn answer(&mut self, operator: &str, operand: &[&str]) -> Option<u32> {
        let has = match *operand {
            [name] if operator == "__has_builtin" => self.supports(Feature::Builtin(name)),
            _ if operator == "__has_builtin" => return None,

            [name] => {
                let name = name.trim_matches('_');
                if let Some(date) = standard_attribute(name) {
                    return Some(date);
                }
                operator != "__has_c_attribute" && self.supports(Feature::Attribute(name))
            }
            [vendor, ":", ":", name] => {
                let attribute = Feature::Attribute(name.trim_matches('_'));
                vendor.trim_matches('_') == "gnu" && self.supports(attribute)
            }
            _ => return None,
        };
        Some(has.into())
    }

    fn supports(&mut self, feature: Feature<'_>) -> bool {
        let answer = self.includes.supports(feature);
        self.unrepeatable |= answer.is_none();
        answer.unwrap_or(false)
    }
}
