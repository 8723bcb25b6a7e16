//! Puts the value of an expression in its place. Then the code that computed it can go.
//!
//! To learn the value, the program is run with a *probe* around the expression:
//!
//! ```c
//! int probe_(int value) { putf("\n@probe %d\n", value); return value; }
//! int main() { int n = getint(); return probe_(n * 2) / 4; }
//! ```

use glassc_syntax::{FileRange, SyntaxKind};

use super::Oracle;
use super::expressions::replaceable;
use super::step::Step;
use super::tree::Tree;

const MARK: &str = "@probe ";

/// The outermost first.
pub(super) fn foldable(tree: &Tree) -> Vec<FileRange> {
    tree.ranges(replaceable(tree).filter(|node| node.kind() != SyntaxKind::Literal))
}

/// A step for the first value that the expression has, and one for its last.
pub(super) fn steps(text: &str, expression: FileRange, oracle: &dyn Oracle) -> Vec<Step> {
    // Nine digits tell any two floats apart.
    let mut probes = vec![("int", "%d")];
    if text.contains("float") {
        probes.push(("float", "%#.9g"));
    }

    let mut steps = Vec::new();
    for (ty, format) in probes {
        let output = oracle.output(&probed(text, expression, ty, format));
        let output = String::from_utf8_lossy(output.as_deref().unwrap_or_default());

        let mut values = output.lines().filter_map(|line| line.strip_prefix(MARK));
        let ends = [values.next(), values.next_back()].into_iter().flatten();
        steps.extend(ends.map(|value| Step::replacing(expression, literal(value))));
    }
    steps
}

fn probed(text: &str, expression: FileRange, ty: &str, format: &str) -> String {
    let report = format!(r#"putf("\n{MARK}{format}\n", value);"#);
    let probe = format!("{ty} probe_({ty} value) {{ {report} return value; }}\n");

    let call = format!("probe_({})", &text[expression.bytes()]);
    probe + &Step::replacing(expression, call).applied(text)
}

fn literal(value: &str) -> String {
    let is_plain_float = value.contains('.') && !value.contains('e');
    match value {
        "-2147483648" => "(-2147483647 - 1)".into(),
        _ if is_plain_float => format!(" {}", value.trim_end_matches('0')),
        _ => format!(" {value}"),
    }
}
