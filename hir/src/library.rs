//! The SysY library: the functions that a SysY program calls without declaring them.
//!
//! One table gives their types to the checker, and their descriptions to hover and completion.

use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Name, Text};

use crate::disk::BUILT_IN_FOLDER;
use crate::options::Target;
use crate::symbol::{Linked, Symbol, SymbolKind};
use crate::ty::{FloatKind, IntKind, Parameter, Qualifiers, Signature, Ty, Types};

/// The type of a result or a parameter, on any target.
#[derive(Clone, Copy)]
enum Shape {
    Void,
    Int,
    Float,
    /// `int[]`.
    Ints,
    /// `float[]`.
    Floats,
    /// `const char *`, followed by any number of arguments.
    Format,
}

pub struct Function {
    pub name: &'static str,
    result: Shape,
    parameters: &'static [(&'static str, Shape)],
    pub documentation: &'static str,
}

const fn function(
    name: &'static str,
    result: Shape,
    parameters: &'static [(&'static str, Shape)],
    documentation: &'static str,
) -> Function {
    Function {
        name,
        result,
        parameters,
        documentation,
    }
}

pub const FUNCTIONS: &[Function] = {
    use Shape::*;
    &[
        function(
            "getint",
            Int,
            &[],
            "Reads a decimal integer from standard input, after any white space.",
        ),
        function(
            "getch",
            Int,
            &[],
            "Reads one byte from standard input. Returns -1 at its end.",
        ),
        function(
            "getfloat",
            Float,
            &[],
            "Reads a decimal or hexadecimal float from standard input.",
        ),
        function(
            "getarray",
            Int,
            &[("a", Ints)],
            "Reads a count, then that many integers into `a`. Returns the count.",
        ),
        function(
            "getfarray",
            Int,
            &[("a", Floats)],
            "Reads a count, then that many floats into `a`. Returns the count.",
        ),
        function(
            "putint",
            Void,
            &[("value", Int)],
            "Prints an integer in decimal, with nothing after it.",
        ),
        function(
            "putch",
            Void,
            &[("c", Int)],
            "Prints the byte with this code: 10 is a newline and 32 a space.",
        ),
        function(
            "putfloat",
            Void,
            &[("value", Float)],
            "Prints a float in hexadecimal, as `%a` does.",
        ),
        function(
            "putarray",
            Void,
            &[("n", Int), ("a", Ints)],
            "Prints `n:`, the first `n` elements each after a space, and a newline.",
        ),
        function(
            "putfarray",
            Void,
            &[("n", Int), ("a", Floats)],
            "Prints `n:`, the first `n` floats each after a space, and a newline.",
        ),
        function(
            "putf",
            Void,
            &[("format", Format)],
            "Prints its arguments by a format, as `printf` does.",
        ),
        function("starttime", Void, &[], "Starts the contest's timer."),
        function("stoptime", Void, &[], "Stops the contest's timer."),
    ]
};

pub fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

/// The name of the [`header`].
pub(crate) const FILE_NAME: &str = "sysy.h";

/// The library as a header for people to read.
pub fn header() -> Header {
    let mut text =
        "// The SysY library. A program calls these functions without declaring them.\n".to_owned();
    for function in FUNCTIONS {
        let ty = function.symbol(Target::default()).ty;
        let declaration = ty.declaration(function.name);
        text += &format!("\n// {}\n{declaration};\n", function.documentation);
    }

    Header {
        path: Path::new(BUILT_IN_FOLDER).join(FILE_NAME).into(),
        text: Arc::new(Text::new(text)),
    }
}

/// Whether calls of the function pass their line number, which the contest's timer needs.
pub(crate) fn takes_line(link: &str) -> bool {
    matches!(link, "_sysy_starttime" | "_sysy_stoptime")
}

impl Function {
    pub fn symbol(&self, target: Target) -> Symbol {
        let kind = SymbolKind::Function(Linked::external(self.link(target)));
        let ty = Ty::function(self.signature(&Types::new(target)));
        Symbol::new(self.name.into(), kind, ty)
    }

    /// The name in the assembly. On rv64 the timer has the names that the contest's library uses.
    fn link(&self, target: Target) -> Name {
        let contest_name = format!("_sysy_{}", self.name);
        if target == Target::Rv64 && takes_line(&contest_name) {
            contest_name.into()
        } else {
            self.name.into()
        }
    }

    fn signature(&self, types: &Types) -> Signature {
        let parameters = self.parameters.iter().map(|&(name, shape)| Parameter {
            name: Some(name.into()),
            ty: shape.ty(types),
        });
        Signature {
            result: self.result.ty(types),
            parameters: parameters.collect(),
            variadic: matches!(self.parameters, [(_, Shape::Format)]),
            is_prototype: true,
        }
    }
}

impl Shape {
    fn ty(self, types: &Types) -> Ty {
        let array_of = |element: Ty| types.pointer(&element).as_array_parameter();
        match self {
            Self::Void => types.void.clone(),
            Self::Int => types.int(),
            Self::Float => types.float(FloatKind::Float),
            Self::Ints => array_of(types.int()),
            Self::Floats => array_of(types.float(FloatKind::Float)),
            Self::Format => {
                let constant = Qualifiers::CONST;
                types.pointer(&types.integer(IntKind::Char).qualified(constant))
            }
        }
    }
}
