//! `glassc shrink`.

use expect_test::expect;

use super::{spoiled, with_compiler};
use crate::support::Folder;

const MEAN: &str = "\u{feff}// 平均值\r\nint mean(int a[], int n) {\r\n  int i = 0, sum = 0;\r\n  \
    while (i < n) { sum = sum + a[i]; i = i + 1; }\r\n  return sum / n;\r\n}\r\n\
    int main() { int a[9]; putint(mean(a, getarray(a))); return 0; }";

fn mean() -> Folder {
    Folder::with(&[("mean.sy", MEAN), ("mean.in", "2 -5 -9")])
}

#[test]
fn a_wrong_answer_is_shrunk_with_its_input() {
    let script = spoiled("-O0", "s/divw/divuw/");
    let outcome = with_compiler(&mean(), &script, "shrink mean.sy");

    assert!(
        outcome.stderr.contains("it fails like this:\ncompare: "),
        "{outcome:?}"
    );
    expect![[r#"
        int main() {
            return -1 / 2;
        }
    "#]]
    .assert_eq(&outcome.success());
}

#[test]
fn one_crash_does_not_turn_into_another() {
    let script = r#"if grep -q while "$1"; then echo loop; exit 1; fi; echo other; exit 1"#;
    let smallest = with_compiler(&mean(), script, "shrink mean.sy --matching loop").success();
    expect![[r#"
        int mean() {
            while (0)
                ;
            return 0;
        }
        int main() {
            return 0;
        }
    "#]]
    .assert_eq(&smallest);

    let script = r#"grep -q while "$1" && exit 1; exit 2"#;
    assert_eq!(
        with_compiler(&mean(), script, "shrink mean.sy").success(),
        smallest
    );
}

#[test]
fn a_failure_that_depends_on_the_layout_keeps_it() {
    let folder = Folder::with(&[("a.sy", "int main(){ int a = 1; return a; }")]);
    let script = r#"grep -q '(){' "$1" && exit 1; exit 2"#;

    let smallest = with_compiler(&folder, script, "shrink a.sy").success();
    assert!(
        smallest.contains("(){") && !smallest.contains("int a"),
        "{smallest}"
    );
}

#[test]
fn only_a_fair_program_that_fails_is_shrunk() {
    let folder = mean();
    let outcome = with_compiler(&folder, &spoiled("-O0", ""), "shrink mean.sy");
    assert_eq!(outcome.status, Some(2));
    assert!(outcome.stderr.contains("gets mean.sy right"), "{outcome:?}");

    folder.write("mean.in", "0");
    let outcome = with_compiler(&folder, "exit 1", "shrink mean.sy");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.contains("division-by-zero"), "{outcome:?}");
}
