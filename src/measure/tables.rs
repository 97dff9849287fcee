//! The columns of `measures.csv` and `patches.csv`.

use std::io::{self, BufRead, Write};

use super::{InUnits, Measured, Row};
use sim::stats::quadrat::Patch;
use sim::table::{Table, file_cell};

/// A row of `patches.csv`, after its file's name.
#[derive(Clone, Copy)]
pub struct PatchRow {
    number: u64,
    patch: Patch,
    cell_area: Option<f64>,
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
    table
}

fn of_patches(has_scale: bool) -> Table<'static, PatchRow> {
    let table = Table::<PatchRow>::default()
        .column("patch", |row| row.number)
        .column("cells", |row| row.patch.cells)
        .column("perimeter", |row| row.patch.perimeter)
        .column("row", |row| row.patch.row)
        .column("col", |row| row.patch.col)
        .column("touches_edge", |row| row.patch.touches_edge);
    if has_scale {
        table.column("area", |row| row.cell_area.map(|area| row.patch.cells as f64 * area))
    } else {
        table
    }
}

pub fn patches(rows: &[Row]) -> Table<'_, (&Row, PatchRow)> {
    Table::<(&Row, PatchRow)>::default()
        .columns(names(), |(file, _)| file)
        .columns(of_patches(has_scale(rows)), |(_, patch)| patch)
}

pub fn patch_rows(&Measured { row, patches, .. }: &Measured) -> impl Iterator<Item = PatchRow> {
    let cell_area = row.in_units.map(|units| units.cell_size * units.cell_size);
    patches.iter().zip(1..).map(move |(patch, number)| PatchRow { number, patch, cell_area })
}

/// A file may have millions of patches, so its lines wait on disk for [`write_patches`].
pub fn write_patch_lines(file: &Measured, out: &mut dyn Write) -> io::Result<()> {
    of_patches(file.row.in_units.is_some()).write_rows(patch_rows(file), out)
}

/// `lines` are those of all the rows in turn. Only now is it known whether any file has a scale of its own.
pub fn write_patches(rows: &[Row], mut lines: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    let (has_scale, mut line) = (has_scale(rows), Vec::new());
    patches(rows).write_header(out)?;
    for row in rows {
        let name = names().prefix(row);
        for _ in 0..row.patches {
            line.clear();
            line.extend(name.as_bytes());
            lines.read_until(b'\n', &mut line)?;
            if has_scale && row.in_units.is_none() {
                line.insert(line.len() - 1, b',');
            }
            out.write_all(&line)?;
        }
    }
    Ok(())
}
