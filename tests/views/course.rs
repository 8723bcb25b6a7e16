//! The views `eeyore`, `tigger` and `stack`.

use expect_test::expect;
use serde_json::json;

use super::stack_machine::evaluate;
use crate::support::Folder;
use crate::support::lsp::{Client, with};

const SMALL: &str = "int total = 3;
int weights[3] = {2, 0, 5};
int weigh(int a[], int n) {
    int i = 0;
    while (i < n) {
        total = total + a[i] * weights[i];
        i = i + 1;
    }
    return -total;
}
int main() {
    int a[2] = {getint()};
    putint(weigh(a, 2) + a[0]);
    return 0;
}
";

fn show(view: &str, text: &str) -> String {
    Folder::with(&[("a.sy", text)])
        .glassc(&format!("show {view} a.sy"))
        .success()
}

#[test]
fn eeyore_is_a_complete_program() {
    expect![[r#"
        var T0 // total
        T0 = 3
        var 12 T1 // weights
        T1[0] = 2
        T1[8] = 5

        f_weigh [2]
          var T2 // i
          var t0
          var t1
          var t2
          var t3
          var t4
          var t5
          var t6
          var t7
          var t8
          T2 = 0
        l0:
          if T2 >= p1 goto l1
          t0 = T0
          t1 = T2 * 4
          t2 = p0[t1]
          t3 = T2 * 4
          t4 = T1[t3]
          t5 = t2 * t4
          t6 = t0 + t5
          T0 = t6
          T2 = T2 + 1
          goto l0
        l1:
          t7 = T0
          t8 = - t7
          return t8
        end f_weigh

        f_main [0]
          var 8 T2 // a
          var t0
          var t1
          var t2
          var t3
          T2[4] = 0
          t0 = call f_getint
          T2[0] = t0
          param T2
          param 2
          t1 = call f_weigh
          t2 = T2[0]
          t3 = t1 + t2
          param t3
          call f_putint
          return 0
        end f_main
    "#]]
    .assert_eq(&show("eeyore", SMALL));
}

#[test]
fn tigger_is_a_complete_program() {
    expect![[r#"
        v0 = 3 // total
        v1 = malloc 12 // weights
        v2 = 0 // initialise has run

        f_initialise [0] [0]
          load v2 t0
          if t0 != x0 goto l0
          t1 = 1
          loadaddr v2 t0
          t0[0] = t1
          loadaddr v1 t1
          t0 = 2
          t1[0] = t0
          loadaddr v1 t1
          t0 = 5
          t1[8] = t0
        l0:
          return
        end f_initialise

        f_weigh [2] [0]
          t0 = 0
        l1:
          if t0 >= a1 goto l2
          load v0 t3
          t1 = t0 * 4
          t1 = a0 + t1
          t2 = t1[0]
          t1 = t0 * 4
          loadaddr v1 t4
          t1 = t4 + t1
          t1 = t1[0]
          t1 = t2 * t1
          t1 = t3 + t1
          loadaddr v0 t2
          t2[0] = t1
          t0 = t0 + 1
          goto l1
        l2:
          load v0 t0
          a0 = -t0
          return
        end f_weigh

        f_main [0] [2]
          call f_initialise
          store x0 1
          call f_getint
          store a0 0
          loadaddr 0 a0
          a1 = 2
          call f_weigh
          load 0 t0
          a0 = a0 + t0
          call f_putint
          a0 = 0
          return
        end f_main
    "#]]
    .assert_eq(&show("tigger", SMALL));
}

#[test]
fn stack_code_is_postfix() {
    let text = "int x, y;\nint main() { x = (x + 2) * y - 7 / x; return 0; }";
    expect![[r#"
        .int x
        .int y

        .function main
          load x
          push 2
          add
          load y
          times
          push 7
          load x
          div
          sub
          store x
          push 0
          return
        .end
    "#]]
    .assert_eq(&show("stack", text));
}

/// Each program reads some of these numbers.
const INPUT: [i32; 6] = [5, 3, -8, 13, 0, 7];

pub(super) const PROGRAMS: [&str; 7] = [
    SMALL,
    // Recursion, and operands whose order matters.
    "int calls;
    int fib(int n) { calls = calls + 1; if (n < 2) return n; return fib(n - 1) + fib(n - 2); }
    int minus(int a, int b, int c) { return a - b / c % 5; }
    int main() { putint(minus(fib(getint() + 4), getint() * 9, -2)); putch(10); return calls - fib(3); }",
    // Short circuits, comparisons as values, `break` and `continue`.
    "int note(int n) { putint(n); return n; }
    int main() {
        int i = 0, sum = 0;
        while (1) {
            i = i + 1;
            if (i % 2 == 0 && note(i) != 4 || i == 7) continue;
            if (i > 8) break;
            sum = sum * 2 + (i <= 3) + !note(i - 5) + (i >= 5 || note(0));
        }
        return sum;
    }",
    // Rows, long initialisers, and names that hide others.
    "const int table[2][3] = {{1, -2}, {3, 4, 5}};
    int x = 9;
    void bump(int row[]) { row[1] = row[1] + x; }
    int main() {
        int m[4][5] = {{1}, {2, 3}, {}, 4, 5}, n[17] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3, 2, 1};
        int x = getint();
        { int x = 2; bump(m[x]); bump(m[1]); }
        int i = 0;
        while (i < 20) { putint(m[i / 5][i % 5] + table[i % 2][i % 3] + n[i % 17]); i = i + 1; }
        return x;
    }",
    // More arguments than there are registers, and a sum that wraps.
    "int ten(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) { return a - b + c * d - e + f * g - h + i * j; }
    int main() { putint(2147483647 + getint()); return ten(1, 2, 3, 4, 5, 6, 7, 8, getint(), ten(9, 8, 7, 6, 5, 4, 3, 2, 1, 0)); }",
    // The first variable's address is not null.
    "int first[2];\nint main(void) { int *p = first; return (int)p != 0; }",
    // C that needs only integers.
    "struct point { int x, y, z[3]; } origin = {1, 2};
    int next(void) { static int n = 4; return n++; }
    void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
    int main(void) {
        struct point p = origin;
        int k = getint();
        swap(&p.x, &k);
        for (unsigned i = 0; i < 7u; i++)
            switch (i) { case 0: k += next(); case 1: k *= 2; break; case 2: case 3: k--; break; case 5: k += p.x; default: k = k > 40 ? -k : k; }
        putint(k);
        return p.y + (k < 1u);
    }",
];

#[test]
fn the_stack_machine_computes_what_the_interpreter_does() {
    let input = INPUT.map(|number| number.to_string()).join(" ");
    for (program, target) in PROGRAMS
        .into_iter()
        .flat_map(|program| [(program, "rv64"), (program, "rv32")])
    {
        let folder = Folder::with(&[("a.sy", program)]);
        let (output, result) = evaluate(
            &folder
                .glassc(&format!("show stack a.sy --target {target}"))
                .success(),
            &INPUT,
        );
        let expected = folder.glassc_with_input("run a.sy", &input);
        assert_eq!(
            (output, Some(result & 255), ""),
            (expected.stdout, expected.status, &*expected.stderr),
            "{program}"
        );
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let refusals = [
        (
            "eeyore",
            "int main() {\nfloat x = getint();\nreturn x / 2;\n}",
        ),
        ("tigger", PROGRAMS[4]),
        ("stack", "int main() { putf(\"%d\", 1); return 0; }"),
        ("eeyore", "int main() { return getint() >> 1; }"),
        ("eeyore", "int main() { char c = getch(); return c + 1; }"),
        (
            "eeyore",
            "struct s { int a, b; }; int f(struct s v) { return v.b; }",
        ),
        ("tigger", "int abs(int); int main() { return abs(1); }"),
    ];
    let refusal = |(view, text)| {
        let outcome = Folder::with(&[("a.sy", text)]).glassc(&format!("show {view} a.sy"));
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), ""));
        outcome.stderr
    };
    expect![[r#"
        error: line 2: Eeyore cannot express floats
        error: line 1: Tigger cannot express more than eight arguments, and here are 10
        error: line 1: the stack machine cannot express strings
        error: line 1: Eeyore cannot express bitwise operators, which `char`, `short`, bit-fields and structs passed by value also need
        error: line 1: Eeyore cannot express bitwise operators, which `char`, `short`, bit-fields and structs passed by value also need
        error: line 1: Eeyore cannot express bitwise operators, which `char`, `short`, bit-fields and structs passed by value also need
        error: line 1: Tigger cannot express a call of `abs`, which its library lacks
    "#]]
    .assert_eq(&refusals.map(refusal).concat());
}

#[test]
fn one_function_is_shown_live_with_its_sources_whatever_the_others_hold() {
    let mut client = Client::start(&[]);
    let mut document = client.open(
        "a.sy",
        "float half(float x) { return x / 2; }\nint f(int a, int b) {\n  return a * b;\n}",
    );
    for (symbol, word) in [("*", "times"), ("/", "div")] {
        for (view, spelling) in [("eeyore", symbol), ("tigger", symbol), ("stack", word)] {
            let answer = client.request(
                "glassc/view",
                with(document.at("int f"), json!({ "view": view })),
            );
            let line = answer["text"]
                .as_str()
                .unwrap()
                .lines()
                .position(|line| line.split(' ').any(|it| it == spelling));
            assert_eq!(
                document.slice(&answer["sources"][line.unwrap()]),
                format!("a {symbol} b")
            );
        }
        client.replace(&mut document, &format!("a {symbol} b"), "a / b");
    }
}
