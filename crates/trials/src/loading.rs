//! Any file either gives an error or a world that keeps every promise.

use jostle::World;

use crate::call::Call;
use crate::dice::{Dice, seeded_bytes};
use crate::edits::saved;
use crate::game::Game;
use crate::{answers, truth};

/// Loads the bytes as JSON if they start like it, and as postcard if not. Returns whether that gave a world.
#[inline] // So that only its callers pay to compile the reading of files.
pub fn check(bytes: &[u8]) -> bool {
    let loaded =
        if bytes.starts_with(b"{") { serde_json::from_slice(bytes).ok() } else { postcard::from_bytes(bytes).ok() };
    let Some(world): Option<World> = loaded else { return false };
    truth::check_bodies(&world);
    let file = saved(&world);
    let again: World = postcard::from_bytes(&file).unwrap();
    assert!(saved(&again) == file, "loading and saving changed the file");

    let calls = seeded_bytes(bytes.len() as u64, 96);
    let (mut game, dice) = (Game::new(world), &mut Dice::new(&calls, 0));
    // A call may come before the first step, while the file's frame is still the latest.
    for call in [Call::draw(dice), Call::Step(1.0 / 60.0), Call::draw(dice), Call::draw(dice), Call::Step(0.25)] {
        let before = game.world.frame().clone();
        match (game.play(&call), &call) {
            (Ok(()), Call::Step(_)) => truth::check_frame(&game.world, &before),
            (_, Call::Ask(question)) => answers::check(&game, question),
            _ => {}
        }
        truth::check_bodies(&game.world);
    }
    postcard::from_bytes::<World>(&saved(&game.world)).unwrap();
    true
}
