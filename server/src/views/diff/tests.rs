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
        diff(
            "asm",
            ".Lf.B3:|li t0, 2|j .Lf.B3",
            ".Lf.B7:|li t1, 2|j .Lf.B7"
        ),
        " .Lf.B7:|-li t0, 2|+li t1, 2| j .Lf.B7"
    );
}

#[test]
fn a_jump_to_another_block_is_a_change() {
    assert_eq!(
        diff(
            "asm",
            ".Lf.B1:|beqz .Lf.B2|j .Lf.B2|.Lf.B2:",
            ".Lf.B4:|beqz .Lf.B5|j .Lf.B4|.Lf.B5:"
        ),
        " .Lf.B4:| beqz .Lf.B5|-j .Lf.B5|+j .Lf.B4| .Lf.B5:"
    );
}

#[test]
fn a_backward_jump_is_not_a_forward_one_of_the_same_spelling() {
    assert_eq!(
        diff("asm", ".Lf.B1:|a|b|j .Lf.B1|c", "a|b|j .Lf.B1|c|.Lf.B1:"),
        "-.Lf.B1:| a| b|-j .Lf.B1|+j .Lf.B1| c|+.Lf.B1:"
    );
}

#[test]
fn a_removed_label_gives_way_to_one_that_takes_its_number() {
    assert_eq!(
        diff(
            "asm",
            "beqz .Lf.B1|a|.Lf.B1:|b|c|.Lf.B2:|j .Lf.B2",
            "b|c|.Lf.B1:|j .Lf.B1"
        ),
        "-beqz .Lf.B3|-a|-.Lf.B3:| b| c| .Lf.B1:| j .Lf.B1"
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
        ("asm", ".string \".Lf.B1\"", ".string \".Lf.B2\""),
        ("ir", "call @B1()", "call @B2()"),
        ("c", "int B1;", "int B2;"),
    ] {
        assert_eq!(diff(language, old, new), format!("-{old}|+{new}"));
    }
}

#[test]
fn a_renumbered_temporary_in_a_comment_is_no_change() {
    assert_eq!(
        diff(
            "asm",
            "# .Lf.B1:|li t0, 2 # t0=%3",
            "# .Lf.B2:|li t0, 2 # t0=%4"
        ),
        " # .Lf.B2:| li t0, 2 # t0=%4"
    );
}

#[test]
fn boxes_with_nothing_in_common_are_not_paired() {
    assert_eq!(
        diff(
            "ir",
            "f||┌─ B1 ─┐|│ a = b │|│ goto B1 │|└┬─┘",
            "f||┌─ B1 ─┐|│ call @g() │|│ goto B1 │|└┬─┘"
        ),
        " f|-|-┌─ B1 ─┐|-│ a = b │|-│ goto B1 │|-└┬─┘|+|+┌─ B1 ─┐|+│ call @g() │|+│ goto B1 │|+└┬─┘"
    );
}

#[test]
fn a_box_keeps_its_partner_through_an_edit_that_widens_it() {
    assert_eq!(
        diff(
            "ir",
            "f||┌─ B1 ────┐|│ i = 1   │|│ goto B1 │|└┬────────┘",
            "f||┌─ B2 ─────┐|│ i = 1000 │|│ goto B2  │|└┬─────────┘"
        ),
        " f| | ┌─ B2 ─────┐|-│ i = 1   │|+│ i = 1000 │| │ goto B2  │| └┬─────────┘"
    );
}
