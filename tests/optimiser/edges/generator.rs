//! Random functions of one loop each, and calls that take those loops to the ends of their ranges.

use fastrand::Rng;

use super::counter::{Counter, Form};

const FUNCTIONS: usize = 40;
const CALLS: usize = 10;

/// Statements of a body. Each is of a kind that some pass rewrites. `VALUE` stands for the counter
/// as an integer, and `EDGE` for a constant.
const STATEMENTS: [&str; 24] = [
    "sum = sum * 3 + VALUE;",
    "sum += VALUE;",
    "count++;",
    "count += 0x30000001;",
    "sum += mark;",
    "sum ^= VALUE * 13;",
    "sum ^= (long long)VALUE * 13;",
    "sum ^= (long long)(unsigned)VALUE * 5 + (int)VALUE * 7LL;",
    "count += (VALUE + 5) * 3 - VALUE - (int)EDGE;",
    "count += (int)VALUE / divisor;",
    "count ^= (int)VALUE % divisor;",
    "sum += VALUE / 7 + VALUE % 8;",
    "sum += VALUE / -8 + VALUE % 10;",
    "sum += (VALUE & 255) + (VALUE >> 3) + (short)VALUE;",
    "count += VALUE + 1 > VALUE;",
    "count += VALUE - 3 < EDGE;",
    "if (i < (T)mark) sum += VALUE;",
    "if (i >= (T)mark) count += 5;",
    "if (i <= (T)EDGE) count ^= VALUE;",
    "if (divisor > 0) sum += VALUE; else count--;",
    "if (i == (T)mark) break;",
    "total += VALUE;",
    "if (VALUE & 4) total++;",
    "if (i > (T)mark) real = -real;",
];

const OUTER_LOOPS: [&str; 5] = [
    "",
    "",
    "",
    "for (int round = 0; round < 2; round++) ",
    "for (int round = (mark & 3) + 1; round; round--) ",
];

/// How the body finds its element of `cells`.
#[derive(Clone, Copy)]
enum Index {
    Rising,
    Falling,
    Counter,
    /// The counter less its first value, which it may pass by wrapping.
    Distance,
}

/// Whether the start and the bound are arguments, or known to the compiler.
#[derive(Clone, Copy)]
enum Ends {
    Free,
    Start(i128),
    Bound(i128),
    Both(Span),
    /// The bound is the start plus this much.
    Length(i128),
}

#[derive(Clone, Copy)]
struct Span {
    start: i128,
    bound: i128,
}

struct Loop {
    counter: Counter,
    ends: Ends,
    index: Option<Index>,
}

impl Loop {
    fn random(random: &mut Rng, word: u32) -> Self {
        let counter = Counter::random(random, word);
        let index = match random.u8(..8) {
            0 => Some(Index::Rising),
            1 => Some(Index::Falling),
            2 | 3 if counter.ty.pointee.is_none() && counter.step.abs() < 8 => Some(Index::Counter),
            4 if counter.ty.pointee.is_none() && (1..8).contains(&counter.step) => {
                Some(Index::Distance)
            }
            _ => None,
        };
        let free = Self {
            counter,
            ends: Ends::Free,
            index,
        };

        let span = free
            .random_span(random)
            .unwrap_or(Span { start: 0, bound: 0 });
        let ends = match random.u8(..8) {
            0 | 1 => Ends::Start(span.start),
            2 | 3 => Ends::Bound(span.bound),
            4 => Ends::Both(span),
            5 => Ends::Length(free.random_length(random)),
            _ => Ends::Free,
        };
        Self { ends, ..free }
    }

    fn random_length(&self, random: &mut Rng) -> i128 {
        let longest = random.choice([2, 9, 20, 60]).unwrap();
        let slack = random.choice([0, 0, 0, 1, -1]).unwrap();
        random.i128(-1..=longest) * self.counter.step + slack
    }

    fn random_span(&self, random: &mut Rng) -> Option<Span> {
        let ty = self.counter.ty;
        let length = self.random_length(random);
        let edge = match self.index {
            Some(Index::Counter) => random.i128(-1..=2),
            _ => ty.near_an_edge(random),
        };

        let starting = |start, length| {
            Some(Span {
                start,
                bound: ty.add(start, length)?,
            })
        };
        let ending = |bound| {
            Some(Span {
                start: ty.add(bound, -length)?,
                bound,
            })
        };
        match self.ends {
            Ends::Free if random.bool() => starting(ty.wrap(edge), length),
            Ends::Free => ending(ty.wrap(edge)),
            Ends::Start(start) => starting(start, length),
            Ends::Bound(bound) => ending(bound),
            Ends::Both(span) => Some(span),
            Ends::Length(length) if random.bool() => starting(ty.wrap(edge), length),
            Ends::Length(length) => starting(ty.add(ty.wrap(edge), -length)?, length),
        }
    }

