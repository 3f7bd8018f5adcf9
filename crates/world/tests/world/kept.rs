//! The kept pair list and the still index never change a frame, however the motion changes under them.

use jostle::internal::{Work, measure, vector_widths};
use jostle::{Body, BodyId, Error, Shape, Vec2, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Row, check_frame, circle, double_loop, rect, sorted_loop};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Straight,
    Slow,
    Steered,
    Jitter,
    Spinning,
    Erratic,
    Frozen,
    /// One body in eight moves.
    Calm,
}
use Motion::*;

struct Swarm {
    world: World,
    /// Each body and its velocity, in lengths a step.
    bodies: Vec<(BodyId, Vec2)>,
    rng: Pcg32,
    side: f32,
    middle: Vec2,
    /// Whether there are layers, fixed bodies and shapes that are not round.
    is_varied: bool,
    /// The share of the bodies that are very long.
    planks: f64,
    before: Vec<Row>,
}

impl Swarm {
    fn new(seed: u64, count: usize, planks: f64) -> Self {
        let widths = vector_widths();
        let world = World::builder().vector_width(widths[seed as usize % widths.len()]).build().unwrap();
        let mut swarm = Self {
            world,
            bodies: Vec::new(),
            rng: Pcg32::seed_from_u64(seed),
            side: (count as f32 * [2.0, 0.8, 5.0][seed as usize % 3]).sqrt(),
            middle: Vec2::new(1.0, -0.7) * [0.0, 0.0, 0.0, 3e4][seed as usize % 4],
            is_varied: seed % 2 == 1,
            planks,
            before: Vec::new(),
        };
        (0..count).for_each(|_| swarm.insert());
        for _ in 0..if swarm.is_varied { count / 2 } else { 0 } {
            let tile = swarm.body().fixed();
            swarm.bodies.push((swarm.world.insert(tile).unwrap(), Vec2::ZERO));
        }
        swarm
    }

    fn vector(&mut self, most: f32) -> Vec2 {
        Vec2::new(self.rng.random_range(-most..=most), self.rng.random_range(-most..=most))
    }

    fn body(&mut self) -> Body {
        let size = self.vector(0.3).abs() + 0.2;
        let shape = match self.rng.random_range(0..if self.is_varied { 4 } else { 1 }) {
            _ if self.rng.random_bool(self.planks) => Shape::rect([self.side, 0.2]),
            0 => Shape::circle(size.x),
            1 => Shape::capsule(-size, size, 0.1),
            _ => Shape::rect(2.0 * size),
        };
        let body = Body::new(shape.unwrap()).at(self.middle + self.vector(self.side / 2.0));
        match self.rng.random_range(0..8) {
            0 if self.is_varied => body.fixed(),
            1 if self.is_varied => body.with_layers(2, 1),
            2 if self.is_varied => body.with_group(1),
            _ => body,
        }
    }

    fn insert(&mut self) {
        let body = self.body();
        let velocity = if body.is_fixed() { Vec2::ZERO } else { self.vector(0.08) };
        self.bodies.push((self.world.insert(body).unwrap(), velocity));
    }

    fn advance(&mut self, motion: Motion) {
        for at in 0..self.bodies.len() {
            let noise = self.vector(1.0);
            let (id, velocity) = &mut self.bodies[at];
            let body = self.world.body(*id).unwrap();
            let from_middle = body.position() - self.middle;
            *velocity = Vec2::select(
                from_middle.abs().cmpgt(Vec2::splat(self.side / 2.0)),
                velocity.copysign(-from_middle),
                *velocity,
            );
            let way = match motion {
                _ if body.is_fixed() => continue,
                Straight | Spinning => *velocity,
                Slow => *velocity / 16.0,
                Steered => {
                    *velocity = Vec2::from_angle(0.02).rotate(*velocity);
                    *velocity
                }
                Jitter => noise / 128.0,
                Erratic => noise * 2.0,
                Calm if at % 8 == 0 => *velocity,
                Frozen | Calm => continue,
            };
            let pose = body.pose();
            self.world.set_position(*id, pose.position() + way).unwrap();
            if motion == Spinning {
                self.world.set_angle(*id, pose.angle() + velocity.x / 4.0).unwrap();
            }
        }
    }

