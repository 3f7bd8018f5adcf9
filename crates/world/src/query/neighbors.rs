//! All the pairs within a distance: the broad phase on grown boxes, and then each candidate's signed distance.

use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{Vec2, Vec2Swizzles, Vec4};

use super::found::{Found, List, Neighbors};
use super::gaps::{BATCH, Gaps};
use super::{Query, QuerySettings};
use crate::base::buffer::first;
use crate::base::error::check_number;
use crate::base::simd::dispatch;
use crate::base::{Aabb, BitSet, BodyId, Error, HighWater, PAGE_BITS, Proxies, aabb};
use crate::bodies::{Bodies, BodyRef};
use crate::broad::{PairBuffer, Request, Survey};

/// Half of the distance, and 2^-20 more, which covers the rounding of a distance and of a grown box.
const MARGIN_SHARE: f32 = 0.5 + 1.0 / (1 << 21) as f32;
/// Boxes that are grown by this much all meet, and their areas are still finite.
const MOST_MARGIN: f32 = 1e15;
/// A little over a quarter. Boxes that are grown by this share of a period all meet along it, and more would only add images.
const ALL_ROUND: f32 = 17.0 / 64.0;

/// The buffers of the last search. A thread that finds them taken makes its own.
#[derive(Default)]
pub(crate) struct SpareScratch(Mutex<Option<Box<Scratch>>>);

impl SpareScratch {
    fn lock(&self) -> MutexGuard<'_, Option<Box<Scratch>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Scratch {
    kept: BitSet,
    grown_bounds: Vec<Aabb>,
    /// The id and the tag in each slot. Reading them from the bodies would miss the cache twice for each.
    labels: Vec<(BodyId, u64)>,
    survey: Survey,
    pairs: PairBuffer,
    high_water: HighWater<256, 4096>,
}

impl<F: Fn(BodyRef<'_>) -> bool> Query<'_, F> {
    /// Yields each pair whose signed distance, by [`separation`](jostle_narrow::separation), is below `distance`: once, with `a < b`, sorted.
    ///
    /// Both bodies must be in the query, and be a pair that counts in a frame. A distance of 0 finds the pairs that
    /// overlap, and a negative one those that overlap by more than that.
    ///
    /// It is refused if the distance is not finite, or if there are more than [`max_pairs`](crate::World::max_pairs) such pairs.
    /// So it is if far more than that have bounds within the distance, whether they count or not.
    ///
    /// ```
    /// # use jostle::{Body, Shape, Vec2, World};
    /// let mut world = World::new();
    /// for (index, x) in [0.0, 3.0, 9.0].into_iter().enumerate() {
    ///     world.insert(Body::new(Shape::circle(0.5)?).at([x, 0.0]).with_tag(index as u64))?;
    /// }
    /// let near: Vec<_> = world.query().pairs_within(4.0)?.map(|pair| (pair.tags(), pair.distance(), pair.offset())).collect();
    /// assert_eq!(near, [([0, 1], 2.0, Vec2::new(3.0, 0.0))]);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn pairs_within(&self, distance: f32) -> Result<Found<Neighbors>, Error> {
        check_number("distance", distance, distance.is_finite(), "finite")?;
        let mut scratch = self.spare.lock().take().unwrap_or_default();
        self.choose(&mut scratch.kept);
        // After a refusal the buffers have grown to hold the limit, so they are dropped.
        let found = scratch.find(self.scene, &self.settings, distance)?;
        if !scratch.high_water.is_excessive(self.scene.slot_count() + found.len()) {
            *self.spare.lock() = Some(scratch);
        }
        Ok(Found::new(found))
    }

    /// Overwrites `kept` with the bodies that are in the query.
    fn choose(&self, kept: &mut BitSet) {
        let enabled = &self.scene.sets.enabled;
        kept.clone_from(enabled);
        if self.mask.is_some() || !self.except.is_empty() || self.solid || self.keep.is_some() {
            enabled.iter().filter(|&slot| !self.keeps(slot)).for_each(|slot| kept.set(slot, false));
        }
    }
}

impl Scratch {
    fn find(&mut self, bodies: &Bodies, settings: &QuerySettings, distance: f32) -> Result<List<Neighbors>, Error> {
        let too_many = || Error::TooManyPairs { max_pairs: settings.max_pairs };
        let enough = bodies.wrap().span() * ALL_ROUND + bodies.wrap().grain();
        let margin = enough.min(Vec2::splat((distance * MARGIN_SHARE).clamp(0.0, MOST_MARGIN)));
        let growth = aabb::OUTWARD * margin.xyxy();
        let proxies = bodies.proxies();
        self.grown_bounds.clear();
        self.grown_bounds
            .extend(proxies.local_bounds.iter().map(|&local| (Vec4::from(aabb::padded(local)) + growth).to_array()));
        let request = Request {
            proxies: Proxies { local_bounds: &self.grown_bounds, ..proxies },
            wrap: bodies.wrap(),
            occupied: &self.kept,
            excluded: bodies.excluded_pairs(),
            fixed: &bodies.sets.fixed,
            changed: &bodies.changed,
            replaced: &bodies.replaced,
            has_layers: !bodies.sets.none_is_picky(),
            all_round: bodies.sets.all_round(),
            method: settings.method,
            width: settings.width,
            max_pairs: settings.max_pairs,
        };
        let (candidates, count) = self.survey.find(&request).map_err(|_| too_many())?;

        let labels = first(&mut self.labels, bodies.slot_count());
        self.kept.iter().for_each(|slot| labels[slot as usize] = (bodies.id(slot), bodies.cold(slot).tag));
        let mut found = Vec::with_capacity(count.min(settings.max_pairs));
        let mut gaps = Gaps::new();
        self.pairs.forget();
        for page in 0..bodies.slot_count().div_ceil(1 << PAGE_BITS) {
            let [lower, higher] = candidates.page(page, &mut self.pairs);
            for (lower, higher) in lower.chunks(BATCH).zip(higher.chunks(BATCH)) {
                dispatch!(settings.width.0, simd => gaps.measure(simd, bodies, [lower, higher], distance));
                if found.len() + gaps.near().len() > settings.max_pairs {
                    return Err(too_many());
                }
                let labels = &*labels;
                found.extend(gaps.near().map(move |(at, offset, distance)| {
                    let [a, b] = [labels[lower[at] as usize], labels[higher[at] as usize]];
                    Neighbors { ids: [a.0, b.0], tags: [a.1, b.1], offset, distance }
                }));
            }
        }
        Ok(List::from_vec(found))
    }
}
