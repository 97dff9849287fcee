//! Is a user's matrix the right result, and if not, which slip would have made it?

use std::cell::OnceCell;

use super::{Experiment, Start};
use crate::error::Result;
use crate::formats::{Anchor, Pattern};
use crate::grid::{Grid, Size};
use crate::model::{Edges, Model, Neighbourhood, Update};

/// The mistakes that people usually make in programming a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    OtherUpdateOrder,
    EightNeighbours,
    EightNeighboursByColumns,
    EightNeighboursAtOnce,
    LoopOneShort,
    NoBirths,
    OtherRandomStart,
    Transposed,
    OneIterationMore,
    OneIterationFewer,
}

const SLIPS: [Slip; 10] = [
    Slip::OtherUpdateOrder,
    Slip::EightNeighbours,
    Slip::EightNeighboursByColumns,
    Slip::EightNeighboursAtOnce,
    Slip::LoopOneShort,
    Slip::NoBirths,
    Slip::OtherRandomStart,
    Slip::Transposed,
    Slip::OneIterationMore,
    Slip::OneIterationFewer,
];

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
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Matches,
    /// Right under the `range(n-1)` loop with which the exercise is often handed out.
    MatchesSkipLast,
    /// `slips` reproduce the file exactly. Those marked `true` do so under the `range(n-1)` loop.
    Differs {
        difference: Difference,
        slips: Vec<(Slip, bool)>,
    },
}

pub struct Checker {
    experiment: Experiment,
    iters: u64,
    pub expected: Grid,
    skip_last: OnceCell<Option<Grid>>,
    slipped: OnceCell<Vec<(Slip, bool, Grid)>>,
}

impl Checker {
    pub fn new(experiment: Experiment, iters: u64) -> Result<Self> {
        let expected = result(&experiment, iters)?;
        Ok(Self { experiment, iters, expected, skip_last: OnceCell::new(), slipped: OnceCell::new() })
    }

    pub fn judge(&self, file: &Pattern) -> Result<Verdict> {
        let Some(difference) = self.difference(file, &self.expected)? else { return Ok(Verdict::Matches) };
        let reading = self.skip_last_reading();
        let skip_last =
            cached(&self.skip_last, || reading.as_ref().map(|other| result(other, self.iters)).transpose())?;
        if let Some(board) = skip_last
            && self.difference(file, board)?.is_none()
        {
            return Ok(Verdict::MatchesSkipLast);
        }

        let slipped = cached(&self.slipped, || {
            let mut boards = Vec::new();
            for (experiment, skip_last) in
                [(&self.experiment, false)].into_iter().chain(reading.iter().map(|other| (other, true)))
            {
                for slip in SLIPS {
                    boards.extend(
                        with_slip(slip, experiment, self.iters)?.map(|board| (slip, skip_last, board)),
                    );
                }
            }
            Ok(boards)
        })?;
        let mut slips: Vec<(Slip, bool)> = Vec::new();
        for (slip, skip_last, board) in slipped {
            if !slips.contains(&(*slip, false)) && self.difference(file, board)?.is_none() {
                slips.push((*slip, *skip_last));
            }
        }
        Ok(Verdict::Differs { difference, slips })
    }

    /// The board against which a file with this verdict was judged.
    pub fn right_for(&self, verdict: &Verdict) -> &Grid {
        let skip_last = self.skip_last.get().and_then(Option::as_ref);
        skip_last.filter(|_| *verdict == Verdict::MatchesSkipLast).unwrap_or(&self.expected)
    }

    fn skip_last_reading(&self) -> Option<Experiment> {
        let model = self.experiment.model;
        let other = model.with_edges(Edges::SkipLast).ok().filter(|_| model.edges() == Edges::Skip)?;
        Some(self.experiment.with_model(other))
    }

