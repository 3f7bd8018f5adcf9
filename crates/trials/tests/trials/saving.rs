//! A loaded world continues as the saved one does, and a bad file is refused with its cause.

use jostle::{Body, BodyId, BroadPhase, Joint, Pose, Shape, Vec2, World};
use jostle_scenes::{DT, Kind, Mirror, Scene};
use jostle_trials::edits::saved;
use jostle_trials::golden::{build_level, play_level};
use jostle_trials::record::Record;
use serde_json::{Value, json};

use crate::heap::peak_bytes;
use crate::rollback::replays_from_any_moment;

fn disc(x: f32) -> Body {
    Body::new(Shape::circle(1.0).unwrap()).at([x, 0.0])
}

/// A small world in which every list of the file has an entry.
pub fn busy_world() -> World {
    let mut world = World::builder().gravity([0.0, -10.0]).broad_phase(BroadPhase::SweepAndPrune).build().unwrap();
    let slab = Body::new(Shape::rect([40.0, 1.0]).unwrap()).at([0.0, -1.25]).with_one_way(Vec2::Y);
    let bodies = [
        slab.fixed(),
        disc(0.0).dynamic(2.0).with_tag(7),
        disc(5.0),
        disc(10.0).at([10.0, 3.0]),
        disc(15.0).at([15.0, 9.0]).swept(),
        disc(-5.0),
        disc(-10.0),
        disc(9e8),
    ];
    let [_, pushed, parting, walker, bullet, gone, _, runaway] = bodies.map(|body| world.insert(body).unwrap());
    world.step(DT).unwrap();
    world.set_position(parting, [5.0, 5.0]).unwrap();
    world.set_position(bullet, [15.0, -9.0]).unwrap();
    world.teleport(runaway, [1e9, 0.0]).unwrap();
    world.set_velocity(runaway, [1e9, 0.0]).unwrap();
    world.insert_joint(Joint::weld(parting, pushed, [0.0, 0.0]).with_break_force(0.0)).unwrap();
    world.insert_joint(Joint::target(pushed, [0.0, 1.0])).unwrap();
    let rope = Joint::distance(pushed, runaway, [0.0, 0.0], [1e9, 0.0]).with_limits(1.0, f32::INFINITY);
    world.step(DT).unwrap();
    world.insert_joint(rope.with_motor(1.0, 2.0).with_break_force(3.0)).unwrap();
    world.insert_joint(Joint::weld(gone, pushed, [0.0, 0.0])).unwrap();
    world.move_and_slide(walker, [0.0, -5.0], &jostle::Mover::new(Vec2::Y)).unwrap();
    world.set_position(bullet, [15.0, 9.0]).unwrap();
    world.set_angle(bullet, 1.0).unwrap();
    world.attach(runaway, parting, Pose::new([0.0, 3.0], 0.5)).unwrap();
    world.set_enabled(runaway, false).unwrap();
    world.set_pair_ignored(pushed, bullet, true).unwrap();
    world.remove(gone).unwrap();
    world.apply_force(pushed, [1.0, 2.0]).unwrap();
    world
}

#[test]
fn a_world_saved_at_any_moment_continues_the_same_in_every_format() {
    replays_from_any_moment(10..14, |world| postcard::from_bytes(&saved(world)).unwrap());
    replays_from_any_moment(14..16, |world| serde_json::from_slice(&serde_json::to_vec(world).unwrap()).unwrap());
    replays_from_any_moment(16..18, |world| rmp_serde::from_slice(&rmp_serde::to_vec(world).unwrap()).unwrap());
}

#[test]
fn a_level_that_is_loaded_before_every_step_plays_the_same() {
    let mut world = World::builder().gravity([0.0, -10.0]).build().unwrap();
    let (characters, mut loaded) = (build_level(&mut world), world.clone());
    let (mut expected, mut found) = (Record::default(), Record::default());
    for step in 0..200 {
        loaded = postcard::from_bytes(&saved(&loaded)).unwrap();
        play_level(&mut world, characters, step, &mut expected);
        play_level(&mut loaded, characters, step, &mut found);
        assert_eq!(found, expected, "step {step}");
    }
}

