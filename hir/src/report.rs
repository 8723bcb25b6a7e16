//! Gathers what is wrong with a file, and gives each finding its place.

use std::sync::Arc;

use glassc_syntax::{
    ErrorKind, FileRange, Name, Parse, Span, SyntaxError, SyntaxKind, SyntaxNode, TreeRange,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::item::body_with_map;
use crate::{
    Code, Db, Diagnostic, Dialect, Finding, Item, Linkage, Location, Role, Severity, Symbol,
    SymbolKind, Unit,
};
use crate::{declared, items, parse, portability, typeck};

/// What one item contributes to the file's diagnostics.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Each with its range from the item's start.
    findings: Vec<(TreeRange, Finding)>,
    links: Links,
}

/// What only the whole file can judge.
#[derive(Debug, Default, PartialEq, Eq)]
struct Links {
    /// The other functions that the item mentions.
    functions: Vec<Name>,
    /// Declarations inside the function that have linkage, which no scope compares with those in other functions.
    externals: Vec<Arc<Symbol>>,
    /// For a function that ought to be mentioned: its name's range, and whether other files can mention it.
    wants_mention: Option<(Name, TreeRange, Linkage)>,
}

/// The reports of all items but the edited one, cut down to what the file's diagnostics need. Typing in a body leaves
/// it as it is.
pub struct Digest {
    /// With their items' positions.
    reports: Vec<(usize, Arc<Report>)>,
    mentioned: FxHashSet<Name>,
}

impl Digest {
    pub fn new<'db>(
        db: &'db dyn Db,
        unit: Unit,
        report: impl Fn(Item<'db>) -> Arc<Report>,
    ) -> Self {
        let edited = unit.settled(db).edited;
        let settled = items(db, unit)
            .iter()
            .enumerate()
            .filter(|(position, _)| Some(*position) != edited);
        let mut reports: Vec<_> = settled
            .map(|(position, &item)| (position, report(item)))
            .collect();
        let mentioned: FxHashSet<_> = reports
            .iter()
            .flat_map(|(_, it)| &it.links.functions)
            .cloned()
            .collect();
        reports.retain(|(_, it)| {
            let is_unmentioned = it
                .links
                .wants_mention
                .as_ref()
                .is_some_and(|(name, ..)| !mentioned.contains(name));
            is_unmentioned || !it.findings.is_empty() || !it.links.externals.is_empty()
        });
        Self { reports, mentioned }
    }
}

/// The item's own findings together with `more`, which the back end supplies.
pub fn item_report(db: &dyn Db, item: Item<'_>, more: &[Finding]) -> Report {
    let facts = [declared(db, item), &typeck(db, item).facts];
    let mut findings: Vec<_> = facts
        .iter()
        .flat_map(|facts| &facts.findings)
        .chain(more)
        .cloned()
        .collect();
    // Nobody can mend a header's style from here.
    findings.retain(|finding| finding.severity == Severity::Error || !item.in_header(db));
    let ranges = &body_with_map(db, item).1;
    let range_of = |it: &Finding| {
        ranges[it.node.0 as usize].cover(ranges[it.last.unwrap_or(it.node).0 as usize])
    };
    let mut findings: Vec<_> = findings
        .into_iter()
        .map(|finding| (range_of(&finding), finding))
        .collect();
    if findings
        .iter()
        .any(|(_, finding)| finding.code == Code::DeadStore)
    {
        let root = item.syntax(db).syntax();
        let hidden = words_compiled_out(&root);
        let is_hidden = |at| {
            root.covering_element(at)
                .as_token()
                .is_some_and(|name| hidden.contains(name.text()))
        };
        findings.retain(|(at, finding)| finding.code != Code::DeadStore || !is_hidden(*at));
    }
    if item.unit(db).options(db).dialect == Dialect::SysY && !item.in_header(db) {
        let foreign = portability::beyond_sysy(item.syntax(db).syntax().green());
        findings.extend(foreign.into_iter().map(|(range, message)| {
            (
                range,
                Finding::new(Code::NotSysy, Default::default(), message),
            )
        }));
    }
    let function = typeck(db, item)
        .function
        .as_ref()
        .filter(|it| it.symbol.name != "main" && !item.in_header(db));
    let wants_mention = function.and_then(|function| {
        let linked = function
            .symbol
            .linked()
            .filter(|linked| !linked.is_inline && !function.symbol.may_be_unused)?;
        Some((
            item.name(db).clone(),
            ranges[function.name.0 as usize],
            linked.linkage,
        ))
    });
    let mut links = Links {
        wants_mention,
        ..Links::default()
    };
    for facts in facts {
        let used = facts
            .mentions
            .iter()
            .filter(|it| !matches!(it.role, Role::Declaration | Role::Definition))
            .map(|it| &facts[it.symbol]);
        let functions = used
            .filter(|it| matches!(it.kind, SymbolKind::Function(_)) && it.name != *item.name(db));
        links.functions.extend(functions.map(|it| it.name.clone()));
        let is_own = |it: &Symbol| {
            it.scope.is_some() && it.place.is_some_and(|place| place.item == item.id())
        };
        let externals = facts.symbols.iter().filter(|it| {
            is_own(it)
                && it
                    .linked()
                    .is_some_and(|it| it.linkage == Linkage::External)
        });
        links.externals.extend(externals.cloned());
    }
    links.functions.sort_unstable();
    links.functions.dedup();
    Report { findings, links }
}

