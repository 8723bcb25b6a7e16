//! Writes a variable of static storage. A run of zeros is one line, however long.
//!
//! ```before
//! int primes[1000] = {2, 3, 5};
//! ```
//! ```after
//!     .data
//!     .balign 4
//!     .globl  primes
//!     .type   primes, @object
//! primes:
//!     .word   2, 3, 5
//!     .zero   3988
//!     .size   primes, 4000
//! ```

use glassc_hir::typed::{AddressBase, Datum, DatumKind, Object};
use glassc_hir::{Target, Ty};

use super::directives::{Binding, INDENT, directive, private_name, symbol_header};
use super::values;

/// An object up to this size goes where the linker can reach it from `gp` in one instruction.
const SMALL_BYTES: u64 = 8;

/// The variable, followed by the strings to which it points.
pub fn object(object: &Object, binding: Binding, target: Target) -> Vec<String> {
    let name = &object.link;
    let mut lines = vec![section(object), directive(".balign", object.align.max(1))];
    lines.extend(symbol_header(name, binding, "object"));

    let mut strings = Strings::default();
    contents(object, target, &mut strings, &mut lines);
    lines.push(directive(".size", format_args!("{name}, {}", object.size)));

    if strings.count > 0 {
        lines.push(directive(".section", ".rodata"));
        lines.append(&mut strings.lines);
    }
    lines
}

/// The strings to which one variable points.
#[derive(Default)]
struct Strings {
    lines: Vec<String>,
    count: usize,
}

impl Strings {
    /// Adds a string, and returns its label.
    fn add(&mut self, owner: &str, bytes: &[u8]) -> String {
        let label = private_name(owner, self.count);
        self.count += 1;
        values::constant(&label, bytes, &mut self.lines);
        label
    }
}

/// The name of the section that suits a variable.
pub(crate) fn usual_section(object: &Object) -> &'static str {
    let is_all_zeros = object.data.is_empty();
    let is_constant = object.ty.is_const() && !object.ty.is_volatile();
    let is_address = |datum: &Datum| matches!(datum.kind, DatumKind::Address(_));

    if is_constant && !is_all_zeros {
        // The loader may have to write an address before the page becomes read-only.
        let has_address = object.data.iter().any(is_address);
        return if has_address {
            ".data.rel.ro"
        } else {
            ".rodata"
        };
    }

    match (object.size <= SMALL_BYTES, is_all_zeros) {
        (true, true) => ".sbss",
        (true, false) => ".sdata",
        (false, true) => ".bss",
        (false, false) => ".data",
    }
}

/// The directive that enters it.
fn section(object: &Object) -> String {
    match usual_section(object) {
        name @ (".bss" | ".data") => format!("{INDENT}{name}"),
        name @ ".rodata" => directive(".section", name),
        name @ ".sbss" => directive(".section", format_args!("{name},\"aw\",@nobits")),
        name => directive(".section", format_args!("{name},\"aw\"")),
    }
}

/// A variable of zeros that the linker merges with those of the same name in other files.
pub(crate) fn common_object(object: &Object) -> String {
    let Object {
        link, size, align, ..
    } = object;
    directive(
        ".comm",
        format_args!("{link}, {}, {}", size.max(&1), align.max(&1)),
    )
}

/// The object lists only its parts that are not zero, so each gap between them is zeros.
fn contents(object: &Object, target: Target, strings: &mut Strings, lines: &mut Vec<String>) {
    let mut end = 0;
    for run in object.data.chunk_by(continues_run) {
        let first = &run[0];
        values::zeros(first.offset - end, lines);

        let datum_bytes = match &first.kind {
            DatumKind::Number { bytes, .. } => {
                numbers(&object.ty, *bytes, run, lines);
                u64::from(*bytes)
            }
            DatumKind::Address(address) => {
                let (base, offset) = &**address;
                let label = match base {
                    AddressBase::Symbol(name) => name.to_string(),
                    AddressBase::String(bytes) => strings.add(&object.link, bytes),
                };
                lines.push(values::address(&label, *offset, target));
                target.word_bytes()
            }
        };
        end = first.offset + datum_bytes * run.len() as u64;
    }

    // Even an empty object has an address of its own.
    values::zeros(object.size.max(1).saturating_sub(end), lines);
}

