//! A run that an editor starts.
//!
//! The server never runs a program itself:
//!
//! 1. It saves an order in a temporary folder, and tells the editor a command to run in a terminal.
//! 2. That process keeps a record in the folder up to date, so it can be stopped in any way.
//! 3. The server reads the record when the editor says that the run is over.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glassc_hir::{Options, real_path};
use glassc_syntax::Text;
use serde::{Deserialize, Serialize};

use super::cleanup::PrivateFolder;
use super::companions::program_of;
use super::member::Member;
use super::order::{Order, OrderedFile};
use super::profile::{Results, RunFile};
use super::record::Record;
use super::simulation::{Assembled, AssemblySource, Includes};
use crate::config::{Settings, TargetName};
use crate::ide::workspace::Workspace;

/// Where the program's standard input comes from.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Input {
    Terminal,
    /// The `.in` file beside the program.
    File,
}

/// What the editor may choose.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Wishes {
    /// Without a choice, the `.in` file is used if there is one.
    input: Option<Input>,
    merge_output: Option<bool>,
}

/// What the editor must run.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Launch {
    command: [PathBuf; 3],
    cwd: Option<PathBuf>,
    input_file: Option<PathBuf>,
    files: Vec<String>,
}

pub(crate) struct Job {
    folder: PrivateFolder,
    files: Vec<RunFile>,
    launch: Launch,
}

impl Job {
    /// Prepares the program that the file with this text and these options is part of.
    pub(crate) fn prepare(
        workspace: &Workspace,
        text: Arc<Text>,
        options: Options,
        settings: Arc<Settings>,
        wishes: Wishes,
    ) -> io::Result<Self> {
        let program = program_of(workspace, text, options, settings).map_err(io::Error::other)?;
        let main = program[0].options.path.as_deref();
        let order = order(&program, main.and_then(Path::parent));
        Self::save(workspace, order, run_files(&program), main, wishes)
    }

    /// The same, for a file of assembly.
    pub(crate) fn prepare_assembly(
        workspace: &Workspace,
        text: Arc<Text>,
        options: Options,
        settings: Arc<Settings>,
        wishes: Wishes,
    ) -> io::Result<Self> {
        let main = options.path.as_deref();
        let name = name_in_messages(main, main.and_then(Path::parent));
        let source = AssemblySource {
            name: name.clone(),
            path: options.path.clone(),
            text: text.clone(),
        };
        let includes = Includes {
            folders: &options.include_paths,
            read: &|path| workspace.text(&real_path(path)),
        };
        let wanted = settings.target.as_ref().map(|name| &name.0);
        let assembled = Assembled::new(vec![source], wanted, &includes);

        let included = assembled.included.iter();
        let included: BTreeMap<_, _> = included
            .filter_map(|it| Some((it.path.as_deref()?, &it.text)))
            .collect();
        let mut files = vec![RunFile::new(main, text.clone(), Some(options.clone()))];
        files.extend(included_run_files(&included));

        let mut settings = Settings::clone(&settings);
        settings.target = Some(TargetName(assembled.target.clone()));
        let order = Order {
            is_assembly: true,
            ..Order::new(
                vec![OrderedFile::new(name, &text, options.clone(), &settings)],
                &included,
            )
        };
        Self::save(workspace, order, files, main, wishes)
    }

    /// `main` is the path of the file in which the program starts.
    fn save(
        workspace: &Workspace,
        mut order: Order,
        files: Vec<RunFile>,
        main: Option<&Path>,
        wishes: Wishes,
    ) -> io::Result<Self> {
        let cwd = main.and_then(Path::parent);
        let input_file = input_file(workspace, main, wishes.input)?;

        let folder = PrivateFolder::new("glassc-run")?;
        order.merges_output = wishes.merge_output.unwrap_or(false);
        order.input = input_file.clone();
        if let Some(file) = &input_file
            && let Some(unsaved) = workspace.open.get(&real_path(file))
        {
            let copy = folder.path().join("input");
            std::fs::write(&copy, unsaved.as_bytes())?;
            order.input = Some(copy);
        }
        order.write(folder.path())?;

        let launch = Launch {
            command: [
                std::env::current_exe()?,
                "run-job".into(),
                folder.path().into(),
            ],
            cwd: cwd.filter(|folder| folder.is_dir()).map(Path::to_path_buf),
            input_file,
            files: order.files.into_iter().map(|file| file.name).collect(),
        };
        Ok(Self {
            folder,
            files,
            launch,
        })
    }

    pub(crate) fn launch(&self) -> Launch {
        self.launch.clone()
    }

    /// `None` if the program never started.
    pub(crate) fn finish(&self) -> Option<Results> {
        Some(Results::new(
            Record::read(self.folder.path())?,
            self.files.clone(),
        ))
    }
}

fn input_file(
    workspace: &Workspace,
    main: Option<&Path>,
    choice: Option<Input>,
) -> io::Result<Option<PathBuf>> {
    let beside = main
        .map(|main| main.with_extension("in"))
        .filter(|file| file.is_file() || workspace.open.contains_key(&real_path(file)));

    match choice {
        Some(Input::Terminal) => Ok(None),
        Some(Input::File) if beside.is_none() => Err(io::Error::other(
            "there is no `.in` file beside the program",
        )),
        _ => Ok(beside),
    }
}

fn order(program: &[Rc<Member>], cwd: Option<&Path>) -> Order {
    let file = |member: &Rc<Member>| {
        let name = name_in_messages(member.options.path.as_deref(), cwd);
        OrderedFile::new(name, &member.text, member.options.clone(), &member.settings)
    };
    Order::new(program.iter().map(file).collect(), &headers(program))
}

/// The editor runs the command in `cwd`, so a file's name starts there.
fn name_in_messages(path: Option<&Path>, cwd: Option<&Path>) -> String {
    let Some(path) = path else {
        return "untitled".into();
    };
    let relative = cwd.and_then(|cwd| path.strip_prefix(cwd).ok());
    relative.unwrap_or(path).display().to_string()
}

/// The text of each header that any file includes.
fn headers(program: &[Rc<Member>]) -> BTreeMap<&Path, &Arc<Text>> {
    let all = program.iter().flat_map(|member| &member.headers);
    all.map(|header| (&*header.path, &header.text)).collect()
}

fn run_files(program: &[Rc<Member>]) -> Vec<RunFile> {
    let compiled = program.iter().map(|member| {
        RunFile::new(
            member.options.path.as_deref(),
            member.text.clone(),
            Some(member.options.clone()),
        )
    });
    compiled
        .chain(included_run_files(&headers(program)))
        .collect()
}

fn included_run_files(texts: &BTreeMap<&Path, &Arc<Text>>) -> Vec<RunFile> {
    let files = texts
        .iter()
        .map(|(&path, &text)| RunFile::new(Some(path), text.clone(), None));
    files.collect()
}
