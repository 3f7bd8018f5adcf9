//! What came of a move.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Planar, most};
use smallvec::SmallVec;

use super::slopes::{Side, SlopeLimits, leads_into};
use crate::base::BodyId;
use crate::surface::PARALLEL;

/// A floor, a wall, a ceiling and one more: all but the rarest moves need no allocation.
pub(super) type Hits = SmallVec<[SlideHit; 4]>;

/// What [`World::move_and_slide`](crate::World::move_and_slide) did. It does not borrow the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Slide {
    pub(super) position: Vec2,
    pub(super) translation: Vec2,
    pub(super) floor: Option<SlideHit>,
    pub(super) hits: Hits,
    pub(super) slopes: SlopeLimits,
}

/// A surface that a move met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlideHit {
    pub(super) body: BodyId,
    pub(super) tag: u64,
    pub(super) point: Vec2,
    pub(super) normal: Vec2,
    pub(super) side: Side,
}

impl Slide {
    /// Returns where the body now is.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Returns how far the body moved, all pushes, steps and snaps included.
    pub fn translation(&self) -> Vec2 {
        self.translation
    }

    /// Returns whether the body ends standing on a floor, whether or not the move pressed it there.
    pub fn on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Returns whether the move hit a wall. A step that it climbed is none.
    pub fn on_wall(&self) -> bool {
        self.hits.iter().any(SlideHit::is_wall)
    }

    /// Returns whether the move hit a ceiling.
    pub fn on_ceiling(&self) -> bool {
        self.hits.iter().any(SlideHit::is_ceiling)
    }

    /// Returns the body that it ends standing on. Of several, it is the most level, and then the first by id.
    pub fn floor_body(&self) -> Option<BodyId> {
        self.floor.map(|floor| floor.body)
    }

    /// Returns the unit direction out of the floor that it ends standing on.
    pub fn floor_normal(&self) -> Option<Vec2> {
        self.floor.map(|floor| floor.normal)
    }

    /// Returns what stopped, turned or pushed the body, in order. Each face of each body is listed once.
    pub fn hits(&self) -> &[SlideHit] {
        &self.hits
    }

    /// Returns `velocity` without what the surfaces took from it, for use in the next move.
    ///
    /// A floor ends a fall and leaves the level speed as it is. Walls and ceilings take the part that leads into them.
    pub fn slide_velocity(&self, velocity: impl Into<Vec2>) -> Vec2 {
        let (slopes, mut velocity) = (&self.slopes, velocity.into().as_dvec2());
        let obstacles = || self.hits.iter().filter(|hit| !hit.is_floor());
        if self.on_floor() {
            let free =
                |part: DVec2| if obstacles().any(|hit| leads_into(part, hit.normal)) { DVec2::ZERO } else { part };
            return (free(slopes.across(velocity)) + free(slopes.up * most(slopes.rise(velocity), 0.0))).as_vec2();
        }
        let given = velocity;
        for hit in obstacles() {
            velocity = slopes.deflect(velocity, hit.normal, hit.side);
        }
        // In a corner, sliding along one side leads into the other.
        let is_cornered = obstacles().any(|hit| -velocity.dot(hit.normal.into()) > given.size() * PARALLEL);
        if is_cornered { Vec2::ZERO } else { velocity.as_vec2() }
    }
}

impl SlideHit {
    /// Returns the body that was hit.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Returns its tag.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// Returns where it was hit, on its surface.
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Returns the unit direction out of the surface, never that of a seam.
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Returns whether the mover can stand there.
    pub fn is_floor(&self) -> bool {
        self.side == Side::Floor
    }

    /// Returns whether it is neither a floor nor a ceiling.
    pub fn is_wall(&self) -> bool {
        self.side == Side::Wall
    }

    /// Returns whether it faces down, and leans no more than a floor may.
    pub fn is_ceiling(&self) -> bool {
        self.side == Side::Ceiling
    }
}
