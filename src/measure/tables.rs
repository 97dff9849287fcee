//! The columns of `measures.csv`, `changes.csv` and `patches.csv`.

use std::io::{self, BufRead, Write};

use super::{Change, InUnits, Measured, Row};
use crate::series::Timeline;
use sim::stats::quadrat::Patch;
use sim::table::{Table, file_cell};

/// A row of `patches.csv`, after its file's name.
#[derive(Clone, Copy)]
pub struct PatchRow {
    number: u64,
    patch: Patch,
    cell_area: Option<f64>,
    /// The coordinates of its centre.
    place: Option<(f64, f64)>,
}

pub(super) fn has_scale(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.in_units.is_some())
}

fn names<'a>() -> Table<'a, &'a Row> {
    Table::<&Row>::default().column("file", |row| file_cell(&row.file))
}

pub fn measures(rows: &[Row], is_series: bool) -> Table<'_, &Row> {
    let mut table = names()
        .column("rows", |row| row.rows)
        .column("cols", |row| row.cols)
        .column("outside", |row| row.outside)
        .column("threshold", |row| row.threshold)
        .column("population", |row| row.population)
        .column("cover", |row| row.cover)
        .column("patches", |row| row.patches)
        .column("largest_patch", |row| row.largest_patch)
        .column("edge_density", |row| row.edge_density)
        .column("morans_i", |row| row.morans_i)
        .column("spanning", |row| row.spanning)
        .column("clumping_p", |row| row.clumping_p)
        .column("correlation_length", |row| row.correlation_length)
        .column("block_variance", |row| row.block_variance)
        .column("block_skewness", |row| row.block_skewness);
    if is_series {
        table = table.column("gained", |row| row.gained).column("lost", |row| row.lost);
    }
    if has_scale(rows) {
        let in_units = |value: fn(InUnits) -> f64| move |row: &&Row| row.in_units.map(value);
        table = table
            .column("cell_size", in_units(|units| units.cell_size))
            .column("unit", |row| row.in_units.map(|units| units.unit.to_string()))
            .column("live_area", in_units(|units| units.live_area))
            .column("largest_patch_area", in_units(|units| units.largest_patch_area))
            .column("edge_length", in_units(|units| units.edge_length));
    }
    if rows.iter().any(|row| row.source.date.is_some()) {
        table = table.column("date", |row| row.source.date.map(|date| date.to_string()));
    }
    table
}

/// A row for each file of a series but the first.
pub fn change_rows(rows: &[Row]) -> impl Iterator<Item = (&Row, Change)> {
    rows.iter().filter_map(|row| Some((row, row.pace?)))
}

pub fn changes<'a>(timeline: &'a Timeline) -> Table<'a, (&'a Row, Change)> {
    let side = |row: &Row| row.in_units.map_or(1.0, |units| units.cell_size);
    let area = move |row: &Row, cells: Option<u64>| cells.map(|cells| cells as f64 * side(row) * side(row));
    let (table, date) =
        (Table::<(&Row, Change)>::default(), |index| timeline.date(index).map(|date| date.to_string()));
    let table = match timeline.dates {
        Some(_) => table
            .column("from", move |(_, change)| date(change.since))
            .column("to", move |(row, _)| date(row.source.index)),
        None => table
            .column("from", |(_, change)| timeline.time(change.since))
            .column("to", |(row, _)| timeline.time(row.source.index)),
    };
    table
        .column("elapsed", |(_, change)| change.elapsed)
        .column("gained", move |(row, _)| area(row, row.gained))
        .column("lost", move |(row, _)| area(row, row.lost))
        .column("edge_speed", move |(row, change)| change.edge_speed.map(|speed| speed * side(row)))
        .column("doubling_time", |(_, change)| change.doubling_time)
}

/// Whether any of them has a scale, and whether any has coordinates.
fn extras(rows: &[Row]) -> [bool; 2] {
    [has_scale(rows), rows.iter().any(|row| row.source.place.is_some())]
}

fn of_patches([has_scale, has_place]: [bool; 2]) -> Table<'static, PatchRow> {
    let mut table = Table::<PatchRow>::default()
        .column("patch", |row| row.number)
        .column("cells", |row| row.patch.cells)
        .column("perimeter", |row| row.patch.perimeter)
        .column("row", |row| row.patch.row)
        .column("col", |row| row.patch.col)
        .column("touches_edge", |row| row.patch.touches_edge);
    if has_scale {
        table = table.column("area", |row| row.cell_area.map(|area| row.patch.cells as f64 * area));
    }
    if has_place {
        table =
            table.column("x", |row| row.place.map(|(x, _)| x)).column("y", |row| row.place.map(|(_, y)| y));
    }
    table
}

pub fn patches(rows: &[Row]) -> Table<'_, (&Row, PatchRow)> {
    Table::<(&Row, PatchRow)>::default()
        .columns(names(), |(file, _)| file)
        .columns(of_patches(extras(rows)), |(_, patch)| patch)
}

pub fn patch_rows(&Measured { row, patches, .. }: &Measured) -> impl Iterator<Item = PatchRow> {
    let cell_area = row.in_units.map(|units| units.cell_size * units.cell_size);
    let transform = row.source.place.as_ref().map(|place| place.transform);
    let place = move |patch: Patch| transform.map(|transform| transform.at(patch.col + 0.5, patch.row + 0.5));
    patches.iter().zip(1..).map(move |(patch, number)| PatchRow {
        number,
        patch,
        cell_area,
        place: place(patch),
    })
}

/// A file may have millions of patches, so its lines wait on disk for [`write_patches`].
pub fn write_patch_lines(file: &Measured, out: &mut dyn Write) -> io::Result<()> {
    of_patches(extras(std::slice::from_ref(file.row))).write_rows(patch_rows(file), out)
}

/// `lines` are those of all the rows in turn. Only now is it known whether any file has a scale or coordinates.
pub fn write_patches(rows: &[Row], mut lines: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    let ([has_scale, has_place], mut line) = (extras(rows), Vec::new());
    patches(rows).write_header(out)?;
    for row in rows {
        let name = names().prefix(row);
        for _ in 0..row.patches {
            line.clear();
            line.extend(name.as_bytes());
            lines.read_until(b'\n', &mut line)?;
            if has_scale && row.in_units.is_none() {
                let mut commas = (0..line.len()).rev().filter(|&at| line[at] == b',');
                let before_place = if row.source.place.is_some() { commas.nth(1) } else { None };
                line.insert(before_place.unwrap_or(line.len() - 1), b',');
            }
            if has_place && row.source.place.is_none() {
                line.splice(line.len() - 1.., *b",,\n");
            }
            out.write_all(&line)?;
        }
    }
    Ok(())
}
