//! A table of names that remembers its past, so that parsing can resume in the middle of a file.
//!
//! Macros and typedef names both change how later text is read. Each change is an event. The
//! number of events so far is the epoch, and it stands for a state of the table:
//!
//! ```text
//! #define N 1         event 0
//! int a = N;          epoch 1: the last event for N is number 0
//! #undef N            event 1
//! int b = N;          epoch 2: the last event for N is number 1
//! ```

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Name;

/// A name gets a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event<T> {
    pub(crate) name: Name,
    pub(crate) value: T,
}

/// All the events of a finished parse.
#[derive(Debug, Default)]
pub(crate) struct Log<T> {
    pub(crate) events: Vec<Event<T>>,
    /// The numbers of the events for each name, in order.
    by_name: FxHashMap<Name, Vec<u32>>,
}

impl<T> Log<T> {
    fn push(&mut self, event: Event<T>) {
        let numbers = self.by_name.entry(event.name.clone()).or_default();
        numbers.push(self.events.len() as u32);
        self.events.push(event);
    }

    /// The number and the value of the last event for `name` before `epoch`.
    pub(crate) fn get(&self, name: &str, epoch: u32) -> Option<(u32, &T)> {
        let numbers = self.by_name.get(name)?;
        let count = numbers.partition_point(|&number| number < epoch);
        let &number = numbers[..count].last()?;
        Some((number, &self.events[number as usize].value))
    }
}

/// The table during a parse: the events of an earlier parse up to some epoch, and then its own.
pub(crate) struct History<T> {
    earlier: Arc<Log<T>>,
    resumed_at: u32,
    fresh: Log<T>,
}

impl<T: Clone + Default + PartialEq> History<T> {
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
        self.fresh.push(Event { name, value });
    }

    /// The number and the value of the last event for `name`.
    pub(crate) fn get(&self, name: &str) -> Option<(u32, &T)> {
        match self.fresh.get(name, u32::MAX) {
            Some((number, value)) => Some((self.resumed_at + number, value)),
            None => self.earlier.get(name, self.resumed_at),
        }
    }

    /// Whether both parses had the same events up to `epoch`.
    pub(crate) fn agrees_until(&self, epoch: u32) -> bool {
        let since_resuming = self.resumed_at as usize..epoch as usize;
        let earlier = self.earlier.events.get(since_resuming);
        earlier.is_some_and(|earlier| self.fresh.events.starts_with(earlier))
    }

    pub(crate) fn finish(self) -> Arc<Log<T>> {
        let kept = &self.earlier.events[..self.resumed_at as usize];
        let mut log = Log::default();
        for event in kept.iter().cloned().chain(self.fresh.events) {
            log.push(event);
        }
        Arc::new(log)
    }
}
