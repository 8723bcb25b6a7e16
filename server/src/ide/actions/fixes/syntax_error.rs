//! Makes the edit that a diagnostic carries: the one that the parser assumed in order to go on
//! after a syntax error, or the one that mends a classic warning.
//!
//! ```before
//! int main(void) {
//!     return 0$0
//! }
//! ```
//! ```after
//! int main(void) {
//!     return 0;
//! }
//! ```

use glassc_hir::Diagnostic;
use glassc_syntax::Edit;
use glassc_syntax::SyntaxKind::{self, Block, RBrace, Semi};

use crate::ide::File;
use crate::ide::actions::change::{Change, insert};
use crate::ide::actions::effects::has_operator;
use crate::ide::actions::layout;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let mut edit = diagnostic.fix.clone()?;
    let title = title(&file.text()[edit.range], &edit.text);

    if edit.text == "}"
        && let Some(tidier) = brace_on_its_own_line(file, edit.range.start)
    {
        edit = tidier;
    }
    Some(Change::new(title, vec![edit]))
}

fn title(old: &str, new: &str) -> String {
    match (old, new) {
        ("", _) if new.trim_start().starts_with("case ") => "Add the missing cases".into(),
        ("", _) => format!("Insert `{new}`"),
        (_, "") => format!("Remove `{}`", old.escape_debug()),
        (_, " ") => "Use a plain space".into(),
        _ if SyntaxKind::keyword(new).is_some() => format!("Change to `{new}`"),
        _ => format!("Replace `{old}` with `{new}`"),
    }
}

/// Closes the block that is open at `offset` on a new line, indented like the line that opened it.
/// `None` if the block is written on one line, or if more code follows on this line.
fn brace_on_its_own_line(file: File, offset: u32) -> Option<Edit> {
    let text = file.text();
    let line = text.line_of(offset);
    let line_end = text.line(line).end;

    let previous = file.token_before(offset)?;
    let rest = text.get(offset as usize..line_end as usize)?.trim();
    let ends_line = rest.is_empty() || rest.starts_with("//");
    if !ends_line || !matches!(previous.kind(), Semi | RBrace) {
        return None;
    }

    let mut around = previous.parent_ancestors();
    let block = around.find(|node| node.kind() == Block && !has_operator(node, &[RBrace]))?;
    let opening_line = text.line_of(file.range_of(block.text_range()).start);
    if opening_line >= line {
        return None;
    }

    let opening = &text[text.line(opening_line)];
    let indentation = &opening[..opening.len() - opening.trim_start().len()];
    let new_line = [layout::line_ending(text), indentation, "}"].concat();
    Some(insert(line_end, new_line))
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::{applied, check_examples};

    #[test]
    fn example() {
        check_examples(file!(), "Insert `;`");
    }

    #[test]
    fn a_warning_carries_its_fix() {
        let program = "int f(int n) { if ($0n = 1) return n; return 0; }";
        let fixed = applied("Replace `=` with `==`", program).unwrap();
        assert!(fixed.contains("if (n == 1)"));
    }
}
