//! Buffers that a step reuses.

/// Makes `buffer` at least `len` long, keeping what it holds.
#[inline(always)]
pub(crate) fn make_room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        grow(buffer, len);
    }
}

/// Returns `len` plus enough headroom that the usual variation from step to step never allocates.
fn with_spare(len: usize) -> usize {
    // A large count varies by a smaller share of itself, and a tiny world should stay tiny.
    len + (len / 4).min(2048 + len / 16) + if len < 24 { len + 12 } else { (2 * len + 16).min(256) }
}

#[cold]
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    let len = with_spare(len);
    buffer.reserve_exact(len - buffer.len());
    buffer.resize(len, T::default());
}

/// Empties `buffer`, and leaves room for `len` elements with as many to spare as [`make_room`] would.
#[inline]
pub(crate) fn clear_for<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.clear();
    if buffer.capacity() < len {
        buffer.reserve_exact(with_spare(len));
    }
}

/// Returns the first `len` elements, which hold whatever they last did.
#[inline(always)]
pub(crate) fn first<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    make_room(buffer, len);
    &mut buffer[..len]
}

/// Like [`first`], for elements that own buffers themselves and so get no spares.
pub(crate) fn exactly<T: Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        // A vector would start with room for four, and most worlds need one.
        buffer.reserve_exact(if buffer.is_empty() { len } else { 0 });
        buffer.resize_with(len, T::default);
    }
    &mut buffer[..len]
}

/// Implements `Clone` field by field, so that `clone_from` keeps each field's buffers, which a derived one does not.
macro_rules! clone_in_place {
    ($name:ident $(<$generic:ident>)? { $($field:ident),* $(,)? }) => {
        impl$(<$generic: Clone>)? Clone for $name$(<$generic>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;

/// Working space that no result depends on. A clone starts empty, and `clone_from` leaves it be.
#[derive(Default)]
pub(crate) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

/// Makes `buffer` hold `len` copies of `value`.
#[inline]
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// Leaves room for `len` large elements, and for a quarter more unless they are few.
#[inline]
pub(crate) fn reserve_lean<T>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() < len {
        buffer.reserve_exact(len + len / 16 * 4 - buffer.len());
    }
}

/// Makes `buffer` `len` long, for large elements. They hold whatever they last did, so none may be read unwritten.
#[inline]
pub(crate) fn fit<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    reserve_lean(buffer, len);
    buffer.resize(len, T::default());
}

/// Moves what a scratch buffer holds into `list`, whose storage becomes the scratch. Neither ends up with less room.
pub(crate) fn hand_over<T>(scratch: &mut Vec<T>, list: &mut Vec<T>) {
    list.clear();
    list.reserve_exact(scratch.capacity());
    std::mem::swap(scratch, list);
}

/// Reads from each cache line of a slice, and returns a number that depends on what it read.
///
/// Safe code has no other way to fetch memory early. The waits overlap, since no read depends on another.
#[inline(always)]
pub(crate) fn fetch<T>(elements: &[T], read: impl Fn(&T) -> u32) -> u32 {
    let mut sum = elements.last().map_or(0, &read);
    let mut at = 0;
    while let Some(element) = elements.get(at) {
        sum ^= read(element);
        at += (64 / size_of::<T>()).max(1);
    }
    sum
}
