//! Frames name the parts that the exact tests do.

use jostle::{Body, Contact, Shape, World, narrow};

use super::{DT, bricks, level};
use crate::any::Any;
use crate::support::{circle, setups};

#[test]
fn contacts_name_their_parts_whether_tested_or_carried_over() {
    for (seed, setup) in (0..).zip(setups()) {
        let any = &mut Any::new(seed, 25.0);
        let mut world = setup.build().unwrap();
        let ids: Vec<_> = (0..400).map(|_| world.insert(any.body()).unwrap()).collect();
        let mut numbered = 0;
        for _ in 0..60 {
            ids.iter().step_by(37).for_each(|&id| world.teleport(id, any.point()).unwrap());
            let frame = world.step(0.0).unwrap();
            let exact = |contact: Contact| {
                let [a, b] = [contact.a(), contact.b()].map(|id| world.body(id).unwrap());
                narrow::contact(a.shape(), a.pose(), b.shape(), b.pose()).unwrap().parts()
            };
            for contact in frame.contacts().chain(frame.began()) {
                let [first, second] = exact(contact);
                let turned = frame.contacts_of(contact.b()).find(|turned| turned.b() == contact.a()).unwrap();
                assert_eq!((contact.parts(), turned.parts()), ([first, second], [second, first]));
                numbered += usize::from(first != second);
            }
        }
        assert!(numbered > 1000 && world.stats().active() < 100, "{numbered}, {:?}", world.stats());
    }
}

#[test]
fn a_swept_hit_names_the_part_that_was_entered() {
    for bullet in [|body| body, |body: Body| body.dynamic(1.0), |body: Body| body.rigid(1.0)] {
        let (mut world, grid) = level(bricks([10, 10], |column, _| column >= 6));
        world.insert(bullet(circle(0.0, 3.5, 0.1)).swept().with_velocity([600.0, 0.0])).unwrap();
        assert!(world.step(DT).unwrap().hits().map(|hit| (hit.target(), hit.part())).eq([(grid, 36)]));
    }
}

#[test]
fn two_swept_bodies_each_name_the_part_of_the_other() {
    for finish in [|body| body, |body: Body| body.dynamic(1.0)] {
        let mut world = World::new();
        let bar = Body::new(bricks([3, 1], |column, _| column > 0)).with_velocity([300.0, 0.0]);
        world.insert(finish(bar).swept()).unwrap();
        world.insert(finish(Body::new(bricks([3, 1], |column, _| column > 0))).at([5.0, 0.25]).swept()).unwrap();
        assert!(world.step(DT).unwrap().hits().map(|hit| hit.part()).eq([1, 2]));
    }
}

#[test]
fn hits_between_layers_keep_the_layers_of_their_frame() {
    let mut world = World::new();
    let on = |body: Body, layers| body.with_layers(layers, u64::MAX);
    let bullet = world.insert(on(Body::new(Shape::point()), 1).swept().with_velocity([600.0, 0.0])).unwrap();
    let [wall, enemy] = [(3.0, 2), (6.0, 4)].map(|(x, layers)| world.insert(on(circle(x, 0.0, 1.0), layers)).unwrap());
    let frame = world.step(DT).unwrap();
    world.remove(bullet);
    world.set_layers(wall, 4, u64::MAX).unwrap();
    world.step(DT).unwrap();
    let targets = |body, target| Vec::from_iter(frame.hits().between(body, target).map(|hit| hit.target()));
    assert_eq!([targets(1, 4), targets(3, 6), targets(4, 1)], [vec![enemy], vec![wall, enemy], vec![]]);
}
