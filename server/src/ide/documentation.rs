//! Finds the comment that documents a declaration, and turns it into Markdown.
//!
//! ```c
//! // The comment just above is taken first.
//! int width;
//! int height; // Without one, the comment at the end of the line is taken.
//! ```

use glassc_hir::{Item, Location, Symbol, SymbolKind};
use glassc_syntax::{FileRange, SyntaxKind, Text, tokenize};

use super::File;
use super::location::is_built_in;
use super::symbols::is_parameter;

/// A comment is looked for in so many lines above the declaration.
const MAX_LINES: u32 = 60;

pub(crate) fn of_symbol(file: File, symbol: &Symbol) -> Option<String> {
    let Some(place) = symbol.place else {
        let function = glassc_hir::library::find(&symbol.name)?;
        return Some(function.documentation.into());
    };
    let item = glassc_hir::item_by_id(file.db, file.unit, place.item)?;
    let name = Location::from(place.span(file.db, file.unit)?);

    // The comment at a parameter is about its function.
    if !is_parameter(symbol)
        && let Some(comment) = at(file, &name)
    {
        return Some(comment);
    }

    // A function's type may stand on the line above its name.
    let is_member = matches!(
        symbol.kind,
        SymbolKind::Field { .. } | SymbolKind::Enumerator
    );
    if symbol.scope.is_none()
        && !is_member
        && let Some(comment) = of_item(file, item)
    {
        return Some(comment);
    }

    // The first declaration of a function may be a bare prototype.
    if matches!(symbol.kind, SymbolKind::Function(_)) {
        let definition = file.definition_of(symbol)?;
        return of_item(file, definition);
    }
    None
}

fn of_item<'db>(file: File<'db>, item: Item<'db>) -> Option<String> {
    at(file, &Location::from(item.span(file.db)))
}

/// The documentation of what is declared at `location`.
pub(crate) fn at(file: File, location: &Location) -> Option<String> {
    let text = match &location.header {
        Some(header) => &header.text,
        None => file.text(),
    };

    let lines = comment_above(text, location.range.start)
        .or_else(|| comment_after(text, location.range.start))?;
    let lines: Vec<_> = lines.into_iter().map(without_comment_marks).collect();
    let comment = lines.join("\n");

    // The built-in headers are written in Markdown. A user's comment is plain text.
    match comment.trim() {
        "" => None,
        markdown if is_built_in(location) => Some(markdown.into()),
        plain => Some(escape(plain)),
    }
}

/// The lines of the comment that ends on the line above `offset`.
fn comment_above(text: &Text, offset: u32) -> Option<Vec<&str>> {
    let line = text.line_of(offset);
    let follows_statement =
        text[FileRange::new(text.line(line).start, offset)].contains([';', '}']);
    if follows_statement {
        return None;
    }

    let content = |number: u32| text[text.line(number)].trim();
    let upwards = (line.saturating_sub(MAX_LINES)..line).rev();

    let first = if content(line.checked_sub(1)?).ends_with("*/") {
        // A comment that starts after code belongs to that code.
        let mut openings = upwards.filter(|&number| content(number).contains("/*"));
        openings
            .next()
            .filter(|&number| content(number).starts_with("/*"))?
    } else {
        upwards
            .take_while(|&number| content(number).starts_with("//"))
            .last()?
    };
    Some((first..line).map(content).collect())
}

/// The comment at the end of the line that holds `offset`.
fn comment_after(text: &Text, offset: u32) -> Option<Vec<&str>> {
    let line = text[text.line(text.line_of(offset))].trim_end();
    let (kind, range) = tokenize(line).last()?;
    (kind == SyntaxKind::Comment).then(|| vec![&line[range]])
}

fn without_comment_marks(line: &str) -> &str {
    line.trim()
        .trim_start_matches(['/', '*', '!'])
        .trim_end_matches("**/")
        .trim_end_matches("*/")
        .trim()
}

/// Markdown that shows the text as it is, line by line.
pub(crate) fn escape(text: &str) -> String {
    const ALWAYS_SPECIAL: &str = r"\`*_[]<>&~|$";
    // These make a heading or a list. The last two do so after a number, as in `1.`.
    const SPECIAL_AT_START: &str = "#-+=.)";

    let mut escaped = String::with_capacity(text.len());
    let mut is_at_start = true;
    for character in text.chars() {
        if character == '\n' {
            // Two spaces at the end of a line keep the line break.
            escaped.push_str("  ");
        } else if ALWAYS_SPECIAL.contains(character)
            || (is_at_start && SPECIAL_AT_START.contains(character))
        {
            escaped.push('\\');
        }

        escaped.push(character);
        is_at_start = character == '\n' || (is_at_start && character.is_ascii_digit());
    }
    escaped
}

/// A block of C in Markdown.
pub(crate) fn code_block(code: &str) -> String {
    fenced("c", code)
}

/// A block in Markdown, with a fence that nothing inside it can close.
pub(crate) fn fenced(language: &str, code: &str) -> String {
    const SHORTEST_FENCE: usize = 3;

    let runs_of_backticks = code.split(|character| character != '`');
    let longest = runs_of_backticks.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(SHORTEST_FENCE.max(longest + 1));
    format!("{fence}{language}\n{code}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::of_symbol;
    use crate::ide::fixture::Fixture;

    fn documentation(program: &str) -> Option<String> {
        let fixture = Fixture::new(program);
        let file = fixture.file();
        of_symbol(file, file.occurrence_at(fixture.cursor()).unwrap().symbol)
    }

    #[test]
    fn the_comment_above_wins_over_the_one_after() {
        let both = documentation("// one\n// two\nint $0a; // three");
        assert_eq!(both.unwrap(), "one  \ntwo");
        assert_eq!(documentation("int $0a; // three").unwrap(), "three");
    }

    #[test]
    fn the_comment_of_a_neighbour_is_not_taken() {
        assert_eq!(documentation("int a; /* of a */\nint $0b;"), None);
        assert_eq!(documentation("// of f\nint f(int $0n);"), None);
    }
}
