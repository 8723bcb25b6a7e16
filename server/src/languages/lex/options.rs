//! The `%option`s of flex 2.6. Most of them change only the C code that flex writes.
//!
//! ```text
//! %option noyywrap case-insensitive prefix="calc"
//! ```

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use super::tree::{Kind, Node, Token, own_tokens};
use crate::languages::Diagnostic;
use crate::suggestion;

/// Each is turned off by a `no` before it.
const SWITCHES: &str = "7bit 8bit align always-interactive array backup batch \
    bison-bridge bison-locations c++ case-insensitive case-sensitive caseful caseless debug default \
    ecs fast full input interactive lex-compat line main meta-ecs never-interactive perf-report \
    pointer posix-compat read reentrant reject stack stdinit stdout tables-verify unistd unput \
    verbose warn yy_pop_state yy_push_state yy_scan_buffer yy_scan_bytes yy_scan_string \
    yy_top_state yyalloc yyfree yyget_debug yyget_extra yyget_in yyget_leng yyget_lineno \
    yyget_lloc yyget_lval yyget_out yyget_text yylineno yymore yyrealloc yyset_debug yyset_extra \
    yyset_in yyset_lineno yyset_lloc yyset_lval yyset_out yywrap";

/// Each takes a text in quotes.
const SETTINGS: &str = "extra-type header header-file outfile prefix tables-file yyclass";

/// flex refuses a file with both options of a pair.
const CONFLICTS: [[&str; 2]; 15] = [
    ["c++", "bison-bridge"],
    ["c++", "fast"],
    ["c++", "lex-compat"],
    ["c++", "reentrant"],
    ["fast", "full"],
    ["fast", "interactive"],
    ["fast", "lex-compat"],
    ["fast", "meta-ecs"],
    ["fast", "reject"],
    ["full", "interactive"],
    ["full", "lex-compat"],
    ["full", "meta-ecs"],
    ["full", "reject"],
    ["lex-compat", "bison-bridge"],
    ["lex-compat", "reentrant"],
];

/// The options that change what a lexer matches, or what it may contain.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Options {
    pub(super) ignores_case: bool,
    pub(super) is_lex_compatible: bool,
    /// `ab{2}` is `abab`, as in the old lex and in POSIX.
    pub(super) counts_whole_series: bool,
    pub(super) has_seven_bits: bool,
    /// Text that no rule matches stops the scanner, and is not copied to the output.
    pub(super) has_no_default_rule: bool,
    /// The place of `full` or `fast`. Their tables cannot go back to an earlier match.
    pub(super) full_tables: Option<FileRange>,
}

/// The options that are on, each with its place.
type Chosen = FxHashMap<&'static str, FileRange>;

pub(super) fn read(text: &str, root: &Node, diagnostics: &mut Vec<Diagnostic>) -> Options {
    let mut chosen = Chosen::from_iter([("default", FileRange::default())]);
    for line in root.children().filter(|node| node.kind() == Kind::Options) {
        let has_mistake = own_tokens(&line, Kind::Skipped).next().is_some();
        if let Err(mistake) = read_line(text, &line, &mut chosen)
            && !has_mistake
        {
            diagnostics.push(mistake);
        }
    }
    diagnostics.extend(conflict(&chosen));

    let is_on = |name| chosen.contains_key(name);
    let full_tables = chosen.get("full").or(chosen.get("fast")).copied();
    Options {
        ignores_case: is_on("caseless"),
        is_lex_compatible: is_on("lex-compat"),
        counts_whole_series: is_on("lex-compat") || is_on("posix-compat"),
        has_seven_bits: !is_on("8bit")
            && (is_on("7bit") || (full_tables.is_some() && !is_on("ecs"))),
        has_no_default_rule: !is_on("default"),
        full_tables,
    }
}

fn read_line(text: &str, line: &Node, chosen: &mut Chosen) -> Result<(), Diagnostic> {
    let children = line.children_with_tokens();
    let tokens = children.filter_map(|child| child.into_token().map(Token::from));
    let mut tokens = tokens.filter(|token| !token.kind.is_trivia()).skip(1);

    while let Some(Token { range, .. }) = tokens.next() {
        let written = text[range].to_ascii_lowercase();
        let name = written.trim_start_matches("no");
        let is_on = (written.len() - name.len()).is_multiple_of(2 * "no".len());
        let find = |list: &'static str| list.split(' ').find(|known| *known == name);

        if let Some(switch) = find(SWITCHES) {
            set(chosen, switch, is_on, range);
        } else if let Some(setting) = find(SETTINGS) {
            let kinds = tokens.by_ref().take(2).map(|token| token.kind);
            if !kinds.eq([Kind::Sign, Kind::Value]) {
                let message = format!("this option needs a value in quotes: `{setting}=\"…\"`");
                return Err(Diagnostic::new(Code::Syntax, range, message));
            }
        } else {
            return Err(unknown(&text[range], range));
        }
    }
    Ok(())
}

/// Several switches are other names for one, or for its opposite.
fn set(chosen: &mut Chosen, switch: &'static str, is_on: bool, range: FileRange) {
    let (name, is_on) = match switch {
        "case-insensitive" => ("caseless", is_on),
        "case-sensitive" | "caseful" => ("caseless", !is_on),
        "always-interactive" => ("interactive", is_on),
        "batch" | "never-interactive" => ("interactive", !is_on),
        "bison-locations" if is_on => ("bison-bridge", true),
        _ => (switch, is_on),
    };

    if name == "full" || name == "fast" {
        chosen.retain(|name, _| !name.ends_with("ecs"));
    }
    if is_on {
        chosen.insert(name, range);
    } else {
        chosen.remove(name);
    }
}

fn unknown(name: &str, range: FileRange) -> Diagnostic {
    let mut message = format!("flex has no option `{name}`");
    let known = all_spellings();
    if let Some(similar) = suggestion::closest(name, known.iter().map(String::as_str)) {
        message += &format!("; did you mean `{similar}`?");
    }
    Diagnostic::new(Code::Syntax, range, message)
}

/// Every option, and each switch with its `no` too.
pub(super) fn all_spellings() -> Vec<String> {
    let plain = SWITCHES.split(' ').chain(SETTINGS.split(' '));
    let negated = SWITCHES.split(' ').map(|switch| format!("no{switch}"));
    plain.map(String::from).chain(negated).collect()
}

fn conflict(chosen: &Chosen) -> Option<Diagnostic> {
    CONFLICTS.iter().find_map(|[one, other]| {
        let range = chosen.get(one)?.max(chosen.get(other)?);
        let message = format!("flex does not take the options `{one}` and `{other}` together");
        Some(Diagnostic::new(Code::Syntax, *range, message))
    })
}
