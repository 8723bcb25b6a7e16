//! Which queries an edit runs again, and that the answers equal those of a fresh start.

use std::sync::{Arc, Mutex};

use glassc_backend::Level;
use glassc_hir::{Database, Dialect, Options, Unit};
use glassc_syntax::{FileRange, Text};

use crate::config::Settings;
use crate::ide::{File, diagnostics::diagnostics};
use crate::views::{self, Format, Line, Request};

const PROGRAM: &str = "\
const int N = 8;
int table[N];
int first(int n) { return table[n] + 1; }
int second(int n) { while (n > 2) n = n / 2; return n; }
int main() { return first(getint()) + second(getint()); }
";
const BACK_END: [&str; 2] = ["after_textbook_passes", "machine_o1"];

struct Session {
    db: Database,
    unit: Unit,
    settings: Settings,
    /// Each query that was looked at, and whether it ran.
    events: Arc<Mutex<Vec<(String, bool)>>>,
}

impl Session {
    fn new(dialect: Dialect, text: &str) -> Self {
        let events = Arc::<Mutex<Vec<_>>>::default();
        let log = events.clone();
        let db = Database::observed(move |query, ran| log.lock().unwrap().push((query, ran)));
        let unit = Unit::create(
            &db,
            Arc::new(Text::new(text.into())),
            Options {
                dialect,
                ..Options::default()
            },
        );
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
        self.unit.edit(&mut self.db, Arc::new(text));
        self.events.lock().unwrap().clear();
    }

    fn replace(&mut self, old: &str, new: &str) {
        let start = self.file().text().find(old).unwrap() as u32;
        self.edit(FileRange::new(start, start + old.len() as u32), new);
    }

    fn set_header(&mut self, path: &str, text: &str) {
        let text = Arc::new(Text::new(text.into()));
        self.db.update_header(path.as_ref(), Some(text));
    }

    fn view(&self, name: &str, level: Level) -> Option<Vec<Line>> {
        Some(
            views::find(name)
                .unwrap()
                .render(&Request::new(&self.db, self.unit, level), Format::Text)
                .ok()?
                .lines,
        )
    }

    /// Asks for all that an editor with the assembly open does.
    fn refresh(&self) -> Vec<Line> {
        diagnostics(self.file());
        self.view("asm", Level::O1).unwrap()
    }

    /// How often a query has run since the last edit.
    fn runs(&self, query: &str) -> usize {
        self.events
            .lock()
            .unwrap()
            .iter()
            .filter(|(key, ran)| *ran && key.split('(').next() == Some(query))
            .count()
    }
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
        ["typeck", "warnings", "file_scope"].map(|query| session.runs(query)),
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
        let queries_looked_at = |others: usize| {
            let others: String = (0..others)
                .map(|n| format!("int other{n}(int n) {{ return table[n]; }}\n"))
                .collect();
            let mut session = Session::new(dialect, &[head, PROGRAM, &others].concat());
            for (old, new) in [("/ 2", "/ 2"), ("/ 2", "/ 3"), ("/ 3", "/ 4")] {
                session.replace(old, new);
                diagnostics(session.file());
            }
            assert_eq!(
                ["items", "digest", "typeck"].map(|query| session.runs(query)),
                [0, 0, 1]
            );
            session.events.lock().unwrap().len()
        };
        assert_eq!(queries_looked_at(100), queries_looked_at(1));
    }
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
        assert_eq!(
            ["typeck", "warnings"].map(|query| session.runs(query)),
            [0; 2],
            "{new}"
        );
        assert_eq!(BACK_END.map(|query| session.runs(query)), [0; 2], "{new}");
        let last_source = |lines: &[Line]| {
            lines
                .iter()
                .filter_map(|line| line.source)
                .map(|range| range.start)
                .max()
                .unwrap()
        };
        assert_eq!(
            last_source(&after) - last_source(&before),
            (new.len() - old.len()) as u32
        );
        assert!(
            after
                .iter()
                .map(|line| &line.text)
                .eq(before.iter().map(|line| &line.text))
        );
        before = after;
    }
}

