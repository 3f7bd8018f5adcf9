//! Storeys of uneven ground, one above another, in unit tiles.

use jostle_scenes::Random;

pub const COLUMNS: usize = 512;
const STOREYS: usize = 16;
/// In rows. The highest ground leaves room for a jump.
const STOREY: usize = 12;
const HIGHEST_GROUND: usize = 5;
pub const ROWS: usize = STOREYS * STOREY;
/// The mean number of columns between changes of height.
const TERRACE: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Block,
    RampUp,
    RampDown,
}

impl Tile {
    pub const ALL: [Self; 3] = [Self::Block, Self::RampUp, Self::RampDown];

    /// Returns the corners about the cell's center, counter-clockwise.
    pub fn corners(self) -> &'static [[f32; 2]] {
        match self {
            Self::Block => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
            Self::RampUp => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]],
            Self::RampDown => &[[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5]],
        }
    }
}

pub struct Level {
    /// Row by row.
    cells: Vec<Option<Tile>>,
}

impl Level {
    /// The ground rises and falls a tile at a time: by a ramp, or by a step that takes a jump.
    pub fn new(has_ramps: bool, random: &mut Random) -> Self {
        let mut cells = vec![None; COLUMNS * ROWS];
        for base in (0..ROWS).step_by(STOREY) {
            let mut height = HIGHEST_GROUND / 2;
            for column in 0..COLUMNS {
                let roll = random.range(0.0, 2.0 * TERRACE);
                let (next, ramp) = match roll {
                    ..1.0 if height < HIGHEST_GROUND => (height + 1, Some(Tile::RampUp)),
                    1.0..2.0 if height > 1 => (height - 1, Some(Tile::RampDown)),
                    _ => (height, None),
                };
                let is_wall = column == 0 || column == COLUMNS - 1;
                let blocks = if is_wall { STOREY } else { height.min(next) };
                (base..base + blocks).for_each(|row| cells[row * COLUMNS + column] = Some(Tile::Block));
                if !is_wall {
                    cells[(base + blocks) * COLUMNS + column] = ramp.filter(|_| has_ramps);
                }
                height = next;
            }
        }
        Self { cells }
    }

    pub fn get(&self, [column, row]: [usize; 2]) -> Option<Tile> {
        *self.cells.get(row * COLUMNS + column).filter(|_| column < COLUMNS)?
    }

    pub fn tiles(&self) -> impl Iterator<Item = ([usize; 2], Tile)> {
        self.cells.iter().enumerate().filter_map(|(at, tile)| Some(([at % COLUMNS, at / COLUMNS], (*tile)?)))
    }

    /// Returns a place in the air, a little above the highest ground.
    pub fn free_place(&self, random: &mut Random) -> [f32; 2] {
        let storey = (random.range(0.0, STOREYS as f32) as usize).min(STOREYS - 1);
        [random.range(2.0, COLUMNS as f32 - 2.0), (storey * STOREY + HIGHEST_GROUND) as f32 + random.range(1.0, 3.0)]
    }

    /// Returns whether a point is within the level, and in no block.
    pub fn is_open(&self, [x, y]: [f32; 2]) -> bool {
        (0.0..COLUMNS as f32).contains(&x) && y > 0.0 && self.get([x as usize, y as usize]) != Some(Tile::Block)
    }
}

pub fn center(cell: [usize; 2]) -> [f32; 2] {
    cell.map(|index| index as f32 + 0.5)
}
