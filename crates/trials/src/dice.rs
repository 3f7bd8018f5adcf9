//! Turns bytes into values, so that a small change to the bytes is a small change to the values.

use jostle::{Pose, Shape, Tiles, Vec2, narrow};
use jostle_scenes::Random;

/// The values at which a check or a format changes its mind.
const EDGES: [f32; 16] = [
    0.0,
    1.0,
    1e9,
    5e8,
    1.000_000_1e9,
    16_777_216.0,
    1.0 / 1_048_576.0,
    1e-20,
    f32::MIN_POSITIVE,
    1e-45,
    1e19,
    std::f32::consts::FRAC_PI_2,
    std::f32::consts::FRAC_PI_4,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

/// Returns `len` bytes that depend on the seed alone.
pub fn seeded_bytes(seed: u64, len: usize) -> Vec<u8> {
    let mut random = Random::new(seed);
    (0..len).map(|_| random.below(256) as u8).collect()
}

/// Draws values from bytes, and zeros once those run out.
#[derive(Clone, Debug)]
pub struct Dice<'a> {
    bytes: &'a [u8],
    /// Out of 256 numbers, how many are any float at all. The rest are valid and a few units large.
    wildness: u8,
    recent: [f32; 8],
}

impl<'a> Dice<'a> {
    /// Returns dice that make `wildness` in 256 of their numbers any float at all.
    pub fn new(bytes: &'a [u8], wildness: u8) -> Self {
        Self { bytes, wildness, recent: [0.0; 8] }
    }

    /// Returns whether the bytes have run out.
    pub fn is_spent(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Returns dice that go on from the same bytes, with another share of wild numbers.
    pub fn with_wildness(&self, wildness: u8) -> Self {
        Self::new(self.bytes, wildness)
    }

    /// Returns how many in 256 numbers are wild.
    pub fn wildness(&self) -> u8 {
        self.wildness
    }

    /// Returns the next byte.
    pub fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    /// Returns a number below `end`, which is from 1 to 65,536.
    pub fn below(&mut self, end: usize) -> usize {
        let high = if end > 256 { self.byte() } else { 0 };
        usize::from(u16::from_le_bytes([self.byte(), high])) % end
    }

    /// Returns true about once in `times`, and never once the bytes have run out.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    /// Returns one of the choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Returns a number from `-reach` to `reach`, or a wild one. Half lie on a coarse lattice, where ties are common.
    pub fn number(&mut self, reach: f32) -> f32 {
        let kind = self.byte();
        let value = if !kind < self.wildness {
            self.wild()
        } else if kind.is_multiple_of(2) {
            f32::from(self.byte() as i8 >> 4) / 8.0 * reach
        } else {
            f32::from(i16::from_le_bytes([self.byte(), self.byte()])) / 32_771.0 * reach
        };
        self.recent.rotate_right(1);
        self.recent[0] = value;
        value
    }

    fn wild(&mut self) -> f32 {
        let kind = self.byte();
        let value = match kind / 2 % 4 {
            0 => self.pick(&EDGES),
            1 => f32::from_le_bytes([0; 4].map(|_| self.byte())),
            2 => f32::from_bits(u32::from_le_bytes([0; 4].map(|_| self.byte())) % narrow::MAX_LENGTH.to_bits()),
            // Within a few ulps of an earlier number, which is how near misses come about.
            _ => f32::from_bits(self.recent[self.below(8)].to_bits().wrapping_add_signed(self.below(5) as i32 - 2)),
        };
        if kind.is_multiple_of(2) { value } else { -value }
    }

    /// Returns a number from 0 to `reach`, or a wild one.
    pub fn size(&mut self, reach: f32) -> f32 {
        let value = self.number(reach);
        if self.wildness > 0 && self.one_in(64) { value } else { value.abs() }
    }

    /// Returns two numbers.
    pub fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.number(reach), self.number(reach))
    }

    /// Returns an angle, which is 0 half the time.
    pub fn angle(&mut self) -> f32 {
        if self.one_in(2) { self.number(std::f32::consts::TAU) } else { 0.0 }
    }

    /// Returns a pose within `reach` of the origin, or a wild one.
    pub fn pose(&mut self, reach: f32) -> Pose {
        Pose::new(self.vector(reach), self.angle())
    }

    /// Calls any one of the constructors, for a shape about `reach` in radius.
    pub fn shape(&mut self, reach: f32) -> Result<Shape, narrow::Error> {
        self.nested_shape(reach, 3)
    }

    /// Makes a tile grid whose filled cells mostly lie within `reach` of its origin.
    pub fn tiles(&mut self, reach: f32) -> Result<Tiles, narrow::Error> {
        let cell =
            if self.one_in(2) { Vec2::new(self.size(reach), self.size(reach)) } else { Vec2::splat(reach) } / 4.0;
        let size = [(); 2].map(|()| self.pick(&[4, 4, 6, 33, 70, 1, 0, 60_000]));
        let slope = Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]])?.scaled(cell)?;
        let any = self.shape(cell.min_element() / 4.0).ok();
        let fits = |shape: &Shape| Tiles::new(cell, [1, 1], [shape.clone()]).is_ok();
        let mut tiles = Tiles::new(cell, size, [Shape::rect(cell)?, slope].into_iter().chain(any.filter(fits)))?;
        for _ in 0..self.below(16) {
            let (cell, tile) = self.tile();
            _ = tiles.set(cell, tile);
        }
        Ok(tiles)
    }

    /// Returns a cell and what to put in it, which a grid may refuse.
    pub fn tile(&mut self) -> ([u32; 2], Option<u16>) {
        let cell = [(); 2].map(|()| self.pick(&[0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 32, 59_999, u32::MAX]));
        (cell, self.pick(&[Some(0), Some(0), Some(0), Some(0), Some(1), Some(2), None, None]))
    }

    fn nested_shape(&mut self, reach: f32, levels: usize) -> Result<Shape, narrow::Error> {
        match self.below(if levels == 0 { 12 } else { 13 }) {
            0..3 => Shape::circle(self.size(reach)),
            3..6 => Shape::rect([self.size(2.0 * reach), self.size(2.0 * reach)]),
            6 => Ok(Shape::point()),
            7 => Shape::capsule(self.vector(reach), self.vector(reach), self.size(reach / 2.0)),
            8 => Shape::segment(self.vector(reach), self.vector(reach)),
            9 | 10 => self.polygon(reach),
            11 => Shape::polyline(self.points(reach, 1)),
            _ => {
                let parts = (0..self.below(5)).map(|_| Ok((self.nested_shape(reach, levels - 1)?, self.pose(reach))));
                Shape::compound(parts.collect::<Result<Vec<_>, narrow::Error>>()?)
            }
        }
    }

    fn points(&mut self, reach: f32, fewest: usize) -> Vec<Vec2> {
        let count = fewest + self.below(4) * self.below(5) + self.below(3);
        (0..count).map(|_| self.vector(reach)).collect()
    }

    /// Few random outlines are simple, so it untangles them for a while.
    fn polygon(&mut self, reach: f32) -> Result<Shape, narrow::Error> {
        let mut points = self.points(reach, 2);
        for _ in 0..2 * points.len() {
            match Shape::polygon(points.iter().copied()) {
                Err(narrow::Error::SelfCrossing { edge, other_edge, .. }) => {
                    points[edge.min(other_edge) + 1..=edge.max(other_edge)].reverse();
                }
                result => return result,
            }
        }
        Shape::polygon(points)
    }
}
