//! Every call that a user can make on a world, as a value.

use jostle::{Body, Mover, Pose, Ray, Shape, Vec2};

use crate::dice::{Dice, seeded_bytes};
use crate::joints::JointCall;

/// How far from the origin tame bodies lie. Shapes about a unit large often meet within it.
const FIELD: f32 = 8.0;

/// One call, or a few that go together.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each is named after the call that it makes")]
pub enum Call {
    Step(f32),
    Insert(Vec<Body>),
    /// The number picks one of the ids that the world has given out.
    Edit(usize, Edit),
    /// Inserts a body, and attaches it to the one that the number picks if that is allowed.
    InsertChild(usize, Box<Body>, Pose),
    SetPositions(Vec<(usize, Vec2)>),
    Ask(Box<Question>),
    /// The number picks one of the tile grids, if there are any.
    SetTile(usize, [u32; 2], Option<u16>),
    SetGravity(Vec2),
    SetWrap([Option<(f32, f32)>; 2]),
    ShiftOrigin(Vec2),
    SetMaxPairs(usize),
    SetMaxHits(usize),
    SetIterations(u32),
    /// Enough steps for bodies to fall asleep.
    Wait,
    RemoveOnLayers(u64),
    Joint(Box<JointCall>),
    /// Calls that only mean something together.
    Sequence(Vec<Call>),
}

/// A call on one body.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each is named after the call that it makes")]
pub enum Edit {
    Remove,
    Nudge(Vec2),
    Position(Vec2),
    Teleport(Vec2),
    Velocity(Vec2),
    Impulse(Vec2),
    Angle(f32),
    Spin(f32),
    Shape(Shape),
    Tag(u64),
    Layers((u64, u64)),
    Group(u32),
    OneWay(Option<Vec2>),
    Restitution(f32),
    Friction(f32),
    Fixed(bool),
    Mass(Option<f32>),
    Sensor(bool),
    Swept(bool),
    Rigid(bool),
    Inertia(Option<f32>),
    CenterOfMass(Vec2),
    Damping(f32, f32),
    GravityScale(f32),
    RollingResistance(f32),
    SurfaceSpeed(f32),
    Force(Vec2),
    Torque(f32),
    ImpulseAt(Vec2, Vec2),
    /// The number picks the parent.
    Attach(usize, Pose),
    Detach,
    Enabled(bool),
    /// The number picks the other body, from those that overlap this one if there are any.
    ToggleIgnored(usize),
    Slide(Vec2, Mover),
}

/// The arguments for one query of each kind.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each is named after the argument that it is")]
pub struct Question {
    pub mask: Option<u64>,
    pub except: usize,
    pub solid: bool,
    pub shape: Shape,
    pub pose: Pose,
    pub translation: Vec2,
    pub ray: Option<Ray>,
    pub count: usize,
    pub reach: f32,
}

impl Call {
    /// Draws any call.
    pub fn draw(dice: &mut Dice<'_>) -> Self {
        match dice.below(72) {
            64.. => Self::Joint(Box::new(JointCall::draw(dice))),
            0..14 => Self::Step(1.0 / 60.0),
            14..18 => Self::Step(dice.size(0.5)),
            18..28 => Self::Insert(vec![body(dice, FIELD)]),
            28 => Self::Insert(tiles(dice)),
            29 if dice.one_in(3) => Self::Insert(tiles(dice)),
            29 => Self::Insert(vec![grid(dice)]),
            62..64 => {
                let (cell, tile) = dice.tile();
                Self::SetTile(dice.below(4), cell, tile)
            }
            30 => Self::Insert(crowd(dice)),
            31..36 => Self::Ask(Box::new(Question::draw(dice))),
            36 => Self::SetGravity(dice.vector(16.0)),
            37 => Self::SetMaxPairs(if dice.one_in(3) { dice.below(64) } else { 1 << 24 }),
            38 if dice.one_in(4) => Self::RemoveOnLayers(dice.below(8) as u64),
            39 if dice.one_in(4) => Self::SetMaxHits(if dice.one_in(3) { dice.below(8) } else { usize::MAX }),
            40 if dice.one_in(4) => Self::SetIterations(dice.pick(&[0, 1, 4, 128, u32::MAX])),
            41 if dice.one_in(4) => Self::Wait,
            46 if dice.one_in(4) => Self::SetWrap(ranges(dice)),
            47 if dice.one_in(2) => Self::ShiftOrigin(dice.vector(FIELD)),
            61 => Self::Sequence(ride(dice)),
            42..45 => Self::InsertChild(recent(dice), Box::new(child(dice)), dice.pose(1.0)),
            45 if dice.one_in(2) => {
                Self::SetPositions((0..dice.below(5)).map(|_| (recent(dice), dice.vector(FIELD))).collect())
            }
            _ => Self::Edit(recent(dice), Edit::draw(dice)),
        }
    }
}

