//! Which queries an edit runs again, and that the answers equal those of a fresh start.
//!
//! `hir/src/incremental/mod.rs` explains the design. These tests count salsa's events and never
//! measure time, so they give the same result on any machine.

mod declarations;
mod random_declarations;
mod tables;

use std::sync::{Arc, Mutex};

use glassc_backend::Level;
use glassc_hir::{Code, Database, Diagnostic, Dialect, Options, Unit};
use glassc_syntax::{FileRange, Text};

use crate::config::Settings;
use crate::ide::File;
use crate::ide::diagnostics::{diagnostics, has_errors};
use crate::views::{self, Format, Line, Request};

const PROGRAM: &str = "\
const int N = 8;
int table[N];
int first(int n) { return table[n] + 1; }
int second(int n) { while (n > 2) n = n / 2; return n; }
int main() { return first(getint()) + second(getint()); }
";

/// The first and the last query that make a function's code at `-O1`.
const BACK_END: [&str; 2] = ["after_textbook_passes", "machine_o1"];

/// One file in an editor.
struct Session {
    db: Database,
    unit: Unit,
    settings: Settings,
    /// What salsa has done since the last edit began.
    events: Arc<Mutex<Vec<Event>>>,
}

/// salsa has looked at one query.
struct Event {
    /// The query's name, without its key.
    query: String,
    /// False if its old result still held.
    ran: bool,
}

/// What an editor shows of a file. A view is `None` if the file has errors that prevent it.
#[derive(Debug, PartialEq)]
struct Answers {
    diagnostics: Vec<Diagnostic>,
    hir: Option<Vec<Line>>,
    assembly: Option<Vec<Line>>,
}

impl Session {
    fn new(dialect: Dialect, text: &str) -> Self {
        let events = Arc::<Mutex<Vec<Event>>>::default();
        let log = events.clone();
        let db = Database::observed(move |name_and_key, ran| {
            let query = name_and_key.split('(').next().unwrap().to_owned();
            log.lock().unwrap().push(Event { query, ran });
        });

        let options = Options {
            dialect,
            ..Options::default()
        };
        let unit = Unit::create(&db, Arc::new(Text::new(text.into())), options);
        Self {
            db,
            unit,
            settings: Settings::default(),
            events,
        }
    }

    fn file(&self) -> File<'_> {
        File {
            db: &self.db,
            unit: self.unit,
            settings: &self.settings,
            files: &crate::disk::Disk,
        }
    }

    fn edit(&mut self, range: FileRange, new: &str) {
        let text = self.file().text().edited(range, new);
        self.forget_events();
        self.unit.edit(&mut self.db, Arc::new(text));
    }

    /// Edits the first place that has the text `old`.
    fn replace(&mut self, old: &str, new: &str) {
        let start = self.file().text().find(old).unwrap() as u32;
        self.edit(FileRange::new(start, start + old.len() as u32), new);
    }

    fn set_header(&mut self, path: &str, text: &str) {
        let text = Arc::new(Text::new(text.into()));
        self.db.update_header(path.as_ref(), Some(text));
    }

    fn view(&self, name: &str, level: Level) -> Option<Vec<Line>> {
        let view = views::all().find(|view| view.name == name).unwrap();
        let request = Request {
            level,
            ..Request::new(self.file())
        };
        Some(view.render(&request, Format::Text).ok()?.lines)
    }

    fn answers(&self, level: Level) -> Answers {
        Answers {
            diagnostics: diagnostics(self.file()),
            hir: self.view("hir", Level::O0),
            assembly: self.view("asm", level),
        }
    }

    /// Asks for the diagnostics and the assembly, as an editor does after each edit.
    fn refresh(&self) -> Vec<Line> {
        diagnostics(self.file());
        self.view("asm", Level::O1).unwrap()
    }

    fn forget_events(&self) {
        self.events.lock().unwrap().clear();
    }

    /// The names of the queries that have run since the last edit began, in order.
    fn queries_run(&self) -> Vec<String> {
        let events = self.events.lock().unwrap();
        let runs = events.iter().filter(|event| event.ran);
        runs.map(|event| event.query.clone()).collect()
    }

    /// How often a query has run since the last edit began.
    fn runs(&self, query: &str) -> usize {
        self.queries_run()
            .iter()
            .filter(|name| *name == query)
            .count()
    }
}

