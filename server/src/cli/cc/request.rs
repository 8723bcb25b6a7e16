//! Sorts the arguments by what they ask for. A flag that fits nowhere is an error, since it may
//! have been meant to change the code.

use std::path::PathBuf;

use glassc_backend::debug::PrefixMap;
use glassc_backend::machine::{Reg, RegSet};

use super::dependencies::DependencyFlags;
use super::folders::FolderFlags;
use super::harmless::is_harmless;
use super::inputs::Input;
use super::preprocessed::PreprocessorOutput;
use super::questions::Question;
use super::warnings::WarningFlags;
use super::words::Argument;
use crate::config::{CodeFlags, DialectName, GccCommand, Opt, Settings};

/// The flags without a value that only the link needs.
const LINKER_SWITCHES: &str = "-static -static-pie -static-libgcc -shared -shared-libgcc -pie \
    -no-pie -nostdlib -nostartfiles -nodefaultlibs -nolibc -rdynamic -export-dynamic -r -s -n -N";

/// The last step that the command takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Preprocess,
    Check,
    Compile,
    Assemble,
    #[default]
    Link,
}

impl Stage {
    /// The flag that makes gcc stop there.
    pub(super) fn flag(self) -> Option<&'static str> {
        match self {
            Self::Preprocess => Some("-E"),
            Self::Check => Some("-fsyntax-only"),
            Self::Compile => Some("-S"),
            Self::Assemble => Some("-c"),
            Self::Link => None,
        }
    }
}

/// An argument whose place matters to the linker.
pub(super) enum Operand {
    File(Input),
    LinkerFlag(Vec<String>),
}

#[derive(Default)]
pub(super) struct Request {
    pub(super) stage: Stage,
    pub(super) operands: Vec<Operand>,
    pub(super) output: Option<PathBuf>,
    pub(super) question: Option<Question>,

    /// The machine, the level and the macros.
    pub(super) settings: Settings,
    pub(super) folders: FolderFlags,
    pub(super) warnings: WarningFlags,
    pub(super) dependencies: DependencyFlags,
    pub(super) preprocessor_output: PreprocessorOutput,
    pub(super) has_debug_info: bool,
    pub(super) has_unwind_tables: bool,
    /// How the debug information spells paths.
    pub(super) debug_prefix_maps: Vec<PrefixMap>,
    /// How `__FILE__` does.
    pub(super) macro_prefix_maps: Vec<PrefixMap>,
    /// Those that `-ffixed-…` keeps from the allocator.
    pub(super) fixed_registers: RegSet,
    pub(super) forbids_relaxation: bool,
    pub(super) wants_fortification: bool,
    is_verbose: bool,

    /// The program that `--gcc` names.
    pub(super) gcc: Option<String>,
    /// What every run of gcc gets.
    pub(super) words_for_gcc: Vec<String>,
    /// What gcc gets besides, when it links or gets the user's own `.s` and `.S` files.
    pub(super) words_for_assembly: Vec<String>,

    /// What the last `-x` has named.
    language: Option<String>,
    /// What [`GccCommand`] is to read.
    setting_words: Vec<String>,
    /// The last `-fvisibility=…`.
    visibility: Option<String>,
}

