//! Riding a floor that moves, with `with_carry`.

use jostle::internal::measure;
use jostle::{Body, BodyId, Pose, Shape, Slide, Vec2, World};

use super::{FIGURES, Figure, Game, METRES, Stage, each_case};
use crate::heap::allocations;
use crate::support::{assert_linear, rect};

pub(super) const DT: f32 = 1.0 / 60.0;

/// How a deck is moved, and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drive {
    Velocity,
    HandThenStep,
    StepThenHand,
    HandWithNoStep,
    HandAndDetect,
    /// In two steps for each move.
    Halves,
}

pub(super) const DRIVES: [Drive; 6] = [
    Drive::Velocity,
    Drive::HandThenStep,
    Drive::StepThenHand,
    Drive::HandWithNoStep,
    Drive::HandAndDetect,
    Drive::Halves,
];

impl Drive {
    /// Takes a body to a position and an angle.
    pub(super) fn apply(self, world: &mut World, id: BodyId, position: Vec2, angle: f32) {
        let from = world.body(id).unwrap().pose();
        if self == Self::StepThenHand {
            world.step(DT).unwrap();
        }
        if matches!(self, Self::Velocity | Self::Halves) {
            world.set_velocity(id, (position - from.position()) / DT).unwrap();
            world.set_spin(id, (angle - from.angle()) / DT).unwrap();
        } else {
            world.set_position(id, position).unwrap();
            world.set_angle(id, angle).unwrap();
        }
        let steps: &[f32] = match self {
            Self::Velocity | Self::HandThenStep => &[DT],
            Self::HandAndDetect => &[0.0, DT, 0.0],
            Self::Halves => &[DT / 2.0; 2],
            Self::StepThenHand | Self::HandWithNoStep => &[],
        };
        steps.iter().for_each(|&dt| _ = world.step(dt).unwrap());
    }
}

/// Returns a rider that has landed on a deck, 2.3 tiles from its middle.
fn aboard(stage: Stage, deck: Body, figure: Figure) -> Game {
    let mut game = stage.game([deck.at(stage.origin)], figure, [2.3, 3.0]);
    game.mover = game.mover.with_carry(true);
    assert!(game.go([0.0, -6.0]).on_floor(), "{game}");
    game
}

fn plank(stage: Stage) -> Body {
    Body::new(Shape::rect([10.0 * stage.tile, 0.2 * stage.tile]).unwrap())
}

/// Returns how far along the deck a body is, in tiles.
fn seat(game: &Game, id: BodyId) -> f32 {
    let [deck, rider] = [game.ground[0], id].map(|id| game.world.body(id).unwrap().pose());
    (rider.position() - deck.position()).dot(deck.rotation()) / game.stage.tile
}

/// Moves a deck along a loop, rocking about a tilt, and gives its rider a move after each step.
fn voyage(game: &mut Game, drive: Drive, (tilt, pace): (f32, f32), mut after: impl FnMut(&Game, Slide)) {
    for tick in 1..=90 {
        let time = tick as f32 * pace;
        let position = game.stage.point([4.0 * time.sin(), 3.0 * (1.3 * time).sin()]);
        drive.apply(&mut game.world, game.ground[0], position, tilt + 0.4 * (1.7 * time).sin());
        let slide = game.go([0.0, [-0.008, 0.0, -0.2][tick % 3]]);
        after(game, slide);
    }
}

