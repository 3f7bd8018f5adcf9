//! Where a search puts its pairs: it drops those that do not count, and stops the search at the limit.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Request;
use super::candidates::TaskPairs;
use super::kept::{ListPage, Paths};
use crate::base::buffer::make_room;
use crate::base::simd::{VectorWidth, count_lanes, dispatch};
use crate::base::{Aabb, BitSet, ExcludedPairs, Laps, NO_LAPS, Proxies, Slot, Wrap, aabb, work};

/// The low bits of what a search hands over are a slot. The grid keeps flags in the rest.
pub(super) const SLOT: u32 = (1 << 30) - 1;
/// Pairs are sifted once there are this many, so those that do not count take no memory to speak of.
const SIFT_EVERY: usize = 2048;

/// More pairs than the limit were found.
pub(crate) struct Overflow;

/// What may rule out a pair that a search finds.
#[derive(Clone, Copy)]
pub(super) enum Exclusions<'a> {
    None,
    /// Only that both bodies are fixed.
    Fixed(&'a BitSet),
    Any,
}

/// What becomes of a pair whose bounds only nearly overlap.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Check {
    None,
    /// It is dropped.
    Bounds,
    /// It is dropped, and any other is counted once, however many of its images meet.
    Exact,
}

/// How many pairs a search has kept, and how many it has dropped for their filters, one by one, and for their paths.
#[derive(Default)]
pub(super) struct Counts {
    kept: AtomicUsize,
    dropped: AtomicUsize,
    excluded: AtomicUsize,
    missed: AtomicUsize,
}

impl Counts {
    pub fn kept(&self) -> usize {
        self.kept.load(Ordering::Relaxed)
    }

    pub fn missed(&self) -> usize {
        self.missed.load(Ordering::Relaxed)
    }

    pub fn formed(&self) -> usize {
        self.kept() + self.dropped() + self.excluded.load(Ordering::Relaxed) + self.missed()
    }

    pub fn dropped(&self) -> usize {
        self.dropped.load(Ordering::Relaxed)
    }
}

/// What all the tasks of a search share.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub proxies: Proxies<'a>,
    pub wrap: &'a Wrap,
    /// The images of the probers that probe.
    pub laps: Laps,
    /// Whether the members are those of the probers that reach out of the range, so that two of them find each other.
    pub is_among_probers: bool,
    pub width: VectorWidth,
    pub exclusions: Exclusions<'a>,
    pub excluded: &'a ExcludedPairs,
    pub check: Check,
    /// The bodies that count as the second of a pair, if the index that is probed lists others too.
    pub members: Option<&'a BitSet>,
    pub counts: &'a Counts,
    /// Drops the pairs whose predicted paths cross at different times.
    pub paths: Option<&'a Paths>,
    /// The most pairs that may be kept, and that may be formed.
    pub limits: [usize; 2],
}

impl<'a> Search<'a> {
    /// Returns a search that drops only the pairs that are excluded one by one, and has no limit.
    pub fn new(&Request { proxies, wrap, width, excluded, .. }: &Request<'a>, counts: &'a Counts) -> Self {
        Self {
            proxies,
            wrap,
            laps: NO_LAPS,
            is_among_probers: false,
            width,
            exclusions: Exclusions::None,
            excluded,
            check: Check::None,
            members: None,
            counts,
            paths: None,
            limits: [usize::MAX; 2],
        }
    }

    #[inline(always)]
    pub fn prober_bounds(&self, slot: Slot) -> Aabb {
        self.wrap.image_bounds(self.proxies.bounds(slot), self.laps)
    }

    /// Returns whether a pair that an image of `prober` has found is no body with itself, nor the other's to find.
    fn is_due(&self, prober: Slot, member: Slot) -> bool {
        let is_member = || aabb::reaches_out(self.proxies.bounds(prober), self.wrap.interior());
        prober < member || (prober > member && !(self.is_among_probers && is_member()))
    }

    /// Returns whether a pair's bounds overlap, and if several of its images' do, whether these are the first.
    #[inline(always)]
    fn is_first_meeting(&self, prober: Slot, member: Slot) -> bool {
        let [prober, member] = [self.proxies.bounds(prober), self.proxies.bounds(member)];
        match aabb::overlap(prober, member) {
            true => self.laps == NO_LAPS,
            false => self.laps != NO_LAPS && self.wrap.first_across(member, prober) == Some(self.laps),
        }
    }

    pub fn within_limit(&self) -> Result<usize, Overflow> {
        let total = self.counts.kept();
        if total <= self.limits[0] && self.counts.formed() <= self.limits[1] { Ok(total) } else { Err(Overflow) }
    }
}

