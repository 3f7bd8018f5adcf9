//! Reads layers, and flattens their groups.

use std::sync::Arc;

use jostle::Vec2;

use super::element::Element;
use super::{Reader, cells, properties};
use crate::error::Result;
use crate::limits::MAX_PATH;
use crate::map::Map;
use crate::model::{Content, Layer, LayerLabel};

impl Reader<'_> {
    /// Adds the layers in `holder`, which is the map itself or this `group` of it.
    pub(super) fn layers(&mut self, holder: &Element, group: Option<usize>, map: &mut Map) -> Result<()> {
        for element in &holder.children {
            let content = match element.name.as_str() {
                "layer" => cells::read(element, map, &mut self.cells)?.map_or(Content::Nothing, Content::Tiles),
                "objectgroup" => {
                    let objects = element.all("object").map(|object| self.object(object, &map.tilesets));
                    Content::Objects(objects.collect::<Result<_>>()?)
                }
                "imagelayer" => Content::Image,
                "group" => Content::Group,
                _ => continue,
            };
            map.layers.push(layer(element, content, group, &map.layers)?);
            if element.name == "group" {
                self.layers(element, Some(map.layers.len() - 1), map)?;
            }
        }
        Ok(())
    }
}

fn layer(element: &Element, content: Content, group: Option<usize>, earlier: &[Layer]) -> Result<Layer> {
    for name in ["x", "y"] {
        if !matches!(content, Content::Image) && element.number(name)?.is_some_and(|cells| cells != 0.0) {
            return Err(element.refuse(name, "is not supported; give the layer an offset instead"));
        }
    }
    let name = element.text_of("name").unwrap_or_default();
    let mut label = LayerLabel { path: name.into(), properties: properties::read(element)? };
    let around = group.map(|index| &earlier[index]);
    if let Some(around) = around {
        label.path = format!("{}/{name}", around.label.path);
        label.properties = label.properties.or(&around.label.properties);
    }
    if label.path.len() > MAX_PATH {
        return Err(element.error(format!("the layer's name, with those of its groups, is over {MAX_PATH} bytes")));
    }
    Ok(Layer {
        name: name.into(),
        label: Arc::new(label),
        group,
        offset: around.map_or(Vec2::ZERO, |around| around.offset) + element.vector(["offsetx", "offsety"], 0.0)?,
        parallax: around.map_or(Vec2::ONE, |around| around.parallax)
            * element.vector(["parallaxx", "parallaxy"], 1.0)?,
        content,
    })
}