/// The names in inactive regions, and in arguments that a macro drops, as `assert` does under `NDEBUG`. Another
/// configuration reads them.
fn words_compiled_out(root: &SyntaxNode) -> FxHashSet<Name> {
    let mut words = FxHashSet::default();
    let tokens = root
        .descendants_with_tokens()
        .filter_map(|it| it.into_token());
    for token in
        tokens.filter(|token| matches!(token.kind(), SyntaxKind::Inactive | SyntaxKind::MacroCall))
    {
        let expansion = std::iter::successors(token.next_token(), |it| it.next_token());
        let kept: FxHashSet<Name> = expansion
            .take_while(|it| !it.kind().is_trivia())
            .map(|it| it.text().into())
            .collect();
        let names =
            glassc_syntax::tokenize(token.text()).filter(|(kind, _)| *kind == SyntaxKind::Ident);
        words.extend(
            names
                .map(|(_, range)| Name::new(&token.text()[range]))
                .filter(|name| !kept.contains(name)),
        );
    }
    words
}

/// All diagnostics of the file in the order of the text. `report` is the function that `digest` was made with.
pub fn file_diagnostics<'db>(
    db: &'db dyn Db,
    unit: Unit,
    digest: &Digest,
    report: impl Fn(Item<'db>) -> Arc<Report>,
) -> Vec<Diagnostic> {
    if let Some(error) = limit_error(db, unit) {
        return vec![error];
    }

    let parse = parse(db, unit);
    let locator = Locator { db, unit, parse };
    let errors: Vec<_> = parse.errors().collect();

    let items = items(db, unit);
    let edited = unit
        .settled(db)
        .edited
        .map(|position| (position, report(items[position])));
    let mut reports: Vec<_> = digest
        .reports
        .iter()
        .chain(&edited)
        .map(|(position, it)| (*position, &**it))
        .collect();
    reports.sort_by_key(|(position, _)| *position);
    let faults: Vec<_> = errors
        .iter()
        .filter(|it| it.kind != ErrorKind::PreprocessorWarning)
        .map(|it| it.span.range)
        .collect();
    // Without a header, most of what follows would be noise.
    let trusted_to = errors
        .iter()
        .find(|it| it.kind == ErrorKind::MissingHeader)
        .map_or(u32::MAX, |it| it.span.range.start);
    let mut all: Vec<_> = errors
        .into_iter()
        .map(|error| locator.syntax_error(error))
        .collect();
    for &(position, report) in reports
        .iter()
        .filter(|(_, report)| !report.findings.is_empty())
    {
        let (item, range) = (items[position], parse.item_range(position));
        let damage = item
            .has_syntax_errors(db)
            .then(|| Damage::of(parse, range, &faults, item.syntax(db).syntax()));
        let sound = report
            .findings
            .iter()
            .filter(|(at, _)| !damage.as_ref().is_some_and(|damage| damage.covers(*at)));
        let sound = sound.map(|(at, finding)| (*at + range.start(), finding));
        let useful = sound.filter(|&(at, finding)| !is_a_macros_business(parse, at, finding.code));
        all.extend(useful.map(|(at, finding)| locator.finding(parse.span(at), finding)));
    }
    all.extend(
        conflicts_between_functions(&reports)
            .iter()
            .filter_map(|(symbol, finding)| {
                Some(locator.finding(symbol.place?.span(db, unit)?, finding))
            }),
    );
    if unit.options(db).dialect == Dialect::SysY {
        let message = portability::message("the preprocessor");
        all.extend(parse.directives().map(|range| {
            locator.finding(
                Span::plain(range),
                &Finding::new(Code::NotSysy, Default::default(), &message),
            )
        }));
    }
    if all
        .iter()
        .all(|diagnostic| diagnostic.severity < Severity::Error)
    {
        let is_mentioned = |name: &Name| {
            digest.mentioned.contains(name)
                || edited
                    .iter()
                    .any(|it| it.1.links.functions.binary_search(name).is_ok())
        };
        all.extend(unused_functions(&locator, &reports, is_mentioned));
    }
    all.retain(|it| {
        it.range.start <= trusted_to || matches!(it.code, Code::MissingHeader | Code::Preprocessor)
    });
    all.sort_by_key(|diagnostic| {
        (
            diagnostic.range.start,
            std::cmp::Reverse(diagnostic.severity),
        )
    });
    // A warning inside an error's range would only distract from it.
    let mut error_end = 0;
    all.retain(|it| {
        error_end = if it.severity == Severity::Error {
            error_end.max(it.range.end)
        } else {
            error_end
        };
        it.severity == Severity::Error || it.range.start >= error_end
    });
    all.dedup();
    all
}

