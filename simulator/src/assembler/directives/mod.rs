//! The table of directives. Those that change which text is read are in `macros` and `conditions`.

mod data;
mod naming;
mod padding;
mod switching;

pub(super) use self::data::Data;
pub(super) use self::switching::Sections;
use super::cursor::Cursor;
use super::diagnostic::{Code, Parsed, Severity, fault};
use super::sections::SectionKind;
use super::symbols::Binding;
use super::{Assembler, literals};

/// They are notes for debuggers, for linkers and for listings, and change no program.
const IGNORED: &[&str] = &[
    ".addrsig",
    ".addrsig_sym",
    ".attribute",
    ".cg_profile",
    ".eject",
    ".endfunc",
    ".file",
    ".func",
    ".gnu_attribute",
    ".hidden",
    ".ident",
    ".internal",
    ".line",
    ".list",
    ".loc",
    ".loc_mark_labels",
    ".noaltmacro",
    ".nolist",
    ".print",
    ".protected",
    ".psize",
    ".sbttl",
    ".stabd",
    ".stabn",
    ".stabs",
    ".symver",
    ".title",
    ".variant_cc",
    ".version",
];

const UNSUPPORTED: &[&str] = &[
    ".altmacro",
    ".float16",
    ".incbin",
    ".octa",
    ".reloc",
    ".struct",
    ".weakref",
];

impl Assembler<'_> {
    /// `name` is in lower case, and the cursor is after it.
    pub(super) fn directive(&mut self, name: &str, cursor: &mut Cursor) -> Parsed {
        if let Some(data) = Data::of(name) {
            return self.data_directive(data, cursor);
        }

        match name {
            ".text" | ".data" | ".bss" | ".rodata" | ".sdata" | ".sbss" => {
                self.standard_section(name, cursor)
            }
            ".section" => self.section_directive(cursor),
            ".pushsection" => self.push_section(cursor),
            ".popsection" => self.pop_section(cursor),
            ".previous" => self.previous_section(),
            ".subsection" => self.subsection(cursor),

            ".globl" | ".global" => self.bind(Binding::Global, cursor),
            ".weak" => self.bind(Binding::Weak, cursor),
            ".local" => self.bind(Binding::Local, cursor),
            ".extern" => self.extern_directive(cursor),
            ".comm" | ".common" => self.common(Binding::Common, cursor),
            ".lcomm" => self.common(Binding::Local, cursor),
            ".type" => self.type_directive(cursor),
            ".size" => self.size_directive(cursor),
            ".set" | ".equ" => self.set(cursor),
            ".equiv" => self.set_once(cursor),
            ".eqv" => self.eqv(cursor),

            ".align" | ".p2align" => self.align_to_power(cursor),
            ".balign" => self.align_to_bytes(cursor),
            ".zero" | ".space" | ".skip" => self.space(cursor),
            ".fill" => self.fill(cursor),
            ".org" => self.org(cursor),

            ".insn" => self.insn_directive(cursor),
            ".option" => self.option(cursor),
            ".import" => self.import(cursor),
            ".error" | ".err" | ".abort" => self.requested(Severity::Error, cursor),
            ".warning" => self.requested(Severity::Warning, cursor),
            _ => self.other_directive(name, cursor),
        }
    }

    fn other_directive(&mut self, name: &str, cursor: &mut Cursor) -> Parsed {
        let range = cursor.head().range();
        cursor.take_rest();

        if IGNORED.contains(&name)
            || name.starts_with(".cfi_")
            || self.section().kind == SectionKind::Discarded
        {
            Ok(())
        } else if UNSUPPORTED.contains(&name) {
            fault(
                Code::Unsupported,
                range,
                format!("the directive `{name}` is not supported"),
            )
        } else {
            fault(
                Code::UnknownDirective,
                range,
                format!("there is no directive `{name}`"),
            )
        }
    }

    /// Only `pic` changes the code. No instruction is compressed, and none is relaxed.
    fn option(&mut self, cursor: &mut Cursor) -> Parsed {
        match cursor.symbol()? {
            "pic" => self.is_pic = true,
            "nopic" => self.is_pic = false,
            "push" => self.saved_options.push(self.is_pic),
            "pop" => match self.saved_options.pop() {
                Some(is_pic) => self.is_pic = is_pic,
                None => {
                    return fault(
                        Code::Syntax,
                        cursor.whole(),
                        "this has no `.option push` before it",
                    );
                }
            },
            _ => _ = cursor.take_rest(),
        }
        Ok(())
    }

    /// Venus links the file that this names.
    fn import(&mut self, cursor: &mut Cursor) -> Parsed {
        if cursor.is_at_end() {
            return cursor.expected(Code::Syntax, "the name of a file");
        }
        self.imported_files
            .push(cursor.word().trim_matches('"').into());
        Ok(())
    }

    fn requested(&mut self, severity: Severity, cursor: &mut Cursor) -> Parsed {
        let message = match cursor.peek() {
            Some(_) => literals::text(cursor.string()?)?,
            None => format!("`{}` was reached", cursor.head().text),
        };
        self.report(severity, Code::Requested, self.statement, message);
        Ok(())
    }
}
