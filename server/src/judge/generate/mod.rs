//! Random SysY programs that end, show their results, and are fair to every correct compiler.
//!
//! A program is fair by construction, so nothing is run or thrown away here:
//!
//! - Each expression knows an [`Interval`](interval::Interval) that holds its value. Where `a * b`
//!   might overflow, it becomes `a % 1009 * b`. Indices and divisors are tamed in the same way.
//! - A function is either *pure* or not. Only a pure one is called where the order is open.
//! - Each loop has a counter that nothing else changes, and each recursion a depth.
//!
//! Every variable is *observed* when its scope ends: it is printed, or mixed into the variable
//! `check`, which the function returns.
//!
//! Most files here add methods to [`Generator`]. A choice is a `match` on a random number, so the
//! width of an arm's range is its weight.

mod array;
mod call;
mod condition;
mod declaration;
mod expression;
mod function;
mod interval;
mod literal;
mod observation;
mod scope;
mod statement;
mod term;

use std::fmt;

use fastrand::Rng;

use self::function::{Frame, Function};
use self::scope::Scopes;

/// How much of SysY a program may use. Each of PKU's labs adds to the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Level {
    /// One expression, which `main` returns
    Lv3,
    /// Constants, variables and assignments
    Lv4,
    /// Blocks and scopes
    Lv5,
    /// `if`, and `&&` and `||` that short-circuit
    Lv6,
    /// `while`, `break` and `continue`
    Lv7,
    /// Functions, global variables and the library
    Lv8,
    /// Arrays
    Lv9,
    /// The contest's SysY: floats too, but comparisons and `!` only in conditions
    #[default]
    Contest,
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The same seed and level always give the same text.
pub(crate) fn generate(seed: u64, level: Level) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        level,
        text: format!("// glassc generate --seed {seed} --level {level}\n"),
        indentation: 0,
        names: 0,
        scopes: Scopes::default(),
        functions: Vec::new(),
        frame: Frame::default(),
    };
    generator.program();
    generator.text
}

struct Generator {
    rng: Rng,
    level: Level,
    text: String,
    indentation: usize,
    /// How many names have been made up.
    names: u32,
    scopes: Scopes,
    /// Those that are complete.
    functions: Vec<Function>,
    /// The function that is being written.
    frame: Frame,
}

impl Generator {
    fn program(&mut self) {
        self.scopes.enter();

        if self.level >= Level::Lv8 {
            self.globals(3);
            for _ in 0..self.rng.u32(2..=4) {
                self.function();
                self.globals(1);
            }
        }
        self.main();
    }

    fn globals(&mut self, count: u32) {
        for _ in 0..count {
            self.declaration();
        }
        self.text.push('\n');
    }

    /// Writes a line, and counts how often it may run.
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &"    ".repeat(self.indentation);
        self.text += line.as_ref();
        self.text.push('\n');
        self.frame.spend(1);
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indentation += 1;
        write(self);
        self.indentation -= 1;
    }

    /// No stem makes the name of a register, or of a function in the C library.
    fn new_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(0..chances) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(0..choices.len())]
    }
}
