//! Any sequence of calls, held against plain loops and against a twin that is rolled back, saved and loaded.

use std::collections::BTreeSet;

use jostle::internal::vector_widths;
use jostle::{BodyId, BodyRef, BroadPhase, Pose, World};

use crate::answers;
use crate::call::{self, Call, Edit};
use crate::dice::Dice;
use crate::game::Game;
use crate::images::{Ranges, moved};
use crate::truth::{self, Starts};

/// Plays the calls that the bytes stand for, and returns the game. `JOSTLE_TRACE` prints them.
#[inline] // So that only its callers pay to compile the reading of files.
pub fn check(bytes: &[u8]) -> Game {
    let dice = &mut Dice::new(bytes, 0);
    let (wildness, width) = (dice.pick(&[0, 0, 2, 16, 96]), dice.pick(&vector_widths()));
    let dice = &mut dice.with_wildness(wildness);
    let builder = World::builder().gravity([0.0, -10.0]);
    let [x, y] = if dice.one_in(3) { call::ranges(dice) } else { [None; 2] };
    let wrapped = x.into_iter().fold(builder.clone(), |builder, (min, max)| builder.wrap_x(min, max));
    let wrapped = y.into_iter().fold(wrapped, |builder, (min, max)| builder.wrap_y(min, max));
    let builder = if wrapped.clone().build().is_ok() { wrapped } else { builder };
    let mut referee = Referee::new(builder.clone().build().unwrap());
    let mut twin = Game::new(builder.broad_phase(BroadPhase::SweepAndPrune).vector_width(width).build().unwrap());
    let (mut spare, is_traced) = (World::new(), std::env::var_os("JOSTLE_TRACE").is_some());
    while !dice.is_spent() {
        let (call, detour) = (Call::draw(dice), dice.below(32));
        if is_traced {
            eprintln!("detour {detour}, then {call:?}");
        }
        match detour {
            1 => twin.world = postcard::from_bytes(&saved(&twin.world)).unwrap(),
            2 => twin.world = twin.world.clone(),
            3 | 4 => {
                // Goes down another road, and comes back.
                spare.clone_from(&twin.world);
                twin.world.retain(|body| body.tag() % 3 != 0);
                _ = twin.world.step(0.25);
                twin.world.clone_from(&spare);
            }
            5 => {
                spare.clone_from(&twin.world);
                std::mem::swap(&mut twin.world, &mut spare);
            }
            _ => {}
        }
        referee.play(&call);
        // The twin is asked fewer questions, which must change nothing.
        if matches!(call, Call::Ask(_)) && detour >= 16 {
            twin.record = referee.game.record;
        } else {
            _ = twin.play(&call);
        }
        referee.game.world.validate();
        twin.world.validate();
        assert_eq!(twin.record, referee.game.record, "the twin differs after {call:?}");
        assert_eq!(twin.world.checksum(), referee.game.world.checksum(), "the checksums differ after {call:?}");
    }
    twin.world.set_broad_phase(BroadPhase::Grid);
    assert!(saved(&twin.world) == saved(&referee.game.world), "the twin saves differently");
    referee.game
}

/// Returns the world in a binary format.
pub fn saved(world: &World) -> Vec<u8> {
    postcard::to_allocvec(world).unwrap()
}

/// A game whose every result is checked.
pub struct Referee {
    /// The game.
    pub game: Game,
    starts: Starts,
    /// The bodies that have ever moved with carry.
    riders: BTreeSet<BodyId>,
}

impl Referee {
    /// Starts with an empty world.
    pub fn new(world: World) -> Self {
        Self { game: Game::new(world), starts: Starts::new(), riders: BTreeSet::new() }
    }

    /// Makes a call, and panics if it breaks a promise.
    pub fn play(&mut self, call: &Call) {
        if matches!(call, Call::Wait) {
            return (0..Game::WAIT).for_each(|_| self.play(&Call::Step(1.0 / 60.0)));
        }
        if let Call::Sequence(calls) = call {
            return calls.iter().for_each(|call| self.play(call));
        }
        let before = self.game.world.clone();
        let id = if let Call::Edit(number, _) = call { self.game.id(*number) } else { Default::default() };
        if let Err(error) = self.game.play(call) {
            return assert!(saved(&self.game.world) == saved(&before), "\"{error}\" changed the world: {call:?}");
        }
        let world = &self.game.world;
        truth::check_children(world);
        // A step also changes parts of the frame that only a file holds. Saving a crowd would take most of the time.
        if !matches!(call, Call::Step(_)) && world.len() <= 64 {
            assert_eq!(world.checksum() == before.checksum(), saved(world) == saved(&before), "checksum, {call:?}");
        }
        restart_paths(
            &mut self.starts,
            [&before, world],
            matches!(call, Call::Edit(_, Edit::Teleport(_) | Edit::Slide(..))).then_some(id),
        );
        match call {
            &Call::Step(dt) => {
                truth::check_bodies(world);
                truth::check_frame(world, before.frame());
                truth::check_hits(world, &truth::starts_behind([&before, world], &self.starts, dt));
                self.starts = world.bodies().map(|body| (body.id(), body.pose())).collect();
            }
            Call::SetWrap(_) if saved(world) != saved(&before) => {
                self.starts = world.bodies().map(|body| (body.id(), body.pose())).collect();
            }
            &Call::ShiftOrigin(by) => {
                let shift = |start: &mut Pose| *start = moved(*start, Ranges::of(world).bring(start.position() - by));
                self.starts.values_mut().for_each(shift);
            }
            Call::Ask(question) => answers::check(&self.game, question),
            &Call::Edit(_, Edit::Slide(by, mover)) => {
                // What gives way to a rider may be left in overlap, and what crushes it is.
                let is_excused =
                    |wall: &BodyRef<'_>| mover.carries() && (wall.is_dynamic() || self.riders.contains(&wall.id()));
                let is_crushed = mover.carries() && before.test_move(id, by, &mover).unwrap().is_crushed();
                if !is_crushed && mover.mask().is_none() && truth::walls_around(&before, id).is_empty() {
                    let mut walls = truth::walls_around(world, id);
                    walls.retain(|wall| !is_excused(wall));
                    let [from, to] = [&before, world].map(|world| world.body(id));
                    assert!(walls.is_empty(), "{call:?} took {from:?} to {to:?} in {walls:?}");
                }
                self.riders.extend(mover.carries().then_some(id));
            }
            _ => {}
        }
    }
}

/// Restarts the paths of the bodies that are new or newly enabled, and of the families under a new child or under `placed`.
fn restart_paths(starts: &mut Starts, [before, after]: [&World; 2], placed: Option<BodyId>) {
    let parent = |world: &World, id| world.body(id)?.parent();
    let has_jumped = |id| Some(id) == placed || parent(after, id).is_some_and(|new| parent(before, id) != Some(new));
    for body in after.bodies() {
        let is_new = before.body(body.id()).is_none_or(|old| body.is_enabled() && !old.is_enabled());
        if is_new || truth::lineage(after, body.id()).any(has_jumped) {
            starts.insert(body.id(), body.pose());
        }
    }
}