#[test]
fn diagnostics_generate_no_code() {
    let session = Session::new(Dialect::SysY, PROGRAM);
    diagnostics(session.file());
    assert_eq!(
        ["warnings", "after_textbook_passes", "machine_o1"].map(|query| session.runs(query)),
        [3, 0, 0]
    );
}

#[test]
fn typing_in_a_body_reads_no_header_again() {
    let mut session = Session::new(Dialect::C, include_str!("../../examples/words.c"));
    session.refresh();
    let first = glassc_hir::items(&session.db, session.unit)[0]
        .syntax(&session.db)
        .syntax();
    assert!(session.runs("header") > 100);
    session.replace("count++", "count += 2");
    session.refresh();
    let again = glassc_hir::items(&session.db, session.unit)[0]
        .syntax(&session.db)
        .syntax();
    assert!(std::ptr::eq::<rowan::GreenNodeData>(
        first.green(),
        again.green()
    ));
    assert!(session.file().parse().bytes_read() < session.file().text().len() / 2);
    assert_eq!(
        ["header", "file_scope", "typeck"].map(|query| session.runs(query)),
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
    let labels: Vec<_> = session
        .refresh()
        .into_iter()
        .map(|it| it.text)
        .filter(|it| it.ends_with(':'))
        .collect();
    assert_eq!(labels, ["f:", "g:"]);
}

#[test]
fn a_header_that_is_read_again_unchanged_runs_no_query() {
    let mut session = Session::new(Dialect::C, "#include \"/a.h\"\nint f(void) { return n; }\n");
    session.set_header("/a.h", "int n;\n");
    session.refresh();

    session.events.lock().unwrap().clear();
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
    let answers = |session: &Session| (diagnostics(session.file()), session.view("asm", Level::O1));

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
            assert_eq!(answers(&session), answers(&fresh), "{header}{bodies:?}");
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

#[test]
fn random_edits_give_the_answers_of_a_fresh_start() {
    const PIECES: [&str; 16] = [
        "", "{", "}", ";", "(", ")", "\n", " ", "n", "1", "/*", "*/", "int x;", "#if 0\n",
        "typedef ", "中",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for (dialect, program) in [(Dialect::SysY, PROGRAM), (Dialect::C, C_PROGRAM)] {
        let (mut session, mut undo) = (
            Session::new(dialect, program),
            Vec::<(FileRange, String)>::new(),
        );
        for _ in 0..300 {
            let text = session.file().text();
            // Undoing most edits keeps the program close enough to a sound one to have code.
            let (range, new) = undo.pop_if(|_| random.u8(..5) < 3).unwrap_or_else(|| {
                let start = random.usize(..=text.len());
                let [start, end] = [start, start + random.usize(..4)]
                    .map(|at| text.floor_char_boundary(at) as u32);
                let (range, new) = (
                    FileRange::new(start, end),
                    PIECES[random.usize(..PIECES.len())],
                );
                undo.push((
                    FileRange::new(start, start + new.len() as u32),
                    text[range].into(),
                ));
                (range, new.into())
            });
            session.edit(range, &new);
            let fresh = Session::new(dialect, session.file().text());
            let answers = |it: &Session| {
                (
                    diagnostics(it.file()),
                    it.view("hir", Level::O0),
                    it.view("asm", Level::O2),
                )
            };
            assert_eq!(
                answers(&session),
                answers(&fresh),
                "{}",
                &**fresh.file().text()
            );
        }
    }
}

#[test]
fn every_prefix_of_a_program_is_checked_and_shown() {
    for (dialect, program) in [(Dialect::SysY, PROGRAM), (Dialect::C, C_PROGRAM)] {
        for end in 0..=program.len() {
            let session = Session::new(dialect, &program[..end]);
            let found = diagnostics(session.file());
            assert!(
                found
                    .iter()
                    .all(|it| it.range.start <= it.range.end && it.range.end as usize <= end),
                "{found:?}"
            );
            let has_errors = crate::ide::diagnostics::has_errors(&found);
            assert!(
                session.view("asm", Level::O1).is_some() || has_errors,
                "{}",
                &program[..end]
            );
        }
    }
}