#[test]
fn a_large_resting_world_continues_the_same() {
    let (mut world, mut scene) = (World::new(), Scene::new(Kind::Calm, 20_000, 1));
    let mut mirror = Mirror::new(&mut world, &scene).unwrap();
    for _ in 0..10 {
        scene.advance();
        mirror.follow(&mut world, &scene).unwrap();
        world.step(DT).unwrap();
    }
    assert!(world.stats().active() < world.len() / 2);
    let mut loaded: World = postcard::from_bytes(&saved(&world)).unwrap();
    assert_eq!(Record::of(&loaded), Record::of(&world));
    scene.advance();
    for world in [&mut world, &mut loaded] {
        mirror.follow(world, &scene).unwrap();
        world.step(DT).unwrap();
    }
    assert!(saved(&loaded) == saved(&world));
}

#[test]
fn a_deep_chain_is_saved_and_loaded_whatever_the_order_of_its_ids() {
    let mut world = World::new();
    let ids: Vec<_> = (0..100_000).map(|_| world.insert(disc(0.0)).unwrap()).collect();
    ids.windows(2).rev().for_each(|pair| world.attach(pair[0], pair[1], Pose::new([3.0, 0.0], 0.0)).unwrap());
    let mut loaded: World = postcard::from_bytes(&saved(&world)).unwrap();
    loaded.set_position(ids[99_999], [0.0, 1.0]).unwrap();
    assert_eq!(loaded.body(ids[0]).unwrap().position(), Vec2::new(299_997.0, 1.0));
}

#[test]
fn empty_slots_are_filled_in_the_same_order() {
    let mut world = World::new();
    let ids: Vec<_> = (0..9).map(|_| world.insert(disc(0.0)).unwrap()).collect();
    [4, 8, 0, 6, 2].into_iter().for_each(|at| _ = world.remove(ids[at]).unwrap());
    let mut loaded: World = postcard::from_bytes(&saved(&world)).unwrap();
    assert!(ids.iter().all(|&id| loaded.contains(id) == world.contains(id)));
    (0..7).for_each(|_| assert_eq!(loaded.insert(disc(0.0)), world.insert(disc(0.0))));
}

#[test]
fn a_slots_version_wraps_around() {
    let mut file = json!(World::new());
    file["world"]["removed"] = json!([[1, u32::MAX]]);
    let mut world: World = serde_json::from_value(file).unwrap();
    let id = world.insert(disc(0.0)).unwrap();
    assert_eq!((json!(id), world.contains(id)), (json!({"idx": 1, "version": 1}), true));
}

#[test]
fn bodies_and_ids_are_saved_on_their_own() {
    let mut bodies: Vec<_> = busy_world().bodies().map(|body| (body.id(), body.to_body())).collect();
    let tuned =
        disc(0.0).with_inertia(1.0).with_center_of_mass([2.0, 3.0]).with_damping(4.0, 5.0).with_gravity_scale(6.0);
    let tuned = tuned.with_rolling_resistance(7.0).with_surface_speed(8.0);
    let new =
        [disc(0.0).rigid(2.0), tuned.clone().rigid(2.0), tuned.clone().dynamic(2.0), tuned.clone().fixed(), tuned];
    bodies.extend(new.map(|body| (bodies[0].0, body)));
    assert_eq!(serde_json::from_value::<Vec<(BodyId, Body)>>(json!(bodies)).unwrap(), bodies);
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&bodies).unwrap()), Ok(bodies));
    let error = serde_json::from_value::<Body>(json!(disc(0.0).dynamic(-1.0))).unwrap_err();
    assert!(error.to_string().contains("mass is -1.0"), "{error}");
}

