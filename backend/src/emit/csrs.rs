//! The control and status registers (CSRs), in words. The RISC-V privileged manual defines them.

use super::inline_asm::look_up;

/// Those that machine mode and supervisor mode each have, without the `m` or `s` of the name.
const OF_EACH_MODE: &[(&str, &str)] = &[
    (
        "status",
        "the hart's state, such as whether interrupts are on, and the mode before the trap",
    ),
    ("ie", "one bit for each kind of interrupt that is enabled"),
    ("ip", "one bit for each kind of interrupt that is pending"),
    (
        "tvec",
        "the address of the trap handler; its low two bits choose direct or vectored mode",
    ),
    ("scratch", "a spare word for the trap handler"),
    (
        "epc",
        "the address of the instruction that the trap interrupted",
    ),
    (
        "cause",
        "the reason for the trap; its top bit is set for an interrupt",
    ),
    (
        "tval",
        "more about the trap, such as the address that faulted",
    ),
    ("counteren", "which counters the next lower mode may read"),
    ("envcfg", "which features the lower modes may use"),
];

const MACHINE: &[(&str, &str)] = &[
    (
        "misa",
        "the width of the registers, and the extensions that the hart has",
    ),
    ("mhartid", "the number of this hart"),
    ("mvendorid", "the number of the core's maker"),
    ("marchid", "the number of the core's design"),
    ("mimpid", "the version of the core"),
    ("mstatush", "the upper half of `mstatus`, on RV32"),
    ("medeleg", "which exceptions go to supervisor mode"),
    ("mideleg", "which interrupts go to supervisor mode"),
    ("mcycle", "the count of clock cycles"),
    ("mcycleh", "the upper half of `mcycle`, on RV32"),
    ("minstret", "the count of finished instructions"),
    ("minstreth", "the upper half of `minstret`, on RV32"),
    ("mcountinhibit", "which counters are stopped"),
];

/// Each of these names ends in a number.
const NUMBERED_MACHINE: &[(&str, &str)] = &[
    (
        "pmpcfg",
        "the permissions of several regions of physical memory protection",
    ),
    (
        "pmpaddr",
        "the address of a region of physical memory protection, divided by 4",
    ),
    ("mhpmcounter", "a count of hardware events"),
    ("mhpmevent", "which event its counter counts"),
];

const SUPERVISOR: &[(&str, &str)] = &[
    (
        "satp",
        "the paging mode, the address space's number, and the root page table",
    ),
    (
        "stimecmp",
        "the time at which the next timer interrupt comes",
    ),
];

const USER: &[(&str, &str)] = &[
    ("fflags", "the floating-point exception flags"),
    ("frm", "the floating-point rounding mode"),
    ("fcsr", "`frm` and `fflags` together"),
    ("cycle", "the count of clock cycles"),
    ("time", "the real-time clock"),
    ("instret", "the count of finished instructions"),
    ("cycleh", "the upper half of `cycle`, on RV32"),
    ("timeh", "the upper half of `time`, on RV32"),
    ("instreth", "the upper half of `instret`, on RV32"),
];

/// What the CSR with this name holds, as Markdown.
pub fn describe_csr(name: &str) -> Option<String> {
    let of_mode = |letter| look_up(OF_EACH_MODE, name.strip_prefix(letter)?);
    let numbered = || {
        let stem = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
        look_up(NUMBERED_MACHINE, stem).filter(|_| stem != name)
    };

    let machine = of_mode('m').or(look_up(MACHINE, name)).or_else(numbered);
    let supervisor = of_mode('s').or(look_up(SUPERVISOR, name));
    let (kind, contents) = match (machine, supervisor) {
        (Some(contents), _) => ("A machine-mode", contents),
        (_, Some(contents)) => ("A supervisor-mode", contents),
        _ => ("An unprivileged", look_up(USER, name)?),
    };
    Some(format!(
        "{kind} control and status register. It holds {contents}."
    ))
}
