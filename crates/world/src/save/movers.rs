//! The movers' tables in the memory section: sightings, stances, the last step's paths, and the bodies placed since.

use super::frame::check_unit;
use super::id::{Issued, SavedId};
use super::memory::{rows, saved_ids};
use super::{Fault, check_order};
use crate::base::error::{check_angle, check_not_negative, check_number, check_vector};
use crate::base::{Error, slot_of};
use crate::contacts::cache::{Footing, MoverMemory, Ride, Sighting, Stance};
use crate::world::World;

/// The world must have its bodies.
pub(super) fn load(
    world: &mut World,
    [sightings, stances, paths, placed]: [&Vec<u32>; 4],
    issued: &Issued,
) -> Result<(), Fault> {
    let sightings = rows("sightings", sightings)?.iter().map(|&[a, b, c, d, x, y, cos, sin]| {
        sighting(saved_ids([a, b, c, d])?, [floats([x, y]), floats([cos, sin])], issued)
    });
    let stances = rows("stances", stances)?.iter().map(|row| stance(row, issued));
    world.cache.movers =
        memory_of(&sightings.collect::<Result<Vec<_>, _>>()?, &stances.collect::<Result<Vec<_>, _>>()?)?;

    let paths = rows("last paths", paths)?.iter().map(|&[slot, x, y, angle]| {
        Ok((slot, (check_vector("last path's start", floats([x, y]).into())?, check_angle(f32::from_bits(angle))?)))
    });
    let paths = paths.collect::<Result<Vec<_>, Error>>().map_err(text)?;
    check_order("last paths", paths.iter().map(|path| path.0))?;
    check_order("placed bodies", placed.iter())?;
    let mut slots = paths.iter().map(|path| &path.0).chain(placed);
    if let Some(slot) = slots.find(|&&slot| !world.scene.sets.occupied.contains(slot)) {
        return Err(format!("slot {slot} is empty, so it can neither have a last path nor have been placed"));
    }
    world.scene.restore_last_paths(&paths, placed);
    Ok(())
}

/// Refuses entries that are out of order, or that give one slot two movers.
pub(super) fn memory_of(sightings: &[Sighting], stances: &[Stance]) -> Result<MoverMemory, Fault> {
    check_order("sightings", sightings.iter().map(|seen| (slot_of(seen.mover), seen.platform)))?;
    check_order("stances", stances.iter().map(|stance| slot_of(stance.mover)))?;
    let movers = sightings.chunk_by(|a, b| a.mover == b.mover).map(|own| slot_of(own[0].mover));
    check_order("the movers with sightings", movers)?;
    Ok(MoverMemory::from_entries(sightings, stances))
}

pub(super) fn sighting(
    ids: [SavedId; 2],
    [position, rotation]: [[f32; 2]; 2],
    issued: &Issued,
) -> Result<Sighting, Fault> {
    if ids[0].slot == ids[1].slot {
        return Err(format!("the mover {} cannot have seen a body in its own slot", ids[0]));
    }
    Ok(Sighting {
        mover: issued.check(ids[0])?,
        platform: issued.check(ids[1])?,
        position: check_vector("position", position.into()).map_err(text)?,
        rotation: check_unit("rotation", rotation).map_err(text)?,
    })
}

fn stance(&[slot, version, x, y, is_crushed, ref rest @ ..]: &[u32; 18], issued: &Issued) -> Result<Stance, Fault> {
    let [floor, floor_version, normal_x, normal_y, reach, along_x, along_y, ride @ ..] = *rest;
    let [kind, low, high, elapsed, remainder @ ..] = ride;
    let [reach, elapsed] = floats([reach, elapsed]);
    let footing = match floor {
        0 => None,
        _ => Some(Footing {
            floor: issued.check([floor, floor_version].try_into()?)?,
            normal: check_unit("floor normal", floats([normal_x, normal_y])).map_err(text)?,
            reach: check_number("reach", reach, reach.is_finite(), "finite").map_err(text)?,
            velocity: check_vector("floor velocity", floats([along_x, along_y]).into()).map_err(text)?,
        }),
    };
    let ride = match kind {
        0 => None,
        1 | 2 => Some(Ride {
            mask: (kind == 2).then_some(u64::from(high) << 32 | u64::from(low)),
            elapsed: check_not_negative("time since a move", elapsed).map_err(text)?,
            remainder: check_vector("remainder", floats(remainder).into()).map_err(text)?,
        }),
        _ => return Err(format!("there is no ride of kind {kind}")),
    };
    Ok(Stance {
        mover: issued.check([slot, version].try_into()?)?,
        position: check_vector("stance's position", floats([x, y]).into()).map_err(text)?,
        is_crushed: is_crushed != 0,
        footing,
        ride,
    })
}

fn floats(words: [u32; 2]) -> [f32; 2] {
    words.map(f32::from_bits)
}

fn text(error: Error) -> Fault {
    error.to_string()
}
