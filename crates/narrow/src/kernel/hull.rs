//! A convex core of few corners, and the loops over its corners and edges.

use core::hint::select_unpredictable;

use super::{HullLanes, SMALLEST_SQUARE, V2};

/// The most corners of a hull. They fill one cache line, and past them the Minkowski difference is as quick.
pub const MAX_CORNERS: usize = 8;

/// A segment or a convex polygon, grown by a radius and turned about its origin.
#[derive(Clone, Copy)]
pub struct Hull<'a, L: HullLanes> {
    /// At least two, counter-clockwise, in the hull's own frame. A lane that has fewer is padded with its first.
    ///
    /// Padding only adds edges of no length, which every loop ignores, so it never shows in a result.
    pub corners: &'a [L::Corner],
    /// Clear for a segment.
    pub has_area: L::Mask,
    /// The cosine and sine of its angle.
    pub axis: V2<L>,
    /// How far the shape reaches beyond the core.
    pub radius: L,
    /// How far the shape reaches from its origin, or slightly more.
    pub reach: L,
}

/// The edge with the least key so far. Ties go to the first, and a NaN never wins.
pub(super) struct BestEdge<L> {
    key: L,
    number: L,
    next_number: L,
}

impl<L: HullLanes> BestEdge<L> {
    #[inline(always)]
    pub fn new(like: L) -> Self {
        Self { key: like.constant(f32::INFINITY), number: like.constant(0.0), next_number: like.first_edges() }
    }

    /// Takes the keys of the next pass.
    #[inline(always)]
    pub fn offer(&mut self, key: L) {
        self.number = L::select(key.below(self.key), self.next_number, self.number);
        self.key = key.least(self.key);
        self.next_number = self.next_number + key.constant(L::EDGES_AT_ONCE as f32);
    }

    /// Returns the edge's number and its key.
    #[inline(always)]
    pub fn finish(self) -> (L, L) {
        let key = self.key.least_of_pass();
        (L::select(key.below(self.key), key.constant(f32::INFINITY), self.number).least_of_pass(), key)
    }
}

impl<L: HullLanes> Hull<'_, L> {
    /// Returns how many passes a loop over the edges takes.
    #[inline(always)]
    fn passes(&self) -> usize {
        self.corners.len().div_ceil(L::EDGES_AT_ONCE)
    }

    /// Returns where the edges of a pass start, and the vectors along them.
    #[inline(always)]
    fn edges(&self, pass: usize) -> [V2<L>; 2] {
        let from = L::corners_from(self.corners, pass * L::EDGES_AT_ONCE);
        [from, L::corners_from(self.corners, pass * L::EDGES_AT_ONCE + 1) - from]
    }

    /// Returns where the edge with this number starts, and the vector along it.
    #[inline(always)]
    pub(super) fn edge(&self, number: L) -> [V2<L>; 2] {
        let [from, to] = L::edge(self.corners, number);
        [from, to - from]
    }

    /// Returns the least dot product of a corner with a direction in the hull's frame: its support function, negated.
    #[inline(always)]
    pub(super) fn lowest_along(&self, direction: V2<L>) -> L {
        let mut lowest = L::corner(self.corners[0]).dot(direction).least(L::corner(self.corners[1]).dot(direction));
        for &corner in &self.corners[2..] {
            lowest = L::corner(corner).dot(direction).least(lowest);
        }
        lowest
    }

    /// Finds the face that `other`, or else a point, at `offset` is least deep behind.
    ///
    /// Returns its number and that depth, squared but with its sign, which spares a root for each face.
    #[inline(always)]
    pub(super) fn best_face(&self, other: Option<&Hull<L>>, offset: V2<L>) -> (L, L) {
        let center = offset.unturned(self.axis);
        let turn = if let Some(other) = other { self.axis.unturned(other.axis) } else { self.axis };
        let mut best = BestEdge::new(offset.x);
        for pass in 0..self.passes() {
            let [from, span] = self.edges(pass);
            let mut depth = (from - center).dot(span.right());
            if let Some(other) = other {
                depth = depth - other.lowest_along(span.right().turned(turn));
            }
            let length_squared = span.length_squared();
            let has_normal = depth.constant(SMALLEST_SQUARE).below(length_squared);
            best.offer(L::select(has_normal, depth / length_squared * depth.abs(), depth.constant(f32::INFINITY)));
        }
        best.finish()
    }
}

/// One of two hulls in each lane.
pub(super) struct Either<'a, L: HullLanes> {
    mask: L::Mask,
    yes: &'a Hull<'a, L>,
    no: &'a Hull<'a, L>,
}

impl<'a, L: HullLanes> Either<'a, L> {
    /// Lanes that hold one pair choose once, and then read only `yes`.
    const IS_ONE_PAIR: bool = L::EDGES_AT_ONCE > 1;

    #[inline(always)]
    pub fn new(mask: L::Mask, yes: &'a Hull<'a, L>, no: &'a Hull<'a, L>) -> Self {
        Self { mask, yes: if Self::IS_ONE_PAIR { select_unpredictable(L::any(mask), yes, no) } else { yes }, no }
    }

    #[inline(always)]
    pub fn axis(&self) -> V2<L> {
        if Self::IS_ONE_PAIR { self.yes.axis } else { V2::select(self.mask, self.yes.axis, self.no.axis) }
    }

    #[inline(always)]
    pub fn passes(&self) -> usize {
        if Self::IS_ONE_PAIR { self.yes.passes() } else { self.yes.passes().max(self.no.passes()) }
    }

    #[inline(always)]
    pub fn edges(&self, pass: usize) -> [V2<L>; 2] {
        if Self::IS_ONE_PAIR { self.yes.edges(pass) } else { self.select(self.yes.edges(pass), self.no.edges(pass)) }
    }

    #[inline(always)]
    pub fn edge(&self, number: L) -> [V2<L>; 2] {
        if Self::IS_ONE_PAIR { self.yes.edge(number) } else { self.select(self.yes.edge(number), self.no.edge(number)) }
    }

    #[inline(always)]
    fn select(&self, yes: [V2<L>; 2], no: [V2<L>; 2]) -> [V2<L>; 2] {
        [V2::select(self.mask, yes[0], no[0]), V2::select(self.mask, yes[1], no[1])]
    }

    /// Clips the segment from `start` along `span`, in the hull's frame, to the core shrunk by `inset` (Cyrus-Beck).
    ///
    /// Returns the shares of the span at which it enters and leaves. If it misses, the first is not the lesser.
    #[inline(always)]
    pub fn clip(&self, start: V2<L>, span: V2<L>, inset: L) -> [L; 2] {
        let zero = inset.constant(0.0);
        let mut minus_enter = zero;
        let mut leave = inset.constant(1.0);
        for pass in 0..self.passes() {
            let [from, edge] = self.edges(pass);
            let approach = span.dot(edge.right());
            let room = (from - start).dot(edge.right()) - inset * edge.size();
            // An edge of no length gives NaN, which this order of arguments ignores.
            let share = room / approach.abs();
            let is_leaving = zero.below(approach);
            leave = L::select(is_leaving, share.least(leave), leave);
            minus_enter = L::select(is_leaving, minus_enter, share.least(minus_enter));
        }
        // Both zeros become the positive one.
        [zero - minus_enter.least_of_pass(), zero + leave.least_of_pass()]
    }
}
