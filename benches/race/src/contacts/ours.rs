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
