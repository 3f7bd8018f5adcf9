//! Walking a character.

use std::cell::Cell;

use glam::Vec2;

use super::World;
use crate::base::{BodyId, Error, Slot, slot_of};
use crate::mover::{self, Mover, MoverScratch, Slide, Surroundings};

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
        let translation = translation.into();
        if mover.carries() {
            self.scene.index_trails();
        }
        let scratch = &mut self.scratch.0.mover;
        let surroundings = Surroundings { scene: &self.scene, memory: &self.cache.movers, last_dt: self.last_dt };
        let slide = mover::slide(surroundings, id, translation, mover, scratch)?;
        let slot = slot_of(id);
        scratch.commit(&mut self.cache.movers, slot);
        self.set_position(id, slide.position())?;
        self.scene.restart_path_and_carry(slot);
        if mover.push() > 0.0 {
            mover::shove(&mut self.scene, &slide, translation, mover.push(), (self.last_dt, self.settings.gravity));
        }
        Ok(slide)
    }

    /// Returns what [`move_and_slide`](Self::move_and_slide) would, and changes nothing. It is refused in the same cases.
    ///
    /// ```
    /// # use jostle::{Body, Mover, Shape, World};
    /// let mut world = World::new();
    /// world.insert(Body::new(Shape::rect([1.0, 9.0])?).at([3.0, 0.0]).fixed())?;
    /// let player = world.insert(Body::new(Shape::circle(0.5)?))?;
    ///
    /// assert!(world.test_move(player, [5.0, 0.0], &Mover::top_down())?.on_wall());
    /// assert_eq!(world.body(player).unwrap().position().x, 0.0);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn test_move(&self, id: BodyId, translation: impl Into<Vec2>, mover: &Mover) -> Result<Slide, Error> {
        thread_local! {
            /// The world's own cannot be written through `&self`.
            static SCRATCH: Cell<MoverScratch> = Cell::default();
        }
        let surroundings = Surroundings { scene: &self.scene, memory: &self.cache.movers, last_dt: self.last_dt };
        // A thread that is ending may have dropped it.
        let mut scratch = SCRATCH.try_with(Cell::take).unwrap_or_default();
        let slide = mover::slide(surroundings, id, translation.into(), mover, &mut scratch);
        _ = SCRATCH.try_with(|kept| kept.set(scratch));
        slide
    }

    /// Tells the movers that a body and its descendants have been put somewhere with no path.
    pub(super) fn note_placed(&mut self, top: Slot) {
        let mut next = Some(top);
        while let Some(slot) = next {
            mover::note_placed(&mut self.scene, &mut self.cache.movers, &mut self.scratch.0.mover, slot);
            next = self.scene.forest().next_under(top, slot);
        }
    }
}
