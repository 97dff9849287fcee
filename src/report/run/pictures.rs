//! The memo's pictures of boards: the worked example, comparisons and the photograph.

use image::imageops::{FilterType, resize};

use crate::error::Result;
use crate::formats::Photo;
use crate::grid::{Grid, Rect, Size};
use crate::model::Edges;
use crate::report::figure::{Backdrop, Canvas, Ink, LIVE, Pen, RIM, TEXT_SIZE, Tint, View, draw_key};
use crate::study::evidence::{self, Example, Method, Methods, Settling};
use crate::study::findings::Results;
use crate::words::{capitalised, count, thousands};

const TITLE: Pen = Pen::centred(TEXT_SIZE, Tint::TEXT);
const CAPTION: Pen = Pen::centred(TEXT_SIZE - 2, Tint::QUIET);

const WIDTH: i32 = 900;
const BOARD_HEIGHT: i32 = 210;
/// Smaller cells would blur, so a larger board is shown by a part.
const SMALLEST_CELL: i32 = 3;

/// Boards in one window, each under its title and its count.
fn side_by_side(boards: &[(String, &Grid, Edges)], backdrop: &Backdrop) -> Canvas {
    let room = WIDTH / boards.len() as i32;
    let whole =
        boards.iter().map(|(_, grid, _)| grid.frame()).reduce(Rect::union).unwrap_or(Size::DEFAULT.at(0, 0));
    let fits = Size::new((BOARD_HEIGHT / SMALLEST_CELL) as usize, ((room - 20) / SMALLEST_CELL) as usize);
    let middle = boards[boards.len() - 1].1.frame().centred(Size::new(40, 40)).intersection(whole);
    let window = if fits.holds(whole.size) { whole } else { middle };
    let view = View::fitting(window, room - 20, BOARD_HEIGHT);

    let mut canvas = Canvas::new(WIDTH, view.height() + 122);
    let mut key = vec![(LIVE, "microbes".to_string())];
    for ((title, grid, edges), index) in boards.iter().zip(0..) {
        let (middle, caption) = (
            room * index + room / 2,
            format!("{} alive{}", thousands(grid.population()), if window == whole { "" } else { " in all" }),
        );
        canvas.text(title, middle, 20, TITLE.fitting(title, room - 10));
        canvas.text(&caption, middle, 50, CAPTION.fitting(&caption, room - 10));
        let rim = if grid.frame() == window { *edges } else { Edges::Dead };
        view.draw(backdrop, &mut canvas, (middle - view.width() / 2, 72), grid, rim);
        key.extend(view.shows_rim(rim).then(|| (RIM, "fixed rim".into())));
    }
    key.dedup();
    key.extend(backdrop.outside().map(|(tint, label)| (tint, label.into())));
    let (rows, cols) = (window.rows(), window.cols());
    let part =
        format!("shown: rows {} to {}, columns {} to {}", rows.start, rows.end - 1, cols.start, cols.end - 1);
    key.extend((window != whole).then_some((Tint::WHITE, part)));
    draw_centred_key(&mut canvas, &key);
    canvas
}

/// A key of one line, along the bottom.
fn draw_centred_key(canvas: &mut Canvas, entries: &[(Tint, impl AsRef<str>)]) {
    let entries = Vec::from_iter(entries.iter().map(|(tint, label)| (*tint, label.as_ref())));
    let width: i32 = entries.iter().map(|(_, label)| TITLE.width(label) + 52).sum();
    draw_key(canvas, &entries, ((canvas.width - width) / 2 + 13).max(0)..canvas.width, canvas.height - 38);
}

pub fn methods(methods: &Methods, backdrop: &Backdrop) -> Canvas {
    let title = |method| match method {
        Method::ThisRun => "This run",
        Method::Synchronous => "All at once",
        Method::InPlace => "As it goes",
        Method::Classic => "Conway's Life",
        Method::Torus => "Joined edges",
        Method::SkipLast => "Half rim fixed",
        Method::Skip => "Whole rim fixed",
    };
    let boards = methods
        .outcomes
        .iter()
        .map(|outcome| (title(outcome.method).to_string(), &outcome.board, outcome.model.edges()));
    side_by_side(&boards.collect::<Vec<_>>(), backdrop)
}

