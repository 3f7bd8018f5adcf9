//! The joints: a slab that issues their ids, and for each body a linked list of its own.

mod anchors;
mod joint;
mod joint_ref;
mod placed;

use crate::base::buffer::clone_in_place;
use crate::base::{JointId, Slot};
pub(crate) use anchors::Anchors;
pub(crate) use joint::Settings;
pub use joint::{Joint, JointKind};
pub use joint_ref::JointRef;
pub(crate) use placed::{JointState, MOST_ROWS, PlacedJoint};

/// One end of a joint: twice its slot, plus its side. No joint has slot 0, so 0 ends a list.
type End = u32;

#[derive(Clone, Copy)]
struct Entry {
    /// That of the joint that is in it, or that last was.
    version: u32,
    joint: Option<PlacedJoint>,
}

/// What a walk over the graph needs of a joint, apart from the rest so that it stays in the cache.
#[derive(Clone, Copy, Default)]
struct Node {
    /// By side. The world is 0, which is no body's slot.
    bodies: [Slot; 2],
    /// By side: the previous and the next end in that body's list.
    neighbors: [[End; 2]; 2],
}

/// No result depends on the order of a body's list.
#[derive(Default)]
pub(crate) struct Joints {
    /// Both from slot 1 on.
    entries: Vec<Entry>,
    nodes: Vec<Node>,
    /// The last one is filled first.
    vacant: Vec<u32>,
    /// By body: the first end in its list. It ends at the highest body that has had a joint.
    heads: Vec<End>,
}
clone_in_place!(Joints { entries, nodes, vacant, heads });

impl Joints {
    pub fn len(&self) -> usize {
        self.entries.len() - self.vacant.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, id: JointId) -> Option<&PlacedJoint> {
        let entry = self.entries.get((id.slot() as usize).wrapping_sub(1))?;
        entry.joint.as_ref().filter(|_| entry.version == id.version())
    }

    /// The joint's bodies must stay as they are.
    pub fn get_mut(&mut self, id: JointId) -> Option<&mut PlacedJoint> {
        let entry = self.entries.get_mut((id.slot() as usize).wrapping_sub(1))?;
        entry.joint.as_mut().filter(|_| entry.version == id.version())
    }

    /// Returns the joint in a slot, with its id.
    #[inline]
    pub fn at(&self, slot: u32) -> Option<(JointId, &PlacedJoint)> {
        let entry = &self.entries[slot as usize - 1];
        Some((JointId::new(slot, entry.version), entry.joint.as_ref()?))
    }

    pub fn set_state(&mut self, slot: u32, state: JointState) {
        self.entries[slot as usize - 1].joint.iter_mut().for_each(|joint| joint.state = state);
    }

    /// Yields the joints in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (JointId, &PlacedJoint)> + Clone {
        (1..=self.entries.len() as u32).filter_map(|slot| self.at(slot))
    }

    /// The joints' bodies must stay as they are.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut PlacedJoint> {
        self.entries.iter_mut().filter_map(|entry| entry.joint.as_mut())
    }

    /// Yields the slots of a body's joints, in any order.
    #[inline]
    pub fn of_body(&self, body: Slot) -> impl Iterator<Item = u32> {
        let some = |end: End| (end != 0).then_some(end);
        let first = self.heads.get(body as usize).copied().and_then(some);
        std::iter::successors(first, move |&end| some(self.nodes[end as usize / 2 - 1].neighbors[end as usize % 2][1]))
            .map(|end| end / 2)
    }

    /// Yields the bodies at both ends of each of a body's joints, itself among them.
    pub fn joined_to(&self, body: Slot) -> impl Iterator<Item = Slot> {
        self.of_body(body).flat_map(|slot| self.bodies(slot)).filter(|&body| body != 0)
    }

    /// Returns the bodies of the joint in a slot. The first of a target joint is 0.
    #[inline]
    pub fn bodies(&self, slot: u32) -> [Slot; 2] {
        self.nodes[slot as usize - 1].bodies
    }

    #[inline]
    pub fn has_one(&self, body: Slot) -> bool {
        self.of_body(body).take(2).count() == 1
    }

    /// Returns one more than the highest slot ever used.
    pub fn slot_count(&self) -> usize {
        self.entries.len() + 1
    }

    /// Yields the last id of each empty slot, in the order in which they were emptied.
    pub fn vacated(&self) -> impl Iterator<Item = JointId> {
        self.vacant.iter().map(|&slot| JointId::new(slot, self.entries[slot as usize - 1].version))
    }

    /// Returns a store in which each slot has had one of these versions, and only the `vacant` ones may be filled anew.
    #[cfg(feature = "serde")]
    pub fn with_versions(versions: &[u32], vacant: Vec<u32>) -> Self {
        let entries = versions.iter().map(|&version| Entry { version, joint: None });
        Self { entries: entries.collect(), nodes: vec![Node::default(); versions.len()], vacant, heads: Vec::new() }
    }

    pub fn insert(&mut self, joint: PlacedJoint) -> JointId {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry { version: u32::MAX, joint: None });
            self.nodes.push(Node::default());
            self.entries.len() as u32
        });
        let version = &mut self.entries[slot as usize - 1].version;
        *version = version.wrapping_add(2);
        let id = JointId::new(slot, *version);
        self.occupy(slot, joint);
        id
    }

    /// Puts a joint in an empty slot that is not listed as vacant.
    pub fn occupy(&mut self, slot: u32, joint: PlacedJoint) {
        self.entries[slot as usize - 1].joint = Some(joint);
        self.nodes[slot as usize - 1].bodies = [0, 1].map(|side| joint.body(side).unwrap_or(0));
        for (side, body) in joint.ends() {
            self.heads.resize(self.heads.len().max(body as usize + 1), 0);
            let end = 2 * slot + side as u32;
            let next = std::mem::replace(&mut self.heads[body as usize], end);
            *self.neighbors(end) = [0, next];
            if next != 0 {
                self.neighbors(next)[0] = end;
            }
        }
    }

    pub fn remove(&mut self, id: JointId) -> Option<PlacedJoint> {
        let joint = *self.get(id)?;
        self.entries[id.slot() as usize - 1].joint = None;
        self.vacant.push(id.slot());
        for (side, body) in joint.ends() {
            let [previous, next] = *self.neighbors(2 * id.slot() + side as u32);
            *if previous == 0 { &mut self.heads[body as usize] } else { &mut self.neighbors(previous)[1] } = next;
            if next != 0 {
                self.neighbors(next)[0] = previous;
            }
        }
        Some(joint)
    }

    fn neighbors(&mut self, end: End) -> &mut [End; 2] {
        &mut self.nodes[end as usize / 2 - 1].neighbors[end as usize % 2]
    }

    #[cfg(feature = "_instrument")]
    pub fn validate(&self, bodies: &crate::bodies::Bodies) {
        assert_eq!(self.iter().count(), self.len());
        let mut listed: Vec<_> =
            (0..self.heads.len() as Slot).flat_map(|body| self.of_body(body).map(move |slot| (slot, body))).collect();
        let mut ends: Vec<_> =
            self.iter().flat_map(|(id, joint)| joint.ends().map(move |(_, body)| (id.slot(), body))).collect();
        listed.sort_unstable();
        ends.sort_unstable();
        assert_eq!(listed, ends);
        for (id, joint) in self.iter() {
            assert!(joint.bodies.iter().all(|&body| bodies.find(body).is_ok()), "{id:?}");
            assert!(!joint.excludes_pair() || bodies.is_excluded(joint.slots()), "{id:?}");
        }
    }
}
