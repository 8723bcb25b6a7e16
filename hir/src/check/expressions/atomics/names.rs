//! What the name of an atomic builtin says: `__sync_fetch_and_add_4` is `__atomic_fetch_add` on
//! four bytes, with the strongest memory order.

use crate::atomic::{Operation, Order, Update};

/// The callee of a call of an atomic builtin.
#[derive(Clone, Copy)]
pub(in crate::check) struct Call<'n> {
    pub(super) name: &'n str,
    pub(super) family: Family,
    pub(super) builtin: Builtin,
    /// The object's size, if the name ends with one.
    pub(super) bytes: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) enum Family {
    /// The memory order is an argument.
    Atomic,
    /// The memory order is always this one.
    Sync(Order),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Builtin {
    /// Such as `__atomic_load_n` or `__atomic_fetch_add`.
    ByValue(Operation),
    /// Such as `__atomic_load`, which takes an object of any type.
    ByPointer(Operation),
    /// Such as `__atomic_add_fetch`, which gives the new value.
    UpdateAndFetch(Update),
    /// These two work on one byte, whatever their pointer points to.
    TestAndSet,
    Clear,
    LockRelease,
    CompareAndSwap {
        gives_old: bool,
    },
    ThreadFence,
    SignalFence,
    IsLockFree,
}

impl<'n> Call<'n> {
    pub(in crate::check) fn named(name: &'n str) -> Option<Self> {
        let (stem, bytes) = match name.rsplit_once('_') {
            Some((stem, size @ ("1" | "2" | "4" | "8"))) => (stem, size.parse().ok()),
            _ => (name, None),
        };

        let (builtin, family) = match stem.strip_prefix("__sync_") {
            Some(rest) => sync_builtin(rest)?,
            None => (
                atomic_builtin(stem.strip_prefix("__atomic_")?)?,
                Family::Atomic,
            ),
        };
        let builtin = match builtin {
            Builtin::ByPointer(operation) if bytes.is_some() => Builtin::ByValue(operation),
            _ => builtin,
        };

        Some(Self {
            name,
            family,
            builtin,
            bytes,
        })
    }
}

fn atomic_builtin(name: &str) -> Option<Builtin> {
    Some(match name {
        "test_and_set" => Builtin::TestAndSet,
        "clear" => Builtin::Clear,
        "thread_fence" => Builtin::ThreadFence,
        "signal_fence" => Builtin::SignalFence,
        "is_lock_free" | "always_lock_free" => Builtin::IsLockFree,
        "load_n" | "store_n" | "exchange_n" | "compare_exchange_n" => {
            Builtin::ByValue(Operation::named(name.strip_suffix("_n")?)?)
        }
        _ => match Operation::named(name) {
            Some(fetch @ Operation::Fetch(_)) => Builtin::ByValue(fetch),
            Some(operation) => Builtin::ByPointer(operation),
            None => Builtin::UpdateAndFetch(Update::named(name.strip_suffix("_fetch")?)?),
        },
    })
}

fn sync_builtin(name: &str) -> Option<(Builtin, Family)> {
    let builtin = match name {
        "lock_test_and_set" => {
            let exchange = Builtin::ByValue(Operation::Exchange);
            return Some((exchange, Family::Sync(Order::Acquire)));
        }
        "lock_release" => return Some((Builtin::LockRelease, Family::Sync(Order::Release))),
        "synchronize" => Builtin::ThreadFence,
        "bool_compare_and_swap" => Builtin::CompareAndSwap { gives_old: false },
        "val_compare_and_swap" => Builtin::CompareAndSwap { gives_old: true },
        _ => match name.strip_prefix("fetch_and_") {
            Some(update) => Builtin::ByValue(Operation::Fetch(Update::named(update)?)),
            None => Builtin::UpdateAndFetch(Update::named(name.strip_suffix("_and_fetch")?)?),
        },
    };
    Some((builtin, Family::Sync(Order::SequentiallyConsistent)))
}

impl Builtin {
    /// The memory order counts, even if the name implies it.
    pub(super) fn argument_count(self) -> usize {
        use Operation::{CompareExchange, Exchange, Load};

        match self {
            Self::ThreadFence | Self::SignalFence => 1,
            Self::ByValue(Load) => 2,
            Self::TestAndSet | Self::Clear | Self::LockRelease | Self::IsLockFree => 2,
            Self::ByPointer(Exchange) | Self::CompareAndSwap { .. } => 4,
            Self::ByValue(CompareExchange) | Self::ByPointer(CompareExchange) => 6,
            Self::ByValue(_) | Self::ByPointer(_) | Self::UpdateAndFetch(_) => 3,
        }
    }

    pub(super) fn does_arithmetic(self) -> bool {
        matches!(
            self,
            Self::ByValue(Operation::Fetch(_)) | Self::UpdateAndFetch(_)
        )
    }

    pub(super) fn only_reads(self) -> bool {
        matches!(
            self,
            Self::ByValue(Operation::Load) | Self::ByPointer(Operation::Load)
        )
    }
}
