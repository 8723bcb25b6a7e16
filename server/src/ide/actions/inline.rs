//! Replaces a variable that never changes by its initialiser, where that cannot change what the program does.

use glassc_hir::{Role, SymbolKind};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{SyntaxNode, TreeRange, ast};

use super::effects::{self, has_effects, has_operator, is_effect, is_expr, is_place};
use super::{Change, edit, layout};
use crate::ide::File;
use crate::ide::symbols::{Occurrence, is_same};

/// The check of each use looks at the whole function.
const MAX_USES: usize = 200;

pub(super) fn variable(file: File, offset: u32) -> Option<Change> {
    let Occurrence { symbol, item, .. } = file.occurrence_at(offset)?;
    let is_variable = matches!(
        symbol.kind,
        SymbolKind::Local {
            is_parameter: false,
            ..
        }
    ) && symbol.ty.is_scalar()
        && !symbol.ty.is_volatile();
    let occurrences = Some(symbol)
        .filter(|_| is_variable && !item.has_syntax_errors(file.db))
        .map(|it| file.occurrences_of(it))?;
    let (definitions, uses): (Vec<_>, Vec<_>) =
        occurrences.into_iter().partition(Occurrence::declares);
    let declarator = file
        .node_of(definitions.first()?)?
        .ancestors()
        .find(|it| it.kind() == InitDeclarator)?;
    let (value, declaration) = (declarator.children().find(is_expr)?, declarator.parent()?);
    let read = |it: &Occurrence| {
        file.node_of(it).filter(|node| {
            it.role == Role::Read && !is_place(node) && file.plain_range(node).is_some()
        })
    };
    let uses = uses
        .iter()
        .map(read)
        .collect::<Option<Vec<_>>>()
        .filter(|it| (1..=MAX_USES).contains(&it.len()))?;
    let keeps_behaviour = match &uses[..] {
        _ if uses
            .iter()
            .any(|it| declaration.text_range().contains_range(it.text_range())) =>
        {
            false
        }
        _ if !has_effects(file, &value) => stays_the_same(file, item, &value, &uses)?,
        [only] => {
            let statement = effects::evaluated_first_by(only).filter(|it| {
                declarator.next_sibling().is_none() && it.prev_sibling() == Some(declaration)
            })?;
            !effects::reads_before(file, only, &statement)
        }
        _ => false,
    };
    let is_exact = file.expr_of(&value)?.1.ty.matches_unqualified(&symbol.ty);
    if !keeps_behaviour || (!is_exact && (file.is_sysy() || symbol.ty.to_string().contains('{'))) {
        return None;
    }

    let whole = &file.text()[file.plain_range(&value)?];
    let is_atom = matches!(
        value.kind(),
        Literal | NameRef | ParenExpr | CallExpr | IndexExpr | MemberExpr | StringLiteral
    );
    let grouped = if is_atom {
        whole.to_owned()
    } else {
        format!("({whole})")
    };
    let mut edits = vec![layout::remove_declarator(file, &declarator)?];
    for place in &uses {
        let text = match place.parent()? {
            parent
                if !is_exact
                    && matches!(
                        parent.kind(),
                        IndexExpr | MemberExpr | CallExpr | SizeofExpr
                    ) =>
            {
                format!("(({}){grouped})", symbol.ty)
            }
            _ if !is_exact => format!("({}){grouped}", symbol.ty),
            parent if stands_bare(&value, place, &parent) => whole.into(),
            _ => grouped.clone(),
        };
        edits.push(edit(file.plain_range(place)?, text));
    }
    Some((format!("Inline `{}`", symbol.name), edits))
}

