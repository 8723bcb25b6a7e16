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

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Name;

/// Stands for "the third event for `N`". Unlike an event's number, it stays the same when an edit
/// adds events for other names, so a chunk of the parse can keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EventId(NonZeroU64);

impl EventId {
    /// The id of the event for `name` that follows `previous`.
    fn after(previous: Option<Self>, name: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        (previous, name).hash(&mut hasher);
        Self(NonZeroU64::MIN | hasher.finish())
    }
}

/// A name gets a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event<T> {
    pub(crate) id: EventId,
    pub(crate) name: Name,
    pub(crate) value: T,
}

/// All the events of a finished parse.
#[derive(Debug, Default)]
pub(crate) struct Log<T> {
    pub(crate) events: Vec<Event<T>>,
    /// The numbers of the events for each name, in order.
    by_name: FxHashMap<Name, SmallVec<[u32; 4]>>,
    /// The number of each event, once an editor has asked for one.
    by_id: OnceLock<FxHashMap<EventId, usize>>,
}

impl<T> Log<T> {
    fn push(&mut self, event: Event<T>) {
        let numbers = self.by_name.entry(event.name.clone()).or_default();
        numbers.push(self.events.len() as u32);
        self.events.push(event);
    }

    fn truncate(&mut self, count: usize) {
        for event in self.events.drain(count..) {
            if let Some(numbers) = self.by_name.get_mut(&event.name) {
                numbers.pop();
            }
        }
    }

    /// The last event for `name` before `epoch`.
    pub(crate) fn get(&self, name: &str, epoch: u32) -> Option<&Event<T>> {
        let numbers = self.by_name.get(name)?;
        let count = numbers.partition_point(|&number| number < epoch);
        let &number = numbers[..count].last()?;
        Some(&self.events[number as usize])
    }

    pub(crate) fn with_id(&self, id: EventId) -> Option<&Event<T>> {
        let numbers = self.by_id.get_or_init(|| {
            let ids = self.events.iter().map(|event| event.id);
            ids.zip(0..).collect()
        });
        Some(&self.events[*numbers.get(&id)?])
    }

    pub(crate) fn between(&self, epochs: Range<u32>) -> &[Event<T>] {
        &self.events[epochs.start as usize..epochs.end as usize]
    }

    /// The events before `epoch` that no other has replaced by then.
    pub(crate) fn in_force(&self, epoch: u32) -> impl Iterator<Item = &Event<T>> {
        self.between(0..epoch).iter().filter(move |event| {
            let last = self.get(&event.name, epoch);
            last.is_some_and(|last| last.id == event.id)
        })
    }

    /// The epoch after all the events.
    pub(crate) fn end(&self) -> u32 {
        self.events.len() as u32
    }
}

/// The table during a parse: the events of an earlier parse up to some epoch, and then its own.
#[derive(Default)]
pub(crate) struct History<T> {
    earlier: Arc<Log<T>>,
    /// Up to this epoch, the events are those of `earlier`.
    shared: u32,
    fresh: Log<T>,
}

impl<T: Clone + Default + PartialEq> History<T> {
    pub(crate) fn resume(earlier: Arc<Log<T>>, epoch: u32) -> Self {
        Self {
            earlier,
            shared: epoch,
            fresh: Log::default(),
        }
    }

    pub(crate) fn epoch(&self) -> u32 {
        self.shared + self.fresh.end()
    }

    pub(crate) fn push(&mut self, name: Name, value: T) -> EventId {
        let previous = self.get(&name).map(|event| event.id);
        let id = EventId::after(previous, &name);
        let event = Event { id, name, value };

        // While the two parses agree, they share one log.
        let next_of_earlier = self.earlier.events.get(self.shared as usize);
        if self.fresh.events.is_empty() && next_of_earlier == Some(&event) {
            self.shared += 1;
        } else {
            self.fresh.push(event);
        }
        id
    }

    /// Adds the events that the earlier parse had between two of its epochs. Their names must have
    /// had as many events in this parse as in that one, or the ids would be wrong.
    pub(crate) fn repeat(&mut self, epochs: Range<u32>) {
        if self.fresh.events.is_empty() && epochs.start == self.shared {
            self.shared = epochs.end;
            return;
        }

        for event in self.earlier.between(epochs) {
            self.fresh.push(event.clone());
        }
    }

    /// Forgets the events from `epoch` on.
    pub(crate) fn go_back_to(&mut self, epoch: u32) {
        self.shared = self.shared.min(epoch);
        self.fresh.truncate((epoch - self.shared) as usize);
    }

    /// The last event for `name`.
    pub(crate) fn get(&self, name: &str) -> Option<&Event<T>> {
        self.get_before(name, u32::MAX)
    }

    fn get_before(&self, name: &str, epoch: u32) -> Option<&Event<T>> {
        let fresh = self.fresh.get(name, epoch.saturating_sub(self.shared));
        fresh.or_else(|| self.earlier.get(name, epoch.min(self.shared)))
    }

    fn between(&self, epochs: Range<u32>) -> impl Iterator<Item = &Event<T>> {
        epochs.map(|number| match number.checked_sub(self.shared) {
            Some(fresh) => &self.fresh.events[fresh as usize],
            None => &self.earlier.events[number as usize],
        })
    }

    /// The names that the events in `own` leave with another meaning than those in `of_earlier`
    /// left in the earlier parse.
    pub(crate) fn differences(
        &self,
        own: Range<u32>,
        of_earlier: Range<u32>,
        mean_the_same: fn(&T, &T) -> bool,
    ) -> impl Iterator<Item = &Name> {
        let (own_end, earlier_end) = (own.end, of_earlier.end);
        let differs = move |name: &&Name| {
            let old = self.earlier.get(name, earlier_end);
            let new = self.get_before(name, own_end);
            let is_same = |(old, new): (&Event<T>, &Event<T>)| {
                old.id == new.id && mean_the_same(&old.value, &new.value)
            };
            !old.zip(new).is_some_and(is_same)
        };

        let events = self.between(own).chain(self.earlier.between(of_earlier));
        events.map(|event| &event.name).filter(differs)
    }

    pub(crate) fn finish(self) -> Arc<Log<T>> {
        if self.fresh.events.is_empty() && self.shared == self.earlier.end() {
            return self.earlier;
        }

        let mut log = Log::default();
        log.events.reserve_exact(self.epoch() as usize);
        log.by_name.reserve(self.epoch() as usize);

        let shared = self.earlier.between(0..self.shared);
        for event in shared.iter().cloned().chain(self.fresh.events) {
            log.push(event);
        }
        Arc::new(log)
    }
}
