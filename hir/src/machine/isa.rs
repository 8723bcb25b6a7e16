//! Reads an ISA string, as the ISA manual's chapter "ISA Extension Naming Conventions" defines it.
//!
//! ```text
//! rv32  i2p1  m  a  c  _zicsr  _zba1p0
//! │     │     │        └ longer names start with z, s or x, and end at a `_`
//! │     │     └ extensions of one letter
//! │     └ the base, here with its version 2.1; `g` stands for `imafd_zicsr_zifencei`
//! └ the width of a register
//! ```
//!
//! An extension brings those that it needs: `d` brings `f`, and `f` brings `zicsr`. A long name
//! that is not known here is kept. It only adds instructions, and the assembler will judge it.

use std::collections::BTreeMap;

use glassc_syntax::Name;

use crate::options::Target;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Isa {
    pub(super) spelling: Name,
    pub(super) target: Target,
    /// Those that are named, and those that they bring.
    pub(super) extensions: BTreeMap<Name, Version>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Version {
    pub(super) major: u16,
    pub(super) minor: u16,
}

/// The extensions of one letter that may follow the base.
const LETTERS: &str = "mafdqcbvh";

/// What `g` stands for.
const GENERAL: [&str; 7] = ["i", "m", "a", "f", "d", "zicsr", "zifencei"];

/// Each extension, with those that it brings.
const IMPLIED: &[(&str, &[&str])] = &[
    ("f", &["zicsr"]),
    ("d", &["f"]),
    ("q", &["d"]),
    ("b", &["zba", "zbb", "zbs"]),
    ("v", &["zve64d", "zvl128b"]),
    ("zdinx", &["zfinx"]),
    ("zfa", &["f"]),
    ("zfh", &["zfhmin"]),
    ("zfhmin", &["f"]),
    ("zfinx", &["zicsr"]),
    ("zk", &["zkn", "zkr", "zkt"]),
    ("zkn", &["zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh"]),
    ("zks", &["zbkb", "zbkc", "zbkx", "zksed", "zksh"]),
    ("zve32x", &["zvl32b"]),
    ("zve32f", &["zve32x", "f"]),
    ("zve64x", &["zve32x", "zvl64b"]),
    ("zve64f", &["zve32f", "zve64x"]),
    ("zve64d", &["zve64f", "d"]),
    ("zvl64b", &["zvl32b"]),
    ("zvl128b", &["zvl64b"]),
];

impl Version {
    /// The version that gcc takes if the string gives none.
    fn usual(extension: &str) -> Self {
        let (major, minor) = match extension {
            "i" | "a" => (2, 1),
            "f" | "d" | "q" => (2, 2),
            "m" | "c" | "zicsr" | "zifencei" => (2, 0),
            _ => (1, 0),
        };
        Self { major, minor }
    }

    /// Reads `2` or `2p1` from the start of `text`, and gives the rest too.
    fn read(text: &str) -> Option<(Self, &str)> {
        let (major, rest) = read_number(text)?;
        let (minor, rest) = rest
            .strip_prefix('p')
            .and_then(read_number)
            .unwrap_or((0, rest));
        Some((Self { major, minor }, rest))
    }
}

fn read_number(text: &str) -> Option<(u16, &str)> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse().ok()?;
    Some((number, rest))
}