/// Whether `value` binds tightly enough to stand at `place` without parentheses.
fn stands_bare(value: &SyntaxNode, place: &SyntaxNode, parent: &SyntaxNode) -> bool {
    let precedence = |node: &SyntaxNode| {
        ast::token_kinds(node)
            .next()
            .and_then(|it| it.precedence())
            .filter(|_| node.kind() == ChainExpr)
    };
    match parent.kind() {
        ChainExpr => {
            precedence(value) > precedence(parent)
                || (precedence(value) == precedence(parent) && place.prev_sibling().is_none())
        }
        IndexExpr => place.prev_sibling().is_some(),
        kind => matches!(
            kind,
            ArgList
                | AssignExpr
                | InitDeclarator
                | InitList
                | ReturnStmt
                | Condition
                | ParenExpr
                | ExprStmt
        ),
    }
}

/// Whether `value`, which has no side effects, would give the same at each use as where it stands.
fn stays_the_same<'db>(
    file: File<'db>,
    item: glassc_hir::Item<'db>,
    value: &SyntaxNode,
    uses: &[SyntaxNode],
) -> Option<bool> {
    let function = value.ancestors().find(|it| it.kind() == FunctionDef)?;
    // A loop that evaluates `value` anew each time round needs no care.
    let repeats = |it: &SyntaxNode| {
        let has_value = it.children().any(|body| {
            body.kind() != ForInit && body.text_range().contains_range(value.text_range())
        });
        matches!(it.kind(), WhileStmt | DoStmt | ForStmt) && !has_value
    };
    let end = uses
        .iter()
        .map(|it| {
            it.ancestors()
                .filter(repeats)
                .last()
                .unwrap_or(it.clone())
                .text_range()
                .end()
        })
        .max()?;
    let between = TreeRange::new(value.text_range().end(), end);
    let effects: Vec<_> = function
        .descendants()
        .filter(|it| is_effect(it) && between.contains_range(it.text_range()))
        .collect();
    let all: Vec<_> = file
        .occurrences_in(item)
        .filter_map(|it| Some((file.node_of(&it)?, it)))
        .collect();
    let mut reads_memory = value.descendants().any(|it| {
        matches!(it.kind(), IndexExpr | MemberExpr)
            || (it.kind() == PrefixExpr && has_operator(&it, &[Star]))
    });
    let has_address = |it: &SyntaxNode| {
        effects::with_parentheses(it)
            .parent()
            .is_some_and(|it| it.kind() == PrefixExpr && has_operator(&it, &[Amp]))
    };
    let is_private = |symbol: &glassc_hir::Symbol| {
        matches!(symbol.kind, SymbolKind::Local { .. })
            && !all
                .iter()
                .any(|(node, it)| is_same(it.symbol, symbol) && has_address(node))
    };
    let assigned = |effect: &SyntaxNode| {
        let target = effect
            .first_child()
            .filter(|it| it.kind() == NameRef && effect.kind() != CallExpr)?;
        all.iter()
            .find(|(node, _)| *node == target)
            .map(|(_, it)| it.symbol)
    };
    for (node, operand) in all
        .iter()
        .filter(|(node, _)| value.text_range().contains_range(node.text_range()))
    {
        let is_hidden_at = |place: &SyntaxNode| {
            let visible = file.visible_after(place.first_token().as_ref());
            visible
                .iter()
                .find(|it| it.name == operand.symbol.name && it.kind != SymbolKind::Tag)
                .is_some_and(|it| !is_same(it, operand.symbol))
        };
        let is_assigned = effects
            .iter()
            .any(|it| assigned(it).is_some_and(|it| is_same(it, operand.symbol)));
        if is_assigned || (node.kind() == NameRef && uses.iter().any(is_hidden_at)) {
            return Some(false);
        }
        reads_memory |=
            node.kind() == NameRef && operand.symbol.value.is_none() && !is_private(operand.symbol);
    }
    let stores = effects
        .iter()
        .any(|it| !assigned(it).is_some_and(|it| is_private(it)));
    Some(!((reads_memory && stores) || function.descendants().any(|it| it.kind() == GotoStmt)))
}
