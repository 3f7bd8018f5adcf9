//! A world as an SVG document.
//!
//! Every number written is in pixels, since viewers lose precision on huge or tiny coordinates.

use std::fmt::{self, Formatter};

use glam::Vec2;
use jostle_narrow::Pose;

use super::figure::{Figure, Placement, direction, each_figure};
use crate::bodies::BodyRef;
use crate::contacts::Contact;
use crate::world::World;

/// The picture's longer side in pixels, which fits a laptop's screen.
const DEFAULT_PIXELS: u32 = 1000;
/// The share of the bodies' extent that is left free on each side, so that no outline is cut off.
const MARGIN: f64 = 0.02;
/// The radius of a dot and the length of a normal, in pixels: just enough to see.
const DOT: f64 = 2.0;
const NORMAL: f64 = 10.0;

const STYLE: &str = "\
g { fill-opacity: 0.25; stroke-width: 1; stroke-linejoin: round; stroke-linecap: round }
.fixed { fill: #555; stroke: #555 }
.free { fill: #1f6fd0; stroke: #1f6fd0 }
.dynamic { fill: #17803d; stroke: #17803d }
.sensor { fill: #c77700; stroke: #c77700; stroke-dasharray: 4 3 }
.joint { fill: #7a3fc4; stroke: #7a3fc4 }
.contact { fill: #d9182b; stroke: #d9182b }
polyline { fill: none }";

/// A picture of a world, from [`World::svg`]. Formatting it writes an SVG document.
///
/// Fixed bodies are grey, dynamic ones green, sensors amber and the rest blue. A contact is a red dot with its normal.
/// A joint is a violet dot at each of its points, and a line between them.
///
/// ```no_run
/// # let world = jostle::World::new();
/// std::fs::write("world.svg", world.svg().y_down().to_string())?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a picture does nothing until it is formatted"]
pub struct Svg<'a> {
    world: &'a World,
    y_down: bool,
    pixels: u32,
    view: Option<[Vec2; 2]>,
}

impl<'a> Svg<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Self { world, y_down: false, pixels: DEFAULT_PIXELS, view: None }
    }

    /// Draws +y downward, as on a screen. Otherwise it points up.
    pub fn y_down(self) -> Self {
        Self { y_down: true, ..self }
    }

    /// Sets the picture's longer side in pixels, which is 1000 by default and at least 1.
    pub fn pixels(self, longer_side: u32) -> Self {
        Self { pixels: longer_side.max(1), ..self }
    }

    /// Shows only the box between two opposite corners, instead of every body or the range that wraps. One that is not finite shows nothing.
    pub fn view(self, corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        Self { view: Some([corner.into(), opposite.into()]), ..self }
    }

    fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.world.bodies().filter(BodyRef::is_enabled)
    }

    /// Returns the corners of what is shown.
    fn region(&self) -> Option<[Vec2; 2]> {
        match self.view {
            Some([a, b]) => (a.is_finite() && b.is_finite()).then(|| [a.min(b), a.max(b)]),
            None => {
                let boxes = self.bodies().filter_map(|body| corners(body, body.pose()));
                let [min, max] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
                let [from, to] = self.world.scene.wrap().ends();
                Some([Vec2::select(from.is_finite_mask(), from, min), Vec2::select(to.is_finite_mask(), to, max)])
            }
        }
    }
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let region = self.region();
        let canvas = Canvas::new(region.unwrap_or_default(), self);
        let [width, height] = canvas.size;
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}""#)?;
        writeln!(out, " viewBox=\"0 0 {width} {height}\">\n<style>\n{STYLE}\n</style>")?;
        writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        if let Some([min, max]) = region {
            let shows = |[low, high]: [Vec2; 2]| low.cmple(max).all() && high.cmpge(min).all();
            for body in self.bodies() {
                let mut written = Ok(());
                self.world.each_shown_image(body, |pose| {
                    if corners(body, pose).is_some_and(shows) {
                        written = written.and_then(|()| canvas.body(out, body, pose));
                    }
                });
                written?;
            }
            for points @ [a, b] in self.world.shown_joints().map(|joint| joint.points()) {
                if shows([a.min(b), a.max(b)]) {
                    canvas.joint(out, points)?;
                }
            }
            for contact in self.world.frame().contacts().filter(|contact| shows([contact.point(); 2])) {
                canvas.contact(out, contact)?;
            }
        }
        writeln!(out, "</svg>")
    }
}

fn corners(body: BodyRef<'_>, pose: Pose) -> Option<[Vec2; 2]> {
    body.shape().bounds(pose).map(|bounds| [bounds.min(), bounds.max()])
}

/// A number of pixels, written to a hundredth.
#[derive(Clone, Copy)]
struct Pixels(f64);

impl fmt::Display for Pixels {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Adding 0 turns -0 into 0.
        write!(out, "{}", libm::round(self.0 * 100.0) / 100.0 + 0.0)
    }
}

/// Maps the world to pixels.
struct Canvas {
    center: [f64; 2],
    /// Pixels per unit along each axis, negative where the axis is mirrored.
    scale: [f64; 2],
    size: [f64; 2],
}

