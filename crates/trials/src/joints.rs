//! Every call that a user can make about joints, as a value.

use jostle::{Body, BodyId, Error, Joint, Shape, Vec2};

use crate::call::recent;
use crate::dice::{Dice, seeded_bytes};
use crate::game::{Game, MAX_BODIES};

/// Past this many joints no chain is added, which keeps the double loop quick.
const MAX_JOINTS: usize = 48;

/// A joint, but for its bodies and its place.
#[derive(Clone, Debug)]
pub struct Plan {
    kind: usize,
    /// The axis, or the way to the second point.
    vector: Vec2,
    settings: Vec<Setting>,
}

/// One thing that can be said of a joint.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named after the call that it makes")]
pub enum Setting {
    Limits(f32, f32),
    Motor(f32, f32),
    Spring(f32, f32),
    BreakForce(f32),
    Contacts(bool),
}

/// The first number picks a body if the call makes a joint, and otherwise a joint.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each is named after the call that it makes")]
pub enum JointCall {
    /// The vector leads from the second body to the joint.
    Insert([usize; 2], Vec2, Plan),
    /// Hangs new bodies from one another: at times enough for the solver's vectors.
    Chain(usize, Vec<Plan>),
    Set(usize, Setting),
    Target(usize, Vec2),
    Remove(usize),
}

impl Setting {
    fn draw(dice: &mut Dice<'_>) -> Self {
        match dice.below(8) {
            0 | 1 => Self::Limits(-dice.size(1.0), dice.size(2.0)),
            2 | 3 => Self::Motor(dice.number(8.0), if dice.one_in(8) { f32::INFINITY } else { dice.size(64.0) }),
            4 | 5 => Self::Spring(dice.size(32.0), dice.size(2.0)),
            6 => Self::BreakForce(dice.size(512.0)),
            _ => Self::Contacts(dice.one_in(2)),
        }
    }
}

impl Plan {
    /// Draws any joint. `insert_joint` may refuse it.
    pub fn draw(dice: &mut Dice<'_>) -> Self {
        let kind = dice.below(8);
        let vector = dice.vector(1.0);
        Self { kind, vector, settings: (0..dice.below(3)).map(|_| Setting::draw(dice)).collect() }
    }

    /// Returns the joint between two bodies at a point.
    pub fn joint(&self, [a, b]: [BodyId; 2], point: Vec2) -> Joint {
        let joint = match self.kind {
            0 => Joint::prismatic(a, b, point, self.vector),
            1 => Joint::wheel(a, b, point, self.vector),
            2 => Joint::distance(a, b, point, point + self.vector),
            3 => Joint::weld(a, b, point),
            4 => Joint::target(b, point),
            _ => Joint::revolute(a, b, point),
        };
        self.settings.iter().fold(joint, |joint, &setting| match setting {
            Setting::Limits(min, max) => joint.with_limits(min, max),
            Setting::Motor(speed, effort) => joint.with_motor(speed, effort),
            Setting::Spring(hertz, ratio) => joint.with_spring(hertz, ratio),
            Setting::BreakForce(force) => joint.with_break_force(force),
            Setting::Contacts(contacts) => joint.with_contacts(contacts),
        })
    }
}

impl JointCall {
    /// Draws any call.
    pub fn draw(dice: &mut Dice<'_>) -> Self {
        match dice.below(16) {
            0..8 => Self::Insert([recent(dice), recent(dice)], dice.vector(1.0), Plan::draw(dice)),
            8 => {
                let (top, links) = (recent(dice), dice.pick(&[2, 5, 40]));
                let bytes = seeded_bytes(dice.byte().into(), 32 * links);
                let dice = &mut Dice::new(&bytes, dice.wildness());
                Self::Chain(top, (0..links).map(|_| Plan::draw(dice)).collect())
            }
            9..13 => Self::Set(dice.below(256), Setting::draw(dice)),
            13 => Self::Target(dice.below(256), dice.vector(8.0)),
            _ => Self::Remove(dice.below(256)),
        }
    }

    /// Makes the call. After an error the world must be as it was.
    pub fn make(&self, game: &mut Game) -> Result<(), Error> {
        let position = |game: &Game, id| game.world.body(id).map_or(Vec2::ZERO, |body| body.position());
        let count = game.world.joints().count();
        let joint = |game: &Game, number: usize| {
            game.world.joints().nth(number % (count + 1)).map(|joint| joint.id()).unwrap_or_default()
        };
        match *self {
            Self::Insert(numbers, offset, ref plan) => {
                let bodies = numbers.map(|number| game.id(number));
                let id = game.world.insert_joint(plan.joint(bodies, position(game, bodies[1]) + offset))?;
                game.record.note(id.to_bits());
            }
            Self::Chain(top, ref plans) if count < MAX_JOINTS && game.world.len() < MAX_BODIES => {
                let mut last = game.id(top);
                for plan in plans {
                    let point = position(game, last) + Vec2::X * 0.25;
                    let link = Body::new(Shape::rect([0.4, 0.1])?).at(point + Vec2::X * 0.25).rigid(1.0);
                    let Ok(next) = game.world.insert(link.with_restitution(0.5)) else { break };
                    game.ids.push(next);
                    game.record.note(game.world.insert_joint(plan.joint([last, next], point)).is_ok());
                    last = next;
                }
            }
            Self::Chain(..) => {}
            Self::Set(number, setting) => {
                let id = joint(game, number);
                match setting {
                    Setting::Limits(min, max) => game.world.set_limits(id, min, max),
                    Setting::Motor(speed, effort) => game.world.set_motor(id, speed, effort),
                    Setting::Spring(hertz, ratio) => game.world.set_spring(id, hertz, ratio),
                    Setting::BreakForce(force) => game.world.set_break_force(id, force),
                    Setting::Contacts(contacts) => game.world.set_contacts(id, contacts),
                }?;
            }
            Self::Target(number, point) => game.world.set_target(joint(game, number), point)?,
            Self::Remove(number) => game.record.note(game.world.remove_joint(joint(game, number)).is_some()),
        }
        Ok(())
    }
}
