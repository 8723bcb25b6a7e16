//! Inline assembly: the text that stands outside the functions, and in words, the instructions that
//! programmers write and the compiler never does.

use glassc_hir::asm::text;

use super::directives::INDENT;
use super::reading::describe_text;

/// The lines for the `asm` outside the functions. As in gcc, it starts in the section of code.
pub(crate) fn file_scope_asm(texts: &[String]) -> Vec<String> {
    if texts.is_empty() {
        return Vec::new();
    }

    let mut lines = vec![format!("{INDENT}.text")];
    lines.extend(texts.iter().flat_map(|text| text.lines()).map(String::from));
    lines
}

/// Each mnemonic, and a sentence in which `{0}` stands for the first operand.
const MEANINGS: &[(&str, &str)] = &[
    // Control and status registers
    ("csrr", "Reads the CSR {1} into {0}"),
    ("csrw", "Writes {1} to the CSR {0}"),
    ("csrs", "Sets the bits of {1} in the CSR {0}"),
    ("csrc", "Clears the bits of {1} in the CSR {0}"),
    ("csrwi", "Writes the number {1} to the CSR {0}"),
    ("csrsi", "Sets the bits of the number {1} in the CSR {0}"),
    ("csrci", "Clears the bits of the number {1} in the CSR {0}"),
    (
        "csrrw",
        "Reads the CSR {1} into {0}, and writes {2} to it, in one step",
    ),
    (
        "csrrs",
        "Reads the CSR {1} into {0}, and sets the bits of {2} in it, in one step",
    ),
    (
        "csrrc",
        "Reads the CSR {1} into {0}, and clears the bits of {2} in it, in one step",
    ),
    (
        "csrrwi",
        "Reads the CSR {1} into {0}, and writes the number {2} to it, in one step",
    ),
    (
        "csrrsi",
        "Reads the CSR {1} into {0}, and sets the bits of the number {2} in it",
    ),
    (
        "csrrci",
        "Reads the CSR {1} into {0}, and clears the bits of the number {2} in it",
    ),
    ("rdcycle", "Reads the count of clock cycles into {0}"),
    ("rdtime", "Reads the real-time clock into {0}"),
    (
        "rdinstret",
        "Reads the count of finished instructions into {0}",
    ),
    (
        "rdcycleh",
        "Reads the upper half of the count of clock cycles into {0}",
    ),
    (
        "rdtimeh",
        "Reads the upper half of the real-time clock into {0}",
    ),
    (
        "rdinstreth",
        "Reads the upper half of the count of finished instructions into {0}",
    ),
    (
        "frcsr",
        "Reads the floating-point rounding mode and flags into {0}",
    ),
    ("frrm", "Reads the floating-point rounding mode into {0}"),
    (
        "frflags",
        "Reads the floating-point exception flags into {0}",
    ),
    ("fscsr", "Sets the floating-point rounding mode and flags"),
    ("fsrm", "Sets the floating-point rounding mode"),
    ("fsflags", "Sets the floating-point exception flags"),
    // Traps and fences
    (
        "ecall",
        "Traps to the operating system or the firmware, to ask for a service",
    ),
    (
        "mret",
        "Returns from a machine-mode trap, to the address in `mepc`",
    ),
    (
        "sret",
        "Returns from a supervisor-mode trap, to the address in `sepc`",
    ),
    (
        "wfi",
        "Lets the hart sleep until an interrupt may need service",
    ),
    (
        "fence",
        "Makes other harts and devices see earlier accesses before later ones",
    ),
    (
        "fence.tso",
        "Orders memory accesses, except a store before a later load",
    ),
    (
        "fence.i",
        "Makes this hart's later instruction fetches see its earlier stores",
    ),
    (
        "sfence.vma",
        "Makes address translation see earlier stores to the page tables",
    ),
    ("pause", "Hints that the hart is waiting in a loop"),
    // Atomic operations
    (
        "lr",
        "Loads {1} into {0}, and reserves that address for an `sc`",
    ),
    (
        "sc",
        "Stores {1} at {2} if it is still reserved; {0} becomes 0 only if it was",
    ),
    (
        "amoswap",
        "Atomically loads {2} into {0}, and stores {1} there",
    ),
    (
        "amoadd",
        "Atomically loads {2} into {0}, and adds {1} to the memory",
    ),
    (
        "amoand",
        "Atomically loads {2} into {0}, and keeps only the bits of {1} there",
    ),
    (
        "amoor",
        "Atomically loads {2} into {0}, and sets the bits of {1} there",
    ),
    (
        "amoxor",
        "Atomically loads {2} into {0}, and flips the bits of {1} there",
    ),
    (
        "amomin",
        "Atomically loads {2} into {0}, and stores {1} if it is less, signed",
    ),
    (
        "amomax",
        "Atomically loads {2} into {0}, and stores {1} if it is greater, signed",
    ),
    (
        "amominu",
        "Atomically loads {2} into {0}, and stores {1} if it is less, unsigned",
    ),
    (
        "amomaxu",
        "Atomically loads {2} into {0}, and stores {1} if it is greater, unsigned",
    ),
    // Thread-local variables
    (
        "la.tls.ie",
        "Loads the distance from `tp` to the thread-local variable {1} into {0}",
    ),
    (
        "la.tls.gd",
        "Puts in {0} the address of what `__tls_get_addr` needs to find the thread-local {1}",
    ),
    // The rest
    ("nop", "Does nothing"),
    (
        "auipc",
        "{0} = the address of this instruction + {1} × 4096",
    ),
    (
        "jal",
        "Jumps, and keeps the address of the next instruction",
    ),
    (
        "jalr",
        "Jumps to an address in a register, and keeps that of the next instruction",
    ),
    ("bgt", "Goes to {2} if {0} > {1}, signed"),
    ("ble", "Goes to {2} if {0} ≤ {1}, signed"),
    ("bgtu", "Goes to {2} if {0} > {1}, unsigned"),
    ("bleu", "Goes to {2} if {0} ≤ {1}, unsigned"),
    (
        "mulhsu",
        "{0} = the upper half of the signed {1} × the unsigned {2}",
    ),
    ("fsqrt", "{0} = the square root of {1}"),
    ("fabs", "{0} = {1} without its sign"),
    ("fmin", "{0} = the lesser of {1} and {2}"),
    ("fmax", "{0} = the greater of {1} and {2}"),
    ("fmadd", "{0} = {1} × {2} + {3}, rounded once"),
    ("fmsub", "{0} = {1} × {2} − {3}, rounded once"),
    ("fnmadd", "{0} = −({1} × {2}) − {3}, rounded once"),
    ("fnmsub", "{0} = −({1} × {2}) + {3}, rounded once"),
    ("fsgnj", "{0} = {1} with the sign of {2}"),
    ("fsgnjn", "{0} = {1} with the opposite of the sign of {2}"),
    (
        "fsgnjx",
        "{0} = {1}, with its sign flipped if {2} is negative",
    ),
    ("sltz", "{0} = 1 if {1} is negative, else 0"),
    ("sgtz", "{0} = 1 if {1} is positive, else 0"),
    (
        "orc.b",
        "{0} = {1}, with each byte that is not zero made 255",
    ),
    (
        "unimp",
        "Stops the program with a trap for an illegal instruction",
    ),
    (
        "fclass",
        "{0} = a bit that tells what kind of number {1} is",
    ),
];

