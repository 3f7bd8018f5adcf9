//! Sorts a step's bodies, manifolds and joints into islands, and solves those on threads.

use glam::DVec3;

use super::body::{GROUND, SolverBody};
use super::collide::Live;
use super::contacts::Outcome;
use super::island::{IslandScratch, Members, Problem};
use super::joints::{AwakeJoint, AwakeJoints, JointOutcome};
use super::kernel::Edge;
use super::manifold::Manifold;
use super::partition::Partition;
use crate::base::buffer::{fit, refill};
use crate::base::{BitSet, Slot, StepContext, counting_sort, parallel_for};
use crate::bodies::Bodies;
use crate::joints::Joints;

/// A task takes whole islands until it has this many constraints, which take longer than waking a thread does.
const CONSTRAINTS_PER_TASK: u32 = 256;
/// Marks a slot that has no solver body.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Islands {
    /// Island by island, each starting with a ground of its own.
    bodies: Vec<SolverBody>,
    /// Island by island, each ending with those against the ground. The next two lists go with it.
    edges: Vec<Edge>,
    /// Which manifold each stands for.
    sources: Vec<u32>,
    outcomes: Vec<Outcome>,
    /// Island by island.
    joints: Vec<AwakeJoint>,
    joint_outcomes: Vec<JointOutcome>,
    /// By live manifold: its edge between members, and its run of `edge_starts` and then its place in `edges`.
    unsorted: Vec<(Edge, u32)>,
    /// By slot: the body's number in `members`, and then its place in `bodies`.
    numbers: Vec<u32>,
    /// The ground, and then each slot that has a constraint, in order of its first. Later, each one's number in its island.
    members: Vec<Slot>,
    /// The slots whose bodies have a correction.
    corrected: BitSet,
    partition: Partition,
    /// Where each island starts in `bodies` and in `joints`, and where the last ends.
    body_starts: Vec<u32>,
    joint_starts: Vec<u32>,
    /// The same in `edges`, with the start of each island's grounded ones in between.
    edge_starts: Vec<u32>,
    /// Each task's last island, plus one.
    task_ends: Vec<usize>,
    threads: Vec<IslandScratch>,
}

/// What some islands in a row write to.
struct Share<'a> {
    bodies: &'a mut [SolverBody],
    outcomes: &'a mut [Outcome],
    joints: &'a mut [JointOutcome],
}

impl<'a> Share<'a> {
    fn split_off(&mut self, [bodies, outcomes, joints]: [u32; 3]) -> Self {
        Self {
            bodies: self.bodies.split_off_mut(..bodies as usize).unwrap_or_default(),
            outcomes: self.outcomes.split_off_mut(..outcomes as usize).unwrap_or_default(),
            joints: self.joints.split_off_mut(..joints as usize).unwrap_or_default(),
        }
    }
}

impl Islands {
    pub fn clear(&mut self) {
        self.bodies.drain(..).filter(|body| body.slot != 0).for_each(|body| self.numbers[body.slot as usize] = NONE);
        self.corrected.clear();
        self.unsorted.clear();
        self.joints.clear();
    }

    /// Yields every body that has a constraint.
    pub fn bodies(&self) -> impl Iterator<Item = &SolverBody> {
        self.bodies.iter().filter(|body| body.inverse_mass > 0.0)
    }

    #[inline]
    pub fn body(&self, slot: Slot) -> Option<&SolverBody> {
        self.bodies.get(*self.numbers.get(slot as usize)? as usize)
    }

    #[inline]
    pub fn correction(&self, slot: Slot) -> DVec3 {
        let body = if self.corrected.contains(slot) { self.body(slot) } else { None };
        body.map_or(DVec3::ZERO, |body| body.correction)
    }

