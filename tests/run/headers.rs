//! The built-in headers agree with glibc's on rv64, and with picolibc's on rv32. What is compared
//! is read from the headers themselves.

use crate::support::qemu::{Machine, RV32, RV64};
use crate::support::{Folder, repository};

/// Headers that hold only an `#error`, keywords or what other headers share, and those for atomics
/// and threads, which are tested by programs that use them.
const WITHOUT_ABI: &str = "complex stdatomic tgmath threads iso646 stdalign stdnoreturn glassc-types predefined \
    predefined-types";
/// Macros that are no value, or one that differs from run to run.
const NOT_CONSTANT: &str = "bool static_assert FE_DFL_ENV stdin stdout stderr";

/// The headers of Linux, and what C requires but picolibc 1.8 does not have. Its `fsetpos` takes no
/// `const`.
const NOT_IN_PICOLIBC: &str = "unistd fcntl \
    uchar FILENAME_MAX FOPEN_MAX TIME_UTC timespec_get quick_exit at_quick_exit _setjmp _longjmp \
    fgetpos fsetpos wcsftime wcstold wprintf wscanf swprintf swscanf fwprintf fwscanf vwprintf vwscanf vswprintf vswscanf \
    vfwprintf vfwscanf getwc getwchar fgetwc fgetws ungetwc putwc putwchar fputwc fputws fwide";

fn is_provided(machine: Machine, name: &str) -> bool {
    machine.target == "rv64"
        || NOT_IN_PICOLIBC
            .split_whitespace()
            .all(|absent| absent != name)
}

/// The lines of a header, without those that are for the other C library.
fn lines_for(machine: Machine, header: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_for_glibc = None;
    for line in header.lines() {
        match (line, is_for_glibc) {
            ("#ifndef __GLASSC_PICOLIBC", _) => is_for_glibc = Some(true),
            ("#else", Some(_)) => is_for_glibc = Some(false),
            ("#endif", Some(_)) => is_for_glibc = None,
            (_, Some(is_for_glibc)) if is_for_glibc != (machine.target == "rv64") => {}
            _ => lines.push(line.into()),
        }
    }
    lines
}

/// An `#include` of each header, and all their lines.
fn headers(machine: Machine) -> (String, Vec<String>) {
    let mut includes = String::new();
    let mut lines = Vec::new();

    for entry in std::fs::read_dir(repository("hir/include")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if WITHOUT_ABI.split(' ').all(|header| header != name) && is_provided(machine, name) {
            includes += &format!("#include <{name}.h>\n");
            lines.extend(lines_for(machine, &std::fs::read_to_string(&path).unwrap()));
        }
    }
    (includes, lines)
}

/// The name that a declaration declares: `b` for `char *b[4];`.
fn last_name(text: &str) -> &str {
    let text = text.split('[').next().unwrap().trim_end_matches(';');
    text.rsplit([' ', '*']).next().unwrap()
}

const PRINTERS: &str = r#"
#define KIND(x) _Generic((x), _Bool: "_Bool", char: "char", signed char: "signed char", \
    unsigned char: "unsigned char", short: "short", unsigned short: "unsigned short", int: "int", unsigned: "unsigned", \
    long: "long", unsigned long: "unsigned long", long long: "long long", unsigned long long: "unsigned long long", \
    float: "float", double: "double", long double: "long double", default: "other")
void number(const char *name, long double value) {
    unsigned long long bits[2];
    memcpy(bits, &value, sizeof bits);
    printf("%s = %d (%llx %llx), ", name, value >= -999 && value <= 999999 ? (int)value : 0, bits[1], bits[0]);
}
void string(const char *name, const char *value) { printf("%s = %s, ", name, value); }
void pointer(const char *name, void *value) { printf("%s = %ld, ", name, (long)value); }
#define VALUE(x) _Generic((x), char *: string, void *: pointer, void (*)(int): pointer, default: number)(#x, x), puts(KIND(x));
#define TYPE(t) { static t object; printf("%s: %zu bytes, aligned to %zu, %s\n", #t, sizeof(t), _Alignof(t), KIND(object)); }
#define MEMBER(t, m) { static t object; printf("%s.%s: at %zu, %s\n", #t, #m, offsetof(t, m), KIND(object.m)); }
"#;

