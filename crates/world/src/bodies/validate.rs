//! Compares every column and set with the slotmap that it is derived from.

use jostle_narrow::Pose;
use jostle_narrow::internal::{local_bounds, padded_hull};

use super::{Bodies, Dynamics, record};
use crate::base::{slot_of, version_of};

impl Bodies {
    pub fn validate(&self) {
        let sets = &self.sets;
        for (id, cold) in &self.cold {
            let slot = slot_of(id);
            let at = slot as usize;
            let pose = Pose::new(self.position(slot), self.motion(slot).angle);
            let records = record::of(&cold.shape, pose, version_of(id), self.hull_index(slot));
            assert_eq!(
                self.hull_index(slot).map(|index| self.hulls()[index as usize]),
                padded_hull(&cold.shape),
                "{id:?}"
            );
            assert_eq!((self.records[at], self.rotations[at]), records, "{id:?}");
            assert!([pose.position(), self.start_in_range(slot)].iter().all(|&at| self.wrap.contains(at)), "{id:?}");
            assert!(self.forms[at] == record::form(&cold.shape), "{id:?}");
            assert_eq!(self.local_bounds[at], local_bounds(&cold.shape, pose.rotation()), "{id:?}");
            let is_enabled = !sets.disabled.contains(slot);
            let is_dynamic = is_enabled && cold.mass.is_some();
            let fixed = self.filter(slot).fixed;
            assert!(sets.occupied.contains(slot) && sets.enabled.contains(slot) == is_enabled, "{id:?}");
            assert_eq!(sets.fixed.contains(slot), is_enabled && fixed, "{id:?}");
            assert_eq!(sets.dynamic.contains(slot), is_dynamic, "{id:?}");
            assert_eq!(sets.swept.contains(slot), is_enabled && cold.swept, "{id:?}");
            assert_eq!(sets.sensor.contains(slot), is_enabled && cold.sensor, "{id:?}");
            assert_eq!(sets.one_way.contains(slot), is_enabled && cold.one_way.is_some(), "{id:?}");
            assert_eq!(sets.damped.contains(slot), is_enabled && cold.tuning().damping != [0.0; 2], "{id:?}");
            assert!(Dynamics::of(cold).is_none_or(|dynamics| dynamics == *self.dynamics(slot)), "{id:?}");
            let is_awake = sets.awake.contains(slot);
            assert_eq!(u8::from(is_awake) + u8::from(self.is_asleep(slot)), u8::from(is_dynamic), "{id:?}");
            let is_kinematic = is_enabled && !is_dynamic && !fixed && !sets.attached.contains(slot);
            let is_driven = is_awake || (is_kinematic && self.motion(slot).is_moving());
            assert_eq!(sets.driven.contains(slot), is_driven, "{id:?}");
            assert!(self.has_changed(slot) || !self.has_turned(slot), "{id:?} has turned but not changed");
        }
        let slots = || self.cold.keys().map(slot_of);
        let mut hulls: Vec<u32> =
            slots().filter_map(|slot| self.hull_index(slot)).chain(self.hulls.free.clone()).collect();
        hulls.sort_unstable();
        assert!(hulls.into_iter().eq(0..self.hulls().len() as u32), "each hull is one body's, or free");
        assert_eq!(sets.occupied.len(), self.len());
        assert_eq!(sets.fixed.count_shared(&sets.occupied), sets.fixed.len());
        assert_eq!(sets.awake.len() + sets.asleep.len(), sets.dynamic.slots().len());
        assert_eq!(sets.picky, slots().filter(|&slot| self.filter(slot).is_picky()).count());
        assert_eq!(sets.angular, slots().filter(|&slot| self.forms[slot as usize] != record::Form::Round).count());
        for set in [&sets.driven, &sets.dynamic, &sets.swept] {
            set.validate();
            assert!(set.slots().iter().all(|&slot| self.is_occupied(slot)));
        }
        assert_eq!(sets.enabled.len() + sets.disabled.len(), self.len());
        self.excluded.validate();
        self.validate_families();
        assert!(self.excluded.slots().all(|slot| self.is_occupied(slot)));
        self.changed.validate();
        assert!(self.changed.iter().all(|slot| self.is_occupied(slot)));
        assert!(self.vacated.iter().all(|&id| !self.is_occupied(slot_of(id))));
        assert_eq!(self.len() + self.vacated.len(), self.slot_count().saturating_sub(1), "slot 0 is never used");
        assert!(self.paths.lapped.is_empty(), "only a step has laps");
        assert_eq!(self.paths.any_turned, !self.paths.turned.is_empty());
    }
}
