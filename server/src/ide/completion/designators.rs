//! Finds the struct or union whose member a designator names.
//!
//! ```text
//! struct box all[] = { { .size = { .| } } };      array → struct box → its member `size`
//! struct box one = { .corners[1].| };             struct box → `corners` → an element
//! ```
//!
//! The checker gives up on a half-typed initialiser, so this follows the syntax from the outside
//! in.

use glassc_hir::{Ty, TyKind};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::SyntaxNode;

use super::position::declared_type;
use crate::ide::File;

/// The type that `designator` selects a part of.
pub(super) fn type_before(file: File, designator: &SyntaxNode) -> Option<Ty> {
    let entry = designator.parent()?;
    let list = type_of_list(file, &entry.parent()?)?;
    follow_designators(list, &entry, designator)
}

/// The type of the object that a list in braces initialises.
fn type_of_list(file: File, list: &SyntaxNode) -> Option<Ty> {
    let parent = list.parent().filter(|_| list.kind() == InitList)?;
    match parent.kind() {
        InitDeclarator => declared_type(file, &parent),
        CompoundLiteral => type_of_literal(file, &parent),
        InitEntry => follow_designators(type_of_list(file, &parent.parent()?)?, &parent, list),
        InitList => part_by_position(&type_of_list(file, &parent)?, list),
        _ => None,
    }
}

fn type_of_literal(file: File, literal: &SyntaxNode) -> Option<Ty> {
    let (_, expr) = file.expr_of(literal)?;
    Some(expr.ty.clone())
}

/// The part of `ty` that is selected by the designators of `entry` that stand before `end`.
fn follow_designators(mut ty: Ty, entry: &SyntaxNode, end: &SyntaxNode) -> Option<Ty> {
    for designator in entry.children().take_while(|child| child != end) {
        ty = match (designator.kind(), ty.kind()) {
            (IndexDesignator, TyKind::Array(element, _)) => element.clone(),
            (FieldDesignator, _) => {
                let name = designator.last_token()?;
                let mut fields = ty.definition()?.named_fields().into_iter();
                let field = fields.find(|field| field.name.as_deref() == Some(name.text()))?;
                field.ty
            }
            _ => return None,
        };
    }
    Some(ty)
}

/// The part of `whole` that `element`, which has no designator, initialises.
fn part_by_position(whole: &Ty, element: &SyntaxNode) -> Option<Ty> {
    if let TyKind::Array(part, _) = whole.kind() {
        return Some(part.clone());
    }

    // A bit-field that only pads takes no initialiser.
    let fields = whole.definition()?.fields.iter();
    let fields = fields.filter(|field| field.name.is_some() || field.bits.is_none());

    for (sibling, field) in element.parent()?.children().zip(fields) {
        if sibling == *element {
            return Some(field.ty.clone());
        }

        // After a designator, or where braces are left out, the position says nothing.
        let fills_field =
            field.ty.is_scalar() || matches!(sibling.kind(), InitList | StringLiteral);
        if sibling.kind() == InitEntry || !fills_field {
            return None;
        }
    }
    None
}
