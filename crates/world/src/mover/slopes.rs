//! Which surfaces are floors, walls and ceilings, and how each turns a move aside.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Planar, most};

use super::Mover;
use crate::surface::PARALLEL;

/// 2^-10 radians, so that a slope of exactly the maximum is a floor and an upright wall is not, despite rounding.
const ANGLE_SLACK: f32 = 1.0 / 1024.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Floor,
    Wall,
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SlopeLimits {
    /// A unit vector, or zero in a view from above. That makes every surface an upright wall.
    pub up: DVec2,
    /// The cosine of the steepest floor.
    pub flatness: f64,
}

impl SlopeLimits {
    pub fn of(mover: &Mover) -> Self {
        let up = mover.up().map_or(DVec2::ZERO, |up| up.as_dvec2().direction());
        Self { up, flatness: most(libm::cos((mover.max_slope() + ANGLE_SLACK).into()), ANGLE_SLACK.into()) }
    }

    pub fn side(&self, normal: Vec2) -> Side {
        match normal.as_dvec2().direction().dot(self.up) {
            lean if lean >= self.flatness => Side::Floor,
            lean if lean <= -self.flatness => Side::Ceiling,
            _ => Side::Wall,
        }
    }

    /// Returns whether two faces close in downward, so that a body between them cannot fall.
    ///
    /// `up` must lie strictly between the normals, which are given in counter-clockwise order.
    pub fn is_wedge(&self, [first, second]: [Vec2; 2]) -> bool {
        first.as_dvec2().perp_dot(second.into()) > ANGLE_SLACK.into()
    }

    /// Returns how far the steepest floor climbs for each length across.
    pub fn steepest_grade(&self) -> f64 {
        libm::sqrt(1.0 - self.flatness * self.flatness) / self.flatness
    }

    /// Returns how far a move goes up, with what is only rounding as 0.
    pub fn rise(&self, motion: DVec2) -> f64 {
        let rise = motion.dot(self.up);
        if rise.abs() > motion.size() * PARALLEL { rise } else { 0.0 }
    }

    /// Returns the level part of a move, with what is only rounding as zero.
    pub fn across(&self, motion: DVec2) -> DVec2 {
        let across = motion - self.up * motion.dot(self.up);
        if across.size() > motion.size() * PARALLEL { across } else { DVec2::ZERO }
    }

    /// Returns what becomes of a move that meets a surface.
    pub fn deflect(&self, motion: DVec2, normal: Vec2, side: Side) -> DVec2 {
        let normal = normal.as_dvec2().direction();
        if motion.dot(normal) >= 0.0 {
            return motion;
        }
        let tangent = normal.right();
        let along = |motion: DVec2| tangent * motion.dot(tangent);
        let (rise, across) = (self.rise(motion), self.across(motion));
        match side {
            // The floor bears the weight, so nothing creeps downhill, and the pace along it is the level one.
            Side::Floor if rise <= 0.0 => tangent * across.length().copysign(across.dot(tangent)),
            // Pushing into a steep slope must neither climb it nor hold the body up.
            Side::Wall if self.rise(normal) > 0.0 && across.dot(normal) < 0.0 => {
                let (slid, climb) = (along(motion), along(motion).dot(self.up));
                if rise <= 0.0 { along(self.up * rise) } else { slid * (rise / most(climb, rise)) }
            }
            _ => along(motion),
        }
    }
}

/// Returns whether a move leads into a face by more than rounding explains.
pub(super) fn leads_into(motion: DVec2, normal: Vec2) -> bool {
    -motion.dot(normal.into()) > motion.size() * PARALLEL
}
