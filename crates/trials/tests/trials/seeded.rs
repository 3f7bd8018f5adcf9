//! The golden hashes, and the fuzz targets on seeded bytes. `JOSTLE_ROUNDS` multiplies the seeds.

use jostle_trials::dice::{Dice, seeded_bytes};
use jostle_trials::{edits, golden, loading, shapes};

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("JOSTLE_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

/// After a change that is meant to alter results, run `bash scripts/golden.sh --write`.
#[test]
fn every_broad_phase_and_vector_width_gives_the_golden_hashes() {
    for (name, setup) in golden::setups() {
        let hashes = golden::hashes(&setup);
        assert!(hashes.lines().eq(golden::EXPECTED.lines()), "{name} gives\n{hashes}not\n{}", golden::EXPECTED);
    }
}

#[test]
fn any_shapes_get_sound_answers() {
    let contacts = seeds(20_000).filter(|&seed| shapes::check(&seeded_bytes(seed, 300))).count();
    assert!(contacts > 1000, "{contacts}");
}

#[test]
fn any_calls_match_the_plain_loops_and_the_twin() {
    let contacts: usize = seeds(100).map(|seed| edits::check(&seeded_bytes(seed, 1500)).world.stats().contacts()).sum();
    assert!(contacts > 500, "{contacts}");
}

#[test]
fn a_damaged_file_gives_an_error_or_a_sound_world() {
    let (mut loaded, mut refused) = (0, 0);
    for seed in seeds(20) {
        let (world, bytes) = (edits::check(&seeded_bytes(seed, 400)).world, seeded_bytes(seed, 1000));
        let dice = &mut Dice::new(&bytes, 0);
        for file in [edits::saved(&world), serde_json::to_vec(&world).unwrap()] {
            assert!(loading::check(&file));
            for _ in 0..40 {
                let (mut damaged, at) = (file.clone(), dice.below(file.len().min(65_536)));
                damaged[at] ^= 1 << dice.below(8);
                *(if loading::check(&damaged) { &mut loaded } else { &mut refused }) += 1;
            }
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded, {refused} refused");
}
