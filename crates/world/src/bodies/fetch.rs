//! Brings what a step reads of a small world's bodies into the cache, all at once.

use super::Bodies;
use crate::base::buffer::fetch;

impl Bodies {
    /// See [`fetch`].
    #[inline]
    pub fn fetch(&self) -> u32 {
        let Self { sets, paths, .. } = self;
        let bit_sets = [&sets.enabled, &sets.fixed, &sets.awake, &sets.occupied, &paths.turned];
        bit_sets.iter().fold(0, |sum, set| sum ^ set.word(0) as u32)
            ^ fetch(&self.records, |record| record[0])
            ^ fetch(&self.motions, |motion| motion.angle.to_bits())
            ^ fetch(&self.local_bounds, |bounds| bounds[0].to_bits())
            ^ fetch(&self.rotations, |rotation| rotation[0].to_bits())
            ^ fetch(&self.dynamics, |dynamics| dynamics.extent.to_bits())
            ^ fetch(&self.margins, |margin| margin.to_bits())
            ^ fetch(&paths.starts, |start| start.x.to_bits())
            ^ fetch(&paths.angles, |angle| angle.to_bits())
            ^ fetch(sets.driven.slots(), |&slot| slot)
            ^ self.changed.fetch()
    }
}
