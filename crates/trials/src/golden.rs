//! Scenes whose results are the same bits everywhere, and the hashes of those bits.
//!
//! The hashes show only that all builds agree with the one that wrote them. Other tests show that the results are right.

use jostle::internal::vector_widths;
use jostle::{Body, BodyId, BroadPhase, Mover, Pose, Ray, Shape, Vec2, World, WorldBuilder, narrow};
use jostle_scenes::{DT, Kind, Mirror, RigidKind, RigidScene, Scene, bouncing};

use crate::call::{self, Call, Question};
use crate::dice::{Dice, seeded_bytes};
use crate::edits::saved;
use crate::game::{Game, answers};
use crate::joints::Plan;
use crate::record::Record;

/// What [`hashes`] must return.
pub const EXPECTED: &str = include_str!("../golden.txt");

/// Returns each broad phase at each vector width that this machine has, and a name for it.
pub fn setups() -> Vec<(String, WorldBuilder)> {
    let with_width = |width| {
        [BroadPhase::Grid, BroadPhase::SweepAndPrune].map(|broad_phase| {
            let name = format!("{broad_phase:?}, {}", format!("{width:?}").split('(').nth(1).unwrap_or_default());
            (name, World::builder().broad_phase(broad_phase).vector_width(width))
        })
    };
    vector_widths().into_iter().flat_map(with_width).collect()
}

/// Runs every scene, and returns a line for each.
pub fn hashes(setup: &WorldBuilder) -> String {
    let world = |gravity: f32| setup.clone().gravity([0.0, gravity]).build().unwrap();
    let mut hashes = vec![
        ("exact-tests", exact_tests(0)),
        ("exact-tests-any-floats", exact_tests(64)),
        ("calls", calls(&world(-10.0), 0)),
        ("calls-any-floats", calls(&world(-10.0), 16)),
        ("elastic", elastic(world(0.0))),
        ("platformer", level(world(-10.0))),
        ("rigid", rigid(world(-10.0))),
        ("joints", joints(world(-10.0))),
        ("wrapping", wrapping(setup)),
        ("large", crowd(world(-10.0))),
    ];
    hashes.extend(Kind::ALL.iter().map(|&kind| (kind.name(), scene(world(0.0), kind))));
    hashes.into_iter().map(|(name, record)| format!("{:016x} {name}\n", record.0)).collect()
}

fn exact_tests(wildness: u8) -> Record {
    let bytes = seeded_bytes(1, 200_000);
    let (mut record, dice, mut contacts) = (Record::default(), &mut Dice::new(&bytes, wildness), 0);
    while !dice.is_spent() {
        let (Ok(a), Ok(b)) = (dice.shape(4.0), dice.shape(4.0)) else { continue };
        let (pose_a, pose_b, by) = (dice.pose(4.0), dice.pose(4.0), dice.vector(16.0));
        let contact = narrow::contact(&a, pose_a, &b, pose_b);
        contacts += usize::from(contact.is_some());
        record.note(contact);
        record.note(narrow::manifold(&a, pose_a, &b, pose_b));
        record.note(narrow::separation(&a, pose_a, &b, pose_b));
        record.note(narrow::cast_shape(&a, pose_a, by, &b, pose_b));
        record.note(Ray::new(pose_a.position(), by).ok().and_then(|ray| narrow::cast_ray(&b, pose_b, ray)));
        record.note(a.bounds(pose_a).map(|bounds| [bounds.min(), bounds.max()]));
    }
    assert!(contacts > 200, "{contacts} contacts");
    record
}

/// Heaps of rigid bodies: large enough for the solver's vectors, and many enough for its threads. One is woken by a shot.
fn rigid(mut world: World) -> Record {
    let scene = RigidScene::new(RigidKind::Heap, 90, 1);
    for heap in 0..5 {
        let placed = |body: Body| body.clone().at(body.position() + Vec2::X * 60.0 * heap as f32).with_friction(0.6);
        scene.walls.iter().for_each(|wall| _ = world.insert(placed(wall.body()).fixed()).unwrap());
        for item in &scene.bodies {
            let body = placed(item.body()).with_restitution(0.1 * (heap / 3) as f32).with_rolling_resistance(0.2);
            world.insert(if heap == 0 { body.dynamic(1.0) } else { body.rigid(item.form.area()) }).unwrap();
        }
    }
    let mut record = Record::default();
    let mut loaded = Vec::new();
    for step in 0..240 {
        if step == 220 {
            let shot = Body::new(Shape::rect([0.6, 0.2]).unwrap()).at([60.0, 9.0]).with_velocity([3.0, -90.0]);
            world.insert(shot.with_spin(9.0).rigid(1.0).swept()).unwrap();
        }
        loaded.push(world.step(DT).unwrap().impulses().len());
        record.note(&world);
    }
    assert!(loaded[219] < loaded[100] && loaded[100] > 300, "no heap has slept: {loaded:?}");
    record
}

