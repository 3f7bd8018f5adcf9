//! Stairs.

use super::{Figure, METRES, each_case};

#[test]
fn stairs_are_climbed_and_descended_at_any_speed() {
    each_case(|stage, figure| {
        for (rise, tread) in [(0.15, 0.3), (0.3, 0.5), (0.5, 1.0)] {
            for speed in [0.02f32, 0.11, 0.7] {
                let stairs =
                    (0..4).map(|at| at as f32).map(|at| stage.block([at * tread, 9.0], [at * rise, (at + 1.0) * rise]));
                let mut game = stage.game(stairs.chain([stage.block([-9.0, 9.0], [-1.0, 0.0])]), figure, [-1.0, 0.0]);
                game.mover = game.mover.with_step_height(rise * stage.tile);
                for (speed, goal, height) in [(speed, 4.0, 4.0 * rise), (-speed, -1.0, 0.0)] {
                    // Half the level pace, at the least.
                    let mut moves = 0..(2.0 * 5.0 / speed.abs()) as usize;
                    while (goal - game.feet().x) * speed > 0.0 {
                        let slide = game.go([speed, -0.003]);
                        let context = || format!("{rise} by {tread} at {speed}: {game}: {slide:?}");
                        assert!(moves.next().is_some() && !game.overlaps_anything(), "{}", context());
                        assert!(speed < -0.2 || (slide.on_floor() && !slide.on_wall()), "{}", context());
                    }
                    assert!(speed < -0.2 || game.stands_at(height), "{game}");
                }
            }
        }
    });
}

#[test]
fn a_step_that_is_too_high_or_has_no_headroom_is_a_wall() {
    each_case(|stage, figure| {
        let (floor, head) = (stage.block([-9.0, 9.0], [-1.0, 0.0]), 2.0 * figure.half_height());
        let too_high = vec![floor.clone(), stage.block([0.0, 9.0], [0.0, 0.45])];
        let too_low = vec![floor, stage.block([0.0, 9.0], [0.0, 0.3]), stage.block([-9.0, 9.0], [head + 0.1, 9.0])];
        for ground in [too_high, too_low] {
            let mut game = stage.game(ground, figure, [-1.0, 0.0]);
            game.mover = game.mover.with_step_height(0.35 * stage.tile);
            let slide = (0..40).map(|_| game.go([0.05, -0.003])).last().unwrap();
            assert!(slide.on_floor() && game.feet().x < -0.2 && !game.overlaps_anything(), "{game}: {slide:?}");
            assert!(slide.on_wall() || slide.on_ceiling(), "{game}: {slide:?}");
        }
    });
}

#[test]
fn no_step_is_taken_in_the_air_or_by_default() {
    let ground = [METRES.block([-9.0, 9.0], [-1.0, 0.0]), METRES.block([0.0, 9.0], [0.0, 0.2])];
    let mut game = METRES.game(ground.clone(), Figure::Box, [-1.0, 0.0]);
    assert!(game.go([2.0, -0.01]).on_wall() && game.stands_at(0.0));
    let mut game = METRES.game(ground, Figure::Box, [-1.0, 0.1]);
    game.mover = game.mover.with_step_height(0.3);
    assert!(game.go([2.0, -0.01]).on_wall() && game.feet().x < 0.0);
}
