//! Predicted paths: a box for each body that holds it while both move in a straight line.
//!
//! A path is stored as the box `S` that it sweeps and its `travel` `w`. When the share `s` of it is over, its box is
//! `S.min + max(w s, w (s - 1))` to `S.max + min(w s, w (s - 1))`.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::forecast::{Plan, Stride};
use super::{LEAD, ListPage};
use crate::base::aabb::OUTWARD;
use crate::base::simd::{count_lanes, dispatch, first_lanes, load, load_pairs, load_records, set_bits, store};
use crate::base::{Aabb, BitSet, Proxies, Slot, Wrap, aabb, parallel_for};
use crate::broad::sink::Search;
use crate::broad::{BATCH, Request};

/// 2^-18 of the span of two paths: far more than the rounding in a test of them.
const ROUNDING: f32 = 1.0 / (1 << 18) as f32;
/// Adding it before truncating rounds a step's number up, unless only rounding has taken it past a whole one.
const ALMOST_ONE: f32 = 1.0 - 1.0 / 1024.0;
/// Pairs are gathered this many at a time, so that their stores land before they are loaded as vectors.
const BLOCK: usize = 128;
/// The words of a set in one task.
const WORDS: usize = BATCH / 64;
/// With this many members in a word, checking all 64 slots by vectors is quicker than picking them out.
const DENSE: u32 = 20;

#[derive(Default)]
pub(crate) struct Paths {
    /// The bodies that have a path.
    pub members: BitSet,
    /// Whether no body was still when they were chosen.
    pub has_all: bool,
    /// How many steps they last.
    pub steps: usize,
    /// By slot, as the members are.
    swept: Vec<[Aabb; 64]>,
    travels: Vec<[[f32; 2]; 64]>,
}

impl Paths {
    /// Returns the bodies with each member standing for its whole path.
    pub fn swept<'a>(&'a self, proxies: Proxies<'a>) -> Proxies<'a> {
        Proxies { stand_ins: Some((&self.members, self.swept.as_flattened())), ..proxies }
    }

    /// Notes where the members are, a step before their paths are predicted.
    pub fn observe(&mut self, proxies: Proxies<'_>) {
        self.edit_by_word(proxies, |proxies, (number, word), boxes, _| {
            proxies.each_in_word(
                number,
                word,
                #[inline(always)]
                |bit, bounds| boxes[bit] = bounds,
            );
        });
    }

    /// Predicts the members' paths over the steps for which the list will be used.
    pub(super) fn predict(&mut self, proxies: Proxies<'_>, wrap: &Wrap, plan: Plan) {
        self.edit_by_word(proxies, |proxies, (number, word), boxes, travels| {
            let steps = (plan.steps - 1) as f32;
            proxies.each_in_word(
                number,
                word,
                #[inline(always)]
                |bit, now| {
                    let stride = Stride::between(wrap, boxes[bit].into(), now.into());
                    let velocity = plan.velocity(&stride);
                    let start = Vec4::from(now) + velocity * LEAD as f32 + OUTWARD * plan.slack(&stride);
                    boxes[bit] = aabb::padded(aabb::union(start.into(), (start + velocity * steps).into()));
                    travels[bit] = (velocity.xy() * steps).into();
                },
            );
        });
    }

    /// Overwrites `on_path` with the members that are within their paths' boxes in the step numbered `age`.
    pub fn check(&self, request: &Request<'_>, age: usize, on_path: &mut BitSet) {
        let share = age as f32 / (self.steps - 1) as f32;
        on_path.clone_from(&self.members);
        on_path.edit_words(0, |words| {
            parallel_for(
                &mut Vec::<()>::new(),
                words.chunks_mut(WORDS).enumerate(),
                self.members.len() > BATCH,
                |(), (batch, words)| {
                    dispatch!(request.width.0, simd => {
                        for (number, word) in (batch * WORDS..).zip(words) {
                            let mut within = self.check_word(simd, request.proxies, number, *word, share);
                            if *word & !within != 0 && !request.wrap.is_open() {
                                within |= self.check_across(request, number, *word & !within, share);
                            }
                            *word &= within;
                        }
                    })
                },
            );
        });
    }

