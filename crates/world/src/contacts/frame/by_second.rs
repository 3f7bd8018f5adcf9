//! Finds a body's contacts among those where it comes second. It is built when first asked for.

use std::sync::{Mutex, OnceLock};

use super::page::Page;
use crate::base::Slot;
use crate::base::buffer::first;

/// A contact's page, and its place there.
pub(super) type ContactIndex = [u32; 2];
pub(super) const END: ContactIndex = [u32::MAX; 2];

/// A hash table that chains contacts by their second slot, each chain in the frame's order.
#[derive(Default)]
pub(super) struct Chains {
    heads: Vec<ContactIndex>,
    mask: usize,
    next: Vec<Vec<ContactIndex>>,
}

impl Chains {
    /// Returns the start of a chain that has all the slot's contacts, and may have others.
    pub fn head(&self, slot: Slot) -> ContactIndex {
        self.heads[slot as usize & self.mask]
    }

    pub fn after(&self, [page, at]: ContactIndex) -> ContactIndex {
        self.next[page as usize][at as usize]
    }

    fn build(&mut self, pages: &[Page], slot_count: usize) {
        let contacts: usize = pages.iter().map(|page| page.contacts.len).sum();
        self.mask = contacts.min(slot_count).next_power_of_two() - 1;
        let heads = first(&mut self.heads, (2 * contacts).min(2 * slot_count) + 1);
        heads[..=self.mask].fill(END);
        self.next.resize_with(pages.len(), Vec::new);
        for (number, (page, next)) in pages.iter().zip(&mut self.next).enumerate().rev() {
            let next = first(next, page.contacts.len);
            for (at, (&[_, second], next)) in page.contacts.slots().iter().zip(next).enumerate().rev() {
                *next = std::mem::replace(&mut heads[second as usize & self.mask], [number as u32, at as u32]);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct BySecond {
    built: OnceLock<Chains>,
    /// The buffers from the last time.
    spare: Mutex<Chains>,
}

impl BySecond {
    pub fn get(&self, pages: &[Page], slot_count: usize) -> &Chains {
        self.built.get_or_init(|| {
            let mut chains = self.spare.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
            chains.build(pages, slot_count);
            chains
        })
    }

    pub fn reset(&mut self) {
        if let Some(chains) = self.built.take() {
            self.spare = Mutex::new(chains);
        }
    }
}
