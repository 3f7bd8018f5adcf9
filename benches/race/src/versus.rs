//! The table that the smaller races share.

use crate::contacts::names;
use crate::engine::{Course, Entry};
use crate::heat::Heat;
use crate::markdown::{Ratios, Table, number, whole};
use std::time::Duration;

/// A table with a row for each course, and a column for each engine.
pub struct Versus<C> {
    entries: Vec<Entry<C>>,
    table: Table,
    turn: Duration,
    pub leads: Ratios,
}

impl<C: Course> Versus<C> {
    /// `titles` head the columns that describe a course, the last of them its number of answers.
    pub fn new(titles: &[&str], entries: Vec<Entry<C>>, turn: Duration) -> Self {
        let table = Table::new([titles, &names(&entries), &["lead"]].concat());
        Self { entries, table, turn, leads: Vec::new() }
    }

    /// Adds a row, in which a frame's seconds are multiplied by `scale`.
    pub fn race(&mut self, labels: &[&str], course: &C, scale: f64) {
        let heat = Heat::run(course, &self.entries, self.turn);
        let mut row: Vec<String> = labels.iter().map(|&label| label.into()).collect();
        row.push(whole(heat.answers()));
        row.extend(names(&self.entries).iter().map(|name| number(heat.lap(name).map(|lap| lap.mean * scale))));
        row.push(number(heat.lead("jostle")));
        self.table.row(row);
        self.leads.extend(heat.lead("jostle").map(|lead| (labels.join(", "), lead)));
    }

    pub fn finish(mut self) -> String {
        self.table.summary("Lead", &self.leads);
        self.table.finish()
    }
}
