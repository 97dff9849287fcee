//! Is a user's matrix the right result, and if not, which slip would have made it?

pub mod diff_file;
pub mod options;
pub mod remarks;
mod slips;

use std::cell::OnceCell;

pub use slips::Slip;

use formats::{Anchor, Format, Input, Pattern, ReadOptions};
use sim::error::Result;
use sim::grid::{Grid, Rect, Size};
use sim::model::Edges;
use sim::progress::Progress;
use sim::run::Experiment;

#[derive(Debug, PartialEq)]
pub enum Difference {
    Shape {
        found: Size,
        right: Size,
    },
    /// How many cells differ, the first of them, and whether the file has that one alive.
    Cells {
        count: u64,
        first: (usize, usize),
        alive_in_file: bool,
    },
    /// The right cells, elsewhere on the infinite plane.
    Place {
        found: Rect,
        right: Rect,
    },
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Matches,
    /// Right under the `range(n-1)` loop with which the exercise is often handed out.
    MatchesSkipLast,
    Differs {
        difference: Difference,
        causes: Vec<Cause>,
    },
}

impl Verdict {
    pub fn is_right(&self) -> bool {
        !matches!(self, Self::Differs { .. })
    }

    /// How many cells differ, unless the shape or the place does.
    pub fn differences(&self) -> Option<u64> {
        match self {
            Self::Matches | Self::MatchesSkipLast => Some(0),
            Self::Differs { difference: Difference::Cells { count, .. }, .. } => Some(*count),
            Self::Differs { .. } => None,
        }
    }
}

/// A slip that reproduces a file exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cause {
    pub slip: Slip,
    pub in_skip_last_loop: bool,
}

pub struct Judgement {
    pub verdict: Verdict,
    pub population: u64,
    pub right_population: u64,
    /// Whether only the arrangement of the file's live cells could be judged, and not their place.
    pub by_shape_only: bool,
    /// Whether it is a list of cells with none in row 0 or column 0, as one that counts from 1 is.
    pub may_count_from_one: bool,
    /// Whether its cells were told by their shades.
    pub is_picture: bool,
    /// Whether the rim, which never changes, shows that it began from the right board.
    pub has_right_rim: bool,
}

pub struct Checker<'a> {
    progress: &'a dyn Progress,
    experiment: Experiment,
    iters: u64,
    expected: Grid,
    skip_last: OnceCell<Option<Grid>>,
    slipped: OnceCell<Vec<(Cause, Grid)>>,
}

impl<'a> Checker<'a> {
    pub fn new(experiment: Experiment, iters: u64, progress: &'a dyn Progress) -> Result<Self> {
        progress.begin("running", iters);
        let expected = experiment.run_to(iters, progress)?.into_board()?;
        let (skip_last, slipped) = (OnceCell::new(), OnceCell::new());
        Ok(Self { progress, experiment, iters, expected, skip_last, slipped })
    }

    /// A picture's frame, or a crop, says where its board lies, and that part is reduced to the board's cells.
    pub fn read(&self, input: &Input, options: &ReadOptions) -> Result<Pattern> {
        let (input, size) = (input.rereadable()?, self.expected.size());
        let file = formats::read(&input, options)?;
        let crop = file.origin.image.as_ref().and_then(|photo| options.crop.or(photo.frame));
        if crop.is_none() || self.board_of(&file, &self.expected).is_none_or(|board| board.size == size) {
            return Ok(file);
        }
        formats::read(&input, &ReadOptions { crop, size: Some(size), ..options.clone() })
    }

    pub fn judge(&self, file: &Pattern) -> Result<Judgement> {
        Ok(Judgement {
            verdict: self.verdict(file)?,
            population: file.cells.population(),
            right_population: self.expected.population(),
            may_count_from_one: file.anchor == Anchor::Coordinates
                && file.cells.frame().top.min(file.cells.frame().left) > 0,
            is_picture: file.origin.format == Format::Image && file.origin.image.is_some(),
            has_right_rim: self.has_right_rim(file)?,
            by_shape_only: self.board_of(file, &self.expected).is_none()
                && !self.is_placed_on_the_plane(file),
        })
    }

    fn has_right_rim(&self, file: &Pattern) -> Result<bool> {
        /// Another start is unlikely to share a rim with this many live cells, and as many empty ones.
        const FEWEST_TELLING: u64 = 8;
        let (board, right) = (self.expected.frame(), &self.expected);
        if self.experiment.model.edges() != Edges::Skip || self.board_of(file, right) != Some(board) {
            return Ok(false);
        }
        let inner = self.experiment.domain(right).cells;
        let on_rim = |grid: &Grid| Result::Ok(grid.population() - grid.reframed(inner)?.population());
        let wrong = file.cells.reframed(board)?.combined(right, |found, right| found ^ right)?;
        let fewer = on_rim(right)?.min(on_rim(&right.inverted()?)?);
        Ok(on_rim(&wrong)? == 0 && fewer >= FEWEST_TELLING)
    }

