//! What the `-W` flags have said. As in gcc, a flag for one warning outranks one for its group,
//! wherever it stands: `-Wno-unused-variable -Wall` leaves that warning off.

use glassc_hir::Severity;
use rustc_hash::FxHashMap;

use super::names::{Kind, groups_of, is_on_by_default, members_of};

#[derive(Clone, Default)]
pub(in crate::cli::cc) struct WarningFlags {
    /// `-w`.
    pub(in crate::cli::cc) is_silent: bool,
    /// `-Werror`.
    promotes_all: bool,
    /// `-WNAME` and `-Wno-NAME`.
    turned_on: FxHashMap<String, bool>,
    /// `-Werror=NAME` and `-Wno-error=NAME`.
    promoted: FxHashMap<String, bool>,
}

impl WarningFlags {
    /// Takes `flag` if it is about warnings, and tells whether it was. Any name is accepted, since
    /// most of gcc's warnings are ones that glassc does not give.
    pub(in crate::cli::cc) fn take(&mut self, flag: &str) -> bool {
        let name = match flag {
            "-w" => {
                self.is_silent = true;
                return true;
            }
            "-W" => "extra",
            "-Werror-implicit-function-declaration" => "error=implicit-function-declaration",
            _ => match flag.strip_prefix("-W") {
                Some(name) => name,
                None => return false,
            },
        };

        let negated = name.strip_prefix("no-");
        let state = negated.is_none();
        match negated.unwrap_or(name).split_once('=') {
            Some(("error", name)) => self.promote(name, state),
            Some((name, level)) => self.turn(name, state && level != "0"),
            None if matches!(name, "error" | "no-error") => self.promotes_all = state,
            None => self.turn(negated.unwrap_or(name), state),
        }
        true
    }

    fn turn(&mut self, name: &str, state: bool) {
        self.turned_on.insert(name.into(), state);
    }

    fn promote(&mut self, name_and_level: &str, state: bool) {
        let name = name_and_level.split('=').next().unwrap_or_default();
        self.promoted.insert(name.into(), state);
        if state {
            self.turn(name, true);
        }
    }

    /// `#pragma GCC diagnostic ACTION "-WNAME"`. It outranks all that came before, even for a group.
    pub(super) fn obey_pragma(&mut self, action: &str, name_and_level: &str) {
        let name = name_and_level.trim_end_matches('=');
        self.turn(name, action != "ignored");
        self.promoted.insert(name.into(), action == "error");

        for member in members_of(name) {
            self.obey_pragma(action, member);
        }
    }

    /// `None` if such a warning is not shown.
    pub(super) fn severity(&self, kind: &Kind) -> Option<Severity> {
        if self.is_silent || kind.name.is_some_and(|name| !self.is_on(name)) {
            return None;
        }

        let is_error = match kind.name {
            // Only a flag with its very name promotes what gcc might not warn of.
            Some(name) if !kind.is_sure => self.promoted.get(name) == Some(&true),
            Some(name) => self.promotion(name).unwrap_or(self.promotes_all),
            None => kind.is_sure && self.promotes_all,
        };
        Some(if is_error {
            Severity::Error
        } else {
            Severity::Warning
        })
    }

    fn is_on(&self, name: &str) -> bool {
        match self.turned_on.get(name) {
            Some(&state) => state,
            None if name == "unused-parameter" => self.is_on("unused") && self.is_on("extra"),
            None if self.is_turned_off_by_group(name) => false,
            None => is_on_by_default(name) || groups_of(name).any(|group| self.is_on(group)),
        }
    }

    /// As `-Wno-implicit` does for `implicit-int`.
    fn is_turned_off_by_group(&self, name: &str) -> bool {
        let mut groups = groups_of(name).filter(|group| !matches!(*group, "all" | "extra"));
        groups.any(|group| self.turned_on.get(group) == Some(&false))
    }

    /// What the flags say of this warning or, failing that, of its nearest group.
    fn promotion(&self, name: &str) -> Option<bool> {
        let own = self.promoted.get(name).copied();
        own.or_else(|| groups_of(name).find_map(|group| self.promotion(group)))
    }
}

#[cfg(test)]
mod tests {
    use glassc_hir::Severity::{self, Error, Warning};

    use super::{Kind, WarningFlags};

    fn severity(line: &str, name: &'static str, is_sure: bool) -> Option<Severity> {
        let mut flags = WarningFlags::default();
        assert!(line.split(' ').all(|flag| flags.take(flag)));

        let name = Some(name);
        flags.severity(&Kind { name, is_sure })
    }

    #[test]
    fn a_flag_for_one_warning_outranks_its_group() {
        for (line, expected) in [
            ("-Werror", None),
            ("-Wall", Some(Warning)),
            ("-Wall -Werror", Some(Error)),
            ("-Wall -Werror -w", None),
            ("-Wno-unused-variable -Wall", None),
            ("-Wno-unused -Wall", None),
            ("-Wunused-variable -Wno-unused", Some(Warning)),
            ("-Werror=unused-variable", Some(Error)),
            ("-Werror=unused", Some(Error)),
            ("-Wno-error=unused-variable -Wall -Werror", Some(Warning)),
            ("-Wall -Werror -Wno-error", Some(Warning)),
        ] {
            assert_eq!(severity(line, "unused-variable", true), expected, "{line}");
        }
    }

    #[test]
    fn what_gcc_might_not_report_is_promoted_only_by_name() {
        let severity = |line| severity(line, "array-bounds", false);
        assert_eq!(severity("-Wall -Werror"), Some(Warning));
        assert_eq!(severity("-Werror=array-bounds"), Some(Error));
    }
}