/// The example at the top of `hir/src/incremental/mod.rs`.
#[test]
fn one_keystroke_runs_the_queries_of_one_function() {
    let program = "\
int table[8];
int first(int n) { return table[n] + 1; }
int half(int n) { return n / 1; }
";
    let mut session = Session::new(Dialect::SysY, program);
    diagnostics(session.file());
    session.replace("/ 1", "/ 2");
    diagnostics(session.file());

    session.replace("/ 2", "/ 3");
    diagnostics(session.file());
    assert_eq!(
        session.queries_run().join(" "),
        "parse edited_syntax edited_errors body_with_map body typeck flow_findings report"
    );
}

#[test]
fn an_edit_in_a_body_recompiles_that_function_alone() {
    let mut session = Session::new(Dialect::SysY, PROGRAM);
    session.refresh();
    assert_eq!(BACK_END.map(|query| session.runs(query)), [3; 2]);

    session.replace("n / 2", "n / 3");
    session.refresh();
    assert_eq!(BACK_END.map(|query| session.runs(query)), [1; 2]);
    assert_eq!(
        ["typeck", "flow_findings", "declared"].map(|query| session.runs(query)),
        [1, 1, 0]
    );
    assert!(session.file().parse().bytes_read() < PROGRAM.len() / 2);
}

#[test]
fn typing_in_a_body_looks_at_no_other_function() {
    for (dialect, head) in [
        (Dialect::SysY, ""),
        (Dialect::C, "#include <stdio.h>\nint getint(void);\n"),
    ] {
        let events_with = |count| {
            let program = [head, PROGRAM, &more_functions(count)].concat();
            events_of_a_keystroke(Session::new(dialect, &program))
        };
        assert_eq!(events_with(100), events_with(1));
    }
}

/// Functions that may follow [`PROGRAM`].
fn more_functions(count: usize) -> String {
    (0..count)
        .map(|n| format!("int other{n}(int n) {{ return table[n]; }}\n"))
        .collect()
}

/// How many queries salsa looks at for the second keystroke in a function of [`PROGRAM`].
fn events_of_a_keystroke(mut session: Session) -> usize {
    for (old, new) in [("/ 2", "/ 2"), ("/ 2", "/ 3"), ("/ 3", "/ 4")] {
        session.replace(old, new);
        diagnostics(session.file());
    }

    assert_eq!(
        ["items", "digest", "typeck"].map(|query| session.runs(query)),
        [0, 0, 1]
    );
    session.events.lock().unwrap().len()
}

#[test]
fn an_edit_in_a_large_callee_leaves_its_callers_compiled() {
    let large = format!(
        "int large(int n) {{ {} return n; }}\n",
        "n = n / 3 + getint();".repeat(100)
    );
    let mut session = Session::new(
        Dialect::SysY,
        &(large + "int main() { return large(getint()); }"),
    );
    for (old, new) in [("/ 3", "/ 3"), ("/ 3", "/ 5"), ("/ 5", "/ 7")] {
        session.replace(old, new);
        session.view("asm", Level::O2).unwrap();
    }
    assert_eq!(
        ["after_late_passes", "machine_o2"].map(|query| session.runs(query)),
        [1, 1]
    );
}

#[test]
fn a_changed_declaration_rechecks_only_its_users() {
    let mut session = Session::new(Dialect::SysY, PROGRAM);
    session.refresh();
    session.replace("N = 8", "N = 9");
    session.refresh();
    assert_eq!(session.runs("typeck"), 1);
}

#[test]
fn a_comment_or_a_blank_line_only_moves_the_source_map() {
    let mut session = Session::new(Dialect::SysY, PROGRAM);
    let mut before = session.refresh();

    for (old, new) in [
        ("const", "// A comment.\nconst"),
        ("while", "\n\n/* halve */ while"),
        ("int main", "\nint main"),
    ] {
        session.replace(old, new);
        let after = session.refresh();
        for query in ["typeck", "flow_findings"].into_iter().chain(BACK_END) {
            assert_eq!(session.runs(query), 0, "{query} after {new}");
        }

        let added = (new.len() - old.len()) as u32;
        assert_eq!(
            last_source_offset(&after),
            last_source_offset(&before) + added
        );
        assert_eq!(texts(&after), texts(&before));
        before = after;
    }
}

fn last_source_offset(lines: &[Line]) -> u32 {
    let sources = lines.iter().filter_map(|line| line.source);
    sources.map(|range| range.start).max().unwrap()
}

