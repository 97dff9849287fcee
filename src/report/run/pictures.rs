//! The memo's pictures of boards: the worked example, comparisons and the photograph.

use image::imageops::{FilterType, resize};

use crate::error::Result;
use crate::formats::Photo;
use crate::grid::{Grid, Rect, Size};
use crate::model::Edges;
use crate::report::figure::{Canvas, Ink, LIVE, Pen, TEXT_SIZE, Tint, View};
use crate::study::evidence::{self, Example, Method, Methods, Settling};
use crate::words::{count, thousands};

const TITLE: Pen = Pen::centred(TEXT_SIZE, Tint::TEXT);
const CAPTION: Pen = Pen::centred(TEXT_SIZE - 2, Tint::QUIET);

/// Boards in one window, each under its title and its count. Long thin ones are stacked.
fn side_by_side(boards: &[(String, &Grid, Edges)], width: i32) -> Canvas {
    let frames = boards.iter().map(|(_, grid, _)| grid.frame());
    let mut window = frames.reduce(|a, b| a.union(b)).unwrap_or(Size::DEFAULT.at(0, 0));
    if boards.iter().any(|&(_, _, edges)| edges == Edges::Infinite) {
        window = window.grown(1);
    }
    let across = if window.size.cols > 5 * window.size.rows { 1 } else { boards.len() as i32 };
    let view = View::fitting(window, width / across - 20, 280);
    let (cell_width, cell_height) = (width / across, view.height() + 84);
    let mut canvas = Canvas::new(width, cell_height * (boards.len() as i32 / across));
    for ((title, grid, edges), index) in boards.iter().zip(0..) {
        let (middle, top) = (cell_width * (index % across) + cell_width / 2, cell_height * (index / across));
        let caption = format!("{} alive", thousands(grid.population()));
        canvas.text(title, middle, top + 20, TITLE.fitting(title, cell_width - 10));
        canvas.text(&caption, middle, top + 50, CAPTION.fitting(&caption, cell_width - 10));
        let rim = if grid.frame() == window { *edges } else { Edges::Dead };
        view.draw(&mut canvas, middle - view.width() / 2, top + 72, grid, rim);
    }
    canvas
}

pub fn methods(methods: &Methods) -> Canvas {
    let title = |method| match method {
        Method::ThisRun => "This run",
        Method::Synchronous => "All at once",
        Method::InPlace => "As it goes",
        Method::Classic => "Conway's Life",
        Method::Torus => "Joined edges",
        Method::SkipLast => "Skip-last loop",
        Method::Skip => "Whole rim fixed",
    };
    let boards = methods
        .outcomes
        .iter()
        .map(|outcome| (title(outcome.method).to_string(), &outcome.board, outcome.model.edges()));
    side_by_side(&boards.collect::<Vec<_>>(), 900)
}

/// The settled board, beside the run's last one if that is comparable and different.
pub fn settling(settling: &Settling, last: Option<(u64, &Grid)>, edges: Edges) -> Canvas {
    let title = match settling.settled {
        Some(settled) => format!("Settled: iteration {}", thousands(settled.iteration)),
        None => format!("Unsettled: iteration {}", thousands(settling.cap)),
    };
    let last = last.filter(|&(_, board)| *board != settling.board);
    let last = last
        .map(|(iteration, board)| (format!("Last plot: iteration {}", thousands(iteration)), board, edges));
    side_by_side(&last.into_iter().chain([(title, &settling.board, edges)]).collect::<Vec<_>>(), 900)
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
            (false, true) => "is born",
            (false, false) => "stays empty",
        };
        canvas.text(title, middle, 22, TITLE);
        let caption = format!("{}: {fate}", count(view.live_neighbours as u64, "live neighbour"));
        canvas.text(&caption, middle, top + 3 * CELL + 22, CAPTION);
    };
    let mut canvas = Canvas::new(760, 266);
    match &example.in_its_turn {
        Some(in_its_turn) => {
            draw(&mut canvas, 190, "Updated all at once", &example.at_start);
            draw(&mut canvas, 570, "Rewritten as it goes", in_its_turn);
        }
        None => {
            draw(&mut canvas, 380, &format!("Row {}, column {}", example.row, example.col), &example.at_start)
        }
    }
    canvas
}

/// The photograph beside the board that was made of it.
pub fn photo(photo: &Photo, board: &Grid, extent: Rect) -> Result<Vec<u8>> {
    const SIDE: i32 = 520;
    let view = View::fitting(extent, SIDE, SIDE);
    let (width, height) = (view.width(), view.height());
    let mut canvas = Canvas::new(2 * SIDE + 80, height + 62);
    let (photo_middle, board_middle) = (SIDE / 2 + 20, 3 * SIDE / 2 + 60);
    canvas.text("The image", photo_middle, 22, TITLE);
    canvas.text(&format!("The board, {}", extent.size), board_middle, 22, TITLE);
    view.draw(&mut canvas, board_middle - width / 2, 48, board, Edges::Dead);
    let shown = resize(&photo.thumbnail, width as u32, height as u32, FilterType::Triangle);
    canvas.raster().png_with_photo(&shown, photo_middle - width / 2, 48)
}
