//! Long tables of numbers, which the parser and the checker take in runs.

use glassc_backend::Level;
use glassc_hir::Dialect;

use super::{Session, texts};
use crate::ide::diagnostics::diagnostics;

/// The diagnostics with the text of each, and the assembly.
fn meaning(dialect: Dialect, text: &str) -> (Vec<String>, Option<String>) {
    let session = Session::new(dialect, text);
    let found = diagnostics(session.file()).into_iter();
    let found = found.map(|found| format!("{}: {}", &text[found.range], found.message));

    let assembly = session.view("asm", Level::O0);
    (
        found.collect(),
        assembly.map(|lines| texts(&lines).join("\n")),
    )
}

/// A `+` before each number keeps the table from being taken in runs.
#[test]
fn a_table_means_what_its_numbers_mean_one_by_one() {
    const DECLARATIONS: [(Dialect, &str); 9] = [
        (Dialect::C, "unsigned char t[] = {@};"),
        (
            Dialect::C,
            "const signed char t[] = {@}; int copy = t[200];",
        ),
        (Dialect::C, "short t[][7] = {@};"),
        (Dialect::C, "long t[2][300] = {{@}, {@}};"),
        (
            Dialect::C,
            "struct { char tag; unsigned data[99]; float f; } t[] = {@};",
        ),
        (
            Dialect::C,
            "struct { int n; _Bool flags[9]; char rest[]; } t = {@};",
        ),
        (Dialect::C, "int t[150] = {@};"),
        (
            Dialect::C,
            "int f(int n) { static const int t[] = {@}; return t[n]; }",
        ),
        (
            Dialect::SysY,
            "const int t[300] = {@}; int main() { int a[t[0]]; return t[99]; }",
        ),
    ];
    const ODD_ONES: [&str; 6] = ["0", "300", "0x80000000", "017", "7u", "1.5"];

    let mut random = fastrand::Rng::with_seed(3);
    for (dialect, declaration) in DECLARATIONS {
        let mut numbers: Vec<_> = (0..300)
            .map(|_| format!("{:#04x}", random.u8(1..128)))
            .collect();
        for odd in ODD_ONES {
            numbers[random.usize(1..300)] = odd.into();
        }

        let [in_runs, one_by_one] = [",\n ", ",\n+"].map(|separator| {
            let text = declaration.replace('@', &numbers.join(separator));
            let (found, assembly) = meaning(dialect, &text);
            let found: Vec<_> = found.iter().map(|line| line.replace('+', "")).collect();
            (found, assembly)
        });
        assert_eq!(in_runs, one_by_one, "{declaration}");
    }
}
