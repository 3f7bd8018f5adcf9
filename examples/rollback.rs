//! Two players share a game over a link with lag. Each guesses the other's input, and rolls back when it was wrong.
//! Their checksums show that they agree, and catch the one whose game goes astray.
//!
//! Run it with `cargo run --release --example rollback`. It needs no display.

use jostle::{Body, BodyId, BroadPhase, Error, Pose, Shape, Vec2, World};
use jostle_scenes::{DT, Random};

const TICKS: usize = 600;
/// How many ticks an input takes to reach the other player.
const LAG: usize = 6;
const SPEED: f32 = 6.0;

/// Which way a player steers.
type Input = Vec2;

struct Peer {
    player: usize,
    world: World,
    ships: [BodyId; 2],
    /// Both players' inputs, by tick. The other player's last `LAG` are guesses.
    inputs: Vec<[Input; 2]>,
    /// The world before each of the last few ticks.
    snapshots: Vec<World>,
    rollbacks: usize,
}

fn main() -> Result<(), Error> {
    assert_eq!(play(None)?, None);
    assert_eq!(play(Some(300))?, Some(300));
    Ok(())
}

/// Returns the first tick after which the peers disagree. At `faulty_tick`, one of them mishears an input.
fn play(faulty_tick: Option<usize>) -> Result<Option<usize>, Error> {
    let mut random = Random::new(1);
    // The broad phase changes no result, so the peers need not even share it.
    let mut peers = [Peer::new(0, BroadPhase::Grid)?, Peer::new(1, BroadPhase::SweepAndPrune)?];
    let mut held = [Input::ZERO; 2];
    let mut sent = Vec::new();
    for tick in 0..TICKS {
        for input in &mut held {
            if random.below(20) == 0 {
                *input = random.vector(1.0).into();
            }
        }
        sent.push(held);
        for peer in &mut peers {
            peer.advance(held[peer.player])?;
        }

        let Some(settled) = tick.checked_sub(LAG) else { continue };
        let noise = if faulty_tick == Some(settled) { 0.001 } else { 0.0 };
        peers[0].receive(settled, sent[settled][1])?;
        peers[1].receive(settled, sent[settled][0] + noise)?;
        let [first, second] = peers.each_ref().map(|peer| peer.checksum_after(settled));
        if first != second {
            println!("tick {settled}: the checksums differ, {first:016x} and {second:016x}");
            return Ok(Some(settled));
        }
    }
    let rollbacks = peers[0].rollbacks + peers[1].rollbacks;
    println!("{TICKS} ticks and {rollbacks} rollbacks: every checksum agrees");
    assert!(rollbacks > 0);
    Ok(None)
}

impl Peer {
    /// Starts with two ships, each with a bat on it, in a room full of crates.
    fn new(player: usize, broad_phase: BroadPhase) -> Result<Self, Error> {
        let mut world = World::builder().broad_phase(broad_phase).build()?;
        let room = Shape::polyline([[-12.0, -8.0], [12.0, -8.0], [12.0, 8.0], [-12.0, 8.0], [-12.0, -8.0]])?;
        world.insert(Body::new(room).fixed())?;
        for number in 0..40 {
            let place = [(number % 8) as f32 * 1.5 - 5.25, (number / 8) as f32 * 1.5 - 3.0];
            world.insert(Body::new(Shape::rect([1.0, 1.0])?).at(place).rigid(1.0).with_damping(1.0, 1.0))?;
        }
        let mut add_ship = |x: f32| -> Result<BodyId, Error> {
            let ship = world.insert(Body::new(Shape::circle(0.5)?).at([x, 0.0]).with_spin(3.0))?;
            let bat = world.insert(Body::new(Shape::rect([1.5, 0.3])?))?;
            world.attach(bat, ship, Pose::new([1.0, 0.0], 0.0))?;
            Ok(ship)
        };
        let ships = [add_ship(-8.0)?, add_ship(8.0)?];
        Ok(Self { player, world, ships, inputs: Vec::new(), snapshots: vec![World::new(); LAG + 1], rollbacks: 0 })
    }

    /// Plays the next tick, guessing that the other player goes on as before.
    fn advance(&mut self, own: Input) -> Result<(), Error> {
        let mut inputs = self.inputs.last().copied().unwrap_or_default();
        inputs[self.player] = own;
        self.inputs.push(inputs);
        self.play_tick(self.inputs.len() - 1)
    }

    /// Takes the other player's true input for an earlier tick, and plays on from there if the guess was wrong.
    fn receive(&mut self, tick: usize, input: Input) -> Result<(), Error> {
        let other = 1 - self.player;
        if self.inputs[tick][other] == input {
            return Ok(());
        }
        self.rollbacks += 1;
        self.inputs[tick..].iter_mut().for_each(|inputs| inputs[other] = input);
        self.world.clone_from(&self.snapshots[tick % (LAG + 1)]);
        (tick..self.inputs.len()).try_for_each(|tick| self.play_tick(tick))
    }

    fn play_tick(&mut self, tick: usize) -> Result<(), Error> {
        self.snapshots[tick % (LAG + 1)].clone_from(&self.world);
        self.world.set_velocities_from(&self.ships, &self.inputs[tick].map(|input| input * SPEED))?;
        self.world.step(DT).map(drop)
    }

    fn checksum_after(&self, tick: usize) -> u64 {
        self.snapshots[(tick + 1) % (LAG + 1)].checksum()
    }
}

#[test]
fn peers_agree_until_one_goes_astray() {
    main().unwrap();
}
