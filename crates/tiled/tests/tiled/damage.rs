//! Files that are damaged, or ask for too much.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::json::{SAMPLER, sampler};
use super::*;

#[test]
fn any_damage_gives_an_error_or_bodies_that_a_world_takes() {
    let numbers =
        ["0", "-1", "0.5", "1e-40", "999999999", "-1000000000", "4294967295", "3e38", "1e999", "\"\"", "null"];
    let mut dice = Pcg64::seed_from_u64(1);
    let mut counts = [0; 2];
    for _ in 0..4000 {
        let mut texts = SAMPLER.map(|(_, formats)| formats[dice.random_range(0..2)].as_bytes().to_vec());
        for _ in 0..dice.random_range(1..4) {
            let text = &mut texts[dice.random_range(0..3)];
            let at = dice.random_range(0..text.len());
            if dice.random_bool(0.1) {
                text[at] = dice.random();
                continue;
            }
            let start = at + text[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let end = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            text.splice(start..end, numbers[dice.random_range(0..numbers.len())].bytes());
        }
        let choice = if dice.random() { Choice::new() } else { whole("cave") }.with_grids(dice.random());
        let map = sampler(texts.each_ref().map(Vec::as_slice));
        let level = map.and_then(|map| map.level(&choice).inspect(|_| assert!(!map.corners()[1].is_nan())));
        counts[usize::from(level.is_ok())] += 1;
        if let Ok(level) = level {
            level.insert_into(&mut jostle::World::new()).unwrap();
        }
    }
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}

#[test]
fn a_layer_too_large_is_refused_before_it_is_unpacked() {
    let layer = r#"<layer width="1000000000" height="1000000000"><data encoding="base64" compression="zlib"/></layer>"#;
    assert!(error(&map(layer)).ends_with("line 13: the map has more than the limit of 33554432 cells"));
}

#[test]
fn shapes_times_cells_are_limited() {
    let shapes = format!("<objectgroup>{}", "<object><text/></object>".repeat(5000));
    let cells = "1,".repeat(1000);
    let layer = format!(r#"<layer name="a" width="1000" height="1"><data encoding="csv">{cells}</data></layer>"#);
    let map = map(&layer).replace("<objectgroup>", &shapes);
    assert_eq!(error(&map), "layer `a`: the map has more than the limit of 4194304 bodies");
}

#[test]
fn corners_times_instances_are_limited() {
    // It is too long to become a shape, so the test need not hold them all.
    let template = format!(r#"<template><object><polyline points="{}"/></object></template>"#, "0,0 ".repeat(600_000));
    let map = object_map(&r#"<object template="t.tx"/>"#.repeat(20));
    let error = load(&[("map.tmx", map.as_bytes()), ("t.tx", template.as_bytes())], &Choice::new()).unwrap_err();
    assert_eq!(error, "layer `things`: the map has more than the limit of 8388608 corners");
}

#[test]
fn a_layer_with_a_new_problem_in_each_cell_has_few_notes() {
    let cells = String::from_iter((10..1010).map(|gid| format!("{gid},")));
    let level = level(&map(&format!(r#"<layer width="1000" height="1"><data encoding="csv">{cells}</data></layer>"#)));
    assert_eq!(level.notes().len(), 101);
    assert!(level.notes()[100].contains("other problems") && level.notes()[100].ends_with("and 895 more"));
}

#[test]
fn deep_nesting_long_names_and_entities_are_refused() {
    let depth = 100_000;
    assert!(error(&map(&("<group>".repeat(depth) + &"</group>".repeat(depth)))).contains("nested more than 128 deep"));
    assert!(error(&r#"{"layers": ["#.repeat(depth)).contains("recursion limit"));
    assert!(error(&map(&format!(r#"<group name="{}"/>"#, "a".repeat(2000)))).contains("is over 1024 bytes"));
    assert!(error(&format!(r#"<!DOCTYPE map [<!ENTITY a "b">]>{}"#, map(""))).contains("declares XML entities"));
}

#[test]
fn files_that_name_each_other_are_refused() {
    let map = object_map(r#"<object template="t.tx"/>"#);
    let template = br#"<template><tileset firstgid="1" source="s.tsx"/><object/></template>"#;
    let tileset = TILESET.replace(r#"<object id="2""#, r#"<object template="t.tx""#);
    let files = [("map.tmx", map.as_bytes()), ("t.tx", template), ("s.tsx", tileset.as_bytes())];
    assert!(load(&files, &Choice::new()).unwrap_err().contains("name each other in a loop"));
}
