//! The linker: from assembled files to an [`Image`].
//!
//! 1. `placement` gives each section an address.
//! 2. `globals` decides which definition each name means, and makes the rest imports.
//! 3. `contents` copies the sections into segments, and fills in the fixups.
//! 4. `symbols` lists the functions and variables, for messages and debuggers.

mod contents;
mod globals;
pub(crate) mod map;
mod placement;
mod symbols;

#[cfg(test)]
mod tests;

use self::globals::Globals;
use self::map::Map;
use self::placement::Placement;
use crate::assembler::sections::{Position, SectionKind};
use crate::assembler::value::Resolved;
use crate::assembler::{Diagnostic, Object, Span, assemble};
use crate::image::{Image, Line, Place, Xlen};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkError {
    /// An index into the files that were given.
    pub file: usize,
    pub diagnostic: Diagnostic,
}

/// A file of the program, with the addresses of its sections.
#[derive(Clone, Copy)]
struct Input<'a> {
    index: usize,
    name: &'a str,
    object: &'a Object,
    sections: &'a [u64],
}

/// Assembles and links files, each a name and a text. They can have no `.include`.
pub fn build(files: &[(&str, &str)], xlen: Xlen) -> Result<Image, Vec<LinkError>> {
    let objects: Vec<_> = files.iter().map(|(_, text)| assemble(text, xlen)).collect();
    let names = files.iter().map(|&(name, _)| name);
    link(&names.zip(&objects).collect::<Vec<_>>())
}

/// Links files, each with its name. They must all be assembled for one register width.
/// If any has errors of its own, those are the errors.
pub fn link(files: &[(&str, &Object)]) -> Result<Image, Vec<LinkError>> {
    Ok(link_and_inspect(files, |_, _| ())?.0)
}

pub(crate) fn link_with_map(files: &[(&str, &Object)]) -> Result<(Image, Map), Vec<LinkError>> {
    link_and_inspect(files, Map::new)
}

/// `inspect` sees the placed files, and the value of each of their symbols.
fn link_and_inspect<T>(
    files: &[(&str, &Object)],
    inspect: fn(&[Input], &[Vec<Resolved>]) -> T,
) -> Result<(Image, T), Vec<LinkError>> {
    let own_errors = files.iter().enumerate().flat_map(|(file, (_, object))| {
        let errors = object
            .diagnostics()
            .iter()
            .filter(|diagnostic| diagnostic.is_error());
        errors
            .cloned()
            .map(move |diagnostic| LinkError { file, diagnostic })
    });
    fail_with(own_errors.collect())?;

    let objects: Vec<_> = files.iter().map(|&(_, object)| object).collect();
    let placement = Placement::new(&objects).map_err(|error| vec![error])?;
    let inputs: Vec<_> = (files.iter().zip(&placement.sections).enumerate())
        .map(|(index, (&(name, object), sections))| Input {
            index,
            name,
            object,
            sections,
        })
        .collect();

    let globals = Globals::new(&inputs, &placement)?;
    let values: Vec<Vec<Resolved>> = inputs.iter().map(|input| globals.resolve(input)).collect();
    let segments = contents::segments(&inputs, &values, &placement)?;

    let xlen = objects.first().map_or(Xlen::Rv64, |object| object.xlen);
    let mut destructors = contents::pointers(&segments, placement.destructors.clone(), xlen);
    destructors.reverse();

    let image = Image {
        xlen,
        files: files.iter().map(|&(name, _)| name.into()).collect(),
        symbols: symbols::list(&inputs, &globals),
        imports: globals.imports,
        lines: lines(&inputs),
        constructors: contents::pointers(&segments, placement.constructors.clone(), xlen),
        destructors,
        thread_pointer: placement.thread_pointer,
        segments,
    };
    Ok((image, inspect(&inputs, &values)))
}

fn fail_with(errors: Vec<LinkError>) -> Result<(), Vec<LinkError>> {
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

fn lines(inputs: &[Input]) -> Vec<Line> {
    let mut lines = Vec::new();
    for input in inputs {
        for instruction in &input.object.instructions {
            if input.object.sections[instruction.at.section].kind == SectionKind::Code {
                lines.push(Line {
                    address: input.address(instruction.at),
                    place: input.place(instruction.span),
                });
            }
        }
    }

    lines.sort_by_key(|line| line.address);
    lines
}

impl Input<'_> {
    fn address(&self, position: Position) -> u64 {
        self.sections[position.section] + self.object.offset(position)
    }

    fn place(&self, span: Span) -> Place {
        Place {
            file: self.index as u32,
            line: span.line,
        }
    }

    fn error(&self, diagnostic: Diagnostic) -> LinkError {
        LinkError {
            file: self.index,
            diagnostic,
        }
    }
}
