//! A hull against a hull, by the separating-axis test and edge clipping.
//!
//! The reference edge is the face, of either core, that the other stands highest above. That height is a lower bound
//! on their signed distance. The incident edge is the other core's edge that faces it most squarely. If, clipped to
//! the reference edge, it comes down to that height, the height is the distance. If not, two corners are closest.

use super::gap::{Attempt, CoreGap, LaneManifold, Tolerance};
use super::hull::{BestEdge, Either, MAX_CORNERS};
use super::round::polar;
use super::{Hull, HullLanes, Lanes, OnePair, V2};

/// Returns the contact from `a` toward `b`, which is at `offset`.
#[inline(always)]
pub fn hull_hull<L: HullLanes>(a: &Hull<L>, b: &Hull<L>, offset: V2<L>) -> Attempt<L> {
    let tolerance = Tolerance::new(offset, a.reach + b.reach);
    let reach = (a.radius + b.radius) + tolerance.near_touch;
    let Some(axis) = BestAxis::find(a, b, offset, reach) else { return Attempt::miss(reach) };
    let (edges, is_near) = (FacingEdges::new(a, b, offset, &axis), axis.is_near);
    let mut gap = edges.gap(a, b, offset, is_near, tolerance);
    let mut in_cores = gap.on_a;
    let cores_overlap = gap.distance.below(reach.constant(0.0));
    if L::any(cores_overlap) {
        let is_found;
        (in_cores, is_found) = edges.point_in_cores(a, b, offset, cores_overlap, tolerance);
        gap.is_confirmed = gap.is_confirmed & (is_found | !cores_overlap);
    }
    let mut attempt = gap.attempt([a.radius, b.radius], in_cores, tolerance);
    attempt.contact.hit = attempt.contact.hit & is_near;
    attempt.is_unsure = attempt.is_unsure & is_near;
    attempt
}

/// Returns the verdict of [`hull_hull`] for one pair, if it is sure, and works out no more than that takes.
#[inline(always)]
pub fn hulls_overlap(a: &Hull<OnePair>, b: &Hull<OnePair>, offset: V2<OnePair>) -> Option<bool> {
    let tolerance = Tolerance::new(offset, a.reach + b.reach);
    let Some(axis) = BestAxis::find(a, b, offset, (a.radius + b.radius) + tolerance.near_touch) else {
        return Some(false);
    };
    // The depth is infinite if no edge is long enough to have a normal.
    if ((tolerance.near_touch * tolerance.near_touch).get().next_up()..f32::INFINITY)
        .contains(&axis.depth_squared.get())
    {
        return Some(true);
    }
    let gap = FacingEdges::new(a, b, offset, &axis).gap(a, b, offset, axis.is_near, tolerance);
    let attempt = gap.attempt([a.radius, b.radius], offset, tolerance);
    (!OnePair::any(attempt.is_unsure)).then_some(OnePair::any(attempt.contact.hit))
}

/// Returns the manifold from `a` toward `b`, which is at `offset`. Points beyond `margin` may be left out.
#[inline(always)]
pub fn hull_hull_manifold<L: HullLanes>(a: &Hull<L>, b: &Hull<L>, offset: V2<L>, margin: L) -> LaneManifold<L> {
    let tolerance = Tolerance::new(offset, a.reach + b.reach);
    let none = margin.constant(f32::INFINITY);
    let radius = a.radius + b.radius;
    let Some(axis) = BestAxis::find(a, b, offset, (radius + margin) + tolerance.near_touch) else {
        return LaneManifold { normal: offset, points: [offset; 2], separations: [none; 2], edges: none };
    };
    let (edges, is_near) = (FacingEdges::new(a, b, offset, &axis), axis.is_near);
    let gap = edges.gap(a, b, offset, is_near, tolerance);
    let single = gap.manifold([a.radius, b.radius]);
    let is_pair = edges.is_at_face(tolerance);
    let own_radius = L::select(edges.is_flipped, b.radius, a.radius);
    let mut manifold = single;
    for slot in 0..2 {
        // The two edges run opposite ways, so the order along that of `a` is the same whichever is the reference.
        let end = V2::select(edges.is_flipped, edges.clipped[slot], edges.clipped[1 - slot]);
        let separation = end.y - radius;
        let point = edges.point(V2::new(end.x, own_radius + separation * margin.constant(0.5)));
        manifold.points[slot] = V2::select(is_pair, point, single.points[slot]);
        manifold.separations[slot] = L::select(is_near, L::select(is_pair, separation, single.separations[slot]), none);
    }
    // Ends that coincide are one point, and two constraints there would be singular.
    let is_short = (edges.clipped[0].x - edges.clipped[1].x).below(tolerance.near_touch) & is_pair;
    let [first, second] = manifold.separations;
    manifold.separations = [
        L::select(is_short & second.below(first), none, first),
        L::select(is_short & !second.below(first), none, second),
    ];
    let [reference, incident] = edges.indices;
    let corners = margin.constant(MAX_CORNERS as f32);
    manifold.edges = L::select(edges.is_flipped, incident * corners + reference, reference * corners + incident);
    manifold
}

