//! A parallel for: on several threads if the `parallel` feature is on and there are enough tasks.

use super::buffer::exactly;

/// Calls `work` for each task. A thread has one element of `scratch` to itself.
///
/// Tasks are cut by body count and write only their own output, so the thread count never shows in a result.
pub(crate) fn parallel_for<Scratch: Default + Send, Task>(
    scratch: &mut Vec<Scratch>,
    tasks: impl ExactSizeIterator<Item = Task> + Send,
    #[cfg_attr(not(feature = "parallel"), allow(unused))] mut worth_sharing: bool,
    work: impl Fn(&mut Scratch, Task) + Sync,
) {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        super::work::count(|_| worth_sharing = false);
        if worth_sharing && tasks.len() > 1 && rayon::current_num_threads() > 1 {
            let scratch = exactly(scratch, rayon::current_num_threads().min(tasks.len())).par_iter_mut();
            let tasks = std::sync::Mutex::new(tasks);
            let next = || tasks.lock().ok()?.next();
            return scratch.for_each(|scratch| std::iter::from_fn(next).for_each(|task| work(scratch, task)));
        }
    }
    let scratch = &mut exactly(scratch, 1)[0];
    tasks.for_each(|task| work(scratch, task));
}
