//! What the solver, the sweeps and the mover merely remember. A world that has lost it is still sound.
//!
//! It is tables of 32-bit words, with a version of its own. So a release that remembers other things can read past it,
//! even in a format that does not describe itself.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::id::{Issued, SavedId};
use super::{Fault, check_order, movers};
use crate::base::error::{check_angle, check_vector};
use crate::base::{BodyId, Slot};
use crate::bodies::{Bodies, Calm};
use crate::ccd::PATHS_END;
use crate::contacts::{AwakePairs, CachedContact, NearPair, SleepingIsland, Verdict};
use crate::solver::lull;
use crate::surface::responds;
use crate::world::World;
use crate::world::memory::Tables;

const VERSION: u32 = 1;
const VERDICTS: [Verdict; 3] = [Verdict::Undecided, Verdict::Blocks, Verdict::Passes];

/// [`World::write_memory`] lists the tables.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Memory", deny_unknown_fields)]
pub(super) struct SavedMemory {
    version: u32,
    tables: Vec<Vec<u32>>,
}

impl Tables for SavedMemory {
    fn add_table(&mut self, words: impl Iterator<Item = u32>) {
        self.tables.push(words.collect());
    }
}

impl SavedMemory {
    pub fn describe(world: &World) -> Self {
        let mut memory = Self { version: VERSION, tables: Vec::new() };
        world.write_memory(&mut memory);
        memory
    }

    /// The world must have its bodies and its frame.
    pub fn load(self, world: &mut World, issued: &Issued) -> Result<(), Fault> {
        if self.version != VERSION {
            start_from_frame(world);
            return Ok(());
        }
        let ([[calms, arrivals, sightings], [no_sleepers, near, contacts], islands @ .., [stances, paths, placed]], []) =
            self.tables.as_chunks()
        else {
            return Err("it must have six tables, three more for each sleeping island, and three for the movers".into());
        };
        if !no_sleepers.is_empty() {
            return Err("the group of the bodies that are awake lists sleepers".into());
        }
        for (number, [bodies, near, contacts]) in (1..).zip(islands) {
            load_island(world, bodies, [near, contacts], issued)
                .map_err(|fault| format!("island {number}: {fault}"))?;
        }
        world.cache.awake = load_pairs([near, contacts], issued)?;
        check_groups(world)?;

        for &[slot, x, y, angle, steps] in rows("calm bodies", calms)? {
            let position = check_vector("calm position", Vec2::from([x, y].map(f32::from_bits)));
            let calm = position.and_then(|position| Ok((position, check_angle(f32::from_bits(angle))?)));
            let (position, angle) = calm.map_err(|error| error.to_string())?;
            let steps = steps.try_into().ok().filter(|_| world.scene.sets.awake.contains(slot));
            let steps = steps.ok_or_else(|| format!("slot {slot} cannot have been calm for that long"))?;
            world.scene.activity_mut().set_calm(slot, Calm { position, angle, steps });
        }
        for &row in rows("arrivals", arrivals)? {
            let [body, target] = saved_ids(row)?;
            world.cache.arrivals.push([issued.check(body)?, issued.check(target)?]);
        }
        check_order("arrivals", world.cache.arrivals.iter())?;
        movers::load(world, [sightings, stances, paths, placed], issued)
    }
}

/// Remembers what the frame tells: that the bodies in contact are near, and which paths ended on a surface.
fn start_from_frame(world: &mut World) {
    let cache = &mut world.cache;
    let near =
        cache.frame.contacts().map(|contact| NearPair { ids: [contact.a(), contact.b()], ..NearPair::default() });
    cache.awake.near.extend(near.filter(|pair| pair.slots().into_iter().any(|slot| world.scene.is_dynamic(slot))));
    cache.arrivals.extend(cache.frame.hits().filter(|hit| hit.fraction() >= PATHS_END).map(|hit| hit.ids));
    cache.arrivals.sort_unstable();
    cache.arrivals.dedup();
}

