//! Changing and removing bodies, all or none. Column 0 holds their ids, and the values follow.

use std::collections::hash_map::{Entry, HashMap};

use jostle::{Body, BodyId, BodyRef, Error, Pose, Shape, ShapeView, World};
use pyo3::prelude::*;

use crate::add::{FIXED_WITH_MASS, RIGID_NEEDS_MASS};
use crate::rehearsal::Rehearsal;
use crate::state::State;
use crate::table::{Arguments, Refusal, Row, Table, unknown};
use crate::worlds::Worlds;

/// Adding less than half an ulp of the largest `f32` to a finite sum leaves it finite.
const HARMLESS_LOAD: f64 = 1e30;

#[pyfunction]
pub fn edit_bodies(py: Python<'_>, worlds: &Worlds, arguments: Arguments<'_>, name: &str) -> PyResult<()> {
    let table = arguments.table(worlds)?;
    worlds.run(py, table.len(), || {
        if name == "position" && set_positions_at_once(worlds, &table) {
            return Ok(());
        }
        let is_harmless = |&word: &u64| f64::from_bits(word).abs() < HARMLESS_LOAD;
        let may_overflow = matches!(name, "force" | "torque") && !table.words(1).iter().all(is_harmless);
        match (value_edit(name), body_edit(name)) {
            (Some(edit), _) if may_overflow => worlds.edit_or_roll_back(&table, on_row(edit)),
            (Some(edit), _) => worlds.edit_after_check(&table, try_on_any_body(edit), on_row(edit)),
            (_, Some(edit)) => worlds.edit_after_check(&table, try_on_copies(edit), on_row(edit)),
            _ => {
                let edit = relation_edit(name)?;
                worlds.edit_or_roll_back(&table, |state, row| edit(state, state.body(row.id(0))?.id(), row))
            }
        }
    })
}

fn on_row(edit: Edit) -> impl Fn(&mut State, Row) -> Result<(), Refusal> {
    move |state, row| {
        let key = state.body(row.id(0))?.id();
        edit(&mut state.world, key, row)
    }
}

fn try_on_any_body(edit: Edit) -> impl FnMut(&State, Row) -> Result<(), Refusal> {
    let mut rehearsal = Rehearsal::default();
    let mut stand_in = BodyId::default();
    move |state, row| {
        state.body(row.id(0))?;
        let world = rehearsal.any();
        if world.is_empty() {
            stand_in = world.insert(Body::new(Shape::point()))?;
        }
        edit(world, stand_in, row)
    }
}

/// A body that comes twice gets one copy, on which its edits add up.
fn try_on_copies(edit: Edit) -> impl FnMut(&State, Row) -> Result<(), Refusal> {
    let mut rehearsal = Rehearsal::default();
    let mut copies = HashMap::new();
    move |state, row| {
        // Rows come world by world, so no copy outlives its rehearsal.
        let world = rehearsal.like(state)?;
        let key = match copies.entry((row.world(), row.id(0))) {
            Entry::Occupied(copy) => *copy.get(),
            Entry::Vacant(place) => *place.insert(world.insert(state.body(row.id(0))?.to_body())?),
        };
        edit(world, key, row)
    }
}

/// The quick way for a lone world. If it returns false, nothing has changed, and the slow way finds the bad row.
fn set_positions_at_once(worlds: &Worlds, table: &Table) -> bool {
    if worlds.batch_size().is_some() {
        return false;
    }
    let State { world, bodies, .. } = &mut *worlds.first().write();
    let Some(keys) = bodies.get_all(table.words(0)) else { return false };
    let coordinates: Vec<f32> = table.words(1).iter().map(|&word| f64::from_bits(word) as f32).collect();
    world.set_positions_from(&keys, coordinates.as_chunks::<2>().0).is_ok()
}

type Edit = fn(&mut World, BodyId, Row) -> Result<(), Refusal>;

