//! The sandbox's state, and all that can be done to it. It knows no window, so tests can drive it.

use std::time::Instant;

use jostle::{BodyId, BodyRef, BroadPhase, Error, Joint, JointId, Stage, Vec2, World};
use jostle_scenes::DT;

use crate::camera::Camera;
use crate::scenes::{Controls, Course, Pick, Script};

/// Drawing more takes seconds a frame.
pub const MAX_BODIES: usize = 1_000_000;
const COUNTS: [usize; 11] = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, MAX_BODIES];
/// The most steps in one frame. A slower machine gets slow motion, and not an ever longer frame.
const MAX_CATCH_UP: f32 = 4.0;
/// How near, in pixels, a click picks up a body. Points and segments have no inside to hit.
const GRAB_RANGE: f32 = 8.0;
/// The newest step's share in the times shown, which keeps the digits readable.
const SMOOTHING: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Show(Pick),
    NextScene,
    FewerBodies,
    MoreBodies,
    SwitchBroadPhase,
    Pause,
    Step,
    Restart,
    ToggleContacts,
}

/// A body that the mouse holds.
#[derive(Clone, Copy)]
pub struct Grip {
    pub body: BodyId,
    offset: Vec2,
    pointer: Vec2,
    /// The target joint that drags it, while it is dynamic and time passes.
    joint: Option<JointId>,
}

pub struct Sandbox {
    pub world: World,
    pub script: Box<dyn Script>,
    pub camera: Camera,
    pub pick: Pick,
    pub count: usize,
    pub paused: bool,
    pub shows_contacts: bool,
    pub steps: u64,
    pub stage_seconds: Vec<(Stage, f64)>,
    pub grip: Option<Grip>,
    pub ray: Option<[Vec2; 2]>,
    /// What the world refused last. It pauses the scene.
    pub error: Option<Error>,
    course: Course,
    /// Seconds that have passed and are not yet stepped.
    behind: f32,
    /// A key press may come in a frame that has no step.
    jump_waiting: bool,
}

impl Sandbox {
    pub fn new(pick: Pick, count: usize, course: Course) -> Result<Self, Error> {
        let start = Instant::now();
        let mut world = World::builder().clock(move || start.elapsed()).build()?;
        let script = pick.build(&mut world, count, &course)?;
        world.step(0.0)?;
        Ok(Self {
            camera: script.camera(&world),
            stage_seconds: world.stats().stage_times().map(|(stage, _)| (stage, 0.0)).collect(),
            world,
            script,
            pick,
            count,
            paused: false,
            shows_contacts: true,
            steps: 0,
            grip: None,
            ray: None,
            error: None,
            course,
            behind: 0.0,
            jump_waiting: false,
        })
    }

    pub fn act(&mut self, action: Action) {
        let (pick, count) = (self.pick, self.count);
        match action {
            Action::Show(pick) => self.load(pick, count),
            Action::NextScene => self.load(pick.next(), count),
            Action::Restart => self.load(pick, count),
            Action::FewerBodies | Action::MoreBodies if !pick.has_count() => {}
            Action::FewerBodies => self.load(pick, COUNTS.into_iter().rfind(|&other| other < count).unwrap_or(count)),
            Action::MoreBodies => self.load(pick, COUNTS.into_iter().find(|&other| other > count).unwrap_or(count)),
            Action::SwitchBroadPhase => self.world.set_broad_phase(match self.world.broad_phase() {
                BroadPhase::Grid => BroadPhase::SweepAndPrune,
                _ => BroadPhase::Grid,
            }),
            Action::Pause => (self.paused, self.error) = (!self.paused, None),
            Action::Step => {
                self.paused = true;
                self.attempt(|sandbox| sandbox.step(Controls::default()));
            }
            Action::ToggleContacts => self.shows_contacts = !self.shows_contacts,
        }
    }

