//! Matches the entries of a list in braces to the parts of an object (C17 6.7.9).
//!
//! Inner braces may be left out, and a designator may jump anywhere. So each list keeps a path of
//! cursors: one in its own aggregate, and one in each aggregate inside it that has no braces.
//!
//! ```text
//! int a[2][2] = {1, 2, [1][1] = 3};
//!
//! 1               path 0 0      `1` cannot initialise `a[0]`, so the path descends
//! 2               path 0 1      the innermost cursor has advanced
//! [1][1] = 3      path 1 1      a designator sets the whole path
//! ```

use super::Given;
use super::cursor::Cursor;
use crate::check::Checker;
use crate::surface::{self, Bounds, Designator, InitEntry};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Length, NodeId, Ty, TyKind};

/// The most values that one designator with ranges may set.
const MAX_RANGE: u64 = 1 << 20;

/// A list in braces that is being read.
pub(super) struct List {
    pub(super) given: Given,
    /// It is never empty.
    pub(super) path: Vec<Cursor>,
    /// Whether an entry too many has been reported.
    has_surplus: bool,
}

impl Checker<'_> {
    /// What a list in braces gives an object of type `ty`.
    pub(super) fn given_by_list(&mut self, ty: &Ty, entries: &[InitEntry], node: NodeId) -> Given {
        match entries {
            _ if ty.is_error() => {
                self.discard(entries);
                Given::nothing()
            }
            [] if ty.is_scalar() => {
                let message = format!("`{}` needs a value between these braces", ty.unqualified());
                self.report(Code::BadInitializer, node, message);
                Given::nothing()
            }
            [first, rest @ ..] if gives_whole(ty, first) => {
                let given = self.given(ty, &first.value);
                if let Some(surplus) = rest.first() {
                    self.report_entry_after_whole(ty, surplus);
                }
                self.discard(rest);
                given
            }
            _ => self.given_by_entries(ty, entries),
        }
    }

    /// The entries for the elements or members of an aggregate.
    fn given_by_entries(&mut self, whole: &Ty, entries: &[InitEntry]) -> Given {
        let mut list = List {
            given: Given::nothing(),
            path: vec![Cursor::new(whole.clone())],
            has_surplus: false,
        };

        for (position, entry) in entries.iter().enumerate() {
            if self.designate(&mut list.path, &entry.designators).is_none() {
                self.discard(&entries[position..]);
                break;
            }

            match entry.as_run() {
                Some(run) => self.add_run(&mut list, run, entry.value.node()),
                None => self.add_entry(&mut list, entry),
            }
        }
        list.given
    }

    /// Gives an entry to the part that the list has come to.
    pub(super) fn add_entry(&mut self, list: &mut List, entry: &InitEntry) {
        let List { given, path, .. } = list;

        if let Some(part) = self.given_by_entry(path, entry) {
            self.set_part(given, path, &part, entry.value.node());
            if let Some(innermost) = path.last_mut() {
                innermost.advance();
            }
        } else if !list.has_surplus {
            list.has_surplus = true;
            self.report_surplus(&path[path.len() - 1].whole, entry);
        }

        for cursor in path {
            cursor.end_range();
        }
    }

    /// Moves `path` to the part that takes the entry, and checks the entry for that part. `None` if
    /// no part is left.
    fn given_by_entry(&mut self, path: &mut Vec<Cursor>, entry: &InitEntry) -> Option<Given> {
        // Leave the inner aggregates that are full.
        while path.len() > 1 && path.last_mut()?.current().is_none() {
            path.pop();
            path.last_mut()?.advance();
        }

        let surface::Initializer::Expr(expr) = &entry.value else {
            let Some(part) = path.last_mut()?.current() else {
                self.discard(std::slice::from_ref(entry));
                return None;
            };
            return Some(self.given(&part, &entry.value));
        };

        // A value without braces descends until it fits.
        let value = self.expr(expr);
        loop {
            let part = path.last_mut()?.current()?;
            if self.fills_part(value, &part) {
                return Some(self.given_by_value(&part, value));
            }
            path.push(Cursor::new(part));
        }
    }

    /// Whether `value` is for all of `part`, and not for its first element or member.
    fn fills_part(&self, value: ExprId, part: &Ty) -> bool {
        let value = &self.body[value];
        match part.kind() {
            TyKind::Array(..) => {
                is_array_of_integers(part) && matches!(value.kind, ExprKind::String(_))
            }
            TyKind::Record(..) => value.ty.matches_unqualified(part),
            _ => true,
        }
    }

    /// Puts `part` at each place in `whole` that `path` selects.
    fn set_part(&mut self, whole: &mut Given, path: &[Cursor], part: &Given, node: NodeId) {
        let copies = path
            .iter()
            .map(Cursor::selected)
            .fold(1, u64::saturating_mul);
        if copies > 1 && copies.saturating_mul(part.weight()) > MAX_RANGE {
            let message = format!("a range may set at most {MAX_RANGE} values");
            self.report(Code::TooLarge, node, message);
            return;
        }

        // In `{a, [0].y = 3}`, gcc forgets the rest of `a` if it is copied when the program runs.
        // It keeps the rest of a constant, which the tree cannot do.
        let lost = whole.set(path, part);
        if self.in_static_initializer && lost.is_some_and(|lost| self.is_constant_object(lost)) {
            let message = "replacing a part of a struct that is copied from a `const` variable \
                is not supported";
            self.report(Code::Unsupported, node, message);
        }
    }

    /// Moves `path` to the designated part. `None` after an error.
    fn designate(&mut self, path: &mut Vec<Cursor>, designators: &[Designator]) -> Option<()> {
        for (position, designator) in designators.iter().enumerate() {
            if position == 0 {
                path.truncate(1);
            } else {
                descend(path)?;
            }

            let ty = path.last()?.whole.clone();
            match designator {
                _ if ty.is_error() => return None,
                Designator::Index(bounds) => self.select_elements(path.last_mut()?, bounds)?,
                Designator::Field(name) => {
                    // Anonymous members may lie on the way.
                    for (depth, step) in self.field_path(&ty, name)?.iter().enumerate() {
                        if depth > 0 {
                            descend(path)?;
                        }
                        path.last_mut()?.select_one(step.position.into());
                    }
                }
            }
        }
        Some(())
    }

    /// `[index]`, or GNU C's `[first ... last]`. `None` after an error.
    fn select_elements(&mut self, array: &mut Cursor, bounds: &Bounds) -> Option<()> {
        let (first, last) = self
            .constant_bounds(bounds, "a designator's index")?
            .into_inner();
        let length = match array.whole.kind() {
            TyKind::Array(_, Length::Known(length)) => i128::from(*length),
            TyKind::Array(..) => i32::MAX.into(),
            _ => 0,
        };

        if first < 0 || last < first || last >= length {
            let message = format!("`{}` has no element with this index", array.whole);
            self.report(Code::BadInitializer, bounds.first.node, message);
            return None;
        }
        if last - first >= MAX_RANGE.into() {
            let message = format!("a range may set at most {MAX_RANGE} elements");
            self.report(Code::TooLarge, bounds.first.node, message);
            return None;
        }

        array.select(first as u64, last as u64);
        Some(())
    }

    /// Checks entries that initialise nothing, for their own errors and names.
    fn discard(&mut self, entries: &[InitEntry]) {
        let nowhere = self.types.error.clone();

        // Surplus values are only a warning, so the error type must not mark the body as flawed.
        let is_flawed = self.body.is_flawed;
        for entry in entries {
            match entry.as_run() {
                Some(run) => run.entries().for_each(|number| self.discard(&[number])),
                None => drop(self.given(&nowhere, &entry.value)),
            }
        }
        self.body.is_flawed = is_flawed;
    }

    fn report_surplus(&mut self, ty: &Ty, first: &InitEntry) {
        let message = format!("there are too many values for `{}`", ty.unqualified());
        self.warn_in_c(Code::BadInitializer, first.value.node(), message);
    }

    fn report_entry_after_whole(&mut self, ty: &Ty, surplus: &InitEntry) {
        if ty.is_scalar() {
            self.report_surplus(ty, surplus);
        } else {
            let message = format!("the string before this gives all of `{}`", ty.unqualified());
            self.report(Code::BadInitializer, surplus.value.node(), message);
        }
    }
}

/// Whether the first entry is for the whole object, as in `int a = {1}` and `char s[] = {"ab"}`.
fn gives_whole(ty: &Ty, first: &InitEntry) -> bool {
    let is_string = match &first.value {
        surface::Initializer::Expr(expr) => matches!(expr.kind, surface::ExprKind::String(_)),
        surface::Initializer::List(..) => false,
    };
    first.designators.is_empty() && (ty.is_scalar() || (is_string && is_array_of_integers(ty)))
}

/// Adds a cursor at the start of the part that `path` selects.
fn descend(path: &mut Vec<Cursor>) -> Option<()> {
    let part = path.last_mut()?.current()?;
    path.push(Cursor::new(part));
    Some(())
}

fn is_array_of_integers(ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Array(element, _) if element.is_integer())
}
