use super::build;
use crate::assembler::Code;
use crate::image::{Image, Place, SymbolKind, Xlen};

fn linked(first: &str, second: &str) -> Image {
    build(&[("a.s", first), ("b.s", second)], Xlen::Rv32).unwrap()
}

fn address(image: &Image, name: &str) -> u64 {
    image.symbol(name).unwrap().address
}

fn word(image: &Image, address: u64) -> u64 {
    let segment = image
        .segments
        .iter()
        .find(|it| it.addresses().contains(&address))
        .unwrap();
    let bytes = &segment.bytes[(address - segment.address) as usize..];
    u32::from_le_bytes(*bytes.first_chunk().unwrap()).into()
}

#[test]
fn a_local_name_hides_a_global_one() {
    let image = linked(
        ".data\nx: .word 1\np: .word x, y",
        ".data\n.globl x, y\nx: .word 2\ny: .word 3",
    );
    let pointers = address(&image, "p");

    assert_eq!(word(&image, word(&image, pointers)), 1);
    assert_eq!(word(&image, word(&image, pointers + 4)), 3);
}

#[test]
fn a_strong_definition_beats_a_weak_one_and_a_missing_weak_one_is_null() {
    let image = linked(
        ".data\n.weak x, none\nx: .word 1\np: .word x, none",
        ".data\n.globl x\nx: .word 2",
    );
    let pointers = address(&image, "p");

    assert_eq!(word(&image, word(&image, pointers)), 2);
    assert_eq!(word(&image, pointers + 4), 0);
    assert_eq!(image.imports, []);
}

#[test]
fn the_largest_common_variable_wins_and_takes_no_bytes() {
    let image = linked(".comm x, 4", ".comm x, 400000000, 8");

    assert_eq!(image.symbol("x").unwrap().size, 400_000_000);
    assert_eq!(image.segments[0].bytes, []);
}

#[test]
fn two_global_definitions_are_an_error() {
    let text = ".globl f\nf: ret";
    let errors = build(&[("a.s", text), ("b.s", text)], Xlen::Rv64).unwrap_err();

    assert_eq!(
        (errors[0].file, errors[0].diagnostic.code),
        (1, Code::Redefined)
    );
    assert_eq!(
        errors[0].diagnostic.message,
        "`f` is also defined in a.s, on line 2"
    );
}

#[test]
fn only_a_used_name_is_an_import() {
    let image = linked(
        ".globl unused\nmain: call putint",
        "\ncall getint\ncall putint",
    );
    let imports: Vec<_> = image
        .imports
        .iter()
        .map(|it| (&*it.name, it.place))
        .collect();

    assert_eq!(
        imports,
        [
            ("putint", Place { file: 0, line: 1 }),
            ("getint", Place { file: 1, line: 1 })
        ]
    );
    assert_eq!(
        image.import_at(image.imports[1].address + 4),
        Some(&image.imports[1])
    );
}

#[test]
fn constructors_run_by_priority_and_destructors_backwards() {
    let file = |name, suffix| {
        format!(
            "{name}: ret\n.section .init_array{suffix}\n.word {name}\n.section .fini_array{suffix}\n.word {name}"
        )
    };
    let image = linked(&file("late", ""), &file("early", ".00101"));
    let (early, late) = (address(&image, "early"), address(&image, "late"));

    assert_eq!(image.constructors, [early, late]);
    assert_eq!(image.destructors, [late, early]);
}

#[test]
fn a_function_without_a_size_reaches_to_the_next() {
    let image = linked("main: jal f\nloop: j loop\nf: li a0, 0x12345\n.L1: ret", "");
    let symbols: Vec<_> = image
        .symbols
        .iter()
        .map(|it| (&*it.name, it.kind, it.size))
        .collect();

    let (function, label) = (SymbolKind::Function, SymbolKind::Label);
    assert_eq!(
        symbols,
        [
            ("main", function, 8),
            ("loop", label, 0),
            ("f", function, 12)
        ]
    );
    assert_eq!(
        image.symbol_at(address(&image, "loop")).unwrap().name,
        "main"
    );
    assert_eq!(image.place_of(address(&image, "f") + 4).unwrap().line, 2);
}

#[test]
fn the_global_offset_table_holds_addresses_and_thread_offsets() {
    let variables = ".data\n.globl x, t\nx: .word 0\n.section .tdata\n.word 0\nt: .word 5";
    let image = linked(".option pic\nla a0, x\nla.tls.ie a1, t", variables);

    assert_eq!(word(&image, Image::DATA_START), address(&image, "x"));
    let offset = word(&image, Image::DATA_START + 4);
    assert_eq!(word(&image, image.thread_pointer.unwrap() + offset), 5);
}
