//! Runs a stage's tasks, on several threads if the `parallel` feature is on and there are enough of them.

use crate::buffer::exactly;

/// Calls `work` for each task. A thread has one of `benches` to itself as scratch space.
///
/// Tasks are cut by body count and write only their own output, so the thread count never shows in a result.
pub(crate) fn run<Bench: Default + Send, Task>(
    benches: &mut Vec<Bench>,
    tasks: impl ExactSizeIterator<Item = Task> + Send,
    worth_sharing: bool,
    work: impl Fn(&mut Bench, Task) + Sync,
) {
    match if worth_sharing && tasks.len() > 1 { threads().min(tasks.len()) } else { 1 } {
        #[cfg(feature = "parallel")]
        threads @ 2.. => {
            use rayon::prelude::*;
            let tasks = std::sync::Mutex::new(tasks);
            let next = || tasks.lock().ok()?.next();
            let benches = exactly(benches, threads).par_iter_mut();
            benches.for_each(|bench| std::iter::from_fn(next).for_each(|task| work(bench, task)));
        }
        _ => {
            let bench = &mut exactly(benches, 1)[0];
            tasks.for_each(|task| work(bench, task));
        }
    }
}

#[cfg(feature = "parallel")]
use rayon::current_num_threads as threads;

#[cfg(not(feature = "parallel"))]
fn threads() -> usize {
    1
}
