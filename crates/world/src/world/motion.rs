//! Pushing a dynamic body, and walking a character.

use glam::Vec2;

use super::World;
use crate::base::error::check_vector;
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
        self.teleport(id, slide.position())?;
        Ok(slide)
    }

    /// Adds `impulse / mass` to a dynamic body's velocity. Any other body has no mass to divide by, and is left alone.
    ///
    /// For a steady force, apply `force * dt` before each step. An impulse is refused if it is not finite, or if the
    /// velocity would pass 1e9.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<Vec2>) -> Result<(), Error> {
        let (slot, impulse) = (self.scene.find(id)?, impulse.into());
        let refusal = |expected| Error::InvalidVector { name: "impulse", value: impulse, expected };
        if !impulse.is_finite() {
            return Err(refusal("finite"));
        }
        if let Some(mass) = self.scene.cold(slot).mass {
            let velocity = self.scene.motion(slot).velocity.as_dvec2() + impulse.as_dvec2() / f64::from(mass);
            let velocity = check_vector("velocity", velocity.as_vec2())
                .map_err(|_| refusal("small enough to leave the body's velocity within 1e9 on each axis"))?;
            self.scene.set_velocity(slot, velocity);
        }
        Ok(())
    }
}
