//! Settings. A flag, an editor setting and the nearest `glassc.toml` each give some, and the first of these wins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glassc_backend::Level;
use glassc_backend::machine::RegSet;
use glassc_hir::{Code, Dialect, Options, Severity, Target};
use glassc_syntax::{FileRange, Text};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) const FILE_NAME: &str = "glassc.toml";

/// Reads one of `names`, in any case, as the value at its position.
fn one_of<'de, D: Deserializer<'de>, T: Copy, const N: usize>(
    deserializer: D,
    names: &'static [&'static str; N],
    values: [T; N],
) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer)?;
    let position = names
        .iter()
        .position(|name| word.eq_ignore_ascii_case(name));
    position
        .map(|position| values[position])
        .ok_or_else(|| D::Error::unknown_variant(&word, names))
}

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TargetName {
    Rv64,
    Rv32,
}

impl<'de> Deserialize<'de> for TargetName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_of(deserializer, &["rv64", "rv32"], [Self::Rv64, Self::Rv32])
    }
}

impl From<TargetName> for Target {
    fn from(name: TargetName) -> Self {
        if name == TargetName::Rv64 {
            Self::Rv64
        } else {
            Self::Rv32
        }
    }
}

impl From<Target> for TargetName {
    fn from(target: Target) -> Self {
        if target == Target::Rv64 {
            Self::Rv64
        } else {
            Self::Rv32
        }
    }
}

/// An optimisation level as users write it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "u8", into = "u8")]
pub(crate) struct Opt(pub(crate) Level);

impl TryFrom<u8> for Opt {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        [Level::O0, Level::O1, Level::O2]
            .get(usize::from(number))
            .copied()
            .map(Self)
            .ok_or("the level is 0, 1 or 2")
    }
}

impl From<Opt> for u8 {
    fn from(opt: Opt) -> Self {
        opt.0 as u8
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
enum WarningLevel {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct WarningCode(Code);

impl TryFrom<String> for WarningCode {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let codes = Code::ALL.iter().copied();
        codes
            .clone()
            .find(|code| code.name() == name)
            .map(Self)
            .ok_or_else(
                || match crate::suggestion::closest(&name, codes.map(Code::name)) {
                    Some(near) => {
                        format!("there is no diagnostic `{name}`; did you mean `{near}`?")
                    }
                    None => format!("there is no diagnostic `{name}`"),
                },
            )
    }
}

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

/// One source's settings. What it leaves out, the next source decides.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) dialect: Option<DialectName>,
    pub(crate) target: Option<TargetName>,
    #[serde(alias = "level")]
    pub(crate) opt: Option<Opt>,
    pub(crate) registers: Option<RegisterLimit>,
    #[serde(alias = "include-paths", alias = "include_paths")]
    pub(crate) include_paths: Vec<PathBuf>,
    pub(crate) defines: Vec<String>,
    pub(crate) sysroot: Option<PathBuf>,
    warnings: BTreeMap<WarningCode, WarningLevel>,
    pub(crate) format: FormatSettings,
    hints: BTreeMap<HintKind, bool>,
}

/// A mistake in a `glassc.toml`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mistake {
    pub(crate) range: FileRange,
    pub(crate) message: String,
}

impl Settings {
    /// Fills what these settings leave out from `weaker`. Lists are joined.
    pub(crate) fn or(mut self, weaker: &Self) -> Self {
        self.dialect = self.dialect.or(weaker.dialect);
        self.target = self.target.or(weaker.target);
        self.opt = self.opt.or(weaker.opt);
        self.registers = self.registers.or(weaker.registers);
        self.sysroot = self.sysroot.or(weaker.sysroot.clone());
        self.include_paths.extend_from_slice(&weaker.include_paths);
        // The last definition of a macro holds.
        self.defines.splice(..0, weaker.defines.iter().cloned());
        self.warnings = weaker
            .warnings
            .clone()
            .into_iter()
            .chain(self.warnings)
            .collect();
        self.hints = weaker.hints.clone().into_iter().chain(self.hints).collect();
        self.format = self.format.or(weaker.format);
        self
    }

    /// Makes relative paths start at `folder`.
    pub(crate) fn relative_to(mut self, folder: &Path) -> Self {
        self.include_paths
            .iter_mut()
            .chain(&mut self.sysroot)
            .for_each(|path| *path = folder.join(&*path));
        self
    }

