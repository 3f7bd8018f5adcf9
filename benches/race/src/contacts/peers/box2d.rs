//! Box2D v3's collision-only interface: its dynamic tree and its manifold functions, no solver.

use super::Groups;
use super::convex::vector;
use crate::engine::{Engine, PEER_BATCH, Started, Tally};
use boxdd_sys::ffi::*;
use jostle_scenes::Scene;
use std::ffi::{c_int, c_void};

struct Box2d {
    groups: Groups,
    tree: b2DynamicTree,
    still: b2DynamicTree,
    /// The proxy and body of each leaf of `tree`, in the tree's order of a few frames ago, which keeps queries in cache.
    leaves: Vec<(c_int, u32)>,
    frames: usize,
}

fn aabb(groups: &Groups, i: u32) -> b2AABB {
    let [x0, y0, x1, y1] = groups.bounds(i);
    b2AABB { lowerBound: vector([x0, y0]), upperBound: vector([x1, y1]) }
}

pub fn start(scene: &Scene) -> Started<Scene> {
    let groups = Groups::with_box2d_tests(scene.items());
    // SAFETY: every argument is a plain value or a live tree.
    let plant = |ids: &[u32]| unsafe {
        let mut tree = b2DynamicTree_Create(16);
        for &i in ids {
            b2DynamicTree_CreateProxy(&mut tree, aabb(&groups, i), groups.layers(i)[0], i.into());
        }
        b2DynamicTree_Rebuild(&mut tree, true);
        tree
    };
    let [tree, still] = [&groups.indexed, &groups.still].map(|ids| plant(ids));
    Some(Box::new(Box2d { groups, tree, still, leaves: Vec::new(), frames: 0 }))
}

/// Visits the proxy and body of each leaf that overlaps `bounds` and is on a layer in `mask`.
fn query<F: FnMut(c_int, u32)>(tree: &b2DynamicTree, bounds: b2AABB, mask: u64, mut visit: F) {
    unsafe extern "C" fn call<F: FnMut(c_int, u32)>(proxy: c_int, body: u64, visit: *mut c_void) -> bool {
        // SAFETY: `query` passes its own live closure.
        unsafe { (*visit.cast::<F>())(proxy, body as u32) };
        true
    }
    // SAFETY: the tree and the closure outlive the call.
    unsafe { b2DynamicTree_Query(tree, bounds, mask, Some(call::<F>), (&raw mut visit).cast()) };
}

impl Engine<Scene> for Box2d {
    fn frame(&mut self, scene: &Scene) -> Tally {
        self.groups.update(scene);
        let groups = &self.groups;
        if self.frames.is_multiple_of(PEER_BATCH) {
            let everywhere = b2AABB { lowerBound: vector([f32::MIN; 2]), upperBound: vector([f32::MAX; 2]) };
            self.leaves.clear();
            query(&self.tree, everywhere, !0, |proxy, i| self.leaves.push((proxy, i)));
        }
        self.frames += 1;
        // SAFETY: the proxies belong to this tree. Enlarge, then rebuild, is what Box2D's own step does.
        unsafe {
            for &(proxy, i) in &self.leaves {
                b2DynamicTree_EnlargeProxy(&mut self.tree, proxy, aabb(groups, i));
            }
            b2DynamicTree_Rebuild(&mut self.tree, false);
        }
        let mut tally = groups.read_kept();
        let mut search = |tree: &b2DynamicTree, i: u32, from: u32| {
            query(tree, aabb(groups, i), groups.layers(i)[1], |_, other| {
                if other >= from {
                    groups.meet(i, other, &mut tally);
                }
            });
        };
        for &(_, i) in self.leaves.iter().filter(|_| groups.mutual) {
            search(&self.tree, i, i + 1);
            if !groups.still.is_empty() {
                search(&self.still, i, 0);
            }
        }
        groups.probes.iter().for_each(|&i| search(&self.tree, i, 0));
        tally
    }

    fn foreign_bytes(&self) -> usize {
        // SAFETY: both trees are live.
        unsafe { (b2DynamicTree_GetByteCount(&self.tree) + b2DynamicTree_GetByteCount(&self.still)) as usize }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: each tree is destroyed once.
        unsafe { [&mut self.tree, &mut self.still].into_iter().for_each(|tree| b2DynamicTree_Destroy(tree)) };
    }
}
