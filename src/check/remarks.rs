//! The verdicts of `biomat check`, in words, as a table and as a picture.

use std::path::Path;

use super::{Cause, Difference, Judgement, Slip, Verdict};
use crate::spy::Spy;
use crate::tables::{name_field, quoted};
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::model::{Model, Update};
use sim::words::count;

const SKIP_LAST: &str = "the range(n-1) loop, which skips only the last row and column (--edges skip-last)";
const OF_A_PICTURE: &str =
    "it is a picture, whose cells may be misread; check the matrix itself, or see --crop and --invert";
pub const MARKS_HEADER: &str = "file,verdict,differences,population,remarks\n";

fn described(slip: Slip, model: Model) -> &'static str {
    let in_place = model.update() == Update::InPlace;
    match slip {
        Slip::OtherUpdateOrder if in_place => {
            "simultaneous update: all cells at once, instead of rewriting in place"
        }
        Slip::OtherUpdateOrder => {
            "in-place update: rewriting the board as it goes, instead of all cells at once"
        }
        Slip::EightNeighbours if in_place => "eight neighbours (diagonals counted too), looping row by row",
        Slip::EightNeighbours => "eight neighbours (diagonals counted too)",
        Slip::EightNeighboursByColumns => "eight neighbours, looping column by column",
        Slip::EightNeighboursAtOnce => "Conway's rule: eight neighbours and simultaneous update",
        Slip::LoopOneShort => "a loop one short: range(1, n-2) instead of range(1, n-1)",
        Slip::NoBirths => "no births: an empty cell never comes alive",
        Slip::NoStarvation => "no starvation: a crowded cell never dies",
        Slip::EdgesJoined => "joining opposite edges, instead of leaving the rim alone",
        Slip::RoundedRandomStart => {
            "a start from round(rand()) or rand() > 0.5, which gives other cells from one seed"
        }
        Slip::RimEmptied => {
            "writing into a new matrix of zeros, which updates all cells at once and loses the rim"
        }
        Slip::OtherRandomStart => {
            "the other random start: rand() < 0.5 and randint(0, 2) give different cells from one seed"
        }
        Slip::Transposed => "a transposed board: rows and columns are swapped",
        Slip::Inverted => "swapping 0 and 1",
        Slip::OneIterationMore => "one iteration more",
        Slip::OneIterationFewer => "one iteration fewer",
        Slip::NeverUpdated => "saving the start, before any iteration",
    }
}

fn stated(difference: &Difference) -> String {
    match *difference {
        Difference::Shape { found, right } => {
            format!("differs in shape: it is {found}, and the right result is {right}")
        }
        Difference::Place { found, right } => format!(
            "differs in place: its corner is at row {}, column {}, and should be at row {}, column {}",
            found.top, found.left, right.top, right.left
        ),
        Difference::Cells { count: cells, first: (row, col), alive_in_file } => format!(
            "{} {}; the first is at row {row}, column {col}, which should be {}",
            count(cells, "cell"),
            if cells == 1 { "differs" } else { "differ" },
            if alive_in_file { "empty" } else { "alive" },
        ),
    }
}

fn advice(judgement: &Judgement) -> &'static str {
    match judgement.has_right_rim {
        true => {
            "its rim is right, so it began from the right board; check the rule and the number of iterations"
        }
        false => "check the seed (of np.random.seed, not default_rng), the size and the number of iterations",
    }
}

pub fn remarks(judgement: &Judgement, model: Model) -> Vec<String> {
    let live = count(judgement.population, "live cell");
    let mut lines = match &judgement.verdict {
        Verdict::Matches => vec![format!("matches ({live})")],
        Verdict::MatchesSkipLast => vec![format!("matches ({live})"), format!("it follows {SKIP_LAST}")],
        Verdict::Differs { difference, causes } => {
            let mut lines = vec![
                stated(difference),
                format!("it has {live}, and the right result has {}", judgement.right_population),
            ];
            lines.extend(causes.iter().map(|&Cause { slip, in_skip_last_loop }| {
                let reading = if in_skip_last_loop { format!(", in {SKIP_LAST}") } else { String::new() };
                format!("reproduced exactly by {}{reading}", described(slip, model))
            }));
            lines.extend(
                causes
                    .is_empty()
                    .then(|| format!("none of the usual slips reproduces it; {}", advice(judgement))),
            );
            lines.extend(judgement.is_picture.then(|| OF_A_PICTURE.into()));
            let is_unexplained = causes.is_empty() && judgement.may_count_from_one;
            lines.extend(
                is_unexplained.then(|| "if its rows and columns count from 1, add --one-based".into()),
            );
            lines
        }
    };
    if judgement.by_shape_only {
        lines.push("it gives no place, so cells were compared from the corner of their bounding box".into());
    }
    lines
}

pub fn verdict(name: &str, remarks: &[String]) -> String {
    format!("{name}: {}\n", remarks.join("\n  "))
}

/// A file's row of the table of marks.
pub fn mark(name: &str, judgement: &Judgement, remarks: &[String]) -> String {
    let verdict = if judgement.verdict.is_right() { "right" } else { "wrong" };
    let differences = judgement.verdict.differences().map(|count| count.to_string()).unwrap_or_default();
    format!(
        "{},{verdict},{differences},{},{}\n",
        name_field(name),
        judgement.population,
        quoted(&remarks.join("; "))
    )
}

pub fn mark_of_unreadable(name: &str, error: &Error) -> String {
    format!("{},unreadable,,,{}\n", name_field(name), quoted(&format!("could not read {error}")))
}

pub fn picture(name: &str, (found, right): (Grid, Grid)) -> Result<Vec<u8>> {
    Spy::differences(&found, &right, Path::new(name).file_name().unwrap_or_default().to_string_lossy().into())
}
