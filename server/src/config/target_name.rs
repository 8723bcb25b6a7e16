//! The name of a machine, as `--target`, the setting `target` and a view's request give it.
//!
//! | name | `-march` | `-mabi` |
//! | --- | --- | --- |
//! | `rv64` | `rv64gc` | `lp64d` |
//! | `rv32` | `rv32imfd` | `ilp32d` |
//! | `rv32imac`, or any other ISA string | that string | the one that uses all its float registers |
//! | `rv64gc/lp64` | `rv64gc` | `lp64` |

use std::fmt;
use std::str::FromStr;

use glassc_hir::{CodeOptions, Machine, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TargetName(pub(crate) Machine);

impl Default for TargetName {
    fn default() -> Self {
        Target::default().into()
    }
}

impl From<Target> for TargetName {
    fn from(target: Target) -> Self {
        Self(CodeOptions::of(target).machine.clone())
    }
}

impl FromStr for TargetName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.to_ascii_lowercase();
        if !name.starts_with("rv32") && !name.starts_with("rv64") {
            return Err(format!(
                "unknown variant `{name}`, expected `rv64` or `rv32`, or an ISA string such as `rv32imac`"
            ));
        }

        match (name.as_str(), name.split_once('/')) {
            ("rv64", _) => Ok(Target::Rv64.into()),
            ("rv32", _) => Ok(Target::Rv32.into()),
            (_, Some((march, mabi))) => Machine::parse(march, Some(mabi)).map(Self),
            (march, None) => Machine::parse(march, None).map(Self),
        }
    }
}

impl fmt::Display for TargetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(machine) = self;

        if machine.is_plain() {
            write!(f, "rv{}", 8 * machine.target().word_bytes())
        } else if machine.float_abi() == machine.widest_float_abi() {
            f.write_str(machine.march())
        } else {
            write!(f, "{}/{}", machine.march(), machine.mabi())
        }
    }
}

impl TryFrom<String> for TargetName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<TargetName> for String {
    fn from(name: TargetName) -> Self {
        name.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_is_shown_by_its_shortest_name() {
        for (given, shown) in [
            ("RV64", "rv64"),
            ("rv64gc", "rv64"),
            ("rv32imfd/ilp32d", "rv32"),
            ("rv32imac/ilp32", "rv32imac"),
            ("rv32imafc/ilp32", "rv32imafc/ilp32"),
        ] {
            assert_eq!(given.parse::<TargetName>().unwrap().to_string(), shown);
        }
    }
}
