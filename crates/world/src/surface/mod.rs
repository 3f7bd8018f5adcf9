//! What a body stands on and runs into: the skin, the one-way rule and the seam filter.
//!
//! A [`Surface`] is the solid parts near one body, treated as one. To use it:
//!
//! 1. Make it with [`Surface::new`] from a reused [`SurfaceBuffer`], about an origin near the body.
//! 2. Fill it with [`Surface::gather`], or body by body with [`Surface::add`]. Cover the body's bounds, its path and the
//!    margin; the seams' own padding is added. Every part in it hides its neighbors' faces, so add only what may
//!    block this body.
//! 3. Bring each convex part of the body into its frame with [`Surface::local`], and ask for its
//!    [`touches`](Surface::touches) or [`cast`](Surface::cast) it. Each gives [`Touch`]es, whose normals are those of the
//!    whole surface: out of it, and never that of an internal edge or corner.
//! 4. Hand the buffer back with [`Surface::into_buffer`], and nothing is allocated once it is warm.
//!
//! A one-way body that is known to block is added with no direction, and one that is known to let the body pass is
//! left out. One added with its direction is undecided: it hides no solid's face, a cast decides it by itself, and
//! [`Touch::blocks`] decides it for a touch.

mod cast;
mod half_planes;
mod index;
mod material;
pub(crate) mod one_way;
mod piece;
mod seams;
mod skin;
#[cfg(test)]
mod tests;
mod upright;
mod way_out;

use std::cell::{Cell, LazyCell, RefCell};

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, part_separation, parts_near};
use jostle_narrow::{Hit, Pose, Shape};
use smallvec::SmallVec;

use crate::base::{Aabb, Filter, Laps, Slot, aabb, work};
use crate::scene::{Scene, Tier};
pub(crate) use cast::{PARALLEL, RESTING_DEPTH};
pub(crate) use half_planes::{HalfPlane, nearest_allowed};
use index::{Index, PieceTree};
pub(crate) use material::{Material, RESTING_FALLS, held_within, rebound, responds, unit};
use piece::Piece;
pub(crate) use piece::SAME_DIRECTION;
use seams::{Seams, Verdict};
pub(crate) use skin::{SINKING, skin};
use upright::{Nearest, Upright};
use way_out::Ranking;

/// How many skins beyond a box the seam filter looks for neighbors: its probes go 2 along a face and 1 out from it.
const SEAM_REACH: f32 = 4.0;

/// The storage of a [`Surface`], between uses.
#[derive(Default)]
pub(crate) struct SurfaceBuffer {
    pieces: Vec<Piece<'static>>,
    tree: Option<Box<PieceTree>>,
    rankings: Vec<Ranking>,
    hits: Vec<(Hit, usize)>,
}

/// The solid parts near one body.
pub(crate) struct Surface<'a> {
    pieces: Vec<Piece<'a>>,
    origin: Vec2,
    skin: f32,
    index: Index,
    /// Storage for the views that need it, of which several may be open at once.
    rankings: RefCell<Vec<Ranking>>,
    /// Storage for a cast's hits, each with the place of its piece.
    hits: Cell<Vec<(Hit, usize)>>,
}

/// How a body takes part in a surface.
#[derive(Clone, Copy, Default)]
pub(crate) struct Role {
    /// From [`one_way::direction`], if it is undecided whether the body blocks.
    pub one_way: Option<Vec2>,
    /// Whether it may press the body that meets it into the others. Then it hides no face of one that does not.
    pub moves: bool,
}

/// Where a part of the body meets one part of a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// The body that was met.
    pub slot: Slot,
    /// Which of its images.
    pub laps: Laps,
    /// Which of its convex parts.
    pub part: u32,
    /// What a hit's `part()` calls that.
    pub number: u32,
    /// Out of the surface, toward the body. Moving `-gap` along it brings the two parts into touch.
    pub normal: Vec2,
    /// Negative if they overlap.
    pub gap: f32,
    /// On the part that was met, from the surface's origin.
    pub point: Vec2,
    /// Whether this is an undecided one-way part.
    pub one_way: bool,
    /// Whether the part is solid, or is met from the side that blocks.
    faces: bool,
}

impl Touch {
    /// Returns whether the part blocks. An undecided one-way part does if it is met from the side that blocks, and the
    /// body is at most `allowance` deep in it: as deep as it could have come since they were last apart.
    pub fn blocks(&self, allowance: f32) -> bool {
        !self.one_way || one_way::blocks(self.faces, -self.gap, allowance)
    }
}

