//! Queries, a row for each. Column 0 holds the id of a body to leave out.

use jostle::{CastHit, Pose, Query, Ray, Vec2};
use pyo3::prelude::*;

use crate::arrays::{Array, NO_ID, column};
use crate::state::State;
use crate::table::{Arguments, Refusal, Row, Table};
use crate::worlds::Worlds;

/// Which bodies a query sees: the layers, and whether only solid ones.
#[derive(Clone, Copy, FromPyObject)]
pub struct Choice(Option<u64>, bool);

impl Choice {
    fn query(self, state: &State, excluded: i64) -> Query<'_> {
        let Self(mask, is_solid) = self;
        let query = state.world.query();
        let query = if is_solid { query.solid() } else { query };
        let query = mask.into_iter().fold(query, Query::mask);
        state.find_body(excluded).into_iter().fold(query, |query, body| query.except(body.id()))
    }
}

/// Returns all that a job appends, for each world in turn.
fn gather<T: Send>(
    py: Python<'_>,
    worlds: &Worlds,
    job: impl Fn(&State, usize, &mut Vec<T>) -> PyResult<()> + Sync,
) -> PyResult<Vec<T>> {
    py.detach(|| {
        let mut lists = worlds
            .map(|world, member| {
                let mut found = Vec::new();
                job(&member.read(), world, &mut found).map(|()| found)
            })
            .into_iter();
        let mut all = lists.next().transpose()?.unwrap_or_default();
        lists.try_for_each(|list| list.map(|list| all.extend(list)))?;
        Ok(all)
    })
}

/// Returns all that a job appends, for each row in turn.
fn ask<T: Send>(
    py: Python<'_>,
    worlds: &Worlds,
    table: &Table,
    choice: Choice,
    job: impl Fn(&State, Query, Row, &mut Vec<T>) -> Result<(), Refusal> + Sync,
) -> PyResult<Vec<T>> {
    gather(py, worlds, |state, world, found| {
        table.rows(world).try_for_each(|row| row.attempt(|row| job(state, choice.query(state, row.id(0)), row, found)))
    })
}

/// The columns are the position, the shape and its angle.
fn pose(row: Row) -> Result<Pose, Refusal> {
    Ok(Pose::new(row.point(1, "position")?, row.angle(3)?))
}

/// Returns rows, and the ids of the bodies that cover their points or overlap their shapes.
#[pyfunction]
pub fn covering<'py>(
    py: Python<'py>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    choice: Choice,
    has_shape: bool,
) -> PyResult<[Array<'py>; 2]> {
    let found = ask(py, worlds, &arguments.table(worlds)?, choice, |state, query, row, found| {
        let keys = if has_shape {
            query.overlapping(row.shape(2), pose(row)?)
        } else {
            query.at_point(row.point(1, "point")?)
        };
        let start = found.len();
        found.extend(keys.map(|key| [row.number() as i64, state.id_of(Some(key))]));
        found[start..].sort_unstable();
        Ok(())
    })?;
    Ok([column(py, &found, |item| item[0])?, column(py, &found, |item| item[1])?])
}

/// Returns places in a flat array with `count` for each row, and the ids and distances to put there.
#[pyfunction]
pub fn nearest<'py>(
    py: Python<'py>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    choice: Choice,
    count: usize,
) -> PyResult<[Array<'py>; 3]> {
    let found = ask(py, worlds, &arguments.table(worlds)?, choice, |_, query, row, found| {
        found.extend((row.number() * count..).zip(query.nearest(row.point(1, "point")?, count)));
        Ok(())
    })?;
    Ok([
        column(py, &found, |(place, _)| *place as i64)?,
        column(py, &found, |(_, nearby)| nearby.tag() as i64)?,
        column(py, &found, |(_, nearby)| nearby.distance())?,
    ])
}

/// The columns are the origin, the direction and the length.
fn ray(row: Row) -> Result<Ray, Refusal> {
    let origin = row.vector(1);
    let endless = Ray::new(origin, row.vector(2))?;
    match row.double(3) {
        f64::INFINITY => Ok(endless),
        length if length >= 0.0 => {
            let [x, y] = row.doubles(2);
            let scale = length / (x * x + y * y).sqrt();
            let end = [f64::from(origin.x) + x * scale, f64::from(origin.y) + y * scale];
            // Only an end beyond the range of coordinates is refused, and nothing lies past that.
            Ok(Ray::between(origin, end.map(|coordinate| coordinate as f32)).unwrap_or(endless))
        }
        length => Err(Refusal(format!("length is {length:?}; it must be 0 or more"))),
    }
}

