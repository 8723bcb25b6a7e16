//! Random types, each with its C declaration and the code that prints a value of it.

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;

/// The integer types, each with the most bits that a bit-field of it is given.
/// A packed one of over 57 could span nine bytes, which is not supported.
const INTEGERS: &[(&str, u8)] = &[
    ("_Bool", 1),
    ("char", 8),
    ("signed char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 32),
    ("long long", 57),
    ("unsigned long long", 57),
    ("enum level", 32),
];

/// The most scalars in a type that others are built from.
const MOST_SCALARS: usize = 12;

pub(super) struct Type {
    /// A specifier. That of an anonymous member is its whole definition.
    pub(super) name: String,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Integer,
    Float,
    /// `char *`
    Pointer,
    Array {
        element: Rc<Type>,
        length: usize,
    },
    Record {
        is_union: bool,
        members: Vec<Member>,
    },
}

pub(super) struct Member {
    /// `None` for an anonymous struct or union.
    pub(super) name: Option<String>,
    pub(super) ty: Rc<Type>,
    is_bit_field: bool,
}

impl Type {
    fn new(name: impl Into<String>, kind: Kind) -> Rc<Self> {
        let name = name.into();
        Rc::new(Self { name, kind })
    }

    /// The types of the elements or members.
    pub(super) fn parts(&self) -> Vec<&Rc<Self>> {
        match &self.kind {
            Kind::Array { element, length } => vec![element; *length],
            Kind::Record { members, .. } => members.iter().map(|member| &member.ty).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn is_union(&self) -> bool {
        matches!(self.kind, Kind::Record { is_union: true, .. })
    }

    pub(super) fn has_pointer(&self) -> bool {
        matches!(self.kind, Kind::Pointer) || self.parts().iter().any(|part| part.has_pointer())
    }

    fn scalars(&self) -> usize {
        self.parts()
            .iter()
            .map(|part| part.scalars())
            .sum::<usize>()
            .max(1)
    }

    /// The prefix of the strings that can fill this type, if it is an array of characters.
    pub(super) fn string_prefix(&self) -> Option<&'static str> {
        let Kind::Array { element, .. } = &self.kind else {
            return None;
        };
        match element.name.as_str() {
            "char" | "signed char" => Some(""),
            "unsigned char" => Some("u8"),
            "unsigned short" => Some("u"),
            "char32" => Some("U"),
            "wide_char" => Some("L"),
            _ => None,
        }
    }

    /// Statements that print every scalar of `place`, and no padding.
    pub(super) fn printer(&self, place: &str) -> String {
        match &self.kind {
            Kind::Integer | Kind::Float => format!("BYTES({place}); "),
            Kind::Pointer => format!("pointee({place}); "),
            Kind::Array { element, .. } => {
                let index = format!("i{}", place.len());
                let each = element.printer(&format!("{place}[{index}]"));
                format!("EACH({index}, {place}) {{ {each}}} ")
            }
            Kind::Record { members, .. } => {
                members.iter().map(|member| member.printer(place)).collect()
            }
        }
    }
}

impl Member {
    fn printer(&self, record: &str) -> String {
        match &self.name {
            None => self.ty.printer(record),
            Some(name) if self.is_bit_field => format!("number({record}.{name}); "),
            Some(name) => self.ty.printer(&format!("{record}.{name}")),
        }
    }
}

/// The types so far, and the C that declares them.
pub(super) struct Types {
    pub(super) text: String,
    pub(super) aggregates: Vec<Rc<Type>>,
    random: Rng,
    names: usize,
}

impl Types {
    pub(super) fn generate(random: Rng, count: usize) -> Self {
        let mut types = Self {
            text: String::new(),
            aggregates: Vec::new(),
            random,
            names: 0,
        };
        for _ in 0..count {
            let ty = if types.random.u8(..3) == 0 {
                types.array()
            } else {
                types.named_record()
            };
            types.aggregates.push(ty);
        }
        types
    }

    fn fresh_name(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}", self.names)
    }

    fn scalar(&mut self) -> Rc<Type> {
        match self.random.u8(..10) {
            0 => Type::new("text", Kind::Pointer),
            1 => Type::new(
                ["float", "double", "long double"][self.random.usize(..3)],
                Kind::Float,
            ),
            2 => Type::new(
                ["char", "char32", "wide_char"][self.random.usize(..3)],
                Kind::Integer,
            ),
            _ => Type::new(
                INTEGERS[self.random.usize(..INTEGERS.len())].0,
                Kind::Integer,
            ),
        }
    }

    /// The type of an element or a member. A union holds no pointer, whose bytes differ from link
    /// to link.
    fn part(&mut self, in_union: bool) -> Rc<Type> {
        loop {
            let ty = match self.random.choice(&self.aggregates) {
                Some(aggregate) if self.random.bool() => aggregate.clone(),
                _ => self.scalar(),
            };
            if ty.scalars() <= MOST_SCALARS && !(in_union && ty.has_pointer()) {
                return ty;
            }
        }
    }

    fn array(&mut self) -> Rc<Type> {
        let element = self.part(false);
        let length = self.random.usize(1..6);
        let name = self.fresh_name('t');
        _ = writeln!(self.text, "typedef {} {name}[{length}];", element.name);
        Type::new(name, Kind::Array { element, length })
    }

    fn named_record(&mut self) -> Rc<Type> {
        let (definition, kind) = self.record(false);
        let name = self.fresh_name('t');
        let typedef = format!("typedef {definition} {name};\n");

        if self.random.u8(..6) == 0 {
            let limit = 1 << self.random.u8(..4);
            _ = writeln!(
                self.text,
                "#pragma pack(push, {limit})\n{typedef}#pragma pack(pop)"
            );
        } else {
            self.text += &typedef;
        }
        Type::new(name, kind)
    }

    fn record(&mut self, in_union: bool) -> (String, Kind) {
        let is_union = self.random.u8(..3) == 0;
        let keyword = if is_union { "union" } else { "struct" };
        let mut text = format!("{keyword} {}{{ ", self.attribute());

        let mut members = Vec::new();
        for _ in 0..self.random.usize(1..5) {
            if self.random.u8(..8) == 0 {
                let (ty, most) = INTEGERS[self.random.usize(..INTEGERS.len())];
                let width = if self.random.bool() {
                    0
                } else {
                    self.random.u8(..=most)
                };
                _ = write!(text, "{ty} : {width}; ");
            }
            members.push(self.member(in_union || is_union, &mut text));
        }
        (text + "}", Kind::Record { is_union, members })
    }

    fn member(&mut self, in_union: bool, text: &mut String) -> Member {
        let choice = self.random.u8(..10);
        if choice == 0 {
            let (definition, kind) = self.record(in_union);
            _ = write!(text, "{definition}; ");
            return Member {
                name: None,
                ty: Type::new(definition, kind),
                is_bit_field: false,
            };
        }

        let is_bit_field = choice < 4;
        let (ty, width) = if is_bit_field {
            let (name, most) = INTEGERS[self.random.usize(..INTEGERS.len())];
            (
                Type::new(name, Kind::Integer),
                format!(" : {}", self.random.u8(1..=most)),
            )
        } else {
            (self.part(in_union), String::new())
        };

        let name = self.fresh_name('m');
        _ = write!(text, "{} {name}{width} {}; ", ty.name, self.attribute());
        Member {
            name: Some(name),
            ty,
            is_bit_field,
        }
    }

    fn attribute(&mut self) -> String {
        match self.random.u8(..16) {
            0 | 1 => "__attribute__((packed))".into(),
            2 => format!("__attribute__((aligned({})))", 1 << self.random.u8(..5)),
            _ => String::new(),
        }
    }
}
