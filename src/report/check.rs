//! The verdicts of `biomat check`, in words and as a picture.

use std::path::Path;

use super::figure::Spy;
use crate::error::{Error, Result};
use crate::formats::{self, Pattern};
use crate::model::{Model, Update};
use crate::progress::Progress;
use crate::store;
use crate::study::check::{Checker, Difference, Slip, Verdict};
use crate::words::count;

const SKIP_LAST: &str = "the range(n-1) loop, which skips only the last row and column (--edges skip-last)";

fn described(slip: Slip, model: Model) -> &'static str {
    match slip {
        Slip::OtherUpdateOrder if model.update() == Update::InPlace => {
            "simultaneous update: all cells at once, instead of rewriting in place"
        }
        Slip::OtherUpdateOrder => {
            "in-place update: rewriting the board as it goes, instead of all cells at once"
        }
        Slip::EightNeighbours if model.update() == Update::InPlace => {
            "eight neighbours (diagonals counted too), looping row by row"
        }
        Slip::EightNeighbours => "eight neighbours (diagonals counted too)",
        Slip::EightNeighboursByColumns => "eight neighbours, looping column by column",
        Slip::EightNeighboursAtOnce => "Conway's rule: eight neighbours and simultaneous update",
        Slip::LoopOneShort => "a loop one short: range(1, n-2) instead of range(1, n-1)",
        Slip::NoBirths => "no births: an empty cell never comes alive",
        Slip::OtherRandomStart => {
            "the other random start: rand() < 0.5 and randint(0, 2) give different cells from one seed"
        }
        Slip::Transposed => "transposed: rows and columns are swapped",
        Slip::OneIterationMore => "one iteration more",
        Slip::OneIterationFewer => "one iteration fewer",
    }
}

pub fn verdict(file: &Pattern, verdict: &Verdict, checker: &Checker, model: Model) -> String {
    let (name, right) = (&file.name, &checker.expected);
    let live = count(file.cells.population(), "live cell");
    let (difference, slips) = match verdict {
        Verdict::Matches => return format!("{name}: matches ({live})\n"),
        Verdict::MatchesSkipLast => return format!("{name}: matches ({live})\n  it follows {SKIP_LAST}\n"),
        Verdict::Differs { difference, slips } => (difference, slips),
    };
    let mut text = match *difference {
        Difference::Shape { found, right } => {
            format!("{name}: differs in shape: it is {found}, and the right result is {right}\n")
        }
        Difference::Cells { count: cells, first: (row, col), alive_in_file } => format!(
            "{name}: {} {}; the first is at row {row}, column {col}, which should be {}\n  it has {live}, where {} {} right\n",
            count(cells, "cell"),
            if cells == 1 { "differs" } else { "differ" },
            if alive_in_file { "empty" } else { "alive" },
            right.population(),
            if right.population() == 1 { "is" } else { "are" },
        ),
    };
    for &(slip, skip_last) in slips {
        let reading = if skip_last { format!(", in {SKIP_LAST}") } else { String::new() };
        text += &format!("  reproduced exactly by {}{reading}\n", described(slip, model));
    }
    if slips.is_empty() {
        text += "  none of the usual slips reproduces it; check the seed, the size and the number of iterations\n";
    }
    text
}

/// Refuses a picture's name before any work, if it would replace anything but a figure of biomat's.
pub fn check_picture_path(path: &Path, force: bool) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::settings(format!("--diff writes a PNG, so end {} in .png", path.display())));
    }
    if !force && is_foreign(path) {
        let path = path.display();
        return Err(Error::Conflict(format!(
            "{path} already exists; choose another --diff name, or add --force to keep it as a numbered backup"
        )));
    }
    Ok(())
}

/// An earlier picture of differences may be replaced, since the command that made it remakes it.
fn is_foreign(path: &Path) -> bool {
    store::is_taken(path)
        && (path.is_symlink()
            || !std::fs::read(path).is_ok_and(|png| formats::figure_kind(&png).as_deref() == Some(KIND)))
}

const KIND: &str = "differences";

pub fn write_picture(
    path: &Path,
    file: &Pattern,
    verdict: &Verdict,
    checker: &Checker,
    progress: &dyn Progress,
) -> Result<()> {
    let (found, right) = checker.side_by_side(file, checker.right_for(verdict))?;
    let name = Path::new(&file.name).file_name().unwrap_or_default().to_string_lossy();
    let canvas = Spy::draw_difference(&found, &right, &name)?;
    let png = canvas.png_of_kind(KIND)?;
    if is_foreign(path) {
        store::back_up(path, progress)?;
    }
    store::write_whole(path, |out| out.write_all(&png))
}
