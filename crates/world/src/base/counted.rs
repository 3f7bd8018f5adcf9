//! An iterator whose length is known from elsewhere.

/// `len` must be how many items there are.
pub(crate) fn counted<I: Iterator + Clone>(items: I, len: usize) -> impl ExactSizeIterator<Item = I::Item> + Clone {
    Counted { items, len }
}

#[derive(Clone)]
struct Counted<I> {
    items: I,
    len: usize,
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next();
        debug_assert_eq!(item.is_some(), self.len > 0);
        self.len -= usize::from(item.is_some());
        item
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<I: Iterator> ExactSizeIterator for Counted<I> {}