/// Returns an edit whose value alone decides whether it is refused, so that any body can try it out.
fn value_edit(name: &str) -> Option<Edit> {
    Some(match name {
        "position" => |world, key, row| Ok(world.set_position(key, row.vector(1))?),
        "teleport" => |world, key, row| Ok(world.teleport(key, row.vector(1))?),
        "angle" => |world, key, row| Ok(world.set_angle(key, row.real(1))?),
        "velocity" => |world, key, row| Ok(world.set_velocity(key, row.vector(1))?),
        "spin" => |world, key, row| Ok(world.set_spin(key, row.real(1))?),
        "enabled" => |world, key, row| Ok(world.set_enabled(key, row.flag(1))?),
        "layers" => |world, key, row| Ok(world.set_layers(key, row.bits(1), body(world, key)?.mask())?),
        "mask" => |world, key, row| Ok(world.set_layers(key, body(world, key)?.member(), row.bits(1))?),
        "group" => |world, key, row| Ok(world.set_group(key, row.index(1, "group")?)?),
        "one_way" => |world, key, row| Ok(world.set_one_way(key, row.direction(1))?),
        "restitution" => |world, key, row| Ok(world.set_restitution(key, row.real(1))?),
        "friction" => |world, key, row| Ok(world.set_friction(key, row.real(1))?),
        "inertia" => |world, key, row| Ok(world.set_inertia(key, row.finite(1, "inertia")?)?),
        "center_of_mass" => |world, key, row| Ok(world.set_center_of_mass(key, row.vector(1))?),
        "damping" => |world, key, row| Ok(world.set_damping(key, row.real(1), body(world, key)?.damping().1)?),
        "angular_damping" => {
            |world, key, row| Ok(world.set_damping(key, body(world, key)?.damping().0, row.real(1))?)
        }
        "gravity_scale" => |world, key, row| Ok(world.set_gravity_scale(key, row.real(1))?),
        "rolling_resistance" => |world, key, row| Ok(world.set_rolling_resistance(key, row.real(1))?),
        "surface_speed" => |world, key, row| Ok(world.set_surface_speed(key, row.real(1))?),
        "force" => |world, key, row| Ok(world.apply_force(key, row.vector(1))?),
        "torque" => |world, key, row| Ok(world.apply_torque(key, row.real(1))?),
        "detach" => |world, key, _| Ok(world.detach(key)?),
        _ => return None,
    })
}

/// Returns an edit that may be refused for what the body is, so that a copy of the body can try it out.
fn body_edit(name: &str) -> Option<Edit> {
    Some(match name {
        "shape" => |world, key, row| Ok(world.set_shape(key, row.shape(1).clone())?),
        "radius" => set_radius,
        "rigid" => |world, key, row| match (row.flag(1), body(world, key)?.mass()) {
            (true, None) => Err(RIGID_NEEDS_MASS.into()),
            (is_rigid, _) => Ok(world.set_rigid(key, is_rigid)?),
        },
        // jostle would drop the mass, and freeing the body again would not bring it back.
        "fixed" => |world, key, row| match (row.flag(1), body(world, key)?.mass()) {
            (true, Some(_)) => Err(FIXED_WITH_MASS.into()),
            (is_fixed, _) => Ok(world.set_fixed(key, is_fixed)?),
        },
        "swept" => |world, key, row| Ok(world.set_swept(key, row.flag(1))?),
        "impulse" => |world, key, row| Ok(world.apply_impulse(key, row.vector(1))?),
        "impulse_at" => |world, key, row| Ok(world.apply_impulse_at(key, row.vector(1), row.vector(2))?),
        "tile" => |world, key, row| {
            let cell = [row.index(2, "column")?, row.index(1, "row")?];
            Ok(world.set_tile(key, cell, crate::shape::tile(row.id(3))?)?)
        },
        _ => return None,
    })
}

type RelationEdit = fn(&mut State, BodyId, Row) -> Result<(), Refusal>;

/// Returns an edit that may be refused for what the body is tied to, so that only the real world can tell.
fn relation_edit(name: &str) -> Result<RelationEdit, Refusal> {
    Ok(match name {
        "mass" => |state, key, row| match (row.finite(1, "mass")?, body(&state.world, key)?.is_fixed()) {
            (Some(_), true) => Err(FIXED_WITH_MASS.into()),
            (mass, _) => Ok(state.world.set_mass(key, mass)?),
        },
        "sensor" => |state, key, row| Ok(state.world.set_sensor(key, row.flag(1))?),
        "attach" => |state, key, row| {
            let parent = state.body(row.id(1))?.id();
            Ok(state.world.attach(key, parent, Pose::new(row.vector(2), row.real(3)))?)
        },
        "ignore" => |state, key, row| {
            let other = state.body(row.id(1))?.id();
            Ok(state.world.set_pair_ignored(key, other, row.flag(2))?)
        },
        _ => return Err(unknown(name)),
    })
}

fn set_radius(world: &mut World, key: BodyId, row: Row) -> Result<(), Refusal> {
    let shape = match body(world, key)?.shape().view() {
        ShapeView::Circle { .. } => Shape::circle(row.real(1))?,
        ShapeView::Capsule { a, b, .. } => Shape::capsule(a, b, row.real(1))?,
        _ => return Err("only a circle or a capsule has a radius".into()),
    };
    Ok(world.set_shape(key, shape)?)
}

fn body(world: &World, key: BodyId) -> Result<BodyRef<'_>, Error> {
    world.body(key).ok_or(Error::StaleId(key))
}

/// An id may come more than once, as those from a frame's pairs do.
#[pyfunction]
pub fn remove_bodies(py: Python<'_>, worlds: &Worlds, arguments: Arguments<'_>) -> PyResult<()> {
    let table = arguments.table(worlds)?;
    let check = |state: &State, row: Row| state.body(row.id(0)).map(drop);
    worlds.run(py, table.len(), || {
        worlds.edit_after_check(&table, check, |state, row| match state.body(row.id(0)).map(|body| body.id()) {
            Ok(key) => {
                state.world.remove(key);
                Ok(())
            }
            Err(_) if table.len() > 1 => Ok(()),
            Err(refusal) => Err(refusal),
        })
    })
}
