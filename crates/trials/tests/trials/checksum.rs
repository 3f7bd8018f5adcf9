//! The checksum follows all that a file holds for later steps, and nothing else.
//!
//! `edits::check` also compares checksums across broad phases, vector widths, snapshots and files, after every call.

use std::collections::BTreeSet;

use jostle::{Body, Pose, Shape, Tiles, World};
use jostle_scenes::DT;
use jostle_trials::dice::seeded_bytes;
use jostle_trials::edits::{self, saved};
use serde_json::{Value, json};

use crate::heap::allocations;
use crate::saving::busy_world;

/// Lists the JSON pointer of every number and flag.
fn list_leaves(value: &Value, path: String, leaves: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| list_leaves(item, format!("{path}/{at}"), leaves));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| list_leaves(field, format!("{path}/{name}"), leaves));
        }
        Value::Number(_) | Value::Bool(_) => leaves.push(path),
        _ => {}
    }
}

fn altered(value: &Value) -> Value {
    match (value.as_bool(), value.as_u64()) {
        (Some(flag), _) => json!(!flag),
        // By two, so that a version stays odd.
        (_, Some(whole)) => json!(whole ^ 2),
        _ => json!((value.as_f64().unwrap() as f32).next_up()),
    }
}

fn world_of_every_shape() -> World {
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    let square = Shape::rect([0.5, 0.5]).unwrap();
    let mut tiles = Tiles::new([1.0, 1.0], [4, 4], vec![square.clone(); 4]).unwrap();
    tiles.set([1, 1], Some(1)).unwrap();
    let shapes = [
        Shape::capsule([0.0, 0.0], [1.0, 0.0], 0.5).unwrap(),
        Shape::segment([0.0, 0.0], [1.0, 0.0]).unwrap(),
        Shape::polygon(corners).unwrap(),
        Shape::polyline(corners).unwrap(),
        Shape::compound([(square.clone(), Pose::new([1.0, 0.0], 0.5))]).unwrap(),
        Shape::tiles(tiles),
    ];
    let mut world = World::builder().max_hits(9).build().unwrap();
    shapes.into_iter().for_each(|shape| _ = world.insert(Body::new(shape)).unwrap());
    world.insert(Body::new(square).rigid(1.0).with_inertia(2.0).with_center_of_mass([0.1, 0.2])).unwrap();
    world
}

#[test]
fn every_saved_value_that_outlasts_the_frame_changes_the_checksum() {
    let fuzzed = (0..).map(|seed| edits::check(&seeded_bytes(seed, 500)).world).filter(|world| world.len() < 16);
    let mut seen = BTreeSet::new();
    for world in fuzzed.take(4).chain([busy_world(), world_of_every_shape()]) {
        let file = json!(world);
        let mut leaves = Vec::new();
        list_leaves(&file["world"], "/world".into(), &mut leaves);
        for path in leaves {
            let is_open_pair = path.starts_with("/world/frame/contacts") && path.contains("/pair/");
            let is_past = (path.starts_with("/world/frame") || path.starts_with("/world/solve")) && !is_open_pair;
            let mut other = file.clone();
            *other.pointer_mut(&path).unwrap() = altered(file.pointer(&path).unwrap());
            let Ok(other) = serde_json::from_value::<World>(other) else { continue };
            let matters = !is_past && saved(&other) != saved(&world);
            assert_eq!(other.checksum() != world.checksum(), matters, "{path}");
            seen.extend(matters.then(|| path.replace(|letter: char| letter.is_ascii_digit(), "")));
        }
    }
    assert!(seen.len() > 55, "too few kinds of value were changed: {seen:?}");
}

#[test]
fn a_grids_checksum_follows_its_tiles_and_not_their_history() {
    let tiles = Tiles::new([1.0, 1.0], [600, 500], [Shape::rect([1.0, 1.0]).unwrap()]).unwrap();
    let mut world = World::new();
    let grid = world.insert(Body::new(Shape::tiles(tiles)).fixed()).unwrap();
    let sums = [([7, 9], Some(0)), ([9, 7], Some(0)), ([7, 9], None), ([7, 9], Some(0))].map(|(cell, tile)| {
        world.set_tile(grid, cell, tile).unwrap();
        world.checksum()
    });
    assert_eq!((BTreeSet::from(sums).len(), sums[3]), (3, sums[1]));
}

#[test]
fn a_checksum_after_a_step_allocates_nothing() {
    let mut world = busy_world();
    (0..100).for_each(|_| _ = world.step(DT).unwrap());
    assert_eq!(allocations(|| _ = world.checksum()), 0);
}

#[test]
fn a_turn_to_minus_zero_does_not_part_a_world_from_its_file() {
    let mut world = World::new();
    let id = world.insert(Body::new(Shape::rect([4.0, 1.0]).unwrap())).unwrap();
    world.step(0.1).unwrap();
    world.set_position(id, [1.0, 0.0]).unwrap();
    world.set_angle(id, -0.0).unwrap();
    let loaded: World = postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap();
    let [original, copy] = [world, loaded].map(|mut world| {
        world.step(0.1).unwrap();
        world.checksum()
    });
    assert_eq!(original, copy);
}
