//! Files in format version 1, which every later release must open. Neither they nor these values may change.

use jostle::{Body, BodyId, BroadPhase, Pose, Shape, Vec2, World};
use serde_json::json;

const JSON: &[u8] = include_bytes!("../fixtures/version-1.json");
const POSTCARD: &[u8] = include_bytes!("../fixtures/version-1.postcard");

fn worlds() -> [World; 2] {
    [serde_json::from_slice(JSON).unwrap(), postcard::from_bytes(POSTCARD).unwrap()]
}

fn id(slot: u32, version: u32) -> BodyId {
    serde_json::from_value(json!({"idx": slot, "version": version})).unwrap()
}

/// A body with every shape in it, and no property left as it was.
fn odd_body() -> Body {
    let parts = [
        Ok(Shape::point()),
        Shape::circle(0.1),
        Shape::rect([0.2, 0.3]),
        Shape::capsule([0.0, 0.4], [0.5, 0.0], 0.6),
        Shape::segment([0.7, 0.0], [0.0, 0.8]),
        Shape::polygon([[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]]),
        Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]),
    ];
    let shape = Shape::compound(parts.map(|part| (part.unwrap(), Pose::new([1.0, 2.0], 0.3)))).unwrap();
    let body = Body::new(shape).at([100.0, 200.0]).with_angle(0.1).with_velocity([3.0, 4.0]).with_spin(0.2);
    let body = body.with_tag(u64::MAX - 1).with_layers(1 << 63, 5).with_group(6).with_one_way([-1.0, 2.0]);
    body.with_restitution(0.25).with_friction(0.75).dynamic(8.0).sensor().swept()
}

#[test]
fn version_1_keeps_its_settings_bodies_and_ids() {
    for mut world in worlds() {
        let settings = (world.broad_phase(), world.gravity(), world.max_pairs());
        assert_eq!(settings, (BroadPhase::SweepAndPrune, Vec2::new(0.0, -10.0), 5000));
        let ids = [id(1, 1), id(2, 1), id(3, 1), id(4, 1), id(5, 1), id(6, 3), id(8, 1)];
        assert!(world.bodies().map(|body| body.id()).eq(ids));
        assert_eq!(world.body(id(6, 3)).unwrap().to_body(), odd_body());
        assert!(world.body(id(1, 1)).unwrap().is_fixed() && !world.body(id(3, 1)).unwrap().is_fixed());
        assert_eq!([0; 3].map(|_| world.insert(odd_body()).unwrap()), [id(7, 3), id(9, 3), id(10, 1)]);
    }
}

#[test]
fn version_1_keeps_its_frame_open_pairs_and_paths() {
    let (slab, bullet) = (id(1, 1), id(5, 1));
    for mut world in worlds() {
        let frame = world.frame().clone();
        let contacts = [(slab, id(2, 1), [0, 7]), (slab, id(6, 1), [0, 0]), (slab, id(7, 1), [0, 0])];
        assert!(frame.contacts().map(|contact| (contact.a(), contact.b(), contact.tags())).eq(contacts));
        assert!(frame.ended().map(|pair| (pair.a(), pair.b())).eq([(slab, id(3, 1))]));
        assert!(frame.hits().map(|hit| (hit.body(), hit.target(), hit.normal())).eq([(bullet, slab, Vec2::Y)]));
        let [own, other] = [bullet, slab].map(|id| world.body(id).unwrap().member());
        assert_eq!([own, !own].map(|layers| frame.hits().between(layers, other).count()), [1, 0]);
        assert!(frame.out_of_range().eq([id(8, 1)]));

        let frame = world.step(0.0).unwrap();
        assert!(frame.ended().map(|pair| pair.b()).eq([id(6, 1), id(7, 1)]) && frame.began().len() == 0);
        assert!(frame.hits().map(|hit| (hit.body(), hit.target(), hit.normal())).eq([(bullet, slab, Vec2::NEG_Y)]));
    }
}

#[test]
fn version_1_loses_nothing_by_being_saved_as_the_latest() {
    for world in worlds() {
        let again: World = postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap();
        let old: serde_json::Value = serde_json::from_slice(JSON).unwrap();
        let new: serde_json::Value = serde_json::from_slice(&serde_json::to_vec(&again).unwrap()).unwrap();
        for field in ["broad_phase", "gravity", "max_pairs", "bodies", "removed", "frame"] {
            assert_eq!(new["world"][field], old["world"][field], "{field}");
        }
    }
}

/// A `jsonb` column orders keys by length.
#[test]
fn every_version_opens_with_its_world_before_its_version() {
    let load = |file: &serde_json::Value, version: u32| {
        serde_json::from_str::<World>(&format!(r#"{{"world": {}, "version": {version}}}"#, file["world"]))
    };
    let [world, _] = worlds();
    let latest = serde_json::to_value(&world).unwrap();
    for (file, version, other) in [(&serde_json::from_slice(JSON).unwrap(), 1, 2), (&latest, 2, 1)] {
        assert_eq!(serde_json::to_value(load(file, version).unwrap()).unwrap(), latest);
        assert!(load(file, other).unwrap_err().to_string().contains("not those of format version"));
        assert!(load(file, 3).unwrap_err().to_string().contains("so update it"));
    }
}