#[test]
fn each_bad_value_is_named() {
    let file = json!(busy_world());
    let pair = &file["world"]["frame"]["contacts"][0]["pair"];
    let link = &file["world"]["relations"]["attached"][0];
    let no_impulse = json!({"pair": pair, "normal": [0, 1], "point": [0, 0], "impulse": 0, "speed": 0});
    let second_contact = file["world"]["frame"]["contacts"][1].clone();
    for (place, value, cause) in [
        ("/gravity", json!([0, 2e9]), "gravity is (0.0, 2000000000.0)"),
        ("/broad_phase", json!("octree"), "unknown variant `octree`"),
        ("/bodies/1/id", json!([2, 4]), "id [2, 4] needs a slot above 0 and an odd version"),
        ("/bodies/0/id", json!([0, 1]), "id [0, 1] needs a slot above 0"),
        ("/bodies/1/id", json!([1, 1]), "entry 1 of bodies is out of order"),
        ("/bodies/1/id", json!([1, 3]), "id [1, 3] shares its slot"),
        ("/removed/0", json!([4_000_000_000u32, 1]), "id [4000000000, 1] is beyond the 8 slots"),
        ("/removed", json!([]), "is beyond the 7 slots"),
        ("/bodies/1/body/position", json!([1e30, 0]), "body [2, 1]: position is (1e30, 0.0)"),
        ("/bodies/1/body/velocity", json!([0, -2e9]), "body [2, 1]: velocity is"),
        ("/bodies/1/body/spin", json!(2e9), "spin is"),
        ("/bodies/1/body/angle", json!(1e39), "angle is inf"),
        ("/bodies/1/body/kind/dynamic/mass", json!(0), "mass is 0.0"),
        ("/bodies/1/body/restitution", json!(1.5), "restitution is 1.5"),
        ("/bodies/1/body/friction", json!(-1), "friction is -1.0"),
        ("/bodies/1/body/one_way", json!([0, 0]), "one-way direction is (0.0, 0.0)"),
        ("/bodies/1/body/shape/circle/radius", json!(-1), "circle radius is -1.0"),
        ("/bodies/1/body/shape", json!("point"), "does not suit a dynamic body"),
        ("/bodies/4/path_start", json!([3e9, 0]), "body [5, 1]: path start is"),
        ("/bodies/4/start_angle", json!(1e39), "angle is inf"),
        ("/frame/contacts/0", second_contact, "entry 1 of contacts is out of order"),
        ("/frame/contacts/0/depth", json!(0), "contact 0: depth is 0.0"),
        ("/frame/contacts/0/normal", json!([0, 2]), "contact 0: normal is (0.0, 2.0)"),
        ("/frame/contacts/0/point", json!([1e39, 2]), "contact 0: point is (inf, 2.0)"),
        ("/frame/contacts/0/pair/ids/1", json!([1, 1]), "must be in different slots"),
        ("/frame/contacts/0/pair/ids/1", json!([2, 3]), "no body has had the id [2, 3]"),
        ("/frame/contacts/1/pair/tags/0", json!(99), "another version, tag or member"),
        ("/frame/ended/0/ids/1", json!([2, 1]), "ended pair 0 is also a contact"),
        ("/frame/hits/0/fraction", json!(1.5), "hit 0: fraction is 1.5"),
        ("/frame/hits/0/ids/1", json!([5, 1]), "hit 0: body [5, 1] hits itself"),
        ("/iterations", json!(0), "iterations is 0"),
        ("/last_dt", json!(-1), "last dt is -1.0"),
        ("/pending/0/force", json!([1e39, 0]), "pending for [2, 1]: force is (inf, 0.0)"),
        ("/pending/1/carry_start", json!([2e9, 0]), "carry start is"),
        ("/pending/0/id", json!([2, 3]), "pending for [2, 3]"),
        (
            "/relations/attached/0/parent",
            json!([8, 1]),
            "attachment of [8, 1]: body BodyId(8v1) cannot be attached to itself",
        ),
        ("/relations/attached/0/parent", json!([2, 1]), "cannot be solid while it follows a dynamic body"),
        ("/relations/attached/0/parent", json!([6, 1]), "no body has the id [6, 1]"),
        ("/relations/attached/0/child", json!([2, 1]), "cannot be both attached and dynamic"),
        ("/relations/attached/0/position", json!([2e9, 0]), "local position is"),
        ("/relations/attached/0/angle", json!(1e39), "local angle is inf"),
        ("/relations/attached", json!([link, link]), "it must come once"),
        ("/relations/disabled/0", json!([6, 1]), "relations: no body has the id [6, 1]"),
        ("/relations/ignored/0/1", json!([2, 1]), "the ignored ids [2, 1] and [2, 1] must differ"),
        ("/solve/impulses", json!([no_impulse]), "impulse 0: impulse is 0.0"),
        ("/solve/moved/0", json!([2, 3]), "no body has had the id [2, 3]"),
        ("/memory/tables", json!([[]]), "memory: it must have six tables"),
        ("/memory/tables/0", json!([1, 0, 0, 0, 1]), "slot 1 cannot have been calm"),
        ("/memory/tables/2/6", json!(f32::NAN.to_bits()), "rotation is (NaN,"),
        ("/memory/tables/4/4", json!(3), "there is no verdict 3"),
        ("/memory/tables/4", json!([1]), "near pairs must have 5 words a row"),
        ("/memory/tables/5", json!([1, 1, 2, 1, 0, 0, f32::NAN.to_bits(), 0, 0, 0]), "load is [NaN,"),
        ("/frame/out_of_range/0", json!([99, 1]), "no body has had the id [99, 1]"),
    ] {
        let mut damaged = file.clone();
        *damaged["world"].pointer_mut(place).expect(place) = value;
        let error = serde_json::from_value::<World>(damaged).expect_err(place).to_string();
        assert!(error.contains(cause), "{place}: {error}");
    }
}

