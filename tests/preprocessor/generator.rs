//! Random macros, calls and conditions. The result is a text to preprocess, and seldom a C program.

use fastrand::Rng;

const OBJECTS: [&str; 4] = ["A", "B", "AB", "EMPTY"];
const WORDS: [&str; 7] = ["a", "b", "A", "B", "F", "EMPTY", "1"];
const MARKS: [&str; 10] = [
    "+",
    "-",
    "<:",
    ".",
    "\"s\\n\"",
    "'\"'",
    "1e",
    "__LINE__",
    "__COUNTER__",
    "??=",
];
const VALUES: [&str; 20] = [
    "0",
    "1",
    "2",
    "7",
    "63",
    "64",
    "3u",
    "0U",
    "010",
    "0b11",
    "1LL",
    "0x7fffffffffffffff",
    "0xffffffffffffffff",
    "'a'",
    "'\\377'",
    "'\\xff\\0\\0\\0'",
    "u'a'",
    "unknown",
    "defined A",
    "defined(unknown)",
];
const OPERATORS: [&str; 19] = [
    "+", "-", "*", "/", "%", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "|", "^", "&&",
    "||", ",",
];

#[derive(Clone, Copy)]
struct Function {
    name: &'static str,
    named: &'static [&'static str],
    is_variadic: bool,
}

const FUNCTIONS: [Function; 5] = [
    Function {
        name: "F",
        named: &["x"],
        is_variadic: false,
    },
    Function {
        name: "G",
        named: &["x", "y"],
        is_variadic: false,
    },
    Function {
        name: "N",
        named: &[],
        is_variadic: false,
    },
    Function {
        name: "V",
        named: &[],
        is_variadic: true,
    },
    Function {
        name: "W",
        named: &["x"],
        is_variadic: true,
    },
];

impl Function {
    fn parameters(self, variadic: &'static str) -> Vec<&'static str> {
        let last = self.is_variadic.then_some(variadic);
        self.named.iter().copied().chain(last).collect()
    }
}

/// Where tokens are being made.
#[derive(Clone, Copy)]
struct Place {
    /// The macro whose body this is.
    owner: Option<Function>,
    is_in_optional: bool,
    depth: u32,
}

const OUTSIDE: Place = Place {
    owner: None,
    is_in_optional: false,
    depth: 0,
};

struct Generator(Rng);

pub(super) fn program(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let mut lines = generator.definitions();
    for _ in 0..3 {
        lines.push(format!("; {} ;", generator.tokens(OUTSIDE)));
        lines.push(format!("QUOTE({})", generator.call(OUTSIDE)));
        lines.push(generator.conditional());
    }
    lines.insert(lines.len() - 3, format!("#line {}", seed % 100 + 1));

    generator.with_splices(lines.join("\n") + "\n")
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn definitions(&mut self) -> Vec<String> {
        let mut lines = vec![
            "#define TEXT(...) #__VA_ARGS__".to_owned(),
            "#define QUOTE(...) TEXT(__VA_ARGS__)".to_owned(),
        ];

        for name in OBJECTS {
            let body = if name == "EMPTY" {
                String::new()
            } else {
                self.tokens(OUTSIDE)
            };
            let hash = self.pick(&["#", "%:", " # "]);
            lines.push(format!("{hash}define {name} {body}"));
        }

        for function in FUNCTIONS {
            let body = self.tokens(Place {
                owner: Some(function),
                ..OUTSIDE
            });
            let parameters = function.parameters("...").join(",");
            lines.push(format!("#define {}({parameters}) {body}", function.name));
        }
        lines
    }

    fn tokens(&mut self, place: Place) -> String {
        let mut text = String::new();
        for _ in 0..self.0.usize(..4) {
            let next = self.operand(place);

            // Words and numbers that touched would be one token.
            let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
            let must_part = text.ends_with(is_word) && next.starts_with(is_word);
            text += if must_part {
                " "
            } else {
                self.pick(&["", "", " ", "/**/"])
            };
            text += &next;
        }
        text
    }

    fn operand(&mut self, place: Place) -> String {
        let inner = Place {
            depth: place.depth + 1,
            ..place
        };
        let parameters = place
            .owner
            .map_or(Vec::new(), |owner| owner.parameters("__VA_ARGS__"));
        let is_variadic = place.owner.is_some_and(|owner| owner.is_variadic);

        match self.0.u32(..16) {
            0..3 if place.depth < 2 => self.call(inner),
            3 if place.depth < 2 => format!("({})", self.tokens(inner)),
            4..7 if !parameters.is_empty() => self.pick(&parameters).into(),
            7 if !parameters.is_empty() => format!("#{}", self.pick(&parameters)),
            8 if place.owner.is_some() => {
                let choices = [&parameters[..], &parameters, &WORDS[..4]].concat();
                let operands: Vec<_> = (0..self.0.usize(2..4))
                    .map(|_| self.pick(&choices))
                    .collect();
                operands.join(self.pick(&["##", " ## ", "%:%:"]))
            }
            9 if is_variadic => self
                .pick(&["V(a,##__VA_ARGS__)", "V(a , ## __VA_ARGS__)"])
                .into(),
            10 if is_variadic && !place.is_in_optional => {
                let part = self.tokens(Place {
                    is_in_optional: true,
                    ..inner
                });
                let before = self.pick(&["", "", "", "#", "a ## "]);
                // Whether gcc keeps a space at the start depends on the macros before it.
                let part = part.trim_start().trim_start_matches("/**/");
                format!("{before}__VA_OPT__({part})")
            }
            11 => self.pick(&MARKS).into(),
            _ => self.pick(&WORDS).into(),
        }
    }

    fn call(&mut self, place: Place) -> String {
        let function = self.pick(&FUNCTIONS);
        let extra = if function.is_variadic {
            self.0.usize(..3)
        } else {
            0
        };
        let arguments: Vec<_> = (0..function.named.len() + extra)
            .map(|_| self.tokens(place))
            .collect();

        format!(
            "{}{}({})",
            function.name,
            self.pick(&["", " "]),
            arguments.join(",")
        )
    }

    fn conditional(&mut self) -> String {
        let first = self.expression(3);
        let second = self.pick(&["elifdef A", "elifdef a", "elifndef A", "elif 0"]);
        format!(
            "#if {first}\none\n#{second}\ntwo\n#elif ({first}) - 1 < 0\nthree\n#else\nfour\n#endif"
        )
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.pick(&VALUES).into();
        }

        let [a, b, c] = [(); 3].map(|()| self.expression(depth - 1));
        match self.0.u32(..8) {
            0 => a,
            1 => format!("{} {a}", self.pick(&["-", "~", "!", "+"])),
            2 => format!("({a} ? {b} : {c})"),
            3 => format!("{a} {} {b}", self.pick(&OPERATORS)),
            _ => format!("({a} {} {b})", self.pick(&OPERATORS)),
        }
    }

    fn with_splices(&mut self, mut text: String) -> String {
        let mut places: Vec<_> = (0..self.0.usize(..20))
            .map(|_| self.0.usize(..text.len()))
            .collect();
        places.sort_unstable();
        for at in places.into_iter().rev() {
            text.insert_str(at, self.pick(&["\\\n", "\\\r\n", "\\ \n"]));
        }
        text
    }
}
