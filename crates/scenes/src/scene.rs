//! A scene from frame to frame.

use crate::layout::{self, DASH, TREMBLE, WALK};
use crate::steering::Goal;
use crate::{DT, Item, Kind, Random};
use std::f32::consts::TAU;

/// What the last [`Scene::advance`] did, as ascending indices into [`Scene::items`].
///
/// An item is in at most one of `moved`, `teleported` and `replaced`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Items that travelled to a new position.
    pub moved: Vec<u32>,
    /// Items with a new angle.
    pub turned: Vec<u32>,
    /// Items that jumped to a new position.
    pub teleported: Vec<u32>,
    /// Items that were removed, each with a new body of the same form and layers inserted under its index.
    pub replaced: Vec<u32>,
}

/// Items and the rule that moves them.
#[derive(Clone, Debug)]
pub struct Scene {
    kind: Kind,
    items: Vec<Item>,
    positions: Vec<[f32; 2]>,
    /// One for each item in `agents`; otherwise empty.
    goals: Vec<Goal>,
    changes: Changes,
    random: Random,
}

impl Scene {
    /// Builds the first frame, with `count` items in no spatial order.
    pub fn new(kind: Kind, count: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let items = layout::items(kind, count, &mut random);
        let agents = if kind == Kind::Agents { &items[..] } else { &[] };
        let goals = agents.iter().map(|agent| Goal::near(agent, &mut random)).collect();
        let positions = items.iter().map(|item| item.position).collect();
        Self { kind, items, positions, goals, changes: Changes::default(), random }
    }

    /// Returns which scene this is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Returns the items as they are now. Their number never changes.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Returns each item's position, in a column of its own as an entity-component system keeps them.
    pub fn positions(&self) -> &[[f32; 2]] {
        &self.positions
    }

    /// Returns what the last [`Self::advance`] did.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Moves on by one frame of [`DT`] seconds.
    pub fn advance(&mut self) {
        let Self { kind, items, positions, goals, changes: Changes { moved, turned, teleported, replaced }, random } =
            self;
        [&mut *moved, turned, teleported, replaced].into_iter().for_each(Vec::clear);
        for (index, item) in (0..).zip(items) {
            match kind {
                Kind::Churn if random.below(10) == 0 => {
                    (item.position, item.velocity) = (random.point(item.home), layout::velocity(random, WALK));
                    replaced.push(index);
                }
                Kind::Teleports if random.below(20) == 0 => {
                    item.position = random.point(item.home);
                    teleported.push(index);
                }
                Kind::Erratic => {
                    dash(item, DASH, random);
                    moved.push(index);
                }
                Kind::Jitter => {
                    dash(item, TREMBLE, random);
                    moved.push(index);
                }
                Kind::Agents => {
                    goals[index as usize].steer(item, random);
                    travel(item);
                    moved.push(index);
                }
                _ if item.moves() => {
                    travel(item);
                    moved.push(index);
                }
                _ => {}
            }
            positions[index as usize] = item.position;
            if item.spin != 0.0 {
                item.angle = (item.angle + item.spin * DT) % TAU;
                turned.push(index);
            }
        }
    }
}

/// Follows the item's velocity, and turns it back once it has left its home.
fn travel(item: &mut Item) {
    for axis in 0..2 {
        item.position[axis] += item.velocity[axis] * DT;
        if item.position[axis] < item.home.min[axis] {
            item.velocity[axis] = item.velocity[axis].abs();
        } else if item.position[axis] > item.home.max[axis] {
            item.velocity[axis] = -item.velocity[axis].abs();
        }
    }
}

/// Jumps in a new direction, but not along an axis on which that would leave the item's home.
fn dash(item: &mut Item, top_speed: f32, random: &mut Random) {
    item.velocity = layout::velocity(random, top_speed);
    for axis in 0..2 {
        let next = item.position[axis] + item.velocity[axis] * DT;
        if (item.home.min[axis]..=item.home.max[axis]).contains(&next) {
            item.position[axis] = next;
        }
    }
}