#[test]
fn each_bad_value_of_version_1_is_named() {
    let file: Value = serde_json::from_str(include_str!("../fixtures/version-1.json")).unwrap();
    for (place, value, cause) in [
        ("/links/0/force_bits/0", json!(f64::NAN.to_bits()), "link 0: force is [NaN,"),
        ("/links/0/ids/1", json!([40, 1]), "link 0: no body has had the id [40, 1]"),
        ("/sightings/0/rotation", json!([0, 0]), "sighting 0: rotation is (0.0, 0.0)"),
        ("/sightings/0/position", json!([2e9, 0]), "sighting 0: position is"),
    ] {
        let mut damaged = file.clone();
        *damaged["world"].pointer_mut(place).expect(place) = value;
        let error = serde_json::from_value::<World>(damaged).expect_err(place).to_string();
        assert!(error.contains(cause), "{place}: {error}");
    }
}

#[test]
fn a_world_whose_memory_is_of_another_version_opens_without_it() {
    let mut world = World::builder().gravity([0.0, -10.0]).build().unwrap();
    world.insert(Body::new(Shape::rect([9.0, 1.0]).unwrap()).fixed()).unwrap();
    let square = |y| Body::new(Shape::rect([1.0, 1.0]).unwrap()).at([0.0, y]).rigid(1.0);
    [1.0, 2.0].into_iter().for_each(|y| _ = world.insert(square(y)).unwrap());
    (0..60).for_each(|_| _ = world.step(DT).unwrap());
    let mut file = json!(world);
    let mut asleep: World = serde_json::from_value(file.clone()).unwrap();
    file["world"]["memory"] = json!({"version": 99, "tables": [[7]]});
    let mut awake: World = serde_json::from_value(file).unwrap();
    assert_eq!([&mut asleep, &mut awake].map(|world| world.step(DT).unwrap().impulses().len()), [0, 2]);
    assert_eq!(awake.frame().moved().count(), 0);
}

#[test]
fn a_newer_file_is_refused_before_its_contents_are_read() {
    let file: Value = json!({"version": 3, "world": {"dimensions": 3}});
    let from_text = serde_json::from_slice::<World>(file.to_string().as_bytes()).unwrap_err().to_string();
    let from_binary = rmp_serde::from_slice::<World>(&rmp_serde::to_vec(&(3, "?")).unwrap()).unwrap_err().to_string();
    for error in [from_text, from_binary] {
        assert!(error.contains("format version 3; this jostle reads up to 2"), "{error}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let (binary, text) = (saved(&busy_world()), serde_json::to_vec(&busy_world()).unwrap());
    for len in 0..binary.len() {
        assert_eq!(
            postcard::from_bytes::<World>(&binary[..len]).err(),
            Some(postcard::Error::DeserializeUnexpectedEnd)
        );
    }
    assert!((0..text.len()).all(|len| serde_json::from_slice::<World>(&text[..len]).unwrap_err().is_eof()));
}

#[test]
fn loading_takes_memory_in_proportion_to_the_file() {
    // Empty slots are the most that few bytes can ask for.
    let mut emptied = World::new();
    (0..10_000).for_each(|_| _ = emptied.insert(disc(0.0)).unwrap());
    emptied.clear();
    let mut files = vec![saved(&emptied)];
    // A huge number in any place, be it a length, a slot or a version.
    let file = saved(&busy_world());
    files.extend((0..file.len()).map(|at| [&file[..at], &[0xff, 0xff, 0xff, 0xff, 0x07], &file[at + 1..]].concat()));
    for file in files {
        let peak = peak_bytes(|| postcard::from_bytes::<World>(&file));
        assert!(peak < 256 * file.len(), "{peak} bytes for a file of {}", file.len());
    }
}
