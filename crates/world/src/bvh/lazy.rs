//! Trees that are brought up to date only when they are searched.
//!
//! No tree exists until it is first searched. From then on an edit only notes its slot, and the next search catches up:
//! body by body after a few edits, and in one pass after many.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::DynamicTree;
use super::successor::Successor;
use crate::base::buffer::{Scratch, clone_in_place};
use crate::base::{Filter, Proxies, Slot};

/// Following one body takes about as long as refitting this many.
const FOLLOWING_COST: usize = 8;
/// Inserting one body takes about as long as building a tree over this many.
const INSERTION_COST: usize = 4;

/// One tree for each of `N` tiers of bodies.
pub(crate) struct LazyTrees<const N: usize> {
    trees: [LazyTree; N],
    /// A bit for each tier that must be told of moves.
    listening: AtomicU8,
}

/// Holds a tier's tree, if it has one, in either field.
#[derive(Default)]
struct LazyTree {
    current: OnceLock<Box<Tracked>>,
    outdated: Mutex<Option<Box<Tracked>>>,
}

/// A tree, and the dirty lists of what has happened since it was last up to date.
#[derive(Default)]
struct Tracked {
    live: DynamicTree,
    moved: Vec<u32>,
    all_moved: bool,
    /// The slots that a body has entered or left, or whose body has a new shape or filter.
    replaced: Vec<u32>,
    /// Whether the tree and `replaced` name every body of the tier between them.
    is_complete: bool,
    successor: Scratch<Successor>,
}
clone_in_place!(Tracked { live, moved, all_moved, replaced, is_complete, successor });

impl<const N: usize> Default for LazyTrees<N> {
    fn default() -> Self {
        Self { trees: std::array::from_fn(|_| LazyTree::default()), listening: AtomicU8::new(0) }
    }
}

impl<const N: usize> LazyTrees<N> {
    #[inline(always)]
    pub fn is_listening(&mut self) -> bool {
        *self.listening.get_mut() != 0
    }

    /// Notes that a body has moved or turned.
    #[inline(always)]
    pub fn moved(&mut self, tier: usize, slot: Slot) {
        if *self.listening.get_mut() & (1 << tier) != 0 {
            self.note_move(tier, slot);
        }
    }

    #[inline(never)]
    fn note_move(&mut self, tier: usize, slot: Slot) {
        let Some(tracked) = self.trees[tier].outdate() else { return };
        if tracked.moved.len() * FOLLOWING_COST < tracked.live.len() {
            tracked.moved.push(slot);
        } else {
            tracked.all_moved = true;
            *self.listening.get_mut() &= !(1 << tier);
        }
    }

    /// Notes that a body has entered or left a tier, or has changed in any way.
    #[inline]
    pub fn replaced(&mut self, tier: usize, slot: Slot, slot_count: usize) {
        let Some(tracked) = self.trees[tier].outdate() else { return };
        if tracked.replaced.len() * INSERTION_COST < slot_count {
            tracked.replaced.push(slot);
        } else {
            tracked.is_complete = false;
            *self.listening.get_mut() &= !(1 << tier);
        }
    }

