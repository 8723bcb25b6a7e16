//! The distances between the variables of a file, where the assembler and the linker keep them.
//!
//! The variables of one section are written one after another, each at a multiple of its alignment.
//! A *run* is a row of them whose first has the largest alignment. The padding inside a run is then
//! the same wherever the run starts:
//!
//! | variable    | run | offset |
//! | ----------- | --- | ------ |
//! | `int a;`    | 0   | 0      |
//! | `char b;`   | 0   | 4      |
//! | `int c;`    | 0   | 8      |
//! | `double d;` | 1   | 0      |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct DataLayout {
    places: FxHashMap<SmolStr, Place>,
    /// The last run of each section, if another variable may join it.
    open_runs: FxHashMap<SmolStr, OpenRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) run: Run,
    pub(super) offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Run {
    number: usize,
    /// Whether it is in `.sdata` or `.sbss`.
    pub(super) is_small_data: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct OpenRun {
    run: Run,
    align: u64,
    size: u64,
}

/// A run ends at this size, so that no offset overflows.
const LONGEST_RUN: u64 = 1 << 30;

impl DataLayout {
    /// The layout in which no two variables are at a known distance.
    pub(crate) fn unknown() -> &'static Self {
        static UNKNOWN: LazyLock<DataLayout> = LazyLock::new(DataLayout::default);
        &UNKNOWN
    }

    /// Notes the next variable of `section`.
    pub(crate) fn add(&mut self, name: SmolStr, section: &str, size: u64, align: u64) {
        let new_run = OpenRun {
            run: Run {
                number: self.places.len(),
                is_small_data: matches!(section, ".sdata" | ".sbss"),
            },
            align,
            size: 0,
        };

        let open = self.open_runs.entry(section.into()).or_insert(new_run);
        if align > open.align || open.size > LONGEST_RUN {
            *open = new_run;
        }

        let offset = open.size.next_multiple_of(align);
        open.size = offset.saturating_add(size);
        let place = Place {
            run: open.run,
            offset: offset as i64,
        };
        self.places.insert(name, place);
    }

    /// Notes that `section` gets some bytes that are not counted here.
    pub(crate) fn interrupt(&mut self, section: &str) {
        self.open_runs.remove(section);
    }

    pub(super) fn place_of(&self, name: &str) -> Option<Place> {
        self.places.get(name).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::DataLayout;

    #[test]
    fn a_run_ends_at_a_larger_alignment_or_at_unknown_bytes() {
        let mut layout = DataLayout::default();
        for (name, size) in [("a", 4), ("b", 1), ("c", 4), ("d", 8)] {
            layout.add(name.into(), ".data", size, size);
        }
        layout.interrupt(".data");
        layout.add("e".into(), ".data", 1, 1);

        let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|it| layout.place_of(it).unwrap());
        assert_eq!([a, b, c, d, e].map(|place| place.offset), [0, 4, 8, 0, 0]);
        assert!(a.run == c.run && c.run != d.run && d.run != e.run);
    }
}