    /// Yields each live manifold's outcome.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.unsorted.iter().map(|&(_, place)| &self.outcomes[place as usize])
    }

    /// Yields each joint's slot and outcome.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (u32, &JointOutcome)> {
        self.joints.iter().map(|joint| joint.slot).zip(&self.joint_outcomes)
    }

    pub fn solve(
        &mut self,
        scene: &Bodies,
        (manifolds, live): (&[Manifold], &[Live]),
        (all_joints, awake): (&Joints, &mut AwakeJoints),
        step: &StepContext,
    ) {
        let AwakeJoints { list: joints, last_velocities, .. } = awake;
        if live.is_empty() && joints.is_empty() {
            return;
        }
        self.connect(scene, live, joints);
        self.sort(live, joints);

        let Self { body_starts, edge_starts, joint_starts, edges, sources, task_ends, .. } = self;
        let sizes = |first: usize, end: usize| {
            let edges = edge_starts[2 * end] - edge_starts[2 * first];
            [body_starts[end] - body_starts[first], edges, joint_starts[end] - joint_starts[first]]
        };
        let mut rest =
            Share { bodies: &mut self.bodies, outcomes: &mut self.outcomes, joints: &mut self.joint_outcomes };
        let mut next = 0;
        let tasks = task_ends.iter().map(|&end| {
            let first = std::mem::replace(&mut next, end);
            (first..end, rest.split_off(sizes(first, end)))
        });
        parallel_for(&mut self.threads, tasks, true, |scratch, (islands, mut share)| {
            for island in islands {
                let [first, grounded, end] = [0, 1, 2].map(|run| edge_starts[2 * island + run] as usize);
                let members = Members {
                    edges: &edges[first..end],
                    first_grounded: grounded - first,
                    sources: &sources[first..end],
                    manifolds,
                    joints: &self.joints[joint_starts[island] as usize..joint_starts[island + 1] as usize],
                    all_joints,
                    last_velocities,
                };
                let Share { bodies, outcomes, joints } = share.split_off(sizes(island, island + 1));
                scratch.solve(&mut Problem { scene, step, members, bodies, outcomes, joint_outcomes: joints });
            }
        });
        self.corrected.edit_words(self.numbers.len().div_ceil(64), |words| {
            for SolverBody { slot, correction, .. } in &self.bodies {
                words[*slot as usize / 64] |= u64::from(*slot != 0 && *correction != DVec3::ZERO) << (slot % 64);
            }
        });
    }

    /// Numbers the dynamic bodies, and joins those that share a constraint.
    fn connect(&mut self, bodies: &Bodies, live: &[Live], joints: &mut [AwakeJoint]) {
        self.numbers.resize(self.numbers.len().max(bodies.dynamic_slot_count()), NONE);
        let Self { numbers, members, partition, .. } = self;
        partition.clear();
        partition.push();
        refill(members, 1, 0);
        let mut connect = |slots: [Slot; 2]| {
            let mut member = |slot: Slot| match numbers.get_mut(slot as usize) {
                Some(&mut number) if number != NONE => number,
                Some(number) if bodies.is_dynamic(slot) => {
                    members.push(slot);
                    *number = partition.push();
                    *number
                }
                _ => GROUND,
            };
            let [a, b] = [member(slots[0]), member(slots[1])];
            if a != GROUND && b != GROUND {
                partition.join(a, b);
            }
            [a, b]
        };
        fit(&mut self.unsorted, live.len());
        for (Live { edge, .. }, unsorted) in live.iter().zip(&mut self.unsorted) {
            unsorted.0 = Edge { bodies: connect(edge.bodies), ..*edge };
        }
        for joint in joints {
            // No body has slot 0.
            joint.bodies = connect(joint.bodies);
        }
    }

    /// Gives the bodies and the constraints their places, and cuts the islands into tasks.
    fn sort(&mut self, live: &[Live], joints: &[AwakeJoint]) {
        // The ground is in a set of its own, the first.
        let (sets, sets_of_members) = self.partition.number_sets();
        let count = sets - 1;
        let island = |[a, b]: [u32; 2]| sets_of_members[a.max(b) as usize] as usize - 1;
        refill(&mut self.body_starts, count + 1, 0);
        sets_of_members[1..].iter().for_each(|&set| self.body_starts[set as usize] += 1);
        let mut total = 0;
        for start in &mut self.body_starts[1..] {
            total += std::mem::replace(start, total) + 1;
        }
        // Until all have their places, each island's start is one further on in the list, and this counts its members.
        refill(&mut self.joint_starts, count + 1, 0);
        self.bodies.resize(total as usize, SolverBody::default());
        for (member, &set) in self.members.iter_mut().zip(sets_of_members).skip(1) {
            let taken = &mut self.joint_starts[set as usize];
            *taken += 1;
            let place = self.body_starts[set as usize] + *taken;
            self.numbers[*member as usize] = place;
            self.bodies[place as usize].slot = std::mem::replace(member, *taken);
        }
        self.body_starts.remove(0);
        self.body_starts.push(total);
        let local = |[a, b]: [u32; 2]| [self.members[a as usize], self.members[b as usize]];

        refill(&mut self.edge_starts, 2 * count + 1, 0);
        let ends = &mut self.edge_starts[1..];
        for (edge, run) in &mut self.unsorted {
            *run = 2 * island(edge.bodies) as u32 + u32::from(edge.bodies.contains(&GROUND));
            ends[*run as usize] += 1;
        }
        let mut total = 0;
        ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
        fit(&mut self.edges, self.unsorted.len());
        fit(&mut self.sources, self.unsorted.len());
        fit(&mut self.outcomes, self.unsorted.len());
        for (live, (edge, place)) in live.iter().zip(&mut self.unsorted) {
            let end = &mut ends[*place as usize];
            *place = std::mem::replace(end, *end + 1);
            self.edges[*place as usize] = Edge { bodies: local(edge.bodies), ..*edge };
            self.sources[*place as usize] = live.manifold;
        }

        self.joints.resize(joints.len(), AwakeJoint::default());
        refill(&mut self.joint_outcomes, joints.len(), JointOutcome::default());
        counting_sort([joints.iter().copied()], |joint| island(joint.bodies), &mut self.joint_starts, &mut self.joints);
        self.joints.iter_mut().for_each(|joint| joint.bodies = local(joint.bodies));

        self.task_ends.clear();
        let mut taken = 0;
        for end in 1..=count {
            let constraints = self.edge_starts[2 * end] + self.joint_starts[end];
            if constraints - taken >= CONSTRAINTS_PER_TASK || end == count {
                taken = constraints;
                self.task_ends.push(end);
            }
        }
    }
}
