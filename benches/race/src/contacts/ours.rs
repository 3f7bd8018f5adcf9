//! jostle, through its public API.

use crate::engine::{Started, Tally};
use jostle::{BroadPhase, Frame, World};
use jostle_scenes::{DT, Mirror, Scene};
use std::hint::black_box;

/// Nothing in a race is bad input.
pub const VALID: &str = "the scene is valid";

pub fn grid(scene: &Scene) -> Started<Scene> {
    start(scene, BroadPhase::Grid)
}

pub fn sweep_and_prune(scene: &Scene) -> Started<Scene> {
    start(scene, BroadPhase::SweepAndPrune)
}

/// Sets every position with one call. Declines a scene in which a body does anything but move.
#[cfg(not(feature = "earlier-commit"))]
pub fn from_slice(scene: &Scene) -> Started<Scene> {
    let all_just_move = scene.items().iter().all(|item| item.moves() && item.spin == 0.0);
    if !all_just_move || scene.kind() == jostle_scenes::Kind::Churn {
        return None;
    }
    let mut world = World::new();
    let mirror = Mirror::new(&mut world, scene).expect(VALID);
    Some(Box::new(move |scene: &Scene| {
        world.set_positions_from(mirror.ids(), scene.positions()).expect(VALID);
        read(&world.step(DT).expect(VALID))
    }))
}

fn start(scene: &Scene, broad_phase: BroadPhase) -> Started<Scene> {
    let mut world = World::builder().broad_phase(broad_phase).build().expect(VALID);
    let mut mirror = Mirror::new(&mut world, scene).expect(VALID);
    Some(Box::new(move |scene: &Scene| {
        mirror.follow(&mut world, scene).expect(VALID);
        read(&world.step(DT).expect(VALID))
    }))
}

/// Reads every contact and every event once.
pub fn read(frame: &Frame) -> Tally {
    for contact in frame.began() {
        black_box((contact.a(), contact.b()));
    }
    for pair in frame.ended() {
        black_box((pair.a(), pair.b()));
    }
    frame.contacts().fold(Tally::default(), |mut tally, contact| {
        black_box(contact.normal());
        tally.add(contact.depth());
        tally
    })
}
