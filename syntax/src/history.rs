//! A table of names that remembers its past, so that parsing can resume in the middle of a file.
//!
//! Macros and typedef names both change how later text is read. Each change is an event, and the number of events
//! so far, the epoch, names a state of the table.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Name;

#[derive(Debug)]
pub(crate) struct Log<T> {
    pub(crate) events: Vec<(Name, T)>,
    by_name: FxHashMap<Name, Vec<u32>>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self {
            events: Vec::new(),
            by_name: FxHashMap::default(),
        }
    }
}

impl<T> Log<T> {
    fn push(&mut self, name: Name, value: T) {
        self.by_name
            .entry(name.clone())
            .or_default()
            .push(self.events.len() as u32);
        self.events.push((name, value));
    }

    /// The last event for `name` before `epoch`, with its number.
    pub(crate) fn get(&self, name: &str, epoch: u32) -> Option<(u32, &T)> {
        let numbers = self.by_name.get(name)?;
        let &number = numbers[..numbers.partition_point(|&number| number < epoch)].last()?;
        Some((number, &self.events[number as usize].1))
    }
}

/// The events of an earlier parse up to some epoch, and those of this parse after it.
pub(crate) struct History<T> {
    earlier: Arc<Log<T>>,
    resumed_at: u32,
    fresh: Log<T>,
}

impl<T: Clone + PartialEq> History<T> {
    pub(crate) fn resume(earlier: Arc<Log<T>>, epoch: u32) -> Self {
        Self {
            earlier,
            resumed_at: epoch,
            fresh: Log::default(),
        }
    }

    pub(crate) fn epoch(&self) -> u32 {
        self.resumed_at + self.fresh.events.len() as u32
    }

    pub(crate) fn push(&mut self, name: Name, value: T) {
        self.fresh.push(name, value);
    }

    pub(crate) fn get(&self, name: &str) -> Option<(u32, &T)> {
        match self.fresh.get(name, u32::MAX) {
            Some((number, value)) => Some((self.resumed_at + number, value)),
            None => self.earlier.get(name, self.resumed_at),
        }
    }

    /// Whether both parses had the same events up to `epoch`.
    pub(crate) fn agrees_until(&self, epoch: u32) -> bool {
        let earlier = self
            .earlier
            .events
            .get(self.resumed_at as usize..epoch as usize);
        earlier.is_some_and(|earlier| self.fresh.events.starts_with(earlier))
    }

    pub(crate) fn finish(self) -> Arc<Log<T>> {
        let mut log = Log::default();
        for (name, value) in self.earlier.events[..self.resumed_at as usize]
            .iter()
            .cloned()
            .chain(self.fresh.events)
        {
            log.push(name, value);
        }
        Arc::new(log)
    }
}
