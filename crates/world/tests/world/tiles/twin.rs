//! A world with a tile grid gives the bits of its twin, which has a compound of the same tiles.

use jostle::{Body, BodyId, CastHit, Mover, Pose, Ray, Shape, ShapeView, Tiles, Vec2, World};

use super::DT;
use crate::any::Any;

const SIZE: [u32; 2] = [40, 36];
/// The cells in play start here, and span four chunks.
const CORNER: u32 = 24;
const SPAN: usize = 12;

fn palette(scale: f32) -> Vec<Shape> {
    let shapes = [
        Shape::rect([1.0, 1.0]),
        Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]),
        Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [0.0, 0.5], [0.0, 0.0], [-0.5, 0.0]]),
        Shape::circle(0.5),
        Shape::polyline([[-0.5, 0.0], [0.0, 0.25], [0.5, 0.0]]),
        Shape::compound([(Shape::rect([1.0, 0.5]).unwrap(), Pose::new([0.0, -0.25], 0.0))]),
    ];
    shapes.into_iter().map(|shape| shape.unwrap().scaled([scale; 2]).unwrap()).collect()
}

/// The level has the same id in both worlds, and so has every other body.
struct Twins {
    grid: World,
    compound: World,
    level: BodyId,
    /// The cell of each part of the compound.
    cells: Vec<u32>,
}

impl Twins {
    fn new(any: &mut Any) -> Self {
        let tiles = Tiles::new([any.scale; 2], SIZE, palette(any.scale)).unwrap();
        let middle = Vec2::splat((CORNER as f32 + SPAN as f32 / 2.0) * any.scale);
        let angle = any.angle();
        let body = Body::new(Shape::tiles(tiles)).at(any.center - Pose::new(Vec2::ZERO, angle).transform_point(middle));
        let body = match any.below(4) {
            0 => body.with_velocity(any.vector(1.0)),
            1 => body.fixed().with_one_way(Vec2::Y),
            _ => body.fixed(),
        };
        let mut grid = World::builder().gravity([0.0, -10.0 * any.scale]).build().unwrap();
        let level = grid.insert(body.with_angle(angle)).unwrap();
        Self { compound: grid.clone(), grid, level, cells: Vec::new() }
    }

    fn edit(&mut self, any: &mut Any, count: usize) {
        for _ in 0..count {
            let cell = [(); 2].map(|()| CORNER + any.below(SPAN) as u32);
            let tile = if any.one_in(3) { any.below(6) as u16 } else { 0 };
            let is_filled = any.below(SPAN + 2) as u32 >= cell[1] - CORNER + 2;
            self.grid.set_tile(self.level, cell, is_filled.then_some(tile)).unwrap();
        }
        self.copy_edits();
    }

    /// Turns blocks into slopes and slopes into blocks, which renumbers none of the compound's parts.
    fn swap_tiles(&mut self, any: &mut Any) {
        let level = self.grid.body(self.level).unwrap();
        let ShapeView::Tiles { tiles } = level.shape().view() else { panic!("{level:?}") };
        for (cell, tile) in Vec::from_iter(tiles.iter().filter(|&(_, tile)| tile < 2 && any.one_in(3))) {
            self.grid.set_tile(self.level, cell, Some(1 - tile)).unwrap();
        }
        self.copy_edits();
    }

    fn copy_edits(&mut self) {
        let level = self.grid.body(self.level).unwrap();
        let ShapeView::Tiles { tiles } = level.shape().view() else { panic!("{level:?}") };
        let part = |(cell, tile)| (tiles.palette()[usize::from(tile)].clone(), Pose::new(tiles.center(cell), 0.0));
        self.compound.set_shape(self.level, Shape::compound(tiles.iter().map(part)).unwrap()).unwrap();
        self.cells = tiles.iter().map(|([column, row], _)| row * SIZE[0] + column).collect();
    }

    /// Makes the same calls on both, given a way to name a body's part, and returns the answer that they agree on.
    #[track_caller]
    fn agree<T>(&mut self, calls: impl Fn(&mut World, &dyn Fn(BodyId, u32) -> u32) -> T) -> T
    where
        T: PartialEq + std::fmt::Debug,
    {
        let cell = |body, part: u32| if body == self.level { self.cells[part as usize] } else { part };
        let expected = calls(&mut self.compound, &cell);
        assert_eq!(calls(&mut self.grid, &|_, part| part), expected);
        self.grid.validate();
        expected
    }

