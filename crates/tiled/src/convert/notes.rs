//! Gathers a layer's problems into a few messages.

use std::collections::BTreeMap;

use crate::Source;

/// How many of the cells or objects with one problem are named. The rest are counted.
const NAMED: usize = 5;
/// How many problems of a layer are told apart: more than anyone reads. A damaged layer has another in each cell.
const MAX_PROBLEMS: usize = 100;

#[derive(Default)]
pub struct Notes(BTreeMap<String, Affected>);

#[derive(Default)]
struct Affected {
    named: Vec<Source>,
    last: Option<Source>,
    count: usize,
}

impl Notes {
    pub fn add(&mut self, problem: &str, source: &Source) {
        let is_told = self.0.len() < MAX_PROBLEMS || self.0.contains_key(problem);
        let affected = self.0.entry(if is_told { problem } else { "other problems" }.into()).or_default();
        // One tile may have the same problem in several shapes.
        if affected.last.replace(source.clone()).as_ref() != Some(source) {
            affected.count += 1;
            affected.named.extend((affected.count <= NAMED).then(|| source.clone()));
        }
    }

    pub fn messages(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|(problem, Affected { named, count, .. })| {
            let named = Vec::from_iter(named.iter().map(Source::to_string)).join(", ");
            let more = if count > NAMED { format!(" and {} more", count - NAMED) } else { String::new() };
            format!("{problem}: {named}{more}")
        })
    }
}