    /// The file's cells and the right ones, in the frames in which they can be compared. A file
    /// that gives no board borrows the right one's, and one that gives no place is compared by shape.
    pub fn side_by_side(&self, file: &Pattern, right: &Grid) -> Result<(Grid, Grid)> {
        if file.anchor == Anchor::Free || self.experiment.model.edges() == Edges::Infinite {
            return Ok((file.cells.trimmed()?.moved_to(0, 0), right.trimmed()?.moved_to(0, 0)));
        }
        let frame = if file.anchor == Anchor::Board {
            file.cells.frame()
        } else {
            right.frame().union(file.cells.frame())
        };
        Ok((file.cells.reframed(frame)?, right.try_clone()?))
    }

    fn difference(&self, file: &Pattern, right: &Grid) -> Result<Option<Difference>> {
        let (found, right) = self.side_by_side(file, right)?;
        if found.size() != right.size() {
            return Ok(Some(Difference::Shape { found: found.size(), right: right.size() }));
        }
        let wrong = found.combined(&right, |found, right| found ^ right)?;
        let first = wrong.live_cells().next();
        Ok(first.map(|first| Difference::Cells {
            count: wrong.population(),
            first,
            alive_in_file: found.get(first.0, first.1),
        }))
    }
}

fn cached<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}

fn result(experiment: &Experiment, iters: u64) -> Result<Grid> {
    experiment.run_to(iters, &())?.into_board()
}

/// The board that a program with this slip would make, if the slip can be made in this model.
fn with_slip(slip: Slip, experiment: &Experiment, iters: u64) -> Result<Option<Grid>> {
    let model = experiment.model;
    let under = |changed: Result<Model>| {
        changed.ok().map(|model| result(&experiment.with_model(model), iters)).transpose()
    };
    let from = |model: Model, start: Grid| {
        result(&Experiment::given(model, start.moved_to(0, 0), experiment.seed), iters)
    };
    let eight = model.with_rule(model.rule().on(Neighbourhood::Moore));
    let (in_place, has_eight) =
        (model.update() == Update::InPlace, model.rule().neighbourhood() == Neighbourhood::Moore);
    let size = experiment.size();
    match slip {
        Slip::OtherUpdateOrder => {
            under(model.with_update(if in_place { Update::Synchronous } else { Update::InPlace }))
        }
        Slip::EightNeighbours if !has_eight => under(eight),
        Slip::EightNeighboursByColumns if in_place => {
            from(eight?, result(experiment, 0)?.transposed()?)?.transposed().map(Some)
        }
        Slip::EightNeighboursAtOnce if in_place && !has_eight => {
            under(eight?.with_update(Update::Synchronous))
        }
        // Stopping one short is running a board without its last row and column.
        Slip::LoopOneShort
            if model.edges() == Edges::Skip && !model.is_random() && size.holds(Size::new(3, 3)) =>
        {
            let mut board = result(experiment, 0)?;
            board.paste(&from(model, board.reframed(Size::new(size.rows - 1, size.cols - 1).at(0, 0))?)?);
            Ok(Some(board))
        }
        Slip::NoBirths => under(model.with_rule(model.rule().without_births())),
        Slip::OtherRandomStart => match experiment.start {
            Start::Random { density: density @ (None | Some(0.5)), .. } => {
                let other = density.xor(Some(0.5));
                result(&Experiment::random(model, size, other, experiment.seed), iters).map(Some)
            }
            _ => Ok(None),
        },
        Slip::Transposed => result(experiment, iters)?.transposed().map(Some),
        Slip::OneIterationMore => result(experiment, iters.saturating_add(1)).map(Some),
        Slip::OneIterationFewer if iters > 0 => result(experiment, iters - 1).map(Some),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts are those of NumPy programs that really make each slip.
    #[test]
    fn slips_leave_the_known_populations() {
        let headline = Experiment::random(Model::YELLOWSTONE, Size::DEFAULT, None, 42);
        for (slip, population) in [
            (Slip::OtherUpdateOrder, 147),
            (Slip::EightNeighbours, 162),
            (Slip::EightNeighboursByColumns, 152),
            (Slip::LoopOneShort, 146),
            (Slip::NoBirths, 107),
            (Slip::OtherRandomStart, 102),
            (Slip::OneIterationFewer, 146),
        ] {
            assert_eq!(with_slip(slip, &headline, 3).unwrap().unwrap().population(), population, "{slip:?}");
        }
    }
}