    /// Returns a tier's tree, up to date. `belongs` tells whether a slot holds a body of the tier.
    #[inline]
    pub fn get<'a>(
        &self,
        tier: usize,
        proxies: impl FnOnce() -> Proxies<'a>,
        belongs: impl Fn(Slot) -> bool,
    ) -> &DynamicTree {
        let lazy = &self.trees[tier];
        let catch_up = || {
            let mut tracked = lazy.outdated.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
            tracked.catch_up(proxies(), |&slot| belongs(slot));
            // Only `&mut self` acts on the bits, and getting that orders it after this.
            if tracked.live.len() > 0 && self.listening.load(Ordering::Relaxed) & (1 << tier) == 0 {
                self.listening.fetch_or(1 << tier, Ordering::Relaxed);
            }
            tracked
        };
        &lazy.current.get_or_init(catch_up).live
    }

    /// Returns false if no body of a tier is on layers that `filter` meets, and its tree would first have to catch up.
    #[inline]
    pub fn is_worth_searching(&self, tier: usize, filter: &Filter) -> bool {
        let lazy = &self.trees[tier];
        let is_of_no_use = |tracked: &Tracked| {
            tracked.is_complete
                && tracked.replaced.is_empty()
                && !tracked.live.tree.layers.any(|other| filter.meets(other))
        };
        lazy.current.get().is_some()
            || !lazy.outdated.lock().is_ok_and(|tree| tree.as_deref().is_some_and(is_of_no_use))
    }

    #[cfg(feature = "_instrument")]
    pub fn exists(&self, tier: usize) -> bool {
        let lazy = &self.trees[tier];
        lazy.current.get().is_some() || lazy.outdated.lock().is_ok_and(|outdated| outdated.is_some())
    }
}

impl LazyTree {
    #[inline]
    fn outdate(&mut self) -> Option<&mut Tracked> {
        let outdated = self.outdated.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(tracked) = self.current.take() {
            *outdated = Some(tracked);
        }
        outdated.as_deref_mut()
    }
}

impl Tracked {
    fn catch_up(&mut self, proxies: Proxies<'_>, belongs: impl Fn(&Slot) -> bool) {
        let Self { live, successor: Scratch(successor), .. } = self;
        if self.is_complete {
            self.replaced.sort_unstable();
            self.replaced.dedup();
            // A refit takes about one pass over the leaves, and pays for a few.
            let edits = self.replaced.len() + if self.all_moved { live.len() / 64 } else { self.moved.len() };
            successor.note(&self.replaced, &self.moved, self.all_moved);
            self.replaced.iter().for_each(|&slot| live.remove(slot));
            self.replaced.retain(belongs);
            let mut keep = self.replaced.len() * INSERTION_COST <= live.len() + INSERTION_COST;
            if keep && (self.all_moved || live.is_due_for_refit()) {
                keep = live.refit(proxies);
                self.moved.clear();
            }
            // Wear is checked at every edit, since it also bounds the tree's depth.
            while let Some(slot) = self.moved.pop_if(|_| keep && !live.is_spent()) {
                live.follow(slot, proxies);
            }
            while let Some(slot) = self.replaced.pop_if(|_| keep && !live.is_spent()) {
                live.insert(slot, proxies);
            }
            if !keep || live.is_spent() {
                successor.cancel();
                live.rebuild(self.replaced.iter().copied(), proxies);
            }
            successor.advance(live, edits, proxies);
        } else {
            successor.cancel();
            live.clear();
            live.rebuild((0..proxies.slot_count() as Slot).filter(belongs), proxies);
        }
        self.moved.clear();
        self.replaced.clear();
        (self.all_moved, self.is_complete) = (false, true);
    }
}

/// A snapshot takes the trees with it, so that rolling back does not rebuild them.
impl<const N: usize> Clone for LazyTrees<N> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        *self.listening.get_mut() = 0;
        for ((tier, lazy), source) in self.trees.iter_mut().enumerate().zip(&source.trees) {
            // While another thread brings a tree up to date it is in neither field, and the clone goes without.
            let outdated = source.outdated.lock().unwrap_or_else(PoisonError::into_inner);
            lazy.outdate().into_iter().for_each(|tracked| tracked.successor.0.cancel());
            match (lazy.outdate(), source.current.get().or(outdated.as_ref())) {
                (Some(tracked), Some(source)) => tracked.clone_from(source),
                (None, Some(source)) => lazy.outdated = Mutex::new(Some(source.clone())),
                (Some(tracked), None) => tracked.is_complete = false,
                (None, None) => {}
            }
            if lazy.outdate().is_some_and(|tracked| tracked.is_complete && !tracked.all_moved && tracked.live.len() > 0)
            {
                *self.listening.get_mut() |= 1 << tier;
            }
        }
    }
}