impl Canvas {
    fn new([min, max]: [Vec2; 2], svg: &Svg<'_>) -> Self {
        let [min, max] = [min, max].map(|corner| corner.to_array().map(f64::from));
        let extent = [max[0] - min[0], max[1] - min[1]];
        let (pixels, longest) = (f64::from(svg.pixels), extent[0].max(extent[1]));
        let margins = if svg.view.is_some() { 0.0 } else { 2.0 * MARGIN * longest };
        // A lone point looks the same at any scale.
        let scale = if longest > 0.0 { pixels / (longest + margins) } else { 1.0 };
        let side = |extent: f64| if longest > 0.0 { libm::round((extent + margins) * scale).max(1.0) } else { pixels };
        Self {
            center: [0, 1].map(|axis| (min[axis] + max[axis]) / 2.0),
            scale: [scale, if svg.y_down { scale } else { -scale }],
            size: extent.map(side),
        }
    }

    /// Adds the offset in `f64`, so that a small body far from the origin keeps its form.
    fn at(&self, origin: Vec2, offset: Vec2) -> [Pixels; 2] {
        [0, 1].map(|axis| {
            let from_center = f64::from(origin[axis]) - self.center[axis] + f64::from(offset[axis]);
            Pixels(from_center * self.scale[axis] + self.size[axis] / 2.0)
        })
    }

    fn body(&self, out: &mut Formatter<'_>, body: BodyRef<'_>, pose: Pose) -> fmt::Result {
        let kinds = [(body.is_sensor(), "sensor"), (body.is_fixed(), "fixed"), (body.is_dynamic(), "dynamic")];
        let class = kinds.into_iter().find_map(|(is, class)| is.then_some(class)).unwrap_or("free");
        let mut written = write!(out, r#"<g class="{class}" data-tag="{}">"#, body.tag());
        let turned = Placement { position: Vec2::ZERO, rotation: pose.rotation() };
        each_figure(body.shape(), turned, &mut |figure, placement| {
            written =
                written.and_then(|()| self.figure(out, figure, |at| self.at(pose.position(), placement.point(at))));
        });
        written.and_then(|()| writeln!(out, "</g>"))
    }

    fn figure(&self, out: &mut Formatter<'_>, figure: Figure<'_>, at: impl Fn(Vec2) -> [Pixels; 2]) -> fmt::Result {
        match figure {
            Figure::Round { a, b, radius } if a == b => circle(out, at(a), f64::from(radius) * self.scale[0]),
            Figure::Round { a, b, radius } => {
                // Mirrored with the picture, so that each arc turns the same way on screen.
                let (along, r) = (direction(a, b) * radius, Pixels(f64::from(radius) * self.scale[0]));
                let side = if self.scale[1] > 0.0 { along.perp() } else { -along.perp() };
                for (command, center, along, side) in [(r#"<path d="M"#, b, along, side), (" L", a, -along, -side)] {
                    let [x, y] = at(center - side);
                    write!(out, "{command}{x},{y}")?;
                    // In quarters: the center of a half circle between rounded ends would be far off.
                    for [x, y] in [at(center + along), at(center + side)] {
                        write!(out, " A{r},{r} 0 0 1 {x},{y}")?;
                    }
                }
                write!(out, r#" Z"/>"#)
            }
            Figure::Path { points, .. } if points.iter().all(|point| *point == points[0]) => {
                circle(out, at(points[0]), DOT)
            }
            Figure::Path { points, closed } => {
                write!(out, r#"<{} points=""#, if closed { "polygon" } else { "polyline" })?;
                for (index, [x, y]) in points.iter().copied().map(at).enumerate() {
                    write!(out, "{}{x},{y}", if index == 0 { "" } else { " " })?;
                }
                write!(out, r#""/>"#)
            }
        }
    }

    fn joint(&self, out: &mut Formatter<'_>, points: [Vec2; 2]) -> fmt::Result {
        let ends @ [[x, y], [to_x, to_y]] = points.map(|point| self.at(point, Vec2::ZERO));
        write!(out, r#"<g class="joint">"#)?;
        ends.into_iter().try_for_each(|end| circle(out, end, DOT))?;
        writeln!(out, r#"<polyline points="{x},{y} {to_x},{to_y}"/></g>"#)
    }

    fn contact(&self, out: &mut Formatter<'_>, contact: Contact) -> fmt::Result {
        let point @ [x, y] = self.at(contact.point(), Vec2::ZERO);
        let [to_x, to_y] = [0, 1]
            .map(|axis| Pixels(point[axis].0 + f64::from(contact.normal()[axis]) * NORMAL.copysign(self.scale[axis])));
        write!(out, r#"<g class="contact">"#)?;
        circle(out, point, DOT)?;
        writeln!(out, r#"<polyline points="{x},{y} {to_x},{to_y}"/></g>"#)
    }
}

fn circle(out: &mut Formatter<'_>, [x, y]: [Pixels; 2], radius: f64) -> fmt::Result {
    write!(out, r#"<circle cx="{x}" cy="{y}" r="{}"/>"#, Pixels(radius))
}
