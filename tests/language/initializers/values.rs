//! Random initialisers. The generator keeps track of which part comes next, but knows nothing of
//! the result.

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;

use super::types::{Kind, Type};

const INTEGERS: &[&str] = &[
    "-1",
    "0",
    "'a'",
    "0.75",
    "sizeof(long)",
    "\"abc\"[2]",
    "known.bits",
    "known.row[1]",
    "!arena",
    "low",
];
const FLOATS: &[&str] = &[
    "0.1",
    "-0.0",
    "1e-40f",
    "0x1.8p3L",
    "1.0L / 3",
    "16777217",
    "-1ULL",
    "known.real",
];
const POINTERS: &[&str] = &[
    "0",
    "arena",
    "&arena[3]",
    "arena + 9 - 2",
    "\"text\" + 1",
    "known.place",
    "(char *)(2 + (long)arena)",
];
const CHARACTERS: &[&str] = &["g", "z", "\\0", "\\377", "\\n"];

/// An aggregate, and which of its parts comes next.
struct Position {
    whole: Rc<Type>,
    index: usize,
}

impl Position {
    fn part(&self) -> Option<Rc<Type>> {
        self.whole.parts().get(self.index).copied().cloned()
    }

    fn advance(&mut self) {
        self.index = if self.whole.is_union() {
            usize::MAX
        } else {
            self.index + 1
        };
    }
}

pub(super) struct Values<'a> {
    pub(super) random: &'a mut Rng,
    pub(super) is_static: bool,
    pub(super) in_literal: bool,
    /// Static variables that a local one may copy.
    pub(super) variables: &'a [(String, Rc<Type>)],
}

impl Values<'_> {
    fn pick(&mut self, choices: &[&str]) -> String {
        // gcc reads no `const` variable and no string inside a static compound literal.
        let may_read = !(self.is_static && self.in_literal);
        let allowed = choices
            .iter()
            .filter(|choice| may_read || !(choice.starts_with("known.") || choice.contains("\"[")));
        let allowed: Vec<_> = allowed.collect();
        allowed[self.random.usize(..allowed.len())].to_string()
    }

    fn scalar(&mut self, ty: &Type) -> String {
        let constant = match ty.kind {
            Kind::Pointer => return self.pick(POINTERS),
            Kind::Float => self.pick(FLOATS),
            _ if self.random.u8(..4) == 0 => self.pick(INTEGERS),
            _ => format!("{:#x}", self.random.u64(..) >> self.random.u8(..64)),
        };

        if !self.is_static && self.random.u8(..3) == 0 {
            format!("one * {constant}")
        } else {
            constant
        }
    }

    /// A string that fills at most the array, with or without room for its terminator.
    fn string(&mut self, ty: &Type) -> Option<String> {
        let prefix = ty.string_prefix().filter(|_| self.random.bool())?;
        let length = self.random.usize(..=ty.parts().len());
        let text: String = (0..length).map(|_| self.pick(CHARACTERS)).collect();
        Some(format!("{prefix}\"{text}\""))
    }

    /// A struct or a union as an expression.
    fn record(&mut self, ty: &Rc<Type>, in_union: bool) -> Option<String> {
        let is_named_record = matches!(ty.kind, Kind::Record { .. }) && !ty.name.contains('{');
        // A copy need not keep the padding, which another member of a union would show.
        let shows_padding = in_union && !self.is_static;
        // gcc takes a static literal for its list, but not one inside another.
        let is_nested = self.is_static && self.in_literal;
        if !is_named_record || shows_padding || is_nested || self.random.u8(..4) > 0 {
            return None;
        }

        Some(
            match self
                .variables
                .iter()
                .find(|(_, other)| Rc::ptr_eq(ty, other))
            {
                Some((name, _)) if !self.is_static && self.random.bool() => name.clone(),
                _ => {
                    let outer = std::mem::replace(&mut self.in_literal, true);
                    let list = self.list(ty, in_union);
                    self.in_literal = outer;
                    format!("({}){list}", ty.name)
                }
            },
        )
    }

    /// An initialiser in braces.
    pub(super) fn list(&mut self, ty: &Rc<Type>, in_union: bool) -> String {
        if ty.parts().is_empty() {
            return format!("{{{}}}", self.scalar(ty));
        }
        if let Some(string) = self.string(ty) {
            return format!("{{{string}}}");
        }

        let mut path = vec![Position {
            whole: ty.clone(),
            index: 0,
        }];
        let mut entries = Vec::new();
        for _ in 0..self.random.usize(..7) {
            // gcc can take a string that follows the last element of an array of integers for that
            // array's own.
            let innermost = &path[path.len() - 1].whole.kind;
            let mut allows_string = !matches!(innermost, Kind::Array { element, .. } if matches!(element.kind, Kind::Integer));

            while path.len() > 1 && path[path.len() - 1].part().is_none() {
                path.pop();
                path.last_mut().unwrap().advance();
            }

            let mut entry = String::new();
            if path[0].part().is_none() || self.random.u8(..3) == 0 {
                path.clear();
                allows_string = true;
                entry = self.designation(ty.clone(), &mut path);
            }

            // gcc can refuse an aggregate that a range repeats, unless it is a constant.
            let value = if !self.is_static && entry.contains("...") {
                self.first_scalar(&mut path)
            } else {
                self.value(&mut path, in_union, allows_string)
            };
            entries.push(entry + &value);
            path.last_mut().unwrap().advance();
        }
        format!("{{{}}}", entries.join(", "))
    }

    fn designation(&mut self, mut whole: Rc<Type>, path: &mut Vec<Position>) -> String {
        let mut text = String::new();
        loop {
            let index = self.random.usize(..whole.parts().len());
            let mut is_anonymous = false;
            match &whole.kind {
                Kind::Record { members, .. } => match &members[index].name {
                    Some(name) => _ = write!(text, ".{name}"),
                    None => is_anonymous = true,
                },
                _ if self.random.u8(..3) == 0 => {
                    _ = write!(text, "[{} ... {index}]", self.random.usize(..=index));
                }
                _ => _ = write!(text, "[{index}]"),
            }

            let part = whole.parts()[index].clone();
            path.push(Position { whole, index });
            if !is_anonymous && (part.parts().is_empty() || self.random.u8(..3) == 0) {
                return text + " = ";
            }
            whole = part;
        }
    }

    /// A value for the first scalar of the next part.
    fn first_scalar(&mut self, path: &mut Vec<Position>) -> String {
        loop {
            let part = path[path.len() - 1].part().unwrap();
            if part.parts().is_empty() {
                return self.scalar(&part);
            }
            path.push(Position {
                whole: part,
                index: 0,
            });
        }
    }

    /// A value for the next part, or for the first part of that, and so on.
    fn value(
        &mut self,
        path: &mut Vec<Position>,
        mut in_union: bool,
        allows_string: bool,
    ) -> String {
        in_union |= path.iter().any(|position| position.whole.is_union());
        let mut part = path[path.len() - 1].part().unwrap();
        let odds_against_braces = if part.parts().is_empty() { 12 } else { 2 };
        if self.random.u8(..odds_against_braces) == 0 {
            return self.list(&part, in_union);
        }

        while let Some(first) = part.parts().first().copied().cloned() {
            let string = self.string(&part).filter(|_| allows_string);
            if let Some(whole) = string.or_else(|| self.record(&part, in_union)) {
                return whole;
            }
            in_union |= part.is_union();
            path.push(Position {
                whole: part,
                index: 0,
            });
            part = first;
        }
        self.scalar(&part)
    }
}
