//! Python's ids, which count from 0 and are never reused, and the keys that jostle knows them by.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// It may hold keys that have gone stale, so the world has the last word.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Numbering<K> {
    next: u64,
    /// In order.
    ids: Vec<u64>,
    keys: Vec<K>,
    /// The length after stale keys were last dropped.
    kept: usize,
}

impl<K: Copy> Numbering<K> {
    pub fn next(&self) -> u64 {
        self.next
    }

    /// Gives a key the next id. Stale keys are dropped whenever the list has doubled, so memory follows the living.
    pub fn push(&mut self, key: K, is_living: impl Fn(K) -> bool) {
        if self.ids.len() / 2 > self.kept {
            (self.ids, self.keys) = self.iter().filter(|&(_, key)| is_living(key)).unzip();
            self.kept = self.ids.len();
        }
        self.ids.push(self.next);
        self.keys.push(key);
        self.next += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, K)> {
        self.ids.iter().copied().zip(self.keys.iter().copied())
    }

    fn place(&self, id: u64) -> Option<usize> {
        // Right unless a later id has been dropped.
        let guess = (self.ids.len() as u64).wrapping_add(id).wrapping_sub(self.next) as usize;
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.ids.binary_search(&id).ok() }
    }

    pub fn get(&self, id: u64) -> Option<K> {
        self.keys.get(self.place(id)?).copied()
    }

    /// It copies nothing if the ids stand side by side, as those of one call to `add` do.
    pub fn get_all(&self, ids: &[u64]) -> Option<Cow<'_, [K]>> {
        let mut next = self.place(*ids.first()?)?;
        let run = next..next + ids.len();
        if self.ids.get(run.clone()) == Some(ids) {
            return self.keys.get(run).map(Cow::Borrowed);
        }
        let mut keys = Vec::with_capacity(ids.len());
        for id in ids {
            let place = if self.ids.get(next) == Some(id) { next } else { self.place(*id)? };
            keys.push(*self.keys.get(place)?);
            next = place + 1;
        }
        Some(Cow::Owned(keys))
    }
}
