//! The saved form of the latest frame. Its contacts are the open pairs, which the next step must end or keep.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::id::{Issued, SavedId};
use super::joint::saved_id;
use super::{Fault, check_order};
use crate::base::{Error, JointId, NO_VERSION, PAGE_BITS, error, slot_of};
use crate::contacts::page::{Page, Slots};
use crate::contacts::{Frame, FrameData, Label, LabelTable, Pair, StoredImpulse, SweptHit};

/// Far more than rounding takes a unit vector's squared length from 1, and far less than damage does.
const UNIT_SLACK: f32 = 1.0 / 4096.0;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Frame", deny_unknown_fields)]
pub(super) struct SavedFrame {
    contacts: Vec<SavedContact>,
    ended: Vec<SavedPair>,
    hits: Vec<SavedHit>,
    out_of_range: Vec<SavedId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Hit", deny_unknown_fields)]
struct SavedHit {
    ids: [SavedId; 2],
    tags: [u64; 2],
    fraction: f32,
    point: [f32; 2],
    normal: [f32; 2],
}

/// Two bodies as the frame saw them. Either may have been changed or removed since.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Pair", deny_unknown_fields)]
struct SavedPair {
    ids: [SavedId; 2],
    tags: [u64; 2],
    members: [u64; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contact", deny_unknown_fields)]
struct SavedContact {
    pair: SavedPair,
    normal: [f32; 2],
    depth: f32,
    point: [f32; 2],
    began: bool,
}

/// What frames have told since format version 2.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Solve", deny_unknown_fields)]
pub(super) struct SavedSolve {
    impulses: Vec<SavedImpulse>,
    moved: Vec<SavedId>,
    broken: Vec<SavedId>,
    /// Those of each contact, as far as the last that has any.
    parts: Vec<[u32; 2]>,
    /// One for each hit.
    hits: Vec<SavedHitDetail>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitDetail", deny_unknown_fields)]
struct SavedHitDetail {
    members: [u64; 2],
    part: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Impulse", deny_unknown_fields)]
struct SavedImpulse {
    pair: SavedPair,
    normal: [f32; 2],
    point: [f32; 2],
    impulse: f32,
    speed: f32,
}

impl From<Pair> for SavedPair {
    fn from(pair: Pair) -> Self {
        Self { ids: [pair.a().into(), pair.b().into()], tags: pair.tags(), members: pair.members() }
    }
}

impl From<SweptHit> for SavedHit {
    fn from(SweptHit { ids, tags, fraction, point, normal, .. }: SweptHit) -> Self {
        Self { ids: ids.map(Into::into), tags, fraction, point: point.into(), normal: normal.into() }
    }
}

impl SavedFrame {
    pub fn describe(frame: &Frame) -> Self {
        let mut began = frame.began().peekable();
        let contacts = frame.contacts().map(|contact| SavedContact {
            pair: contact.pair().into(),
            normal: contact.normal().into(),
            depth: contact.depth(),
            point: contact.point().into(),
            began: began.next_if(|next| next.pair() == contact.pair()).is_some(),
        });
        Self {
            contacts: contacts.collect(),
            ended: frame.ended().map(Into::into).collect(),
            hits: frame.hits().map(Into::into).collect(),
            out_of_range: frame.out_of_range().map(Into::into).collect(),
        }
    }

    pub fn load(self, solve: SavedSolve, issued: &Issued) -> Result<Frame, Fault> {
        check_order("contacts", self.contacts.iter().map(|contact| contact.pair.ids))?;
        check_order("ended", self.ended.iter().map(|pair| pair.ids))?;
        check_order("out_of_range", self.out_of_range.iter())?;

        if solve.parts.len() > self.contacts.len() || solve.hits.len() != self.hits.len() {
            return Err("the parts of the contacts or of the hits do not go with them one for one".to_owned());
        }

        let mut findings = FrameData::default();
        findings.pages.resize_with(issued.slot_count().div_ceil(1 << PAGE_BITS), Page::default);
        let mut labels = LabelTable::default();
        labels.resize(issued.slot_count());
        let mut labels_before = labels.clone();
        for (at, contact) in self.contacts.iter().enumerate() {
            let named = |fault| format!("contact {at}: {fault}");
            let slots = contact.pair.label(issued, &mut labels).map_err(named)?;
            contact.check().map_err(|error| named(error.to_string()))?;
            let page = &mut findings.pages[(slots[0] >> PAGE_BITS) as usize];
            if let Some(&parts) = solve.parts.get(at) {
                page.contacts.parts.push(parts);
            }
            contact.append(slots, page);
        }
        for (at, pair) in self.ended.iter().enumerate() {
            let slots = pair.label(issued, &mut labels_before).map_err(|fault| format!("ended pair {at}: {fault}"))?;
            if self.contacts.binary_search_by_key(&pair.ids, |contact| contact.pair.ids).is_ok() {
                return Err(format!("ended pair {at} is also a contact"));
            }
            let events = &mut findings.pages[(slots[0] >> PAGE_BITS) as usize].events;
            events.ended.push(slots);
            events.ended_count += 1;
        }
        for (at, hit) in self.hits.iter().enumerate() {
            findings.hits.push(hit.load(issued).map_err(|fault| format!("hit {at}: {fault}"))?);
        }
        check_order("hits", findings.hits.iter().map(SweptHit::order))?;
        findings.out_of_range = self.out_of_range.into_iter().map(|id| issued.check(id)).collect::<Result<_, _>>()?;
        solve.load(issued, &mut labels, &mut findings)?;
        (findings.labels, findings.labels_before) = (Some(Arc::new(labels)), Some(Arc::new(labels_before)));
        Ok(Frame(Arc::new(findings)))
    }
}

impl SavedSolve {
    pub fn describe(frame: &Frame) -> Self {
        let impulses = frame.impulses().map(|each| SavedImpulse {
            pair: each.pair.into(),
            normal: each.normal().into(),
            point: each.point().into(),
            impulse: each.impulse(),
            speed: each.speed(),
        });
        let mut parts: Vec<_> = frame.contacts().map(|contact| contact.parts()).collect();
        parts.truncate(parts.iter().rposition(|&parts| parts != [0; 2]).map_or(0, |last| last + 1));
        let member = |id| frame.0.labels().label(slot_of(id)).member;
        let hits = frame.hits().map(|hit| SavedHitDetail { members: hit.ids.map(member), part: hit.part });
        Self {
            impulses: impulses.collect(),
            moved: frame.moved().map(Into::into).collect(),
            broken: frame.broken().map(saved_id).collect(),
            parts,
            hits: hits.collect(),
        }
    }

    /// Version 1 has no layers for its hits, so they are taken from the bodies. One that has gone may have been on any.
    pub fn of_version_1(frame: &SavedFrame, member_of: impl Fn(SavedId) -> Option<u64>) -> Self {
        let members = |hit: &SavedHit| hit.ids.map(|id| member_of(id).unwrap_or(u64::MAX));
        let hits = frame.hits.iter().map(|hit| SavedHitDetail { members: members(hit), part: 0 });
        Self { hits: hits.collect(), ..Self::default() }
    }

    fn load(self, issued: &Issued, labels: &mut LabelTable, frame: &mut FrameData) -> Result<(), Fault> {
        check_order("impulses", self.impulses.iter().map(|each| each.pair.ids))?;
        check_order("broken", self.broken.iter())?;
        frame.broken = self.broken.iter().map(|id| JointId::new(id.slot, id.version)).collect();
        check_order("moved", self.moved.iter().map(|id| id.slot))?;
        for (at, each) in self.impulses.iter().enumerate() {
            let named = |fault| format!("impulse {at}: {fault}");
            let slots = each.pair.label(issued, labels).map_err(named)?;
            frame.impulses.push(each.load(slots).map_err(|error| named(error.to_string()))?);
        }
        for (hit, detail) in frame.hits.iter_mut().zip(self.hits) {
            hit.part = detail.part;
            for (slot, member) in hit.ids.map(slot_of).into_iter().zip(detail.members) {
                if labels.view().version(slot) == Some(NO_VERSION) {
                    labels.set(slot, Label { member, ..Label::default() });
                }
            }
        }
        for id in self.moved {
            issued.check(id)?;
            let label = labels.view().label(id.slot);
            if ![NO_VERSION, id.version].contains(&label.version) {
                return Err(format!("a pair gives the slot of the moved body {id} another version"));
            }
            labels.set(id.slot, Label { version: id.version, ..label });
            frame.moved.set(id.slot, true);
        }
        Ok(())
    }
}

impl SavedImpulse {
    fn load(&self, slots: Slots) -> Result<StoredImpulse, Error> {
        let is_valid = self.impulse > 0.0 && self.impulse.is_finite();
        Ok(StoredImpulse {
            slots,
            normal: check_unit("normal", self.normal)?,
            point: check_finite("point", self.point)?,
            impulse: error::check_number("impulse", self.impulse, is_valid, "finite and above 0")?,
            speed: error::check_not_negative("speed", self.speed)?,
        })
    }
}

impl SavedPair {
    /// Enters both bodies in `labels`, and returns their slots.
    fn label(&self, issued: &Issued, labels: &mut LabelTable) -> Result<Slots, Fault> {
        issued.check_pair(self.ids)?;
        for ((id, tag), member) in self.ids.into_iter().zip(self.tags).zip(self.members) {
            let old = labels.view().label(id.slot);
            labels.set(id.slot, Label { tag, member, version: id.version });
            if old.version != NO_VERSION && (old.tag, old.member, old.version) != (tag, member, id.version) {
                return Err(format!("an earlier pair gives the slot of {id} another version, tag or member"));
            }
        }
        Ok(self.ids.map(|id| id.slot))
    }
}

impl SavedHit {
    fn load(&self, issued: &Issued) -> Result<SweptHit, Fault> {
        let (ids, fraction) = ([issued.check(self.ids[0])?, issued.check(self.ids[1])?], self.fraction);
        if self.ids[0].slot == self.ids[1].slot {
            return Err(format!("body {} hits itself", self.ids[0]));
        }
        let checked = || {
            error::check_number("fraction", fraction, (0.0..=1.0).contains(&fraction), "from 0 to 1")?;
            Ok((check_finite("point", self.point)?, check_unit("normal", self.normal)?))
        };
        let (point, normal) = checked().map_err(|error: Error| error.to_string())?;
        Ok(SweptHit { ids, tags: self.tags, fraction, point, normal, part: 0 })
    }
}

impl SavedContact {
    fn check(&self) -> Result<(), Error> {
        error::check_number("depth", self.depth, self.depth > 0.0 && self.depth.is_finite(), "finite and above 0")?;
        check_unit("normal", self.normal)?;
        check_finite("point", self.point).map(drop)
    }

    fn append(&self, slots: Slots, Page { contacts, events, .. }: &mut Page) {
        if self.began {
            events.began.push(contacts.len as u32);
            events.began_count += 1;
        }
        contacts.slots.push(slots);
        contacts.spots.push([self.normal[0], self.normal[1], self.point[0], self.point[1]]);
        contacts.depths.push(self.depth);
        contacts.len += 1;
    }
}

pub(super) fn check_unit(name: &'static str, value: [f32; 2]) -> Result<Vec2, Error> {
    let value = Vec2::from(value);
    let valid = (value.length_squared() - 1.0).abs() <= UNIT_SLACK;
    if valid { Ok(value) } else { Err(Error::InvalidVector { name, value, expected: "of length 1" }) }
}

/// A shape reaches beyond its position, so a point on one may lie outside the range of coordinates.
pub(super) fn check_finite(name: &'static str, value: [f32; 2]) -> Result<Vec2, Error> {
    let value = Vec2::from(value);
    if value.is_finite() { Ok(value) } else { Err(Error::InvalidVector { name, value, expected: "finite" }) }
}
