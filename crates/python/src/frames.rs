//! Steps, and what they found, a column at a time.

use std::sync::OnceLock;

use jostle::{BodyId, Contact, Frame, Impulse, Pair, SweptHit, Vec2};
use pyo3::prelude::*;

use crate::arrays::{Array, Output};
use crate::state::{Notes, State, id_while_unshuffled};
use crate::table::{Refusal, unknown};
use crate::worlds::Worlds;

/// A frame of each world.
#[pyclass(frozen, module = "jostle._core")]
pub struct Frames {
    frames: Vec<(Frame, Notes)>,
    /// The layers of the first body and of the second, if only such pairs are wanted.
    between: Option<[u64; 2]>,
    /// For each [`List`] that had to be sorted, its entries and their worlds.
    sorted: [OnceLock<Vec<(i64, Entry)>>; 5],
}

fn latest(state: &State) -> (Frame, Notes) {
    (state.world.frame().clone(), state.notes.clone())
}

/// A world that refuses its step does not hold up the others.
#[pyfunction]
pub fn step(py: Python<'_>, worlds: &Worlds, dt: f32) -> PyResult<Frames> {
    let results = py.detach(|| {
        worlds.map(|_, member| {
            let mut state = member.write();
            state.step(dt).map(|()| latest(&state))
        })
    });
    let refused: Vec<_> =
        results.iter().enumerate().filter(|(_, result)| result.is_err()).map(|(world, _)| world).collect();
    let frames = results.into_iter().collect::<Result<_, _>>().map_err(|Refusal(reason)| {
        Refusal(match (worlds.batch_size(), &refused[..]) {
            (Some(_), [world]) => format!("world {world}: {reason}"),
            (Some(count), _) if refused.len() < count => format!("worlds {refused:?}: {reason}"),
            _ => reason,
        })
    })?;
    Ok(Frames::new(frames, None))
}

#[pyfunction]
pub fn latest_frames(py: Python<'_>, worlds: &Worlds) -> Frames {
    Frames::new(py.detach(|| worlds.map(|_, member| latest(&member.read()))), None)
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Contacts,
    Began,
    Ended,
    Hits,
    Impulses,
}

/// An item of any list. A column's loop computes only the field that it takes.
#[derive(Clone, Copy, Default)]
struct Entry {
    ids: [u64; 2],
    keys: [BodyId; 2],
    normal: Vec2,
    point: Vec2,
    /// The depth, the fraction or the impulse.
    amount: f32,
    speed: f32,
    parts: [u32; 2],
}

impl Entry {
    #[inline(always)]
    fn contact(contact: Contact) -> Self {
        Self {
            ids: contact.tags(),
            keys: [contact.a(), contact.b()],
            normal: contact.normal(),
            point: contact.point(),
            amount: contact.depth(),
            speed: 0.0,
            parts: contact.parts(),
        }
    }

    #[inline(always)]
    fn pair(pair: Pair) -> Self {
        Self { ids: pair.tags(), keys: [pair.a(), pair.b()], ..Self::default() }
    }

    fn hit(hit: SweptHit) -> Self {
        Self {
            ids: hit.tags(),
            keys: [hit.body(), hit.target()],
            normal: hit.normal(),
            point: hit.point(),
            amount: hit.fraction(),
            speed: 0.0,
            parts: [0, hit.part()],
        }
    }

    fn impulse(impulse: Impulse) -> Self {
        Self {
            ids: impulse.tags(),
            keys: [impulse.a(), impulse.b()],
            normal: impulse.normal(),
            point: impulse.point(),
            amount: impulse.impulse(),
            speed: impulse.speed(),
            parts: [0; 2],
        }
    }

    fn with_lower_id_first(self) -> Self {
        let Self { ids: [a, b], parts: [part_a, part_b], .. } = self;
        if a < b { self } else { Self { ids: [b, a], normal: -self.normal, parts: [part_b, part_a], ..self } }
    }
}

/// Appends a field of each entry of a list, in jostle's order.
fn extend<T>(values: &mut Vec<T>, frame: &Frame, list: List, field: impl Fn(Entry) -> T) {
    match list {
        List::Contacts => append(values, frame.contacts(), |contact| field(Entry::contact(contact))),
        List::Began => append(values, frame.began(), |contact| field(Entry::contact(contact))),
        List::Ended => append(values, frame.ended(), |pair| field(Entry::pair(pair))),
        List::Hits => append(values, frame.hits(), |hit| field(Entry::hit(hit))),
        List::Impulses => append(values, frame.impulses(), |impulse| field(Entry::impulse(impulse))),
    }
}

