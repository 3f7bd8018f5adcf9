//! Rays, casts and overlaps, by entity.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Vec2};
use jostle::{BodyId, BodyRef, Query, Ray};
use smallvec::SmallVec;

use crate::collider::Collider;
use crate::placement::pose_of;
use crate::world::{JostleWorld, Label, Role};

/// A choice of colliders to ask questions of, from [`JostleWorld::query`]. One query can answer any number of them.
///
/// It starts with every collider, sensors included. A question with a bad value finds nothing.
#[must_use]
pub struct ColliderQuery<'w> {
    jostle: &'w JostleWorld,
    all: Query<'w>,
    except: SmallVec<[Entity; 2]>,
    is_solid: bool,
    filters: Vec<Box<dyn Fn(Entity) -> bool + 'w>>,
}

/// Where a ray or a cast shape meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The collider that was hit.
    pub collider: Entity,
    /// The body that it is a part of, which may be the same entity.
    pub body: Entity,
    /// How far the ray or the shape traveled.
    pub distance: f32,
    /// Where they meet.
    pub point: Vec2,
    /// The unit direction out of the collider.
    pub normal: Vec2,
    /// Whether they overlapped before moving.
    pub started_inside: bool,
    /// Which part was hit: a compound's as given, a polyline's segment, `row * columns + column` of a grid, or 0.
    pub part: u32,
}

/// Two colliders that are near each other, from [`ColliderQuery::pairs_within`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbors {
    /// One collider.
    pub collider1: Entity,
    /// The other.
    pub collider2: Entity,
    /// The gap between their surfaces, which is negative if they overlap.
    pub distance: f32,
    /// The shortest vector from the first's origin to the second's.
    pub offset: Vec2,
}

