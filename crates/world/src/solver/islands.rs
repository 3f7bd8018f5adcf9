//! Sorts a step's bodies and manifolds into islands, and solves those on threads.

use glam::DVec3;

use super::constraint::{Constraint, GROUND, SolverBody};
use super::impacts::Phase;
use super::island::{Island, Traits};
use super::kernel::Kernel;
use super::manifold::Manifold;
use super::partition::Partition;
use super::prepare::{self, Side};
use crate::base::buffer::refill;
use crate::base::{Slot, StepContext, counting_sort, parallel_for};
use crate::bodies::Bodies;

/// A task takes whole islands until it has this many constraints, which take longer than waking a thread does.
const CONSTRAINTS_PER_TASK: u32 = 256;
/// Marks a slot that has no solver body.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Islands {
    /// Island by island, each starting with a ground of its own.
    bodies: Vec<SolverBody>,
    /// Island by island, each ending with those against the ground. It may be longer than the step needs.
    constraints: Vec<Constraint>,
    /// By manifold: where its constraint is.
    places: Vec<u32>,
    /// By constraint: which manifold it is made from.
    sources: Vec<u32>,
    /// By slot: the body's number in `members`, and then its place in `bodies`.
    numbers: Vec<u32>,
    /// The slots that have a manifold, in order of their first.
    members: Vec<Slot>,
    partition: Partition,
    /// Where each island starts in `bodies`, and where the last ends.
    body_starts: Vec<u32>,
    /// The same in `constraints`, with the start of each island's grounded ones in between.
    constraint_starts: Vec<u32>,
    /// By manifold: which run of `constraint_starts` it belongs to.
    runs: Vec<u32>,
    /// Each task's last island, plus one.
    task_ends: Vec<usize>,
    threads: Vec<Scratch>,
}

/// One thread's buffers.
#[derive(Default)]
struct Scratch {
    sides: Vec<Side>,
    kernel: Kernel,
    phase: Phase,
}

impl Islands {
    pub fn clear(&mut self) {
        self.members.drain(..).for_each(|slot| self.numbers[slot as usize] = NONE);
        self.bodies.clear();
        self.places.clear();
    }

    /// Yields every body that has a constraint.
    pub fn bodies(&self) -> impl Iterator<Item = &SolverBody> {
        self.bodies.iter().filter(|body| body.inverse_mass > 0.0)
    }

    #[inline]
    pub fn body(&self, slot: Slot) -> Option<&SolverBody> {
        self.bodies.get(*self.numbers.get(slot as usize)? as usize)
    }

    #[inline]
    pub fn correction(&self, slot: Slot) -> DVec3 {
        self.body(slot).map_or(DVec3::ZERO, |body| body.correction)
    }

    /// Yields each manifold's constraint.
    pub fn constraints(&self) -> impl Iterator<Item = &Constraint> + Clone {
        self.places.iter().map(|&place| &self.constraints[place as usize])
    }

