//! Finds and reads a `glassc.toml`.
//!
//! serde stops at the first mistake. So each entry is read as if it were a file by itself, and the
//! results are combined. Here `opt` is reported, and `tabs` still counts:
//!
//! ```toml
//! opt = 7
//! [format]
//! tabs = true
//! ```

use std::path::{Path, PathBuf};

use glassc_syntax::{FileRange, Text};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::Settings;

pub(crate) const FILE_NAME: &str = "glassc.toml";

/// A `glassc.toml` as it was read.
pub(crate) struct Project {
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
    pub(crate) settings: Settings,
    pub(crate) mistakes: Vec<Mistake>,
}

/// A mistake in a `glassc.toml`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mistake {
    pub(crate) range: FileRange,
    pub(crate) message: String,
}

impl Project {
    /// The `glassc.toml` in `folder` or the nearest above it.
    pub(crate) fn nearest(folder: &Path) -> Option<Self> {
        let folder = folder
            .ancestors()
            .find(|folder| folder.join(FILE_NAME).is_file())?;
        let path = folder.join(FILE_NAME);

        let text = match std::fs::read(&path) {
            Ok(bytes) => glassc_hir::decode(&bytes),
            Err(error) => return Some(Self::unreadable(path, &error)),
        };
        let (settings, mistakes) = Settings::from_toml(&text);
        Some(Self {
            path,
            text,
            settings: settings.relative_to(folder),
            mistakes,
        })
    }

    fn unreadable(path: PathBuf, error: &std::io::Error) -> Self {
        let mistake = Mistake {
            range: FileRange::default(),
            message: error.to_string(),
        };
        Self {
            path,
            text: Text::new(String::new()),
            settings: Settings::default(),
            mistakes: vec![mistake],
        }
    }
}

impl Settings {
    pub(crate) fn from_toml(text: &str) -> (Self, Vec<Mistake>) {
        let (table, syntax_errors) = DeTable::parse_recoverable(text);
        let whole_file = table.span();

        let mut settings = Self::default();
        let mut mistakes = Vec::new();
        for entry in single_entries(table.into_inner()) {
            let file = toml::Deserializer::from(Spanned::new(whole_file.clone(), entry));
            match Self::deserialize(file) {
                Ok(one) => settings = one.or(&settings),
                Err(error) => mistakes.push(Mistake::of(&error)),
            }
        }

        if let Err(message) = settings.settle_target() {
            let range = FileRange::default();
            mistakes.push(Mistake { range, message });
        }

        // After a syntax error the entries are only the parser's guess, so nothing else is
        // reported.
        if let Some(error) = syntax_errors.first() {
            return (settings, vec![Mistake::of(error)]);
        }

        mistakes.sort_by_key(|mistake| mistake.range);
        mistakes.dedup();
        (settings, mistakes)
    }
}

/// Splits a table into tables that hold one setting each. An inner table is split too.
fn single_entries(table: DeTable<'_>) -> Vec<DeTable<'_>> {
    let mut entries = Vec::new();
    for (key, value) in table {
        match value.get_ref() {
            DeValue::Table(inner) if !inner.is_empty() => {
                for (inner_key, inner_value) in inner.clone() {
                    let part = DeValue::Table(table_of(inner_key, inner_value));
                    entries.push(table_of(key.clone(), Spanned::new(value.span(), part)));
                }
            }
            _ => entries.push(table_of(key, value)),
        }
    }
    entries
}

fn table_of<'a>(key: Spanned<DeString<'a>>, value: Spanned<DeValue<'a>>) -> DeTable<'a> {
    DeTable::from_iter([(key, value)])
}

impl Mistake {
    fn of(error: &toml::de::Error) -> Self {
        let range = match error.span() {
            Some(span) => FileRange::new(span.start as u32, span.end as u32),
            None => FileRange::default(),
        };
        Self {
            range,
            message: error.message().trim().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_costs_only_its_entry() {
        let text = "opt = 7\n[format]\ntabs = true\nwidth = -1\n";
        let (settings, mistakes) = Settings::from_toml(text);

        let marked: Vec<_> = mistakes
            .iter()
            .map(|mistake| &text[mistake.range.bytes()])
            .collect();
        assert_eq!(marked, ["7", "-1"]);
        assert_eq!(settings.format.tabs, Some(true));
    }
}
