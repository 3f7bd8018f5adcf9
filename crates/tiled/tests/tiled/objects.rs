//! Object layers.

use jostle::ShapeView;

use super::*;

/// One object at (100, 50).
fn object(attributes: &str, inside: &str) -> Level {
    level(&object_map(&format!(r#"<object id="7" x="100" y="50" {attributes}>{inside}</object>"#)))
}

fn view(level: &Level) -> ShapeView<'_> {
    level.pieces()[0].body().shape().view()
}

#[test]
fn a_rect_turns_clockwise_about_its_top_left_corner() {
    let rect = |degrees| object(&format!(r#"width="40" height="10" rotation="{degrees}""#), "");
    assert_eq!(boxes(&rect(0)), [[100.0, 50.0, 140.0, 60.0]]);
    assert_eq!(boxes(&rect(30)), [[95.0, 50.0, 134.64, 78.66]]);
    assert!(is_solid(&rect(30), [130.0, 70.0]) && !is_solid(&rect(30), [130.0, 55.0]));
    let quarter = rect(-270);
    assert_eq!(view(&quarter), ShapeView::Rect { size: Vec2::new(10.0, 40.0) });
    assert_eq!(quarter.pieces()[0].body().pose(), jostle::Pose::new([95.0, 70.0], 0.0));
}

#[test]
fn round_objects_stay_exact_unless_they_are_ovals() {
    let circle = object(r#"width="20" height="20" rotation="90""#, "<ellipse/>");
    assert_eq!((view(&circle), circle.notes().len()), (ShapeView::Circle { radius: 10.0 }, 0));
    assert_eq!(boxes(&circle), [[80.0, 50.0, 100.0, 70.0]]);
    let capsule = object(r#"width="10" height="40""#, "<capsule/>");
    assert_eq!(view(&capsule), ShapeView::Capsule { a: Vec2::new(0.0, -15.0), b: Vec2::new(0.0, 15.0), radius: 5.0 });
    assert_eq!(boxes(&object(r#"width="40""#, "<ellipse/>")), [[100.0, 50.0, 140.0, 50.0]]);

    let oval = object(r#"width="40" height="20" rotation="90""#, "<ellipse/>");
    assert_eq!(boxes(&oval), [[80.0, 50.0, 100.0, 90.0]]);
    assert!(is_solid(&oval, [96.8, 83.6]) && !is_solid(&oval, [97.2, 84.4]));
    assert_eq!(oval.notes(), ["layer `things`: the oval became a polygon of 32 corners: object 7"]);
}

#[test]
fn points_polylines_and_concave_polygons_keep_their_form() {
    assert_eq!(boxes(&object("", "<point/>")), [[100.0, 50.0, 100.0, 50.0]]);
    let points = r#"points="0,0 40,0 40,10 10,10 10,30 0,30"/>"#;
    let [polygon, polyline] =
        ["polygon", "polyline"].map(|kind| object(r#"rotation="180""#, &format!("<{kind} {points}")));
    assert_eq!([boxes(&polygon), boxes(&polyline)], [[[60.0, 20.0, 100.0, 50.0]]; 2]);
    assert!(
        is_solid(&polygon, [65.0, 45.0]) && !is_solid(&polygon, [85.0, 35.0]) && !is_solid(&polyline, [65.0, 45.0])
    );
}

#[test]
fn a_tile_object_is_stretched_flipped_and_turned_about_its_anchor() {
    let tile = |gid: u32, rest| boxes(&object(&format!(r#"gid="{gid}" {rest}"#), ""));
    assert_eq!(tile(2, ""), [[100.0, 18.0, 116.0, 50.0]]);
    assert_eq!(tile(2, r#"width="32" height="16" rotation="90""#), [[100.0, 50.0, 116.0, 82.0]]);
    assert_eq!(tile(1, r#"width="32" height="16""#), [[100.0, 34.0, 108.0, 38.0]]);
    assert_eq!(tile(1 | HORIZONTAL, r#"width="32" height="16""#), [[124.0, 34.0, 132.0, 38.0]]);
    assert_eq!(tile(1 | VERTICAL, r#"width="32" height="16" rotation="90""#), [[100.0, 50.0, 104.0, 58.0]]);
    // Stretching makes an oval of a circle, and shears a turned rect.
    assert_eq!(tile(3, r#"width="32" height="32""#), [[108.0, 22.0, 124.0, 30.0], [113.17, 34.0, 127.31, 41.07]]);
}

#[test]
fn a_stretched_capsule_becomes_a_polygon() {
    let map = object_map(r#"<object id="1" gid="1" y="32" width="32" height="32"/>"#);
    for (size, expected) in [(r#""4" height="8""#, [0.0, 0.0, 8.0, 8.0]), (r#""8" height="4""#, [0.0, 0.0, 16.0, 4.0])]
    {
        let level = level(&map.replace(r#""4" height="8"/>"#, &format!("{size}><capsule/></object>")));
        assert_eq!(boxes(&level), [expected]);
        assert!(!is_solid(&level, [0.5, 0.5]) && level.notes()[0].contains("polygon of 34 corners"));
    }
}

#[test]
fn a_tileset_can_move_the_anchor() {
    let map = object_map(r#"<object id="1" gid="2" width="20" height="10"/>"#);
    for (alignment, [left, top]) in [
        ("topleft", [0.0, 0.0]),
        ("top", [-10.0, 0.0]),
        ("topright", [-20.0, 0.0]),
        ("left", [0.0, -5.0]),
        ("center", [-10.0, -5.0]),
        ("right", [-20.0, -5.0]),
        ("bottomleft", [0.0, -10.0]),
        ("bottom", [-10.0, -10.0]),
        ("bottomright", [-20.0, -10.0]),
    ] {
        let level = level(&map.replace("columns=", &format!(r#"objectalignment="{alignment}" columns="#)));
        assert_eq!(boxes(&level), [[left, top, left + 20.0, top + 10.0]], "{alignment}");
    }
}

#[test]
fn what_cannot_be_converted_is_named() {
    for (attributes, inside, bodies, note) in [
        (r#"name="sign" width="9" height="9""#, "<text>Hi</text>", 0, "left out: text has no shape: object 7 `sign`"),
        (r#"width="-4" height="9""#, "", 0, "left out: its size, -4 by 9, is negative: object 7"),
        (r#"width="5e9" height="9""#, "", 0, "left out: rect width is 5000000000.0; it must be from 0 to 1e9"),
        (r#"gid="50""#, "", 0, "left out: the tileset `set` has no tile 49: object 7"),
        ("", r#"<polyline points="0,0"/>"#, 0, "left out: polyline has 1 points"),
        ("", r#"<polyline points=""/>"#, 0, "left out: polyline has 0 points"),
        ("", r#"<polygon points="0,0 9,9 9,0 0,9"/>"#, 1, "only its outline was kept (polygon crosses itself"),
        ("", "", 1, "with no size, it became a point: object 7"),
    ] {
        let level = object(attributes, inside);
        let notes = level.notes();
        assert!(level.pieces().len() == bodies && notes.len() == 1 && notes[0].contains(note), "{note}: {notes:?}");
    }
    let far = level(&object_map(r#"<object id="7" x="2e9" width="9" height="9"/>"#));
    assert!(far.pieces().is_empty() && far.notes()[0].ends_with("is not within 1e9 of the origin: object 7"));
}

#[test]
fn objects_are_chosen_by_name_class_or_property() {
    let map = object_map(
        r#"<object id="1" name="door" class="wood" width="1" height="1"/><object id="2" gid="1"/>
        <object id="3" gid="1"><properties><property name="hard" type="bool" value="false"/></properties></object>"#,
    );
    let with = |key: &str, value: &str| {
        let level = chosen(&map, &Choice::new().with_objects_where(key, value));
        assert!(level.notes()[0].contains(&format!("left out: objects without {key}={value}")));
        Vec::from_iter(level.pieces().iter().map(|piece| piece.source().to_string())).join(", ")
    };
    assert_eq!([with("name", "door"), with("class", "wood")], ["object 1 `door`"; 2]);
    assert_eq!(with("class", "rock"), "object 2, object 3");
    assert_eq!([with("hard", "true"), with("hard", "false")], ["object 2", "object 3"]);
}

#[test]
fn a_tile_object_may_have_the_flag_of_hexagonal_maps() {
    assert_eq!(boxes(&object(&format!(r#"gid="{}""#, 2 | 1 << 28), "")), [[100.0, 18.0, 116.0, 50.0]]);
}

#[test]
fn an_instance_overrides_only_what_it_sets() {
    let template = br#"<template><object name="post" class="wall" width="8" height="4" rotation="90"><ellipse/></object></template>"#;
    let instance = |attributes: &str, inside: &str| {
        let map = object_map(&format!(r#"<object id="1" template="t.tx" {attributes}>{inside}</object>"#));
        let level = load(&[("map.tmx", map.as_bytes()), ("t.tx", template)], &Choice::new()).unwrap();
        let piece = &level.pieces()[0];
        (format!("{} {}", piece.name(), piece.class()), boxes(&level)[0])
    };
    let standing = [-4.0, 0.0, 0.0, 8.0];
    assert_eq!(instance("", ""), ("post wall".into(), standing));
    assert_eq!(instance(r#"name="" type="" width="0" height="0""#, ""), ("post wall".into(), standing));
    assert_eq!(instance(r#"class="spike""#, ""), ("post spike".into(), standing));
    assert_eq!(instance(r#"type="spike" name="tip""#, ""), ("tip spike".into(), standing));
    assert_eq!(instance(r#"rotation="0" width="6" height="6""#, "").1, [0.0, 0.0, 6.0, 6.0]);
    assert_eq!(instance("", r#"<polyline points="0,0 5,0"/>"#).1, [0.0, 0.0, 0.0, 5.0]);
    assert_eq!(instance(r#"gid="2" rotation="0""#, "").1, [0.0, -4.0, 8.0, 0.0]);
}

#[test]
fn a_long_list_of_problems_is_counted() {
    let texts = String::from_iter((1..=8).map(|id| format!(r#"<object id="{id}"><text/></object>"#)));
    assert!(level(&object_map(&texts)).notes()[0].ends_with("object 4, object 5 and 3 more"));
}
