//! Random C types, with everything that the psABI or gcc has a rule for.

use std::fmt::Write;

use fastrand::Rng;

const INTEGERS: [(&str, u32); 10] = [
    ("_Bool", 1),
    ("signed char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 32),
    ("long long", 64),
    ("unsigned long long", 64),
];

const FLOATS: [&str; 7] = [
    "float",
    "float",
    "float",
    "double",
    "double",
    "double",
    "long double",
];

/// Members that take no room, and still may change how their struct travels.
const EMPTY_MEMBERS: [&str; 12] = [
    "struct {} NAME",
    "union {} NAME",
    "struct {} NAME[2]",
    "union {} NAME[1]",
    "struct { union {} inner; } NAME",
    "char NAME[0]",
    "float NAME[0]",
    "double NAME[0]",
    "long double NAME[0]",
    "char : 0",
    "int : 0",
    "long long : 0",
];

const PRELUDE: &str = "enum wide { MINUS = -1 };
enum __attribute__((packed)) narrow { PLUS = 1 };
typedef int strict_int __attribute__((aligned(16)));
typedef long long loose_long __attribute__((aligned(4)));
typedef double loose_double __attribute__((aligned(2)));
typedef long double loose_quad __attribute__((aligned(4)));
";

/// A scalar inside a value.
#[derive(Clone)]
pub(super) struct Leaf {
    /// Such as `.m0[1].m2`.
    pub(super) path: String,
    ty: &'static str,
    /// Of a bit-field.
    width: Option<u32>,
}

impl Leaf {
    /// A constant that the scalar can hold.
    pub(super) fn random_value(&self, random: &mut Rng) -> String {
        let ty = self.ty;
        let bits = random.i64(..);

        match self.width {
            _ if ty == "_Bool" => (bits & 1).to_string(),
            Some(width) if ty.starts_with("unsigned") => {
                format!("{}ULL", bits as u64 >> (64 - width))
            }
            Some(width) => format!("{}LL", bits >> (64 - width)),
            None if FLOATS.contains(&ty) || ["loose_double", "loose_quad"].contains(&ty) => {
                format!("({ty}){}.{}L", random.i16(..), random.u32(..))
            }
            None if ty.ends_with("__int128") => {
                format!("({ty})((__int128){bits}LL * {}LL)", random.i64(..))
            }
            None => format!("({ty}){bits}LL"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Type {
    pub(super) name: String,
    pub(super) leaves: Vec<Leaf>,
    /// A typedef may ask for more alignment than its size, and then there are no arrays of it.
    is_overaligned: bool,
}

impl Type {
    pub(super) fn scalar(name: &'static str) -> Self {
        let leaf = Leaf {
            path: String::new(),
            ty: name,
            width: None,
        };
        Self {
            name: name.into(),
            leaves: vec![leaf],
            is_overaligned: name == "strict_int",
        }
    }

    /// Whether it can be read with `va_arg`. For a record that is aligned beyond its size, gcc's
    /// own caller and `va_arg` disagree.
    pub(super) fn can_be_variadic(&self) -> bool {
        let is_promoted = ["_Bool", "char", "short", "float", "narrow"]
            .iter()
            .any(|narrow| self.name.ends_with(narrow));
        let is_record = self.leaves.iter().all(|leaf| !leaf.path.is_empty());
        let is_disputed = is_record && (self.is_overaligned || self.leaves.is_empty());

        !is_promoted && !is_disputed
    }

    fn leaves_under(&self, prefix: &str) -> Vec<Leaf> {
        let prefixed = |leaf: &Leaf| Leaf {
            path: format!("{prefix}{}", leaf.path),
            ..leaf.clone()
        };
        self.leaves.iter().map(prefixed).collect()
    }
}

struct Member {
    declaration: String,
    leaves: Vec<Leaf>,
}

/// The types of one program.
pub(super) struct Types {
    pub(super) definitions: String,
    records: Vec<Type>,
    has_int128: bool,
}

impl Types {
    pub(super) fn new(random: &mut Rng, has_int128: bool) -> Self {
        let mut types = Self {
            definitions: PRELUDE.into(),
            records: Vec::new(),
            has_int128,
        };

        for _ in 0..40 {
            let record = types.define_record(random);
            types.records.push(record);
        }
        types
    }

    pub(super) fn record(&self, random: &mut Rng) -> Type {
        random.choice(&self.records).unwrap().clone()
    }

    pub(super) fn scalar(&self, random: &mut Rng) -> Type {
        let enums_and_pointers = ["enum wide", "enum narrow", "void *"];
        let realigned = ["strict_int", "loose_long", "loose_double", "loose_quad"];

        let name = match random.u8(..16) {
            0 => random.choice(enums_and_pointers),
            1 => random.choice(realigned),
            2 if self.has_int128 => random.choice(["__int128", "unsigned __int128"]),
            2..8 => random.choice(INTEGERS).map(|(name, _)| name),
            _ => random.choice(FLOATS),
        };
        Type::scalar(name.unwrap())
    }

    /// Mostly of one or two scalars, since those have the most rules.
    fn define_record(&mut self, random: &mut Rng) -> Type {
        let is_union = random.u8(..10) == 0;
        let members = self.members(random, is_union);

        let name = format!("r{}", self.records.len());
        let keyword = if is_union { "union" } else { "struct" };
        let body: String = members
            .iter()
            .map(|member| format!("{}; ", member.declaration))
            .collect();
        let attribute = match random.u8(..12) {
            0 => "__attribute__((packed))".into(),
            1 => aligned(random),
            2 => format!("__attribute__((packed)) {}", aligned(random)),
            _ => String::new(),
        };
        let is_realigned = random.u8(..12) == 0;
        let realignment = if is_realigned {
            aligned(random)
        } else {
            String::new()
        };
        let definition = format!("typedef {keyword} {{ {body}}} {attribute} {name} {realignment};");
        self.add_definition(random, &definition);

        let filled = members
            .into_iter()
            .filter(|member| !member.leaves.is_empty())
            .take(if is_union { 1 } else { usize::MAX });
        Type {
            name,
            leaves: filled.flat_map(|member| member.leaves).collect(),
            is_overaligned: is_realigned,
        }
    }

    fn add_definition(&mut self, random: &mut Rng, definition: &str) {
        if random.u8(..12) > 0 {
            _ = writeln!(self.definitions, "{definition}");
            return;
        }

        let most = 1 << random.u8(..4);
        _ = writeln!(
            self.definitions,
            "#pragma pack({most})\n{definition}\n#pragma pack()"
        );
    }

    fn members(&self, random: &mut Rng, is_union: bool) -> Vec<Member> {
        let count = random.choice([0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 5]).unwrap();
        let mut members: Vec<_> = (0..count)
            .map(|position| self.member(random, &format!("m{position}")))
            .collect();

        while random.u8(..3) == 0 {
            let name = format!("e{}", members.len());
            let empty = Member {
                declaration: random.choice(EMPTY_MEMBERS).unwrap().replace("NAME", &name),
                leaves: Vec::new(),
            };
            members.insert(random.usize(..=members.len()), empty);
        }

        let has_named_member = members.iter().any(|member| !member.leaves.is_empty());
        if !is_union && has_named_member && random.u8(..16) == 0 {
            members.push(Member {
                declaration: format!("{} rest[]", random.choice(["char", "float"]).unwrap()),
                leaves: Vec::new(),
            });
        }
        members
    }

    fn member(&self, random: &mut Rng, name: &str) -> Member {
        if random.u8(..6) == 0 {
            return bit_field(random, name);
        }

        let nested = random
            .choice(&self.records)
            .filter(|record| record.leaves.len() < 3 && random.u8(..4) == 0);
        let ty = nested.cloned().unwrap_or_else(|| self.scalar(random));
        let attribute = match random.u8(..20) {
            0 => "__attribute__((packed))".into(),
            1 => aligned(random),
            _ => String::new(),
        };

        if ty.is_overaligned || random.u8(..5) > 0 {
            return Member {
                declaration: format!("{} {name} {attribute}", ty.name),
                leaves: ty.leaves_under(&format!(".{name}")),
            };
        }

        let length = random.usize(1..=2);
        Member {
            declaration: format!("{} {name}[{length}] {attribute}", ty.name),
            leaves: (0..length)
                .flat_map(|index| ty.leaves_under(&format!(".{name}[{index}]")))
                .collect(),
        }
    }
}

fn bit_field(random: &mut Rng, name: &str) -> Member {
    let (ty, widest) = random.choice(INTEGERS).unwrap();

    // A wider one may span nine bytes if it is packed, and that is refused.
    let width = random.u32(1..=widest.min(57));

    if random.u8(..5) == 0 {
        return Member {
            declaration: format!("{ty} : {width}"),
            leaves: Vec::new(),
        };
    }

    let leaf = Leaf {
        path: format!(".{name}"),
        ty,
        width: Some(width),
    };
    Member {
        declaration: format!("{ty} {name} : {width}"),
        leaves: vec![leaf],
    }
}

fn aligned(random: &mut Rng) -> String {
    format!("__attribute__((aligned({})))", 2 << random.u8(..5))
}
