//! The names of the control and status registers, from the privileged specification.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Runs of registers with consecutive numbers: the first number, and the names.
const RUNS: &[(u16, &str)] = &[
    (0x000, "ustatus fflags frm fcsr uie utvec"),
    (0x008, "vstart vxsat vxrm"),
    (0x00f, "vcsr"),
    (0x015, "seed"),
    (0x040, "uscratch uepc ucause utval uip"),
    (0x100, "sstatus"),
    (0x102, "sedeleg sideleg sie stvec scounteren"),
    (0x10a, "senvcfg"),
    (0x140, "sscratch sepc scause stval sip"),
    (0x14d, "stimecmp"),
    (0x150, "siselect sireg"),
    (0x15c, "stopei stimecmph"),
    (0x180, "satp"),
    (0x200, "vsstatus"),
    (0x204, "vsie vstvec"),
    (0x240, "vsscratch vsepc vscause vstval vsip"),
    (0x24d, "vstimecmp"),
    (0x25d, "vstimecmph"),
    (0x280, "vsatp"),
    (0x300, "mstatus misa medeleg mideleg mie mtvec mcounteren"),
    (0x308, "mvien mvip menvcfg"),
    (0x310, "mstatush"),
    (0x31a, "menvcfgh"),
    (0x320, "mcountinhibit"),
    (0x340, "mscratch mepc mcause mtval mip"),
    (0x34a, "mtinst mtval2"),
    (0x350, "miselect mireg"),
    (0x35c, "mtopei"),
    (0x5a8, "scontext"),
    (0x600, "hstatus"),
    (0x602, "hedeleg hideleg hie htimedelta hcounteren hgeie"),
    (0x60a, "henvcfg"),
    (0x615, "htimedeltah"),
    (0x61a, "henvcfgh"),
    (0x643, "htval hip hvip"),
    (0x64a, "htinst"),
    (0x680, "hgatp"),
    (0x6a8, "hcontext"),
    (0x747, "mseccfg"),
    (0x757, "mseccfgh"),
    (0x7a0, "tselect tdata1 tdata2 tdata3 tinfo tcontrol"),
    (0x7a8, "mcontext"),
    (0x7b0, "dcsr dpc dscratch0 dscratch1"),
    (0xb00, "mcycle"),
    (0xb02, "minstret"),
    (0xb80, "mcycleh"),
    (0xb82, "minstreth"),
    (0xc00, "cycle time instret"),
    (0xc20, "vl vtype vlenb"),
    (0xc80, "cycleh timeh instreth"),
    (0xda0, "scountovf"),
    (0xdb0, "stopi"),
    (0xe12, "hgeip"),
    (0xf11, "mvendorid marchid mimpid mhartid mconfigptr"),
    (0xfb0, "mtopi"),
];

/// Numbered families: the number of member 0, the name with `#` for the index, and the indices.
const FAMILIES: &[(u16, &str, RangeInclusive<u16>)] = &[
    (0x10c, "sstateen#", 0..=3),
    (0x30c, "mstateen#", 0..=3),
    (0x320, "mhpmevent#", 3..=31),
    (0x3a0, "pmpcfg#", 0..=15),
    (0x3b0, "pmpaddr#", 0..=63),
    (0x60c, "hstateen#", 0..=3),
    (0x720, "mhpmevent#h", 3..=31),
    (0xb00, "mhpmcounter#", 3..=31),
    (0xb80, "mhpmcounter#h", 3..=31),
    (0xc00, "hpmcounter#", 3..=31),
    (0xc80, "hpmcounter#h", 3..=31),
];

/// Names from earlier versions of the specification, which older kernels use.
const FORMER_NAMES: &[(&str, &str)] = &[
    ("sptbr", "satp"),
    ("sbadaddr", "stval"),
    ("mbadaddr", "mtval"),
    ("dscratch", "dscratch0"),
];

static NUMBERS: LazyLock<FxHashMap<String, u16>> = LazyLock::new(|| {
    let mut numbers = FxHashMap::default();
    for &(first, names) in RUNS {
        numbers.extend(names.split(' ').map(String::from).zip(first..));
    }

    for (base, pattern, indices) in FAMILIES {
        for index in indices.clone() {
            numbers.insert(pattern.replace('#', &index.to_string()), base + index);
        }
    }
    numbers
});

pub fn csr_number(name: &str) -> Option<u16> {
    let renamed = FORMER_NAMES.iter().find(|(former, _)| *former == name);
    NUMBERS
        .get(renamed.map_or(name, |(_, present)| present))
        .copied()
}

pub(super) fn csr_name(number: u16) -> Option<&'static str> {
    let (name, _) = NUMBERS.iter().find(|&(_, &own)| own == number)?;
    Some(name)
}
