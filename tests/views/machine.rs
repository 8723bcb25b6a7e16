//! The views of machine code, and the explanations of assembly.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::lsp::{Client, with};

const PROGRAM: &str = "int f(int a, int b, int c) {
  int d = a * b;
  int e = d;
  return e + a - c;
}
int main() {
  int cells[3];
  int n = getarray(cells);
  while (n > 0) n = f(n, cells[1], 70000);
  return n;
}
";

fn show(arguments: &str) -> String {
    Folder::with(&[("a.sy", PROGRAM)])
        .glassc(&format!("show {arguments} a.sy -O0"))
        .success()
}

#[test]
fn assembly_with_its_source() {
    expect![[r#"
            .text
            .type   f, @function
        f:
        # .Lf.B0:
        # 2: int d = a * b;
            mulw    t0, a0, a1               # t0=d, a0=a, a1=b
        # 4: return e + a - c;
            addw    t0, t0, a0               # t0=%5, t0=e, a0=a
            subw    a0, t0, a2               # a0=%6, t0=%5, a2=c
            ret
            .size   f, .-f
    "#]]
    .assert_eq(&show("asm --function f --source"));
}

#[test]
fn the_interference_graph() {
    expect![[r#"
        f: interference graph
        K = 27 integer registers; caller-saved t0 t1 t2 a0 a1 a2 a3 a4 a5 a6 a7 t3 t4 t5 t6; callee-saved s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11

          node  first set by    gets  degree  moves  interferes with
          a     mv a, a0        a0    6       a0     b, c, d, e, a1, a2
          b     mv b, a1        a1    3       a1     a, c, a2
          c     mv c, a2        a2    5       a2     a, b, d, e, %5
          d     mulw d, a, b    t0    2       e      a, c
          e     mv e, d         t0    2       d      a, c
          %5    addw %5, e, a   t0    1              c
          %6    subw %6, %5, c  a0    0       a0
          a0    precoloured                   a, %6
          a1    precoloured                   b      a
          a2    precoloured                   c      a, b

        live ranges            a  b  c  d  e  %5  %6
        B0:
            mv      a, a0      ┳
            mv      b, a1      ┃  ┳
            mv      c, a2      ┃  ┃  ┳
            mulw    d, a, b    ┃  ┻  ┃  ┳
            mv      e, d       ┃     ┃  ┻  ┳
            addw    %5, e, a   ┻     ┃     ┻  ┳
            subw    %6, %5, c        ┻        ┻   ┳
            mv      a0, %6                        ┻
            ret
    "#]].assert_eq(&show("interference --function f"));
    let picture = show("interference --function f --registers 2 --format svg");
    assert!(
        picture.contains(">spilled<") && picture.contains("edge dashed"),
        "{picture}"
    );
}

#[test]
fn the_allocators_steps() {
    expect![[r#"
        f: register allocation
        K = 3 integer registers; caller-saved a0 a1; callee-saved s0

        round 1: the code, and what is live after each instruction
               B0:
            0      mv      a, a0      {a}
            1      mv      b, a1      {a, b}
            2      mv      c, a2      {a, b, c}
            3      mulw    d, a, b    {a, c, d}
            4      mv      e, d       {a, c, e}
            5      addw    %5, e, a   {c, %5}
            6      subw    %6, %5, c  {%6}
            7      mv      a0, %6     {}
            8      ret                {}

        round 1: live ranges
          node             live after  cost  degree  gets
          a     █████····  0-4         5     5       a0
          b     ·██······  1-2         3     2       a1
          c     ··████···  2-5         3     5       s0
          d     ···█·····  3           3     2       a1
          e     ····█····  4           3     2       a1
          %5    ·····█···  5           3     1       a0
          %6    ······█··  6           3     0       a0

        round 1: steps
            1  build          two values interfere if one is set while the other is live
            2  simplify   %5  degree 1 < K = 3
            3  keep move  c   a2 is not one of the K registers
            4  coalesce   e   into d, by Briggs: the merged node has 2 neighbours of significant degree, fewer than K = 3
            5  simplify   d   degree 2 < K = 3
            6  simplify   c   degree 2 < K = 3
            7  coalesce   %6  into a0, by George: each neighbour of %6 interferes with a0 or has degree < K
            8  coalesce   a   into a0, by George: each neighbour of a interferes with a0 or has degree < K
            9  coalesce   b   into a1, by George: each neighbour of b interferes with a1 or has degree < K
           10  select     c   s0, which the function must now save: nothing cheaper is free
           11  select     d   a1, which no neighbour has
           12  select     %5  a0, which no neighbour has
    "#]]
    .assert_eq(&show("regalloc --function f --registers 3"));
    let spilling = show("regalloc --function f --registers 2");
    for words in [
        "K = 2",
        "may spill",
        "no register is left",
        "stored after each definition: c",
        "round 2",
    ] {
        assert!(spilling.contains(words), "{words}: {spilling}");
    }
}

#[test]
fn too_few_registers_are_refused() {
    let outcome = Folder::with(&[("a.sy", PROGRAM)]).glassc("show regalloc a.sy --registers 1");
    assert_eq!(outcome.status, Some(2));
    assert!(
        outcome.stderr.contains("an instruction reads two"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn frames() {
    expect![[r#"
        f: frame of 16 bytes
          offset  bytes  holds
          ──────  ─────  sp on entry: the caller's frame lies above
          sp+12   4      spilled: int c
          sp+0    12     padding
          ──────  ─────  sp in the body

        main: frame of 32 bytes
          offset  bytes  holds
          ──────  ─────  sp on entry: the caller's frame lies above
          sp+24   8      saved ra, the return address
          sp+12   12     aggregate: int cells[3]
          sp+0    12     padding
          ──────  ─────  sp in the body
    "#]]
    .assert_eq(&show("frame --registers 2"));
}

#[test]
fn instructions_lead_to_their_source_and_are_explained() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", PROGRAM);
    let request =
        json!({ "textDocument": { "uri": document.uri }, "view": "asm", "opt": 0, "source": true });
    let view = client.request("glassc/view", request.clone());
    let lines: Vec<_> = view["text"].as_str().unwrap().lines().collect();
    let line_of = |start: &str| {
        lines
            .iter()
            .position(|line| line.trim_start().starts_with(start))
            .unwrap()
    };
    assert_eq!(
        document.slice(&view["sources"][line_of("call    getarray")]),
        "getarray(cells)"
    );

    let mut explain = |line: usize, character: usize| {
        client.request(
            "glassc/explain",
            with(
                request.clone(),
                json!({ "line": line, "character": character }),
            ),
        )["markdown"]
            .take()
    };
    for (number, line) in lines.iter().enumerate() {
        let is_instruction = line.starts_with(' ') && !line.trim_start().starts_with('.');
        assert_eq!(
            explain(number, 5)
                .as_str()
                .is_some_and(|text| !text.contains('{')),
            is_instruction,
            "{line}"
        );
    }
    assert_eq!(explain(lines.len() + 9, 0), Value::Null);
    let places = [
        ("mulw", 5),
        ("mulw", 17),
        ("sd      ra", 900),
        ("li      a2", 4),
        ("addi    a0, sp", 4),
        ("blez", 4),
    ];
    let texts = places.map(|(start, character)| {
        explain(line_of(start), character)
            .as_str()
            .unwrap()
            .to_owned()
    });
    expect![[r#"
        `mulw t0, a0, a1`

        `t0` (`d`) = `a0` (`a`) × `a1` (`b`). It works on the low 32 bits, and sign-extends the result to 64.
        --
        `a0` (x10): the first argument, and the result. Caller-saved: any call may change it.

        Here it holds `a`.
        --
        `sd ra, 24(sp)`

        Stores the 64 bits of `ra` at `sp` + 24. That slot keeps the return address.
        --
        `li a2, 70000`

        Puts the number 70000 in `a2`.

        A pseudo-instruction: the assembler writes `lui a2, 0x11` and then adds 368.
        --
        `addi a0, sp, 12`

        `a0` = `sp` + 12. That is in `cells`.
        --
        `blez a0, .Lmain.B3`

        Goes to `.Lmain.B3` if 0 ≥ `a0` (`n`), signed.

        A pseudo-instruction: the assembler writes `bge zero, a0, .Lmain.B3`."#]]
    .assert_eq(&texts.join("\n--\n"));
}
