//! Counting sort, and merging.

/// Groups the items of some runs by bucket into `sorted`, and keeps their order within each.
///
/// `starts` has one element more than there are buckets. Afterwards bucket `b` is `starts[b]..starts[b + 1]`.
#[inline(always)]
pub(crate) fn counting_sort<T>(
    runs: impl IntoIterator<Item = impl Iterator<Item = T>> + Clone,
    bucket: impl Fn(&T) -> usize,
    starts: &mut [u32],
    sorted: &mut [T],
) {
    starts.fill(0);
    let ends = &mut starts[1..];
    // Plain loops, since a fold is not always inlined, and then reloads the slices for each item.
    for run in runs.clone() {
        for item in run {
            ends[bucket(&item)] += 1;
        }
    }
    let mut total = 0;
    for end in ends.iter_mut() {
        total += std::mem::replace(end, total);
    }
    for run in runs {
        for item in run {
            let end = &mut ends[bucket(&item)];
            sorted[std::mem::replace(end, *end + 1) as usize] = item;
        }
    }
}

/// Merges a sorted `tail` into a sorted `list`, from the back, so that only the elements past its first are moved.
pub(crate) fn merge_tail<T: Copy, Key: Ord>(list: &mut Vec<T>, tail: &[T], key: impl Fn(&T) -> Key) {
    let mut end = list.len();
    list.extend_from_slice(tail);
    for (before, item) in tail.iter().enumerate().rev() {
        let start = list[..end].partition_point(|other| key(other) <= key(item));
        list.copy_within(start..end, start + before + 1);
        list[start + before] = *item;
        end = start;
    }
}
