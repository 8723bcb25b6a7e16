//! Gives each section an address. Sections of one class lie together, in the order of the files.

use std::ops::Range;

use super::LinkError;
use crate::assembler::sections::{Section, SectionKind};
use crate::assembler::{Code, Diagnostic, Object, Span};
use crate::image::{Access, Image, Import};

#[derive(Default)]
pub(super) struct Placement {
    /// By file, and then by section. A discarded section has the address 0.
    pub(super) sections: Vec<Vec<u64>>,
    /// The addresses of each segment that is not empty.
    pub(super) segments: Vec<(Access, Range<u64>)>,
    pub(super) code: Range<u64>,
    pub(super) imports: u64,
    pub(super) constructors: Range<u64>,
    pub(super) destructors: Range<u64>,
    pub(super) variables: Range<u64>,
    pub(super) zeros: Range<u64>,
    pub(super) thread_pointer: Option<u64>,
}

/// In the order of their addresses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Code,
    Constants,
    Constructors,
    Destructors,
    ThreadLocal,
    Variables,
    Zeros,
}

struct Placer<'a> {
    objects: &'a [&'a Object],
    sections: Vec<Vec<u64>>,
    next: u64,
}

impl Placement {
    pub(super) fn new(objects: &[&Object]) -> Result<Self, LinkError> {
        let sections = objects
            .iter()
            .map(|object| vec![0; object.sections.len()])
            .collect();
        let mut placer = Placer {
            objects,
            sections,
            next: Image::TEXT_START,
        };
        let code = placer.place(Class::Code)?;

        // A page between the two stops a program that runs off the end of its code.
        let imports = placer.next_page() + Image::PAGE_SIZE;
        let symbols = objects.iter().flat_map(|object| &object.symbols);
        let most_imports = symbols.filter(|symbol| !symbol.is_defined()).count() as u64;
        placer.next = (imports + most_imports * Import::SIZE).max(Image::DATA_START);

        let start_of_constants = placer.next_page();
        let constants = start_of_constants..placer.place(Class::Constants)?.end;

        let start_of_variables = placer.next_page();
        let constructors = placer.place(Class::Constructors)?;
        let destructors = placer.place(Class::Destructors)?;
        let thread_local = placer.place(Class::ThreadLocal)?;
        let variables = placer.place(Class::Variables)?;
        let zeros = placer.place(Class::Zeros)?;

        let mut segments = vec![
            (Access::Execute, Image::TEXT_START..code.end),
            (Access::ReadOnly, constants),
            (Access::Write, start_of_variables..zeros.end),
        ];
        segments.retain(|(_, addresses)| !addresses.is_empty());

        let thread_pointer = (!thread_local.is_empty()).then_some(thread_local.start);
        Ok(Self {
            sections: placer.sections,
            segments,
            code,
            imports,
            constructors,
            destructors,
            variables,
            zeros,
            thread_pointer,
        })
    }
}

impl Placer<'_> {
    fn next_page(&mut self) -> u64 {
        self.next = self.next.next_multiple_of(Image::PAGE_SIZE);
        self.next
    }

    /// Returns the addresses that the sections of the class take.
    fn place(&mut self, class: Class) -> Result<Range<u64>, LinkError> {
        let mut members = Vec::new();
        for (file, object) in self.objects.iter().enumerate() {
            let sections = object
                .sections
                .iter()
                .filter(|section| class_of(section) == Some(class));
            members.extend(sections.map(|section| (file, section)));
        }
        members.sort_by_key(|(_, section)| priority(section));

        let mut start = None;
        for (file, section) in members {
            let address = self
                .next
                .next_multiple_of(alignment(section, class, self.objects[file]));
            self.sections[file][section.end.section] = address;
            start.get_or_insert(address);
            self.next = address + section.size();

            if self.next > Image::LIMIT {
                let message = format!(
                    "the section `{}` does not fit: a program has room for {} MiB of data",
                    section.name,
                    (Image::LIMIT - Image::DATA_START) >> 20
                );
                return Err(LinkError {
                    file,
                    diagnostic: Diagnostic::error(Code::TooLarge, Span::default(), message),
                });
            }
        }
        Ok(start.unwrap_or(self.next)..self.next)
    }
}

fn class_of(section: &Section) -> Option<Class> {
    let is_named = |prefixes: &[&str]| {
        prefixes
            .iter()
            .any(|prefix| section.name.starts_with(prefix))
    };
    Some(match section.kind {
        SectionKind::Discarded => return None,
        _ if is_named(&[".preinit_array", ".init_array", ".ctors"]) => Class::Constructors,
        _ if is_named(&[".fini_array", ".dtors"]) => Class::Destructors,
        SectionKind::Code => Class::Code,
        SectionKind::Constants => Class::Constants,
        SectionKind::ThreadLocal => Class::ThreadLocal,
        _ if is_named(&[".bss", ".sbss"]) => Class::Zeros,
        SectionKind::Variables | SectionKind::Unstated => Class::Variables,
    })
}

/// Files that are written by hand count on a section's start being aligned for any value.
fn alignment(section: &Section, class: Class, object: &Object) -> u64 {
    let least = match class {
        Class::Code => 4,
        _ => object.xlen.bytes().into(),
    };
    section.alignment.max(least)
}

/// `.init_array.00101` comes before `.init_array.00200`, and both come before `.init_array`.
fn priority(section: &Section) -> u32 {
    if section.name == ".preinit_array" {
        return 0;
    }
    let number = [".init_array.", ".fini_array."]
        .iter()
        .find_map(|prefix| section.name.strip_prefix(prefix));
    number
        .and_then(|number| number.parse().ok())
        .unwrap_or(u32::MAX)
}
