//! Initialisers: matches values to the parts of an object, through flat, nested and designated lists (C17 6.7.9).
//!
//! Each list keeps a path of cursors: its own aggregate, then those inside it whose braces are left out. In
//! `int a[2][2] = {1, 2, [1][1] = 3}` the three values go to the paths `0 0`, `0 1` and `1 1`.

use std::rc::Rc;

use super::Checker;
use super::conversions::Use;
use super::given::{Cursor, Given};
use crate::surface::{self, Bounds, Designator, InitEntry};
use crate::typed::{ExprId, ExprKind, Initializer};
use crate::{Code, Length, NodeId, Ty, TyKind, Value};

/// The most values that one designator with ranges may set.
const MAX_RANGE: u64 = 1 << 20;

/// An object with its initialiser.
pub(super) struct Initialized {
    /// The initialiser may have settled an array's length.
    pub(super) ty: Ty,
    pub(super) initializer: Initializer,
    /// The bytes that the values of a flexible array member add to the type's size.
    pub(super) tail: u64,
}

fn is_array_of_integers(ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Array(element, _) if element.is_integer())
}

impl Checker<'_> {
    pub(super) fn initializer(&mut self, ty: &Ty, written: &surface::Initializer) -> Initialized {
        if let surface::Initializer::List(node, entries) = written
            && ty.is_scalar()
            && entries.len() == 1
        {
            self.not_sysy(*node, "braces around the value of a scalar");
        }

        let given = self.given(ty, written);
        self.laid_out(ty, &given, written.node())
    }

    /// Gives each value its offset.
    pub(super) fn laid_out(&mut self, ty: &Ty, given: &Given, node: NodeId) -> Initialized {
        let ty = match ty.kind() {
            TyKind::Array(element, Length::Unknown) => {
                let length = Length::Known(given.length());
                self.array_of(element.clone(), Some(length), node, node)
            }
            _ => ty.clone(),
        };

        let mut parts = Vec::new();
        let tail = self.tail(&ty, given, node);
        if tail.is_some() {
            given.flatten(&ty, 0, &mut parts);
        }

        Initialized {
            ty,
            initializer: Initializer { parts },
            tail: tail.unwrap_or(0),
        }
    }

    /// The bytes that a flexible array member needs. `None` if the object cannot have them.
    fn tail(&mut self, ty: &Ty, given: &Given, node: NodeId) -> Option<u64> {
        let mut tails = Vec::new();
        given.find_tails(ty, true, &mut tails);

        let problem = match &tails[..] {
            [] => return Some(0),
            _ if !self.in_static_initializer => {
                "only a global or `static` variable can give values to a flexible array member"
            }
            [only] if only.is_last => {
                let size = ty.size().unwrap_or(0).saturating_add(only.bytes);
                return self.fits_size_limit(size, node).then_some(only.bytes);
            }
            _ => "a flexible array member has room for values only at the end of the variable",
        };
        self.report(Code::BadInitializer, node, problem);
        None
    }

    /// What `written` gives an object of type `ty`.
    pub(super) fn given(&mut self, ty: &Ty, written: &surface::Initializer) -> Given {
        match written {
            surface::Initializer::List(node, entries) => self.given_by_list(ty, entries, *node),
            surface::Initializer::Expr(expr) => {
                let value = self.expr(expr);
                self.given_by_value(ty, value)
            }
        }
    }

    fn given_by_list(&mut self, ty: &Ty, entries: &[InitEntry], node: NodeId) -> Given {
        let gives_whole = |entry: &InitEntry| {
            let is_string = matches!(&entry.value, surface::Initializer::Expr(expr)
                if matches!(expr.kind, surface::ExprKind::String(_)));
            entry.designators.is_empty()
                && (ty.is_scalar() || (is_string && is_array_of_integers(ty)))
        };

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
            [first, rest @ ..] if gives_whole(first) => {
                let given = self.given(ty, &first.value);
                match rest.first() {
                    Some(surplus) if ty.is_scalar() => self.report_surplus(ty, surplus),
                    Some(surplus) => {
                        let message =
                            format!("the string before this gives all of `{}`", ty.unqualified());
                        self.report(Code::BadInitializer, surplus.value.node(), message);
                    }
                    None => {}
                }
                self.discard(rest);
                given
            }
            _ => self.given_by_entries(ty, entries),
        }
    }

    /// Checks entries that initialise nothing, for their own errors and names.
    fn discard(&mut self, entries: &[InitEntry]) {
        let nowhere = self.types.error.clone();
        let is_flawed = self.body.is_flawed;
        for entry in entries {
            self.given(&nowhere, &entry.value);
        }
        self.body.is_flawed = is_flawed;
    }

    fn report_surplus(&mut self, ty: &Ty, first: &InitEntry) {
        let message = format!("there are too many values for `{}`", ty.unqualified());
        self.strict(Code::BadInitializer, first.value.node(), message);
    }

    fn given_by_entries(&mut self, whole: &Ty, entries: &[InitEntry]) -> Given {
        let mut given = Given::nothing();
        let mut path = vec![Cursor::new(whole.clone())];
        let mut has_surplus = false;

        for (position, entry) in entries.iter().enumerate() {
            if self.designate(&mut path, &entry.designators).is_none() {
                self.discard(&entries[position..]);
                break;
            }

            if let Some(part) = self.given_by_entry(&mut path, entry) {
                self.set_part(&mut given, &path, &part, entry.value.node());
                path.last_mut().map(Cursor::advance);
            } else if !has_surplus {
                has_surplus = true;
                let full = path.last().map_or(whole, |cursor| &cursor.whole);
                self.report_surplus(full, entry);
            }

            for cursor in &mut path {
                cursor.end_range();
            }
        }
        given
    }

    /// Moves `path` to the part that takes the entry, and checks the entry for it. `None` if no part is left.
    fn given_by_entry(&mut self, path: &mut Vec<Cursor>, entry: &InitEntry) -> Option<Given> {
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
            let fits = match part.kind() {
                TyKind::Array(..) => {
                    is_array_of_integers(&part)
                        && matches!(self.body[value].kind, ExprKind::String(_))
                }
                TyKind::Record(..) => self.body[value].ty.matches_unqualified(&part),
                _ => true,
            };
            if fits {
                return Some(self.given_by_value(&part, value));
            }
            path.push(Cursor::new(part));
        }
    }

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

        // gcc forgets the rest of a struct that is copied when the program runs, but keeps that of a constant.
        let lost = whole.set(path, part);
        if self.in_static_initializer && lost.is_some_and(|lost| self.is_constant_object(lost)) {
            let message = "replacing a part of a struct that is copied from a `const` variable is not supported";
            self.report(Code::Unsupported, node, message);
        }
    }

    /// Moves `path` to the designated part. `None` after an error.
    fn designate(&mut self, path: &mut Vec<Cursor>, designators: &[Designator]) -> Option<()> {
        fn descend(path: &mut Vec<Cursor>) -> Option<()> {
            let part = path.last_mut()?.current()?;
            path.push(Cursor::new(part));
            Some(())
        }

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
                    // Anonymous members lie on the way.
                    for (step, (field, _)) in self.field_path(&ty, name)?.into_iter().enumerate() {
                        if step > 0 {
                            descend(path)?;
                        }
                        path.last_mut()?.select(field as u64, field as u64);
                    }
                }
            }
        }
        Some(())
    }

    fn select_elements(&mut self, array: &mut Cursor, bounds: &Bounds) -> Option<()> {
        let (first, last) = self.bounds(bounds, "a designator's index")?;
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

    pub(super) fn given_by_value(&mut self, ty: &Ty, value: ExprId) -> Given {
        // In GNU C, a compound literal that initialises a static object stands for its list.
        let is_same_type = !ty.is_error() && self.body[value].ty.matches_unqualified(ty);
        if is_same_type
            && (!ty.is_array() || ty.size().is_none() || ty.size() == self.body[value].ty.size())
            && let Some(list) = self.static_literals.remove(&value)
        {
            return list;
        }

        if ty.is_array() {
            return self.given_by_string(ty, value);
        }
        let value = self.as_value(value);
        Given::Value(self.coerce(value, ty, Use::Initializer))
    }

    fn given_by_string(&mut self, array: &Ty, value: ExprId) -> Given {
        let node = self.node(value);
        let unit = self.body[value].ty.innermost().clone();
        let (TyKind::Array(element, length), ExprKind::String(bytes)) =
            (array.kind(), &self.body[value].kind)
        else {
            return self.refuse_for_array(array, value, "takes its values as a list in braces");
        };

        let is_character = |ty: &Ty| ty.is_integer() && !ty.is_bool() && ty.size() == Some(1);
        if !(element.matches_unqualified(&unit) || (is_character(element) && is_character(&unit))) {
            let problem = format!("cannot hold a string of `{unit}`");
            return self.refuse_for_array(array, value, &problem);
        }

        let bytes = bytes.clone();
        let units = bytes.chunks(unit.size().unwrap_or(1) as usize);
        let room = match *length {
            Length::Known(room) => room,
            _ => u64::MAX,
        };
        // The terminator alone may be left out.
        if units.len() as u64 - 1 > room {
            let message = format!("this string is too long for `{}`", array.unqualified());
            self.strict(Code::BadInitializer, node, message);
        }

        let characters = (0..room).zip(units).map(|(index, bytes)| {
            let value = Value::from_bytes(bytes, element);
            let value = self.add_folded(ExprKind::Constant, element.clone(), node, Some(value));
            (index, Given::Value(value))
        });
        Given::Parts(Rc::new(characters.collect()))
    }

    fn refuse_for_array(&mut self, array: &Ty, value: ExprId, problem: &str) -> Given {
        let node = self.node(value);
        if !self.is_broken(value) {
            let message = format!("`{}` {problem}", array.unqualified());
            self.report(Code::BadInitializer, node, message);
        }
        Given::Value(self.broken(node))
    }
}
