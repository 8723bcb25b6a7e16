//! The declarations about the whole parser: `%define`, `%language`, `%require` and their like.
//!
//! bison refuses an option that the parser's template does not read. That is checked here for C.
//! For the other languages, only an option that no template reads is refused.

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use super::directives::Directive;
use super::literals::unquoted;
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{LrType, Reading, Stated};
use crate::languages::grammar::tree::{Kind, Token};
use crate::suggestion;

/// The version of bison whose files are read.
const VERSION: [u32; 3] = [3, 8, 2];

pub(super) struct Variable {
    pub(super) name: &'static str,
    /// The values that it can have. If there are none, it can have any.
    pub(super) values: &'static [&'static str],
    is_for_c: bool,
}

const fn for_all(name: &'static str, values: &'static [&'static str]) -> Variable {
    Variable {
        name,
        values,
        is_for_c: true,
    }
}

const fn not_for_c(name: &'static str, values: &'static [&'static str]) -> Variable {
    Variable {
        is_for_c: false,
        ..for_all(name, values)
    }
}

const ANY: &[&str] = &[];
const BOOLEAN: &[&str] = &["", "true", "false"];

pub(super) const VARIABLES: &[Variable] = &[
    for_all("api.header.include", ANY),
    for_all("api.location.type", ANY),
    for_all("api.prefix", ANY),
    for_all("api.pure", &["", "true", "false", "full"]),
    for_all("api.push-pull", &["pull", "push", "both"]),
    for_all("api.symbol.prefix", ANY),
    for_all("api.token.prefix", ANY),
    for_all("api.token.raw", BOOLEAN),
    for_all(
        "api.value.type",
        &["union", "union-directive", "variant", "none"],
    ),
    for_all("api.value.union.name", ANY),
    for_all("cex.timeout", ANY),
    for_all("locations", BOOLEAN),
    for_all("lr.default-reduction", &["most", "consistent", "accepting"]),
    for_all("lr.keep-unreachable-state", BOOLEAN),
    for_all("lr.type", &["lalr", "ielr", "canonical-lr", "lr(0)"]),
    for_all("parse.assert", BOOLEAN),
    for_all("parse.error", &["simple", "verbose", "detailed", "custom"]),
    for_all("parse.lac", &["none", "full"]),
    for_all("parse.lac.es-capacity-initial", ANY),
    for_all("parse.lac.memory-trace", &["failures", "full"]),
    for_all("parse.trace", BOOLEAN),
    for_all("posix", BOOLEAN),
    for_all("tool.xsltproc", ANY),
    not_for_c("api.filename.type", ANY),
    not_for_c("api.location.file", ANY),
    not_for_c("api.location.include", ANY),
    not_for_c("api.namespace", ANY),
    not_for_c("api.package", ANY),
    not_for_c("api.parser.abstract", BOOLEAN),
    not_for_c("api.parser.annotations", ANY),
    not_for_c("api.parser.class", ANY),
    not_for_c("api.parser.extends", ANY),
    not_for_c("api.parser.final", BOOLEAN),
    not_for_c("api.parser.implements", ANY),
    not_for_c("api.parser.public", BOOLEAN),
    not_for_c("api.parser.strictfp", BOOLEAN),
    not_for_c("api.position.type", ANY),
    not_for_c("api.token.constructor", BOOLEAN),
    not_for_c("api.value.automove", BOOLEAN),
    not_for_c("define_location_comparison", BOOLEAN),
    not_for_c("init_throws", ANY),
    not_for_c("lex_throws", ANY),
    not_for_c("throws", ANY),
];

/// The name that an option has in bison 3.8.
fn modern_name(name: &str) -> &str {
    match name {
        "abstract" => "api.parser.abstract",
        "annotations" => "api.parser.annotations",
        "api.push_pull" => "api.push-pull",
        "api.tokens.prefix" => "api.token.prefix",
        "extends" => "api.parser.extends",
        "filename_type" => "api.filename.type",
        "final" => "api.parser.final",
        "implements" => "api.parser.implements",
        "lex_symbol" => "api.token.constructor",
        "location_type" => "api.location.type",
        "lr.default-reductions" => "lr.default-reduction",
        "lr.keep-unreachable-states" | "lr.keep_unreachable_states" => "lr.keep-unreachable-state",
        "namespace" => "api.namespace",
        "package" => "api.package",
        "parser_class_name" => "api.parser.class",
        "position_type" => "api.position.type",
        "public" => "api.parser.public",
        "strictfp" => "api.parser.strictfp",
        "stype" | "variant" => "api.value.type",
        _ => name,
    }
}

/// One `%define`.
#[derive(Clone, Copy)]
struct Definition<'t> {
    name: &'t str,
    value: &'t str,
    is_braced: bool,
    range: FileRange,
}

#[derive(Default)]
pub(super) struct Settings<'t> {
    /// At most one for each name.
    definitions: FxHashMap<&'t str, Definition<'t>>,
    /// The `requires` of `%code requires`.
    qualifiers: Vec<Stated<&'t str>>,
    is_c: Option<bool>,
    /// Whether the template is the user's own, which may read any option.
    has_own_skeleton: bool,
    is_glr: bool,
    needs_explicit_precedence: bool,
    has_union: bool,
    has_name_prefix: bool,
    errors: Vec<Diagnostic>,
}