/// What the parts after a mnemonic's first dot add, as in `amoswap.w.aq`.
const SUFFIXES: &[(&str, &str)] = &[
    ("w", "It works on 32 bits."),
    ("d", "It works on 64 bits."),
    ("s", "It works on a `float`."),
    ("aq", "Acquire: no later access is seen before it."),
    ("rl", "Release: no earlier access is seen after it."),
    (
        "aqrl",
        "Acquire and release: no access is seen on the wrong side of it.",
    ),
];

const LOCAL_EXEC: &str =
    "`%tprel` is a thread-local variable's distance from `tp`, which the linker fills in.";

/// What the first instruction of `line` does, as Markdown. `None` if it is not known.
pub fn describe_inline(line: &str) -> Option<String> {
    let code = line.split('#').next()?;
    let (_, instruction) = text::split_labels(text::statements(code).next()?);
    let (mnemonic, operands) = instruction
        .split_once(char::is_whitespace)
        .unwrap_or((instruction, ""));

    let Some(mut sentence) = meaning(mnemonic) else {
        let sentence = describe_text(&instruction.replace('\t', " "))?;
        let is_thread_local = operands.contains("%tprel_");
        return Some(if is_thread_local {
            format!("{sentence} {LOCAL_EXEC}")
        } else {
            sentence
        });
    };
    for (position, operand) in operands.split_terminator(',').enumerate() {
        sentence = sentence.replace(&format!("{{{position}}}"), &format!("`{}`", operand.trim()));
    }

    let lacks_operand = sentence.contains('{');
    (!lacks_operand).then_some(sentence)
}

fn meaning(mnemonic: &str) -> Option<String> {
    if let Some(meaning) = look_up(MEANINGS, mnemonic) {
        return Some(format!("{meaning}."));
    }

    let mut parts = mnemonic.split('.');
    let mut sentences = format!("{}.", look_up(MEANINGS, parts.next()?)?);
    for suffix in parts {
        sentences += &format!(" {}", look_up(SUFFIXES, suffix)?);
    }
    Some(sentences)
}

pub(super) fn look_up(table: &[(&str, &'static str)], wanted: &str) -> Option<&'static str> {
    let (_, meaning) = table.iter().find(|(name, _)| *name == wanted)?;
    Some(meaning)
}
