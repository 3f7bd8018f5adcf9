//! The whole program, on the sample map.

use crate::{command, run};

const CAVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/level/maps/cave.tmx");

/// Returns what was printed, the notes and the picture.
fn level(file: &str, options: &[&str]) -> Result<[String; 3], String> {
    let path = std::env::temp_dir().join(format!("jostle-{}-{file}", std::process::id()));
    let matches = command().get_matches_from(["level", CAVE, "--svg", path.to_str().unwrap()].iter().chain(options));
    let (mut out, mut notes) = (Vec::new(), Vec::new());
    let result = run(&matches, &mut out, &mut notes).map_err(|error| error.to_string());
    let picture = std::fs::read(&path).unwrap_or_default();
    assert_eq!(std::fs::remove_file(&path).is_ok(), result.is_ok());
    result.map(|()| [out, notes, picture].map(|bytes| String::from_utf8(bytes).unwrap()))
}

#[test]
fn the_chosen_objects_are_listed_and_drawn_in_place() {
    let options = ["--layer", "rocks", "--where", "name=boulder", "--list", "--map-area"];
    let [out, notes, picture] = level("boulder.svg", &options).unwrap();
    assert!(out.starts_with("layer `rocks`: 1 body\n  object 3 `boulder`: Circle { radius: 14.0 } at [466, 266]"));
    assert!(notes.ends_with("note: layers not chosen: `ground`, `game`\n"), "{notes}");
    assert!(picture.contains(r#"width="640" height="320""#) && picture.contains(r#"cx="466" cy="266" r="14""#));
}

#[test]
fn each_tile_is_listed_and_drawn() {
    let [out, _, picture] = level("ground.svg", &["--layer", "ground", "--list"]).unwrap();
    assert!(
        out.starts_with("layer `ground`: 228 bodies\n  cell (0, 0): Rect { size: Vec2(16.0, 16.0) } at [8, 8]"),
        "{out}"
    );
    assert_eq!([out.matches("  cell (").count(), picture.matches("data-tag").count()], [228; 2]);
}

#[test]
fn a_level_with_no_bodies_is_an_error() {
    assert!(level("none.svg", &["--layer", "game", "--where", "class=lava"]).unwrap_err().starts_with("nothing in"));
}

#[test]
fn a_picture_never_replaces_a_map() {
    for file in ["other.tmx", "other.TMJ"] {
        assert!(level(file, &[]).unwrap_err().contains("is a Tiled file"));
    }
}
