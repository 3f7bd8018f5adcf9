//! A stable counting sort, which has no branch to mispredict.

/// Returns fewer than 2^32 items in order of key, and where each key below `keys` starts, and last where they all end.
#[inline(always)]
pub fn counting_sort<T: Copy + Default>(
    items: impl Iterator<Item = T> + Clone,
    keys: usize,
    key: impl Fn(&T) -> usize,
) -> (Vec<T>, Vec<u32>) {
    // Counted one place on, so that filling each key's run leaves its end as the start of the next.
    let mut starts = vec![0_u32; keys + 1];
    items.clone().for_each(|item| starts[key(&item) + 1] += 1);
    let count = starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
    let mut sorted = vec![T::default(); count as usize];
    items.for_each(|item| {
        let end = &mut starts[key(&item) + 1];
        sorted[*end as usize] = item;
        *end += 1;
    });
    (sorted, starts)
}
