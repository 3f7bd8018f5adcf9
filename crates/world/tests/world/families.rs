//! Attached bodies.

use std::f32::consts::FRAC_PI_2;

use jostle::{Body, BodyId, Error, Frame, Mover, Pose, Vec2, World};

use crate::exclusions::{DT, add, falling, position, run};
use crate::support::{circle, rect};

fn at(x: f32, y: f32) -> Pose {
    Pose::new([x, y], 0.0)
}

/// Discs, each attached to the one before and one unit along its x axis.
fn chain(world: &mut World, root: Body, len: usize) -> Vec<BodyId> {
    let mut ids = vec![world.insert(root).unwrap()];
    for number in 1..len {
        ids.push(world.insert(circle(0.0, 0.0, 0.6).sensor()).unwrap());
        world.attach(ids[number], ids[number - 1], at(1.0, 0.0)).unwrap();
    }
    ids
}

fn pairs(frame: &Frame) -> Vec<[BodyId; 2]> {
    frame.contacts().map(|contact| [contact.a(), contact.b()]).collect()
}

fn poses(world: &World) -> Vec<(Pose, Option<Pose>)> {
    world.bodies().map(|body| (body.pose(), body.local_pose())).collect()
}

#[test]
fn children_follow_at_once_whatever_moves_the_parent() {
    type Move = fn(&mut World, BodyId) -> Result<(), Error>;
    let moves: [Move; 9] = [
        |world, id| world.set_position(id, [3.0, 4.0]),
        |world, id| world.teleport(id, [3.0, 4.0]),
        |world, id| world.set_angle(id, 1.0),
        |world, id| world.set_positions([(id, [3.0, 4.0])]),
        |world, id| world.set_positions_from(&[id], &[[3.0, 4.0]]),
        |world, id| world.set_angles_from(&[id], &[1.0]),
        |world, id| world.move_and_slide(id, [3.0, 4.0], &Mover::top_down()).map(drop),
        |world, id| world.set_velocity(id, [60.0, 0.0]).and_then(|()| world.step(DT)).map(drop),
        |world, id| world.set_spin(id, 60.0).and_then(|()| world.step(DT)).map(drop),
    ];
    let disc = circle(0.0, 0.0, 0.6);
    for (number, make) in moves.into_iter().enumerate() {
        for root in
            [disc.clone(), disc.clone().dynamic(1.0), disc.clone().rigid(1.0).with_center_of_mass([0.3, 0.0]).swept()]
        {
            let mut world = World::new();
            let ids = chain(&mut world, root, 3);
            assert!(world.query().at_point([2.0, 0.0]).eq([ids[2]]));
            make(&mut world, ids[0]).unwrap();
            let root = world.body(ids[0]).unwrap().pose();
            let tip = root.transform_point([2.0, 0.0]);
            assert!(tip.distance(Vec2::new(2.0, 0.0)) > 0.9, "move {number}");
            assert!(position(&world, ids[2]).distance(tip) < 1e-5, "move {number}");
            assert_eq!(world.body(ids[2]).unwrap().angle(), root.angle(), "move {number}");
            assert!(world.query().at_point(tip).eq([ids[2]]), "move {number}");
            world.validate();
        }
    }
}

#[test]
fn moving_a_child_changes_its_pose_on_its_parent() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(10.0, 0.0, 0.6).with_angle(FRAC_PI_2), 3);
    world.set_position(ids[1], [10.0, 3.0]).unwrap();
    world.set_angle(ids[1], 0.0).unwrap();
    let middle = world.body(ids[1]).unwrap();
    assert_eq!((middle.parent(), middle.pose()), (Some(ids[0]), at(10.0, 3.0)));
    let local = middle.local_pose().unwrap();
    assert!(local.position().distance(Vec2::new(3.0, 0.0)) < 1e-6 && local.angle() == -FRAC_PI_2, "{local:?}");
    world.set_position(ids[0], [20.0, 0.0]).unwrap();
    assert!(position(&world, ids[2]).distance(Vec2::new(21.0, 3.0)) < 1e-5);
}

