//! Rays from one origin, as a packet: one search gathers the nearest bodies, and each is held against all the rays.
//!
//! The bodies are taken nearest first, and a hit shortens its ray, so most rays need one exact test. A ray that runs on
//! past the bodies that were taken is cast alone.

use jostle_narrow::internal::{hit_at, ray_from};
use jostle_narrow::{Ray, cast_ray};
use smallvec::SmallVec;

use super::Query;
use super::ask::box_at;
use super::found::{CastHit, Found, List};
use super::packet::{MOST_RAYS, Outline, Packet};
use crate::base::simd::{dispatch, set_bits};
use crate::base::{Laps, Slot, slot_of};
use crate::bodies::BodyRef;
use crate::bvh::{Around, Inside};
use crate::scene::Tier;

/// Fewer are quicker to cast one by one.
const LEAST_RAYS: usize = 6;
/// How many bodies a fan keeps for each of its rays, whenever twice as many have gathered.
const BODIES_PER_RAY: usize = 2;
/// A lone ray takes about as long as holding this many bodies against a fan.
const LONE_RAY_COST: usize = 12;
/// The rays that are left are counted after every so many bodies, since that costs about what a body does.
const ROUND: usize = 8;
/// Stands in for an endless ray's length. It crosses any world, and its square is finite.
const ENDLESS: f32 = 1e18;

/// An image of a body, packed so as to sort by its box's distance, of which it keeps the top 16 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

type Candidates = SmallVec<[Candidate; 2 * BODIES_PER_RAY * MOST_RAYS]>;

impl Candidate {
    #[inline(always)]
    fn new(distance: f32, [x, y]: Laps, slot: Slot) -> Self {
        let high = distance.abs().to_bits() & !0xFFFF | u32::from(u16::from_le_bytes([x as u8, y as u8]));
        Self(u64::from(high) << 32 | u64::from(slot))
    }

    /// No ray meets it sooner.
    #[inline(always)]
    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32 & !0xFFFF)
    }

    #[inline(always)]
    fn laps(self) -> Laps {
        [(self.0 >> 32) as i8, (self.0 >> 40) as i8]
    }

    #[inline(always)]
    fn slot(self) -> Slot {
        self.0 as Slot
    }
}

/// Some rays from one origin, and what they have hit so far.
struct Fan<'a> {
    rays: &'a [Ray],
    hits: &'a mut [Option<CastHit>],
    packet: Packet,
    /// A bit for each ray that must be cast alone.
    unsettled: u64,
}

impl<F: Fn(BodyRef<'_>) -> bool> Query<'_, F> {
    /// Yields what [`ray`](Self::ray) returns for each ray, to the bit and in the same order.
    ///
    /// Rays that follow each other and have one origin share a search, which is several times as fast for short ones.
    pub fn rays(&self, rays: &[Ray]) -> Found<Option<CastHit>> {
        let origin_bits = |ray: &Ray| ray.origin().to_array().map(f32::to_bits);
        let mut hits = List::from_elem(None, rays.len());
        let mut rest = &mut hits[..];
        for rays in rays.chunk_by(|a, b| origin_bits(a) == origin_bits(b)).flat_map(|run| run.chunks(MOST_RAYS)) {
            let (hits, later) = rest.split_at_mut(rays.len());
            rest = later;
            let unsettled = if rays.len() < LEAST_RAYS { (1 << rays.len()) - 1 } else { self.cast_fan(rays, hits) };
            set_bits(unsettled).for_each(|at| hits[at] = self.ray(rays[at]));
        }
        Found::new(hits)
    }

    /// Casts the rays at the nearest bodies, and returns a bit for each ray that may meet another one first.
    fn cast_fan(&self, rays: &[Ray], hits: &mut [Option<CastHit>]) -> u64 {
        let wrap = self.scene.wrap();
        let level = self.settings.width.0;
        // A ray that goes further than a period is left to `ray`, which knows where to cut it.
        let period = wrap.span().min_element();
        let packet = Packet::new(wrap.bring(rays[0].origin()), rays, period.min(ENDLESS));
        let mut candidates = Candidates::new();
        let mut horizon = self.gather(&packet, &mut candidates).min(period);
        candidates.sort_unstable();

        let mut fan = Fan { rays, hits, packet, unsettled: 0 };
        for (number, round) in candidates.chunks(ROUND).enumerate() {
            let live = dispatch!(level, simd => fan.packet.reaching(simd, round[0].distance()));
            if live.count_ones() as usize * LONE_RAY_COST < candidates.len() - number * ROUND {
                horizon = horizon.min(round[0].distance());
                break;
            }
            for &candidate in round {
                let position = wrap.image(self.scene.position(candidate.slot()), candidate.laps());
                let outline = Outline::of(self.scene, candidate.slot(), position - fan.packet.origin);
                let crossing = dispatch!(level, simd => fan.packet.crossing(simd, &outline));
                if crossing != 0 && self.keeps(candidate.slot()) {
                    self.cast_each(&mut fan, crossing, candidate);
                }
            }
        }
        // Each tag may miss the cache, and in a loop of their own the waits overlap.
        fan.hits.iter_mut().flatten().for_each(|first| first.tag = self.scene.cold(slot_of(first.body)).tag);
        if !wrap.is_open() {
            fan.hits.iter_mut().flatten().for_each(|first| first.hit = hit_at(first.hit, wrap.bring(first.point())));
        }
        fan.unsettled | dispatch!(level, simd => fan.packet.reaching(simd, horizon))
    }

    /// Lists the nearest of the bodies that the rays may reach. Returns a distance within which it lacks none.
    fn gather(&self, packet: &Packet, candidates: &mut Candidates) -> f32 {
        let wrap = self.scene.wrap();
        let most = packet.len() * BODIES_PER_RAY;
        let bounds = packet.bounds();
        let mut limit = packet.longest();
        let mut horizon = f32::INFINITY;
        let search = |laps| {
            let probe = (Around(wrap.view(box_at(packet.origin), laps)), Inside::new(wrap.view(bounds, laps)));
            let mut add = |slot, distance, limit: &mut f32| {
                candidates.push(Candidate::new(distance, laps, slot));
                if candidates.len() == 2 * most {
                    horizon = horizon.min(candidates.select_nth_unstable(most).1.distance());
                    candidates.truncate(most);
                    *limit = horizon;
                }
            };
            for tier in Tier::ALL {
                self.scene.tree(tier).tree.each_near(&probe, &|filter| self.may_keep(filter), &mut limit, &mut add);
            }
        };
        wrap.each_image(bounds, || self.hull(), search);
        horizon
    }

    /// Casts the rays that `chosen` has a bit for at one body, and keeps the hits that come first.
    #[inline]
    fn cast_each(&self, fan: &mut Fan<'_>, chosen: u64, candidate: Candidate) {
        let slot = candidate.slot();
        let body = self.scene.id(slot);
        let origin = fan.packet.origin;
        self.scene.with_shape(slot, |shape, pose| {
            let pose = self.scene.image(pose, candidate.laps());
            for at in set_bits(chosen) {
                let Some(hit) = cast_ray(shape, pose, ray_from(fan.rays[at], origin)) else { continue };
                let first = fan.hits[at].map_or((f32::INFINITY, body), |first| (first.distance(), first.body));
                // Which of one body's images wins a tie is for `ray` to say.
                fan.unsettled |= u64::from((hit.distance(), body) == first) << at;
                if (hit.distance(), body) < first && self.is_stopped(slot, &hit) {
                    fan.hits[at] = Some(CastHit { body, tag: 0, hit });
                    fan.packet.shorten(at, hit.distance());
                }
            }
        });
    }
}
