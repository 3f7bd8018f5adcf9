//! Adding bodies.

use jostle::{Body, Shape};
use pyo3::prelude::*;

use crate::rehearsal::Rehearsal;
use crate::table::{Arguments, Refusal, Row, unknown};
use crate::worlds::Worlds;

/// Gives a body the value in one column.
type Property = fn(Body, Row, usize) -> Result<Body, Refusal>;

/// Adds a body for each row, or none, and returns the first one's id.
///
/// The columns are the position, those that the `kind` of shape needs, and last one for each of `names`.
#[pyfunction]
pub fn add_bodies(
    py: Python<'_>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    kind: &str,
    names: Vec<String>,
) -> PyResult<u64> {
    let table = arguments.table(worlds)?;
    let (shape, shape_columns) = shape_maker(kind)?;
    let properties = names.iter().map(|name| property(name)).collect::<Result<Vec<_>, _>>()?;
    let describe = |row: Row| {
        let body = Body::new(shape(row)?).at(row.vector(0));
        let mut columns = properties.iter().zip(1 + shape_columns..);
        columns.try_fold(body, |body, (property, column)| property(body, row, column))
    };
    worlds.run(py, table.len(), || {
        // Only `insert` checks a body, and removing it again would leave a trace in the real world.
        let mut rehearsal = Rehearsal::default();
        let mut first = None;
        worlds.edit_after_check(
            &table,
            |state, row| {
                let world = rehearsal.like(state)?;
                let key = world.insert(describe(row)?)?;
                world.remove(key);
                Ok(())
            },
            |state, row| {
                first.get_or_insert(state.bodies.next());
                state.insert(describe(row)?).map(drop)
            },
        )?;
        Ok(first.unwrap_or(0))
    })
}

type ShapeMaker = fn(Row) -> Result<Shape, Refusal>;

/// Also returns how many columns it reads.
fn shape_maker(kind: &str) -> Result<(ShapeMaker, usize), Refusal> {
    Ok(match kind {
        "circle" => (|row| Ok(Shape::circle(row.real(1))?), 1),
        "rect" => (|row| Ok(Shape::rect(row.vector(1))?), 1),
        "capsule" => (capsule, 2),
        "shape" => (|row| Ok(row.shape(1).clone()), 1),
        _ => return Err(unknown(kind)),
    })
}

fn capsule(row: Row) -> Result<Shape, Refusal> {
    let length = row.real(1);
    if !(0.0..=jostle::narrow::MAX_LENGTH).contains(&length) {
        return Err(Refusal(format!("length is {length:?}; it must be from 0 to 1e9")));
    }
    Ok(Shape::capsule([-length / 2.0, 0.0], [length / 2.0, 0.0], row.real(2))?)
}

/// `mass` must come before `rigid` and `fixed`.
fn property(name: &str) -> Result<Property, Refusal> {
    Ok(match name {
        "angle" => |body, row, at| Ok(body.with_angle(row.real(at))),
        "velocity" => |body, row, at| Ok(body.with_velocity(row.vector(at))),
        "spin" => |body, row, at| Ok(body.with_spin(row.real(at))),
        "mass" => |body, row, at| Ok(with_some(body, row.finite(at, "mass")?, Body::dynamic)),
        "rigid" => |body, row, at| match (row.flag(at), body.mass()) {
            (true, Some(mass)) => Ok(body.rigid(mass)),
            (true, None) => Err(RIGID_NEEDS_MASS.into()),
            (false, _) => Ok(body),
        },
        "fixed" => |body, row, at| match (row.flag(at), body.mass()) {
            (true, Some(_)) => Err(FIXED_WITH_MASS.into()),
            (true, None) => Ok(body.fixed()),
            (false, _) => Ok(body),
        },
        "sensor" => |body, row, at| Ok(if row.flag(at) { body.sensor() } else { body }),
        "swept" => |body, row, at| Ok(if row.flag(at) { body.swept() } else { body }),
        "layers" => |body, row, at| {
            let mask = body.mask();
            Ok(body.with_layers(row.bits(at), mask))
        },
        "mask" => |body, row, at| {
            let layers = body.member();
            Ok(body.with_layers(layers, row.bits(at)))
        },
        "group" => |body, row, at| Ok(body.with_group(row.index(at, "group")?)),
        "one_way" => |body, row, at| Ok(with_some(body, row.direction(at), Body::with_one_way)),
        "restitution" => |body, row, at| Ok(body.with_restitution(row.real(at))),
        "friction" => |body, row, at| Ok(body.with_friction(row.real(at))),
        "inertia" => |body, row, at| Ok(with_some(body, row.finite(at, "inertia")?, Body::with_inertia)),
        "center_of_mass" => |body, row, at| Ok(body.with_center_of_mass(row.vector(at))),
        "damping" => |body, row, at| {
            let (_, angular) = body.damping();
            Ok(body.with_damping(row.real(at), angular))
        },
        "angular_damping" => |body, row, at| {
            let (linear, _) = body.damping();
            Ok(body.with_damping(linear, row.real(at)))
        },
        "gravity_scale" => |body, row, at| Ok(body.with_gravity_scale(row.real(at))),
        "rolling_resistance" => |body, row, at| Ok(body.with_rolling_resistance(row.real(at))),
        "surface_speed" => |body, row, at| Ok(body.with_surface_speed(row.real(at))),
        _ => return Err(unknown(name)),
    })
}

pub const FIXED_WITH_MASS: &str = "a fixed body cannot have a mass; give it inf, or do not fix it";
pub const RIGID_NEEDS_MASS: &str = "a rigid body needs a mass";

fn with_some<T>(body: Body, value: Option<T>, with: fn(Body, T) -> Body) -> Body {
    value.into_iter().fold(body, with)
}
