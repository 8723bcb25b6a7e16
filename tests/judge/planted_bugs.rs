//! Bugs that students write, planted in glassc's own assembly. Each must be found by a random
//! program, and that must shrink to a few lines.
//!
//! `cargo test --release --test end_to_end planted_bugs -- --ignored --nocapture` prints the figures.

use std::time::Instant;

use serde_json::Value;

use super::{spoiled, with_compiler};
use crate::support::Folder;

const MOST_PROGRAMS: u64 = 100;
const MOST_LINES: usize = 15;

struct Bug {
    name: &'static str,
    /// For `sed -E`.
    edit: &'static str,
    /// Those of `glassc compile`, besides the target.
    flags: &'static str,
    target: &'static str,
    /// The code of the failure that it should cause.
    code: &'static str,
}

const PKU: Bug = Bug {
    name: "",
    edit: "",
    flags: "-O0",
    target: "rv32im",
    code: "wrong-answer",
};
const CONTEST: Bug = Bug {
    target: "rv64",
    ..PKU
};

const BUGS: [Bug; 12] = [
    Bug {
        name: "a remainder has no sign",
        edit: "s/ rem / remu /",
        ..PKU
    },
    Bug {
        name: "`>=` branches as `>`",
        edit: "s/ bge / bgt /",
        ..PKU
    },
    Bug {
        name: "a large constant is loaded by `addi`",
        edit: r"s/ li +(\w+),/ addi \1, zero,/",
        code: "immediate-range",
        ..PKU
    },
    Bug {
        name: "`s2` is not restored",
        edit: r"/lw +s2, [0-9]+\(sp\)/d",
        code: "callee-saved",
        ..PKU
    },
    Bug {
        name: "a frame is not rounded up to 16 bytes",
        edit: "s/sp, sp, -16$/sp, sp, -20/; s/sp, sp, 16$/sp, sp, 20/",
        code: "stack-alignment",
        ..PKU
    },
    Bug {
        name: "a local array is not filled with zeros",
        edit: r"/sw +zero, [0-9]+\(sp\)/d",
        code: "unset-memory",
        ..PKU
    },
    Bug {
        name: "the eighth argument is not passed",
        edit: "/(li|mv) +a7,/d",
        code: "caller-saved",
        ..PKU
    },
    Bug {
        name: "a global's negative value loses its sign",
        edit: "/[.]word/s/-//g",
        ..PKU
    },
    Bug {
        name: "a float is rounded, and not cut off",
        edit: "s/, rtz/, rne/",
        ..CONTEST
    },
    Bug {
        name: "`<` on floats is `<=`",
        edit: "s/flt[.]s/fle.s/",
        ..CONTEST
    },
    Bug {
        name: "a division by a power of two shifts in zeros",
        edit: "s/sraiw/srliw/",
        flags: "-O1",
        ..CONTEST
    },
    Bug {
        name: "a loop's counter never moves",
        edit: r"s/addi +(\w+), \1, -1$/nop/",
        code: "timeout",
        ..PKU
    },
];

impl Bug {
    fn glassc(&self, folder: &Folder, arguments: &str) -> crate::support::Outcome {
        let script = spoiled(
            &format!("{} --target {}", self.flags, self.target),
            self.edit,
        );
        with_compiler(
            folder,
            &script,
            &format!("{arguments} --target {}", self.target),
        )
    }

    /// The first seed whose program fails as it should, and that program's path.
    fn find(&self, folder: &Folder) -> Option<(u64, String)> {
        let level = if self.target == PKU.target {
            "lv9"
        } else {
            "contest"
        };

        (1..=MOST_PROGRAMS).find_map(|seed| {
            let arguments = format!("test --random 1 --seed {seed} --level {level} --format json");
            let report: Value =
                serde_json::from_str(&self.glassc(folder, &arguments).stdout).unwrap();

            let test = &report["tests"][0];
            (test["code"] == self.code).then(|| (seed, test["file"].as_str().unwrap().into()))
        })
    }

    /// Gives the number of lines that are left.
    fn find_and_shrink(&self) -> usize {
        let folder = Folder::with(&[]);
        let (seed, path) = self
            .find(&folder)
            .unwrap_or_else(|| panic!("not found: {}", self.name));

        let start = Instant::now();
        let outcome = self.glassc(&folder, &format!("shrink {path}"));
        let summary = outcome.stderr.split(';').next().unwrap().to_owned();
        let smallest = outcome.success();
        println!(
            "{}: seed {seed}, {summary}, {:.1?}\n{smallest}",
            self.name,
            start.elapsed()
        );

        // A correct compiler passes it, so the failure is still that of the bug.
        folder.write("smallest.sy", &smallest);
        let cured = Bug { edit: "", ..*self };
        assert_eq!(self.glassc(&folder, "test smallest.sy").status, Some(1));
        cured.glassc(&folder, "test smallest.sy").success();
        smallest.lines().count()
    }
}

#[test]
#[ignore = "it starts a compiler thousands of times"]
fn each_bug_is_found_and_shrunk() {
    let lines = BUGS.map(|bug| bug.find_and_shrink());
    assert!(lines.iter().all(|&count| count <= MOST_LINES), "{lines:?}");
}
