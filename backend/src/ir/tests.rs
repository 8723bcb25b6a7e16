use super::{Form, parse, verify};

const EVERYTHING: &str = r#"function f(n, p: i64, ...) -> i32, f32 {
  slot a, 40 align 4
  data @.L.f.0 "%d; \"\xff\n\x00"
B0:
  forget a
  forget x: f32
  add = -1
  t1: i64 = sext add
  check t1 < 10
  t2: i64 = offset p, 4L
  t3 = load.u8 volatile [t2 - 4]
  store [a + 8], 0x7fc00000.f32
  x: f32 = mul 1.5f, -1e-7f
  t4: i64 = address [@.L.f.0]
  t5, y: f64 = call @printf(t4, ..., n, 2.5)
  call p()
  t6 = add <=u n
  t7 = line()
  t8: i64 = varargs()
  t9: i64 = alloca t1 below t8
  clear [a], 40 align 4
  move [a], [p], 8 align 1
  if x != 0.0f goto B1 else B2
B1:
  table t1 goto B2, B3, B4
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
fn the_parser_quotes_a_bad_line() {
    assert_eq!(
        parse("function f() {\nB0:\nx = add 1\nreturn\n}").unwrap_err(),
        "cannot read `x = add 1`"
    );
}