    fn edit(&mut self) {
        let at = self.rng.random_range(0..self.bodies.len());
        let id = self.bodies[at].0;
        let other = self.body();
        match self.rng.random_range(0..9) {
            0 | 1 => self.insert(),
            2 | 3 => _ = self.world.remove(self.bodies.swap_remove(at).0).unwrap(),
            4 => self.world.teleport(id, other.position()).unwrap(),
            5 => self.world.set_shape(id, other.shape().clone()).unwrap(),
            6 => self.world.set_layers(id, other.member(), other.mask()).unwrap(),
            7 => self.world.set_fixed(id, other.is_fixed()).unwrap(),
            _ => self.bodies[at].1 = self.vector(0.08),
        }
    }

    /// Ignores a pair that touches, or disables one of its bodies, or undoes an earlier such edit.
    fn exclude(&mut self, done: &mut Vec<(BodyId, Option<BodyId>)>) {
        let is_new = done.is_empty() || self.rng.random_bool(0.6);
        let edit = if is_new {
            let (a, b, ..) = self.before[self.rng.random_range(0..self.before.len())];
            done.push((a, self.rng.random_bool(0.7).then_some(b)));
            done[done.len() - 1]
        } else {
            done.swap_remove(self.rng.random_range(0..done.len()))
        };
        match edit {
            (a, Some(b)) => self.world.set_pair_ignored(b, a, is_new).unwrap(),
            (a, None) => self.world.set_enabled(a, !is_new).unwrap(),
        }
    }

    fn step(&mut self, truth: fn(&World) -> Vec<Row>, context: &str) -> Work {
        let work = measure(|| _ = self.world.step(0.0).unwrap());
        let expected = truth(&self.world);
        check_frame(self.world.frame(), &expected, &self.before, context);
        self.world.validate();
        self.before = expected;
        work
    }
}

