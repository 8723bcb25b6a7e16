//! Hover on an instruction, a register or a name. On `li` in `li a0, 0x12345`:
//!
//! > Puts the number `0x12345` in `a0`.
//! >
//! > ```text
//! > 00012537  lui a0, 0x12
//! > 3455051b  addiw a0, a0, 837
//! > ```

use glassc_backend::emit;
use glassc_backend::machine::Reg;
use glassc_hir::{Location, Target};
use glassc_simulator::assembler::{self, Listed, Token, TokenKind};
use glassc_simulator::isa::{self, Register};

use super::{AssemblyFile, file_range, navigation};
use crate::ide::documentation::{code_block, escape, fenced};
use crate::ide::hover::Hover;

/// The most lines that are shown of a comment, or of what a macro expands to.
const MAX_LINES: usize = 20;

pub(super) fn hover(file: AssemblyFile, offset: u32) -> Option<Hover> {
    let is_at = |token: &Token| token.range().contains(&(offset as usize));
    let statement = assembler::statements(file.text())
        .find(|statement| statement.labels.iter().chain(&statement.tokens).any(is_at))?;

    let tokens = &statement.tokens;
    let token = statement.labels.iter().chain(tokens).find(|it| is_at(it))?;
    if token.kind == TokenKind::Punctuation {
        return None;
    }

    let is_head = tokens.first() == Some(token);
    let is_name = navigation::mention_at(file, offset).is_some();
    let mut parts = match Register::named(token.text) {
        _ if is_name => symbol(file, token).or_else(|| csr(tokens, token))?,
        Some(register) => vec![emit::describe_role(Reg::named(register.name())?)],
        None if is_head => vec![instruction(file, tokens)?],
        None => return None,
    };

    if is_head {
        parts.extend(machine_code(file, tokens));
    }
    Some(Hover {
        range: file_range(&token.range()),
        parts,
    })
}

fn csr(tokens: &[Token], token: &Token) -> Option<Vec<String>> {
    let number = isa::csr_number(token.text).filter(|_| !tokens.is_empty())?;
    let mut parts = vec![format!("`{}` (CSR {number:#x})", token.text)];
    parts.extend(emit::describe_csr(token.text));
    Some(parts)
}

/// The line that defines it and the comment above that, or else the library's description.
fn symbol(file: AssemblyFile, token: &Token) -> Option<Vec<String>> {
    let uses = navigation::uses(file, token.start as u32 + 1)?;
    let Some(definition) = uses.iter().find(|used| used.declares) else {
        let function = glassc_hir::library::find(token.text)?;
        let ty = function.symbol(Target::default()).ty;
        let declaration = code_block(&ty.declaration(function.name));
        return Some(vec![declaration, function.documentation.into()]);
    };

    let Location { header, range } = &definition.location;
    let text = header.as_ref().map_or(file.file.text(), |it| &it.text);
    let line = text.line_of(range.start);
    let content = |number| text[text.line(number)].trim();

    let upwards = (0..line).rev().map(content);
    let above = upwards.skip_while(|line| line.starts_with(".glob") || line.starts_with(".type"));
    let mut comment: Vec<_> = above
        .map_while(|line| Some(line.strip_prefix('#')?.trim_matches(['#', ' '])))
        .take(MAX_LINES)
        .collect();
    comment.reverse();

    let mut parts = vec![
        fenced("asm", content(line)),
        escape(comment.join("\n").trim()),
    ];
    parts.retain(|part| !part.is_empty());
    Some(parts)
}

/// An instruction has many spellings, so its word is described if that is known.
fn instruction(file: AssemblyFile, tokens: &[Token]) -> Option<String> {
    if !assembler::is_mnemonic(tokens[0].text) {
        return None;
    }

    let plain = match instructions_of(file, tokens)[..] {
        [only] if only.is_final && only.target.is_none() => {
            isa::disassemble(only.word, 0, file.object().xlen())
        }
        _ => None,
    };
    let text = plain.unwrap_or_else(|| with_commas(tokens));
    let described = emit::describe_inline(&text);
    Some(described.unwrap_or_else(|| fenced("asm", &text)))
}

/// `addi a0 a0 1 + 2` becomes `addi a0, a0, 1+2`.
fn with_commas(tokens: &[Token]) -> String {
    let mut text = tokens[0].text.to_lowercase();
    text.push(' ');

    for (index, token) in tokens.iter().enumerate().skip(1) {
        let before = tokens[index - 1];
        let is_word = |token: &Token| token.kind != TokenKind::Punctuation;
        let is_apart = index > 1 && is_word(&before) && is_word(token);
        if token.text == "," || is_apart {
            text += ", ";
        }
        if token.text != "," {
            text += &token.text.replace('`', "'");
        }
    }
    text
}

fn instructions_of<'db>(file: AssemblyFile<'db>, tokens: &[Token]) -> Vec<&'db Listed> {
    let all = file.functions().iter().flat_map(|it| &it.instructions);
    let own = all.filter(|instruction| instruction.range.start == tokens[0].start);
    own.take(MAX_LINES + 1).collect()
}

/// What the assembler makes of the statement. A word that the linker must complete is left out.
fn machine_code(file: AssemblyFile, tokens: &[Token]) -> Option<String> {
    let mut lines = Vec::new();
    for instruction in instructions_of(file, tokens) {
        let decoded = isa::decode(instruction.word, file.object().xlen())?;
        lines.push(match instruction.is_final {
            _ if lines.len() == MAX_LINES => "…".into(),
            true => {
                let text = decoded.text(|distance| format!(".{distance:+}"));
                format!("{:08x}  {text}", instruction.word)
            }
            false => format!("{:8}  {} …", "", decoded.mnemonic()),
        });
    }
    (!lines.is_empty()).then(|| fenced("text", &lines.join("\n")))
}