impl<'a> Surface<'a> {
    /// Returns an empty surface for a body with this [`skin()`]. Gaps and steps under half of it count as seams.
    pub fn new(buffer: SurfaceBuffer, origin: Vec2, skin: f32) -> Self {
        let SurfaceBuffer { pieces, tree, rankings, hits } = buffer;
        Self { pieces, origin, skin, index: Index::new(tree), rankings: rankings.into(), hits: hits.into() }
    }

    /// Returns the storage, for the next surface.
    #[allow(clippy::unnecessary_filter_map, reason = "a filter would keep the lifetime")]
    pub fn into_buffer(self) -> SurfaceBuffer {
        // Collecting into elements of the same layout keeps the allocation, and ends the borrow.
        let pieces = self.pieces.into_iter().filter_map(|_| None).collect();
        SurfaceBuffer {
            pieces,
            tree: self.index.into_storage(),
            rankings: self.rankings.into_inner(),
            hits: self.hits.into_inner(),
        }
    }

    /// Empties the surface, for another body or another place.
    pub fn restart(&mut self, origin: Vec2, skin: f32) {
        self.pieces.clear();
        self.index.reset();
        (self.origin, self.skin) = (origin, skin);
    }

    /// Returns how many parts it holds.
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    pub fn skin(&self) -> f32 {
        self.skin
    }

    /// Yields the slot of each undecided one-way body.
    pub fn one_way_slots(&self) -> impl Iterator<Item = u32> {
        let bodies = self.pieces.chunk_by(|a, b| a.slot == b.slot);
        bodies.filter(|parts| parts[0].one_way.is_some()).map(|parts| parts[0].slot)
    }

