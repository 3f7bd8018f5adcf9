use crate::harness::*;

fn side_view() -> Game {
    let mut game = Game::new();
    game.add_systems(FixedUpdate, |mut movers: Query<&mut LinearVelocity, With<Mover>>| {
        movers.iter_mut().for_each(|mut velocity| velocity.y -= 30.0 * DT);
    });
    game
}

#[test]
fn a_mover_crosses_tiles_climbs_a_step_takes_a_coin_and_stops_at_a_wall() {
    let mut game = side_view();
    (0..9).for_each(|x| _ = game.spawn((square(x as f32, -0.5), RigidBody::Static)));
    let step = game.spawn((Collider::rectangle(4.0, 0.4), at(7.0, 0.0), RigidBody::Static));
    let wall = game.spawn((Collider::rectangle(1.0, 9.0), at(9.0, 0.0), RigidBody::Static));
    let coin = game.spawn((disc(3.0, 0.5), Sensor));
    let player = game.spawn((square(0.0, 0.6), Mover::default().with_step_height(0.3), moving(8.0, 0.0)));
    game.steps(32);
    assert_near(game.position(player), [4.0, 0.5], 0.01);
    assert_eq!((game.velocity(player), game.starts()), (Vec2::new(8.0, 0.0), vec![pair(coin, player)]));

    while !game.get::<MoverOutput>(player).on_wall {
        assert!(game.position(player).x < 8.0);
        game.update();
    }
    let output = game.get::<MoverOutput>(player);
    assert_near(game.position(player), [8.0, 0.7], 0.01);
    assert!(output.on_floor && output.floor == Some(step) && output.hits.iter().any(|hit| hit.collider == wall));
    assert_eq!(game.velocity(player), Vec2::ZERO);

    let back = game.jostle().test_move(player, [-1.0, 0.0], &Mover::default()).unwrap();
    assert!(back.translation.x == -1.0 && !back.on_wall);
}

#[test]
fn a_rider_is_on_its_lift_in_every_frame_and_can_drop_through() {
    let mut game = side_view();
    let lift = game.spawn((Collider::rectangle(6.0, 0.2), at(0.0, -0.1), OneWay::default()));
    let player = game.spawn((square(1.0, 0.51), Mover::default()));
    game.steps(8);
    game.insert(lift, moving(2.0, 3.0));
    for _ in 0..30 {
        game.update();
        assert_near(game.position(player) - game.position(lift), [1.0, 0.6], 0.01);
    }
    assert_near(game.get::<MoverOutput>(player).floor_velocity, [2.0, 3.0], 0.01);
    game.edit::<Mover>(player).drop_through = true;
    game.steps(20);
    assert!(game.position(player).y < game.position(lift).y);
}

#[test]
fn no_speed_takes_a_mover_through_a_wall_and_its_own_parts_do_not_block_it() {
    let mut game = Game::new();
    game.spawn((Collider::segment([5.0, -9.0], [5.0, 9.0]), RigidBody::Static));
    let player = game.spawn((disc(0.0, 0.0), Mover::top_down(), moving(1e6, 0.0)));
    let shield = game.spawn((disc(1.1, 0.0), ChildOf(player)));
    game.update();
    assert_near(game.position(player), [4.5, 0.0], 0.01);
    assert_eq!(game.at_point(5.8, 0.0), [shield]);
}

#[test]
fn a_mover_shoves_a_crate_and_names_the_part_that_it_hit() {
    let mut game = Game::weightless();
    let cart = game.spawn((RigidBody::Dynamic, square(5.0, 0.0)));
    let handle = game.spawn((square(-1.0, 0.0), ChildOf(cart)));
    let player = game.spawn((disc(2.9, 0.0), Mover::top_down().with_push(100.0), moving(32.0, 0.0)));
    game.update();
    let hit = game.get::<MoverOutput>(player).hits[0];
    assert_eq!((hit.collider, hit.body), (handle, cart));
    game.steps(2);
    assert!(game.velocity(cart).x > 0.1);
}
