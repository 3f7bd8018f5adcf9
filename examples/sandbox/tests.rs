//! The sandbox, driven without a window.

use jostle::{BroadPhase, Vec2};
use jostle_scenes::DT;

use crate::sandbox::{Action, Sandbox};
use crate::scenes::{Controls, Pick};

const AREA: [Vec2; 2] = [Vec2::new(200.0, 0.0), Vec2::new(1000.0, 600.0)];

fn open(options: &[&str]) -> Sandbox {
    let mut sandbox = crate::start(&crate::command().get_matches_from(["sandbox"].iter().chain(options))).unwrap();
    sandbox.camera.set_area(AREA);
    sandbox
}

fn play(sandbox: &mut Sandbox, steps: usize, direction: [f32; 2]) {
    (0..steps).for_each(|_| sandbox.pass_time(DT, Controls { direction: direction.into(), ..Controls::default() }));
    assert_eq!(sandbox.error, None);
}

fn player(sandbox: &Sandbox) -> Vec2 {
    sandbox.script.focus(&sandbox.world).unwrap()
}

fn carry(sandbox: &mut Sandbox, from: Vec2, to: Vec2) {
    sandbox.grab(from);
    sandbox.drag(to);
    play(sandbox, 1, [0.0; 2]);
    sandbox.release();
}

#[test]
fn every_scene_runs_with_one_body_and_with_many() {
    for count in ["1", "100"] {
        let mut sandbox = open(&["--scene", "classic", "--bodies", count]);
        for pick in Pick::all() {
            play(&mut sandbox, 5, [0.0; 2]);
            assert_eq!((sandbox.pick, sandbox.steps), (pick, 5));
            assert!(sandbox.camera.screen(Vec2::ZERO).is_finite() && !sandbox.world.is_empty(), "{pick:?}");
            sandbox.act(Action::NextScene);
        }
        assert_eq!(sandbox.pick, Pick::Classic);
    }
}

#[test]
fn a_new_count_keeps_the_pause_and_the_broad_phase() {
    let mut sandbox = open(&["--bodies", "50"]);
    [Action::SwitchBroadPhase, Action::Pause, Action::MoreBodies].into_iter().for_each(|action| sandbox.act(action));
    play(&mut sandbox, 10, [0.0; 2]);
    assert_eq!((sandbox.world.len(), sandbox.world.broad_phase(), sandbox.steps), (100, BroadPhase::SweepAndPrune, 0));
    [Action::FewerBodies, Action::Step, Action::Step].into_iter().for_each(|action| sandbox.act(action));
    assert_eq!((sandbox.world.len(), sandbox.steps), (30, 2));
}

#[test]
fn dragging_changes_the_classic_verdicts_even_while_paused() {
    let mut sandbox = open(&["--scene", "classic"]);
    let verdicts = |sandbox: &Sandbox| Vec::from_iter(sandbox.script.labels(&sandbox.world).iter().map(|it| it.lit));
    assert_eq!(verdicts(&sandbox), [true, false, true, false]);
    sandbox.act(Action::Pause);
    for (index, shift) in [(1, [2.0, 0.0]), (3, [-1.0, 0.0]), (5, [2.0, 0.0]), (7, [-0.3, -0.3])] {
        let from = sandbox.world.bodies().nth(index).unwrap().position();
        carry(&mut sandbox, from, from + Vec2::from(shift));
        assert_eq!(sandbox.world.frame().contacts().count(), verdicts(&sandbox).iter().filter(|lit| **lit).count());
    }
    assert_eq!(verdicts(&sandbox), [false, true, false, true]);
}

#[test]
fn a_dragged_body_moves_on_from_where_it_was_dropped() {
    let mut sandbox = open(&["--scene", "discs", "--bodies", "1"]);
    let position = |sandbox: &Sandbox| sandbox.world.bodies().next().unwrap().position();
    let (from, to) = (position(&sandbox), Vec2::splat(100.0));
    carry(&mut sandbox, from, to);
    play(&mut sandbox, 1, [0.0; 2]);
    assert!(position(&sandbox) != to && position(&sandbox).distance(to) < 1.0);
}

#[test]
fn zooming_keeps_the_point_under_the_mouse() {
    let (mut camera, mouse) = (open(&[]).camera, Vec2::new(300.0, 100.0));
    let (before, scale) = (camera.world(mouse), camera.pixels_per_unit());
    camera.zoom_at(mouse, 4.0);
    assert!(camera.screen(before).distance(mouse) < 0.01 && camera.pixels_per_unit() == 4.0 * scale);
}

#[test]
fn the_player_runs_over_the_step_and_the_hill_and_takes_its_coins() {
    let mut sandbox = open(&["--scene", "platformer"]);
    play(&mut sandbox, 240, [1.0, 0.0]);
    assert!((420.0..452.0).contains(&player(&sandbox).x), "the boulder stops it, not {}", player(&sandbox));
    assert!(sandbox.script.caption().ends_with("Coins: 1 of 8  (on the floor)"), "{}", sandbox.script.caption());
}

