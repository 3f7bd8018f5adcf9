//! Floors and slopes.

use jostle::{Body, Mover, Pose, Shape, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{FIGURES, METRES, STAGES, Stage, each_case};

/// Level ground from x = 0 to 12, built in each way.
fn floors(stage: Stage) -> [Vec<Body>; 4] {
    let tiles: Vec<_> = (0..24).map(|at| stage.tile(at / 2, -1 - at % 2)).collect();
    let parts = tiles.iter().map(|tile| (tile.shape().clone(), Pose::new(tile.position() - stage.origin, 0.0)));
    let compound = Body::new(Shape::compound(parts).unwrap()).at(stage.origin).fixed();
    let top = || (0..=24).map(|x| [x as f32 * 0.5, 0.0]);
    let comb = (0..=12).map(|x| [12.0 - x as f32, -0.3 - (x % 2) as f32]);
    [tiles, vec![compound], vec![stage.polyline(top())], vec![stage.polygon([0.0, 0.0], top().chain(comb))]]
}

/// A floor up to x = 0, a slope up to x = 6, and a floor on top, built in each way.
fn hills(stage: Stage, grade: f32) -> [Vec<Body>; 3] {
    let line = || (-4..=12).map(|x| [x as f32, x.clamp(0, 6) as f32 * grade]);
    let mut tiles = Vec::new();
    for [x, y] in line().take(16) {
        tiles.push(stage.block([x, x + 1.0], [y - 1.0, y]));
        if (0.0..6.0).contains(&x) {
            tiles.push(stage.polygon([x, y], [[0.0, 0.0], [1.0, 0.0], [1.0, grade]]));
        }
    }
    [tiles, vec![stage.polyline(line())], vec![stage.polygon([0.0, 0.0], line().chain([[12.0, -1.0], [-4.0, -1.0]]))]]
}

#[test]
fn a_floor_is_crossed_at_full_speed() {
    each_case(|stage, figure| {
        for (kind, floor) in floors(stage).into_iter().enumerate() {
            let runs =
                [(0.031f32, 0.0, 0.0027), (0.1, 0.0, 0.0), (-0.25, -0.01, 0.3), (0.77, 0.002, 0.02), (-3.1, -0.2, 5.0)];
            for (speed, height, fall) in runs {
                let mut game = stage.game(floor.clone(), figure, [6.0 - 5.0 * speed.signum(), height]);
                for _ in 0..((10.0 / speed.abs()) as usize).min(80) {
                    let (before, slide) = (game.feet(), game.go([speed, -fall]));
                    let context = || format!("floor {kind} at {speed}: {game}: {slide:?}");
                    assert!((game.feet().x - before.x - speed).abs() < 2.0 * game.ulp() + 1e-5, "{}", context());
                    assert!(slide.on_floor() && !slide.on_wall() && !slide.on_ceiling(), "{}", context());
                    assert_eq!(slide.floor_normal(), Some(Vec2::new(0.0, stage.up)), "{}", context());
                    assert!(game.stands_at(0.0), "{}", context());
                }
                assert_eq!(game.world.step(0.0).unwrap().contacts().count(), 0);
            }
        }
    });
}

#[test]
fn a_slope_is_walked_up_and_down_without_a_stall_or_a_hop() {
    each_case(|stage, figure| {
        for grade in [0.25f32, 1.0] {
            for (kind, hill) in hills(stage, grade).into_iter().enumerate() {
                for (speed, fall) in [(0.07f32, 0.0027), (0.13, 0.0), (0.25, 0.4)] {
                    let mut game = stage.game(hill.clone(), figure, [-1.0 - speed, 0.0]);
                    for (speed, goal) in [(speed, 7.0), (-speed, -1.0)] {
                        while (goal - game.feet().x) * speed > 0.0 {
                            let (before, slide) = (game.feet(), game.go([speed, -fall]));
                            let context = || format!("hill {kind} of {grade} at {speed}: {game}: {slide:?}");
                            let (progress, slack) = ((game.feet().x - before.x) / speed, game.skin() / speed.abs());
                            assert!(progress > 0.69 - slack && progress < 1.0 + slack, "{progress}: {}", context());
                            assert!(slide.on_floor() && !slide.on_wall(), "{}", context());
                        }
                        assert!(game.stands_at(goal.clamp(0.0, 6.0) * grade) && !game.overlaps_anything(), "{game}");
                    }
                }
            }
        }
    });
}

#[test]
fn standing_on_a_slope_never_creeps() {
    each_case(|stage, figure| {
        for hill in [0.25, 1.0].into_iter().flat_map(|grade| hills(stage, grade)) {
            for x in [2.0, 2.6, 3.37] {
                let mut game = stage.game(hill.clone(), figure, [x, 6.0]);
                let (start, landed) =
                    (game.world.body(game.player).unwrap().position(), game.go([0.0, -9.0]).position());
                assert_eq!(landed.x, start.x, "{game}");
                for fall in [0.0, 0.0001, 0.0027, 0.1, 7.0] {
                    let slide = game.go([0.0, -fall]);
                    assert!(slide.on_floor() && slide.position() == landed, "{game}: {slide:?}");
                }
            }
        }
    });
}

#[test]
fn a_steep_slope_cannot_be_climbed_or_stood_on() {
    each_case(|stage, figure| {
        for hill in hills(stage, 2.0) {
            let mut game = stage.game(hill.clone(), figure, [-1.0, 0.0]);
            let slide = (0..20).map(|_| game.go([0.2, -0.01])).last().unwrap();
            assert!(slide.on_wall() && slide.on_floor() && game.stands_at(0.0), "{game}: {slide:?}");
            assert_eq!(slide.slide_velocity(stage.vector([1.0, -1.0])), Vec2::ZERO);

            let mut game = stage.game(hill.clone(), figure, [3.0, 7.0]);
            for _ in 0..30 {
                let (before, slide) = (game.feet(), game.go([0.1, -0.1]));
                assert!(!slide.on_floor() && game.feet().y < before.y - 0.06, "{game}: {slide:?}");
            }

            let mut game = stage.game(hill, figure, [-1.0, 0.0]);
            game.mover = game.mover.with_max_slope(1.2);
            assert!((0..20).all(|_| game.go([0.2, -0.01]).on_floor()) && game.feet().y > 2.0, "{game}");
        }
    });
}

#[test]
fn a_jump_leaves_the_floor_and_snapping_can_be_turned_off() {
    for figure in FIGURES {
        let [hill, ..] = hills(METRES, 0.5);
        let mut game = METRES.game(hill, figure, [4.0, 4.0]);
        assert!(game.go([0.0, -9.0]).on_floor());
        assert!(!game.go([-0.1, 0.05]).on_floor());
        assert!(game.go([0.0, -9.0]).on_floor());
        game.mover = game.mover.with_snap(0.0);
        assert!(!game.go([-0.2, -0.001]).on_floor());
        assert!(game.go([0.0, -9.0]).on_floor());
        game.mover = game.mover.with_snap(1.5);
        assert!(game.go([-2.0, 0.0]).on_floor());
    }
}

#[test]
fn up_may_point_anywhere() {
    for (figure, angle) in FIGURES.into_iter().flat_map(|figure| [0.4, 1.57, 3.9].map(|angle| (figure, angle))) {
        let turn = |at: [f32; 2]| Pose::new(Vec2::ZERO, angle).transform_point(at);
        let tiles = (0..12).map(|x| METRES.tile(0, 0).at(turn([x as f32, -0.5])).with_angle(angle));
        let mut game = METRES.game(tiles, figure, [0.0, 0.0]);
        game.world.teleport(game.player, turn([0.0, 1.0])).unwrap();
        game.world.set_angle(game.player, angle).unwrap();
        game.mover = Mover::new(turn([0.0, 7.0]));
        let landed = game.go(turn([0.0, -2.0]).into()).position();
        assert!((0..100).all(|_| game.go(turn([0.0, -0.1]).into()).position() == landed), "{game}");
        for _ in 0..100 {
            let slide = game.go(turn([0.1, -0.01]).into());
            assert!(slide.on_floor() && slide.translation().distance(turn([0.1, 0.0])) < 1e-4, "{game}: {slide:?}");
        }
    }
}

#[test]
fn a_long_curve_is_followed_in_one_move() {
    for figure in FIGURES {
        let bowl = (-500..=500).map(|x| [x as f32 * 0.1, (x * x) as f32 * 0.0001]);
        let mut game = METRES.game([METRES.polyline(bowl)], figure, [0.0, 0.0]);
        assert!(game.go([10.0, -1.0]).on_floor() && game.feet().x > 9.8 && !game.overlaps_anything(), "{game}");
    }
}

#[test]
fn a_body_deep_in_tiles_comes_out_on_top() {
    each_case(|stage, figure| {
        for (x, depth) in [(3.0, 0.6), (3.1, 0.7), (2.5, 1.3), (3.0, 2.0)] {
            let mut game = stage.game((0..48).map(|at| stage.tile(at % 6, -1 - at / 6)), figure, [x, -depth]);
            let slide = game.go([0.0, 0.0]);
            assert!(slide.on_floor() && game.stands_at(0.0), "from {x}, {depth}: {game}");
            assert!((game.feet().x - x).abs() < 0.01, "from {x}, {depth}: {game}");
        }
    });
}

#[test]
fn rough_but_walkable_ground_is_crossed_on_foot() {
    for seed in 0..288 {
        let (rng, stage) = (&mut Pcg32::seed_from_u64(seed as u64), STAGES[seed % 6]);
        let (mut line, facet) = (vec![[0.0f32, 0.0]], [0.1, 0.5, 2.0][rng.random_range(0..3)]);
        while let Some(&[x, y]) = line.last().filter(|last| last[0] < 12.0) {
            let run = facet * rng.random_range(0.3..1.0);
            line.push([x + run, y + run * rng.random_range(-1.0..1.0)]);
        }
        let column =
            |ends: &[[f32; 2]]| stage.polygon([0.0; 2], [ends[0], ends[1], [ends[1][0], -20.0], [ends[0][0], -20.0]]);
        let ground = if rng.random() { line.windows(2).map(column).collect() } else { vec![stage.polyline(line)] };
        let mut game = stage.game(ground, FIGURES[seed / 6 % 4], [1.0, 9.0]);
        assert!(game.go([0.0, -30.0]).on_floor(), "seed {seed}: {game}");
        let (speed, fall) = (rng.random_range(0.03..0.25), [0.0, 0.003, 0.2][rng.random_range(0..3)]);
        while game.feet().x < 11.0 {
            let (before, slide) = (game.feet(), game.go([speed, -fall]));
            assert!(game.feet().x - before.x > 0.69 * speed - game.skin(), "seed {seed}: {game}: {slide:?}");
            assert!(slide.on_floor() && !slide.on_wall(), "seed {seed}: {game}: {slide:?}");
        }
    }
}

#[test]
fn two_steep_faces_that_hold_a_body_up_are_a_floor() {
    each_case(|stage, figure| {
        let slope = |x: f32| stage.polygon([0.0, 0.0], [[0.0, 0.0], [x, 7.0], [x, 0.0]]);
        let wall = stage.block([0.0, 1.0], [0.0, 7.0]);
        for ground in [[slope(-4.0), slope(4.0)], [slope(1.0), slope(-3.0)], [wall, slope(-4.0)]] {
            let mut game = stage.game(ground, figure, [-0.5, 4.0]);
            let slide = (0..100).map(|_| game.go([0.0, -0.1])).last().unwrap();
            assert_eq!(slide.floor_body(), Some(game.ground[0]), "{game}: {slide:?}");
            assert_eq!(slide.floor_normal(), Some(Vec2::new(0.0, stage.up)), "{game}");
            assert_eq!(slide.slide_velocity(stage.vector([0.0, -5.0])), Vec2::ZERO);
            assert!(game.go([0.0, 0.0]).on_floor() && !game.go([0.0, 0.3]).on_floor(), "{game}");
        }
    });
}