#[test]
fn bulk_moves_in_a_family_match_a_loop_or_change_nothing() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(0.0, 0.0, 0.6).with_angle(0.3), 70);
    let order: Vec<_> = ids.iter().rev().chain(&ids[..3]).copied().collect();
    let mut positions: Vec<_> = (0..order.len()).map(|number| Vec2::new(number as f32, 7.0)).collect();
    let mut looped = world.clone();
    order.iter().zip(&positions).for_each(|(&id, &position)| looped.set_position(id, position).unwrap());
    world.set_positions_from(&order, &positions).unwrap();
    assert_eq!(poses(&world), poses(&looped));

    positions.reverse();
    positions[72].x = f32::NAN;
    assert!(world.set_positions_from(&order, &positions).is_err());
    assert!(world.set_positions(order.into_iter().zip(positions)).is_err());
    assert_eq!(poses(&world), poses(&looped));
}

#[test]
fn a_family_never_pairs_within_itself_and_its_parts_do_once_it_splits() {
    let mut world = World::new();
    let [a, b, c, d] = add(&mut world, [(); 4].map(|()| circle(0.0, 0.0, 1.0)));
    assert_eq!(run(&mut world, 200).contacts().len(), 6);
    world.attach(d, c, Pose::IDENTITY).unwrap();
    world.attach(b, a, Pose::IDENTITY).unwrap();
    assert_eq!(pairs(&run(&mut world, 200)), [[a, c], [a, d], [b, c], [b, d]]);
    world.attach(c, a, Pose::IDENTITY).unwrap();
    world.set_max_pairs(0);
    assert_eq!(run(&mut world, 1).ended().count(), 4);
    world.set_max_pairs(6);
    world.set_pair_ignored(b, d, true).unwrap();
    world.set_pair_ignored(c, d, false).unwrap();
    assert_eq!(run(&mut world, 200).contacts().len(), 0);
    world.remove(a).unwrap();
    assert_eq!(pairs(&run(&mut world, 1)), [[b, c]]);
    run(&mut world, 200);
    world.detach(d).unwrap();
    assert_eq!(pairs(&run(&mut world, 1)), [[b, c], [c, d]]);
}

#[test]
fn removing_a_parent_leaves_its_children_where_they_are() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(0.0, 0.0, 0.6).with_velocity([60.0, 0.0]), 3);
    assert!(run(&mut world, 1).moved().eq(ids.iter().copied()));
    let before = position(&world, ids[2]);
    let root = world.remove(ids[0]).unwrap();
    world.insert(root.at([0.0, 9.0])).unwrap();
    run(&mut world, 5);
    assert_eq!(position(&world, ids[2]), before);
    assert_eq!([ids[1], ids[2]].map(|id| world.body(id).unwrap().parent()), [None, Some(ids[1])]);
}

#[test]
fn a_childs_own_velocity_waits_until_it_is_detached() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(0.0, 0.0, 0.6), 2);
    world.set_velocity(ids[1], [0.0, 60.0]).unwrap();
    assert_eq!(run(&mut world, 3).moved().count(), 0);
    world.detach(ids[1]).unwrap();
    run(&mut world, 1);
    assert!(position(&world, ids[1]).distance(Vec2::ONE) < 1e-6);
}

#[test]
fn a_disabled_child_follows_but_is_in_no_frame() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(0.0, 0.0, 0.6).with_velocity([60.0, 0.0]), 3);
    world.set_enabled(ids[1], false).unwrap();
    assert!(run(&mut world, 1).moved().eq([ids[0], ids[2]]));
    assert!(position(&world, ids[1]).distance(Vec2::new(2.0, 0.0)) < 1e-6);
}

