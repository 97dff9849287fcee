//! How far a task has got, and an honest estimate of what is left.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

#[derive(Clone, Debug)]
pub enum Pace {
    Even,
    /// Each step may take longer than the last, as on a board that grows.
    Slowing,
    /// Stretches of so many steps, and the cost of each step in them.
    Uneven(Vec<(u64, u64)>),
}

#[derive(Clone, Debug)]
pub struct Task {
    pub name: &'static str,
    /// Its number of steps, or 0 if that cannot be known.
    pub total: u64,
    pub pace: Pace,
    pub may_end_early: bool,
}

impl Task {
    pub fn new(name: &'static str, total: u64) -> Self {
        Self { name, total, pace: Pace::Even, may_end_early: false }
    }

    /// The seconds that are left, from the steps that were done at earlier and earlier times.
    fn seconds_left(&self, mut history: impl Iterator<Item = (u64, f64)>) -> Option<f64> {
        let (done, now) = history.next().filter(|&(done, _)| (1..self.total).contains(&done))?;
        // The later half of the work says most about the rest.
        let (half, then) = history.find(|&(earlier, _)| earlier <= done / 2).unwrap_or_default();
        let work = |steps: u64| match &self.pace {
            Pace::Uneven(stretches) => {
                let taken = stretches.iter().scan(steps, |left, &(length, cost)| {
                    let taken = length.min(*left);
                    *left -= taken;
                    Some(taken as f64 * cost as f64)
                });
                taken.sum()
            }
            _ => steps as f64,
        };
        Some(match self.pace {
            // A board's area grows at most as the square of the iterations, and so the time as their cube.
            Pace::Slowing if half > 0 => {
                let power = ((now / then).ln() / (work(done) / work(half)).ln()).clamp(1.0, 3.0);
                now * ((work(self.total) / work(done)).powf(power) - 1.0)
            }
            Pace::Slowing => return None,
            _ => (now - then) * (work(self.total) - work(done)) / (work(done) - work(half)),
        })
    }
}

pub struct Meter {
    pub task: Task,
    pub done: AtomicU64,
    began: Instant,
    /// The steps done, and the seconds gone, at each look that found more done.
    history: Mutex<Vec<(u64, f64)>>,
}

impl Meter {
    pub fn new(task: Task) -> Self {
        Self { task, done: 0.into(), began: Instant::now(), history: Mutex::default() }
    }

    pub fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    /// Gives nothing until there is something to go by.
    pub fn seconds_left(&self) -> Option<f64> {
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        let (done, now) = (self.done.load(Relaxed), self.seconds());
        if history.last().is_none_or(|&(before, _)| done > before + before / 1000) {
            history.push((done, now));
        }
        let waited = now - history.last()?.1;
        self.task
            .seconds_left(history.iter().rev().copied())
            .map(|left| left - waited)
            .filter(|&left| left > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimate after 100 of 1,000 steps, if `n` steps take `seconds(n)`.
    fn estimate(pace: Pace, seconds: fn(f64) -> f64) -> f64 {
        let history = (1..=100).rev().map(|done| (done, seconds(done as f64)));
        Task { pace, ..Task::new("", 1000) }.seconds_left(history).unwrap().round()
    }

    #[test]
    fn estimates_allow_for_a_slow_start_a_growing_board_and_uneven_runs() {
        assert_eq!(estimate(Pace::Even, |steps| 500.0 + steps), 900.0);
        assert_eq!(estimate(Pace::Slowing, |steps| (steps / 100.0).powi(3)), 999.0);
        assert_eq!(estimate(Pace::Slowing, |steps| steps), 900.0);
        assert_eq!(estimate(Pace::Uneven(vec![(500, 1), (500, 10)]), |steps| steps), 5400.0);
    }
}
