//! The setters for many bodies change all or nothing.

use jostle::{BodyId, Error, Vec2, World};

use crate::support::{circle, rows, setups};

/// Ten swept circles in a row, stepped once, of which the third has been moved since.
fn row_of_circles() -> (World, Vec<BodyId>) {
    let mut world = World::new();
    let ids: Vec<_> = (0..10).map(|at| world.insert(circle(3.0 * at as f32, 0.0, 1.0).swept()).unwrap()).collect();
    world.step(0.0).unwrap();
    assert_eq!(world.query().at_point([0.0, 0.0]).len(), 1);
    world.set_position(ids[2], [4.0, 0.0]).unwrap();
    (world, ids)
}

fn assert_same(mut a: World, mut b: World) {
    a.validate();
    assert!(a.bodies().map(|body| body.to_body()).eq(b.bodies().map(|body| body.to_body())));
    assert!(a.bodies().all(|body| a.query().at_point(body.position()).eq(b.query().at_point(body.position()))));
    let [a, b] = [&mut a, &mut b].map(|world| world.step(0.5).unwrap());
    assert_eq!(rows(&a), rows(&b));
    assert!(a.hits().eq(b.hits()));
}

#[test]
fn slices_do_what_a_loop_of_setters_does() {
    let (mut world, ids) = row_of_circles();
    let mut twin = world.clone();
    let chosen = [0, 2, 7, 0, 9].map(|at| ids[at]);
    let vectors = [[50.0, 1.0], [8.5, 0.5], [21.0, 0.0], [14.0, -1.0], [-3.0, 0.0]];
    let angles = [0.1, 0.2, 0.0, 0.4, 0.5];
    world.set_positions_from(&chosen, &vectors).unwrap();
    world.set_velocities_from(&chosen, &vectors.map(Vec2::from)).unwrap();
    world.set_angles_from(&chosen, &angles).unwrap();
    for ((id, vector), angle) in chosen.into_iter().zip(vectors).zip(angles) {
        twin.set_position(id, vector).and(twin.set_velocity(id, vector)).and(twin.set_angle(id, angle)).unwrap();
    }
    assert_same(world, twin);
}

#[test]
fn a_refused_slice_changes_nothing() {
    let (mut world, ids) = row_of_circles();
    world.remove(ids[8]);
    let twin = world.clone();
    let chosen = [0, 2, 0, 2, 5].map(|at| ids[at]);
    let with_stale = [0, 2, 0, 2, 8].map(|at| ids[at]);
    let good = [[1.0, 1.0], [2.0, 2.0], [3.0, 3.0], [4.0, 4.0], [5.0, 5.0]];
    let bad = [good[0], good[1], good[2], good[3], [f32::NAN, 0.0]];
    let said = |result: Result<(), Error>| result.unwrap_err().to_string();

    assert_eq!(world.set_positions_from(&with_stale, &good), Err(Error::StaleId(ids[8])));
    assert_eq!(world.set_velocities_from(&with_stale, &good), Err(Error::StaleId(ids[8])));
    assert_eq!(world.set_angles_from(&with_stale, &[1.0; 5]), Err(Error::StaleId(ids[8])));
    assert!(said(world.set_positions_from(&chosen, &bad)).starts_with("position is (NaN, 0.0)"));
    assert!(said(world.set_velocities_from(&chosen, &bad)).starts_with("velocity is (NaN, 0.0)"));
    assert!(said(world.set_angles_from(&chosen, &bad.map(|[x, _]| x))).starts_with("angle is NaN"));
    assert!(said(world.set_positions_from(&chosen, &good[..4])).starts_with("there are 5 ids and 4 positions"));
    assert!(said(world.set_velocities_from(&chosen[..2], &good)).starts_with("there are 2 ids and 5 velocities"));
    assert!(said(world.set_angles_from(&chosen, &[])).starts_with("there are 5 ids and 0 angles"));
    assert_same(world, twin);
}

#[test]
fn an_id_comes_back_from_its_bits_and_any_bits_are_safe() {
    let (mut world, ids) = row_of_circles();
    assert!(ids.iter().all(|&id| BodyId::from_bits(id.to_bits()) == id));
    for bits in [0, u64::MAX, 11, u64::from(u32::MAX)] {
        let id = BodyId::from_bits(bits);
        assert_eq!(world.set_positions_from(&[id], &[[0.0, 0.0]]), Err(Error::StaleId(id)));
    }
}

#[test]
fn long_slices_match_a_loop_and_are_taken_back_whole() {
    for setup in setups() {
        let mut world = setup.build().unwrap();
        let mut ids: Vec<_> =
            (0..500).map(|at| world.insert(circle(3.0 * at as f32, 0.0, 1.0).swept()).unwrap()).collect();
        world.step(0.0).unwrap();
        // One run has a body that has already moved, one is out of order, and one repeats an id.
        world.set_position(ids[70], [0.5, 0.0]).unwrap();
        ids.swap(140, 141);
        ids[200] = ids[5];
        let positions: Vec<_> = (0..500).map(|at| [3.0 * at as f32 + (at % 3) as f32, 0.0]).collect();
        let mut twin = world.clone();
        for at in [0, 63, 64, 300, 447, 499] {
            let mut bad = positions.clone();
            bad[at][at % 2] = [f32::NAN, 2e9, f32::NEG_INFINITY][at % 3];
            assert!(matches!(world.set_positions_from(&ids, &bad), Err(Error::InvalidVector { .. })));
            let mut stale = ids.clone();
            stale[at] = BodyId::from_bits(ids[at].to_bits() + (2 << 32));
            assert_eq!(world.set_positions_from(&stale, &positions), Err(Error::StaleId(stale[at])));
            assert_same(world.clone(), twin.clone());
        }
        world.set_positions_from(&ids, &positions).unwrap();
        ids.iter().zip(positions).for_each(|(&id, position)| twin.set_position(id, position).unwrap());
        assert_same(world, twin);
    }
}
