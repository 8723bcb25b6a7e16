//! Initialisers (C17 6.7.9): which value goes to which part of an object.
//!
//! There are two steps. The first matches the values to the object's parts, and makes a tree in
//! which a later value replaces an earlier one. The second gives each value its offset:
//!
//! ```text
//! int a[2][2] = {1, 2, [1][1] = 3};       a ┬ 0 ┬ 0 ─ 1       offset 0: 1
//!                                           │   └ 1 ─ 2       offset 4: 2
//!                                           └ 1 ─ 1 ─ 3       offset 12: 3
//! ```
//!
//! - [`given`] is the tree.
//! - [`lists`] matches the entries of a list in braces, and [`cursor`] keeps its place.
//! - [`tables`] takes a long run of numbers in one step.
//! - [`compound_literals`] makes objects that have an initialiser but no name.

mod compound_literals;
mod cursor;
mod given;
mod lists;
mod tables;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) use given::Given;

use super::Checker;
use super::expressions::Use;
use crate::typed::{ExprId, ExprKind, Initializer};
use crate::{Code, Length, NodeId, Ty, TyKind, Value, surface};

/// An object with its initialiser.
pub(super) struct Initialized {
    /// The initialiser may have settled an array's length.
    pub(super) ty: Ty,
    pub(super) initializer: Initializer,
    /// The bytes that the values of a flexible array member add to the type's size.
    pub(super) tail: u64,
}

impl Checker<'_> {
    /// Checks the initialiser of an object of type `ty`.
    pub(super) fn initializer(&mut self, ty: &Ty, written: &surface::Initializer) -> Initialized {
        if let surface::Initializer::List(node, entries) = written
            && ty.is_scalar()
            && entries.len() == 1
        {
            self.report_not_sysy(*node, "braces around the value of a scalar");
        }

        let given = self.given(ty, written);
        self.laid_out(ty, &given, written.node())
    }

    /// The same, for an expression that has been checked.
    pub(super) fn initializer_of_value(&mut self, ty: &Ty, value: ExprId) -> Initialized {
        let given = self.given_by_value(ty, value);
        self.laid_out(ty, &given, self.node(value))
    }

    /// What `written` gives an object of type `ty`.
    fn given(&mut self, ty: &Ty, written: &surface::Initializer) -> Given {
        match written {
            surface::Initializer::List(node, entries) => self.given_by_list(ty, entries, *node),
            surface::Initializer::Expr(expr) => {
                let value = self.expr(expr);
                self.given_by_value(ty, value)
            }
        }
    }

    /// What one expression gives an object of type `ty`.
    fn given_by_value(&mut self, ty: &Ty, value: ExprId) -> Given {
        if let Some(list) = self.take_literal_list(ty, value) {
            return list;
        }
        if ty.is_array() {
            return self.given_by_string(ty, value);
        }

        let value = self.as_value(value);
        Given::Value(self.coerce(value, ty, Use::Initializer))
    }

    /// In GNU C, a compound literal that initialises a static object stands for its list.
    fn take_literal_list(&mut self, ty: &Ty, value: ExprId) -> Option<Given> {
        let literal = &self.body[value].ty;
        let is_same_type = !ty.is_error() && literal.matches_unqualified(ty);
        let lengths_differ = ty.is_array() && ty.size().is_some() && ty.size() != literal.size();

        if !is_same_type || lengths_differ {
            return None;
        }
        self.static_literals.remove(&value)
    }

    /// A string literal is the only expression that can initialise an array.
    fn given_by_string(&mut self, array: &Ty, value: ExprId) -> Given {
        let (TyKind::Array(element, length), ExprKind::String(bytes)) =
            (array.kind(), &self.body[value].kind)
        else {
            return self.refuse_for_array(array, value, "takes its values as a list in braces");
        };
        let bytes = bytes.clone();
        let node = self.node(value);

        let unit = self.body[value].ty.innermost().clone();
        let is_character = |ty: &Ty| ty.is_integer() && !ty.is_bool() && ty.size() == Some(1);
        if !(element.matches_unqualified(&unit) || (is_character(element) && is_character(&unit))) {
            let problem = format!("cannot hold a string of `{unit}`");
            return self.refuse_for_array(array, value, &problem);
        }

        let units = bytes.chunks(unit.size().unwrap_or(1) as usize);
        let room = match *length {
            Length::Known(room) => room,
            _ => u64::MAX,
        };
        // The terminator alone may be left out.
        if units.len() as u64 - 1 > room {
            let message = format!("this string is too long for `{}`", array.unqualified());
            self.warn_in_c(Code::BadInitializer, node, message);
        }

        let mut characters = Vec::with_capacity(units.len());
        for (index, bytes) in (0..room).zip(units) {
            let value = Value::from_bytes(bytes, element);
            let value = self.add_folded(ExprKind::Constant, element.clone(), node, Some(value));
            characters.push((index, Given::Value(value)));
        }
        Given::Parts(Rc::new(BTreeMap::from_iter(characters)))
    }

    fn refuse_for_array(&mut self, array: &Ty, value: ExprId, problem: &str) -> Given {
        let node = self.node(value);
        if !self.is_broken(value) {
            let message = format!("`{}` {problem}", array.unqualified());
            self.report(Code::BadInitializer, node, message);
        }
        Given::Value(self.broken(node))
    }

    /// Gives each value its offset, and an array without a length its length.
    fn laid_out(&mut self, ty: &Ty, given: &Given, node: NodeId) -> Initialized {
        let ty = match ty.kind() {
            TyKind::Array(element, Length::Unknown) => {
                let length = Length::Known(given.length());
                self.array_of(element.clone(), length, node, node)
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
}
