//! Shoving dynamic bodies, with `with_push`.

use jostle::{Body, Vec2};

use super::riders::DT;
use super::{FIGURES, Figure, Game, METRES, Stage};

/// Returns a mover on a floor, with a crate ahead of it as the first of the ground.
fn yard(stage: Stage, figure: Figure, define: impl Fn(Body) -> Body, force: f32) -> Game {
    let shape = stage.block([0.0, 1.5], [0.0, 1.0]).shape().clone();
    let load = define(Body::new(shape).at(stage.point([1.5, 0.5])).with_friction(0.5));
    let mut game = stage.game([load, stage.block([-9.0, 99.0], [-1.0, 0.0]).with_friction(0.5)], figure, [0.0, 0.0]);
    game.world.set_gravity(stage.vector([0.0, -10.0])).unwrap();
    game.mover = game.mover.with_push(force * stage.tile);
    game
}

/// Walks for two seconds, speeding up to `pace`. Returns how far the crate went, and its greatest speed.
fn walk(game: &mut Game, pace: f32) -> (f32, f32) {
    let mut velocity = Vec2::ZERO;
    let mut fastest = 0.0f32;
    for _ in 0..120 {
        velocity = Vec2::new((velocity.x + 20.0 * DT).min(pace), velocity.y - 10.0 * DT);
        velocity = game.go((velocity * DT).into()).slide_velocity(velocity * game.stage.tile) / game.stage.tile;
        game.world.step(DT).unwrap();
        fastest = fastest.max(game.world.body(game.ground[0]).unwrap().velocity().x / game.stage.tile);
    }
    (game.world.body(game.ground[0]).unwrap().position().x / game.stage.tile - 1.5, fastest)
}

#[test]
fn a_crate_is_shoved_at_the_pace_of_the_walk_however_light() {
    for (figure, pace) in FIGURES.into_iter().flat_map(|figure| [(figure, 0.5), (figure, 3.0)]) {
        for (mass, is_rigid) in [(0.001, false), (5.0, false), (1.0, true)] {
            let define = |body: Body| if is_rigid { body.rigid(mass) } else { body.dynamic(mass) };
            let (distance, fastest) = walk(&mut yard(METRES, figure, define, 500.0), pace);
            let context = format!("{figure:?} at {pace}, {mass}: {distance} at up to {fastest}");
            assert!(distance > 0.75 * (2.0 * pace - 0.35) && fastest < pace + 0.1, "{context}");
        }
    }
}

#[test]
fn a_shove_is_no_stronger_than_its_force() {
    // Friction holds a mass of 10 with a force of 50.
    let distance = |force: f32| walk(&mut yard(METRES, Figure::Box, |body| body.dynamic(10.0), force), 3.0).0;
    assert!(distance(0.0).abs() < 1e-3 && distance(45.0).abs() < 1e-3);
    // A tenth of what is left over speeds it up, for what is left of two seconds.
    assert!((1.0..1.8).contains(&distance(60.0)), "{}", distance(60.0));
}

#[test]
fn a_shove_scaled_by_a_power_of_two_is_exactly_scaled() {
    let result = |tile: f32| walk(&mut yard(Stage { tile, ..METRES }, Figure::Capsule, |it| it.rigid(3.0), 80.0), 2.0);
    assert_eq!([result(1024.0), result(1.0 / 128.0)], [result(1.0); 2]);
}
