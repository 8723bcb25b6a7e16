//! The host's memory, of which there may be less than a run is allowed, as under `ulimit -v`.
//!
//! A failed allocation ends a Rust process, but the program must get a null from `malloc`, or a
//! report. So before an object is made, a probe asks for a larger block in a way that may fail, and
//! gives it back at once.

/// What a probe asks for beyond the need, so that many small objects share one.
const PROBE_STEP: u64 = 8 << 20;

#[derive(Default)]
pub(in crate::interpret) struct Host {
    /// Probes are made only if this is set. They slow allocation down: the host must clear a block
    /// that it has handed out before, while a fresh one is zero already.
    pub(in crate::interpret) is_scarce: bool,
    /// What the last probe found, less what has been taken since.
    free_bytes: u64,
}

impl Host {
    /// Whether `bytes` can be allocated so that `spare` more still can.
    #[inline]
    pub(super) fn take(&mut self, bytes: u64, spare: u64) -> bool {
        if !self.is_scarce {
            return true;
        }

        if self.free_bytes < bytes + spare {
            let wanted = bytes + spare + PROBE_STEP;
            let mut probe = Vec::<u8>::new();
            if probe.try_reserve_exact(wanted as usize).is_err() {
                return false;
            }
            // The optimiser may drop an allocation that nothing uses.
            std::hint::black_box(&probe);
            self.free_bytes = wanted;
        }
        self.free_bytes -= bytes;
        true
    }

    /// Whether room could be made for `count` more elements.
    #[inline]
    pub(in crate::interpret) fn reserve<T>(&mut self, table: &mut Vec<T>, count: usize) -> bool {
        if table.capacity() - table.len() >= count {
            return true;
        }

        self.free_bytes = 0;
        table.try_reserve(count).is_ok()
    }
}
