//! What a move ignores, reports and refuses.

use jostle::internal::measure;
use jostle::{Body, Error, Mover, Shape, Tiles, Vec2, World};

use super::{Figure, METRES};
use crate::heap::allocations;
use crate::support::{assert_linear, circle, rect};

#[test]
fn corners_that_only_touch_do_not_block() {
    for mover in [Mover::top_down(), Mover::new([0.0, 1.0])] {
        let mut world = World::new();
        world.insert(rect(2.0, 2.0, 2.0, 2.0).fixed()).unwrap();
        let player = world.insert(rect(0.5, 0.5, 1.0, 1.0)).unwrap();
        assert_eq!(world.move_and_slide(player, [-1.0, 1.0], &mover).unwrap().translation(), Vec2::new(-1.0, 1.0));
        assert_eq!(world.body(player).unwrap().position(), Vec2::new(-0.5, 1.5));
    }
}

#[test]
fn a_pickup_does_not_block_and_is_in_the_next_frame() {
    let mut game = METRES.game([circle(2.0, 0.4, 0.5).sensor()], Figure::Box, [0.0, 0.0]);
    assert_eq!(game.go([2.0, 0.0]).position(), Vec2::new(2.0, 0.4));
    assert_eq!(game.world.step(0.0).unwrap().began().count(), 1);
}

#[test]
fn layers_and_groups_decide_what_blocks() {
    let wall = || rect(2.0, 0.0, 1.0, 9.0).with_tag(7);
    let walls = [
        (wall(), true),
        (wall().fixed(), true),
        (wall().dynamic(1.0), true),
        (wall().with_group(4), true),
        (wall().with_group(3), false),
        (wall().with_layers(4, 1), false),
        (wall().with_layers(1, 2), false),
    ];
    for ((wall, blocks), is_fixed) in walls.into_iter().flat_map(|wall| [(wall.clone(), false), (wall, true)]) {
        let mut game = METRES.game([wall], Figure::Circle, [0.0, 0.0]);
        game.world.set_layers(game.player, 1, 3).unwrap();
        game.world.set_group(game.player, 3).unwrap();
        game.world.set_fixed(game.player, is_fixed).unwrap();
        let slide = game.go([5.0, 0.0]);
        let hits: Vec<_> = slide.hits().iter().map(|hit| (hit.body(), hit.tag(), hit.point(), hit.normal())).collect();
        assert_eq!(hits, Vec::from_iter(blocks.then_some((game.ground[0], 7, Vec2::new(1.5, 0.4), -Vec2::X))));
    }
}

#[test]
fn a_tile_that_is_no_obstacle_hides_no_wall() {
    for ghost in [METRES.tile(0, 0).sensor(), METRES.tile(0, 0).with_layers(0, 0)] {
        let mut game = METRES.game([ghost, METRES.tile(1, 0)], Figure::Box, [-1.0, 0.1]);
        assert!(game.go([5.0, 0.0]).on_wall() && (0.59..0.6).contains(&game.feet().x));
    }
}

#[test]
fn the_skin_can_be_chosen() {
    for (skin, least, most) in [(0.1, 0.099, 0.101), (0.0, 1e-8, 1e-5)] {
        let mut game = METRES.game([METRES.block([-9.0, 9.0], [-1.0, 0.0])], Figure::Box, [0.0, 1.0]);
        game.mover = game.mover.with_skin(skin);
        assert!(game.go([1.0, -3.0]).on_floor() && (least..most).contains(&game.feet().y), "{game}");
    }
}

#[test]
fn the_longest_move_stops_at_a_thin_wall_or_arrives() {
    let mut game = METRES.game([METRES.polyline([[5.0, -1.0], [5.0, 1.0]])], Figure::Circle, [0.0, -0.4]);
    assert!(game.go([9e8, 0.0]).on_wall() && (game.feet().x - 4.6).abs() < 0.01, "{game}");
    assert_eq!(game.go([-1e9, 1e9]).position(), Vec2::new(-1e9, 1e9));
    assert_eq!(game.go([0.0, -1e9]).position(), Vec2::new(-1e9, 0.0));
}