#[test]
fn an_idle_rider_keeps_its_seat_on_a_deck_that_tilts_moves_and_rocks() {
    each_case(|stage, figure| {
        let segments = Shape::polyline((-5..=5).map(|x| stage.vector([x as f32, 0.0]))).unwrap();
        let decks = [plank(stage), Body::new(segments)];
        let decks = decks.into_iter().flat_map(|deck| [deck.clone().with_one_way([0.0, stage.up]), deck]);
        for (deck, drive) in decks.flat_map(|deck| DRIVES.map(|drive| (deck.clone(), drive))) {
            for motion @ (tilt, _) in [(0.0, 0.04), (0.35, 0.01), (-0.3, 0.9)] {
                let mut game = aboard(stage, deck.clone().with_angle(tilt), figure);
                let first = seat(&game, game.player);
                voyage(&mut game, drive, motion, |game, slide| {
                    let slip = seat(game, game.player) - first;
                    let context = || format!("{drive:?} {motion:?} {deck:?}, off by {slip}: {game}: {slide:?}");
                    assert!(slide.on_floor() && !slide.on_wall() && !slide.is_crushed(), "{}", context());
                    assert!(slip.abs() < 2.0 * game.skin() && !game.overlaps_anything(), "{}", context());
                    assert_eq!(game.world.body(game.player).unwrap().angle(), 0.0);
                });
            }
        }
    });
}

#[test]
fn a_rider_stays_on_the_end_of_a_deck_and_on_a_deck_of_tiles() {
    for (figure, drive) in FIGURES.into_iter().flat_map(|figure| DRIVES.map(|drive| (figure, drive))) {
        let tile = Shape::rect([1.0, 0.2]).unwrap();
        let tiles = Shape::compound((-4..=4).map(|x| (tile.clone(), Pose::new([x as f32, 0.0], 0.0)))).unwrap();
        // A box and a hexagon overhang this one, and rest on its corner while that is uphill.
        let short = Shape::rect([4.9, 0.2]).unwrap();
        for shape in [tiles, short] {
            let mut game = aboard(METRES, Body::new(shape), figure);
            voyage(&mut game, drive, (0.0, 0.08), |game, slide| {
                assert!(slide.on_floor() && (seat(game, game.player) - 2.3).abs() < 0.05, "{drive:?}: {game}");
            });
        }
    }
}

#[test]
fn a_rider_walks_and_jumps_as_on_still_ground() {
    for figure in FIGURES {
        let mut game = aboard(METRES, plank(METRES).with_velocity([90.0, -40.0]), figure);
        for tick in 1..=20 {
            game.world.step(DT).unwrap();
            // Only the first move after a step is carried.
            let slides = [game.go([-0.1, 0.0]), game.go([0.0, -0.1])];
            assert!(slides[0].translation().distance(Vec2::new(1.4, -40.0 * DT)) < 1e-4, "{slides:?}");
            assert!(slides[1].on_floor() && slides[1].translation() == Vec2::ZERO, "{slides:?}");
            assert!((seat(&game, game.player) - (2.3 - 0.1 * tick as f32)).abs() < 1e-3, "{game}");
        }
        game.world.step(DT).unwrap();
        assert!(!game.go([0.0, 0.2]).on_floor());
        game.world.step(DT).unwrap();
        assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);
    }
}

#[test]
fn a_floor_tells_its_velocity_under_the_rider() {
    for drive in DRIVES.into_iter().filter(|&drive| drive != Drive::HandWithNoStep) {
        let mut game = aboard(METRES, plank(METRES), Figure::Circle);
        assert_eq!(game.go([0.0, 0.0]).floor_velocity(), Vec2::ZERO);
        let position = Vec2::new(3.0, 1.0) * DT;
        drive.apply(&mut game.world, game.ground[0], position, 0.5 * DT);
        let slide = game.go([0.0, 0.0]);
        let feet = slide.position() - slide.floor_normal().unwrap() * 0.4;
        let expected = Vec2::new(3.0, 1.0) + (feet - position).perp() * 0.5;
        assert!(slide.floor_velocity().distance(expected) < 0.01, "{drive:?}: {slide:?}");
        assert_eq!(game.go([0.0, 1.0]).floor_velocity(), Vec2::ZERO);
    }
}

