//! Scenes for a whole physics step, in metres and in no engine's terms.

use crate::layout::{self, WALK};
use crate::{Area, Form, Item, Placement, Random, steering};
use jostle::{BodyId, Joint, Pose, Vec2, World};

/// Which scene of rigid bodies to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RigidKind {
    /// Touching unit boxes, each row one shorter than the row below.
    Pyramid,
    /// Boxes half a unit wide, in a turning square drum that they fill to a third.
    Drum,
    /// Circles, rects, capsules and polygons that fall into a bin.
    Heap,
    /// Frictionless discs that never turn, all steering for one point, with no gravity.
    Horde,
    /// A square of discs, each hinged to its neighbors midway between them, that hangs from the middle of its top row.
    Net,
    /// The same square with rods between the centers. It hangs from one side, and so swings and folds.
    Cloth,
}

impl RigidKind {
    /// Every scene without joints.
    pub const ALL: [Self; 4] = [Self::Pyramid, Self::Drum, Self::Heap, Self::Horde];
    /// Those with joints.
    pub const JOINTED: [Self; 2] = [Self::Net, Self::Cloth];

    /// Returns the name that it goes by on a command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pyramid => "pyramid",
            Self::Drum => "drum",
            Self::Heap => "heap",
            Self::Horde => "horde",
            Self::Net => "net",
            Self::Cloth => "cloth",
        }
    }

    /// Returns the number of bodies that the race gives it.
    pub fn count(self) -> usize {
        match self {
            Self::Pyramid => 1800,
            Self::Drum => 2000,
            Self::Heap | Self::Horde => 5000,
            Self::Net | Self::Cloth => 2500,
        }
    }
}

/// The first frame of a scene that an engine moves. Nothing overlaps in it, and nothing bounces.
#[derive(Clone, Debug)]
pub struct RigidScene {
    /// At rest, and dynamic unless fixed. Each has its form's [`area`](Form::area) for its mass, and belongs in its `home`.
    pub bodies: Vec<Item>,
    /// The joints between them.
    pub ties: Vec<Tie>,
    /// Unturned rects that hold the bodies.
    pub walls: Vec<Item>,
    /// Radians a second at which the walls turn about the origin, as one kinematic body. At zero they are fixed.
    pub wall_spin: f32,
    /// The acceleration of every body.
    pub gravity: [f32; 2],
    /// Of every body and wall.
    pub friction: f32,
    /// Whether contacts turn the bodies.
    pub bodies_turn: bool,
    /// Whether each body's velocity is set to [`Self::steer`] before every step.
    pub is_steered: bool,
}

/// A joint between two of a scene's bodies.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// Their numbers.
    pub bodies: [usize; 2],
    /// Where it holds each, from that body's position.
    pub anchors: [[f32; 2]; 2],
    /// How far apart it holds those points. At 0 it is a hinge.
    pub length: f32,
}

impl Tie {
    /// Returns the joint for bodies that have not yet moved.
    pub fn joint(&self, items: &[Item], ids: &[BodyId]) -> Joint {
        let [a, b] = self.bodies.map(|number| ids[number]);
        let [first, second] =
            [0, 1].map(|side| Vec2::from(items[self.bodies[side]].position) + Vec2::from(self.anchors[side]));
        if self.length == 0.0 { Joint::revolute(a, b, first) } else { Joint::distance(a, b, first, second) }
    }

    fn gap(&self, placements: &[Placement]) -> f32 {
        let [a, b] = [0, 1].map(|side| {
            let at = placements[self.bodies[side]];
            Pose::new(at.position, at.angle).transform_point(self.anchors[side])
        });
        (a.distance(b) - self.length).abs()
    }
}

/// How deep bodies are in each other and in the walls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlap {
    /// The sum of all depths, over the number of bodies.
    pub mean: f32,
    /// The greatest depth.
    pub deepest: f32,
}

/// Half a wall's thickness: more than a body falls in one frame.
const WALL: f32 = 1.0;
/// Turns the full-sized drum's corners at about the speed of a walker.
const DRUM_SPIN: f32 = 0.25;