#[derive(Default)]
pub(super) struct Sink {
    a: Vec<u32>,
    b: Vec<u32>,
    len: usize,
    sifted: usize,
    timed: ListPage,
}

impl Sink {
    /// Runs one task of a search, and leaves its pairs in `output`.
    #[inline(always)]
    pub fn collect(
        &mut self,
        search: &Search<'_>,
        output: &mut TaskPairs,
        task: impl FnOnce(&mut Self) -> Result<(), Overflow>,
    ) {
        (self.len, self.sifted) = (0, 0);
        // Room for the swing between two sifts, which a small world cannot fill. With its spare, it holds all their pairs.
        let swing = (2 * SIFT_EVERY).min(search.proxies.slot_count().saturating_pow(2) / 4);
        make_room(&mut self.a, swing);
        make_room(&mut self.b, swing);
        // An overflow shows in the search's counts, which the caller checks.
        let kept =
            search.within_limit().and_then(|_| task(self)).and_then(|()| self.sift(search)).map_or(0, |()| self.len);
        dispatch!(search.width.0, _simd => output.fill(&self.a[..kept], &self.b[..kept], search.proxies.slot_count()));
    }

    /// Adds `count` pairs, and returns their two sides to be filled in.
    #[inline(always)]
    pub fn extend(&mut self, count: usize) -> (&mut [u32], &mut [u32]) {
        let start = self.len;
        self.len += count;
        make_room(&mut self.a, self.len);
        make_room(&mut self.b, self.len);
        (&mut self.a[start..self.len], &mut self.b[start..self.len])
    }

    #[inline(always)]
    pub fn push(&mut self, a: u32, b: u32) {
        let (first, second) = self.extend(1);
        (first[0], second[0]) = (a & SLOT, b & SLOT);
    }

    /// Pairs one body with the lanes of `many` that hit. It comes first in each pair, unless they are `swapped`.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, one: u32, many: S::u32s, hit: S::mask32s, swapped: bool) {
        let (firsts, seconds) = self.extend(S::u32s::LEN);
        let (for_one, for_many) = if swapped { (seconds, firsts) } else { (firsts, seconds) };
        for_one.fill(one & SLOT);
        (many & SLOT).compress(hit).store_slice(for_many);
        self.len -= S::u32s::LEN - count_lanes::<S>(hit);
    }

    /// A search calls this often, between bodies.
    #[inline(always)]
    pub fn pause(&mut self, search: &Search<'_>) -> Result<(), Overflow> {
        if self.len - self.sifted < SIFT_EVERY { Ok(()) } else { self.sift(search) }
    }

    #[inline(never)]
    fn sift(&mut self, search: &Search<'_>) -> Result<(), Overflow> {
        let proxies = search.proxies;
        work::count(|work| work.pairs_formed += self.len - self.sifted);
        if let Some(members) = search.members {
            self.retain(|_, b| members.contains(b));
        }
        if search.laps != NO_LAPS {
            self.retain(|a, b| search.is_due(a, b));
        }
        let before = self.len;
        match search.exclusions {
            Exclusions::None => {}
            Exclusions::Fixed(fixed) => self.retain(|a, b| !(fixed.contains(a) & fixed.contains(b))),
            Exclusions::Any => self.retain(|a, b| proxies.filter(a).meets(proxies.filter(b))),
        }
        search.counts.dropped.fetch_add(before - self.len, Ordering::Relaxed);
        if !search.excluded.is_empty() {
            let before = self.len;
            self.retain(|a, b| !search.excluded.contains([a, b]));
            search.counts.excluded.fetch_add(before - self.len, Ordering::Relaxed);
        }
        if let Some(paths) = search.paths {
            paths.time_pairs(search, [&self.a, &self.b].map(|slots| &slots[self.sifted..self.len]), &mut self.timed);
            search.counts.missed.fetch_add(self.len - self.sifted - self.timed.len(), Ordering::Relaxed);
            self.len = self.sifted + self.timed.len();
            for (slots, kept) in [&mut self.a, &mut self.b].into_iter().zip(self.timed.pairs()) {
                slots[self.sifted..self.len].copy_from_slice(kept);
            }
        }
        match search.check {
            Check::None => {}
            Check::Bounds => self.retain(|a, b| search.wrap.overlap(proxies.bounds(a), proxies.bounds(b))),
            Check::Exact => self.retain(|a, b| search.is_first_meeting(a, b)),
        }
        search.counts.kept.fetch_add(self.len - self.sifted, Ordering::Relaxed);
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
