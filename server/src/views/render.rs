//! Runs a view on a function or on a whole file, and puts the result into the format asked for.

use glassc_backend::driver;
use glassc_hir::Item;

use super::{Line, Offers, Output, Refusal, Request, Show, ShowFunction, Summary, View};
use crate::graph::Graph;
use crate::ide::File;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    #[default]
    #[serde(alias = "json")]
    Text,
    Dot,
    Svg,
}

/// A view in one format.
pub(crate) struct Rendered {
    pub(crate) lines: Vec<Line>,
    pub(crate) language: &'static str,
    /// Why the lines are the text form, if a picture was asked for.
    pub(crate) notice: Option<String>,
    pub(crate) graph: Option<Graph>,
    pub(crate) summary: Summary,
    pub(crate) offers: Offers,
}

impl View {
    pub(crate) fn render(&self, request: &Request, format: Format) -> Result<Rendered, Refusal> {
        let output = self.output(request, format)?;
        Ok(self.draw(output, format))
    }

    /// The first half of [`View::render`], which needs the database.
    pub(crate) fn output(&self, request: &Request, format: Format) -> Result<Output, Refusal> {
        self.check(request, format)?;

        match (&self.show, request.function) {
            (Show::File(show), _) => show(request),
            (Show::Function(show), Some(function)) => show(request, function),
            (Show::Function(show), None) => self.show_each_function(request, *show),
        }
    }

    /// Refuses the options that this view does not take.
    fn check(&self, request: &Request, format: Format) -> Result<(), Refusal> {
        let name = self.name;
        if format != Format::Text && !self.is_graph {
            return Err(Refusal::BadRequest(format!(
                "the view `{name}` is not a graph, so it has no DOT or SVG form"
            )));
        }
        if request.pass.is_some() && !self.takes_pass {
            return Err(Refusal::BadRequest(format!(
                "the view `{name}` does not show the IR, so it takes no pass"
            )));
        }

        if request.node.is_some() && !self.takes_node {
            return Err(Refusal::BadRequest(format!(
                "the view `{name}` cannot pick out a node; `interference` can"
            )));
        }
        if request.step.is_some() && !self.takes_step {
            return Err(Refusal::BadRequest(format!(
                "the view `{name}` cannot show one step; `regalloc` can"
            )));
        }

        if request.sample.is_some() && !self.takes_sample {
            return Err(Refusal::BadRequest(format!(
                "the view `{name}` takes no input"
            )));
        }

        match request.method {
            Some(_) if self.methods.is_empty() => Err(Refusal::BadRequest(format!(
                "the view `{name}` takes no method"
            ))),
            Some(method) if !self.methods.contains(&method) => Err(Refusal::BadRequest(format!(
                "the view `{name}` has no method `{method}`; its methods are {}",
                self.methods.join(", ")
            ))),
            _ => Ok(()),
        }
    }

    /// The second half of [`View::render`]. It needs no database, so an edit need not wait for it.
    pub(crate) fn draw(&self, output: Output, format: Format) -> Rendered {
        let mut rendered = Rendered {
            lines: output.lines,
            language: self.language,
            notice: None,
            graph: output.graph,
            summary: output.summary,
            offers: output.offers,
        };

        match (format, &rendered.graph) {
            (Format::Text, _) => {}
            (_, None) => {
                rendered.notice = Some("there is no graph to draw; this is the text form".into());
            }
            (Format::Dot, Some(graph)) => rendered.replace_text(&graph.dot(), "dot"),
            (Format::Svg, Some(graph)) => match graph.svg() {
                Ok(svg) => rendered.replace_text(&svg, "svg"),
                Err(too_large) => {
                    rendered.notice = Some(format!("{too_large}; this is its text form"));
                }
            },
        }
        rendered
    }

    /// A function with errors is a line that says so. If all have errors, the view is refused.
    fn show_each_function(&self, request: &Request, show: ShowFunction) -> Result<Output, Refusal> {
        let db = request.db;
        let functions: Vec<_> = glassc_hir::all_functions(db, request.unit)
            .filter(|function| !function.in_header(db))
            .collect();
        if functions.len() > 1 && (request.node.is_some() || request.step.is_some()) {
            let message = "a node or a step belongs to one function, so name the function too";
            return Err(Refusal::BadRequest(message.into()));
        }

        let parts = show_in_parallel(request, &functions, show);
        let shows_any = parts.iter().any(Result::is_ok);

        let mut whole = Output {
            graph: self.is_graph.then(Graph::default),
            ..Output::default()
        };
        for (function, part) in functions.iter().zip(parts) {
            if !whole.lines.is_empty() {
                whole.push_blank();
            }
            match part {
                Ok(part) => append(&mut whole, part),
                Err(Refusal::Program(reason)) if shows_any => {
                    whole.push(format!("# {reason}"), Some(function.span(db).range));
                }
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(whole)
    }
}

fn show_in_parallel<'db>(
    request: &Request<'db>,
    functions: &[Item<'db>],
    show: ShowFunction,
) -> Vec<Result<Output, Refusal>> {
    let Request {
        unit,
        settings,
        files,
        level,
        pass,
        node,
        step,
        source,
        registers,
        rounds,
        overlay,
        profile,
        ..
    } = *request;

    // Threads cannot share a handle to the database. So each makes the request again, with its own.
    driver::map_items(request.db, functions, |db, function| {
        let request = Request {
            function: Some(function),
            level,
            pass,
            node,
            step,
            source,
            registers,
            rounds,
            overlay,
            profile,
            ..Request::new(File {
                db,
                unit,
                settings,
                files,
            })
        };
        show(&request, function)
    })
}

pub(super) fn append(whole: &mut Output, part: Output) {
    if let (Some(whole_graph), Some(graph)) = (&mut whole.graph, part.graph) {
        whole_graph.append(graph, whole.lines.len());
    }
    whole.lines.extend(part.lines);

    for pass in part.offers.changed_by {
        if !whole.offers.changed_by.contains(&pass) {
            whole.offers.changed_by.push(pass);
        }
    }
}

impl Rendered {
    pub(crate) fn text(&self) -> String {
        let length = self.lines.iter().map(|line| line.text.len() + 1).sum();
        let mut text = String::with_capacity(length);
        for line in &self.lines {
            text += &line.text;
            text.push('\n');
        }
        text
    }

    fn replace_text(&mut self, text: &str, language: &'static str) {
        self.lines = text.lines().map(|line| Line::new(line, None)).collect();
        self.language = language;
    }
}
