//! What a query costs.

use crate::{BROAD_PHASES, Running, VALID};
use criterion::{BenchmarkId, Criterion};
use jostle::Ray;
use jostle_scenes::Kind;
use std::hint::black_box;

/// A ray that crosses empty space and then hits a crowd. The time should barely depend on the distance.
pub fn ray_length(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ray through empty space");
    for (name, broad_phase) in BROAD_PHASES {
        let Running { world, scene, .. } = Running::new(Kind::Mixed, 10_000, broad_phase);
        let edge = scene.items()[0].home.min[0];
        for distance in [10.0, 1e7] {
            let ray = Ray::between([edge - distance, 0.0], [0.0, 0.0]).expect(VALID);
            group.bench_function(BenchmarkId::new(name, distance), |bencher| {
                bencher.iter(|| world.query().ray(black_box(ray)).expect("the ray should hit the crowd"));
            });
        }
    }
}
