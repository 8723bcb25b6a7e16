//! Random SysY programs that are well defined: every loop ends, every index is in bounds and no divisor is zero.

use fastrand::Rng;

/// Each array's length, and each row's.
const LENGTH: i32 = 24;
/// A loop's counter stays in `MARGIN..LENGTH - MARGIN`, so that an index may stray this far from it.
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

pub(super) fn program(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        text: String::new(),
        functions: 0,
        counters: Vec::new(),
        names: 0,
    };
    writer.text = format!(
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
    );
    for number in 0..writer.rng.usize(1..4) {
        writer.text += &format!(
            "int f{number}(int a, int b, int p[], int q[]) {{\nint c = a - b, d = {number};\n"
        );
        writer.text += &format!("int w[{LENGTH}] = {{a, b}}, pair[2] = {{}};\n");
        let budget = writer.rng.usize(1..8);
        writer.statements(budget, 0);
        writer.text += "return a + b * 3 + c * 5 + d * 7 + w[5] + pair[0] - pair[1];\n}\n";
        writer.functions += 1;
    }
    let last = writer.functions - 1;
    writer.text += &format!(
        "int main() {{
int i = 0, sum = getint();
while (i < {LENGTH} * {LENGTH}) {{ flat[i] = i * i - 900; m[i / {LENGTH}][i % {LENGTH}] = i * sum; i = i + 1; }}
putint(f{last}(sum, 9, u, v)); putint(f{last}(-sum * 99991, sum, v, v)); putint(f0(0, -2147483647 - 1, m[2], u));
while (i) {{ i = i - 1; sum = sum * 31 + flat[i] + m[i / {LENGTH}][i % {LENGTH}]; }}
putarray({LENGTH}, u); putarray({LENGTH}, v); putint(sum); putint(g0); putint(g1); putint(g2); putfloat(r);
return 0;
}}
"
    );
    writer.text
}

struct Writer {
    rng: Rng,
    text: String,
    /// How many have been finished, and may be called.
    functions: usize,
    /// Those of the enclosing loops, each with the statement that steps it.
    counters: Vec<(String, String)>,
    names: usize,
}

impl Writer {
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

    fn counter(&mut self) -> Option<String> {
        let outermost = if self.rng.bool() {
            self.counters.len().saturating_sub(1)
        } else {
            0
        };
        self.rng
            .choice(&self.counters[outermost..])
            .map(|counter| counter.0.clone())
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

    fn expression(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.rng.u8(..12) {
                0..3 => self.constant(),
                3..5 => self.counter().unwrap_or("fixed".into()),
                5 => format!("table[{}]", self.index()),
                _ => self.place(),
            };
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

    fn statements(&mut self, count: usize, depth: usize) {
        (0..count).for_each(|_| self.statement(depth));
    }

    fn block(&mut self, depth: usize) {
        let count = self.rng.usize(1..4);
        self.statements(count, depth + 1);
    }

    fn statement(&mut self, depth: usize) {
        let line = match self.rng.u8(..20) {
            0..6 if depth < 3 && self.counters.len() < 2 => return self.repetition(depth),
            6..9 if depth < 4 => {
                let condition = self.condition();
                self.text += &format!("if ({condition}) {{\n");
                self.block(depth);
                if self.rng.bool() {
                    self.text += "} else {\n";
                    self.block(depth);
                }
                "}".into()
            }
            9 if depth > 0 => match (self.counters.last().cloned(), self.rng.u8(..5)) {
                (Some((_, step)), 0 | 1) => {
                    format!("if ({}) {{ {step} continue; }}", self.condition())
                }
                (Some(_), 2 | 3) => format!("if ({}) break;", self.condition()),
                _ => format!("if ({}) return {};", self.condition(), self.expression(1)),
            },
            10 if self.functions > 0 && self.counters.is_empty() => {
                let (callee, arrays) = (self.rng.usize(..self.functions), "p q u v w m[1]");
                format!(
                    "c = f{callee}({}, d, {}, {});",
                    self.expression(1),
                    self.pick(arrays),
                    self.pick(arrays)
                )
            }
            11 if depth < 3 => format!("putint({});", self.expression(1)),
            12 => format!(
                "r = r / {} + {} % 100;",
                self.pick("2 3 4.0 -1.25"),
                self.expression(0)
            ),
            13..16 => {
                let place = self.place();
                format!("{place} = {place} + {};", self.expression(1))
            }
            _ => format!("{} = {};", self.place(), self.expression(2)),
        };
        self.text += &(line + "\n");
    }

    fn repetition(&mut self, depth: usize) {
        self.names += 1;
        let (name, span) = (format!("i{}", self.names), LENGTH - 2 * MARGIN);
        let [low, high] = [(0, 3), (span / 4, span)].map(|(from, to)| match self.rng.u8(..3) {
            0 => format!("{MARGIN} + within({}, {to})", self.pick("a b c g0")),
            _ => (MARGIN + self.rng.i32(from..to)).to_string(),
        });
        let (stride, test) = (self.pick("1 1 1 2 3"), self.pick("< < <="));
        let (start, end, test, sign) = if self.rng.u8(..4) == 0 {
            (high, low, test.replace('<', ">"), '-')
        } else {
            (low, high, test, '+')
        };
        let step = format!("{name} = {name} {sign} {stride};");
        self.text += &format!(
            "int {name} = {start}, {name}_end = {end};\nwhile ({name} {test} {name}_end) {{\n"
        );
        self.counters.push((name.clone(), step.clone()));
        self.block(depth);
        self.counters.pop();
        self.text += &format!("{step}\n}}\n");
        if self.rng.u8(..4) == 0 {
            self.text += &format!("d = d + {name};\n");
        }
    }
}