impl<'t> Settings<'t> {
    /// `tokens` are those of a declaration without a syntax error.
    pub(super) fn declare(
        &mut self,
        text: &'t str,
        directive: Directive,
        tokens: &[Token],
        range: FileRange,
    ) {
        let argument = tokens.get(1).map_or("", |token| &text[token.range]);

        match directive {
            Directive::Define => self.define(definition(text, tokens, range)),
            Directive::Defines { variable, value } => self.define(Definition {
                name: variable,
                value,
                is_braced: false,
                range,
            }),
            Directive::Code if tokens[1].kind == Kind::Name => self.qualifiers.push(Stated {
                value: argument,
                range: tokens[1].range,
            }),
            Directive::Union => self.has_union = true,
            Directive::NamePrefix => self.has_name_prefix = true,
            Directive::Glr => self.is_glr = true,
            Directive::DefaultPrecedence(is_on) => self.needs_explicit_precedence = !is_on,
            Directive::Language => self.language(unquoted(argument), range),
            Directive::Skeleton => self.skeleton(unquoted(argument)),
            Directive::Require => self.require(unquoted(argument), range),
            Directive::Parameters => self.parameters(text, &tokens[1..]),
            _ => {}
        }
    }

    fn report(&mut self, range: FileRange, message: impl Into<String>) {
        let error = Diagnostic::new(Code::BadDeclaration, range, message);
        self.errors.push(error);
    }

    fn define(&mut self, definition: Definition<'t>) {
        let earlier = *self
            .definitions
            .entry(definition.name)
            .or_insert(definition);
        if earlier.value != definition.value {
            let message = format!("`{}` already has another value", definition.name);
            let error = Diagnostic::new(Code::Redefined, definition.range, message);
            self.errors
                .push(error.see(earlier.range, "it is given here"));
        }
    }

    fn language(&mut self, language: &str, range: FileRange) {
        match language.to_lowercase().as_str() {
            "c" => self.is_c = self.is_c.or(Some(true)),
            "c++" | "d" | "java" => self.is_c = Some(false),
            _ => self.report(range, "the language must be C, C++, D or Java"),
        }
    }

    fn skeleton(&mut self, file: &str) {
        match file {
            "yacc.c" | "glr.c" => {}
            "lalr1.cc" | "glr.cc" | "glr2.cc" | "lalr1.d" | "lalr1.java" => self.is_c = Some(false),
            _ => self.has_own_skeleton = true,
        }
    }

    fn require(&mut self, version: &str, range: FileRange) {
        let number = |part: &str| {
            let digits = part.split(|digit: char| !digit.is_ascii_digit()).next()?;
            digits.parse().ok()
        };
        let parts: Option<Vec<u32>> = version.split('.').take(3).map(number).collect();

        match parts.filter(|parts| parts.len() >= 2) {
            None => self.report(range, "a version is written as `\"3.2\"`"),
            Some(parts) if parts[..] > VERSION[..] => {
                let message =
                    format!("this needs bison {version}, but glassc reads the files of 3.8");
                self.errors
                    .push(Diagnostic::new(Code::Unsupported, range, message));
            }
            Some(_) => {}
        }
    }

    fn parameters(&mut self, text: &str, parameters: &[Token]) {
        for parameter in parameters {
            if !text[parameter.range]
                .contains(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
            {
                self.report(parameter.range, "this parameter has no name");
            }
        }
    }

    /// Checks the settings against each other, and records those that matter to the grammar.
    pub(super) fn finish(mut self, reading: &mut Reading) {
        if !self.has_own_skeleton {
            self.check_definitions();
            self.check_qualifiers();
        }
        self.check_raw_tokens(reading);
        self.check_lr_type();

        let options = &mut reading.options;
        options.is_glr = self.is_glr;
        options.is_c = self.is_c();
        options.needs_explicit_precedence = self.needs_explicit_precedence;
        options.keeps_unreachable_states = self.is_on("lr.keep-unreachable-state");
        options.token_prefix = self.value("api.token.prefix").unwrap_or_default().into();
        options.symbol_prefix = self.value("api.symbol.prefix").map(String::from);
        options.lr_type = match self.value("lr.type") {
            Some("ielr") => LrType::Ielr,
            Some("canonical-lr") => LrType::Canonical,
            _ => LrType::Lalr,
        };

        self.errors.sort_by_key(|error| error.range);
        reading.diagnostics.extend(self.errors);
    }

    fn value(&self, name: &str) -> Option<&'t str> {
        Some(self.definitions.get(name)?.value)
    }