impl RigidScene {
    /// The length of a run: ten seconds, of which the heap and the horde need about half to close up.
    pub const FRAMES: usize = 600;

    /// Builds the scene with `count` bodies.
    pub fn new(kind: RigidKind, count: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed);
        match kind {
            RigidKind::Pyramid => pyramid(count),
            RigidKind::Drum => drum(count, random),
            RigidKind::Heap => heap(count, random),
            RigidKind::Horde => horde(count, random),
            RigidKind::Net => net(count, false),
            RigidKind::Cloth => net(count, true),
        }
    }

    /// Returns a steered body's next velocity.
    pub fn steer(position: [f32; 2], velocity: [f32; 2]) -> [f32; 2] {
        steering::seek(position, velocity, [0.0; 2], WALK)
    }

    /// Measures the overlap with the bodies at `placements` and the walls turned to `wall_angle`.
    ///
    /// # Panics
    /// If a placement is not finite.
    pub fn overlap(&self, placements: &[Placement], wall_angle: f32) -> Overlap {
        let (sin, cos) = libm::sincosf(wall_angle);
        let walls = self.walls.iter().map(|wall| {
            let position = Vec2::new(cos, sin).rotate(wall.position.into());
            wall.body().at(position).with_angle(wall_angle)
        });
        let bodies =
            self.bodies.iter().zip(placements).map(|(item, at)| item.body().at(at.position).with_angle(at.angle));
        let mut world = World::new();
        for body in walls.chain(bodies) {
            world.insert(body).expect("a placement is finite");
        }
        let frame = world.step(0.0).expect("the bodies have not all met in one place");
        let depths = || frame.contacts().map(|contact| contact.depth());
        Overlap { mean: depths().sum::<f32>() / self.bodies.len() as f32, deepest: depths().fold(0.0, f32::max) }
    }

    /// Measures how far the joints are open, as the mean and the widest gap.
    pub fn gaps(&self, placements: &[Placement]) -> Overlap {
        let gaps = || self.ties.iter().map(|tie| tie.gap(placements));
        Overlap { mean: gaps().sum::<f32>() / self.ties.len() as f32, deepest: gaps().fold(0.0, f32::max) }
    }

    fn under_gravity(bodies: Vec<Item>, walls: Vec<Item>) -> Self {
        Self {
            bodies,
            ties: Vec::new(),
            walls,
            wall_spin: 0.0,
            gravity: [0.0, -10.0],
            friction: 0.6,
            bodies_turn: true,
            is_steered: false,
        }
    }
}

fn pyramid(count: usize) -> RigidScene {
    let rows = (1..).find(|rows| rows * (rows + 1) / 2 >= count).unwrap_or(1);
    let places = (0..rows).flat_map(|row| {
        (0..rows - row).map(move |column| [column as f32 - (rows - row - 1) as f32 / 2.0, row as f32 + 0.5])
    });
    // A box that is two widths from where it began shows that the pyramid has fallen.
    let boxes = places.map(|place| body(Form::Rect { half: [0.5; 2] }, place, Area::around(place, [2.0; 2])));
    RigidScene::under_gravity(boxes.take(count).collect(), vec![wall([0.0, -WALL], [rows as f32, WALL])])
}

fn drum(count: usize, random: &mut Random) -> RigidScene {
    let columns = columns(count, 1.0);
    let half = 0.45 * columns as f32;
    let home = Area::around([0.0; 2], [half * std::f32::consts::SQRT_2; 2]);
    let boxes = lattice(count, columns, [0.8; 2], 0.1, random);
    let boxes = boxes.into_iter().map(|place| body(Form::Rect { half: [0.25; 2] }, place, home)).collect();
    let long = half + 2.0 * WALL;
    let walls =
        [-half - WALL, half + WALL].map(|side| [wall([side, 0.0], [WALL, long]), wall([0.0, side], [long, WALL])]);
    RigidScene { wall_spin: DRUM_SPIN, ..RigidScene::under_gravity(boxes, walls.concat()) }
}

