//! NumPy's `.npy` arrays.

use std::io::{self, Write};

use super::{Anchor, Format, Parsed, Pattern, empty_grid};
use crate::grid::{Grid, Size};
use crate::words::{excerpt, thousands};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The header's dictionary, and the data after it.
fn split(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    Some((std::str::from_utf8(header).ok()?, data))
}

/// The text of one value in the header, up to any of `ends`.
fn value<'a>(header: &'a str, key: &str, ends: &[char]) -> Option<&'a str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.split_once(ends)?.0.trim())
}

/// An element's type: its width in bytes, and the bits that mean 1 and -0.
struct Element {
    width: usize,
    big_endian: bool,
    one: u64,
    negative_zero: u64,
}

impl Element {
    fn parse(descr: &str) -> Option<Self> {
        let (order, kind) = descr.split_at_checked(1)?;
        let (width, one) = match kind {
            "b1" | "i1" | "u1" => (1, 1),
            "i2" | "u2" => (2, 1),
            "i4" | "u4" => (4, 1),
            "i8" | "u8" => (8, 1),
            "f2" => (2, 0x3c00),
            "f4" => (4, 1f32.to_bits().into()),
            "f8" => (8, 1f64.to_bits()),
            _ => return None,
        };
        let negative_zero = if kind.starts_with('f') { 1 << (8 * width - 1) } else { 0 };
        Some(Self { width, big_endian: order == ">", one, negative_zero })
    }

    fn cell(&self, bytes: &[u8]) -> Parsed<bool> {
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits =
            if self.big_endian { bytes.iter().fold(0, join) } else { bytes.iter().rev().fold(0, join) };
        if bits == self.one || bits == 0 || bits == self.negative_zero {
            return Ok(bits == self.one);
        }
        let unused = 64 - 8 * self.width;
        Err(match (self.one, self.width) {
            (1, _) if bits == 255 => "255".into(),
            (1, _) => ((bits << unused) as i64 >> unused).to_string(),
            (_, 8) => f64::from_bits(bits).to_string(),
            (_, 4) => f32::from_bits(bits as u32).to_string(),
            _ => "another value".into(),
        })
    }
}

pub fn read(bytes: &[u8]) -> Parsed<Pattern> {
    let damaged = "its .npy header is damaged or truncated; save it again with numpy.save";
    let (header, data) = split(bytes).ok_or(damaged)?;
    let descr = value(header, "descr", &[',', '}']).ok_or(damaged)?.trim_matches(['\'', '"']);
    let by_columns = value(header, "fortran_order", &[',', '}']).ok_or(damaged)? == "True";
    let shape = value(header, "shape", &[')']).ok_or(damaged)?;

    let element = Element::parse(descr).ok_or_else(|| {
        format!("its elements are of type {}; save board.astype(int) instead", excerpt(descr))
    })?;
    let sides = shape.split(['(', ',', ' ', 'L']).filter(|side| !side.is_empty()).map(str::parse::<usize>);
    let size = match sides.collect::<Result<Vec<_>, _>>().map_err(|_| damaged)?[..] {
        [rows, cols] => Size::new(rows, cols).checked().map_err(|error| error.to_string())?,
        _ => {
            return Err(format!("its shape is {shape}), but a board has two dimensions; save one 2-D array"));
        }
    };
    let (promised, present) = (size.cells() * element.width as u64, data.len() as u64);
    if present != promised {
        let state = if present < promised { "is truncated" } else { "holds more than one array" };
        let (promised, present) = (thousands(promised), thousands(present));
        return Err(format!(
            "it {state}: its header promises {promised} bytes of cells, and {present} follow; save it again"
        ));
    }

    let mut grid = empty_grid(size)?;
    for (index, bytes) in data.chunks_exact(element.width).enumerate() {
        let (row, col) = if by_columns {
            (index % size.rows, index / size.rows)
        } else {
            (index / size.cols, index % size.cols)
        };
        let alive = element.cell(bytes).map_err(|value| {
            format!(
                "row {row}, column {col} holds {value}, not 0 or 1; save a comparison such as board > 0.5"
            )
        })?;
        grid.set(row, col, alive);
    }
    Ok(Pattern::new(grid, Anchor::Board, Format::Npy))
}

pub fn write(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    // With the magic, the version and this length, the data starts at byte 128, as NumPy aligns it.
    const HEADER_LENGTH: u8 = 118;
    let Size { rows, cols } = grid.size();
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0, HEADER_LENGTH, 0])?;
    writeln!(out, "{header:<width$}", width = usize::from(HEADER_LENGTH) - 1)?;
    (0..rows).try_for_each(|row| out.write_all(&grid.row_cells(row).map(u8::from).collect::<Vec<_>>()))
}
