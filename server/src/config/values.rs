//! The values that a setting can have, as users write them.
//!
//! A value is checked while it is read, so an error names the entry that holds it.

use glassc_backend::machine::RegSet;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::codes::Code;
use crate::suggestion::closest;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DialectName {
    Sysy,
    C,
}

impl<'de> Deserialize<'de> for DialectName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_of(deserializer, &["sysy", "c"], [Self::Sysy, Self::C])
    }
}

/// How many registers of each class the allocator may use. More than the machine has means all.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "i64")]
pub(crate) struct RegisterLimit(u8);

impl TryFrom<i64> for RegisterLimit {
    type Error = &'static str;

    fn try_from(count: i64) -> Result<Self, Self::Error> {
        if count < 2 {
            return Err("the allocator needs at least 2 registers, since an instruction reads two");
        }
        Ok(Self(u8::try_from(count).unwrap_or(u8::MAX)))
    }
}

impl RegisterLimit {
    /// The registers that a limit, or the lack of one, leaves to the allocator.
    pub(crate) fn allowed(limit: Option<Self>) -> RegSet {
        limit.map_or(RegSet::ALLOCATABLE, |Self(count)| RegSet::limited(count))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum WarningLevel {
    Off,
    Hint,
    Warning,
    Error,
}

impl<'de> Deserialize<'de> for WarningLevel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_of(
            deserializer,
            &["off", "hint", "warning", "error"],
            [Self::Off, Self::Hint, Self::Warning, Self::Error],
        )
    }
}

/// A key of the table `[warnings]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct WarningCode(pub(super) Code);

impl TryFrom<String> for WarningCode {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if let Some(code) = Code::all().find(|code| code.name == name) {
            return Ok(Self(code));
        }

        let mut message = format!("there is no diagnostic `{name}`");
        if let Some(near) = closest(&name, Code::all().map(|code| code.name)) {
            message += &format!("; did you mean `{near}`?");
        }
        Err(message)
    }
}

/// The table `[format]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FormatSettings {
    pub(crate) indent: Option<u8>,
    pub(crate) tabs: Option<bool>,
    /// 0 is no limit.
    pub(crate) width: Option<u16>,
}

impl FormatSettings {
    pub(crate) fn or(self, weaker: Self) -> Self {
        Self {
            indent: self.indent.or(weaker.indent),
            tabs: self.tabs.or(weaker.tabs),
            width: self.width.or(weaker.width),
        }
    }
}

/// A key of the table `[hints]`: a kind of inlay hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HintKind {
    Locations,
    Functions,
    Parameters,
    Constants,
    Remarks,
    Counts,
    Conversions,
    Live,
}

/// Reads one of `names`, in upper or lower case, and gives the value at the same index.
fn one_of<'de, D: Deserializer<'de>, T: Copy, const N: usize>(
    deserializer: D,
    names: &'static [&'static str; N],
    values: [T; N],
) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer)?;
    match names
        .iter()
        .position(|name| word.eq_ignore_ascii_case(name))
    {
        Some(index) => Ok(values[index]),
        None => Err(D::Error::unknown_variant(&word, names)),
    }
}