fn heap(count: usize, random: &mut Random) -> RigidScene {
    // Room for the longest capsule and the tallest polygon.
    let spacing = [1.7, 1.3];
    let columns = columns(count, 3.0);
    let half = [spacing[0] * columns as f32 / 2.0, spacing[1] * count.div_ceil(columns) as f32 / 2.0];
    let home = Area::around([0.0; 2], half);
    let places = lattice(count, columns, spacing, 0.04, random);
    let mut form = || match random.below(4) {
        0 => Form::Circle { radius: random.range(0.25, 0.5) },
        1 => Form::Rect { half: [(); 2].map(|()| random.range(0.25, 0.5)) },
        2 => layout::capsule(random),
        _ => layout::polygon(random),
    };
    let bodies = places.into_iter().map(|place| body(form(), place, home)).collect();
    let floor = wall([0.0, -half[1] - WALL], [half[0] + 2.0 * WALL, WALL]);
    let [left, right] = [-half[0] - WALL, half[0] + WALL].map(|side| wall([side, 0.0], [WALL, half[1]]));
    RigidScene::under_gravity(bodies, vec![floor, left, right])
}

fn horde(count: usize, random: &mut Random) -> RigidScene {
    let columns = columns(count, 1.0);
    let home = Area::around([0.0; 2], [columns as f32; 2]);
    let places = lattice(count, columns, [1.1; 2], 0.04, random);
    let disc = |place| body(Form::Circle { radius: random.range(0.25, 0.5) }, place, home);
    RigidScene {
        bodies: places.into_iter().map(disc).collect(),
        ties: Vec::new(),
        walls: Vec::new(),
        wall_spin: 0.0,
        gravity: [0.0; 2],
        friction: 0.0,
        bodies_turn: false,
        is_steered: true,
    }
}

fn net(count: usize, has_rods: bool) -> RigidScene {
    let columns = columns(count, 1.0);
    let home = Area::around([0.0; 2], [2.0 * columns as f32; 2]);
    let disc = |at: usize| {
        let [column, row] = [at % columns, at / columns];
        let fixed =
            row == 0 && if has_rods { column < columns / 2 } else { column.abs_diff(columns / 2) <= columns / 16 };
        let position = [column as f32 - columns as f32 / 2.0, columns as f32 / 2.0 - row as f32];
        Item { fixed, ..body(Form::Circle { radius: if has_rods { 0.2 } else { 0.4 } }, position, home) }
    };
    let tie = |bodies, [x, y]: [f32; 2]| match has_rods {
        true => Tie { bodies, anchors: [[0.0; 2]; 2], length: 1.0 },
        false => Tie { bodies, anchors: [[x, y], [-x, -y]], length: 0.0 },
    };
    let ties = (0..count).flat_map(|at| {
        let left = (at % columns > 0).then(|| tie([at - 1, at], [0.5, 0.0]));
        left.into_iter().chain((at >= columns).then(|| tie([at - columns, at], [0.0, -0.5])))
    });
    RigidScene { ties: ties.collect(), ..RigidScene::under_gravity((0..count).map(disc).collect(), Vec::new()) }
}

/// Returns the columns of a lattice of `count` places that has `aspect` times as many columns as rows.
fn columns(count: usize, aspect: f32) -> usize {
    libm::ceilf((aspect * count as f32).sqrt()) as usize
}

/// Returns places in rows around the origin, each up to `jitter` off on each axis.
fn lattice(count: usize, columns: usize, spacing: [f32; 2], jitter: f32, random: &mut Random) -> Vec<[f32; 2]> {
    let cells = [columns, count.div_ceil(columns.max(1))];
    let place = |at: usize| {
        let cell = [at % columns, at / columns];
        let center = [0, 1].map(|axis| (cell[axis] as f32 + 0.5 - cells[axis] as f32 / 2.0) * spacing[axis]);
        random.point(Area::around(center, [jitter; 2]))
    };
    (0..count).map(place).collect()
}

fn body(form: Form, position: [f32; 2], home: Area) -> Item {
    Item { form, position, angle: 0.0, velocity: [0.0; 2], spin: 0.0, fixed: false, member: 1, mask: !0, home }
}

fn wall(center: [f32; 2], half: [f32; 2]) -> Item {
    Item { fixed: true, ..body(Form::Rect { half }, center, Area::around(center, half)) }
}
