//! The one run that everything else calls.

use std::sync::Arc;

use ndarray::{Array2, ArrayRef2};

use crate::analysis::{Changes, Connectivity, Domain, Stats};
use crate::engine::{Cost, Engine, Luck};
use crate::error::Result;
use crate::grid::{Bookmark, Grid, Size, Stream, bits};
use crate::model::{Chance, Edges, Model};
use crate::progress::{Gauge, Pace, Progress, Task};

#[derive(Clone, Debug)]
pub enum Start {
    Random { size: Size, density: Option<f64> },
    Given(Arc<Grid>),
}

/// All that decides a sequence of boards, so it can be replayed any number of times.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub model: Model,
    pub start: Start,
    /// Seeds the start if it is random, and then the updates if they are.
    pub seed: u32,
    /// Where a saved board left the random stream, if this goes on from there.
    resumed: Option<Arc<(Bookmark, Stream)>>,
}

impl Experiment {
    pub fn random(model: Model, size: Size, density: Option<f64>, seed: u32) -> Self {
        Self { model, start: Start::Random { size, density }, seed, resumed: None }
    }

    pub fn given(model: Model, board: Grid, seed: u32) -> Self {
        Self { model, start: Start::Given(Arc::new(board)), seed, resumed: None }
    }

    /// The same, but its random updates go on from a bookmark.
    pub fn resuming(self, bookmark: Bookmark) -> Result<Self> {
        Ok(Self { seed: bookmark.seed, resumed: Some(Arc::new((bookmark, Stream::at(bookmark)?))), ..self })
    }

    pub fn resumed_from(&self) -> Option<Bookmark> {
        self.resumed.as_ref().map(|resumed| resumed.0)
    }

    /// Where random updates will have got to at this iteration.
    pub fn bookmark(&self, iteration: u64) -> Option<Bookmark> {
        let for_start = self.given_start().map_or(Stream::draws_for(self.size(), self.density()), |_| 0);
        let first =
            self.resumed_from().unwrap_or(Bookmark { seed: self.seed, iteration: 0, draws: for_start });
        let each = if self.model.has_synchrony() {
            Stream::draws_for(self.size(), Some(self.model.synchrony()))
        } else {
            0
        };
        let since = iteration.saturating_mul(each);
        let (iteration, draws) =
            (first.iteration.saturating_add(iteration), first.draws.saturating_add(since));
        self.model.is_random().then_some(Bookmark { iteration, draws, ..first })
    }

    pub fn with_seed(&self, seed: u32) -> Self {
        Self { seed, resumed: self.resumed.clone().filter(|_| seed == self.seed), ..self.clone() }
    }

    pub fn with_model(&self, model: Model) -> Self {
        Self { model, ..self.clone() }
    }

    pub fn size(&self) -> Size {
        match &self.start {
            Start::Random { size, .. } => *size,
            Start::Given(board) => board.size(),
        }
    }

    pub fn given_start(&self) -> Option<&Grid> {
        if let Start::Given(board) = &self.start { Some(board) } else { None }
    }

    pub fn density(&self) -> Option<f64> {
        match self.start {
            Start::Random { density, .. } => density,
            Start::Given(_) => None,
        }
    }

    /// How one of its boards is read.
    pub fn domain(&self, board: &Grid) -> Domain<'_> {
        Domain::updated(board.frame(), self.model.edges())
    }

    /// The seed, if anything is drawn from it.
    pub fn used_seed(&self) -> Option<u32> {
        (self.model.is_random() || matches!(self.start, Start::Random { .. })).then_some(self.seed)
    }

    /// Going through so many of its iterations.
    pub fn task(&self, name: &'static str, iterations: u64) -> Task {
        let pace = if self.model.edges() == Edges::Infinite { Pace::Slowing } else { Pace::Even };
        Task { pace, ..Task::new(name, iterations) }
    }

    /// A gauge for so many iterations, if they are worth one.
    pub(super) fn gauge(&self, iterations: u64, may_end_early: bool) -> Gauge {
        let work = if iterations > 1 { Cost::of_run(self.model, self.size(), iterations) } else { 0 };
        Gauge::new(Task { may_end_early, ..self.task("one run", iterations) }, work)
    }

    /// A run at iteration 0.
    pub fn run(&self) -> Result<Run> {
        let luck = Luck::new(self.seed, self.size(), self.resumed_from().map_or(0, |saved| saved.iteration));
        let engine = match &self.start {
            Start::Given(board) => Engine::new(self.model, board.try_clone()?, luck, || {
                self.resumed.as_ref().map_or_else(|| Stream::new(self.seed), |resumed| resumed.1.clone())
            }),
            Start::Random { size, density } => {
                let mut stream = Stream::new(self.seed);
                Engine::new(self.model, stream.grid(*size, *density)?, luck, || stream)
            }
        };
        Ok(Run { experiment: self.clone(), engine, iteration: 0, changes: None })
    }

    /// The board at `iteration`, as users see it.
    pub fn board_at(&self, iteration: u64) -> Result<Grid> {
        self.run_to(iteration, &())?.into_board()
    }

    /// A run at `iteration`.
    pub fn run_to(&self, iteration: u64, progress: &dyn Progress) -> Result<Run> {
        let mut run = self.run()?;
        run.skip_to(iteration, progress)?;
        Ok(run)
    }
}

