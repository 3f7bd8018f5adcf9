//! How a body walks.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;
use jostle_narrow::MAX_LENGTH;

use crate::base::Error;
use crate::base::error::{check_direction, check_not_negative, check_number};

/// 50 degrees: the 45-degree slopes of tile maps are walkable however their corners were rounded, and 60 is not.
const DEFAULT_MAX_SLOPE: f32 = 0.872_664_6;

/// The settings for [`World::move_and_slide`](crate::World::move_and_slide), which checks their values.
///
/// It holds no state, so one can serve any number of bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Mover {
    up: Option<Vec2>,
    max_slope: f32,
    step_height: f32,
    snap: Option<f32>,
    skin: Option<f32>,
    drops_through: bool,
    carries: bool,
    mask: Option<u64>,
    push: f32,
}

impl Mover {
    /// Returns a mover for a side view. `up` points against gravity, and its length does not matter.
    pub fn new(up: impl Into<Vec2>) -> Self {
        Self { up: Some(up.into()), ..Self::top_down() }
    }

    /// Returns a mover for a view from above: every surface is a wall, so slopes, steps and snapping do not apply.
    pub fn top_down() -> Self {
        Self {
            up: None,
            max_slope: DEFAULT_MAX_SLOPE,
            step_height: 0.0,
            snap: None,
            skin: None,
            drops_through: false,
            carries: false,
            mask: None,
            push: 0.0,
        }
    }

    /// Sets the steepest slope that is a floor, from 0 to a quarter turn. The default is 50 degrees.
    pub fn with_max_slope(mut self, radians: f32) -> Self {
        self.max_slope = radians;
        self
    }

    /// Sets the highest step that a body on the floor walks up. The default is 0.
    pub fn with_step_height(mut self, height: f32) -> Self {
        self.step_height = height;
        self
    }

    /// Sets how far a body that walks off the floor is pulled down to find it again. With 0 it never is.
    ///
    /// By default it follows steps and walkable slopes, the slopes by up to half its smallest extent in one move.
    pub fn with_snap(mut self, distance: f32) -> Self {
        self.snap = Some(distance);
        self
    }

    /// Sets the gap that the body keeps from everything solid. The default is 1/256 of its smallest extent.
    ///
    /// It is never less than four ulps of the body's position, which rounding would swallow.
    pub fn with_skin(mut self, skin: f32) -> Self {
        self.skin = Some(skin);
        self
    }

    /// Sets whether the body passes one-way bodies from every side. One such move drops it off a platform.
    pub fn with_drop_through(mut self, drops_through: bool) -> Self {
        self.drops_through = drops_through;
        self
    }

    /// Sets whether the body rides its floor, and is pushed by solids at any speed.
    ///
    /// Each move then first carries the body's position by its floor's change of pose since its last move, and by the
    /// floor's surface speed. Its angle never changes. A solid that has moved into it pushes it along its own path.
    pub fn with_carry(mut self, carries: bool) -> Self {
        self.carries = carries;
        self
    }

    /// Sets the layers that block the body. It stands in for the body's own mask, which still decides what frames report.
    pub fn with_mask(mut self, mask: u64) -> Self {
        self.mask = Some(mask);
        self
    }

    /// Sets the most force with which the body shoves a dynamic body in its way, through the next step. The default is 0.
    ///
    /// It uses no more than takes that body to the speed of the move. The forces of several moves add up.
    pub fn with_push(mut self, force: f32) -> Self {
        self.push = force;
        self
    }

    /// Returns the up direction as it was given, or `None` for a view from above.
    pub fn up(&self) -> Option<Vec2> {
        self.up
    }

    /// Returns the steepest slope that is a floor, in radians.
    pub fn max_slope(&self) -> f32 {
        self.max_slope
    }

    /// Returns the highest step that the body walks up.
    pub fn step_height(&self) -> f32 {
        self.step_height
    }

    /// Returns the snapping distance, if one was set.
    pub fn snap(&self) -> Option<f32> {
        self.snap
    }

    /// Returns the skin, if one was set.
    pub fn skin(&self) -> Option<f32> {
        self.skin
    }

    /// Returns whether the body passes one-way bodies from every side.
    pub fn drops_through(&self) -> bool {
        self.drops_through
    }

    /// Returns whether the body rides its floor, and is pushed by solids at any speed.
    pub fn carries(&self) -> bool {
        self.carries
    }

    /// Returns the layers that block the body, if they were set.
    pub fn mask(&self) -> Option<u64> {
        self.mask
    }

    /// Returns the most force with which the body shoves a dynamic body.
    pub fn push(&self) -> f32 {
        self.push
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if let Some(up) = self.up {
            check_direction("up", up)?;
        }
        check_number(
            "max slope",
            self.max_slope,
            (0.0..=FRAC_PI_2).contains(&self.max_slope),
            "from 0 to pi/2 radians",
        )?;
        for (name, length) in [("step height", Some(self.step_height)), ("snap", self.snap), ("skin", self.skin)] {
            if let Some(length) = length {
                check_number(name, length, (0.0..=MAX_LENGTH).contains(&length), "from 0 to 1e9")?;
            }
        }
        check_not_negative("push", self.push).map(drop)
    }
}
