//! Many bodies in one call. `ts/world.ts` has checked that the arrays' lengths go together.

use jostle::{BodyId, BodyRef, Vec2};
use wasm_bindgen::prelude::*;

use crate::body::Draft;
use crate::error::{Error, Result};
use crate::id::{Id, is_possible};
use crate::shape::cached;
use crate::world::World;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Bulk {
    Positions,
    Velocities,
    Angles,
}

#[wasm_bindgen]
impl World {
    pub fn ids(&self) -> Vec<f64> {
        self.0.bodies().map(|body| body.id().number()).collect()
    }

    /// A column that is empty leaves its property as the options have it.
    pub fn insert_many(
        &mut self,
        shape: usize,
        options: &[f64],
        positions: &[f32],
        velocities: &[f32],
        angles: &[f32],
        tags: &[f64],
    ) -> Result<Vec<f64>> {
        let template = Draft::new(cached(shape)?, options)?;
        let drafts = positions.as_chunks::<2>().0.iter().enumerate().map(|(index, &position)| {
            let mut draft = template.clone();
            draft.body = draft.body.at(position);
            if let Some(&velocity) = velocities.as_chunks::<2>().0.get(index) {
                draft.body = draft.body.with_velocity(velocity);
            }
            if let Some(&angle) = angles.get(index) {
                draft.body = draft.body.with_angle(angle);
            }
            if let Some(&tag) = tags.get(index) {
                draft.body = draft.body.with_tag(tag as u64);
            }
            draft
        });
        // Removing bodies again after a refusal would change later ids, so each is first tried in a world of its own.
        let mut trial = jostle::World::new();
        trial.set_wrap_x(self.0.wrap_x())?;
        trial.set_wrap_y(self.0.wrap_y())?;
        for (index, draft) in drafts.clone().enumerate() {
            let id = draft.insert(&mut trial).map_err(|error| at_index(index, error))?;
            trial.remove(id);
        }
        drafts.map(|draft| Ok(draft.insert(&mut self.0)?.number())).collect()
    }

    pub fn read_bulk(&self, bulk: Bulk, ids: &[f64], out: &mut [f32]) -> Result<()> {
        match bulk {
            Bulk::Positions => self.gather(ids, out, |body| body.position().to_array()),
            Bulk::Velocities => self.gather(ids, out, |body| body.velocity().to_array()),
            Bulk::Angles => self.gather(ids, out, |body| [body.angle()]),
        }
    }

    pub fn write_bulk(&mut self, bulk: Bulk, numbers: &[f64], values: &[f32]) -> Result<()> {
        let vectors = values.as_chunks::<2>().0;
        let write = |world: &mut jostle::World, ids: &[BodyId]| match bulk {
            Bulk::Positions => world.set_positions_from(ids, vectors),
            Bulk::Velocities => world.set_velocities_from(ids, vectors),
            Bulk::Angles => world.set_angles_from(ids, values),
        };
        // Not `all`, whose early exit would keep the loop from being vectorized.
        if numbers.iter().fold(true, |all, &number| all & is_possible(number)) {
            let ids: Vec<_> = numbers.iter().map(|&number| BodyId::likeliest(number)).collect();
            if write(&mut self.0, &ids).is_ok() {
                return Ok(());
            }
        }
        let ids = numbers.iter().enumerate().map(|(index, &id)| self.id(id).map_err(|error| at_index(index, error)));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        write(&mut self.0, &ids).map_err(|error| match culprit(&error, values) {
            Some(index) => at_index(index, error.into()),
            None => error.into(),
        })
    }
}

impl World {
    fn gather<const N: usize>(&self, ids: &[f64], out: &mut [f32], read: impl Fn(BodyRef) -> [f32; N]) -> Result<()> {
        for (index, (value, &id)) in out.as_chunks_mut().0.iter_mut().zip(ids).enumerate() {
            *value = read(self.body(id).map_err(|error| at_index(index, error))?);
        }
        Ok(())
    }
}

/// Returns which body was given the value that an error names.
fn culprit(error: &jostle::Error, values: &[f32]) -> Option<usize> {
    let bits = |vector: Vec2| vector.to_array().map(f32::to_bits);
    match *error {
        jostle::Error::InvalidNumber { value, .. } => {
            values.iter().position(|given| given.to_bits() == value.to_bits())
        }
        jostle::Error::InvalidVector { value, .. } => {
            values.as_chunks::<2>().0.iter().position(|&given| bits(given.into()) == bits(value))
        }
        _ => None,
    }
}

pub fn at_index(index: usize, error: Error) -> Error {
    Error(format!("at index {index}: {}", error.0))
}