/// A board that is being evolved. It holds one bit a cell, however long it runs.
///
/// ```
/// use biomat::{Connectivity, Model, Run};
///
/// let mut run = Run::random(Model::YELLOWSTONE, (20, 20), None, 42)?;
/// run.advance(3)?;
/// let stats = run.stats(Connectivity::Four)?;
/// assert_eq!((stats.population, stats.patches), (137, 16));
/// # Ok::<(), biomat::Error>(())
/// ```
#[derive(Debug)]
pub struct Run {
    experiment: Experiment,
    pub(super) engine: Engine,
    iteration: u64,
    changes: Option<Changes>,
}

impl Run {
    /// Starts from NumPy's `randint(0, 2, shape)` after `numpy.random.seed(seed)`, or from
    /// `rand(*shape) < density` if a density is given.
    ///
    /// # Errors
    /// An empty or oversized shape, or a density outside 0 to 1.
    pub fn random(model: Model, shape: (usize, usize), density: Option<f64>, seed: u32) -> Result<Self> {
        let density = density.map(|density| Chance::checked("density", density)).transpose()?;
        Experiment::random(model, Size::new(shape.0, shape.1), density, seed).run()
    }

    /// Starts from a board of 0s and 1s. The seed matters only with chances or a synchrony below 1.
    ///
    /// # Errors
    /// An empty or oversized board, or one that holds another value.
    pub fn from_board(model: Model, board: &ArrayRef2<u8>, seed: u32) -> Result<Self> {
        Experiment::given(model, Grid::from_array(board)?, seed).run()
    }

    /// Lets a large board use this many threads. The default is one, and results do not depend on it.
    pub fn set_threads(&mut self, threads: usize) {
        self.engine.set_threads(threads);
    }

    /// Computes this many more iterations.
    ///
    /// # Errors
    /// Memory runs out, or an infinite board grows past the size limit.
    pub fn advance(&mut self, iterations: u64) -> Result<()> {
        self.advance_to(self.iteration.saturating_add(iterations), &())
    }

    /// How many iterations have been computed.
    pub fn iteration(&self) -> u64 {
        self.iteration
    }

    /// The current board. On infinite edges it is the live cells' bounding box.
    ///
    /// # Errors
    /// Memory cannot hold a byte for each cell.
    pub fn board(&self) -> Result<Array2<u8>> {
        self.with_board(Grid::to_array)
    }

    /// Measures the current board.
    ///
    /// # Errors
    /// Memory runs out.
    pub fn stats(&self, connectivity: Connectivity) -> Result<Stats> {
        self.with_board(|board| Stats::of(board, self.experiment.domain(board), connectivity, self.changes))
    }

    pub(crate) fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The current cells. On infinite edges their frame is whatever the engine finds convenient.
    pub(crate) fn grid(&self) -> &Grid {
        self.engine.grid()
    }

    pub(crate) fn changes(&self) -> Option<Changes> {
        self.changes
    }

    /// Calls `look` on the board as users see it: on infinite edges, the live cells' bounding box.
    pub(crate) fn with_board<T>(&self, look: impl FnOnce(&Grid) -> Result<T>) -> Result<T> {
        match self.experiment.model.edges() {
            Edges::Infinite => look(&self.grid().trimmed()?),
            _ => look(self.grid()),
        }
    }

    pub(crate) fn copy_of_board(&self) -> Result<Grid> {
        if self.experiment.model.edges() == Edges::Infinite {
            self.grid().trimmed()
        } else {
            self.grid().try_clone()
        }
    }

    pub(crate) fn into_board(self) -> Result<Grid> {
        match self.experiment.model.edges() {
            Edges::Infinite => self.grid().trimmed(),
            _ => Ok(self.engine.into_grid()),
        }
    }

    /// Goes on to `iteration`, and counts the births and deaths of the last step.
    pub(crate) fn advance_to(&mut self, iteration: u64, progress: &dyn Progress) -> Result<()> {
        if iteration > self.iteration {
            self.skip_to(iteration - 1, progress)?;
            let before = self.grid().try_clone()?;
            self.skip_to(iteration, progress)?;
            self.changes = Some(Changes::between(&before, self.grid())?);
        }
        Ok(())
    }

    /// Goes on to `iteration`, but stops at the first with no live cell, and returns that.
    pub(crate) fn live_until(&mut self, iteration: u64, progress: &dyn Progress) -> Result<Option<u64>> {
        let gauge = self.experiment.gauge(iteration, true);
        while !bits::is_empty(self.grid().words()) {
            if self.iteration >= iteration {
                return Ok(None);
            }
            self.skip_to(self.iteration + 1, progress)?;
            gauge.show(self.iteration);
        }
        Ok(Some(self.iteration))
    }

    /// Goes on to `iteration` without counting anything.
    pub(crate) fn skip_to(&mut self, iteration: u64, progress: &dyn Progress) -> Result<()> {
        let (first, gauge) =
            (self.iteration, self.experiment.gauge(iteration.saturating_sub(self.iteration), false));
        while self.iteration < iteration {
            self.changes = None;
            let steps = match iteration - self.iteration {
                1 => 1,
                left => left.min(self.engine.stretch()),
            };
            self.engine.advance(steps)?;
            self.iteration += steps;
            gauge.show(self.iteration - first);
            progress.advance(steps)?;
        }
        Ok(())
    }
}