fn load_island(world: &mut World, bodies: &[Slot], pairs: [&Vec<u32>; 2], issued: &Issued) -> Result<(), Fault> {
    check_order("sleepers", bodies.iter())?;
    let can_sleep = |&slot: &Slot| world.scene.sets.awake.contains(slot) && !world.scene.motion(slot).is_moving();
    if bodies.is_empty() || !bodies.iter().all(can_sleep) {
        return Err("it needs bodies, each of them dynamic, still, and in no other island".into());
    }
    let AwakePairs { near, contacts } = load_pairs(pairs, issued)?;
    lull(
        &mut world.scene,
        &world.joints,
        &mut world.cache,
        SleepingIsland { bodies, near: &near, contacts: &contacts },
    );
    Ok(())
}

fn load_pairs([near, contacts]: [&Vec<u32>; 2], issued: &Issued) -> Result<AwakePairs, Fault> {
    let mut pairs = AwakePairs::default();
    for &[ids @ .., verdict] in rows::<5>("near pairs", near)? {
        let verdict = *VERDICTS.get(verdict as usize).ok_or_else(|| format!("there is no verdict {verdict}"))?;
        pairs.near.push(NearPair { ids: issued.check_pair(saved_ids(ids)?)?, verdict });
    }
    for &[a, b, c, d, first, second, load @ ..] in rows::<10>("contacts", contacts)? {
        let load = load.map(f32::from_bits);
        if !load.iter().all(|load| load.is_finite()) {
            return Err(format!("a contact's load is {load:?}; it must be finite"));
        }
        pairs.contacts.push(CachedContact {
            ids: issued.check_pair(saved_ids([a, b, c, d])?)?,
            parts: [first, second],
            load,
        });
    }
    check_order("near pairs", pairs.near.iter().map(NearPair::slots))?;
    check_order("contacts", pairs.contacts.iter().map(CachedContact::key))?;
    Ok(pairs)
}

/// Refuses a pair that is in another group than its bodies, which would bring a sleeper into a step.
fn check_groups(world: &World) -> Result<(), Fault> {
    let (bodies, cache): (&Bodies, _) = (&world.scene, &world.cache);
    let mut is_sound = cache.awake.near.iter().flat_map(NearPair::slots).all(|slot| !bodies.is_asleep(slot));
    let mut keys: Vec<_> = cache.awake.contacts.iter().map(CachedContact::key).collect();
    for (number, island) in cache.sleepers.iter() {
        let is_member = |slot: Slot| cache.sleepers.number_of(slot) == Some(number);
        is_sound &= island.near.iter().all(|pair| {
            let fits = |id: BodyId| bodies.find(id).is_ok_and(|slot| is_member(slot) || !bodies.is_dynamic(slot));
            pair.ids.into_iter().all(fits) && pair.slots().into_iter().any(is_member) && responds(bodies, pair.slots())
        });
        is_sound &= island.contacts.iter().all(|contact| contact.slots().into_iter().any(is_member));
        keys.extend(island.contacts.iter().map(CachedContact::key));
    }
    is_sound &= world.joints.iter().all(|(_, joint)| {
        let [a, b] = joint.slots();
        !bodies.is_dynamic(a) || !bodies.is_dynamic(b) || cache.sleepers.number_of(a) == cache.sleepers.number_of(b)
    });
    keys.sort_unstable();
    check_order("all contacts", keys.iter())?;
    if is_sound { Ok(()) } else { Err("a pair or a joint is listed with other bodies than its own".into()) }
}

pub(super) fn saved_ids([a, b, c, d]: [u32; 4]) -> Result<[SavedId; 2], Fault> {
    Ok([[a, b].try_into()?, [c, d].try_into()?])
}

pub(super) fn rows<'a, const N: usize>(name: &str, table: &'a [u32]) -> Result<&'a [[u32; N]], Fault> {
    match table.as_chunks() {
        (rows, []) => Ok(rows),
        _ => Err(format!("the table of {name} must have {N} words a row")),
    }
}
