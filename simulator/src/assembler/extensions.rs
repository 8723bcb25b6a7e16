//! The extensions that are not supported, so that a message can tell them from a typing mistake.

const BY_MNEMONIC: &[(&str, &str)] = &[
    ("Zbs", "bclr bclri bext bexti binv binvi bset bseti"),
    ("Zbc", "clmul clmulh clmulr"),
    ("Zbkb", "pack packh packw brev8 zip unzip"),
    ("Zicond", "czero.eqz czero.nez"),
    ("Zawrs", "wrs.nto wrs.sto"),
    ("Zfh", "flh fsh"),
    ("Q", "flq fsq"),
];

const BY_PREFIX: &[(&str, &str)] = &[
    ("H", "hlv. hlvx. hsv. hinval."),
    ("Zicbop", "prefetch."),
    ("Zfa", "fli. fround. froundnx. fminm. fmaxm."),
    ("Zk", "aes32 aes64 sha256 sha512 sm3 sm4"),
    ("Zcmp", "cm."),
    ("Zacas", "amocas."),
    ("XThead", "th."),
    ("V", "vset"),
];

/// The name of the extension that has this mnemonic.
pub(super) fn of(mnemonic: &str) -> Option<&'static str> {
    let listed = BY_MNEMONIC
        .iter()
        .find(|(_, words)| words.split(' ').any(|word| word == mnemonic));
    let prefixed = || {
        BY_PREFIX
            .iter()
            .find(|(_, words)| words.split(' ').any(|word| mnemonic.starts_with(word)))
    };
    if let Some((extension, _)) = listed.or_else(prefixed) {
        return Some(extension);
    }

    let has_format = |letter| mnemonic.split('.').skip(1).any(|format| format == letter);
    match mnemonic.chars().next()? {
        'v' if mnemonic.contains('.') => Some("V"),
        'f' if has_format("h") => Some("Zfh"),
        'f' if has_format("q") => Some("Q"),
        _ => None,
    }
}
