//! The functions that move control: those that end the program, `longjmp`, and those that call back into it.
//!
//! A function that calls back cannot wait on the host's stack. It leaves a task, which is resumed with each result.

use super::super::fault::{Cause, Stop};
use super::{
    Arguments, Builtin, Fault, Kind, Process, Reply, State, Step, Value, misuse, nothing, number,
};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("exit", |p, a| p.exit(a[0]).map(|()| None)),
    Builtin("_Exit", |_, a| Err(Stop(Box::new(Cause::Exit(a.int(0)))))),
    Builtin("abort", |_, _| Err(Fault::Abort.into())),
    Builtin("__assert_fail", |p, a| {
        let condition = String::from_utf8_lossy(&p.string(a[0])?).into_owned();
        p.inside = None;
        Err(Fault::Assertion(condition).into())
    }),
    Builtin("atexit", |p, a| {
        p.library.tasks.at_exit.push(a[0]);
        nothing(())
    }),
    Builtin("qsort", |p, a| {
        let (elements, count) = (
            Elements {
                start: a[0],
                size: a.size(2),
                compare: a[3],
            },
            a.size(1),
        );
        // Asking for the last byte first shows that the count is no larger than memory.
        if count > 1 && elements.size > 0 {
            p.memory.load(
                a[0].plus(count.saturating_mul(elements.size).min(i64::MAX as u64) as i64 - 1),
                1,
            )?;
            return p
                .advance(Task::Sort(elements, MergeSort::new(count as usize)))
                .map(|()| None);
        }
        nothing(())
    }),
    Builtin("bsearch", |p, a| {
        let elements = Elements {
            start: a[1],
            size: a.size(3),
            compare: a[4],
        };
        p.advance(Task::Search {
            elements,
            key: a[0],
            low: 0,
            high: a.size(2),
        })
        .map(|()| None)
    }),
    Builtin("setjmp", setjmp),
    Builtin("_setjmp", setjmp),
    Builtin("longjmp", longjmp),
    Builtin("_longjmp", longjmp),
];

#[derive(Default)]
pub(super) struct Tasks {
    waiting: Vec<Task>,
    at_exit: Vec<Value>,
}

enum Task {
    Exit(i32),
    Sort(Elements, MergeSort),
    Search {
        elements: Elements,
        key: Value,
        low: u64,
        high: u64,
    },
}

#[derive(Clone, Copy)]
struct Elements {
    start: Value,
    size: u64,
    compare: Value,
}

impl Elements {
    fn at(self, index: u64) -> Value {
        self.start.plus(index.wrapping_mul(self.size) as i64)
    }
}

/// A bottom-up merge sort of positions that asks one question at a time. It is stable, as glibc's is.
struct MergeSort {
    order: Vec<u64>,
    merged: Vec<u64>,
    width: usize,
    left: std::ops::Range<usize>,
    right: std::ops::Range<usize>,
}

impl MergeSort {
    fn new(count: usize) -> Self {
        Self {
            order: (0..count as u64).collect(),
            merged: Vec::new(),
            width: 1,
            left: 0..0,
            right: 0..0,
        }
    }

    /// The next two elements to compare, or `None` once the order is complete.
    fn question(&mut self) -> Option<(u64, u64)> {
        let count = self.order.len();
        while self.left.is_empty() || self.right.is_empty() {
            self.merged.extend(
                self.left
                    .by_ref()
                    .chain(&mut self.right)
                    .map(|at| self.order[at]),
            );
            if self.merged.len() == count {
                self.order = std::mem::take(&mut self.merged);
                self.width *= 2;
            }
            if self.width >= count {
                return None;
            }
            let [start, middle, end] =
                [0, 1, 2].map(|runs| count.min(self.merged.len() + runs * self.width));
            (self.left, self.right) = (start..middle, middle..end);
        }
        Some((self.order[self.left.start], self.order[self.right.start]))
    }

    fn answer(&mut self, is_greater: bool) {
        let run = if is_greater {
            &mut self.right
        } else {
            &mut self.left
        };
        self.merged.extend(run.next().map(|at| self.order[at]));
    }
}

