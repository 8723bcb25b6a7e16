//! Finds the language of a file, and a view of a language.

use std::path::Path;

use glassc_syntax::{MAX_FILE_BYTES, Text};

use super::oversized::Oversized;
use super::{ALL, Language};
use crate::views::{Refusal, View};

/// The language that a file's ending names.
pub(crate) fn of(path: &Path) -> Option<&'static dyn Language> {
    let ending = path.extension()?;
    ALL.into_iter().find(|language| {
        let mut endings = language.endings().iter();
        endings.any(|own| ending.eq_ignore_ascii_case(own))
    })
}

/// The language that an editor knows by this id.
pub(crate) fn called(id: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.name() == id)
}

/// The language that reads `text`. C's parser has a limit of its own, which counts headers too.
pub(crate) fn within_limit(language: &'static dyn Language, text: &Text) -> &'static dyn Language {
    if text.len() > MAX_FILE_BYTES && !language.is_compiled() {
        return &Oversized;
    }
    language
}

/// The views of all languages. Of those that share a name, only the first is listed.
pub(crate) fn all_views() -> Vec<&'static View> {
    let mut views = Vec::<&View>::new();
    for view in ALL.iter().flat_map(|language| language.views()) {
        if views.iter().all(|listed| listed.name != view.name) {
            views.push(view);
        }
    }
    views
}

/// The languages that have a view with this name.
pub(crate) fn with_view(name: &str) -> impl Iterator<Item = &'static dyn Language> {
    ALL.into_iter()
        .filter(move |language| language.views().iter().any(|view| view.name == name))
}

pub(crate) fn find_view(language: &dyn Language, name: &str) -> Result<&'static View, Refusal> {
    let views = language.views();
    if let Some(view) = views.iter().find(|view| view.name == name) {
        return Ok(view);
    }

    let owners: Vec<_> = with_view(name).map(|owner| owner.noun()).collect();
    let mut message = if owners.is_empty() {
        format!("there is no view `{name}`")
    } else {
        let owners = owners.join(" or ");
        format!(
            "the view `{name}` is for {owners}, but this file is {}",
            language.noun()
        )
    };

    if !views.is_empty() {
        let names: Vec<_> = views.iter().map(|view| view.name).collect();
        message += &format!("; the views for it are {}", names.join(", "));
    }
    Err(Refusal::BadRequest(message))
}