impl Request {
    /// The error is a message for the user.
    pub(super) fn new(arguments: Vec<Argument>) -> Result<Self, String> {
        let mut request = Self::default();
        for Argument { name, value, words } in arguments {
            match value {
                Some(value) => request.take_flag_with_value(&name, value, words)?,
                None if name == "-" || !name.starts_with('-') => request.take_file(name)?,
                None => request.take_flag(&name)?,
            }
        }

        if request.is_verbose && request.operands.is_empty() {
            request.question.get_or_insert(Question::Configuration);
        }
        request.read_settings()?;
        Ok(request)
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::File(input) => Some(input),
            Operand::LinkerFlag(_) => None,
        })
    }

    /// Whether a flag for gcc or for its linker starts with `start`.
    pub(super) fn has_gcc_flag(&self, start: &str) -> bool {
        let for_linker = self.operands.iter().filter_map(|operand| match operand {
            Operand::LinkerFlag(words) => words.first(),
            Operand::File(_) => None,
        });
        let mut flags = for_linker.chain(&self.words_for_gcc);
        flags.any(|flag| flag.starts_with(start))
    }

    pub(super) fn output_words(&self) -> Vec<PathBuf> {
        match &self.output {
            Some(path) => vec!["-o".into(), path.clone()],
            None => Vec::new(),
        }
    }

    fn take_file(&mut self, path: String) -> Result<(), String> {
        let input = Input::new(path, self.language.as_deref())?;
        self.operands.push(Operand::File(input));
        Ok(())
    }

    fn take_flag_with_value(
        &mut self,
        name: &str,
        value: String,
        words: Vec<String>,
    ) -> Result<(), String> {
        match name {
            "-o" => self.output = Some(value.into()),
            "-x" => self.language = Some(value).filter(|language| language != "none"),
            "--gcc" => self.gcc = Some(value),

            // With it, the C library's headers call builtins that glassc lacks.
            "-D" if value.split('=').next() == Some("_FORTIFY_SOURCE") => {
                self.wants_fortification = !value.ends_with("=0");
            }
            "-D" | "-U" | "-include" | "-iquote" => {
                self.setting_words.extend([name.into(), value]);
                self.words_for_assembly.extend(words);
            }
            "-I" | "-isystem" | "-idirafter" => {
                self.folders.take(name, value);
                self.words_for_assembly.extend(words);
            }
            "-MF" | "-MT" | "-MQ" => {
                self.dependencies.take_value(name, value)?;
                self.words_for_assembly.extend(words);
            }

            "--sysroot" => {
                self.folders.sysroot = Some(value.into());
                self.words_for_gcc.extend(words);
            }
            "-isysroot" | "--specs" | "-specs" | "-B" | "-Xassembler" => {
                self.words_for_gcc.extend(words);
            }
            "-L" | "-l" | "-T" | "-Ttext" | "-Tdata" | "-Tbss" | "-u" | "-e" | "-z"
            | "-Xlinker" => self.operands.push(Operand::LinkerFlag(words)),

            // These tune gcc's optimiser.
            "--param" => {}
            _ => return Err(unsupported(name)),
        }
        Ok(())
    }

    fn take_flag(&mut self, flag: &str) -> Result<(), String> {
        let is_taken = self.take_stage(flag)
            || self.take_output_flag(flag)
            || self.take_gcc_flag(flag)
            || self.take_code_flag(flag)?
            || self.take_debug_flag(flag)
            || self.take_prefix_map(flag)
            || self.warnings.take(flag)
            || is_harmless(flag);

        if is_taken {
            Ok(())
        } else {
            Err(unsupported(flag))
        }
    }

    fn take_stage(&mut self, flag: &str) -> bool {
        let stages = [
            Stage::Preprocess,
            Stage::Check,
            Stage::Compile,
            Stage::Assemble,
        ];
        let Some(stage) = stages.into_iter().find(|stage| stage.flag() == Some(flag)) else {
            return false;
        };

        self.stage = self.stage.min(stage);
        true
    }

    /// The flags that ask for other output than code.
    fn take_output_flag(&mut self, flag: &str) -> bool {
        if let Some(question) = Question::asked_by(flag) {
            self.question.get_or_insert(question);
            return true;
        }
        if !self.dependencies.take(flag) && !self.preprocessor_output.take(flag) {
            return false;
        }

        if self.dependencies.replace_output {
            self.stage = Stage::Preprocess;
        }
        self.words_for_assembly.push(flag.into());
        true
    }

    /// The flags that gcc, its assembler or its linker carries out.
    fn take_gcc_flag(&mut self, flag: &str) -> bool {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| flag.starts_with(start));

        if LINKER_SWITCHES.split(' ').any(|switch| switch == flag)
            || starts_with_any(&["-Wl,", "-fuse-ld=", "--entry="])
        {
            self.operands.push(Operand::LinkerFlag(vec![flag.into()]));
            return true;
        }

        match flag {
            "-v" | "--verbose" => self.is_verbose = true,
            "-pthread" => self.setting_words.push("-D_REENTRANT".into()),
            "-mrelax" | "-mno-relax" => self.forbids_relaxation = flag == "-mno-relax",
            "-nostdinc" => self.folders.lacks_standard = true,
            _ if starts_with_any(&[
                "-Wa,",
                "-misa-spec=",
                "--oslib=",
                "--crt0=",
                "--picolibc-",
            ]) => {}
            _ => return false,
        }
        self.words_for_gcc.push(flag.into());
        true
    }

    fn take_code_flag(&mut self, flag: &str) -> Result<bool, String> {
        if let Some(level) = flag.strip_prefix("-O") {
            if !matches!(level, "" | "s" | "z" | "g" | "fast") && level.parse::<u8>().is_err() {
                return Err(format!("`{flag}` is not a level of optimisation"));
            }
            self.setting_words.push(flag.into());
            self.words_for_assembly.push(flag.into());
        } else if let Some(name) = flag.strip_prefix("-ffixed-") {
            self.fixed_registers |= fixed_register(name).ok_or_else(|| unsupported(flag))?;
        } else if flag.starts_with("-fvisibility=") {
            self.visibility = Some(flag.into());
        } else if CodeFlags::default().take(flag)? {
            self.setting_words.push(flag.into());
            // gcc may be too old to know the standard, and never compiles C here.
            if flag.starts_with("-m") || flag.starts_with("-f") {
                self.words_for_gcc.push(flag.into());
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_debug_flag(&mut self, flag: &str) -> bool {
        match flag {
            "-g0" | "-ggdb0" => self.has_debug_info = false,
            "-g" | "-g1" | "-g2" | "-g3" | "-ggdb" | "-ggdb1" | "-ggdb2" | "-ggdb3" | "-gdwarf"
            | "-gdwarf-2" | "-gdwarf-3" | "-gdwarf-4" | "-gdwarf-5" => self.has_debug_info = true,

            "-funwind-tables" | "-fasynchronous-unwind-tables" => self.has_unwind_tables = true,
            "-fno-unwind-tables" | "-fno-asynchronous-unwind-tables" => {
                self.has_unwind_tables = false;
            }
            _ => return false,
        }
        self.words_for_assembly.push(flag.into());
        true
    }

    /// `-ffile-prefix-map=OLD=NEW` and its kin.
    fn take_prefix_map(&mut self, flag: &str) -> bool {
        let Some((kind, paths)) = flag.split_once("-prefix-map=") else {
            return false;
        };
        let Some((old, new)) = paths.rsplit_once('=') else {
            return false;
        };

        let map = PrefixMap {
            old: old.into(),
            new: new.into(),
        };
        match kind {
            "-fdebug" => self.debug_prefix_maps.push(map),
            "-fmacro" => self.macro_prefix_maps.push(map),
            "-ffile" => {
                self.debug_prefix_maps.push(map.clone());
                self.macro_prefix_maps.push(map);
            }
            _ => return false,
        }
        self.words_for_assembly.push(flag.into());
        true
    }

    fn read_settings(&mut self) -> Result<(), String> {
        let here = std::env::current_dir().unwrap_or_default();
        let command = GccCommand::read(&self.setting_words, &here);
        if let Some(fault) = command.faults.into_iter().next() {
            return Err(fault);
        }

        self.settings = command.settings;
        self.settings.dialect = Some(DialectName::C);
        self.settings.opt.get_or_insert(Opt::O0);

        // Only a shared object has anything to hide.
        match self.visibility.take() {
            Some(flag)
                if flag != "-fvisibility=default"
                    && self.settings.code_options().is_position_independent =>
            {
                Err(format!("`{flag}` is not supported together with `-fPIC`"))
            }
            _ => Ok(()),
        }
    }
}

/// The register that `-ffixed-NAME` reserves. `None` if glassc's code cannot do without it.
fn fixed_register(name: &str) -> Option<RegSet> {
    let reg = Reg::named(name).or_else(|| {
        let number: usize = name.strip_prefix('x')?.parse().ok()?;
        (number < 32).then(|| Reg::new(number))
    })?;

    let is_never_used = matches!(name, "gp" | "tp" | "x3" | "x4");
    let is_spare = RegSet::CALLEE_SAVED.contains(reg) && reg != Reg::FP;
    (is_never_used || is_spare).then(|| RegSet::of(reg))
}

fn unsupported(flag: &str) -> String {
    format!("`{flag}` is not supported by glassc")
}
