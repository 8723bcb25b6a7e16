use super::{Form, parse, verify};

const EVERYTHING: &str = r#"function f(n, p: i64, ...) -> i32, f32 {
  slot a, 40 align 4
  data @.L.f.0 "%d; \"\xff\n\x00"
B0:
  forget a
  forget x: f32
  add = -1
  %1: i64 = sext add
  check %1 < 10
  %2: i64 = offset p, 4L
  %3 = load.u8 volatile [%2 - 4]
  store [a + 8], 0x7fc00000.f32
  x: f32 = mul 1.5f, -1e-7f
  %4: i64 = address [@.L.f.0]
  %5, y: f64 = call @printf(%4, ..., n, 2.5)
  call p()
  %6 = add <=u n
  %7 = line()
  %8: i64 = varargs()
  %9: i64 = alloca %1 below %8
  clear [a], 40 align 4
  move [a], [p], 8 align 1
  if x != 0.0f goto B1 else B2
B1:
  table %1 goto B2, B3, B4
B2:
  return n, x
B3:
  tail call @g(1)
B4:
  trap
}
"#;

#[test]
fn text_survives_a_round_trip() {
    let function = parse(EVERYTHING).unwrap();
    assert_eq!(verify(&function, Form::ThreeAddress), Ok(()));
    assert_eq!(function.to_string(), EVERYTHING);
}

#[test]
fn a_temporary_may_be_written_with_a_t() {
    let function = parse("function f(%t1) -> i32 {\nB0:\nt1 = neg %t1\nreturn %1\n}").unwrap();
    assert_eq!(
        function.to_string(),
        "function f(%t1) -> i32 {\nB0:\n  %1 = neg %t1\n  return %1\n}\n"
    );
}

#[test]
fn no_variable_is_printed_like_a_machine_register() {
    let function = parse("function f(a0, sp, a8, t) {\nB0:\nreturn\n}").unwrap();
    assert!(
        function
            .to_string()
            .starts_with("function f(%a0, %sp, a8, t)")
    );
}

#[test]
fn the_parser_quotes_a_bad_line() {
    assert_eq!(
        parse("function f() {\nB0:\nx = add 1\nreturn\n}").unwrap_err(),
        "cannot read `x = add 1`"
    );
}