#[test]
fn constants_types_and_members_are_glibcs() {
    let ours = compare_constants_types_and_members(RV64);
    assert!(
        ours.contains("EILSEQ = 84 ") && ours.contains("struct tm.tm_zone: at 48"),
        "{ours}"
    );
}

#[test]
fn constants_types_and_members_are_picolibcs_on_rv32() {
    let ours = compare_constants_types_and_members(RV32);
    assert!(
        ours.contains("EILSEQ = 138 ") && ours.contains("struct tm: 36 bytes"),
        "{ours}"
    );
}

/// Gives what the interpreter printed.
fn compare_constants_types_and_members(machine: Machine) -> String {
    let (includes, lines) = headers(machine);
    let body = printing_statements(machine, &lines);
    let program = format!("{includes}{PRINTERS}int main(void) {{\n{body}}}\n");
    let folder = Folder::with(&[("a.c", &program)]);

    let command = format!("run a.c --target {}", machine.target);
    let ours = folder.glassc(&command).success();

    if machine.is_installed() {
        let theirs = machine.link_and_run(&folder, "a.c", "").success();
        let pairs = ours.lines().zip(theirs.lines());
        let differing: Vec<_> = pairs.filter(|(ours, theirs)| ours != theirs).collect();
        assert!(differing.is_empty(), "{differing:?}");
        assert_eq!(ours.lines().count(), theirs.lines().count());
    }
    ours
}

/// A call of one of the [`PRINTERS`] for each constant, type and member in the headers' lines.
fn printing_statements(machine: Machine, lines: &[String]) -> String {
    let mut body = String::new();
    let mut open_struct = None;

    for line in lines.iter().filter(|line| !line.trim().starts_with("//")) {
        let words: Vec<_> = line.split_whitespace().collect();
        match *words {
            ["#define", name, _, ..] if is_public(name) && !name.contains('(') => {
                let is_constant = NOT_CONSTANT.split(' ').all(|variable| variable != name);
                if is_constant && is_provided(machine, name) {
                    body += &format!("VALUE({name})\n");
                }
            }
            ["typedef", ..] if line.ends_with("];") && is_public(last_name(line)) => {
                body += &format!("TYPE({})\n", last_name(line));
            }
            ["typedef" | "}", .., name]
                if name.ends_with(';') && is_public(last_name(name)) && name != "FILE;" =>
            {
                body += &format!("TYPE({})\n", last_name(name));
            }
            ["struct", name, "{"] => {
                open_struct = Some(name);
                body += &format!("TYPE(struct {name})\n");
            }
            ["};"] => open_struct = None,
            [_, ..] if let Some(tag) = open_struct => {
                for member in line.split(',') {
                    body += &format!("MEMBER(struct {tag}, {})\n", last_name(member));
                }
            }
            _ => {}
        }
    }

    body + "MEMBER(div_t, rem) MEMBER(ldiv_t, rem) MEMBER(lldiv_t, rem) MEMBER(imaxdiv_t, rem)\n"
}

/// A name with `_` in front is the library's own, except for those such as `_IOFBF`.
fn is_public(name: &str) -> bool {
    !name.starts_with('_') || name.starts_with("_IO") && name != "_IO_FILE"
}

#[test]
fn functions_have_glibcs_types_and_symbols() {
    compare_functions(RV64);
}

#[test]
fn functions_have_picolibcs_types_and_symbols_on_rv32() {
    compare_functions(RV32);
}

/// gcc refuses a second declaration with another type, and the linker a name that the C library
/// lacks.
fn compare_functions(machine: Machine) {
    let (mut text, lines) = headers(machine);
    let mut names = String::new();

    for line in lines.iter().filter(|line| declares_function(line)) {
        let name = last_name(line.split('(').next().unwrap());
        if !is_provided(machine, name) {
            continue;
        }
        text += &format!("#undef {name}\n{line}\n");
        names += &format!("{name}, ");
    }

    assert!(
        names.contains(" snprintf,") && names.contains(" longjmp,"),
        "{names}"
    );

    if machine.is_installed() {
        text += &format!("void *all[] = {{{names}}};\nint main(void) {{ return !all[0]; }}\n");
        let folder = Folder::with(&[("a.c", &text)]);
        machine.link_and_run(&folder, "a.c", "").success();
    }
}

fn declares_function(line: &str) -> bool {
    let starts_with_name =
        line.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    starts_with_name && line.ends_with(");") && !line.contains("(*s")
}