#[test]
fn a_conveyor_carries_only_a_rider() {
    for carries in [false, true] {
        let mut game = aboard(METRES, plank(METRES).fixed().with_surface_speed(-3.0), Figure::Box);
        game.mover = game.mover.with_carry(carries);
        for _ in 0..30 {
            game.world.step(DT).unwrap();
            assert_eq!(game.go([0.0, -0.01]).floor_velocity(), Vec2::new(-3.0, 0.0));
        }
        assert!((game.feet().x - if carries { 0.8 } else { 2.3 }).abs() < 1e-4, "{game}");
    }
}

#[test]
fn a_dynamic_floor_carries_too() {
    let mut game = aboard(METRES, plank(METRES).dynamic(1.0).with_velocity([2.0, -1.0]), Figure::Capsule);
    for _ in 0..60 {
        game.world.step(DT).unwrap();
        assert!(game.go([0.0, -0.01]).on_floor() && (seat(&game, game.player) - 2.3).abs() < 1e-4, "{game}");
    }
}

#[test]
fn a_rider_is_carried_into_no_wall_and_through_no_ledge() {
    each_case(|stage, figure| {
        let mut game = aboard(stage, plank(stage), figure);
        game.ground.push(game.world.insert(stage.polyline([[4.0, 0.2], [4.0, 9.0]])).unwrap());
        game.world.set_position(game.ground[0], stage.point([3.0, 0.0])).unwrap();
        let slide = game.go([0.0, 0.0]);
        assert!(slide.on_floor() && !slide.is_crushed() && (3.55..3.6).contains(&game.feet().x), "{game}");

        game.ground.push(game.world.insert(stage.block([3.0, 4.0], [-2.0, -1.0])).unwrap());
        game.world.set_position(game.ground[0], stage.point([3.0, -50.0])).unwrap();
        assert!(game.go([0.0, 0.0]).floor_body() == Some(game.ground[2]) && game.stands_at(-1.0), "{game}");
    });
}

#[test]
fn a_lift_crushes_its_rider_against_a_ceiling_unless_it_is_one_way() {
    for (figure, one_way) in FIGURES.into_iter().flat_map(|figure| [(figure, false), (figure, true)]) {
        let lift = plank(METRES).with_velocity([0.0, 6.0]);
        let mut game = aboard(METRES, if one_way { lift.with_one_way([0.0, 1.0]) } else { lift }, figure);
        game.world.insert(METRES.polyline([[-9.0, 3.05], [9.0, 3.05]])).unwrap();
        for tick in 1..=26 {
            game.world.step(DT).unwrap();
            let room = 2.95 - 0.1 * tick as f32;
            let slide = game.go([0.0, 0.0]);
            assert!(game.feet().y + 2.0 * figure.half_height() < 3.05, "{game}");
            let is_too_low = room < 2.0 * figure.half_height();
            assert!(slide.is_crushed() == (is_too_low && !one_way) || room < figure.half_height(), "{tick}: {game}");
        }
    }
}

#[test]
fn a_teleport_of_either_carries_nobody() {
    let mut game = aboard(METRES, plank(METRES), Figure::Box);
    game.world.teleport(game.ground[0], [1.0, 0.0]).unwrap();
    assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);
    for (id, position) in [(game.ground[0], [101.0, 0.0]), (game.player, [102.3, 0.503])] {
        game.world.teleport(id, position).unwrap();
    }
    assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);

    // Nor is a body carried that its user has moved off the deck.
    game.world.set_position(game.player, [102.3, 5.0]).unwrap();
    game.world.set_position(game.ground[0], [102.0, 0.0]).unwrap();
    assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);
}

#[test]
fn riders_side_by_side_keep_their_seats_and_block_each_other() {
    for speed in [3.0, -3.0, 50.0, -200.0] {
        let mut game = aboard(METRES, plank(METRES).with_velocity([speed, 2.0]), Figure::Box);
        let other = game.world.insert(rect(3.11, 0.503, 0.8, 0.8)).unwrap();
        for _ in 0..20 {
            game.world.move_and_slide(other, [-0.05, -0.01], &game.mover).unwrap();
            game.go([0.0, -0.01]);
            assert!((seat(&game, game.player) - 2.3).abs() < 1e-3, "{speed}: {game}");
            assert!((3.1..3.105).contains(&seat(&game, other)), "{speed}: {}", seat(&game, other));
            game.world.step(DT).unwrap();
        }
    }
}

