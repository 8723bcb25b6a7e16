//! Atomic operations, and the names by which each stage of the compiler calls them.
//!
//! An atomic operation is a call until instructions are selected. So the optimiser treats it as it
//! treats any function that it does not know: it moves no access to memory across it.
//!
//! | stage | `atomic_fetch_add(&count, 1)` on an `int` |
//! | --- | --- |
//! | typed body | a call of `__atomic_fetch_add_n`, which takes any type |
//! | IR | a call of libatomic's `__atomic_fetch_add_4`, which takes 4 bytes |
//! | assembly | `amoadd.w.aqrl`, or that call if the machine has no such instruction |

/// The function that orders the accesses of this thread as other threads see them.
pub const THREAD_FENCE: &str = "__atomic_thread_fence";
/// The function that only stops the compiler from moving accesses.
pub const SIGNAL_FENCE: &str = "__atomic_signal_fence";

const PREFIX: &str = "__atomic_";

/// Each takes the object's address first, and its [`Order`] last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Load,
    /// Takes the new value.
    Store,
    /// Takes the new value, and gives the old one.
    Exchange,
    /// Takes the address of the expected value, the new value, and an order each for success and
    /// failure. It tells whether it has stored. If not, the expected value becomes the real one.
    CompareExchange,
    /// Takes an operand, and gives the old value.
    Fetch(Update),
}

/// How [`Operation::Fetch`] combines the old value with its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    /// `~(old & operand)`
    Nand,
}

/// C's memory orders (C17 7.17.3), with the numbers that gcc gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Relaxed = 0,
    Acquire = 2,
    Release = 3,
    AcquireRelease = 4,
    SequentiallyConsistent = 5,
}

impl Operation {
    /// The operation that `name` spells, such as `fetch_add`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "load" => Self::Load,
            "store" => Self::Store,
            "exchange" => Self::Exchange,
            "compare_exchange" => Self::CompareExchange,
            _ => Self::Fetch(Update::named(name.strip_prefix("fetch_")?)?),
        })
    }

    /// libatomic's function for an object of any size, and the stem of the other names.
    pub fn generic_function(self) -> String {
        match self {
            Self::Load => format!("{PREFIX}load"),
            Self::Store => format!("{PREFIX}store"),
            Self::Exchange => format!("{PREFIX}exchange"),
            Self::CompareExchange => format!("{PREFIX}compare_exchange"),
            Self::Fetch(update) => format!("{PREFIX}fetch_{}", update.name()),
        }
    }

    /// The callee in a typed body.
    pub(crate) fn typed_function(self) -> String {
        self.generic_function() + "_n"
    }

    /// The operation of a callee in a typed body.
    pub fn of_typed_function(name: &str) -> Option<Self> {
        Self::named(name.strip_prefix(PREFIX)?.strip_suffix("_n")?)
    }

    /// How many arguments its typed function and its [`SizedFunction`]s take.
    pub fn argument_count(self) -> usize {
        match self {
            Self::Load => 2,
            Self::Store | Self::Exchange | Self::Fetch(_) => 3,
            Self::CompareExchange => 5,
        }
    }
}

impl Update {
    const ALL: [Self; 6] = [
        Self::Add,
        Self::Subtract,
        Self::And,
        Self::Or,
        Self::Xor,
        Self::Nand,
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|update| update.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Subtract => "sub",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Nand => "nand",
        }
    }
}

/// One of libatomic's functions for an unsigned integer, such as `__atomic_load_4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizedFunction {
    pub operation: Operation,
    pub bytes: u64,
}

impl SizedFunction {
    /// `None` unless the size is 1, 2, 4 or 8.
    pub fn new(operation: Operation, bytes: u64) -> Option<Self> {
        matches!(bytes, 1 | 2 | 4 | 8).then_some(Self { operation, bytes })
    }

    pub fn named(name: &str) -> Option<Self> {
        let (operation, bytes) = name.strip_prefix(PREFIX)?.rsplit_once('_')?;
        Self::new(Operation::named(operation)?, bytes.parse().ok()?)
    }

    pub fn name(self) -> String {
        format!("{}_{}", self.operation.generic_function(), self.bytes)
    }
}

impl Order {
    /// As in gcc, `memory_order_consume`, which is 1, counts as `memory_order_acquire`.
    pub fn numbered(number: i128) -> Option<Self> {
        Some(match number {
            0 => Self::Relaxed,
            1 | 2 => Self::Acquire,
            3 => Self::Release,
            4 => Self::AcquireRelease,
            5 => Self::SequentiallyConsistent,
            _ => return None,
        })
    }

    /// A load releases nothing, and a store acquires nothing.
    pub fn suits(self, operation: Operation) -> bool {
        !matches!(
            (operation, self),
            (Operation::Load, Self::Release | Self::AcquireRelease)
                | (Operation::Store, Self::Acquire | Self::AcquireRelease)
        )
    }

    /// The weakest order that promises all that both do.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::SequentiallyConsistent, _) | (_, Self::SequentiallyConsistent) => {
                Self::SequentiallyConsistent
            }
            (Self::Relaxed, order) | (order, Self::Relaxed) => order,
            _ if self == other => self,
            _ => Self::AcquireRelease,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_found_by_its_name() {
        let function = SizedFunction::named("__atomic_fetch_nand_2").unwrap();
        assert_eq!(function.operation, Operation::Fetch(Update::Nand));
        assert_eq!(function.name(), "__atomic_fetch_nand_2");

        assert_eq!(SizedFunction::named("__atomic_load_3"), None);
        assert_eq!(SizedFunction::named("__atomic_compare_exchange"), None);
    }

    #[test]
    fn a_release_that_may_fail_with_an_acquire_needs_both() {
        assert_eq!(Order::Release.join(Order::Acquire), Order::AcquireRelease);
        assert_eq!(Order::Release.join(Order::Relaxed), Order::Release);
    }
}