#[test]
fn bad_input_is_refused_by_name_and_moves_nothing() {
    let mut game = METRES.game([], Figure::Box, [5e8, 0.0]);
    let (good, before) = (game.mover, game.feet());
    let mut refuse = |name: &str, by: [f32; 2], mover: Mover| {
        let message = game.world.move_and_slide(game.player, by, &mover).unwrap_err().to_string();
        assert!(message.starts_with(name) && game.feet() == before, "{message}");
    };
    for bad in [f32::NAN, f32::INFINITY, -2e9] {
        refuse("translation", [bad, 0.0], good);
        refuse("max slope", [1.0, 1.0], good.with_max_slope(bad));
        refuse("step height", [1.0, 1.0], good.with_step_height(bad));
        refuse("snap", [1.0, 1.0], good.with_snap(bad));
        refuse("skin", [1.0, 1.0], good.with_skin(bad));
        refuse("push", [1.0, 1.0], good.with_push(bad));
    }
    refuse("up", [1.0, 1.0], Mover::new([0.0, 0.0]));
    refuse("up", [1.0, 1.0], Mover::new([f32::NAN, 1.0]));
    refuse("max slope", [1.0, 1.0], good.with_max_slope(45.0));
    refuse("position plus translation", [6e8, 0.0], good);

    let dart = Shape::polygon([[0.0, 0.0], [2.0, 1.0], [0.0, 2.0], [1.0, 1.0]]);
    for shape in [Ok(Shape::point()), Shape::circle(0.0), Shape::rect([1.0, 0.0]), dart] {
        let id = game.world.insert(Body::new(shape.unwrap())).unwrap();
        assert!(matches!(game.world.move_and_slide(id, [1.0, 0.0], &good), Err(Error::UnsuitableShape { .. })));
        game.world.remove(id);
        assert_eq!(game.world.move_and_slide(id, [1.0, 0.0], &good), Err(Error::StaleId(id)));
    }
}

#[test]
fn extreme_settings_and_sizes_end_in_range() {
    let is_in_range = |position: Vec2| position.abs().cmple(Vec2::splat(1e9)).all();
    let lengths = [0.0, 1e-40, 1e-6, 1.0, 1e9];
    for (size, setting) in lengths[1..].iter().flat_map(|&size| lengths.map(|setting| (size, setting))) {
        let all = Mover::new([1e-40, 3e38]).with_step_height(setting).with_snap(setting);
        for mover in [all, all.with_skin(setting).with_max_slope(std::f32::consts::FRAC_PI_2)] {
            let mut game = METRES.game([METRES.tile(0, -1), METRES.tile(1, 0)], Figure::Box, [0.5, 0.0]);
            game.world.set_shape(game.player, Shape::circle(size).unwrap()).unwrap();
            for by in [[0.0, -1.0], [1e8, -1.0], [1e-40, 0.0]] {
                let goal = game.world.body(game.player).unwrap().position() + Vec2::from(by);
                let result = game.world.move_and_slide(game.player, by, &mover);
                assert_eq!(result.is_ok(), is_in_range(goal), "{game}: {result:?}");
                assert!(is_in_range(game.world.body(game.player).unwrap().position()), "{game}");
            }
        }
    }
}

#[test]
fn a_warm_move_allocates_nothing() {
    let ground = (0..20).map(|x| METRES.tile(x, -1)).chain([METRES.tile(9, 0).with_one_way([0.0, 1.0])]);
    let mut game = METRES.game(ground, Figure::Capsule, [1.0, 0.0]);
    let mut lap = || [0.1, -0.1].into_iter().for_each(|speed| (0..150).for_each(|_| _ = game.go([speed, -0.01])));
    lap();
    assert_eq!(allocations(lap), 0);
}

#[test]
fn a_move_restarts_the_swept_path() {
    let mut game =
        METRES.game([circle(2.0, 0.4, 0.5).sensor(), circle(6.0, 0.4, 0.5).sensor()], Figure::Box, [0.0, 0.0]);
    game.world.set_swept(game.player, true).unwrap();
    game.go([4.0, 0.0]);
    game.world.set_position(game.player, [8.0, 0.4]).unwrap();
    assert_eq!(Vec::from_iter(game.world.step(0.0).unwrap().hits().map(|hit| hit.target())), [game.ground[1]]);
}

