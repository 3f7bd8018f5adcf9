//! Custom properties.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The value of a custom property.
///
/// Tiled's JSON does not store the types of a class's members, so these are the kinds that both formats tell apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A `bool`.
    Bool(bool),
    /// An `int`, a `float`, or the id of an `object`.
    Number(f64),
    /// A `string`, a `file` as it is written, or a `color` as `#AARRGGBB`.
    Text(String),
    /// The members of a `class` that differ from its defaults.
    Class(BTreeMap<String, Property>),
    /// A `list`.
    List(Vec<Property>),
}

impl Property {
    /// Returns the value if it is a [`Bool`](Self::Bool).
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = *self { Some(flag) } else { None }
    }

    /// Returns the value if it is a [`Number`](Self::Number).
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// Returns the value if it is [`Text`](Self::Text).
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Returns whether a person who types `wanted` means this value.
    pub(crate) fn is(&self, wanted: &str) -> bool {
        match self {
            Self::Bool(flag) => wanted.parse() == Ok(*flag),
            Self::Number(number) => wanted.parse() == Ok(*number),
            Self::Text(text) => text == wanted || color(text).is_some_and(|argb| color(wanted) == Some(argb)),
            Self::Class(_) | Self::List(_) => false,
        }
    }
}

fn color(text: &str) -> Option<u32> {
    let digits = text.strip_prefix('#')?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(0xff00_0000 | value),
        8 => Some(value),
        _ => None,
    }
}

/// Sets of properties, of which the first that has a name wins. They are shared, since templates and tiles repeat them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Properties(Vec<Arc<BTreeMap<String, Property>>>);

impl Properties {
    pub fn new(own: BTreeMap<String, Property>) -> Self {
        Self(Vec::from_iter((!own.is_empty()).then(|| Arc::new(own))))
    }

    pub fn or(&self, inherited: &Self) -> Self {
        Self([&self.0[..], &inherited.0].concat())
    }

    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.iter().find_map(|set| set.get(name))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        let mut merged = BTreeMap::new();
        for set in self.0.iter().rev() {
            merged.extend(set.iter().map(|(name, value)| (name.as_str(), value)));
        }
        merged.into_iter()
    }
}
