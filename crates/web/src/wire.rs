//! Values as lists of numbers. `ts/wire.ts` is the other end, and has checked each value's type and each integer's range.
//!
//! An option is a flag and then its value, a list is its length and then its items, and a mask is two halves.

use jostle::{BodyId, Bounds, JointId, Pose, Ray, Vec2};

use crate::error::Result;
use crate::id::Id;

pub struct Reader<'a>(&'a [f64]);

impl<'a> Reader<'a> {
    pub fn new(words: &'a [f64]) -> Self {
        Self(words)
    }

    pub fn read<T: Read>(&mut self) -> T {
        T::read(self)
    }

    /// Reads the key of the next entry in a list of options, which runs to the end.
    pub fn key<K: Key>(&mut self) -> Option<K> {
        K::ALL.get(*self.0.split_off_first()? as usize).copied()
    }

    pub fn ray(&mut self) -> Result<Ray> {
        let has_end = self.read();
        ray(has_end, self.read(), self.read())
    }
}

pub fn ray(has_end: bool, origin: Vec2, end_or_direction: Vec2) -> Result<Ray> {
    Ok(if has_end { Ray::between(origin, end_or_direction)? } else { Ray::new(origin, end_or_direction)? })
}

pub fn read<T: Read>(words: &[f64]) -> T {
    Reader::new(words).read()
}

pub fn words(value: impl Write) -> Vec<f64> {
    let mut words = Vec::new();
    value.write(&mut words);
    words
}

pub trait Key: Copy + 'static {
    const ALL: &[Self];
}

/// Defines an enum that both ends know, and that can be read from a list of numbers.
macro_rules! keys {
    ($name:ident: $($key:ident),* $(,)?) => {
        #[wasm_bindgen]
        #[derive(Clone, Copy)]
        pub enum $name {
            $($key),*
        }

        impl $crate::wire::Key for $name {
            const ALL: &[Self] = &[$(Self::$key),*];
        }
    };
}
pub(crate) use keys;

/// 64 layers. A plain `u64` is a tag, which fits in one number.
pub struct Mask(pub u64);

pub trait Read {
    fn read(reader: &mut Reader) -> Self;
}

pub trait Write {
    fn write(self, words: &mut Vec<f64>);
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Read for $type {
            fn read(reader: &mut Reader) -> Self {
                reader.0.split_off_first().map_or(f64::NAN, |&word| word) as Self
            }
        }

        impl Write for $type {
            fn write(self, words: &mut Vec<f64>) {
                words.push(self as f64);
            }
        }
    )*};
}
numbers!(f64, f32, u64, u32, u16, usize);

macro_rules! tuples {
    ($(($($field:ident $type:ident),*))*) => {$(
        impl<$($type: Write),*> Write for ($($type,)*) {
            fn write(self, words: &mut Vec<f64>) {
                let ($($field,)*) = self;
                $($field.write(words);)*
            }
        }
    )*};
}
tuples!((a A, b B) (a A, b B, c C) (a A, b B, c C, d D) (a A, b B, c C, d D, e E));

impl Read for bool {
    fn read(reader: &mut Reader) -> Self {
        reader.read::<u32>() != 0
    }
}

impl Write for bool {
    fn write(self, words: &mut Vec<f64>) {
        words.push(self.into());
    }
}

impl Read for Mask {
    fn read(reader: &mut Reader) -> Self {
        let [low, high]: [u64; 2] = reader.read();
        Self(high << 32 | low)
    }
}

impl Write for Mask {
    fn write(self, words: &mut Vec<f64>) {
        [self.0 as u32, (self.0 >> 32) as u32].write(words);
    }
}

impl Read for Vec2 {
    fn read(reader: &mut Reader) -> Self {
        Self::from_array(reader.read())
    }
}

impl Write for Vec2 {
    fn write(self, words: &mut Vec<f64>) {
        self.to_array().write(words);
    }
}

impl Read for Pose {
    fn read(reader: &mut Reader) -> Self {
        Self::new(reader.read::<Vec2>(), reader.read())
    }
}

impl Write for Pose {
    fn write(self, words: &mut Vec<f64>) {
        (self.position(), self.angle()).write(words);
    }
}

impl Write for Bounds {
    fn write(self, words: &mut Vec<f64>) {
        [self.min(), self.max()].write(words);
    }
}

impl Write for BodyId {
    fn write(self, words: &mut Vec<f64>) {
        words.push(self.number());
    }
}

impl Write for JointId {
    fn write(self, words: &mut Vec<f64>) {
        words.push(self.number());
    }
}

impl<T: Read, const N: usize> Read for [T; N] {
    fn read(reader: &mut Reader) -> Self {
        std::array::from_fn(|_| reader.read())
    }
}

impl<T: Write, const N: usize> Write for [T; N] {
    fn write(self, words: &mut Vec<f64>) {
        self.into_iter().for_each(|item| item.write(words));
    }
}

impl<T: Read> Read for Option<T> {
    fn read(reader: &mut Reader) -> Self {
        reader.read::<bool>().then(|| reader.read())
    }
}

impl<T: Write> Write for Option<T> {
    fn write(self, words: &mut Vec<f64>) {
        self.is_some().write(words);
        self.into_iter().for_each(|value| value.write(words));
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(reader: &mut Reader) -> Self {
        (0..reader.read::<usize>()).map(|_| reader.read()).collect()
    }
}

pub struct List<I>(pub I);

impl<I: Iterator<Item: Write>> Write for List<I> {
    fn write(self, words: &mut Vec<f64>) {
        let length_at = words.len();
        words.push(0.0);
        for item in self.0 {
            item.write(words);
            words[length_at] += 1.0;
        }
    }
}