#[test]
fn bad_attachments_are_refused_by_name_and_change_nothing() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(0.0, 0.0, 0.6).rigid(1.0), 3);
    let disc = circle(9.0, 0.0, 1.0);
    let [solid, holder, ball, gone] =
        add(&mut world, [disc.clone(), disc.clone().sensor(), disc.clone().dynamic(1.0), disc]);
    world.attach(solid, holder, at(1.0, 0.0)).unwrap();
    world.remove(gone).unwrap();
    let before = (poses(&world), format!("{:?}", world.bodies().collect::<Vec<_>>()));
    let cycle = |id| format!("body {id:?} cannot be attached to itself or to one of its descendants");
    let dynamic = |id| format!("body {id:?} cannot be both attached and dynamic");
    let no_sensor = |id| format!("body {id:?} cannot be solid while it follows a dynamic body");
    for (result, cause) in [
        (world.attach(ball, ball, Pose::IDENTITY), cycle(ball)),
        (world.attach(ids[1], ids[2], Pose::IDENTITY), cycle(ids[1])),
        (world.attach(holder, solid, Pose::IDENTITY), cycle(holder)),
        (world.attach(ball, solid, Pose::IDENTITY), dynamic(ball)),
        (world.set_mass(solid, Some(1.0)), dynamic(solid)),
        (world.attach(solid, ids[2], Pose::IDENTITY), no_sensor(solid)),
        (world.attach(holder, ball, Pose::IDENTITY), no_sensor(solid)),
        (world.set_mass(holder, Some(1.0)), no_sensor(solid)),
        (world.set_sensor(ids[2], false), no_sensor(ids[2])),
        (world.attach(solid, holder, at(2e9, 0.0)), "local position is (2000000000.0, 0.0)".into()),
        (world.attach(solid, holder, Pose::new([0.0, 0.0], f32::NAN)), "local angle is NaN".into()),
        (world.attach(solid, gone, Pose::IDENTITY), Error::StaleId(gone).to_string()),
        (world.attach(gone, solid, Pose::IDENTITY), Error::StaleId(gone).to_string()),
        (world.detach(gone), Error::StaleId(gone).to_string()),
    ] {
        let message = result.expect_err(&cause).to_string();
        assert!(message.starts_with(&cause), "{message}");
    }
    assert_eq!((poses(&world), format!("{:?}", world.bodies().collect::<Vec<_>>())), before);
    world.validate();
}

#[test]
fn a_child_stays_within_the_range_of_coordinates_and_angles() {
    let mut world = World::new();
    let [parent, child] = add(&mut world, [circle(1e9, 0.0, 1.0), circle(0.0, 0.0, 1.0)]);
    world.attach(child, parent, Pose::new([1e9, 0.0], f32::MAX)).unwrap();
    assert_eq!(position(&world, child).x, 1e9);
    world.set_angle(parent, f32::MAX).unwrap();
    assert!(world.body(child).unwrap().pose().is_finite());
    world.set_position(child, [-1e9, 1e9]).unwrap();
    world.set_angle(child, f32::MIN).unwrap();
    world.attach(child, parent, world.body(child).unwrap().local_pose().unwrap()).unwrap();
    run(&mut world, 1);
}

#[test]
fn a_refused_step_puts_children_back_to_the_bit() {
    let mut world = falling();
    let ids = chain(&mut world, circle(0.1, 0.2, 0.6).rigid(1.0).with_angle(0.7).with_spin(3.0), 20);
    // Their poses on their parents now give these positions only to within rounding.
    ids[1..].iter().zip(1..).for_each(|(&id, x)| world.set_position(id, [x as f32 / 7.0, 0.3]).unwrap());
    world.insert(circle(0.0, 0.0, 50.0).sensor()).unwrap();
    let before = poses(&world);
    world.set_max_pairs(0);
    assert!(world.step(DT).is_err());
    assert_eq!(poses(&world), before);
    world.validate();
}

#[test]
fn a_chain_of_any_depth_needs_no_stack() {
    let mut world = World::new();
    let ids = chain(&mut world, circle(0.0, 0.0, 0.6).with_velocity([0.0, 1.0]), 200_000);
    assert!(world.attach(ids[0], ids[199_999], Pose::IDENTITY).is_err());
    assert_eq!(world.step(1.0).unwrap().contacts().len(), 0);
    assert_eq!(position(&world, ids[199_999]), Vec2::new(199_999.0, 1.0));
    world.clear();
    world.validate();
}

#[test]
fn a_swept_child_has_a_path_where_its_parent_has_one() {
    type Move = fn(&mut World, [BodyId; 2]) -> Result<(), Error>;
    let moves: [(Move, usize); 6] = [
        (|world, [parent, _]| world.set_position(parent, [10.0, 0.0]), 1),
        (|world, [parent, _]| world.set_velocity(parent, [600.0, 0.0]), 1),
        (|world, [parent, child]| world.attach(child, parent, at(10.0, 5.0)), 1),
        (|world, [parent, child]| world.detach(child).and(world.attach(child, parent, at(10.0, 5.0))), 0),
        (|world, [parent, _]| world.teleport(parent, [10.0, 0.0]), 0),
        (|world, [parent, _]| world.move_and_slide(parent, [10.0, 0.0], &Mover::top_down()).map(drop), 0),
    ];
    for (number, (make, hits)) in moves.into_iter().enumerate() {
        let mut world = World::new();
        let [parent, child, _] =
            add(&mut world, [circle(0.0, 0.0, 0.5), circle(0.0, 0.0, 0.1).swept(), rect(5.0, 5.0, 0.1, 1.0).fixed()]);
        world.attach(child, parent, at(0.0, 5.0)).unwrap();
        run(&mut world, 1);
        make(&mut world, [parent, child]).unwrap();
        assert_eq!(run(&mut world, 1).hits().len(), hits, "move {number}");
    }
}

