//! Decides whether a list would pay, for how long, and with how much slack.
//!
//! It keeps the recent boxes of a sample of the bodies, replays each candidate prediction on them, and prices the
//! escapes against the pairs that slack and length add. It steers only the speed.

use glam::{Vec4, Vec4Swizzles};

use super::LEAD;
use crate::base::buffer::exactly;
use crate::base::{Aabb, BitSet, Slot, Wrap};
use crate::broad::Request;
use crate::broad::sample::sample_of;

const SAMPLES: usize = 128;
/// How many steps after a prediction its error is measured. A list may end at any but the first.
const LAGS: [usize; 7] = [LEAD, 25, 30, 36, 44, 54, 64];
/// The longest lag, the step before it, and now.
const HISTORY: usize = 66;
/// An error is extrapolated to a lag of at most this many times the history.
const MOST_EXTRAPOLATION: usize = 13;
/// The slacks that are tried grow by the root of two from this one on, in units of a body's stride plus the mean stride.
const LEAST_SLACK: f32 = 1.0 / 16.0;
const SLACKS: usize = 20;
/// The share of the bodies that escape in each step for reasons that so few samples are likely to miss.
const UNSEEN_ESCAPES: f32 = 1.0 / 4096.0;
/// A list must be predicted to cost no more than this share of searching afresh.
const WORTHWHILE: f32 = 0.85;

// What each job takes, in nanoseconds on one AVX2 core. Only their ratios matter.
const SEARCH_BODY: f32 = 14.0;
const SEARCH_PAIR: f32 = 7.0;
const CHECK_BODY: f32 = 1.6;
const SCAN_PAIR: f32 = 0.7;
const BUILD_BODY: f32 = 42.0;
const BUILD_PAIR: f32 = 4.5;
const TIME_PAIR: f32 = 5.0;
const LIST_PAIR: f32 = 12.0;
const ESCAPE: f32 = 80.0;

/// How a box changed in one step.
pub(super) struct Stride {
    /// That of its center, as `[x, y, x, y]`.
    velocity: Vec4,
    /// The furthest that any side went.
    length: f32,
}

impl Stride {
    #[inline]
    pub fn between(wrap: &Wrap, before: Vec4, now: Vec4) -> Self {
        let sides = wrap.shortest_sides(now - before);
        Self { velocity: (sides + sides.zwxy()) * 0.5, length: sides.abs().max_element() }
    }
}

/// How to predict the paths of a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    /// How many steps the list is used for.
    pub steps: usize,
    /// 1 if bodies are taken to go on as they last did, and 0 if to stay about where they are.
    momentum: f32,
    slack: f32,
    mean_stride: f32,
    /// The area within which two typical bodies' swept boxes meet.
    pub swept_area: f32,
}

impl Plan {
    #[inline]
    pub fn velocity(&self, stride: &Stride) -> Vec4 {
        // A body that has just jumped would get a path across the world.
        const MOST_STRIDES: f32 = 16.0;
        stride.velocity * if stride.length <= MOST_STRIDES * self.mean_stride { self.momentum } else { 0.0 }
    }

    #[inline]
    pub fn slack(&self, stride: &Stride) -> f32 {
        self.slack * (stride.length.min(4.0 * self.mean_stride) + self.mean_stride)
    }
}

/// What the last search or build showed of the world.
#[derive(Clone, Copy, Default)]
pub(super) struct Density {
    /// Pairs formed for each body and each unit of the area within which a pair forms.
    pub formed: f32,
    /// The same for the pairs that count.
    pub kept: f32,
}

#[derive(Default)]
pub(super) struct Forecast {
    slots: Vec<Slot>,
    /// A ring of the samples' boxes at each step.
    history: Vec<Aabb>,
    /// How many steps have been recorded since the sample was drawn.
    steps: usize,
    population: usize,
    wrap: Wrap,
}

/// The means over the sample, its largest few aside.
struct Typical {
    size: [f32; 2],
    speed: [f32; 2],
    stride: f32,
}

impl Forecast {
    pub fn forget(&mut self) {
        self.steps = 0;
    }

    /// Adds this step's boxes. It draws a new sample once the old one no longer stands for the `moving` bodies.
    pub fn record(&mut self, request: &Request<'_>, moving: &BitSet, population: usize) {
        self.wrap = *request.wrap;
        let gone = self.slots.iter().filter(|&&slot| !moving.contains(slot)).count();
        if self.steps == 0 || gone > SAMPLES / 8 || population.abs_diff(self.population) > self.population / 4 {
            sample_of(moving, SAMPLES, &mut self.slots);
            self.steps = 0;
            self.population = population;
        }
        let boxes = &mut exactly(&mut self.history, HISTORY * SAMPLES)[self.steps % HISTORY * SAMPLES..];
        boxes.iter_mut().zip(&self.slots).for_each(|(bounds, &slot)| *bounds = request.proxies.bounds(slot));
        self.steps += 1;
    }

    /// Returns how many steps it has recorded, if they are enough for a plan.
    pub fn known_steps(&self) -> Option<usize> {
        (self.steps >= 4).then_some(self.steps)
    }

    /// Returns the area within which two typical bodies form a pair as they are now.
    pub fn area(&self) -> f32 {
        let [width, height] = self.typical().size;
        4.0 * width * height
    }

