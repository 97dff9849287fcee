//! Pictures in characters: plaintext `.cells` files and printed boards.

pub mod marks;

use std::collections::HashSet;
use std::io::{self, Write};

use crate::stamp::Stamp;
use crate::text::{Line, letters, lines, watched};
use crate::{Anchor, Format, Parsed, Pattern, note_skipped, plot_runs, preamble};
use sim::grid::{Grid, Size};

const ALIVE: [char; 7] = ['O', 'o', '*', 'X', 'x', '#', '█'];
const DEAD: [char; 4] = ['.', ' ', '-', '_'];

fn is_cell(c: char) -> bool {
    ALIVE.contains(&c) || DEAD.contains(&c)
}

/// Whether a line draws cells. A lone `#` is more likely an empty comment.
pub fn is_row(line: Line) -> bool {
    line.text.trim_end().chars().all(is_cell) && line.text.trim() != "#"
}

/// Whether the text has more lines that draw cells than lines that hold numbers.
pub fn looks_like(text: &str) -> bool {
    let sample = || lines(text).filter(|line| !line.is_blank() && !line.text.starts_with('!')).take(1000);
    let drawn = sample().filter(|&line| is_row(line));
    let numeric = sample()
        .filter(|line| !line.is_comment() && !is_prose(line) || line.text.starts_with(char::is_numeric));
    let numeric = numeric.filter(|line| line.text.contains(|c: char| c.is_ascii_digit() || ",;".contains(c)));
    let is_only_size = |lines: usize| lines > 0 && above_rows(text).1.len() == lines;
    let (drawn, numeric) = (drawn.count(), numeric.count());
    text.starts_with('!') || drawn > 0 && is_only_size(numeric) || drawn > numeric || text.trim() == "#"
}

/// A title, as opposed to a row of cells with a slip in it.
fn is_prose(line: &Line) -> bool {
    let foreign_letters = letters(line.text).filter(|&c| !is_cell(c)).count();
    foreign_letters > 2 && 3 * foreign_letters > line.text.trim().chars().count()
}

/// Plots the live cells of one line of a picture, whose first character is at (`row`, `left`).
pub fn plot_line(line: Line, row: i64, left: i64, plot: &mut dyn FnMut(i64, i64, i64)) -> Parsed<()> {
    for (place, c) in line.text.trim_end().chars().enumerate() {
        if ALIVE.contains(&c) {
            plot(row, left + place as i64, 1);
        } else if !DEAD.contains(&c) {
            let column = place + 1;
            return Err(line.fault(format!(
                "{c:?} in column {column} is not a cell; draw live cells as O and dead ones as ."
            )));
        }
    }
    Ok(())
}

/// The titles, the lines that agree with the picture's size, and its rows.
fn above_rows(text: &str) -> (Vec<Line<'_>>, Vec<Line<'_>>, Vec<Line<'_>>) {
    let content = lines(text).filter(|line| !line.text.starts_with('!'));
    let last_title =
        content.clone().take_while(|line| line.is_blank() || is_prose(line)).filter(is_prose).last();
    let (titles, mut rows): (Vec<Line>, Vec<Line>) =
        content.partition(|line| last_title.is_some_and(|title| line.number <= title.number));
    let start = rows.iter().take_while(|line| line.is_blank()).count();
    let size_lines = preamble::candidates(&rows[start..]).into_iter().find_map(|(lines, numbers)| {
        let below = &rows[start + lines..];
        let gap = below.iter().take_while(|line| line.is_blank()).count();
        let drawn = below.iter().rposition(|line| !line.is_blank())? + 1;
        let width = below.iter().map(|line| line.text.trim_end().chars().count()).max()?;
        // Blank rows may be empty cells or spacing, and so may the spaces in a row.
        let agrees = |size: Size, rows: usize| {
            (rows..=rows + below.len() - drawn).contains(&size.rows)
                && (width <= size.cols || width + 1 == 2 * size.cols)
        };
        let gap = [gap, 0].into_iter().find(|gap| {
            preamble::sizes(&numbers).any(|size| agrees(size, drawn - gap)) || numbers == [drawn - gap]
        })?;
        Some(lines + gap)
    });
    let size = size_lines
        .map_or(Vec::new(), |lines| rows.drain(..start + lines).filter(|line| !line.is_blank()).collect());
    (titles, size, rows)
}

pub fn read(text: &str) -> Parsed<Pattern> {
    let (titles, size, rows) = above_rows(text);
    if rows.iter().all(Line::is_blank) {
        return Err("it has comments but no cells, so it is probably cut short".into());
    }

    if let Some(line) = rows.first().filter(|line| preamble::numbers(line).is_some()) {
        return Err(line.fault(
            "it seems to give a size, but not that of the picture below; correct the one or the other",
        ));
    }

    // In ". O ." the spaces only separate, because dead cells have a character of their own.
    let spaced_out = rows.iter().any(|line| line.text.trim().contains(' '))
        && rows.iter().any(|line| line.text.contains(['.', '-', '_']))
        && rows
            .iter()
            .all(|line| line.text.trim_end().chars().enumerate().all(|(at, c)| (c == ' ') == (at % 2 == 1)));
    let spacing = if spaced_out { 2 } else { 1 };

    let stamp = Stamp::find(text)?;
    let (top, left) = stamp.map_or((0, 0), |stamp| (stamp.frame.top, stamp.frame.left));
    let cells = plot_runs(|plot| {
        // biomat draws every row in full, so in its own files a blank line is not one.
        let rows = watched("one of two passes", &rows).filter(|line| stamp.is_none() || !line.is_blank());
        let mut plot = |row, col, length| plot(row, left + col / spacing, length);
        rows.zip(top..).try_for_each(|(&line, row)| plot_line(line, row, 0, &mut plot))
    })?;

    let drawn = &rows[..rows.iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1)];
    // Spaces at the end of a row are cells only if nothing else stands for a dead one.
    let width = |line: &Line| {
        if line.text.contains(['.', '-', '_']) { line.text.trim_end() } else { line.text }.chars().count()
    };
    let is_rectangle = drawn.iter().all(|line| width(line) == width(&drawn[0]));
    let drawn = is_rectangle.then(|| Size::new(drawn.len(), width(&drawn[0]).div_ceil(spacing as usize)));
    let mut pattern = Pattern::new(cells, Anchor::Shape { drawn }, Format::Cells);
    let is_repetitive =
        |title: &&Line| title.text.trim().chars().collect::<HashSet<_>>().len() <= 3 && is_prose(title);
    if let Some(line) = titles.iter().find(is_repetitive).filter(|_| pattern.cells.bounds().is_none()) {
        return Err(line.fault("it is not a row of cells, and without it the board is empty; draw live cells as O and dead ones as ."));
    }
    let notes = &mut pattern.origin.notes;
    titles.into_iter().filter(is_prose).for_each(|title| note_skipped(notes, title, "title"));
    size.into_iter().for_each(|line| note_skipped(notes, line, "size"));
    if spaced_out {
        pattern.note("the spaces between its characters were taken as separators");
    }
    if let Some(stamp) = stamp {
        stamp.restore(&mut pattern)?;
    }
    Ok(pattern)
}

pub fn write(grid: &Grid, stamp: &Stamp, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "!{stamp}")?;
    grid.watched_rows("saving").try_for_each(|row| writeln!(out, "{}", grid.row_text(row, 'O', '.')))
}