#[test]
fn the_child_of_a_body_that_is_stopped_hits_nothing_beyond() {
    let mut world = World::new();
    let bullet = circle(0.0, 0.0, 0.1).dynamic(1.0).swept().with_velocity([600.0, 0.0]);
    let [bullet, aura] = add(&mut world, [bullet, circle(0.0, 0.0, 0.1).sensor().swept()]);
    world.attach(aura, bullet, at(0.0, 2.0)).unwrap();
    let [wall, near, _] =
        add(&mut world, [(5.0, 0.0), (3.0, 2.0), (7.0, 2.0)].map(|(x, y)| rect(x, y, 0.1, 1.0).fixed()));
    let frame = run(&mut world, 1);
    assert_eq!(frame.hits().map(|hit| [hit.body(), hit.target()]).collect::<Vec<_>>(), [[bullet, wall], [aura, near]]);
    assert_eq!(position(&world, aura), position(&world, bullet) + Vec2::new(0.0, 2.0));
}

/// A crate that sleeps on a deck, which is one body or hangs from a hub. Returns the body to drive, and the crate.
fn crate_on_deck(is_attached: bool) -> (World, [BodyId; 2]) {
    let mut world = falling();
    let deck = rect(0.0, -0.5, 8.0, 1.0).with_friction(1.0);
    let load = rect(1.0, 0.5, 1.0, 1.0).rigid(1.0).with_friction(1.0);
    let [deck, load, hub] = add(&mut world, [deck, load, circle(0.0, -5.0, 0.1)]);
    if is_attached {
        world.attach(deck, hub, at(0.0, 4.5)).unwrap();
    } else {
        let shape = world.body(deck).unwrap().shape().clone();
        world.remove(deck).unwrap();
        world.set_shape(hub, jostle::Shape::compound([(shape, at(0.0, 4.5))]).unwrap()).unwrap();
        world.set_friction(hub, 1.0).unwrap();
    }
    run(&mut world, 200);
    assert_eq!(world.stats().active(), 0);
    (world, [hub, load])
}

#[test]
fn a_solid_child_wakes_and_carries_a_rider_as_a_part_of_its_parent_would() {
    for (velocity, spin) in [([1.0, 2.0], 0.0), ([0.0, 0.0], 0.2)] {
        let [mut attached, mut whole] = [true, false].map(crate_on_deck);
        for (world, [hub, _]) in [&mut attached, &mut whole] {
            world.set_velocity(*hub, velocity).unwrap();
            world.set_spin(*hub, spin).unwrap();
        }
        for step in 0..90 {
            let [found, expected] = [&mut attached, &mut whole].map(|(world, [_, load])| {
                run(world, 1);
                (position(world, *load), world.body(*load).unwrap().velocity())
            });
            let is_alike = found.0.distance(expected.0) < 0.01 && found.1.distance(expected.1) < 0.01;
            assert!(is_alike && expected.1.length() > 0.1, "step {step}: {found:?}, not {expected:?}");
        }
    }
}

#[test]
fn removing_a_parent_wakes_alike_whatever_the_order_of_attaching() {
    let checksums = [[0, 1], [1, 0]].map(|order| {
        let mut world = falling();
        let far = |x| circle(x, 50.0, 0.5);
        let [root, leaf, deck, twig] = add(&mut world, [far(0.0), far(5.0), rect(0.0, 0.0, 9.0, 1.0), far(9.0)]);
        world.attach(twig, deck, at(9.0, 50.0)).unwrap();
        let children = [(leaf, at(5.0, 0.0)), (deck, at(0.0, -50.0))];
        order.into_iter().for_each(|nth: usize| world.attach(children[nth].0, root, children[nth].1).unwrap());
        world.insert(rect(0.0, 1.0, 1.0, 1.0).dynamic(1.0)).unwrap();
        assert_eq!(run(&mut world, 120).impulses().len(), 0);
        world.remove(root);
        run(&mut world, 1);
        world.checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}