/// Chains of every kind of joint that swing into each other and break: short ones, and long ones that fill vectors.
fn joints(mut world: World) -> Record {
    let bytes = seeded_bytes(4, 20_000);
    let dice = &mut Dice::new(&bytes, 0);
    let post = world.insert(Body::new(Shape::rect([400.0, 1.0]).unwrap()).at([0.0, -9.0]).fixed()).unwrap();
    for (number, links) in [3, 8, 150, 5, 140].into_iter().enumerate() {
        let mut last = post;
        for link in 0..links {
            let point = Vec2::new(0.6 * link as f32 - 50.0, 2.0 * number as f32);
            let body = Body::new(Shape::rect([0.5, 0.2]).unwrap()).at(point + Vec2::X * 0.3).rigid(1.0);
            let next = world.insert(body.with_restitution(0.3).with_friction(0.5)).unwrap();
            _ = world.insert_joint(Plan::draw(dice).joint([last, next], point));
            last = next;
        }
    }
    let mut record = Record::default();
    let mut broken = 0;
    for _ in 0..150 {
        broken += world.step(DT).unwrap().broken().len();
        record.note(&world);
    }
    assert!(broken > 5 && world.joints().count() > 150, "{broken} broke, and {} are left", world.joints().count());
    record
}

/// A level and a swarm that go round, with questions across the edges, and then a new origin.
fn wrapping(setup: &WorldBuilder) -> Record {
    let bytes = seeded_bytes(5, 40_000);
    let dice = &mut Dice::new(&bytes, 0);
    let mut level = setup.clone().gravity([0.0, -10.0]).wrap_x(-3.3, 21.2).build().unwrap();
    let characters = build_level(&mut level);
    let mut swarm = setup.clone().wrap_x(0.0, 40.1).wrap_y(-20.0, 19.7).build().unwrap();
    for at in 0..900 {
        let body = Body::new(if at % 4 == 0 { Shape::rect([0.7, 0.3]) } else { Shape::circle(0.3) }.unwrap());
        let body = body.at([at as f32 * 1.37, at as f32 * 0.91]).with_velocity(dice.vector(3.0));
        swarm.insert(if at % 50 == 0 { body.swept().with_velocity(dice.vector(3000.0)) } else { body }).unwrap();
    }
    let mut record = Record::default();
    for step in 0..120 {
        play_level(&mut level, characters, step, &mut record);
        record.note(&swarm.step(DT).unwrap());
        if step % 10 == 0 {
            record.note(answers(&swarm.query(), &Question::draw(dice)).0);
            level.shift_origin([1.7, 0.1]).unwrap();
        }
    }
    record
}

/// Every call of the API in random order, and the file that the world then saves.
fn calls(empty: &World, wildness: u8) -> Record {
    let mut record = Record::default();
    for seed in 0..6 {
        let bytes = seeded_bytes(seed, 3000);
        let (mut game, dice) = (Game::new(empty.clone()), &mut Dice::new(&bytes, wildness));
        while !dice.is_spent() {
            _ = game.play(&Call::draw(dice));
        }
        game.world.set_broad_phase(BroadPhase::Grid);
        record.note(game.record.0);
        record.note_all(saved(&game.world).into_iter().map(u64::from));
        record.note(game.world.checksum());
    }
    record
}

fn scene(mut world: World, kind: Kind) -> Record {
    let (mut scene, mut record) = (Scene::new(kind, 1500, 1), Record::default());
    let mut mirror = Mirror::new(&mut world, &scene).unwrap();
    for _ in 0..8 {
        scene.advance();
        mirror.follow(&mut world, &scene).unwrap();
        record.note(&world.step(DT).unwrap());
    }
    record
}

/// Bouncing discs are chaotic, so the smallest difference grows.
fn elastic(mut world: World) -> Record {
    for item in bouncing(200, 1) {
        world.insert(item.elastic_body()).unwrap();
    }
    let bounces: usize = (0..300).map(|_| world.step(DT).unwrap().began().count()).sum();
    assert!(bounces > 500, "{bounces} bounces");
    Record::of(&world)
}

