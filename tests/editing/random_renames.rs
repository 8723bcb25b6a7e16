//! Renames a random name in a random project. In each configuration the assembly must be the same
//! but for the name.
//!
//! A few names serve for everything, so that they hide each other, and so that a new name often
//! clashes.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;

use crate::support::lsp::{Client, Document, with};
use crate::support::{Folder, seeds};

const SOURCES: [&str; 3] = ["data.c", "work.c", "main.c"];
const CONFIGURATIONS: [&str; 2] = ["", "-DTRACE"];

/// The first six are the names at file scope, in a random order. Locals, members, tags and labels
/// use them all.
const NAMES: [&str; 9] = [
    "ant", "bee", "cow", "doe", "elk", "fox", "gnu", "hen", "jay",
];
const MACROS: [&str; 4] = ["LIMIT", "NEXT", "FIELD", "NOTE"];

type Project = BTreeMap<&'static str, String>;

struct Generator {
    random: Rng,
    variable: &'static str,
    function: &'static str,
    typedef: &'static str,
    enumerator: &'static str,
    private: &'static str,
    spare: &'static str,
    tag: &'static str,
    members: [&'static str; 2],
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut names = NAMES;
        random.shuffle(&mut names);
        let [variable, function, typedef, enumerator, private, spare, ..] = names;
        random.shuffle(&mut names);

        Self {
            random,
            variable,
            function,
            typedef,
            enumerator,
            private,
            spare,
            tag: names[0],
            members: [names[1], names[2]],
        }
    }

    fn pick(&mut self, names: &[&'static str]) -> &'static str {
        names[self.random.usize(..names.len())]
    }

    /// A name that may be hidden without making the program wrong.
    fn local(&mut self) -> &'static str {
        let mut names = NAMES.to_vec();
        names.retain(|name| ![self.function, self.typedef].contains(name));
        self.pick(&names)
    }

    fn expression(&mut self, locals: &[&'static str], depth: u32) -> String {
        let Self {
            function,
            typedef,
            members,
            ..
        } = *self;

        match self.random.u32(..if depth == 0 { 6 } else { 10 }) {
            0 | 1 => self.pick(locals).into(),
            2 => self
                .pick(&[self.variable, self.enumerator, self.private])
                .into(),
            3 => format!("record->{}", self.pick(&members)),
            4 => self.pick(&["LIMIT", "FIELD(record)"]).into(),
            5 => self.pick(&["NEXT()", "7"]).into(),
            6 => format!("{function}({})", self.expression(locals, depth - 1)),
            7 => format!("({typedef}){}", self.expression(locals, 0)),
            _ => {
                let left = self.expression(locals, depth - 1);
                format!("{left} - {}", self.expression(locals, depth - 1))
            }
        }
    }

    fn statement(&mut self, locals: &[&'static str], depth: u32) -> String {
        let value = self.expression(locals, 2);
        match self.random.u32(..if depth == 0 { 2 } else { 5 }) {
            0 => format!("sum += {value};\n"),
            1 => format!("NOTE({value});\n"),
            2 => {
                let traced = self.statement(locals, depth - 1);
                let otherwise = self.statement(locals, depth - 1);
                format!("#ifdef TRACE\n{traced}#else\n{otherwise}#endif\n")
            }
            _ => {
                let local = self.local();
                let inner = self.statement(&[locals, &[local]].concat(), depth - 1);
                format!("{{\nint {local} = sum * 3;\n{inner}}}\n")
            }
        }
    }

    fn function(&mut self, name: &str) -> String {
        let parameter = self.local();
        let label = self.pick(&NAMES);
        let body: String = (0..3).map(|_| self.statement(&[parameter], 2)).collect();
        format!(
            "int {name}(struct {} *record, int {parameter}) {{\nint sum = 0;\n\
             if ({parameter} > 9) goto {label};\n{body}{label}:\nreturn sum;\n}}\n",
            self.tag
        )
    }

    fn project(&mut self) -> Project {
        let Self {
            variable,
            function,
            typedef,
            enumerator,
            private,
            spare,
            tag,
            members: [first, second],
            ..
        } = *self;

        let types = format!(
            "#ifndef TYPES_H\n#define TYPES_H\ntypedef short {typedef};\nenum {{ {enumerator} = 5 }};\n\
             struct {tag} {{ int {first}; {typedef} {second}; }};\n#define LIMIT 12\n#endif\n"
        );
        let api = format!(
            "#include \"types.h\"\nextern int {variable};\nint {function}(int {spare});\n\
             #define NEXT() ({variable} + LIMIT)\n#define FIELD({spare}) ({spare})->{}\n\
             #ifdef TRACE\n#define NOTE(value) (sum ^= (value))\n#else\n#define NOTE(value)\n#endif\n",
            if first == spare { second } else { first }
        );

        // Only the linker ties this file to the others.
        let data = format!(
            "int {variable} = 3;\nint {spare} = 4;\nint {function}(int n) {{ return n + {variable} * {spare}; }}\n"
        );
        let head = format!("#include \"api.h\"\nstatic int {private} = 2;\n");
        let work = format!("{head}{}", self.function("work"));
        let main = format!(
            "{head}{}int main(void) {{ return 0; }}\n",
            self.function("play")
        );

        Project::from([
            ("types.h", types),
            ("api.h", api),
            ("data.c", data),
            ("work.c", work),
            ("main.c", main),
        ])
    }
}

/// The assembly of each source in each configuration.
fn assemblies(folder: &Folder) -> Vec<String> {
    let mut all = Vec::new();
    for flags in CONFIGURATIONS {
        for source in SOURCES {
            let command = format!("compile -O0 {flags} {source} -o out.txt");
            folder.glassc(&command).success();
            all.push(folder.read("out.txt"));
        }
    }
    all
}

fn words(assembly: &str) -> Vec<&str> {
    let code = assembly.lines().filter_map(|line| line.split('#').next());
    code.flat_map(|line| line.split(|next: char| !next.is_alphanumeric()))
        .filter(|word| !word.is_empty())
        .collect()
}

/// The names at file scope that `assembly` exports or imports.
fn externals<'a>(assembly: &str, names: &[&'a str]) -> Vec<&'a str> {
    let is_external = |name: &&str| {
        let is_defined = assembly.contains(&format!("\n{name}:"));
        let mut pairs = words(assembly)
            .into_iter()
            .zip(words(assembly).into_iter().skip(1));
        words(assembly).contains(name) && (!is_defined || pairs.any(|pair| pair == ("globl", name)))
    };
    names.iter().copied().filter(is_external).collect()
}

