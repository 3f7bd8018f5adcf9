//! Many joints under load.

use super::*;

/// Lays links from the post along a direction, with a weight at the end.
fn chain(rig: &mut Rig, links: usize, length: f32, direction: Vec2, weight: f32, has_rods: bool) -> Vec<JointId> {
    let mut last = rig.post;
    let mut add = |number: usize| {
        let start = direction * length * number as f32;
        let center = start + direction * length * if has_rods { 1.0 } else { 0.5 };
        let next = match number == links {
            true => rig.disc(center.into(), length / 2.0, weight),
            false if has_rods => rig.disc(center.into(), length / 4.0, 1.0),
            false => rig.plank(center.into(), [length, length / 5.0], 1.0),
        };
        rig.world.set_angle(next, direction.to_angle()).unwrap();
        let previous = std::mem::replace(&mut last, next);
        let [start, center] = [start, center].map(|point| point * rig.unit);
        rig.join(if has_rods {
            Joint::distance(previous, next, start, center)
        } else {
            Joint::revolute(previous, next, start)
        })
    };
    (0..=links).map(&mut add).collect()
}

#[test]
fn a_chain_that_swings_a_weight_hardly_stretches_and_gains_no_energy() {
    let cases = [(20, 1.0, 20.0), (20, 0.5, 20.0), (20, 0.2, 20.0), (20, 0.5, 1.0), (8, 0.3, 100.0), (60, 0.5, 10.0)];
    let mut faults = Vec::new();
    for (unit, has_rods) in UNITS.into_iter().flat_map(|unit| [(unit, false), (unit, true)]) {
        for (links, length, weight) in cases {
            let mut rig = Rig::new(unit, G);
            let joints = chain(&mut rig, links, length, Vec2::X, weight, has_rods);
            let whole = links as f32 * length;
            let (mut stretch, mut gain, mut lowest): (f32, f32, f32) = Default::default();
            for _ in 0..1800 {
                rig.run(1);
                stretch = stretch.max(joints.iter().map(|&id| rig.travel(id).abs()).sum::<f32>() / whole);
                // As a share of what falling to hang straight would release.
                let energy = rig.energy() / ((links as f32 / 2.0 + weight) * G * whole);
                lowest = lowest.min(energy);
                gain = gain.max(energy - lowest);
            }
            let case = format!(
                "{links} x {length} m, {weight} kg, rods {has_rods}, at {unit}: stretch {stretch}, gain {gain}, left {lowest}"
            );
            // Closing its gaps may lift a chain again by as much as it had stretched.
            let (most_stretch, most_gain) = if !has_rods && weight == 20.0 { (0.005, 0.0002) } else { (0.05, stretch) };
            faults.extend((stretch > most_stretch || gain > most_gain).then_some(case));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_link_of_a_hanging_chain_bears_all_that_is_below_it() {
    for links in [5, 20, 60] {
        let mut rig = Rig::new(1.0, G);
        let joints = chain(&mut rig, links, 0.25, Vec2::NEG_Y, 20.0, false);
        rig.run(300);
        for (number, &id) in joints.iter().enumerate() {
            assert_within(rig.force(id).y, ((links - number) as f32 + 20.0) * G, 0.01, &format!("{number} of {links}"));
        }
        assert!(rig.is_asleep(), "{links} links");
    }
}

#[test]
fn a_bridge_carries_a_heavy_crate_and_comes_to_rest() {
    let mut rig = Rig::new(1.0, G);
    let mut joints = chain(&mut rig, 19, 1.0, Vec2::X, 1.0, false);
    let end = rig.world.joint(joints[19]).unwrap().b();
    joints.push(rig.join(Joint::distance(end, rig.post, [20.0, 0.0], [21.0, 0.0]).with_limits(0.0, 1.5)));
    for &id in &joints[..20] {
        let plank = rig.world.joint(id).unwrap().b();
        rig.world.set_damping(plank, 0.5, 0.5).unwrap();
    }
    let load = rig.plank([10.0, 2.0], [1.5, 1.5], 20.0);
    rig.run(2400);
    assert!(rig.position(load).y > -2.5, "{}", rig.position(load));
    assert!(joints[..20].iter().all(|&id| rig.length(id) < 0.002));
    assert!(rig.is_asleep());
}

#[test]
fn a_chain_closes_again_after_a_link_is_teleported() {
    for jump in [0.5, 10.0, 1000.0] {
        let mut rig = Rig::new(1.0, G);
        let joints = chain(&mut rig, 8, 0.5, Vec2::NEG_Y, 3.0, false);
        joints.iter().for_each(|&id| rig.world.set_damping(rig.world.joint(id).unwrap().b(), 1.0, 1.0).unwrap());
        rig.run(60);
        let link = rig.world.joint(joints[4]).unwrap().b();
        rig.world.teleport(link, [jump, -2.0]).unwrap();
        rig.world.set_angle(link, 2.0).unwrap();
        let speeds = rig.watch(120, |rig| rig.world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max));
        let widest = joints.iter().map(|&id| rig.length(id)).fold(0.0, f32::max);
        assert!(widest < 0.005 && largest(&speeds) < 20.0, "{jump}: open by {widest}, at up to {}", largest(&speeds));
    }
}

#[test]
fn a_rough_chain_that_folds_on_itself_gains_no_energy() {
    for (links, length) in [(5, 0.5), (8, 0.5), (10, 0.5), (10, 1.0), (12, 0.25)] {
        let mut rig = Rig::new(1.0, G);
        let mut last = rig.post;
        for link in 0..links {
            let next = rig.plank([(link as f32 + 0.5) * length, 0.0], [length, length / 4.0], 1.0);
            rig.world.set_friction(next, 0.6).unwrap();
            rig.join(Joint::revolute(last, next, [link as f32 * length, 0.0]));
            last = next;
        }
        let fall = G * length * (links * links) as f32 / 2.0;
        assert!(largest(&rig.watch(1200, Rig::energy)) < 0.005 * fall, "{links} links of {length}");
    }
}

#[test]
fn a_truss_of_stiff_springs_lands_whole() {
    for hertz in [15.0, 20.0, 30.0] {
        let mut rig = Rig::new(1.0, G);
        rig.world.insert(Body::new(Shape::rect([40.0, 1.0]).unwrap()).at([0.0, -0.5]).fixed()).unwrap();
        let place = |number: usize| Vec2::new((number % 6) as f32, 5.0 + (number / 6) as f32) * 0.4;
        let discs: Vec<_> = (0..36).map(|number| rig.disc(place(number).into(), 0.1, 1.0)).collect();
        for (a, b) in
            (0..36).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|&(a, b)| place(a).distance(place(b)) < 0.6)
        {
            rig.join(Joint::distance(discs[a], discs[b], place(a), place(b)).with_spring(hertz, 1.0));
        }
        rig.run(180);
        assert!(rig.world.joints().all(|spring| spring.travel().abs() < 0.01), "{hertz} Hz");
    }
}

#[test]
fn a_very_long_bridge_throws_nothing_higher_than_it_fell_from() {
    let mut rig = Rig::new(1.0, G);
    let joints = chain(&mut rig, 399, 0.5, Vec2::X, 1.0, false);
    rig.join(Joint::revolute(rig.world.joint(joints[399]).unwrap().b(), rig.post, [200.0, 0.0]));
    let load = rig.plank([100.0, 4.0], [1.5, 1.5], 30.0);
    assert!(largest(&rig.watch(1200, |rig| rig.position(load).y)) < 4.0);
}
