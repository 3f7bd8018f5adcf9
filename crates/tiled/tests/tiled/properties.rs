//! Classes and custom properties.

use jostle_tiled::Property;

use super::*;

fn set(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

#[test]
fn a_shape_comes_before_its_object_and_that_before_its_template_and_tile() {
    let all = |names: &str, value| String::from_iter(names.split(' ').map(|name| set(name, value)));
    let shapes = format!(r#"<object width="1" height="1" type="edge">{}</object><object/>"#, all("a", "shape"));
    let tile =
        format!(r#"<tile id="0" class="rock">{}<objectgroup>{shapes}</objectgroup></tile>"#, all("a b c d", "tile"));
    let tileset = format!(r#"<tileset firstgid="1" tilewidth="8" tileheight="8">{tile}</tileset>"#);
    let template = format!(r#"<template>{tileset}<object gid="1">{}</object></template>"#, all("a b c", "template"));
    let map = object_map(&format!(r#"<object template="t.tx">{}</object>"#, all("a b", "object")));
    let level = load(&[("map.tmx", map.as_bytes()), ("t.tx", template.as_bytes())], &Choice::new()).unwrap();

    let [edge, other] = level.pieces() else { panic!("{level:?}") };
    let found = Vec::from_iter(edge.properties().map(|(name, value)| (name, value.as_text().unwrap())));
    assert_eq!(found, [("a", "shape"), ("b", "object"), ("c", "template"), ("d", "tile")]);
    assert!(edge.properties().all(|(name, value)| edge.property(name) == Some(value)));
    assert_eq!([edge.class(), other.class()], ["edge", "rock"]);
    assert_eq!(other.property("a").and_then(Property::as_text), Some("object"));
}

#[test]
fn layers_groups_and_the_map_keep_their_own_properties() {
    let layer = format!(r#"<objectgroup name="b">{}<object/></objectgroup>"#, set("near", "layer"));
    let group = format!(r#"<group name="a">{}{}{layer}</group>"#, set("near", "group"), set("far", "group"));
    let text = map(&(set("music", "cave") + &group));
    let map = Map::load_with("map.tmx", |_| Ok(text.clone().into())).unwrap();
    assert_eq!(map.property("music"), Some(&Property::Text("cave".into())));
    let level = map.level(&Choice::new()).unwrap();
    let piece = &level.pieces()[0];
    let found = ["near", "far", "music"].map(|name| piece.layer_property(name).and_then(Property::as_text));
    assert_eq!(found, [Some("layer"), Some("group"), None]);
    assert_eq!((piece.layer(), piece.properties().count()), ("a/b", 0));
}

#[test]
fn a_value_is_chosen_by_its_meaning() {
    for (kind, value, same, other) in [
        ("int", "3", "3.0", "4"),
        ("float", "0.10", "0.1", "1"),
        ("bool", "true", "true", "false"),
        ("color", "#ffaa0000", "#AA0000", "#00aa0000"),
        ("string", "3", "3", "3.0"),
    ] {
        let map = object_map(&format!("<object>{}</object>", set("key", value)));
        let map = map.replace(r#"name="key""#, &format!(r#"name="key" type="{kind}""#));
        let count = |wanted| chosen(&map, &Choice::new().with_objects_where("key", wanted)).pieces().len();
        assert_eq!([count(same), count(other)], [1, 0], "{kind}");
    }
}

#[test]
fn a_value_that_does_not_fit_its_type_is_named() {
    let map = object_map(r#"<object><properties><property name="a" type="float" value="1,5"/></properties></object>"#);
    assert!(error(&map).ends_with(r#"line 13: value="1,5" in <property> is not a number"#));
}