/// Builds a walled floor of tiles with slopes, a one-way lift and a heap of crates. Returns three characters.
pub fn build_level(world: &mut World) -> [BodyId; 3] {
    let mut insert = |body| world.insert(body).unwrap();
    let rect = |width, height| Body::new(Shape::rect([width, height]).unwrap());
    for at in 0..24 {
        insert(rect(1.0, 1.0).at([at as f32 - 11.5, -0.5]).with_friction(0.5).fixed());
    }
    let walls = [[-12.0, 9.0], [-12.0, 0.0], [-9.0, 0.25], [12.0, -0.5], [12.0, 9.0]];
    insert(Body::new(Shape::polyline(walls).unwrap()).fixed());
    insert(Body::new(Shape::polygon([[4.0, 0.0], [9.0, 0.0], [8.0, 2.0], [7.0, 0.5], [6.0, 1.0]]).unwrap()).fixed());
    insert(rect(3.0, 0.25).at([-4.0, 0.5]).with_velocity([0.0, 0.25]).with_one_way(Vec2::Y));
    insert(rect(2.0, 0.25).at([1.0, 3.0]).with_spin(1.0));
    let bytes = seeded_bytes(2, 4000);
    let dice = &mut Dice::new(&bytes, 0);
    for at in 0..48 {
        let body = Body::new(dice.shape(0.4).unwrap_or(Shape::point())).dynamic(1.0 + dice.size(3.0));
        let body = body.at([(at % 8) as f32 - 4.0, (at / 8) as f32 + 4.0]).with_friction(dice.size(1.0));
        let body = body.with_restitution(dice.size(0.5));
        let needs_sweeping = !narrow::internal::has_area(body.shape());
        insert(if needs_sweeping || at % 4 == 0 { body.swept().with_velocity(dice.vector(60.0)) } else { body });
    }
    let shapes = [Shape::capsule([0.0, -0.4], [0.0, 0.4], 0.4), Shape::rect([0.8, 1.2]), Shape::circle(0.5)];
    let mut x = -12.0;
    shapes.map(|shape| {
        x += 4.0;
        insert(Body::new(shape.unwrap()).at([x, 2.0]))
    })
}

/// Walks the characters to and fro, steps, and returns how many stand on a floor.
pub fn play_level(world: &mut World, characters: [BodyId; 3], step: usize, record: &mut Record) -> usize {
    let (mover, mut standing) = (Mover::new(Vec2::Y).with_step_height(0.3), 0);
    for (at, id) in characters.into_iter().enumerate() {
        let run = if (step / (50 + 20 * at)).is_multiple_of(2) { 0.15 } else { -0.15 };
        let slide = world.move_and_slide(id, [run, if step % 40 < 6 { 0.25 } else { -0.15 }], &mover).unwrap();
        standing += usize::from(slide.on_floor());
        record.note(&slide);
    }
    world.step(DT).unwrap();
    record.note(&*world);
    standing
}

fn level(mut world: World) -> Record {
    let (characters, mut record) = (build_level(&mut world), Record::default());
    let standing: usize = (0..200).map(|step| play_level(&mut world, characters, step, &mut record)).sum();
    assert!(standing > 100 && world.frame().contacts().len() > 20, "{standing} standing, {:?}", world.stats());
    record
}

/// Fills three pages of slots, and has enough pairs for every stage to share its work among threads.
fn crowd(mut world: World) -> Record {
    const FIELD: f32 = 100.0;
    let bytes = seeded_bytes(3, 600_000);
    let (dice, mut record) = (&mut Dice::new(&bytes, 0), Record::default());
    let plain = [Shape::circle(0.4).unwrap(), Shape::rect([0.7, 0.5]).unwrap()];
    for at in 0..36_000 {
        let place = Vec2::from_array([0; 2].map(|_| (dice.below(65_536) as f32 / 32_768.0 - 1.0) * FIELD));
        let body = match at % 16 {
            0 => call::body(dice, FIELD),
            1..4 => Body::new(plain[at % 2].clone()).fixed(),
            _ => Body::new(plain[at % 2].clone()).with_velocity(dice.vector(4.0)),
        };
        _ = world.insert(body.at(place));
    }
    assert!(world.len() > 2 << 14 && !dice.is_spent());
    for step in 0..4 {
        let frame = world.step(DT).unwrap();
        assert!(frame.contacts().len() > 1 << 14 && frame.hits().len() > 0, "{:?}", world.stats());
        record.note(&world);
        for number in 0..20 {
            // The pairs of so many bodies are asked for once a step.
            let reach = if number == 0 { 0.5 } else { f32::NAN };
            let question =
                Question { pose: Pose::new(dice.vector(FIELD), dice.angle()), reach, ..Question::draw(dice) };
            record.note(answers(&world.query(), &question).0);
        }
        world.retain(|body| body.tag() != 1 + step);
    }
    record
}
