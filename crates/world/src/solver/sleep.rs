//! Puts calm groups of bodies to sleep, and wakes them.
//!
//! Bodies sleep and wake together with all the dynamic bodies that they are near or joined to, so no constraint
//! ever has a sleeper.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::offset;

use super::body::Unrest;
use super::islands::Islands;
use super::partition::Partition;
use crate::base::buffer::refill;
use crate::base::{Slot, StepContext, counting_sort, merge_tail, slot_of};
use crate::bodies::Calm;
use crate::contacts::{AwakePairs, CachedContact, NearPair, PairCache, SleepingIsland};
use crate::joints::Joints;
use crate::scene::Scene;
use crate::surface::skin;

/// For how many steps a body must stay calm: about half a second, in which even a gentle slope shows.
const CALM_STEPS: u8 = 32;

#[derive(Default)]
pub(super) struct Sleep {
    /// The numbers of the islands to wake.
    waking: Vec<usize>,
    /// The pairs that are changing lists.
    moving: AwakePairs,
    /// The bodies that have been calm for long enough, in order.
    drowsy: Vec<Slot>,
    /// By slot: one more than a drowsy body's place among them, or 0.
    members: Vec<u32>,
    partition: Partition,
    /// The drowsy bodies, and where each group starts in those and in the two moving lists.
    sorted: Vec<Slot>,
    starts: [Vec<u32>; 3],
}

impl Sleep {
    /// Wakes the islands that have a body which the user has edited, or that lie near one or are joined to it.
    pub fn wake_disturbed(&mut self, scene: &mut Scene, joints: &Joints, cache: &mut PairCache) {
        let disturbed = scene.activity.disturbed();
        if disturbed.is_empty() {
            return;
        }
        let sleepers = &cache.sleepers;
        self.waking.extend(disturbed.iter().filter_map(|&slot| sleepers.number_of(slot)));
        if self.waking.len() < disturbed.len() {
            self.sorted.clear();
            self.sorted.extend(disturbed);
            self.sorted.sort_unstable();
            let is_disturbed = |slot: Slot| self.sorted.binary_search(&slot).is_ok();
            let touched =
                sleepers.iter().filter(|(_, island)| island.near.iter().flat_map(NearPair::slots).any(is_disturbed));
            self.waking.extend(touched.map(|(number, _)| number));
            let joined = disturbed.iter().flat_map(|&slot| joints.joined_to(slot));
            self.waking.extend(joined.filter_map(|slot| sleepers.number_of(slot)));
        }
        scene.activity_mut().clear_disturbed();
        self.wake(scene, cache);
    }

    /// Wakes the islands that something has come near, and drops the near pairs that sleeping islands already hold.
    pub fn wake_approached(&mut self, scene: &mut Scene, cache: &mut PairCache) {
        let PairCache { awake, sleepers, .. } = cache;
        if sleepers.is_empty() {
            return;
        }
        awake.near.retain(|pair| {
            let numbers = pair.slots().map(|slot| sleepers.number_of(slot));
            let holds =
                |number| sleepers.island(number).near.binary_search_by_key(&pair.slots(), NearPair::slots).is_ok();
            let is_new = !numbers.into_iter().flatten().any(holds);
            self.waking.extend(numbers.into_iter().flatten().filter(|_| is_new));
            is_new
        });
        self.wake(scene, cache);
    }

    fn wake(&mut self, scene: &mut Scene, cache: &mut PairCache) {
        if self.waking.is_empty() {
            return;
        }
        let AwakePairs { near, contacts } = &mut self.moving;
        near.clear();
        contacts.clear();
        for number in self.waking.drain(..) {
            cache.sleepers.take(number, &mut self.moving, |slot| scene.set_asleep(slot, false));
        }
        cache.sleepers.compact();
        let AwakePairs { near, contacts } = &mut self.moving;
        near.sort_unstable_by_key(NearPair::slots);
        contacts.sort_unstable_by_key(CachedContact::key);
        merge_tail(&mut cache.awake.near, near, NearPair::slots);
        merge_tail(&mut cache.awake.contacts, contacts, CachedContact::key);
    }

