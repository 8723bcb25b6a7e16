//! The SysY library, which needs no declaration.

use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Name, Text};

use crate::ty::{Qualifiers, Types};
use crate::{FloatKind, IntKind, Linked, Parameter, Signature, Symbol, SymbolKind, Target, Ty};

#[derive(Clone, Copy)]
enum Shape {
    Void,
    Int,
    Float,
    Ints,
    Floats,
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

pub(crate) const FILE_NAME: &str = "sysy.h";

/// The library as a header for people to read.
pub fn header() -> Header {
    let mut text =
        "// The SysY library. A program calls these functions without declaring them.\n".to_owned();
    for function in FUNCTIONS {
        let declaration = function
            .symbol(Target::default())
            .ty
            .declaration(function.name);
        text += &format!("\n// {}\n{declaration};\n", function.documentation);
    }
    Header {
        path: Path::new(crate::BUILT_IN_FOLDER).join(FILE_NAME).into(),
        text: Arc::new(Text::new(text)),
    }
}

/// Whether calls of the function pass their line number, as the contest's timer takes it.
pub(crate) fn takes_line(link: &str) -> bool {
    matches!(link, "_sysy_starttime" | "_sysy_stoptime")
}

impl Function {
    pub fn symbol(&self, target: Target) -> Symbol {
        let types = Types::new(target);
        let ty = |shape| match shape {
            Shape::Void => types.void.clone(),
            Shape::Int => types.int(),
            Shape::Float => types.float(FloatKind::Float),
            Shape::Ints => types.pointer(&types.int()).as_array_parameter(),
            Shape::Floats => types
                .pointer(&types.float(FloatKind::Float))
                .as_array_parameter(),
            Shape::Format => types.pointer(&types.integer(IntKind::Char).qualified(Qualifiers {
                is_const: true,
                is_volatile: false,
            })),
        };
        let signature = Signature {
            result: ty(self.result),
            parameters: self
                .parameters
                .iter()
                .map(|&(name, shape)| Parameter {
                    name: Some(name.into()),
                    ty: ty(shape),
                })
                .collect(),
            variadic: matches!(self.parameters, [(_, Shape::Format)]),
            is_prototype: true,
        };
        let contest_name = format!("_sysy_{}", self.name);
        let link = if target == Target::Rv64 && takes_line(&contest_name) {
            Name::from(contest_name)
        } else {
            self.name.into()
        };
        Symbol::new(
            self.name.into(),
            SymbolKind::Function(Linked::external(link)),
            Ty::function(signature),
        )
    }
}