impl Edit {
    fn draw(dice: &mut Dice<'_>) -> Self {
        match dice.below(50) {
            0..4 => Self::Remove,
            4..7 => Self::Nudge(dice.vector(0.5)),
            7 => Self::Position(dice.vector(FIELD)),
            8 => Self::Teleport(dice.vector(FIELD)),
            9 => Self::Velocity(dice.vector(64.0)),
            10 => Self::Impulse(dice.vector(8.0)),
            11 => Self::Angle(dice.angle()),
            12 => Self::Spin(dice.angle()),
            13 => Self::Shape(shape(dice)),
            14 => Self::Tag(dice.byte().into()),
            15 => Self::Layers(layers(dice)),
            16 => Self::Group(dice.below(3) as u32),
            17 => Self::OneWay(dice.one_in(2).then(|| dice.vector(1.0))),
            18 => Self::Restitution(dice.size(1.0)),
            23 => Self::Friction(dice.size(2.0)),
            19 => Self::Fixed(dice.one_in(2)),
            20 => Self::Mass(dice.one_in(2).then(|| dice.size(8.0))),
            21 => Self::Sensor(dice.one_in(2)),
            22 => Self::Swept(dice.one_in(2)),
            24 => Self::Rigid(dice.one_in(2)),
            25 => Self::Inertia(dice.one_in(2).then(|| dice.size(4.0))),
            26 => Self::CenterOfMass(dice.vector(1.0)),
            27 => Self::Damping(dice.size(4.0), dice.size(4.0)),
            28 => Self::GravityScale(dice.vector(2.0).x),
            29 => Self::RollingResistance(dice.size(0.5)),
            30 => Self::SurfaceSpeed(dice.vector(4.0).x),
            31 => Self::Force(dice.vector(64.0)),
            32 => Self::Torque(dice.vector(64.0).x),
            33 => Self::ImpulseAt(dice.vector(8.0), dice.vector(FIELD)),
            34 | 35 => Self::Attach(recent(dice), dice.pose(1.0)),
            36 => Self::Detach,
            37..40 => Self::Enabled(dice.one_in(2)),
            40 | 41 => Self::ToggleIgnored(dice.below(256)),
            _ => Self::Slide(dice.vector(4.0), mover(dice)),
        }
    }
}

impl Question {
    /// Draws any arguments.
    pub fn draw(dice: &mut Dice<'_>) -> Self {
        let (pose, translation) = (dice.pose(FIELD), dice.vector(2.0 * FIELD));
        let origin = pose.position();
        Self {
            mask: dice.one_in(3).then(|| dice.below(8) as u64),
            except: dice.below(256),
            solid: dice.one_in(3),
            shape: shape(dice),
            pose,
            translation,
            ray: if dice.one_in(2) { Ray::new(origin, translation) } else { Ray::between(origin, translation) }.ok(),
            count: dice.below(12),
            reach: dice.number(2.0) + 1.0,
        }
    }
}

/// Draws a range for one axis, both or neither. Its period is from a few bodies to the whole field.
pub fn ranges(dice: &mut Dice<'_>) -> [Option<(f32, f32)>; 2] {
    [(); 2].map(|()| {
        let min = dice.number(FIELD);
        let period = dice.pick(&[3.0, 4.7, 12.0, 2.0 * FIELD, 21.3]);
        (!dice.one_in(3)).then_some((min, min + period))
    })
}

/// Picks any body, but often one of the last few, so that several calls meet in one family.
pub(crate) fn recent(dice: &mut Dice<'_>) -> usize {
    let among = dice.pick(&[6, 256]);
    dice.below(among)
}

fn child(dice: &mut Dice<'_>) -> Body {
    let body = body(dice, FIELD);
    let body = if body.is_dynamic() { Body::new(body.shape().clone()).swept() } else { body };
    if dice.one_in(2) { body.sensor() } else { body }
}

fn shape(dice: &mut Dice<'_>) -> Shape {
    let reach = if dice.one_in(16) { FIELD } else { 1.0 };
    dice.shape(reach).unwrap_or(Shape::point())
}

fn layers(dice: &mut Dice<'_>) -> (u64, u64) {
    if dice.one_in(4) { (dice.below(8) as u64, !(dice.below(8) as u64)) } else { (1, u64::MAX) }
}

