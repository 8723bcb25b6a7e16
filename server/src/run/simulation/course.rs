//! The functions that a course's own library defines, as assembly that any program can be linked with.

use std::sync::Arc;

use glassc_backend::Level;
use glassc_backend::driver::{self, Choices};
use glassc_backend::machine::RegSet;
use glassc_hir::{Database, Machine, Severity};
use glassc_syntax::Text;

use super::sources::AssemblySource;
use crate::config::{DialectName, Settings, TargetName};
use crate::disk::Disk;
use crate::ide::File;
use crate::languages;

/// The settings must name a library. This fails if it has errors.
pub(super) fn course_library(
    settings: &Settings,
    target: &Machine,
) -> Result<AssemblySource, String> {
    let header = settings.library.clone().unwrap_or_default();

    // The header is read before each SysY file, so an empty one has just its functions.
    let mut settings = settings.clone();
    settings.dialect = Some(DialectName::Sysy);
    settings.target = Some(TargetName(target.clone()));
    let db = Database::default();
    let unit = settings.unit(&db, Arc::new(Text::new(String::new())), None);

    let file = File {
        db: &db,
        unit,
        settings: &settings,
        files: &Disk,
    };
    let diagnostics = languages::diagnostics(languages::DEFAULT, file);
    if let Some(error) = diagnostics.iter().find(|it| it.severity == Severity::Error) {
        return Err(format!(
            "the library {} has an error: {}",
            header.display(),
            error.message
        ));
    }

    let assembly = driver::text(&db, unit, Choices::new(Level::O1, RegSet::ALLOCATABLE));
    let name = format!("{} (as assembly)", header.display());
    Ok(AssemblySource::generated(name, weakened(&assembly)))
}

/// Lets a program's own definition of a name replace the library's.
fn weakened(assembly: &str) -> String {
    let lines = assembly
        .lines()
        .map(|line| match line.trim_start().strip_prefix(".globl") {
            Some(name) => format!("    .weak{name}\n"),
            None => format!("{line}\n"),
        });
    lines.collect()
}
