//! Moves many bodies in one pass, and takes the moves back if one is refused.
//!
//! A body that had not changed since the last step was where its path begins, so only the others need a record.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;
use jostle_narrow::MAX_LENGTH;

use super::Bodies;
use super::record::{self, Record};
use crate::base::error::{check_vector, in_range};
use crate::base::simd::{MAX_LANES, VectorWidth, dispatch, first_lanes, lane_numbers, load, load_pairs, load_records};
use crate::base::{BodyId, Error, Slot, Wrap, slot_of, version_of};

/// The moves of bodies that had already changed: the move's number, the slot, and the position before.
pub(crate) type UndoLog = Vec<(usize, Slot, Vec2)>;

/// Slices are taken this many at a time, a bit of a word each.
const RUN: usize = 64;

impl Bodies {
    /// Makes all the moves or none. `moves` is gone through again after a refusal, or if any body sleeps.
    #[inline]
    pub fn set_positions(
        &mut self,
        moves: impl Iterator<Item = (BodyId, Vec2)> + Clone,
        log: &mut UndoLog,
    ) -> Result<(), Error> {
        log.clear();
        let wrap = self.wrap;
        let outcome = match wrap.is_open() {
            true => self.move_each(0, moves.clone(), log),
            false => self.move_each(0, moves.clone().map(|(id, position)| (id, wrap.bring_if_valid(position))), log),
        };
        outcome.map_err(|(number, bad)| self.refuse(bad, moves.clone().take(number).map(|(id, _)| id), log))?;
        self.disturb_moved(moves.map(|(id, _)| id), log);
        Ok(())
    }

    /// Is [`set_positions`](Self::set_positions) for two slices of one length.
    pub fn set_positions_from<P: Into<Vec2> + Copy>(
        &mut self,
        (ids, positions): (&[BodyId], &[P]),
        width: VectorWidth,
        log: &mut UndoLog,
    ) -> Result<(), Error> {
        log.clear();
        let mut block = [[0.0; 2]; RUN];
        for (first, (run, positions)) in (0..).step_by(RUN).zip(ids.chunks(RUN).zip(positions.chunks(RUN))) {
            block.iter_mut().zip(positions).for_each(|(place, &position)| *place = position.into().into());
            if !self.wrap.is_open() {
                dispatch!(width.0, simd => bring_run(simd, &self.wrap, &mut block));
            }
            if !run.as_array().is_some_and(|run| self.move_run(width, run, &block)) {
                let moves = run.iter().zip(&block).map(|(&id, &position)| (id, position.into()));
                self.move_each(first, moves, log)
                    .map_err(|(number, bad)| self.refuse(bad, ids[..number].iter().copied(), log))?;
            }
        }
        self.disturb_moved(ids.iter().copied(), log);
        Ok(())
    }

    /// Moves bodies a vector at a time, if they are in neighboring slots, have not yet changed, and all is valid.
    fn move_run(&mut self, width: VectorWidth, ids: &[BodyId; RUN], positions: &[[f32; 2]; RUN]) -> bool {
        let first = slot_of(ids[0]) as usize;
        let (flags, runs) = self.changed.flags_mut();
        let (Some(records), Some(flags), Some(starts)) = (
            self.records.get_mut(first..).and_then(<[_]>::first_chunk_mut::<RUN>),
            flags.get_mut(first..).and_then(<[_]>::first_chunk_mut::<RUN>),
            self.paths.starts.get_mut(first..).and_then(<[_]>::first_chunk_mut::<RUN>),
        ) else {
            return false;
        };
        if *flags != [0; RUN] {
            return false;
        }
        dispatch!(width.0, simd => {
            let Some(moved) = compare_run(simd, first as Slot, ids, positions, records) else { return false };
            for ((record, start), position) in records.iter_mut().zip(starts).zip(positions) {
                *start = record::position(record);
                record[..2].copy_from_slice(&position.map(f32::to_bits));
            }
            *flags = if moved == u64::MAX { [1; RUN] } else { std::array::from_fn(|bit| (moved >> bit) as u8 & 1) };
            runs[first / 64] = true;
            runs[(first + RUN - 1) / 64] = true;
            true
        })
    }

