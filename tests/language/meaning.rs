//! Corners of C. Each program in `programs` prints the checks that fail, and gcc vouches for the
//! checks.

use super::builds;
use crate::support::Folder;
use crate::support::qemu::{RV32, RV64};

fn check(program: &str) {
    let folder = Folder::with(&[
        ("main.c", program),
        ("check.h", include_str!("programs/check.h")),
    ]);

    for machine in [RV64, RV32] {
        let target = machine.target;
        assert_eq!(
            builds::interpreted(&folder, machine),
            "",
            "interpreted on {target}"
        );

        if machine.is_installed() {
            assert_eq!(builds::by_gcc(&folder, machine), "", "gcc on {target}");
            for level in 0..=2 {
                assert_eq!(
                    builds::compiled(&folder, machine, level),
                    "",
                    "-O{level} on {target}"
                );
            }
        }
    }
}

#[test]
fn the_value_of_a_bit_field_has_the_width_of_the_field() {
    check(include_str!("programs/bit_fields.c"));
}

#[test]
fn a_static_initializer_folds_addresses_and_const_variables() {
    check(include_str!("programs/constants.c"));
}

#[test]
fn later_declarations_complete_a_type() {
    check(include_str!("programs/completion.c"));
}

#[test]
fn conversions_follow_gcc() {
    check(include_str!("programs/conversions.c"));
}

#[test]
fn a_later_value_in_a_list_replaces_an_earlier_one() {
    check(include_str!("programs/lists.c"));
}

#[test]
fn statements_and_their_parts_are_blocks() {
    check(include_str!("programs/scopes.c"));
}

#[test]
fn variable_lengths_are_evaluated_once_and_only_where_needed() {
    check(include_str!("programs/variable_lengths.c"));
}

#[test]
fn older_forms_of_gnu_c_have_their_meanings() {
    check(include_str!("programs/older_gnu.c"));
}

#[test]
fn every_way_out_of_a_scope_runs_its_cleanups() {
    check(include_str!("programs/cleanup.c"));
}

#[test]
fn nested_functions_reach_the_frames_around_them() {
    check(include_str!("programs/nested_functions.c"));
}

#[test]
fn a_transparent_union_takes_the_type_of_any_member() {
    check(include_str!("programs/transparent_unions.c"));
}

#[test]
fn sections_aliases_and_constructors_are_linked_as_by_gcc() {
    check(include_str!("programs/linking.c"));
}

#[test]
fn what_gcc_takes_of_c23_by_default_has_its_meaning() {
    check(include_str!("programs/c23.c"));
}

#[test]
fn separators_and_utf8_characters_need_the_flag_for_c23() {
    let program = "
        #if 1'0 != 10
        #error
        #endif
        _Static_assert(1'000 + 0xf'f + 0b1'0 + (int)1'0.2'5e0'1 == 1359);
        _Static_assert(_Generic(u8'a', unsigned char: u8'\\xff') == 255);";
    let folder = Folder::with(&[("a.c", program)]);

    folder.glassc("cc -std=c2x -S a.c").success();
    let errors = folder.glassc("cc -S a.c").stderr;
    assert!(
        errors.contains("a `'` in a number needs `-std=c2x`"),
        "{errors}"
    );
    assert!(
        errors.contains("a `u8` character needs `-std=c2x`"),
        "{errors}"
    );
}
