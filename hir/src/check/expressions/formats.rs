//! Checks the arguments of `printf`, `scanf` and their kin against a format that is a literal
//! (C17 7.21.6).
//!
//! The format is cut into conversions, each of which says what arguments it takes:
//!
//! ```text
//! %  -*.3  l       d          in `printf`: an `int` for the `*`, and then a `long`
//!    flags length  letter     in `scanf`: nothing, since `*` means "do not store"
//! ```

use super::calls::is_defined_elsewhere;
use crate::check::Checker;
use crate::check::findings::count;
use crate::symbol::{Family, Format, Namespace, Symbol};
use crate::ty::Types;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, FloatKind, IntKind, NodeId, Ty};

/// One `%...` of a format.
struct Conversion<'t> {
    /// All of it, for messages.
    text: &'t str,
    /// With the width and the precision.
    flags: &'t str,
    /// POSIX's `m`, as in `%ms`: `scanf` allocates the characters, and stores their address.
    allocates: bool,
    length: &'t str,
    letter: char,
}

/// An argument that a format takes.
struct Expected<'t> {
    /// The text of the conversion that takes it.
    conversion: &'t str,
    wanted: Wanted,
}

enum Wanted {
    Value(Ty),
    PointerTo(Ty),
    AnyPointer,
}

/// Text after a `%` that is not a conversion.
struct Malformed<'t>(&'t str);

impl Checker<'_> {
    /// Checks a call of `function`, if that takes a format.
    pub(super) fn check_format(&mut self, function: &Symbol, arguments: &[ExprId]) {
        let Some(Format {
            family,
            position,
            first_value,
        }) = function.format.or_else(|| self.library_format(function))
        else {
            return;
        };
        let Some(format) = arguments.get(usize::from(position)) else {
            return;
        };
        let given = first_value.and_then(|first| arguments.get(usize::from(first)..));

        let format = self.without_conversions(*format);
        let ExprKind::String(bytes) = &self.body[format].kind else {
            return;
        };
        let before_terminator = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        let text = String::from_utf8_lossy(before_terminator).into_owned();

        // POSIX's numbered arguments, such as `%2$d`, follow other rules.
        if text.contains('$') {
            return;
        }

        let node = self.node(format);
        match expected_arguments(&text, family, &self.types) {
            Ok(expected) => {
                if let Some(given) = given {
                    self.compare_with_format(&expected, given, node);
                }
            }
            Err(Malformed(text)) => {
                let message = format!("`{}` is not a conversion", text.escape_debug());
                self.report(Code::Format, node, message);
            }
        }
    }

    /// The format of a library function, which needs no attribute.
    fn library_format(&self, function: &Symbol) -> Option<Format> {
        let (family, position) = match function.name.as_str() {
            "printf" | "putf" => (Family::Printf, 0),
            "fprintf" | "sprintf" | "dprintf" => (Family::Printf, 1),
            "snprintf" => (Family::Printf, 2),
            "scanf" => (Family::Scanf, 0),
            "fscanf" | "sscanf" => (Family::Scanf, 1),
            _ => return None,
        };

        let format = Format {
            family,
            position,
            first_value: Some(position + 1),
        };
        let is_known = self.code_options.knows_library_function(&function.name);
        (is_known && !self.belongs_to_project(function)).then_some(format)
    }

    /// A kernel may have a `printf` with other conversions. It shows by a definition, by a result
    /// other than `int`, or by a header that is not `stdio.h`, which would declare `FILE` too.
    fn belongs_to_project(&self, function: &Symbol) -> bool {
        if function.place.is_none() {
            return false;
        }

        let signature = function.ty.signature();
        let returns_int =
            signature.is_some_and(|signature| signature.result.matches(&self.types.int()));
        let has_stdio = || {
            self.in_file_scope(Namespace::Ordinary, &"FILE".into())
                .is_some()
        };
        !is_defined_elsewhere(function) || !returns_int || (function.in_header && !has_stdio())
    }

    fn without_conversions(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Convert { operand: inner, .. }
        | ExprKind::AddressOf { place: inner, .. } = self.body[expr].kind
        {
            expr = inner;
        }
        expr
    }

    fn compare_with_format(&mut self, expected: &[Expected], given: &[ExprId], format: NodeId) {
        for (Expected { conversion, wanted }, &argument) in expected.iter().zip(given) {
            let ty = self.ty(argument);
            if !wanted.accepts(&ty) && !ty.is_error() {
                let conversion = conversion.escape_debug();
                let message = format!("`{conversion}` takes `{}`, not `{ty}`", wanted.spelling());
                self.report(Code::Format, self.node(argument), message);
            }
        }

        if expected.len() != given.len() {
            let first_surplus = given.get(expected.len());
            let node = first_surplus.map_or(format, |&surplus| self.node(surplus));
            let values = count(expected.len(), "value");
            let mut message = format!("this format takes {values}, not {}", given.len());
            if first_surplus.is_some() {
                message += "; the rest is ignored";
            }
            self.report(Code::Format, node, message);
        }
    }
}

