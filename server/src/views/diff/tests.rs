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
        diff("asm", ".Lf.3:|li %0, 2|j .Lf.3", ".Lf.7:|li %1, 2|j .Lf.7"),
        " .Lf.7:|-li %0, 2|+li %1, 2| j .Lf.7"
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
            "%1 = a|%2 = b|use %1, %2|return %1",
            "%5 = a|%6 = b|use %5, %6|return %6"
        ),
        " %5 = a| %6 = b| use %5, %6|-return %5|+return %6"
    );
}

#[test]
fn the_programs_own_text_is_never_renumbered() {
    for (language, old, new) in [
        ("asm", "call B1", "call B2"),
        ("asm", ".string \".Lf.1\"", ".string \".Lf.2\""),
        ("ir", "call @B1()", "call @B2()"),
        ("c", "int %1;", "int %2;"),
    ] {
        assert_eq!(diff(language, old, new), format!("-{old}|+{new}"));
    }
}