    /// Takes as many steps as are due.
    pub fn pass_time(&mut self, seconds: f32, controls: Controls) {
        self.jump_waiting = !self.paused && (self.jump_waiting || controls.jump);
        self.behind = (self.behind + seconds).min(MAX_CATCH_UP * DT);
        while self.behind >= DT && !self.paused {
            self.behind -= DT;
            let jump = std::mem::take(&mut self.jump_waiting);
            self.attempt(|sandbox| sandbox.step(Controls { jump, ..controls }));
        }
    }

    /// Picks up the body at a point of the world, if there is one. Of several, it takes the smallest that is not attached.
    pub fn grab(&mut self, pointer: Vec2) {
        let (query, range) = (self.world.query(), GRAB_RANGE / self.camera.pixels_per_unit());
        let near = query.nearest(pointer, 8).filter(|near| near.distance() <= range);
        let bodies = near.filter_map(|near| self.world.body(near.body())).filter(|body| body.parent().is_none());
        let sized = bodies.map(|body| (body, body.bounds().size().max_element()));
        let smallest = sized.min_by(|a, b| a.1.total_cmp(&b.1));
        let grip =
            |body: BodyRef<'_>| Grip { body: body.id(), offset: body.position() - pointer, pointer, joint: None };
        let grip = smallest.map(|(body, _)| grip(body));
        self.release();
        self.grip = grip;
        self.attempt(Self::hold);
    }

    pub fn release(&mut self) {
        if let Some(joint) = self.grip.take().and_then(|grip| grip.joint) {
            self.world.remove_joint(joint);
        }
    }

    pub fn drag(&mut self, pointer: Vec2) {
        let Some(grip) = &mut self.grip else { return };
        grip.pointer = pointer;
        if self.paused {
            // A step of no time brings the contacts up to date.
            self.attempt(|sandbox| sandbox.hold().and_then(|()| sandbox.world.step(0.0).map(drop)));
        }
    }

    fn load(&mut self, pick: Pick, count: usize) {
        self.attempt(|old| {
            let mut new = Self::new(pick, count, old.course.clone())?;
            new.world.set_broad_phase(old.world.broad_phase());
            *old = Self { paused: old.paused, shows_contacts: old.shows_contacts, ..new };
            Ok(())
        });
    }

    fn step(&mut self, controls: Controls) -> Result<(), Error> {
        self.script.advance(&mut self.world, controls)?;
        self.hold()?;
        self.world.step(DT)?;
        self.steps += 1;
        let share = if self.paused { 1.0 } else { SMOOTHING.max(1.0 / self.steps as f64) };
        for ((_, shown), (_, time)) in self.stage_seconds.iter_mut().zip(self.world.stats().stage_times()) {
            *shown += (time.as_secs_f64() - *shown) * share;
        }
        if let (Some(focus), None) = (self.script.focus(&self.world), self.grip) {
            // A tenth of the way a step, so that jumps do not shake the view.
            self.camera.center = self.camera.center.lerp(focus, 0.1);
        }
        Ok(())
    }

    fn hold(&mut self) -> Result<(), Error> {
        self.grip = self.grip.filter(|grip| self.world.contains(grip.body));
        let Some(grip) = &mut self.grip else { return Ok(()) };
        let Grip { body, offset, pointer, .. } = *grip;
        if !self.paused && self.world.body(body).is_some_and(|body| body.is_dynamic()) {
            let joint = grip.joint.map_or_else(|| self.world.insert_joint(Joint::target(body, pointer)), Ok)?;
            grip.joint = Some(joint);
            return self.world.set_target(joint, pointer);
        }
        if let Some(joint) = grip.joint.take() {
            self.world.remove_joint(joint);
        }
        self.world.teleport(body, pointer + offset)?;
        self.world.set_velocity(body, Vec2::ZERO)?;
        self.script.dragged(&self.world, body);
        Ok(())
    }

    fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Result<(), Error>) {
        if let Err(error) = change(self) {
            (self.error, self.paused) = (Some(error), true);
        }
    }
}
