//! The separating-axis test for cores with few corners: the gap from the face that the other core is highest above.
//!
//! It tests every face against every corner. That is more arithmetic than building the Minkowski difference, but it
//! has hardly a branch to mispredict. Near touches, and answers that it cannot confirm, are left to the difference.

use core::array::from_fn;
use core::hint::select_unpredictable;

use glam::DVec2;

use super::closest_edge::ClosestEdge;
use super::minkowski::Features;
use super::{Gap, Part};
use crate::kernel::MAX_CORNERS;
use crate::math::{NOISE, Planar, least, most};

/// Returns the gap between cores of two corners or more, or `None` if rounding could decide it.
pub fn separating_axis_test(a: &Part, b: &Part, reach: f64) -> Option<Gap> {
    let (face_a, face_b) = (Face::best(a, b), Face::best(b, a));
    let noise = ((b.transform.position - a.transform.position).size() + face_a.core_size + face_b.core_size) * NOISE;
    let height = most(face_a.height, face_b.height);
    if height > (reach + noise) * (reach + noise) {
        return Some(Gap::OUT_OF_REACH);
    }
    let is_swapped = face_b.height > face_a.height;
    let (own, other, edge) = select_unpredictable(is_swapped, (b, a, face_b.edge), (a, b, face_a.edge));
    let gap = nearest_at_face(own, other, edge)?.gap(own, other);
    ((height.abs() > noise * noise) & (gap.distance.abs() > noise))
        .then(|| if is_swapped { gap.swapped() } else { gap })
}

struct Face {
    edge: usize,
    /// How high the other core's lowest corner stands above it, squared but with its sign.
    height: f64,
    /// A bound on how far the face's core reaches from its origin.
    core_size: f64,
}

impl Face {
    #[inline(always)]
    fn best(own: &Part, other: &Part) -> Self {
        match own.corner_count() {
            2 => Self::best_of::<2>(own, other),
            3..=4 => Self::best_of::<4>(own, other),
            5..=6 => Self::best_of::<6>(own, other),
            _ => Self::best_of::<MAX_CORNERS>(own, other),
        }
    }

    /// Works in the frame of `own`, on arrays that the compiler turns into vectors. They repeat the last edge.
    fn best_of<const N: usize>(own: &Part, other: &Part) -> Self {
        let (corners, rotation) = (own.local(), own.transform.rotation);
        let from: [DVec2; N] = from_fn(|edge| corners[edge.min(corners.len() - 1)].into());
        let to: [DVec2; N] = from_fn(|edge| (*corners.get(edge + 1).unwrap_or(&corners[0])).into());
        let (span_x, span_y): ([f64; N], [f64; N]) =
            (from_fn(|edge| to[edge].x - from[edge].x), from_fn(|edge| to[edge].y - from[edge].y));

        let offset = (other.transform.position - own.transform.position).unturned(rotation);
        let turn = other.transform.rotation.unturned(rotation);
        let mut lowest = [f64::INFINITY; N];
        for &corner in other.local() {
            let corner = offset + corner.as_dvec2().turned(turn);
            lowest = from_fn(|edge| least(lowest[edge], corner.x * span_y[edge] - corner.y * span_x[edge]));
        }

        // Turning back scales by the squared length of the rotation, which is not quite 1.
        let scale = rotation.length_squared();
        let heights: [f64; N] = from_fn(|edge| {
            let span = DVec2::new(span_x[edge], span_y[edge]);
            let height = lowest[edge] - from[edge].perp_dot(span) * scale;
            height * height.abs() / (span.length_squared() * scale)
        });
        let mut best = Self { edge: 0, height: heights[0], core_size: from[0].size() };
        for edge in 1..N {
            best.edge = select_unpredictable(heights[edge] > best.height, edge, best.edge);
            best.height = most(heights[edge], best.height);
            best.core_size = most(from[edge].size(), best.core_size);
        }
        best
    }
}