    /// Returns a word whose bit for each member is whether it is within its box.
    ///
    /// Nearby coordinates are subtracted first, so that rounding goes by a path's size and not by its place.
    #[inline(always)]
    fn check_word<S: Simd>(&self, simd: S, proxies: Proxies<'_>, number: usize, word: u64, share: f32) -> u64 {
        let mut within = 0;
        if word.count_ones() < DENSE || proxies.slot_count() < 64 * (number + 1) || proxies.margins.len() > 64 * number
        {
            proxies.each_in_word(
                number,
                word,
                #[inline(always)]
                |bit, now| within |= u64::from(self.holds((number, bit), now.into(), share)) << bit,
            );
            return within;
        }
        let records = &proxies.records[64 * number..][..64];
        let local_bounds = &proxies.local_bounds[64 * number..][..64];
        for at in (0..64).step_by(S::f32s::LEN) {
            let [x, y, ..]: [S::u32s; 4] = load_records(simd, records, at);
            let local: [S::f32s; 4] = load_records(simd, local_bounds, at);
            let swept: [S::f32s; 4] = load_records(simd, &self.swept[number], at);
            let travel: [S::f32s; 2] = load_pairs(simd, &self.travels[number], at);
            let mut is_within = first_lanes(simd, S::f32s::LEN);
            for (axis, position, travel) in [(0, x.bitcast::<S::f32s>(), travel[0]), (1, y.bitcast(), travel[1])] {
                let [early, late] = [travel * share, travel * (share - 1.0)];
                is_within &= ((position + local[axis]) - swept[axis]).simd_ge(early.max(late))
                    & ((position + local[axis + 2]) - swept[axis + 2]).simd_le(early.min(late));
            }
            within |= is_within.to_bitmask() << at;
        }
        within
    }

    /// Is [`check_word`](Self::check_word) for bodies that may have crossed an edge, while their paths went straight on.
    #[inline(always)]
    fn check_across(&self, request: &Request<'_>, number: usize, word: u64, share: f32) -> u64 {
        let grain = request.wrap.grain().xyxy() * OUTWARD;
        let mut within = 0;
        for bit in set_bits(word) {
            let now = Vec4::from(request.proxies.bounds((64 * number + bit) as Slot));
            let sides = Vec4::from(self.swept[number][bit]) - now;
            let way = (sides + sides.zwxy()) * 0.5;
            let image = now + (way - request.wrap.shortest_sides(way));
            within |= u64::from(self.holds((number, bit), image + grain, share)) << bit;
        }
        within
    }

    #[inline(always)]
    fn holds(&self, (number, bit): (usize, usize), bounds: Vec4, share: f32) -> bool {
        let travel = Vec2::from(self.travels[number][bit]).xyxy() * -OUTWARD;
        let room = (Vec4::from(self.swept[number][bit]) - bounds) * OUTWARD;
        room.cmpge((travel * share).max(travel * (share - 1.0))).all()
    }

    /// A loop for each column and no branch, so that many loads wait for memory at once.
    #[inline]
    fn gather(&self, proxies: &Proxies<'_>, slots: &[Slot], side: &mut Side) {
        let (boxes, travels) = (self.swept.as_flattened(), self.travels.as_flattened());
        side.slots[..slots.len()].copy_from_slice(slots);
        side.boxes.iter_mut().zip(slots).for_each(|(bounds, &slot)| *bounds = boxes[slot as usize]);
        side.travels.iter_mut().zip(slots).for_each(|(travel, &slot)| *travel = travels[slot as usize]);
        if !self.has_all {
            for (at, &slot) in slots.iter().enumerate().filter(|&(_, &slot)| !self.members.contains(slot)) {
                side.boxes[at] = proxies.bounds(slot);
                side.travels[at] = [0.0; 2];
            }
        }
    }

