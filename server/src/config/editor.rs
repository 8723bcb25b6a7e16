//! Reads an editor's settings, which come as JSON.
//!
//! Each entry is read by itself, so that a mistake costs only that entry. An unknown key is no
//! mistake, because a client has settings of its own in the same section.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Settings;

impl Settings {
    /// Gives the settings, and a message for each one that had to be ignored.
    pub(crate) fn from_json(section: &Value) -> (Self, Vec<String>) {
        let mut settings = Self::default();
        let mut faults = Vec::new();

        for (key, value) in entries(section) {
            for part in parts(value) {
                match Self::deserialize(json!({ key: part })) {
                    Ok(one) => settings = one.or(&settings),
                    Err(error) if error.to_string().starts_with("unknown field") => {}
                    Err(error) => faults.push(format!("the setting `{key}` is ignored: {error}")),
                }
            }
        }

        if let Err(error) = settings.settle_target() {
            faults.push(format!("the setting `flags` is ignored in part: {error}"));
        }
        (settings, faults)
    }
}

/// The entries of an object. One that is `null` counts as left out.
fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let all = object.as_object().into_iter().flatten();
    all.filter(|(_, value)| !value.is_null())
}

/// Splits `{a: 1, b: 2}` into `{a: 1}` and `{b: 2}`. Any other value stays whole.
fn parts(value: &Value) -> Vec<Value> {
    if !value.is_object() {
        return vec![value.clone()];
    }
    entries(value)
        .map(|(key, part)| json!({ key: part }))
        .collect()
}
