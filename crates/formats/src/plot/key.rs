//! What in a figure says which of its two colours is alive.

use super::canvas::{Area, Canvas, Rgb, distance};
use super::lattice::Cells;

/// What matplotlib draws markers in, unless it is told otherwise.
const MARKER_BLUE: Rgb = [31, 119, 180];

pub struct ColourBar {
    pub area: Area,
    /// The axis along which it runs.
    pub along: usize,
    /// The colours of the lowest value and the highest.
    ends: [Rgb; 2],
}

impl ColourBar {
    /// A long, thin box whose ends differ.
    pub fn of(canvas: &Canvas, area: &Area) -> Option<Self> {
        let sides = area.sides();
        let along = usize::from(sides[1] > sides[0]);
        let inset = (0.01 * sides[along] as f64).max(2.5);
        let ends = [inset, sides[along] as f64 - inset].map(|way| {
            let place = |axis: usize| if axis == along { way } else { sides[axis] as f64 / 2.0 };
            canvas.at([0, 1].map(|axis| area.0[axis].start as f64 + place(axis)))
        });
        let ends = if along == 0 { [ends[1], ends[0]] } else { ends };
        let is_bar = sides[along] >= 12 * sides[1 - along] && distance(ends[0], ends[1]) > 40.0;
        is_bar.then(|| Self { area: area.clone(), along, ends })
    }
}

/// Gives nothing if either may be: a colour map can run both ways.
pub fn dark_is_alive(canvas: &Canvas, cells: &Cells, bar: Option<&ColourBar>) -> Option<bool> {
    let [light, dark] = cells.colours;
    let is_near = |a: Rgb, b: Rgb| distance(a, b) < 0.2 * distance(light, dark);
    if let Some(&ColourBar { ends: [low, high], .. }) = bar {
        return [(true, light, dark), (false, dark, light)].into_iter().find_map(|(answer, empty, alive)| {
            (is_near(low, empty) && is_near(high, alive)).then_some(answer)
        });
    }
    // Markers stand apart. So do the tiles of a grey map under white lines, but only by a hair.
    let way = if is_near(dark, [dark[1]; 3]) { 0.35 } else { 0.5 };
    let size = cells.lattice.size;
    let pairs = size.places().filter(|&(row, col)| col > 0 && cells.get(row, col) && cells.get(row, col - 1));
    let gaps =
        Vec::from_iter(pairs.map(|(row, col)| {
            !cells.shows_dark(canvas.at(cells.lattice.point(row as f64, col as f64 - way)))
        }));
    let stand_apart = !gaps.is_empty() && gaps.iter().all(|&gap| gap);
    (is_near(light, canvas.paper()) && (stand_apart || is_near(dark, MARKER_BLUE))).then_some(true)
}