/// The error of a file that is too large or too deep to be read whole. It is the file's only
/// diagnostic, so ask for it before any item is checked.
pub fn limit_error(db: &dyn Db, unit: Unit) -> Option<Diagnostic> {
    let parse = parse(db, unit);
    let error = parse
        .errors()
        .find(|error| matches!(error.kind, ErrorKind::TooLarge | ErrorKind::TooDeep))?;
    Some(Locator { db, unit, parse }.syntax_error(error))
}

/// A macro is written for all its uses, so it is no fault that one of them makes a part of it needless.
fn is_a_macros_business(parse: &Parse, range: TreeRange, code: Code) -> bool {
    let span_at = |offset| parse.span(TreeRange::at(offset, 1.into()));
    // It starts with an argument, or goes on from an earlier part of the macro's body.
    let starts_inside = || {
        let before = range.start().checked_sub(1.into());
        span_at(range.start()).is_plain()
            || before.is_some_and(|before| span_at(before).expansion.is_some())
    };
    matches!(
        code,
        Code::ConstantCondition | Code::DeadStore | Code::Unreachable
    ) && (parse.span(range).expansion.is_some() || (parse.is_spliced(range) && starts_inside()))
}

/// The statements of an item that hold syntax errors. What the checker says of them rests on a guess.
struct Damage {
    root: SyntaxNode,
    statements: FxHashSet<TreeRange>,
}

impl Damage {
    fn of(parse: &Parse, item: TreeRange, faults: &[FileRange], root: SyntaxNode) -> Self {
        let (mut this, span) = (
            Self {
                root,
                statements: FxHashSet::default(),
            },
            parse.span(item).range,
        );
        let inside = faults[faults.partition_point(|fault| fault.start < span.start)..]
            .iter()
            .take_while(|it| it.start <= span.end);
        for fault in inside {
            // A missing token belongs to the one before it, and so may a token that was not expected.
            for offset in [
                fault.start.saturating_sub(1).max(span.start),
                fault.end.saturating_sub(1).max(span.start),
            ] {
                let at = parse
                    .tree_offset(offset)
                    .clamp(item.start(), item.end() - glassc_syntax::TreeOffset::new(1));
                this.statements
                    .insert(this.statement_around(TreeRange::at(at - item.start(), 1.into())));
            }
        }
        this
    }

    fn statement_around(&self, range: TreeRange) -> TreeRange {
        use glassc_syntax::ast::{AstNode, Stmt};
        let is_statement = |node: &SyntaxNode| {
            Stmt::can_cast(node.kind()) || matches!(node.kind(), SyntaxKind::IfArm)
        };
        self.root
            .covering_element(range)
            .ancestors()
            .find(is_statement)
            .map_or(self.root.text_range(), |node| node.text_range())
    }

