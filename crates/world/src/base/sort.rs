//! Counting sort.

/// Groups `items` by bucket into `sorted`, and keeps their order within each.
///
/// `starts` has one element more than there are buckets. Afterwards bucket `b` is `starts[b]..starts[b + 1]`.
#[inline(always)]
pub(crate) fn counting_sort<T>(
    items: impl Iterator<Item = T> + Clone,
    bucket: impl Fn(&T) -> usize,
    starts: &mut [u32],
    sorted: &mut [T],
) {
    starts.fill(0);
    let ends = &mut starts[1..];
    items.clone().for_each(|item| ends[bucket(&item)] += 1);
    let mut total = 0;
    for end in ends.iter_mut() {
        total += std::mem::replace(end, total);
    }
    items.for_each(|item| {
        let end = &mut ends[bucket(&item)];
        sorted[std::mem::replace(end, *end + 1) as usize] = item;
    });
}
