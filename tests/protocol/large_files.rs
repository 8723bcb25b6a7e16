//! Diagnostics after a change that affects much of a large file.

use crate::support::lsp::Client;

#[test]
fn the_functions_near_an_edit_get_their_diagnostics_first() {
    let padding = format!("{}\n", " ".repeat(200)).repeat(100);
    let function = |n| format!("int f{n}(void) {{\n{padding}return limit;\n}}\n");
    let functions: String = (0..10).map(function).collect();

    let mut client = Client::start(&[]);
    let mut document = client.open("a.c", &format!("int limit;\n{functions}"));
    assert!(client.marks(&document).is_empty());

    client.replace(&mut document, "limit", "renamed");
    assert_eq!(client.marks(&document), ["undeclared: limit"]);
    assert_eq!(client.marks(&document), ["undeclared: limit"; 10]);
}
