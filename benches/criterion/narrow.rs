//! The exact test of each pair of shapes.

use crate::VALID;
use criterion::{Criterion, Throughput};
use jostle::{Pose, narrow};
use jostle_scenes::Specimen;
use std::hint::black_box;

/// More than a branch predictor learns, and few enough to stay in the cache.
const PLACEMENTS: usize = 4096;

pub fn pairs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("contact");
    group.throughput(Throughput::Elements(1));
    for pair in Specimen::pairs() {
        let [a, b] = pair.map(|specimen| specimen.shape().expect(VALID));
        let placements = Specimen::placements(pair, PLACEMENTS);
        let poses: Vec<_> = placements.iter().map(|pair| pair.map(|at| Pose::new(at.position, at.angle))).collect();
        let mut next = 0;
        group.bench_function(pair.map(Specimen::name).join(", "), |bencher| {
            bencher.iter(|| {
                next = (next + 1) % PLACEMENTS;
                narrow::contact(black_box(&a), poses[next][0], black_box(&b), poses[next][1])
            });
        });
    }
}