    /// Makes the moves, numbered from `first`, up to one that is refused, which it returns.
    #[inline]
    fn move_each(
        &mut self,
        first: usize,
        moves: impl Iterator<Item = (BodyId, Vec2)>,
        log: &mut UndoLog,
    ) -> Result<(), (usize, (BodyId, Vec2))> {
        let records = &mut self.records[..];
        let (flags, runs) = self.changed.flags_mut();
        let flags = &mut flags[..records.len()];
        let starts = &mut self.paths.starts[..records.len()];
        for (number, (id, position)) in (first..).zip(moves) {
            let at = slot_of(id) as usize;
            let is_valid = |record: &&mut Record| record::version(record) == version_of(id) && in_range(position);
            let record = records.get_mut(at).filter(is_valid).ok_or((number, (id, position)))?;
            if flags[at] != 0 {
                note(log, number, at as Slot, record::position(record));
            } else {
                starts[at] = record::position(record);
            }
            let bits = position.to_array().map(f32::to_bits);
            if record[..2] != bits {
                record[..2].copy_from_slice(&bits);
                flags[at] = 1;
                runs[at / 64] = true;
            }
        }
        Ok(())
    }

    /// Wakes the sleepers among the bodies that were moved, and those near them.
    fn disturb_moved(&mut self, ids: impl Iterator<Item = BodyId>, log: &UndoLog) {
        if self.sets.asleep.is_empty() {
            return;
        }
        let mut log = log.iter().peekable();
        for (number, slot) in ids.map(slot_of).enumerate() {
            let before = log.next_if(|entry| entry.0 == number).map_or(self.start_in_range(slot), |entry| entry.2);
            if before.to_array().map(f32::to_bits) != self.position(slot).to_array().map(f32::to_bits) {
                self.activity.disturb(slot);
            }
        }
    }

    /// Undoes the moves of `done`, and returns what is wrong with the next.
    #[cold]
    fn refuse(&mut self, (id, position): (BodyId, Vec2), done: impl Iterator<Item = BodyId>, log: &UndoLog) -> Error {
        // Moving back must wake nobody.
        let activity = std::mem::take(&mut self.activity);
        for &(_, slot, before) in log.iter().rev() {
            self.set_position(slot, before);
        }
        for (_, id) in done.enumerate().filter(|(number, _)| log.binary_search_by_key(number, |entry| entry.0).is_err())
        {
            if let Ok(slot) = self.find(id) {
                self.set_position(slot, self.start_in_range(slot));
                self.changed.set(slot, false);
            }
        }
        self.activity = activity;
        self.find(id).and(check_vector("position", position)).err().unwrap_or(Error::StaleId(id))
    }
}

/// Brings the valid positions into the range. As a rule they are all there already.
#[inline(always)]
fn bring_run<S: Simd>(simd: S, wrap: &Wrap, positions: &mut [[f32; 2]; RUN]) {
    let [min, max] = wrap.ends().map(|end| [end.to_array(); MAX_LANES / 2]);
    let [min, max]: [S::f32s; 2] = [load(simd, min.as_flattened(), 0), load(simd, max.as_flattened(), 0)];
    for positions in positions.chunks_exact_mut(S::f32s::LEN / 2) {
        let coordinates: S::f32s = load(simd, positions.as_flattened(), 0);
        if (coordinates.simd_ge(min) & coordinates.simd_lt(max)).any_false() {
            positions.iter_mut().for_each(|position| *position = wrap.bring_if_valid((*position).into()).into());
        }
    }
}

/// Returns a bit for each position that is a new one, if each id is that of its record and each position is in range.
#[inline(always)]
fn compare_run<S: Simd>(
    simd: S,
    first: Slot,
    ids: &[BodyId; RUN],
    positions: &[[f32; 2]; RUN],
    records: &[Record; RUN],
) -> Option<u64> {
    let mut halves = [[0; 2]; RUN];
    halves.iter_mut().zip(ids).for_each(|(halves, &id)| *halves = [version_of(id), slot_of(id)]);
    let mut is_valid = first_lanes(simd, RUN);
    let mut moved = 0;
    for at in (0..RUN).step_by(S::u32s::LEN) {
        let [version, slot]: [S::u32s; 2] = load_pairs(simd, &halves, at);
        let [x, y]: [S::f32s; 2] = load_pairs(simd, positions, at);
        let [old_x, old_y, _, held]: [S::u32s; 4] = load_records(simd, records, at);
        is_valid &= slot.simd_eq(lane_numbers(simd) + (first + at as Slot)) & version.simd_eq(held);
        is_valid &= x.abs().simd_le(MAX_LENGTH) & y.abs().simd_le(MAX_LENGTH);
        moved |= (!(old_x.simd_eq(x.bitcast::<S::u32s>()) & old_y.simd_eq(y.bitcast::<S::u32s>()))).to_bitmask() << at;
    }
    is_valid.all_true().then_some(moved)
}

/// Out of line, so that the loop keeps its slices in registers.
#[inline(never)]
fn note(log: &mut UndoLog, number: usize, slot: Slot, before: Vec2) {
    log.push((number, slot, before));
}
