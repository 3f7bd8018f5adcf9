//! One field of every item in a list, as a typed array: `Float32Array` for measures, `Float64Array` for whole numbers.

use jostle::{BodyId, CastHit, Contact, Impulse, Neighbors, Pair, SweptHit, Vec2};
use wasm_bindgen::prelude::*;

use crate::id::Id;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Column {
    A,
    B,
    Body,
    Target,
    Tag,
    Tags,
    Part,
    Parts,
    Normal,
    Point,
    Offset,
    Depth,
    Distance,
    Fraction,
    Impulse,
    Speed,
    StartedInside,
    /// No column, but the number of items.
    Length,
}

#[wasm_bindgen(raw_module = "../copy.js")]
extern "C" {
    #[wasm_bindgen(js_name = copy)]
    fn copy_singles(values: &[f32], out: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = copy)]
    fn copy_doubles(values: &[f64], out: &JsValue) -> JsValue;
}

pub enum Values {
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    Length(usize),
    /// The items have no such column.
    Missing,
}

impl Values {
    /// Copies the values to JavaScript, into `out` if that is an array with room for them.
    pub fn copy(self, out: &JsValue) -> JsValue {
        match self {
            Self::Singles(values) => copy_singles(&values, out),
            Self::Doubles(values) => copy_doubles(&values, out),
            Self::Length(length) => length.into(),
            Self::Missing => JsValue::UNDEFINED,
        }
    }
}

impl From<Vec<f32>> for Values {
    fn from(values: Vec<f32>) -> Self {
        Self::Singles(values)
    }
}

impl From<Vec<f64>> for Values {
    fn from(values: Vec<f64>) -> Self {
        Self::Doubles(values)
    }
}

/// An answer whose columns JavaScript copies out before it frees this.
#[wasm_bindgen]
pub struct Found(Box<dyn Fn(Column) -> Values>);

impl Found {
    pub fn new<T: Item + Copy + 'static>(items: impl Iterator<Item = T>) -> Self {
        Self::of(items.collect())
    }

    /// Apart from `new`, so that it is compiled once for each type of item and not for each iterator.
    fn of<T: Item + Copy + 'static>(items: Vec<T>) -> Self {
        Self(Box::new(move |column| Item::column(items.iter().copied(), column)))
    }
}

#[wasm_bindgen]
impl Found {
    pub fn column(&self, column: Column) -> JsValue {
        self.0(column).copy(&JsValue::UNDEFINED)
    }
}

pub trait Item: Sized {
    fn column(items: impl ExactSizeIterator<Item = Self>, column: Column) -> Values;
}

/// Lists each type's columns, and how to get each from an item.
macro_rules! items {
    ($($type:ty { $($column:ident: $get:expr,)* })*) => {$(
        impl Item for $type {
            fn column(items: impl ExactSizeIterator<Item = Self>, column: Column) -> Values {
                match column {
                    $(Column::$column => gather(items, $get),)*
                    Column::Length => Values::Length(items.len()),
                    _ => Values::Missing,
                }
            }
        }
    )*};
}

items! {
    Pair {
        A: Pair::a,
        B: Pair::b,
        Tags: Pair::tags,
    }
    Contact {
        A: Contact::a,
        B: Contact::b,
        Tags: Contact::tags,
        Normal: Contact::normal,
        Depth: Contact::depth,
        Point: Contact::point,
        Parts: |contact: &Contact| contact.parts().map(u64::from),
    }
    SweptHit {
        Body: SweptHit::body,
        Target: SweptHit::target,
        Tags: SweptHit::tags,
        Fraction: SweptHit::fraction,
        Point: SweptHit::point,
        Normal: SweptHit::normal,
        Part: |hit: &SweptHit| [u64::from(hit.part())],
    }
    Impulse {
        A: Impulse::a,
        B: Impulse::b,
        Tags: Impulse::tags,
        Normal: Impulse::normal,
        Point: Impulse::point,
        Impulse: Impulse::impulse,
        Speed: Impulse::speed,
    }
    Neighbors {
        A: Neighbors::a,
        B: Neighbors::b,
        Tags: Neighbors::tags,
        Distance: Neighbors::distance,
        Offset: Neighbors::offset,
    }
    Option<CastHit> {
        Body: |hit: &Self| hit.map_or(BodyId::from_bits(0), |hit| hit.body()),
        Tag: |hit: &Self| [hit.map_or(0, |hit| hit.tag())],
        Distance: |hit: &Self| hit.map_or(f32::INFINITY, |hit| hit.distance()),
        Point: |hit: &Self| hit.map_or(Vec2::ZERO, |hit| hit.point()),
        Normal: |hit: &Self| hit.map_or(Vec2::ZERO, |hit| hit.normal()),
        StartedInside: |hit: &Self| [u64::from(hit.is_some_and(|hit| hit.started_inside()))],
        Part: |hit: &Self| [hit.map_or(0, |hit| u64::from(hit.part()))],
    }
}

/// Out of line, since V8 keeps the loop in registers only in a small function.
#[inline(never)]
fn gather<T, F: Field<N>, const N: usize>(items: impl ExactSizeIterator<Item = T>, get: impl Fn(&T) -> F) -> Values
where
    Values: From<Vec<F::Number>>,
{
    let mut column = vec![[F::Number::default(); N]; items.len()];
    column.iter_mut().zip(items).for_each(|(place, item)| *place = get(&item).numbers());
    column.into_flattened().into()
}

trait Field<const N: usize> {
    type Number: Copy + Default;

    fn numbers(self) -> [Self::Number; N];
}

impl Field<1> for f32 {
    type Number = f32;

    fn numbers(self) -> [f32; 1] {
        [self]
    }
}

impl Field<2> for Vec2 {
    type Number = f32;

    fn numbers(self) -> [f32; 2] {
        self.to_array()
    }
}

impl Field<1> for BodyId {
    type Number = f64;

    fn numbers(self) -> [f64; 1] {
        [self.number()]
    }
}

impl<const N: usize> Field<N> for [u64; N] {
    type Number = f64;

    fn numbers(self) -> [f64; N] {
        // Each is below 2^53, and x86 converts a signed integer in one instruction.
        self.map(|whole| whole as i64 as f64)
    }
}
