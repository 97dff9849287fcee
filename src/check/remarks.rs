//! The verdicts of `biomat check`, in words, as a table and as a picture.

use std::path::Path;

use super::{Cause, Difference, Judgement, Slip, Verdict};
use crate::spy::Spy;
use sim::error::Result;
use sim::grid::Grid;
use sim::message;
use sim::message::{Message, flag, switch};
use sim::model::{Model, Update};
use sim::table::{Table, file_cell};
use sim::wording::count;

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
    if judgement.has_right_rim {
        "its rim is right, so it began from the right board; check the rule and the number of iterations"
    } else {
        "check the seed (of np.random.seed, not default_rng), the size and the number of iterations"
    }
}

pub fn remarks(judgement: &Judgement, model: Model) -> Vec<Message> {
    let live = count(judgement.population, "live cell");
    let skip_last = message!(
        "the range(n-1) loop, which skips only the last row and column ({})",
        flag("edges").is("skip-last")
    );
    let mut lines = Vec::new();
    match &judgement.verdict {
        Verdict::Matches => lines.push(message!("matches ({live})")),
        Verdict::MatchesSkipLast => {
            lines.extend([message!("matches ({live})"), message!("it follows {}", skip_last)])
        }
        Verdict::Differs { difference, causes } => {
            lines.push(stated(difference).into());
            lines.push(message!("it has {live}, and the right result has {}", judgement.right_population));
            for &Cause { slip, in_skip_last_loop } in causes {
                let reading =
                    if in_skip_last_loop { message!(", in {}", skip_last) } else { Message::default() };
                lines.push(message!("reproduced exactly by {}{}", described(slip, model), reading));
            }
            if causes.is_empty() {
                lines.push(message!("none of the usual slips reproduces it; {}", advice(judgement)));
            }
            if judgement.is_picture {
                lines.push(message!(
                    "it is a picture, whose cells may be misread; check the matrix itself, or see {} and {}",
                    flag("crop"),
                    switch("invert")
                ));
            }
            if causes.is_empty() && judgement.may_count_from_one {
                lines.push(message!("if its rows and columns count from 1, add {}", switch("one-based")));
            }
        }
    }
    if judgement.by_shape_only {
        lines.push("it gives no place, so cells were compared from the corner of their bounding box".into());
    }
    lines
}

pub fn verdict(name: &str, remarks: &[Message]) -> Message {
    message!("{name}: {}", Message::join(remarks, "\n  "))
}

/// A file's name, and what was found if it could be read.
type Mark<'a> = (&'a str, Option<&'a Judgement>);

fn marks<'a>() -> Table<'a, Mark<'a>> {
    let verdict = |(_, found): &Mark| match found {
        Some(found) if found.verdict.is_right() => "right",
        Some(_) => "wrong",
        None => "unreadable",
    };
    Table::<Mark>::default()
        .column("file", |(name, _)| file_cell(name))
        .column("verdict", move |mark| verdict(mark).to_string())
        .column("differences", |&(_, found)| found?.verdict.differences())
        .column("population", |&(_, found)| Some(found?.population))
}

pub fn marks_header() -> String {
    Vec::from_iter(marks().names()).join(",") + ",remarks\n"
}

/// A file's row of the table of marks. Its remarks are always in quotes.
pub fn mark(name: &str, judgement: Option<&Judgement>, remarks: &[Message]) -> String {
    let remarks = Message::join(remarks, "; ").replace('"', "\"\"");
    format!("{}\"{remarks}\"\n", marks().prefix((name, judgement)))
}

pub fn picture(name: &str, (found, right): (Grid, Grid)) -> Result<Vec<u8>> {
    Spy::differences(&found, &right, Path::new(name).file_name().unwrap_or_default().to_string_lossy().into())
}