impl Isa {
    /// The error says what is wrong with the string.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (target, rest) = match text.split_at_checked(4) {
            Some(("rv32", rest)) => (Target::Rv32, rest),
            Some(("rv64", rest)) => (Target::Rv64, rest),
            _ => return Err("it must start with `rv32` or `rv64`".into()),
        };
        let mut isa = Self {
            spelling: text.into(),
            target,
            extensions: BTreeMap::new(),
        };

        let mut rest = isa.read_base(rest)?;
        while let Some(first) = rest.chars().next() {
            rest = match first {
                '_' => &rest[1..],
                'z' | 's' | 'x' => isa.read_long_name(rest)?,
                _ if LETTERS.contains(first) => isa.read_letter(rest)?,
                _ => return Err(format!("there is no extension `{first}`")),
            };
        }

        isa.add_implied();
        Ok(isa)
    }

    pub(super) fn has(&self, extension: &str) -> bool {
        self.extensions.contains_key(extension)
    }

    fn read_base<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        match text.chars().next() {
            Some('i' | 'g') => self.read_letter(text),
            Some('e') => Err("the E base, with its 16 registers, is not supported".into()),
            _ => Err("`i` or `g` must follow the width".into()),
        }
    }

    fn read_letter<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let (name, rest) = text.split_at(1);
        let (version, rest) = Version::read(rest).unwrap_or((Version::usual(name), rest));
        self.add(name, version)?;
        Ok(rest)
    }

    /// A name may have digits in it, as `zvl128b` does. The version is only what stands at its end.
    fn read_long_name<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let (word, rest) = text.split_once('_').unwrap_or((text, ""));
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
        if word.len() < 2 || !word.chars().all(is_plain) {
            return Err(format!("there is no extension `{word}`"));
        }

        let with_version = (2..word.len()).find_map(|end| match Version::read(&word[end..]) {
            Some((version, "")) => Some((&word[..end], version)),
            _ => None,
        });
        let (name, version) = with_version.unwrap_or((word, Version::usual(word)));
        self.add(name, version)?;
        Ok(rest)
    }

    fn add(&mut self, name: &str, version: Version) -> Result<(), String> {
        match self.extensions.insert(name.into(), version) {
            Some(_) => Err(format!("it names `{name}` twice")),
            None => Ok(()),
        }
    }

    fn add_implied(&mut self) {
        let mut worklist: Vec<Name> = self.extensions.keys().cloned().collect();
        if self.extensions.remove("g").is_some() {
            worklist.extend(GENERAL.map(Name::from));
        }

        while let Some(name) = worklist.pop() {
            let implied = IMPLIED.iter().filter(|(owner, _)| name == *owner);
            worklist.extend(implied.flat_map(|(_, names)| names.iter().copied().map(Name::from)));

            if name != "g" {
                let version = Version::usual(&name);
                self.extensions.entry(name).or_insert(version);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extensions(text: &str) -> String {
        let isa = Isa::parse(text).unwrap();
        let describe = |(name, version): (&Name, &Version)| {
            format!("{name}-{}.{}", version.major, version.minor)
        };
        let all: Vec<_> = isa.extensions.iter().map(describe).collect();
        all.join(" ")
    }

    #[test]
    fn versions_and_underscores_are_optional() {
        assert_eq!(extensions("rv32imzba"), "i-2.1 m-2.0 zba-1.0");
        assert_eq!(extensions("rv32i2p0_m3_zba1p2_"), "i-2.0 m-3.0 zba-1.2");
        assert_eq!(
            extensions("rv64i_zvl32b_xmy2cpu7"),
            "i-2.1 xmy2cpu-7.0 zvl32b-1.0"
        );
    }

    #[test]
    fn an_extension_brings_those_that_it_needs() {
        assert_eq!(extensions("rv32id"), "d-2.2 f-2.2 i-2.1 zicsr-2.0");
        assert_eq!(extensions("rv64g"), extensions("rv64imafd_zifencei"));
        assert_eq!(extensions("rv64g_zicsr"), extensions("rv64g"));
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, reason) in [
            ("native", "it must start with `rv32` or `rv64`"),
            ("rv3二", "it must start with `rv32` or `rv64`"),
            ("rv32", "`i` or `g` must follow the width"),
            (
                "rv32ec",
                "the E base, with its 16 registers, is not supported",
            ),
            ("rv32imm", "it names `m` twice"),
            ("rv32imy", "there is no extension `y`"),
            ("rv32i_z", "there is no extension `z`"),
            ("rv32i_zb a", "there is no extension `zb a`"),
        ] {
            assert_eq!(Isa::parse(text).unwrap_err(), reason);
        }
    }
}
