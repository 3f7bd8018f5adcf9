//! The trees that queries and sweeps search, and how they keep up with the bodies.
//!
//! No tree exists until it is first searched. From then on an edit only notes its slot, and the next search catches up:
//! body by body after a few edits, and in one pass after many.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::tree::LiveTree;
use crate::buffer::clone_in_place;
use crate::store::Bodies;

/// Following one body takes about as long as refitting this many.
const FOLLOWING_COST: usize = 8;
/// Inserting one body takes about as long as building a tree over this many.
const INSERTION_COST: usize = 4;

/// Bodies that change at different rates have different trees, so that each pays for its own upkeep alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    Fixed,
    Free,
    /// Swept and not fixed.
    Swept,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Fixed, Self::Free, Self::Swept];

    #[inline(always)]
    fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Default)]
pub(crate) struct Index {
    shelves: [Shelf; Tier::ALL.len()],
    /// A bit for each tier that must be told of moves.
    listening: AtomicU8,
}

/// Holds a tier's ledger, if it has one, in either field.
#[derive(Default)]
struct Shelf {
    current: OnceLock<Box<Ledger>>,
    outdated: Mutex<Option<Box<Ledger>>>,
}

/// A tree, and what has happened since it was last up to date.
#[derive(Default)]
struct Ledger {
    live: LiveTree,
    moved: Vec<u32>,
    all_moved: bool,
    /// The slots that a body has entered or left, or whose body has a new shape or filter.
    replaced: Vec<u32>,
    /// Whether the tree and `replaced` name every body of the tier between them.
    is_complete: bool,
}
clone_in_place!(Ledger { live, moved, all_moved, replaced, is_complete });

impl Index {
    #[inline(always)]
    pub fn is_listening(&mut self) -> bool {
        *self.listening.get_mut() != 0
    }

    /// Notes that a body has moved or turned.
    #[inline(always)]
    pub fn moved(&mut self, slot: u32, tier: Tier) {
        if *self.listening.get_mut() & tier.bit() != 0 {
            self.note_move(slot, tier);
        }
    }

    #[inline(never)]
    fn note_move(&mut self, slot: u32, tier: Tier) {
        let Some(ledger) = self.shelves[tier as usize].outdate() else { return };
        if ledger.moved.len() * FOLLOWING_COST < ledger.live.len() {
            ledger.moved.push(slot);
        } else {
            ledger.all_moved = true;
            *self.listening.get_mut() &= !tier.bit();
        }
    }

    /// Notes that a body has entered or left a tier, or has changed in any way.
    #[inline]
    pub fn replaced(&mut self, slot: u32, tier: Tier, slot_count: usize) {
        let Some(ledger) = self.shelves[tier as usize].outdate() else { return };
        if ledger.replaced.len() * INSERTION_COST < slot_count {
            ledger.replaced.push(slot);
        } else {
            ledger.is_complete = false;
            *self.listening.get_mut() &= !tier.bit();
        }
    }

    /// Returns a tier's tree, up to date. `bodies` are those that hold this index.
    #[inline]
    pub fn tree(&self, tier: Tier, bodies: &Bodies) -> &LiveTree {
        let shelf = &self.shelves[tier as usize];
        let catch_up = || {
            let mut ledger = shelf.outdated.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
            ledger.catch_up(tier, bodies);
            // Only `&mut self` acts on the bits, and getting that orders it after this.
            if ledger.live.len() > 0 && self.listening.load(Ordering::Relaxed) & tier.bit() == 0 {
                self.listening.fetch_or(tier.bit(), Ordering::Relaxed);
            }
            ledger
        };
        &shelf.current.get_or_init(catch_up).live
    }
}

impl Shelf {
    #[inline]
    fn outdate(&mut self) -> Option<&mut Ledger> {
        let outdated = self.outdated.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(ledger) = self.current.take() {
            *outdated = Some(ledger);
        }
        outdated.as_deref_mut()
    }
}

impl Ledger {
    fn catch_up(&mut self, tier: Tier, bodies: &Bodies) {
        let (live, items) = (&mut self.live, bodies.items());
        let belongs = |slot: &u32| bodies.is_occupied(*slot) && bodies.tier(*slot) == tier;
        if self.is_complete {
            self.replaced.sort_unstable();
            self.replaced.dedup();
            self.replaced.iter().for_each(|&slot| live.remove(slot));
            self.replaced.retain(belongs);
            let mut keep = self.replaced.len() * INSERTION_COST <= live.len() + INSERTION_COST;
            if keep && (self.all_moved || live.is_due_for_refit()) {
                keep = live.refit(items);
                self.moved.clear();
            }
            // Wear is checked at every edit, since it also bounds the tree's depth.
            while let Some(slot) = self.moved.pop_if(|_| keep && !live.is_worn()) {
                live.follow(slot, items);
            }
            while let Some(slot) = self.replaced.pop_if(|_| keep && !live.is_worn()) {
                live.insert(slot, items);
            }
            if !keep || live.is_worn() {
                live.rebuild(self.replaced.iter().copied(), items);
            }
        } else {
            live.clear();
            live.rebuild((0..bodies.slot_count() as u32).filter(belongs), items);
        }
        self.moved.clear();
        self.replaced.clear();
        (self.all_moved, self.is_complete) = (false, true);
    }
}

/// A snapshot takes the trees with it, so that rolling back does not rebuild them.
impl Clone for Index {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        *self.listening.get_mut() = 0;
        for ((tier, shelf), source) in Tier::ALL.into_iter().zip(&mut self.shelves).zip(&source.shelves) {
            // While another thread brings a ledger up to date it is in neither field, and the clone goes without.
            let outdated = source.outdated.lock().unwrap_or_else(PoisonError::into_inner);
            match (shelf.outdate(), source.current.get().or(outdated.as_ref())) {
                (Some(ledger), Some(source)) => ledger.clone_from(source),
                (None, Some(source)) => shelf.outdated = Mutex::new(Some(source.clone())),
                (Some(ledger), None) => ledger.is_complete = false,
                (None, None) => {}
            }
            if shelf.outdate().is_some_and(|ledger| ledger.is_complete && !ledger.all_moved && ledger.live.len() > 0) {
                *self.listening.get_mut() |= tier.bit();
            }
        }
    }
}
