//! One-way and moving platforms.

use jostle::{Body, Shape, Vec2};

use super::{FIGURES, Figure, METRES, Stage, each_case};
use crate::support::rect;

/// One-way ground at y = 0 from x = 0 to 8, built in each way.
fn platforms(stage: Stage) -> [Vec<Body>; 3] {
    let one_way = |body: Body| body.with_one_way([0.0, stage.up]);
    [
        vec![one_way(stage.block([0.0, 8.0], [-0.2, 0.0]))],
        (0..8).map(|x| one_way(stage.tile(x, -1))).collect(),
        vec![one_way(stage.polyline((0..=8).map(|x| [x as f32, 0.0])))],
    ]
}

#[test]
fn a_platform_is_jumped_through_walked_on_and_dropped_from() {
    each_case(|stage, figure| {
        for platform in platforms(stage) {
            let mut game = stage.game(platform, figure, [1.0, -3.0]);
            for _ in 0..35 {
                let slide = game.go([0.03, 0.1]);
                assert!(slide.hits().is_empty() && !slide.on_floor(), "{game}: {slide:?}");
            }
            assert!(game.go([0.0, -5.0]).on_floor() && game.stands_at(0.0), "{game}");
            assert!((0..40).all(|_| game.go([0.1, -0.003]).on_floor()) && game.feet().x > 5.9, "{game}");
            game.mover = stage.mover().with_drop_through(true);
            assert!(!game.go([0.0, -0.001]).on_floor());
            game.mover = stage.mover();
            for tick in 1..60 {
                let slide = game.go([-0.07, -0.002 * tick as f32]);
                assert!(slide.hits().is_empty() && !slide.on_floor(), "{game}: {slide:?}");
            }
        }
    });
}

#[test]
fn a_platform_does_not_block_from_the_side() {
    each_case(|stage, figure| {
        // Any shallower, and a round body meets the corner within 60 degrees of up, which blocks.
        let depths = [-0.25, -0.3, -0.4, -0.5, -0.6, -0.7, -0.79];
        for (platform, feet) in platforms(stage).into_iter().flat_map(|one| depths.map(|feet| (one.clone(), feet))) {
            let mut game = stage.game(platform, figure, [-1.0, feet]);
            for _ in 0..100 {
                let slide = game.go([0.1, 0.0]);
                assert!(slide.hits().is_empty() && !slide.on_floor(), "{game}: {slide:?}");
            }
            assert!(game.feet().x > 8.5 && (game.feet().y - feet).abs() < game.skin(), "{game}");
        }
    });
}

#[test]
fn a_platform_hides_no_wall_and_turns_with_its_body() {
    each_case(|stage, figure| {
        let [platform, ..] = platforms(stage);
        let mut game =
            stage.game(platform.into_iter().chain([stage.block([8.0, 9.0], [-0.2, 0.0])]), figure, [6.0, -0.5]);
        assert!(game.go([5.0, 0.0]).on_wall() && (7.55..7.7).contains(&game.feet().x), "{game}");
    });
    let door = METRES.block([-3.0, 3.0], [-0.1, 0.1]).with_one_way([0.0, 5.0]).with_angle(std::f32::consts::FRAC_PI_2);
    let mut game = METRES.game([door], Figure::Circle, [2.0, 0.0]);
    assert!(!game.go([-4.0, 0.0]).on_wall() && game.go([4.0, 0.0]).on_wall());
}

#[test]
fn a_mover_inside_a_one_way_platform_is_not_thrown() {
    for height in [0.5, 1.2, 0.0] {
        let mut game =
            METRES.game([METRES.block([0.0, 10.0], [0.0, 1.0]).with_one_way([0.0, 1.0])], Figure::Box, [0.0; 2]);
        game.world.set_shape(game.player, Shape::rect([1.0, 1.0]).unwrap()).unwrap();
        game.world.teleport(game.player, [4.5, height]).unwrap();
        assert_eq!(game.go([-0.1, 0.0]).position(), Vec2::new(4.5 - 0.1, height));
    }
}

#[test]
fn a_lift_catches_and_carries_its_rider() {
    let lifts = [[0.0, 0.05], [0.03, 0.11], [-0.04, -0.08]].into_iter().flat_map(|by| [(by, false), (by, true)]);
    for (figure, (by, one_way)) in lifts.flat_map(|lift| FIGURES.map(|figure| (figure, lift))) {
        for drop in [0.31, 0.4, 0.47] {
            let lift = Body::new(Shape::rect([4.0, 0.2]).unwrap()).at([0.0, -0.1]).with_velocity(by);
            let mut game =
                METRES.game([if one_way { lift.with_one_way([0.0, 1.0]) } else { lift }], figure, [0.0, drop]);
            let mut seat = None;
            for _ in 0..60 {
                game.world.step(1.0).unwrap();
                let wish = if seat.is_some() { Vec2::from(by) - Vec2::Y * 0.003 } else { Vec2::Y * -0.12 };
                let slide = game.go(wish.into());
                let offset = slide.position() - game.world.body(game.ground[0]).unwrap().position();
                if seat.is_some() || slide.on_floor() {
                    assert_eq!(slide.floor_body(), Some(game.ground[0]), "{by:?}: {game}");
                    assert!(offset.distance(*seat.get_or_insert(offset)) < game.skin(), "{by:?}: {game}");
                }
            }
            assert!(seat.is_some(), "{by:?}: {game}");
        }
    }
}

