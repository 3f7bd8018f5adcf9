//! One world or a batch of them, behind locks, and the ways to run a table on them.
//!
//! No lock is held while Python code can run, so a thread that waits for one while it has the GIL cannot deadlock.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::thread;

use pyo3::marker::Ungil;
use pyo3::prelude::*;

use crate::arrays::{Array, Output};
use crate::state::{Periods, State};
use crate::table::{Refusal, Row, Table};

/// With fewer rows a call takes a few microseconds, and winning the GIL back could take milliseconds.
const LONG_CALL_ROWS: usize = 64;
/// Each thread takes about this many turns at the worlds, so that a slow world delays little.
const TURNS: usize = 8;

#[derive(Clone)]
pub struct Shared(Arc<RwLock<State>>);

impl Shared {
    pub fn read(&self) -> RwLockReadGuard<'_, State> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, State> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Only a batch can be empty. The methods that speak of one world take the first.
#[pyclass(frozen, module = "jostle._core")]
pub struct Worlds {
    members: Vec<Shared>,
    /// Indices of the members, in the order of their addresses, in which every thread locks them.
    lock_order: Vec<usize>,
    is_batch: bool,
    workers: usize,
}

impl From<State> for Worlds {
    fn from(state: State) -> Self {
        Self { members: vec![Shared(Arc::new(RwLock::new(state)))], lock_order: vec![0], is_batch: false, workers: 1 }
    }
}

impl Worlds {
    pub fn first(&self) -> &Shared {
        &self.members[0]
    }

    pub fn batch_size(&self) -> Option<usize> {
        self.is_batch.then_some(self.members.len())
    }

    /// Runs a job on some rows, without the GIL if they are many or if it would wait for another thread's call.
    pub fn run<T: Ungil>(&self, py: Python<'_>, rows: usize, job: impl FnOnce() -> T + Ungil) -> T {
        let is_short = rows < LONG_CALL_ROWS && self.members.iter().all(|member| member.0.try_write().is_ok());
        if is_short { job() } else { py.detach(job) }
    }

    /// Returns what a job gives for each world, in order. Its threads end before it returns, so forking stays safe.
    pub fn map<T: Send>(&self, job: impl Fn(usize, &Shared) -> T + Sync) -> Vec<T> {
        if self.workers == 1 {
            return self.members.iter().enumerate().map(|(world, member)| job(world, member)).collect();
        }
        let mut results: Vec<_> = (0..self.members.len()).map(|world| (world, None)).collect();
        let queue = Mutex::new(results.chunks_mut(self.members.len().div_ceil(self.workers * TURNS)));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            for (world, result) in std::iter::from_fn(next).flatten() {
                *result = Some(job(*world, &self.members[*world]));
            }
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            (1..self.workers).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
        results.into_iter().filter_map(|(_, result)| result).collect()
    }

    /// Returns one value for each row.
    pub fn collect<T>(&self, table: &Table, job: impl Fn(&State, Row) -> Result<T, Refusal>) -> PyResult<Vec<T>> {
        let mut values = Vec::with_capacity(table.len());
        for (world, member) in self.members.iter().enumerate() {
            let state = member.read();
            for row in table.rows(world) {
                values.push(row.attempt(|row| job(&state, row))?);
            }
        }
        Ok(values)
    }

    pub fn array<'py, T: Output>(
        &self,
        py: Python<'py>,
        table: &Table,
        job: impl Fn(&State, Row) -> Result<T, Refusal> + Sync,
    ) -> PyResult<Array<'py>> {
        T::array(self.run(py, table.len(), || self.collect(table, &job))?, py)
    }

    fn lock_all(&self) -> Vec<RwLockWriteGuard<'_, State>> {
        let mut guards: Vec<_> = self.members.iter().map(|_| None).collect();
        self.lock_order.iter().for_each(|&world| guards[world] = Some(self.members[world].write()));
        guards.into_iter().flatten().collect()
    }

    /// Edits every row or none. `check` must refuse whatever `edit` would, and a refused `edit` must change nothing.
    pub fn edit_after_check(
        &self,
        table: &Table,
        mut check: impl FnMut(&State, Row) -> Result<(), Refusal>,
        edit: impl FnMut(&mut State, Row) -> Result<(), Refusal>,
    ) -> PyResult<()> {
        let mut states = self.lock_all();
        if table.len() > 1 {
            edit_rows(&mut states, table, |state, row| check(state, row))?;
        }
        edit_rows(&mut states, table, edit)
    }

    /// Edits every row or none, where one row's edit can decide another's. It costs a copy of each world.
    pub fn edit_or_roll_back(
        &self,
        table: &Table,
        edit: impl FnMut(&mut State, Row) -> Result<(), Refusal>,
    ) -> PyResult<()> {
        let mut states = self.lock_all();
        let snapshots: Vec<State> =
            if table.len() > 1 { states.iter().map(|state| State::clone(state)).collect() } else { Vec::new() };
        edit_rows(&mut states, table, edit)
            .inspect_err(|_| states.iter_mut().zip(snapshots).for_each(|(state, snapshot)| **state = snapshot))
    }
}

