//! Box2D v3's collision-only interface: its dynamic tree and its manifold functions, no solver.

use super::{Groups, require_fast_box2d};
use crate::engine::{Engine, Started, Tally};
use boxdd_sys::ffi::*;
use jostle_scenes::{Form, Item, Scene};
use std::ffi::{c_int, c_void};

enum Shape {
    Circle(b2Circle),
    Polygon(b2Polygon),
}

struct Box2d {
    groups: Groups,
    shapes: Vec<Shape>,
    tree: b2DynamicTree,
    fixed: b2DynamicTree,
    proxies: Vec<c_int>,
    found: Vec<u32>,
}

fn aabb(groups: &Groups, i: u32) -> b2AABB {
    let [x0, y0, x1, y1] = groups.solid(i).bounds();
    b2AABB { lowerBound: b2Vec2 { x: x0, y: y0 }, upperBound: b2Vec2 { x: x1, y: y1 } }
}

pub fn start(scene: &Scene) -> Started<Scene> {
    require_fast_box2d();
    let groups = Groups::new(scene.items());
    // SAFETY: every argument is a plain value or a live tree.
    unsafe {
        let shape = |item: &Item| match item.form {
            Form::Circle { radius } => Shape::Circle(b2Circle { center: b2Vec2 { x: 0.0, y: 0.0 }, radius }),
            Form::Rect { half } => Shape::Polygon(b2MakeBox(half[0], half[1])),
        };
        let plant = |ids: &[u32]| {
            let mut tree = b2DynamicTree_Create(16);
            let proxies: Vec<c_int> = ids
                .iter()
                .map(|&i| b2DynamicTree_CreateProxy(&mut tree, aabb(&groups, i), groups.layers(i)[0], i.into()))
                .collect();
            b2DynamicTree_Rebuild(&mut tree, true);
            (tree, proxies)
        };
        let ((tree, proxies), (fixed, _)) = (plant(&groups.indexed), plant(&groups.fixed));
        Some(Box::new(Box2d {
            shapes: scene.items().iter().map(shape).collect(),
            groups,
            tree,
            fixed,
            proxies,
            found: Vec::new(),
        }))
    }
}

unsafe extern "C" fn collect(_: c_int, id: u64, found: *mut c_void) -> bool {
    // SAFETY: `query` passes its own live `Vec<u32>`.
    unsafe { (*found.cast::<Vec<u32>>()).push(id as u32) };
    true
}

/// A position, and the cosine and sine of an angle.
type Pose = ([f32; 2], [f32; 2]);

/// Returns the second pose as seen from the first.
#[inline]
pub fn relative((from, [cos_a, sin_a]): Pose, (to, [cos_b, sin_b]): Pose) -> b2Transform {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    b2Transform {
        p: b2Vec2 { x: cos_a * x + sin_a * y, y: cos_a * y - sin_a * x },
        q: b2Rot { c: cos_a * cos_b + sin_a * sin_b, s: cos_a * sin_b - sin_a * cos_b },
    }
}

#[inline]
pub fn tally_deepest(manifold: &b2LocalManifold, tally: &mut Tally) {
    let gap = manifold.points[..manifold.pointCount as usize].iter().map(|p| p.separation).fold(0.0, f32::min);
    if gap < 0.0 {
        tally.add(-gap);
    }
}

impl Box2d {
    fn query(&self, tree: &b2DynamicTree, i: u32, found: &mut Vec<u32>) {
        let [_, mask] = self.groups.layers(i);
        // SAFETY: the tree and `found` outlive the call.
        unsafe { b2DynamicTree_Query(tree, aabb(&self.groups, i), mask, Some(collect), (&raw mut *found).cast()) };
    }

    fn collide(&self, a: u32, b: u32, tally: &mut Tally) {
        let (shape_a, shape_b) = (&self.shapes[a as usize], &self.shapes[b as usize]);
        let [pose_a, pose_b] = [a, b].map(|i| self.groups.solid(i)).map(|solid| (solid.position, solid.axis));
        let relative = relative(pose_a, pose_b);
        // SAFETY: both shapes outlive the call.
        let manifold = unsafe {
            match (shape_a, shape_b) {
                (Shape::Circle(a), Shape::Circle(b)) => b2CollideCircles(a, b, relative),
                (Shape::Polygon(a), Shape::Circle(b)) => b2CollidePolygonAndCircle(a, b, relative),
                (Shape::Polygon(a), Shape::Polygon(b)) => b2CollidePolygons(a, b, relative),
                (Shape::Circle(_), Shape::Polygon(_)) => return self.collide(b, a, tally),
            }
        };
        tally_deepest(&manifold, tally);
    }
}

impl Engine<Scene> for Box2d {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let groups = &self.groups;
        // SAFETY: the proxies belong to this tree. Enlarge, then rebuild, is what Box2D's own step does.
        unsafe {
            for at in groups.restless.iter().map(|&at| at as usize) {
                b2DynamicTree_EnlargeProxy(&mut self.tree, self.proxies[at], aabb(groups, groups.indexed[at]));
            }
            b2DynamicTree_Rebuild(&mut self.tree, false);
        }
        let (mut tally, mut found) = (Tally::default(), std::mem::take(&mut self.found));
        for &i in if groups.mutual { &groups.indexed } else { &groups.probes } {
            self.query(&self.tree, i, &mut found);
            found.retain(|&other| other > i || !groups.mutual);
            if !groups.fixed.is_empty() {
                self.query(&self.fixed, i, &mut found);
            }
            found
                .drain(..)
                .filter(|&other| groups.counts(i, other))
                .for_each(|other| self.collide(i, other, &mut tally));
        }
        self.found = found;
        tally
    }

    fn foreign_bytes(&self) -> usize {
        // SAFETY: both trees are live.
        unsafe { (b2DynamicTree_GetByteCount(&self.tree) + b2DynamicTree_GetByteCount(&self.fixed)) as usize }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: each tree is destroyed once.
        unsafe { [&mut self.tree, &mut self.fixed].into_iter().for_each(|tree| b2DynamicTree_Destroy(tree)) };
    }
}
