//! Random SysY programs that are well defined: every loop ends, every index is in bounds, and no
//! divisor is zero.
//!
//! A program has a fixed prelude, a few random functions `f0`, `f1`, ..., and a `main` that calls
//! them and prints all the globals. Each choice below is a `match` on a random number, so the width
//! of an arm's range is its weight.

use fastrand::Rng;

/// Each array's length, and each row's.
const LENGTH: i32 = 24;
/// A loop's counter stays in `MARGIN..LENGTH - MARGIN`, so an index may be this far from it.
const MARGIN: i32 = 2;
const CONSTANTS: &[i32] = &[
    0,
    1,
    1,
    2,
    2,
    3,
    4,
    5,
    7,
    8,
    16,
    31,
    100,
    255,
    2047,
    2048,
    65535,
    1 << 30,
    1_000_000_007,
    i32::MAX,
];

pub(crate) fn program(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        text: prelude(),
        finished_functions: 0,
        counters: Vec::new(),
        loop_count: 0,
    };

    for _ in 0..writer.rng.usize(1..4) {
        writer.function();
    }
    writer.text + &main_function(writer.finished_functions - 1)
}

/// The globals, and small functions for the passes to inline.
fn prelude() -> String {
    format!(
        "int g0 = 3, g1, g2 = -7, fixed = 5; float r = 1.5;
const int table[{LENGTH}] = {{3, -1, 4, 1, -5, 9, 2, 6}};
int u[{LENGTH}] = {{1, 2, 3}}, v[{LENGTH}], m[{LENGTH}][{LENGTH}], flat[{LENGTH} * {LENGTH}];
int within(int x, int n) {{ x = x % n; if (x < 0) return x + n; return x; }}
int nonzero(int x) {{ if (x == 0 || x == -1) return 7; return x; }}
int larger(int a, int b) {{ if (a > b) return a; else return b; }}
int is_odd(int x) {{ return x % 2 == 1 || x % 2 == -1; }}
int peek(int i) {{ return u[within(i, {LENGTH})] + g1; }}
int power(int x, int n) {{ if (n <= 0) return 1; return x * power(x, n - 1); }}
int tree(int x, int n) {{ if (n <= 0) return x; return tree(x + 1, n - 1) - tree(x * 3, n - 2); }}
"
    )
}

/// `last` is the number of the last random function.
fn main_function(last: usize) -> String {
    format!(
        "int main() {{
int i = 0, sum = getint();
while (i < {LENGTH} * {LENGTH}) {{ flat[i] = i * i - 900; m[i / {LENGTH}][i % {LENGTH}] = i * sum; i = i + 1; }}
putint(f{last}(sum, 9, u, v)); putint(f{last}(-sum * 99991, sum, v, v)); putint(f0(0, -2147483647 - 1, m[2], u));
while (i) {{ i = i - 1; sum = sum * 31 + flat[i] + m[i / {LENGTH}][i % {LENGTH}]; }}
putarray({LENGTH}, u); putarray({LENGTH}, v); putint(sum); putint(g0); putint(g1); putint(g2); putfloat(r);
return 0;
}}
"
    )
}

struct Writer {
    rng: Rng,
    text: String,
    /// Only these may be called, so there is no recursion.
    finished_functions: usize,
    /// The counters of the enclosing loops, from the outside in.
    counters: Vec<Counter>,
    /// How many loops have been begun. It gives each counter a name of its own.
    loop_count: usize,
}

struct Counter {
    name: String,
    /// The statement that steps it.
    step: String,
}

/// Expressions, which are returned as text.
impl Writer {
    /// One of the words of `choices`.
    fn pick(&mut self, choices: &str) -> String {
        self.rng
            .choice(choices.split(' ').collect::<Vec<_>>())
            .unwrap()
            .to_owned()
    }

    fn constant(&mut self) -> String {
        let value = *self.rng.choice(CONSTANTS).unwrap();
        if self.rng.u8(..5) == 0 {
            format!("(-{value})")
        } else {
            value.to_string()
        }
    }

    /// The counter of an enclosing loop, most often the innermost.
    fn counter(&mut self) -> Option<String> {
        let outermost = if self.rng.bool() {
            self.counters.len().saturating_sub(1)
        } else {
            0
        };
        self.rng
            .choice(&self.counters[outermost..])
            .map(|counter| counter.name.clone())
    }

    fn index(&mut self) -> String {
        match (self.counter(), self.rng.u8(..10)) {
            (Some(counter), 0..4) => counter,
            (Some(counter), 4..7) => format!("{counter} + {}", self.rng.i32(-MARGIN..=MARGIN)),
            (Some(counter), 7) => format!("{} - {counter}", LENGTH - 1),
            (_, 8) => format!("within({}, {LENGTH})", self.expression(1)),
            _ => self.rng.i32(0..6).to_string(),
        }
    }

    /// Something that can be assigned.
    fn place(&mut self) -> String {
        match self.rng.u8(..12) {
            0..5 => self.pick("a b c d"),
            5 | 6 => self.pick("g0 g1 g2 pair[0] pair[1]"),
            7 => format!("m[{}][{}]", self.index(), self.index()),
            8 => format!(
                "flat[({}) * {} + {}]",
                self.index(),
                self.pick("fixed 24 within(a,24)"),
                self.index()
            ),
            _ => format!("{}[{}]", self.pick("p q u v w"), self.index()),
        }
    }

