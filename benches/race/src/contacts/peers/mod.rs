//! What a user would pick instead, each used the way a careful user would use it.

pub mod box2d;
mod broccoli;
mod flatbush;
mod grids;
mod groups;
pub mod parry;
pub mod rapier;
pub mod solid;

use crate::engine::{Entry, Slack};
use groups::Groups;
use jostle_scenes::Scene;
use parry::Upkeep;

/// Box2D reports the depths of clipped manifold points.
pub const BOX2D_SLACK: Slack = Slack { sum: 5e-2, ..Slack::ROUNDING };
/// Rapier reuses a manifold while its bodies move little, so its depths lag.
const RAPIER_SLACK: Slack = Slack { sum: 1.0, ..Slack::ROUNDING };

/// `rapier` and `box2d` bring their own narrow phase; the others use [`solid`].
pub fn entries() -> Vec<Entry<Scene>> {
    vec![
        Entry::new("broccoli", broccoli::start),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::Refit)),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::Rebuild)),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::Reinsert)),
        Entry::new("parry", |scene| parry::start(scene, Upkeep::ReinsertOnly)),
        Entry::new("flatbush", flatbush::start),
        Entry::new("flat_spatial", grids::flat_spatial),
        Entry { slack: BOX2D_SLACK, ..Entry::new("box2d", box2d::start) },
        Entry { slack: RAPIER_SLACK, ..Entry::new("rapier", rapier::start) },
        Entry::new("hand-grid", grids::by_hand),
    ]
}

/// # Panics
/// If Box2D was built with its assertions, which would slow it.
pub fn require_fast_box2d() {
    let fast = option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG"));
    assert!(fast, "Box2D was built with assertions: build from benches/race, or add -DNDEBUG to CFLAGS");
}
