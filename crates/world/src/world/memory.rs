//! What the solver, the sweeps and the movers remember, as tables of 32-bit words. A file and the checksum both take it so.

use std::borrow::Cow;

use super::World;
use crate::base::{BodyId, slot_of, version_of};
use crate::bodies::Calm;
use crate::contacts::SleepingIsland;
use crate::contacts::cache::{Sighting, Stance};
use crate::solver::Solver;

/// Takes tables, one after another.
pub(crate) trait Tables {
    fn add_table(&mut self, words: impl Iterator<Item = u32>);
}

impl World {
    /// Returns the world with its disturbed sleepers awake.
    ///
    /// The next step would wake them before all else, so nothing need tell the two states apart.
    pub(crate) fn woken(&self) -> Cow<'_, Self> {
        let mut world = Cow::Borrowed(self);
        if !self.scene.activity.disturbed().is_empty() {
            let Self { scene, joints, cache, .. } = world.to_mut();
            Solver::default().wake(scene, joints, cache);
        }
        world
    }

    /// The tables are the calm bodies, the arrivals and the movers' sightings. Then come three for each group of bodies: its
    /// sleepers, its near pairs and its contacts. The first group is all that are awake, and lists no sleepers. The
    /// last three are the movers' stances, the latest step's paths, and the bodies that have been placed since.
    ///
    /// The world must be [`woken`](Self::woken).
    pub(crate) fn write_memory(&self, tables: &mut impl Tables) {
        let Self { scene, cache, .. } = self;
        let calms = scene.sets.awake.iter().map(|slot| (slot, scene.activity.calm(slot)));
        tables.add_table(calms.filter(|(_, calm)| calm.steps > 0).flat_map(
            |(slot, Calm { position, angle, steps })| {
                [slot, position.x.to_bits(), position.y.to_bits(), angle.to_bits(), steps.into()]
            },
        ));
        tables.add_table(cache.arrivals.iter().copied().flat_map(words));
        tables.add_table(cache.movers.all_sightings().flat_map(Sighting::words));

        let awake = SleepingIsland { bodies: &[], near: &cache.awake.near, contacts: &cache.awake.contacts };
        // In order of their first bodies, since their numbers depend on the world's history.
        let islands = scene.sets.asleep.iter().filter_map(|slot| {
            Some(cache.sleepers.island(cache.sleepers.number_of(slot)?)).filter(|island| island.bodies[0] == slot)
        });
        for group in [awake].into_iter().chain(islands) {
            tables.add_table(group.bodies.iter().copied());
            tables.add_table(group.near.iter().flat_map(|pair| words(pair.ids).chain([pair.verdict as u32])));
            tables.add_table(
                group
                    .contacts
                    .iter()
                    .flat_map(|each| words(each.ids).chain(each.parts).chain(each.load.map(f32::to_bits))),
            );
        }

        tables.add_table(cache.movers.all_stances().flat_map(Stance::words));
        let paths = scene.last_path_starts();
        tables.add_table(
            paths.flat_map(|(slot, (start, angle))| [slot, start.x.to_bits(), start.y.to_bits(), angle.to_bits()]),
        );
        tables.add_table(scene.newly_placed());
    }
}

fn words(ids: [BodyId; 2]) -> impl Iterator<Item = u32> {
    ids.into_iter().flat_map(|id| [slot_of(id), version_of(id)])
}
