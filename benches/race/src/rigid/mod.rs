//! Whole physics steps, with every engine at its defaults. Engines part ways at once, so each is judged by its poses.

mod box2d;
mod ours;
mod rapier;

use crate::heat::percentile;
use crate::markdown::{Ratios, Table, number, whole};
use jostle_scenes::{Overlap, Placement, RigidKind, RigidScene};
use std::time::Instant;

/// Frames in a turn: short enough that a drifting machine slows all alike.
const TURN: usize = 20;
/// The values of jostle's `iterations` that are tried on the horde.
const ITERATIONS: [u32; 11] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];

trait Simulation {
    /// Steers the bodies if the scene says so, and moves on by one frame. Only this is timed.
    fn step(&mut self);
    /// Returns where each of the scene's bodies is.
    fn placements(&self) -> Vec<Placement>;
    fn wall_angle(&self) -> f32;
}

/// How one engine did on one scene.
struct Score {
    /// Seconds a frame.
    mean: f64,
    p99: f64,
    /// The mean of the samples in the second half of the run. In a scene with joints, they are of its gaps.
    overlap: Overlap,
    /// The last frame in which any body moved.
    awake: usize,
    /// The bodies that end outside their homes.
    strays: usize,
}

/// Races each scene at its own size, or at each of `sizes` if there are any.
pub fn table(sizes: &[usize]) -> String {
    let titles = ["scene", "engine", "mean", "99th", "overlap a body", "deepest", "frames awake", "strays", "lead"];
    let mut table = Table::new(titles);
    let mut leads = Ratios::new();
    for kind in RigidKind::ALL {
        let own_size = [kind.count()];
        for &count in if sizes.is_empty() { &own_size } else { sizes } {
            let scene = &RigidScene::new(kind, count, 1);
            let case = format!("{} of {}", kind.name(), whole(count));
            let [ours, box2d, rapier] =
                run(scene, [ours::start(scene, None), box2d::start(scene), rapier::start(scene)]);
            let lead = box2d.mean.min(rapier.mean) / ours.mean;
            table.row(ours.row(&case, "jostle", Some(lead)));
            table.row(box2d.row("", "box2d", None));
            table.row(rapier.row("", "rapier", None));
            if scene.is_steered {
                race_as_soft_as_box2d(scene, box2d.overlap, &mut table);
            }
            leads.push((case, lead));
        }
    }
    table.summary("Lead at the defaults", &leads);
    table.finish()
}

/// Races the scenes with joints. Rapier is left out, since it has no rod.
pub fn joints_table(sizes: &[usize]) -> String {
    let mut table =
        Table::new(["scene", "engine", "mean", "99th", "mean gap", "widest", "frames awake", "strays", "lead"]);
    for kind in RigidKind::JOINTED {
        let own_size = [kind.count()];
        for &count in if sizes.is_empty() { &own_size } else { sizes } {
            let scene = &RigidScene::new(kind, count, 1);
            let [ours, box2d] = run(scene, [ours::start(scene, None), box2d::start(scene)]);
            table.row(ours.row(
                &format!("{} of {}", kind.name(), whole(count)),
                "jostle",
                Some(box2d.mean / ours.mean),
            ));
            table.row(box2d.row("", "box2d", None));
        }
    }
    table.finish()
}

/// Adds a row for jostle with the fewest iterations at which it overlaps no more than Box2D, and its lead over Box2D.
fn race_as_soft_as_box2d(scene: &RigidScene, allowed: Overlap, table: &mut Table) {
    let is_too_soft =
        |&iterations: &u32| run(scene, [ours::start(scene, Some(iterations))])[0].overlap.mean > allowed.mean;
    let Some(&iterations) = ITERATIONS.get(ITERATIONS.partition_point(is_too_soft)) else {
        return table.row(["", "jostle, with few iterations, overlaps more than box2d"]);
    };
    let [ours, box2d] = run(scene, [ours::start(scene, Some(iterations)), box2d::start(scene)]);
    table.row(ours.row("", &format!("jostle, `iterations({iterations})`"), Some(box2d.mean / ours.mean)));
}

/// Runs the engines in turns, from the scene's first frame to its last.
fn run<const N: usize>(scene: &RigidScene, engines: [Box<dyn Simulation>; N]) -> [Score; N] {
    let mut runners = engines.map(Runner::new);
    for _ in 0..RigidScene::FRAMES / TURN {
        runners.iter_mut().for_each(|runner| runner.turn(scene));
    }
    runners.map(|runner| runner.score(scene))
}

struct Runner {
    engine: Box<dyn Simulation>,
    placements: Vec<Placement>,
    times: Vec<f64>,
    overlaps: Vec<Overlap>,
    awake: usize,
}

impl Runner {
    fn new(engine: Box<dyn Simulation>) -> Self {
        Self { placements: engine.placements(), engine, times: Vec::new(), overlaps: Vec::new(), awake: 0 }
    }

    fn turn(&mut self, scene: &RigidScene) {
        for _ in 0..TURN {
            let start = Instant::now();
            self.engine.step();
            self.times.push(start.elapsed().as_secs_f64());
            let placements = self.engine.placements();
            if placements != self.placements {
                self.awake = self.times.len();
            }
            self.placements = placements;
        }
        if self.times.len() > RigidScene::FRAMES / 2 {
            self.overlaps.push(match scene.ties.is_empty() {
                true => scene.overlap(&self.placements, self.engine.wall_angle()),
                false => scene.gaps(&self.placements),
            });
        }
    }

    fn score(mut self, scene: &RigidScene) -> Score {
        let mean =
            |value: fn(&Overlap) -> f32| self.overlaps.iter().map(value).sum::<f32>() / self.overlaps.len() as f32;
        // The first frame builds the index.
        let times = &mut self.times[1..];
        Score {
            mean: times.iter().sum::<f64>() / times.len() as f64,
            p99: percentile(times, 99),
            overlap: Overlap { mean: mean(|overlap| overlap.mean), deepest: mean(|overlap| overlap.deepest) },
            awake: self.awake,
            strays: scene
                .bodies
                .iter()
                .zip(&self.placements)
                .filter(|(body, at)| !body.home.contains(at.position))
                .count(),
        }
    }
}

impl Score {
    /// Returns its cells, in milliseconds and millimetres.
    fn row(&self, case: &str, engine: &str, lead: Option<f64>) -> Vec<String> {
        let thousandths = [self.mean, self.p99, self.overlap.mean.into(), self.overlap.deepest.into()];
        let mut row = vec![case.into(), engine.into()];
        row.extend(thousandths.map(|value| number(value * 1e3)));
        row.extend([self.awake, self.strays].map(whole));
        row.push(lead.map(|lead| format!("**{}**", number(lead))).unwrap_or_default());
        row
    }
}
