//! Reads custom properties.

use std::collections::BTreeMap;

use super::element::Element;
use crate::error::Result;
use crate::model::Label;
use crate::property::{Properties, Property};

pub fn label(owner: &Element) -> Result<Label> {
    Ok(Label { class: owner.class().into(), properties: read(owner)? })
}

pub fn read(owner: &Element) -> Result<Properties> {
    members(owner).map(Properties::new)
}

fn members(owner: &Element) -> Result<BTreeMap<String, Property>> {
    let properties = owner.all("properties").flat_map(|properties| properties.all("property"));
    properties.map(|property| Ok((property.text_of("name").unwrap_or_default().into(), value(property)?))).collect()
}

fn value(property: &Element) -> Result<Property> {
    Ok(match property.text_of("type").unwrap_or_default() {
        "bool" => Property::Bool(property.flag("value")?.unwrap_or_default()),
        "int" | "float" | "object" => {
            Property::Number(property.parsed("value", "a number", |text| text.parse().ok())?.unwrap_or_default())
        }
        "class" => Property::Class(members(property)?),
        "list" => Property::List(property.all("item").map(value).collect::<Result<_>>()?),
        // Text of several lines is the element's content.
        _ => Property::Text(property.text_of("value").unwrap_or(&property.text).into()),
    })
}
