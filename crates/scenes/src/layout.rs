//! Each scene's first frame. The numbers here define the benchmarks: change one, and no earlier figure compares.

use crate::{Area, Form, Item, Kind, Random};

/// The top speed of an ordinary mover: a tenth of a large body's width each frame.
pub(crate) const WALK: f32 = 6.0;
/// The top speed in `erratic`: five units a frame.
pub(crate) const DASH: f32 = 300.0;
/// The top speed in `jitter`: a fiftieth of a unit a frame.
pub(crate) const TREMBLE: f32 = 1.2;
const ORIGIN: [f32; 2] = [0.0; 2];

/// A form and its angle.
type Outline = (Form, f32);

/// Returns `count` items, in no spatial order.
pub(crate) fn items(kind: Kind, count: usize, random: &mut Random) -> Vec<Item> {
    let hubs = std::array::from_fn(|_| random.point(Area::around(ORIGIN, [2e4; 2])));
    let mut layout = Layout { random, count: count as f32, hubs };
    (0..count).map(|index| layout.item(kind, index)).collect()
}

/// Returns a velocity in any direction, at a fifth of `top_speed` or more.
pub(crate) fn velocity(random: &mut Random, top_speed: f32) -> [f32; 2] {
    let speed = top_speed * random.range(0.2, 1.0);
    random.vector(speed)
}

/// Returns a polygon of about the area of a disc in `discs`.
pub(crate) fn polygon(random: &mut Random) -> Form {
    let half = [(); 2].map(|()| random.range(0.3, 0.6));
    Form::Polygon { half, count: 3 + random.below(6) as u8, seed: random.below(1 << 16) as u16 }
}

/// Returns a capsule of about the area of a disc in `discs`.
pub(crate) fn capsule(random: &mut Random) -> Form {
    Form::Capsule { half_length: random.range(0.2, 0.5), radius: random.range(0.15, 0.3) }
}

struct Layout<'a> {
    random: &'a mut Random,
    count: f32,
    hubs: [[f32; 2]; 16],
}

impl Layout<'_> {
    fn item(&mut self, kind: Kind, index: usize) -> Item {
        let one_in = |period: usize| index.is_multiple_of(period);
        match kind {
            Kind::Discs | Kind::Agents => self.disc(self.field(2.0)),
            Kind::Mixed | Kind::Churn | Kind::Teleports | Kind::Erratic | Kind::Jitter => {
                self.any(1.0, self.field(2.0))
            }
            Kind::Sizes => {
                let scale = (1.0 / self.random.unit().sqrt()).clamp(1.0, 256.0);
                self.any(scale, self.field(20.0))
            }
            Kind::Clusters => self.disc(Area::square(self.hubs[index % 16], 2.0 * self.count / 16.0)),
            Kind::Corridor => {
                let long = self.count / 40.0;
                self.disc(Area::around(ORIGIN, if one_in(2) { [long, 10.0] } else { [10.0, long] }))
            }
            Kind::Level if one_in(10) => self.any(1.0, self.field(4.0)),
            Kind::Level => {
                let tile = self.fixture((Form::Rect { half: [0.5; 2] }, 0.0), self.field(4.0));
                Item { position: tile.position.map(libm::roundf), ..tile }
            }
            Kind::Bullets if one_in(100) => Item { member: 2, mask: 1, ..self.any(1.0, self.field(0.1)) },
            Kind::Bullets => {
                Item { member: 1, mask: 2, ..self.mover((Form::Circle { radius: 0.15 }, 0.0), self.field(0.1), 30.0) }
            }
            Kind::Calm if one_in(100) => self.any(1.0, self.field(2.0)),
            Kind::Calm => self.at_rest(),
            Kind::Crowd => self.disc(self.field(0.4)),
            Kind::Rods => {
                let outline = (Form::Rect { half: [self.random.range(2.0, 10.0), 0.1] }, self.random.angle());
                self.mover(outline, self.field(40.0), WALK)
            }
            // Walls grow with the world, so their number goes by its side: the pairs per body then stay level.
            Kind::Walls if (index as f32) < self.count.sqrt() / 4.0 => self.wall(index),
            Kind::Walls => self.any(1.0, self.field(2.0)),
            Kind::Resting if one_in(3) => self.at_rest(),
            Kind::Resting => self.any(1.0, self.field(2.0)),
            Kind::Spin => {
                let half = [self.random.range(0.25, 1.0), self.random.range(0.1, 0.3)];
                let outline = (Form::Rect { half }, self.random.angle());
                Item { spin: self.random.range(-6.0, 6.0), ..self.mover(outline, self.field(3.0), WALK) }
            }
            Kind::Layers => {
                // Each layer meets itself and the two on either side of it, in a ring.
                let layer = self.random.below(32);
                let mask = 0b11111_u32.rotate_left(layer).rotate_right(2);
                Item { member: 1 << layer, mask: mask.into(), ..self.any(1.0, self.field(0.5)) }
            }
            Kind::Polygons => {
                let outline = (polygon(self.random), self.random.angle());
                self.mover(outline, self.field(2.0), WALK)
            }
            Kind::Capsules => {
                let outline = (capsule(self.random), self.random.angle());
                self.mover(outline, self.field(2.0), WALK)
            }
            Kind::Slow => {
                let disc = self.disc(self.field(2.0));
                Item { velocity: disc.velocity.map(|speed| speed / 10.0), ..disc }
            }
        }
    }

    fn field(&self, room_per_item: f32) -> Area {
        Area::square(ORIGIN, room_per_item * self.count)
    }

    fn disc(&mut self, home: Area) -> Item {
        let radius = self.random.range(0.25, 0.5);
        self.mover((Form::Circle { radius }, 0.0), home, WALK)
    }

    fn any(&mut self, scale: f32, home: Area) -> Item {
        let half = [(); 2].map(|()| scale * self.random.range(0.25, 0.5));
        let outline = match self.random.below(3) {
            0 => (Form::Circle { radius: half[0] }, 0.0),
            1 => (Form::Rect { half }, 0.0),
            _ => (Form::Rect { half }, self.random.angle()),
        };
        self.mover(outline, home, WALK)
    }

    fn at_rest(&mut self) -> Item {
        Item { velocity: [0.0; 2], ..self.any(1.0, self.field(2.0)) }
    }

    fn wall(&mut self, index: usize) -> Item {
        let field = self.field(2.0);
        let long = field.max[0] * self.random.range(0.25, 1.0);
        let half = if index.is_multiple_of(2) { [long, 0.25] } else { [0.25, long] };
        let angle = if index % 8 < 6 { 0.0 } else { self.random.angle() };
        self.fixture((Form::Rect { half }, angle), field)
    }

    fn fixture(&mut self, outline: Outline, home: Area) -> Item {
        Item { velocity: [0.0; 2], fixed: true, ..self.mover(outline, home, 0.0) }
    }

    fn mover(&mut self, (form, angle): Outline, home: Area, top_speed: f32) -> Item {
        let (position, velocity) = (self.random.point(home), velocity(self.random, top_speed));
        Item { form, position, angle, velocity, spin: 0.0, fixed: false, member: 1, mask: !0, home }
    }
}