/// Whether both are numbers of one size, with no gap between them.
fn continues_run(previous: &Datum, next: &Datum) -> bool {
    match (&previous.kind, &next.kind) {
        (
            DatumKind::Number { bytes, .. },
            DatumKind::Number {
                bytes: next_bytes, ..
            },
        ) => bytes == next_bytes && previous.offset + u64::from(*bytes) == next.offset,
        _ => false,
    }
}

/// Writes a run of numbers of `bytes` each, from an object of type `ty`.
fn numbers(ty: &Ty, bytes: u8, run: &[Datum], lines: &mut Vec<String>) {
    let numbers = run.iter().filter_map(|datum| match datum.kind {
        DatumKind::Number { bits, .. } => Some(bits),
        DatumKind::Address(_) => None,
    });

    let element = ty.innermost();
    if element.is_float() && element.size() == Some(bytes.into()) {
        lines.extend(numbers.map(|bits| values::float(bytes, bits)));
    } else {
        values::integers(bytes, &numbers.collect::<Vec<_>>(), lines);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use expect_test::expect;
    use glassc_hir::{Database, Dialect, Options, Target, Unit};

    use super::Binding;

    /// The assembly for the variables of a C file.
    fn variables(source: &str, target: Target) -> String {
        let db = &Database::default();
        let options = Options {
            dialect: Dialect::C,
            target,
            ..Options::default()
        };
        let unit = Unit::create(db, Arc::new(glassc_hir::decode(source.as_bytes())), options);

        let objects = glassc_hir::objects(db, unit).iter();
        let lines = objects.flat_map(|object| super::object(object, Binding::Global, target));
        lines.map(|line| line + "\n").collect()
    }

    #[test]
    fn example() {
        crate::doc_examples::check(file!(), |source| variables(source, Target::Rv64));
    }

    #[test]
    fn the_section_depends_on_size_contents_and_qualifiers() {
        for (source, section) in [
            ("long x;", ".section .sbss,\"aw\",@nobits"),
            ("long x = 1;", ".section .sdata,\"aw\""),
            ("char x[9];", ".bss"),
            ("char x[9] = {1};", ".data"),
            ("const int x = 1;", ".section .rodata"),
            ("const volatile int x = 1;", ".section .sdata,\"aw\""),
            ("char *const x = \"a\";", ".section .data.rel.ro,\"aw\""),
        ] {
            let assembly = variables(source, Target::Rv64);
            assert_eq!(assembly.lines().next().unwrap().trim(), section, "{source}");
        }
    }

    #[test]
    fn a_struct_has_padding_addresses_and_strings() {
        let source = r#"
            extern int array[];
            struct { char tag; short n; int *p; char *name; } x = {200, -2, array + 1, "hi"};"#;
        expect![[r#"
                .data
                .balign 4
                .globl  x
                .type   x, @object
            x:
                .byte   200
                .zero   1
                .half   -2
                .word   array+4
                .word   .L.data.x.0
                .size   x, 12
                .section .rodata
                .balign 4
            .L.data.x.0:
                .string "hi"
        "#]]
        .assert_eq(&variables(source, Target::Rv32));
    }

    #[test]
    fn floats_and_text_are_readable() {
        let source = r#"double x = 0.1; char text[8] = "word";"#;
        expect![[r#"
                .section .sdata,"aw"
                .balign 8
                .globl  x
                .type   x, @object
            x:
                .dword  0x3fb999999999999a  # 0.1
                .size   x, 8
                .section .sdata,"aw"
                .balign 1
                .globl  text
                .type   text, @object
            text:
                .ascii  "word"
                .zero   4
                .size   text, 8
        "#]]
        .assert_eq(&variables(source, Target::Rv64));
    }
}
