//! A scene that the engine moves.

use crate::layout::{WALK, velocity};
use crate::{Area, Form, Item, Random};

/// Returns four fixed walls, and then `count` moving discs inside them, none of which overlap.
///
/// The discs are as large, dense and fast as in [`Kind::Discs`](crate::Kind::Discs). Every item's `home` is the space
/// between the walls.
pub fn bouncing(count: usize, seed: u64) -> Vec<Item> {
    let random = &mut Random::new(seed);
    let columns = libm::ceilf((count as f32).sqrt()) as usize;
    let spacing = std::f32::consts::SQRT_2;
    let half = spacing * columns as f32 / 2.0;
    let home = Area::around([0.0; 2], [half; 2]);
    let item = |form, position, velocity, fixed| Item {
        form,
        position,
        angle: 0.0,
        velocity,
        spin: 0.0,
        fixed,
        member: 1,
        mask: !0,
        home,
    };
    let mut items = Vec::with_capacity(count + 4);
    for side in [-half - 1.0, half + 1.0] {
        items.push(item(Form::Rect { half: [1.0, half + 2.0] }, [side, 0.0], [0.0; 2], true));
        items.push(item(Form::Rect { half: [half + 2.0, 1.0] }, [0.0, side], [0.0; 2], true));
    }
    let mut cells: Vec<usize> = (0..columns * columns).collect();
    for _ in 0..count {
        let cell = cells.swap_remove(random.below(cells.len() as u32) as usize);
        let center = [cell % columns, cell / columns].map(|index| (index as f32 + 0.5) * spacing - half);
        let radius = random.range(0.25, 0.5);
        let position = random.point(Area::around(center, [spacing / 2.0 - radius; 2]));
        items.push(item(Form::Circle { radius }, position, velocity(random, WALK), false));
    }
    items
}
