//! Two uniform grids: the `flat_spatial` crate, and the counting-sort grid that people write by hand.

use super::Groups;
use super::groups::is_still;
use super::solid::Bounds;
use crate::engine::{Engine, Started, Tally};
use flat_spatial::aabbgrid::AABBGridHandle;
use flat_spatial::{AABB, AABBGrid};
use jostle_scenes::{Item, Scene};

fn side([x0, y0, x1, y1]: Bounds) -> f32 {
    (x1 - x0).max(y1 - y0)
}

#[derive(Clone, Copy)]
struct Corners(Bounds);

impl AABB for Corners {
    type V2 = [f32; 2];
    fn ll(&self) -> [f32; 2] {
        [self.0[0], self.0[1]]
    }
    fn ur(&self) -> [f32; 2] {
        [self.0[2], self.0[3]]
    }
}

struct FlatSpatial {
    groups: Groups,
    grid: AABBGrid<u32, Corners>,
    handles: Vec<AABBGridHandle>,
    is_still: Vec<bool>,
}

pub fn flat_spatial(scene: &Scene) -> Started<Scene> {
    let groups = Groups::new(scene.items());
    let mean =
        (0..groups.solids.len() as u32).map(|i| side(groups.bounds(i))).sum::<f32>() / groups.solids.len() as f32;
    let mut grid = AABBGrid::new((3.0 * mean).ceil() as i32);
    let mut insert = |&i: &u32| grid.insert(Corners(groups.bounds(i)), i);
    let mut handles: Vec<_> = groups.indexed.iter().chain(&groups.still).map(&mut insert).collect();
    handles.truncate(groups.indexed.len());
    Some(Box::new(FlatSpatial { groups, grid, handles, is_still: scene.items().iter().map(is_still).collect() }))
}

impl Engine<Scene> for FlatSpatial {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let groups = &self.groups;
        let mut tally = groups.read_kept();
        for (&handle, &i) in self.handles.iter().zip(&groups.indexed) {
            self.grid.set_aabb(handle, Corners(groups.bounds(i)));
        }
        for &i in groups.indexed.iter().filter(|_| groups.mutual) {
            self.grid.query_visitor(Corners(groups.bounds(i)), |_, _, &other| {
                if other > i || self.is_still[other as usize] {
                    groups.meet(i, other, &mut tally);
                }
            });
        }
        // Not `query_visitor`: in 0.6.1 it panics on an empty cell.
        for &i in &groups.probes {
            for (_, _, &other) in self.grid.query(Corners(groups.bounds(i))) {
                groups.meet(i, other, &mut tally);
            }
        }
        tally
    }
}

/// Bodies sorted by the cell of their lower corner, in cells no smaller than the largest body.
#[derive(Default)]
struct Cells {
    origin: [f32; 2],
    per_unit: f32,
    columns: usize,
    starts: Vec<u32>,
    sorted: Vec<(Bounds, u32)>,
}

impl Cells {
    fn of(&self, bounds: &Bounds) -> usize {
        let index = |axis: usize| ((bounds[axis] - self.origin[axis]) * self.per_unit) as usize;
        index(1) * self.columns + index(0)
    }

    fn fill(&mut self, groups: &Groups, ids: &[u32]) {
        self.starts.fill(0);
        for &i in ids {
            let cell = self.of(&groups.bounds(i));
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(ids.len(), Default::default());
        for &i in ids {
            let bounds = groups.bounds(i);
            let cell = self.of(&bounds);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (bounds, i);
        }
    }

    /// The bodies in `cell` and the cells left and right of it.
    fn row(&self, cell: usize) -> &[(Bounds, u32)] {
        &self.sorted[self.starts[cell - 1] as usize..self.starts[cell + 2] as usize]
    }
}

struct ByHand {
    groups: Groups,
    cells: Cells,
    still: Cells,
}

/// Knows the world's bounds and the largest body in advance. Declines a world too sparse for a dense array, and
/// one whose largest body leaves so few cells that the search is nearly quadratic.
pub fn by_hand(scene: &Scene) -> Started<Scene> {
    let groups = Groups::new(scene.items());
    let items = scene.items();
    let widest =
        |(i, item): (u32, &Item)| if item.spin == 0.0 { side(groups.bounds(i)) } else { groups.solid(i).diameter() };
    let cell = (0..).zip(items).map(widest).fold(0.0, f32::max) * 1.01;
    let margin = 3.0 * cell + 2.0;
    let low = [0, 1].map(|axis| items.iter().map(|item| item.home.min[axis]).fold(f32::MAX, f32::min) - margin);
    let high = [0, 1].map(|axis| items.iter().map(|item| item.home.max[axis]).fold(f32::MIN, f32::max) + margin);
    let [columns, rows] = [0, 1].map(|axis| ((high[axis] - low[axis]) / cell) as usize + 1);
    if !(items.len() / 50..100 * items.len()).contains(&(columns * rows)) {
        return None;
    }
    let empty =
        || Cells { origin: low, per_unit: 1.0 / cell, columns, starts: vec![0; columns * rows], sorted: vec![] };
    let mut still = empty();
    still.fill(&groups, &groups.still);
    Some(Box::new(ByHand { groups, cells: empty(), still }))
}

impl Engine<Scene> for ByHand {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let (groups, cells) = (&self.groups, &mut self.cells);
        cells.fill(groups, &groups.indexed);
        let mut tally = groups.read_kept();
        let mut meet = |a: &Bounds, i: u32, others: &[(Bounds, u32)]| {
            for (b, other) in others {
                if (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3]) {
                    groups.meet(i, *other, &mut tally);
                }
            }
        };
        let around = |cell: usize| [cell - cells.columns, cell, cell + cells.columns];
        for (at, (bounds, i)) in cells.sorted.iter().enumerate().filter(|_| groups.mutual) {
            let cell = cells.of(bounds);
            meet(bounds, *i, &cells.sorted[at + 1..cells.starts[cell + 2] as usize]);
            meet(bounds, *i, cells.row(cell + cells.columns));
            if !groups.still.is_empty() {
                around(cell).into_iter().for_each(|near| meet(bounds, *i, self.still.row(near)));
            }
        }
        for &i in &groups.probes {
            let bounds = groups.bounds(i);
            around(cells.of(&bounds)).into_iter().for_each(|near| meet(&bounds, i, cells.row(near)));
        }
        tally
    }
}
