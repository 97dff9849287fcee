//! When a run stops changing.

use serde::Serialize;

use super::Run;
use super::trajectory::Trajectory;
use crate::error::Result;
use crate::progress::{Gauge, Progress, Uncounted};
use crate::stats::cycle::{self, Replay};

/// The point from which a run only repeats itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Settled {
    /// The first iteration whose board comes back. Under random updates, the first at which no
    /// cell could change. Nothing before any damage counts.
    pub iteration: u64,
    /// How many iterations later it comes back. `None` under random updates.
    pub period: Option<u64>,
}

impl Settled {
    #[doc(hidden)]
    pub fn new(iteration: u64, period: Option<u64>) -> Self {
        Self { iteration, period }
    }

    /// The iteration at which a watcher would know.
    #[doc(hidden)]
    pub fn evident_at(self) -> u64 {
        self.iteration + self.period.unwrap_or(0)
    }
}

impl Run {
    /// Replays this run from its start to find where it settles, if that shows within `cap` iterations.
    /// Boards are compared cell for cell, and memory stays bounded however large the cap.
    ///
    /// ```
    /// let run = biomat::Run::random(biomat::Model::YELLOWSTONE, (20, 20), None, 42)?;
    /// let settled = run.settling(1000)?.expect("this mat settles");
    /// assert_eq!((settled.iteration, settled.period), (8, Some(1)));
    /// # Ok::<(), biomat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Memory runs out, or an infinite board grows past the size limit.
    pub fn settling(&self, cap: u64) -> Result<Option<Settled>> {
        Ok(self.experiment().run()?.settle(cap, &())?.0)
    }

    /// Runs from iteration 0 until settled or `cap`. The run comes back at [`Settled::evident_at`] or `cap`, or in a
    /// very long search somewhat later.
    #[doc(hidden)]
    pub fn settle(self, cap: u64, progress: &dyn Progress) -> Result<(Option<Settled>, Run)> {
        self.follow(cap, None, progress)
    }

    /// The same, but a `trajectory` sees each board of a deterministic run, and may end the search.
    #[doc(hidden)]
    pub fn follow(
        self,
        cap: u64,
        trajectory: Option<&mut Trajectory>,
        progress: &dyn Progress,
    ) -> Result<(Option<Settled>, Run)> {
        let gauge = match &trajectory {
            Some(trajectory) => Gauge::new("following the pattern", trajectory.budget, trajectory.budget),
            None => self.experiment().gauge(cap),
        };
        let mut run = self;
        if !run.experiment().is_stochastic() {
            let mut watched = Watched { run, progress, trajectory, gauge, counted: Some(cap) };
            let cycle = cycle::find(&mut watched, cap)?;
            let settled = cycle.map(|cycle| Settled::new(cycle.first, Some(cycle.period)));
            return Ok((settled, watched.run));
        }
        loop {
            if run.until_damage().is_none() && !run.can_change()? {
                return Ok((Some(Settled::new(run.iteration(), None)), run));
            }
            if run.iteration() >= cap {
                return Ok((None, run));
            }
            run.advance_to(run.iteration() + 1, progress)?;
            gauge.show(run.iteration());
        }
    }
}

struct Watched<'a> {
    run: Run,
    progress: &'a dyn Progress,
    trajectory: Option<&'a mut Trajectory>,
    gauge: Gauge,
    /// The iteration whose births and deaths the caller may want.
    counted: Option<u64>,
}

impl Replay for Watched<'_> {
    fn position(&self) -> u64 {
        self.run.iteration()
    }

    fn step(&mut self) -> Result<()> {
        let next = self.run.iteration() + 1;
        self.gauge.show(self.trajectory.as_ref().map_or(next, |trajectory| trajectory.spent));
        let go = if self.counted == Some(next) { Run::advance_to } else { Run::skip_to };
        go(&mut self.run, next, self.progress)
    }

    fn replayed_to(&self, position: u64) -> Result<Self> {
        let run = self.run.experiment().run_to(position, &Uncounted(self.progress))?;
        Ok(Self { run, progress: &(), trajectory: None, gauge: Gauge::default(), counted: None })
    }

    fn fingerprint(&mut self) -> Result<Option<u64>> {
        self.run.with_board(|board| {
            if let Some(trajectory) = &mut self.trajectory {
                trajectory.see(board);
                if trajectory.stopped.is_some() {
                    return Ok(None);
                }
            }
            Ok(Some(board.fingerprint() ^ self.run.until_damage().unwrap_or(0)))
        })
    }

    fn same_state(&self, other: &Self) -> Result<bool> {
        let is_as_near = self.run.until_damage() == other.run.until_damage();
        self.run.with_board(|own| other.run.with_board(|other| Ok(own == other && is_as_near)))
    }
}
