//! JSON, held against the same maps in XML.

use jostle_tiled::Property;

use super::*;

/// A map, its tileset and its template. The JSON of the first two is what Tiled 1.8.2 exports from their XML.
pub const SAMPLER: [(&str, [&str; 2]); 3] = [
    ("sampler", [include_str!("../maps/sampler.tmx"), include_str!("../maps/sampler.tmj")]),
    ("props", [include_str!("../maps/props.tsx"), include_str!("../maps/props.tsj")]),
    ("barrel", [include_str!("../maps/barrel.tx"), include_str!("../maps/barrel.tj")]),
];

/// Loads the sampler from these three texts, whatever extensions they are asked for by.
pub fn sampler(texts: [&[u8]; 3]) -> Result<Map, jostle_tiled::Error> {
    Map::load_with("sampler", |path| {
        let index = SAMPLER.iter().position(|(name, _)| path.file_stem().is_some_and(|stem| stem == *name));
        Ok(texts[index.ok_or(io::ErrorKind::NotFound)?].into())
    })
}

fn assert_same(a: &Level, b: &Level) {
    assert!(!a.pieces().is_empty());
    assert_eq!((a.pieces(), a.notes()), (b.pieces(), b.notes()));
}

fn json_map(tilesets: &str, layers: &str) -> String {
    let size = r#""width": 2, "height": 2, "tilewidth": 16, "tileheight": 16"#;
    format!(r#"{{"orientation": "orthogonal", {size}, "tilesets": [{tilesets}], "layers": [{layers}]}}"#)
}

fn json_objects(objects: &str) -> String {
    json_map("", &format!(r#"{{"type": "objectgroup", "name": "things", "objects": [{objects}]}}"#))
}

/// [`TILESET`] without its shapes.
const SHEET: &str = r#"{"firstgid": 1, "tilewidth": 16, "tileheight": 32, "image": "a.png", "tilecount": 3}"#;

#[test]
fn every_mix_of_formats_gives_the_same_level() {
    let level = |formats: usize| {
        let map = sampler([0, 1, 2].map(|file| SAMPLER[file].1[formats >> file & 1].as_bytes())).unwrap();
        map.level(&Choice::new()).unwrap()
    };
    let xml = level(0);
    assert_eq!(xml.pieces().len(), 22);
    (1..8).for_each(|formats| assert_same(&level(formats), &xml));
}

#[test]
fn json_survives_a_text_editor() {
    let clean = SAMPLER.map(|(_, [_, json])| json);
    let level =
        |texts: [Vec<u8>; 3]| sampler(texts.each_ref().map(Vec::as_slice)).unwrap().level(&Choice::new()).unwrap();
    let marked = clean.map(|text| format!("\u{feff}\n{text}\n\n").replace('\n', "\r\n"));
    let expected = level(clean.map(Vec::from));
    assert_same(&level(marked.clone().map(Vec::from)), &expected);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_same(&level(marked.each_ref().map(|text| text.encode_utf16().flat_map(unit).collect())), &expected);
    }
}

#[test]
fn every_layer_format_gives_the_same_tiles() {
    let expected = boxes(&chosen(&map(&tile_layer("a", [1, 0, 0, 2 | HORIZONTAL])), &whole("a")));
    let base64 =
        |compression, data| format!(r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#);
    for data in [
        r#""data": [1, 0, 0, 2147483650]"#.into(),
        r#""encoding": "csv", "data": [1.0, 0, 0, 2147483650.0], "chunks": null"#.into(),
        base64("", "AQAAAAAAAAAAAAAAAgAAgA=="),
        base64("zlib", "eJxjZEAAJgaGBgAAqACE"),
        base64("gzip", "H4sIAAAAAAACA2NkQAAmBoYGAG+RYgUQAAAA"),
        base64("zstd", r"KLUv\/QRYZQAAMAEAAgAAgAEAG8ACE5RqOg=="),
        r#""startx": -16, "chunks": [{"x": 1, "y": 1, "width": 1, "height": 1, "data": [2147483650]},
            {"x": -1, "y": 0, "width": 2, "height": 1, "data": [0, 1]}]"#
            .into(),
    ] {
        let layer = format!(r#"{{"type": "tilelayer", "name": "a", "width": 2, "height": 2, {data}}}"#);
        assert_eq!(boxes(&chosen(&json_map(SHEET, &layer), &whole("a"))), expected, "{data}");
    }
}

#[test]
fn what_later_versions_added_is_read_from_both() {
    let xml = object_map(
        r#"<object id="1" class="post" width="4" height="9"><capsule/><properties>
        <property name="door" type="class" propertytype="Door"><properties>
          <property name="key" type="int" value="3"/><property name="open" type="bool" value="false"/>
        </properties></property>
        <property name="loot" type="list"><item type="float" value="0.5"/><item value="gem"/></property>
        </properties></object><object id="2" width="4" height="4"/>"#,
    );
    let json = json_objects(
        r#"{"id": 1, "class": "post", "width": 4, "height": 9, "capsule": true, "properties": [
        {"name": "door", "type": "class", "propertytype": "Door", "value": {"key": 3, "open": false}},
        {"name": "loot", "type": "list", "value": [{"type": "float", "value": 0.5}, {"type": "string", "value": "gem"}]}
        ]}, {"id": 2, "width": 4, "height": 4, "ellipse": false, "gid": 0, "polygon": null}"#,
    );
    let level = level(&json);
    assert_same(&level, &super::level(&xml));
    let door = [("key".into(), Property::Number(3.0)), ("open".into(), Property::Bool(false))];
    let loot = vec![Property::Number(0.5), Property::Text("gem".into())];
    assert_eq!(level.pieces()[0].property("door"), Some(&Property::Class(door.into())));
    assert_eq!(level.pieces()[0].property("loot"), Some(&Property::List(loot)));
}

#[test]
fn tiles_and_properties_by_key_are_read_as_tiled_1_1_wrote_them() {
    let tileset = r#"{"firstgid": 1, "tilewidth": 16, "tileheight": 32, "image": "a.png", "imagewidth": 48, "imageheight": 32,
        "tiles": {"0": {"type": "rock", "objectgroup": {"objects": [{"width": 4, "height": 8, "properties": {}}]}}},
        "tileproperties": {"0": {"hard": true}, "1": {"hard": false}}, "tilepropertytypes": {"0": {"hard": "bool"}}}"#;
    let layer = r#"{"type": "tilelayer", "name": "a", "width": 2, "height": 2, "data": [0, 1, 2, 0]}"#;
    assert_same(&level(&json_map(tileset, layer)), &level(&map(&tile_layer("a", [0, 1, 2, 0]))));
}