/// Returns ids, distances, points, normals, parts, and whether each started inside.
fn hit_arrays<'py, I>(py: Python<'py>, items: &[I], hit: fn(&I) -> Option<CastHit>) -> PyResult<[Array<'py>; 6]> {
    Ok([
        column(py, items, |item| hit(item).map_or(NO_ID, |hit| hit.tag() as i64))?,
        column(py, items, |item| hit(item).map_or(f32::INFINITY, |hit| hit.distance()))?,
        column(py, items, |item| hit(item).map_or(Vec2::NAN, |hit| hit.point()))?,
        column(py, items, |item| hit(item).map_or(Vec2::NAN, |hit| hit.normal()))?,
        column(py, items, |item| hit(item).map_or(NO_ID, |hit| hit.part().into()))?,
        column(py, items, |item| hit(item).is_some_and(|hit| hit.started_inside()))?,
    ])
}

/// The columns are those of a [`ray`], or those of a [`pose`] and then the translation.
#[pyfunction]
pub fn first_hits<'py>(
    py: Python<'py>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    choice: Choice,
    has_shape: bool,
) -> PyResult<[Array<'py>; 6]> {
    let table = arguments.table(worlds)?;
    let hits = if has_shape {
        ask(py, worlds, &table, choice, |_, query, row, hits| {
            hits.push(query.cast(row.shape(2), pose(row)?, row.point(4, "translation")?));
            Ok(())
        })
    } else {
        gather(py, worlds, |state, world, hits| cast_rays(state, &table, world, choice, hits))
    }?;
    hit_arrays(py, &hits, |hit| *hit)
}

/// Rays that leave out the same body go in one batch, in which those from one origin share a search.
fn cast_rays(
    state: &State,
    table: &Table,
    world: usize,
    choice: Choice,
    hits: &mut Vec<Option<CastHit>>,
) -> PyResult<()> {
    let mut rows = table.rows(world).peekable();
    let mut rays = Vec::new();
    hits.reserve(rows.len());
    while let Some(excluded) = rows.peek().map(|row| row.id(0)) {
        rays.clear();
        while let Some(row) = rows.next_if(|row| row.id(0) == excluded) {
            rays.push(row.attempt(ray)?);
        }
        hits.extend(choice.query(state, excluded).rays(&rays));
    }
    Ok(())
}

/// Is [`first_hits`] for every body on the way, with the row of each hit.
#[pyfunction]
pub fn all_hits<'py>(
    py: Python<'py>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    choice: Choice,
    has_shape: bool,
) -> PyResult<(Array<'py>, [Array<'py>; 6])> {
    let found = ask(py, worlds, &arguments.table(worlds)?, choice, |_, query, row, found| {
        let hits = match has_shape {
            true => query.cast_all(row.shape(2), pose(row)?, row.point(4, "translation")?),
            false => query.ray_all(ray(row)?),
        };
        found.extend(hits.map(|hit| (row.number() as i64, hit)));
        Ok(())
    })?;
    Ok((column(py, &found, |(row, _)| *row)?, hit_arrays(py, &found, |(_, hit)| Some(*hit))?))
}

/// Returns the pairs, in a batch after their worlds, and their distances and offsets.
#[pyfunction]
pub fn pairs_within<'py>(py: Python<'py>, worlds: &Worlds, choice: Choice, distance: f32) -> PyResult<[Array<'py>; 3]> {
    let found = gather(py, worlds, |state, world, found| {
        let pairs = choice.query(state, NO_ID).pairs_within(distance).map_err(Refusal::from)?;
        found.extend(pairs.map(|pair| {
            let [a, b] = pair.tags().map(|tag| tag as i64);
            let (ids, offset) = if a < b { ([a, b], pair.offset()) } else { ([b, a], -pair.offset()) };
            (ids, pair.distance(), offset, world as u32)
        }));
        if state.notes.is_shuffled {
            found.sort_by_key(|pair| pair.0);
        }
        Ok(())
    })?;
    let pairs = match worlds.batch_size() {
        Some(_) => column(py, &found, |&([a, b], .., world)| [world.into(), a, b]),
        None => column(py, &found, |pair| pair.0),
    };
    Ok([pairs?, column(py, &found, |pair| pair.1)?, column(py, &found, |pair| pair.2)?])
}

/// The columns are the two points.
#[pyfunction]
pub fn offsets<'py>(py: Python<'py>, worlds: &Worlds, arguments: Arguments<'_>) -> PyResult<Array<'py>> {
    let table = arguments.table(worlds)?;
    worlds.array(py, &table, |state, row| Ok(state.world.offset(row.point(0, "start")?, row.point(1, "end")?)))
}