    fn edit_by_word(
        &mut self,
        proxies: Proxies<'_>,
        edit: impl Fn(Proxies<'_>, (usize, u64), &mut [Aabb; 64], &mut [[f32; 2]; 64]) + Sync,
    ) {
        let words = proxies.slot_count().div_ceil(64);
        self.swept.resize(words, [[0.0; 4]; 64]);
        self.travels.resize(words, [[0.0; 2]; 64]);
        let tasks = self.swept.chunks_mut(WORDS).zip(self.travels.chunks_mut(WORDS)).enumerate();
        parallel_for(&mut Vec::<()>::new(), tasks, self.members.len() > BATCH, |(), (batch, (boxes, travels))| {
            for (number, (boxes, travels)) in (batch * WORDS..).zip(boxes.iter_mut().zip(travels)) {
                edit(proxies, (number, self.members.word(number)), boxes, travels);
            }
        });
    }

    /// Overwrites a page with the pairs whose boxes meet in any of the list's steps, and the steps in which they do.
    pub fn time_pairs(&self, search: &Search<'_>, pairs: [&[Slot]; 2], page: &mut ListPage) {
        dispatch!(search.width.0, simd => self.time_lanes(simd, search, pairs, page));
    }

    /// A slab test of each pair's relative travel against the Minkowski difference of its boxes.
    #[inline(always)]
    fn time_lanes<S: Simd>(&self, simd: S, search: &Search<'_>, [a, b]: [&[Slot]; 2], page: &mut ListPage) {
        let Search { proxies, wrap, .. } = *search;
        let mut sides = [const { Side { slots: [0; BLOCK], boxes: [[0.0; 4]; BLOCK], travels: [[0.0; 2]; BLOCK] } }; 2];
        let middle = (self.steps - 1) as f32 / 2.0;
        page.len = 0;
        page.make_room(0);
        for (a, b) in a.chunks(BLOCK).zip(b.chunks(BLOCK)) {
            self.gather(&proxies, a, &mut sides[0]);
            self.gather(&proxies, b, &mut sides[1]);
            page.make_room(a.len());
            for at in (0..a.len()).step_by(S::f32s::LEN) {
                let box_a: [S::f32s; 4] = load_records(simd, &sides[0].boxes, at);
                let box_b: [S::f32s; 4] = load_records(simd, &sides[1].boxes, at);
                let [a_x, a_y]: [S::f32s; 2] = load_pairs(simd, &sides[0].travels, at);
                let [b_x, b_y]: [S::f32s; 2] = load_pairs(simd, &sides[1].travels, at);
                let mut on_x = [box_b[0] - box_a[2], box_b[2] - box_a[0]];
                let mut on_y = [box_b[1] - box_a[3], box_b[3] - box_a[1]];
                if !wrap.is_open() {
                    on_x = span_to_nearest_image::<S>(wrap, 0, on_x, [a_x, b_x]);
                    on_y = span_to_nearest_image::<S>(wrap, 1, on_y, [a_y, b_y]);
                }
                let [enter_x, leave_x] = slab::<S>(on_x, [a_x, b_x]);
                let [enter_y, leave_y] = slab::<S>(on_y, [a_y, b_y]);
                let first =
                    (enter_x.max(enter_y).max(-1.0).min(2.0) * middle + (middle + ALMOST_ONE)).to_int::<S::i32s>();
                let end = (leave_x.min(leave_y).max(-2.0).min(1.0) * middle + (middle + 2.0 - ALMOST_ONE))
                    .to_int::<S::i32s>();
                let meet = first.simd_lt(end) & first_lanes(simd, a.len() - at);
                store((first | (end - 1) << 16).bitcast::<S::u32s>().compress(meet), &mut page.windows, page.len);
                store(load::<S, S::u32s>(simd, &sides[0].slots, at).compress(meet), &mut page.slots[0], page.len);
                store(load::<S, S::u32s>(simd, &sides[1].slots, at).compress(meet), &mut page.slots[1], page.len);
                page.len += count_lanes::<S>(meet);
            }
        }
    }
}

/// One body of each pair in a block.
struct Side {
    slots: [Slot; BLOCK],
    boxes: [Aabb; BLOCK],
    travels: [[f32; 2]; BLOCK],
}

/// Takes the difference of two swept spans to that of the nearest image. If two images may meet, it always holds 0.
#[inline(always)]
fn span_to_nearest_image<S: Simd>(
    wrap: &Wrap,
    axis: usize,
    [low, high]: [S::f32s; 2],
    [a, b]: [S::f32s; 2],
) -> [S::f32s; 2] {
    let span = wrap.span()[axis];
    let laps = ((low + high) * (0.5 / span)).round_ties_even();
    let shift = laps * wrap.period()[axis];
    let grain = laps.abs() * wrap.grain()[axis];
    let is_long = (high - low).simd_ge(span - 4.0 * wrap.grain()[axis]);
    let reach = (high - low) + a.abs() + b.abs();
    [is_long.select(-reach, low - shift - grain), is_long.select(reach, high - shift + grain)]
}

/// Returns when two boxes begin and cease to meet along one axis, from -1 at the start of their paths to 1 at the end.
///
/// It takes the difference of their swept spans, and their travels. Every length is doubled, which saves halving it.
#[inline(always)]
fn slab<S: Simd>([low, high]: [S::f32s; 2], [a, b]: [S::f32s; 2]) -> [S::f32s; 2] {
    let rounding = (high - low) * ROUNDING + f32::MIN_POSITIVE;
    let width = (high - low) + rounding * 4.0 - a.abs() - b.abs();
    let way = b - a;
    let per_way = S::f32s::splat(way.token(), 1.0) / way.abs().max(rounding).copysign(way);
    let [center, reach] = [-(low + high) * per_way, width * per_way.abs()];
    [center - reach, center + reach]
}
