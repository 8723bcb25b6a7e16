//! `errno`, and the words that each C library has for its values.

use super::stdio::Stream;
use super::{Arguments, Builtin, Fault, Kind, Process, Reply, Step, Value, give, nothing};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("__errno_location", |p, _| give(p.library.errno)),
    Builtin("strerror", strerror),
    Builtin("perror", perror),
];

/// The errors that this library can set.
#[derive(Clone, Copy)]
pub(super) enum Errno {
    NoMemory,
    Invalid,
    Domain,
    Range,
    NotACharacter,
}

impl Process<'_> {
    /// It exists from the start, because `malloc` sets it when there is no room for anything.
    pub(in crate::interpret) fn create_errno(&mut self) -> Step {
        let errno = self.memory.allocate(Kind::Static("errno"), 4, 4, true);
        self.library.errno = errno.ok_or(Fault::OutOfMemory)?;
        Ok(())
    }

    pub(super) fn set_errno(&mut self, error: Errno) -> Step {
        let code = match error {
            Errno::NoMemory => 12,
            Errno::Invalid => 22,
            Errno::Domain => 33,
            Errno::Range => 34,
            Errno::NotACharacter if self.has_glibc() => 84,
            Errno::NotACharacter => 138,
        };
        self.memory
            .store(self.library.errno, 4, Value::number(code))
    }

    /// The meaning of the present value of `errno`.
    pub(super) fn last_error(&self) -> Step<String> {
        let code = self.memory.load(self.library.errno, 4)?.bits as i32;
        Ok(self.describe_error(code))
    }

    fn describe_error(&self, code: i32) -> String {
        if self.has_glibc() {
            glibc_message(code).map_or_else(|| format!("Unknown error {code}"), String::from)
        } else {
            picolibc_message(code).into()
        }
    }
}

fn strerror(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let code = arguments.int(0);
    if let Some(&message) = process.library.messages.get(&code) {
        return give(message);
    }

    let message = process.static_string(process.describe_error(code).as_bytes())?;
    process.library.messages.insert(code, message);
    give(message)
}

fn perror(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let mut text = match arguments[0].bits {
        0 => Vec::new(),
        _ => process.string(arguments[0])?,
    };
    if !text.is_empty() {
        text.extend(b": ");
    }
    text.extend(process.last_error()?.bytes());
    text.push(b'\n');

    let streams = &mut process.library.streams;
    streams.write(Stream::Errors, &text).and_then(nothing)
}

fn glibc_message(code: i32) -> Option<&'static str> {
    Some(match code {
        0 => "Success",
        1 => "Operation not permitted",
        2 => "No such file or directory",
        3 => "No such process",
        4 => "Interrupted system call",
        5 => "Input/output error",
        6 => "No such device or address",
        7 => "Argument list too long",
        8 => "Exec format error",
        9 => "Bad file descriptor",
        10 => "No child processes",
        11 => "Resource temporarily unavailable",
        12 => "Cannot allocate memory",
        13 => "Permission denied",
        14 => "Bad address",
        15 => "Block device required",
        16 => "Device or resource busy",
        17 => "File exists",
        18 => "Invalid cross-device link",
        19 => "No such device",
        20 => "Not a directory",
        21 => "Is a directory",
        22 => "Invalid argument",
        23 => "Too many open files in system",
        24 => "Too many open files",
        25 => "Inappropriate ioctl for device",
        26 => "Text file busy",
        27 => "File too large",
        28 => "No space left on device",
        29 => "Illegal seek",
        30 => "Read-only file system",
        31 => "Too many links",
        32 => "Broken pipe",
        33 => "Numerical argument out of domain",
        34 => "Numerical result out of range",
        35 => "Resource deadlock avoided",
        36 => "File name too long",
        37 => "No locks available",
        38 => "Function not implemented",
        39 => "Directory not empty",
        40 => "Too many levels of symbolic links",
        42 => "No message of desired type",
        43 => "Identifier removed",
        44 => "Channel number out of range",
        45 => "Level 2 not synchronized",
        46 => "Level 3 halted",
        47 => "Level 3 reset",
        48 => "Link number out of range",
        49 => "Protocol driver not attached",
        50 => "No CSI structure available",
        51 => "Level 2 halted",
        52 => "Invalid exchange",
        53 => "Invalid request descriptor",
        54 => "Exchange full",
        55 => "No anode",
        56 => "Invalid request code",
        57 => "Invalid slot",
        59 => "Bad font file format",
        60 => "Device not a stream",
        61 => "No data available",
        62 => "Timer expired",
        63 => "Out of streams resources",
        64 => "Machine is not on the network",
        65 => "Package not installed",
        66 => "Object is remote",
        67 => "Link has been severed",
        68 => "Advertise error",
        69 => "Srmount error",
        70 => "Communication error on send",
        71 => "Protocol error",
        72 => "Multihop attempted",
        73 => "RFS specific error",
        74 => "Bad message",
        75 => "Value too large for defined data type",
        76 => "Name not unique on network",
        77 => "File descriptor in bad state",
        78 => "Remote address changed",
        79 => "Can not access a needed shared library",
        80 => "Accessing a corrupted shared library",
        81 => ".lib section in a.out corrupted",
        82 => "Attempting to link in too many shared libraries",
        83 => "Cannot exec a shared library directly",
        84 => "Invalid or incomplete multibyte or wide character",
        85 => "Interrupted system call should be restarted",
        86 => "Streams pipe error",
        87 => "Too many users",
        88 => "Socket operation on non-socket",
        89 => "Destination address required",
        90 => "Message too long",
        91 => "Protocol wrong type for socket",
        92 => "Protocol not available",
        93 => "Protocol not supported",
        94 => "Socket type not supported",
        95 => "Operation not supported",
        96 => "Protocol family not supported",
        97 => "Address family not supported by protocol",
        98 => "Address already in use",
        99 => "Cannot assign requested address",
        100 => "Network is down",
        101 => "Network is unreachable",
        102 => "Network dropped connection on reset",
        103 => "Software caused connection abort",
        104 => "Connection reset by peer",
        105 => "No buffer space available",
        106 => "Transport endpoint is already connected",
        107 => "Transport endpoint is not connected",
        108 => "Cannot send after transport endpoint shutdown",
        109 => "Too many references: cannot splice",
        110 => "Connection timed out",
        111 => "Connection refused",
        112 => "Host is down",
        113 => "No route to host",
        114 => "Operation already in progress",
        115 => "Operation now in progress",
        116 => "Stale file handle",
        117 => "Structure needs cleaning",
        118 => "Not a XENIX named type file",
        119 => "No XENIX semaphores available",
        120 => "Is a named type file",
        121 => "Remote I/O error",
        122 => "Disk quota exceeded",
        123 => "No medium found",
        124 => "Wrong medium type",
        125 => "Operation canceled",
        126 => "Required key not available",
        127 => "Key has expired",
        128 => "Key has been revoked",
        129 => "Key was rejected by service",
        130 => "Owner died",
        131 => "State not recoverable",
        132 => "Operation not possible due to RF-kill",
        133 => "Memory page has hardware error",
        _ => return None,
    })
}

