//! Formats, encodings, other files, and errors.

use super::*;

const CELLS: [u32; 4] = [1, 0, 0, 2 | HORIZONTAL];

fn with_data(data: &str) -> String {
    map(&format!(r#"<layer name="a" width="2" height="2">{data}</layer>"#))
}

fn whole_boxes(bytes: &[u8]) -> Vec<[f32; 4]> {
    boxes(&load(&[("map.tmx", bytes)], &whole("a")).unwrap())
}

const EXPECTED: [[f32; 4]; 2] = [[0.0, -16.0, 16.0, 16.0], [16.0, 0.0, 32.0, 32.0]];

#[test]
fn every_layer_format_gives_the_same_tiles() {
    for data in [
        "<data encoding='csv'>\r\n1, 0,<!-- second row -->\r\n0,2147483650,\r\n</data>",
        "<data><tile gid='1'/><tile/><tile gid='0'/><tile gid='2147483650'/></data>",
        "<data encoding='base64'>\n AQAAAAAAAAAA\n AAAAAgAAgA==\n</data>",
        "<data encoding='base64' compression='zlib'>eJxjZEAAJgaGBgAAqACE</data>",
        "<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NkQAAmBoYGAG+RYgUQAAAA</data>",
        "<data encoding='base64' compression='zstd'>KLUv/QRYZQAAMAEAAgAAgAEAG8ACE5RqOg==</data>",
    ] {
        assert_eq!(whole_boxes(with_data(data).as_bytes()), EXPECTED, "{data}");
    }
}

#[test]
fn a_map_survives_a_text_editor() {
    let header = "<?xml version='1.0'?>\n<!DOCTYPE map SYSTEM 'map.dtd'>\n<!-- café -->\n";
    let text = format!("\u{feff}\n{header}{}", map(&tile_layer("a", CELLS))).replace('\n', "\r\n");
    assert_eq!(whole_boxes(text.as_bytes()), EXPECTED);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(whole_boxes(&Vec::from_iter(text.encode_utf16().flat_map(unit))), EXPECTED);
    }
}

#[test]
fn an_unset_color_and_wrapped_points_are_read() {
    let color = r#"<properties><property name="tint" type="color" value=""/></properties>"#;
    let object = format!("<object id='1'>{color}<polygon points=' 0,0  4,0\n 0,3 '/></object>");
    assert_eq!(boxes(&level(&object_map(&object))), [[0.0, 0.0, 4.0, 3.0]]);
}

#[test]
fn templates_and_tilesets_are_read_or_named() {
    let map = object_map(r#"<object id="1" template="crate.tx" x="10" y="40"/>"#);
    let template = br#"<template><tileset firstgid="1" source="props.tsx"/><object gid="6"/></template>"#;
    let tileset = br#"<tileset name="props" tilewidth="99" tileheight="99" tilecount="1" columns="0">
        <tile id="5"><image source="crate.png" width="20" height="30"/></tile></tileset>"#;
    let mut files = [("maps/a.tmx", map.as_bytes()), ("maps/crate.tx", template), ("maps/props.tsx", tileset)];
    let load = |files: &[_]| load(files, &Choice::new());
    assert_eq!(boxes(&load(&files).unwrap()), [[10.0, 10.0, 30.0, 40.0]]);
    assert!(load(&files[..2]).unwrap_err().contains("props.tsx: "));
    assert!(load(&files[..1]).unwrap_err().contains("crate.tx: "));
    files[1].1 = br#"<template><object template="crate.tx"/></template>"#;
    assert!(load(&files).unwrap_err().ends_with("is a template within a template"));
}

#[test]
fn a_map_that_cannot_be_read_says_where_and_why() {
    let good = map(&tile_layer("a", CELLS));
    let csv = |cells| with_data(&format!("<data encoding='csv'>{cells}</data>"));
    for (text, expected) in [
        (good[..good.len() - 9].into(), "map.tmx: it is not valid XML"),
        (good.replace("orthogonal", "isometric"), "the map is isometric; only orthogonal"),
        (good.replace("orthogonal", "hexagonal"), "the map is hexagonal; only orthogonal"),
        (good.replace(r#"tilewidth="16" tileheight="32""#, ""), "line 2: <tileset> has no `tilewidth`"),
        (
            good.replace(r#"tileheight="16""#, r#"tileheight="0""#),
            "line 1: tileheight=\"0\" in <map> is not a number above",
        ),
        (good.replace("columns=", r#"objectalignment="up" columns="#), "line 2: objectalignment=\"up\" in <tileset>"),
        (good.replace(r#"firstgid="1""#, r#"firstgid="0""#), "line 2: firstgid=\"0\" in <tileset>"),
        (good.replace(r#"<object id="2""#, r#"<object gid="1""#), "line 10: a tile's collision shape is itself a tile"),
        (format!("\n\n<?xml version='1.0'?>\n{}", csv("1")), "line 16: layer `a` needs 2 by 2 cells"),
        (good.replace(r#"firstgid="1""#, r#"firstgid="2""#), "line 13: layer `a` has the tile 1, which is in no"),
        (csv("1,0,0,0<chunk/>"), "line 13: layer `a` has both chunks and cells outside them"),
        (with_data("<data encoding='base64'>AAAA</data>"), "it ends in the middle of a cell"),
        (good.replace("<layer", "<layer x='3'"), "line 13: x=\"3\" in <layer> is not supported"),
        (csv("1,0,0"), "line 13: layer `a` needs 2 by 2 cells, but has 3"),
        (csv("1,0,0,0,1"), "line 13: layer `a` needs 2 by 2 cells, but has more"),
        (csv("1,-1,0,0"), "line 13: layer `a` has the cell `-1`"),
        (with_data("<data encoding='base64' compression='gzip'>AAAA</data>"), "layer `a` has data that cannot be"),
        (with_data("<data encoding='base64' compression='lzma'>AAAA</data>"), "the compression `lzma` is unknown"),
        (object_map("<object x='1,5'/>"), "line 13: x=\"1,5\" in <object> is not a number"),
        (object_map("<object rotation='NaN'/>"), "line 13: rotation=\"NaN\" in <object> is not a number"),
        (object_map("<object><polygon points='0,0 1;2'/></object>"), "line 13: the point `1;2`"),
        (object_map("<object gid='1'/>").replace(TILESET, ""), "gid=\"1\" in <object> is in no tileset"),
    ] {
        let error = error(&text);
        assert!(error.contains(expected), "`{error}` lacks `{expected}`");
    }
    let error = load(&[("map.tmx", b"<map>\n<layer name='caf\xe9'/></map>")], &Choice::new()).unwrap_err();
    assert_eq!(error, "cannot read map.tmx: line 2 is not UTF-8 text; save the file as UTF-8");
}

#[test]
fn utf_16_without_its_mark_is_refused_for_its_encoding() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(map("").encode_utf16().flat_map(unit));
        assert!(load(&[("map.tmx", &bytes)], &Choice::new()).unwrap_err().contains("UTF-8"));
    }
}

#[test]
fn a_file_that_is_not_a_map_is_told_so() {
    for (bytes, cause) in [
        (&b" \n"[..], "it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "which is XML or a JSON object"),
        (b"1,2,3\n4,5,6\n", "which is XML or a JSON object"),
        (b"[1, 2]", "which is XML or a JSON object"),
        (b"<svg/>", "it starts with `svg`"),
        (b"<!DOCTYPE html><html><br></html>", "it has no <map>"),
        (b"<map name='regions'><area/></map>", "which has an `orientation`"),
        (TILESET.as_bytes(), "but a tileset"),
        (b"<template><object/></template>", "but a template"),
        (br#"{"name": "game", "type": "module"}"#, "it is JSON without"),
        (br#"{"name": "app", "orientation": "portrait"}"#, "which has an `orientation`"),
        (br#"{"layers": []}"#, "it is JSON without"),
        (br#"{"type": "tileset", "tilewidth": 8}"#, "but a tileset"),
        (br#"{"type": "world", "maps": []}"#, "but a world"),
    ] {
        let error = load(&[("file", bytes)], &Choice::new()).unwrap_err();
        assert!(error.starts_with("cannot read file: ") && error.contains("not a Tiled map"), "{error}");
        assert!(error.contains(cause), "`{error}` lacks `{cause}`");
    }
}

#[test]
fn each_file_is_asked_for_once_by_a_plain_path() {
    let map = object_map(r#"<object template="../things/a.tx"/><object template=".\..\things\a.tx"/>"#);
    let template = r#"<template><tileset firstgid="7" source="../../set.tsx"/><object gid="8"/></template>"#;
    let mut files = [map.as_str(), template, TILESET].into_iter();
    let mut asked = Vec::new();
    let map = Map::load_with("assets/maps/a.tmx", |path| {
        asked.push(path.to_owned());
        Ok(files.next().unwrap().into())
    });
    assert_eq!(asked, ["assets/maps/a.tmx", "assets/things/a.tx", "set.tsx"].map(Path::new));
    assert_eq!(boxes(&map.unwrap().level(&Choice::new()).unwrap()), [[0.0, -32.0, 16.0, 0.0]; 2]);
}

#[test]
fn an_error_in_another_file_names_both() {
    let map = map(r#"<tileset firstgid="9" source="b.tsx"/>"#);
    let error = load(&[("a.tmx", map.as_bytes()), ("b.tsx", map.as_bytes())], &Choice::new()).unwrap_err();
    assert_eq!(error, "cannot read a.tmx: line 13: cannot read b.tsx: it is not a Tiled tileset, but a map");
}
