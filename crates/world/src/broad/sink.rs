//! Where a search puts its pairs: it drops those that do not count, and stops the search at the limit.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::found::Parcel;
use super::items::{Items, bounds_meet};
use crate::buffer::make_room;
use crate::simd::{MAX_LANES, VectorWidth, count_lanes, store};
use crate::store::RESTING;

/// The low bits of what a search hands over are a slot. The grid keeps flags in the rest.
pub(super) const SLOT: u32 = (1 << 30) - 1;
/// Pairs are sifted once there are this many, so those that do not count take no memory to speak of.
const SIFT_EVERY: usize = 2048;

/// More pairs than the limit were found.
pub(crate) struct Overflow;

/// What all the tasks of a search share.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub items: Items<'a>,
    pub width: VectorWidth,
    pub check_filters: bool,
    pub check_bounds: bool,
    /// Each slot's state, if a pair counts only while its second body still rests.
    pub states: Option<&'a [u8]>,
    pub total: &'a AtomicUsize,
    pub limit: usize,
}

impl Search<'_> {
    pub fn within_limit(&self) -> Result<usize, Overflow> {
        let total = self.total.load(Ordering::Relaxed);
        if total <= self.limit { Ok(total) } else { Err(Overflow) }
    }
}

#[derive(Default)]
pub(super) struct Sink {
    a: Vec<u32>,
    b: Vec<u32>,
    len: usize,
    sifted: usize,
}

/// Appends to a sink that has room, with the length in a register.
pub(super) struct Writer<'a> {
    a: &'a mut [u32],
    b: &'a mut [u32],
    len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, a: S::u32s, b: S::u32s, hit: S::mask32s) {
        store(a.compress(hit), self.a, self.len);
        self.push_seconds::<S>(b, hit);
    }

    /// Like [`Self::push_lanes`], with one body against many.
    #[inline(always)]
    pub fn push_against<S: Simd>(&mut self, a: u32, b: S::u32s, hit: S::mask32s) {
        store(S::u32s::splat(b.token(), a), self.a, self.len);
        self.push_seconds::<S>(b, hit);
    }

    #[inline(always)]
    fn push_seconds<S: Simd>(&mut self, b: S::u32s, hit: S::mask32s) {
        store(b.compress(hit), self.b, self.len);
        self.len += count_lanes::<S>(hit);
    }
}

impl Sink {
    /// Runs one task of a search, and leaves its pairs in `parcel`.
    #[inline(always)]
    pub fn collect(
        &mut self,
        search: &Search<'_>,
        parcel: &mut Parcel,
        task: impl FnOnce(&mut Self) -> Result<(), Overflow>,
    ) {
        (self.len, self.sifted) = (0, 0);
        // An overflow shows in the search's total, which the caller checks.
        let kept =
            search.within_limit().and_then(|_| task(self)).and_then(|()| self.sift(search)).map_or(0, |()| self.len);
        fearless_simd::dispatch!(search.width.0, _simd => parcel.fill(&self.a[..kept], &self.b[..kept], search.items.slot_count()));
    }

    #[inline(always)]
    pub fn push(&mut self, a: u32, b: u32) {
        make_room(&mut self.a, self.len + 1);
        make_room(&mut self.b, self.len + 1);
        (self.a[self.len], self.b[self.len]) = (a, b);
        self.len += 1;
    }

    /// Returns a writer with room for `most` pairs. Hand its length to [`Self::written`].
    #[inline(always)]
    pub fn writer(&mut self, most: usize) -> Writer<'_> {
        let room = self.len + most + MAX_LANES;
        make_room(&mut self.a, room);
        make_room(&mut self.b, room);
        Writer { a: &mut self.a[..room], b: &mut self.b[..room], len: self.len }
    }

    #[inline(always)]
    pub fn written(&mut self, len: Written, search: &Search<'_>) -> Result<(), Overflow> {
        self.len = len.0;
        self.pause(search)
    }

    /// A search calls this often, between bodies.
    #[inline(always)]
    pub fn pause(&mut self, search: &Search<'_>) -> Result<(), Overflow> {
        if self.len - self.sifted < SIFT_EVERY { Ok(()) } else { self.sift(search) }
    }

    #[inline(never)]
    fn sift(&mut self, search: &Search<'_>) -> Result<(), Overflow> {
        let items = search.items;
        for slots in [&mut self.a, &mut self.b] {
            slots[self.sifted..self.len].iter_mut().for_each(|slot| *slot &= SLOT);
        }
        if let Some(states) = search.states {
            self.retain(|_, b| states[b as usize] == RESTING);
        }
        if search.check_filters {
            self.retain(|a, b| items.filter(a).meets(items.filter(b)));
        }
        if search.check_bounds {
            self.retain(|a, b| bounds_meet(&items.bounds(a), &items.bounds(b)));
        }
        search.total.fetch_add(self.len - self.sifted, Ordering::Relaxed);
        self.sifted = self.len;
        search.within_limit().map(drop)
    }

    #[inline(always)]
    fn retain(&mut self, keep: impl Fn(u32, u32) -> bool) {
        let (a, b, mut kept) = (&mut self.a[self.sifted..self.len], &mut self.b[self.sifted..self.len], 0);
        for at in 0..a.len() {
            let pair = (a[at], b[at]);
            (a[kept], b[kept]) = pair;
            kept += usize::from(keep(pair.0, pair.1));
        }
        self.len = self.sifted + kept;
    }
}

/// How far a [`Writer`] got.
#[must_use]
pub(super) struct Written(usize);

impl Writer<'_> {
    #[inline(always)]
    pub fn finish(self) -> Written {
        Written(self.len)
    }
}
