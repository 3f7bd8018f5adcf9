//! `move_and_slide`. Scenes are written in tiles with y up, and a [`Stage`] puts them in other units and places.

mod calls;
mod ground;
mod platforms;
mod pushers;
mod riders;
mod shoving;
mod steps;
mod walls;

use jostle::{Body, BodyId, Mover, Shape, Slide, Vec2, World};

#[derive(Clone, Copy, Debug)]
struct Stage {
    tile: f32,
    origin: Vec2,
    /// -1 if y points down.
    up: f32,
}

const METRES: Stage = Stage { tile: 1.0, origin: Vec2::ZERO, up: 1.0 };
const STAGES: [Stage; 6] = [
    METRES,
    Stage { tile: 16.0, origin: Vec2::new(0.0, 480.0), up: -1.0 },
    Stage { tile: 0.32, origin: Vec2::ZERO, up: 1.0 },
    Stage { tile: 0.32, origin: Vec2::new(-317.3, 95.9), up: -1.0 },
    Stage { tile: 0.32, origin: Vec2::new(5000.1, -3000.7), up: 1.0 },
    Stage { tile: 48.0, origin: Vec2::new(100_000.0, 20_000.0), up: -1.0 },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Figure {
    Box,
    Circle,
    Capsule,
    Hexagon,
}

const FIGURES: [Figure; 4] = [Figure::Box, Figure::Circle, Figure::Capsule, Figure::Hexagon];

impl Figure {
    /// All are 0.8 wide.
    fn half_height(self) -> f32 {
        if self == Self::Capsule { 0.8 } else { 0.4 }
    }
}

fn each_case(mut run: impl FnMut(Stage, Figure)) {
    STAGES.into_iter().for_each(|stage| FIGURES.into_iter().for_each(|figure| run(stage, figure)));
}

impl Stage {
    fn vector(self, [x, y]: [f32; 2]) -> Vec2 {
        Vec2::new(x, y * self.up) * self.tile
    }

    fn point(self, at: [f32; 2]) -> Vec2 {
        self.origin + self.vector(at)
    }

    fn mover(self) -> Mover {
        Mover::new([0.0, self.up])
    }

    fn block(self, [x0, x1]: [f32; 2], [y0, y1]: [f32; 2]) -> Body {
        let shape = Shape::rect(self.vector([x1 - x0, y1 - y0]).abs()).unwrap();
        Body::new(shape).at(self.point([(x0 + x1) / 2.0, (y0 + y1) / 2.0])).fixed()
    }

    fn tile(self, x: i32, y: i32) -> Body {
        self.block([x as f32, x as f32 + 1.0], [y as f32, y as f32 + 1.0])
    }

    fn polygon(self, at: [f32; 2], corners: impl IntoIterator<Item = [f32; 2]>) -> Body {
        Body::new(Shape::polygon(corners.into_iter().map(|at| self.vector(at))).unwrap()).at(self.point(at)).fixed()
    }

    fn polyline(self, points: impl IntoIterator<Item = [f32; 2]>) -> Body {
        Body::new(Shape::polyline(points.into_iter().map(|at| self.vector(at))).unwrap()).at(self.origin).fixed()
    }

    fn shape(self, figure: Figure) -> Shape {
        let hexagon = [[0.4, 0.0], [0.2, 0.4], [-0.2, 0.4], [-0.4, 0.0], [-0.2, -0.4], [0.2, -0.4]];
        match figure {
            Figure::Box => Shape::rect([0.8 * self.tile; 2]),
            Figure::Circle => Shape::circle(0.4 * self.tile),
            Figure::Capsule => Shape::capsule(self.vector([0.0, -0.4]), self.vector([0.0, 0.4]), 0.4 * self.tile),
            Figure::Hexagon => Shape::polygon(hexagon.map(|at| self.vector(at))),
        }
        .unwrap()
    }

    /// Returns a world of `ground`, and a figure with its lowest point at `feet`.
    fn game(self, ground: impl IntoIterator<Item = Body>, figure: Figure, feet: [f32; 2]) -> Game {
        let mut world = World::new();
        let ground = ground.into_iter().map(|body| world.insert(body).unwrap()).collect();
        let body = Body::new(self.shape(figure)).at(self.point([feet[0], feet[1] + figure.half_height()]));
        Game { player: world.insert(body).unwrap(), world, ground, stage: self, figure, mover: self.mover() }
    }
}

struct Game {
    world: World,
    ground: Vec<BodyId>,
    player: BodyId,
    stage: Stage,
    figure: Figure,
    mover: Mover,
}

impl Game {
    fn go(&mut self, by: [f32; 2]) -> Slide {
        self.world.move_and_slide(self.player, self.stage.vector(by), &self.mover).unwrap()
    }

    fn feet(&self) -> Vec2 {
        let at = (self.world.body(self.player).unwrap().position() - self.stage.origin) / self.stage.tile;
        Vec2::new(at.x, at.y * self.stage.up - self.figure.half_height())
    }

    /// Returns one ulp of the position, in tiles.
    fn ulp(&self) -> f32 {
        let furthest = self.world.body(self.player).unwrap().position().abs().max_element();
        (furthest.next_up() - furthest) / self.stage.tile
    }

    /// Returns the default skin, in tiles.
    fn skin(&self) -> f32 {
        (0.8f32 / 256.0).max(4.0 * self.ulp())
    }

    fn stands_at(&self, height: f32) -> bool {
        (0.25..1.5).contains(&((self.feet().y - height) / self.skin()))
    }

    fn overlaps_anything(&self) -> bool {
        let player = self.world.body(self.player).unwrap();
        let ground = self.ground.iter().map(|&id| self.world.body(id).unwrap());
        ground
            .into_iter()
            .any(|body| jostle::narrow::overlaps(player.shape(), player.pose(), body.shape(), body.pose()))
    }
}

impl std::fmt::Display for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?} with feet at {} on {:?}", self.figure, self.feet(), self.stage)
    }
}
