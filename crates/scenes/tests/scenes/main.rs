//! The scenes keep the promises that engines and benchmarks rely on.

use jostle::{Vec2, World};
use jostle_scenes::{DT, Form, Kind, Mirror, Overlap, Placement, RigidKind, RigidScene, Scene, bouncing};

fn after(kind: Kind, seed: u64, frames: usize) -> Scene {
    let mut scene = Scene::new(kind, 1000, seed);
    (0..frames).for_each(|_| scene.advance());
    scene
}

#[test]
fn the_seed_alone_decides_a_scene() {
    for &kind in Kind::ALL {
        assert_eq!(after(kind, 1, 5).items(), after(kind, 1, 5).items(), "{kind}");
        assert_ne!(after(kind, 1, 5).items(), after(kind, 2, 5).items(), "{kind}");
    }
}

#[test]
fn every_change_is_listed() {
    for &kind in Kind::ALL {
        let (before, now) = (after(kind, 1, 3), after(kind, 1, 4));
        let changes = now.changes();
        for (index, (old, new)) in (0..).zip(before.items().iter().zip(now.items())) {
            let lists = [&changes.moved, &changes.teleported, &changes.replaced];
            let listed = lists.iter().filter(|list| list.contains(&index)).count();
            assert!(listed == 1 || listed == 0 && old.position == new.position, "{kind} {index}");
            assert_eq!(changes.turned.contains(&index), old.angle != new.angle, "{kind} {index}");
            assert_eq!((old.form, old.member, old.mask), (new.form, new.member, new.mask), "{kind} {index}");
            assert_eq!(now.positions()[index as usize], new.position, "{kind} {index}");
            assert!(!old.fixed || old == new, "{kind} {index}");
        }
    }
}

#[test]
fn items_stay_within_a_unit_of_home() {
    for &kind in Kind::ALL {
        for item in after(kind, 1, 300).items() {
            for axis in 0..2 {
                let home = item.home.min[axis] - 1.0..item.home.max[axis] + 1.0;
                assert!(home.contains(&item.position[axis]), "{kind} {item:?}");
            }
        }
    }
}

#[test]
fn churn_and_teleports_touch_their_share() {
    assert!((70..130).contains(&after(Kind::Churn, 1, 1).changes().replaced.len()));
    assert!((30..70).contains(&after(Kind::Teleports, 1, 1).changes().teleported.len()));
}

#[test]
fn names_parse_back_and_an_unknown_one_is_named() {
    for &kind in Kind::ALL {
        assert_eq!(kind.name().parse(), Ok(kind));
    }
    assert!("disks".parse::<Kind>().unwrap_err().to_string().contains("`disks`"));
}

#[test]
fn a_mirror_keeps_every_body_on_its_item() {
    for &kind in Kind::ALL {
        let (mut scene, mut world) = (after(kind, 1, 0), World::new());
        let mut mirror = Mirror::new(&mut world, &scene).unwrap();
        for _ in 0..3 {
            scene.advance();
            mirror.follow(&mut world, &scene).unwrap();
            world.step(DT).unwrap();
        }
        assert_eq!(world.len(), scene.items().len(), "{kind}");
        for (item, &id) in scene.items().iter().zip(mirror.ids()) {
            let body = world.body(id).unwrap();
            assert_eq!((body.position().to_array(), body.angle()), (item.position, item.angle), "{kind}");
            assert_eq!((body.layers(), body.is_fixed()), ((item.member, item.mask), item.fixed), "{kind}");
        }
    }
}

#[test]
fn bouncing_discs_start_apart() {
    let mut world = World::new();
    for item in bouncing(1000, 1) {
        world.insert(item.elastic_body()).unwrap();
    }
    assert_eq!(world.len(), 1004);
    assert_eq!(world.step(0.0).unwrap().contacts().count(), 0);
}

#[test]
fn polygons_are_convex_around_their_centers_with_three_to_eight_corners() {
    let mut counts = Vec::new();
    for item in after(Kind::Polygons, 1, 0).items() {
        assert!(matches!(item.form, Form::Polygon { .. }));
        let corners: Vec<_> = item.form.corners().into_iter().map(Vec2::from).collect();
        for at in 0..corners.len() {
            let [a, b, c] = [0, 1, 2].map(|ahead| corners[(at + ahead) % corners.len()]);
            assert!((b - a).perp_dot(c - b) > 0.0 && a.perp_dot(b) > 0.0, "{item:?}");
        }
        counts.push(corners.len());
    }
    counts.sort_unstable();
    counts.dedup();
    assert_eq!(counts, [3, 4, 5, 6, 7, 8]);
}

#[test]
fn agents_keep_changing_course() {
    let [before, now] = [300, 400].map(|frames| after(Kind::Agents, 1, frames));
    let courses = before.items().iter().zip(now.items()).map(|(old, new)| [old, new].map(|at| Vec2::from(at.velocity)));
    let turned = courses.filter(|[old, new]| old.dot(*new) < 0.0).count();
    assert!(turned > 250, "{turned} of 1,000 turned by more than a right angle");
}

fn first_placements(scene: &RigidScene) -> Vec<Placement> {
    scene.bodies.iter().map(|body| Placement { position: body.position, angle: body.angle }).collect()
}

#[test]
fn rigid_bodies_start_apart_and_at_home() {
    for kind in RigidKind::ALL {
        for count in [1, 100, kind.count()] {
            let scene = RigidScene::new(kind, count, 1);
            assert_eq!(scene.bodies.len(), count, "{kind:?}");
            assert!(scene.bodies.iter().all(|body| body.home.contains(body.position)), "{kind:?} {count}");
            assert_eq!(scene.overlap(&first_placements(&scene), 0.0), Overlap::default(), "{kind:?} {count}");
        }
    }
}

#[test]
fn overlap_counts_bodies_and_turned_walls() {
    let scene = RigidScene::new(RigidKind::Pyramid, 3, 1);
    let mut placements = first_placements(&scene);
    placements[2].position[1] -= 0.125;
    assert_eq!(scene.overlap(&placements, 0.0), Overlap { mean: 0.25 / 3.0, deepest: 0.125 });
    // Half a turn brings the ground over the boxes.
    assert!(scene.overlap(&placements, std::f32::consts::PI).deepest > 0.9);
}

#[test]
fn areas_are_those_of_the_forms() {
    let pi = std::f32::consts::PI;
    assert_eq!(Form::Circle { radius: 2.0 }.area(), 4.0 * pi);
    assert_eq!(Form::Rect { half: [1.0, 3.0] }.area(), 12.0);
    assert_eq!(Form::Capsule { half_length: 2.0, radius: 1.0 }.area(), pi + 8.0);
}
