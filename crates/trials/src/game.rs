//! Makes calls on a world, and records all that comes back.

use jostle::{BodyId, Error, Query, ShapeView, Vec2, World};

use crate::answers::fan;
use crate::call::{Call, Edit, Question};
use crate::record::Record;

/// Past this many bodies nothing is inserted, which keeps the double loop quick.
pub(crate) const MAX_BODIES: usize = 256;

/// A world, and what its user knows.
#[derive(Clone, Debug)]
pub struct Game {
    /// The world.
    pub world: World,
    /// Its bodies' ids, and a few stale ones.
    pub ids: Vec<BodyId>,
    /// Every result so far.
    pub record: Record,
}

impl Game {
    /// The steps in a [`Call::Wait`].
    pub const WAIT: usize = 40;

    /// Starts with the bodies that the world has.
    pub fn new(world: World) -> Self {
        Self { ids: world.bodies().map(|body| body.id()).collect(), world, record: Record::default() }
    }

    /// Returns the id that a call's number picks. Low numbers pick recent bodies.
    pub fn id(&self, number: usize) -> BodyId {
        self.ids.iter().rev().nth(number % self.ids.len().max(1)).copied().unwrap_or_default()
    }

    /// Makes the call. After an error the world must be as it was.
    pub fn play(&mut self, call: &Call) -> Result<(), Error> {
        if matches!(call, Call::Wait) {
            (0..Self::WAIT).for_each(|_| _ = self.play(&Call::Step(1.0 / 60.0)));
            return Ok(());
        }
        if let Call::Sequence(calls) = call {
            calls.iter().for_each(|call| _ = self.play(call));
            return Ok(());
        }
        let result = self.make(call);
        self.record.note(result.is_ok());
        result
    }

    fn make(&mut self, call: &Call) -> Result<(), Error> {
        match call {
            Call::Step(dt) => {
                self.world.step(*dt)?;
                self.record.note(&self.world);
            }
            Call::Insert(bodies) => {
                let mut result = Ok(());
                for body in bodies.iter().take(MAX_BODIES.saturating_sub(self.world.len())) {
                    result = self.world.insert(body.clone()).map(|id| self.ids.push(id));
                    self.record.note(self.ids.last().copied());
                }
                return if bodies.len() == 1 { result } else { Ok(()) };
            }
            Call::Edit(number, edit) => self.edit(self.id(*number), edit)?,
            Call::InsertChild(parent, body, pose) => {
                let parent = self.id(*parent);
                self.make(&Call::Insert(vec![(**body).clone()]))?;
                let result = self.world.attach(self.id(0), parent, *pose);
                self.record.note(result.is_ok());
            }
            Call::SetPositions(moves) => {
                let (ids, positions): (Vec<_>, Vec<Vec2>) =
                    moves.iter().map(|&(number, to)| (self.id(number), to)).unzip();
                self.world.set_positions_from(&ids, &positions)?;
            }
            Call::Ask(question) => {
                let answers = answers(&self.query(question), question);
                self.record.note(answers.0);
            }
            Call::SetTile(number, cell, tile) => {
                let grids = self.world.bodies().filter(|body| matches!(body.shape().view(), ShapeView::Tiles { .. }));
                let id = grids.cycle().nth(*number).map_or(self.id(*number), |grid| grid.id());
                self.world.set_tile(id, *cell, *tile)?;
            }
            Call::SetGravity(gravity) => self.world.set_gravity(*gravity)?,
            &Call::SetWrap([x, y]) => {
                // Either may be refused, and each is a call of its own.
                let results = [self.world.set_wrap_x(x), self.world.set_wrap_y(y)];
                self.record.note_all(results.map(|result| result.is_ok()));
            }
            Call::ShiftOrigin(by) => self.world.shift_origin(*by)?,
            Call::Joint(call) => call.make(self)?,
            Call::Wait | Call::Sequence(_) => unreachable!("it is played as other calls"),
            Call::SetMaxHits(max_hits) => self.world.set_max_hits(*max_hits),
            Call::SetIterations(iterations) => self.world.set_iterations(*iterations)?,
            Call::SetMaxPairs(max_pairs) => self.world.set_max_pairs(*max_pairs),
            Call::RemoveOnLayers(layers) => {
                self.world.retain(|body| body.member() & layers == 0);
                self.ids.retain(|&id| self.world.contains(id));
            }
        }
        Ok(())
    }

