//! A host that limits a process's memory, as a course's server or a grader may.

use serde_json::json;

use crate::support::{Folder, GLASSC, Outcome};

const PROGRAM: &str = "int main() { putint(6 * 7); return 0; }";

/// Runs glassc after `ulimit` with the flags in `limit`.
fn limited(folder: &Folder, limit: &str, arguments: &str, input: &str) -> Outcome {
    let script = format!(r#"ulimit {limit} && exec "$0" {arguments}"#);
    let mut command = folder.command("sh");
    Outcome::of(command.args(["-c", &script, GLASSC]), input.as_bytes())
}

fn nested(depth: usize) -> String {
    let open = "-(".repeat(depth);
    let close = ")".repeat(depth);
    format!("int main() {{ int n = getint(); return {open}n{close}; }}")
}

#[test]
fn every_command_works_in_a_gigabyte() {
    let folder = Folder::with(&[("a.sy", PROGRAM), ("a.out", "42\n0\n")]);

    for limit in ["-v 1000000", "-v 2500000", "-d 1000000"] {
        for command in [
            "check .",
            "compile -O2 a.sy",
            "show cfg a.sy",
            "test .",
            "fmt .",
        ] {
            limited(&folder, limit, command, "").success();
        }
        assert_eq!(limited(&folder, limit, "run a.sy", "").success(), "42");
    }
}

#[test]
fn the_server_starts_in_a_gigabyte() {
    let request =
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}});
    let request = request.to_string();
    let frame = format!("Content-Length: {}\r\n\r\n{request}", request.len());

    let outcome = limited(&Folder::with(&[]), "-v 1000000", "lsp", &frame);
    assert!(outcome.stdout.contains("hoverProvider"), "{outcome:?}");
}

#[test]
fn the_lower_nesting_limit_is_stated_and_can_be_reached() {
    let folder = Folder::with(&[("deep.sy", &nested(8000))]);

    let refusal = limited(&folder, "-v 1000000", "check deep.sy", "");
    let said = refusal.stdout + &refusal.stderr;
    assert_eq!(refusal.status, Some(1));
    assert!(
        said.contains("in the memory that `ulimit` allows"),
        "{said}"
    );

    let after = said.split("nests more than ").nth(1).unwrap();
    let limit: usize = after.split(' ').next().unwrap().parse().unwrap();
    assert!(limit >= 500, "{limit}");

    // The sign and the parenthesis are a level each.
    folder.write("deep.sy", nested(limit / 2 - 4));
    limited(&folder, "-v 1000000", "compile -O2 deep.sy", "").success();
}
