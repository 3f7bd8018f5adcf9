//! Putting joints in a world, changing them, and taking them out.

use glam::Vec2;

use super::World;
use crate::base::error::check_vector;
use crate::base::{BodyId, Error, JointId, Slot, counted};
use crate::joints::{Joint, JointKind, JointRef, Joints, PlacedJoint};
use crate::scene::Scene;

/// Each setter refuses a stale id, and any value that [`insert_joint`](World::insert_joint) would refuse. A new value
/// wakes the joint's bodies.
impl World {
    /// Adds a joint, if its bodies are two different ones in this world and all its values are valid.
    ///
    /// It acts while one of its bodies is dynamic and neither is disabled. Removing either body removes it.
    pub fn insert_joint(&mut self, joint: Joint) -> Result<JointId, Error> {
        self.check_joint_bodies(joint.kind, joint.bodies)?;
        joint.check()?;
        let placed = PlacedJoint::new(&joint, &self.scene);
        self.note_joint(&placed, true);
        Ok(self.joints.insert(placed))
    }

    /// Takes a joint out, or returns `None` if the id is stale. What it returns rests where the bodies now are.
    pub fn remove_joint(&mut self, id: JointId) -> Option<Joint> {
        let joint = self.joint(id)?.to_joint();
        let placed = self.joints.remove(id)?;
        self.note_joint(&placed, false);
        Some(joint)
    }

    /// Returns a joint, or `None` if the id is stale.
    pub fn joint(&self, id: JointId) -> Option<JointRef<'_>> {
        Some(JointRef::new(id, self.joints.get(id)?, &self.scene))
    }

    /// Yields every joint, in order of id.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointRef<'_>> + Clone {
        counted(self.joints.iter(), self.joints.len()).map(|(id, joint)| JointRef::new(id, joint, &self.scene))
    }

    /// Sets a joint's [limits](Joint::with_limits).
    pub fn set_limits(&mut self, id: JointId, min: f32, max: f32) -> Result<(), Error> {
        self.edit_joint(id, |joint| joint.settings.limits = Some([min, max]))
    }

    /// Sets a joint's [motor](Joint::with_motor). With an effort of 0 it runs free.
    pub fn set_motor(&mut self, id: JointId, speed: f32, max_effort: f32) -> Result<(), Error> {
        self.edit_joint(id, |joint| joint.settings.motor = Some([speed, max_effort]))
    }

    /// Sets a joint's [spring](Joint::with_spring).
    pub fn set_spring(&mut self, id: JointId, hertz: f32, damping_ratio: f32) -> Result<(), Error> {
        self.edit_joint(id, |joint| joint.settings.spring = [hertz, damping_ratio])
    }

    /// Sets the force above which a joint [breaks](Joint::with_break_force).
    pub fn set_break_force(&mut self, id: JointId, force: f32) -> Result<(), Error> {
        self.edit_joint(id, |joint| joint.settings.break_force = force)
    }

    /// Sets whether a joint lets its bodies be [a pair](Joint::with_contacts).
    pub fn set_contacts(&mut self, id: JointId, contacts: bool) -> Result<(), Error> {
        self.edit_joint(id, |joint| joint.settings.contacts = contacts)
    }

    /// Sets where a [target joint](Joint::target) drags its body. Any other kind is refused.
    pub fn set_target(&mut self, id: JointId, point: impl Into<Vec2>) -> Result<(), Error> {
        let kind = self.joints.get(id).ok_or(Error::StaleJointId(id))?.kind;
        if kind != JointKind::Target {
            return Err(Error::UnsuitableJoint { kind_name: kind.name(), setting: "a target" });
        }
        let point = self.scene.wrap().bring(check_vector("target", point.into())?);
        self.edit_joint(id, |joint| joint.anchors[0] = point)
    }

    pub(crate) fn check_joint_bodies(&self, kind: JointKind, [a, b]: [BodyId; 2]) -> Result<(), Error> {
        let (role, expected) = match (self.scene.find(a)? == self.scene.find(b)?, kind == JointKind::Target) {
            (true, false) => ("joined to itself", "give two bodies"),
            (false, true) => ("the target of another", "a target joint has one body"),
            _ => return Ok(()),
        };
        Err(Error::UnsuitableBody { id: a, role, expected })
    }

    fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(&mut PlacedJoint)) -> Result<(), Error> {
        let joint = self.joints.get_mut(id).ok_or(Error::StaleJointId(id))?;
        let old = *joint;
        let mut new = old;
        edit(&mut new);
        new.settings.check(new.kind)?;
        if new != old {
            *joint = new;
            // In this order, a pair that stays excluded never counts in between.
            self.note_joint(&new, true);
            self.note_joint(&old, false);
        }
        Ok(())
    }

    /// Removes the joints of a body that is about to go, in order of id.
    pub(super) fn remove_joints_of(&mut self, body: Slot) {
        let mut ids = std::mem::take(&mut self.scratch.0.joint_ids);
        ids.extend(self.joints.of_body(body).filter_map(|slot| self.joints.at(slot)).map(|(id, _)| id));
        ids.sort_unstable();
        ids.drain(..).for_each(|id| _ = self.remove_joint(id));
        self.scratch.0.joint_ids = ids;
    }

    /// Tells the bodies that a joint has come or gone.
    pub(crate) fn note_joint(&mut self, joint: &PlacedJoint, is_added: bool) {
        if joint.excludes_pair() {
            self.scene.count_joint(joint.slots(), is_added);
        }
        // Ground that a sleeper is joined to holds up others, which this does not concern.
        for slot in joint.slots() {
            if self.scene.is_dynamic(slot) {
                self.scene.activity_mut().disturb(slot);
            }
        }
    }
}

/// Has some joints keep their bodies from being pairs again, or no longer.
pub(super) fn exclude_pairs(scene: &mut Scene, joints: &Joints, ids: &[JointId], is_excluded: bool) {
    for joint in ids.iter().filter_map(|&id| joints.get(id)).filter(|joint| joint.excludes_pair()) {
        scene.count_joint(joint.slots(), is_excluded);
    }
}