    /// Returns the cheapest plan, if it beats searching afresh. `test_cost` is that of a pair.
    pub fn plan(&self, density: Density, test_cost: f32) -> Option<Plan> {
        let typical = self.typical();
        let area = 4.0 * typical.size[0] * typical.size[1];
        let mut least = WORTHWHILE * (SEARCH_BODY + area * (SEARCH_PAIR * density.formed + test_cost * density.kept));
        let mut best = None;
        for momentum in [1.0, 0.0] {
            let trial = Plan { momentum, slack: 1.0, mean_stride: typical.stride, ..Plan::default() };
            // For each slack: the share that has escaped by the lag before, and the sum of those shares over the steps.
            let mut escaped = self.escapes(&trial, LEAD);
            let least_cost = |(power, escaped): (usize, &f32)| {
                let [.., held] = typical.areas(&Plan { slack: slack(power), ..trial });
                CHECK_BODY
                    + test_cost * held * density.kept
                    + BUILD_PAIR * held * density.formed / HISTORY as f32
                    + ESCAPE * escaped
            };
            // Most worlds that have no use for a list are told from one lag.
            if escaped.iter().enumerate().map(least_cost).all(|cost| cost >= least) {
                continue;
            }
            let mut sums = [0.0; SLACKS];
            for lags in LAGS.windows(2).take_while(|lags| lags[1] <= MOST_EXTRAPOLATION * (self.steps - 2)) {
                let before = std::mem::replace(&mut escaped, self.escapes(&trial, lags[1]));
                for (power, sum) in sums.iter_mut().enumerate() {
                    *sum += (before[power] + escaped[power]) / 2.0 * (lags[1] - lags[0]) as f32;
                    let mut plan = Plan { steps: lags[1] - LEAD, slack: slack(power), ..trial };
                    let [swept, passed, held] = typical.areas(&plan);
                    plan.swept_area = swept;
                    let build = BUILD_BODY
                        + swept * BUILD_PAIR * density.formed
                        + (swept * TIME_PAIR + passed * LIST_PAIR) * density.kept;
                    let escapes = *sum * (ESCAPE + SEARCH_PAIR * (swept + 2.0 * area) * density.formed);
                    let listed = (SCAN_PAIR * passed + test_cost * held) * density.kept;
                    let cost = CHECK_BODY + listed + (build + escapes) / plan.steps as f32;
                    if cost < least {
                        (least, best) = (cost, Some(plan));
                    }
                }
            }
        }
        best
    }

    /// Yields each sample's box so many steps ago.
    fn boxes(&self, ago: usize) -> impl Iterator<Item = Vec4> {
        let start = (self.steps - 1 - ago) % HISTORY * SAMPLES;
        self.history[start..][..self.slots.len()].iter().map(|&bounds| bounds.into())
    }

    /// Returns, for each slack, the share of the bodies that are off their paths `lag` steps after a prediction.
    fn escapes(&self, plan: &Plan, lag: usize) -> [f32; SLACKS] {
        let seen = lag.min(self.steps - 2);
        // Past the history, errors are taken to grow as under a steady acceleration, and accidents at a steady rate.
        let stretch = lag as f32 / seen as f32;
        let mut counts = [0; SLACKS + 1];
        for ((before, then), now) in self.boxes(seen + 1).zip(self.boxes(seen)).zip(self.boxes(0)) {
            let stride = Stride::between(&self.wrap, before, then);
            let miss = self.wrap.shortest_sides(now - then - plan.velocity(&stride) * seen as f32);
            let error = miss.abs().max_element() * stretch * stretch;
            let needed = error / (plan.slack(&stride) * LEAST_SLACK + f32::MIN_POSITIVE);
            counts[((needed * needed) as u32).checked_ilog2().map_or(0, |power| (power as usize + 1).min(SLACKS))] += 1;
        }
        let mut beyond = self.slots.len();
        std::array::from_fn(|power| {
            beyond -= counts[power];
            beyond as f32 / self.slots.len() as f32 * stretch + UNSEEN_ESCAPES * lag as f32
        })
    }

    fn typical(&self) -> Typical {
        let mut columns = [[0.0; SAMPLES]; 5];
        for (at, (before, now)) in self.boxes(1).zip(self.boxes(0)).enumerate() {
            let Stride { velocity, length } = Stride::between(&self.wrap, before, now);
            let values = [now.z - now.x, now.w - now.y, velocity.x.abs(), velocity.y.abs(), length];
            columns.iter_mut().zip(values).for_each(|(column, value)| column[at] = value);
        }
        let count = self.slots.len() - self.slots.len() / 8;
        let [width, height, speed_x, speed_y, stride] = columns.map(|mut column| {
            column[..self.slots.len()].select_nth_unstable_by(count - 1, f32::total_cmp);
            column[..count].iter().sum::<f32>() / count as f32
        });
        Typical { size: [width, height], speed: [speed_x, speed_y], stride }
    }
}

fn slack(power: usize) -> f32 {
    LEAST_SLACK * ((1 << power) as f32).sqrt()
}

impl Typical {
    /// Returns the areas within which two bodies' swept boxes meet, their moving boxes do at some step, and at one step.
    fn areas(&self, plan: &Plan) -> [f32; 3] {
        let [width, height] = self.size.map(|size| 2.0 * (size + 4.0 * plan.slack * self.stride));
        let [across, up] = self.speed.map(|speed| speed * plan.momentum * plan.steps as f32);
        // Of two velocities in any directions, the difference is about 1.4 times as long as either.
        [
            (width + 2.0 * across) * (height + 2.0 * up),
            width * height + 1.4 * (width * up + height * across),
            width * height,
        ]
    }
}
