//! The shapes of an object or a tile, ready to be put in place.

use std::sync::Arc;

use jostle::{Pose, Shape, Vec2, narrow};

use super::placement::Image;
use super::shapes::{self, Converted};
use super::transform::Transform;
use crate::error::Result;
use crate::limits::Budget;
use crate::model::{Label, Outline, Tile};

/// One shape as it was drawn.
pub struct Drawing<'a> {
    pub outline: &'a Outline,
    pub size: Vec2,
    /// Takes the outline to the tile's image, if it is in one.
    pub to_image: Transform,
    pub label: Label,
}

/// Returns a tile's collision shapes, or else its whole box. `label` is the tile's, under that of any object.
pub fn of_tile<'a>(tile: &'a Tile, image: Image<'_>, label: &Label, is_whole: bool) -> Vec<Drawing<'a>> {
    if is_whole || tile.shapes.is_empty() {
        let outline = &Outline::Rect;
        return vec![Drawing { outline, size: image.size, to_image: Transform::IDENTITY, label: label.clone() }];
    }
    let drawings = tile.shapes.iter().map(|shape| Drawing {
        outline: &shape.outline,
        size: shape.size,
        to_image: image.of_shape(shape),
        label: shape.label.or(label),
    });
    drawings.collect()
}

/// A drawing that has been converted. It fits wherever its image is turned and stretched the same way.
pub struct Figure {
    converted: Converted,
    to_image: Transform,
    pub label: Arc<Label>,
}

impl Figure {
    pub fn new(drawing: Drawing<'_>, image_to_map: Transform, corners: &mut Budget) -> Result<Self> {
        let Drawing { outline, size, to_image, label } = drawing;
        corners.spend(shapes::corners(outline))?;
        let converted = shapes::convert(outline, size, to_image.then(image_to_map));
        Ok(Self { converted, to_image, label: Arc::new(label) })
    }

    /// Returns how it differs from what was drawn, if it does.
    pub fn change(&self) -> Option<&str> {
        self.converted.as_ref().ok()?.change.as_deref()
    }

    /// Returns its shape and where that lies, once its image is placed and then moved by `offset`; or why it has none.
    pub fn placed(&self, image: Transform, offset: Vec2) -> std::result::Result<(Shape, Pose), String> {
        let form = self.converted.as_ref()?;
        let position = self.to_image.then(image).then(Transform::shift(offset)).point(form.anchor);
        if !is_in_range(position) {
            return Err(format!("its position, {position}, is not within 1e9 of the origin"));
        }
        Ok((form.shape.clone(), Pose::new(position, form.angle)))
    }
}

pub fn is_in_range(position: Vec2) -> bool {
    position.abs().cmple(Vec2::splat(narrow::MAX_LENGTH)).all()
}
