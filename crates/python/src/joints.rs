//! Adding, reading, changing and removing joints.

use jostle::{Body, BodyId, Joint, JointId, JointKind, JointRef, Shape, Vec2, World};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::rehearsal::Rehearsal;
use crate::state::State;
use crate::table::{Arguments, Refusal, Row, unknown};
use crate::worlds::Worlds;

/// Python knows a kind by its place here.
const KINDS: [JointKind; 6] = [
    JointKind::Revolute,
    JointKind::Prismatic,
    JointKind::Wheel,
    JointKind::Distance,
    JointKind::Weld,
    JointKind::Target,
];

/// `second` is the axis, or a distance joint's point on `b`.
fn describe(kind: JointKind, [a, b]: [BodyId; 2], point: Vec2, second: Vec2) -> Joint {
    match kind {
        JointKind::Prismatic => Joint::prismatic(a, b, point, second),
        JointKind::Wheel => Joint::wheel(a, b, point, second),
        JointKind::Distance => Joint::distance(a, b, point, second),
        JointKind::Weld => Joint::weld(a, b, point),
        JointKind::Target => Joint::target(a, point),
        _ => Joint::revolute(a, b, point),
    }
}

fn with_setting(joint: Joint, name: &str, row: Row, at: usize) -> Result<Joint, Refusal> {
    Ok(match name {
        "limits" => joint.with_limits(row.vector(at).x, row.vector(at).y),
        "motor" => joint.with_motor(row.vector(at).x, row.vector(at).y),
        "spring" => joint.with_spring(row.vector(at).x, row.vector(at).y),
        "break_force" => joint.with_break_force(row.real(at)),
        "contacts" => joint.with_contacts(row.flag(at)),
        _ => return Err(unknown(name)),
    })
}

/// Adds a joint for each row, or none, and returns the first one's id.
///
/// The columns are the two bodies, the two vectors of [`describe`], and then one for each of `names`.
#[pyfunction]
pub fn add_joints(
    py: Python<'_>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    kind: usize,
    names: Vec<String>,
) -> PyResult<u64> {
    let table = arguments.table(worlds)?;
    let kind = *KINDS.get(kind).ok_or_else(|| unknown("kind"))?;
    let mut first = None;
    worlds.run(py, table.len(), || {
        worlds.edit_or_roll_back(&table, |state, row| {
            let bodies = [state.body(row.id(0))?.id(), state.body(row.id(1))?.id()];
            let joint = describe(kind, bodies, row.vector(2), row.vector(3));
            let joint =
                names.iter().zip(4..).try_fold(joint, |joint, (name, at)| with_setting(joint, name, row, at))?;
            let key = state.world.insert_joint(joint)?;
            first.get_or_insert(state.joints.next());
            state.joints.push(key, |key| state.world.joint(key).is_some());
            Ok(())
        })
    })?;
    Ok(first.unwrap_or(0))
}

/// A setting that a joint lacks reads as NaN.
#[pyfunction]
pub fn read_joints<'py>(
    py: Python<'py>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    name: &str,
) -> PyResult<Array<'py>> {
    let table = arguments.table(worlds)?;
    macro_rules! read {
        (|$joint:ident| $value:expr) => {
            worlds.array(py, &table, |state, row| state.joint(row.id(0)).map(|$joint| $value))
        };
    }
    let or_nan = |pair: Option<(f32, f32)>| pair.map_or(Vec2::NAN, Vec2::from);
    match name {
        "exists" => worlds.array(py, &table, |state, row| Ok(state.find_joint(row.id(0)).is_some())),
        "pair" => worlds.array(py, &table, |state, row| {
            state.joint(row.id(0)).map(|joint| [joint.a(), joint.b()].map(|key| state.id_of(Some(key))))
        }),
        "kind" => read!(|joint| KINDS.iter().take_while(|&&kind| kind != joint.kind()).count() as i64),
        "point_a" => read!(|joint| joint.points()[0]),
        "point_b" => read!(|joint| joint.points()[1]),
        "angle" => read!(|joint| joint.angle()),
        "travel" => read!(|joint| joint.travel()),
        "length" => read!(|joint| joint.length()),
        "force" => read!(|joint| joint.force()),
        "torque" => read!(|joint| joint.torque()),
        "limits" => read!(|joint| or_nan(joint.limits())),
        "motor" => read!(|joint| or_nan(joint.motor())),
        "spring" => read!(|joint| or_nan(joint.spring())),
        "target" => read!(|joint| joint.target().unwrap_or(Vec2::NAN)),
        "break_force" => read!(|joint| joint.break_force()),
        "contacts" => read!(|joint| joint.has_contacts()),
        _ => Err(unknown(name).into()),
    }
}

