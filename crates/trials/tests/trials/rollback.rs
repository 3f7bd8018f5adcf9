//! A clone is a snapshot, and taking or restoring one is cheap.

use jostle::{Body, Ray, Shape, World};
use jostle_scenes::{DT, Kind, Mirror, Scene};
use jostle_trials::call::Call;
use jostle_trials::dice::{Dice, seeded_bytes};
use jostle_trials::game::Game;
use jostle_trials::golden::{build_level, play_level};
use jostle_trials::record::Record;

use crate::heap::{allocations, peak_bytes};

/// Checks that a copy made before any one call gives the same results for the calls after it.
pub fn replays_from_any_moment(seeds: std::ops::Range<u64>, mut copy: impl FnMut(&World) -> World) {
    const REPLAYED: usize = 24;
    for seed in seeds {
        let bytes = seeded_bytes(seed, 4000);
        let dice = &mut Dice::new(&bytes, [0, 8][seed as usize % 2]);
        let calls: Vec<_> = (0..120).map(|_| Call::draw(dice)).collect();
        let mut game = Game::new(World::builder().gravity([0.0, -10.0]).build().unwrap());
        let (mut copies, mut records) = (Vec::new(), Vec::new());
        for call in &calls {
            copies.push(Game { world: copy(&game.world), ids: game.ids.clone(), record: game.record });
            assert_eq!(Record::of(&copies.last().unwrap().world), Record::of(&game.world));
            assert_eq!(copies.last().unwrap().world.checksum(), game.world.checksum());
            _ = game.play(call);
            records.push(game.record);
        }
        for (start, mut game) in copies.into_iter().enumerate() {
            for (at, call) in calls.iter().enumerate().skip(start).take(REPLAYED) {
                _ = game.play(call);
                assert_eq!(game.record, records[at], "seed {seed}, copied before call {start}, at {at}: {call:?}");
            }
        }
    }
}

#[test]
fn a_clone_from_any_moment_replays_the_same() {
    replays_from_any_moment(0..4, World::clone);
}

#[test]
fn clone_from_leaves_nothing_of_the_world_that_it_overwrites() {
    replays_from_any_moment(4..8, |world| {
        let mut other = World::new();
        let characters = build_level(&mut other);
        (0..2).for_each(|step| _ = play_level(&mut other, characters, step, &mut Record::default()));
        other.clone_from(world);
        other
    });
}

#[test]
fn a_snapshot_between_a_removal_and_the_next_step_still_ends_the_pair() {
    let mut world = World::new();
    let disc = |x: f32, tag| Body::new(Shape::circle(1.0).unwrap()).at([x, 0.0]).with_tag(tag);
    let [kept, removed] = [disc(0.0, 10), disc(1.0, 20)].map(|body| world.insert(body).unwrap());
    world.step(DT).unwrap();
    world.remove(removed).unwrap();

    let loaded = serde_json::from_slice(&serde_json::to_vec(&world).unwrap()).unwrap();
    let newcomer = world.clone().insert(disc(1.0, 30)).unwrap();
    for mut copy in [world.clone(), loaded] {
        assert_eq!(copy.insert(disc(1.0, 30)), Ok(newcomer));
        let frame = copy.step(DT).unwrap();
        assert!(frame.ended().map(|pair| (pair.a(), pair.b(), pair.tags())).eq([(kept, removed, [10, 20])]));
        assert!(frame.began().map(|pair| (pair.a(), pair.b(), pair.tags())).eq([(kept, newcomer, [10, 30])]));
    }
}

#[test]
fn a_warm_ring_of_snapshots_allocates_nothing() {
    let mut world = World::builder().gravity([0.0, -10.0]).build().unwrap();
    let characters = build_level(&mut world);
    let (start, mut ring) = (world.clone(), vec![World::new(); 8]);
    let mut play = || {
        let (mut record, mut count) = (Record::default(), allocations(|| world.clone_from(&start)));
        for step in 0..120 {
            count += allocations(|| ring[step % 8].clone_from(&world));
            play_level(&mut world, characters, step, &mut record);
            if step % 10 == 9 {
                let ahead = Record::of(&world);
                count += allocations(|| world.clone_from(&ring[(step - 5) % 8]));
                (step - 5..=step).for_each(|step| _ = play_level(&mut world, characters, step, &mut Record::default()));
                assert_eq!(Record::of(&world), ahead);
            }
        }
        (record, count)
    };
    let (first, cold) = play();
    assert!(cold > 0);
    play();
    assert_eq!(play(), (first, 0));
}

#[test]
fn a_snapshot_copies_no_scratch_space() {
    let (mut world, scene) = (World::new(), Scene::new(Kind::Discs, 2000, 1));
    let mirror = Mirror::new(&mut world, &scene).unwrap();
    let unused = peak_bytes(|| world.clone());
    // A heap makes half a million pairs, which the step's buffers must hold.
    mirror.ids()[..1000].iter().for_each(|&id| world.set_position(id, [0.0, 0.0]).unwrap());
    assert!(world.step(DT).unwrap().contacts().len() > 490_000);
    assert!(world.query().ray(Ray::new([0.0, 0.0], [1.0, 0.0]).unwrap()).is_some());
    let used = peak_bytes(|| world.clone());
    assert!(used < 2 * unused, "{used} bytes after use, {unused} before");
}
