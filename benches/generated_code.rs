//! The cycles and the bytes of glassc's code, beside gcc's and clang's.
//!
//! Each compiler turns each program in `code` into assembly for RV64GC. glassc's simulator counts
//! the cycles of all of them, and GNU as gives their sizes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, GLASSC, Outcome, repository};

const LEVELS: [&str; 3] = ["-O2", "-Os", "-O3"];
/// What the SysY programs read.
const INPUT: &str = "100";

/// glassc never fuses a product with a sum, so the others must not, or the results would differ.
const PEER_FLAGS: &str =
    "-march=rv64gc -mabi=lp64d -fno-pie -fno-stack-protector -ffp-contract=off";

#[derive(Clone, Copy)]
pub(crate) enum Compiler {
    Glassc,
    Gcc,
    Clang,
}

#[derive(Clone, Copy)]
struct Figures {
    cycles: f64,
    bytes: f64,
}

/// One program at one level.
struct Row {
    name: String,
    glassc: Figures,
    gcc: Figures,
    clang: Figures,
}

impl Compiler {
    /// Writes `a.s` in the folder.
    pub(crate) fn compile(self, program: &Path, flags: &str, folder: &Folder) {
        let (tool, own_flags) = match self {
            Self::Glassc => (GLASSC, "compile".into()),
            Self::Gcc => ("riscv64-linux-gnu-gcc", format!("-S -x c {PEER_FLAGS}")),
            Self::Clang => (
                "clang-19",
                format!("-S -x c --target=riscv64-linux-gnu -fno-addrsig {PEER_FLAGS}"),
            ),
        };

        let mut command = folder.command(tool);
        command.args(own_flags.split(' ')).args(flags.split(' '));
        if !matches!(self, Self::Glassc) {
            command
                .arg("-include")
                .arg(repository("benches/code/sysy.h"));
        }
        Outcome::of(command.arg(program).args(["-o", "a.s"]), b"").success();
    }
}

/// The programs with this ending, in order of name.
pub(crate) fn programs(ending: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository("benches/code")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == ending));
    paths.sort();
    paths
}

/// The instructions and the cycles in the last line of what `--cycles` prints.
pub(crate) fn totals(report: &str) -> [f64; 2] {
    let mut words = report.lines().last().unwrap().split_whitespace();
    [(); 2].map(|()| words.next().unwrap().replace(',', "").parse().unwrap())
}

pub(crate) fn geometric_mean(numbers: &[f64]) -> f64 {
    let logarithms = numbers.iter().map(|number| number.ln());
    (logarithms.sum::<f64>() / numbers.len() as f64).exp()
}

pub(crate) fn run() {
    let mut summary = String::new();
    for (language, ending) in [("C", "c"), ("SysY", "sy")] {
        for level in LEVELS {
            let rows: Vec<_> = programs(ending)
                .iter()
                .map(|it| measure_all(it, level))
                .collect();
            print_rows(&format!("{language}, {level}"), &rows);
            summary += &format!(
                "| {language} | `{level}` | {} |\n",
                means(&rows).join(" | ")
            );
        }
    }

    println!(
        "\nglassc over the peer at the same level: the geometric mean, and the worst program\n"
    );
    println!(
        "| programs | level | cycles over gcc's | bytes over gcc's | cycles over clang's | bytes over clang's |"
    );
    println!("| --- | --- | ---: | ---: | ---: | ---: |\n{summary}");
}

fn measure_all(program: &Path, level: &str) -> Row {
    let name = program.file_name().unwrap().display().to_string();
    let compilers = [Compiler::Glassc, Compiler::Gcc, Compiler::Clang];
    let [glassc, gcc, clang] = compilers.map(|compiler| measure(compiler, program, level));
    assert!(
        glassc.0 == gcc.0 && clang.0 == gcc.0,
        "the outputs of {name} differ at {level}"
    );

    Row {
        name,
        glassc: glassc.1,
        gcc: gcc.1,
        clang: clang.1,
    }
}

/// The program's output, and its figures.
fn measure(compiler: Compiler, program: &Path, level: &str) -> (String, Figures) {
    let folder = Folder::with(&[]);
    compiler.compile(program, level, &folder);

    let run = folder.glassc_with_input("run --cycles --target rv64 a.s", INPUT);
    let report = run.stderr.clone();
    let output = run.success();
    let [_, cycles] = totals(&report);
    let bytes = code_bytes(&folder);
    (output, Figures { cycles, bytes })
}

/// The size of the instructions, compressed where they can be, before linking.
fn code_bytes(folder: &Folder) -> f64 {
    let mut assembler = folder.command("riscv64-linux-gnu-as");
    Outcome::of(assembler.args(["-march=rv64gc", "a.s", "-o", "a.o"]), b"").success();

    let mut size = folder.command("riscv64-linux-gnu-size");
    let sections = Outcome::of(size.args(["-A", "a.o"]), b"").success();
    let code = sections.lines().filter(|line| line.starts_with(".text"));
    code.map(|line| {
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    })
    .sum()
}

fn print_rows(title: &str, rows: &[Row]) {
    println!(
        "\n| {title} | glassc's cycles | gcc's | clang's | glassc's bytes | gcc's | clang's |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for Row {
        name,
        glassc,
        gcc,
        clang,
    } in rows
    {
        println!(
            "| {name} | {} | {} | {} | {} | {} | {} |",
            glassc.cycles, gcc.cycles, clang.cycles, glassc.bytes, gcc.bytes, clang.bytes
        );
    }
}

fn means(rows: &[Row]) -> [String; 4] {
    let ratios: [fn(&Row) -> f64; 4] = [
        |row| row.glassc.cycles / row.gcc.cycles,
        |row| row.glassc.bytes / row.gcc.bytes,
        |row| row.glassc.cycles / row.clang.cycles,
        |row| row.glassc.bytes / row.clang.bytes,
    ];

    ratios.map(|ratio| {
        let all: Vec<_> = rows.iter().map(ratio).collect();
        let worst = all.iter().copied().fold(0.0, f64::max);
        format!("{:.2} ({worst:.2})", geometric_mean(&all))
    })
}
