//! JSON as the elements that the same file would have in XML.
//!
//! A plain value is an attribute of the same name, and a list is a run of children. The rest are the few places where
//! the formats differ. Before Tiled 1.2, tiles and properties were objects by id and by name, where they are now lists.

use serde_json::{Map, Value};

use super::element::{Element, Place};
use crate::error::{Error, Result, brief};

type Fields = Map<String, Value>;

pub fn parse(text: &str, kind: &str) -> Result<Element> {
    let root: Fields = serde_json::from_str(text).map_err(|error| Error(format!("it is not valid JSON: {error}")))?;
    // Files from before Tiled 1.0 do not give their type.
    let telling = [("orientation", "map"), ("tilewidth", "tileset"), ("object", "template"), ("maps", "world")];
    let implied = telling.into_iter().find(|(key, _)| root.contains_key(*key)).map(|(_, name)| name);
    match root.get("type").and_then(Value::as_str).or(implied) {
        Some(name @ ("map" | "tileset" | "template" | "world")) => element(name, &root, ""),
        _ => Err(Error(format!("it is not a Tiled {kind}: it is JSON without \"type\": \"{kind}\""))),
    }
}

fn element(name: &str, fields: &Fields, path: &str) -> Result<Element> {
    let mut element = new(name, path);
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        let inner = || if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        let children = &mut element.children;
        match (name, key.as_str()) {
            (_, "properties") => children.push(properties(value, &inner())?),
            ("map", "tilesets") => children.extend(list(value, &inner(), |item, at| nested("tileset", item, at))?),
            ("map" | "group", "layers") => children.extend(list(value, &inner(), layer)?),
            ("objectgroup", "objects") => {
                children.extend(list(value, &inner(), |item, at| nested("object", item, at))?)
            }
            ("layer", "data" | "chunks") | ("tileset", "tileproperties") => {}
            ("chunk", "data") => element.text = cells(value, &inner())?,
            ("tileset", "tiles") if value.is_array() => {
                children.extend(list(value, &inner(), |item, at| nested("tile", item, at))?);
            }
            ("tileset", "tiles") => _ = object(value, &inner())?,
            ("tileset" | "tile", "image") => children.push(image(fields, path)),
            ("template", "tileset" | "object") | ("tileset", "tileoffset" | "grid") | ("tile", "objectgroup") => {
                children.push(nested(key, value, &inner())?);
            }
            ("object", "polygon" | "polyline") => {
                children.push(with(new(key, &inner()), "points", &list(value, &inner(), point)?.join(" ")));
            }
            ("object", "ellipse" | "capsule" | "point" | "text") => {
                children.extend((*value != false).then(|| new(key, path)));
            }
            _ => element.attributes.push((key.clone(), attribute(value))),
        }
    }
    match name {
        "layer" => element.children.extend(data(fields, path)?),
        "tileset" => element.children.extend(tiles_by_id(fields, path)?),
        _ => {}
    }
    Ok(element)
}

fn layer(value: &Value, path: &str) -> Result<Element> {
    match object(value, path)?.get("type").and_then(Value::as_str) {
        Some("tilelayer") => nested("layer", value, path),
        Some(name @ ("objectgroup" | "imagelayer" | "group")) => nested(name, value, path),
        Some(other) => Err(Error(format!("{path}: the layer type `{}` is unknown", brief(other)))),
        None => Err(Error(format!("{path}: the layer has no `type`"))),
    }
}

/// Returns a tile layer's `<data>`, whose format is among the layer's own fields here.
fn data(layer: &Fields, path: &str) -> Result<Option<Element>> {
    let given = |key| layer.get(key).filter(|value| !value.is_null());
    let word = |key| given(key).map(attribute).filter(|word| !word.is_empty());
    let mut data = with(new("data", path), "encoding", &word("encoding").unwrap_or("csv".into()));
    data = with(data, "compression", &word("compression").unwrap_or_default());
    if let Some(value) = given("data") {
        data.text = cells(value, &format!("{path}.data"))?;
    }
    if let Some(value) = given("chunks") {
        data.children = list(value, &format!("{path}.chunks"), |item, at| nested("chunk", item, at))?;
    }
    Ok(given("data").or(given("chunks")).map(|_| data))
}

