//! Gives a long run of numbers to a static array of integers in one step.
//!
//! ```text
//! unsigned short table[] = {1, 2, 3, 4, 5};
//!
//! table ┬ 0 ─ 1
//!       ├ 1 ─ "\2\0\3\0\4\0"      one value for the elements 1 to 3
//!       └ 4 ─ 5
//! ```
//!
//! Only numbers about which there is nothing to say go this way. Any other is checked by itself.

use super::Given;
use super::lists::List;
use crate::check::Checker;
use crate::surface::NumberRun;
use crate::typed::ExprKind;
use crate::{Length, NodeId, Ty, TyKind};

impl Checker<'_> {
    pub(super) fn add_run(&mut self, list: &mut List, run: &NumberRun, node: NodeId) {
        let mut texts = run.texts().peekable();
        let mut taken = 0;

        while texts.peek().is_some() {
            taken += self.add_plain_numbers(list, &mut texts, node);
            if let Some(text) = texts.next() {
                self.add_entry(list, &run.entry(taken, text));
                taken += 1;
            }
        }
    }

    /// Takes numbers for as long as they fit the array that the list has come to. Returns how many.
    fn add_plain_numbers<'t>(
        &mut self,
        list: &mut List,
        texts: &mut std::iter::Peekable<impl Iterator<Item = &'t str>>,
        node: NodeId,
    ) -> u32 {
        let innermost = list.path.len() - 1;
        let cursor = &list.path[innermost];
        let first = *cursor.selection().start();

        let (element, room) = match cursor.whole.kind() {
            _ if !self.in_static_initializer => return 0,
            TyKind::Array(element, Length::Known(length)) => {
                (element, length.saturating_sub(first))
            }
            TyKind::Array(element, Length::Unknown) => (element, u64::MAX),
            _ => return 0,
        };
        let Some(largest) = self.largest_plain_number(element) else {
            return 0;
        };

        let size = element.size().unwrap_or(1) as usize;
        let mut bytes = Vec::new();
        let mut count = 0;
        while u64::from(count) < room
            && let Some(value) = texts.peek().and_then(|text| self.plain_value(text))
            && value <= largest
        {
            bytes.extend_from_slice(&value.to_le_bytes()[..size]);
            count += 1;
            texts.next();
        }
        if count == 0 {
            return 0;
        }

        let ty = self.array_of(element.clone(), Length::Known(count.into()), node, node);
        let value = self.add(ExprKind::String(bytes.into()), ty, node);
        list.given.set(&list.path, &Given::Value(value));
        list.path[innermost].select_one(first + u64::from(count));
        count
    }

    /// The largest number that an element holds without a change or a warning. `None` unless the
    /// element is an ordinary integer.
    fn largest_plain_number(&self, element: &Ty) -> Option<u64> {
        if !element.is_integer() || element.is_bool() || element.is_wide_integer() {
            return None;
        }

        let bits = element.precision() - u32::from(element.is_signed());
        let of_literals = if self.is_sysy() {
            i32::MAX.into()
        } else {
            i64::MAX
        };
        Some((u64::MAX >> (u64::BITS - bits)).min(of_literals as u64))
    }

    /// The value of an integer that has no `'`, and no suffix but C's `u`.
    fn plain_value(&self, mut text: &str) -> Option<u64> {
        if !self.is_sysy() {
            text = text.strip_suffix(['u', 'U']).unwrap_or(text);
        }

        let (digits, radix) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&text[2..], 16),
            [b'0', ..] => (text, 8),
            _ => (text, 10),
        };
        u64::from_str_radix(digits, radix).ok()
    }
}