/// What the separating-axis test finds: the reference edge.
struct BestAxis<L: HullLanes> {
    face: L,
    /// Whether it belongs to `b`.
    is_flipped: L::Mask,
    /// How deep the other core is behind it, squared but with its sign.
    depth_squared: L,
    /// The lanes in which it does not show the cores to be out of reach.
    is_near: L::Mask,
}

impl<L: HullLanes> BestAxis<L> {
    /// Returns `None` if the cores are more than `reach` apart in every lane. Ties go to `a`.
    #[inline(always)]
    fn find(a: &Hull<L>, b: &Hull<L>, offset: V2<L>, reach: L) -> Option<Self> {
        let limit = -(reach * reach);
        let (face_a, depth_a) = a.best_face(Some(b), offset);
        if !L::any(!depth_a.below(limit)) {
            return None;
        }
        let (face_b, depth_b) = b.best_face(Some(a), -offset);
        let is_flipped = depth_b.below(depth_a);
        let depth_squared = depth_b.least(depth_a);
        let is_near = !depth_squared.below(limit);
        L::any(is_near).then_some(Self {
            face: L::select(is_flipped, face_b, face_a),
            is_flipped,
            depth_squared,
            is_near,
        })
    }
}

/// The reference edge and the incident edge. In the reference edge's frame x runs along it and y is the height above it.
struct FacingEdges<L: HullLanes> {
    /// Whether the reference edge belongs to `b`.
    is_flipped: L::Mask,
    /// Where the reference edge starts, from the position of `a`.
    origin: V2<L>,
    tangent: V2<L>,
    length: L,
    /// The height of the other core's lowest corner.
    height: L,
    /// The incident edge's start and end. It runs toward lesser x.
    incident: [V2<L>; 2],
    /// The same, clipped to the reference edge. If nothing is left, the first has the lesser x.
    clipped: [V2<L>; 2],
    /// Of the reference edge and of the incident edge.
    indices: [L; 2],
}

impl<L: HullLanes> FacingEdges<L> {
    #[inline(always)]
    fn new(a: &Hull<L>, b: &Hull<L>, offset: V2<L>, &BestAxis { face, is_flipped, .. }: &BestAxis<L>) -> Self {
        let zero = offset.x.constant(0.0);
        let one = zero.constant(1.0);
        let own = Either::new(is_flipped, b, a);
        let other = Either::new(is_flipped, a, b);
        let [from, span] = own.edge(face);
        let (from, span) = (from.turned(own.axis()), span.turned(own.axis()));
        let (length, tangent) = polar(span, span.length_squared());
        let other_center = seen(V2::select(is_flipped, -offset, offset) - from, tangent);
        let tangent_in_other = tangent.unturned(other.axis());

        let mut best = BestEdge::new(zero);
        let mut lowest = zero.constant(f32::INFINITY);
        for pass in 0..other.passes() {
            let [start, span] = other.edges(pass);
            let span = seen(span, tangent_in_other);
            // It rises with the angle from -x, and is NaN for an edge of no length.
            best.offer(span.x / span.size());
            lowest = start.dot(tangent_in_other.right()).least(lowest);
        }
        let (incident, _) = best.finish();
        let [start, span] = other.edge(incident);
        let start = seen(start, tangent_in_other) + other_center;
        let end = start + seen(span, tangent_in_other);

        let high = start.x.least(length);
        let low = end.x.most(zero);
        let run = start.x - end.x;
        let clipped = [
            V2::new(high, start.y + (end.y - start.y) * ((start.x - high) / run).clamped(zero, one)),
            V2::new(low, end.y + (start.y - end.y) * ((low - end.x) / run).clamped(zero, one)),
        ];
        Self {
            is_flipped,
            origin: V2::select(is_flipped, offset + from, from),
            tangent,
            length,
            height: (zero + lowest.least_of_pass()) + other_center.y,
            incident: [start, end],
            clipped,
            indices: [face, incident],
        }
    }

    /// Turns a vector out of the reference edge's frame.
    #[inline(always)]
    fn vector(&self, seen: V2<L>) -> V2<L> {
        self.tangent * seen.x + self.tangent.right() * seen.y
    }

    #[inline(always)]
    fn point(&self, seen: V2<L>) -> V2<L> {
        self.origin + self.vector(seen)
    }

    /// Returns whether the reference edge's normal is that of the contact.
    #[inline(always)]
    fn is_at_face(&self, tolerance: Tolerance<L>) -> L::Mask {
        self.comes_down(tolerance) | self.height.below(-tolerance.near_touch)
    }

    /// Returns whether the clipped incident edge comes down to the lower bound.
    #[inline(always)]
    fn comes_down(&self, tolerance: Tolerance<L>) -> L::Mask {
        let [high, low] = self.clipped;
        let has_length = self.length.constant(super::SMALLEST_SQUARE).below(self.length * self.length);
        has_length & !high.x.below(low.x) & high.y.least(low.y).below(self.height + tolerance.slack)
    }

