//! Debug drawing, with no graphics dependency.
//!
//! [`World::draw`] hands any renderer the outlines, the joints and the contacts, [`outlines`] does so for a shape on its own, and
//! [`World::svg`] writes a picture.
//!
//! ```
//! use jostle::draw::Mark;
//! use jostle::{Body, Shape, World};
//!
//! let mut world = World::new();
//! world.insert(Body::new(Shape::rect([2.0, 2.0])?))?;
//! world.insert(Body::new(Shape::point()).at([0.5, 0.0]))?;
//! world.step(0.0)?;
//!
//! let mut lines = Vec::new();
//! world.draw(|mark| match mark {
//!     Mark::Outline(_body, outline) => lines.extend(outline.lines()),
//!     Mark::Contact(contact) => lines.push([contact.point(), contact.point() + contact.normal()]),
//!     _ => {}
//! });
//! assert_eq!(lines.len(), 4 + 1 + 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod figure;
mod outline;
mod svg;

use jostle_narrow::Pose;

use crate::base::{NO_LAPS, aabb, slot_of};
use crate::bodies::BodyRef;
use crate::contacts::Contact;
use crate::joints::JointRef;
use crate::world::World;
use outline::Tracer;
pub use outline::{Outline, outlines};
pub use svg::Svg;

/// One thing to draw, in world coordinates.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Mark<'a> {
    /// A body's outline. A compound has one for each part, and a tile grid for each tile.
    Outline(BodyRef<'a>, Outline<'a>),
    /// A contact, with its point and normal.
    Contact(Contact),
    /// A joint. A dot at each of its [`points`](JointRef::points), and a line between them, show it.
    Joint(JointRef<'a>),
}

impl World {
    /// Calls `draw` with every enabled body's outline as it now is, in order of id, then with the joints between such
    /// bodies, and then with the latest frame's contacts.
    ///
    /// In a world that wraps, a body is drawn at each of its images that reaches into the range.
    ///
    /// To draw only what is on screen, pass the bodies that a query finds to [`outlines`].
    pub fn draw(&self, mut draw: impl FnMut(Mark<'_>)) {
        let mut tracer = Tracer::default();
        for body in self.bodies().filter(BodyRef::is_enabled) {
            self.each_shown_image(body, |pose| {
                tracer.trace(body.shape(), pose, |outline| draw(Mark::Outline(body, outline)))
            });
        }
        self.shown_joints().map(Mark::Joint).for_each(&mut draw);
        self.frame().contacts().map(Mark::Contact).for_each(draw);
    }

    fn each_shown_image(&self, body: BodyRef<'_>, mut visit: impl FnMut(Pose)) {
        let slot = slot_of(body.id());
        let [min, max] = self.scene.wrap().ends();
        let visit_if_shown = |laps, image: Pose| {
            let bounds = self.scene.bounds_at(slot, image.position());
            // A floor as long as the period ends just where its next image begins.
            let is_inside = || aabb::overlap(bounds, self.scene.wrap().interior());
            if is_inside() || (laps == NO_LAPS && aabb::overlap(bounds, [min.x, min.y, max.x, max.y])) {
                visit(image);
            }
        };
        self.scene.each_image(slot, body.pose(), || [min.x, min.y, max.x, max.y], visit_if_shown);
    }

    fn shown_joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        let is_enabled = |id| self.body(id).is_some_and(|body| body.is_enabled());
        self.joints().filter(move |joint| is_enabled(joint.a()) && is_enabled(joint.b()))
    }

    /// Returns a picture of the bodies, the joints and the latest frame's contacts, which formats as an SVG document.
    pub fn svg(&self) -> Svg<'_> {
        Svg::new(self)
    }
}
