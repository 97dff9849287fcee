//! `run`. Its frames are not kept, so each later step replays it.

use super::{Computed, Steps, Study, another_study, tables};
use crate::commands::common::GeneralArgs;
pub use crate::commands::run::RunArgs;
use crate::error::Result;
use crate::keywords::{Board, Datum, Fault, Speller};
use crate::progress::Progress;
use crate::publish::{Outputs, Printout};
use crate::report::run::emit::Emit;
use crate::report::run::frames::{Album, Plotter, Wants};
use crate::report::run::record::{self, Record};
use crate::report::run::{memo, summary};
use crate::report::tables::{rows, stats_header};
use crate::study::Run;
use crate::study::findings::Row;
use crate::study::single::Single;

impl Steps for RunArgs {
    fn general(&self) -> &GeneralArgs {
        &self.general
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<Computed> {
        let single = Single { explain: false, ..self.single(progress)? };
        let (plan, mut csv) = (single.plan(progress)?, stats_header().into_bytes());
        let line = |row: &Row, _: &_| rows([(row.iteration, row.stats)]);
        let findings = single.run(&plan, &[plan.measured], progress, line, |_, line| {
            csv.extend(line);
            Ok(())
        })?;
        let record = Record::new(&single, &findings, &outputs.heading, self.emit(), String::new());
        let (experiment, board) = (&single.experiment, &findings.results.board);
        Ok(Computed {
            summary: summary::summary(&record, &outputs.places, None),
            pinned: vec![
                ("seed", self.experiment.drawn_seed(experiment).map(|seed| seed.to_string())),
                ("rule", tables(self.experiment.parameters.choices().rule.as_slice())),
            ],
            fields: vec![
                ("board", Datum::Board(Board::new(board, experiment.domain(board).inside)?)),
                ("stats", Datum::table(&csv, progress)?),
                ("settings", Datum::json(&record.settings)?),
                ("results", Datum::json(&findings.results)?),
            ],
            study: Study::Run(single),
        })
    }

    fn page(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<String> {
        let (single, emit) = (&Single { explain: true, ..single_of(study)?.clone() }, Emit::MEMO);
        let plan = single.plan(progress)?;
        let wants = Wants::new(&plan, emit);
        let wanted = wants.schedules();
        let (plotter, mut album) =
            (Plotter::new(single, wants, single.window(&wanted, progress)?), Album::default());
        let draw = |row: &Row, board: &_| plotter.draw(row, board, |_| Ok(()));
        let findings = single.run(&plan, &wanted, progress, draw, |_, pictures| {
            album.append(pictures);
            Ok(())
        })?;
        let given = self.experiment.given_flags(outputs.out());
        let command = record::command(single, self.emit(), outputs.out(), &given);
        let record = Record::new(single, &findings, &outputs.heading, self.emit(), command);
        let (memo, _) = memo::write(single, &plan, &record, (&plotter, album), emit, &outputs.places)?;
        Ok(memo.map(|memo| memo.page).unwrap_or_default())
    }

    fn write(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        self.write(
            &Single { explain: self.emit().explains(), ..single_of(study)?.clone() },
            outputs,
            progress,
        )
    }
}

fn single_of(study: &Study) -> Result<&Single> {
    if let Study::Run(single) = study { Ok(single) } else { Err(another_study()) }
}

/// A run from its start again.
pub struct Replay(Run);

impl Replay {
    pub(super) fn of(study: &Study) -> Result<Self> {
        single_of(study)?.experiment.run().map(Self)
    }

    /// `iteration` is no earlier than the last that was asked for.
    pub fn board_at(&mut self, iteration: u64) -> Result<Board, Fault> {
        let board = self.0.skip_to(iteration, &()).and_then(|()| Board::of(&self.0));
        board.map_err(|error| Fault::of(error, &Speller::default()))
    }
}
