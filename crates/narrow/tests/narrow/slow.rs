//! Slow, plain geometry on a shape's outline as it was given. It shares no code or method with the crate.

use jostle_narrow::{Pose, Shape, ShapeView, Vec2};

use crate::kit::Thing;

pub type Point = [f64; 2];

/// A chain of edges grown by a radius, and filled if it is closed.
pub struct Figure {
    pub edges: Vec<[Point; 2]>,
    pub radius: f64,
    filled: bool,
}

pub fn wide(point: Vec2) -> Point {
    [point.x.into(), point.y.into()]
}

pub fn figures(Thing(shape, pose): &Thing) -> Vec<Figure> {
    figures_at(shape, *pose)
}

fn figures_at(shape: &Shape, pose: Pose) -> Vec<Figure> {
    let chain = |points: &[Vec2], radius: f32, filled: bool| {
        let count = if filled { points.len() } else { points.len() - 1 };
        let edges = (0..count).map(|i| [wide(points[i]), wide(points[(i + 1) % points.len()])]).collect();
        vec![Figure { edges, radius: radius.into(), filled }]
    };
    let mut figures = match shape.view() {
        ShapeView::Point => chain(&[Vec2::ZERO; 2], 0.0, false),
        ShapeView::Circle { radius } => chain(&[Vec2::ZERO; 2], radius, false),
        ShapeView::Rect { size } => {
            chain(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|unit| size * Vec2::from(unit)), 0.0, true)
        }
        ShapeView::Capsule { a, b, radius } => chain(&[a, b], radius, false),
        ShapeView::Segment { a, b } => chain(&[a, b], 0.0, false),
        ShapeView::Polygon { points } => chain(points, 0.0, true),
        ShapeView::Polyline { points } => chain(points, 0.0, false),
        ShapeView::Compound { parts } => parts.iter().flat_map(|(shape, pose)| figures_at(shape, *pose)).collect(),
        other => panic!("no figure for {other:?}"),
    };
    let ([cos, sin], at) = (wide(pose.rotation()), wide(pose.position()));
    for point in figures.iter_mut().flat_map(|figure| figure.edges.iter_mut().flatten()) {
        *point = [at[0] + point[0] * cos - point[1] * sin, at[1] + point[0] * sin + point[1] * cos];
    }
    figures
}

pub fn side([a, b]: [Point; 2], point: Point) -> f64 {
    (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
}

pub fn to_edge(edge @ [a, b]: [Point; 2], point: Point) -> f64 {
    let is_past = |a: Point, b: Point| (point[0] - b[0]) * (b[0] - a[0]) + (point[1] - b[1]) * (b[1] - a[1]) >= 0.0;
    let apart = |a: Point, b: Point| (a[0] - b[0]).hypot(a[1] - b[1]);
    if is_past(a, b) || is_past(b, a) {
        apart(a, point).min(apart(b, point))
    } else {
        side(edge, point).abs() / apart(a, b)
    }
}

fn between_edges(a: [Point; 2], b: [Point; 2]) -> f64 {
    let straddles = |edge, [from, to]: [Point; 2]| side(edge, from) * side(edge, to) < -1e-20;
    let ends = [to_edge(a, b[0]), to_edge(a, b[1]), to_edge(b, a[0]), to_edge(b, a[1])];
    if straddles(a, b) && straddles(b, a) { 0.0 } else { least(ends) }
}

fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

impl Figure {
    fn encloses(&self, point: Point) -> bool {
        let crosses = |edge @ [a, b]: [Point; 2]| {
            (a[1] > point[1]) != (b[1] > point[1]) && (side(edge, point) > 0.0) == (b[1] > a[1])
        };
        self.filled && self.edges.iter().filter(|&&edge| crosses(edge)).count() % 2 == 1
    }
}

/// Returns the signed distance from a point to the nearest or deepest figure.
pub fn to_point(thing: &Thing, point: Vec2) -> f64 {
    least(figures(thing).iter().map(|figure| {
        let distance = least(figure.edges.iter().map(|&edge| to_edge(edge, wide(point))));
        (if figure.encloses(wide(point)) { -distance } else { distance }) - figure.radius
    }))
}

/// Returns the least gap as `a` moves by `by`, or at most 0 if they meet.
pub fn gap_on_path(a: &Thing, by: Vec2, b: &Thing) -> f64 {
    let (figures_a, figures_b, by) = (figures(a), figures(b), wide(by));
    let shifted = |point: Point, sign: f64| [point[0] + by[0] * sign, point[1] + by[1] * sign];
    least(figures_a.iter().flat_map(|a| figures_b.iter().map(move |b| (a, b))).map(|(a, b)| {
        let gaps = a.edges.iter().flat_map(|&edge_a| {
            b.edges.iter().flat_map(move |&edge_b| {
                let paths_a = edge_a.map(|end| between_edges([end, shifted(end, 1.0)], edge_b));
                let paths_b = edge_b.map(|end| between_edges([end, shifted(end, -1.0)], edge_a));
                [between_edges(edge_a, edge_b)].into_iter().chain(paths_a).chain(paths_b)
            })
        });
        let is_within = a.encloses(b.edges[0][0]) || b.encloses(a.edges[0][0]);
        (if is_within { 0.0 } else { least(gaps) }) - a.radius - b.radius
    }))
}

pub fn gap(a: &Thing, b: &Thing) -> f64 {
    gap_on_path(a, Vec2::ZERO, b)
}

/// Returns how deeply two convex things overlap along a direction, from `a` toward `b`.
pub fn depth_along(a: &Thing, b: &Thing, [x, y]: Point) -> f64 {
    let back = |thing: &Thing, sign: f64| {
        least(figures(thing).iter().flat_map(|figure| {
            figure.edges.iter().flatten().map(move |p| sign * (p[0] * x + p[1] * y) / x.hypot(y) - figure.radius)
        }))
    };
    -back(a, -1.0) - back(b, 1.0)
}

/// Returns the depth of two convex things that overlap, by trying every direction that could be the shortest way out.
pub fn depth(a: &Thing, b: &Thing) -> f64 {
    let edges = [a, b].into_iter().flat_map(figures).flat_map(|figure| figure.edges).filter(|[from, to]| from != to);
    let normals = edges.flat_map(|[from, to]| [[to[1] - from[1], from[0] - to[0]], [from[1] - to[1], to[0] - from[0]]]);
    let radii = figures(a)[0].radius + figures(b)[0].radius;
    let gap = gap(a, b);
    if gap + radii > 1e-9 { -gap } else { least(normals.chain([[1.0, 0.0]]).map(|normal| depth_along(a, b, normal))) }
}
