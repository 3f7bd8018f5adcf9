//! Moves many bodies in one pass, and takes the moves back if one is refused.
//!
//! A body that had not changed since the last step was where its path begins, so only the others need a record.

use glam::Vec2;

use super::{Bodies, record};
use crate::base::error::{check_vector, in_range};
use crate::base::{BodyId, Error, Slot, slot_of, version_of};

/// The moves of bodies that had already changed: the move's number, the slot, and the position before.
pub(crate) type UndoLog = Vec<(usize, Slot, Vec2)>;

impl Bodies {
    /// Makes all the moves or none. `moves` is gone through again only after a refusal.
    #[inline]
    pub fn set_positions(
        &mut self,
        moves: impl Iterator<Item = (BodyId, Vec2)> + Clone,
        log: &mut UndoLog,
    ) -> Result<(), Error> {
        log.clear();
        let records = &mut self.records[..];
        let (flags, runs) = self.changed.flags_mut();
        let flags = &mut flags[..records.len()];
        for (number, (id, position)) in moves.clone().enumerate() {
            let at = slot_of(id) as usize;
            let Some(record) =
                records.get_mut(at).filter(|record| record::version(record) == version_of(id) && in_range(position))
            else {
                return Err(self.refuse((id, position), moves.take(number).map(|(id, _)| id), log));
            };
            if flags[at] != 0 {
                note(log, number, at as Slot, record::position(record));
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

    /// Undoes the moves of `done`, and returns what is wrong with the next.
    #[cold]
    fn refuse(&mut self, (id, position): (BodyId, Vec2), done: impl Iterator<Item = BodyId>, log: &UndoLog) -> Error {
        for &(_, slot, before) in log.iter().rev() {
            self.set_position(slot, before);
        }
        for (_, id) in done.enumerate().filter(|(number, _)| log.binary_search_by_key(number, |entry| entry.0).is_err())
        {
            if let Ok(slot) = self.find(id) {
                self.set_position(slot, self.start(slot));
                self.changed.set(slot, false);
            }
        }
        self.find(id).and(check_vector("position", position)).err().unwrap_or(Error::StaleId(id))
    }
}

/// Out of line, so that the loop keeps its slices in registers.
#[inline(never)]
fn note(log: &mut UndoLog, number: usize, slot: Slot, before: Vec2) {
    log.push((number, slot, before));
}
