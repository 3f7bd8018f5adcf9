//! Predicted paths: a box for each body that holds it while both move in a straight line.
//!
//! A path is stored as the box `S` that it sweeps and its `travel` `w`. When the share `s` of it is over, its box is
//! `S.min + max(w s, w (s - 1))` to `S.max + min(w s, w (s - 1))`.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::forecast::{Plan, Stride};
use super::{LEAD, ListPage};
use crate::base::simd::{count_lanes, dispatch, first_lanes, load, load_records, store};
use crate::base::{Aabb, BitSet, Proxies, Slot, aabb, parallel_for};
use crate::broad::BATCH;
use crate::broad::sink::Search;

/// 2^-18 of the span of two paths: far more than the rounding in a test of them.
const ROUNDING: f32 = 1.0 / (1 << 18) as f32;
/// Adding it before truncating rounds a step's number up, unless only rounding has taken it past a whole one.
const ALMOST_ONE: f32 = 1.0 - 1.0 / 1024.0;
/// Pairs are gathered this many at a time, so that their stores land before they are loaded as vectors.
const BLOCK: usize = 128;
/// The words of a set in one task.
const WORDS: usize = BATCH / 64;
const OUTWARD: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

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
    travels: Vec<[Vec2; 64]>,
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
    pub(super) fn predict(&mut self, proxies: Proxies<'_>, plan: Plan) {
        self.edit_by_word(proxies, |proxies, (number, word), boxes, travels| {
            let steps = (plan.steps - 1) as f32;
            proxies.each_in_word(
                number,
                word,
                #[inline(always)]
                |bit, now| {
                    let stride = Stride::between(boxes[bit].into(), now.into());
                    let velocity = plan.velocity(&stride);
                    let start = Vec4::from(now) + velocity * LEAD as f32 + OUTWARD * plan.slack(&stride);
                    boxes[bit] = aabb::padded(aabb::union(start.into(), (start + velocity * steps).into()));
                    travels[bit] = velocity.xy() * steps;
                },
            );
        });
    }

    /// Overwrites `on_path` with the members that are within their paths' boxes in the step numbered `age`.
    pub fn check(&self, proxies: Proxies<'_>, age: usize, on_path: &mut BitSet) {
        let share = age as f32 / (self.steps - 1) as f32;
        on_path.clone_from(&self.members);
        let tasks = on_path.words_mut().chunks_mut(WORDS).enumerate();
        parallel_for(&mut Vec::<()>::new(), tasks, self.members.len() > BATCH, |(), (batch, words)| {
            // The lower sides take the greater of two products, and the upper sides the lesser.
            let [early, late] = [share, share - 1.0].map(|share| OUTWARD * -share);
            for (number, word) in (batch * WORDS..).zip(words).filter(|(_, word)| **word != 0) {
                let (boxes, travels) = (&self.swept[number], &self.travels[number]);
                let mut escaped = 0;
                proxies.each_in_word(
                    number,
                    *word,
                    #[inline(always)]
                    |bit, now| {
                        let travel = travels[bit].xyxy();
                        // A difference of nearby coordinates, so that rounding goes by the path's size and not by its place.
                        let room = (Vec4::from(boxes[bit]) - Vec4::from(now)) * OUTWARD;
                        if !room.cmpge((travel * early).max(travel * late)).all() {
                            escaped |= 1 << bit;
                        }
                    },
                );
                *word &= !escaped;
            }
        });
    }

    fn edit_by_word(
        &mut self,
        proxies: Proxies<'_>,
        edit: impl Fn(Proxies<'_>, (usize, u64), &mut [Aabb; 64], &mut [Vec2; 64]) + Sync,
    ) {
        let words = proxies.slot_count().div_ceil(64);
        self.swept.resize(words, [[0.0; 4]; 64]);
        self.travels.resize(words, [Vec2::ZERO; 64]);
        let tasks = self.swept.chunks_mut(WORDS).zip(self.travels.chunks_mut(WORDS)).enumerate();
        parallel_for(&mut Vec::<()>::new(), tasks, self.members.len() > BATCH, |(), (batch, (boxes, travels))| {
            for (number, (boxes, travels)) in (batch * WORDS..).zip(boxes.iter_mut().zip(travels)) {
                edit(proxies, (number, self.members.word(number)), boxes, travels);
            }
        });
    }

    /// Overwrites a page with the pairs whose boxes meet in any of the list's steps, and the steps in which they do.
    pub fn time_pairs(&self, search: &Search<'_>, pairs: [&[Slot]; 2], page: &mut ListPage) {
        dispatch!(search.width.0, simd => self.time_lanes(simd, search.proxies, pairs, page));
    }

    /// A slab test of each pair's relative travel against the Minkowski difference of its boxes.
    #[inline(always)]
    fn time_lanes<S: Simd>(&self, simd: S, proxies: Proxies<'_>, [a, b]: [&[Slot]; 2], page: &mut ListPage) {
        let [mut differences, mut both_travels] = [[[0.0; 4]; BLOCK]; 2];
        let mut slots = [[0; BLOCK]; 2];
        let has_all = self.has_all;
        let boxes = self.swept.as_flattened();
        let travels = &self.travels.as_flattened()[..boxes.len()];
        let path = |slot: Slot| match has_all || self.members.contains(slot) {
            true => (boxes[slot as usize], travels[slot as usize]),
            false => (still_bounds(&proxies, slot), Vec2::ZERO),
        };
        let middle = (self.steps - 1) as f32 / 2.0;
        page.len = 0;
        page.make_room(0);
        for (a, b) in a.chunks(BLOCK).zip(b.chunks(BLOCK)) {
            slots[0][..a.len()].copy_from_slice(a);
            slots[1][..b.len()].copy_from_slice(b);
            for ((&a, &b), (difference, both)) in a.iter().zip(b).zip(differences.iter_mut().zip(&mut both_travels)) {
                let (box_a, travel_a) = path(a);
                let (box_b, travel_b) = path(b);
                *difference = (Vec4::from(box_b) - Vec4::from(box_a).zwxy()).into();
                *both = [travel_a.x, travel_a.y, travel_b.x, travel_b.y];
            }
            page.make_room(a.len());
            for at in (0..a.len()).step_by(S::f32s::LEN) {
                let [left, bottom, right, top]: [S::f32s; 4] = load_records(simd, &differences, at);
                let [a_x, a_y, b_x, b_y]: [S::f32s; 4] = load_records(simd, &both_travels, at);
                let [enter_x, leave_x] = slab::<S>([left, right], [a_x, b_x]);
                let [enter_y, leave_y] = slab::<S>([bottom, top], [a_y, b_y]);
                let first =
                    (enter_x.max(enter_y).max(-1.0).min(2.0) * middle + (middle + ALMOST_ONE)).to_int::<S::i32s>();
                let end = (leave_x.min(leave_y).max(-2.0).min(1.0) * middle + (middle + 2.0 - ALMOST_ONE))
                    .to_int::<S::i32s>();
                let meet = first.simd_lt(end) & first_lanes(simd, a.len() - at);
                store((first | (end - 1) << 16).bitcast::<S::u32s>().compress(meet), &mut page.windows, page.len);
                store(load::<S, S::u32s>(simd, &slots[0], at).compress(meet), &mut page.slots[0], page.len);
                store(load::<S, S::u32s>(simd, &slots[1], at).compress(meet), &mut page.slots[1], page.len);
                page.len += count_lanes::<S>(meet);
            }
        }
    }
}

/// Out of line, so that the loop over the members keeps its slices in registers.
#[inline(never)]
fn still_bounds(proxies: &Proxies<'_>, slot: Slot) -> Aabb {
    proxies.bounds(slot)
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
