//! The answers that are the same for all languages.

use std::path::Path;
use std::sync::Arc;

use glassc_hir::{Location, Severity};
use glassc_syntax::{Edit, FileRange};

use crate::codes::Code;

/// An error, a warning or a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) range: FileRange,
    /// Other places that explain it, each with a note.
    pub(crate) related: Vec<(Location, String)>,
}

impl Diagnostic {
    /// With the usual severity of its code.
    pub(crate) fn new(code: impl Into<Code>, range: FileRange, message: impl Into<String>) -> Self {
        let code = code.into();
        Self {
            code,
            severity: code.severity,
            message: message.into(),
            range,
            related: Vec::new(),
        }
    }

    /// A warning, whatever the usual severity of its code is.
    pub(crate) fn warning(
        code: impl Into<Code>,
        range: FileRange,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::new(code, range, message)
        }
    }

    /// An error, whatever the usual severity of its code is.
    pub(crate) fn error(
        code: impl Into<Code>,
        range: FileRange,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity: Severity::Error,
            ..Self::new(code, range, message)
        }
    }

    /// Adds a related place in the same file.
    pub(crate) fn see(self, range: FileRange, note: impl Into<String>) -> Self {
        let header = None;
        self.see_location(Location { header, range }, note)
    }

    pub(crate) fn see_location(mut self, location: Location, note: impl Into<String>) -> Self {
        self.related.push((location, note.into()));
        self
    }
}

impl From<glassc_hir::Diagnostic> for Diagnostic {
    fn from(diagnostic: glassc_hir::Diagnostic) -> Self {
        Self {
            code: diagnostic.code.into(),
            severity: diagnostic.severity,
            message: diagnostic.message,
            range: diagnostic.range,
            related: diagnostic.related,
        }
    }
}

/// Another file whose text counts for this one.
pub(crate) struct Dependency {
    /// Its real path.
    pub(crate) path: Arc<Path>,
    /// Whether it makes no sense alone, as the rows of a table that is included in an initialiser.
    pub(crate) is_fragment: bool,
}

/// One use of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub(crate) location: Location,
    /// Whether it declares or defines the name.
    pub(crate) declares: bool,
}

/// A use of a name in the file itself.
pub(crate) struct Highlight {
    pub(crate) range: FileRange,
    pub(crate) access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Declare,
    Read,
    Write,
}

impl From<Reference> for Highlight {
    fn from(reference: Reference) -> Self {
        let access = if reference.declares {
            Access::Declare
        } else {
            Access::Read
        };
        Self {
            range: reference.location.range,
            access,
        }
    }
}

/// An edit in any file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Replacement {
    pub(crate) location: Location,
    pub(crate) text: String,
}

/// A quick fix or a refactoring.
#[derive(Debug)]
pub(crate) struct Action {
    pub(crate) title: String,
    pub(crate) kind: ActionKind,
    /// Edits of the file that do not overlap, or why the action cannot be taken here.
    pub(crate) edits: Result<Vec<Edit>, String>,
}

#[derive(Debug)]
pub(crate) enum ActionKind {
    Fix(Box<Diagnostic>),
    Extract,
    Inline,
    Rewrite,
}

/// An entry of a menu, which opens a view.
pub(crate) struct ViewOffer {
    pub(crate) title: String,
    pub(crate) view: &'static str,
}

/// A note that an editor shows above a line.
#[derive(Debug)]
pub(crate) struct Lens {
    pub(crate) offset: u32,
    pub(crate) title: String,
    /// What a click on it does.
    pub(crate) command: LensCommand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LensCommand {
    /// Opens the view with this name, for the lens's offset.
    Show(&'static str),
    Run,
}