#[test]
fn json_that_cannot_be_read_says_where_and_why() {
    let cells = |data| json_map(SHEET, &format!(r#"{{"type": "tilelayer", "name": "a", "data": {data}}}"#));
    for (text, expected) in [
        (cells("[1, 0,\n 0, 0,]"), "it is not valid JSON: trailing comma at line 2"),
        (cells("[1, 0, 0]"), "layers[0]: layer `a` needs 2 by 2 cells, but has 3"),
        (cells("[1, 0, 0, -1]"), "layers[0]: layer `a` has the cell `-1`"),
        (cells("[[1, 0], [0, 0]]"), "layers[0]: layer `a` has the cell `[1`"),
        (cells("7"), "layers[0].data: it is neither a list nor a string"),
        (json_map("", r#"{"type": "mesh"}"#), "layers[0]: the layer type `mesh` is unknown"),
        (json_map("3", ""), "tilesets[0]: it is not an object"),
        (json_objects(r#"{}, {"x": "1,5"}"#), r#"layers[0].objects[1]: x="1,5" in <object> is not a number"#),
        (json_objects(r#"{"y": [2]}"#), r#"layers[0].objects[0]: y="[...]" in <object> is not a number"#),
        (json_objects(r#"{"polygon": [[0, 0]]}"#), "layers[0].objects[0].polygon[0]: a point needs the numbers"),
        (json_map("", "").replace("orthogonal", "staggered"), "the map is staggered; only orthogonal"),
    ] {
        let error = error(&text);
        assert!(error.starts_with(&format!("cannot read map.tmx: {expected}")), "`{error}` lacks `{expected}`");
    }
}
