//! Moving a character: as far as it can go, and then along what stopped it.

mod clear;
mod footing;
mod platforms;
mod push;
mod scout;
mod settings;
mod slide;
mod stance;
mod walk;

use glam::Vec2;
use jostle_narrow::internal::{has_area, only_part};

use crate::error::check_vector;
use crate::surface::SurfaceBuffer;
use crate::{BodyId, Error, World};
pub(crate) use platforms::Platforms;
#[cfg(feature = "serde")]
pub(crate) use platforms::Sighting;
use scout::Scout;
pub use settings::Mover;
pub use slide::{Slide, SlideHit};
use walk::Walk;

/// The buffers that moves reuse.
#[derive(Default)]
pub(crate) struct MoverBench {
    surface: SurfaceBuffer,
    planes: Vec<push::Plane>,
}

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
        let (bodies, slot) = (&self.bodies, self.bodies.find(id)?);
        let translation = check_vector("translation", translation.into())?;
        check_vector("position plus translation", bodies.position(slot) + translation)?;
        mover.check()?;
        let part = only_part(bodies.shape(slot), bodies.pose(slot))
            .filter(|_| has_area(bodies.shape(slot)))
            .ok_or(Error::UnsuitableShape { role: "a mover", expected: "give it one convex shape with area" })?;

        let MoverBench { surface, planes } = &mut self.workshop.0.mover;
        let scout = Scout::new(bodies, (slot, part), translation, mover, std::mem::take(surface));
        let mut walk = Walk::new(scout, mover, planes, bodies.position(slot));
        let slide = walk.run(translation, |met| self.platforms.approach(bodies, id, met));
        self.platforms.record(bodies, id, walk.scout.surface().one_way_slots());
        *surface = walk.scout.into_buffer();

        self.teleport(id, slide.position())?;
        Ok(slide)
    }
}
