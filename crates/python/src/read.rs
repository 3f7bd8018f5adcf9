//! Reading bodies. Column 0 holds their ids.

use jostle::{ShapeView, Vec2, draw};
use pyo3::prelude::*;

use crate::arrays::{Array, Output};
use crate::shape::Shape;
use crate::table::{Arguments, unknown};
use crate::worlds::Worlds;

#[pyfunction]
pub fn read_bodies<'py>(
    py: Python<'py>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    name: &str,
) -> PyResult<Array<'py>> {
    let table = arguments.table(worlds)?;
    macro_rules! read {
        (|$body:ident| $value:expr) => {
            worlds.array(py, &table, |state, row| state.body(row.id(0)).map(|$body| $value))
        };
    }
    match name {
        "exists" => worlds.array(py, &table, |state, row| Ok(state.find_body(row.id(0)).is_some())),
        "parent" => worlds.array(py, &table, |state, row| Ok(state.id_of(state.body(row.id(0))?.parent()))),
        "position" => read!(|body| body.position()),
        "angle" => read!(|body| body.angle()),
        "velocity" => read!(|body| body.velocity()),
        "spin" => read!(|body| body.spin()),
        "radius" => read!(|body| radius(body.shape())),
        "bounds" => read!(|body| corners(body.bounds())),
        "mass" => read!(|body| body.mass().unwrap_or(f32::INFINITY)),
        "rigid" => read!(|body| body.is_rigid()),
        "fixed" => read!(|body| body.is_fixed()),
        "sensor" => read!(|body| body.is_sensor()),
        "swept" => read!(|body| body.is_swept()),
        "enabled" => read!(|body| body.is_enabled()),
        "layers" => read!(|body| body.member() as i64),
        "mask" => read!(|body| body.mask() as i64),
        "group" => read!(|body| i64::from(body.group())),
        "one_way" => read!(|body| body.one_way().unwrap_or_default()),
        "restitution" => read!(|body| body.restitution()),
        "friction" => read!(|body| body.friction()),
        "inertia" => read!(|body| body.inertia().unwrap_or(f32::INFINITY)),
        "center_of_mass" => read!(|body| body.center_of_mass()),
        "damping" => read!(|body| body.damping().0),
        "angular_damping" => read!(|body| body.damping().1),
        "gravity_scale" => read!(|body| body.gravity_scale()),
        "rolling_resistance" => read!(|body| body.rolling_resistance()),
        "surface_speed" => read!(|body| body.surface_speed()),
        _ => Err(unknown(name).into()),
    }
}

#[pyfunction]
pub fn read_shapes(py: Python<'_>, worlds: &Worlds, arguments: Arguments<'_>) -> PyResult<Vec<Shape>> {
    let table = arguments.table(worlds)?;
    worlds
        .run(py, table.len(), || worlds.collect(&table, |state, row| Ok(Shape(state.body(row.id(0))?.shape().clone()))))
}

fn radius(shape: &jostle::Shape) -> f32 {
    match shape.view() {
        ShapeView::Circle { radius } | ShapeView::Capsule { radius, .. } => radius,
        _ => 0.0,
    }
}

fn corners(bounds: jostle::Bounds) -> [f32; 4] {
    [bounds.min().x, bounds.min().y, bounds.max().x, bounds.max().y]
}

/// Returns an array of points for each outline. A closed one ends with its first point.
#[pyfunction]
pub fn outlines<'py>(py: Python<'py>, worlds: &Worlds, arguments: Arguments<'_>) -> PyResult<Vec<Array<'py>>> {
    let table = arguments.table(worlds)?;
    let by_body = py.detach(|| {
        worlds.collect(&table, |state, row| {
            let body = state.body(row.id(0))?;
            let mut paths = Vec::new();
            draw::outlines(body.shape(), body.pose(), |outline| {
                let end = outline.points().first().filter(|_| outline.is_closed());
                paths.push(outline.points().iter().chain(end).copied().collect());
            });
            Ok(paths)
        })
    })?;
    by_body.into_iter().flatten().map(|path| Vec2::array(path, py)).collect()
}