#[test]
fn a_long_move_by_a_tiny_body_among_many_parts_ends() {
    let mut world = World::new();
    for _ in 0..17 {
        world.insert(Body::new(Shape::segment([-1e9, -1e8], [1e9, 1e7]).unwrap()).fixed()).unwrap();
    }
    let id = world.insert(Body::new(Shape::circle(1e-9).unwrap()).at([-1e9, 0.0])).unwrap();
    let slide = world.move_and_slide(id, [1e9, 0.0], &Mover::top_down()).unwrap();
    assert_eq!(slide.position(), Vec2::ZERO);
}

#[test]
fn a_mask_decides_what_blocks_and_not_what_is_reported() {
    let ground = [rect(2.0, 0.0, 1.0, 9.0).with_layers(2, 1), rect(3.0, 0.0, 1.0, 9.0).with_layers(4, 1)];
    let mut game = METRES.game(ground, Figure::Box, [0.0, 0.0]);
    game.world.set_layers(game.player, 1, 2).unwrap();
    game.mover = game.mover.with_mask(4);
    assert_eq!(Vec::from_iter(game.go([9.0, 0.0]).hits().iter().map(|hit| hit.body())), [game.ground[1]]);
    assert_eq!(Vec::from_iter(game.world.step(0.0).unwrap().contacts().map(|it| it.a())), [game.ground[0]]);

    // The wall still has its own say.
    game.world.set_layers(game.ground[1], 4, 2).unwrap();
    assert!(game.go([9.0, 0.0]).hits().is_empty());
}

#[test]
fn the_settings_are_off_by_default_and_can_be_read() {
    let read = |mover: Mover| (mover.carries(), mover.mask(), mover.push());
    assert_eq!(read(Mover::top_down()), (false, None, 0.0));
    assert_eq!(read(METRES.mover().with_carry(true).with_mask(6).with_push(2.0)), (true, Some(6), 2.0));
}

#[test]
fn a_test_move_gives_the_slide_and_changes_nothing() {
    let deck = rect(0.0, -0.5, 9.0, 1.0).with_velocity([3.0, 1.0]).with_spin(0.1);
    let mut game = METRES.game([deck, rect(2.0, 0.5, 1.0, 1.0).dynamic(1.0)], Figure::Capsule, [0.0, 0.0]);
    game.mover = game.mover.with_carry(true).with_push(50.0);
    let mut twin = game.world.clone();
    for _ in 0..40 {
        [&mut game.world, &mut twin].into_iter().for_each(|world| _ = world.step(1.0 / 60.0).unwrap());
        let ask = |by: [f32; 2]| game.world.test_move(game.player, by, &game.mover).unwrap();
        let tested = [ask([0.1, -0.1]), ask([-5.0, 5.0])];
        assert_eq!(allocations(|| _ = ask([0.1, -0.1])), 0);
        assert_eq!(game.go([0.1, -0.1]), tested[0]);
        assert_eq!(twin.move_and_slide(game.player, [0.1, -0.1], &game.mover).unwrap(), tested[0]);
    }
    assert!(game.world.test_move(game.player, [f32::NAN, 0.0], &game.mover).is_err());
}

#[test]
fn movers_that_exclude_each_other_cost_nothing_against_each_other() {
    for carries in [false, true] {
        let mut world = World::new();
        let place = |at: usize| circle((at * 37 % 101) as f32 * 0.04, (at * 53 % 103) as f32 * 0.04, 0.5);
        let ids: Vec<_> = (0..5000).map(|at| world.insert(place(at).with_layers(2, 1)).unwrap()).collect();
        let mover = Mover::top_down().with_carry(carries);
        let work = measure(|| ids.iter().for_each(|&id| _ = world.move_and_slide(id, [0.1, 0.0], &mover).unwrap()));
        assert_linear(work, ids.len());
    }
}

#[test]
fn a_hit_names_the_tile() {
    let mut tiles = Tiles::new([1.0, 1.0], [8, 4], [Shape::rect([1.0, 1.0]).unwrap()]).unwrap();
    (0..8).for_each(|column| tiles.set([column, 3], Some(0)).unwrap());
    let mut game = METRES.game([Body::new(Shape::tiles(tiles)).fixed()], Figure::Circle, [5.5, 0.0]);
    assert_eq!(Vec::from_iter(game.go([0.0, 9.0]).hits().iter().map(|hit| hit.part())), [3 * 8 + 5]);
}
