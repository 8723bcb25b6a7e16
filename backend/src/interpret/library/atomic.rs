//! libatomic, and the other functions that builtins become. A program has one thread here, so an
//! atomic operation is a plain load and a plain store, whatever its memory order.

use glassc_hir::atomic::{SIGNAL_FENCE, THREAD_FENCE};
use glassc_hir::intrinsic::FRAME_ADDRESS;

use super::call::{Arguments, Builtin, Libc, Reply, builtin, reply, reply_number, reply_void};
use crate::interpret::fault::Step;
use crate::interpret::value::Value;
use crate::ir::Type;

/// The table, with the functions for each of the sizes, such as `__atomic_load_4`.
macro_rules! functions {
    ($($bytes:literal)*; $($other:expr,)*) => { &[
        $(
            builtin(concat!("__atomic_load_", $bytes), load::<$bytes>),
            builtin(concat!("__atomic_store_", $bytes), store::<$bytes>),
            builtin(concat!("__atomic_compare_exchange_", $bytes), compare_exchange::<$bytes>),
            builtin(concat!("__atomic_exchange_", $bytes), |libc, args| {
                update(libc, args, $bytes, |_, new| new)
            }),
            builtin(concat!("__atomic_fetch_add_", $bytes), |libc, args| {
                update(libc, args, $bytes, |old, operand| old.plus(operand.bits))
            }),
            builtin(concat!("__atomic_fetch_sub_", $bytes), |libc, args| {
                update(libc, args, $bytes, |old, operand| old.plus(operand.bits.wrapping_neg()))
            }),
            builtin(concat!("__atomic_fetch_and_", $bytes), |libc, args| {
                update_bits(libc, args, $bytes, |old, operand| old & operand)
            }),
            builtin(concat!("__atomic_fetch_or_", $bytes), |libc, args| {
                update_bits(libc, args, $bytes, |old, operand| old | operand)
            }),
            builtin(concat!("__atomic_fetch_xor_", $bytes), |libc, args| {
                update_bits(libc, args, $bytes, |old, operand| old ^ operand)
            }),
            builtin(concat!("__atomic_fetch_nand_", $bytes), |libc, args| {
                update_bits(libc, args, $bytes, |old, operand| !(old & operand))
            }),
        )*
        $($other,)*
    ] };
}

pub(super) const FUNCTIONS: &[Builtin] = functions! {
    1 2 4 8;
    // For an object of any size. The size comes first, and each value is passed by its address.
    builtin("__atomic_load", |libc, args| {
        libc.machine.copy(args[2], args[1], args.size(0))?;
        reply_void()
    }),
    builtin("__atomic_store", |libc, args| {
        libc.machine.copy(args[1], args[2], args.size(0))?;
        reply_void()
    }),
    builtin("__atomic_exchange", |libc, args| {
        libc.machine.copy(args[3], args[1], args.size(0))?;
        libc.machine.copy(args[1], args[2], args.size(0))?;
        reply_void()
    }),
    builtin("__atomic_compare_exchange", |libc, args| {
        let is_expected = check_expected(libc, args[1], args[2], args.size(0))?;
        if is_expected {
            libc.machine.copy(args[1], args[3], args.size(0))?;
        }
        reply_number(is_expected)
    }),
    builtin(THREAD_FENCE, |_, _| reply_void()),
    builtin(SIGNAL_FENCE, |_, _| reply_void()),
    // There is no frame pointer here. The top of the stack tells as well how deep the call is.
    builtin(FRAME_ADDRESS, |libc, _| reply(libc.machine.allocate_on_stack(1)?)),
};

fn load<const BYTES: usize>(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_unsigned(libc.machine.load(args[0], BYTES)?, BYTES)
}

fn store<const BYTES: usize>(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.machine.store(args[0], BYTES, args[1])?;
    reply_void()
}

fn compare_exchange<const BYTES: usize>(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let is_expected = check_expected(libc, args[0], args[1], BYTES as u64)?;
    if is_expected {
        libc.machine.store(args[0], BYTES, args[2])?;
    }
    reply_number(is_expected)
}

/// Whether the object has the expected bytes. If not, the expected value gets the object's.
///
/// Padding is compared too, so an unset byte is no fault here.
fn check_expected(libc: &mut Libc<'_>, object: Value, expected: Value, size: u64) -> Step<bool> {
    for offset in 0..size as i64 {
        let real = libc.machine.load_byte(object.plus(offset))?;
        let wanted = libc.machine.load_byte(expected.plus(offset))?;

        if real.bits != wanted.bits {
            libc.machine.copy(expected, object, size)?;
            return Ok(false);
        }
    }
    Ok(true)
}

/// Stores what `combine` makes of the old value and the operand, and gives the old value.
fn update(
    libc: &mut Libc<'_>,
    args: &Arguments<'_>,
    bytes: usize,
    combine: impl FnOnce(Value, Value) -> Value,
) -> Reply {
    let old = libc.machine.load(args[0], bytes)?;
    libc.machine.store(args[0], bytes, combine(old, args[1]))?;
    reply_unsigned(old, bytes)
}

fn update_bits(
    libc: &mut Libc<'_>,
    args: &Arguments<'_>,
    bytes: usize,
    combine: fn(i64, i64) -> i64,
) -> Reply {
    update(libc, args, bytes, |old, operand| {
        old.combined(operand, combine(old.bits, operand.bits))
    })
}

fn reply_unsigned(value: Value, bytes: usize) -> Reply {
    reply(value.fitted(if bytes == 8 { Type::I64 } else { Type::I32 }))
}
