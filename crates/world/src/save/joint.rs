//! Joints in a file. What is unbounded is `None`, since JSON has no infinity.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::frame::{check_finite, check_unit};
use super::id::{Issued, SavedId};
use super::{Fault, check_order};
use crate::base::error::{check_angle, check_not_negative, check_number};
use crate::base::{BodyId, Error, JointId};
use crate::joints::{JointKind, JointState, Joints, MOST_ROWS, PlacedJoint, Settings};
use crate::world::World;

/// Two points in range are less than this far apart.
const LONGEST: f32 = 4e9;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Joints", deny_unknown_fields)]
pub(super) struct SavedJoints {
    /// In order of id.
    living: Vec<SavedJoint>,
    /// The last id of each empty slot, in the order in which they were emptied.
    removed: Vec<SavedId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "JointKind", rename_all = "snake_case")]
enum SavedKind {
    Revolute,
    Prismatic,
    Wheel,
    Distance,
    Weld,
    Target,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Joint", deny_unknown_fields)]
struct SavedJoint {
    id: SavedId,
    kind: SavedKind,
    bodies: [SavedId; 2],
    /// In each body's coordinates. A target joint's first is its target.
    anchors: [[f32; 2]; 2],
    /// In the first body's coordinates.
    axis: [f32; 2],
    rest_angles: [f32; 2],
    rest_length: f32,
    limits: Option<[Option<f32>; 2]>,
    /// The speed and the most effort.
    motor: Option<(f32, Option<f32>)>,
    spring: [f32; 2],
    break_force: Option<f32>,
    contacts: bool,
    angle: f32,
    force: [f32; 2],
    torque: f32,
    /// Where the next solve starts. A list of another length is ignored, so a solver that orders its rows otherwise
    /// must write another length.
    loads: Vec<f32>,
}

pub(super) fn saved_id(id: JointId) -> SavedId {
    SavedId { slot: id.slot(), version: id.version() }
}

fn bounded(value: f32) -> Option<f32> {
    value.is_finite().then_some(value)
}

impl SavedJoints {
    pub fn describe(world: &World) -> Self {
        Self {
            living: world.joints.iter().map(|(id, joint)| SavedJoint::describe(id, joint)).collect(),
            removed: world.joints.vacated().map(saved_id).collect(),
        }
    }

    /// The world must have its bodies.
    pub fn load(self, world: &mut World) -> Result<(), Fault> {
        check_order("living", self.living.iter().map(|joint| joint.id))?;
        let issued = Issued::new(self.living.iter().map(|joint| joint.id), &self.removed)?;
        world.joints = Joints::with_versions(issued.versions(), self.removed.iter().map(|id| id.slot).collect());
        for saved in self.living {
            let joint = saved.load(world).map_err(|error| format!("joint {}: {error}", saved.id))?;
            world.joints.occupy(saved.id.slot, joint);
            world.note_joint(&joint, true);
        }
        Ok(())
    }
}

impl SavedJoint {
    fn describe(id: JointId, joint: &PlacedJoint) -> Self {
        let PlacedJoint { settings, state, .. } = joint;
        Self {
            id: saved_id(id),
            kind: match joint.kind {
                JointKind::Revolute => SavedKind::Revolute,
                JointKind::Prismatic => SavedKind::Prismatic,
                JointKind::Wheel => SavedKind::Wheel,
                JointKind::Distance => SavedKind::Distance,
                JointKind::Weld => SavedKind::Weld,
                JointKind::Target => SavedKind::Target,
            },
            bodies: joint.bodies.map(Into::into),
            anchors: joint.anchors.map(Into::into),
            axis: joint.axis.into(),
            rest_angles: joint.rest_angles,
            rest_length: joint.rest_length,
            limits: settings.limits.map(|limits| limits.map(bounded)),
            motor: settings.motor.map(|[speed, effort]| (speed, bounded(effort))),
            spring: settings.spring,
            break_force: bounded(settings.break_force),
            contacts: settings.contacts,
            angle: state.angle,
            force: state.force.into(),
            torque: state.torque,
            loads: state.loads.into(),
        }
    }

    fn load(&self, world: &World) -> Result<PlacedJoint, Error> {
        let kind = match self.kind {
            SavedKind::Revolute => JointKind::Revolute,
            SavedKind::Prismatic => JointKind::Prismatic,
            SavedKind::Wheel => JointKind::Wheel,
            SavedKind::Distance => JointKind::Distance,
            SavedKind::Weld => JointKind::Weld,
            SavedKind::Target => JointKind::Target,
        };
        let bodies = self.bodies.map(BodyId::from);
        world.check_joint_bodies(kind, bodies)?;
        let settings = Settings {
            limits: self.limits.map(|[min, max]| [min.unwrap_or(f32::NEG_INFINITY), max.unwrap_or(f32::INFINITY)]),
            motor: self.motor.map(|(speed, effort)| [speed, effort.unwrap_or(f32::INFINITY)]),
            spring: self.spring,
            break_force: self.break_force.unwrap_or(f32::INFINITY),
            contacts: self.contacts,
        };
        settings.check(kind)?;
        let length = |name, value: f32| check_number(name, value, value.abs() <= LONGEST, "from -4e9 to 4e9");
        self.anchors.as_flattened().iter().try_for_each(|&value| length("anchor", value).map(drop))?;
        let finite = |name, value: f32| check_number(name, value, value.is_finite(), "finite");
        self.loads.iter().try_for_each(|&load| finite("load", load).map(drop))?;
        Ok(PlacedJoint {
            kind,
            bodies,
            anchors: self.anchors.map(Vec2::from),
            axis: check_unit("axis", self.axis)?,
            rest_angles: [check_angle(self.rest_angles[0])?, check_angle(self.rest_angles[1])?],
            rest_length: length("rest length", check_not_negative("rest length", self.rest_length)?)?,
            settings,
            state: JointState {
                angle: check_angle(self.angle)?,
                force: check_finite("force", self.force)?,
                torque: finite("torque", self.torque)?,
                loads: self.loads[..].try_into().unwrap_or([0.0; MOST_ROWS]),
            },
        })
    }
}