    /// Returns the gap in the lanes that are `wanted`.
    #[inline(always)]
    fn gap(&self, a: &Hull<L>, b: &Hull<L>, offset: V2<L>, wanted: L::Mask, tolerance: Tolerance<L>) -> CoreGap<L> {
        let [high, low] = self.clipped;
        let zero = self.length.constant(0.0);
        let one = zero.constant(1.0);
        let half = zero.constant(0.5);
        // Parallel edges face each other along a stretch, and its middle is the point that users expect.
        let are_parallel = (high.y - low.y).abs().below(tolerance.slack);
        let mut along = L::select(are_parallel, (high.x + low.x) * half, L::select(high.y.below(low.y), high.x, low.x));
        let mut distance = self.height;
        let mut outward = self.tangent.right();
        let mut is_confirmed = self.comes_down(tolerance);
        let side = L::select(self.is_flipped, -one, one);

        let at_corner = !self.is_at_face(tolerance);
        if L::any(at_corner & wanted) {
            let [start, end] = self.incident;
            let is_at_end = (self.length * half).below(L::select(start.y.below(end.y), start.x, end.x));
            let corner = V2::new(L::select(is_at_end, self.length, zero), zero);
            let span = end - start;
            let share = ((corner - start).dot(span) / span.length_squared()).clamped(zero, one);
            let apart = (start - corner) + span * share;
            let (corner_distance, direction) = polar(apart, apart.length_squared());
            let direction = self.vector(direction);

            let normal = direction * side;
            let lowest_of_b = offset.dot(normal) + b.lowest_along(normal.unturned(b.axis));
            let lower_bound = lowest_of_b + a.lowest_along(-normal.unturned(a.axis));
            // So close to a corner, rounding decides the direction.
            let at_corner = at_corner & tolerance.near_touch.below(corner_distance);
            is_confirmed = is_confirmed | (at_corner & (corner_distance - tolerance.slack).below(lower_bound));
            along = L::select(!self.is_at_face(tolerance), corner.x, along);
            distance = L::select(at_corner, corner_distance, distance);
            outward = V2::select(at_corner, direction, outward);
        }
        let on_reference = self.origin + self.tangent * along;
        let on_a = V2::select(self.is_flipped, on_reference + outward * distance, on_reference);
        CoreGap { distance, normal: outward * side, on_a, is_confirmed }
    }

    /// Returns a point in both cores in the lanes that are `wanted`, and in which of them it found one.
    ///
    /// It is the middle of what the incident edge has inside the other core, or failing that, the reference edge.
    #[inline(always)]
    fn point_in_cores(
        &self,
        a: &Hull<L>,
        b: &Hull<L>,
        offset: V2<L>,
        wanted: L::Mask,
        tolerance: Tolerance<L>,
    ) -> (V2<L>, L::Mask) {
        let incident = [self.point(self.incident[0]), self.vector(self.incident[1] - self.incident[0])];
        let (point, is_inside) = middle_inside(incident, self.is_flipped, a, b, offset, tolerance);
        // Segments have no inside, but where they clearly cross, the middle of the inverted range is the crossing.
        let is_found = is_inside | (!(a.has_area | b.has_area) & self.height.below(-tolerance.near_touch));
        if !L::any(wanted & !is_found) {
            return (point, is_found);
        }
        let reference = [self.origin, self.tangent * self.length];
        let (second, is_inside) = middle_inside(reference, !self.is_flipped, a, b, offset, tolerance);
        (V2::select(is_found, point, second), is_found | is_inside)
    }
}

/// Returns the middle of what a segment has inside the core of `b` or else of `a`, and whether it has anything there.
#[inline(always)]
fn middle_inside<L: HullLanes>(
    [start, span]: [V2<L>; 2],
    in_b: L::Mask,
    a: &Hull<L>,
    b: &Hull<L>,
    offset: V2<L>,
    tolerance: Tolerance<L>,
) -> (V2<L>, L::Mask) {
    let hull = Either::new(in_b, b, a);
    let local_start = V2::select(in_b, start - offset, start).unturned(hull.axis());
    // Well inside, or rounding could put a point beyond a sliver's tip behind both its sides.
    let [enter, leave] = hull.clip(local_start, span.unturned(hull.axis()), tolerance.slack);
    // Edges of no length clip nothing, so a core that has only those would seem to hold every point.
    let has_area = (in_b & b.has_area) | (!in_b & a.has_area);
    let has_inside = has_area & tolerance.slack.below(L::select(in_b, b.reach, a.reach));
    (start + span * ((enter + leave) * enter.constant(0.5)), enter.below(leave) & has_inside)
}

/// Returns a vector's coordinates along a tangent and along its normal.
#[inline(always)]
fn seen<L: HullLanes>(vector: V2<L>, tangent: V2<L>) -> V2<L> {
    V2::new(vector.dot(tangent), vector.dot(tangent.right()))
}
