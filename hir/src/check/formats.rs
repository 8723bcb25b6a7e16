//! Checks the arguments of `printf`, `scanf` and their kin against a format that is a literal.

use super::{Checker, count};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, FloatKind, IntKind, Ty};

/// What one conversion takes.
enum Wanted {
    Value(Ty),
    /// A pointer to this, or to anything if `None`.
    Pointer(Option<Ty>),
}

impl Checker<'_> {
    pub(super) fn check_format(&mut self, function: &str, arguments: &[ExprId]) {
        let (position, reads) = match function {
            "printf" | "putf" => (0, false),
            "fprintf" | "sprintf" | "dprintf" => (1, false),
            "snprintf" => (2, false),
            "scanf" => (0, true),
            "fscanf" | "sscanf" => (1, true),
            _ => return,
        };
        let Some(&(mut format)) = arguments.get(position) else {
            return;
        };
        while let ExprKind::Convert { operand: inner, .. }
        | ExprKind::AddressOf { place: inner, .. } = self.body[format].kind
        {
            format = inner;
        }
        let (ExprKind::String(bytes), node) = (&self.body[format].kind, self.node(format)) else {
            return;
        };
        let text =
            String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
                .into_owned();
        // POSIX's numbered arguments follow other rules.
        if text.contains('$') {
            return;
        }
        let given = &arguments[position + 1..];
        let conversions = match self.conversions(&text, reads) {
            Ok(conversions) => conversions,
            Err(unknown) => {
                self.report(
                    Code::Format,
                    node,
                    format!("`{}` is not a conversion", unknown.escape_debug()),
                );
                return;
            }
        };
        for ((spelling, wanted), &argument) in conversions.iter().zip(given) {
            let ty = self.ty(argument);
            let alike = |a: &Ty, b: &Ty| {
                a.size() == b.size()
                    && a.is_integer() == b.is_integer()
                    && a.is_float() == b.is_float()
            };
            let (fits, name) = match wanted {
                Wanted::Value(value) => (alike(&ty, value), value.to_string()),
                Wanted::Pointer(None) => (ty.pointee().is_some(), "void *".into()),
                Wanted::Pointer(Some(to)) => (
                    ty.pointee()
                        .is_some_and(|it| it.is_void() || alike(it.innermost(), to)),
                    format!("{to} *"),
                ),
            };
            if !fits && !ty.is_error() {
                self.report(
                    Code::Format,
                    self.node(argument),
                    format!("`{}` takes `{name}`, not `{ty}`", spelling.escape_debug()),
                );
            }
        }
        if conversions.len() != given.len() {
            let node = given
                .get(conversions.len())
                .map_or(node, |&surplus| self.node(surplus));
            self.report(
                Code::Format,
                node,
                format!(
                    "this format takes {}, not {}",
                    count(conversions.len(), "value"),
                    given.len()
                ),
            );
        }
    }

    /// The arguments that a format takes, each with the conversion's text; or the first conversion that is none.
    fn conversions<'t>(
        &self,
        mut text: &'t str,
        reads: bool,
    ) -> Result<Vec<(&'t str, Wanted)>, &'t str> {
        let mut all = Vec::new();
        while let Some(start) = text.find('%') {
            let conversion = &text[start..];
            let after_flags = conversion[1..]
                .trim_start_matches(|next: char| next.is_ascii_digit() || "-+ #'.*".contains(next));
            let after_length = after_flags.trim_start_matches(['h', 'l', 'L', 'j', 'z', 't']);
            let letter = after_length.chars().next().ok_or(conversion)?;
            text = &after_length[letter.len_utf8()..];
            if letter == '[' && reads {
                let set = text.strip_prefix('^').unwrap_or(text);
                text = set
                    .strip_prefix(']')
                    .unwrap_or(set)
                    .split_once(']')
                    .ok_or(conversion)?
                    .1;
            }
            let spelling = &conversion[..conversion.len() - text.len()];
            let length = &after_flags[..after_flags.len() - after_length.len()];
            let stars = conversion[..conversion.len() - after_flags.len()]
                .matches('*')
                .count();
            let integer = self.types.integer(match length {
                "hh" if reads || letter == 'n' => IntKind::Char,
                "h" if reads || letter == 'n' => IntKind::Short,
                "l" | "z" | "t" => IntKind::Long,
                "ll" | "j" | "L" => IntKind::LongLong,
                _ => IntKind::Int,
            });
            let float = self.types.float(match length {
                "L" => FloatKind::LongDouble,
                "" if reads => FloatKind::Float,
                _ => FloatKind::Double,
            });
            let character = self.types.integer(if length == "l" {
                IntKind::Int
            } else {
                IntKind::Char
            });
            let stored = |ty: Ty| {
                if reads {
                    Wanted::Pointer(Some(ty))
                } else {
                    Wanted::Value(ty)
                }
            };
            let wanted = match letter {
                '%' | 'm' => continue,
                'd' | 'i' | 'o' | 'u' | 'x' | 'X' => stored(integer),
                'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => stored(float),
                'c' if !reads => Wanted::Value(self.types.int()),
                'c' | 's' => Wanted::Pointer(Some(character)),
                '[' if reads => Wanted::Pointer(Some(character)),
                'n' => Wanted::Pointer(Some(integer)),
                'p' => Wanted::Pointer(None),
                _ => return Err(spelling),
            };
            // A `*` is a width that `printf` takes, or tells `scanf` to store nothing.
            if !reads {
                all.extend((0..stars).map(|_| (spelling, Wanted::Value(self.types.int()))));
            }
            all.extend((!reads || stars == 0).then_some((spelling, wanted)));
        }
        Ok(all)
    }
}
