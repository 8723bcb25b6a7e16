use glassc_hir::Target;

use super::{End, Fault, Missing, Transcript, run};
use crate::ir::parse_all;

fn try_text(text: &str, steps: u64) -> Result<Transcript, Vec<Missing>> {
    let functions = parse_all(text, Target::Rv64).unwrap();
    run(&functions.iter().collect::<Vec<_>>(), &[], b"", steps)
}

#[test]
fn phis_copy_all_at_once() {
    let swaps = "function main() -> i32 {
        B0:
          goto B1
        B1:
          a = phi(B0: 1, B1: b)
          b = phi(B0: 2, B1: a)
          i = phi(B0: 0, B1: j)
          j = add i, 1
          call @putint(a)
          if j < 4 goto B1 else B2
        B2:
          return b
        }";
    let transcript = try_text(swaps, 100).unwrap();
    assert_eq!(
        (transcript.output.as_slice(), transcript.end),
        (&b"1212"[..], Some(End::Exit(1)))
    );
}

#[test]
fn tail_calls_reach_functions_and_the_library() {
    let text = "function main() -> i32 {
        B0:
          tail call @down(1000)
        }
        function down(n) -> i32 {
        B0:
          if n == 0 goto B1 else B2
        B1:
          tail call @abs(-7)
        B2:
          m = sub n, 1
          tail call @down(m)
        }";
    assert_eq!(try_text(text, 10_000).unwrap().end, Some(End::Exit(7)));
}

#[test]
fn an_endless_loop_uses_up_its_steps() {
    assert_eq!(
        try_text("function main() {\nB0:\ngoto B1\nB1:\ngoto B1\n}", 1000)
            .unwrap()
            .end,
        None
    );
}

#[test]
fn a_pointer_cannot_reach_a_neighbouring_object() {
    let text = "function main() {\nslot a, 8 align 4\nslot b, 64 align 4\nB0:\nstore [a - 32], 1\nreturn\n}";
    let Some(End::Fault(report)) = try_text(text, 10).unwrap().end else {
        panic!("no fault")
    };
    assert_eq!(
        report.fault,
        Fault::OutOfBounds {
            object: "`a`".into(),
            size: 8,
            offset: -32,
            bytes: 4
        }
    );
}

#[test]
fn only_names_that_main_can_reach_must_be_defined() {
    let text = "function main() {\nB0:\ncall @fopen()\nreturn\n}\nfunction unused() {\nB0:\ncall @system()\nreturn\n}";
    let missing = try_text(text, 10).unwrap_err();
    assert_eq!(
        missing
            .iter()
            .map(|missing| missing.name.as_str())
            .collect::<Vec<_>>(),
        ["fopen"]
    );
}

#[test]
fn a_branch_on_unset_memory_warns_once_and_goes_on() {
    let text = "function main() -> i32 {
        slot a, 4 align 4
        B0:
          x = load [a]
          if x == 0 goto B1 else B2
        B1:
          return 1
        B2:
          return 2
        }";
    let transcript = try_text(text, 10).unwrap();

    let [warning] = transcript.warnings.as_slice() else {
        panic!("not one warning: {:?}", transcript.warnings)
    };
    assert_eq!(warning.fault, Fault::Uninitialized("this condition"));
    assert_eq!(transcript.end, Some(End::Exit(1)));
}

#[test]
fn a_fault_in_the_library_names_the_function() {
    let text = "function main() {\nB0:\ncall @strlen(0)\nreturn\n}";
    let Some(End::Fault(report)) = try_text(text, 10).unwrap().end else {
        panic!("no fault")
    };
    assert_eq!(report.to_string(), "in `strlen`: the pointer is null");
}
