//! Runs jobs that depend on each other on several threads, those on the longest remaining path first.

use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::worker::on_large_stack;

#[derive(Default)]
pub struct Job {
    /// The jobs that must be done first, which all come earlier in the list.
    pub needs: Vec<usize>,
    pub cost: u64,
}

struct Board<T> {
    /// Jobs that can start, after the cost of the longest path from each.
    ready: BinaryHeap<(u64, usize)>,
    unmet: Vec<usize>,
    running: usize,
    results: Vec<Option<T>>,
}

/// Runs `work` on a thread for each of `tools`, the caller's among them. Besides its result, `work` says whether the
/// job is done; if it is not, the jobs that need it are never started.
pub fn run<S: Send, T: Send>(
    jobs: &[Job],
    tools: &mut [S],
    work: impl Fn(usize, &mut S) -> (T, bool) + Sync,
) -> Vec<Option<T>> {
    let mut followers: Vec<Vec<usize>> = vec![Vec::new(); jobs.len()];
    let mut urgency: Vec<u64> = vec![0; jobs.len()];
    for (index, job) in jobs.iter().enumerate().rev() {
        urgency[index] += job.cost;
        for &need in &job.needs {
            followers[need].push(index);
            urgency[need] = urgency[need].max(urgency[index]);
        }
    }
    let board = Mutex::new(Board {
        ready: (0..jobs.len()).filter(|&job| jobs[job].needs.is_empty()).map(|job| (urgency[job], job)).collect(),
        unmet: jobs.iter().map(|job| job.needs.len()).collect(),
        running: 0,
        results: jobs.iter().map(|_| None).collect(),
    });
    let changed = Condvar::new();
    let serve = |tool: &mut S| {
        while let Some(running) = Running::start(&board, &changed) {
            let (result, is_done) = work(running.job, tool);
            let mut board = lock(&board);
            board.results[running.job] = Some(result);
            for &follower in followers[running.job].iter().filter(|_| is_done) {
                board.unmet[follower] -= 1;
                if board.unmet[follower] == 0 {
                    board.ready.push((urgency[follower], follower));
                }
            }
        }
    };
    if let Some((own, others)) = tools.split_first_mut() {
        thread::scope(|scope| {
            for tool in others {
                // A thread that cannot be had leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || on_large_stack(|| serve(tool)));
            }
            serve(own);
        });
    }
    board.into_inner().unwrap_or_else(PoisonError::into_inner).results
}

fn lock<T>(board: &Mutex<T>) -> MutexGuard<'_, T> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A job under way. Dropping it, even by a panic, lets the other threads go on.
struct Running<'r, T> {
    job: usize,
    board: &'r Mutex<Board<T>>,
    changed: &'r Condvar,
}

impl<'r, T> Running<'r, T> {
    /// Waits for a job; none once there can be no more.
    fn start(board: &'r Mutex<Board<T>>, changed: &'r Condvar) -> Option<Self> {
        let must_wait = |board: &mut Board<T>| board.ready.is_empty() && board.running > 0;
        let mut state = changed.wait_while(lock(board), must_wait).unwrap_or_else(PoisonError::into_inner);
        let (_, job) = state.ready.pop()?;
        state.running += 1;
        Some(Running { job, board, changed })
    }
}

impl<T> Drop for Running<'_, T> {
    fn drop(&mut self) {
        lock(self.board).running -= 1;
        self.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_path_goes_first_and_an_undone_job_holds_back_its_followers() {
        let job = |needs: &[usize], cost| Job { needs: needs.to_vec(), cost };
        let jobs = [job(&[], 5), job(&[], 1), job(&[1], 9), job(&[0], 1)];
        let mut orders = [Vec::new()];
        let results = run(&jobs, &mut orders, |job, order| (order.push(job), job != 0));
        assert_eq!(orders[0], [1, 2, 0]);
        assert!(results[3].is_none());
    }
}
