//! The ends of a two-point manifold, by clipping two facing edges to the stretch that they share.

use glam::DVec2;

use super::{Part, gap};
use crate::math::{NOISE, Planar, least, most, unit_clamp};

/// 2^-20, a few `f32` ulps. Ends closer than this share of the shorter edge are one point.
const SHORTEST_STRETCH: f64 = 1.0 / (1 << 20) as f64;

/// One end of the stretch.
#[derive(Clone, Copy, Debug)]
pub struct End {
    /// In both parts, or in the middle of the gap. `None` if the parts only cross, so that no point is at this end.
    pub point: Option<DVec2>,
    /// Negative across a gap.
    pub depth: f64,
}

/// Returns the ends, the deeper first, or `None` if the parts face each other at one point only.
pub fn clip(a: &Part, b: &Part, normal: DVec2, contact_depth: f64) -> Option<[End; 2]> {
    if a.corner_count() == 1 || b.corner_count() == 1 {
        return None;
    }
    // In this frame x is the height along the normal, and y runs along the faces.
    let (seen_a, seen_b) = (seen_along(a, normal), seen_along(b, normal));
    let (face_a, face_b) = (leading_face(&seen_a, 1.0), leading_face(&seen_b, -1.0));
    let (low, high) = (most(face_a[0].y, face_b[0].y), least(face_a[1].y, face_b[1].y));
    let shorter = least((face_a[1] - face_a[0]).size(), (face_b[1] - face_b[0]).size());
    if high - low <= shorter * SHORTEST_STRETCH {
        return None;
    }
    let size = face_a[0].size() + face_a[1].size() + face_b[0].size() + face_b[1].size();
    let slack = size * NOISE;
    let [first, second] = [low, high].map(|y| {
        let (top_a, bottom_b) = (height_at(face_a, y) + a.radius, height_at(face_b, y) - b.radius);
        let depth = top_a - bottom_b;
        let (mut bottom, mut top) = (bottom_b, top_a);
        if depth > 0.0 {
            bottom = most(bottom, heights_at(&seen_a, y, slack)[0] - a.radius);
            top = least(top, heights_at(&seen_b, y, slack)[1] + b.radius);
        }
        let unseen = |height: f64| DVec2::new(height, y).turned(normal) / normal.length_squared();
        let point = if depth <= 0.0 || bottom <= top + slack {
            Some(unseen((bottom + top) * 0.5))
        } else if (face_a[1].x - face_a[0].x).abs() <= (face_b[1].x - face_b[0].x).abs() {
            last_inside(b, gap(a, b).shared_point(a, b), unseen(top_a))
        } else {
            last_inside(a, gap(a, b).shared_point(a, b), unseen(bottom_b))
        };
        End { point, depth }
    });
    let ends = if second.depth > first.depth { [second, first] } else { [first, second] };
    // Among corners whose heights round alike, the face that was picked may not be the one that holds the contact.
    (ends[0].depth >= contact_depth - (size + a.radius + b.radius) * SHORTEST_STRETCH).then_some(ends)
}

/// Returns the normal of the face that the kernel's `f32` normal was rounded from, or that normal if there is none.
///
/// Along a rounded normal, the sides of equal boxes in a stack would seem to lean.
pub fn face_normal(a: &Part, b: &Part, rounded: DVec2) -> DVec2 {
    let (mut best, mut least_slope) = (rounded, SHORTEST_STRETCH);
    for (part, side) in [(a, 1.0), (b, -1.0)] {
        for outward in (0..part.corner_count()).map(|edge| part.span(edge).right() * side) {
            if outward.perp_dot(rounded).abs() < least_slope * outward.dot(rounded) {
                least_slope = outward.perp_dot(rounded).abs() / outward.dot(rounded);
                best = outward.direction();
            }
        }
    }
    best
}

/// Returns where the way from `shared` to `end` leaves the core of `part`, which has sunk right through the other.
fn last_inside(part: &Part, shared: DVec2, end: DVec2) -> Option<DVec2> {
    let share = (0..part.corner_count()).fold(1.0, |share, edge| {
        let (room, approach) =
            (part.span(edge).perp_dot(shared - part.at(edge)), (end - shared).perp_dot(part.span(edge)));
        if approach > 0.0 { least(room / approach, share) } else { share }
    });
    (part.corner_count() > 2 && share > SHORTEST_STRETCH).then(|| shared + (end - shared) * share)
}

#[inline]
fn seen_along<'a>(part: &Part<'a>, normal: DVec2) -> Part<'a> {
    let mut seen = *part;
    seen.transform.position = part.transform.position.unturned(normal);
    seen.transform.rotation = part.transform.rotation.unturned(normal);
    seen
}

/// Returns the flatter of the two edges at the corner furthest along `side` times x, in order of y.
#[inline]
fn leading_face(part: &Part, side: f64) -> [DVec2; 2] {
    let (mut tip, mut furthest) = (0, f64::NEG_INFINITY);
    for (corner, at) in part.corners().enumerate() {
        if at.x * side > furthest {
            (tip, furthest) = (corner, at.x * side);
        }
    }
    let (before, after, tip) = (part.at(part.before(tip)), part.at(part.after(tip)), part.at(tip));
    let (arriving, leaving) = (tip - before, after - tip);
    // An edge that runs the wrong way in y is on the far side.
    let arriving_is_flatter = arriving.y * side * leaving.x.abs() > leaving.y * side * arriving.x.abs();
    let other = if arriving_is_flatter { before } else { after };
    if other.y < tip.y { [other, tip] } else { [tip, other] }
}

#[inline]
fn height_at([from, to]: [DVec2; 2], y: f64) -> f64 {
    from.x + (to.x - from.x) * unit_clamp((y - from.y) / (to.y - from.y))
}

/// Returns the least and the greatest height of the core at `y`.
#[inline]
fn heights_at(part: &Part, y: f64, slack: f64) -> [f64; 2] {
    let (mut heights, mut from) = ([f64::INFINITY, f64::NEG_INFINITY], part.at(part.corner_count() - 1));
    for to in part.corners() {
        if (least(from.y, to.y) - slack <= y) & (y <= most(from.y, to.y) + slack) {
            let height = height_at([from, to], y);
            heights = [least(heights[0], height), most(heights[1], height)];
        }
        from = to;
    }
    heights
}
