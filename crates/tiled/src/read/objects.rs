//! Reads objects and their templates.

use std::sync::Arc;

use jostle::Vec2;

use super::element::{Element, number};
use super::tilesets::positive;
use super::{Reader, properties};
use crate::error::{Result, brief};
use crate::model::{Gid, Object, Outline, PlacedTile, Tilesets};

impl Reader<'_> {
    /// Reads an object over its template. As in Tiled, an empty name, class or size leaves the template's.
    pub(super) fn object(&mut self, element: &Element, tilesets: &Tilesets) -> Result<Object> {
        let template = element.word("template").map(|name| self.template_file(name));
        let template = template.transpose().map_err(|error| element.error(error))?;
        let size = element.vector(["width", "height"], 0.0)?;
        let base = template.unwrap_or_else(|| Object { size, ..Object::default() });
        Ok(Object {
            id: element.id("id")?.unwrap_or(0),
            name: element.word("name").map_or(base.name, Arc::from),
            label: properties::label(element)?.or(&base.label),
            position: element.vector(["x", "y"], 0.0)?,
            size: positive(size).unwrap_or(base.size),
            degrees: element.number("rotation")?.unwrap_or(base.degrees),
            outline: outline(element)?.unwrap_or(base.outline),
            tile: tile(element, tilesets)?.or(base.tile),
        })
    }

    fn template_file(&mut self, name: &str) -> Result<Object> {
        let path = self.resolve(name);
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let template = self.file(&path, "template", Self::template)?;
        self.templates.insert(path, template.clone());
        Ok(template)
    }

    fn template(&mut self, root: &Element) -> Result<Object> {
        let object = root.child("object").ok_or_else(|| root.error("the template has no object"))?;
        if object.word("template").is_some() {
            return Err(object.refuse("template", "is a template within a template"));
        }
        // Its global ids are its own, and not the map's.
        let tilesets = self.tilesets(root)?;
        self.object(object, &tilesets)
    }
}

fn tile(object: &Element, tilesets: &Tilesets) -> Result<Option<PlacedTile>> {
    let Some(gid) = object.id("gid")?.map(Gid).filter(|gid| gid.number() != 0) else { return Ok(None) };
    let (tileset, id) = tilesets.find(gid).ok_or_else(|| object.refuse("gid", "is in no tileset"))?;
    Ok(Some(PlacedTile { tileset: tileset.clone(), id, flips: gid.flips() }))
}

fn outline(object: &Element) -> Result<Option<Outline>> {
    for child in &object.children {
        return Ok(Some(match child.name.as_str() {
            "ellipse" => Outline::Ellipse,
            "capsule" => Outline::Capsule,
            "point" => Outline::Point,
            "polygon" => Outline::Polygon(points(child)?),
            "polyline" => Outline::Polyline(points(child)?),
            "text" => Outline::Text,
            _ => continue,
        }));
    }
    Ok(None)
}

fn points(outline: &Element) -> Result<Arc<[Vec2]>> {
    let point = |text: &str| {
        let point = text.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)));
        point.ok_or_else(|| outline.error(format!("the point `{}` is not two numbers, as in `1.5,2`", brief(text))))
    };
    outline.text_of("points").unwrap_or_default().split_whitespace().map(point).collect()
}