fn edit(world: &mut World, key: JointId, name: &str, row: Row) -> Result<(), Refusal> {
    Ok(match name {
        "limits" => world.set_limits(key, row.vector(1).x, row.vector(1).y),
        "motor" => world.set_motor(key, row.vector(1).x, row.vector(1).y),
        "spring" => world.set_spring(key, row.vector(1).x, row.vector(1).y),
        "target" => world.set_target(key, row.vector(1)),
        "break_force" => world.set_break_force(key, row.real(1)),
        "contacts" => world.set_contacts(key, row.flag(1)),
        _ => return Err(unknown(name)),
    }?)
}

/// Returns a joint on which to try a setting out: only the value and the kind decide whether it is refused.
fn stand_in(world: &mut World, kind: JointKind) -> Result<JointId, Refusal> {
    if let Some(joint) = world.joints().find(|joint| joint.kind() == kind) {
        return Ok(joint.id());
    }
    let bodies = [world.insert(Body::new(Shape::point()))?, world.insert(Body::new(Shape::point()))?];
    Ok(world.insert_joint(describe(kind, bodies, Vec2::ZERO, Vec2::X))?)
}

/// Returns the row's joint, unless the row only writes back the NaN that a missing setting reads as.
fn joint_to_edit<'a>(state: &'a State, name: &str, row: Row) -> Result<Option<JointRef<'a>>, Refusal> {
    let joint = state.joint(row.id(0))?;
    let is_missing = match name {
        "limits" => joint.limits().is_none(),
        "motor" => joint.motor().is_none(),
        "spring" => joint.spring().is_none(),
        "target" => joint.target().is_none(),
        _ => false,
    };
    Ok((!(is_missing && row.vector(1).is_nan_mask().all())).then_some(joint))
}

#[pyfunction]
pub fn edit_joints(py: Python<'_>, worlds: &Worlds, arguments: Arguments<'_>, name: &str) -> PyResult<()> {
    let table = arguments.table(worlds)?;
    worlds.run(py, table.len(), || {
        let mut rehearsal = Rehearsal::default();
        let check = |state: &State, row: Row| {
            let Some(joint) = joint_to_edit(state, name, row)? else { return Ok(()) };
            let key = stand_in(rehearsal.any(), joint.kind())?;
            edit(rehearsal.any(), key, name, row)
        };
        worlds.edit_after_check(&table, check, |state, row| {
            let key = joint_to_edit(state, name, row)?.map(|joint| joint.id());
            key.map_or(Ok(()), |key| edit(&mut state.world, key, name, row))
        })
    })
}

/// An id may come more than once.
#[pyfunction]
pub fn remove_joints(py: Python<'_>, worlds: &Worlds, arguments: Arguments<'_>) -> PyResult<()> {
    let table = arguments.table(worlds)?;
    let check = |state: &State, row: Row| state.joint(row.id(0)).map(drop);
    worlds.run(py, table.len(), || {
        worlds.edit_after_check(&table, check, |state, row| match state.joint(row.id(0)).map(|joint| joint.id()) {
            Ok(key) => {
                state.world.remove_joint(key);
                Ok(())
            }
            Err(_) if table.len() > 1 => Ok(()),
            Err(refusal) => Err(refusal),
        })
    })
}