#[track_caller]
fn assert_same_but_for_the_name(before: &[String], after: &[String], old: &str, new: &str) {
    let mut renamed_externals = Vec::new();

    for (before, after) in before.iter().zip(after) {
        let old_words = words(before);
        let new_words = words(after);
        assert_eq!(old_words.len(), new_words.len(), "{before}\n{after}");
        for pair in old_words.into_iter().zip(new_words) {
            assert!(pair.0 == pair.1 || pair == (old, new), "{pair:?}");
        }

        if !externals(before, &[old]).is_empty() {
            renamed_externals.push(externals(after, &[old]).is_empty());
        }
    }

    // The files still link if all of them have the new name, or none.
    renamed_externals.dedup();
    assert!(renamed_externals.len() <= 1, "only some files were renamed");
}

/// Returns whether the rename was made.
fn try_a_rename(seed: u64) -> bool {
    let mut generator = Generator::new(seed);
    let project = generator.project();
    let files: Vec<_> = project
        .iter()
        .map(|(name, text)| (*name, &**text))
        .collect();
    let mut client = Client::start(&files);
    let before = assemblies(&client.folder);

    let mut spellings = Vec::new();
    for (file, text) in &files {
        for name in NAMES.iter().chain(&MACROS) {
            spellings.extend(
                text.match_indices(name)
                    .map(|(at, old)| (file, text, at, old)),
            );
        }
    }
    let (file, text, offset, old) = generator.random.choice(spellings).unwrap();
    let new = match generator.random.u32(..3) {
        0 => generator.pick(&NAMES),
        _ => "fresh",
    };

    let document = client.open(file, text);
    let request = json!({ "position": document.position_of(offset), "newName": new });
    let outcome = client.try_request("textDocument/rename", with(document.whole(), request));
    println!("seed {seed}: `{old}` to `{new}` at {offset} of {file}");
    let Ok(edit) = outcome.inspect_err(|refusal| println!("{}", refusal["message"])) else {
        return false;
    };

    for &(name, text) in &files {
        let copy = Document {
            uri: client.uri(name),
            text: text.into(),
            version: 0,
        };
        if let Some(edits) = edit["changes"].get(&copy.uri) {
            client.folder.write(name, copy.edited(edits));
        }
    }
    assert!(
        old == new || client.folder.read(file) != *text,
        "nothing changed"
    );
    assert_same_but_for_the_name(&before, &assemblies(&client.folder), old, new);
    true
}

#[test]
fn a_rename_keeps_the_assembly_or_is_refused() {
    let seeds = seeds(0..16);
    let total = seeds.clone().count();

    let made = seeds.filter(|&seed| try_a_rename(seed)).count();
    assert!(made * 3 >= total * 2, "only {made} of {total} were made");
}