    /// Yields the slot of each solid part that `body` overlaps, or is a mere seam away from.
    pub fn solids_at<'s>(&'s self, body: &'s Part<'s>) -> impl Iterator<Item = u32> {
        let near = aabb::grown(body.bounds(), self.skin);
        let is_at = move |piece: &&Piece| aabb::overlap(piece.bounds, near) && self.is_solid_at(piece, body);
        self.pieces.iter().filter(is_at).map(|piece| piece.slot)
    }

    fn is_solid_at(&self, piece: &Piece, body: &Part) -> bool {
        piece.one_way.is_none() && part_separation(&piece.part, body).distance() <= self.skin / 2.0
    }

    /// Visits, in any order, each piece whose box meets `bounds`, and its place.
    fn each_in(&self, bounds: Aabb, mut visit: impl FnMut(usize, &Piece)) {
        self.index.any_in(&self.pieces, bounds, |at| {
            visit(at, &self.pieces[at]);
            false
        });
    }

    /// Returns a part that is placed in the world as the surface sees it.
    pub fn local<'b>(&self, part: Part<'b>) -> Part<'b> {
        part.moved(-self.origin)
    }

    /// Adds what lies in the world's box `near` of each body that passes `keep` and may block the one in `slot`: all
    /// that `filter` meets, except sensors. One-way bodies are undecided.
    pub fn gather(
        &mut self,
        scene: &'a Scene,
        slot: Slot,
        filter: &Filter,
        near: Aabb,
        mut keep: impl FnMut(u32) -> bool,
    ) {
        scene.visit_bounds(&Tier::ALL, aabb::grown(near, SEAM_REACH * self.skin), slot, filter, |other| {
            if other != slot && !scene.cold(other).sensor && keep(other) {
                let role = Role { one_way: one_way::direction(scene, other), moves: !scene.filter(other).fixed };
                self.add(scene, other, scene.pose(other), role, near);
            }
        });
        self.sort();
    }

    /// Adds the parts of a body at `pose`, and of its images, that lie in the world's box `near`.
    ///
    /// Ties go to the first part added, so add bodies in a fixed order or [`sort`](Self::sort) afterwards.
    pub fn add(&mut self, scene: &'a Scene, slot: Slot, pose: Pose, role: Role, near: Aabb) {
        let reach = aabb::grown(near, SEAM_REACH * self.skin);
        scene.each_image(
            slot,
            pose,
            || reach,
            |laps, pose| self.add_image((slot, laps), scene.shape(slot), pose, role, near),
        );
    }

    /// Is [`add`](Self::add) for the one image that is at `pose`.
    pub fn add_image(&mut self, image: (Slot, Laps), shape: &'a Shape, pose: Pose, role: Role, near: Aabb) {
        let near = aabb::grown(near, SEAM_REACH * self.skin);
        let local = aabb::moved(near, -self.origin);
        self.index.reset();
        parts_near(shape, pose, near, |part| {
            let piece = Piece::new(image, shape, self.local(part), role);
            if aabb::overlap(piece.bounds, local) {
                self.pieces.push(piece);
            }
        });
    }

    /// Puts the parts in order of slot and number, so that no result depends on the shape of a tree.
    pub fn sort(&mut self) {
        self.pieces.sort_unstable_by_key(Piece::key);
        self.index.reset();
    }

    /// Makes solid the parts that hold up the dynamic body in `slot` at `pose`, and all that lie no higher, in each one-way
    /// body that is decided [by part](one_way::is_by_part). They then hide the side of solid ground that adjoins them.
    pub fn decide_underfoot(&mut self, scene: &Scene, slot: Slot, pose: Pose) {
        let is_by_part = |gate| one_way::is_by_part(scene, [gate, slot]);
        if scene.sets.one_way.is_empty() || !self.one_way_slots().any(is_by_part) {
            return;
        }
        let mut floors = SmallVec::<[(Slot, DVec2, f64); 4]>::new();
        parts_near(scene.shape(slot), pose, aabb::EVERYWHERE, |part| {
            for touch in self.touches(&self.local(part), 0.0) {
                let is_new = floors.iter().all(|floor| floor.0 != touch.slot);
                if touch.one_way && touch.blocks(RESTING_DEPTH * self.skin) && is_new && is_by_part(touch.slot) {
                    let normal = touch.normal.as_dvec2();
                    floors.extend(self.part(&touch).map(|floor| (touch.slot, normal, support(floor, normal))));
                }
            }
        });
        for (gate, normal, height) in floors {
            let is_beneath = |piece: &Piece| support(&piece.part, normal) <= height + f64::from(self.skin) / 2.0;
            for piece in self.pieces.iter_mut().filter(|piece| piece.slot == gate && is_beneath(piece)) {
                piece.one_way = None;
            }
        }
    }

    /// Returns the part that was touched.
    pub fn part(&self, touch: &Touch) -> Option<&Part<'a>> {
        let at = self.pieces.binary_search_by_key(&(touch.slot, touch.part, touch.laps), Piece::key);
        Some(&self.pieces[at.ok()?].part)
    }

    /// Yields a touch for each part that `body` overlaps or is at most `margin` from.
    ///
    /// Where the nearest face or corner is internal, the touch is measured from the open surface next to it instead. It
    /// is left out if that says nothing true, which happens only across a gap, where a neighbor is nearer.
    pub fn touches<'s>(&'s self, body: &'s Part<'s>, margin: f32) -> impl Iterator<Item = Touch> {
        let bounds = body.bounds();
        let seams = Seams::with_bounds(self, body, bounds, margin);
        let near = aabb::grown(bounds, margin);
        let upright = LazyCell::new(|| Upright::of(body));
        self.pieces.iter().filter(move |piece| aabb::overlap(piece.bounds, near)).filter_map(move |piece| {
            work::count(|work| work.parts_tested += 1);
            let nearest = upright.and_then(|upright| upright.nearest(&piece.part));
            let nearest @ Nearest { normal, gap, point, .. } =
                nearest.unwrap_or_else(|| Nearest::of(&piece.part, body));
            if gap > margin {
                return None;
            }
            if seams.is_in_the_clear(&nearest) {
                return Some(piece.touch(normal, gap, point));
            }
            match seams.judge(piece, normal, gap, point) {
                Verdict::Open(normal) => Some(piece.touch(normal, gap, point)),
                Verdict::Corrected(plane) if gap <= 0.0 || plane.gap >= 0.0 || plane.gap >= -2.0 * seams.sunk() => {
                    Some(piece.touch(plane.normal, plane.gap, point))
                }
                Verdict::Internal if gap < 0.0 => Some(Touch { faces: false, ..piece.touch(normal, gap, point) }),
                Verdict::Corrected(_) | Verdict::Internal => None,
            }
        })
    }
}

/// Returns the furthest that a part reaches along a unit direction.
pub(crate) fn support(part: &Part, direction: DVec2) -> f64 {
    let heights = part.corners().map(|corner| corner.dot(direction));
    heights.fold(f64::NEG_INFINITY, jostle_narrow::internal::most) + f64::from(part.radius())
}