/// Returns the difference's edge along a face of `a`, or an end of it, if that is sure to be nearest the origin.
#[inline(always)]
fn nearest_at_face(a: &Part, b: &Part, edge: usize) -> Option<ClosestEdge> {
    let face = a.span(edge);
    let tip = support_left(b, face);
    let (arriving, leaving) = (b.span(b.before(tip)), b.span(tip));
    let opposes = |span: DVec2| (face.perp_dot(span) == 0.0) & (face.dot(span) < 0.0);
    let (start, beside) = match (opposes(arriving), opposes(leaving)) {
        (false, false) => (tip, None),
        (_, true) => (tip, Some(leaving)),
        (true, false) => (b.before(tip), Some(arriving)),
    };
    let (from, span) = (between(a, edge, b, start), beside.map_or(-face, |beside| beside - face));
    let (along, enclosed) = (-from.dot(span), from.perp_dot(span) > 0.0);
    let features = Features { corner_a: edge as u32, corner_b: start as u32, along_a: true, along_b: beside.is_some() };
    if (along >= 0.0) & (along <= span.length_squared()) {
        return Some(ClosestEdge { from, span, features, enclosed });
    }

    let end = (a.after(edge), if beside.is_some() { b.after(start) } else { start });
    let (corner_a, corner_b) = select_unpredictable(along < 0.0, (edge, start), end);
    let apart = between(a, corner_a, b, corner_b);
    let features = Features { corner_a: corner_a as u32, corner_b: corner_b as u32, along_a: false, along_b: false };
    (is_support(a, corner_a, apart) & is_support(b, corner_b, -apart)).then(|| ClosestEdge {
        from: apart,
        features,
        ..ClosestEdge::default()
    })
}

/// Returns the way from a corner of `a` to one of `b`, with no rounding from how far out they both lie.
#[inline(always)]
fn between(a: &Part, corner_a: usize, b: &Part, corner_b: usize) -> DVec2 {
    let turned = |part: &Part, corner: usize| DVec2::from(part.local()[corner]).turned(part.transform.rotation);
    (b.transform.position - a.transform.position) + (turned(b, corner_b) - turned(a, corner_a))
}

#[inline(always)]
fn support_left(part: &Part, heading: DVec2) -> usize {
    let (heading, mut best) = (heading.unturned(part.transform.rotation), (0, f64::NEG_INFINITY));
    for (corner, &at) in part.local().iter().enumerate() {
        let reach = heading.perp_dot(at.into());
        best = (select_unpredictable(reach > best.1, corner, best.0), most(reach, best.1));
    }
    best.0
}

/// Returns whether no part of the core lies further along `direction` than this corner.
#[inline(always)]
fn is_support(part: &Part, corner: usize, direction: DVec2) -> bool {
    (part.span(part.before(corner)).dot(direction) >= 0.0) & (part.span(corner).dot(direction) <= 0.0)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use glam::Vec2;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::convex::closest_edge::minkowski_gap;
    use crate::math::Transform;
    use crate::{Pose, Shape};

    /// Whole coordinates give exact touches and parallel faces, and the tiny angles give faces that are nearly so.
    fn thing(random: &mut Pcg64) -> Option<(Shape, Transform)> {
        let point = |random: &mut Pcg64| Vec2::from([(); 2].map(|()| random.random_range(-4..=4) as f32));
        let corners: Vec<_> = [[2, 0], [2, 1], [1, 2], [0, 2], [-2, 1], [-2, 0], [-1, -2], [1, -1]]
            .into_iter()
            .filter(|_| random.random_bool(0.7))
            .map(|[x, y]| Vec2::new(x as f32, y as f32))
            .collect();
        let shape = match random.random_range(1..5) {
            1 => Shape::rect(point(random).abs()),
            2 => Shape::capsule(point(random), point(random), random.random_range(0..3) as f32),
            _ => Shape::polygon(corners),
        };
        let angle = [0.0, 1e-15, -1e-7, 0.5, random.random_range(-4.0..4.0)][random.random_range(0..5)];
        Some((shape.ok()?, Transform::relative_to(Vec2::ZERO, Pose::new(point(random) * 0.5, angle))))
    }

    #[test]
    fn the_faces_settle_most_pairs_and_agree_with_the_walk() {
        let (random, mut pairs, mut settled) = (&mut Pcg64::seed_from_u64(1), 0, 0);
        for _ in 0..100_000 {
            let (Some((a, transform_a)), Some((b, transform_b))) = (thing(random), thing(random)) else { continue };
            let (Some(a), Some(b)) = (&a.only_part(transform_a), &b.only_part(transform_b)) else { continue };
            if a.corner_count().min(b.corner_count()) == 1 {
                continue;
            }
            let walked = minkowski_gap(a, b, f64::INFINITY);
            pairs += 1;
            match separating_axis_test(a, b, a.radius + b.radius + 1.0) {
                Some(gap) if gap.distance == f64::INFINITY => assert!(walked.distance > 1.0, "{a:?} {b:?}"),
                Some(gap) => {
                    let [on_a, on_b] = gap.on_cores;
                    assert!((gap.distance - walked.distance).abs() < 1e-12, "{a:?} {b:?} {gap:?} {walked:?}");
                    assert!((on_a + gap.normal * gap.core_distance - on_b).size() < 1e-12, "{a:?} {b:?} {gap:?}");
                }
                None => continue,
            }
            settled += 1;
        }
        assert!(10 * settled > 9 * pairs, "{settled} of {pairs}");
    }
}
