//! Queries. The arguments of each start with its choice of bodies: a mask, whether only solids count, and the exceptions.

use jostle::{BodyId, CastHit, Query, Vec2};
use wasm_bindgen::prelude::*;

use crate::bulk::at_index;
use crate::column::Found;
use crate::error::Result;
use crate::id::Id;
use crate::shape::cached;
use crate::wire::{List, Mask, Reader, Write, ray, words};
use crate::world::World;

impl World {
    fn query<'a>(&self, arguments: &'a [f64]) -> (Query<'_>, Reader<'a>) {
        let mut reader = Reader::new(arguments);
        let mut query = self.0.query();
        if let Some(Mask(mask)) = reader.read() {
            query = query.mask(mask);
        }
        if reader.read() {
            query = query.solid();
        }
        let exceptions = (0..reader.read::<usize>()).filter_map(|_| BodyId::find(&self.0, reader.read()));
        (exceptions.fold(query, Query::except), reader)
    }
}

#[wasm_bindgen]
impl World {
    pub fn at_point(&self, arguments: &[f64]) -> Vec<f64> {
        let (query, mut reader) = self.query(arguments);
        words(List(query.at_point(reader.read::<Vec2>())))
    }

    pub fn overlapping(&self, shape: usize, arguments: &[f64]) -> Result<Vec<f64>> {
        let (query, mut reader) = self.query(arguments);
        Ok(words(List(query.overlapping(&cached(shape)?, reader.read()))))
    }

    pub fn ray(&self, arguments: &[f64]) -> Result<Vec<f64>> {
        let (query, mut reader) = self.query(arguments);
        Ok(words(query.ray(reader.ray()?)))
    }

    pub fn ray_all(&self, arguments: &[f64]) -> Result<Vec<f64>> {
        let (query, mut reader) = self.query(arguments);
        Ok(words(List(query.ray_all(reader.ray()?))))
    }

    pub fn cast(&self, shape: usize, arguments: &[f64]) -> Result<Vec<f64>> {
        let (query, mut reader) = self.query(arguments);
        Ok(words(query.cast(&cached(shape)?, reader.read(), reader.read::<Vec2>())))
    }

    pub fn cast_all(&self, shape: usize, arguments: &[f64]) -> Result<Vec<f64>> {
        let (query, mut reader) = self.query(arguments);
        Ok(words(List(query.cast_all(&cached(shape)?, reader.read(), reader.read::<Vec2>()))))
    }

    pub fn nearest(&self, arguments: &[f64]) -> Vec<f64> {
        let (query, mut reader) = self.query(arguments);
        let nearest = query.nearest(reader.read::<Vec2>(), reader.read());
        words(List(nearest.map(|near| (near.body(), near.tag(), near.distance()))))
    }

    pub fn rays(&self, arguments: &[f64], origins: &[f32], ends_or_directions: &[f32]) -> Result<Found> {
        let (query, mut reader) = self.query(arguments);
        let have_ends = reader.read();
        let rays = origins.as_chunks::<2>().0.iter().zip(ends_or_directions.as_chunks::<2>().0).enumerate();
        let rays = rays.map(|(index, (&origin, &other))| {
            ray(have_ends, origin.into(), other.into()).map_err(|error| at_index(index, error))
        });
        Ok(Found::new(query.rays(&rays.collect::<Result<Vec<_>>>()?)))
    }

    pub fn pairs_within(&self, arguments: &[f64]) -> Result<Found> {
        let (query, mut reader) = self.query(arguments);
        Ok(Found::new(query.pairs_within(reader.read())?))
    }
}

impl Write for CastHit {
    fn write(self, words: &mut Vec<f64>) {
        (self.body(), self.tag()).write(words);
        (self.distance(), self.point(), self.normal(), self.started_inside(), self.part()).write(words);
    }
}
