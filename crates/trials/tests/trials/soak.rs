//! A long game: bodies of every kind come and go, ever further from the origin, and memory stays flat.

use std::collections::VecDeque;

use jostle::{Mover, Pose, Vec2, World};
use jostle_scenes::DT;
use jostle_trials::call::{self, Question};
use jostle_trials::dice::{Dice, seeded_bytes};
use jostle_trials::game::{Game, answers};
use jostle_trials::truth;

use crate::heap::live_bytes;

const BODIES: usize = 64;
const REPLACED_EACH_STEP: usize = 2;
/// The distance doubles at even intervals, so that every precision gets its share. 2^29.8 is just short of 1e9.
const DOUBLINGS: f32 = 29.8;

/// Returns the most bytes held after a step, for each tenth of the run.
fn soak(steps: usize) -> [isize; 10] {
    let (baseline, mut peaks, mut totals) = (live_bytes(), [0; 10], [0; 4]);
    let mut game = Game::new(World::builder().gravity([0.0, -10.0]).build().unwrap());
    let (mut snapshot, mut ids) = (World::new(), VecDeque::new());
    for step in 0..steps {
        let (bytes, world) = (seeded_bytes(step as u64, 256), &mut game.world);
        let dice = &mut Dice::new(&bytes, 0);
        let center = Vec2::new(1.0, -0.6) * (DOUBLINGS * step as f32 / steps as f32).exp2();
        for _ in 0..REPLACED_EACH_STEP {
            let body = call::body(dice, 8.0);
            ids.extend(world.insert(body.clone().at(center + body.position())));
            if ids.len() > BODIES {
                world.remove(ids.pop_front().unwrap()).unwrap();
            }
        }
        let id = ids.back().copied().unwrap_or_default();
        totals[0] += usize::from(world.move_and_slide(id, dice.vector(2.0), &Mover::new(Vec2::Y)).is_ok());
        if step % 16 == 0 {
            snapshot.clone_from(world);
            world.step(DT).unwrap();
            world.clone_from(&snapshot);
        }
        let (before, frame) = (world.frame().clone(), world.step(DT).unwrap());
        (totals[1], totals[2]) = (totals[1] + frame.began().len(), totals[2] + frame.ended().len());
        totals[3] += frame.hits().len();
        assert_eq!(totals[1] - totals[2], frame.contacts().len(), "a begin has no end at step {step}");
        let question = Question { pose: Pose::new(center, 0.0), ..Question::draw(dice) };
        answers(&world.query(), &question);
        if step % 64 == 0 {
            truth::check_bodies(world);
            truth::check_frame(world, &before);
            jostle_trials::answers::check(&game, &question);
        }
        let peak = &mut peaks[step * 10 / steps];
        *peak = (live_bytes() - baseline).max(*peak);
    }
    println!("slides, begins, ends and hits: {totals:?}\nmost bytes held in each tenth: {peaks:?}");
    assert!(totals.iter().all(|&total| total > steps / 10), "{totals:?}");
    peaks
}

#[test]
#[ignore = "takes long: bash scripts/soak.sh"]
fn a_million_steps_leave_memory_flat() {
    let peaks = soak(1_000_000);
    // Buffers grow to their record use. A leak of one byte a step would still be far more.
    assert!(peaks.iter().all(|&peak| peak < peaks[0] + 500_000), "{peaks:?}");
}

#[test]
fn a_short_soak_leaves_memory_flat() {
    let peaks = soak(3000);
    assert!(peaks.iter().all(|&peak| peak < 3 * peaks[0]), "{peaks:?}");
}
