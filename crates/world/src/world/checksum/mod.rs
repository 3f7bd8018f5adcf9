//! A hash of all that later results depend on. That is what a file holds, less the broad phase and most of the frame.

mod hasher;

use jostle_narrow::internal::tiles_digest;
use jostle_narrow::{Shape, ShapeView};

use super::memory::Tables;
use super::{Settings, World};
use crate::base::{Filter, JointId, Slot};
use crate::bodies::{Bodies, ColdData, Motion, Tuning};
use crate::joints::{self, JointState, PlacedJoint};
use hasher::{Checksum, Summand};

impl World {
    /// Returns a hash of all that later results depend on. Worlds with the same one go on alike, barring a collision.
    ///
    /// It is the same on every platform, broad phase and thread count, in a clone, and after saving and loading. Another
    /// version of jostle may give another. It takes one pass over the bodies, their shapes and the open pairs.
    pub fn checksum(&self) -> u64 {
        let world = self.woken();
        let bodies = &*world.scene;
        let mut sum = Checksum::default();
        sum.add(&world.settings);
        sum.add(bodies.wrap().ends());
        sum.add(world.last_dt);
        sum.add_all(bodies.sets.occupied.iter().map(|slot| Resident { bodies, slot }));
        sum.add_all(bodies.vacated().iter().copied());
        sum.add_all(world.joints.iter().map(|(id, joint)| (id.to_bits(), joint)));
        sum.add_all(world.joints.vacated().map(JointId::to_bits));
        let open_pairs = world.frame().contacts().map(|contact| contact.pair());
        sum.add_all(open_pairs.map(|pair| [[pair.a().to_bits(), pair.b().to_bits()], pair.tags(), pair.members()]));
        world.write_memory(&mut sum);
        sum.finish()
    }
}

impl Tables for Checksum {
    fn add_table(&mut self, words: impl Iterator<Item = u32>) {
        self.add_all(words);
    }
}

// The patterns below name every field, so that a new one cannot be forgotten.

impl Summand for &Settings {
    fn add_to(self, sum: &mut Checksum) {
        let &Settings { gravity, max_pairs, max_hits, iterations, broad_phase: _, clock: _, width: _ } = self;
        sum.add(gravity);
        // A 32-bit machine cannot hold a larger limit.
        sum.add([max_pairs, max_hits].map(|limit| u32::try_from(limit).unwrap_or(u32::MAX)));
        sum.add(iterations);
    }
}

struct Resident<'a> {
    bodies: &'a Bodies,
    slot: Slot,
}

impl Summand for Resident<'_> {
    fn add_to(self, sum: &mut Checksum) {
        let Self { bodies, slot } = self;
        let &Motion { velocity, angle, spin } = bodies.motion(slot);
        let &Filter { member, mask, group, fixed } = bodies.filter(slot);
        sum.add(bodies.id(slot));
        sum.add([bodies.position(slot), bodies.start_in_range(slot), bodies.carry_start_in_range(slot), velocity]);
        sum.add([angle, spin]);
        sum.add(bodies.has_turned(slot).then(|| bodies.start_angle(slot)));
        sum.add([member, mask]);
        sum.add([group, flags([fixed, bodies.is_enabled(slot)])]);
        sum.add(bodies.cold(slot));
        sum.add(Some(bodies.activity.load(slot)).filter(|&load| load != [0.0; 3]));
        sum.add(bodies.forest().attachment(slot).map(|(parent, local)| (parent, (local.position, local.angle))));
        sum.add_all(bodies.excluded_pairs().ignored_above(slot));
    }
}

impl Summand for &ColdData {
    fn add_to(self, sum: &mut Checksum) {
        let &ColdData { ref shape, tag, one_way, mass, restitution, friction, sensor, swept, rigid, ref tuning } = self;
        sum.add(shape);
        sum.add(tag);
        sum.add(one_way);
        sum.add(mass);
        sum.add([restitution, friction]);
        sum.add(flags([sensor, swept, rigid]));
        sum.add(tuning.as_deref());
    }
}

impl Summand for &Tuning {
    fn add_to(self, sum: &mut Checksum) {
        let &Tuning { inertia, center_of_mass, damping, gravity_scale, rolling_resistance, surface_speed } = self;
        sum.add(inertia);
        sum.add(center_of_mass);
        sum.add(damping);
        sum.add([gravity_scale, rolling_resistance, surface_speed]);
    }
}

impl Summand for &PlacedJoint {
    fn add_to(self, sum: &mut Checksum) {
        let &PlacedJoint { kind, bodies, anchors, axis, rest_angles, rest_length, settings, state } = self;
        let joints::Settings { limits, motor, spring, break_force, contacts } = settings;
        let JointState { angle, force, torque, loads } = state;
        sum.add([kind as u32, flags([contacts])]);
        sum.add(bodies);
        sum.add([anchors[0], anchors[1], axis, force]);
        sum.add([limits, motor]);
        sum.add([rest_angles, spring]);
        sum.add([rest_length, break_force, angle, torque]);
        sum.add(loads);
    }
}

/// Each kind of shape begins with a number of its own.
impl Summand for &Shape {
    fn add_to(self, sum: &mut Checksum) {
        match self.view() {
            ShapeView::Point => sum.add(0_u32),
            ShapeView::Circle { radius } => sum.add((1_u32, radius)),
            ShapeView::Rect { size } => sum.add((2_u32, size)),
            ShapeView::Capsule { a, b, radius } => sum.add((3_u32, ([a, b], radius))),
            ShapeView::Segment { a, b } => sum.add((4_u32, [a, b])),
            ShapeView::Polygon { points } => {
                sum.add(5_u32);
                sum.add_all(points.iter().copied());
            }
            ShapeView::Polyline { points } => {
                sum.add(6_u32);
                sum.add_all(points.iter().copied());
            }
            ShapeView::Compound { parts } => {
                sum.add(7_u32);
                sum.add_all(parts.iter().map(|(shape, pose)| (shape, (pose.position(), pose.angle()))));
            }
            ShapeView::Tiles { tiles } => {
                sum.add((8_u32, (tiles.cell_size(), tiles.size())));
                sum.add_all(tiles.palette());
                sum.add(tiles_digest(tiles));
            }
            other => debug_assert!(false, "{other:?} needs a checksum"),
        }
    }
}

fn flags<const N: usize>(flags: [bool; N]) -> u32 {
    flags.into_iter().fold(0, |bits, flag| bits << 1 | u32::from(flag))
}
