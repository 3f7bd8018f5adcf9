//! What a snapshot costs.

use crate::Running;
use criterion::{BenchmarkId, Criterion, Throughput};
use jostle::BroadPhase;
use jostle_scenes::Kind;
use std::hint::black_box;

/// Copying a world into an old snapshot, beside making a new one, and replaying a step from one.
pub fn clone_from(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("snapshot");
    for bodies in [1000, 10_000, 100_000] {
        group.throughput(Throughput::Elements(bodies as u64));
        let mut running = Running::new(Kind::Mixed, bodies, BroadPhase::Grid);
        let mut snapshot = running.world.clone();
        group.bench_function(BenchmarkId::new("clone_from", bodies), |bencher| {
            bencher.iter(|| snapshot.clone_from(black_box(&running.world)));
        });
        group.bench_function(BenchmarkId::new("clone", bodies), |bencher| bencher.iter(|| running.world.clone()));
        // A snapshot holds no scratch space, so the step after a rollback may have more to do.
        running.scene.advance();
        group.bench_function(BenchmarkId::new("roll back and step", bodies), |bencher| {
            bencher.iter(|| {
                running.world.clone_from(&snapshot);
                running.step()
            });
        });
    }
}