fn picolibc_message(code: i32) -> &'static str {
    match code {
        0 => "Success",
        1 => "Not owner",
        2 => "No such file or directory",
        3 => "No such process",
        4 => "Interrupted system call",
        5 => "I/O error",
        6 => "No such device or address",
        7 => "Arg list too long",
        8 => "Exec format error",
        9 => "Bad file number",
        10 => "No children",
        11 => "No more processes",
        12 => "Not enough space",
        13 => "Permission denied",
        14 => "Bad address",
        16 => "Device or resource busy",
        17 => "File exists",
        18 => "Cross-device link",
        19 => "No such device",
        20 => "Not a directory",
        21 => "Is a directory",
        22 => "Invalid argument",
        23 => "Too many open files in system",
        24 => "File descriptor value too large",
        25 => "Not a character device",
        26 => "Text file busy",
        27 => "File too large",
        28 => "No space left on device",
        29 => "Illegal seek",
        30 => "Read-only file system",
        31 => "Too many links",
        32 => "Broken pipe",
        33 => "Mathematics argument out of domain of function",
        34 => "Result too large",
        35 => "No message of desired type",
        36 => "Identifier removed",
        45 => "Deadlock",
        46 => "No lock",
        60 => "Not a stream",
        61 => "No data",
        62 => "Stream ioctl timeout",
        63 => "No stream resources",
        67 => "Virtual circuit is gone",
        71 => "Protocol error",
        74 => "Multihop attempted",
        77 => "Bad message",
        88 => "Function not implemented",
        90 => "Directory not empty",
        91 => "File or path name too long",
        92 => "Too many symbolic links",
        95 => "Operation not supported on socket",
        104 => "Connection reset by peer",
        105 => "No buffer space available",
        106 => "Address family not supported by protocol family",
        107 => "Protocol wrong type for socket",
        108 => "Socket operation on non-socket",
        109 => "Protocol not available",
        111 => "Connection refused",
        112 => "Address already in use",
        113 => "Software caused connection abort",
        114 => "Network is unreachable",
        115 => "Network interface is not configured",
        116 => "Connection timed out",
        117 => "Host is down",
        118 => "Host is unreachable",
        119 => "Connection already in progress",
        120 => "Socket already connected",
        121 => "Destination address required",
        122 => "Message too long",
        123 => "Unknown protocol",
        125 => "Address not available",
        126 => "Connection aborted by network",
        127 => "Socket is already connected",
        128 => "Socket is not connected",
        134 => "Not supported",
        138 => "Illegal byte sequence",
        139 => "Value too large for defined data type",
        140 => "Operation canceled",
        141 => "State not recoverable",
        142 => "Previous owner died",
        _ => "",
    }
}
