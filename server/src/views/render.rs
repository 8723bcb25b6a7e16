//! Runs a view on a function or on the file, and puts the result in the format asked for.

use glassc_backend::driver;
use glassc_hir::{Db, Item, Unit};

use super::{Line, Output, Refusal, Render, Request, View};
use crate::graph::Graph;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    #[default]
    #[serde(alias = "json")]
    Text,
    Dot,
    Svg,
}

pub(crate) struct Rendered {
    pub(crate) lines: Vec<Line>,
    pub(crate) language: &'static str,
    pub(crate) notice: Option<String>,
    pub(crate) graph: Option<Graph>,
}

impl Rendered {
    pub(crate) fn text(&self) -> String {
        let mut text =
            String::with_capacity(self.lines.iter().map(|line| line.text.len() + 1).sum());
        self.lines
            .iter()
            .for_each(|line| text.extend([&line.text, "\n"]));
        text
    }
}

pub(crate) fn find(name: &str) -> Result<&'static View, Refusal> {
    super::all().find(|view| view.name == name).ok_or_else(|| {
        let names: Vec<_> = super::all().map(|view| view.name).collect();
        Refusal::BadRequest(format!(
            "there is no view `{name}`; the views are {}",
            names.join(", ")
        ))
    })
}

pub(crate) fn function_called<'db>(
    db: &'db dyn Db,
    unit: Unit,
    name: &str,
) -> Result<Item<'db>, Refusal> {
    glassc_hir::function_named(db, unit, &name.into()).ok_or_else(|| {
        let near = crate::ide::closest(
            name,
            glassc_hir::functions(db, unit).map(|function| function.name(db).as_str()),
        );
        let hint = near
            .map(|near| format!("; did you mean `{near}`?"))
            .unwrap_or_default();
        Refusal::BadRequest(format!("the file defines no function `{name}`{hint}"))
    })
}

/// The function on the line of `offset`, or else the nearest one above it, or else the first.
pub(crate) fn function_at(db: &dyn Db, unit: Unit, offset: u32) -> Option<Item<'_>> {
    let (parse, items, text) = (
        glassc_hir::parse(db, unit),
        glassc_hir::items(db, unit),
        unit.text(db),
    );
    let is_own = |item: &Item| item.is_function(db) && !item.in_header(db);
    let started_by = |offset| {
        parse
            .item_before(parse.tree_offset(offset))
            .map_or(0, |position| position + 1)
    };
    let (before, by_line_end) = (
        started_by(offset),
        started_by(text.line(text.line_of(offset)).end.max(offset)),
    );
    let around = items[..before]
        .last()
        .copied()
        .filter(|item| is_own(item) && item.span(db).range.touches(offset));
    let on_line = || {
        items[before.min(by_line_end)..by_line_end]
            .iter()
            .copied()
            .find(is_own)
    };
    around
        .or_else(on_line)
        .or_else(|| items[..before].iter().copied().rfind(is_own))
        .or_else(|| items.iter().copied().find(is_own))
}

impl View {
    pub(crate) fn render(&self, request: &Request, format: Format) -> Result<Rendered, Refusal> {
        Ok(self.draw(self.output(request, format)?, format))
    }

    /// The part of the work that needs the database.
    pub(crate) fn output(&self, request: &Request, format: Format) -> Result<Output, Refusal> {
        if format != Format::Text && !self.is_graph {
            return Err(Refusal::BadRequest(format!(
                "the view `{}` is not a graph, so it has no DOT or SVG form",
                self.name
            )));
        }
        if request.pass.is_some() && !self.takes_pass && self.name != "passes" {
            return Err(Refusal::BadRequest(format!(
                "the view `{}` does not show the IR, so it takes no pass",
                self.name
            )));
        }
        match (&self.render, request.function) {
            (Render::File(render), _) => render(request),
            (Render::Function(render), Some(function)) => render(request, function),
            (Render::Function(render), None) => self.each_function(request, *render),
        }
    }

    pub(crate) fn draw(&self, Output { lines, graph }: Output, format: Format) -> Rendered {
        let picture = graph.as_ref().and_then(|graph| match format {
            Format::Text => None,
            Format::Dot => Some(Ok((graph.dot(), "dot"))),
            Format::Svg => Some(graph.svg().map(|svg| (svg, "svg"))),
        });
        match picture {
            Some(Ok((text, language))) => Rendered {
                lines: text.lines().map(|text| Line::new(text, None)).collect(),
                language,
                notice: None,
                graph,
            },
            Some(Err(too_large)) => Rendered {
                lines,
                language: self.language,
                notice: Some(format!("{too_large}; this is its text form")),
                graph,
            },
            None if format != Format::Text => Rendered {
                lines,
                language: self.language,
                notice: Some("there is no graph to draw; this is the text form".into()),
                graph,
            },
            None => Rendered {
                lines,
                language: self.language,
                notice: None,
                graph,
            },
        }
    }

    /// A function with errors is a line that says so, unless it is the only one.
    fn each_function(
        &self,
        request: &Request,
        render: for<'db> fn(&Request<'db>, Item<'db>) -> Result<Output, Refusal>,
    ) -> Result<Output, Refusal> {
        let &Request {
            db,
            unit,
            level,
            pass,
            source,
            registers,
            rounds,
            overlay,
            profile,
            ..
        } = request;
        let functions: Vec<_> = glassc_hir::functions(db, unit)
            .filter(|function| !function.in_header(db))
            .collect();
        let parts = driver::map_items(db, &functions, |db, function| {
            render(
                &Request {
                    db,
                    unit,
                    function: Some(function),
                    level,
                    pass,
                    source,
                    registers,
                    rounds,
                    overlay,
                    profile,
                },
                function,
            )
        });
        let mut all = Output {
            graph: self.is_graph.then(Graph::default),
            ..Output::default()
        };
        let has_any = parts.iter().any(Result::is_ok);
        for (function, part) in functions.iter().zip(parts) {
            if !all.lines.is_empty() {
                all.push("", None);
            }
            match part {
                Ok(Output { mut lines, graph }) => {
                    all.graph
                        .iter_mut()
                        .zip(graph)
                        .for_each(|(whole, part)| whole.append(part, all.lines.len()));
                    all.lines.append(&mut lines);
                }
                Err(Refusal::Program(reason)) if has_any => {
                    all.push(format!("# {reason}"), Some(function.span(db).range))
                }
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(all)
    }
}
