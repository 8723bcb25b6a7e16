//! Misspelt keywords.

use super::*;

const CORRECT: &str = "\
typedef struct point { float x; const char *name; } point;
enum colour { RED };
union both { long long wide; double real; };
extern volatile short flag;
static inline void nothing(int a, unsigned int b) {}
int main() {
    register signed char small = (char) 1 + sizeof(int);
    int n = 3, *p = &n;
    while (n > 0) {
        if (n == 1) break;
        else if (n == 2) { continue; }
        else n--;
    }
    for (int i = 0; i < n; i++) goto end;
    do { n++; } while (n < 2);
    switch (n) {
    case 1: return n;
    case RED: return -1;
    }
end:
    return 0;
}
";

/// The ways to mistype a word.
fn slips(word: &str) -> Vec<String> {
    let mut swapped = word.as_bytes().to_vec();
    swapped.swap(word.len() - 2, word.len() - 1);

    let mut all = vec![
        String::from_utf8(swapped).unwrap(),
        word[..1].to_uppercase() + &word[1..],
        format!("{word}{}", &word[word.len() - 1..]),
    ];
    if word.len() > 2 {
        all.push(format!("{}{}", &word[..1], &word[2..]));
        all.push(format!("{}q{}", &word[..1], &word[2..]));
    }
    all
}

#[test]
fn each_misspelt_keyword_is_one_error_whose_fix_restores_it() {
    assert_eq!(errors(CORRECT), [""; 0]);

    for (_, range) in tokenize(CORRECT).filter(|(kind, _)| kind.is_keyword()) {
        for slip in slips(&CORRECT[range]) {
            let mut text = CORRECT.to_owned();
            text.replace_range(range.bytes(), &slip);

            let fixes: Vec<_> = parse(&text).errors().map(|error| error.fix).collect();
            let wanted = Edit {
                range: FileRange::new(range.start, range.start + slip.len() as u32),
                text: CORRECT[range].into(),
            };
            assert_eq!(fixes, [Some(wanted)], "{text}");
        }
    }
}

#[test]
fn a_declared_name_or_a_valid_program_is_left_alone() {
    let programs = [
        "int retrun; int f() { retrun 0; }",
        "int f(int brek) { brek; }",
        "void whlie(int);\nint f() { whlie (1) {} }",
        "typedef int itn; itn x;",
        "struct car { int a; };\ncar c;",
        "enum { Long }; int f(int x) { return (Long) x; }",
        "int f() { retrun (1); fi (1); defualt: ; }",
        "long in __attribute__((unused));",
        "uint a; float4 b; Car c;",
    ];
    for text in programs {
        let mentions_keyword = |error: &String| error.contains("did you mean");
        assert!(!errors(text).iter().any(mentions_keyword), "{text}");
    }
}

#[test]
fn a_declaration_far_above_decides_after_an_edit_too() {
    let declared = "int brek;\nint a;\nint b;\nint f() {\n    brek;\n}\n";
    let undeclared = declared.replacen("brek", "other", 1);

    let first = parse(declared);
    let second = parse_after(&undeclared, Some(&first));
    let third = parse_after(declared, Some(&second));
    assert_eq!(
        [first, second, third].map(|parse| parse.errors().count()),
        [0, 1, 0]
    );
}