    fn is_on(&self, name: &str) -> bool {
        matches!(self.value(name), Some("" | "true"))
    }

    fn is_c(&self) -> bool {
        self.is_c != Some(false)
    }

    fn check_definitions(&mut self) {
        let definitions: Vec<Definition> = self.definitions.values().copied().collect();
        for definition in definitions {
            if let Some(message) = self.problem_with(definition) {
                self.report(definition.range, message);
            }
        }
    }

    fn problem_with(&self, definition: Definition) -> Option<String> {
        let Definition { name, value, .. } = definition;
        let Some(variable) = VARIABLES.iter().find(|variable| variable.name == name) else {
            let known = VARIABLES.iter().map(|variable| variable.name);
            return Some(match suggestion::closest(name, known) {
                Some(similar) => format!("there is no option `{name}`; did you mean `{similar}`?"),
                None => format!("there is no option `{name}`"),
            });
        };

        let is_value_type = name == "api.value.type";
        if self.is_c() && (!variable.is_for_c || is_value_type && value == "variant") {
            return Some("a parser in C cannot have this option; is `%language` missing?".into());
        }
        if !self.is_c() && name == "api.pure" {
            return Some(
                "only a parser in C can have this option; the others are always pure".into(),
            );
        }
        if self.is_glr && matches!(name, "api.push-pull" | "parse.lac") && self.is_c() {
            return Some("a GLR parser cannot have this option".into());
        }
        if is_value_type && self.has_union && value != "union-directive" {
            return Some("`api.value.type` and `%union` cannot be used together".into());
        }
        if name == "api.prefix" && self.has_name_prefix {
            return Some("`api.prefix` and `%name-prefix` cannot be used together".into());
        }

        let is_free = variable.values.is_empty() || is_value_type && definition.is_braced;
        if is_free || variable.values.contains(&value) {
            return None;
        }
        let named = variable
            .values
            .iter()
            .filter(|value| !matches!(**value, "" | "lr(0)"));
        let mut choices: Vec<String> = named.map(|value| format!("`{value}`")).collect();
        choices.extend(is_value_type.then(|| "a type in braces".to_owned()));
        Some(format!("`{name}` must be one of {}", choices.join(", ")))
    }

    fn check_qualifiers(&mut self) {
        for qualifier in self.qualifiers.clone() {
            let is_known = match qualifier.value {
                "requires" | "provides" | "top" => true,
                "imports" | "init" | "lexer" => !self.is_c(),
                _ => false,
            };
            if !is_known {
                self.report(
                    qualifier.range,
                    "after `%code` comes `requires`, `provides`, `top` or `{`",
                );
            }
        }
    }

    /// bison has this value for its own tests, and its manual leaves it out.
    fn check_lr_type(&mut self) {
        if let Some(definition) = self
            .definitions
            .get("lr.type")
            .filter(|own| own.value == "lr(0)")
        {
            let message =
                "glassc checks this grammar as LALR(1); the `lr0` view shows its LR(0) conflicts";
            self.errors.push(Diagnostic::warning(
                Code::Unsupported,
                definition.range,
                message,
            ));
        }
    }

    /// With raw tokens, the lexer's numbers are the parser's own, so none can be a character's code.
    fn check_raw_tokens(&mut self, reading: &Reading) {
        let mut symbols = reading.symbols.iter();
        if self.is_on("api.token.raw")
            && let Some(literal) = symbols.find(|symbol| symbol.character().is_some())
        {
            self.report(
                literal.range,
                "a character cannot be a token with `api.token.raw`",
            );
        }
    }
}

fn definition<'t>(text: &'t str, tokens: &[Token], range: FileRange) -> Definition<'t> {
    let name = &text[tokens[1].range];
    let value = match tokens.get(2) {
        _ if name == "variant" => "variant",
        Some(token) if token.kind == Kind::Name => &text[token.range],
        Some(token) => unquoted(&text[token.range]).trim(),
        None => "",
    };

    Definition {
        name: modern_name(name),
        value,
        is_braced: name == "stype" || tokens.get(2).is_some_and(|token| token.kind == Kind::Code),
        range,
    }
}