/// Is `extend` as a plain loop, which the compiler inlines whole.
fn append<I, T>(values: &mut Vec<T>, items: impl ExactSizeIterator<Item = I>, value: impl Fn(I) -> T) {
    values.reserve(items.len());
    for item in items {
        values.push(value(item));
    }
}

fn entries_between(frame: &Frame, list: List, [a, b]: [u64; 2]) -> Vec<Entry> {
    match list {
        List::Contacts => frame.contacts().between(a, b).map(Entry::contact).collect(),
        List::Began => frame.began().between(a, b).map(Entry::contact).collect(),
        List::Ended => frame.ended().between(a, b).map(Entry::pair).collect(),
        List::Hits => frame.hits().between(a, b).map(Entry::hit).collect(),
        List::Impulses => frame.impulses().between(a, b).map(Entry::impulse).collect(),
    }
}

impl Frames {
    fn new(frames: Vec<(Frame, Notes)>, between: Option<[u64; 2]>) -> Self {
        Self { frames, between, sorted: Default::default() }
    }

    fn all_sorted(&self, list: List) -> &[(i64, Entry)] {
        self.sorted[list as usize].get_or_init(|| {
            let mut all = Vec::new();
            for (world, (frame, _)) in (0..).zip(&self.frames) {
                all.extend(self.sorted(frame, list).into_iter().map(|entry| (world, entry)));
            }
            all
        })
    }

    /// Returns entries in the order of Python's ids. A body's hits stay in order of time.
    fn sorted(&self, frame: &Frame, list: List) -> Vec<Entry> {
        let mut entries = Vec::new();
        match self.between {
            Some(layers) => entries = entries_between(frame, list, layers),
            None => extend(&mut entries, frame, list, |entry| entry),
        }
        if list == List::Hits {
            entries.sort_by_key(|entry| entry.ids[0]);
            return entries;
        }
        if self.between.is_none() {
            entries.iter_mut().for_each(|entry| *entry = entry.with_lower_id_first());
        }
        entries.sort_by_key(|entry| entry.ids);
        entries
    }

    fn array<'py, T: Output>(
        &self,
        py: Python<'py>,
        list: List,
        field: impl Fn(i64, Entry) -> T + Sync,
    ) -> PyResult<Array<'py>> {
        let values = py.detach(|| {
            if self.between.is_some() || self.frames.iter().any(|(_, notes)| notes.is_shuffled) {
                return self.all_sorted(list).iter().map(|&(world, entry)| field(world, entry)).collect();
            }
            let mut values = Vec::new();
            for (world, (frame, _)) in (0..).zip(&self.frames) {
                extend(&mut values, frame, list, |entry| {
                    field(world, Entry { ids: entry.keys.map(id_while_unshuffled), ..entry })
                });
            }
            values
        });
        T::array(values, py)
    }
}

#[pymethods]
impl Frames {
    fn between(&self, first: u64, second: u64) -> PyResult<Self> {
        match self.between {
            None => Ok(Self::new(self.frames.clone(), Some([first, second]))),
            Some(_) => Err(Refusal::from("this frame came from between(); ask the whole frame instead").into()),
        }
    }

    fn column<'py>(&self, py: Python<'py>, list: &str, name: &str) -> PyResult<Array<'py>> {
        let list = match list {
            "contacts" => List::Contacts,
            "began" => List::Began,
            "ended" => List::Ended,
            "hits" => List::Hits,
            "impulses" => List::Impulses,
            _ => return Err(unknown(list).into()),
        };
        match name {
            "pair" => self.array(py, list, |_, entry| entry.ids.map(|id| id as i64)),
            "world_and_pair" => self.array(py, list, |world, Entry { ids: [a, b], .. }| [world, a as i64, b as i64]),
            "normal" => self.array(py, list, |_, entry| entry.normal.to_array()),
            "point" => self.array(py, list, |_, entry| entry.point.to_array()),
            "amount" => self.array(py, list, |_, entry| entry.amount),
            "speed" => self.array(py, list, |_, entry| entry.speed),
            "parts" => self.array(py, list, |_, entry| entry.parts.map(i64::from)),
            "second_part" => self.array(py, list, |_, entry| i64::from(entry.parts[1])),
            _ => Err(unknown(name).into()),
        }
    }

    /// Returns a world and an id for each joint that broke, or else for each body that went out of range.
    fn events<'py>(&self, py: Python<'py>, broken: bool) -> PyResult<Array<'py>> {
        let by_world = (0..).zip(&self.frames).flat_map(|(world, (_, notes))| {
            if broken { &notes.broken } else { &notes.out_of_range }.iter().map(move |&id| [world, id])
        });
        <[i64; 2]>::array(by_world.collect(), py)
    }
}