type Keep<'a> = &'a dyn Fn(BodyRef<'_>) -> bool;

impl<'w> ColliderQuery<'w> {
    pub(crate) fn new(jostle: &'w JostleWorld) -> Self {
        Self { jostle, all: jostle.world.query(), except: SmallVec::new(), is_solid: false, filters: Vec::new() }
    }

    /// Keeps the colliders whose `memberships` share a bit with `mask`. It is the quickest way to choose.
    pub fn mask(mut self, mask: u64) -> Self {
        self.all = self.all.mask(mask);
        self
    }

    /// Leaves out a collider, or all of a body's. Call it once for each.
    pub fn except(mut self, entity: Entity) -> Self {
        self.except.push(entity);
        self
    }

    /// Leaves out sensors, and has rays and casts pass a one-way collider unless they come at the side that blocks.
    pub fn solid(mut self) -> Self {
        self.is_solid = true;
        self
    }

    /// Keeps the colliders for which `keep` returns true.
    pub fn filter(mut self, keep: impl Fn(Entity) -> bool + 'w) -> Self {
        self.filters.push(Box::new(keep));
        self
    }

    /// Yields the colliders that cover a point. A boundary counts.
    pub fn at_point<P: Into<Vec2>>(&self, point: P) -> impl Iterator<Item = Entity> + use<'w, P> {
        self.entities(self.still().at_point(point))
    }

    /// Yields the colliders that overlap a shape at a position or an `Isometry2d`. Those that only touch it do not.
    pub fn overlapping<I: Into<Isometry2d>>(
        &self,
        shape: &Collider,
        at: I,
    ) -> impl Iterator<Item = Entity> + use<'w, I> {
        let found = shape.shape().ok().map(|shape| self.still().overlapping(shape, pose_of(at.into())));
        self.entities(found.into_iter().flatten())
    }

    /// Yields the `count` colliders whose surfaces are nearest to a point, nearest first, each with its distance.
    pub fn nearest<P: Into<Vec2>>(&self, point: P, count: usize) -> impl Iterator<Item = (Entity, f32)> + use<'w, P> {
        let jostle = self.jostle;
        self.still().nearest(point, count).filter_map(|near| Some((jostle.entity(near.body())?, near.distance())))
    }

    /// Yields each pair of these colliders that could collide and whose gap is below a distance, once.
    ///
    /// It is refused if the distance is not finite, or if there are more such pairs than the world's `max_pairs`.
    pub fn pairs_within(&self, distance: f32) -> Result<impl Iterator<Item = Neighbors> + use<'w>, jostle::Error> {
        let jostle = self.jostle;
        Ok(self.still().pairs_within(distance)?.filter_map(|pair| {
            Some(Neighbors {
                collider1: jostle.entity(pair.a())?,
                collider2: jostle.entity(pair.b())?,
                distance: pair.distance(),
                offset: pair.offset(),
            })
        }))
    }

    /// Returns the first collider that a ray meets within a distance, which may be infinite.
    ///
    /// The length of `direction` does not matter. A ray from inside a collider hits it at 0, so leave out your own.
    pub fn ray(&self, origin: impl Into<Vec2>, direction: impl Into<Vec2>, max_distance: f32) -> Option<CastHit> {
        let ray = ray(origin.into(), direction.into(), max_distance)?;
        self.hits(|query, keep| query.filter(keep).ray(ray)).next().filter(|hit| hit.distance <= max_distance)
    }

    /// Yields where a ray first meets each collider, nearest first.
    pub fn ray_all<P: Into<Vec2>, V: Into<Vec2>>(
        &self,
        origin: P,
        direction: V,
        max_distance: f32,
    ) -> impl Iterator<Item = CastHit> + use<'w, P, V> {
        let hits = ray(origin.into(), direction.into(), max_distance)
            .map(|ray| self.hits(|query, keep| query.filter(keep).ray_all(ray)));
        hits.into_iter().flatten().filter(move |hit| hit.distance <= max_distance)
    }

    /// Returns the first collider that a shape runs into, as it moves without turning from a position or an `Isometry2d`.
    pub fn cast(&self, shape: &Collider, from: impl Into<Isometry2d>, translation: impl Into<Vec2>) -> Option<CastHit> {
        let shape = shape.shape().ok()?;
        let pose = pose_of(from.into());
        let translation = translation.into();
        self.hits(|query, keep| query.filter(keep).cast(shape, pose, translation)).next()
    }

    /// Yields where a shape first runs into each collider, nearest first.
    pub fn cast_all<I: Into<Isometry2d>, V: Into<Vec2>>(
        &self,
        shape: &Collider,
        from: I,
        translation: V,
    ) -> impl Iterator<Item = CastHit> + use<'w, I, V> {
        let pose = pose_of(from.into());
        let translation = translation.into();
        let cast = |shape| self.hits(|query, keep| query.filter(keep).cast_all(shape, pose, translation));
        shape.shape().ok().map(cast).into_iter().flatten()
    }

    fn label(&self, body: BodyRef<'_>) -> Option<Label> {
        self.jostle.shown_label(body.id()).filter(|label| {
            !self.except.iter().any(|&entity| entity == label.collider || entity == label.body)
                && (!self.is_solid || !body.is_sensor() || label.role == Role::Part)
                && self.filters.iter().all(|keep| keep(label.collider))
        })
    }

    /// Returns the world's query for a question that has no direction.
    fn still(&self) -> Query<'w, impl Fn(BodyRef<'_>) -> bool> {
        self.all.clone().filter(|body| self.label(body).is_some())
    }

    fn entities<I: Iterator<Item = BodyId>>(&self, ids: I) -> impl Iterator<Item = Entity> + use<'w, I> {
        let jostle = self.jostle;
        ids.filter_map(|id| jostle.entity(id))
    }

    /// Asks a question that has a direction. Only the world's `solid` knows the one-way rule, but it takes the parts of
    /// hulls for sensors, so those are asked apart.
    fn hits<I>(&self, ask: impl Fn(Query<'w>, Keep<'_>) -> I) -> smallvec::IntoIter<[CastHit; 4]>
    where
        I: IntoIterator<Item = jostle::CastHit>,
    {
        let first = if self.is_solid { self.all.clone().solid() } else { self.all.clone() };
        let first = ask(first, &|body| self.label(body).is_some());
        let parts = (self.is_solid && self.jostle.has_parts)
            .then(|| ask(self.all.clone(), &|body| self.label(body).is_some_and(|label| label.role == Role::Part)));
        let hits = first.into_iter().chain(parts.into_iter().flatten()).filter_map(|hit| self.hit_from(hit));
        let mut hits: SmallVec<_> = hits.collect();
        hits.sort_by(|a: &CastHit, b| a.distance.total_cmp(&b.distance));
        hits.into_iter()
    }

    fn hit_from(&self, hit: jostle::CastHit) -> Option<CastHit> {
        let label = self.jostle.labels.get(hit.body())?;
        Some(CastHit {
            collider: label.collider,
            body: label.body,
            distance: hit.distance(),
            point: hit.point(),
            normal: hit.normal(),
            started_inside: hit.started_inside(),
            part: hit.part(),
        })
    }
}

/// Returns a ray that reaches at least this far. An end beyond the world's range, or lost to rounding, makes it endless.
fn ray(origin: Vec2, direction: Vec2, max_distance: f32) -> Option<Ray> {
    let endless = Ray::new(origin, direction).ok().filter(|_| max_distance >= 0.0)?;
    // Rounding the end point turns the ray, by about 1e-6 radians at this length.
    let length = (max_distance * 1.001).max(origin.abs().max_element() / 16.0);
    let ray = Ray::between(origin, origin + endless.direction() * length).ok();
    Some(ray.filter(|ray| ray.length() > 0.0).unwrap_or(endless))
}

impl fmt::Debug for ColliderQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColliderQuery")
            .field("except", &self.except)
            .field("is_solid", &self.is_solid)
            .finish_non_exhaustive()
    }
}
