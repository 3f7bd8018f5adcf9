//! Worlds that wrap, and moving the origin.

use glam::Vec2;
use jostle_narrow::internal::offset;

use super::World;
use crate::base::error::{check_vector, within_range};
use crate::base::{Error, Wrap};
use crate::joints::JointKind;

impl World {
    /// Returns the `(min, max)` between which x wraps, if it does.
    pub fn wrap_x(&self) -> Option<(f32, f32)> {
        self.scene.wrap().ranges()[0].map(Into::into)
    }

    /// Returns the `(min, max)` between which y wraps, if it does.
    pub fn wrap_y(&self) -> Option<(f32, f32)> {
        self.scene.wrap().ranges()[1].map(Into::into)
    }

    /// Has x [wrap](crate::WorldBuilder::wrap_x) between `(min, max)`, or with `None` opens it.
    ///
    /// A new range teleports every body into it: sleepers wake, riders leave their floors, and a joint across the old edge
    /// is pulled open. It is refused if the period shrinks below the width of any body.
    pub fn set_wrap_x(&mut self, range: Option<(f32, f32)>) -> Result<(), Error> {
        self.set_wrap([range.map(Into::into), self.scene.wrap().ranges()[1]])
    }

    /// Is [`set_wrap_x`](Self::set_wrap_x) for y.
    pub fn set_wrap_y(&mut self, range: Option<(f32, f32)>) -> Result<(), Error> {
        self.set_wrap([self.scene.wrap().ranges()[0], range.map(Into::into)])
    }

    /// Returns the shortest vector from one point to another, which in a world that wraps may lead across an edge.
    ///
    /// ```
    /// let world = jostle::World::builder().wrap_x(0.0, 100.0).build()?;
    /// assert_eq!(world.offset([99.0, 0.0], [2.0, 70.0]).to_array(), [3.0, 70.0]);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn offset(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Vec2 {
        self.scene.wrap().shortest(offset(from.into(), to.into())).as_vec2()
    }

    /// Moves the origin to the point `by`, so that `by` is subtracted from every position.
    ///
    /// It makes no path and wakes nothing, and joints, riders and paths under way go on as they were. Positions are
    /// rounded anew, so only a pair within an ulp of touching can begin or end. Frames already made keep their points,
    /// and an axis that wraps keeps its range.
    ///
    /// It is refused if `by`, or any position that it leads to, is NaN or beyond 1e9.
    ///
    /// ```
    /// # use jostle::{Body, Shape, World};
    /// let mut world = World::new();
    /// let ship = world.insert(Body::new(Shape::circle(1.0)?).at([50_002.0, 0.0]))?;
    /// world.shift_origin([50_000.0, 0.0])?;
    /// assert_eq!(world.body(ship).unwrap().position().x, 2.0);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn shift_origin(&mut self, by: impl Into<Vec2>) -> Result<(), Error> {
        let by = check_vector("shift", by.into())?;
        let wrap = *self.scene.wrap();
        let shifted = |point: Vec2| wrap.bring_exact(offset(by, point));
        let targets = self.joints().filter_map(|joint| joint.target());
        for point in self.bodies().map(|body| body.position()).chain(targets) {
            check_vector("a position after the shift", shifted(point))?;
        }
        if by == Vec2::ZERO {
            return Ok(());
        }
        // Where a body used to be may lie beyond where it can be.
        let shifted = |point: Vec2| within_range(shifted(point).into());
        self.scene.map_positions(shifted);
        self.cache.movers.map_positions(shifted);
        self.map_targets(shifted);
        Ok(())
    }

    fn map_targets(&mut self, map: impl Fn(Vec2) -> Vec2) {
        for joint in self.joints.iter_mut().filter(|joint| joint.kind == JointKind::Target) {
            joint.anchors[0] = map(joint.anchors[0]);
        }
    }

    fn set_wrap(&mut self, ranges: [Option<[f32; 2]>; 2]) -> Result<(), Error> {
        let wrap = Wrap::new(ranges)?;
        if wrap == *self.scene.wrap() {
            return Ok(());
        }
        // A body that has turned past the old period must not forbid a longer one.
        let shrinks = wrap.span().cmplt(self.scene.wrap().span());
        let shorter = Wrap::new([0, 1].map(|axis| ranges[axis].filter(|_| shrinks.test(axis))))?;
        self.bodies().try_for_each(|body| shorter.check_fit(body.shape(), body.angle()))?;
        self.map_targets(|target| wrap.bring(target));
        self.scene.set_wrap(wrap);
        self.cache.movers = Default::default();
        Ok(())
    }
}
