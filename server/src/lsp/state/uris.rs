//! Between URIs and paths. The compiler knows a file by its real path, and the client by whatever
//! name it opened.
//!
//! With the workspace `/home/ann/lab`, a link to `/data/ann/lab`, the header `/data/ann/lab/list.h`
//! is `file:///home/ann/lab/list.h` in every answer.

use std::path::{Path, PathBuf};

use glassc_hir::real_path;
use tower_lsp::lsp_types::Url;

use super::workspace::Workspace;

/// One buffer of the editor. Editors spell one path in several ways, so it is known by its decoded
/// path. Two links to one file are two buffers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Path(PathBuf),
    Other(Url),
}

impl Key {
    pub(crate) fn of(uri: &Url) -> Self {
        let path = match uri.to_file_path() {
            Ok(path) if uri.scheme() == "file" => path,
            _ => return Self::Other(uri.clone()),
        };

        // A drive letter comes in either case.
        let on_drive = path
            .to_str()
            .and_then(|path| path.split_once(':'))
            .filter(|(drive, _)| drive.trim_start_matches('/').len() == 1)
            .map(|(drive, rest)| format!("{}:{rest}", drive.to_ascii_uppercase()));
        Self::Path(on_drive.map_or(path, PathBuf::from))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Other(_) => None,
        }
    }
}

/// A folder as the client names it, and as it really is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Folder {
    pub(crate) spelling: PathBuf,
    pub(crate) real: PathBuf,
}

impl Folder {
    pub(crate) fn at(spelling: &Path) -> Self {
        Self {
            spelling: spelling.into(),
            real: real_path(spelling),
        }
    }

    pub(crate) fn of(uri: &Url) -> Option<Self> {
        Key::of(uri).path().map(Self::at)
    }

    fn respell(&self, real: &Path) -> Option<PathBuf> {
        Some(self.spelling.join(real.strip_prefix(&self.real).ok()?))
    }
}

impl Workspace {
    /// The URI of the open buffer, or else a path through a workspace folder or the folder of an
    /// open file.
    pub(crate) fn uri_of(&self, real: &Path) -> Option<Url> {
        if let Some(document) = self.document_at(real) {
            return Some(document.uri);
        }

        let through_root = self.roots().iter().find_map(|root| root.respell(real));
        let through_neighbour = || {
            self.documents
                .iter()
                .filter_map(|document| document.folder.as_ref()?.respell(real))
                .min()
        };
        let path = through_root.or_else(through_neighbour);
        Url::from_file_path(path.as_deref().unwrap_or(real)).ok()
    }
}