    /// Returns how many rays and casts hit the level.
    fn ask(&mut self, any: &mut Any) -> usize {
        let shape = any.shape();
        let pose = any.pose();
        let way = any.vector(10.0);
        let ray = Ray::between(pose.position(), pose.position() + way).unwrap();
        let is_solid = any.one_in(2);
        let (hits, ..) = self.agree(|world, part| {
            let query = if is_solid { world.query().solid() } else { world.query() };
            let row = |hit: CastHit| {
                (
                    hit.body(),
                    part(hit.body(), hit.part()),
                    hit.distance(),
                    hit.point(),
                    hit.normal(),
                    hit.started_inside(),
                )
            };
            let firsts = query.ray(ray).into_iter().chain(query.cast(&shape, pose, way));
            let hits: Vec<_> =
                firsts.chain(query.ray_all(ray)).chain(query.cast_all(&shape, pose, way)).map(row).collect();
            let ids = [query.at_point(pose.position()), query.overlapping(&shape, pose)].map(Vec::from_iter);
            (hits, ids, Vec::from_iter(query.nearest(pose.position(), 3)))
        });
        hits.iter().filter(|hit| hit.0 == self.level).count()
    }

    /// Returns how many contacts, swept hits and impulses the level has.
    fn step(&mut self) -> [usize; 3] {
        let (contacts, hits, impulses, ..) = self.agree(|world, part| {
            let frame = world.step(DT).unwrap();
            let contact = |it: jostle::Contact| {
                (it.a(), it.b(), part(it.a(), it.parts()[0]), it.parts()[1], it.normal(), it.depth(), it.point())
            };
            let hit = |it: jostle::SweptHit| {
                (it.target(), it.body(), part(it.target(), it.part()), it.fraction(), it.point(), it.normal())
            };
            (
                Vec::from_iter(frame.contacts().map(contact)),
                Vec::from_iter(frame.hits().map(hit)),
                Vec::from_iter(frame.impulses().map(|it| (it.a(), it.b(), it.impulse(), it.point()))),
                Vec::from_iter(frame.began().map(contact)),
                Vec::from_iter(frame.ended()),
                Vec::from_iter(world.bodies().map(|body| (body.pose(), body.velocity(), body.spin()))),
            )
        });
        [
            contacts.iter().filter(|it| it.0 == self.level).count(),
            hits.iter().filter(|it| it.0 == self.level).count(),
            impulses.iter().filter(|it| it.0 == self.level).count(),
        ]
    }

    /// Returns how many surfaces the move met.
    fn slide(&mut self, any: &mut Any, id: BodyId) -> usize {
        let mover = Mover::new(Vec2::Y).with_step_height(0.3 * any.scale).with_snap(0.2 * any.scale);
        let mover = mover.with_carry(any.one_in(2));
        let way = any.vector(1.0) - Vec2::Y * 0.2 * any.scale;
        let (hits, ..) = self.agree(|world, part| {
            let slide = world.move_and_slide(id, way, &mover).unwrap();
            let hits =
                slide.hits().iter().map(|hit| (hit.body(), part(hit.body(), hit.part()), hit.point(), hit.normal()));
            (Vec::from_iter(hits), slide.position(), slide.floor_body(), slide.floor_normal())
        });
        hits.len()
    }

    fn insert(&mut self, body: Body) -> BodyId {
        self.agree(|world, _| world.insert(body.clone()).unwrap())
    }
}

fn thick_shape(any: &mut Any) -> Shape {
    let shapes = [Shape::rect([0.75, 1.5]), Shape::circle(0.375), Shape::capsule([0.0, -0.25], [0.0, 0.25], 0.375)];
    shapes[any.below(3)].as_ref().unwrap().scaled([any.scale; 2]).unwrap()
}

#[test]
fn a_grid_answers_as_a_compound_of_its_tiles_through_edits() {
    let rounds = std::env::var("JOSTLE_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    let mut counts = [0; 5];
    for seed in 0..24 * rounds {
        let any = &mut Any::new(seed, 6.0);
        let mut twins = Twins::new(any);
        twins.edit(any, 150);
        let movers = [(); 3].map(|()| twins.insert(Body::new(thick_shape(any)).at(any.point())));
        for _ in 0..3 {
            twins.insert(Body::new(any.shape()).at(any.point()).sensor());
        }
        for _ in 0..4 {
            // An edit renumbers a compound's parts, and so spoils the loads that the solver remembers of a body.
            let visitors = [0, 1, 2, 3, 4, 5].map(|nth| {
                let body = Body::new(thick_shape(any)).at(any.point());
                let body = if nth < 2 { body } else { [Body::dynamic, Body::rigid][nth / 2 % 2](body, 1.0) };
                let body = if nth % 2 == 0 { body.swept().with_velocity(any.vector(60.0)) } else { body };
                twins.insert(body)
            });
            for tick in 0..25 {
                if tick == 18 {
                    twins.swap_tiles(any);
                }
                counts[0] += twins.ask(any);
                counts[1] += movers.map(|id| twins.slide(any, id)).iter().sum::<usize>();
                counts[2..].iter_mut().zip(twins.step()).for_each(|(count, more)| *count += more);
            }
            twins.agree(|world, _| visitors.map(|id| world.remove(id).is_some()));
            twins.edit(any, 20);
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
