//! Texts that run, and texts with one mistake each.

use expect_test::expect;

use super::read;
use crate::doc_examples;
use crate::interpret::{End, Process, Streams};

/// The output, and the exit status or the code of the fault.
fn run(text: &str) -> (String, Result<i32, &'static str>) {
    let program = read(text).unwrap().link().unwrap();

    let mut output = Vec::new();
    let streams = Streams {
        input: &mut &b""[..],
        output: &mut output,
        errors: &mut std::io::sink(),
    };
    let end = match Process::new(&program, streams).run_for(10_000) {
        Some(End::Exit(status)) => Ok(status),
        Some(End::Fault(report)) => Err(report.fault.code()),
        None => panic!("it does not end"),
    };
    (String::from_utf8(output).unwrap(), end)
}

fn in_main(body: &str) -> String {
    format!(
        "decl @putint(i32)\nglobal @g = alloc [i32, 2], {{4, 5}}\nfun @main(): i32 {{\n%entry:\n{body}\n}}"
    )
}

#[test]
fn example() {
    let file = file!().replace("tests.rs", "mod.rs");
    doc_examples::check(&file, |text| read(text).unwrap().functions[0].to_string());
}

#[test]
fn block_parameters_are_set_all_at_once() {
    let swaps = in_main(
        "jump %loop(1, 2, 0)
        %loop(%a: i32, %b: i32, %i: i32):
          call @putint(%a)
          %j = add %i, 1
          %more = lt %j, 4
          br %more, %loop(%b, %a, %j), %end
        %end:
          ret %b",
    );
    assert_eq!(run(&swaps), ("1212".into(), Ok(1)));
}

#[test]
fn a_whole_array_can_be_loaded_and_stored() {
    let copies = in_main(
        "@copy = alloc [i32, 2]
        %all = load @g
        store {0, 9}, @g
        store %all, @copy
        %first = getelemptr @copy, 0
        %second = getptr %first, 1
        %value = load %second
        ret %value",
    );
    assert_eq!(run(&copies).1, Ok(5));
}

#[test]
fn arithmetic_is_that_of_a_32_bit_machine() {
    for (operation, result) in [
        ("add 2147483647, 1", i32::MIN),
        ("div -7, 2", -3),
        ("mod -7, 2", -1),
        ("shr -8, 1", 0x7fff_fffc),
        ("sar -8, 1", -4),
        ("gt -1, 0", 0),
    ] {
        let text = in_main(&format!("%0 = {operation}\ncall @putint(%0)\nret 0"));
        assert_eq!(run(&text).0, result.to_string(), "{operation}");
    }
}

#[test]
fn an_access_outside_its_variable_is_a_fault() {
    let text = in_main("%0 = getelemptr @g, 2\nstore 1, %0\nret 0");
    assert_eq!(run(&text).1, Err("out-of-bounds"));
}

#[test]
fn comments_and_line_ends_do_not_matter() {
    let text = in_main("// 注释\n/* two\nlines */ ret 3 //! name: value");
    assert_eq!(run(&text.replace('\n', "\r\n")).1, Ok(3));
}

#[test]
fn a_mistake_is_named_at_its_place() {
    let mistakes = [
        "%0 = add 1, 2",
        "ret 0\nret 1",
        "%0 = 1\nret %0",
        "%0 = add 1, 2\n%0 = add 3, 4\nret 0",
        "%a.1 = add 1, 2\nret 0",
        "@x = alloc i32\nret @x",
        "@g = alloc i32\nret 0",
        "%0 = getelemptr @g, 0\n%1 = getelemptr %0, 0\nret 0",
        "store {1}, @g\nret 0",
        "%0 = call @putint(1)\nret 0",
        "call @putint()\nret 0",
        "call @putch(1)\nret 0",
        "jump %entry",
        "jump %end",
        "ret",
        "br 1, %a, %b\n%a:\n%0 = add 1, 2\njump %b\n%b:\nret %0",
    ];

    let describe = |body: &str| {
        let text = in_main(body);
        let error = read(&text).err().expect(body).remove(0);
        let marked = &text[error.range.start as usize..error.range.end as usize];
        format!("{marked}: {}\n", error.message)
    };
    expect![[r#"
        %entry: the block `%entry` must end with a `br`, a `jump` or a `ret`
        ret: the block has ended with the `br`, `jump` or `ret` above; leave this out, or start a new block with a label
        1: Koopa IR has no copy; use `1` itself, or add 0 to it
        %0: this function already defines `%0`; each symbol is defined only once
        %a.1: `%a.1` is no symbol: a name as in C must follow the `@` or `%`, or a number the `%`
        @x: `@x` has the type `*i32`, but `i32` is needed; `load` it first
        @g: `@g` is a global variable, so no local symbol can have that name
        %0: `getelemptr` needs a pointer to an array, but `%0` has the type `*i32`; use `getptr`
        {1}: a list for `[i32, 2]` must have 2 items, and this has 1
        %0: `@putint` returns nothing; leave out `%0 =`
        @putint: `@putint` takes 1 argument, but gets 0
        @putch: no `fun` or `decl` above this line gives the function `@putch`
        %entry: nothing may jump to the first block of a function
        %end: this function has no block `%end`
        ret: `@main` must return a value of the type `i32`
        %0: `%0` is defined in `%a`, but a path gets here without going through that block
    "#]].assert_eq(&mistakes.map(describe).concat());
}

#[test]
fn a_text_that_is_cut_anywhere_gives_no_panic() {
    let text = in_main(
        "@a = alloc *[i32, 2]\nstore @g, @a\nbr 1, %b(2), %c\n%b(%n: i32):\nret %n\n%c:\nret 0",
    );
    assert!(read(&text).is_ok());

    let last_function = text.find("fun").unwrap();
    for end in last_function + 1..text.len() {
        assert!(read(&text[..end]).is_err(), "{}", &text[..end]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let text = format!("global @p = alloc {}i32, zeroinit", "*".repeat(100_000));
    let errors = read(&text).err().unwrap();
    assert_eq!(
        errors[0].message,
        "this is nested more than 256 levels deep"
    );
}
