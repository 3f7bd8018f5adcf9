//! The character mover. The arguments are the translation, a velocity to slide, `up`, and then the mover's options.

use jostle::{Mover, Slide, SlideHit, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::wire::{List, Mask, Reader, Write, keys, words};
use crate::world::World;

keys!(MoverOption: MaxSlope, StepHeight, Snap, Skin, DropThrough, Carry, Mask, Push);

#[wasm_bindgen]
impl World {
    pub fn move_and_slide(&mut self, id: f64, arguments: &[f64]) -> Result<Vec<f64>> {
        let reader = &mut Reader::new(arguments);
        let [translation, velocity]: [Vec2; 2] = reader.read();
        Ok(report(&self.0.move_and_slide(self.id(id)?, translation, &read_mover(reader))?, velocity))
    }

    pub fn test_move(&self, id: f64, arguments: &[f64]) -> Result<Vec<f64>> {
        let reader = &mut Reader::new(arguments);
        let [translation, velocity]: [Vec2; 2] = reader.read();
        Ok(report(&self.0.test_move(self.id(id)?, translation, &read_mover(reader))?, velocity))
    }
}

fn read_mover(reader: &mut Reader) -> Mover {
    let mut mover = reader.read::<Option<Vec2>>().map_or_else(Mover::top_down, Mover::new);
    while let Some(option) = reader.key() {
        mover = match option {
            MoverOption::MaxSlope => mover.with_max_slope(reader.read()),
            MoverOption::StepHeight => mover.with_step_height(reader.read()),
            MoverOption::Snap => mover.with_snap(reader.read()),
            MoverOption::Skin => mover.with_skin(reader.read()),
            MoverOption::DropThrough => mover.with_drop_through(reader.read()),
            MoverOption::Carry => mover.with_carry(reader.read()),
            MoverOption::Mask => mover.with_mask(reader.read::<Mask>().0),
            MoverOption::Push => mover.with_push(reader.read()),
        };
    }
    mover
}

fn report(slide: &Slide, velocity: Vec2) -> Vec<f64> {
    let motion = [slide.position(), slide.translation(), slide.slide_velocity(velocity)];
    let flags = [slide.on_floor(), slide.on_wall(), slide.on_ceiling(), slide.is_crushed()];
    let floor = (slide.floor_body(), slide.floor_normal(), slide.floor_velocity());
    words((motion, flags, floor, List(slide.hits().iter())))
}

impl Write for &SlideHit {
    fn write(self, words: &mut Vec<f64>) {
        (self.body(), self.tag(), self.part(), self.point(), self.normal()).write(words);
        [self.is_floor(), self.is_wall(), self.is_ceiling()].write(words);
    }
}