    fn edit(&mut self, id: BodyId, edit: &Edit) -> Result<(), Error> {
        let world = &mut self.world;
        match *edit {
            Edit::Remove => {
                // The id is kept, and used while stale, until it is removed a second time.
                if world.remove(id).is_none() {
                    self.ids.retain(|&other| other != id);
                }
                Ok(())
            }
            Edit::Nudge(by) => world.set_position(id, world.body(id).map_or(by, |body| body.position() + by)),
            Edit::Position(position) => world.set_position(id, position),
            Edit::Teleport(position) => world.teleport(id, position),
            Edit::Velocity(velocity) => world.set_velocity(id, velocity),
            Edit::Impulse(impulse) => world.apply_impulse(id, impulse),
            Edit::Angle(angle) => world.set_angle(id, angle),
            Edit::Spin(spin) => world.set_spin(id, spin),
            Edit::Shape(ref shape) => world.set_shape(id, shape.clone()),
            Edit::Tag(tag) => world.set_tag(id, tag),
            Edit::Layers((member, mask)) => world.set_layers(id, member, mask),
            Edit::Group(group) => world.set_group(id, group),
            Edit::OneWay(direction) => world.set_one_way(id, direction),
            Edit::Restitution(restitution) => world.set_restitution(id, restitution),
            Edit::Friction(friction) => world.set_friction(id, friction),
            Edit::Fixed(fixed) => world.set_fixed(id, fixed),
            Edit::Mass(mass) => world.set_mass(id, mass),
            Edit::Sensor(sensor) => world.set_sensor(id, sensor),
            Edit::Rigid(rigid) => world.set_rigid(id, rigid),
            Edit::Inertia(inertia) => world.set_inertia(id, inertia),
            Edit::CenterOfMass(local) => world.set_center_of_mass(id, local),
            Edit::Damping(linear, angular) => world.set_damping(id, linear, angular),
            Edit::GravityScale(scale) => world.set_gravity_scale(id, scale),
            Edit::RollingResistance(resistance) => world.set_rolling_resistance(id, resistance),
            Edit::SurfaceSpeed(speed) => world.set_surface_speed(id, speed),
            Edit::Force(force) => world.apply_force(id, force),
            Edit::Torque(torque) => world.apply_torque(id, torque),
            Edit::ImpulseAt(impulse, point) => world.apply_impulse_at(id, impulse, point),
            Edit::Swept(swept) => world.set_swept(id, swept),
            Edit::Attach(parent, pose) => self.world.attach(id, self.id(parent), pose),
            Edit::Detach => world.detach(id),
            Edit::Enabled(enabled) => world.set_enabled(id, enabled),
            Edit::ToggleIgnored(number) => {
                let other = self.neighbor(id, number);
                self.world.set_pair_ignored(id, other, !self.world.is_pair_ignored(other, id))
            }
            Edit::Slide(by, mover) => {
                let tested = world.test_move(id, by, &mover).ok();
                let slide = world.move_and_slide(id, by, &mover);
                assert_eq!(slide.as_ref().ok(), tested.as_ref(), "test_move");
                slide.map(|slide| self.record.note(&slide))
            }
        }
    }

    fn neighbor(&self, id: BodyId, number: usize) -> BodyId {
        let query = self.world.query().except(id);
        let near: Vec<_> =
            self.world.body(id).into_iter().flat_map(|body| query.overlapping(body.shape(), body.pose())).collect();
        near.get(number % near.len().max(1)).copied().unwrap_or(self.id(number))
    }

    /// Narrows a query as the question says.
    pub fn query(&self, question: &Question) -> Query<'_> {
        let query = self.world.query().except(self.id(question.except));
        let query = question.mask.into_iter().fold(query, Query::mask);
        if question.solid { query.solid() } else { query }
    }
}

/// Asks one query of each kind.
pub fn answers(query: &Query<'_>, question: &Question) -> Record {
    let (mut record, &Question { ref shape, pose, translation, ray, count, .. }) = (Record::default(), question);
    record.note_all(query.at_point(pose.position()));
    record.note_all(query.overlapping(shape, pose));
    record.note(query.cast(shape, pose, translation));
    record.note_all(query.nearest(pose.position(), count));
    record.note(ray.and_then(|ray| query.ray(ray)));
    record.note_all(ray.into_iter().flat_map(|ray| query.ray_all(ray)));
    record.note_all(ray.into_iter().flat_map(|ray| query.rays(&fan(ray, question))));
    for pair in query.pairs_within(question.reach).into_iter().flatten() {
        record.note_all([pair.a(), pair.b()]);
        record.note([pair.distance(), pair.offset().x, pair.offset().y]);
    }
    record
}
