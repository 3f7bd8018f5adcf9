//! Boils results down to a hash of their raw bits, in order.

use jostle::narrow::{self, Hit, Manifold, Separation};
use jostle::{BodyId, BodyRef, CastHit, Contact, Frame, JointId, Nearby, Pair, Slide, SlideHit, SweptHit, Vec2, World};
use slotmap::Key;

/// A hash of all that it has been shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record(pub u64);

impl Record {
    /// Returns the hash of one value.
    pub fn of(value: impl Bits) -> Self {
        let mut record = Self::default();
        record.note(value);
        record
    }

    /// Adds a value.
    pub fn note(&mut self, value: impl Bits) {
        value.write(self);
    }

    /// Adds each value, and how many there were.
    pub fn note_all(&mut self, values: impl IntoIterator<Item: Bits>) {
        let count = values.into_iter().map(|value| self.note(value)).count();
        self.note(count as u64);
    }
}

/// A value that can be added to a [`Record`].
pub trait Bits {
    /// Adds every bit that a user could read from it.
    fn write(self, record: &mut Record);
}

/// One round of SplitMix64, which is a bijection: a single changed word always changes the hash.
impl Bits for u64 {
    fn write(self, record: &mut Record) {
        let mut word = (record.0 ^ self).wrapping_add(0x9e37_79b9_7f4a_7c15);
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        record.0 = word ^ (word >> 31);
    }
}

impl<T: Bits> Bits for Option<T> {
    fn write(self, record: &mut Record) {
        record.note_all(self);
    }
}

impl<T: Bits, const N: usize> Bits for [T; N] {
    fn write(self, record: &mut Record) {
        self.into_iter().for_each(|value| record.note(value));
    }
}

macro_rules! bits {
    ($($type:ty => |$it:ident| $($part:expr),+;)*) => {$(
        impl Bits for $type {
            fn write(self, record: &mut Record) {
                let $it = self;
                $(record.note($part);)+
            }
        }
    )*};
}

bits! {
    bool => |it| u64::from(it);
    u32 => |it| u64::from(it);
    f32 => |it| u64::from(it.to_bits());
    Vec2 => |it| it.x, it.y;
    BodyId => |it| it.data().as_ffi();
    narrow::Contact => |it| it.normal(), it.depth(), it.point(), it.parts();
    Separation => |it| it.distance(), it.normal(), it.points();
    Hit => |it| it.distance(), it.point(), it.normal(), it.started_inside(), it.part();
    Pair => |it| it.a(), it.b(), it.tags();
    Contact => |it| it.a(), it.b(), it.tags(), it.normal(), it.depth(), it.point(), it.parts();
    SweptHit => |it| it.body(), it.target(), it.tags(), it.fraction(), it.point(), it.normal(), it.part();
    CastHit => |it| it.body(), it.tag(), it.distance(), it.point(), it.normal(), it.started_inside(), it.part();
    Nearby => |it| it.body(), it.tag(), it.distance();
    SlideHit => |it| it.body(), it.tag(), it.point(), it.normal(), it.is_floor(), it.is_ceiling(), it.part();
    BodyRef<'_> => |it| it.id(), it.position(), it.angle(), it.pose().rotation(), it.velocity(), it.spin();
}

impl Bits for Manifold {
    fn write(self, record: &mut Record) {
        record.note(self.normal());
        record.note_all(self.points().iter().map(|point| [point.point().x, point.point().y, point.depth()]));
    }
}

impl Bits for &Slide {
    fn write(self, record: &mut Record) {
        record.note([self.position(), self.translation(), self.slide_velocity(Vec2::ONE), self.floor_velocity()]);
        record.note([self.on_floor(), self.on_wall(), self.on_ceiling(), self.is_crushed()]);
        record.note(self.floor_body());
        record.note(self.floor_normal());
        record.note_all(self.hits().iter().copied());
    }
}

impl Bits for &Frame {
    fn write(self, record: &mut Record) {
        record.note_all(self.contacts());
        record.note_all(self.began());
        record.note_all(self.ended());
        record.note_all(self.contacts().between(1, 2));
        record.note_all(self.ended().between(1, 2));
        record.note_all(self.contacts().take(1).flat_map(|first| self.contacts_of(first.b())));
        record.note_all(self.hits());
        record.note_all(self.hits().between(1, 3));
        record.note_all(self.first_hits());
        record.note_all(self.out_of_range());
        record.note_all(self.moved());
        record.note_all(self.broken().map(JointId::to_bits));
        for each in self.impulses() {
            record.note([each.a(), each.b()]);
            record.note([each.normal(), each.point()]);
            record.note([each.impulse(), each.speed()]);
        }
    }
}

impl Bits for &World {
    fn write(self, record: &mut Record) {
        record.note_all(self.bodies());
        for joint in self.joints() {
            record.note(joint.id().to_bits());
            record.note([joint.points()[0], joint.points()[1], joint.force()]);
            record.note([joint.angle(), joint.travel(), joint.torque()]);
        }
        record.note(self.frame());
    }
}
