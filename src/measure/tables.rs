//! `measures.csv` and `patches.csv`.

use std::io::{self, BufRead, Write};

use super::{Measured, Row};
use crate::tables;
use crate::tables::name_field;
use sim::error::Error;

const MEASURES: &str = "file,rows,cols,outside,threshold,population,cover,patches,largest_patch,edge_density,\
    morans_i,spanning,clumping_p,correlation_length,block_variance,block_skewness";
const OF_A_SERIES: &str = ",gained,lost";
const IN_UNITS: &str = ",cell_size,unit,live_area,largest_patch_area,edge_length";
const PATCHES: &str = "file,patch,cells,perimeter,row,col,touches_edge";

fn has_scale(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.in_units.is_some())
}

pub fn write_measures(rows: &[Row], is_series: bool, out: &mut dyn Write) -> io::Result<()> {
    let (has_scale, only_if) = (has_scale(rows), |wanted, columns| if wanted { columns } else { "" });
    writeln!(out, "{MEASURES}{}{}", only_if(is_series, OF_A_SERIES), only_if(has_scale, IN_UNITS))?;
    for row in rows {
        let units = row.in_units;
        let in_units = (
            units.map(|units| units.cell_size),
            units.map(|units| units.unit),
            units.map(|units| units.live_area),
            units.map(|units| units.largest_patch_area),
            units.map(|units| units.edge_length),
        );
        let fields = (
            (row.rows, row.cols, row.outside, row.threshold, row.population, row.cover, row.patches),
            (row.largest_patch, row.edge_density, row.morans_i, row.spanning, row.clumping_p),
            (row.correlation_length, row.block_variance, row.block_skewness),
            Vec::from_iter(is_series.then_some((row.gained, row.lost))),
            Vec::from_iter(has_scale.then_some(in_units)),
        );
        write!(out, "{},", name_field(&row.file))?;
        out.write_all(&tables::rows([fields]).map_err(Error::into_io)?)?;
    }
    Ok(())
}

/// A line of numbers for each of a file's patches, to be given to [`write_patches`].
pub fn write_patch_lines(&Measured { row, patches, .. }: &Measured, out: impl Write) -> io::Result<()> {
    let cell_area = row.in_units.map(|units| units.cell_size * units.cell_size);
    let mut lines = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for (patch, number) in patches.iter().zip(1u64..) {
        let area = cell_area.map(|area| patch.cells as f64 * area);
        let fields =
            (number, patch.cells, patch.perimeter, patch.row, patch.col, u8::from(patch.touches_edge));
        lines.serialize((fields, area.as_slice())).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    lines.flush()
}

/// `lines` are those of all the rows in turn. Only now is it known whether any file has a scale of its own.
pub fn write_patches(rows: &[Row], mut lines: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    let (has_scale, mut line) = (has_scale(rows), Vec::new());
    writeln!(out, "{PATCHES}{}", if has_scale { ",area" } else { "" })?;
    for row in rows {
        let name = name_field(&row.file) + ",";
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
