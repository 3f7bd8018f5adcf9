//! The angles that bodies had at the last step, kept only for those that have turned since.

use crate::buffer::clone_in_place;

#[derive(Default)]
pub(crate) struct Turned {
    slots: Vec<u32>,
    /// NaN for a slot that is not listed. It ends at the highest slot ever listed, so unused it costs nothing.
    angles: Vec<f32>,
}
clone_in_place!(Turned { slots, angles });

impl Turned {
    /// If so, no body has turned since the last step.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn angle(&self, slot: u32) -> Option<f32> {
        self.angles.get(slot as usize).copied().filter(|angle| !angle.is_nan())
    }

    /// Notes the angle that a body is turning from, unless it has turned already.
    #[inline]
    pub fn note(&mut self, slot: u32, angle: f32) {
        if self.angle(slot).is_none() {
            if self.angles.len() <= slot as usize {
                self.angles.resize(slot as usize + 1, f32::NAN);
            }
            self.angles[slot as usize] = angle;
            self.slots.push(slot);
        }
    }

    /// Takes the body to have had `angle` at the last step.
    #[inline]
    pub fn restart(&mut self, slot: u32, angle: f32) {
        if self.angle(slot).is_some() {
            self.angles[slot as usize] = angle;
        }
    }

    /// Ends a step.
    pub fn clear(&mut self) {
        self.slots.drain(..).for_each(|slot| self.angles[slot as usize] = f32::NAN);
    }
}
