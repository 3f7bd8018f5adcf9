//! Walking a character.

use glam::Vec2;

use super::World;
use crate::base::{BodyId, Error};
use crate::mover::{self, Mover, Slide};

impl World {
    /// Moves a body by `translation`, at once, sliding along whatever solid body it may meet. Sensors never block it.
    ///
    /// A body that starts in overlap is first pushed out. It ends a skin away from what it hit, so standing on a floor
    /// makes no contact. Its velocity is neither read nor changed, and its swept path restarts where it ends.
    ///
    /// It is refused if the id is stale, the shape is not convex or has no area, or a value is out of range.
    ///
    /// ```
    /// use jostle::{Body, Mover, Shape, World};
    ///
    /// let mut world = World::new();
    /// let ground = world.insert(Body::new(Shape::rect([20.0, 1.0])?).at([0.0, -0.5]).fixed())?;
    /// let player = world.insert(Body::new(Shape::circle(0.5)?).at([0.0, 2.0]))?;
    ///
    /// let slide = world.move_and_slide(player, [3.0, -5.0], &Mover::new([0.0, 1.0]))?;
    /// assert_eq!(slide.floor_body(), Some(ground));
    /// assert_eq!(slide.position().x, 3.0);
    /// assert_eq!(slide.slide_velocity([3.0, -5.0]).to_array(), [3.0, 0.0]);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn move_and_slide(&mut self, id: BodyId, translation: impl Into<Vec2>, mover: &Mover) -> Result<Slide, Error> {
        let request = (id, translation.into());
        let slide =
            mover::slide(&self.scene, request, mover, &mut self.cache.one_way_poses, &mut self.scratch.0.mover)?;
        self.set_position(id, slide.position())?;
        self.scene.restart_path_and_carry(self.scene.find(id)?);
        Ok(slide)
    }
}
