use crate::harness::*;

fn wrapped() -> Game {
    Game::with(JostlePlugin::default().with_world(|world| world.wrap_x(-10.0, 10.0)))
}

#[test]
fn colliders_meet_across_the_edge_and_transforms_are_brought_into_range() {
    let mut game = wrapped();
    let a = game.spawn(disc(9.75, 0.0));
    let b = game.spawn(disc(5.0, 0.0));
    game.update();
    game.edit::<Transform>(b).translation.x = 10.25;
    game.update();
    assert_eq!((game.starts(), game.position(b).x), (vec![pair(a, b)], -9.75));
}

#[test]
fn a_body_is_eased_across_the_edge_the_short_way() {
    let mut game = wrapped();
    game.set_frame_time(0.25 * DT);
    let level = game.spawn(at(0.0, 3.0).with_scale(Vec3::splat(2.0)));
    let ships = [game.spawn(disc(8.0, 0.0)), game.spawn((disc(4.0, 0.0), ChildOf(level)))];
    ships.iter().for_each(|&ship| game.insert(ship, (moving(64.0, 0.0), TransformInterpolation)));
    game.steps(4);
    for frame in 0..16 {
        for ship in ships {
            assert_eq!((game.position(ship).x - 8.0).rem_euclid(20.0), 0.25 * frame as f32);
        }
        game.update();
    }
}

#[test]
fn a_collider_that_is_longer_than_the_period_is_logged() {
    let mut game = wrapped();
    let floor = game.floor();
    game.update();
    assert!(matches!(&logged()[..], [line] if line.contains(&format!("{floor} has a bad size"))));
    assert_eq!(game.at_point(0.0, -0.5), []);
}