#[test]
fn the_player_jumps_up_through_a_platform_and_drops_back() {
    let mut sandbox = open(&["--scene", "platformer"]);
    let start = player(&sandbox);
    carry(&mut sandbox, start, Vec2::new(360.0, 262.0));
    play(&mut sandbox, 30, [0.0; 2]);
    // The key goes down in a frame too short for a step.
    sandbox.pass_time(0.0, Controls { jump: true, ..Controls::default() });
    play(&mut sandbox, 60, [0.0; 2]);
    assert_eq!(player(&sandbox).y.round(), 240.0 - 7.0);
    play(&mut sandbox, 60, [0.0, 1.0]);
    assert_eq!(player(&sandbox).y.round(), 272.0 - 7.0);
}

#[test]
fn a_map_from_a_file_is_played_with_the_chosen_layers() {
    let cave = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/level/maps/cave.tmx");
    let mut sandbox = open(&[cave, "--layer", "rocks", "--top-down"]);
    assert_eq!((sandbox.world.len(), player(&sandbox)), (4 + 2, Vec2::new(48.0, 256.0)));
    play(&mut sandbox, 30, [-1.0, 0.0]);
    assert_eq!(player(&sandbox).round(), Vec2::new(-16.0, 256.0));
}

#[test]
fn the_ball_topples_every_domino() {
    let mut sandbox = open(&["--scene", "dominoes"]);
    play(&mut sandbox, 720, [0.0; 2]);
    let angles: Vec<_> = sandbox.world.bodies().skip(3).map(|domino| domino.angle()).collect();
    assert!(angles.len() == 20 && angles.iter().all(|angle| angle.abs() > 1.0), "{angles:?}");
}

#[test]
fn the_break_spreads_the_balls_and_keeps_them_on_the_table() {
    let mut sandbox = open(&["--scene", "pool"]);
    let places = |sandbox: &Sandbox| Vec::from_iter(sandbox.world.bodies().skip(4).map(|ball| ball.position()));
    let racked = places(&sandbox);
    play(&mut sandbox, 600, [0.0; 2]);
    let scattered = places(&sandbox).into_iter().zip(racked).filter(|(now, then)| now.distance(*then) > 0.1).count();
    assert!(scattered >= 10, "{scattered}");
    assert!(places(&sandbox).iter().all(|place| place.x.abs() < 1.27 && place.y.abs() < 0.635));
}

#[test]
fn a_target_joint_drags_a_plank_until_the_bridge_breaks() {
    let mut sandbox = open(&["--scene", "bridge"]);
    let joints = |sandbox: &Sandbox| sandbox.world.joints().count();
    play(&mut sandbox, 600, [0.0; 2]);
    assert!(joints(&sandbox) == 25 && sandbox.world.bodies().skip(3).all(|body| body.position().y > -3.0));
    let plank = sandbox.world.bodies().nth(8).unwrap().position();
    sandbox.grab(plank);
    assert_eq!(joints(&sandbox), 26);
    sandbox.drag(plank + Vec2::Y * 12.0);
    play(&mut sandbox, 120, [0.0; 2]);
    sandbox.release();
    assert!(joints(&sandbox) < 25);
}

#[test]
fn the_ragdolls_come_to_rest_in_one_piece() {
    let mut sandbox = open(&["--scene", "ragdoll"]);
    play(&mut sandbox, 900, [0.0; 2]);
    assert_eq!((sandbox.world.frame().moved().count(), sandbox.world.joints().count()), (0, 30));
    for joint in sandbox.world.joints() {
        let (min, max) = joint.limits().unwrap();
        assert!(joint.length() < 0.001 && (min - 0.01..max + 0.01).contains(&joint.angle()), "{joint:?}");
    }
}

#[test]
fn the_car_drives_over_the_hills() {
    let mut sandbox = open(&["--scene", "car"]);
    play(&mut sandbox, 900, [1.0, 0.0]);
    assert!(player(&sandbox).x > 120.0 && player(&sandbox).y > -3.0, "{}", player(&sandbox));
}

#[test]
fn the_birds_line_up_and_stay_in_the_sky() {
    let mut sandbox = open(&["--scene", "flock", "--bodies", "60"]);
    let order =
        |sandbox: &Sandbox| sandbox.world.bodies().map(|bird| bird.pose().rotation()).sum::<Vec2>().length() / 60.0;
    assert!(order(&sandbox) < 0.3);
    play(&mut sandbox, 600, [0.0; 2]);
    assert!(order(&sandbox) > 0.8, "{}", order(&sandbox));
    let (_, edge) = sandbox.world.wrap_x().unwrap();
    assert!(sandbox.world.bodies().all(|bird| bird.position().abs().max_element() <= edge));
}

#[test]
fn a_bullet_splits_a_rock_beyond_the_edge() {
    let mut sandbox = open(&["--scene", "asteroids"]);
    let [ship, rock] = [0, 1].map(|nth| sandbox.world.bodies().nth(nth).unwrap().id());
    sandbox.world.retain(|body| [ship, rock].contains(&body.id()));
    sandbox.world.teleport(ship, [14.0, 0.0]).unwrap();
    sandbox.world.teleport(rock, [-10.0, 0.0]).unwrap();
    sandbox.pass_time(DT, Controls { fire: true, ..Controls::default() });
    play(&mut sandbox, 10, [0.0; 2]);
    assert!(
        !sandbox.world.contains(rock) && sandbox.world.len() == 3 && sandbox.script.caption().contains("Score: 1 ")
    );
}
