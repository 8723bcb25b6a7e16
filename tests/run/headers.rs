//! The built-in headers agree with glibc's for RISC-V. What is compared is read from the headers themselves.

use crate::support::qemu::RV64;
use crate::support::{Folder, repository};

/// Headers that hold only an `#error`, keywords or what other headers share.
const WITHOUT_ABI: &str =
    "complex stdatomic tgmath threads iso646 stdalign stdnoreturn glassc-types predefined";
/// Macros that are no value, or one that differs from run to run.
const NOT_CONSTANT: &str = "bool static_assert stdin stdout stderr";

/// An `#include` of each header, and all their lines.
fn headers() -> (String, Vec<String>) {
    let (mut includes, mut lines) = (String::new(), Vec::new());
    for path in std::fs::read_dir(repository("hir/include"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if !WITHOUT_ABI.split(' ').any(|it| it == name) {
            includes += &format!("#include <{name}.h>\n");
            lines.extend(
                std::fs::read_to_string(&path)
                    .unwrap()
                    .lines()
                    .map(String::from),
            );
        }
    }
    (includes, lines)
}

fn last_name(text: &str) -> &str {
    let text = text.split('[').next().unwrap().trim_end_matches(';');
    text.rsplit([' ', '*']).next().unwrap()
}

const PRINTERS: &str = r#"
#define KIND(x) _Generic((x), _Bool: "_Bool", char: "char", signed char: "signed char", \
    unsigned char: "unsigned char", short: "short", unsigned short: "unsigned short", int: "int", unsigned: "unsigned", \
    long: "long", unsigned long: "unsigned long", long long: "long long", unsigned long long: "unsigned long long", \
    float: "float", double: "double", long double: "long double", default: "other")
void number(const char *name, long double value) { printf("%s = %.40Lg, ", name, value); }
void string(const char *name, const char *value) { printf("%s = %s, ", name, value); }
void pointer(const char *name, void *value) { printf("%s = %p, ", name, value); }
#define VALUE(x) _Generic((x), char *: string, void *: pointer, void (*)(int): pointer, default: number)(#x, x), puts(KIND(x));
#define TYPE(t) { static t it; printf("%s: %zu bytes, aligned to %zu, %s\n", #t, sizeof(t), _Alignof(t), KIND(it)); }
#define MEMBER(t, m) { static t it; printf("%s.%s: at %zu, %s\n", #t, #m, offsetof(t, m), KIND(it.m)); }
"#;

#[test]
fn constants_types_and_members_are_glibcs() {
    let ((includes, lines), mut body, mut record) = (headers(), String::new(), None);
    for line in lines.iter().filter(|line| !line.trim().starts_with("//")) {
        let is_public =
            |name: &str| !name.starts_with('_') || name.starts_with("_IO") && name != "_IO_FILE";
        match *line.split_whitespace().collect::<Vec<_>>() {
            ["#define", name, _, ..] if is_public(name) && !name.contains('(') => {
                body.extend(
                    (!NOT_CONSTANT.split(' ').any(|it| it == name))
                        .then(|| format!("VALUE({name})\n")),
                );
            }
            ["typedef" | "}", .., name]
                if name.ends_with(';') && is_public(last_name(name)) && name != "FILE;" =>
            {
                body += &format!("TYPE({})\n", last_name(name));
            }
            ["struct", name, "{"] => body += &format!("TYPE(struct {})\n", record.insert(name)),
            ["};"] => record = None,
            [_, ..] if let Some(record) = record => {
                body.extend(
                    line.split(',')
                        .map(|member| format!("MEMBER(struct {record}, {})\n", last_name(member))),
                );
            }
            _ => {}
        }
    }
    body += "MEMBER(div_t, rem) MEMBER(ldiv_t, rem) MEMBER(lldiv_t, rem) MEMBER(imaxdiv_t, rem)\n";
    let folder = Folder::with(&[(
        "a.c",
        &format!("{includes}{PRINTERS}int main(void) {{\n{body}}}\n"),
    )]);
    let ours = folder.glassc("run a.c").success();
    assert!(
        ours.contains("EOF = -1, int\n") && ours.contains("struct tm.tm_zone: at 48"),
        "{ours}"
    );
    if RV64.is_installed() {
        let glibcs = RV64.link_and_run(&folder, "a.c", "").success();
        let differing: Vec<_> = ours
            .lines()
            .zip(glibcs.lines())
            .filter(|(ours, glibcs)| ours != glibcs)
            .collect();
        assert_eq!(
            (differing, ours.lines().count()),
            (Vec::new(), glibcs.lines().count())
        );
    }
}

/// gcc refuses a second declaration with another type, and the linker a name that glibc lacks.
#[test]
fn functions_have_glibcs_types_and_symbols() {
    let ((mut text, lines), mut names) = (headers(), String::new());
    let starts_declaration = |line: &&String| {
        line.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    };
    for line in lines
        .iter()
        .filter(starts_declaration)
        .filter(|line| line.ends_with(");") && !line.contains("(*s"))
    {
        let name = last_name(line.split('(').next().unwrap());
        text += &format!("#undef {name}\n{line}\n");
        names += &format!("{name}, ");
    }
    assert!(
        names.contains(" snprintf,") && names.contains(" longjmp,"),
        "{names}"
    );
    if RV64.is_installed() {
        let folder = Folder::with(&[(
            "a.c",
            &format!("{text}void *all[] = {{{names}}};\nint main(void) {{}}\n"),
        )]);
        RV64.link_and_run(&folder, "a.c", "").success();
    }
}