fn texts(lines: &[Line]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

/// Defines `HUGE`, a macro that passes the limit on one expansion. A long token counts as many, so
/// it gets there quickly.
fn huge_macro() -> String {
    let mut text = format!("#define M0 \"{}\"\n", "x".repeat(4096));
    for n in 0..20 {
        text += &format!("#define M{} M{n} M{n}\n", n + 1);
    }
    text + "#define HUGE M20\n"
}

#[test]
fn a_file_past_a_limit_gets_its_error_without_any_item_being_checked() {
    // With the second count, the file is long enough to be checked on several threads.
    for count in [1, 1000] {
        let functions = [PROGRAM, &more_functions(count)].concat();
        let program = functions + &huge_macro() + "char *text = HUGE;\n";
        let session = Session::new(Dialect::C, &program);

        let found = diagnostics(session.file());
        let codes: Vec<_> = found.iter().map(|diagnostic| diagnostic.code).collect();
        assert_eq!(codes, [Code::TooLarge]);
        assert_eq!(session.queries_run(), ["parse", "settled_parse", "macros"]);
    }
}

#[test]
fn the_other_errors_return_when_an_edit_brings_a_file_under_the_limit() {
    let functions = "int f(void) { return missing; }\nint g(void) { return *HUGE; }\n";
    let mut session = Session::new(Dialect::C, &(huge_macro() + functions));
    assert_eq!(diagnostics(session.file())[0].code, Code::TooLarge);

    session.replace("*HUGE", "0");
    assert_eq!(diagnostics(session.file())[0].code, Code::Undeclared);
}

#[test]
fn diagnostics_generate_no_code() {
    let session = Session::new(Dialect::SysY, PROGRAM);
    diagnostics(session.file());
    assert_eq!(
        ["flow_findings", "after_textbook_passes", "machine_o1"].map(|query| session.runs(query)),
        [3, 0, 0]
    );
}

#[test]
fn typing_in_a_body_reads_no_header_again() {
    let tree_of_first_item = |session: &Session| {
        let first = glassc_hir::items(&session.db, session.unit)[0];
        first.syntax(&session.db).syntax()
    };

    let mut session = Session::new(Dialect::C, include_str!("../../examples/words.c"));
    session.refresh();
    let before = tree_of_first_item(&session);
    assert!(session.runs("report") > 100);

    session.replace("count++", "count += 2");
    session.refresh();
    let after = tree_of_first_item(&session);
    assert!(std::ptr::eq::<rowan::GreenNodeData>(
        before.green(),
        after.green()
    ));
    assert!(session.file().parse().bytes_read() < session.file().text().len() / 2);
    assert_eq!(
        ["report", "declared", "typeck"].map(|query| session.runs(query)),
        [1, 0, 1]
    );
}

#[test]
fn a_header_that_changes_during_an_edit_may_cut_the_function_in_two() {
    let mut session = Session::new(
        Dialect::C,
        "#include \"/cut.h\"\nint f(void) {\n    return 1;\n}\n",
    );
    session.set_header("/cut.h", "#define CUT\n");
    session.refresh();
    session.replace("return 1;", "return 2; CUT");
    session.refresh();

    session.set_header("/cut.h", "#define CUT } int g(void) { return 3;\n");
    let assembly = session.refresh();
    let mut labels = texts(&assembly);
    labels.retain(|text| text.ends_with(':'));
    assert_eq!(labels, ["f:", "g:"]);
}

#[test]
fn a_header_that_is_read_again_unchanged_runs_no_query() {
    let mut session = Session::new(Dialect::C, "#include \"/a.h\"\nint f(void) { return n; }\n");
    session.set_header("/a.h", "int n;\n");
    session.refresh();

    session.forget_events();
    session.set_header("/a.h", "int n;\n");
    assert!(!session.db.reread_headers());
    session.refresh();
    assert_eq!(
        ["parse", "items", "typeck"].map(|query| session.runs(query)),
        [0; 3]
    );
}

#[test]
fn any_order_of_body_edits_and_header_changes_gives_the_answers_of_a_fresh_start() {
    const HEADERS: [&str; 5] = [
        "",
        "int one;\n#define CUT\n",
        "int one; int two; int three;\n#define CUT\n",
        "typedef int one;\n#define CUT\n",
        "int one;\n#define CUT } int cut(void) {\n",
    ];
    const BODIES: [&str; 5] = [
        "return 1;",
        "return  1;",
        "return one;",
        "one *two;",
        "CUT return 2;",
    ];
    let program = |[first, last]: [&str; 2]| {
        format!("#include \"/a.h\"\nint f(void) {{ {first} }}\nint g(void) {{ {last} }}\n")
    };

    let mut random = fastrand::Rng::with_seed(11);
    let mut header = HEADERS[0];
    let mut bodies = [BODIES[0]; 2];
    let mut session = Session::new(Dialect::C, &program(bodies));
    session.set_header("/a.h", header);

    for _ in 0..200 {
        if random.u8(..3) == 0 {
            header = random.choice(HEADERS).unwrap();
            session.set_header("/a.h", header);
        } else {
            bodies[random.usize(..2)] = random.choice(BODIES).unwrap();
            let whole = FileRange::new(0, session.file().text().len() as u32);
            session.edit(whole, &program(bodies));
        }

        // Changes also come with no question between them.
        if random.bool() {
            let mut fresh = Session::new(Dialect::C, &program(bodies));
            fresh.set_header("/a.h", header);
            assert_eq!(
                session.answers(Level::O1),
                fresh.answers(Level::O1),
                "{header}{bodies:?}"
            );
        }
    }
}

const C_PROGRAM: &str = "\
#define SQUARE(x) ((x) * (x))
typedef struct point { int x, y; } Point;
enum { LIMIT = 9 };
static int norm(Point *p) { return SQUARE(p->x) + SQUARE(p->y); }
#if LIMIT
int skipped;
#endif
int main(void) {
    Point p = { .y = __LINE__ };
    for (; p.x < LIMIT; p.x++) switch (norm(&p)) { case 1: return sizeof p; }
}
";

/// Puts `text` in the place of `range`.
struct Replacement {
    range: FileRange,
    text: String,
}

impl Replacement {
    /// Replaces up to three bytes by a piece that is likely to change how the text is parsed.
    fn random(text: &Text, random: &mut fastrand::Rng) -> Self {
        const PIECES: [&str; 16] = [
            "", "{", "}", ";", "(", ")", "\n", " ", "n", "1", "/*", "*/", "int x;", "#if 0\n",
            "typedef ", "中",
        ];

        let boundary = |offset| text.floor_char_boundary(offset) as u32;
        let start = random.usize(..=text.len());
        let end = start + random.usize(..4);
        Self {
            range: FileRange::new(boundary(start), boundary(end)),
            text: PIECES[random.usize(..PIECES.len())].into(),
        }
    }

    /// The replacement that undoes this one, and gives `before` back.
    fn inverse(&self, before: &Text) -> Self {
        let start = self.range.start;
        Self {
            range: FileRange::new(start, start + self.text.len() as u32),
            text: before[self.range].into(),
        }
    }
}

#[test]
fn random_edits_give_the_answers_of_a_fresh_start() {
    let mut random = fastrand::Rng::with_seed(7);
    for (dialect, program) in [(Dialect::SysY, PROGRAM), (Dialect::C, C_PROGRAM)] {
        let mut session = Session::new(dialect, program);
        let mut undo_stack = Vec::new();

        for _ in 0..300 {
            // Most edits are undone, so that the program is often correct and has code.
            let edit = match undo_stack.pop_if(|_| random.u8(..5) < 3) {
                Some(undo) => undo,
                None => {
                    let text = session.file().text();
                    let edit = Replacement::random(text, &mut random);
                    undo_stack.push(edit.inverse(text));
                    edit
                }
            };
            session.edit(edit.range, &edit.text);

            let text: &str = session.file().text();
            let fresh = Session::new(dialect, text);
            assert_eq!(
                session.answers(Level::O2),
                fresh.answers(Level::O2),
                "{text}"
            );
        }
    }
}

#[test]
fn every_prefix_of_a_program_is_checked_and_shown() {
    for (dialect, program) in [(Dialect::SysY, PROGRAM), (Dialect::C, C_PROGRAM)] {
        for length in 0..=program.len() {
            let prefix = &program[..length];
            let session = Session::new(dialect, prefix);

            let found = diagnostics(session.file());
            for diagnostic in &found {
                let FileRange { start, end } = diagnostic.range;
                assert!(start <= end && end as usize <= length, "{diagnostic:?}");
            }

            let has_assembly = session.view("asm", Level::O1).is_some();
            assert!(has_assembly || has_errors(&found), "{prefix}");
        }
    }
}
