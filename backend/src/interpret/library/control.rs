//! The functions that move control: those that end the program, those that call back into it, and
//! `setjmp` and `longjmp`.
//!
//! A function that calls back leaves a [`Task`]. [`advance`] makes the task's next call, and
//! [`resume`] takes the result. The two alternate until the task is done.

use std::cmp::Ordering;

use super::call::{
    Arguments, Builtin, Libc, Outcome, Reply, builtin, reply, reply_number, reply_void,
};
use super::merge_sort::MergeSort;
use super::tasks::{Array, BinarySearch, Task};
use crate::interpret::fault::{Fault, Step, Stop};
use crate::interpret::value::Value;
use crate::ir::Type;

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("exit", |libc, args| exit(libc, args[0])),
    builtin("_Exit", |_, args| Err(Stop::exit(args.int(0)))),
    builtin("abort", |_, _| Err(Fault::Abort.into())),
    builtin("__assert_fail", assert_fail),
    builtin("atexit", atexit),
    builtin("qsort", qsort),
    builtin("bsearch", bsearch),
    builtin("setjmp", setjmp),
    builtin("_setjmp", setjmp),
    builtin("longjmp", longjmp),
    builtin("_longjmp", longjmp),
];

pub(super) fn exit(libc: &mut Libc<'_>, status: Value) -> Reply {
    let status = libc.observe(status.fitted(Type::I32), "the exit status") as i32;
    advance(libc, Task::Exit { status })
}

fn assert_fail(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let condition = String::from_utf8_lossy(&libc.string(args[0])?).into_owned();
    Err(Fault::Assertion(condition).into())
}

fn atexit(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.state.exit_handlers.push(args[0]);
    reply_number(0)
}

fn qsort(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let count = args.size(1);
    let array = Array {
        start: args[0],
        element_size: args.size(2),
        compare: args[3],
    };
    if count <= 1 || array.element_size == 0 {
        return reply_void();
    }

    // Reading the last byte first shows that the count is no larger than memory.
    let size = count
        .saturating_mul(array.element_size)
        .min(i64::MAX as u64);
    libc.machine.load_byte(array.start.plus(size as i64 - 1))?;

    advance(libc, Task::Sort(array, MergeSort::new(count as usize)))
}

fn bsearch(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let array = Array {
        start: args[1],
        element_size: args.size(3),
        compare: args[4],
    };
    let search = BinarySearch {
        key: args[0],
        low: 0,
        high: args.size(2),
    };
    advance(libc, Task::Search(array, search))
}

/// Makes the task's next call, or finishes the task.
fn advance(libc: &mut Libc<'_>, mut task: Task) -> Reply {
    match &mut task {
        Task::Exit { status } => {
            let Some(handler) = libc.state.exit_handlers.pop() else {
                return Err(Stop::exit(*status));
            };
            libc.machine.call_back(handler, &[])?;
        }
        Task::Sort(array, sort) => {
            let Some(positions) = sort.question() else {
                rearrange(libc, *array, sort.order())?;
                return reply_void();
            };
            let elements = positions.map(|position| array.element(position));
            libc.machine.call_back(array.compare, &elements)?;
        }
        Task::Search(array, search) => {
            if search.low >= search.high {
                return reply(Value::NULL);
            }
            let middle = array.element(search.middle());
            libc.machine
                .call_back(array.compare, &[search.key, middle])?;
        }
    }

    libc.state.waiting.push(task);
    Ok(Outcome::Waiting)
}

/// Gives the result of a callback to the task that made it.
pub(super) fn resume(libc: &mut Libc<'_>, result: Value) -> Reply {
    let mut task = libc
        .state
        .waiting
        .pop()
        .expect("a callback was made by a task");
    let comparison = result.bits as i32;

    match &mut task {
        Task::Exit { .. } => {}
        Task::Sort(_, sort) => sort.answer(comparison),
        Task::Search(array, search) => match comparison.cmp(&0) {
            Ordering::Equal => return reply(array.element(search.middle())),
            Ordering::Less => search.high = search.middle(),
            Ordering::Greater => search.low = search.middle() + 1,
        },
    }
    advance(libc, task)
}

/// Moves the elements to their sorted places. `order` has the old position of each.
fn rearrange(libc: &mut Libc<'_>, array: Array, order: &[u64]) -> Step {
    let size = array.element_size * order.len() as u64;
    let sorted = Array {
        start: libc.machine.allocate_on_stack(size)?,
        ..array
    };

    for (to, &from) in (0..).zip(order) {
        libc.machine
            .copy(sorted.element(to), array.element(from), array.element_size)?;
    }
    libc.machine.copy(array.start, sorted.start, size)
}

fn setjmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.machine.save_context(args[0])?;
    reply_number(0)
}

/// What this returns appears as the second result of `setjmp`, and so it must not be 0.
fn longjmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let abandoned_callbacks = libc.machine.restore_context(args[0])?;
    for _ in 0..abandoned_callbacks {
        libc.state.waiting.pop();
    }

    match args.int(1) {
        0 => reply_number(1),
        value => reply_number(value),
    }
}