    fn verdict(&self, file: &Pattern) -> Result<Verdict> {
        let Some(difference) = self.difference(file, &self.expected)? else { return Ok(Verdict::Matches) };
        let skip_last = || self.skip_last_reading().map(|reading| reading.board_at(self.iters)).transpose();
        if let Some(board) = cached(&self.skip_last, skip_last)?
            && self.difference(file, board)?.is_none()
        {
            return Ok(Verdict::MatchesSkipLast);
        }
        let mut causes = Vec::new();
        for (cause, board) in cached(&self.slipped, || self.every_slip())? {
            if !causes.contains(&Cause { in_skip_last_loop: false, ..*cause })
                && self.difference(file, board)?.is_none()
            {
                causes.push(*cause);
            }
        }
        Ok(Verdict::Differs { difference, causes })
    }

    fn every_slip(&self) -> Result<Vec<(Cause, Grid)>> {
        let mut readings = vec![(self.experiment.clone(), false)];
        readings.extend(self.skip_last_reading().map(|reading| (reading, true)));
        self.progress.begin("trying the usual slips", (readings.len() * Slip::ALL.len()) as u64);
        let mut boards = Vec::new();
        for (reading, in_skip_last_loop) in readings {
            for &slip in Slip::ALL.iter() {
                if let Some(board) = slip.board(&reading, self.iters)? {
                    boards.push((Cause { slip, in_skip_last_loop }, board));
                }
                self.progress.advance(1)?;
            }
        }
        Ok(boards)
    }

    fn skip_last_reading(&self) -> Option<Experiment> {
        let model = self.experiment.model;
        let other = model.with_edges(Edges::SkipLast).ok().filter(|_| model.edges() == Edges::Skip)?;
        Some(self.experiment.with_model(other))
    }

    /// The file's cells, and those against which it got this verdict.
    pub fn compared(&self, file: &Pattern, verdict: &Verdict) -> Result<(Grid, Grid)> {
        match (verdict, self.skip_last.get()) {
            (Verdict::MatchesSkipLast, Some(Some(board))) => self.side_by_side(file, board),
            _ => self.side_by_side(file, &self.expected),
        }
    }

    /// The board that a file shows, if it shows one. A list of cells borrows the right one's, and
    /// a drawing that is cropped to its live cells shows none.
    fn board_of(&self, file: &Pattern, right: &Grid) -> Option<Rect> {
        let own = file.cells.frame();
        match file.anchor {
            _ if self.experiment.model.edges() == Edges::Infinite => None,
            Anchor::Board | Anchor::Scaled => Some(own),
            Anchor::Coordinates => Some(right.frame().union(own)),
            Anchor::Shape { drawn: Some(drawn) } if drawn == right.size() || drawn != own.size => {
                Some(drawn.at(0, 0).union(own))
            }
            Anchor::Shape { .. } | Anchor::Plane => None,
        }
    }

    fn is_placed_on_the_plane(&self, file: &Pattern) -> bool {
        file.anchor == Anchor::Plane && self.experiment.model.edges() == Edges::Infinite
    }

    /// The file's cells and the right ones, in the frames in which they are compared.
    fn side_by_side(&self, file: &Pattern, right: &Grid) -> Result<(Grid, Grid)> {
        match self.board_of(file, right) {
            Some(frame) => Ok((file.cells.reframed(frame)?, right.try_clone()?)),
            None => Ok((file.cells.trimmed()?.moved_to(0, 0), right.trimmed()?.moved_to(0, 0))),
        }
    }

    fn difference(&self, file: &Pattern, right: &Grid) -> Result<Option<Difference>> {
        let live_size = |grid: &Grid| grid.bounds().map_or(Size::new(1, 1), |bounds| bounds.size);
        let sizes = match self.board_of(file, right) {
            Some(board) => (board.size, right.size()),
            None => (live_size(&file.cells), live_size(right)),
        };
        if sizes.0 != sizes.1 {
            return Ok(Some(Difference::Shape { found: sizes.0, right: sizes.1 }));
        }
        let (found, aligned) = self.side_by_side(file, right)?;
        if let Some(first) = found.first_difference(&aligned) {
            let count = found.combined(&aligned, |found, right| found ^ right)?.population();
            return Ok(Some(Difference::Cells { count, first, alive_in_file: found.get(first.0, first.1) }));
        }
        Ok(match (file.cells.bounds(), right.bounds()) {
            (Some(found), Some(right)) if found != right && self.is_placed_on_the_plane(file) => {
                Some(Difference::Place { found, right })
            }
            _ => None,
        })
    }
}

fn cached<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
