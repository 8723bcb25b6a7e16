//! Steps that change a variable together with its uses.
//!
//! ```text
//! int x = a + 1; return x * x;        →   return (a + 1) * (a + 1);     or   return 0 * 0;
//! int x; x = f();                     →   int x = f();
//! int m[2][3]; m[1][i] = 4;           →   int m[3]; m[i] = 4;
//! ```

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{Edit, FileRange, SyntaxKind, SyntaxNode};

use super::step::{Step, deletion, replacement, with_separator};
use super::tree::{Symbol, Tree, is_assigned, is_final_return, is_in_list, statement_of};

pub(super) fn steps(tree: &Tree) -> Vec<Step> {
    let mut steps = Vec::new();

    for symbol in &tree.symbols {
        for number in ["0", "1"] {
            steps.extend(erased(tree, symbol, number));
        }
        steps.extend(inlined(tree, symbol));
        steps.extend(without_initialiser(tree, symbol));
        steps.extend(
            symbol
                .uses
                .iter()
                .filter_map(|name| merged(tree, symbol, name)),
        );

        for dimension in 0..symbol.dimensions().len() {
            steps.extend(without_dimension(tree, symbol, dimension));
        }
    }

    for specifiers in tree.all::<ast::Specifiers>() {
        let range = tree.range(specifiers.syntax());
        let source = tree.source(specifiers.syntax());
        steps.push(Step::replacing(range, source.replace("const ", "")));
        steps.push(Step::replacing(range, source.replace("float", "int")));
    }
    steps
}

/// Deletes a variable or a function. Each use becomes `number`, or goes with its statement.
fn erased(tree: &Tree, symbol: &Symbol, number: &str) -> Option<Step> {
    let mut edits = vec![undeclared(tree, symbol)?];

    for name in &symbol.uses {
        let whole = whole_use(name);
        let is_statement = whole.parent()?.kind() == SyntaxKind::ExprStmt;
        if tree.is_number(&whole) && !is_assigned(&whole) && !is_statement {
            edits.push(replacement(tree.range(&whole), number));
        } else {
            edits.push(removed(tree, &statement_of(&whole)?)?);
        }
    }
    Some(Step::new(edits))
}

/// Puts a variable's first value in the place of each use.
fn inlined(tree: &Tree, symbol: &Symbol) -> Option<Step> {
    let value = tree.operand_source(symbol.definition()?.value()?.syntax());

    let mut edits = vec![undeclared(tree, symbol)?];
    for name in &symbol.uses {
        if is_assigned(name) {
            edits.push(removed(tree, &statement_of(name)?)?);
        } else {
            edits.push(replacement(tree.range(name), &value));
        }
    }
    Some(Step::new(edits))
}

fn without_initialiser(tree: &Tree, symbol: &Symbol) -> Option<Step> {
    Some(Step::deleting(after_declarator(tree, symbol)?))
}

/// If `name` is assigned to, makes that value the variable's first.
fn merged(tree: &Tree, symbol: &Symbol, name: &SyntaxNode) -> Option<Step> {
    let value = name.next_sibling().filter(|_| is_assigned(name))?;
    let initialiser = format!(" = {}", tree.source(&value));

    Some(Step::new([
        replacement(after_declarator(tree, symbol)?, initialiser),
        removed(tree, &statement_of(name)?)?,
    ]))
}

fn without_dimension(tree: &Tree, symbol: &Symbol, dimension: usize) -> Option<Step> {
    let dimensions = symbol.dimensions();
    let mut edits = vec![deletion(tree.range(&dimensions[dimension]))];

    if let Some(list) = symbol.definition().and_then(|definition| definition.list()) {
        let first = list.syntax().descendants().find_map(ast::Expr::cast);
        let first = first
            .as_ref()
            .map_or("0", |first| tree.source(first.syntax()));
        let initialiser = match dimensions.len() {
            1 => first.into(),
            _ => format!("{{{first}}}"),
        };
        edits.push(replacement(tree.range(list.syntax()), initialiser));
    }

    for name in &symbol.uses {
        let array = postfix_uses(name).nth(dimension)?;
        let element = postfix_uses(name).nth(dimension + 1)?;
        let end = tree.range(&element).end;
        edits.push(deletion(FileRange::new(tree.range(&array).end, end)));
    }
    Some(Step::new(edits))
}

/// For `m` in `m[i][j]`: `m`, `m[i]` and `m[i][j]`. For `f` in `f(x)`: `f` and `f(x)`.
fn postfix_uses(name: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    std::iter::successors(Some(name.clone()), |inner| {
        let outer = inner.parent().filter(|_| inner.prev_sibling().is_none())?;
        matches!(outer.kind(), SyntaxKind::IndexExpr | SyntaxKind::CallExpr).then_some(outer)
    })
}

fn whole_use(name: &SyntaxNode) -> SyntaxNode {
    postfix_uses(name)
        .last()
        .expect("the name itself comes first")
}

/// The place of `= value`, which is empty if there is no initialiser.
fn after_declarator(tree: &Tree, symbol: &Symbol) -> Option<FileRange> {
    let definition = symbol.definition()?;
    let start = tree.range(symbol.declarator.syntax()).end;
    Some(FileRange::new(start, tree.range(definition.syntax()).end))
}

/// Deletes a declarator, or its whole declaration if that has no other.
fn undeclared(tree: &Tree, symbol: &Symbol) -> Option<Edit> {
    let definition = symbol.definition()?;
    let owner = definition.syntax().parent()?;

    let siblings: Vec<_> = owner
        .children()
        .filter_map(ast::InitDeclarator::cast)
        .collect();
    if siblings.len() == 1 {
        return Some(deletion(tree.range(&owner)));
    }

    let position = siblings.iter().position(|sibling| *sibling == definition)?;
    let ranges = tree.ranges(siblings.iter().map(|sibling| sibling.syntax().clone()));
    Some(deletion(with_separator(&ranges, position..position + 1)))
}

fn removed(tree: &Tree, statement: &SyntaxNode) -> Option<Edit> {
    let rest = if is_in_list(statement) { "" } else { ";" };
    (!is_final_return(statement)).then(|| replacement(tree.range(statement), rest))
}