/// The arguments that a format takes, in order.
fn expected_arguments<'t>(
    mut format: &'t str,
    family: Family,
    types: &Types,
) -> Result<Vec<Expected<'t>>, Malformed<'t>> {
    let mut all = Vec::new();

    while let Some(start) = format.find('%') {
        let rest = &format[start..];
        let conversion = Conversion::parse(rest, family).ok_or(Malformed(rest))?;
        format = &rest[conversion.text.len()..];

        // `%%`, and glibc's `%m`, take no argument.
        if matches!(conversion.letter, '%' | 'm') {
            continue;
        }
        let wanted = conversion
            .wanted(family, types)
            .ok_or(Malformed(conversion.text))?;

        let stars = conversion.flags.matches('*').count();
        let conversion = conversion.text;
        match family {
            Family::Printf => {
                for _ in 0..stars {
                    let wanted = Wanted::Value(types.int());
                    all.push(Expected { conversion, wanted });
                }
                all.push(Expected { conversion, wanted });
            }
            Family::Scanf if stars == 0 => all.push(Expected { conversion, wanted }),
            Family::Scanf => {}
        }
    }
    Ok(all)
}

impl<'t> Conversion<'t> {
    /// Reads the conversion at the start of `text`, which is a `%`. `None` if the text ends in it.
    fn parse(text: &'t str, family: Family) -> Option<Self> {
        let (flags, rest) = split_while(&text[1..], |next| {
            next.is_ascii_digit() || "-+ #'I.*".contains(next)
        });
        let after_m = rest.strip_prefix('m').filter(|_| family == Family::Scanf);
        let (length, rest) = split_while(after_m.unwrap_or(rest), |next| "hlLqjzZt".contains(next));
        let letter = rest.chars().next()?;
        let mut rest = &rest[letter.len_utf8()..];

        // In a set such as `%[^]a]`, a `]` that comes first is a member.
        if letter == '[' && family == Family::Scanf {
            let set = rest.strip_prefix('^').unwrap_or(rest);
            let set = set.strip_prefix(']').unwrap_or(set);
            rest = set.split_once(']')?.1;
        }

        let text = &text[..text.len() - rest.len()];
        Some(Self {
            text,
            flags,
            allocates: after_m.is_some(),
            length,
            letter,
        })
    }

    /// What it takes. `None` if the letter is unknown.
    fn wanted(&self, family: Family, types: &Types) -> Option<Wanted> {
        let is_scanf = family == Family::Scanf;
        let number = if is_scanf {
            Wanted::PointerTo
        } else {
            Wanted::Value
        };
        let is_wide = self.length == "l" || matches!(self.letter, 'C' | 'S');
        let mut text = types.integer(if is_wide { IntKind::Int } else { IntKind::Char });
        if self.allocates {
            text = types.pointer(&text);
        }

        Some(match self.letter {
            'd' | 'i' | 'b' | 'B' | 'o' | 'u' | 'x' | 'X' => {
                number(types.integer(self.integer_kind(family)))
            }
            'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
                number(types.float(self.float_kind(family)))
            }
            'c' | 'C' if !is_scanf => Wanted::Value(types.int()),
            'c' | 'C' | 's' | 'S' => Wanted::PointerTo(text),
            '[' if is_scanf => Wanted::PointerTo(text),
            'n' => Wanted::PointerTo(types.integer(self.integer_kind(family))),
            'p' => Wanted::AnyPointer,
            _ => return None,
        })
    }

    fn integer_kind(&self, family: Family) -> IntKind {
        // A `char` or a `short` that is passed by value has become an `int`.
        let is_stored = family == Family::Scanf || self.letter == 'n';

        match self.length {
            "hh" if is_stored => IntKind::Char,
            "h" if is_stored => IntKind::Short,
            "l" | "z" | "Z" | "t" => IntKind::Long,
            "ll" | "q" | "j" | "L" => IntKind::LongLong,
            _ => IntKind::Int,
        }
    }

    fn float_kind(&self, family: Family) -> FloatKind {
        match self.length {
            "L" => FloatKind::LongDouble,
            "" if family == Family::Scanf => FloatKind::Float,
            _ => FloatKind::Double,
        }
    }
}

impl Wanted {
    /// Only the size and the kind of a number count, so `%d` takes an `unsigned int` too.
    fn accepts(&self, given: &Ty) -> bool {
        let are_alike = |first: &Ty, second: &Ty| {
            first.size() == second.size()
                && first.is_integer() == second.is_integer()
                && first.is_float() == second.is_float()
        };

        match (self, given.pointee()) {
            (Self::Value(ty), _) => are_alike(given, ty),
            (Self::PointerTo(ty), Some(pointee)) => {
                pointee.is_void() || are_alike(pointee.innermost(), ty)
            }
            (Self::AnyPointer, Some(_)) => true,
            (_, None) => false,
        }
    }

    fn spelling(&self) -> String {
        match self {
            Self::Value(ty) => ty.to_string(),
            Self::PointerTo(ty) => format!("{ty} *"),
            Self::AnyPointer => "void *".into(),
        }
    }
}

/// Cuts `text` before the first character that does not belong.
fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    let rest = text.trim_start_matches(belongs);
    text.split_at(text.len() - rest.len())
}
