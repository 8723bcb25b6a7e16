//! `__FILE__` and its kin spell a path as the command line and the `#include` did.

use crate::support::Folder;

const SHOW: &str =
    "printf(\"%s %s %s %d\\n\", __FILE__, __FILE_NAME__, __BASE_FILE__, __INCLUDE_LEVEL__);\n";

#[test]
fn a_path_keeps_the_folder_that_it_was_named_with() {
    let main = format!(
        "#include <stdio.h>\nint main(void) {{\n{SHOW}#include \"../top.h\"\n#include <deep/list.h>\n}}\n"
    );
    let list = format!("{SHOW}#include \"node.h\"\n");
    let folder = Folder::with(&[
        ("src/main.c", &main),
        ("top.h", SHOW),
        ("lib/deep/list.h", &list),
        ("lib/deep/node.h", SHOW),
    ]);

    let wanted = "\
./src/main.c main.c ./src/main.c 0
./src/../top.h top.h ./src/main.c 1
./lib/deep/list.h list.h ./src/main.c 1
./lib/deep/node.h node.h ./src/main.c 2
";
    assert_eq!(
        folder
            .glassc("run ./src/main.c -I absent -I ./lib/")
            .success(),
        wanted
    );
}

#[test]
fn a_failed_assertion_names_the_path() {
    let folder = Folder::with(&[(
        "src/main.c",
        "#include <assert.h>\nint main(void) { assert(0); }\n",
    )]);

    let assembly = folder.glassc("compile src/main.c").success();
    assert!(assembly.contains("\"src/main.c"), "{assembly}");
}
