//! Lets an editor open text that has no file: the SysY library, the built-in headers, and views.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tower_lsp::lsp_types::Url;

use crate::run::cleanup::PrivateFolder;

static FOLDER: Mutex<Option<PrivateFolder>> = Mutex::new(None);

/// `name` is a path below the built-in folder.
/// Only a client that asks for them gets URIs of our own scheme.
pub(crate) fn uri(name: &Path, text: &str, own_scheme: bool) -> Option<Url> {
    if own_scheme {
        Url::parse(&format!("glassc:///{}", name.to_str()?.replace('\\', "/"))).ok()
    } else {
        temporary_file(name.file_name()?.as_ref(), text)
    }
}

pub(crate) fn text(uri: &Url) -> Option<String> {
    if uri.scheme() != "glassc" {
        return None;
    }
    glassc_hir::built_in_text(uri.path().trim_start_matches('/'))
}

/// A read-only file in a folder of this process's own.
pub(crate) fn temporary_file(name: &Path, text: &str) -> Option<Url> {
    let mut folder = FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
    if folder.is_none() {
        *folder = PrivateFolder::new("glassc-").ok();
    }

    let path: PathBuf = folder.as_ref()?.path().join(name);
    if std::fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
        // An older file of this name is read-only, so it cannot be written over.
        _ = std::fs::remove_file(&path);
        std::fs::write(&path, text).ok()?;
        let mut permissions = std::fs::metadata(&path).ok()?.permissions();
        permissions.set_readonly(true);
        _ = std::fs::set_permissions(&path, permissions);
    }
    Url::from_file_path(path).ok()
}
