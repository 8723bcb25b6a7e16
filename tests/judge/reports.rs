//! `--format json`, `--format junit` and `--cycles`.

use expect_test::expect;
use serde_json::Value;

use super::{spoiled, with_compiler, writing};
use crate::support::Folder;

/// One test passes, one fails, and one is skipped.
fn report(format: &str) -> String {
    let folder = Folder::with(&[
        ("a.sy", "int main() { return 3; }"),
        ("b<&>.sy", "int main() { return 4; }"),
        ("c.sy", "int main() { return x; }"),
    ]);
    let outcome = with_compiler(
        &folder,
        &writing("li a0, 3; ret"),
        &format!("test . --format {format}"),
    );

    assert_eq!(outcome.status, Some(1));
    outcome.stdout
}

#[test]
fn json_has_each_test_in_order() {
    let mut report: Value = serde_json::from_str(&report("json")).unwrap();
    for test in report["tests"].as_array_mut().unwrap() {
        assert!(test["seconds"].take().is_f64());
    }
    expect![[r#"
        {
          "summary": {
            "failed": 1,
            "passed": 1,
            "skipped": 1,
            "written": 0
          },
          "tests": [
            {
              "file": "./a.sy",
              "seconds": null,
              "verdict": "passed"
            },
            {
              "actual": "3\n",
              "code": "wrong-answer",
              "expected": "4\n",
              "file": "./b<&>.sy",
              "message": "the exit status is 3, but should be 4",
              "seconds": null,
              "step": "compare",
              "verdict": "failed"
            },
            {
              "file": "./c.sy",
              "notes": "error[undeclared]: `x` is not declared\n --> ./c.sy:1:21\n  |\n1 | int main() { return x; }\n  |                     ^",
              "seconds": null,
              "verdict": "skipped"
            }
          ]
        }"#]].assert_eq(&format!("{report:#}"));
}

#[test]
fn junit_keeps_the_users_text_as_text() {
    let report = report("junit");
    let without_time = report
        .lines()
        .map(|line| line.split(" time=").next().unwrap());
    expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuites>
          <testsuite name="glassc" tests="3" failures="1" errors="0" skipped="1">
            <testcase classname="glassc" name="./a.sy"
            </testcase>
            <testcase classname="glassc" name="./b&#60;&#38;&#62;.sy"
              <failure type="compare" message="compare: the exit status is 3, but should be 4">compare: the exit status is 3, but should be 4</failure>
            </testcase>
            <testcase classname="glassc" name="./c.sy"
              <skipped message="it has no .out file"/>
              <system-out>error[undeclared]: `x` is not declared
         --&#62; ./c.sy:1:21
          |
        1 | int main() { return x; }
          |                     ^</system-out>
            </testcase>
          </testsuite>
        </testsuites>"#]].assert_eq(&Vec::from_iter(without_time).join("\n"));
}

#[test]
fn a_copy_of_one_level_has_that_levels_cycles() {
    let program = "int main() { int i = 0, sum = 0; while (i < 9) { sum = sum + i / 4; i = i + 1; } return sum; }";
    let folder = Folder::with(&[("a.sy", program)]);
    let script = spoiled("-O0 --target rv32im", "");

    let report = with_compiler(
        &folder,
        &script,
        "test a.sy --cycles --target rv32im --format json",
    );
    let report: Value = serde_json::from_str(&report.success()).unwrap();
    let cycles = &report["tests"][0]["cycles"];
    assert_eq!(cycles["yours"], cycles["-O0"]);
    assert!(cycles["-O2"].as_u64().unwrap() < cycles["yours"].as_u64().unwrap());
}
