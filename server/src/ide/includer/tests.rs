use super::Includers;
use crate::ide::fixture::Fixture;

/// The name and the text of the includer that the fixture's first file gets.
fn includer_with_open(files: &str, open: &[&str]) -> Option<String> {
    let fixture = Fixture::new(files);
    let mut workspace = fixture.workspace().clone();
    let root = workspace.roots[0].clone();
    for name in open {
        let path = root.join(name);
        let text = workspace.text(&path).unwrap();
        workspace.open.insert(path, text);
    }

    let found = Includers::new(workspace).find(fixture.file().path()?, &root)?;
    let name = found.path.strip_prefix(&root).unwrap().display();
    Some(format!("{name}: {}", &**found.text))
}

fn includer(files: &str) -> Option<String> {
    includer_with_open(files, &[])
}

#[test]
fn an_open_source_comes_before_the_one_of_the_same_name() {
    let files = r#"
        //- lock.h
        //- all.h
        #include "lock.h"
        //- app.c
        #include "all.h"
        int rest;
        //- lock.c
        #include "lock.h"
        //- other.c
        #include "missing.h"
        "#;

    assert_eq!(
        includer_with_open(files, &["other.c"]).unwrap(),
        r#"lock.c: #include "lock.h""#
    );
    assert_eq!(
        includer_with_open(files, &["app.c"]).unwrap(),
        r#"app.c: #include "all.h""#
    );
}

#[test]
fn only_an_include_that_finds_this_very_header_counts() {
    let files = r#"
        //- net/config.h
        //- net/config.c
        #if 0
        #include "config.h"
        #endif
        //- disk/config.h
        //- disk/a.c
        #include "config.h"
        //- main.c
        #include "net/config.h"
        "#;

    assert_eq!(
        includer(files).unwrap(),
        r#"main.c: #include "net/config.h""#
    );
}

#[test]
fn a_header_serves_unless_the_two_include_each_other() {
    let umbrella = "//- b.h\n#pragma once\n#include \"a.h\"\n";

    assert!(includer(&format!("//- a.h\n{umbrella}")).is_some());
    assert_eq!(
        includer(&format!("//- a.h\n#include \"b.h\"\n{umbrella}")),
        None
    );
}
