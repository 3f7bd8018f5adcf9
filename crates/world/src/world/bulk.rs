//! Setters for many bodies at once.

use glam::Vec2;

use super::World;
use crate::base::error::{check_angle, check_vector};
use crate::base::{BodyId, Error, slot_of};

/// Each changes all the bodies, or none if any id or value is refused, or if two slices differ in length. Of two values
/// for one id, the later stands.
impl World {
    /// Moves many bodies, as [`set_position`](Self::set_position) does, or none if any is refused. It may go through
    /// `moves` more than once.
    #[inline]
    pub fn set_positions<P: Into<Vec2>>(
        &mut self,
        moves: impl IntoIterator<Item = (BodyId, P), IntoIter: Clone>,
    ) -> Result<(), Error> {
        let moves = moves.into_iter().map(|(id, position)| (id, position.into()));
        if self.any_has_family(moves.clone().map(|(id, _)| id)) {
            return self.set_positions_in_turn(moves);
        }
        self.scene.set_positions(moves, &mut self.scratch.0.undo_log)
    }

    /// Moves each body to the position at the same index, or none if any is refused. It is quickest with the ids in order.
    ///
    /// ```
    /// # use jostle::{Body, Shape, World};
    /// let mut world = World::new();
    /// let ids = [world.insert(Body::new(Shape::point()))?, world.insert(Body::new(Shape::point()))?];
    /// world.set_positions_from(&ids, &[[1.0, 0.0], [2.0, 0.0]])?;
    /// assert_eq!(world.body(ids[1]).unwrap().position().x, 2.0);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn set_positions_from<P: Into<Vec2> + Copy>(&mut self, ids: &[BodyId], positions: &[P]) -> Result<(), Error> {
        check_lengths("positions", ids, positions)?;
        if self.any_has_family(ids.iter().copied()) {
            return self.set_positions_in_turn(ids.iter().zip(positions).map(|(&id, &position)| (id, position.into())));
        }
        self.scene.set_positions_from((ids, positions), self.settings.width, &mut self.scratch.0.undo_log)
    }

    /// Gives each body the velocity at the same index, or none if any is refused.
    pub fn set_velocities_from<V: Into<Vec2> + Copy>(&mut self, ids: &[BodyId], velocities: &[V]) -> Result<(), Error> {
        check_lengths("velocities", ids, velocities)?;
        for (&id, &velocity) in ids.iter().zip(velocities) {
            self.scene.find(id)?;
            check_vector("velocity", velocity.into())?;
        }
        ids.iter().zip(velocities).try_for_each(|(&id, &velocity)| self.set_velocity(id, velocity))
    }

    /// Turns each body to the angle at the same index, in radians, or none if any is refused.
    pub fn set_angles_from(&mut self, ids: &[BodyId], radians: &[f32]) -> Result<(), Error> {
        check_lengths("angles", ids, radians)?;
        for (&id, &angle) in ids.iter().zip(radians) {
            self.scene.find(id)?;
            check_angle(angle)?;
        }
        ids.iter().zip(radians).try_for_each(|(&id, &angle)| self.set_angle(id, angle))
    }

    #[inline]
    fn any_has_family(&self, mut ids: impl Iterator<Item = BodyId>) -> bool {
        !self.scene.forest().is_empty() && ids.any(|id| self.scene.forest().contains(slot_of(id)))
    }

    /// A move takes other bodies along, so it cannot be taken back, and the order of the moves matters.
    #[inline(never)]
    fn set_positions_in_turn(&mut self, mut moves: impl Iterator<Item = (BodyId, Vec2)> + Clone) -> Result<(), Error> {
        for (id, position) in moves.clone() {
            self.scene.find(id)?;
            check_vector("position", position)?;
        }
        moves.try_for_each(|(id, position)| self.set_position(id, position))
    }
}

fn check_lengths<T>(name: &'static str, ids: &[BodyId], values: &[T]) -> Result<(), Error> {
    let [ids, values] = [ids.len(), values.len()];
    if ids == values { Ok(()) } else { Err(Error::UnequalLengths { name, ids, values }) }
}