/// The settled board, beside the run's last one if that is comparable.
pub fn settling(
    settling: &Settling,
    run: Option<&Results>,
    edges: Edges,
    backdrop: &Backdrop,
    step: &str,
) -> Canvas {
    let step = capitalised(step);
    let last = run.map(|run| (format!("{step} {}", thousands(run.last.iteration)), &run.board, edges));
    let title =
        format!("{step} {}", thousands(settling.settled.map_or(settling.cap, |settled| settled.iteration)));
    side_by_side(&Vec::from_iter(last.into_iter().chain([(title, &settling.board, edges)])), backdrop)
}

/// The last board, after the start if that was given, each around its middle live cell.
pub fn closeups(results: &Results, start: Option<&Grid>) -> Option<Canvas> {
    let near = |board: &Grid| {
        let (row, col) = board.live_cells().nth(board.population() as usize / 2).unwrap_or_default();
        let cell = Size::new(1, 1).at(board.frame().top + row as i64, board.frame().left + col as i64);
        board.reframed(cell.centred(Size::new(40, 80))).ok().map(|part| part.moved_to(0, 0))
    };
    let (start, last) = (start.and_then(near), near(&results.board)?);
    let titled = [
        ("The start".into(), start.as_ref()),
        (format!("Iteration {}", thousands(results.last.iteration)), Some(&last)),
    ];
    Some(side_by_side(
        &Vec::from_iter(titled.into_iter().filter_map(|(title, part)| Some((title, part?, Edges::Dead)))),
        &Backdrop::default(),
    ))
}

pub fn example(example: &Example) -> Canvas {
    const CELL: i32 = 58;
    let draw = |canvas: &mut Canvas, middle: i32, title: &str, view: &evidence::View| {
        let (left, top) = (middle - 3 * CELL / 2, 46);
        for (row, col) in (0..3).flat_map(|row| (0..3).map(move |col| (row, col))) {
            let Some(alive) = view.cells[row as usize][col as usize] else { continue };
            let [xs, ys] = [left + col * CELL, top + row * CELL].map(|first| first + 5..first + CELL - 5);
            canvas.fill(xs.clone(), ys.clone(), if alive { LIVE } else { Tint::WHITE });
            let (thickness, tint) =
                if (row, col) == (1, 1) { (5, Ink::Vermilion.full()) } else { (1, Tint::QUIET) };
            canvas.outline(xs, ys, thickness, tint);
        }
        let fate = match (example.alive_before, view.alive_after) {
            (true, true) => "survives",
            (true, false) => "dies",
            (false, true) => "comes alive",
            (false, false) => "stays empty",
        };
        canvas.text(title, middle, 22, TITLE);
        let caption = format!("{}: {fate}", count(view.live_neighbours as u64, "live neighbour"));
        canvas.text(&caption, middle, top + 3 * CELL + 22, CAPTION);
    };
    let mut canvas = Canvas::new(760, 306);
    draw_centred_key(&mut canvas, &[(LIVE, "microbes"), (Tint::WHITE, "outlined: the cell being decided")]);
    match &example.in_its_turn {
        Some(in_its_turn) => {
            draw(&mut canvas, 190, "If all change at once", &example.at_start);
            draw(&mut canvas, 570, "Rewritten as it goes", in_its_turn);
        }
        None => {
            draw(&mut canvas, 380, &format!("Row {}, column {}", example.row, example.col), &example.at_start)
        }
    }
    canvas
}

/// The photograph beside the board that was made of it.
pub fn photo(photo: &Photo, board: &Grid, extent: Rect, backdrop: &Backdrop) -> Result<Vec<u8>> {
    const SIDE: i32 = 520;
    let view = View::fitting(extent, SIDE, SIDE);
    let (width, height) = (view.width(), view.height());
    let mut canvas = Canvas::new(2 * SIDE + 80, height + 100);
    draw_centred_key(
        &mut canvas,
        &Vec::from_iter([(LIVE, "microbes")].into_iter().chain(backdrop.outside())),
    );
    let (photo_middle, board_middle) = (SIDE / 2 + 20, 3 * SIDE / 2 + 60);
    canvas.text("The photograph", photo_middle, 22, TITLE);
    canvas.text(&format!("The map, {} cells", extent.size), board_middle, 22, TITLE);
    view.draw(backdrop, &mut canvas, (board_middle - width / 2, 48), board, Edges::Dead);
    let shown = resize(&photo.preview, width as u32, height as u32, FilterType::Triangle);
    canvas.raster().png_with_photo(&shown, photo_middle - width / 2, 48)
}
