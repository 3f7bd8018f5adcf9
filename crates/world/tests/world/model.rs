//! Random edits, with every frame held against the double loop, on every set-up at once.

use std::collections::BTreeSet;

use jostle::{Body, BodyId, Frame, Shape, Vec2, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Row, check_frame, double_loop, setups, sorted_loop};

/// What kind of world a run makes. Between them the seeds reach every path of both broad phases.
struct Dice {
    rng: Pcg32,
    side: f32,
    middle: Vec2,
    /// The chance of each unusual kind of body.
    giant: f64,
    dust: f64,
    plank: f64,
    bullet: f64,
    picky: f64,
    fixed: f64,
    driven: f64,
    on_lattice: bool,
    /// If not 0, each body is on one of so many layers, and meets one other, and maybe its own.
    layers: u32,
}

impl Dice {
    fn new(seed: u64, count: usize) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut chance = |most: f64| if rng.random_bool(0.5) { 0.0 } else { rng.random_range(0.0..most) };
        let (giant, dust, plank, bullet) = (chance(0.05), chance(0.9), chance(0.3), chance(1.0));
        let (picky, fixed, driven) = (chance(1.0), chance(0.9), chance(0.5));
        let side = (count as f32 * rng.random_range(0.2..8.0)).sqrt();
        let middle = Vec2::new(1.0, -0.7) * [0.0, 0.0, 1e3, 3e6][rng.random_range(0..4)];
        Self {
            layers: 0,
            on_lattice: rng.random_bool(0.3),
            rng,
            side,
            middle,
            giant,
            dust,
            plank,
            bullet,
            picky,
            fixed,
            driven,
        }
    }

    fn vector(&mut self, most: f32) -> Vec2 {
        Vec2::new(self.rng.random_range(-most..=most), self.rng.random_range(-most..=most))
    }

    fn position(&mut self) -> Vec2 {
        let offset = if self.rng.random_bool(0.01) { self.vector(9e8) } else { self.vector(self.side / 2.0) };
        self.middle + if self.on_lattice { offset.round() } else { offset }
    }

    fn shape(&mut self, scale: f32) -> Shape {
        let mut size = if self.on_lattice { Vec2::ONE } else { self.vector(1.5).abs() } * scale;
        if self.rng.random_bool(self.giant) {
            size *= 10_f32.powf(self.rng.random_range(0.5..8.0));
        } else if self.rng.random_bool(self.plank) {
            size[self.rng.random_range(0..2)] *= 10_f32.powf(self.rng.random_range(0.5..4.0));
        }
        match self.rng.random_range(0..20) {
            0 => Shape::point(),
            1..10 => Shape::circle(size.min_element() / 2.0).unwrap(),
            _ => Shape::rect(size).unwrap(),
        }
    }

    fn layers(&mut self) -> (u64, u64) {
        if self.layers > 0 {
            let layer = self.rng.random_range(0..self.layers);
            (1 << layer, 1 << (layer ^ 1) | u64::from(layer.is_multiple_of(3)) << layer)
        } else if self.rng.random_bool(self.bullet) {
            (1 << 40, 7)
        } else if !self.rng.random_bool(self.picky) {
            (1, u64::MAX)
        } else if self.on_lattice {
            (self.rng.random_range(0..8), self.rng.random())
        } else {
            (1 << self.rng.random_range(0..3), self.rng.random_range(0..8) | 1 << 40)
        }
    }

    fn body(&mut self) -> Body {
        let mut body = if self.rng.random_bool(self.dust) {
            Body::new(self.shape(1e-3)).at(self.middle + self.vector(0.02))
        } else {
            Body::new(self.shape(1.0)).at(self.position())
        };
        let (member, mask) = self.layers();
        body = body.with_layers(member, mask).with_tag(self.rng.random());
        if self.rng.random_bool(0.3) {
            body = body.with_angle(self.rng.random_range(-7.0..7.0));
        }
        if self.rng.random_bool(self.picky / 4.0) {
            body = body.with_group(self.rng.random_range(0..3));
        }
        if self.rng.random_bool(self.driven) {
            body = body.with_velocity(self.vector(10.0)).with_spin(self.rng.random_range(-1..2) as f32);
        }
        if self.rng.random_bool(self.fixed) { body.fixed() } else { body }
    }

    /// Makes one edit to all the worlds.
    fn edit(&mut self, worlds: &mut [World], ids: &mut Vec<BodyId>) {
        let kind = if ids.is_empty() { 0 } else { self.rng.random_range(0..14) };
        let at = self.rng.random_range(0..ids.len().max(1));
        let (id, body, nudge) = (ids.get(at).copied().unwrap_or_default(), self.body(), self.vector(0.3));
        let mut inserted = BTreeSet::new();
        for world in worlds {
            match kind {
                0 | 1 => world.insert(body.clone()).map(|id| _ = inserted.insert(id)),
                2 | 3 => world.remove(id).map(drop).ok_or(jostle::Error::StaleId(id)),
                4 => world.teleport(id, body.position()),
                5 => world.set_shape(id, body.shape().clone()),
                6 => world.set_layers(id, body.member(), body.mask()),
                7 => world.set_angle(id, body.angle()),
                8 => world.set_velocity(id, body.velocity()).and(world.set_spin(id, body.spin())),
                9 => world.set_fixed(id, body.is_fixed()).and(world.set_group(id, body.group())),
                10 => world.set_tag(id, body.tag()),
                11 => world.set_position(id, world.body(id).unwrap().position()),
                _ => world.set_position(id, world.body(id).unwrap().position() + nudge),
            }
            .unwrap();
        }
        assert!(inserted.len() <= 1, "the worlds gave different ids");
        ids.extend(inserted);
        if let 2 | 3 = kind {
            ids.swap_remove(at);
        }
    }
}

