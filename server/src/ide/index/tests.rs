use std::path::{Path, PathBuf};
use std::sync::Arc;

use expect_test::expect;
use glassc_hir::Database;
use glassc_syntax::Text;

use crate::ide::fixture::Fixture;
use crate::ide::navigation::references;
use crate::ide::workspace::Workspace;

const KERNEL: &str = r#"
    //- param.h
    #define $0NOFILE 16
    //- proc.h
    struct proc { int files[NOFILE]; };
    //- proc.c
    #include "param.h"
    #include "proc.h"
    int count(struct proc *p) { return p->files[NOFILE - 1]; }
    //- clock.c
    #include "later.h"
    int ticks;
    "#;

/// A workspace in which every file has its record.
fn indexed(fixture: &Fixture) -> Workspace {
    let workspace = fixture.workspace().clone();
    let paths = workspace.source_paths();
    let index = &workspace.index;
    index.records(&workspace, &Database::default(), paths, |_| true);
    workspace
}

/// Types at the end of a file, which need not exist.
fn append(workspace: &mut Workspace, name: &str, typed: &str) {
    let path = workspace.roots[0].join(name);
    let old = workspace.text(&path).map(|text| text.to_string());
    let new = Text::new(old.unwrap_or_default() + typed);
    workspace.open.insert(path, Arc::new(new));
}

/// The names of the files that a request would compile.
fn to_compile(workspace: &Workspace) -> Vec<String> {
    let name = |path: PathBuf| Some(Path::file_name(&path)?.to_str()?.to_owned());
    let missing = workspace.index.missing(workspace, workspace.source_paths());
    missing.into_iter().filter_map(name).collect()
}

#[test]
fn opening_a_file_compiles_nothing() {
    let mut workspace = indexed(&Fixture::new(KERNEL));
    append(&mut workspace, "param.h", "");

    assert_eq!(to_compile(&workspace), [""; 0]);
}

#[test]
fn typing_in_a_source_leaves_its_headers_alone() {
    let mut workspace = indexed(&Fixture::new(KERNEL));
    append(&mut workspace, "proc.c", "int more;");

    assert_eq!(to_compile(&workspace), ["proc.c"]);
}

#[test]
fn typing_in_a_header_concerns_the_files_that_read_it() {
    let mut workspace = indexed(&Fixture::new(KERNEL));
    append(&mut workspace, "param.h", "#define NPROC 64");

    assert_eq!(to_compile(&workspace), ["param.h", "proc.c", "proc.h"]);
}

#[test]
fn a_new_header_concerns_the_file_that_looked_for_it() {
    let mut workspace = indexed(&Fixture::new(KERNEL));
    append(&mut workspace, "later.h", "");

    assert_eq!(to_compile(&workspace), ["clock.c", "later.h"]);
}

#[test]
fn new_settings_concern_every_file() {
    let mut workspace = indexed(&Fixture::new(KERNEL));
    workspace.editor.defines.push("DEBUG".into());

    assert_eq!(to_compile(&workspace).len(), 4);
}

#[test]
fn a_macro_is_found_in_a_header_that_relies_on_its_includer() {
    let fixture = Fixture::new(KERNEL);
    let uses = references(fixture.file(), fixture.workspace(), fixture.cursor()).unwrap();

    let locations: Vec<_> = uses.into_iter().map(|used| used.location).collect();
    expect![[r#"
        param.h:1: #define «NOFILE» 16
        proc.c:3: int count(struct proc *p) { return p->files[«NOFILE» - 1]; }
        proc.h:1: struct proc { int files[«NOFILE»]; };
    "#]]
    .assert_eq(&fixture.show_all(&locations));
}