#[test]
fn a_ride_scaled_by_a_power_of_two_is_exactly_scaled() {
    for (figure, drive) in FIGURES.into_iter().flat_map(|figure| DRIVES.map(|drive| (figure, drive))) {
        let trace = |tile: f32| {
            let stage = Stage { tile, ..METRES };
            let mut game = aboard(stage, plank(stage).with_surface_speed(tile), figure);
            game.world.insert(stage.block([5.0, 6.0], [-9.0, 9.0]).with_angle(0.1)).unwrap();
            let mut trace = Vec::new();
            voyage(&mut game, drive, (0.0, 0.1), |_, slide| {
                trace.push((slide.position() / tile, slide.floor_velocity() / tile, slide.is_crushed()));
            });
            trace
        };
        assert!(trace(1.0) == trace(1024.0) && trace(1.0) == trace(1.0 / 128.0), "{figure:?} {drive:?}");
    }
}

#[test]
fn a_warm_ride_allocates_nothing() {
    let mut game = aboard(METRES, plank(METRES), Figure::Box);
    let mut lap = || voyage(&mut game, Drive::StepThenHand, (0.0, 0.07), |_, slide| assert!(slide.on_floor()));
    lap();
    assert_eq!(allocations(lap), 0);
}

#[test]
fn many_riders_on_many_decks_cost_what_each_does() {
    let mut world = World::new();
    let mover = METRES.mover().with_carry(true);
    let mut board = |x: f32| [rect(x, 0.0, 2.0, 0.2), rect(x, 0.503, 0.8, 0.8)].map(|it| world.insert(it).unwrap());
    let pairs: Vec<_> = (0..4000).map(|at| board(3.0 * at as f32 - 6000.0)).collect();
    for height in [0.0, 0.1, 0.2] {
        let work = measure(|| {
            // Decks and riders take turns, so the index of paths is never at rest.
            for &[deck, rider] in &pairs {
                world.set_position(deck, [world.body(deck).unwrap().position().x, height]).unwrap();
                assert_eq!(world.move_and_slide(rider, [0.0, 0.0], &mover).unwrap().floor_body(), Some(deck));
            }
        });
        assert_linear(work, 2 * pairs.len());
        world.step(DT).unwrap();
    }
}

#[test]
fn a_deck_that_is_attached_carries_as_its_parent_moves_it() {
    let mut game = aboard(METRES, plank(METRES), Figure::Circle);
    let hub = game.world.insert(rect(0.0, -5.0, 1.0, 1.0).with_velocity([1.0, 0.0]).with_spin(0.5)).unwrap();
    game.world.attach(game.ground[0], hub, Pose::new([0.0, 5.0], 0.0)).unwrap();
    for _ in 0..60 {
        game.world.step(DT).unwrap();
        let slide = game.go([0.0, -0.01]);
        let arm = slide.position() - slide.floor_normal().unwrap() * 0.4 - game.world.body(hub).unwrap().position();
        assert!(slide.floor_velocity().distance(Vec2::X + arm.perp() * 0.5) < 0.02, "{slide:?}");
        assert!((seat(&game, game.player) - 2.3).abs() < 1e-3, "{game}");
    }
    game.world.teleport(hub, [50.0, 0.0]).unwrap();
    assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);
}

#[test]
fn a_deck_that_is_recycled_or_given_a_new_parent_carries_nobody() {
    type Placement = fn(&mut World, BodyId);
    let placements: [Placement; 2] = [
        |world, deck| {
            world.set_enabled(deck, false).unwrap();
            world.set_position(deck, [100.0, 0.0]).unwrap();
            world.set_enabled(deck, true).unwrap();
        },
        |world, deck| {
            let hub = world.insert(rect(100.0, 0.0, 1.0, 1.0).sensor()).unwrap();
            world.attach(deck, hub, Pose::IDENTITY).unwrap();
        },
    ];
    for place in placements {
        let mut game = aboard(METRES, plank(METRES), Figure::Box);
        place(&mut game.world, game.ground[0]);
        game.world.validate();
        assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);
    }
}

