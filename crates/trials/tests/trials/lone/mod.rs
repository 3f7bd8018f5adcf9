//! Values that were saved outside a world. They carry no format version, and postcard stores fields by position, so
//! even a new field with a default breaks them. New data goes in a new enum variant.

mod values;

use std::fmt::Debug;
use std::fs;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Each file is a list, which in both formats holds its values just as they are saved alone.
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str, expected: &[T]) {
    let path = format!("{}/tests/fixtures/lone/{name}", env!("CARGO_MANIFEST_DIR"));

    let json = fs::read(format!("{path}.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Vec<T>>(&json).unwrap(), expected);

    let bytes = fs::read(format!("{path}.postcard")).unwrap();
    let (loaded, rest) = postcard::take_from_bytes::<Vec<T>>(&bytes).unwrap();
    assert_eq!(loaded, expected);
    assert_eq!(rest, [0u8; 0]);
    // This sees the sign of a zero, which `==` does not.
    assert_eq!(postcard::to_allocvec(&loaded).unwrap(), bytes);
}

#[test]
fn released_lone_poses_still_load() {
    check("poses", &values::poses());
}

#[test]
fn released_lone_shapes_still_load() {
    check("shapes", &values::shapes());
}

#[test]
fn released_lone_bodies_still_load() {
    check("bodies", &values::bodies());
}

#[test]
fn released_lone_tile_grids_still_load() {
    check("tile-grids", &values::tile_grids());
}

#[test]
fn released_lone_tuned_bodies_still_load() {
    check("tuned-bodies", &values::tuned_bodies());
}

#[test]
fn released_lone_joint_ids_still_load() {
    check("joint-ids", &values::joint_ids());
}

#[test]
fn released_lone_ids_still_load() {
    check("ids", &values::ids());
}