/// Set `JOSTLE_SEEDS` for a longer run.
#[test]
fn frames_match_the_double_loop_however_often_the_motion_changes() {
    let seeds = std::env::var("JOSTLE_SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    let [mut listed, mut with_stills, mut escapes, mut abandoned, mut afresh] = [0; 5];
    for seed in 0..seeds {
        let planks = if seed % 6 == 5 { 0.01 } else { 0.0 };
        let mut swarm = Swarm::new(seed, 700, planks);
        // The shorter loop is the same one, less the pairs that are far apart.
        let truth = if planks > 0.0 { double_loop } else { sorted_loop };
        for phase in 0..14 {
            let kinds = [Straight, Straight, Slow, Slow, Steered, Jitter, Spinning, Erratic, Frozen, Calm];
            let motion = kinds[swarm.rng.random_range(0..kinds.len())];
            let edits = [0, 0, 1, 2, 40][swarm.rng.random_range(0..5)];
            // A list takes sixteen steps to come into use, so the motions that suit one get longer.
            let longest = if matches!(motion, Straight | Slow | Jitter) { 100 } else { 30 };
            for step in 0..swarm.rng.random_range(1..longest) {
                swarm.advance(motion);
                (0..edits).for_each(|_| swarm.edit());
                if swarm.rng.random_bool(0.01) {
                    swarm.world.clone_from(&swarm.world.clone());
                }
                let work = swarm.step(truth, &format!("seed {seed}, phase {phase} ({motion:?}), step {step}"));
                listed += usize::from(work.pairs_kept > 0);
                with_stills += usize::from(work.pairs_kept > 0 && swarm.world.stats().active() < swarm.world.len());
                afresh += usize::from(work.pairs_kept == 0 && work.bodies_indexed >= 512);
                escapes += work.escapes;
                abandoned += work.lists_abandoned;
            }
        }
    }
    let reached = format!(
        "{listed} steps with a list, {with_stills} with still bodies too, {afresh} with none; {escapes} escapes, {abandoned} lists abandoned"
    );
    assert!(listed > 300 && with_stills > 20 && afresh > 300 && escapes > 1000 && abandoned > 5, "{reached}");
}

#[test]
fn ignoring_and_disabling_reach_the_list_and_the_still_bodies() {
    for (seed, motion) in [(0, Slow), (1, Slow), (1, Calm), (3, Frozen)] {
        let mut swarm = Swarm::new(seed, 700, 0.0);
        let mut done = Vec::new();
        let [mut listed, mut with_stills] = [0; 2];
        for step in 0..150 {
            swarm.advance(motion);
            listed += usize::from(swarm.step(sorted_loop, &format!("{motion:?}, step {step}")).pairs_kept > 0);
            with_stills += usize::from(swarm.world.stats().active() < swarm.world.len() / 2);
            (0..2).for_each(|_| swarm.exclude(&mut done));
        }
        assert!(if motion == Slow { listed } else { with_stills } > 50, "{motion:?}: {listed}, {with_stills}");
    }
}

#[test]
fn a_list_of_several_pages_and_shards_matches_too() {
    let mut swarm = Swarm::new(9, 40_000, 0.0);
    let mut listed = 0;
    for step in 0..30 {
        swarm.advance(Straight);
        (0..20).for_each(|_| swarm.edit());
        listed += usize::from(swarm.step(sorted_loop, &format!("step {step}")).pairs_kept > 0);
    }
    assert!(listed >= 10, "{listed}");
}

#[test]
fn max_pairs_is_exact_while_a_list_is_in_use() {
    let mut swarm = Swarm::new(0, 1000, 0.0);
    for _ in 0..3 {
        let has_list = |_| {
            swarm.advance(Straight);
            swarm.step(sorted_loop, "before the limit").pairs_kept > 0
        };
        assert!((0..200).any(has_list));
        let boxes: Vec<_> = swarm.world.bodies().map(|body| body.bounds()).collect();
        let meet =
            |a: usize, b: usize| (boxes[a].min().cmple(boxes[b].max()) & boxes[b].min().cmple(boxes[a].max())).all();
        let pairs = (0..boxes.len()).map(|a| (0..a).filter(|&b| meet(a, b)).count()).sum::<usize>();
        swarm.world.set_max_pairs(pairs);
        swarm.step(sorted_loop, "at the limit");
        swarm.world.set_max_pairs(pairs - 1);
        assert!(matches!(swarm.world.step(0.0), Err(Error::TooManyPairs { .. })));
        swarm.world.set_max_pairs(1 << 24);
    }
}

#[test]
fn bodies_that_move_in_straight_lines_are_seldom_searched_for() {
    let mut swarm = Swarm::new(0, 10_000, 0.0);
    let mut indexed = 0;
    for step in 0..160 {
        swarm.advance(Straight);
        let work = measure(|| _ = swarm.world.step(0.0).unwrap());
        indexed += if step < 32 { 0 } else { work.bodies_indexed };
    }
    assert!(indexed < 128 * 10_000 / 5, "{indexed}");
}

#[test]
fn a_level_is_indexed_in_its_first_step_and_no_later_one() {
    let mut world = World::new();
    for at in 0..100_000 {
        world.insert(rect((at % 400) as f32, (at / 400) as f32, 1.0, 1.0).fixed()).unwrap();
    }
    world.insert(circle(5.0, 5.0, 0.5).with_velocity([1.0, 0.0])).unwrap();
    world.step(0.01).unwrap();
    let work = measure(|| (0..300).for_each(|_| _ = world.step(0.01).unwrap()));
    assert_eq!(work.bodies_indexed, 300, "only the circle probes");
}

#[test]
fn a_scrolling_level_spreads_its_index_work_over_the_steps() {
    const COLUMNS: usize = 1500;
    let mut world = World::new();
    let mut tiles = std::collections::VecDeque::new();
    let [mut most_indexed, mut most_nodes] = [0; 2];
    for x in 0..2 * COLUMNS {
        let work = measure(|| {
            tiles.extend((0..100).map(|y| world.insert(rect(x as f32, y as f32, 1.0, 1.0).fixed()).unwrap()));
            if x >= COLUMNS {
                tiles.drain(..100).for_each(|old| _ = world.remove(old));
                assert_eq!(world.query().at_point([x as f32, 7.0]).len(), 1);
                assert_eq!(world.query().at_point([(x - COLUMNS) as f32, 7.0]).len(), 0);
                world.step(0.0).unwrap();
            }
        });
        if x > COLUMNS {
            most_indexed = most_indexed.max(work.bodies_indexed);
            most_nodes = most_nodes.max(work.nodes_visited);
        }
    }
    world.validate();
    // All 150,000 tiles at once would be that many entries, or about 35,000 nodes.
    assert!(most_indexed < 100_000 && most_nodes < 5_000, "{most_indexed} bodies, {most_nodes} nodes");
}
