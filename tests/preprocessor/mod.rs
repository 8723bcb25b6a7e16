//! The preprocessor, against gcc's.

mod diagnostics;
mod file_names;
mod generator;

use glassc_syntax::{spelling, tokenize};

use crate::support::{Folder, Outcome, has_tools, seeds};

const GCC: &str = "riscv64-linux-gnu-gcc";

fn words(text: &str) -> Vec<String> {
    tokenize(text)
        .filter(|(kind, _)| !kind.is_trivia())
        .map(|(kind, range)| spelling(kind, &text[range.bytes()]).into())
        .collect()
}

fn gcc(folder: &Folder, arguments: &str) -> Outcome {
    let mut command = folder.command(GCC);
    Outcome::of(
        command.args(["-E", "-P", "-w"]).args(arguments.split(' ')),
        b"",
    )
}

/// A program that gcc refuses must be refused, and any other must give gcc's tokens. Returns
/// whether it is valid.
#[track_caller]
fn compare(text: &str) -> bool {
    let folder = Folder::with(&[("main.c", text)]);
    let wanted = gcc(&folder, "main.c");
    let is_valid = wanted.status == Some(0);

    let report = folder.glassc("check main.c");
    let is_refused = [report.stdout, report.stderr]
        .concat()
        .contains("error[preprocessor]");
    assert_eq!(is_refused, !is_valid, "{text}\n{}", wanted.stderr);

    if is_valid {
        let found = folder.glassc("show preprocessed main.c").stdout;
        assert_eq!(
            words(&found).join(" "),
            words(&wanted.stdout).join(" "),
            "\n{text}"
        );
    }
    is_valid
}

#[test]
fn generated_programs_give_the_tokens_that_gcc_gives() {
    if !has_tools(&[GCC]) {
        return;
    }

    let seeds = seeds(0..40);
    let valid = seeds
        .clone()
        .filter(|&seed| compare(&generator::program(seed)))
        .count();
    assert!(valid * 3 >= seeds.count(), "only {valid} were valid");
}

#[test]
fn corners_of_the_standard_give_the_tokens_that_gcc_gives() {
    if !has_tools(&[GCC]) {
        return;
    }

    let valid = [
        "#define V(x, ...) __VA_OPT__(x) __COUNTER__\nV(__COUNTER__) V(__COUNTER__, 1)\n",
        "#define T(x) #x\n#define Q(x) T(x)\n#define N() Q\n#define V(a) N()a\nQ(V( a)) Q(V(a))\n",
        "#define EXTRA (1 + 2))\nint three = EXTRA;\n",
        "#define E\n#define D() .\nD()E.D()\n",
        "#if 0\n#\nif\n#elifndef A\nyes\n#else\nno\n#endif\n",
        "#define F\\\n(x) #x\nF(a\\\n+b) F(\\) F(<: %>) \"??/\" a??(1??)\n",
        "#define L(a, ...) [a, ##__VA_ARGS__]\n#define M(...) [0, ##__VA_ARGS__]\nL(1) L(1,) M() M(,)\n",
        "#line 010 \"a/b\\\\\\x41.c\"\n__LINE__ __FILE__ __FILE_NAME__ __BASE_FILE__\n# 7 \"z.c\"\n__LINE__\n",
        "#define F(x) x __LINE__\nF(\n__LINE__\n) __LI\\\nNE__\n__LINE__\n",
        "#define P(a, b) a##b\n#define I(x) x\nP(,\n1 __LINE__\n) I(P(,\n__LINE__))\n",
        "#define I(x) x\n#define O I\n#define L __LINE__\nO(\n__LINE__\nL) I(\nL)\n#if L == 8\nyes\n#endif\n",
        "#define F(x) x\nF(1\n#ifdef F\n2\n#else\n3\n#endif\n) F\n#define G\n(4)\n",
        "#define D defined(D)\n#if D && (0, 1) && 'a' - 98 > 0 && L'\\xffffffff' < 0\nyes\n#endif\n",
        "#define H # ## #\n#define S(a) #a\n#define T(a) S(a)\nT(x H y)\n",
        "#define caf\\u00e9 1\ncafé\n/* a\n */ # /* b\n */ define A 2\nA\n",
    ];
    for text in valid {
        assert!(compare(text), "{text}");
    }

    let invalid = [
        "#define V(...) a, ## __VA_ARGS__ ## b\nV(1)\n",
        "#line 1 name\n",
        "#if 0\n#else\n#elifdef A\n#endif\n",
        "#define F(...) __VA_OPT__(## a)\n",
        "#define F(...) __VA_OPT__(a\n",
        "#define F(a, b, ...)\nF(1)\n",
        "_Pragma(1)\n",
        "#if __has_builtin(1)\n#endif\n",
        "#if __has_attribute\n#endif\n",
        "#if ABSENT(1)\n#endif\n",
    ];
    for text in invalid {
        assert!(!compare(text), "{text}");
    }
}