    fn body(&self, random: &mut Rng) -> String {
        let element = self.index.map(|index| match index {
            Index::Rising => "cells[up++]",
            Index::Falling => "cells[down--]",
            Index::Counter => "cells[i]",
            Index::Distance => "cells[(T)(i - first)]",
        });
        let access = element.map(|element| match random.u8(..2) {
            0 => format!("count = count * 3 + {element}; "),
            _ => format!("{element} += 7; "),
        });

        let mut body = access.unwrap_or_default();
        for _ in 0..random.choice([0, 0, 1, 1, 1, 2, 3]).unwrap() {
            body += random.choice(STATEMENTS).unwrap();
        }
        body
    }

    /// Replaces `VALUE` and `EDGE`.
    fn filled_in(&self, random: &mut Rng, text: &str) -> String {
        let ty = self.counter.ty;
        let cast = match ty.pointee {
            Some(_) => "(unsigned long)",
            None => "(T)",
        };

        let edge = literal(ty.near_an_edge(random));
        text.replace("VALUE", &format!("{cast}i"))
            .replace("EDGE", &format!("{cast}{edge}"))
    }

    fn definition(&self, random: &mut Rng, number: usize) -> String {
        let Counter {
            ty,
            form,
            test,
            step,
        } = self.counter;
        let start = match self.ends {
            Ends::Start(start) | Ends::Both(Span { start, .. }) => literal(start),
            _ => "start".into(),
        };
        let bound = match self.ends {
            Ends::Bound(bound) | Ends::Both(Span { bound, .. }) => literal(bound),
            Ends::Length(length) => format!("(i + {length})"),
            _ => "bound".into(),
        };

        // `volatile` hides the step from the compiler.
        let hiding = random.choice(["", "", "", "", "", "volatile"]).unwrap();
        let body = self.body(random);
        let statement = match form {
            Form::For => format!("for (; i {test} end; i += step) {{ {body} }}"),
            Form::DoWhile => format!("do {{ {body} i += step; }} while (i {test} end);"),
            Form::StepAfterTest => {
                format!("for (T old; old = i, i += step, old {test} end;) {{ {body} }}")
            }
        };
        let outer = random.choice(OUTER_LOOPS).unwrap();
        let last = random.choice(["0", "0", "VALUE"]).unwrap();

        let text = format!(
            "LOOP({number}) {{
    typedef {} T;
    T first = (T){start}, i = first, end = (T){bound};
    {hiding} int stride = {step}; int step = stride;
    Wide sum = 0; int count = 0, up, down, divisor = (int)mark | 1;
    {outer}{{ i = first, up = 0, down = size - 1; {statement} }}
    return sum + count + {last};
}}\n",
            ty.name
        );
        self.filled_in(random, &text)
    }

    /// `None` if an index would lie outside the memory that there is.
    fn cells_needed(&self, start: i128, values: &[i128]) -> Option<i128> {
        let base = match self.index {
            None => return Some(0),
            Some(Index::Rising | Index::Falling) => return Some(values.len() as i128),
            Some(Index::Counter) => 0,
            Some(Index::Distance) => start,
        };

        values.iter().try_fold(0, |size: i128, value| {
            let index = self.counter.ty.wrap(value - base);
            (0..500).contains(&index).then(|| size.max(index + 1))
        })
    }

    /// `None` if the loop would not end soon, or would not be defined.
    fn call(&self, random: &mut Rng, number: usize, word: u32) -> Option<String> {
        let Span { start, bound } = self.random_span(random)?;
        let values = self.counter.values(start, bound)?;

        let size = self.cells_needed(start, &values)?;
        let cells = random_buffer(random, size * 4, word);

        // `INT_MIN / -1` is undefined even where overflow wraps.
        let mark = random.choice(&values).map_or(bound, |&value| value);
        let mark = if mark as i32 | 1 == -1 { 2 } else { mark };

        let [start, bound, mark] = [start, bound, mark].map(literal);
        Some(format!(
            "CHECK({number}, {start}, {bound}, {mark}, {cells:#x}, {size});\n"
        ))
    }
}

/// The address of a buffer that touches or spans an edge, in the memory that the driver maps.
fn random_buffer(random: &mut Rng, bytes: i128, word: u32) -> i128 {
    if word == 32 && random.bool() {
        return 0;
    }

    let edge: i128 = 1 << if word == 32 { 31 } else { random.u32(31..=32) };
    edge - random.choice([0, bytes, bytes / 8 * 4]).unwrap()
}

fn literal(value: i128) -> String {
    format!("{:#x}ULL", value as u64)
}

pub(super) struct Program {
    pub(super) loops: String,
    pub(super) calls: String,
}

/// `word` is the number of bits in a pointer.
pub(super) fn program(random: &mut Rng, word: u32) -> Program {
    let mut loops = String::new();
    let mut calls = String::new();

    for number in 0..FUNCTIONS {
        let function = Loop::random(random, word);
        loops += &function.definition(random, number);

        let attempts = (0..4 * CALLS).filter_map(|_| function.call(random, number, word));
        calls.extend(attempts.take(CALLS));
    }
    Program { loops, calls }
}
