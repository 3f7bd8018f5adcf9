//! What came of a move.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Planar, least, most};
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
    pub(super) floor_velocity: Vec2,
    pub(super) is_crushed: bool,
    pub(super) hits: Hits,
    pub(super) slopes: SlopeLimits,
}

/// A surface that a move met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlideHit {
    pub(super) body: BodyId,
    pub(super) tag: u64,
    pub(super) part: u32,
    pub(super) point: Vec2,
    pub(super) normal: Vec2,
    pub(super) side: Side,
    /// How fast a body that was shoved already gives way.
    pub(super) retreat: f32,
}

impl Slide {
    /// Returns where the body now is.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Returns how far the body moved, with all carrying, pushes, steps and snaps.
    pub fn translation(&self) -> Vec2 {
        self.translation
    }

    /// Returns whether the body ends standing on a floor, whether or not the move pressed it there.
    ///
    /// Two steep faces that hold it up are a floor, with `up` as the normal and the lower id as the body.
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

    /// Returns the velocity of the floor where the body ends standing on it, or zero with no floor. Add it to a jump.
    ///
    /// It is that of the floor's velocity, spin and surface speed. [`with_carry`](crate::Mover::with_carry) also measures
    /// that of a floor which you move or turn yourself, over the time that steps have taken since the last move.
    pub fn floor_velocity(&self) -> Vec2 {
        self.floor_velocity
    }

    /// Returns whether solids left the body no room: it ends over a skin deep in one, or one was driven through it.
    pub fn is_crushed(&self) -> bool {
        self.is_crushed
    }

    /// Returns what stopped, turned or pushed the body, in order. Each face of each body is listed once.
    pub fn hits(&self) -> &[SlideHit] {
        &self.hits
    }

    /// Returns `velocity` without what the surfaces took from it, for use in the next move.
    ///
    /// A floor ends a fall and leaves the level speed as it is. Walls and ceilings take the part that leads into them.
    /// A body that was shoved leaves the speed at which it gives way.
    pub fn slide_velocity(&self, velocity: impl Into<Vec2>) -> Vec2 {
        let velocity = velocity.into().as_dvec2();
        let left = self.left_of(velocity);
        let Some(shoved) = self.hits.iter().find(|hit| hit.retreat > 0.0) else { return left.as_vec2() };
        let inward = -shoved.normal.as_dvec2();
        let kept = least(velocity.dot(inward), shoved.retreat.into());
        (left + inward * most(kept - left.dot(inward), 0.0)).as_vec2()
    }

    /// Returns what is left of a velocity if nothing gives way.
    fn left_of(&self, velocity: DVec2) -> DVec2 {
        let slopes = &self.slopes;
        let obstacles = || self.hits.iter().filter(|hit| !hit.is_floor());
        if self.on_floor() {
            let free =
                |part: DVec2| if obstacles().any(|hit| leads_into(part, hit.normal)) { DVec2::ZERO } else { part };
            return free(slopes.across(velocity)) + free(slopes.up * most(slopes.rise(velocity), 0.0));
        }
        let is_free = |left: &DVec2| obstacles().all(|hit| -left.dot(hit.normal.into()) <= velocity.size() * PARALLEL);
        // It can slide along only one surface. In a corner, sliding along either side leads into the other.
        let slides = obstacles().rev().map(|hit| slopes.deflect(velocity, hit.normal, hit.side));
        [velocity].into_iter().chain(slides).find(is_free).unwrap_or(DVec2::ZERO)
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

    /// Returns which part of it: a compound's as given, a polyline's segment, `row * columns + column` of a grid, or 0.
    pub fn part(&self) -> u32 {
        self.part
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
