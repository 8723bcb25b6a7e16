//! The values of expressions, and how they are worked out once the labels have their places.
//!
//! A [`Value`] is a number, or a symbol plus a number. Any other expression, such as `end - start`,
//! gets a symbol without a name that is defined as that operation. So no expression is a tree.

use super::symbols::{Definition, Symbol, SymbolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub(crate) symbol: Option<SymbolId>,
    pub(crate) addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    And,
    Xor,
    OrNot,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
}

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolved {
    Number(i64),
    /// An offset from the start of one of the file's sections.
    InSection {
        section: usize,
        offset: i64,
    },
    /// Only the linker can tell.
    Later,
    /// It is defined by itself, or divides by zero.
    Invalid,
}

impl Value {
    pub(crate) fn number(addend: i64) -> Self {
        Self {
            symbol: None,
            addend,
        }
    }

    pub(crate) fn of(symbol: SymbolId) -> Self {
        Self {
            symbol: Some(symbol),
            addend: 0,
        }
    }

    pub(crate) fn as_number(self) -> Option<i64> {
        self.symbol.is_none().then_some(self.addend)
    }

    pub(crate) fn plus(self, number: i64) -> Self {
        Self {
            addend: self.addend.wrapping_add(number),
            ..self
        }
    }

    /// `symbols` is what [`resolve`] returned.
    pub(crate) fn resolved(self, symbols: &[Resolved]) -> Resolved {
        let base = self
            .symbol
            .map_or(Resolved::Number(0), |symbol| symbols[symbol.index()]);
        Operator::Add.resolve(base, Resolved::Number(self.addend))
    }
}

impl Operator {
    /// As in GNU as, a comparison that holds gives -1, and `>>` shifts zeros in.
    pub(super) fn apply(self, left: i64, right: i64) -> Option<i64> {
        let shift = u32::try_from(right).unwrap_or(u32::MAX);
        Some(match self {
            Operator::Divide | Operator::Remainder if right == 0 => return None,
            Operator::Multiply => left.wrapping_mul(right),
            Operator::Divide => left.wrapping_div(right),
            Operator::Remainder => left.wrapping_rem(right),
            Operator::ShiftLeft => left.unbounded_shl(shift),
            Operator::ShiftRight => (left as u64).unbounded_shr(shift) as i64,
            Operator::Or => left | right,
            Operator::And => left & right,
            Operator::Xor => left ^ right,
            Operator::OrNot => left | !right,
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Equal => -i64::from(left == right),
            Operator::NotEqual => -i64::from(left != right),
            Operator::Less => -i64::from(left < right),
            Operator::LessOrEqual => -i64::from(left <= right),
            Operator::Greater => -i64::from(left > right),
            Operator::GreaterOrEqual => -i64::from(left >= right),
            Operator::LogicalAnd => i64::from(left != 0 && right != 0),
            Operator::LogicalOr => i64::from(left != 0 || right != 0),
        })
    }

    fn resolve(self, left: Resolved, right: Resolved) -> Resolved {
        use Resolved::{InSection, Invalid, Later, Number};

        match (left, self, right) {
            (Invalid, _, _) | (_, _, Invalid) => Invalid,
            (Number(left), _, Number(right)) => self.apply(left, right).map_or(Invalid, Number),
            (InSection { section, offset }, Operator::Add, Number(number))
            | (Number(number), Operator::Add, InSection { section, offset }) => InSection {
                section,
                offset: offset.wrapping_add(number),
            },
            (InSection { section, offset }, Operator::Subtract, Number(number)) => InSection {
                section,
                offset: offset.wrapping_sub(number),
            },
            (
                InSection { section, offset },
                Operator::Subtract,
                InSection {
                    section: other,
                    offset: start,
                },
            ) if section == other => Number(offset.wrapping_sub(start)),
            _ => Later,
        }
    }
}

/// Works out every symbol. `given` has the first word on each, and must know the labels.
pub(crate) fn resolve(
    symbols: &[Symbol],
    given: impl Fn(&Symbol) -> Option<Resolved>,
) -> Vec<Resolved> {
    // A symbol that depends on itself reads this before it is replaced.
    let mut resolved = vec![Resolved::Invalid; symbols.len()];
    let mut is_seen = vec![false; symbols.len()];
    let mut stack = Vec::new();

    for root in 0..symbols.len() {
        stack.extend((!is_seen[root]).then_some(root));

        while let Some(&index) = stack.last() {
            is_seen[index] = true;
            let definition = symbols[index].definition;
            if let Some(unseen) = definition
                .operands()
                .find(|operand| !is_seen[operand.index()])
            {
                stack.push(unseen.index());
                continue;
            }

            resolved[index] = given(&symbols[index]).unwrap_or_else(|| match definition {
                Definition::Equal(value) => value.resolved(&resolved),
                Definition::Operation(left, operator, right) => {
                    operator.resolve(left.resolved(&resolved), right.resolved(&resolved))
                }
                Definition::Undefined | Definition::Label(_) => Resolved::Later,
            });
            stack.pop();
        }
    }
    resolved
}
