//! What a user would pick instead, each used the way a careful user would use it.

mod box2d;
mod broccoli;
pub mod convex;
mod flatbush;
mod grids;
mod groups;
mod obvhs;
pub mod parry;
pub mod rapier;
pub mod solid;

use crate::engine::{Entry, PEER_BATCH, Slack};
use groups::Groups;
use jostle_scenes::{Kind, Scene};
use parry::Upkeep;

/// Rapier reuses a manifold while its bodies move little, so its depths lag.
const RAPIER_SLACK: Slack = Slack { sum: 1.0, ..Slack::ROUNDING };

/// Frames between a tree's rebuilds where bodies move a tenth as fast as usual.
const SLOW_BATCH: usize = 10 * PEER_BATCH;

/// The likeliest to be fastest come first, so that the slow ones retire early.
pub fn entries() -> Vec<Entry<Scene>> {
    vec![
        Entry::new("obvhs", |scene| obvhs::start(scene, PEER_BATCH)),
        Entry { batch: SLOW_BATCH, ..Entry::new("obvhs", |scene| obvhs::start(scene, SLOW_BATCH)) },
        Entry::new("obvhs", |scene| obvhs::start(scene, 1)),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::Refit(PEER_BATCH))),
        Entry { batch: SLOW_BATCH, ..Entry::new("parry", |scene| parry::start(scene, Upkeep::Refit(SLOW_BATCH))) },
        Entry::new("parry", |scene| parry::start(scene, Upkeep::Rebuild)),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::Reinsert)),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::ReinsertOnly)),
        Entry::new("broccoli", broccoli::start),
        Entry::new("flatbush", flatbush::start),
        Entry::new("flat_spatial", grids::flat_spatial),
        Entry { slack: Slack::CLIPPED, ..Entry::new("box2d", box2d::start) },
        Entry { slack: RAPIER_SLACK, ..Entry::new("rapier", rapier::start) },
        Entry::new("hand-grid", grids::by_hand),
    ]
}

/// Returns whether a tree that is rebuilt so seldom, and only refitted between, can be the fastest on the scene.
fn suits_period(scene: &Scene, period: usize) -> bool {
    match scene.kind() {
        Kind::Erratic | Kind::Churn | Kind::Teleports => period == 1,
        Kind::Jitter | Kind::Slow => period >= PEER_BATCH,
        _ => period == PEER_BATCH,
    }
}

/// # Panics
/// If Box2D was built with its assertions, which would slow it.
pub fn require_fast_box2d() {
    let fast = option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG"));
    assert!(fast, "Box2D was built with assertions: build from benches/race, or add -DNDEBUG to CFLAGS");
}
