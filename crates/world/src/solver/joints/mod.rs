//! Joints as constraints, a vector of joints at a time.
//!
//! Every kind has the same three coordinates: the gap between its anchors along an axis and across it, and its angle.
//! A joint is up to six one-dimensional rows, each of which locks, springs, drives or limits one of those. `layout.rs`
//! says which each kind has, and `prepare.rs` makes the batches. `blows.rs`, `velocity.rs` and `displacement.rs`
//! have what each stage asks of them.

mod aims;
mod audit;
mod blows;
mod displacement;
mod layout;
mod prepare;
mod report;
mod span;
mod spring;
mod stiffness;
mod velocity;

use glam::Vec3;

use super::kernel::Edge;
use super::lanes::Scalar;
use crate::base::{BitSet, Slot};
use crate::bodies::Bodies;
use crate::joints::{JointState, Joints};
use layout::Member;
use prepare::{JointLanes, RowLanes};

/// A joint that takes part in this step.
#[derive(Clone, Copy, Default)]
pub(super) struct AwakeJoint {
    pub slot: u32,
    /// Its bodies' slots, and later their numbers in the island. Either way, one that is not dynamic has 0.
    pub bodies: [u32; 2],
}

/// What a step has done to one joint.
#[derive(Clone, Copy, Default)]
pub(super) struct JointOutcome {
    pub state: JointState,
    /// Its force over the most that it can take, or 0 if that is not more.
    pub strain: f32,
    pub is_broken: bool,
}

/// The joints of the awake bodies.
#[derive(Default)]
pub(super) struct AwakeJoints {
    slots: BitSet,
    /// In order of id.
    pub list: Vec<AwakeJoint>,
    /// By slot, for their dynamic bodies: `[x, y, spin]` in the last step, before this one's forces.
    pub last_velocities: Vec<Vec3>,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct JointScratch<T: Scalar> {
    /// The joints that have not broken, with an edge for each.
    members: Vec<Member<T>>,
    edges: Vec<Edge>,
    /// By lane: the member that it holds.
    order: Vec<u32>,
    /// They go with the kernel's batches and rows.
    batches: Vec<JointLanes<T>>,
    rows: Vec<RowLanes<T>>,
    /// By body: how stiffly its joints turn it, and whether it has only one.
    stiffnesses: Vec<f64>,
    has_one: Vec<bool>,
}

impl AwakeJoints {
    pub fn gather(&mut self, all: &Joints, bodies: &Bodies, awake: &[Slot]) {
        self.list.clear();
        if all.is_empty() {
            return;
        }
        self.slots.clear();
        self.last_velocities.resize(bodies.dynamic_slot_count(), Vec3::ZERO);
        self.slots.edit_words(all.slot_count().div_ceil(64), |words| {
            for &body in awake {
                self.last_velocities[body as usize] = bodies.motion(body).velocity.extend(bodies.motion(body).spin);
                all.of_body(body).for_each(|slot| words[slot as usize / 64] |= 1 << (slot % 64));
            }
        });
        self.slots.iter().for_each(|slot| {
            let [a, b] = all.bodies(slot);
            if (a == 0 || bodies.is_enabled(a)) && bodies.is_enabled(b) {
                let dynamic = |body: Slot| if bodies.is_dynamic(body) { body } else { 0 };
                self.list.push(AwakeJoint { slot, bodies: [dynamic(a), dynamic(b)] });
            }
        });
    }
}

/// Breaks the joint that is most overloaded, or all that are. Returns whether any has broken.
pub(super) fn break_overloaded(joints: &mut [JointOutcome], breaks_all: bool) -> bool {
    let mut overloaded = joints.iter_mut().filter(|joint| !joint.is_broken && joint.strain > 0.0).peekable();
    let any = overloaded.peek().is_some();
    if breaks_all {
        overloaded.for_each(|joint| joint.is_broken = true);
    } else if let Some(worst) = overloaded.max_by(|a, b| a.strain.total_cmp(&b.strain)) {
        worst.is_broken = true;
    }
    any
}
