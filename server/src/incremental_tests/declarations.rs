//! Edits outside the bodies: of declarations, macros and headers.

use glassc_hir::{Code, Dialect};
use glassc_syntax::FileRange;

use super::Session;
use crate::ide::diagnostics::{diagnostics, first_diagnostics};

const HEADER: &str = "#define STEP 1\nextern int shared;\nint helper(int);\n";

const PROGRAM: &str = "\
#include \"/a.h\"
#define LIMIT 8
struct point { int x, y; };
int setting = 1;
int by_macro(void) { return LIMIT; }
int by_struct(struct point *p) { return p->x; }
int by_global(void) { return setting; }
int by_header_macro(void) { return STEP; }
int by_header_global(void) { return shared; }
int other(int n) { return helper(n); }
";

/// [`PROGRAM`] and so many more functions, with their diagnostics known.
fn session_with(more: usize) -> Session {
    let function = |n| format!("int more{n}(int n) {{ return helper(n); }}\n");
    let functions: String = (0..more).map(function).collect();

    let mut session = Session::new(Dialect::C, &[PROGRAM, &functions].concat());
    session.set_header("/a.h", HEADER);
    assert_eq!(diagnostics(session.file()), []);
    session
}

/// Replaces `old` in the header if that has it, and else in the file.
fn change(session: &mut Session, old: &str, new: &str) {
    if HEADER.contains(old) {
        session.forget_events();
        session.set_header("/a.h", &HEADER.replace(old, new));
    } else {
        session.replace(old, new);
    }
    diagnostics(session.file());
}

#[test]
fn a_change_outside_the_bodies_looks_at_no_function_that_it_does_not_affect() {
    for (old, new, affected) in [
        ("LIMIT 8", "LIMIT 80", 1),
        ("#define LIMIT", "#define UNUSED\n#define LIMIT", 0),
        ("x, y;", "x, y, z;", 1),
        ("int setting", "long setting", 1),
        ("setting = 1", "setting = 2", 0),
        ("int setting", "int added;\nint setting", 0),
        ("STEP 1", "STEP 2", 1),
        ("int shared", "char shared", 1),
    ] {
        let events = [1, 40].map(|more| {
            let mut session = session_with(more);
            change(&mut session, old, new);

            assert_eq!(session.runs("typeck"), affected, "{new}");
            session.events.lock().unwrap().len()
        });
        assert_eq!(events[0], events[1], "{new}");
    }
}

#[test]
fn after_a_change_that_affects_much_the_visible_function_comes_first() {
    let padding = " ".repeat(20_000);
    let function = |n| format!("int f{n}() {{{padding}return limit; }}\n");
    let functions: String = (0..10).map(function).collect();
    let mut session = Session::new(Dialect::SysY, &format!("int limit;\n{functions}"));
    diagnostics(session.file());

    session.replace("limit", "renamed");
    let offset = session.file().text().find("f7").unwrap() as u32;
    let visible = [FileRange::empty(offset)];
    let first = first_diagnostics(session.file(), &visible).unwrap();
    assert_eq!(session.runs("typeck"), 1);

    let all = diagnostics(session.file());
    assert_eq!(all.len(), 10);
    assert_eq!(all[7].code, Code::Undeclared);
    assert_eq!(first, all[7..8]);

    // Typing in one function affects little, so all diagnostics come at once.
    session.replace("return limit", "return 1");
    assert_eq!(first_diagnostics(session.file(), &visible), None);
}
