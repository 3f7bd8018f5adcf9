//! A body in a world.

use std::fmt;

use glam::Vec2;
use jostle_narrow::{Bounds, Pose, Shape};

use super::body::getters;
use super::{Bodies, Body, ColdData, Motion};
use crate::base::{BodyId, Filter, Slot};

/// A body as it is now in its world. The world's setters change it.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    bodies: &'a Bodies,
    slot: Slot,
}

impl<'a> BodyRef<'a> {
    #[inline]
    pub(crate) fn new(bodies: &'a Bodies, slot: Slot) -> Self {
        Self { bodies, slot }
    }

    /// Returns the body's id.
    #[inline]
    pub fn id(&self) -> BodyId {
        self.bodies.id(self.slot)
    }

    /// Returns the position and the angle.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.bodies.pose(self.slot)
    }

    /// Returns where the shape's origin lies.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.bodies.position(self.slot)
    }

    /// Returns the smallest axis-aligned box that holds the body, in time proportional to its corners.
    pub fn bounds(&self) -> Bounds {
        // A body's pose is always finite.
        self.shape().bounds(self.pose()).unwrap_or_default()
    }

    getters!('a);

    /// Returns whether the body takes part in frames, queries and moves.
    pub fn is_enabled(&self) -> bool {
        self.bodies.is_enabled(self.slot)
    }

    /// Returns the body that this one is attached to.
    pub fn parent(&self) -> Option<BodyId> {
        self.bodies.forest().parent(self.slot).map(|parent| self.bodies.id(parent))
    }

    /// Returns an attached body's pose in its parent's coordinates.
    pub fn local_pose(&self) -> Option<Pose> {
        self.bodies.forest().attachment(self.slot).map(|(_, local)| Pose::new(local.position, local.angle))
    }

    /// Returns a description from which [`World::insert`](crate::World::insert) makes a copy of the body.
    ///
    /// The copy is enabled, and has no ties to other bodies.
    pub fn to_body(&self) -> Body {
        Body { position: self.position(), motion: *self.motion(), filter: *self.filter(), cold: self.cold().clone() }
    }

    #[inline]
    fn motion(&self) -> &'a Motion {
        self.bodies.motion(self.slot)
    }

    #[inline]
    fn filter(&self) -> &'a Filter {
        self.bodies.filter(self.slot)
    }

    #[inline]
    fn cold(&self) -> &'a ColdData {
        self.bodies.cold(self.slot)
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("BodyRef").field(&self.id()).field(&self.to_body()).finish()
    }
}