#[test]
fn a_platform_that_was_teleported_does_not_lift_a_body_that_begins_to_ride() {
    let mut game = METRES.game([plank(METRES).with_one_way(Vec2::Y)], Figure::Box, [0.0, 1.0]);
    assert!(game.go([0.0, -2.0]).on_floor());
    game.world.teleport(game.ground[0], [0.0, 10.0]).unwrap();
    game.mover = game.mover.with_carry(true);
    assert_eq!(game.go([0.0, 0.0]).translation(), Vec2::ZERO);
}

#[test]
fn every_move_of_a_frame_tells_the_velocity_of_a_floor_that_is_moved_by_hand() {
    for drive in [Drive::HandThenStep, Drive::StepThenHand] {
        let mut game = aboard(METRES, plank(METRES), Figure::Box);
        drive.apply(&mut game.world, game.ground[0], Vec2::X * 3.0 * DT, 0.0);
        for way in [[0.1, 0.0], [0.0, -0.1], [0.0, 0.0]] {
            assert!(game.go(way).floor_velocity().distance(Vec2::X * 3.0) < 1e-4, "{drive:?}");
            #[cfg(feature = "serde")]
            {
                game.world = serde_json::from_str(&serde_json::to_string(&game.world).unwrap()).unwrap();
            }
        }
        game.world.step(DT).unwrap();
        assert_eq!(game.go([0.0, 0.0]).floor_velocity(), Vec2::ZERO);
    }
}

#[test]
fn a_stack_of_riders_keeps_its_seat_on_a_fast_lift() {
    for velocity in [[30.0, 30.0], [40.0, 10.0], [0.0, 50.0], [0.0, 200.0], [-9.0, -70.0]] {
        let mut game = aboard(METRES, plank(METRES), Figure::Box);
        let mut stack = vec![game.player];
        for level in [2.0, 3.0] {
            stack.push(game.world.insert(rect(2.3, level, 0.8, 0.8)).unwrap());
            game.world.move_and_slide(stack[stack.len() - 1], [0.0, -2.0], &game.mover).unwrap();
        }
        game.world.set_velocity(game.ground[0], velocity).unwrap();
        for _ in 0..20 {
            game.world.step(DT).unwrap();
            for (level, &id) in stack.iter().enumerate() {
                let slide = game.world.move_and_slide(id, [0.0, -0.01], &game.mover).unwrap();
                let height = slide.position().y - game.world.body(game.ground[0]).unwrap().position().y;
                assert!(slide.on_floor() && (seat(&game, id) - 2.3).abs() < 1e-3, "{velocity:?}, {level}: {slide:?}");
                assert!((height - 0.5 - 0.8 * level as f32).abs() < 0.02, "{velocity:?}, {level}: {slide:?}");
            }
        }
    }
}

#[test]
fn a_rider_that_keeps_its_floors_speed_drops_through_a_descending_lift() {
    for (figure, speed) in FIGURES.into_iter().flat_map(|figure| [0.5, 3.0, 12.0].map(|speed| (figure, speed))) {
        let mut game = aboard(METRES, plank(METRES).with_one_way(Vec2::Y), figure);
        game.world.set_velocity(game.ground[0], [0.0, -speed]).unwrap();
        game.world.step(DT).unwrap();
        let mut rise = game.go([0.0, 0.0]).floor_velocity().y;
        for tick in 0..30 {
            game.world.step(DT).unwrap();
            game.mover = game.mover.with_drop_through(tick == 0);
            rise -= 30.0 * DT;
            assert!(!game.go([0.0, rise * DT]).on_floor(), "{speed}, {tick}: {game}");
        }
    }
}