fn check_contacts_of(frame: &Frame, expected: &[Row], id: BodyId) {
    let others = expected.iter().filter_map(|&(a, b, ..)| (a == id).then_some(b).or((b == id).then_some(a)));
    assert!(frame.contacts_of(id).map(|contact| (contact.a(), contact.b())).eq(others.map(|other| (id, other))));
}

/// Returns how many contacts it checked, and on how many steps some bodies rested.
fn run(mut dice: Dice, count: usize, steps: usize, truth: fn(&World) -> Vec<Row>, name: &str) -> (usize, usize) {
    let mut worlds: Vec<World> = setups().into_iter().map(|setup| setup.build().unwrap()).collect();
    let bodies: Vec<Body> = (0..count).map(|_| dice.body()).collect();
    let mut ids = Vec::new();
    for world in &mut worlds {
        ids = bodies.iter().map(|body| world.insert(body.clone()).unwrap()).collect();
    }
    let (mut before, mut checked, mut rested) = (Vec::new(), 0, 0);
    for step in 0..steps {
        let edits = [0, 1, 3, count / 50, count / 10, count / 3][dice.rng.random_range(0..6)];
        (0..edits).for_each(|_| dice.edit(&mut worlds, &mut ids));
        if dice.rng.random_bool(0.1) {
            let (first, last) = worlds.split_at_mut(1);
            first[0].clone_from(&last[dice.rng.random_range(0..last.len() / 2 + 1).min(last.len() - 1)].clone());
        }
        let dt = if dice.rng.random_bool(0.2) { 0.0 } else { 1.0 / 60.0 };
        let frames: Vec<Frame> = worlds.iter_mut().map(|world| world.step(dt).unwrap()).collect();
        worlds[..2].iter().for_each(World::validate);
        let expected = truth(&worlds[0]);
        for (setup, frame) in frames.iter().enumerate() {
            check_frame(frame, &expected, &before, &format!("{name}, step {step}, set-up {setup}"));
        }
        ids.iter().step_by(count / 8 + 1).for_each(|&id| check_contacts_of(&frames[0], &expected, id));
        checked += expected.len();
        rested += usize::from(worlds[0].stats().active() < worlds[0].len());
        before = expected;
    }
    (checked, rested)
}

/// Set `JOSTLE_SEEDS` for a longer run.
#[test]
fn frames_and_events_match_the_double_loop() {
    let seeds = std::env::var("JOSTLE_SEEDS").map_or(36, |seeds| seeds.parse().unwrap());
    let (mut checked, mut rested) = (0, 0);
    for seed in 0..seeds {
        let count = [5, 60, 140, 300, 300, 700][seed as usize % 6];
        let (contacts, steps) = run(Dice::new(seed, count), count, 16, double_loop, &format!("seed {seed}"));
        (checked, rested) = (checked + contacts, rested + steps);
    }
    assert!(checked > 10_000 && rested > 100, "too little was tested: {checked} contacts, {rested} steps with rest");
}

#[test]
fn dense_layers_that_mostly_ignore_each_other_match_too() {
    for (seed, layers) in [(1, 3), (2, 16), (3, 64)] {
        let plain =
            Dice { dust: 0.0, bullet: 0.0, picky: 0.2, fixed: 0.1, driven: 1.0, side: 7.0, ..Dice::new(seed, 0) };
        let (checked, _) =
            run(Dice { layers, middle: Vec2::ZERO, ..plain }, 900, 8, double_loop, &format!("seed {seed}"));
        assert!(checked > 500, "{checked}");
    }
}

#[test]
fn worlds_large_enough_to_be_split_into_tasks_match_too() {
    for (seed, bullet, driven) in [(1, 0.0, 0.9), (2, 0.5, 0.9), (3, 0.0, 0.05)] {
        let plain = Dice { giant: 0.0, dust: 0.0, plank: 0.0, side: 350.0, middle: Vec2::ZERO, ..Dice::new(seed, 0) };
        let (checked, _) =
            run(Dice { bullet, driven, fixed: 0.1, ..plain }, 40_000, 6, sorted_loop, &format!("seed {seed}"));
        assert!(checked > 5_000, "{checked}");
    }
}