    fn leaf(&mut self) -> String {
        match self.rng.u8(..12) {
            0..3 => self.constant(),
            3..5 => self.counter().unwrap_or("fixed".into()),
            5 => format!("table[{}]", self.index()),
            _ => self.place(),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf();
        };

        let left = self.expression(depth);
        match self.rng.u8(..20) {
            0..8 => format!(
                "({left} {} {})",
                self.pick("+ + - *"),
                self.expression(depth)
            ),
            8..11 => format!(
                "({left} {} {})",
                self.pick("/ %"),
                self.pick("2 2 3 4 7 10 -5 -8 1024 65535 1000000007")
            ),
            11 => format!(
                "({left} {} nonzero({}))",
                self.pick("/ %"),
                self.pick("a b g0")
            ),
            12 => format!("({})", self.condition()),
            13 => format!("larger({left}, {})", self.expression(depth)),
            14 => format!("{}({left})", self.pick("peek is_odd - !")),
            15 => format!(
                "{}({left}, {})",
                self.pick("power tree"),
                self.pick("1 3 within(b,4)")
            ),
            _ => left,
        }
    }

    fn condition(&mut self) -> String {
        match self.rng.u8(..10) {
            0 | 1 => format!(
                "{} {} {}",
                self.condition(),
                self.pick("&& ||"),
                self.condition()
            ),
            2 => format!(
                "{} % {} == {}",
                self.expression(0),
                self.pick("2 4"),
                self.pick("0 1")
            ),
            3 => format!("r {} {}", self.pick("< >= !="), self.expression(0)),
            _ => format!(
                "{} {} {}",
                self.expression(1),
                self.pick("< <= > >= == !="),
                self.expression(0)
            ),
        }
    }
}

/// Functions and statements, which are added to the text. `depth` counts the enclosing blocks.
impl Writer {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    fn function(&mut self) {
        let number = self.finished_functions;
        self.line(&format!("int f{number}(int a, int b, int p[], int q[]) {{"));
        self.line(&format!("int c = a - b, d = {number};"));
        self.line(&format!("int w[{LENGTH}] = {{a, b}}, pair[2] = {{}};"));

        for _ in 0..self.rng.usize(1..8) {
            self.statement(0);
        }

        self.line("return a + b * 3 + c * 5 + d * 7 + w[5] + pair[0] - pair[1];");
        self.line("}");
        self.finished_functions += 1;
    }

    fn block(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(1..4) {
            self.statement(depth + 1);
        }
    }

    fn statement(&mut self, depth: usize) {
        match self.rng.u8(..20) {
            0..6 if depth < 3 && self.counters.len() < 2 => self.while_loop(depth),
            6..9 if depth < 4 => self.if_statement(depth),
            choice => {
                let line = self.simple_statement(choice, depth);
                self.line(&line);
            }
        }
    }

    fn simple_statement(&mut self, choice: u8, depth: usize) -> String {
        match choice {
            9 if depth > 0 => self.jump(),
            10 if self.finished_functions > 0 && self.counters.is_empty() => self.call(),
            11 if depth < 3 => format!("putint({});", self.expression(1)),
            12 => {
                let divisor = self.pick("2 3 4.0 -1.25");
                format!("r = r / {divisor} + {} % 100;", self.expression(0))
            }
            13..16 => {
                let place = self.place();
                format!("{place} = {place} + {};", self.expression(1))
            }
            _ => format!("{} = {};", self.place(), self.expression(2)),
        }
    }

    /// A `continue`, a `break` or a `return`, under a condition.
    fn jump(&mut self) -> String {
        let choice = self.rng.u8(..5);
        let condition = self.condition();

        match (self.counters.last(), choice) {
            (Some(counter), 0 | 1) => format!("if ({condition}) {{ {} continue; }}", counter.step),
            (Some(_), 2 | 3) => format!("if ({condition}) break;"),
            _ => format!("if ({condition}) return {};", self.expression(1)),
        }
    }

    fn call(&mut self) -> String {
        const ARRAYS: &str = "p q u v w m[1]";

        let callee = self.rng.usize(..self.finished_functions);
        let a = self.expression(1);
        let p = self.pick(ARRAYS);
        let q = self.pick(ARRAYS);
        format!("c = f{callee}({a}, d, {p}, {q});")
    }

    fn if_statement(&mut self, depth: usize) {
        let condition = self.condition();
        self.line(&format!("if ({condition}) {{"));
        self.block(depth);

        if self.rng.bool() {
            self.line("} else {");
            self.block(depth);
        }
        self.line("}");
    }

    fn while_loop(&mut self, depth: usize) {
        self.loop_count += 1;
        let name = format!("i{}", self.loop_count);

        let span = LENGTH - 2 * MARGIN;
        let mut start = self.loop_end(0, 3);
        let mut end = self.loop_end(span / 4, span);
        let stride = self.pick("1 1 1 2 3");
        let mut test = self.pick("< < <=");
        let mut sign = '+';

        let counts_down = self.rng.u8(..4) == 0;
        if counts_down {
            std::mem::swap(&mut start, &mut end);
            test = test.replace('<', ">");
            sign = '-';
        }
        let step = format!("{name} = {name} {sign} {stride};");

        self.line(&format!("int {name} = {start}, {name}_end = {end};"));
        self.line(&format!("while ({name} {test} {name}_end) {{"));
        self.counters.push(Counter {
            name: name.clone(),
            step: step.clone(),
        });
        self.block(depth);
        self.counters.pop();
        self.line(&step);
        self.line("}");

        // Some counters are read after their loop.
        if self.rng.u8(..4) == 0 {
            self.line(&format!("d = d + {name};"));
        }
    }

    /// A start or a bound, less than `MARGIN + limit`. The compiler knows it only sometimes.
    fn loop_end(&mut self, least_constant: i32, limit: i32) -> String {
        match self.rng.u8(..3) {
            0 => format!("{MARGIN} + within({}, {limit})", self.pick("a b c g0")),
            _ => (MARGIN + self.rng.i32(least_constant..limit)).to_string(),
        }
    }
}
