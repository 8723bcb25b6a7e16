//! One C file on its way to assembly.

use std::cell::OnceCell;
use std::io::Write;
use std::path::{Path, PathBuf};

use glassc_backend::Level;
use glassc_backend::debug::{DebugOptions, PrefixMap};
use glassc_backend::driver;
use glassc_hir::{Diagnostic, Severity};
use glassc_syntax::Preprocessed;

use super::folders::HeaderFolders;
use super::inputs::Input;
use super::preprocessed::quoted;
use super::request::Request;
use super::{dependencies, warnings, write};
use crate::cli::{Failure, Program, program, report};
use crate::ide::diagnostics::{diagnostics, has_errors};

pub(super) struct Source<'a> {
    pub(super) input: &'a Input,
    request: &'a Request,
    folders: &'a HeaderFolders,
    program: Program,
    /// Only `-E`, `-M` and the pragmas about warnings need this.
    preprocessed: OnceCell<Preprocessed>,
}

impl<'a> Source<'a> {
    pub(super) fn load(
        input: &'a Input,
        request: &'a Request,
        folders: &'a HeaderFolders,
    ) -> Result<Self, Failure> {
        let mut settings = request.settings.clone();
        folders.apply_to(&mut settings);
        if settings.level() > Level::O0 {
            settings.defines.insert(0, "__OPTIMIZE__".into());
        }
        if settings.opt().goal() == glassc_hir::Goal::Size {
            settings.defines.insert(0, "__OPTIMIZE_SIZE__".into());
        }

        let text = glassc_hir::decode(&program::read(&input.path)?);
        let spellings: Vec<_> = folders.spellings().map(PathBuf::from).collect();
        let mut program = Program::with_settings(&input.path, text, settings, &spellings);

        if !request.macro_prefix_maps.is_empty() {
            let mapped = |path: &Path| PrefixMap::apply(&request.macro_prefix_maps, path);
            let file = mapped(program.name.as_ref());
            let folders: Vec<_> = folders.spellings().map(mapped).collect();
            program.unit.spell_paths(&mut program.db, &file, &folders);
        }

        Ok(Self {
            input,
            request,
            folders,
            program,
            preprocessed: OnceCell::new(),
        })
    }

    /// The text of `-E`, or the rule of `-M`.
    pub(super) fn preprocess(&self) -> Result<String, Failure> {
        let Program { db, unit, .. } = &self.program;
        self.report(unit.preprocessor_diagnostics(db, self.preprocessed()))?;

        let flags = &self.request.dependencies;
        if flags.replace_output && flags.file.is_none() {
            return self.rule();
        }

        self.write_dependencies()?;
        if flags.replace_output {
            return Ok(String::new());
        }

        let form = &self.request.preprocessor_output;
        Ok(form.text(self.preprocessed(), &self.program.name))
    }

    pub(super) fn check(&self) -> Result<(), Failure> {
        self.report(diagnostics(self.program.file()))?;
        self.write_dependencies()
    }

    /// Checks the file, and gives its assembly.
    pub(super) fn compile(&self) -> Result<String, Failure> {
        self.check()?;

        // The linker's messages name the file. It would otherwise take the object's name.
        let name = self.input.path.file_name().unwrap_or_default();
        let mut assembly = format!("    .file   {}\n", quoted(&name.to_string_lossy()));
        if self.request.forbids_relaxation {
            assembly += "    .option norelax\n";
        }

        let Program { db, unit, .. } = &self.program;
        let mut choices = self.program.choices();
        choices.registers -= self.request.fixed_registers;

        assembly += &match self.debug_options() {
            Some(options) => driver::text_with_debug_info(db, *unit, choices, &options),
            None => driver::text(db, *unit, choices),
        };
        Ok(assembly)
    }

    fn debug_options(&self) -> Option<DebugOptions> {
        let mut options = self.program.debug_options();
        options.describes_source = self.request.has_debug_info;
        options.has_unwind_tables = self.request.has_unwind_tables;
        options.prefix_maps = self.request.debug_prefix_maps.clone();

        (options.describes_source || options.has_unwind_tables).then_some(options)
    }

    fn preprocessed(&self) -> &Preprocessed {
        let Program { db, unit, .. } = &self.program;
        self.preprocessed.get_or_init(|| unit.preprocess(db))
    }

    /// Prints what gcc would report under the same flags. Fails if one of those is an error.
    fn report(&self, mut found: Vec<Diagnostic>) -> Result<(), Failure> {
        found.retain(|diagnostic| {
            diagnostic.severity == Severity::Error || !self.is_in_system_header(diagnostic)
        });
        let pragmas = || &self.preprocessed().pragmas[..];
        let shown = warnings::judge(found, &self.request.warnings, pragmas);
        let has_errors = has_errors(&shown);

        let shown = shown.into_iter().map(Into::into).collect();
        _ = anstream::stderr().write_all(report::human(&self.program, shown).as_bytes());
        if has_errors {
            Err(Failure::Program)
        } else {
            Ok(())
        }
    }

    /// The first note of a diagnostic in a header is its place there.
    fn is_in_system_header(&self, diagnostic: &Diagnostic) -> bool {
        let Some((location, note)) = diagnostic.related.first() else {
            return false;
        };

        let header = location.header.as_ref();
        diagnostic.message.ends_with(note)
            && header.is_some_and(|header| self.folders.is_system_header(&header.path))
    }

    fn rule(&self) -> Result<String, Failure> {
        let headers = &self.preprocessed().headers;
        let is_system = |path: &Path| self.folders.is_system_header(path);
        dependencies::rule(self.request, self.input, headers, is_system).map_err(Failure::Usage)
    }

    fn write_dependencies(&self) -> Result<(), Failure> {
        match dependencies::file(self.request, self.input) {
            Some(path) => write(&path, &self.rule()?),
            None => Ok(()),
        }
    }
}