impl State<'_> {
    pub(in crate::interpret) fn is_waiting(&self) -> bool {
        !self.tasks.waiting.is_empty()
    }
}

impl Process<'_> {
    pub(in crate::interpret) fn exit(&mut self, status: Value) -> Step {
        let status = self.observe(status.fitted(crate::ir::Type::I32), "the exit status");
        self.advance(Task::Exit(status as i32))
    }

    pub(in crate::interpret) fn resume_library(&mut self, result: Value) -> Step {
        let mut task = self
            .library
            .tasks
            .waiting
            .pop()
            .expect("a callback was made by a task");
        let order = result.bits as i32;
        match &mut task {
            Task::Exit(_) => {}
            Task::Sort(_, sort) => sort.answer(order > 0),
            Task::Search {
                elements,
                low,
                high,
                ..
            } => match (order, low.midpoint(*high)) {
                (0, middle) => return self.finish(elements.at(middle)),
                (..0, middle) => *high = middle,
                (_, middle) => *low = middle + 1,
            },
        }
        self.advance(task)
    }

    fn finish(&mut self, result: Value) -> Step {
        self.deliver([result, Value::default()]);
        Ok(())
    }

    /// Makes the task's next call, or finishes it.
    fn advance(&mut self, mut task: Task) -> Step {
        let (function, arguments) = match &mut task {
            Task::Exit(status) => match self.library.tasks.at_exit.pop() {
                Some(handler) => (handler, [Value::UNSET; 2]),
                None => return Err(Stop(Box::new(Cause::Exit(*status)))),
            },
            Task::Sort(elements, sort) => match sort.question() {
                Some((left, right)) => (elements.compare, [elements.at(left), elements.at(right)]),
                None => return self.permute(*elements, &sort.order),
            },
            Task::Search { low, high, .. } if *low >= *high => {
                return self.finish(Value::default());
            }
            Task::Search {
                elements,
                key,
                low,
                high,
            } => (elements.compare, [*key, elements.at(low.midpoint(*high))]),
        };
        self.library.tasks.waiting.push(task);
        self.call_back(function, &arguments)
    }

    fn permute(&mut self, elements: Elements, order: &[u64]) -> Step {
        let (size, depth) = (
            elements.size * order.len() as u64,
            self.memory.stack_depth(),
        );
        let sorted = Elements {
            start: self.memory.push(Kind::Local(""), size)?,
            ..elements
        };
        for (to, &from) in (0..).zip(order) {
            self.memory
                .copy(sorted.at(to), elements.at(from), elements.size)?;
        }
        self.memory.copy(elements.start, sorted.start, size)?;
        self.memory.pop_to(depth);
        self.finish(Value::default())
    }
}

/// The buffer holds the depth and the serial number of the frame, and where to go on.
fn setjmp(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let depth = process.frames.len();
    let fields = [depth as u32, process.frames[depth - 1].serial, process.pc];
    process
        .memory
        .store_bytes(arguments[0], fields.map(u32::to_le_bytes).as_flattened())?;
    number(0)
}

fn longjmp(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let field = |at: i64| {
        process
            .memory
            .load(arguments[0].plus(4 * at), 4)
            .map(|value| value.bits as u32)
    };
    let (depth, serial, pc) = (field(0)? as usize, field(1)?, field(2)?);
    let frame = process
        .frames
        .get(depth.wrapping_sub(1))
        .filter(|frame| frame.serial == serial);
    let site = process.program.sites.get((pc as usize).wrapping_sub(1));
    if frame
        .zip(site)
        .is_none_or(|(frame, site)| frame.routine.function != site.function)
    {
        return misuse("the buffer was not filled by `setjmp` in a function that is still running");
    }

    process.count_departure(process.pc);
    while process.frames.len() > depth {
        if process.pop_frame().is_callback {
            process.library.tasks.waiting.pop();
        }
        process.count_departure(process.pc);
    }
    process.count_arrival(pc);
    process.pc = pc;
    number(if arguments.int(1) == 0 {
        1
    } else {
        arguments.int(1)
    })
}