#[test]
fn a_snapshot_remembers_the_lift_under_a_rider() {
    let mut game = METRES.game([METRES.tile(0, -1).with_one_way([0.0, 1.0])], Figure::Box, [0.5, 0.0]);
    assert!(game.go([0.0, -0.1]).on_floor());
    game.world.set_position(game.ground[0], [0.5, -0.3]).unwrap();
    game.world.step(0.0).unwrap();
    game.world = game.world.clone();
    #[cfg(feature = "serde")]
    {
        game.world = serde_json::from_str(&serde_json::to_string(&game.world).unwrap()).unwrap();
    }
    assert!(game.go([0.0, -0.1]).on_floor() && game.stands_at(0.2));
}

#[test]
fn each_of_many_riders_remembers_its_own_lift() {
    let (mut world, mover) = (jostle::World::new(), METRES.mover());
    let mut insert = |body: Body| world.insert(body).unwrap();
    let pairs: Vec<_> = (0..100)
        .map(|at| {
            let rider = Body::new(METRES.shape(Figure::Box)).at([3.0 * at as f32 + 0.5, 0.4]);
            (insert(METRES.tile(3 * at, -1).with_one_way([0.0, 1.0])), insert(rider))
        })
        .collect();
    for &(lift, rider) in pairs.iter().rev() {
        world.move_and_slide(rider, [0.0, -0.1], &mover).unwrap();
        world.set_position(lift, [world.body(lift).unwrap().position().x, -0.3]).unwrap();
    }
    #[cfg(feature = "serde")]
    {
        world = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
    }
    for (lift, rider) in pairs {
        assert_eq!(world.move_and_slide(rider, [0.0, -0.1], &mover).unwrap().floor_body(), Some(lift));
    }
}

#[test]
fn a_mover_that_grows_stays_on_its_platform_and_one_that_is_put_inside_falls() {
    each_case(|stage, figure| {
        for (platform, carries) in platforms(stage).into_iter().flat_map(|one| [(one.clone(), false), (one, true)]) {
            // Near the end, where the shortest way out is to the side.
            for x in [4.3, 7.95] {
                let mut game = stage.game(platform.clone(), figure, [x, 1.0]);
                game.mover = game.mover.with_carry(carries);
                game.world.set_shape(game.player, stage.shape(figure).scaled([0.25, 0.25]).unwrap()).unwrap();
                assert!(game.go([0.0, -3.0]).on_floor());
                game.world.set_shape(game.player, stage.shape(figure)).unwrap();
                let grown = game.world.clone();
                assert!((0..3).all(|_| game.go([0.0, -0.1]).on_floor()) && game.stands_at(0.0), "{game}");

                game.world = grown;
                game.world.teleport(game.player, game.world.body(game.player).unwrap().position()).unwrap();
                assert!(!game.go([0.0, -0.1]).on_floor() && game.feet().y < -0.3, "{game}");
            }
        }
    });
}

#[test]
fn a_mover_that_is_raised_as_it_grows_is_not_lifted_again() {
    let mut game = METRES.game([METRES.tile(0, -1).with_one_way([0.0, 1.0])], Figure::Box, [0.5, 0.0]);
    let crouched = game.go([0.0, -0.1]).position();
    game.world.set_shape(game.player, METRES.shape(Figure::Capsule)).unwrap();
    game.world.set_position(game.player, crouched + Vec2::Y * 0.3).unwrap();
    assert!(game.go([0.0, 0.0]).position().distance(crouched + Vec2::Y * 0.4) < 1e-6);
}

#[test]
fn a_mover_carries_the_crate_on_its_head() {
    let mut world = jostle::World::builder().gravity([0.0, -30.0]).build().unwrap();
    let porter = world.insert(rect(0.0, 0.0, 2.0, 1.0).with_friction(1.0)).unwrap();
    let load = world.insert(rect(0.0, 1.0, 1.0, 1.0).dynamic(1.0).with_friction(1.0)).unwrap();
    for tick in 0..90 {
        world.move_and_slide(porter, [if tick < 30 { 0.0 } else { 0.01 }, 0.0], &METRES.mover()).unwrap();
        world.step(1.0 / 60.0).unwrap();
    }
    assert!((world.body(load).unwrap().position().x - 0.6).abs() < 0.01);
}