/// Draws a body of any kind within `field` of the origin. `insert` may refuse it.
pub fn body(dice: &mut Dice<'_>, field: f32) -> Body {
    let (member, mask) = layers(dice);
    let mut body = Body::new(shape(dice)).at(dice.vector(field)).with_angle(dice.angle()).with_layers(member, mask);
    body = match dice.below(5) {
        0 => body,
        1 => body.fixed(),
        2 => body.dynamic(1.0),
        3 => body.rigid(dice.size(8.0)).with_restitution(dice.pick(&[0.0, 0.5, 1.0])).with_friction(dice.size(2.0)),
        _ => body.dynamic(dice.size(8.0)).with_restitution(dice.size(1.0)).with_friction(dice.size(2.0)),
    };
    type Extra = fn(Body, &mut Dice<'_>) -> Body;
    let extras: [(usize, Extra); 10] = [
        (12, |body, dice| body.with_damping(dice.size(4.0), dice.size(4.0))),
        (8, |body, dice| body.with_gravity_scale(dice.pick(&[0.0, 0.0, -1.0, 2.0]))),
        (12, |body, dice| body.with_rolling_resistance(dice.size(0.5))),
        (12, |body, dice| body.with_surface_speed(dice.vector(4.0).x)),
        (2, |body, dice| body.with_velocity(dice.vector(16.0))),
        (8, |body, dice| body.with_spin(dice.angle())),
        (4, |body, _| body.swept()),
        (12, |body, _| body.sensor()),
        (6, |body, dice| body.with_one_way(dice.vector(1.0))),
        (12, |body, dice| body.with_group(dice.below(3) as u32)),
    ];
    for (rarity, add) in extras {
        if dice.one_in(rarity) {
            body = add(body, dice);
        }
    }
    body.with_tag(dice.byte().into())
}

/// A floor or a wall of fixed tiles, whose seams a body could snag on.
fn tiles(dice: &mut Dice<'_>) -> Vec<Body> {
    let (start, along, one_way) = (dice.vector(FIELD), dice.pick(&[Vec2::X, Vec2::X, Vec2::Y]), dice.one_in(4));
    let tile = Body::new(Shape::rect(Vec2::ONE).unwrap()).fixed();
    let tile = if one_way { tile.with_one_way(along.perp()) } else { tile };
    (0..2 + dice.below(10)).map(|at| tile.clone().at(start + along * (at as f32 - 4.0))).collect()
}

/// A tile grid, which is mostly fixed.
fn grid(dice: &mut Dice<'_>) -> Body {
    let shape = dice.tiles(FIELD).map_or(Shape::point(), Shape::tiles);
    let body = Body::new(shape).at(dice.vector(FIELD / 2.0) - FIELD / 2.0).with_angle(dice.angle());
    match dice.below(8) {
        0 => body.rigid(4.0),
        1 => body.swept().with_velocity(dice.vector(16.0)),
        2 => body.fixed().with_one_way(Vec2::Y),
        _ => body.fixed(),
    }
}

/// Enough bodies for the broad phases to leave their paths for small worlds, from a few bytes.
fn crowd(dice: &mut Dice<'_>) -> Vec<Body> {
    let (count, field, wildness) = (dice.below(160), dice.pick(&[16.0, 32.0, 128.0]), dice.pick(&[0, 0, 0, 4]));
    let bytes = seeded_bytes(dice.byte().into(), 64 * count);
    let dice = &mut Dice::new(&bytes, wildness.min(dice.wildness()));
    (0..count).map(|_| body(dice, field)).collect()
}

/// A deck that moves and turns, a rider above it, and a few frames in which either may be edited.
fn ride(dice: &mut Dice<'_>) -> Vec<Call> {
    let place = dice.vector(FIELD);
    let deck = Body::new(Shape::rect([6.0, 0.25]).unwrap()).at(place).with_spin(dice.vector(2.0).x);
    let speed = dice.pick(&[4.0, 256.0]);
    let deck = deck.with_velocity(dice.vector(speed));
    let deck = if dice.one_in(3) { deck.with_one_way(Vec2::Y) } else { deck };
    let rider = Body::new(if dice.one_in(2) { shape(dice) } else { Shape::circle(0.5).unwrap() }).at(place + Vec2::Y);
    let mover = mover(dice).with_carry(true);
    let mut calls = vec![Call::Insert(vec![deck, rider]), Call::Edit(0, Edit::Slide(Vec2::NEG_Y, mover))];
    for _ in 0..dice.below(6) {
        calls.push(if dice.one_in(3) { Call::Edit(dice.below(2), Edit::draw(dice)) } else { Call::Step(1.0 / 60.0) });
        calls.push(Call::Edit(0, Edit::Slide(dice.vector(0.125).min(Vec2::X), mover)));
    }
    // The rider is left with something to remember.
    calls.push(Call::Step(1.0 / 60.0));
    calls
}

fn mover(dice: &mut Dice<'_>) -> Mover {
    let mover = match dice.below(4) {
        0 => Mover::top_down(),
        1 => Mover::new(dice.vector(1.0)),
        _ => Mover::new(Vec2::Y),
    };
    let mover = mover.with_carry(dice.one_in(2));
    match dice.below(10) {
        0 => mover.with_step_height(dice.size(1.0)),
        1 => mover.with_snap(dice.size(1.0)),
        2 => mover.with_skin(dice.size(0.125)),
        3 => mover.with_max_slope(dice.size(1.5)).with_step_height(dice.size(1.0)),
        4 => mover.with_drop_through(true),
        5 => mover.with_mask(dice.below(8) as u64),
        6 | 7 => mover.with_push(dice.size(256.0)),
        _ => mover,
    }
}
