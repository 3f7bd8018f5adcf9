//! One of TMX's elements, from either format, and its attributes as checked values.

use std::fmt::Display;
use std::ops::RangeInclusive;

use jostle::Vec2;

use crate::error::{Error, Result, brief};

/// Far enough within `i32` that a chunk's place and size add up.
const MAX_WHOLE: i32 = 1_000_000_000;

#[derive(Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    pub place: Place,
}

/// Where an element is in its file.
#[derive(Clone, Debug)]
pub enum Place {
    Line(usize),
    /// Such as `layers[2].objects[0]`, since JSON is often a single line. It is empty for the root.
    Path(String),
}

impl Element {
    pub fn new(name: &str, place: Place) -> Self {
        Self { name: name.into(), attributes: Vec::new(), children: Vec::new(), text: String::new(), place }
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn error(&self, problem: impl Display) -> Error {
        Error(match &self.place {
            Place::Line(line) => format!("line {line}: {problem}"),
            Place::Path(path) if path.is_empty() => problem.to_string(),
            Place::Path(path) => format!("{path}: {problem}"),
        })
    }

    /// Returns an error that quotes an attribute.
    pub fn refuse(&self, name: &str, problem: &str) -> Error {
        let value = brief(self.text_of(name).unwrap_or_default());
        self.error(format!("{name}=\"{value}\" in <{}> {problem}", self.name))
    }

    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Returns an attribute's text unless it is empty, which Tiled takes as not set.
    pub fn word(&self, name: &str) -> Option<&str> {
        self.text_of(name).filter(|text| !text.is_empty())
    }

    /// Tiled 1.9 wrote `class`, and the versions on both sides of it `type`.
    pub fn class(&self) -> &str {
        self.word("class").or(self.word("type")).unwrap_or_default()
    }

    /// Returns an attribute that must be there, as `read` takes it.
    pub fn needs<T>(&self, name: &str, read: impl Fn(&Self, &str) -> Result<Option<T>>) -> Result<T> {
        read(self, name)?.ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.name)))
    }

    pub fn parsed<T>(&self, name: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let parse = |text: &str| parse(text.trim()).ok_or_else(|| self.refuse(name, &format!("is not {wanted}")));
        self.text_of(name).map(parse).transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>> {
        self.parsed(name, "a number", number)
    }

    pub fn vector(&self, [x, y]: [&str; 2], default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.parsed(name, "true or false", |text| match text {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })
    }

    pub fn id(&self, name: &str) -> Result<Option<u32>> {
        self.parsed(name, "a whole number from 0 to 4294967295", id)
    }

    /// Reads a column or a row.
    pub fn index(&self, name: &str) -> Result<Option<i32>> {
        self.parsed(name, "a whole number from -1e9 to 1e9", |text| whole(text, -MAX_WHOLE..=MAX_WHOLE))
    }

    /// Reads a count of cells or pixels.
    pub fn extent(&self, name: &str) -> Result<Option<i32>> {
        self.parsed(name, "a whole number from 0 to 1e9", |text| whole(text, 0..=MAX_WHOLE))
    }

    /// Reads the width or height of a cell.
    pub fn side(&self, name: &str) -> Result<Option<f32>> {
        self.parsed(name, "a number above 0", |text| number(text).filter(|side| *side > 0.0))
    }
}

pub fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.is_finite())
}

pub fn id(text: &str) -> Option<u32> {
    text.parse().ok().or_else(|| whole(text, 0..=u32::MAX))
}

/// Takes `16.0` too, as scripts that rewrite JSON leave it.
fn whole<T: TryFrom<i64> + PartialOrd>(text: &str, range: RangeInclusive<T>) -> Option<T> {
    let number = text.parse().ok().filter(|number: &f64| number.fract() == 0.0)?;
    T::try_from(number as i64).ok().filter(|number| range.contains(number))
}
