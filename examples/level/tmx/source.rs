//! Reads a map's files, and checks each before the `tiled` crate sees it.
//!
//! On its own that crate names no file or line in its errors, drops or panics on tile data of the wrong length, and
//! refuses a few things that Tiled itself writes or reads.

use std::io::{self, Cursor};
use std::ops::Range;
use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use super::{Error, cells};

/// Attributes that hold a number, in whichever element places something.
const NUMBERS: [&str; 9] = ["x", "y", "width", "height", "rotation", "offsetx", "offsety", "tilewidth", "tileheight"];
/// The `tiled` crate allocates for every tile that a tileset claims. This is 1024 by 1024.
const MAX_TILE_COUNT: u32 = 1 << 20;

/// Reads a map with its tilesets and templates. Their images are not needed.
pub fn read(path: &Path) -> Result<tiled::Map, Error> {
    read_with(path, |path| std::fs::read(path))
}

/// The same, with files from anywhere, such as an archive.
pub fn read_with(path: &Path, files: impl Fn(&Path) -> io::Result<Vec<u8>>) -> Result<tiled::Map, Error> {
    let mut loader = tiled::Loader::with_reader(|path: &Path| {
        let text = decode(&files(path)?).and_then(|text| prepare(&text)).map_err(io::Error::other)?;
        Ok::<_, io::Error>(Cursor::new(text))
    });
    loader.load_tmx_map(path).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { path, err } => Error(format!("cannot read {}: {err}", path.display())),
        error => Error(format!("cannot read {} or a file that it names: {error}", path.display())),
    })
}

/// Takes UTF-8, and UTF-16 as Windows editors write it.
fn decode(bytes: &[u8]) -> Result<String, String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|pair| unit(*pair)).collect();
        String::from_utf16(&units).map_err(|_| "it is not valid UTF-16; save it as UTF-8".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = bytes[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count();
            format!("line {line} is not UTF-8; save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// A part of the text, and what takes its place.
pub(super) type Edit = (Range<usize>, String);

/// Returns the text in a form that the `tiled` crate reads correctly, or what is wrong with it.
fn prepare(text: &str) -> Result<String, String> {
    let xml = text.trim_start();
    if xml.starts_with('{') {
        return Err("it is JSON; in Tiled, save it as XML (.tmx, .tsx or .tx)".into());
    }
    let skipped_lines = text[..text.len() - xml.len()].matches('\n').count();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(xml, options).map_err(|error| format!("it is not valid XML: {error}"))?;

    let mut edits = Vec::new();
    for node in document.descendants().filter(Node::is_element) {
        check(node).and_then(|()| repair(node)).map(|edit| edits.extend(edit)).map_err(|problem| {
            let line = document.text_pos_at(node.range().start).row as usize + skipped_lines;
            format!("line {line}: {problem}")
        })?;
    }
    let (mut prepared, mut done) = (String::with_capacity(xml.len()), 0);
    for (range, replacement) in edits {
        prepared.extend([xml.get(done..range.start).ok_or("it nests elements as no map does")?, &replacement]);
        done = range.end;
    }
    Ok(prepared + &xml[done..])
}

fn check(node: Node<'_, '_>) -> Result<(), String> {
    let element = node.tag_name().name();
    let required: &[&str] = match element {
        "map" => &["version", "orientation", "width", "height", "tilewidth", "tileheight"],
        "tileset" if !node.has_attribute("source") => &["tilewidth", "tileheight", "tilecount"],
        "image" => &["source", "width", "height"],
        "layer" | "chunk" => &["width", "height"],
        _ => &[],
    };
    if let Some(name) = required.iter().find(|name| !node.has_attribute(**name)) {
        return Err(format!("<{element}> has no `{name}`; save the file again with a recent Tiled"));
    }
    for (name, value) in node.attributes().map(|attribute| (attribute.name(), attribute.value())) {
        let problem = match (element, name) {
            _ if NUMBERS.contains(&name) && !is_number(value) => "is not a number",
            ("layer" | "objectgroup" | "group", "x" | "y") if value.parse() != Ok(0.0) => {
                "is not supported; give the layer an offset instead"
            }
            ("tileset", "tilecount") if !value.parse().is_ok_and(|count: u32| count <= MAX_TILE_COUNT) => {
                "is not a count of at most 1048576"
            }
            ("tileset", "firstgid") if is_in(node, "template") && value != "1" => "must be 1 in a template",
            ("object", "template") if is_in(node, "template") => "is a template within a template",
            ("object", "gid") if is_in(node, "tile") => "is a tile within a tile's collision shapes",
            ("object", "gid") if !value.parse().is_ok_and(cells::tile_check(node)) => "is in no tileset",
            _ => continue,
        };
        return Err(format!("{name}=\"{value}\" in <{element}> {problem}"));
    }
    Ok(())
}

fn repair(node: Node<'_, '_>) -> Result<Option<Edit>, String> {
    let set = |name, value: String| node.attribute_node(name).map(|attribute| (attribute.range_value(), value));
    Ok(match node.tag_name().name() {
        "data" if is_in(node, "layer") => Some((node.range(), cells::as_csv(node)?)),
        "polygon" | "polyline" => {
            let points: Vec<_> = node.attribute("points").unwrap_or_default().split_whitespace().collect();
            let is_point = |point: &str| point.split_once(',').is_some_and(|(x, y)| is_number(x) && is_number(y));
            match points.iter().find(|point| !is_point(point)) {
                Some(point) => return Err(format!("the point `{point}` is not two numbers, as in `1.5,2`")),
                None if points.is_empty() => return Err(format!("<{}> has no points", node.tag_name().name())),
                None => set("points", points.join(" ")),
            }
        }
        // This is how Tiled writes a color that is not set.
        "property" if node.attribute("type") == Some("color") && node.attribute("value") == Some("") => {
            set("type", "string".into())
        }
        _ => None,
    })
}

fn is_number(text: &str) -> bool {
    text.parse().is_ok_and(f32::is_finite)
}

fn is_in(node: Node<'_, '_>, element: &str) -> bool {
    node.ancestors().any(|ancestor| ancestor.has_tag_name(element))
}