fn edit_rows(
    states: &mut [RwLockWriteGuard<'_, State>],
    table: &Table,
    mut edit: impl FnMut(&mut State, Row) -> Result<(), Refusal>,
) -> PyResult<()> {
    for (world, state) in states.iter_mut().enumerate() {
        table.rows(world).try_for_each(|row| row.attempt(|row| edit(state, row)))?;
    }
    Ok(())
}

#[pymethods]
impl Worlds {
    #[staticmethod]
    fn lone(periods: Periods) -> PyResult<Self> {
        Ok(State::new(periods)?.into())
    }

    #[staticmethod]
    fn batch(worlds: Vec<PyRef<'_, Self>>, workers: usize) -> PyResult<Self> {
        let members: Vec<_> = worlds.iter().map(|world| world.first().clone()).collect();
        let address = |world: usize| Arc::as_ptr(&members[world].0);
        let mut lock_order: Vec<_> = (0..members.len()).collect();
        lock_order.sort_by_key(|&world| address(world));
        if let Some([a, b]) = lock_order.array_windows().find(|&&[a, b]| address(a) == address(b)) {
            return Err(Refusal(format!("worlds {a} and {b} are the same world; use world.copy()")).into());
        }
        Ok(Self { workers: workers.min(members.len()).max(1), members, lock_order, is_batch: true })
    }

    #[staticmethod]
    fn load(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Ok(py.detach(|| State::load(bytes))?.into())
    }

    fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        Ok(py.detach(|| self.first().read().save())?)
    }

    fn copy(&self, py: Python<'_>) -> Self {
        py.detach(|| self.first().read().clone().into())
    }

    fn restore(&self, py: Python<'_>, source: &Self, chosen: Vec<usize>) {
        py.detach(|| {
            // Through a copy, so that only one lock is held at a time, and the source may be a member.
            let snapshot = source.first().read().clone();
            let members = chosen.iter().filter_map(|&world| self.members.get(world));
            members.for_each(|member| member.write().restore(&snapshot));
        });
    }

    fn checksum(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.first().read().world.checksum())
    }

    fn svg(&self, py: Python<'_>, pixels: u32, y_down: bool, view: Option<[[f32; 2]; 2]>) -> String {
        py.detach(|| {
            let state = self.first().read();
            let svg = state.world.svg().pixels(pixels);
            let svg = if y_down { svg.y_down() } else { svg };
            view.map_or(svg, |[corner, opposite]| svg.view(corner, opposite)).to_string()
        })
    }

    fn body_count(&self, py: Python<'_>) -> usize {
        self.run(py, 1, || self.first().read().world.len())
    }

    fn body_ids<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        i64::array(py.detach(|| self.members.first().map_or_else(Vec::new, |first| first.read().living_bodies())), py)
    }

    fn joint_ids<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        i64::array(py.detach(|| self.members.first().map_or_else(Vec::new, |first| first.read().living_joints())), py)
    }

    fn periods(&self, py: Python<'_>) -> Periods {
        self.run(py, 1, || self.first().read().periods())
    }

    fn gravity(&self, py: Python<'_>) -> [f32; 2] {
        self.run(py, 1, || self.first().read().world.gravity().into())
    }

    fn set_gravity(&self, py: Python<'_>, gravity: [f32; 2]) -> PyResult<()> {
        Ok(self.run(py, 1, || self.first().write().world.set_gravity(gravity).map_err(Refusal::from))?)
    }

    /// Returns `iterations`, `max_pairs` and `max_hits`.
    fn limits(&self, py: Python<'_>) -> (u32, usize, Option<usize>) {
        self.run(py, 1, || {
            let world = &self.first().read().world;
            (world.iterations(), world.max_pairs(), Some(world.max_hits()).filter(|&hits| hits != usize::MAX))
        })
    }

    fn set_limits(&self, py: Python<'_>, iterations: u32, max_pairs: usize, max_hits: Option<usize>) -> PyResult<()> {
        self.run(py, 1, || {
            let world = &mut self.first().write().world;
            world.set_iterations(iterations).map_err(Refusal::from)?;
            world.set_max_pairs(max_pairs);
            world.set_max_hits(max_hits.unwrap_or(usize::MAX));
            Ok(())
        })
    }

    fn shift_origin(&self, py: Python<'_>, by: [f32; 2]) -> PyResult<()> {
        Ok(py.detach(|| self.first().write().world.shift_origin(by).map_err(Refusal::from))?)
    }
}
