use super::*;

/// Lines are separated by `|`.
fn diff(language: &str, old: &str, new: &str) -> String {
    let lines =
        |text: &str| -> Vec<_> { text.split('|').map(|line| Line::new(line, None)).collect() };
    let text = Diff::new(&lines(old), &lines(new), language)
        .rendered()
        .text();
    text.trim_end().replace('\n', "|")
}

#[test]
fn renumbered_labels_are_no_change() {
    assert_eq!(
        diff("asm", ".Lf.3:|li t0, 2|j .Lf.3", ".Lf.7:|li t1, 2|j .Lf.7"),
        " .Lf.7:|-li t0, 2|+li t1, 2| j .Lf.7"
    );
}

#[test]
fn a_jump_to_another_block_is_a_change() {
    assert_eq!(
        diff(
            "asm",
            ".Lf.1:|beqz .Lf.2|j .Lf.2|.Lf.2:",
            ".Lf.4:|beqz .Lf.5|j .Lf.4|.Lf.5:"
        ),
        " .Lf.4:| beqz .Lf.5|-j .Lf.5|+j .Lf.4| .Lf.5:"
    );
}

#[test]
fn a_backward_jump_is_not_a_forward_one_of_the_same_spelling() {
    assert_eq!(
        diff("asm", ".Lf.1:|a|b|j .Lf.1|c", "a|b|j .Lf.1|c|.Lf.1:"),
        "-.Lf.1:| a| b|-j .Lf.1|+j .Lf.1| c|+.Lf.1:"
    );
}

#[test]
fn a_removed_label_gives_way_to_one_that_takes_its_number() {
    assert_eq!(
        diff(
            "asm",
            "beqz .Lf.1|a|.Lf.1:|b|c|.Lf.2:|j .Lf.2",
            "b|c|.Lf.1:|j .Lf.1"
        ),
        "-beqz .Lf.3|-a|-.Lf.3:| b| c| .Lf.1:| j .Lf.1"
    );
}

#[test]
fn another_temporary_is_a_change() {
    assert_eq!(
        diff(
            "ir",
            "t1 = a|t2 = b|use t1, t2|return t1",
            "t5 = a|t6 = b|use t5, t6|return t6"
        ),
        " t5 = a| t6 = b| use t5, t6|-return t5|+return t6"
    );
}

#[test]
fn the_programs_own_text_is_never_renumbered() {
    for (language, old, new) in [
        ("asm", "call B1", "call B2"),
        ("asm", ".string \".Lf.1\"", ".string \".Lf.2\""),
        ("ir", "call @B1()", "call @B2()"),
        ("c", "int t1;", "int t2;"),
    ] {
        assert_eq!(diff(language, old, new), format!("-{old}|+{new}"));
    }
}
