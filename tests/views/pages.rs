//! The pages of the manual that need no other tests of the binary.

use crate::support::manual;

#[test]
fn the_manual_has_real_output_for_the_front_end() {
    manual::check_page("front-end.md");
}

#[test]
fn the_manual_has_real_output_for_the_registers() {
    manual::check_page("registers.md");
}

#[test]
fn the_tour_has_real_output() {
    manual::check_page("tour.md");
}
