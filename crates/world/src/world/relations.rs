//! Attaching bodies, disabling them, and ignoring pairs.

use jostle_narrow::Pose;

use super::World;
use crate::base::{BodyId, Error};
use crate::bodies::LocalPose;
use crate::mover;

impl World {
    /// Puts a body at a pose in another's coordinates, and keeps it there whatever moves that parent.
    ///
    /// No two bodies of one family are a pair. The child's own velocity and spin move nothing, and moving or turning it
    /// changes its pose on the parent. It has no path from where it was, unless it already had this parent.
    ///
    /// It is refused if it would make a cycle, if the child is dynamic, or if a body that is no sensor would follow a
    /// dynamic one.
    ///
    /// ```
    /// # use jostle::{Body, Pose, Shape, World};
    /// let mut world = World::new();
    /// let knight = world.insert(Body::new(Shape::circle(0.5)?))?;
    /// let sword = world.insert(Body::new(Shape::rect([1.5, 0.1])?).sensor())?;
    /// world.attach(sword, knight, Pose::new([1.0, 0.0], 0.0))?;
    ///
    /// world.set_position(knight, [5.0, 2.0])?;
    /// assert_eq!(world.body(sword).unwrap().position().to_array(), [6.0, 2.0]);
    /// assert_eq!(world.step(0.0)?.contacts().len(), 0);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn attach(&mut self, child: BodyId, parent: BodyId, local_pose: Pose) -> Result<(), Error> {
        let child = self.scene.find(child)?;
        let parent = self.scene.find(parent)?;
        let local = LocalPose::new(local_pose.position(), local_pose.angle())?;
        self.scene.check_attachment(child, parent)?;
        let is_new = self.scene.forest().parent(child) != Some(parent);
        self.scene.attach(child, parent, local);
        if is_new {
            self.note_placed(child);
        }
        Ok(())
    }

    /// Leaves a body where it is, with its own children and no parent. One that has no parent is left alone.
    pub fn detach(&mut self, child: BodyId) -> Result<(), Error> {
        self.scene.detach(self.scene.find(child)?);
        Ok(())
    }

    /// Takes a body out of every frame, query and move, or puts it back. It keeps its id, and can still be edited.
    ///
    /// It stays where it is, or on its parent. The next step ends its contacts, and wakes what rested on it. Its children
    /// are not disabled with it. Once enabled again it has the velocity that it had, and no path behind it.
    pub fn set_enabled(&mut self, id: BodyId, enabled: bool) -> Result<(), Error> {
        let slot = self.scene.find(id)?;
        let comes_back = enabled && !self.scene.is_enabled(slot);
        self.scene.set_enabled(slot, enabled);
        if comes_back {
            mover::note_placed(&mut self.scene, &mut self.cache.movers, &mut self.scratch.0.mover, slot);
        }
        Ok(())
    }

    /// Has two bodies pass through each other unreported, or stops that. It lasts until either is removed.
    ///
    /// The order of the ids does not matter. It is refused if either is stale, or if they are the same.
    pub fn set_pair_ignored(&mut self, a: BodyId, b: BodyId, ignored: bool) -> Result<(), Error> {
        let slots = [self.scene.find(a)?, self.scene.find(b)?];
        if a == b {
            return Err(Error::UnsuitableBody { id: a, role: "both bodies of a pair", expected: "give two bodies" });
        }
        self.scene.set_ignored(slots, ignored);
        Ok(())
    }

    /// Returns what [`set_pair_ignored`](Self::set_pair_ignored) last set for a pair, or false if an id is stale.
    pub fn is_pair_ignored(&self, a: BodyId, b: BodyId) -> bool {
        let [Ok(a), Ok(b)] = [a, b].map(|id| self.scene.find(id)) else { return false };
        self.scene.excluded_pairs().reasons([a, b]).is_ignored
    }
}

#[cfg(test)]
mod tests {
    use jostle_narrow::Shape;

    use super::World;
    use crate::base::slot_of;
    use crate::bodies::Body;

    #[test]
    fn a_pair_counts_again_once_its_last_reason_has_gone() {
        let mut world = World::new();
        let ids = [(); 2].map(|()| world.insert(Body::new(Shape::circle(1.0).unwrap())).unwrap());
        let slots = ids.map(slot_of);
        let mut contacts_after = |edit: &dyn Fn(&mut World)| {
            edit(&mut world);
            world.validate();
            world.step(0.0).unwrap().contacts().len()
        };
        assert_eq!(contacts_after(&|world| world.scene.count_joint(slots, true)), 0);
        assert_eq!(contacts_after(&|world| world.scene.count_joint(slots, true)), 0);
        assert_eq!(contacts_after(&|world| world.scene.set_ignored(slots, false)), 0);
        assert_eq!(contacts_after(&|world| world.scene.count_joint(slots, false)), 0);
        assert_eq!(contacts_after(&|world| world.scene.set_ignored(slots, true)), 0);
        assert_eq!(contacts_after(&|world| world.scene.count_joint(slots, false)), 0);
        assert_eq!(contacts_after(&|world| world.scene.set_ignored(slots, false)), 1);

        world.scene.count_joint(slots, true);
        world.remove(ids[0]);
        world.scene.count_joint(slots, false);
        world.validate();
        assert!(world.scene.excluded_pairs().is_empty());
    }
}