fn cells(value: &Value, path: &str) -> Result<String> {
    match value {
        Value::String(base64) => Ok(base64.clone()),
        Value::Array(_) => {
            let list = value.to_string();
            Ok(list[1..list.len() - 1].into())
        }
        _ => Err(Error(format!("{path}: it is neither a list nor a string"))),
    }
}

fn image(owner: &Fields, path: &str) -> Element {
    let mut image = new("image", path);
    for (key, name) in [("imagewidth", "width"), ("imageheight", "height")] {
        image.attributes.extend(owner.get(key).map(|value| (name.into(), attribute(value))));
    }
    image
}

fn point(value: &Value, path: &str) -> Result<String> {
    match [&value["x"], &value["y"]] {
        [Value::Number(x), Value::Number(y)] => Ok(format!("{x},{y}")),
        _ => Err(Error(format!("{path}: a point needs the numbers `x` and `y`"))),
    }
}

fn tiles_by_id(tileset: &Fields, path: &str) -> Result<Vec<Element>> {
    let by_id = |key| tileset.get(key).and_then(Value::as_object).into_iter().flatten();
    let mut tiles = Map::from_iter(by_id("tiles").map(|(id, tile)| (id.clone(), tile.clone())));
    for (id, properties) in by_id("tileproperties") {
        if let Value::Object(tile) = tiles.entry(id).or_insert(Map::new().into()) {
            tile.insert("properties".into(), properties.clone());
        }
    }
    let dot = if path.is_empty() { "" } else { "." };
    let tile = |id: &str, tile| Ok(with(nested("tile", tile, &format!("{path}{dot}tiles[{}]", brief(id)))?, "id", id));
    tiles.iter().map(|(id, value)| tile(id, value)).collect()
}

fn properties(value: &Value, path: &str) -> Result<Element> {
    let mut properties = new("properties", path);
    properties.children = match value {
        Value::Object(members) => {
            let member = |(name, value): (&String, _)| Ok(with(property("property", value, None, path)?, "name", name));
            members.iter().map(member).collect::<Result<_>>()?
        }
        _ => list(value, path, |item, at| {
            let name = object(item, at)?.get("name").ok_or_else(|| Error(format!("{at}: it has no `name`")))?;
            Ok(with(property("property", &item["value"], item["type"].as_str(), at)?, "name", &attribute(name)))
        })?,
    };
    Ok(properties)
}

/// Returns a `<property>` or a list's `<item>`. Where no type is given, the value's own stands for it.
fn property(name: &str, value: &Value, given_type: Option<&str>, path: &str) -> Result<Element> {
    let mut element = new(name, path);
    let own_type = match value {
        Value::Object(_) => {
            element.children.push(properties(value, path)?);
            "class"
        }
        Value::Array(items) => {
            let item = |item: &Value| property("item", item.get("value").unwrap_or(item), item["type"].as_str(), path);
            element.children = items.iter().map(item).collect::<Result<_>>()?;
            "list"
        }
        Value::Bool(_) => "bool",
        Value::Number(_) => "float",
        Value::String(_) | Value::Null => "string",
    };
    Ok(with(with(element, "type", given_type.unwrap_or(own_type)), "value", &attribute(value)))
}

/// A list or an object stays unreadable, and so is an error only where a value is needed.
fn attribute(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(_) => "[...]".into(),
        Value::Object(_) => "{...}".into(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn list<T>(value: &Value, path: &str, read: impl Fn(&Value, &str) -> Result<T>) -> Result<Vec<T>> {
    let items = value.as_array().ok_or_else(|| Error(format!("{path}: it is not a list")))?;
    items.iter().enumerate().map(|(index, item)| read(item, &format!("{path}[{index}]"))).collect()
}

fn object<'a>(value: &'a Value, path: &str) -> Result<&'a Fields> {
    value.as_object().ok_or_else(|| Error(format!("{path}: it is not an object")))
}

fn nested(name: &str, value: &Value, path: &str) -> Result<Element> {
    element(name, object(value, path)?, path)
}

fn new(name: &str, path: &str) -> Element {
    Element::new(name, Place::Path(path.into()))
}

fn with(mut element: Element, name: &str, value: &str) -> Element {
    element.attributes.push((name.into(), value.into()));
    element
}
