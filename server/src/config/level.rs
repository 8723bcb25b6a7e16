//! The five optimisation levels, as users write them.
//!
//! Each is a [`Level`], which chooses the passes, and a [`Goal`], which tells them what to prefer.
//! A setting names one by its number, or by the string `"s"`.

use std::fmt;

use glassc_backend::Level;
use glassc_hir::Goal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(try_from = "Spelling", into = "Spelling")]
pub(crate) enum Opt {
    #[value(name = "0")]
    O0,
    #[default]
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
    #[value(name = "3")]
    O3,
    #[value(name = "s")]
    Os,
}

impl Opt {
    pub(crate) fn new(level: Level, goal: Goal) -> Self {
        match (level, goal) {
            (Level::O0, _) => Self::O0,
            (Level::O1, _) => Self::O1,
            (Level::O2, Goal::Speed) => Self::O3,
            (Level::O2, Goal::Size) => Self::Os,
            (Level::O2, _) => Self::O2,
        }
    }

    /// The level nearest to one of gcc's. `name` is what follows `-O`.
    pub(super) fn nearest_to(name: &str) -> Self {
        match name {
            "0" => Self::O0,
            "" | "1" | "g" => Self::O1,
            "2" => Self::O2,
            "s" | "z" => Self::Os,
            _ => Self::O3,
        }
    }

    pub(crate) fn level(self) -> Level {
        match self {
            Self::O0 => Level::O0,
            Self::O1 => Level::O1,
            Self::O2 | Self::O3 | Self::Os => Level::O2,
        }
    }

    pub(crate) fn goal(self) -> Goal {
        match self {
            Self::O0 | Self::O1 | Self::O2 => Goal::Balance,
            Self::O3 => Goal::Speed,
            Self::Os => Goal::Size,
        }
    }
}

/// As the flag, such as `-Os`.
impl fmt::Display for Opt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "-{self:?}")
    }
}

/// A level in TOML or JSON.
#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "the level is 0, 1, 2, 3 or \"s\"")]
enum Spelling {
    Number(u8),
    Letter(char),
}

impl TryFrom<Spelling> for Opt {
    type Error = &'static str;

    fn try_from(spelling: Spelling) -> Result<Self, Self::Error> {
        match spelling {
            Spelling::Number(0) => Ok(Self::O0),
            Spelling::Number(1) => Ok(Self::O1),
            Spelling::Number(2) => Ok(Self::O2),
            Spelling::Number(3) => Ok(Self::O3),
            Spelling::Letter('s') => Ok(Self::Os),
            _ => Err("the level is 0, 1, 2, 3 or \"s\""),
        }
    }
}

impl From<Opt> for Spelling {
    fn from(opt: Opt) -> Self {
        match opt {
            Opt::O0 => Self::Number(0),
            Opt::O1 => Self::Number(1),
            Opt::O2 => Self::Number(2),
            Opt::O3 => Self::Number(3),
            Opt::Os => Self::Letter('s'),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use serde_json::json;

    use super::*;

    #[test]
    fn each_level_is_read_as_it_is_written() {
        let written = json!(Opt::value_variants());
        assert_eq!(written, json!([0, 1, 2, 3, "s"]));

        let read: Vec<Opt> = serde_json::from_value(written).unwrap();
        assert_eq!(read, Opt::value_variants());
    }

    #[test]
    fn a_level_is_known_by_its_two_parts() {
        for &opt in Opt::value_variants() {
            assert_eq!(Opt::new(opt.level(), opt.goal()), opt);
        }
    }
}
