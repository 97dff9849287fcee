//! The memo's pictures of boards: the worked example, comparisons and the photograph.

use image::imageops::FilterType;
use ndarray::Array2;

use super::findings::Results;
use super::side_experiments::{Example, Method, Methods, Settling};
use crate::chart::colour::{LIVE, QUIET, RIM, VERMILION, WHITE};
use crate::chart::{Backdrop, Body, Entry, Map, Panel, Sheet, Zoom, resized};
use formats::Segmentation;
use sim::grid::{Grid, Rect, Size};
use sim::model::Edges;
use sim::stats::Vicinity;
use sim::wording::{capitalised, count, thousands};

const WIDTH: u32 = 900;
const BOARD_HEIGHT: u32 = 210;
/// Smaller cells would blur, so a larger board is shown by a part.
const SMALLEST_CELL: u32 = 3;

/// Boards in one window, each under its title and its count.
fn side_by_side(boards: &[(String, &Grid, Edges)], backdrop: &Backdrop) -> Sheet {
    let room = WIDTH / boards.len() as u32 - 20;
    let whole =
        boards.iter().map(|(_, grid, _)| grid.frame()).reduce(Rect::union).unwrap_or(Size::DEFAULT.at(0, 0));
    let fits = Size::new((BOARD_HEIGHT / SMALLEST_CELL) as usize, (room / SMALLEST_CELL) as usize);
    let middle = boards[boards.len() - 1].1.frame().centred(Size::new(40, 40)).intersection(whole);
    let window = if fits.holds(whole.size) { whole } else { middle };
    let zoom = Zoom::fitting(window, room, BOARD_HEIGHT);

    let (mut panels, mut has_rim) = (Vec::new(), false);
    for (title, grid, edges) in boards {
        let alive =
            format!("{} alive{}", thousands(grid.population()), if window == whole { "" } else { " in all" });
        let edges = if grid.frame() == window { *edges } else { Edges::Dead };
        panels.push(Panel::titled(title, alive, Body::Map(zoom.map(grid, edges, backdrop))));
        has_rim |= zoom.shows_rim(edges);
    }
    let mut key = key_of(zoom, has_rim, backdrop);
    if window != whole {
        let (rows, cols) = (window.rows(), window.cols());
        let (top, bottom, left, right) = (rows.start, rows.end - 1, cols.start, cols.end - 1);
        key.push(Entry::remark(format!("shown: rows {top} to {bottom}, columns {left} to {right}")));
    }
    Sheet::row(panels, key)
}

pub fn key_of(zoom: Zoom, has_rim: bool, backdrop: &Backdrop) -> Vec<Entry> {
    let rim = has_rim.then(|| Entry::square(RIM, "fixed rim"));
    [zoom.entry("microbes")].into_iter().chain(rim).chain(backdrop.outside()).chain(backdrop.ramp()).collect()
}

/// How so many earlier boards are drawn in a row.
pub fn zoom_of_earlier(window: Rect, boards: u32) -> Zoom {
    let is_long = window.size.cols >= 3 * window.size.rows;
    Zoom::fitting(window, if is_long { 1000 } else { 1080 / boards.max(2) - 20 }, 300)
}

pub fn methods(methods: &Methods, backdrop: &Backdrop) -> Sheet {
    let title = |method| match method {
        Method::ThisRun => "This run",
        Method::Synchronous => "All at once",
        Method::InPlace => "As it goes",
        Method::Classic => "Conway's Life",
        Method::Torus => "Joined edges",
        Method::SkipLast => "Half rim fixed",
        Method::Skip => "Whole rim fixed",
    };
    let boards = methods.outcomes.iter().map(|one| (title(one.method).into(), &one.board, one.model.edges()));
    side_by_side(&Vec::from_iter(boards), backdrop)
}

/// The settled board, beside the run's last one if that is comparable.
pub fn settling(
    settling: &Settling,
    run: Option<&Results>,
    edges: Edges,
    backdrop: &Backdrop,
    step: &str,
) -> Sheet {
    let step = capitalised(step);
    let titled = |iteration, board| (format!("{step} {}", thousands(iteration)), board, edges);
    let mut boards = Vec::from_iter(run.map(|run| titled(run.last.iteration, &run.board)));
    boards.push(titled(settling.settled.map_or(settling.cap, |settled| settled.iteration), &settling.board));
    side_by_side(&boards, backdrop)
}

/// The last board, after the start if that was given, each around its middle live cell.
pub fn closeups(results: &Results, start: Option<&Grid>) -> Option<Sheet> {
    let near = |board: &Grid| {
        let (row, col) = board.live_cells().nth(board.population() as usize / 2).unwrap_or_default();
        let cell = Size::new(1, 1).at(board.frame().top + row as i64, board.frame().left + col as i64);
        board.reframed(cell.centred(Size::new(40, 80))).ok().map(|part| part.moved_to(0, 0))
    };
    let (start, last) = (start.and_then(near), near(&results.board)?);
    let mut boards = Vec::from_iter(start.as_ref().map(|start| ("The start".into(), start, Edges::Dead)));
    boards.push((format!("Iteration {}", thousands(results.last.iteration)), &last, Edges::Dead));
    Some(side_by_side(&boards, &Backdrop::default()))
}

pub fn example(example: &Example) -> Sheet {
    const CELL: i32 = 58;
    let panel = |title: &str, view: &Vicinity| {
        let mut map = Map::new((3 * CELL as u32, 3 * CELL as u32));
        let cells = Array2::from(view.cells.to_vec());
        map.layer(cells.mapv(|cell| if cell == Some(true) { LIVE } else { WHITE }), 10);
        for (row, col) in Size::new(3, 3).places().filter(|&(row, col)| view.cells[row][col].is_some()) {
            let (thickness, colour) = if (row, col) == (1, 1) { (5, VERMILION) } else { (1, QUIET) };
            let square = [col, row].map(|place| place as i32 * CELL + 5..(place as i32 + 1) * CELL - 5);
            map.outline(square, thickness, colour);
        }
        let fate = match (example.alive_before, view.alive_after) {
            (true, true) => "survives",
            (true, false) => "dies",
            (false, true) => "comes alive",
            (false, false) => "stays empty",
        };
        let neighbours = count(view.live_neighbours as u64, "live neighbour");
        Panel::titled(title, format!("{neighbours}: {fate}"), Body::Map(map))
    };
    let Example { row, col, at_start, in_its_turn, .. } = example;
    let panels = match in_its_turn {
        Some(later) => vec![panel("If all change at once", at_start), panel("Rewritten as it goes", later)],
        None => vec![panel(&format!("Row {row}, column {col}"), at_start)],
    };
    let key = vec![Entry::square(LIVE, "microbes"), Entry::outline(VERMILION, "the cell being decided")];
    Sheet::row(panels, key)
}

/// The photograph beside the board that was made of it.
pub fn photo(photo: &Segmentation, board: &Grid, extent: Rect, backdrop: &Backdrop) -> Sheet {
    let zoom = Zoom::fitting(extent, 520, 520);
    let shown = resized(&photo.preview, (zoom.width(), zoom.height()), FilterType::Triangle);
    let map = Body::Map(zoom.map(board, Edges::Dead, backdrop));
    let panels = vec![
        Panel::titled("The photograph", "", Body::Photo(shown)),
        Panel::titled(format!("The map, {} cells", extent.size), "", map),
    ];
    Sheet::row(panels, key_of(zoom, false, backdrop))
}