    /// Reads each entry by itself, so that a mistake costs only that entry.
    pub(crate) fn from_toml(text: &str) -> (Self, Vec<Mistake>) {
        let (table, mut errors) = DeTable::parse_recoverable(text);
        let (span, mut all, syntax_errors) = (table.span(), Self::default(), errors.len());
        let single = |key, value| [(key, value)].into_iter().collect::<DeTable>();
        for (key, value) in table.into_inner() {
            let parts = match value.get_ref() {
                DeValue::Table(inner) if !inner.is_empty() => inner
                    .clone()
                    .into_iter()
                    .map(|(key, part)| {
                        Spanned::new(value.span(), DeValue::Table(single(key, part)))
                    })
                    .collect(),
                _ => vec![value],
            };
            for part in parts {
                match Self::deserialize(toml::Deserializer::from(Spanned::new(
                    span.clone(),
                    single(key.clone(), part),
                ))) {
                    Ok(entry) => all = entry.or(&all),
                    Err(error) => errors.push(error),
                }
            }
        }
        // After a syntax error, the entries are only the parser's guess.
        errors.truncate(if syntax_errors > 0 { 1 } else { errors.len() });
        let mistakes = errors.iter().map(|error| {
            let range = error.span().map_or(FileRange::default(), |span| {
                FileRange::new(span.start as u32, span.end as u32)
            });
            Mistake {
                range,
                message: error.message().trim().into(),
            }
        });
        let mut mistakes: Vec<_> = mistakes.collect();
        mistakes.sort_by_key(|mistake| mistake.range);
        mistakes.dedup();
        (all, mistakes)
    }

    /// Reads an editor's settings, among which are some that only the client knows. Gives the faults in the rest.
    pub(crate) fn from_json(value: &serde_json::Value) -> (Self, Vec<String>) {
        use serde_json::{Value, json};
        let (mut all, mut faults) = (Self::default(), Vec::new());
        for (key, value) in value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null())
        {
            let parts = match value {
                Value::Object(inner) => inner
                    .iter()
                    .filter(|(_, part)| !part.is_null())
                    .map(|(name, part)| json!({ name: part }))
                    .collect(),
                _ => vec![value.clone()],
            };
            for part in parts {
                match Self::deserialize(json!({ key: part })) {
                    Ok(entry) => all = entry.or(&all),
                    Err(error) if error.to_string().starts_with("unknown field") => {}
                    Err(error) => faults.push(format!("the setting `{key}` is ignored: {error}")),
                }
            }
        }
        (all, faults)
    }

    pub(crate) fn level(&self) -> Level {
        self.opt.map_or(Level::default(), |opt| opt.0)
    }

    /// `language` is an editor's language id, which counts where the file's ending says nothing.
    pub(crate) fn options(&self, path: Option<&Path>, language: Option<&str>) -> Options {
        let implied = path
            .and_then(dialect_of)
            .or((language == Some("c")).then_some(DialectName::C));
        Options {
            dialect: if self.dialect.or(implied) == Some(DialectName::C) {
                Dialect::C
            } else {
                Dialect::SysY
            },
            target: self.target.map_or(Target::default(), Target::from),
            path: path.map(Path::to_path_buf),
            include_paths: self.include_paths.clone(),
            sysroot: self.sysroot.clone(),
            defines: self.defines.clone(),
        }
    }

    /// The severity that the user wants, or `None` for silence. An error stays one, since there is no code to show.
    pub(crate) fn severity(&self, code: Code, usual: Severity) -> Option<Severity> {
        match self
            .warnings
            .get(&WarningCode(code))
            .filter(|_| usual != Severity::Error)
        {
            None => Some(usual),
            Some(WarningLevel::Off) => None,
            Some(WarningLevel::Hint) => Some(Severity::Hint),
            Some(WarningLevel::Warning) => Some(Severity::Warning),
            Some(WarningLevel::Error) => Some(Severity::Error),
        }
    }

    pub(crate) fn shows(&self, kind: HintKind) -> bool {
        self.hints
            .get(&kind)
            .copied()
            .unwrap_or(!matches!(kind, HintKind::Conversions | HintKind::Live))
    }
}

/// The dialect that a file's ending implies. A file without one is not a source file.
pub(crate) fn dialect_of(path: &Path) -> Option<DialectName> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "sy" | "sysy" => Some(DialectName::Sysy),
        "c" | "h" => Some(DialectName::C),
        _ => None,
    }
}

/// A `glassc.toml` as it was read.
pub(crate) struct Project {
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
    pub(crate) settings: Settings,
    pub(crate) mistakes: Vec<Mistake>,
}

impl Project {
    /// The `glassc.toml` in `folder` or the nearest above it.
    pub(crate) fn nearest(folder: &Path) -> Option<Self> {
        let (folder, path) = folder
            .ancestors()
            .map(|folder| (folder, folder.join(FILE_NAME)))
            .find(|(_, path)| path.is_file())?;
        let (text, (settings, mistakes)) =
            match std::fs::read(&path).map(|bytes| glassc_hir::decode(&bytes)) {
                Ok(text) => {
                    let read = Settings::from_toml(&text);
                    (text, read)
                }
                Err(error) => (
                    Text::new(String::new()),
                    (
                        Settings::default(),
                        vec![Mistake {
                            range: FileRange::default(),
                            message: error.to_string(),
                        }],
                    ),
                ),
            };
        Some(Self {
            settings: settings.relative_to(folder),
            path,
            text,
            mistakes,
        })
    }
}
