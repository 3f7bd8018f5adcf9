//! A world that wraps, held against plain loops over its bodies' images.

use jostle::internal::{measure, vector_widths};
use jostle::{Body, BroadPhase, Error, Shape, Vec2, World, WorldBuilder};
use jostle_scenes::DT;
use jostle_trials::call::{self, Call, Edit, Question};
use jostle_trials::dice::{Dice, seeded_bytes};
use jostle_trials::edits::Referee;
use jostle_trials::truth;

/// Wraps x, y or both, on either broad phase and at any vector width.
fn builder(seed: u64, min: f32, period: f32) -> WorldBuilder {
    let widths = vector_widths();
    let builder = World::builder().vector_width(widths[seed as usize / 6 % widths.len()]);
    let builder = builder.broad_phase([BroadPhase::Grid, BroadPhase::SweepAndPrune][seed as usize / 3 % 2]);
    match seed % 3 {
        0 => builder.wrap_x(min, min + period),
        1 => builder.wrap_y(min, min + period),
        _ => builder.wrap_x(min, min + period).wrap_y(-min, period - min),
    }
}

#[test]
fn frames_events_queries_sweeps_and_slides_match_a_loop_over_images() {
    let (mut contacts, mut hits) = (0, 0);
    for seed in 0..48 {
        let bytes = seeded_bytes(seed, 6000);
        let dice = &mut Dice::new(&bytes, 0);
        let period = dice.pick(&[2.0, 3.3, 8.0, 17.7]);
        let mut referee = Referee::new(builder(seed, dice.pick(&[0.0, -period / 2.0, 100.1]), period).build().unwrap());
        let floor = Body::new(Shape::rect([period, 0.5]).unwrap()).at(dice.vector(4.0)).fixed();
        let wall = Body::new(Shape::segment([0.0, 0.0], [0.0, period]).unwrap()).at(dice.vector(4.0));
        referee.play(&Call::Insert(vec![floor, wall]));
        assert_eq!(referee.game.world.len(), 2);
        for _ in 0..if period < 4.0 { 6 } else { 30 } {
            referee.play(&Call::Insert(vec![call::body(dice, 4.0)]));
        }
        for _ in 0..20 {
            let bullet = dice.below(30);
            let mover = jostle::Mover::new(Vec2::Y).with_carry(dice.one_in(2));
            let calls = [
                Call::Edit(dice.below(30), Edit::Position(dice.vector(50.0))),
                Call::Edit(bullet, Edit::Swept(true)),
                Call::Edit(bullet, Edit::Velocity(dice.vector(200.0 * period))),
                Call::Edit(dice.below(30), Edit::Slide(dice.vector(2.0 * period), mover)),
                Call::Ask(Box::new(Question::draw(dice))),
                Call::Step(DT),
            ];
            referee.play(&Call::Sequence(calls.into()));
            contacts += referee.game.world.frame().contacts().len();
            hits += referee.game.world.frame().hits().len();
        }
        assert!(!dice.is_spent());
    }
    assert!(contacts > 5000 && hits > 5000, "{contacts} contacts, {hits} hits");
}

/// Enough bodies for grids, a kept list and an index of still bodies, with some as long as the period.
fn swarm(seed: u64, count: usize) -> World {
    let bytes = seeded_bytes(seed, 40 * count);
    let dice = &mut Dice::new(&bytes, 0);
    let period = (2.0 * count as f32).sqrt();
    let mut world = builder(seed, [0.0, -7.7, 3e3][seed as usize / 2 % 3], period).build().unwrap();
    let is_varied = seed % 2 == 1;
    for at in 0..count * (1 + usize::from(is_varied)) {
        let shape = match at % 4 {
            _ if is_varied && at % 331 == 0 => Shape::rect([period, 0.2]),
            0 if is_varied => Shape::rect([0.8, 0.5]),
            1 if is_varied => Shape::capsule([0.0, 0.0], [0.6, 0.3], 0.1),
            _ => Shape::circle(0.2 + dice.size(0.3)),
        };
        let place = [0; 2].map(|_| dice.below(65_536) as f32 / 65_536.0 * period);
        let body = Body::new(shape.unwrap()).at(place).with_velocity(dice.vector(4.0));
        let body = if is_varied && at % 7 == 0 { body.with_layers(2, 1) } else { body };
        world.insert(if at < count { body } else { body.fixed() }).unwrap();
    }
    world
}

#[test]
fn a_swarm_keeps_its_pair_list_across_the_edges_and_matches_the_loop() {
    for seed in [0, 1, 2, 5, 8, 11, 13, 14] {
        let mut world = swarm(seed, 600);
        let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
        let mut kept = 0;
        for step in 0..150 {
            // A few leave their paths, and must find those that have crossed an edge on theirs.
            let id = ids[step * 37 % 600];
            world.set_velocity(id, world.body(id).unwrap().velocity().perp()).unwrap();
            let before = world.frame().clone();
            kept += measure(|| _ = world.step(DT).unwrap()).pairs_kept;
            if step % 6 == 0 {
                world.validate();
                truth::check_frame(&world, &before);
            }
        }
        assert_eq!(kept > 10_000, world.broad_phase() == BroadPhase::Grid, "seed {seed}: {kept} pairs were kept");
    }
}

#[test]
fn a_pair_counts_once_toward_max_pairs_however_many_of_its_images_meet() {
    for (seed, count) in (0..6).zip([5, 100].into_iter().cycle()) {
        let mut world = builder(seed, 0.0, 4.0).build().unwrap();
        for at in 0..count {
            let place = Vec2::new(at as f32 * 0.618 % 3.0, at as f32 * 0.414 % 3.0);
            world.insert(Body::new(Shape::rect([3.5, 3.5]).unwrap()).at(place)).unwrap();
        }
        let pairs = count * (count - 1) / 2;
        world.set_max_pairs(pairs - 1);
        assert!(matches!(world.step(0.0), Err(Error::TooManyPairs { .. })), "seed {seed}");
        world.set_max_pairs(pairs);
        assert_eq!(world.step(0.0).unwrap().contacts().len(), pairs, "seed {seed}");
    }
}
