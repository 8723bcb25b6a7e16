//! The shape of the tree, and that it loses nothing.

use expect_test::expect;

use super::*;

#[test]
fn operators_of_one_precedence_are_one_flat_chain() {
    let tree = parse("int x = 1 + 2 * 3 - f(4)[5];").syntax();
    let shape: Vec<_> = tree
        .descendants()
        .skip(6)
        .map(|node| format!("{:?} {node}\n", node.kind()))
        .collect();
    expect![[r#"
        ChainExpr 1 + 2 * 3 - f(4)[5]
        Literal 1
        ChainExpr 2 * 3
        Literal 2
        Literal 3
        IndexExpr f(4)[5]
        CallExpr f(4)
        NameRef f
        ArgList (4)
        Literal 4
        Literal 5
    "#]]
    .assert_eq(&shape.concat());
}

#[test]
fn the_tree_of_any_text_is_that_text() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..4000 {
        let text: String = (0..random.usize(..40))
            .map(|_| random_fragment(&mut random))
            .collect();
        assert_eq!(file_text(&parse(&text)), text);
    }
}

#[test]
fn every_prefix_of_a_program_parses_without_loss() {
    assert_eq!(errors(PROGRAM), [""; 0]);
    for (end, _) in PROGRAM.char_indices() {
        assert_eq!(file_text(&parse(&PROGRAM[..end])), PROGRAM[..end]);
    }
}

#[test]
fn a_name_that_a_statement_hides_is_a_type_again_after_it() {
    let statements = [
        "if (sizeof(enum { T })) ;",
        "while (sizeof(enum { T })) ;",
        "{ enum { T = (T) 1 }; }",
        "if (0) sizeof(enum { T }); else (T) 0;",
        "do sizeof(enum { T }); while ((T) 0 + sizeof(enum { T }));",
    ];
    for statement in statements {
        let text = format!("typedef int T; void f() {{ {statement} (T) 0; }}");
        assert_eq!(errors(&text), [""; 0], "{text}");
    }
}