    /// Counts another step for each body that is still calm, and lists those that are ready to sleep.
    pub fn count_calm_steps(&mut self, scene: &mut Scene, awake: &[Slot], islands: &Islands, step: &StepContext) {
        self.drowsy.clear();
        for &slot in awake {
            let dynamics = scene.dynamics(slot);
            let motion = scene.motion(slot);
            if f64::from(motion.velocity.x.abs() + motion.velocity.y.abs()) > step.fall_speed {
                scene.activity_mut().set_calm(slot, Calm::default());
                continue;
            }
            let is_still = || !motion.is_moving() && (step.gravity == DVec2::ZERO || dynamics.gravity_scale == 0.0);
            let free = || if is_still() { Unrest::Calm } else { Unrest::Moving };
            let unrest = islands.body(slot).map_or_else(free, |body| body.unrest);
            let spins_by_itself = || motion.spin != 0.0 && !dynamics.turns();
            if unrest == Unrest::Moving || spins_by_itself() || scene.activity.load(slot) != [0.0; 3] {
                scene.activity_mut().set_calm(slot, Calm::default());
                continue;
            }
            let position = scene.position(slot);
            let mut calm = scene.activity.calm(slot);
            let turned = (motion.angle - calm.angle).abs() * dynamics.radius;
            let way = scene.wrap().shortest(offset(calm.position, position)).as_vec2();
            let strayed = way.abs().max_element() + turned;
            if calm.steps == 0 || strayed > skin(dynamics.extent, scene.wrap().coarsest(position)) {
                calm = Calm { position, angle: motion.angle, steps: 0 };
            }
            calm.steps = calm.steps.saturating_add(1);
            scene.activity_mut().set_calm(slot, calm);
            // An overlap that is too deep is given longer to clear, but bodies that are crushed for good may sleep too.
            if calm.steps >= if unrest == Unrest::Squeezed { u8::MAX } else { CALM_STEPS } {
                self.drowsy.push(slot);
            }
        }
    }

    /// Puts to sleep each group in which every body is ready.
    pub fn put_to_sleep(&mut self, scene: &mut Scene, joints: &Joints, cache: &mut PairCache) {
        if self.drowsy.is_empty() {
            return;
        }
        self.join_drowsy(scene, joints, &cache.awake.near);
        let (count, groups) = self.partition.number_sets();
        // Group 0 is all that stays awake.
        let members = &self.members;
        let group = |slot: Slot| members.get(slot as usize).map_or(0, |&member| groups[member as usize] as usize);
        let group_of_pair = |ids: [_; 2]| ids.map(|id| group(slot_of(id))).into_iter().max().unwrap_or(0);
        if count > 1 {
            let [bodies, near, contacts] = &mut self.starts;
            let AwakePairs { near: all_near, contacts: all_contacts } = &mut cache.awake;
            sort_by_group(&self.drowsy, |&slot| group(slot), count, bodies, &mut self.sorted);
            sort_by_group(all_near, |pair| group_of_pair(pair.ids), count, near, &mut self.moving.near);
            sort_by_group(all_contacts, |each| group_of_pair(each.ids), count, contacts, &mut self.moving.contacts);
            let part = |number: usize| SleepingIsland {
                bodies: &self.sorted[bodies[number] as usize..bodies[number + 1] as usize],
                near: &self.moving.near[near[number] as usize..near[number + 1] as usize],
                contacts: &self.moving.contacts[contacts[number] as usize..contacts[number + 1] as usize],
            };
            part(0).near.clone_into(all_near);
            part(0).contacts.clone_into(all_contacts);
            for island in (1..count).map(part) {
                for &slot in island.bodies {
                    scene.set_speeds(slot, Vec2::ZERO, 0.0);
                }
                lull(scene, joints, cache, island);
            }
        }
        self.drowsy.iter().for_each(|&slot| self.members[slot as usize] = 0);
    }

    /// Joins the drowsy bodies that are near or joined to each other. Those next to anything that moves join member 0.
    fn join_drowsy(&mut self, scene: &Scene, joints: &Joints, near: &[NearPair]) {
        self.members.resize(self.members.len().max(scene.dynamic_slot_count()), 0);
        self.partition.clear();
        self.partition.push();
        self.drowsy.iter().for_each(|&slot| self.members[slot as usize] = self.partition.push());
        let is_still_ground = |slot: Slot| !scene.is_dynamic(slot) && !scene.is_driven(slot);
        let joined = self.drowsy.iter().flat_map(|&slot| joints.joined_to(slot).map(move |other| [slot, other]));
        for slots in near.iter().map(NearPair::slots).chain(joined) {
            let [a, b] = slots.map(|slot| self.members.get(slot as usize).copied().unwrap_or(0));
            if a != b && !slots.into_iter().any(is_still_ground) {
                self.partition.join(a, b);
            }
        }
    }
}

fn sort_by_group<T: Copy + Default>(
    items: &[T],
    group: impl Fn(&T) -> usize,
    groups: usize,
    starts: &mut Vec<u32>,
    sorted: &mut Vec<T>,
) {
    refill(starts, groups + 1, 0);
    refill(sorted, items.len(), T::default());
    counting_sort(std::iter::once(items.iter().copied()), group, starts, sorted);
}

/// Takes an island whose bodies have no speed out of the steps, until an edit or another body wakes it.
pub(crate) fn lull(scene: &mut Scene, joints: &Joints, cache: &mut PairCache, island: SleepingIsland<'_>) {
    island.bodies.iter().for_each(|&slot| scene.set_asleep(slot, true));
    let joined = island.bodies.iter().flat_map(|&slot| joints.joined_to(slot));
    island.near.iter().flat_map(NearPair::slots).chain(joined).for_each(|slot| scene.activity_mut().watch(slot));
    cache.sleepers.push(island);
}
