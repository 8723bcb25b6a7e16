//! Lets `glassc check` see a file as the project's own build does, and so as the server does: with
//! the build's flags, and a header after the start of its includer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashSet;
use glassc_hir::real_path;

use super::{Flags, Program, report};
use crate::config::{BuildFile, Project, Settings};
use crate::disk::Disk;
use crate::ide::includer::{Includers, is_header};
use crate::ide::workspace::Workspace;

pub(super) struct Build {
    current_folder: PathBuf,
    workspace: Workspace,
    includers: Includers,
    /// Many files share one database, but its warning is given once.
    warnings: DashSet<String>,
}

impl Build {
    pub(super) fn new(flags: &Flags) -> Self {
        let current_folder = std::env::current_dir().unwrap_or_default();
        // A mistake in the flags is reported when a file is read.
        let own_settings = flags.own_settings().unwrap_or_default();
        let workspace = Workspace {
            roots: Vec::new(),
            open: Default::default(),
            editor: own_settings.relative_to(&current_folder),
            files: Arc::new(Disk),
            index: Arc::default(),
        };

        Self {
            current_folder,
            includers: Includers::new(workspace.clone()),
            workspace,
            warnings: DashSet::new(),
        }
    }

    /// Adds what the build knows to a program that has just been read.
    pub(super) fn complete(&self, program: &mut Program) {
        let Some(path) = program.file().path().map(PathBuf::from) else {
            return;
        };
        let mut settings = program.settings.clone().or(&self.settings_of(&path));

        if is_header(&path) {
            let header = real_path(&path);
            let includer = self.includers.find(&header, &self.project_folder(&header));
            if let Some(includer) = &includer {
                settings = settings.with_flags_of(self.workspace.settings(&includer.path));
            }
            program.unit.set_includer(&mut program.db, includer);
        }

        let options = settings.options(Some(&path), None);
        program
            .unit
            .configure_for(&mut program.db, options, settings.code_options());
        program.settings = settings;
    }

    fn settings_of(&self, path: &Path) -> Settings {
        if let Some(warning) = Settings::build_warning(path)
            && self.warnings.insert(warning.clone())
        {
            report::message(&warning);
        }
        Settings::from_build(path)
    }

    /// The folder in which a header's includer is looked for.
    fn project_folder(&self, header: &Path) -> PathBuf {
        let own_folder = header.parent().unwrap_or(header);

        if let Some(project) = Project::nearest(own_folder) {
            project.path.with_file_name("")
        } else if let Some(build) = BuildFile::of(header) {
            build.root
        } else if header.starts_with(&self.current_folder) {
            self.current_folder.clone()
        } else {
            own_folder.into()
        }
    }
}