    pub fn solve(&mut self, bodies: &Bodies, manifolds: &[Manifold], step: &StepContext) {
        if manifolds.is_empty() {
            return;
        }
        self.join(bodies, manifolds);
        self.sort(manifolds.len());

        let Self { body_starts, constraint_starts, numbers, sources, task_ends, .. } = self;
        let mut rest = (0, &mut self.bodies[..], &mut self.constraints[..]);
        let tasks = task_ends.iter().map(|&end| {
            let first = std::mem::replace(&mut rest.0, end);
            let bodies = rest.1.split_off_mut(..(body_starts[end] - body_starts[first]) as usize);
            let constraints =
                rest.2.split_off_mut(..(constraint_starts[2 * end] - constraint_starts[2 * first]) as usize);
            (first..end, bodies.unwrap_or_default(), constraints.unwrap_or_default())
        });
        parallel_for(&mut self.threads, tasks, true, |scratch, (islands, mut own_bodies, mut own_constraints)| {
            for island in islands {
                let ground = body_starts[island];
                let sources =
                    &sources[constraint_starts[2 * island] as usize..constraint_starts[2 * island + 2] as usize];
                let solver_bodies =
                    own_bodies.split_off_mut(..(body_starts[island + 1] - ground) as usize).unwrap_or_default();
                let constraints = own_constraints.split_off_mut(..sources.len()).unwrap_or_default();
                let Scratch { sides, kernel, phase } = &mut *scratch;
                sides.clear();
                sides.reserve(solver_bodies.len());
                sides.push(Side::default());
                for body in &mut solver_bodies[1..] {
                    let side;
                    (*body, side) = prepare::body(bodies, body.slot);
                    sides.push(side);
                }
                let local =
                    |slot: Slot| numbers.get(slot as usize).filter(|&&at| at != NONE).map_or(GROUND, |at| at - ground);
                let mut traits = Traits::NONE;
                for (constraint, &source) in constraints.iter_mut().zip(sources) {
                    let manifold = &manifolds[source as usize];
                    let numbers = [local(manifold.slots[0]), local(manifold.slots[1])];
                    *constraint = prepare::constraint(bodies, manifold, numbers, sides, step);
                    traits.include(constraint);
                }
                Island {
                    bodies: &mut *solver_bodies,
                    constraints: &mut *constraints,
                    kernel,
                    phase,
                    step,
                    traits,
                    is_settling: false,
                    is_tangled: false,
                }
                .solve();
                // Speeds next to nothing can make a ratio 0 / 0. The island then goes a step without its contacts.
                if !solver_bodies.iter().all(|body| body.velocity.is_finite() & body.correction.is_finite()) {
                    solver_bodies[1..].iter_mut().for_each(|body| *body = prepare::body(bodies, body.slot).0);
                    for constraint in constraints {
                        constraint.impulse = [0.0; 2];
                        constraint.load = [0.0; 4];
                    }
                }
            }
        });
    }

    /// Numbers the dynamic bodies, and joins those that share a manifold.
    fn join(&mut self, bodies: &Bodies, manifolds: &[Manifold]) {
        self.numbers.resize(self.numbers.len().max(bodies.dynamic_slot_count()), NONE);
        self.partition.clear();
        self.runs.clear();
        for manifold in manifolds {
            let [a, b] = [self.member(bodies, manifold.slots[0]), self.member(bodies, manifold.slots[1])];
            if let (Some(a), Some(b)) = (a, b) {
                self.partition.join(a, b);
            }
            // Until the islands have numbers, a member stands for its own.
            self.runs.push(2 * a.or(b).unwrap_or(0) + u32::from(a.is_none() || b.is_none()));
        }
    }

    #[inline]
    fn member(&mut self, bodies: &Bodies, slot: Slot) -> Option<u32> {
        if *self.numbers.get(slot as usize)? == NONE {
            bodies.is_dynamic(slot).then_some(())?;
            self.numbers[slot as usize] = self.partition.push();
            self.members.push(slot);
        }
        Some(self.numbers[slot as usize])
    }

    /// Gives the bodies and the constraints their places, and cuts the islands into tasks.
    fn sort(&mut self, manifolds: usize) {
        let (count, islands) = self.partition.number_sets();
        refill(&mut self.body_starts, count + 1, 0);
        islands.iter().for_each(|&island| self.body_starts[island as usize + 1] += 1);
        let mut total = 0;
        for end in &mut self.body_starts[1..] {
            total += std::mem::replace(end, total + 1) + 1;
        }
        self.bodies.resize(total as usize, SolverBody::default());
        for (&slot, &island) in self.members.iter().zip(islands) {
            let end = &mut self.body_starts[island as usize + 1];
            self.numbers[slot as usize] = *end;
            self.bodies[*end as usize].slot = slot;
            *end += 1;
        }

        self.runs.iter_mut().for_each(|run| *run = 2 * islands[*run as usize / 2] + *run % 2);
        refill(&mut self.constraint_starts, 2 * count + 1, 0);
        refill(&mut self.sources, manifolds, 0);
        let run = |&manifold: &u32| self.runs[manifold as usize] as usize;
        counting_sort(std::iter::once(0..manifolds as u32), run, &mut self.constraint_starts, &mut self.sources);
        self.places.resize(manifolds, 0);
        (0..).zip(&self.sources).for_each(|(place, &source)| self.places[source as usize] = place);
        self.constraints.resize(self.constraints.len().max(manifolds), Constraint::default());

        self.task_ends.clear();
        let mut taken = 0;
        for end in 1..=count {
            if self.constraint_starts[2 * end] - taken >= CONSTRAINTS_PER_TASK || end == count {
                taken = self.constraint_starts[2 * end];
                self.task_ends.push(end);
            }
        }
    }
}
