//! Manifolds of up to two points, for pairs that overlap or are within a margin, a vector of pairs at a time.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;
use jostle_narrow::internal::{
    LaneManifold, V2, capsule_circle_manifold, circle_circle_manifold, hull_hull_manifold, polygon_circle_manifold,
};

use super::batch::{BLOCK, Batch, Kind};
use super::gather::{CornerRoom, Side};
use crate::base::simd::{Floats, MAX_LANES, VectorWidth, dispatch, load};
use crate::base::{Slot, work};
use crate::bodies::Bodies;
use crate::bodies::record::Form;

/// Where two bodies press on each other, or would if they came closer.
///
/// It is exact to a few ulps of the pair's size, so within that of a touch its sign need not be the frame's verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PairManifold {
    /// The unit direction from `a` toward `b`, if there is a point.
    pub normal: Vec2,
    /// How many of the points count. The others hold nothing of use.
    pub count: u8,
    pub points: [PairPoint; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PairPoint {
    /// Midway between the surfaces, from the position of `a`.
    pub anchor: Vec2,
    /// Along the normal: below the margin, and negative in overlap.
    pub separation: f32,
    /// The same while the same two edges face each other, and 0 with a circle.
    pub id: u8,
}

/// Returns whether [`manifolds`] takes this body's shape.
pub(crate) fn has_manifold(bodies: &Bodies, slot: Slot) -> bool {
    bodies.forms()[slot as usize] != Form::Other
}

/// Overwrites `out` with a manifold for each pair, of the points that are less than its margin apart.
///
/// In a world that wraps, it is that of the nearest image.
pub(crate) fn manifolds(
    width: VectorWidth,
    bodies: &Bodies,
    pairs: &[[Slot; 2]],
    margins: &[f32],
    out: &mut Vec<PairManifold>,
) {
    work::count(|work| work.parts_tested += pairs.len());
    out.clear();
    out.resize(pairs.len(), PairManifold::default());
    let mut batch = Batch::new();
    for ((pairs, margins), out) in pairs.chunks(BLOCK).zip(margins.chunks(BLOCK)).zip(out.chunks_mut(BLOCK)) {
        let (mut a, mut b) = ([0; BLOCK], [0; BLOCK]);
        for (at, pair) in pairs.iter().enumerate() {
            [a[at], b[at]] = *pair;
        }
        dispatch!(width.0, simd => batch.sort(simd, bodies, [&a[..pairs.len()], &b[..pairs.len()]]));
        dispatch!(width.0, simd => fill(simd, bodies, &batch, margins, out));
    }
}

#[inline(always)]
fn fill<S: Simd>(simd: S, bodies: &Bodies, batch: &Batch, margins: &[f32], out: &mut [PairManifold]) {
    let (mut room_a, mut room_b) = (CornerRoom::new(simd), CornerRoom::new(simd));
    for kind in [Kind::Circles, Kind::RectCircle, Kind::Rects, Kind::CapsuleCircle, Kind::PolygonCircle, Kind::Hulls] {
        for (at, count) in batch.vectors::<S>(kind) {
            let count = count.min(S::f32s::LEN);
            let mut own_margins = [0.0; MAX_LANES];
            for (lane, margin) in own_margins[..count].iter_mut().enumerate() {
                *margin = margins[batch.place(at + lane)];
            }
            let a = Side::shapes(simd, bodies, batch.slots(0, at));
            let mut b = Side::shapes(simd, bodies, batch.slots(1, at));
            if !bodies.wrap().is_open() {
                b.go_round_to(&a, bodies.wrap());
            }
            let offset = a.offset_to(&b).rounded;
            let manifold = if let Kind::Circles = kind {
                circle_circle_manifold(a.radius, b.radius, offset)
            } else {
                let hull = a.hull(simd, bodies, batch.corner_counts(simd, 0, at), &mut room_a);
                let margin = Floats(load(simd, &own_margins, 0));
                match kind {
                    Kind::CapsuleCircle => capsule_circle_manifold(&hull, b.radius, offset),
                    Kind::RectCircle | Kind::PolygonCircle => polygon_circle_manifold(&hull, b.radius, offset),
                    _ => hull_hull_manifold(
                        &hull,
                        &b.hull(simd, bodies, batch.corner_counts(simd, 1, at), &mut room_b),
                        offset,
                        margin,
                    ),
                }
            };
            // Only a circle changes order, and it has one point.
            let is_swapped = batch.swapped(simd, at);
            let LaneManifold { normal, points: [point, second], .. } = manifold;
            let manifold = LaneManifold {
                normal: V2::select(is_swapped, -normal, normal),
                points: [V2::select(is_swapped, point - offset, point), second],
                ..manifold
            };
            for (lane, &margin) in own_margins[..count].iter().enumerate() {
                write_lane(&manifold, lane, margin, &mut out[batch.place(at + lane)]);
            }
        }
    }
}

#[inline(always)]
fn write_lane<S: Simd>(manifold: &LaneManifold<Floats<S>>, lane: usize, margin: f32, out: &mut PairManifold) {
    let vector = |lanes: &V2<Floats<S>>| Vec2::new(lanes.x.0.as_slice()[lane], lanes.y.0.as_slice()[lane]);
    let edges = manifold.edges.0.as_slice()[lane] as u8;
    let mut count = 0;
    for end in 0..2 {
        let separation = manifold.separations[end].0.as_slice()[lane];
        let id = edges.wrapping_mul(2) | end as u8;
        out.points[count] = PairPoint { anchor: vector(&manifold.points[end]), separation, id };
        count += usize::from(separation < margin);
    }
    out.normal = vector(&manifold.normal);
    out.count = count as u8;
}