    fn covers(&self, range: TreeRange) -> bool {
        self.statements.contains(&self.statement_around(range))
    }
}

fn conflicts_between_functions<'r>(reports: &[(usize, &'r Report)]) -> Vec<(&'r Symbol, Finding)> {
    let mut first = FxHashMap::<&Name, &Symbol>::default();
    let conflict = |symbol: &'r Arc<Symbol>| {
        let earlier = *first.entry(&symbol.name).or_insert(symbol);
        (!earlier.ty.matches(&symbol.ty) && earlier.place != symbol.place).then(|| {
            let message = format!(
                "`{}` does not agree with `{}`",
                symbol.ty.declaration(&symbol.name),
                earlier.ty.declaration(&symbol.name)
            );
            let mut finding =
                Finding::new(Code::ConflictingDeclaration, Default::default(), message);
            finding.see(earlier.place, "the other declaration is here");
            (&**symbol, finding)
        })
    };
    reports
        .iter()
        .flat_map(|(_, report)| &report.links.externals)
        .filter_map(conflict)
        .collect()
}

/// Functions that nothing mentions and no other file can: `static` ones, and any in a SysY program with a `main`.
fn unused_functions(
    locator: &Locator,
    reports: &[(usize, &Report)],
    is_mentioned: impl Fn(&Name) -> bool,
) -> impl Iterator<Item = Diagnostic> {
    let &Locator { db, unit, parse } = locator;
    let is_whole_program = unit.options(db).dialect == Dialect::SysY
        && crate::function_named(db, unit, &"main".into()).is_some();
    reports.iter().filter_map(move |(position, report)| {
        let (name, range, linkage) = report.links.wants_mention.as_ref()?;
        (!is_mentioned(name) && (is_whole_program || *linkage == Linkage::Internal)).then(|| {
            let message = format!("the function `{name}` is never called");
            let span = parse.span(*range + parse.item_range(*position).start());
            locator.finding(
                span,
                &Finding::new(Code::UnusedFunction, Default::default(), message),
            )
        })
    })
}

struct Locator<'db> {
    db: &'db dyn Db,
    unit: Unit,
    parse: &'db Parse,
}

impl Locator<'_> {
    fn syntax_error(&self, error: SyntaxError) -> Diagnostic {
        let meant = (error.fix.as_ref()).and_then(|fix| SyntaxKind::keyword(&fix.text));
        let code = match error.kind {
            // A misspelt `int` is a type's name that is not declared.
            ErrorKind::Syntax if meant.is_some_and(SyntaxKind::is_specifier) => Code::Undeclared,
            ErrorKind::Syntax => Code::Syntax,
            ErrorKind::BadCharacter => Code::BadCharacter,
            ErrorKind::TooDeep => Code::TooDeep,
            ErrorKind::TooLarge => Code::TooLarge,
            ErrorKind::Preprocessor => Code::Preprocessor,
            ErrorKind::MissingHeader => Code::MissingHeader,
            ErrorKind::PreprocessorWarning => Code::PreprocessorWarning,
        };
        Diagnostic {
            fix: error.fix,
            ..self.finding(
                error.span,
                &Finding::new(code, Default::default(), error.message),
            )
        }
    }

    fn finding(&self, span: Span, finding: &Finding) -> Diagnostic {
        let mut message = finding.message.clone();
        let mut related = Vec::new();
        if let Some((header, range)) = &span.header {
            let name = header.path.file_name().unwrap_or_default().display();
            message = format!(
                "in {name}:{}: {message}",
                header.text.line_of(range.start) + 1
            );
            related.push((Location::from(span.clone()), finding.message.clone()));
        }
        if let Some((definition, site)) = span
            .expansion
            .and_then(|id| self.parse.macro_definition(id))
        {
            related.push((
                site.into(),
                format!(
                    "this comes from the macro `{}`, which is defined here",
                    definition.name
                ),
            ));
        }
        related.extend(finding.related.iter().filter_map(|(place, text)| {
            Some((place.span(self.db, self.unit)?.into(), text.clone()))
        }));
        Diagnostic {
            code: finding.code,
            severity: finding.severity,
            message,
            range: span.range,
            related,
            fix: None,
        }
    }
}
